//! `celadon lint`: its formats, its flags and its exit statuses.

use serde::Deserialize;
use serde_json::{Value, json};

use crate::control_plane::{Outcome, celadon, run};

/// It has quotes, markup, a link, a placeholder and a workflow command.
const AWKWARD: &str = "<b>\"x\" & [a](1) {0} 100%\n::error::é";

/// A bound policy on Secrets, whose expression is on line 9 from column 7.
fn policy(expression: &str) -> String {
    format!(
        "apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {{name: p}}
spec:
  matchConstraints:
    resourceRules: [{{apiGroups: [''], apiVersions: [v1], operations: [CREATE], resources: [secrets]}}]
  validations:
  - expression: |-
      {expression}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {{name: p}}
spec: {{policyName: p, validationActions: [Deny]}}
"
    )
}

fn lint_as(name: &str, text: &str, flags: &[&str]) -> Outcome {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(name), text).unwrap();
    run(celadon().current_dir(folder.path()).args(["lint", name]).args(flags))
}

fn lint(text: &str, flags: &[&str]) -> Outcome {
    lint_as("p.yaml", text, flags)
}

fn with_awkward_name() -> String {
    policy(&format!("object[{}] == ''", json!(AWKWARD)))
}

#[test]
fn every_command_names_what_will_not_run() {
    let folder = tempfile::tempdir().unwrap();
    let others = "---\napiVersion: kyverno.io/v1\nkind: ClusterPolicy\nmetadata: {name: deny-all}\n\
                  ---\napiVersion: celadon.dev/v1alpha1\nkind: AnonymousPolicy\nmetadata: {name: a}\nspec: {rules: []}\n";
    let text = policy("true").replace("policyName: p", "policyName: q") + others;
    std::fs::write(folder.path().join("p.yaml"), &text).unwrap();
    for command in ["eval 1", "can-i get pods --as dev", "manifests authentication", "manifests authorization"] {
        let said = run(celadon().current_dir(&folder).args(command.split(' ')).args(["-p", "p.yaml"])).stderr;
        for notice in [r#""deny-all" will not run"#, r#""p" will not run"#, r#""p" has no effect"#] {
            assert_eq!(said.matches(notice).count(), 1, "{command}: {said}");
        }
    }
    assert!(lint(&text, &[]).stdout.contains("warning[foreign-policy]: ClusterPolicy \"deny-all\""));
}

#[test]
fn text_shows_the_place_the_reason_and_the_fix() {
    let outcome = lint(&policy("object.tpye == 'Opaque'"), &[]);
    let want = "error[unknown-field]: `object` has no field `tpye` in Secret
 --> p.yaml:9:14
  |
9 |       object.tpye == 'Opaque'
  |              ^^^^
  |
  = note: reading it fails, `has` never finds it, and setting it fails the request or is dropped
  = help: did you mean `type`?
";
    assert_eq!((outcome.code, outcome.stdout.trim_end()), (Some(1), want.trim_end()));
    assert_eq!(outcome.stderr, "1 policy: 1 error, 0 warnings\n1 can be fixed with `--fix --unsafe-fixes`\n");
}

#[test]
fn json_is_an_array_of_findings() {
    assert_eq!(lint(&policy("true"), &["-o", "json"]).success(), "[]\n");
    let found: Value =
        serde_json::from_str(&lint(&policy("object.immutable == true"), &["--output=json"]).success()).unwrap();
    let fields =
        ["rule", "severity", "message", "file", "line", "column", "endLine", "endColumn"].map(|key| &found[0][key]);
    let want = json!(["unguarded-optional", "warning", "`object.immutable` may be absent", "p.yaml", 9, 14, 9, 23]);
    assert_eq!(json!(fields), want);
}

