//! Holds a custom resource to its CRD.
//!
//! Follows `strategy.go` and `validator.go` in `staging/src/k8s.io/apiextensions-apiserver/pkg/registry/customresource`
//! of Kubernetes v1.34.

mod cel_value;
mod formats;
mod node;
mod openapi;
mod ratchet;
mod rules;
mod structure;

use super::metadata::{self, Name};
use super::{ErrorKind, FieldError, Place, errors_in};
use crate::document::value::Value;
use crate::kubernetes::schema::Kind;
use node::Node;
use ratchet::Stored;

struct Definition {
    root: Node,
    /// Where the scale subresource finds the counts of replicas, such as `.spec.replicas`.
    replica_paths: Vec<String>,
}

impl Definition {
    fn new(schema: Value<'_>, scale: Value<'_>) -> Self {
        let paths = ["specReplicasPath", "statusReplicasPath"].map(|key| scale.at(&[key]).as_str().map(str::to_owned));
        Self { root: Node::root(schema), replica_paths: paths.into_iter().flatten().collect() }
    }
}

pub fn validate(kind: &Kind, object: Value<'_>, old: Value<'_>, subresource: &str) -> Vec<FieldError> {
    // An extension server's kind has no CRD, and what that server demands is not known.
    let Some(definition) = kind.constraints.as_ref().and_then(|it| it.compiled(Definition::new)) else {
        return super::validate_metadata(object);
    };
    errors_in(kind.emulation, None, object, old, |root| {
        let types = [("kind", &kind.kind), ("apiVersion", &kind.api_version)];
        if let Some((field, own)) = types.into_iter().find(|(field, own)| root.text_of(field) != *own) {
            return root.field(field).holding(root.text_of(field)).invalid(&format!("must be {own}"));
        }
        let stored = (!root.is_create()).then_some(Stored { node: &definition.root, value: root.walk.old });
        let ratchet = stored.filter(|_| subresource.is_empty() || root.is_since(33));
        let errors = root.trial(|_| check_structure(definition, root, ratchet, subresource));
        let is_malformed = errors.iter().any(|error| stops_rules(error.kind));
        root.report_all(errors);
        if is_malformed && definition.root.has_rules {
            root.holding(Value::Null).invalid(
                "some validation rules were not checked because the object was invalid; \
                 correct the existing errors to complete validation",
            );
        } else {
            rules::check(&definition.root, root, stored);
        }
    })
}

fn check_structure<'a>(definition: &'a Definition, root: Place<'a>, stored: Option<Stored<'a>>, subresource: &str) {
    let schema = &definition.root;
    metadata::check(root.field("metadata"), Name::Subdomain);
    if subresource.is_empty() {
        openapi::check(schema, root, stored);
        structure::embedded_resources(schema, root);
    } else if let (Some(status), Some(node)) = (root.get("status"), schema.property("status")) {
        openapi::check(node, status, stored.and_then(|stored| stored.field("status")));
    }
    definition.replica_paths.iter().for_each(|path| replicas(root, path));
    // An object that was stored with duplicates may keep them, and gain more.
    if root.is_create() || root.holding(root.walk.old).trial(|old| structure::lists(schema, old)).is_empty() {
        structure::lists(schema, root);
    }
}

/// Rules rely on the types and the sizes that the schema promises.
fn stops_rules(kind: ErrorKind) -> bool {
    use ErrorKind::{NotSupported, Required, TooLong, TooMany, TypeInvalid};
    matches!(kind, NotSupported | Required | TooLong | TooMany | TypeInvalid)
}

fn replicas<'a>(root: Place<'a>, path: &'a str) {
    let steps: Vec<_> = path.trim_start_matches('.').split('.').collect();
    let count = root.field(path).holding(root.value.at(&steps));
    match count.value {
        Value::Int(..0) => count.invalid("should be a non-negative integer"),
        Value::Int(0x8000_0000..) => count.invalid("should be less than or equal to 2147483647"),
        Value::Int(_) | Value::Null => {}
        other => count.invalid(&format!("{path} is of the type {}, expected int64", other.type_name())),
    }
}
