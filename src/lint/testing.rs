//! Short ways to write a policy, and to say what a rule makes of it.

use serde_json::json;

use super::{File, Options, Rule};
use crate::document::diagnostic::{Diagnostic, Safety};

/// Whole objects stay as they are. Part of a `spec` becomes a bound policy, by default on CREATE of Pods.
pub fn expand(example: &str) -> String {
    let expand_one = |(number, text): (usize, &str)| {
        if text.trim_start().starts_with("apiVersion") {
            return text.to_owned();
        }
        let has = |key: &str| text.lines().any(|line| line.starts_with(key));
        let unless = |key: &str, value: &str| if has(key) { String::new() } else { format!("{key}: {value}\n") };
        let (kind, own, mut binding) = match has("mutations") {
            true => ("Mutating", unless("reinvocationPolicy", "Never"), json!({})),
            false => ("Validating", String::new(), json!({"validationActions": ["Deny"]})),
        };
        binding["policyName"] = format!("p{number}").into();
        if has("paramKind") {
            binding["paramRef"] = json!({"name": "settings", "parameterNotFoundAction": "Deny"});
        }
        let pods = unless("matchConstraints", &constraints("CREATE pods"));
        let spec: String = format!("{pods}{own}{text}").lines().map(|line| format!("  {line}\n")).collect();
        let head = |kind| {
            format!("apiVersion: admissionregistration.k8s.io/v1\nkind: {kind}\nmetadata: {{name: p{number}}}\nspec:")
        };
        let (policy, bound) = (head(format!("{kind}AdmissionPolicy")), head(format!("{kind}AdmissionPolicyBinding")));
        format!("{policy}\n{spec}---\n{bound} {binding}")
    };
    example.split("\n---\n").enumerate().map(expand_one).collect::<Vec<_>>().join("\n---\n")
}

/// From operations and resources, such as `CREATE,UPDATE pods apps:deployments/scale`.
fn constraints(text: &str) -> String {
    let (operations, resources) = text.split_once(' ').unwrap();
    let rule = |resource: &str| {
        let (group, resource) = resource.split_once(':').unwrap_or(("", resource));
        let operations: Vec<_> = operations.split(',').collect();
        json!({"apiGroups": [group], "apiVersions": ["v1"], "operations": operations, "resources": [resource]})
    };
    json!({"resourceRules": resources.split(' ').map(rule).collect::<Vec<_>>()}).to_string()
}

/// Policies from clauses that ` ; ` separates, and ` --- ` between policies. A clause is `on` and what to match,
/// `let NAME =`, `if`, `check`, `say`, `apply` or `patch` and an expression, or else a line of the `spec`.
pub fn policy(clauses: &str) -> String {
    let spec = |clauses: &str| {
        let mut lists = serde_json::Map::new();
        let mut lines = String::new();
        for (number, clause) in clauses.split(" ; ").map(str::trim).enumerate() {
            let (word, rest) = clause.split_once(' ').unwrap();
            let (name, value) = rest.split_once(" = ").unwrap_or_default();
            let (list, item) = match word {
                "let" => ("variables", json!({"name": name, "expression": value})),
                "if" => ("matchConditions", json!({"name": format!("c{number}"), "expression": rest})),
                "check" => ("validations", json!({"expression": rest})),
                "say" => ("validations", json!({"expression": "false", "messageExpression": rest})),
                "apply" => (
                    "mutations",
                    json!({"patchType": "ApplyConfiguration", "applyConfiguration": {"expression": rest}}),
                ),
                "patch" => ("mutations", json!({"patchType": "JSONPatch", "jsonPatch": {"expression": rest}})),
                _ => {
                    lines += &if word == "on" {
                        format!("matchConstraints: {}\n", constraints(rest))
                    } else {
                        format!("{clause}\n")
                    };
                    continue;
                }
            };
            lists.entry(list).or_insert(json!([])).as_array_mut().unwrap().push(item);
        }
        lists.iter().fold(lines, |lines, (key, items)| format!("{lines}{key}: {items}\n"))
    };
    expand(&clauses.split(" --- ").map(spec).collect::<Vec<_>>().join("---\n"))
}

/// A policy as [`policy`] takes it, or whole objects.
fn documents(text: &str) -> String {
    if text.trim_start().starts_with("apiVersion") { text.to_owned() } else { policy(text) }
}

pub fn findings_with(yaml: &str, options: &Options) -> Vec<Diagnostic> {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("policy.yaml");
    std::fs::write(&file, yaml).unwrap();
    super::run(crate::document::input::stream_unchecked(&[file]), options).unwrap().findings
}

pub fn findings(text: &str) -> Vec<Diagnostic> {
    findings_with(&documents(text), &Options::default())
}

/// With the pedantic rules too.
pub fn all_findings(text: &str) -> Vec<Diagnostic> {
    findings_with(&documents(text), &Options { is_pedantic: true, ..Options::default() })
}

/// The text after `--fix`. Fixing that again must change nothing.
#[track_caller]
pub fn fixed(text: &str, boldest: Safety) -> String {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, documents(text)).unwrap();
    let mut files = [File::read(file.path().to_owned()).unwrap()];
    super::fix(&mut files, &Options::default(), boldest).unwrap();
    assert_eq!(super::fix(&mut files, &Options::default(), boldest).unwrap().1, 0);
    files[0].text.clone()
}

/// The text above a finding's caret.
pub fn marked(finding: &Diagnostic) -> &str {
    let location = finding.location.as_ref().unwrap();
    location.source.text().get(location.span.range()).unwrap_or_default()
}

/// Asserts that the rule fires once, on text that starts with `start`.
#[track_caller]
pub fn fires(rule: &Rule, text: &str, start: &str) -> Diagnostic {
    let all = all_findings(text);
    let own: Vec<_> = all.iter().filter(|finding| finding.rule == Some(rule.name)).collect();
    assert!(matches!(own[..], [only] if marked(only).starts_with(start)), "{text}\n{}", shown(&all));
    own[0].clone()
}

/// Asserts that the rule does not fire, and not because the policy is invalid or too intricate.
#[track_caller]
pub fn passes(rule: &Rule, text: &str) {
    let all = all_findings(text);
    let is_bad = |finding: &Diagnostic| {
        [rule.name, "invalid-policy", "cel-compile"].contains(&finding.rule.unwrap())
            || finding.message.contains("too intricate")
    };
    assert!(!all.iter().any(is_bad), "{text}\n{}", shown(&all));
}

pub fn shown(findings: &[Diagnostic]) -> String {
    findings.iter().map(|it| format!("{}: {} at {:.60}\n", it.rule.unwrap(), it.message, marked(it))).collect()
}

/// A CRD for `example.com:widgets`, to put after a policy.
pub const WIDGETS: &str = "
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Widget, plural: widgets}
  versions:
  - name: v1
    served: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            required: [size]
            properties:
              size: {type: integer}
              mode: {type: string, default: fast}
              note: {type: string}
              tags: {type: array, items: {type: string}}
              free: {type: object, x-kubernetes-preserve-unknown-fields: true}
";
