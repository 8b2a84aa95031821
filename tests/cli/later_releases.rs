//! Where celadon follows a release after 1.34. These come from upstream's source, so they have no recording.

use serde_json::{Value, json};

use crate::control_plane::{celadon, run_with_input};

/// The Pod's spec after one mutation.
fn mutated(version: &str, expression: &str, container: Value) -> Value {
    let mutation = match expression.starts_with("Object") {
        true => json!({"patchType": "ApplyConfiguration", "applyConfiguration": {"expression": expression}}),
        false => json!({"patchType": "JSONPatch", "jsonPatch": {"expression": expression}}),
    };
    let rule = json!({"apiGroups": [""], "apiVersions": ["v1"], "operations": ["CREATE"], "resources": ["pods"]});
    let spec =
        json!({"reinvocationPolicy": "Never", "matchConstraints": {"resourceRules": [rule]}, "mutations": [mutation]});
    let api_version = format!("admissionregistration.k8s.io/{version}");
    let document =
        |kind, spec| json!({"apiVersion": api_version, "kind": kind, "metadata": {"name": "p"}, "spec": spec});
    let policy = document("MutatingAdmissionPolicy", spec);
    let binding = document("MutatingAdmissionPolicyBinding", json!({"policyName": "p"}));
    let policies = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&policies, format!("{policy}\n{binding}")).unwrap();
    let pod =
        json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "web"}, "spec": {"containers": [container]}});
    let outcome =
        run_with_input(celadon().args(["apply", "-", "-o", "json", "-p"]).arg(policies.path()), &pod.to_string());
    serde_json::from_str::<Value>(&outcome.success()).unwrap()["spec"].take()
}

fn app() -> Value {
    json!({"name": "app", "image": "app"})
}

#[test]
fn every_version_of_a_mutating_policy_runs() {
    for version in ["v1alpha1", "v1beta1", "v1"] {
        assert_eq!(mutated(version, "Object{spec: Object.spec{hostname: 'a'}}", app())["hostname"], "a");
    }
}

#[test]
fn duplicate_keys_in_the_incoming_object_are_kept() {
    let env = json!([{"name": "A", "value": "1"}, {"name": "A", "value": "2"}]);
    let expression = "Object{spec: Object.spec{containers: [Object.spec.containers{name: 'app', image: 'new'}]}}";
    let spec = mutated("v1", expression, json!({"name": "app", "image": "app", "env": env}));
    assert_eq!((&spec["containers"][0]["image"], &spec["containers"][0]["env"]), (&json!("new"), &env));
}

#[test]
fn map_literals_nest_in_lists_and_maps() {
    let in_list = "Object{spec: Object.spec{containers: [{'name': 'app', 'image': 'new'}]}}";
    assert_eq!(mutated("v1", in_list, app())["containers"][0]["image"], "new");
    let in_map = "Object{spec: {'securityContext': {'runAsUser': 7}}}";
    assert_eq!(mutated("v1", in_map, app())["securityContext"], json!({"runAsUser": 7}));
}

#[test]
fn a_patch_may_add_a_list_of_objects() {
    let expression = "[JSONPatch{op: 'add', path: '/spec/tolerations', value: [Object.spec.tolerations{key: 'a'}]}]";
    assert_eq!(mutated("v1", expression, app())["tolerations"], json!([{"key": "a"}]));
}

#[test]
fn a_new_policy_may_use_the_later_libraries_and_add_quantities() {
    for holds in [
        "semver('1.2.3').minor() == 2 && [5].all(i, v, v - i == 5)",
        "[[3, 1], [3]].flatten().distinct().sort().reverse() == [3, 1]",
        "lists.range(4).slice(1, 3).sortBy(i, -i) == [2, 1]",
        "quantity('2') == quantity('1').add(1)",
        "[quantity('1.5Gi')].all(q, q.add(q).isGreaterThan(q) && q == quantity('1.5Gi'))",
    ] {
        let expression = format!("Object{{spec: Object.spec{{hostname: string({holds})}}}}");
        assert_eq!(mutated("v1", &expression, app())["hostname"], "true", "{holds}");
    }
}
