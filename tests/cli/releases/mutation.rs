//! The faults of mutation that later releases fixed. With no release stated, the fixes hold.

use serde_json::{Value, json};

use super::{offline, pod, reports, verdicts};
use crate::control_plane::{Policy, Volume, celadon, run_with_input};

fn applying(expression: &str) -> [Policy; 1] {
    [Policy::applying("p", expression).on("", "v1", "pods")]
}

/// The Pod's spec, with no release stated.
fn mutated(policies: &[Policy], pod: &Value) -> Value {
    serde_json::from_str::<Value>(&offline("apply", "-o json", policies, pod).success()).unwrap()["spec"].take()
}

#[test]
fn every_version_of_a_mutating_policy_runs_in_every_release() {
    let [policy] = applying("Object{spec: Object.spec{hostname: 'a'}}");
    for (version, release) in [("v1alpha1", "1.37"), ("v1beta1", "1.32"), ("v1", "1.32"), ("v1alpha1", "")] {
        let volume = Volume::new(&[("p.yaml", &policy.text().replace("k8s.io/v1", &format!("k8s.io/{version}")))]);
        let mut apply = celadon();
        apply.args(["apply", "-", "--kube-version", release, "-p"]).arg(volume.path());
        assert!(run_with_input(&mut apply, &pod("").to_string()).success().contains("hostname: a"));
    }
}

#[test]
fn duplicate_keys_in_the_incoming_object_are_kept_from_1_35() {
    let pod = pod("containers: [{name: app, image: app, env: [{name: A, value: '1'}, {name: A, value: '2'}]}]");
    let policy = applying("Object{spec: Object.spec{containers: [Object.spec.containers{name: 'app', image: 'new'}]}}");
    assert_eq!(verdicts("", &policy, &pod), "+---+++");
    assert!(
        reports("", &policy, &pod)[3]["message"].as_str().unwrap().contains("duplicate entries for key [name=\"A\"]")
    );
    let container = &mutated(&policy, &pod)["containers"][0];
    assert_eq!((&container["image"], &container["env"]), (&json!("new"), &pod["spec"]["containers"][0]["env"]));
}

#[test]
fn map_literals_nest_in_lists_and_maps_from_1_37() {
    let in_list = applying("Object{spec: Object.spec{containers: [{'name': 'app', 'image': 'new'}]}}");
    assert_eq!(mutated(&in_list, &pod(""))["containers"][0]["image"], "new");
    let in_map = applying("Object{spec: {'securityContext': {'runAsUser': 7}}}");
    assert_eq!(mutated(&in_map, &pod(""))["securityContext"], json!({"runAsUser": 7}));
    assert_eq!([in_list, in_map].map(|policy| verdicts("", &policy, &pod(""))), ["+-----+"; 2]);
}

#[test]
fn a_patch_may_add_a_list_of_objects_from_1_37() {
    let expression = "[JSONPatch{op: 'add', path: '/spec/tolerations', value: [Object.spec.tolerations{key: 'a'}]}]";
    let mutation = json!({"patchType": "JSONPatch", "jsonPatch": {"expression": expression}});
    let policy = applying("").map(|it| it.with("mutations", json!([mutation])).with("failurePolicy", json!("Ignore")));
    assert_eq!(mutated(&policy, &pod(""))["tolerations"], json!([{"key": "a"}]));
    // The API server panics, which no failure policy ignores.
    assert_eq!(verdicts("", &policy, &pod("")), "+-----+");
    assert_eq!(reports("", &policy, &pod(""))[3]["code"], 500);
}

#[test]
fn adding_quantities_leaves_the_receiver_alone() {
    let holds = "quantity('2') == quantity('1').add(1) \
        && [quantity('1.5Gi')].all(q, q.add(q).isGreaterThan(q) && q == quantity('1.5Gi'))";
    let policy = applying(&format!("Object{{spec: Object.spec{{hostname: string({holds})}}}}"));
    assert_eq!(mutated(&policy, &pod(""))["hostname"], "true");
}
