//! Changing objects: server-side-apply merging, JSON Patch, and the diff that reports the change.

mod allowance;
mod conformance;
mod diff;
mod identity;
mod merge;
mod operations;
pub mod pointer;

pub use conformance::check_live_object;
pub use diff::{diff, write_diff};
pub use merge::apply_configuration;
pub use operations::{Operation, apply as apply_operations};

/// Why a patch does not apply, in the API server's words.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct PatchError(String);
