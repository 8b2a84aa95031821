//! Asks the API server for an expression's outcome, and finds its cost.
//!
//! A batch becomes the variables of one policy. They are lazy, so each request runs only the one it names.
//! The server never tells a cost, so each expression also runs after some padding whose cost the request sets:
//! the most padding that stays under the limit gives the expression's cost away.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::control_plane::{Api, eventually};

/// Costs above this are not measured.
const MAX_COST: usize = 2500;
const OVER_LIMIT: &str = "operation cancelled: actual cost limit exceeded";
/// Stands for a refusal that has no words.
const PANIC: &str = "panic";
const SELECT: &str = "dyn(variables)[object.data.run] == true";
/// False, at a cost of about 997,000 plus a tenth of the length of `fine`.
const PADDING: &str = "object.data.a.contains(object.data.b) || object.data.fine.startsWith('b')";

#[derive(Clone, Copy, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Outcome {
    True,
    False,
    CompileError,
    RuntimeError,
}

pub struct Answer {
    pub outcome: Outcome,
    pub message: Option<String>,
    pub cost: Option<usize>,
}

pub struct Prober {
    api: Api,
    /// The name of the policy that is installed, which is also the label that selects it.
    batch: String,
    batches: usize,
}

impl Prober {
    pub fn new(api: Api) -> Self {
        Self { api, batch: String::new(), batches: 0 }
    }

    pub fn answers(&mut self, expressions: &[&str]) -> Result<Vec<Answer>, String> {
        let refusals = self.refusals(expressions)?;
        let mut variables = vec![json!({"name": "padding", "expression": format!("{PADDING} || true")})];
        for (index, expression) in expressions.iter().enumerate().filter(|(index, _)| refusals[*index].is_none()) {
            variables.push(json!({"name": format!("plain{index}"), "expression": expression}));
            // One that is already nested to the limit has no room for the padding.
            let padded = format!("{PADDING} || ({expression}\n)");
            if expression.len() < 400 || self.refusals(&[&padded])?.iter().all(Option::is_none) {
                variables.push(json!({"name": format!("padded{index}"), "expression": padded}));
            }
        }
        let installed = self.install(&variables);
        let room = self.room("padding")?.ok_or("the padding alone is over the limit")?;
        let answer = |(index, refusal): (_, Option<String>)| match refusal {
            Some(_) => {
                Ok(Answer { outcome: Outcome::CompileError, message: refusal.filter(|it| it != PANIC), cost: None })
            }
            None => self.run(index, room),
        };
        let answers = refusals.into_iter().enumerate().map(answer).collect();
        installed.iter().for_each(|object| drop(self.api.remove(object)));
        answers
    }

    /// For each expression, the first line of the reason why it cannot be a validation.
    fn refusals(&self, expressions: &[&str]) -> Result<Vec<Option<String>>, String> {
        let policy = policy("compile", expressions, &[]);
        let path = format!("{}?dryRun=All", self.api.collection_path(&policy));
        let Ok(reply) = self.api.send("POST", &path, policy.to_string().as_bytes()) else {
            // A server that hangs up, and is still there, has panicked over one of them.
            self.api.probe("/livez")?;
            return match expressions.split_at(expressions.len() / 2) {
                ([], _) => Ok(vec![Some(PANIC.to_owned())]),
                (first, second) => Ok([self.refusals(first)?, self.refusals(second)?].concat()),
            };
        };
        if !reply.succeeded() && reply.status != 422 {
            return Err(format!("unexpected answer to a policy: {}", reply.message()));
        }
        let causes = reply.body["details"]["causes"].as_array().map_or(&[][..], Vec::as_slice);
        let refusal = |index| {
            let cause =
                causes.iter().find(|cause| cause["field"] == format!("spec.validations[{index}].expression"))?;
            let text = cause["message"].as_str()?;
            let starts = ["compilation failed: ", "program instantiation failed: ", "must evaluate to "];
            let start = starts.iter().find_map(|start| text.find(start)).unwrap_or_default();
            text[start..].lines().next().map(str::to_owned)
        };
        Ok((0..expressions.len()).map(refusal).collect())
    }