#[test]
fn the_exit_status_follows_the_findings_and_the_flags() {
    let (warned, newer) = (policy("object.immutable == true"), policy("isSemver('1.0.0')"));
    for (text, flags, code) in [
        (&*warned, &[][..], 0),
        (&warned, &["--strict"], 1),
        (&warned, &["--strict", "--allow", "cost-risk,unguarded-optional"], 0),
        (&warned, &["--allow", "no-such-rule"], 2),
        (&warned, &["absent.yaml"], 2),
        (&newer, &["--kube-version", "v1.34.3"], 0),
        (&newer, &["--kube-version", "1.33"], 1),
        (&newer, &["--kube-version", "new"], 2),
        ("kind: [", &[], 1),
        ("", &[], 0),
        ("", &["--strict"], 1),
    ] {
        assert_eq!(lint(text, flags).code, Some(code), "{flags:?}");
    }
}

#[test]
fn explain_prints_an_entry_of_the_reference() {
    let entry = run(celadon().args(["lint", "--explain", "atomic-apply"])).success();
    assert!(entry.starts_with("## atomic-apply\n") && include_str!("../../docs/lint-rules.md").contains(&entry));
}

#[test]
fn saved_schemas_type_a_custom_kind() {
    let saved = json!({"apiVersion": "celadon.dev/v1alpha1", "kind": "SchemaCatalog", "metadata": {"name": "c"}, "spec": {"apis": [{
        "groupVersion": "a.io/v1",
        "resources": [{"name": "things", "kind": "Thing", "namespaced": true}],
        "components": {"schemas": {"io.a.v1.Thing": {
            "type": "object",
            "x-kubernetes-group-version-kind": [{"group": "a.io", "version": "v1", "kind": "Thing"}],
            "properties": {"colour": {"type": "string"}},
        }}},
    }]}});
    let things = policy("has(object.color)").replace("['']", "[a.io]").replace("secrets", "things");
    assert!(lint(&things, &[]).success().starts_with("warning[unchecked]"));
    assert!(lint(&format!("{things}---\n{saved}"), &[]).stdout.contains("did you mean `colour`?"));
}

/// What SARIF 2.1.0 requires of a log, and what code scanning needs besides.
#[derive(Deserialize)]
struct Log {
    version: String,
    runs: [Run; 1],
}

#[derive(Deserialize)]
struct Run {
    tool: Value,
    results: [Finding; 1],
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Finding {
    rule_id: String,
    rule_index: usize,
    level: String,
    message: Value,
    locations: [Value; 1],
}

#[test]
fn sarif_is_read_by_another_parser_whatever_the_names_hold() {
    let outcome = lint_as("a \"b\" <é>#.yaml", &with_awkward_name(), &["-o", "sarif"]);
    let Log { version, runs: [Run { tool, results: [finding] }] } = serde_saphyr::from_str(&outcome.stdout).unwrap();
    assert_eq!((&*version, &*finding.rule_id, &*finding.level), ("2.1.0", "unknown-field", "error"));
    assert_eq!(tool["driver"]["rules"][finding.rule_index]["id"], "unknown-field");
    let escaped = AWKWARD.replace("[a]", r"\[a\]").replace("{0}", "{{0}}");
    assert!(finding.message["text"].as_str().unwrap().contains(&escaped), "{}", finding.message);
    let place = &finding.locations[0]["physicalLocation"];
    assert_eq!(place["artifactLocation"]["uri"], "a%20%22b%22%20%3C%C3%A9%3E%23.yaml");
    assert_eq!([&place["region"]["startLine"], &place["region"]["startColumn"]], [9, 14]);
}

#[test]
fn a_github_annotation_stays_on_one_line() {
    let output = lint_as("a,b:c.yaml", &with_awkward_name(), &["-o", "github"]).stdout;
    assert!(output.starts_with("::error file=a%2Cb%3Ac.yaml,line=9,endLine=9,col=14,endColumn="), "{output}");
    assert!(output.lines().count() == 1 && output.contains("100%25%0A::error::é"), "{output}");
}

#[test]
fn the_projects_own_policies_are_clean() {
    for path in ["policies", "examples/policy.yaml", "benches/workload/policies.yaml"] {
        assert_eq!(run(celadon().args(["lint", "--strict", path])).success(), "");
    }
}
