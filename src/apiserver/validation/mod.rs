//! The API server's own validation, which runs after mutation and before validating policies.

mod error;
mod metadata;
mod place;

pub use error::{ErrorKind, FieldError};
use metadata::Name;
use place::{Place, errors_in};

use crate::document::value::Value;
use crate::kubernetes::schema::Kind;

/// The faults of an object that was decoded and prepared for storage. `old` is null for a create.
pub fn validate(kind: &Kind, object: Value<'_>, old: Value<'_>) -> Vec<FieldError> {
    validate_write(kind, object, old, "")
}

/// Likewise, for a write to a subresource; `subresource` is empty for the object itself.
pub fn validate_write(kind: &Kind, object: Value<'_>, old: Value<'_>, subresource: &str) -> Vec<FieldError> {
    if !subresource.is_empty() || kind.plural.is_empty() || kind.kind.ends_with("Review") {
        return Vec::new();
    }
    errors_in(Some(kind.schema()), object, old, |root| {
        let name = match &*kind.kind {
            _ if kind.is_custom() => Name::Subdomain,
            "Pod" | "ConfigMap" | "Deployment" => Name::Subdomain,
            _ => Name::PathSegment,
        };
        metadata::check(root.field("metadata"), name);
    })
}

/// The faults that an object of any kind can have, for one whose schema is unknown.
pub fn validate_metadata(object: Value<'_>) -> Vec<FieldError> {
    errors_in(None, object, Value::Null, |root| metadata::common(root.field("metadata")))
}
