//! Label selectors.
//!
//! Follows `staging/src/k8s.io/apimachinery/pkg/apis/meta/v1/validation/validation.go` of Kubernetes v1.34.

use super::forms::{label_value, qualified_name};
use super::rule::Rule::{self, Each, Fields, Form, With};
use super::{Place, metadata};
use crate::document::value::Value;

pub const SELECTOR: Rule = Fields(&[
    ("matchLabels", &[With(metadata::labels)]),
    ("matchExpressions", &[Each(&[With(operator), Fields(REQUIREMENT)])]),
]);
pub const REQUIREMENT: super::rule::Table =
    &[("key", &[Form(qualified_name)]), ("values", &[Each(&[Form(label_value)])])];

pub fn operator(requirement: Place<'_>) {
    let values = requirement.field("values");
    match (requirement.text_of("operator"), values.is_empty()) {
        ("In" | "NotIn", true) => values.required("must be specified when `operator` is 'In' or 'NotIn'"),
        ("Exists" | "DoesNotExist", false) => {
            values.forbidden("may not be specified when `operator` is 'Exists' or 'DoesNotExist'");
        }
        ("In" | "NotIn" | "Exists" | "DoesNotExist", _) => {}
        _ => requirement.field("operator").invalid("not a valid selector operator"),
    }
}

pub fn is_empty(selector: Value<'_>) -> bool {
    selector.at(&["matchLabels"]).entries().is_empty() && selector.at(&["matchExpressions"]).items().is_empty()
}

/// An absent selector selects nothing.
pub fn selects(selector: Value<'_>, labels: Value<'_>) -> bool {
    let holds = |requirement: &Value<'_>| {
        let label = labels.get(requirement.text_at(&["key"]));
        let is_listed = label.is_some_and(|label| requirement.at(&["values"]).items().contains(&label));
        match requirement.text_at(&["operator"]) {
            "In" => is_listed,
            "NotIn" => !is_listed,
            "Exists" => label.is_some(),
            _ => label.is_none(),
        }
    };
    !selector.is_null()
        && includes(labels, selector.at(&["matchLabels"]))
        && selector.at(&["matchExpressions"]).items().iter().all(holds)
}

/// Whether `labels` has every entry of `wanted`.
pub fn includes(labels: Value<'_>, wanted: Value<'_>) -> bool {
    wanted.entries().iter().all(|&(key, value)| labels.get(key) == Some(value))
}
