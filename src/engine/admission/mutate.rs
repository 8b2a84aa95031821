//! Runs the mutating policies: a first pass, and a second if the first changed anything.
//!
//! It follows `staging/src/k8s.io/apiserver/pkg/admission/plugin/policy/mutating/dispatcher.go` in Kubernetes v1.34.

use super::context::{Context, PolicyError};
use super::evaluate::Run;
use super::patcher::{MutationError, Patcher};
use super::select::{Invocation, Passes, Selected, select};
use super::{Decision, Denial, Event, Interrupted, Outcome, Step};
use crate::document::value::Value;
use crate::engine::policy::{Binding, FailurePolicy, Phase, Policy, Reason};

pub fn mutate<'a>(
    context: &'a Context<'a>,
    between_passes: &dyn Fn(Value<'a>) -> Value<'a>,
) -> Result<Decision<'a>, Interrupted> {
    let original = context.request.object;
    let mut mutator = Mutator {
        context,
        object: original,
        has_changed: false,
        patcher: Patcher::new(context),
        reinvocable: Vec::new(),
        failures: Vec::new(),
    };
    let mut result = mutator.pass(false);
    // If nothing changed, the second pass would only repeat the first.
    if result.is_ok() && mutator.has_changed && context.engine.selection.passes != Passes::IfNeeded {
        mutator.object = between_passes(mutator.object);
        result = mutator.pass(true);
    }
    match result {
        Ok(()) => Ok(Decision::allowing(mutator.object)),
        Err(Halt::Denied(denial)) => Ok(Decision { denial: Some(denial), ..Decision::allowing(original) }),
        Err(Halt::Interrupted(interrupted)) => Err(interrupted),
    }
}

enum Halt {
    Denied(Denial),
    Interrupted(Interrupted),
}

impl From<Interrupted> for Halt {
    fn from(interrupted: Interrupted) -> Self {
        Self::Interrupted(interrupted)
    }
}

/// What tells one run from another across passes: the policy, the binding, and the params' namespace and name.
type RunKey<'a> = (usize, &'a str, &'a str, &'a str);

fn key_of<'a>(&Invocation { policy, binding, params, .. }: &Invocation<'a>) -> RunKey<'a> {
    (policy.index, &binding.name, params.text_at(&["metadata", "namespace"]), params.text_at(&["metadata", "name"]))
}

struct Mutator<'a> {
    context: &'a Context<'a>,
    object: Value<'a>,
    has_changed: bool,
    patcher: Patcher<'a>,
    /// The `IfNeeded` runs of the first pass.
    reinvocable: Vec<RunKey<'a>>,
    failures: Vec<(Reason, String)>,
}

impl<'a> Mutator<'a> {
    fn pass(&mut self, is_second: bool) -> Result<(), Halt> {
        let (context, before) = (self.context, self.object);
        let selected = select(context, Phase::Mutating, before, is_second)?;
        for selected in selected {
            if let Selected::Misconfigured { policy, binding, message } = *selected {
                self.fail(policy, binding, Reason::Forbidden, message);
            }
        }
        for selected in selected {
            if let Selected::Run(ref invocation @ Invocation { policy, binding, params, .. }) = *selected {
                context.tell(policy, Event::Started { binding: Some(binding), params, is_second_pass: is_second });
                let outcome = self.run(invocation, is_second);
                if !matches!(outcome, Err(Halt::Interrupted(_))) {
                    context.tell(policy, Event::Finished(*outcome.as_ref().unwrap_or(&Outcome::Error)));
                }
                outcome?;
            }
        }
        let mut failures = self.failures.drain(..);
        if let Some((reason, message)) = failures.next() {
            let other_causes = failures.map(|(_, message)| message).collect();
            return Err(Halt::Denied(Denial {
                code: Reason::Forbidden.code(),
                other_causes,
                ..Denial::error(reason, message)
            }));
        }
        if !self.object.same(before) {
            let restored = self.patcher.restore_type(self.object);
            self.object = restored.map_err(|message| Halt::Denied(Denial::error(Reason::InternalError, message)))?;
            if let Ok(Some(kind)) = context.kind() {
                self.object = kind.round_trip_over(context.arena, before, self.object);
            }
        }
        self.reinvocable.sort_unstable();
        Ok(())
    }

    fn run(&mut self, invocation: &'a Invocation<'a>, is_second_pass: bool) -> Result<Outcome, Halt> {
        let (context, policy) = (self.context, invocation.policy);
        let matched =
            Run::start(context, invocation).and_then(|run| Ok(run.conditions_hold(self.object)?.then_some(run)));
        let run = match matched {
            Ok(Some(run)) => run,
            Ok(None) => return Ok(Outcome::NotMatched),
            Err(fault) => {
                self.report(invocation, None, fault)?;
                return Ok(Outcome::Error);
            }
        };
        if is_second_pass && !(policy.is_reinvocable && self.reinvocable.binary_search(&key_of(invocation)).is_ok()) {
            return Ok(Outcome::NotReinvoked);
        }
        if policy.is_reinvocable && !is_second_pass && context.engine.selection.passes == Passes::Both {
            self.reinvocable.push(key_of(invocation));
        }
        let mut outcome = Outcome::Unchanged;
        for (index, mutation) in policy.mutations.iter().enumerate().filter(|_| !context.request.object.is_null()) {
            let before = self.object;
            match self.patcher.apply(&run, mutation, before) {
                Ok(after) => {
                    context.tell(policy, Event::Mutated { index, before, after });
                    if after != before {
                        (self.object, self.has_changed) = (after, true);
                        outcome = outcome.max(Outcome::Mutated);
                    }
                }
                Err(MutationError::PolicyError(fault)) => {
                    self.report(invocation, Some(Step::Mutation(index)), fault)?;
                    outcome = Outcome::Error;
                }
                Err(MutationError::Fatal(reason, message)) => {
                    context.tell(policy, Event::Failed { step: Some(Step::Mutation(index)), message: &message });
                    return Err(Halt::Denied(Denial::error(reason, message)));
                }
            }
            context.check_limits()?;
        }
        Ok(outcome)
    }

    fn report(
        &mut self,
        &Invocation { policy, binding, .. }: &Invocation<'a>,
        step: Option<Step>,
        fault: PolicyError,
    ) -> Result<(), Interrupted> {
        let message = self.context.report(policy, step, fault)?;
        self.fail(policy, Some(binding), Reason::Invalid, &message);
        Ok(())
    }

    fn fail(&mut self, policy: &Policy, binding: Option<&Binding>, reason: Reason, message: &str) {
        if policy.failure_policy == FailurePolicy::Fail {
            let subject = match binding {
                Some(binding) => format!("'{}' with binding '{}'", policy.name, binding.name),
                None => format!("\"{}\"", policy.name),
            };
            self.failures.push((reason, format!("policy {subject} denied request: {message}")));
        }
    }
}
