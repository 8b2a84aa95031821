//! Admission policies: loading, validating and compiling them, and the rules they match by.

mod decode;
mod exception;
mod matching;
mod model;
mod set;

pub use decode::{GROUP, kinds};
pub use exception::{EXCEPTION_KIND, Exception, ExceptionAction};
pub use matching::{GroupVersionResource, MatchResources, Operation, RequestAttributes, ResourceRule, Scope};
pub use model::{
    Action, Binding, Expression, FailurePolicy, Mutation, ParamChoice, ParamKind, PatchType, Phase, Policy, Reason,
    STATIC_SUFFIX, Validation,
};
pub use set::{PolicySet, SetBuilder};
