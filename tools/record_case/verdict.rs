//! Turns the API server's reply, and what its last webhook saw, into a case's `expected`.

use serde_json::{Map, Value, json};

use crate::control_plane::Reply;
use crate::parity::{Case, items, text};
use crate::sentinel::VALIDATING;

pub const UID: &str = "00000000-0000-0000-0000-000000000001";

/// Replaces what the server makes up afresh on every run, and drops the managed fields.
pub fn steady(object: &mut Value) {
    let Some(metadata) = object.get_mut("metadata").and_then(Value::as_object_mut) else { return };
    metadata.remove("managedFields");
    for (key, constant) in [("uid", UID), ("resourceVersion", "1"), ("creationTimestamp", "2025-01-01T00:00:00Z")] {
        if let Some(value) = metadata.get_mut(key).filter(|value| !text(value).is_empty()) {
            *value = constant.into();
        }
    }
}

/// Whether the reply only says that the server has not caught up with a new kind.
pub fn is_premature(case: &Case, reply: &Reply) -> bool {
    let own_kinds = case.resources.iter().filter_map(|resource| resource["spec"]["names"]["kind"].as_str());
    let mut signs = own_kinds.map(|kind| format!("Kind={kind}'")).chain(["not yet synced".to_owned()]);
    reply.status == 503 && !names_unserved_version(case, reply)
        || !reply.succeeded() && signs.any(|sign| reply.message().contains(&sign))
}

/// A version that a CRD lists and does not serve never gets a schema.
fn names_unserved_version(case: &Case, reply: &Reply) -> bool {
    let versions = case.resources.iter().flat_map(|resource| items(&resource["spec"]["versions"]));
    let mut unserved = versions.filter(|version| version["served"] == false);
    unserved.any(|version| reply.message().contains(&format!("/{}, Kind=", text(&version["name"]))))
}

pub fn validating_policies(case: &Case) -> impl Iterator<Item = &str> {
    case.resources
        .iter()
        .filter(|resource| resource["kind"] == VALIDATING)
        .map(|policy| text(&policy["metadata"]["name"]))
}

/// `mutated` is the object that the webhook saw, if the request got that far.
pub fn expected(case: &Case, reply: &Reply, mutated: Option<Value>) -> Result<Value, String> {
    let message = if reply.succeeded() { "" } else { reply.message() };
    let causes = if reply.succeeded() { &[] } else { items(&reply.body["details"]["causes"]) };
    let causes: Vec<_> = causes.iter().map(|cause| text(&cause["message"])).collect();
    let mutated = mutated.filter(|_| reply.status != 500 && !message.starts_with("policy "));

    let mut expected = json!({"allowed": true});
    if mutated.is_none() || causes.first().is_some_and(|cause| cause.starts_with(VALIDATING)) {
        let (reason, message) = (text(&reply.body["reason"]), causes.first().copied().unwrap_or(message));
        expected = json!({"allowed": false, "code": reply.status, "reason": reason, "message": message});
    } else if !reply.succeeded() && validating_policies(case).next().is_some() {
        return Err(format!("the object is refused before the validating policies see it: {message}"));
    } else if !reply.succeeded() {
        expected["laterError"] = message.into();
    }
    let warnings: Vec<_> = reply.warnings.iter().filter(|text| text.contains(&format!("for {VALIDATING}"))).collect();
    if !warnings.is_empty() {
        expected["warnings"] = json!(warnings);
    }
    if let Some(mut object) = mutated.filter(|object| !object.is_null()) {
        steady(&mut object);
        expected["object"] = object;
    }
    Ok(expected)
}

/// The annotations of an audit event that the case's policies published.
pub fn published(case: &Case, event: &Value) -> Map<String, Value> {
    let owners = || validating_policies(case).chain(["validation.policy.admission.k8s.io"]);
    let mut annotations = event["annotations"].as_object().cloned().unwrap_or_default();
    annotations.retain(|key, _| owners().any(|owner| key.split('/').next() == Some(owner)));
    annotations
}
