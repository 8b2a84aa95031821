//! The API server's own validation, which runs after mutation and before validating policies.
//!
//! A custom resource is held to its CRD. Built-in kinds have tables of rules, which are not complete:
//! where the answer depends on the cluster, or is not known, the object is accepted.

mod custom;
mod error;
mod forms;
mod immutable;
mod kinds;
mod metadata;
mod place;
pub(super) mod pod;
mod rule;
mod selector;
#[cfg(test)]
mod tests;

pub use error::{ErrorKind, FieldError};
pub use immutable::immutable_fields;
use place::{Place, errors_in};

use super::storage::is_from_cluster;
use crate::document::value::{Arena, Value};
use crate::kubernetes::release::Emulation;
use crate::kubernetes::schema::Kind;

/// The faults of an object that was decoded and prepared for storage. `old` is null for a create, and `subresource`
/// is empty for a write to the object itself.
pub fn validate(kind: &Kind, object: Value<'_>, old: Value<'_>, subresource: &str) -> Vec<FieldError> {
    if kind.is_custom() {
        return custom::validate(kind, object, old, subresource);
    }
    if subresource.is_empty() && (kind.plural.is_empty() || kind.is_only_a_message()) {
        return Vec::new();
    }
    let arena = Arena::new();
    // An old object from a file has been given what a create derives, such as a Job's selector. An update that is
    // written the same way does not mean to take that away.
    let is_written_alike = subresource.is_empty() && !old.is_null() && !is_from_cluster(old);
    let object = if is_written_alike { kind.with_derived_fields(&arena, object) } else { object };
    let mut errors = built_in(kind, object, old, subresource);
    // When Kubernetes tightens a rule, it spares the objects that were stored before.
    if !errors.is_empty() && is_from_cluster(old) {
        let tolerated: foldhash::HashSet<_> = built_in(kind, old, old, subresource).into_iter().collect();
        errors.retain(|error| !tolerated.contains(error));
    }
    errors
}

/// The faults that an object of any kind can have, for one whose schema is unknown.
pub fn validate_metadata(object: Value<'_>) -> Vec<FieldError> {
    errors_in(Emulation::default(), None, object, Value::Null, |root| metadata::common(root.field("metadata")))
}

fn built_in(kind: &Kind, object: Value<'_>, old: Value<'_>, subresource: &str) -> Vec<FieldError> {
    let rules = kinds::rules(kind);
    errors_in(kind.emulation, Some(kind.schema()), object, old, |root| {
        if !subresource.is_empty() {
            return root.follow(kinds::subresource_rules(subresource));
        }
        let own = root.field("metadata");
        metadata::check(own, rules.name);
        if rules.wants_qualified_finalizers {
            own.each("finalizers").for_each(metadata::qualified_finalizer);
        }
        root.follow(rules.rules);
        if !root.is_create() {
            immutable::check(immutable_fields(kind), root);
        }
    })
}
