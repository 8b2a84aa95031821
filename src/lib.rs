#![doc = include_str!("../docs/library.md")]
#![warn(missing_docs)]
// The lower layers also hold what only the commands use.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

mod api;
mod apiserver;
mod cel;
#[cfg(feature = "cli")]
mod check;
#[cfg(feature = "cli")]
mod cli;
#[cfg(feature = "cli")]
mod cluster;
mod document;
mod engine;
mod kubernetes;
#[cfg(feature = "cli")]
mod lint;
#[cfg(feature = "cli")]
mod policy_test;
#[cfg(feature = "cli")]
mod registration;
#[cfg(feature = "cli")]
mod report;
#[cfg(feature = "cli")]
mod server;
#[cfg(feature = "unstable")]
#[doc(hidden)]
pub mod unstable;

pub use api::{Admission, Authorization, Denial, Effect, LoadError, PolicySet, Problem, ReviewError};
#[cfg(feature = "cli")]
pub use cli::run;
