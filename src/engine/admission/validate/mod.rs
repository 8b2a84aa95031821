//! Runs the validating policies.
//!
//! Follows `pkg/admission/plugin/policy/validating/dispatcher.go` and `validator.go` of kubernetes/apiserver v1.34.

mod culprit;
mod verdicts;

pub use culprit::Segment;
use verdicts::Verdicts;

use super::context::{Context, PolicyError};
use super::evaluate::Run;
use super::select::{Invocation, Selected, select};
use super::{Bindings, Check, Decision, Event, Interrupted, Outcome, Step, shadow};
use crate::engine::policy::{Action, ExceptionAction, FailurePolicy, Phase, Reason, Validation};

pub const FAILURE_ANNOTATION: &str = "validation.policy.admission.k8s.io/validation_failure";
const MAX_MESSAGE_BYTES: usize = 5 << 10;

pub fn validate<'a>(context: &'a Context<'a>) -> Result<Decision<'a>, Interrupted> {
    let object = context.request.object;
    let mut verdicts = Verdicts::new(context.engine.cluster.catalog().emulation());
    let enforces = matches!(context.engine.selection.bindings, Bindings::All | Bindings::Enforced);
    for selected in if enforces { select(context, Phase::Validating, object, false)? } else { &[] } {
        match *selected {
            // This denies whatever the binding's actions are.
            Selected::Misconfigured { policy, binding, message, exception }
                if policy.failure_policy == FailurePolicy::Fail =>
            {
                verdicts.act(Action::Deny, exception, policy, binding, &Failure::error(0, message.to_owned()));
            }
            Selected::Misconfigured { .. } => {}
            Selected::Run(ref invocation @ Invocation { policy, binding, params, .. }) => {
                context.tell(policy, Event::Started { binding: Some(binding), params, is_second_pass: false });
                context.tell(policy, Event::Finished(run(context, invocation, &mut verdicts)?));
                context.check_limits()?;
            }
        }
    }
    let rehearse = |context, invocation| run(context, invocation, &mut Verdicts::default());
    let runs_shadow = context.engine.runs_shadow(Phase::Validating);
    let unfinished = runs_shadow.then(|| shadow::run_all(context, Phase::Validating, rehearse)).flatten();
    let audit_annotations = verdicts.audit_annotations().collect();
    Ok(Decision {
        object,
        denial: verdicts.denial,
        warnings: verdicts.warnings.finish(),
        audit_annotations,
        unfinished,
    })
}

fn run<'a>(
    context: &'a Context<'a>,
    invocation: &'a Invocation<'a>,
    verdicts: &mut Verdicts,
) -> Result<Outcome, Interrupted> {
    let (policy, object) = (invocation.policy, context.request.object);
    let exception = context.exception(policy, object)?;
    exception.into_iter().for_each(|exception| context.tell(policy, Event::Excepted(exception)));
    let is_skipped = exception.is_some_and(|exception| exception.action == ExceptionAction::Skip);
    if is_skipped && !context.engine.observer.wants_excepted() {
        return Run::skipped(context, invocation, object);
    }
    let findings = match evaluate(context, invocation) {
        Ok(Some(findings)) => findings,
        Ok(None) => return Ok(Outcome::NotMatched),
        Err(fault) => {
            Findings { failures: vec![Failure::error(0, context.report(policy, None, fault)?)], ..Findings::default() }
        }
    };
    Ok(if is_skipped { Outcome::Excepted } else { verdicts.take(invocation, exception, findings) })
}

/// A validation that did not hold.
struct Failure {
    index: usize,
    reason: Reason,
    message: String,
    is_error: bool,
}

impl Failure {
    fn error(index: usize, message: String) -> Self {
        Self { index, reason: Reason::Invalid, message, is_error: true }
    }
}

