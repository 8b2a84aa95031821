//! How each command learns the release.

use serde_json::json;

use super::{RELEASES, for_pods, offline, pod, pod_with_image_volume};
use crate::control_plane::{
    Outcome, Policy, Serve, Volume, celadon, config_map, config_map_review, run, run_with_input,
};

const NO_IMAGE_VOLUMES: &str = "!object.spec.?volumes.orValue([]).exists(v, has(v.image))";

#[test]
fn the_flag_wins_over_the_variable() {
    let volume = Volume::of(&for_pods(NO_IMAGE_VOLUMES));
    for (variable, flags, status) in
        [("", "", 0), ("v1.35.2-eks-1", "", 1), ("1.35", "--kube-version=1.34", 0), ("latest", "", 2)]
    {
        for command in ["apply", "check"] {
            let mut program = celadon();
            program.env("CELADON_KUBE_VERSION", variable).args([command, "-", "-p"]).arg(volume.path());
            let outcome = run_with_input(program.args(flags.split_whitespace()), &pod_with_image_volume().to_string());
            assert_eq!(outcome.code, Some(status), "{outcome:?}");
        }
    }
}

#[test]
fn a_release_that_is_not_known_is_the_nearest_that_is() {
    for (release, nearest, status) in [("1.50", "1.37", 1), ("1.29", "1.32", 0)] {
        for command in ["apply", "check"] {
            let flag = format!("--kube-version {release}");
            let outcome = offline(command, &flag, &for_pods(NO_IMAGE_VOLUMES), &pod_with_image_volume());
            assert_eq!(outcome.code, Some(status), "{outcome:?}");
            assert!(outcome.stderr.contains(&format!("Kubernetes {release} is treated as {nearest}")), "{outcome:?}");
        }
    }
}

#[test]
fn eval_has_the_releases_cel_and_defaults() {
    let eval = |flags: &[&str]| {
        let mut program = celadon();
        program.args(["eval", "object.spec.volumes[0].image.`pullPolicy`", "-"]).args(flags);
        run_with_input(&mut program, &pod_with_image_volume().to_string())
    };
    assert!(eval(&["--kube-version", "1.37"]).success().contains("IfNotPresent"));
    assert!(eval(&[]).failure().contains("--kube-version 1.37"));
}

#[test]
fn lint_knows_the_kinds_and_fields_of_the_release() {
    let policies = Volume::of(&[
        Policy::validating("field", "has(object.spec.serviceAccountTokenInSecrets)").on(
            "storage.k8s.io",
            "v1",
            "csidrivers",
        ),
        Policy::validating("kind", "object.spec.trustBundle != ''").on(
            "certificates.k8s.io",
            "v1",
            "clustertrustbundles",
        ),
    ]);
    let lint = |release| run(celadon().args(["lint", "--strict", "--kube-version", release]).arg(policies.path()));
    lint("1.37").success();
    let older = lint("1.34").stdout;
    assert!(older.contains("serviceAccountTokenInSecrets") && older.contains("clustertrustbundles"), "{older}");
}

#[test]
fn the_server_answers_as_the_release() {
    let audited = |name| Policy::validating(name, "[1].includes(2)").bound("validationActions", json!(["Audit"]));
    let policies = Volume::of(&[audited("first"), audited("second")]);
    let server = Serve::policies(policies.path()).env("CELADON_KUBE_VERSION", "1.37").start();
    let review = config_map_review(&config_map("default", "a", json!({})));
    let answer = server.client(None).post("/validate", &review).success();
    let failures = answer["response"]["auditAnnotations"]["validation_failure"].as_str().unwrap();
    assert!(failures.contains("first") && failures.contains("second"), "{answer}");
}

/// Runs a PolicyTest with these keys in its spec. A case is its own keys and its outcome.
fn policy_test(keys: &str, cases: &[(&str, &str)], flags: &[&str]) -> Outcome {
    let case = |(index, (keys, outcome))| {
        format!("  - {{name: c{index}, admission: {{object: pod.json}}, expect: {{outcome: {outcome}}}, {keys}}}\n")
    };
    let cases: String = cases.iter().copied().enumerate().map(case).collect();
    let header = "apiVersion: celadon.dev/v1alpha1\nkind: PolicyTest\nmetadata: {name: t}\nspec:";
    let folder = Volume::new(&[
        ("policy.yaml", &for_pods(NO_IMAGE_VOLUMES)[0].text()),
        ("pod.json", &pod_with_image_volume().to_string()),
        ("test.yaml", &format!("{header}\n  {keys}\n  policies: [policy.yaml]\n  cases:\n{cases}")),
    ]);
    run(celadon().arg("test").arg(folder.path()).args(flags))
}

#[test]
fn a_case_wins_over_its_test_and_that_over_the_flag() {
    let cases = [
        ("", "denied"),
        ("kubeVersion: '1.34'", "unchanged"),
        ("kubeVersion: 1.40", "denied"),
        ("featureGates: {ImageVolume: false}", "unchanged"),
    ];
    policy_test("kubeVersion: 1.35", &cases, &[]).success();
    let overruled = policy_test("kubeVersion: 1.35", &cases, &["--kube-version=1.33"]);
    assert!(overruled.succeeded() && overruled.stderr.contains("and not as 1.33"), "{overruled:?}");
    policy_test("", &[("", "denied")], &["--kube-version=1.35"]).success();
    policy_test("featureGates: {ImageVolume: true}", &[("", "denied")], &[]).success();

    let assumed = policy_test("", &[("", "unchanged")], &[]);
    assert!(assumed.succeeded() && assumed.stderr.contains("spec.volumes[0].image is dropped"), "{assumed:?}");
}

#[test]
fn a_bad_release_or_gate_in_a_test_is_an_error_with_its_place() {
    for (keys, cause) in [
        ("kubeVersion: latest", "expected a Kubernetes version"),
        ("featureGates: {ImageVolumes: true}", "did you mean ImageVolume?"),
        ("featureGates: {ImageVolume: maybe}", "ImageVolume"),
    ] {
        let outcome = policy_test(keys, &[("", "denied")], &[]);
        assert_eq!(outcome.code, Some(2), "{outcome:?}");
        assert!(outcome.stderr.contains(cause) && outcome.stderr.contains("test.yaml:5:"), "{outcome:?}");
    }
}

#[test]
fn the_library_passes_in_every_release() {
    for release in RELEASES {
        run(celadon().current_dir(env!("CARGO_MANIFEST_DIR")).args(["test", "policies", "--kube-version", release]))
            .success();
    }
}

#[test]
fn an_unset_time_is_no_mutation() {
    let policy = [Policy::labelling("a", "1").on("", "v1", "pods")];
    let patch = offline("apply", "-o patch --kube-version 1.33", &policy, &pod("")).success();
    assert_eq!(patch.trim(), r#"[{"op":"add","path":"/metadata/labels","value":{"a":"1"}}]"#);
}
