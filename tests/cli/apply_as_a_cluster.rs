//! What `apply` and `test` know of a cluster beside its policies: earlier manifests, controllers and validation.

use serde_json::{Value, json};

use crate::check::{DEPLOYMENT, Repository, for_pods, no_host_network, pod};
use crate::control_plane::Policy;

fn bad_label() -> String {
    Policy::labelling("owner", "'a@b'").on("", "v1", "pods").text()
}

#[test]
fn a_namespace_holds_for_the_manifests_after_it() {
    let policy =
        no_host_network().bound("matchResources", json!({"namespaceSelector": {"matchLabels": {"env": "prod"}}}));
    let namespace = "---\n{apiVersion: v1, kind: Namespace, metadata: {name: default, labels: {env: prod}}}\n";
    let manifests = pod("before", "hostNetwork: true") + namespace + &pod("after", "hostNetwork: true");
    let errors =
        Repository::with(&[("p.yaml", &policy.text()), ("a.yaml", &manifests)]).run("apply -p p.yaml a.yaml").failure();
    assert!(errors.contains("default/after: denied") && !errors.contains("before"), "{errors}");
}

#[test]
fn what_a_cluster_would_not_tell_is_on_standard_error() {
    let audited = |name| for_pods(name, "false").bound("validationActions", json!(["Audit"])).text();
    let policies = audited("a")
        + &audited("b")
        + &for_pods("c", "object.x").with("failurePolicy", json!("Ignore")).text().replace("object.x", "object.x == 1");
    let repository = Repository::with(&[("p.yaml", &policies), ("a.yaml", &pod("a", ""))]);
    for format in ["yaml", "patch", "report"] {
        let outcome = repository.run(&format!("apply -p p.yaml a.yaml -o {format}"));
        let told = [
            "audited: ValidatingAdmissionPolicy 'a'",
            "audited: ValidatingAdmissionPolicy 'b'",
            "ignored error: ValidatingAdmissionPolicy 'c'",
        ];
        assert!(outcome.succeeded() && told.iter().all(|part| outcome.stderr.contains(part)), "{outcome:?}");
    }
}

#[test]
fn without_a_crd_the_rules_tell_the_plural_and_the_scope() {
    for (kind, plural, is_namespaced) in
        [("WorkerPool", "worker-pools", true), ("Redis", "redis", true), ("ClusterIssuer", "clusterissuers", false)]
    {
        let policy = Policy::validating("p", "!has(object.metadata.namespace)").on("example.com", "v1", plural);
        let manifest = format!("{{apiVersion: example.com/v1, kind: {kind}, metadata: {{name: a}}}}");
        let outcome =
            Repository::with(&[("p.yaml", &policy.text()), ("a.yaml", &manifest)]).run("apply -p p.yaml a.yaml");
        assert_eq!(outcome.code, Some(is_namespaced.into()), "{outcome:?}");
    }
}

#[test]
fn a_workload_s_pod_is_admitted_on_request_and_else_mentioned() {
    let repository = Repository::with(&[("p.yaml", &no_host_network().text()), ("a.yaml", DEPLOYMENT)]);
    let unseen = repository.run("apply -p p.yaml a.yaml -o report");
    assert!(
        unseen.succeeded() && unseen.stderr.contains("--workloads") && unseen.stdout.contains(r#""warnings":[]"#),
        "{unseen:?}"
    );
    assert!(
        repository
            .run("apply -p p.yaml a.yaml --workloads")
            .failure()
            .contains("Deployment default/web, via its Pod: denied")
    );
    let report: Value =
        serde_json::from_str(&repository.run("apply -p p.yaml a.yaml --workloads -o report").stdout).unwrap();
    assert_eq!(
        [&report["allowed"], &report["made"][0]["allowed"], &report["made"][1]["allowed"]],
        [false, true, false]
    );
}

#[test]
fn validate_says_how_much_an_invalid_object_matters() {
    let repository =
        Repository::with(&[("p.yaml", &bad_label()), ("a.yaml", &pod("a", "")), ("b.yaml", &pod("b", "typo: 1"))]);
    let apply = |arguments: &str| {
        let outcome = repository.run(&format!("apply -p p.yaml -o report {arguments}"));
        (serde_json::from_str::<Value>(&outcome.stdout).unwrap(), outcome)
    };
    let (report, warned) = apply("a.yaml");
    assert_eq!(
        [&report["invalid"][0]["field"], &report["invalid"][0]["reason"]],
        ["metadata.labels", "FieldValueInvalid"]
    );
    assert!(warned.succeeded() && report["warnings"] == json!([]), "{warned:?}");
    assert!(
        ["a.yaml:", "p.yaml:", "mutations[0] of the policy owner"].iter().all(|part| warned.stderr.contains(part)),
        "{warned:?}"
    );
    for (file, code) in [("a.yaml", 422), ("b.yaml", 400)] {
        let (report, refused) = apply(&format!("{file} --validate=strict --kube-version=1.34"));
        assert_eq!((refused.code, &report["code"]), (Some(1), &json!(code)));
    }
    let (report, ignored) = apply("b.yaml --validate=ignore");
    assert_eq!((&report["invalid"], ignored.stderr.as_str()), (&Value::Null, ""));
}

fn test(policies: &str, manifest: &str, case: &str) -> crate::control_plane::Outcome {
    let test = format!(
        "apiVersion: celadon.dev/v1alpha1\nkind: PolicyTest\nmetadata: {{name: t}}\nspec:\n  policies: [p.yaml]\n  cases:\n  - {{name: c, admission: {{object: a.yaml}}, {case}}}"
    );
    Repository::with(&[("p.yaml", policies), ("a.yaml", manifest), ("t.yaml", &test)]).run("test t.yaml")
}

#[test]
fn a_mutation_that_breaks_a_valid_object_fails_its_case() {
    let broken = test(&bad_label(), &pod("a", ""), "expect: {outcome: mutated}");
    assert!(broken.code == Some(1) && broken.stdout.contains("valid: false"), "{broken:?}");
    test(&bad_label(), &pod("a", ""), "expect: {outcome: mutated, valid: false}").success();
    test(&for_pods("p", "true").text(), &pod("a", ""), "expect: {outcome: unchanged, valid: false}").failure();
    let already = test(&bad_label(), &pod("Upper", ""), "expect: {outcome: mutated}");
    assert!(already.succeeded() && already.stderr.contains("would refuse"), "{already:?}");
}

#[test]
fn with_workloads_a_case_is_about_the_pod() {
    test(&no_host_network().text(), DEPLOYMENT, "expect: {outcome: not-matched}").success();
    test(&no_host_network().text(), DEPLOYMENT, "workloads: true, expect: {outcome: denied, message: no hostNetwork}")
        .success();
    let labelling = Policy::labelling("owner", "object.metadata.ownerReferences[0].kind").on("", "v1", "pods").text();
    let expect = "expect: {outcome: mutated, assert: [{path: $.metadata.labels.owner, equals: ReplicaSet}]}";
    test(&labelling, DEPLOYMENT, &format!("workloads: true, {expect}")).success();
}
