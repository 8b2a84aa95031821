//! What each command makes of a shadow policy.

use super::{command_on, policies_with};
use crate::control_plane::{celadon, run};

const NODE: &str = "--as system:node:one --as-group system:nodes";

#[test]
fn can_i_and_who_can_show_what_it_would_do() {
    let policies = policies_with("mode: Restrict", "enforcement: Shadow");
    let answer = command_on(&policies, &format!("can-i {NODE} list pods")).stdout;
    assert!(
        answer.starts_with("no opinion\n") && answer.contains("\nshadow: \"own-node-only\" would deny this"),
        "{answer}"
    );
    let table = command_on(&policies, "who-can list pods").success();
    assert!(
        table.lines().any(|line| line.contains("restricted (shadow)") && line.contains("own-node-only")),
        "{table}"
    );
}

#[test]
fn the_api_server_is_never_told_to_enforce_it() {
    let policies = policies_with("metadata: {name: default}\nspec:", "enforcement: Shadow");
    let printed = command_on(&policies, "manifests authorization").success();
    let (enforced, shadow) = printed.split_once("name: celadon-shadow").unwrap();
    assert!(!enforced.contains("system:anonymous") && shadow.contains("failurePolicy: NoOpinion"), "{printed}");
    let native = command_on(&policies, "manifests authentication");
    assert!(native.stdout.is_empty() && native.stderr.contains("\"default\" is left out"), "{native:?}");
}

#[test]
fn a_test_can_expect_the_outcome_once_it_is_enforced() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("policy.yaml"), policies_with("mode: Restrict", "enforcement: Shadow")).unwrap();
    for (shadow, passes) in [("deny", true), ("no-opinion", false)] {
        let case = format!(
            "{{name: a, access: {{user: 'system:node:one', groups: ['system:nodes'], verb: list, resource: pods}}, \
            expect: {{outcome: no-opinion, shadow: {shadow}}}}}"
        );
        let test = format!(
            "apiVersion: celadon.dev/v1alpha1\nkind: PolicyTest\nmetadata: {{name: a}}\nspec: {{policies: [policy.yaml], cases: [{case}]}}"
        );
        std::fs::write(folder.path().join("test.yaml"), test).unwrap();
        let outcome = run(celadon().arg("test").arg(folder.path().join("test.yaml")));
        assert_eq!(outcome.code, Some(i32::from(!passes)), "{outcome:?}");
    }
}
