//! What the recorded verdicts cannot show: subresources, old objects from files, and rules that cannot be run.

use serde_json::json;

use super::{ErrorKind, FieldError, validate};
use crate::apiserver::{Write, stored};
use crate::document::value::Arena;
use crate::document::value::testing::from_serde;
use crate::kubernetes::schema::Catalog;
use crate::kubernetes::schema::testing::catalog_with_widgets;

type Json = serde_json::Value;

/// `old` is a manifest too, or null.
fn errors(catalog: &Catalog, object: &Json, old: &Json, subresource: &str) -> Vec<FieldError> {
    let arena = Arena::new();
    let (object, old) = (from_serde(&arena, object), from_serde(&arena, old));
    let kind = catalog.kind(object.text_at(&["apiVersion"]), object.text_at(&["kind"])).unwrap();
    let old = if old.is_null() { old } else { stored(catalog, &arena, old, "default").unwrap() };
    let write = Write { namespace: "default", subresource, old, ..Write::default() };
    validate(kind, kind.prepare(&arena, kind.decode(&arena, object).unwrap().object, &write), old, subresource)
}

fn fields(object: &Json, old: &Json, subresource: &str) -> Vec<String> {
    errors(&Catalog::default(), object, old, subresource).into_iter().map(|error| error.field).collect()
}

fn merged(mut object: Json, patch: &Json) -> Json {
    json_patch::merge(&mut object, patch);
    object
}

fn pod() -> Json {
    json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "web"},
        "spec": {"containers": [{"name": "app", "image": "app"}]}})
}

fn widget(spec: &Json) -> Json {
    json!({"apiVersion": "example.com/v1", "kind": "Widget", "metadata": {"name": "w"}, "spec": spec})
}

#[test]
fn an_update_from_a_file_keeps_what_creating_its_old_object_derived() {
    let template = merged(json!({"spec": pod()["spec"]}), &json!({"spec": {"restartPolicy": "Never"}}));
    let job =
        json!({"apiVersion": "batch/v1", "kind": "Job", "metadata": {"name": "j"}, "spec": {"template": template}});
    let annotation = json!({"container.apparmor.security.beta.kubernetes.io/app": "runtime/default"});
    for object in [&job, &merged(pod(), &json!({"metadata": {"annotations": annotation}}))] {
        assert_eq!(fields(object, object, ""), [""; 0]);
    }
    let changed = merged(job.clone(), &json!({"spec": {"template": {"spec": {"hostname": "h"}}}}));
    assert_eq!(fields(&changed, &job, ""), ["spec.template"]);
}

#[test]
fn only_an_object_that_a_cluster_stored_is_spared_its_old_faults() {
    let faulty = merged(pod(), &json!({"spec": {"hostname": "Web"}}));
    assert_eq!(fields(&faulty, &faulty, ""), ["spec.hostname"]);
    let stored = merged(faulty, &json!({"metadata": {"uid": "real"}}));
    assert_eq!(fields(&stored, &stored, ""), [""; 0]);
}

#[test]
fn ephemeral_containers_can_only_be_added() {
    let with =
        |containers| merged(pod(), &json!({"metadata": {"uid": "real"}, "spec": {"ephemeralContainers": containers}}));
    let (first, second) = (json!({"name": "a", "image": "shell"}), json!({"name": "b", "image": "shell"}));
    let faults = |containers| fields(&with(containers), &with(json!([first])), "ephemeralcontainers");
    assert_eq!(faults(json!([first, second])), [""; 0]);
    assert_eq!(faults(json!([second])), ["spec.ephemeralContainers"]);
    let limited = merged(second.clone(), &json!({"resources": {"limits": {"cpu": 1}}}));
    assert_eq!(faults(json!([first, limited])), ["spec.ephemeralContainers[1].resources"]);
}

#[test]
fn a_status_update_is_held_to_the_schema_of_the_status() {
    let count = json!({"type": "object", "properties": {"count": {"type": "integer", "minimum": 0}}});
    let schema = json!({"type": "object", "properties": {"spec": count, "status": count}});
    let old = widget(&json!({"count": -1}));
    let object = merged(old.clone(), &json!({"status": {"count": -2}}));
    let found = errors(&catalog_with_widgets(&schema).unwrap(), &object, &old, "status");
    assert_eq!(found.iter().map(|error| &error.field).collect::<Vec<_>>(), ["status.count"]);
}

#[test]
fn a_rule_that_does_not_compile_is_reported_and_refuses_nothing() {
    let spec = json!({"type": "object", "x-kubernetes-validations": [{"rule": "self.fromALaterRelease()"}]});
    let catalog = catalog_with_widgets(&json!({"type": "object", "properties": {"spec": spec}})).unwrap();
    let found = errors(&catalog, &widget(&json!({})), &Json::Null, "");
    assert_eq!(
        found.iter().map(|error| (&*error.field, error.kind)).collect::<Vec<_>>(),
        [("spec", ErrorKind::Unchecked)]
    );
}

#[test]
fn no_message_quotes_a_secret() {
    let secret = |text| {
        json!({"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "s"}, "immutable": true,
            "type": "kubernetes.io/dockerconfigjson", "stringData": {".dockerconfigjson": text, "a/b": text}})
    };
    let found = errors(&Catalog::default(), &secret("hunter2"), &secret("{}"), "");
    let all = format!("{found:?}");
    assert!(found.len() == 3 && !all.contains("hunter2") && !all.contains("aHVudGVy"), "{all}");
}

/// Only the allocator knows the range, and a dry run does not ask it.
#[test]
fn a_node_port_may_be_any_number() {
    let spec = json!({"type": "NodePort", "ports": [{"port": 80, "nodePort": 65536}]});
    let service = json!({"apiVersion": "v1", "kind": "Service", "metadata": {"name": "web"}, "spec": spec});
    assert_eq!(fields(&service, &Json::Null, ""), [""; 0]);
}
