//! One access question, and the answer that RBAC gives to it.

mod attributes;
mod authorizer;
mod rule;
mod selector;

pub use attributes::{AccessTarget, Attributes, Requirement, ResourceAttributes, User};
pub use authorizer::{Rbac, Verdict};
pub use rule::{PolicyRule, has_or_wildcard};
pub use selector::{escape_field_value, parse_field_selector, parse_label_selector, selected_name};
