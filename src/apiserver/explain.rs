//! Says, policy by policy, why each matched or not and what it did.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fmt;

use crate::document::value::Value;
use crate::engine::admission::{Check, Event, Observer, Outcome, Step};
use crate::engine::policy::{FailurePolicy, Policy};
use crate::kubernetes::patch;

/// Longer values are cut; the other output formats show them whole.
const MAX_SHOWN_CHARACTERS: usize = 120;

/// An observer that displays as the account of one request.
#[derive(Default)]
pub struct Explanation {
    /// By the policy's position in its set.
    policies: RefCell<BTreeMap<usize, Vec<String>>>,
    /// The lines of the run in progress, and whether it belongs to the second pass.
    run: RefCell<(Vec<String>, bool)>,
}

impl Observer for Explanation {
    fn wants_detail(&self) -> bool {
        true
    }

    fn wants_shadow(&self) -> bool {
        true
    }

    fn observe(&self, policy: &Policy, event: Event<'_>) {
        let mut policies = self.policies.borrow_mut();
        let lines = policies
            .entry(policy.index)
            .or_insert_with(|| vec![format!("{} {}", policy.phase.policy_kind(), policy.name)]);
        let (run, is_second) = &mut *self.run.borrow_mut();
        match event {
            Event::Skipped { binding, why } => {
                let binding = binding.map(|binding| format!("binding {}: ", binding.name)).unwrap_or_default();
                let line = format!("  {binding}not matched: {why}");
                // The second pass selects again, mostly with the same result.
                if !lines.contains(&line) {
                    lines.push(line);
                }
            }
            Event::Started { binding, params, is_second_pass } => {
                let mut title =
                    binding.map_or_else(|| "  policy".to_owned(), |binding| format!("  binding {}", binding.name));
                title
                    .extend((!params.is_null()).then(|| format!(", params {}", params.text_at(&["metadata", "name"]))));
                title.extend(binding.is_some_and(|binding| binding.is_shadow).then_some(", in shadow"));
                title.extend(is_second_pass.then_some(", second pass"));
                (*run, *is_second) = (vec![title], is_second_pass);
            }
            Event::Checked { check: Check::Condition(index), holds } => {
                run.push(format!("    {} is {holds}", name(policy, Step::Condition(index))))
            }
            Event::Checked { check: Check::Validation(index), holds } => {
                let text = policy.validations.get(index).map(|validation| shortened(&validation.expression.text));
                run.push(format!("    validations[{index}] is {holds}: {}", text.unwrap_or_default()));
            }
            Event::Mutated { index, before, after } => run.extend(changes(index, before, after)),
            Event::Failed { step, message } => {
                let step = step.map(|step| format!("{} ", name(policy, step))).unwrap_or_default();
                run.push(format!("    {step}failed: {}", one_line(message)));
            }
            Event::Excepted(exception) => {
                run.push(format!("    the exception {} holds: {}", exception.name, one_line(&exception.reason)))
            }
            Event::Unexcepted { exception, why } => run.push(format!("    the exception {} {why}", exception.name)),
            Event::Branch { .. } | Event::Violated { .. } => {}
            Event::Finished(Outcome::NotMatched | Outcome::NotReinvoked) if *is_second => {}
            Event::Finished(outcome) => {
                run.first_mut().into_iter().for_each(|title| title.extend([": ", summary(policy, outcome)]));
                lines.append(run);
            }
        }
    }
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // An object's text must not steer the terminal.
        let policies = self.policies.borrow();
        policies.values().flatten().try_for_each(|line| writeln!(f, "{}", line.replace(char::is_control, "\u{FFFD}")))
    }
}

fn summary(policy: &Policy, outcome: Outcome) -> &'static str {
    match outcome {
        Outcome::NotMatched | Outcome::NotReinvoked => "not matched",
        Outcome::Excepted => "excepted",
        Outcome::Unfinished => "cut short",
        Outcome::Unchanged => "matched, and changed nothing",
        Outcome::Mutated => "mutated",
        Outcome::Allowed => "allowed",
        Outcome::Audited => "audited",
        Outcome::Warned => "warned",
        Outcome::Denied => "denied",
        Outcome::Error if policy.failure_policy == FailurePolicy::Ignore => "error, under failurePolicy: Ignore",
        Outcome::Error => "error",
    }
}

fn name(policy: &Policy, step: Step) -> String {
    match step {
        Step::Condition(index) => format!("condition {}", policy.conditions.get(index).map_or("", |it| &it.name)),
        Step::Mutation(index) => format!("mutations[{index}]"),
        Step::Validation(index) => format!("validations[{index}]"),
        Step::AuditAnnotation(index) => format!("auditAnnotations[{index}]"),
    }
}

fn changes<'a>(index: usize, before: Value<'a>, after: Value<'a>) -> Vec<String> {
    use json_patch::PatchOperation::{Add, Replace};
    let operations = patch::diff(before, after).unwrap_or_default();
    if operations.is_empty() {
        return vec![format!("    mutations[{index}] changed nothing")];
    }
    let describe = |operation: &json_patch::PatchOperation| match operation {
        Add(add) => format!("    mutations[{index}] adds {}: {}", add.path, shortened(&add.value.to_string())),
        Replace(set) => format!("    mutations[{index}] sets {}: {}", set.path, shortened(&set.value.to_string())),
        other => format!("    mutations[{index}] removes {}", other.path()),
    };
    operations.iter().map(describe).collect()
}

fn one_line(text: &str) -> String {
    text.lines().map(str::trim).collect::<Vec<_>>().join(" ")
}

fn shortened(text: &str) -> String {
    let text = one_line(text);
    match text.char_indices().nth(MAX_SHOWN_CHARACTERS) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text,
    }
}
