//! Turns what the validating policies found into a denial, warnings and audit annotations.
//!
//! Follows `pkg/admission/plugin/policy/validating/dispatcher.go` of kubernetes/apiserver v1.34 and v1.37.

use std::collections::BTreeMap;

use serde::Serialize;

use super::{FAILURE_ANNOTATION, Failure, Findings};
use crate::engine::admission::decision::Warnings;
use crate::engine::admission::select::Invocation;
use crate::engine::admission::{Denial, Outcome};
use crate::engine::policy::{Action, Binding, Exception, FailurePolicy, Policy};
use crate::kubernetes::release::Emulation;

const MAX_ANNOTATION_BYTES: usize = 10 << 10;

#[derive(Default)]
pub(super) struct Verdicts {
    /// The first; later policies still run, for their warnings and annotations.
    pub denial: Option<Denial>,
    pub warnings: Warnings,
    annotations: BTreeMap<String, Vec<String>>,
    audited: Vec<AuditedFailure>,
    most_audited: usize,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct AuditedFailure {
    message: String,
    policy: String,
    binding: String,
    expression_index: usize,
    validation_actions: Vec<&'static str>,
}

impl Verdicts {
    /// Before 1.37 each audited failure set the annotation anew, and an annotation cannot be overwritten.
    pub fn new(emulation: Emulation) -> Self {
        Self { most_audited: if emulation.is_since(37) { 50 } else { 1 }, ..Self::default() }
    }

    pub fn take(
        &mut self,
        &Invocation { policy, binding, .. }: &Invocation<'_>,
        exception: Option<&Exception>,
        findings: Findings<'_>,
    ) -> Outcome {
        let ignores_errors = policy.failure_policy == FailurePolicy::Ignore;
        let mut outcome = Outcome::Allowed;
        for failure in &findings.failures {
            if failure.is_error {
                outcome = Outcome::Error;
            }
            for action in binding.actions.iter().filter(|_| !(failure.is_error && ignores_errors)) {
                outcome = outcome.max(self.act(*action, exception, policy, Some(binding), failure));
            }
        }
        for (key, value) in findings.annotations {
            match value {
                Ok("") => {}
                Ok(value) => self.annotate(format!("{}/{key}", policy.name), value),
                Err(message) => {
                    outcome = Outcome::Error;
                    if !ignores_errors {
                        self.act(Action::Deny, exception, policy, Some(binding), &Failure::error(0, message));
                    }
                }
            }
        }
        outcome
    }

    pub fn act(
        &mut self,
        action: Action,
        exception: Option<&Exception>,
        policy: &Policy,
        binding: Option<&Binding>,
        failure: &Failure,
    ) -> Outcome {
        match (exception.map_or(Some(action), |exception| exception.action.soften(action)), binding) {
            (None, _) => Outcome::Excepted,
            (Some(Action::Warn), Some(binding)) => self.warn(policy, binding, failure),
            (Some(Action::Audit), Some(binding)) => self.audit(policy, binding, exception, failure),
            _ => self.deny(policy, binding, failure),
        }
    }

    fn deny(&mut self, policy: &Policy, binding: Option<&Binding>, failure: &Failure) -> Outcome {
        self.denial.get_or_insert_with(|| {
            let binding = binding.map(|binding| format!(" with binding '{}'", binding.name)).unwrap_or_default();
            let message =
                format!("ValidatingAdmissionPolicy '{}'{binding} denied request: {}", policy.name, failure.message);
            Denial { is_error: failure.is_error, ..Denial::error(failure.reason, message) }
        });
        Outcome::Denied
    }

    fn warn(&mut self, policy: &Policy, binding: &Binding, Failure { message, .. }: &Failure) -> Outcome {
        let (policy, binding) = (&policy.name, &binding.name);
        self.warnings.add(&format!(
            "Validation failed for ValidatingAdmissionPolicy '{policy}' with binding '{binding}': {message}"
        ));
        Outcome::Warned
    }

    fn audit(
        &mut self,
        policy: &Policy,
        binding: &Binding,
        exception: Option<&Exception>,
        failure: &Failure,
    ) -> Outcome {
        if self.audited.len() < self.most_audited {
            let soften = |&action: &Action| exception.map_or(Some(action), |exception| exception.action.soften(action));
            let mut actions: Vec<_> = binding.actions.iter().filter_map(soften).map(Action::name).collect();
            actions.dedup();
            self.audited.push(AuditedFailure {
                message: failure.message.clone(),
                policy: policy.name.to_string(),
                binding: binding.name.to_string(),
                expression_index: failure.index,
                validation_actions: actions,
            });
        }
        Outcome::Audited
    }

    pub fn audit_annotations(&self) -> impl Iterator<Item = (String, String)> {
        let failures = (!self.audited.is_empty()).then(|| {
            let json = serde_json::to_string(&self.audited).unwrap_or_default();
            // Go escapes these, so that its JSON is safe inside HTML.
            let escape = |json: String, c: char| json.replace(c, &format!("\\u{:04x}", u32::from(c)));
            (FAILURE_ANNOTATION.to_owned(), ['<', '>', '&', '\u{2028}', '\u{2029}'].into_iter().fold(json, escape))
        });
        self.annotations.iter().map(|(key, values)| (key.clone(), values.join(", "))).chain(failures)
    }

    fn annotate(&mut self, key: String, value: &str) {
        let value = &value[..value.floor_char_boundary(MAX_ANNOTATION_BYTES)];
        let values = self.annotations.entry(key).or_default();
        if !values.iter().any(|other| other == value) {
            values.push(value.to_owned());
        }
    }
}
