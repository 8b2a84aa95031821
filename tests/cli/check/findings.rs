//! What is found, and where it is said to be.

use serde_json::json;

use super::{DEPLOYMENT, Repository, for_pods, listed, no_host_network, pod};
use crate::control_plane::{Policy, celadon, run};

#[test]
fn the_readme_shows_what_it_prints() {
    let command = "check -p policies/disallow-host-access examples/shop";
    let outcome = run(celadon().args(command.split(' ')));
    assert_eq!(outcome.code, Some(1));
    assert!(
        include_str!("../../../README.md").contains(&format!("{command}\n{}", outcome.stdout)),
        "{}",
        outcome.stdout
    );
}

#[test]
fn no_violation_hides_another() {
    let twice = json!([{"expression": "false", "message": "one"}, {"expression": "false", "message": "two"}]);
    let audited = |name| for_pods(name, "1 > 2").bound("validationActions", json!(["Audit"]));
    let policies = [
        Policy::labelling("a-broken", "object.nothing").on("", "v1", "pods"),
        for_pods("b", "").with("validations", twice),
        for_pods("c", "1 > 2").bound("validationActions", json!(["Audit", "Warn"])),
        audited("d"),
        audited("e"),
        for_pods("f", "object.nothing == 1").with("failurePolicy", json!("Ignore")),
    ];
    let repository = Repository::with(&[("p.yaml", &policies.map(|it| it.text()).concat()), ("a.yaml", &pod("a", ""))]);
    let (status, report) = repository.check("-p p.yaml a.yaml");
    let want = ["error a-broken", "denied b", "denied b", "warned c", "audited d", "audited e", "error f"];
    assert_eq!((status, listed(&report, "result policy")), (1, want.map(String::from).into()));
}

#[test]
fn fail_on_moves_the_line() {
    let policy = no_host_network().bound("validationActions", json!(["Warn"])).text();
    let repository = Repository::with(&[("p.yaml", &policy), ("a.yaml", DEPLOYMENT)]);
    for (flag, status) in [("denied", 0), ("warned", 1), ("audited", 1), ("never", 0)] {
        assert_eq!(repository.check(&format!("-p p.yaml a.yaml --fail-on {flag}")).0, status, "{flag}");
    }
}

const POD: &str = "apiVersion: v1
kind: Pod
metadata:
  name: a
  labels: {example.com/tier: gold, team: a}
spec:
  hostPID: true
  hostIPC: true
  terminationGracePeriodSeconds: 900
  initContainers:
  - {name: init, image: ok/init, resources: {limits: {cpu: 1}}, securityContext: {allowPrivilegeEscalation: false}}
  containers:
  - {name: a, image: ok/a, resources: {limits: {cpu: 1}}, securityContext: {allowPrivilegeEscalation: false}}
  - name: b
    image: other/b
    securityContext: {privileged: true, allowPrivilegeEscalation: true, capabilities: {add: [CHOWN, SYS_ADMIN]}}
  - {name: c, image: other/c, securityContext: {privileged: true}}
";

#[test]
fn the_field_at_fault_is_found_however_the_expression_is_written() {
    let privileged = "spec.containers[1].securityContext.privileged";
    let cases = [
        ("object.spec.containers.all(c, !c.?securityContext.?privileged.orValue(false))", privileged),
        ("!variables.all.exists(c, has(c.securityContext.privileged) && c.securityContext.privileged)", privileged),
        ("variables.all.filter(c, c.?securityContext.?privileged == optional.of(true)).size() == 0", privileged),
        ("variables.all.all(c, c.name == 'x' || c.image.startsWith('ok/'))", "spec.containers[1].image"),
        ("variables.all.all(c, has(c.securityContext) && has(c.resources.limits))", "spec.containers[1].resources"),
        (
            "variables.all.all(c, c.securityContext.?allowPrivilegeEscalation.orValue(true) == false)",
            "spec.containers[1].securityContext.allowPrivilegeEscalation",
        ),
        (
            "variables.all.all(c, c.securityContext.?capabilities.add.orValue([]).all(it, it != 'SYS_ADMIN'))",
            "spec.containers[1].securityContext.capabilities.add[1]",
        ),
        ("!has(object.spec.hostPID) && !has(object.spec.hostIPC)", "spec.hostPID"),
        ("object.spec.terminationGracePeriodSeconds <= 60", "spec.terminationGracePeriodSeconds"),
        ("object.metadata.labels['example.com/' + 'tier'] != 'gold'", "metadata.labels[example.com/tier]"),
        ("'owner' in object.metadata.labels", "metadata.labels"),
        ("has(object.spec.nodeName)", "-"),
    ];
    let variables = json!([{"name": "all", "expression": "object.spec.initContainers + object.spec.containers"}]);
    let policy = |(index, (expression, _)): (usize, &(&str, &str))| {
        for_pods(&format!("p{index:02}"), expression).with("variables", variables.clone()).text()
    };
    let repository =
        Repository::with(&[("p.yaml", &cases.iter().enumerate().map(policy).collect::<String>()), ("a.yaml", POD)]);
    let (_, report) = repository.check("-p p.yaml a.yaml");
    assert_eq!(listed(&report, "field"), cases.map(|(_, field)| field));
    let places = listed(&report, "file line column");
    assert_eq!([&places[0], &places[9], &places[11]], ["a.yaml 16 23", "a.yaml 5 12", "a.yaml 2 7"]);
}

