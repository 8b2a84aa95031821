//! Decoding by example. `tests/cluster/differential` holds the same code against a real API server.

use serde_json::json;

use super::*;
use crate::document::value::testing::{from_serde, parse};
use crate::kubernetes::schema::Catalog;
use crate::kubernetes::schema::testing::{catalog_with_widgets, decoded, kind_of};

fn pod(arena: &Arena) -> Value<'_> {
    let containers = json!([{"name": "a", "image": "a:1"}, {"name": "b", "image": "b:1"}]);
    decoded(arena, &json!({"apiVersion": "v1", "kind": "Pod", "spec": {"containers": containers}}))
}

fn edited<'a>(
    arena: &'a Arena,
    before: Value<'a>,
    path: &[&'a str],
    text: &str,
    edit: Edit,
) -> Result<Value<'a>, String> {
    let changed = before.with(arena, path, parse(arena, text));
    kind_of(before).normalize(arena, before, changed, edit).map_err(|error| error.to_string())
}

#[test]
fn a_manifest_is_pruned_normalised_and_defaulted() {
    let arena = Arena::new();
    let manifest = from_serde(
        &arena,
        &json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"labels": {}}, "spec": {
        "hostPID": false, "hostname": null, "serviceAccount": "bot", "containers": [{
            "image": "app", "colour": 1, "securityContext": {"privileged": false},
            "resources": {"limits": {"cpu": 0.0001, "memory": "1024Mi"}}}]}}),
    );
    let got = kind_of(manifest).decode(&arena, manifest).unwrap();
    let amounts = json!({"cpu": "1m", "memory": "1Gi"});
    let want = json!({"apiVersion": "v1", "kind": "Pod", "metadata": {}, "status": {}, "spec": {
        "dnsPolicy": "ClusterFirst", "enableServiceLinks": true, "restartPolicy": "Always", "securityContext": {},
        "schedulerName": "default-scheduler", "terminationGracePeriodSeconds": 30,
        "serviceAccount": "bot", "serviceAccountName": "bot", "containers": [{
            "name": "", "image": "app", "imagePullPolicy": "Always", "securityContext": {"privileged": false},
            "terminationMessagePath": "/dev/termination-log", "terminationMessagePolicy": "File",
            "resources": {"limits": amounts, "requests": amounts}}]}});
    assert_eq!(got.object, from_serde(&arena, &want));
    assert_eq!(got.unknown_fields, ["spec.containers[0].colour"]);
}

