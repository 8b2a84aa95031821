//! Turns what the validating policies found into a denial, warnings and audit annotations.
//!
//! Follows `pkg/admission/plugin/policy/validating/dispatcher.go` of kubernetes/apiserver v1.34.

use std::collections::BTreeMap;

use serde::Serialize;

use super::{FAILURE_ANNOTATION, Failure, Findings};
use crate::engine::admission::decision::Warnings;
use crate::engine::admission::select::Invocation;
use crate::engine::admission::{Denial, Outcome};
use crate::engine::policy::{Action, Binding, Exception, FailurePolicy, Policy};

const MAX_ANNOTATION_BYTES: usize = 10 << 10;

#[derive(Default)]
pub(super) struct Verdicts {
    /// The first; later policies still run, for their warnings and annotations.
    pub denial: Option<Denial>,
    pub warnings: Warnings,
    pub annotations: BTreeMap<String, Vec<String>>,
}

impl Verdicts {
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

    /// An annotation cannot be overwritten, so only a request's first audited failure is recorded.
    fn audit(
        &mut self,
        policy: &Policy,
        binding: &Binding,
        exception: Option<&Exception>,
        failure: &Failure,
    ) -> Outcome {
        #[derive(Serialize)]
        #[serde(rename_all = "camelCase")]
        struct Record<'a> {
            message: &'a str,
            policy: &'a str,
            binding: &'a str,
            expression_index: usize,
            validation_actions: Vec<&'a str>,
        }
        self.annotations.entry(FAILURE_ANNOTATION.to_owned()).or_insert_with(|| {
            let soften = |&action: &Action| exception.map_or(Some(action), |exception| exception.action.soften(action));
            let mut actions: Vec<_> = binding.actions.iter().filter_map(soften).map(Action::name).collect();
            actions.dedup();
            let record = Record {
                message: &failure.message,
                policy: &policy.name,
                binding: &binding.name,
                expression_index: failure.index,
                validation_actions: actions,
            };
            let json = serde_json::to_string(&[record]).unwrap_or_default();
            // Go escapes these, so that its JSON is safe inside HTML.
            let escape = |json: String, c: char| json.replace(c, &format!("\\u{:04x}", u32::from(c)));
            vec![['<', '>', '&', '\u{2028}', '\u{2029}'].into_iter().fold(json, escape)]
        });
        Outcome::Audited
    }

    fn annotate(&mut self, key: String, value: &str) {
        let value = &value[..value.floor_char_boundary(MAX_ANNOTATION_BYTES)];
        let values = self.annotations.entry(key).or_default();
        if !values.iter().any(|other| other == value) {
            values.push(value.to_owned());
        }
    }
}
