//! Kubernetes CEL: syntax, type checking, and evaluation with the API server's cost model.
//!
//! A [`Scope`] compiles an admission policy's expressions, and [`Program::compile`] any other, against an
//! [`Environment`]. An [`Evaluation`] runs programs over one set of [`Inputs`]. Tools that read expressions
//! without running them use [`parse`] and [`check`].
//!
//! Follows `staging/src/k8s.io/apiserver/pkg/cel/environment/base.go` in Kubernetes v1.34.

mod addition;
mod check;
mod eval;
mod go;
mod issue;
mod library;
mod managed_fields;
mod meter;
mod output;
mod plan;
mod program;
mod scope;
mod syntax;
#[cfg(test)]
mod tests;
mod types;
mod val;

pub use check::environment::{Environment, Input};
pub use check::{is_function, result_of};
pub use eval::{Access, Evaluation, Failure, Inputs, Origin};
pub use issue::{CompileError, Issue, IssueKind};
pub use library::authorizer::{Authorizer, Decision};
pub use library::named_formats::has_format;
pub use library::regex::Pattern;
pub use meter::{CONDITIONS_BUDGET, Interrupted, Limits, POLICY_BUDGET};
pub use output::{NESTED_LITERALS_SINCE, PatchOperation};
pub use program::{BranchKind, Program, Variable};
pub use scope::{Purpose, Scope};
pub use syntax::{RESERVED_WORDS, ast, parse};
pub use types::{Sig, StaticTypes, Type, TypeProvider};
pub use val::time::{Timestamp, parse_duration};
pub use val::{Unordered, Val};

/// Runs one level of a deep recursion, on a new stack if little is left of this one.
#[inline]
pub fn with_stack<R>(run: impl FnOnce() -> R) -> R {
    stacker::maybe_grow(512 << 10, 4 << 20, run)
}