#[test]
fn a_field_is_found_again_after_a_mutation_has_moved_it() {
    let sidecar = "[JSONPatch{op: 'add', path: '/spec/containers/0', value: {'name': 's', 'image': 'ok/s'}}]";
    let mutation = json!([{"patchType": "JSONPatch", "jsonPatch": {"expression": sidecar}}]);
    let policies = Policy::applying("sidecar", "").on("", "v1", "pods").with("mutations", mutation).text()
        + &for_pods("image", "object.spec.containers.all(c, c.image.startsWith('ok/'))").text();
    let repository = Repository::with(&[("p.yaml", &policies), ("a.yaml", POD)]);
    let (_, report) = repository.check("-p p.yaml a.yaml");
    assert_eq!(listed(&report, "field line"), ["spec.containers[1].image 15"]);
    assert_eq!(report["summary"]["mutated"], 1);
    assert_eq!(listed(&repository.check("-p p.yaml a.yaml --mutations").1, "result"), ["mutated", "denied"]);
}

#[test]
fn what_is_said_of_a_workload_and_of_its_pod_is_reported_once() {
    let rule = json!({"apiGroups": ["*"], "apiVersions": ["*"], "operations": ["CREATE"], "resources": ["*"]});
    let everywhere = Policy::validating("all", "'team' in object.metadata.?labels.orValue({})");
    let by_controller =
        for_pods("user", "request.userInfo.username != 'system:serviceaccount:kube-system:replicaset-controller'");
    let policies = everywhere.with("matchConstraints", json!({"resourceRules": [rule]})).text()
        + &no_host_network().text()
        + &by_controller.text();
    let (_, report) = Repository::with(&[("p.yaml", &policies), ("a.yaml", DEPLOYMENT)]).check("-p p.yaml a.yaml");
    let want = [
        "all Deployment - - 3",
        "host Deployment Pod spec.template.spec.hostNetwork 10",
        "user Deployment Pod spec.template 7",
    ];
    assert_eq!(listed(&report, "policy object/kind via field line"), want);
}

#[test]
fn a_custom_kind_gets_pods_once_its_template_is_named() {
    let rollout = DEPLOYMENT.replace("apps/v1", "argoproj.io/v1alpha1").replace("Deployment", "Rollout");
    let repository = Repository::with(&[("p.yaml", &no_host_network().text()), ("a.yaml", &rollout)]);
    let (status, report) = repository.check("-p p.yaml a.yaml");
    let flag = "--pod-template Rollout.argoproj.io=spec.template";
    assert!(status == 0 && report["summary"]["assumed"].to_string().contains(flag), "{report}");
    assert_eq!(report["summary"]["unmatched"], json!(["host"]));
    assert_eq!(listed(&repository.check(&format!("-p p.yaml a.yaml {flag}")).1, "via line"), ["Pod 10"]);
}

#[test]
fn the_api_server_s_own_refusals_need_no_policy() {
    let manifests = pod("Upper", "") + &pod("b", "hostNetwrok: true") + &pod("c", "priorityClassName: high");
    let (status, report) = Repository::with(&[("a.yaml", &manifests)]).check("a.yaml");
    assert_eq!(
        (status, listed(&report, "result policy field").join(", ")),
        (1, "invalid - metadata.name, invalid - spec.hostNetwrok".into())
    );
    assert!(report["summary"]["assumed"].to_string().contains("high"), "{report}");
}

#[test]
fn what_cannot_be_judged_is_named_and_not_passed() {
    let rule = json!({"apiGroups": [""], "apiVersions": ["v1"], "operations": ["UPDATE"], "resources": ["pods"]});
    let policies = for_pods("update", "false").with("matchConstraints", json!({"resourceRules": [rule]})).text()
        + &for_pods("user", "request.userInfo.username != 'dev'").text();
    let repository = Repository::with(&[("p.yaml", &policies), ("a.yaml", &pod("a", ""))]);
    let summary = &repository.check("-p p.yaml a.yaml").1["summary"];
    let names: Vec<_> =
        summary["unjudged"].as_array().unwrap().iter().map(|it| it["policy"].as_str().unwrap()).collect();
    assert_eq!((names, &summary["policies"][0]["passed"]), (vec!["update", "user"], &json!(0)));
    assert_eq!(listed(&repository.check("-p p.yaml a.yaml --as dev").1, "policy"), ["user"]);
}

#[test]
fn a_secret_s_data_is_in_no_format() {
    let validations = json!([
        {"expression": "!has(object.data.key)", "messageExpression": "'has ' + object.data.key"},
        {"expression": "false", "messageExpression": "'named ' + object.metadata.name"},
        {"expression": "url(object.data.key).getHost() == ''"},
    ]);
    let copy = Policy::applying("copy", "Object{data: {'copy': object.data.key}}").on("", "v1", "secrets");
    let policies =
        Policy::validating("s", "").on("", "v1", "secrets").with("validations", validations).text() + &copy.text();
    let secret = "{apiVersion: v1, kind: Secret, metadata: {name: db}, stringData: {key: hunter2}}";
    let repository = Repository::with(&[("p.yaml", &policies), ("a.yaml", secret)]);
    for format in ["text", "json", "sarif", "github", "junit", "markdown", "openreports", "html"] {
        let outcome = repository.run(&format!("check -p p.yaml a.yaml --mutations -o {format}"));
        let all = outcome.stdout + &outcome.stderr;
        assert!(all.contains("named db") && !all.contains("hunter2") && !all.contains("aHVudGVy"), "{all}");
    }
}
