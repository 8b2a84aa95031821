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

pub fn review_with_data(data: Value) -> Vec<u8> {
    config_map_review(&config_map("default", "big", data)).to_string().into_bytes()
}

/// The same review from another namespace. The request's own field comes before its object's.
pub fn in_namespace(review: &[u8], namespace: &str) -> Vec<u8> {
    let (old, new) = (r#""namespace":"default""#, format!(r#""namespace":"{namespace}""#));
    str::from_utf8(review).unwrap().replacen(old, &new, 1).into_bytes()
}

/// Policies that each copy `data.source`, if there is one, to several keys of their own.
pub fn copying_policies(count: usize, copies: usize) -> Vec<Policy> {
    let policy = |n| {
        let entries: Vec<_> = (0..copies).map(|copy| format!("'copy-{n}-{copy}': object.data.source")).collect();
        Policy::applying(&format!("copy-{n}"), &format!("Object{{data: {{{}}}}}", entries.join(", ")))
            .with("matchConditions", json!([{"name": "has-source", "expression": "has(object.data.source)"}]))
    };
    (0..count).map(policy).collect()
}

/// Zeros and ones with no pattern that a regular expression's automaton could learn.
pub fn noisy_bits(length: usize) -> String {
    let mut random = fastrand::Rng::with_seed(1);
    (0..length).map(|_| random.digit(2)).collect()
}