/// What one run found.
#[derive(Default)]
struct Findings<'a> {
    failures: Vec<Failure>,
    /// Each key with its value, or with the error that took its place.
    annotations: Vec<(&'a str, Result<&'a str, String>)>,
}

/// Keeps an expression's own error as its result. Any other fault ends the run.
fn contained<T>(result: Result<T, PolicyError>) -> Result<Result<T, String>, PolicyError> {
    match result {
        Err(PolicyError::Failed(message)) => Ok(Err(message)),
        other => other.map(Ok),
    }
}

/// `None` if a match condition is false.
fn evaluate<'a>(context: &'a Context<'a>, invocation: &'a Invocation<'a>) -> Result<Option<Findings<'a>>, PolicyError> {
    let (policy, object) = (invocation.policy, context.request.object);
    let run = Run::start(context, invocation)?;
    if !run.conditions_hold(object)? {
        return Ok(None);
    }
    let namespace = run.namespace()?;
    let mut evaluator = run.main_evaluator(object, namespace);
    let results = policy.validations.iter().map(|validation| contained(evaluator.bool(&validation.expression)));
    let results = results.collect::<Result<Vec<_>, _>>()?;

    // Every message is computed, needed or not, from what is left of the same budget.
    let mut evaluator = run.message_evaluator(object, namespace, &evaluator);
    let messages = policy.validations.iter().map(|validation| match &validation.message_expression {
        Some(expression) => Ok(contained(evaluator.text(expression))?.ok().flatten()),
        None => Ok(None),
    });
    let messages = match messages.collect::<Result<Vec<_>, PolicyError>>() {
        Ok(messages) => Ok(messages),
        Err(fault) => Err(format!("failed messageExpression: {}", fault.into_message()?)),
    };

    let mut findings = Findings::default();
    for (index, (validation, result)) in policy.validations.iter().zip(results).enumerate() {
        match result.and_then(|holds| Ok((holds, messages.as_ref()?.get(index).copied().flatten()))) {
            Ok((holds, computed)) => {
                context.tell(policy, Event::Checked { check: Check::Validation(index), holds });
                if !holds {
                    let message = message_of(validation, computed);
                    let field = context.engine.observer.wants_fields().then(|| {
                        let holds =
                            &mut |object| run.main_evaluator(object, namespace).bool(&validation.expression).ok();
                        let text = &validation.expression.program.source_with(&policy.variable_programs);
                        culprit::Search { arena: context.arena, text, holds, tries: 0 }.run(object)
                    });
                    context
                        .tell(policy, Event::Violated { index, message: &message, field: &field.unwrap_or_default() });
                    findings.failures.push(Failure { index, reason: validation.reason, message, is_error: false });
                }
            }
            Err(message) => {
                context.tell(policy, Event::Failed { step: Some(Step::Validation(index)), message: &message });
                findings.failures.push(Failure::error(index, message));
            }
        }
    }

    let mut evaluator = run.annotation_evaluator(object, namespace);
    for (index, annotation) in policy.audit_annotations.iter().enumerate() {
        let value = contained(evaluator.text(&annotation.expression))?.map(|value| value.unwrap_or_default().trim());
        if let Err(message) = &value {
            context.tell(policy, Event::Failed { step: Some(Step::AuditAnnotation(index)), message });
        }
        findings.annotations.push((&annotation.name, value));
    }
    Ok(Some(findings))
}

fn message_of(validation: &Validation, computed: Option<&str>) -> String {
    let is_usable = |text: &&str| !text.is_empty() && text.len() <= MAX_MESSAGE_BYTES && !text.contains('\n');
    computed.map(str::trim).filter(is_usable).map_or_else(|| validation.fixed_message(), str::to_owned)
}

impl Validation {
    /// What is said if there is no `messageExpression`, or its result cannot be used.
    pub fn fixed_message(&self) -> String {
        match &self.message {
            Some(message) => message.trim().to_owned(),
            None => format!("failed expression: {}", self.expression.text.trim()),
        }
    }
}
