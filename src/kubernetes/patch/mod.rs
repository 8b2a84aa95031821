//! Changing objects: server-side-apply merging, JSON Patch, and the diff that reports the change.

mod allowance;
mod conformance;
mod diff;
mod identity;
mod merge;
mod operations;
mod overlay;
pub mod pointer;
mod quick;

pub use allowance::{Allowance, MAX_ADDED_BYTES};
pub use conformance::check_merge_target;
pub use diff::{diff, write_diff, write_diff_within};
pub use merge::apply_configuration;
pub use operations::{Operation, apply as apply_operations};
pub use quick::apply_quickly;

use crate::document::value::Value;

/// What an `Object{…}` expression gave.
#[derive(Clone, Copy)]
pub struct Configuration<'a> {
    pub value: Value<'a>,
    /// The API server refuses CEL's `null` in any field, but not an empty optional, nor a null inside a
    /// map that was copied from a document. All three are null in `value`.
    pub holds_cel_null: bool,
}

impl<'a> From<Value<'a>> for Configuration<'a> {
    fn from(value: Value<'a>) -> Self {
        Self { value, holds_cel_null: false }
    }
}

/// Why a patch does not apply, in the API server's words.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct PatchError(String);
