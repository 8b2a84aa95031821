//! Holds the JSON Schemas in `schemas/` to the loaders, on the library's files and on slips made in them.

use std::collections::HashSet;

use serde_json::{Value as Json, json};

use super::suite::Suite;
use crate::apiserver::Bundle;
use crate::document::input;
use crate::document::value::Arena;
use crate::document::value::testing::to_serde;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// Uses every key that the library does not.
const REST: &str = r#"
apiVersion: celadon.dev/v1alpha1
kind: PolicyTest
metadata: {name: rest}
spec:
  policies: [../policy.yaml]
  defaultPlugins: true
  workloads: true
  podTemplates: [Rollout=spec.template]
  now: 2027-03-01T00:00:00Z
  kubeVersion: "1.35"
  featureGates: {}
  cases:
  - name: a
    resources: [pod.yaml]
    admission: {object: pod.yaml, dryRun: true, user: dev, groups: [a], uid: u, extra: {k: [v]}}
    now: 2027-03-01T00:00:00Z
    kubeVersion: 1.34
    featureGates: {}
    expect: {outcome: error, shadow: denied, excepted: [a], warnings: [], auditAnnotations: {a/b: c}, idempotent: false, valid: false, assert: [{path: $.a, exists: true}]}
  - {name: b, access: {user: dev, uid: u, verb: get, apiGroup: apps, resource: x, subResource: z}, expect: {outcome: deny}}
---
apiVersion: celadon.dev/v1alpha1
kind: SelectorPolicy
metadata: {name: rest}
spec:
  mode: Restrict
  subjects: [{kind: Group, name: a, apiGroup: rbac.authorization.k8s.io}]
  excludeSubjects: [{kind: User, name: b}]
  rules: [{apiGroups: [""], resources: [pods], verbs: [list], namespaces: [a]}]
  labelSelector: [{key: a, operator: NotIn, values: [b]}]
---
apiVersion: celadon.dev/v1alpha1
kind: PolicyException
metadata: {name: rest}
spec:
  policies: [a]
  match:
    namespaces: [a]
    names: [a]
    objectSelector: {matchLabels: {a: b}, matchExpressions: [{key: a, operator: In, values: [b]}]}
    subjects: [{kind: ServiceAccount, name: a, namespace: a}, {kind: Group, name: a, apiGroup: rbac.authorization.k8s.io}]
    matchConditions: [{name: a, expression: 'true'}]
  action: Warn
  expires: 2027-03-01T00:00:00Z
  reason: a
"#;

#[test]
fn schemas_and_loaders_agree() {
    let library = input::files_with_tests(&[format!("{ROOT}/policies")]).unwrap();
    let mut objects = input::read(&library).unwrap();
    objects.extend(input::from_text(&format!("{ROOT}/policies/inject-sidecar/tests/rest.yaml"), REST).unwrap());
    let mut tried = HashSet::new();
    for object in objects.iter().filter(|object| object.api_version() == "celadon.dev/v1alpha1") {
        let schema = std::fs::read(format!("{ROOT}/schemas/{}.json", object.kind().to_lowercase())).unwrap();
        let schema: Json = serde_json::from_slice(&schema).unwrap();
        let (file, document) = (object.source.name(), to_serde(object.node.to_value(&Arena::new())));
        let verdicts = |document: &Json| (accepts(&schema, &schema, document), loads(file, document));
        assert_eq!(verdicts(&document), (true, true), "{file}");

        for (parent, key) in keys(&document["spec"], "/spec") {
            if !tried.insert((object.kind(), parent.replace(|c: char| c.is_ascii_digit(), ""), key.clone())) {
                continue;
            }
            let edited = |edit: &dyn Fn(&mut serde_json::Map<String, Json>)| {
                let mut document = document.clone();
                edit(document.pointer_mut(&parent).unwrap().as_object_mut().unwrap());
                verdicts(&document)
            };
            let at = format!("{file}: {parent}/{key}");
            assert_eq!(edited(&|map| drop(map.insert(format!("{key}x"), json!("a")))), (false, false), "unknown {at}");
            let (by_schema, by_loader) = edited(&|map| drop(map.insert(key.clone(), json!(7))));
            assert_eq!(by_schema, by_loader, "a number at {at}");
            // The loaders know more rules than a schema can state, but a schema may never refuse what loads.
            assert_ne!(edited(&|map| drop(map.remove(&key))), (false, true), "without {at}");
        }
    }
    assert!(tried.len() > 70, "only {} keys were tried", tried.len());
}

fn loads(file: &str, document: &Json) -> bool {
    let objects = input::from_text(file, &document.to_string()).unwrap();
    match objects[0].kind() {
        "PolicyTest" => Suite::load(&objects[0]).is_ok(),
        _ => Bundle::from_objects(objects.into_iter().map(Ok), Default::default()).is_ok(),
    }
}

/// Each key of our own formats, with the pointer of its map. Inline objects and users' own maps are left out.
fn keys(value: &Json, pointer: &str) -> Vec<(String, String)> {
    let is_foreign =
        ["/equals", "/extra", "/auditAnnotations", "/matchLabels"].iter().any(|key| pointer.ends_with(key));
    match value {
        Json::Array(items) if !is_foreign => {
            items.iter().enumerate().flat_map(|(index, item)| keys(item, &format!("{pointer}/{index}"))).collect()
        }
        Json::Object(map) if !is_foreign && !map.contains_key("apiVersion") => {
            let below = map.iter().flat_map(|(key, child)| keys(child, &format!("{pointer}/{key}")));
            map.keys().map(|key| (pointer.to_owned(), key.clone())).chain(below).collect()
        }
        _ => Vec::new(),
    }
}

/// JSON Schema, as far as our schemas use it.
fn accepts(root: &Json, schema: &Json, value: &Json) -> bool {
    let entries = || value.as_object().into_iter().flatten();
    let Some(keywords) = schema.as_object() else { return schema == true };
    keywords.iter().all(|(keyword, rule)| {
        let mut listed = rule.as_array().into_iter().flatten();
        match (keyword.as_str(), rule.as_str().unwrap_or_default()) {
            ("$schema" | "title" | "description" | "definitions", _) => true,
            ("$ref", target) => accepts(root, root.pointer(&target[1..]).unwrap(), value),
            ("type", "object") => value.is_object(),
            ("type", "array") => value.is_array(),
            ("type", "string") => value.is_string(),
            ("type", "number") => value.is_number(),
            ("type", "boolean") => value.is_boolean(),
            ("enum", _) => listed.any(|choice| choice == value),
            ("anyOf", _) => listed.any(|choice| accepts(root, choice, value)),
            ("required", _) => !value.is_object() || listed.all(|key| value.get(key.as_str().unwrap()).is_some()),
            ("exclusiveMaximum", _) => value.as_f64() < rule.as_f64(),
            ("minItems", _) => value.as_array().is_none_or(|items| items.len() as u64 >= rule.as_u64().unwrap()),
            ("items", _) => value.as_array().into_iter().flatten().all(|item| accepts(root, rule, item)),
            ("properties", _) => {
                entries().all(|(key, child)| rule.get(key).is_none_or(|own| accepts(root, own, child)))
            }
            ("additionalProperties", _) => {
                entries().all(|(key, child)| schema["properties"].get(key).is_some() || accepts(root, rule, child))
            }
            _ => panic!("this test does not know {keyword}: {rule}"),
        }
    })
}
