//! celadon, a Kubernetes admission and authorization policy engine.
//!
//! The stable interface is the command line, which [`run`] exposes. `docs/architecture.md` maps the modules.

mod apiserver;
mod cel;
mod cli;
mod cluster;
mod document;
mod engine;
mod kubernetes;
mod lint;
mod policy_test;
mod registration;
mod report;
mod server;
#[cfg(feature = "unstable")]
#[doc(hidden)]
pub mod unstable;

pub use cli::run;