    fn install(&mut self, variables: &[Value]) -> [Value; 2] {
        self.batches += 1;
        self.batch = format!("batch-{}", self.batches);
        let binding = json!({
            "apiVersion": "admissionregistration.k8s.io/v1",
            "kind": "ValidatingAdmissionPolicyBinding",
            "metadata": {"name": self.batch},
            "spec": {"policyName": self.batch, "validationActions": ["Deny"]},
        });
        let objects = [policy(&self.batch, &[SELECT], variables), binding];
        objects.iter().for_each(|object| drop(self.api.create(object).success()));
        eventually("the policy takes effect", || self.ask("padding", Some(0)));
        objects
    }

    fn run(&self, index: usize, room: usize) -> Result<Answer, String> {
        let (outcome, message) = match self.ask(&format!("plain{index}"), None)? {
            said if said == "true" => (Outcome::True, None),
            said if said == "false" => (Outcome::False, None),
            said => (Outcome::RuntimeError, Some(said)),
        };
        // A panic ends an evaluation at a point that says nothing about cost.
        let is_measurable = message.as_ref().is_none_or(|text| !text.starts_with("internal error"));
        let left = if is_measurable { self.room(&format!("padded{index}"))? } else { None };
        Ok(Answer { outcome, message, cost: left.map(|left| room - left).filter(|cost| *cost <= MAX_COST) })
    }

    /// The most padding that a variable can bear.
    fn room(&self, variable: &str) -> Result<Option<usize>, String> {
        let said = self.ask(variable, Some(0))?;
        if said == OVER_LIMIT || said.ends_with(&format!("no such key: {variable}")) || said.contains("cost budget") {
            return Ok(None);
        }
        let (mut fits, mut too_much) = (0, 4096);
        while too_much - fits > 1 {
            let middle = usize::midpoint(fits, too_much);
            if self.ask(variable, Some(middle))? == OVER_LIMIT { too_much = middle } else { fits = middle }
        }
        Ok(Some(fits))
    }

    /// `true`, `false`, or the error.
    fn ask(&self, variable: &str, padding: Option<usize>) -> Result<String, String> {
        // Five short of each multiple of ten, so that floating point cannot change how the cost rounds.
        let text = |letter: &str, cost: usize| letter.repeat((cost * 10).saturating_sub(5));
        let data = match padding {
            Some(cost) => json!({"run": variable, "a": text("a", 997), "b": text("b", 1000), "fine": text("a", cost)}),
            None => json!({"run": variable}),
        };
        let metadata = json!({"name": "probe", "namespace": "default", "labels": {"policy": self.batch}});
        let reply =
            self.api.dry_run(&json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata, "data": data}));
        let (_, said) =
            reply.message().split_once("denied request: ").ok_or_else(|| format!("not denied: {reply:?}"))?;
        Ok(said.split_once(" fails to evaluate: ").map_or(said, |(_, cause)| cause).to_owned())
    }
}

/// Denies every ConfigMap that is labelled with its name, with the outcome as the message.
fn policy(name: &str, validations: &[&str], variables: &[Value]) -> Value {
    let rule = json!({"apiGroups": [""], "apiVersions": ["v1"], "operations": ["CREATE"], "resources": ["configmaps"]});
    let given = validations.iter().map(|expression| json!({"expression": expression, "message": "false"}));
    json!({
        "apiVersion": "admissionregistration.k8s.io/v1",
        "kind": "ValidatingAdmissionPolicy",
        "metadata": {"name": name},
        "spec": {
            "matchConstraints": {"resourceRules": [rule], "objectSelector": {"matchLabels": {"policy": name}}},
            "variables": variables,
            "validations": given.chain([json!({"expression": "false", "message": "true"})]).collect::<Vec<_>>(),
        },
    })
}
