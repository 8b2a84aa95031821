//! Preparation by example. `tests/cluster/differential` holds the same code against a real API server.

use serde_json::json;

use super::*;
use crate::document::value::testing::to_serde;
use crate::kubernetes::schema::testing::{decoded, kind_of};

fn stored<'a>(arena: &'a Arena, manifest: &serde_json::Value) -> Value<'a> {
    let object = decoded(arena, manifest);
    kind_of(object).as_stored(arena, object).unwrap()
}

#[test]
fn a_create_gets_its_namespace_and_loses_what_the_server_owns() {
    let arena = Arena::new();
    let write = Write { namespace: "shop", ..Write::default() };
    let received = |kind: &str, metadata| {
        let object = decoded(&arena, &json!({"apiVersion": "v1", "kind": kind, "metadata": metadata}));
        kind_of(object).receive(&arena, object, &write).map(|object| to_serde(object.at(&["metadata"])))
    };
    assert_eq!(received("Secret", json!({"uid": "1", "selfLink": "/"})), Ok(json!({"namespace": "shop"})));
    assert_eq!(received("Node", json!({"namespace": "other"})), Ok(json!({})));
    assert_eq!(received("Secret", json!({"namespace": "other"})).unwrap_err().path, "metadata.namespace");
}

#[test]
fn a_new_pod_is_pending_and_loses_disabled_fields() {
    let arena = Arena::new();
    let pod = to_serde(stored(
        &arena,
        &json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"generateName": "web-"}, "status": {"podIP": "10.0.0.1"},
            "spec": {"hostnameOverride": "a", "containers": [{"resources": {"limits": {"cpu": 1, "memory": "1Gi"}}}]}}),
    ));
    assert_eq!(pod["status"], json!({"phase": "Pending", "qosClass": "Guaranteed"}));
    assert_eq!((&pod["metadata"]["name"], &pod["metadata"]["generation"]), (&json!("web-x7k2p"), &json!(1)));
    assert_eq!(pod["spec"].get("hostnameOverride"), None);
}

#[test]
fn a_stored_namespace_has_its_label_finalizer_and_phase() {
    let arena = Arena::new();
    let namespace = stored(&arena, &json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "shop"}}));
    assert_eq!(namespace.text_at(&["metadata", "labels", "kubernetes.io/metadata.name"]), "shop");
    assert_eq!(to_serde(namespace.at(&["spec"])), json!({"finalizers": ["kubernetes"]}));
    assert_eq!(namespace.text_at(&["status", "phase"]), "Active");
}

#[test]
fn an_object_and_its_status_are_updated_apart() {
    let arena = Arena::new();
    for (api_version, kind, field) in [("apps/v1", "Deployment", "replicas"), ("example.com/v1", "Widget", "size")] {
        let manifest =
            |n| json!({"apiVersion": api_version, "kind": kind, "spec": {field: n}, "status": {"replicas": n}});
        let (old, new) = (stored(&arena, &manifest(1)), decoded(&arena, &manifest(2)));
        let updated = |subresource| {
            let object = kind_of(new).prepare(&arena, new, &Write { subresource, old, ..Write::default() });
            assert_eq!(object.text_at(&["metadata", "uid"]), UID);
            [["metadata", "generation"], ["spec", field], ["status", "replicas"]].map(|path| object.at(&path).as_int())
        };
        assert_eq!(updated(""), [Some(2), Some(2), None], "{kind}");
        assert_eq!(updated("status"), [Some(1), Some(1), Some(2)], "{kind}");
    }
}

#[test]
fn a_device_taint_is_added_at_the_constant_time() {
    let arena = Arena::new();
    let spec = json!({"taint": {"key": "k", "effect": "NoSchedule"}});
    let rule =
        decoded(&arena, &json!({"apiVersion": "resource.k8s.io/v1alpha3", "kind": "DeviceTaintRule", "spec": spec}));
    assert_eq!(rule.text_at(&["spec", "taint", "timeAdded"]), super::NOW);
}
