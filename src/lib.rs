//! celadon, a Kubernetes admission and authorization policy engine.
//!
//! The stable interface is the command line, which [`run`] exposes. `docs/architecture.md` maps the modules.

mod access;
mod authorization;
mod cel;
mod cli;
mod diagnostic;
mod input;
mod patch;
mod quantity;
mod registration;
mod schema;
mod value;
mod yaml;

pub use cli::run;
