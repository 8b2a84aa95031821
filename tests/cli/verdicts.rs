//! Replays the verdicts recorded from a real API server, in `testdata/verdicts`, through `celadon apply`.

use std::io::Write;

use serde::Deserialize;
use serde_json::{Value, json};

use crate::answers::{Answer, testdata};
use crate::control_plane::{celadon, run_with_input};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Case {
    name: String,
    #[serde(default)]
    resources: Vec<Value>,
    object: Value,
    old_object: Option<Value>,
    expected: Answer,
}

/// Set `CASE` to run only the cases whose name holds that text.
#[test]
fn strict_validation_answers_as_the_api_server_did() {
    let only = std::env::var("CASE").unwrap_or_default();
    let files = testdata("recorded").read_dir().unwrap().map(|file| std::fs::read_to_string(file.unwrap().path()));
    let text: String = files.map(Result::unwrap).collect();
    let cases = text.lines().map(|line| serde_json::from_str::<Case>(line).unwrap());
    let cases: Vec<_> = cases.filter(|case| case.name.contains(&only)).collect();
    assert!(!cases.is_empty(), "no case matches {only:?}");
    let failures: Vec<_> = cases.iter().filter_map(failure).collect();
    assert!(failures.is_empty(), "{}\n{} of {} cases failed", failures.join("\n"), failures.len(), cases.len());
}

fn failure(Case { name, resources, object, old_object, expected }: &Case) -> Option<String> {
    let got =
        Answer::offline(&["--kube-version=1.34".into()], resources, old_object.as_ref(), std::slice::from_ref(object))
            .remove(0);
    // A plugin's refusal has no causes, so its words are all that there is to compare.
    let agrees = expected.is_met_by(&got) && (expected.code != 403 || expected.message == got.message);
    (!agrees).then(|| format!("{name}:\n  recorded {expected:?}\n  got      {got:?}"))
}

/// The first policy breaks the Pod for a while, the second for good, and the third only moves the fault.
#[test]
fn blame_goes_to_the_mutation_after_which_the_fault_stayed() {
    let mutation = |operation: &str, path: &str, value: &str| {
        let expression = format!("[JSONPatch{{op: '{operation}', path: '{path}', value: {value}}}]");
        json!({"patchType": "JSONPatch", "jsonPatch": {"expression": expression}})
    };
    let pull = |policy: &str| mutation("replace", "/spec/containers/0/imagePullPolicy", &format!("'{policy}'"));
    let policies = [
        ("a-mends", vec![pull("always"), pull("Always")]),
        ("b-breaks", vec![mutation("add", "/spec/hostname", "'web'"), pull("always")]),
        ("c-shifts", vec![mutation("add", "/spec/containers/0", "{'name': 'first', 'image': 'first'}")]),
    ];
    let mut file = tempfile::NamedTempFile::new().unwrap();
    for (name, mutations) in policies {
        let rule = json!({"apiGroups": [""], "apiVersions": ["v1"], "operations": ["CREATE"], "resources": ["pods"]});
        let spec = json!({"matchConstraints": {"resourceRules": [rule]}, "reinvocationPolicy": "Never", "mutations": mutations});
        for (kind, spec) in
            [("MutatingAdmissionPolicy", spec), ("MutatingAdmissionPolicyBinding", json!({"policyName": name}))]
        {
            let metadata = json!({"name": name});
            let object = json!({"apiVersion": "admissionregistration.k8s.io/v1", "kind": kind, "metadata": metadata, "spec": spec});
            writeln!(file, "{object}").unwrap();
        }
    }
    let pod = "{apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {containers: [{name: app, image: app}]}}";
    let said = run_with_input(
        celadon().args(["apply", "--validate=strict", "-", "-p"]).arg(file.path()),
        &format!("---\n{pod}"),
    )
    .failure();
    assert!(said.contains("spec.containers[1].imagePullPolicy: Unsupported value: \"always\""), "{said}");
    assert!(said.contains("b-breaks") && !said.contains("a-mends") && !said.contains("c-shifts"), "{said}");
}
