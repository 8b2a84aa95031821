//! The authorization webhook's engine: SelectorPolicy and AnonymousPolicy, from files to decisions.
//!
//! It is pure and does no I/O. Where a question is unclear, a Restrict applies and a Grant does not.

mod control_plane;
mod decide;
mod decode;
mod endpoint;
mod hint;
mod policy;
mod review;
mod rule;
mod selection;
mod set;
mod values;

pub use decide::{Decision, Effect};
pub use decode::{SetBuilder, kinds};
pub use endpoint::AnonymousPath;
pub use policy::{AllowList, HEALTH_PATHS, Mode, SelectorPolicy, Subject, SubjectKind};
pub use review::Unanswered;
pub use rule::{NamespacedRule, SELECTOR_VERBS};
pub use set::PolicySet;

#[cfg(test)]
pub mod testing;
#[cfg(test)]
mod tests;
