//! celadon, a Kubernetes admission and authorization policy engine.
//!
//! The stable interface is the command line, which [`run`] exposes. `docs/architecture.md` maps the modules.

mod access;
mod admission;
mod authorization;
mod bundle;
mod cel;
mod cli;
mod cluster;
mod diagnostic;
mod input;
mod lint;
mod offline;
mod patch;
mod policy;
mod quantity;
mod registration;
mod schema;
mod server;
mod testing;
#[cfg(feature = "unstable")]
#[doc(hidden)]
pub mod unstable;
mod value;
mod world;
mod yaml;

pub use cli::run;
