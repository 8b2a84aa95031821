//! Reviews of a chosen size or cost, and policies to go with them. The footprint benchmark uses them too.

use serde_json::{Value, json};

use crate::control_plane::{Policy, config_map, config_map_review};

pub const RESTRICT: &str = "
apiVersion: celadon.dev/v1alpha1
kind: SelectorPolicy
metadata: {name: team-only}
spec:
  mode: Restrict
  subjects: [{kind: User, name: dev}]
  rules: [{apiGroups: [''], resources: [pods], verbs: [list, watch]}]
  labelSelector: [{key: team, values: [a]}]
";

pub fn small_review() -> Value {
    config_map_review(&config_map("default", "small", json!({})))
}

/// A review of exactly `bytes` bytes, nearly all in one string.
pub fn review_of_size(bytes: usize) -> Vec<u8> {
    let review = |text: String| config_map_review(&config_map("default", "big", json!({"text": text}))).to_string();
    review("x".repeat(bytes - review(String::new()).len())).into_bytes()
}

/// A review whose object has a field that is no part of a ConfigMap, with this JSON as its value.
pub fn review_with_extra(json: &str) -> Vec<u8> {
    let mut review = small_review();
    review["request"]["object"]["extra"] = "EXTRA".into();
    review.to_string().replace("\"EXTRA\"", json).into_bytes()
}

pub fn list_of_zeros(length: usize) -> String {
    format!("[{}0]", "0,".repeat(length - 1))
}

/// A policy that spends most of a cost budget, many times over, on an object with `extra` set to 250 zeros.
pub fn expensive_policies(count: usize) -> Vec<Policy> {
    let check = json!({"expression": "object.?extra.orValue([]).all(a, object.extra.all(b, a == b))"});
    let policy =
        |n| Policy::validating(&format!("slow-{n}"), "true").with("validations", vec![check.clone(); 10].into());
    (0..count).map(policy).collect()
}

pub fn access_review(user: &str) -> Value {
    json!({"apiVersion": "authorization.k8s.io/v1", "kind": "SubjectAccessReview", "spec": {
        "user": user, "resourceAttributes": {"verb": "list", "resource": "pods", "namespace": "default"},
    }})
}
