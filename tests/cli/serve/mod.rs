//! `celadon serve`, without a cluster.

mod drain;
mod footprint;
mod limits;
mod observability;
mod reload;
mod routes;
mod tls;
mod wire;

use serde_json::{Value, json};

use crate::control_plane::{Policy, Serve, Server, Volume, config_map, config_map_review, patched};

const RESTRICT: &str = "
apiVersion: celadon.dev/v1alpha1
kind: SelectorPolicy
metadata: {name: team-only}
spec:
  mode: Restrict
  subjects: [{kind: User, name: dev}]
  rules: [{apiGroups: [''], resources: [pods], verbs: [list, watch]}]
  labelSelector: [{key: team, values: [a]}]
";

/// A server whose one policy labels ConfigMaps with `seen: yes`.
fn labeller(flags: &[&str]) -> (Server, Volume) {
    let volume = Volume::of(&[Policy::labelling("seen", "'yes'")]);
    (Serve::policies(volume.path()).args(flags).start(), volume)
}

fn small_review() -> Value {
    config_map_review(&config_map("default", "small", json!({})))
}

/// A review of exactly `bytes` bytes, nearly all in one string.
fn review_of_size(bytes: usize) -> Vec<u8> {
    let review = |text: String| config_map_review(&config_map("default", "big", json!({"text": text}))).to_string();
    review("x".repeat(bytes - review(String::new()).len())).into_bytes()
}

/// A review whose object has a field that is no part of a ConfigMap, with this JSON as its value.
fn review_with_extra(json: &str) -> Vec<u8> {
    let mut review = small_review();
    review["request"]["object"]["extra"] = "EXTRA".into();
    review.to_string().replace("\"EXTRA\"", json).into_bytes()
}

fn list_of_zeros(length: usize) -> String {
    format!("[{}0]", "0,".repeat(length - 1))
}

/// A policy that spends most of a cost budget, many times over, on an object with `extra` set to 250 zeros.
fn expensive_policies(count: usize) -> Vec<Policy> {
    let check = json!({"expression": "object.?extra.orValue([]).all(a, object.extra.all(b, a == b))"});
    let policy =
        |n| Policy::validating(&format!("slow-{n}"), "true").with("validations", vec![check.clone(); 10].into());
    (0..count).map(policy).collect()
}

fn access_review(user: &str) -> Value {
    json!({"apiVersion": "authorization.k8s.io/v1", "kind": "SubjectAccessReview", "spec": {
        "user": user, "resourceAttributes": {"verb": "list", "resource": "pods", "namespace": "default"},
    }})
}

/// The labels that the server gives a small ConfigMap.
fn labels(server: &Server) -> Value {
    let review = small_review();
    patched(&review, &server.client(None).post("/mutate", &review).success())["metadata"]["labels"].take()
}
