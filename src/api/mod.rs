//! The library's public interface: a few owned types over the private engine.

mod admission;
mod authorization;
mod error;
mod policy_set;

pub use admission::{Admission, Denial};
pub use authorization::{Authorization, Effect};
pub use error::{LoadError, Problem, ReviewError};
pub use policy_set::PolicySet;
