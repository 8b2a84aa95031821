//! What a request's verb says about how it can be held to a policy's requirements.
//!
//! Follows `staging/src/k8s.io/apiserver/pkg/endpoints/request/requestinfo.go` in Kubernetes v1.34, and for constrained
//! impersonation `staging/src/k8s.io/apiserver/pkg/endpoints/filters/impersonation/mode.go` in v1.35.

use crate::kubernetes::rbac::ResourceAttributes;

/// The verbs whose selectors the API server both enforces and passes to an authorizer.
pub const SELECTOR_VERBS: [&str; 3] = ["list", "watch", "deletecollection"];
/// The verbs for one stored object. Each can return it, if only as a dry run.
pub const OBJECT_VERBS: [&str; 4] = ["get", "update", "patch", "delete"];
/// The subresources on which `create` acts on a stored object, and makes no new one.
pub const ACTIONS: [&str; 4] = ["exec", "attach", "portforward", "eviction"];

const IMPERSONATION_MODES: [&str; 4] = ["user-info", "serviceaccount", "arbitrary-node", "associated-node"];

/// The verb that will be carried out. Constrained impersonation first asks whether the impersonator may make the
/// request, with all its attributes, under the verb `impersonate-on:MODE:VERB`.
fn carried_out(verb: &str) -> &str {
    match verb.strip_prefix("impersonate-on:").and_then(|rest| rest.split_once(':')) {
        Some((mode, verb)) if IMPERSONATION_MODES.contains(&mode) => verb,
        _ => verb,
    }
}

/// A review can attach a selector to any verb, but the API server enforces it for these alone.
pub fn takes_selector(verb: &str) -> bool {
    SELECTOR_VERBS.contains(&carried_out(verb))
}

/// Whether the request is for one stored object, or its subresource.
///
/// A list or watch has a name when it selects on `metadata.name`, but it would go on to stream whatever object has
/// that name later.
pub fn is_by_name(verb: &str, target: &ResourceAttributes<'_>) -> bool {
    let ResourceAttributes { group, resource, namespace, name, subresource, .. } = *target;
    let verb = carried_out(verb);
    let is_for_one = !name.is_empty() && ![verb, group, resource, namespace, name].contains(&"*");
    let is_creation = verb == "create" && subresource.is_empty();
    is_for_one && !is_creation && !SELECTOR_VERBS.contains(&verb) && !verb.starts_with("impersonate-on:")
}
