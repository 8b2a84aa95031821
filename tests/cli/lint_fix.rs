//! `celadon lint --fix` and `--diff`, on files as people save them.

use serde_json::{Value, json};

use crate::control_plane::{Outcome, celadon, run};

/// The `@`s stand for two mistakes with safe fixes, and then one with an unsafe fix.
const POLICY: &str = "# Für alle Secrets.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: p}
spec:
  matchConstraints:
    resourceRules: [{apiGroups: [''], apiVersions: [v1], operations: [CREATE], resources: [secrets]}]
  validations:
  - expression: @   # stays
  - expression: |-
      // é
      has(object.metadata.labels) &&
        @ && object.@ != 'a'
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: p}
spec: {policyName: p, validationActions: [Deny]}";

fn policy(parts: [&str; 3]) -> String {
    parts.iter().fold(POLICY.to_owned(), |text, part| text.replacen('@', part, 1))
}

/// As written, after the safe fixes, and after all.
fn stages() -> [String; 3] {
    let (negation, key) = ("\"!has(object.immutable)\"", "('a/b' in object.metadata.labels)");
    [
        policy(["!has(object.immutable)", "has(object.metadata.labels['a/b'])", "tpye"]),
        policy([negation, key, "tpye"]),
        policy([negation, key, "type"]),
    ]
}

fn lint(saved: &[u8], flags: &[&str]) -> (Outcome, Vec<u8>) {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("p.yaml"), saved).unwrap();
    let outcome = run(celadon().current_dir(&folder).args(["lint", "p.yaml"]).args(flags));
    (outcome, std::fs::read(folder.path().join("p.yaml")).unwrap())
}

#[test]
fn only_the_mistakes_change_however_the_file_was_saved() {
    let ways: [fn(&str) -> Vec<u8>; 4] = [
        |text| text.into(),
        |text| format!("\u{feff}{}", text.replace('\n', "\r\n")).into(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    for save in ways {
        let [written, safe, all] = stages().map(|text| save(&text));
        let (outcome, after) = lint(&written, &["--fix"]);
        assert_eq!((outcome.code, &after), (Some(1), &safe), "{}", outcome.stderr);
        assert!(outcome.stdout.contains("unknown-field") && outcome.stderr.contains("--unsafe-fixes"));
        assert_eq!(lint(&safe, &["--fix"]).1, safe);
        let (outcome, after) = lint(&written, &["--fix", "--unsafe-fixes"]);
        assert_eq!((outcome.code, after), (Some(0), all));
    }
}

#[test]
fn a_policy_at_the_end_of_a_long_list_is_fixed_in_its_place() {
    let filler = |n| json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": format!("c{n}")}, "data": {"a": "é".repeat(20_000)}});
    let policy: Value = serde_saphyr::from_str(stages()[1].split("---").next().unwrap()).unwrap();
    let items: Vec<_> = (0..60).map(filler).chain([policy]).collect();
    let list = serde_json::to_string_pretty(&json!({"apiVersion": "v1", "kind": "List", "items": items})).unwrap();
    assert!(lint(list.as_bytes(), &["--fix", "--unsafe-fixes"]).1 == list.replace("tpye", "type").as_bytes());
}

#[test]
fn a_diff_changes_nothing() {
    let [_, safe, all] = stages();
    let (outcome, after) = lint(safe.as_bytes(), &["--diff", "--unsafe-fixes"]);
    assert_eq!((outcome.code, &*after), (Some(1), safe.as_bytes()));
    assert!(
        outcome.stdout.starts_with("--- p.yaml\n+++ p.yaml\n@@") && outcome.stdout.contains("object.type != 'a'\n")
    );
    assert_eq!(lint(all.as_bytes(), &["--diff"]).0.success(), "");
    assert_eq!(lint(all.as_bytes(), &["--unsafe-fixes"]).0.code, Some(2));
    assert_eq!(run(celadon().args(["lint", "--fix", "-"])).code, Some(2));
}

#[test]
fn json_and_sarif_carry_the_edits() {
    let found =
        |format| serde_json::from_str::<Value>(&lint(stages()[1].as_bytes(), &["-o", format]).0.stdout).unwrap();
    let edit = json!({"line": 13, "column": 53, "endLine": 13, "endColumn": 57, "text": "type"});
    assert_eq!(found("json")[0]["fix"], json!({"safety": "unsafe", "edits": [edit]}));
    let region = json!({"startLine": 13, "startColumn": 53, "endLine": 13, "endColumn": 57});
    let replacements = json!([{"deletedRegion": region, "insertedContent": {"text": "type"}}]);
    let changes = json!([{"artifactLocation": {"uri": "p.yaml"}, "replacements": replacements}]);
    assert_eq!(found("sarif")["runs"][0]["results"][0]["fixes"][0]["artifactChanges"], changes);
}