#[test]
fn a_type_error_has_a_path_and_the_words_of_go() {
    let arena = Arena::new();
    let manifest = parse(&arena, r#"{"apiVersion": "v1", "kind": "Pod", "spec": {"containers": [{"env": {}}]}}"#);
    let error = kind_of(manifest).decode(&arena, manifest).unwrap_err();
    assert_eq!(error.path, "spec.containers[0].env");
    assert_eq!(
        error.message,
        "Pod in version \"v1\" cannot be handled as a Pod: \
         json: cannot unmarshal object into Go struct field Container.spec.containers.env of type []v1.EnvVar"
    );
}

#[test]
fn decoding_twice_changes_nothing_more_for_any_kind() {
    let arena = Arena::new();
    for kind in Catalog::default().kinds() {
        let once = kind.decode(&arena, Value::EMPTY_MAP).unwrap().object;
        let twice = kind.decode(&arena, once).unwrap();
        assert_eq!((twice.object, twice.unknown_fields), (once, vec![]), "{kind}");
    }
}

#[test]
fn what_a_mutation_did_not_touch_is_shared_even_if_it_moved() {
    let arena = Arena::new();
    let before = pod(&arena);
    let old = before.at(&["spec", "containers"]).items();
    let containers = Value::list(&arena, [old[1], parse(&arena, r#"{"name": "new", "tty": false}"#), old[0]]);
    let changed = before.with(&arena, &["spec", "containers"], containers);
    let after = kind_of(before).normalize(&arena, before, changed, Edit::JsonPatch).unwrap();
    let new = after.at(&["spec", "containers"]).items();
    assert!(new[0].same(old[1]) && new[2].same(old[0]));
    assert_eq!((new[1].get("tty"), new[1].text_at(&["imagePullPolicy"])), (None, "IfNotPresent"));
}

#[test]
fn unknown_fields_pass_only_if_the_incoming_object_had_them() {
    let arena = Arena::new();
    let newer = parse(&arena, r#"[{"name": "a", "resources": {}, "future": 1}]"#);
    let before = pod(&arena).with(&arena, &["spec", "containers"], newer);
    let path = ["spec", "containers"];
    let after = edited(&arena, before, &path, r#"[{"name": "x"}, {"name": "y"}, {"future": 2}, {}]"#, Edit::JsonPatch);
    assert_eq!(after.unwrap().at(&path).items()[2].get("future"), Some(2.into()));
    assert_eq!(
        edited(&arena, before, &path, r#"[{"a": 1, "b": 2}]"#, Edit::JsonPatch).unwrap_err(),
        r#"strict decoding error: unknown field "spec.containers[0].a", unknown field "spec.containers[0].b""#
    );
}

#[test]
fn numbers_are_cut_after_an_apply_and_refused_after_a_patch() {
    let arena = Arena::new();
    let priority = |text, edit| edited(&arena, pod(&arena), &["spec", "priority"], text, edit);
    assert_eq!(priority("4294967299", Edit::ApplyConfiguration).unwrap().at(&["spec", "priority"]), Value::Int(3));
    assert!(priority("4294967299", Edit::JsonPatch).unwrap_err().contains("cannot unmarshal number 4294967299"));
    assert_eq!(
        priority("2.5", Edit::ApplyConfiguration).unwrap_err(),
        "unable to convert unstructured object to /v1, Kind=Pod: cannot convert float64 to int32"
    );
}

#[test]
fn times_and_bytes_are_respelled_or_refused() {
    let arena = Arena::new();
    let secret = decoded(&arena, &json!({"apiVersion": "v1", "kind": "Secret"}));
    let set =
        |path: &[&'static str], text| edited(&arena, secret, path, text, Edit::JsonPatch).map(|s| s.text_at(path));
    let (time, data) = (["metadata", "deletionTimestamp"], ["data", "key"]);
    assert_eq!(set(&time, r#""2024-01-01T01:00:00.9+02:00""#), Ok("2023-12-31T23:00:00Z"));
    assert!(set(&time, r#""2024-01-01""#).unwrap_err().ends_with(r#"cannot parse "" as "T""#));
    assert_eq!(set(&data, r#""aG\nl=""#), Ok("aGk="));
    assert_eq!(set(&data, r#""hello""#).unwrap_err(), "illegal base64 data at input byte 4");
}

#[test]
fn a_patch_may_drop_the_kind_but_not_change_it() {
    let arena = Arena::new();
    let before = pod(&arena);
    assert_eq!(edited(&arena, before, &["kind"], "null", Edit::JsonPatch), Ok(before));
    let error = edited(&arena, before, &["kind"], r#""Secret""#, Edit::JsonPatch).unwrap_err();
    assert_eq!(error, "failed to convert object: converting (v1.Secret) to (core.Pod): unknown conversion");
}

#[test]
fn a_custom_resource_is_pruned_on_arrival_and_only_defaulted_after_a_mutation() {
    let arena = Arena::new();
    let manifest = json!({"apiVersion": "example.com/v1", "kind": "Widget", "metadata": {"labels": {}, "x": 1},
        "spec": {"colour": 1, "size": null, "note": null, "parts": [{"name": "a"}], "free": {"any": [2.0]}}});
    let manifest = from_serde(&arena, &manifest);
    let got = kind_of(manifest).decode(&arena, manifest).unwrap();
    let spec = r#"{"size": 3, "note": null, "parts": [{"name": "a", "weight": 1}], "free": {"any": [2]}}"#;
    assert_eq!((got.object.at(&["spec"]), got.object.at(&["metadata"])), (parse(&arena, spec), Value::EMPTY_MAP));
    assert_eq!(got.unknown_fields, ["metadata.x", "spec.colour"]);
    let after = edited(&arena, got.object, &["spec", "parts"], r#"[{"colour": []}]"#, Edit::JsonPatch).unwrap();
    assert_eq!(after.at(&["spec", "parts"]), parse(&arena, r#"[{"colour": [], "weight": 1}]"#));
}

#[test]
fn an_embedded_resource_may_not_have_a_null_kind() {
    let arena = Arena::new();
    let embedded = json!({"type": "object", "x-kubernetes-embedded-resource": true});
    let catalog = catalog_with_widgets(&json!({"type": "object", "properties": {"spec": embedded}})).unwrap();
    let widget = catalog.kind("example.com/v1", "Widget").unwrap();
    assert_eq!(widget.decode(&arena, parse(&arena, r#"{"spec": {"kind": null}}"#)).unwrap_err().path, "spec.kind");
}

#[test]
fn defaults_that_multiply_are_refused() {
    let arena = Arena::new();
    let nested = (0..40).fold(json!({"type": "object"}), |inner, _| {
        json!({"type": "object", "properties": {"a": {"type": "array", "items": inner, "default": [{}, {"text": "x".repeat(9999)}]}}})
    });
    let catalog = catalog_with_widgets(&nested).unwrap();
    let error = catalog.kind("example.com/v1", "Widget").unwrap().decode(&arena, Value::EMPTY_MAP).unwrap_err();
    assert!(error.message.ends_with("too large"), "{error}");
}
