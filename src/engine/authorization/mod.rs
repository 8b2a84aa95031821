//! The authorization webhook's engine: SelectorPolicy and AnonymousPolicy, from files to decisions.
//!
//! It is pure and does no I/O. Where a question is unclear, a Restrict applies and a Grant does not.

mod control_plane;
mod decide;
mod decode;
mod endpoint;
mod hint;
mod needs;
mod object;
mod policy;
mod question;
mod reason;
mod review;
mod rule;
mod selection;
mod set;
mod shadow;
mod values;
mod verb;

pub use decide::{Decision, Effect};
pub use decode::{SetBuilder, kinds, read_subjects};
pub use endpoint::{AnonymousPath, Route};
pub use needs::Needs;
pub use object::{LookupOutcome, NoObjects, ObjectQuery, Objects};
pub use policy::{AllowList, Enforcement, HEALTH_PATHS, Mode, SelectorPolicy, Subject, SubjectKind};
pub use review::Unanswered;
pub use rule::NamespacedRule;
pub use set::PolicySet;
pub use shadow::Shadowed;
pub use values::compile_condition;
pub use verb::{ACTIONS, OBJECT_VERBS, SELECTOR_VERBS};

#[cfg(test)]
mod by_name_tests;
#[cfg(test)]
mod shadow_tests;
#[cfg(test)]
pub mod testing;
#[cfg(test)]
mod tests;
