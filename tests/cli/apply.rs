//! `celadon apply`: its formats, its flags and its exit statuses.

use serde_json::{Value, json};

use crate::control_plane::{Outcome, celadon, run, run_with_input};

const POLICY: &str = "examples/policy.yaml";
const POD: &str = "examples/pod.yaml";

fn pod(name: &str) -> Value {
    json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": name}, "spec": {"containers": [{"name": "a", "image": "a"}]}})
}

fn deployment(replicas: u32) -> Value {
    json!({"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": "web"}, "spec": {"replicas": replicas}})
}

/// A policy for every resource, with its binding.
fn policy(kind: &str, mut spec: Value, mut binding: Value) -> String {
    let rule = json!({"apiGroups": ["*"], "apiVersions": ["*"], "operations": ["*"], "resources": ["*/*"]});
    spec.as_object_mut().unwrap().entry("matchConstraints").or_insert(json!({"resourceRules": [rule]}));
    binding["policyName"] = "p".into();
    let document = |kind, spec| json!({"apiVersion": "admissionregistration.k8s.io/v1", "kind": kind, "metadata": {"name": "p"}, "spec": spec});
    format!("{}\n{}\n", document(kind.to_owned(), spec), document(format!("{kind}Binding"), binding))
}

fn validating(spec: Value) -> String {
    policy("ValidatingAdmissionPolicy", spec, json!({"validationActions": ["Deny"]}))
}

fn mutating(expression: &str) -> String {
    let mutation = match expression.starts_with("Object") {
        true => json!({"patchType": "ApplyConfiguration", "applyConfiguration": {"expression": expression}}),
        false => json!({"patchType": "JSONPatch", "jsonPatch": {"expression": expression}}),
    };
    policy("MutatingAdmissionPolicy", json!({"reinvocationPolicy": "Never", "mutations": [mutation]}), json!({}))
}

/// Sends `input` on standard input. `old` goes to `--old`, unless it is null.
fn apply(policies: &str, input: &str, old: &Value, flags: &[&str]) -> Outcome {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("policies.json"), policies).unwrap();
    std::fs::write(folder.path().join("old.json"), old.to_string()).unwrap();
    let mut command = celadon();
    command.current_dir(folder.path()).args(["apply", "-p", "policies.json", "-"]).args(flags);
    run_with_input(command.args((!old.is_null()).then_some("--old=old.json")), input)
}

/// The value of a string expression, as a validating policy sees it.
fn seen(expression: &str, manifest: &Value, old: &Value, flags: &[&str]) -> String {
    let policies = validating(json!({"validations": [{"expression": "false", "messageExpression": expression}]}));
    let outcome = apply(&policies, &manifest.to_string(), old, flags);
    assert_eq!(outcome.code, Some(1), "{outcome:?}");
    outcome.stderr.trim_end().rsplit("denied request: ").next().unwrap().to_owned()
}

#[test]
fn the_readme_shows_what_its_first_command_prints() {
    let diff = run(celadon().args(["apply", "-p", POLICY, POD, "-o", "diff"])).success();
    assert!(diff.contains("+        memory: 128Mi"), "{diff}");
    assert!(include_str!("../../README.md").contains(&diff), "{diff}");
}

#[test]
fn the_manual_shows_what_explain_prints() {
    let outcome = run(celadon().args(["apply", "-p", POLICY, POD, "--explain"]));
    assert!(outcome.stderr.contains("mutations[0] adds"), "{outcome:?}");
    assert!(include_str!("../../docs/admission.md").contains(outcome.stderr.trim_end()), "{outcome:?}");
}

#[test]
fn the_formats_agree() {
    let output = |format| run(celadon().args(["apply", "-p", POLICY, POD, "-o", format])).success();
    let [object, patch, report] =
        ["json", "patch", "report"].map(|format| serde_json::from_str::<Value>(&output(format)).unwrap());
    assert_eq!(
        patch,
        json!([{"op": "add", "path": "/spec/containers/0/resources/requests", "value": {"memory": "128Mi"}}])
    );
    assert_eq!(
        report,
        json!({"allowed": true, "object": object, "patch": patch, "warnings": [], "auditAnnotations": {}})
    );
    assert_eq!(serde_saphyr::from_str::<Value>(&output("yaml")).unwrap(), object);
}

#[test]
fn a_denial_or_a_bad_manifest_does_not_stop_the_rest() {
    let policies = validating(json!({"validations": [{"expression": "object.metadata.name != 'b'"}]}));
    let mut broken = pod("x");
    broken["spec"]["containers"] = "none".into();
    for (middle, code, complaint) in [(pod("b"), 1, "Pod default/b: denied"), (broken, 2, "<stdin>:3:")] {
        let outcome = apply(&policies, &format!("{}\n---\n{middle}\n---\n{}", pod("a"), pod("c")), &Value::Null, &[]);
        assert_eq!((outcome.code, outcome.stdout.matches("kind: Pod").count()), (Some(code), 2), "{outcome:?}");
        assert!(outcome.stderr.contains(complaint), "{outcome:?}");
    }
}

#[test]
fn input_that_would_check_nothing_is_an_error() {
    let policies = mutating("Object{}");
    for (input, complaint) in [
        ("# nothing\n", "no objects were found"),
        ("{apiVersion: apps/v1, kind: Deploymnt}", "did you mean Deployment"),
        ("{apiVersion: batch/v1beta1, kind: CronJob}", "it is in batch/v1"),
    ] {
        let outcome = apply(&policies, input, &Value::Null, &[]);
        assert!(outcome.code == Some(2) && outcome.stderr.contains(complaint), "{outcome:?}");
    }
}

