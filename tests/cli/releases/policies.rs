//! What each release lets a policy say and see.

use serde_json::{Value, json};

use super::{for_pods, offline, pod, reports, verdicts, yaml};
use crate::control_plane::Policy;

#[test]
fn an_expression_compiles_from_the_release_that_has_it() {
    for (expression, expected) in [
        ("[5].all(i, v, v - i == 5)", "+!+++++"),
        ("semver('1.2.3').minor() == 2", "+!!++++"),
        ("[[3, 1], [3]].flatten().distinct().sort().reverse() == [3, 1]", "+!!!+++"),
        ("lists.range(4).slice(1, 3).sortBy(i, -i) == [2, 1]", "+!!!+++"),
        ("['web'].includes(object.metadata.name) && object.metadata.name.includes('web')", "!!!!!!+"),
        ("['web'].includes('we') || 'web'.includes('we')", "!!!!!!-"),
        ("{'a.b/c-d': true}.`a.b/c-d` && !has(object.metadata.`x-y`) && object.?`a b`.orValue(true)", "!!!!!!+"),
    ] {
        assert_eq!(verdicts("", &for_pods(expression), &pod("")), expected, "{expression}");
    }
}

#[test]
fn what_a_release_lacks_is_refused_in_its_words_with_a_hint() {
    for (expression, words) in
        [("[1].includes(1)", "undeclared reference to 'includes'"), ("object.`a`", "unsupported syntax")]
    {
        let error = offline("apply", "", &for_pods(expression), &pod("")).failure();
        assert!(error.contains(words) && error.contains("--kube-version 1.37"), "{error}");
    }
    let opt_in = offline("apply", "--kube-version 1.37", &for_pods("[1].includes(1)"), &pod("")).stderr;
    assert!(opt_in.contains("--min-compatibility-version=1.37"), "{opt_in}");
}

#[test]
fn fifty_failures_are_audited_from_1_37_and_one_before() {
    let audited = |n| Policy::validating(&format!("p{n:02}"), "false").bound("validationActions", json!(["Audit"]));
    let policies: Vec<_> = (0..52).map(|n| audited(n).on("", "v1", "pods")).collect();
    let failures = reports("", &policies, &pod("")).map(|report| {
        let annotation = report["auditAnnotations"]["validation.policy.admission.k8s.io/validation_failure"].as_str();
        serde_json::from_str::<Vec<Value>>(annotation.unwrap()).unwrap()
    });
    assert_eq!(failures.each_ref().map(Vec::len), [1, 1, 1, 1, 1, 1, 50]);
    assert_eq!([&failures[0][0]["policy"], &failures[6][49]["policy"]], ["p00", "p49"]);
}

#[test]
fn only_a_static_policy_sees_policy_objects() {
    let binding = yaml(
        "{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicyBinding, metadata: {name: a}, \
        spec: {policyName: a, validationActions: [Deny]}}",
    );
    let named = |name| [Policy::validating(name, "false").on("admissionregistration.k8s.io", "v1", "*")];
    let gate = "--feature-gates ManifestBasedAdmissionControlConfig=true";
    assert_eq!(verdicts("", &named("guard.static.k8s.io"), &binding), "++++++-");
    assert_eq!(verdicts(gate, &named("guard.static.k8s.io"), &binding), "!!!!!--");
    assert_eq!(verdicts("", &named("guard"), &binding), "+++++++");
    let notice = offline("apply", "", &named("guard.static.k8s.io"), &binding).stderr;
    assert!(notice.contains("is no static policy in Kubernetes 1.34") && notice.contains("--kube-version 1.37"));
}

#[test]
fn static_policies_run_before_the_others() {
    let policies = ["a", "z.static.k8s.io"].map(|name| Policy::validating(name, "false").on("", "v1", "pods"));
    let is_first = reports("", &policies, &pod("")).map(|it| it["message"].as_str().unwrap().contains("z.static"));
    assert_eq!(is_first, [false, false, false, false, false, false, true]);
}
