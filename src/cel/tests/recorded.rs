//! Expressions whose outcomes were recorded from kube-apiserver.

use std::path::Path;

use serde::Deserialize;

use crate::cel::{
    Access, Authorizer, Decision, Evaluation, Failure, Inputs, Interrupted, Limits, POLICY_BUDGET, Purpose, Scope,
};
use crate::document::value::Arena;
use crate::document::value::testing::parse;
use crate::kubernetes::rbac::{Attributes, Rbac, ResourceAttributes, User};

const OBJECT: &str =
    r#"{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "probe", "namespace": "default"}}"#;
const NAMESPACE: &str = r#"{"metadata": {"name": "default", "labels": {"kubernetes.io/metadata.name": "default"}}}"#;
const REQUEST: &str = r#"{
    "kind": {"group": "", "version": "v1", "kind": "ConfigMap"},
    "resource": {"group": "", "version": "v1", "resource": "configmaps"},
    "name": "probe", "namespace": "default", "operation": "CREATE", "dryRun": true,
    "userInfo": {"username": "admin", "groups": ["system:masters", "system:authenticated"]}
}"#;

#[derive(Deserialize)]
struct Case {
    name: String,
    expression: String,
    outcome: String,
    message: Option<String>,
    cost: Option<u64>,
}

struct DefaultRoles(Rbac);

impl Authorizer for DefaultRoles {
    fn authorize(&self, attributes: &Attributes<'_>) -> Result<Decision, Interrupted> {
        Ok(self.0.authorize(attributes).into())
    }
}

/// The outcome, message and cost of an expression as a validation of a new ConfigMap.
fn run(expression: &str, authorizer: &DefaultRoles) -> (&'static str, Option<String>, u64) {
    let program = match Scope::new(false, Default::default()).compile(Purpose::Validation, expression) {
        Ok(program) => program,
        Err(error) => return ("compile-error", Some(error.to_string()), 0),
    };
    let arena = Arena::new();
    let request = parse(&arena, REQUEST);
    let resource = ResourceAttributes {
        resource: "configmaps",
        namespace: "default",
        name: "probe",
        ..ResourceAttributes::default()
    };
    let access = Access { authorizer, user: User::from_user_info(&arena, request.at(&["userInfo"])), resource };
    let (object, namespace_object) = (parse(&arena, OBJECT), parse(&arena, NAMESPACE));
    let inputs = Inputs { object, namespace_object, request, access: Some(&access), ..Inputs::default() };
    let mut evaluation = Evaluation::new(&arena, inputs, POLICY_BUDGET, Limits::NONE);
    let (outcome, message) = match evaluation.holds(&program) {
        Ok(holds) => (if holds { "true" } else { "false" }, None),
        Err(Failure::Runtime { cause, .. }) => ("runtime-error", Some(cause)),
        Err(other) => ("runtime-error", Some(other.to_string())),
    };
    (outcome, message, evaluation.cost())
}

/// A compile error is recorded as far as its first line, without the quoted source.
fn agrees(case: &Case, outcome: &str, message: Option<&str>, cost: u64) -> bool {
    let compared = |text| if outcome == "compile-error" { str::lines(text).next() } else { Some(text) };
    outcome == case.outcome
        && case.cost.is_none_or(|recorded| cost == recorded)
        && case.message.as_deref().is_none_or(|recorded| message.and_then(compared) == compared(recorded))
}

fn differences(file: &Path) -> Vec<String> {
    let authorizer = DefaultRoles(Rbac::default());
    let text = std::fs::read_to_string(file).unwrap();
    assert!(!text.is_empty(), "{} has no cases", file.display());
    let differing = text.lines().filter_map(|line| {
        let case: Case = serde_json::from_str(line).unwrap();
        let (outcome, message, cost) = run(&case.expression, &authorizer);
        let Case { name, expression, outcome: wanted, message: said, cost: price } = &case;
        (!agrees(&case, outcome, message.as_deref(), cost)).then(|| {
            format!("{name}: {expression:.300}\n   got {outcome} {message:.300?} {cost}\n  want {wanted} {said:.300?} {price:?}")
        })
    });
    differing.collect()
}

#[test]
fn every_outcome_message_and_cost_is_the_api_servers() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("testdata/expressions");
    let files = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let files: Vec<_> = files.filter(|path| path.extension().is_some_and(|it| it == "jsonl")).collect();
    let differences: Vec<String> = files.iter().flat_map(|file| differences(file)).collect();
    assert!(!files.is_empty() && differences.is_empty(), "{} differ:\n{}", differences.len(), differences.join("\n"));
}