#[test]
fn an_unknown_field_is_dropped_with_a_warning() {
    let mut manifest = pod("a");
    manifest["spec"]["colour"] = "green".into();
    let outcome = apply(&mutating("Object{}"), &manifest.to_string(), &Value::Null, &[]);
    assert!(outcome.stderr.contains(r#"unknown field "spec.colour""#), "{outcome:?}");
    assert!(!outcome.success().contains("colour"));
}

#[test]
fn flags_shape_the_request() {
    let summary = "[request.operation, request.namespace, request.userInfo.username, request.userInfo.groups.join('+'), \
                   string(request.dryRun)].join(' ')";
    let seen = |flags: &[&str]| seen(summary, &pod("a"), &Value::Null, flags);
    assert_eq!(seen(&[]), "CREATE default admin system:masters+system:authenticated false");
    let flags = ["--operation=delete", "-n", "shop", "--as=dev", "--as-group=team", "--dry-run"];
    assert_eq!(seen(&flags), "DELETE shop dev team+system:authenticated true");
}

#[test]
fn an_update_sees_the_stored_object() {
    let change = "'%s %d to %d, generation %d'.format([request.operation, oldObject.spec.replicas, object.spec.replicas, \
                  object.metadata.generation])";
    assert_eq!(seen(change, &deployment(3), &deployment(1), &[]), "UPDATE 1 to 3, generation 2");
    let outcome = apply(&mutating("Object{}"), &pod("web").to_string(), &deployment(1), &[]);
    assert!(outcome.failure().contains(r#"--old holds no object for Pod "web""#));
}

#[test]
fn a_subresource_takes_the_parent_or_its_own_kind() {
    let summary = "[request.operation, request.resource.resource, request.name, string(object.kind)].join(' ')";
    let scale =
        json!({"apiVersion": "autoscaling/v1", "kind": "Scale", "metadata": {"name": "web"}, "spec": {"replicas": 3}});
    let exec = json!({"apiVersion": "v1", "kind": "PodExecOptions", "command": ["sh"]});
    for (manifest, old, subresource, want) in [
        (deployment(3), Value::Null, "scale", "UPDATE deployments web Scale"),
        (scale, deployment(1), "scale", "UPDATE deployments web Scale"),
        (pod("a"), Value::Null, "status", "UPDATE pods a Pod"),
        (pod("a"), Value::Null, "eviction", "CREATE pods a Eviction"),
        (exec, pod("a"), "exec", "CONNECT pods a PodExecOptions"),
    ] {
        assert_eq!(seen(summary, &manifest, &old, &["--subresource", subresource]), want);
    }
}

#[test]
fn validation_sees_the_generated_name() {
    let mut manifest = pod("");
    manifest["metadata"]["generateName"] = "web-".into();
    let check = "string(request.name == object.metadata.name && request.name.matches('^web-.{5}$'))";
    assert_eq!(seen(check, &manifest, &Value::Null, &[]), "true");
}

#[test]
fn without_its_crd_only_lists_cannot_be_merged() {
    let widget = json!({"apiVersion": "example.com/v1", "kind": "Widget", "metadata": {"name": "w", "finalizers": ["a/a"]}, "spec": {"a": 1}});
    let outcome = |expression| apply(&mutating(expression), &widget.to_string(), &Value::Null, &["-o", "json"]);
    let merged = outcome("Object{metadata: Object.metadata{finalizers: ['b/b']}, spec: Object.spec{b: 2}}").success();
    let merged: Value = serde_json::from_str(&merged).unwrap();
    assert_eq!(
        (&merged["spec"], &merged["metadata"]["finalizers"]),
        (&json!({"a": 1, "b": 2}), &json!(["a/a", "b/b"]))
    );
    assert!(outcome("Object{spec: Object.spec{parts: [1]}}").failure().contains("needs its schema"));
}

#[test]
fn a_needed_conversion_is_an_error_rather_than_a_miss() {
    let for_version = |group: &str, version: &str, resource: &str| {
        let rule =
            json!({"apiGroups": [group], "apiVersions": [version], "operations": ["*"], "resources": [resource]});
        validating(json!({"matchConstraints": {"resourceRules": [rule]}, "validations": [{"expression": "true"}]}))
    };
    let admit = |policies: String, api_version: &str, kind: &str| {
        apply(
            &policies,
            &json!({"apiVersion": api_version, "kind": kind, "metadata": {"name": "a"}}).to_string(),
            &Value::Null,
            &[],
        )
    };
    let autoscaler = admit(
        for_version("autoscaling", "v1", "horizontalpodautoscalers"),
        "autoscaling/v2",
        "HorizontalPodAutoscaler",
    );
    assert!(autoscaler.failure().contains("cannot convert"));
    assert!(admit(for_version("", "v1", "events"), "events.k8s.io/v1", "Event").failure().contains("cannot convert"));
    assert!(
        admit(for_version("batch", "v1beta1", "cronjobs"), "batch/v1", "CronJob").succeeded(),
        "that version is not served"
    );
}

#[test]
fn a_mutation_cannot_describe_an_endless_object() {
    let hundreds = (0..100).map(|n| n.to_string()).collect::<Vec<_>>().join(",");
    let expression = format!(
        "[JSONPatch{{op: 'add', path: '/spec/x', value: [{hundreds}].map(a, [{hundreds}].map(b, object.spec))}}]"
    );
    let widget = json!({"apiVersion": "example.com/v1", "kind": "Widget", "metadata": {"name": "w"}, "spec": {"a": "x".repeat(1 << 20)}});
    let outcome = apply(&mutating(&expression), &widget.to_string(), &Value::Null, &[]);
    assert!(outcome.code == Some(1) && outcome.stderr.contains("denied request"), "{}", outcome.stderr);
}
