//! Policies, and the decisions that they make: a request in, a decision out, with no I/O.

pub mod admission;
pub mod authorization;
pub mod cluster_state;
pub mod load;
pub mod policy;
#[cfg(test)]
mod selection_tests;
