//! `celadon eval`: its inputs, its formats and its exit statuses.

use serde_json::{Value, json};

use crate::control_plane::{Outcome, celadon, run, run_with_input};

const POD: &str = "examples/pod.yaml";
const FILES: [(&str, &str); 3] = [
    ("old.yaml", "{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {replicas: 2}}"),
    ("params.yaml", "{apiVersion: v1, kind: ConfigMap, metadata: {name: limits}, data: {most: '3'}}"),
    (
        "cluster.yaml",
        "apiVersion: v1\nkind: Namespace\nmetadata: {name: shop, labels: {tier: gold}}\n---\n\
         apiVersion: rbac.authorization.k8s.io/v1\nkind: RoleBinding\nmetadata: {name: dev, namespace: shop}\n\
         roleRef: {kind: ClusterRole, name: edit}\nsubjects: [{kind: User, name: dev}]",
    ),
];

fn deployment(name: &str, spec: Value) -> String {
    json!({"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": name}, "spec": spec}).to_string()
}

/// Runs in a folder that holds `FILES`.
fn eval(arguments: &[&str], input: &str) -> Outcome {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in FILES {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    run_with_input(celadon().current_dir(folder.path()).arg("eval").args(arguments), input)
}

fn answer(arguments: &[&str], input: &str) -> Value {
    serde_json::from_str(&eval(&[arguments, &["-o", "json"]].concat(), input).success()).unwrap()
}

#[test]
fn the_manual_shows_what_it_prints() {
    let expression = "object.spec.containers.map(c, c.image)";
    let printed = run(celadon().args(["eval", expression, POD])).success();
    assert!(printed.contains(r#"value: ["nginx:1.29", "redis:8.2"]"#), "{printed}");
    assert!(include_str!("../../docs/cel.md").contains(&format!("eval '{expression}' {POD}\n{printed}")), "{printed}");
}

#[test]
fn needs_no_object_and_takes_false_for_a_success() {
    assert_eq!(eval(&["-1 > 0"], "").success(), "value: false\ntype:  bool\ncost:  1\n");
    let seen = answer(&["[object == null, request.userInfo.username == 'dev', request.dryRun]", "--as=dev"], "");
    assert_eq!(seen["value"], json!([true, true, false]));
}

#[test]
fn sees_defaults_and_tells_the_type_of_a_dyn() {
    let (arguments, input) = (["object.spec.replicas", "-"], deployment("web", json!({})));
    let printed = eval(&arguments, &input).success();
    assert_eq!(printed, "# Deployment default/web\nvalue: 1\ntype:  int (dyn to the checker)\ncost:  3\n");
    let expected = json!({
        "object": "Deployment default/web", "value": 1, "literal": "1", "type": "int", "checkedType": "dyn", "cost": 3,
    });
    assert_eq!(answer(&arguments, &input), expected);
}

#[test]
fn flags_give_every_input() {
    let expression = "'%s %d %s %s %d %s'.format([request.operation, oldObject.spec.replicas, params.data.most, \
        namespaceObject.metadata.labels.tier, variables.twice, authorizer.requestResource.check('update').allowed()])";
    let variables = ["--variable=added=object.spec.replicas - 2", "--variable=twice=variables.added * 2"];
    let flags = [expression, "-", "--old=old.yaml", "--params=params.yaml", "-p", "cluster.yaml", "-n", "shop"];
    for (user, may_update) in [("--as=dev", true), ("--as=guest", false)] {
        let seen = answer(&[&flags[..], &variables, &[user]].concat(), &deployment("web", json!({"replicas": 5})));
        assert_eq!(seen["value"], format!("UPDATE 2 3 gold 6 {may_update}"));
    }
}

#[test]
fn a_value_without_a_json_form_has_only_its_literal() {
    let seen = answer(&["quantity('1Gi').add(quantity('1Gi'))"], "");
    assert_eq!((seen.get("value"), &seen["literal"]), (None, &json!("quantity(\"2Gi\")")));
    assert_eq!(answer(&["null"], "").get("value"), Some(&Value::Null));
    assert_eq!(answer(&["Object{spec: Object.spec{paused: true}}"], "")["value"], json!({"spec": {"paused": true}}));
}

#[test]
fn an_error_at_run_time_fails_one_object_and_not_the_next() {
    let input = deployment("a", json!({})) + "\n" + &deployment("b", json!({"paused": true}));
    let outcome = eval(&["object.spec.paused", "-"], &input);
    assert_eq!((outcome.code, outcome.stderr.trim()), (Some(1), "error: Deployment default/a: no such key: paused"));
    assert!(outcome.stdout.starts_with("# Deployment default/b\nvalue: true\n"), "{outcome:?}");

    let outcome = eval(&["1 / 0", "-o", "json"], "");
    assert_eq!(outcome.code, Some(1));
    assert_eq!(outcome.stdout, "{\"error\":\"division by zero\",\"checkedType\":\"int\",\"cost\":1}\n");
}

#[test]
fn every_compile_error_gets_a_caret() {
    let outcome = eval(&["true && objct.spec", "--variable=a=1 + 'x'"], "");
    assert_eq!((outcome.code, outcome.stdout.as_str()), (Some(2), ""));
    for part in ["--> variables.a:1:1", "--> expression:1:9", "1 | true && objct.spec\n  |         ^^^^^"] {
        assert!(outcome.stderr.contains(part), "{}", outcome.stderr);
    }
}

#[test]
fn bad_usage_says_why() {
    let cases: [(&[&str], &str); 6] = [
        (&["1", "-", "--params=-"], "standard input can be read only once"),
        (&["1", "--params=cluster.yaml"], "--params must hold one object, not 2"),
        (&["1", "--variable=a b=1"], "expected a CEL identifier"),
        (&["1", "--old=old.yaml"], "<FILE>"),
        (&["1", "missing.yaml"], "missing.yaml"),
        (&["1", "-"], "no objects were found"),
    ];
    for (arguments, complaint) in cases {
        let outcome = eval(arguments, "");
        assert!(outcome.code == Some(2) && outcome.stderr.contains(complaint), "{outcome:?}");
    }
}
