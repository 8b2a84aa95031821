//! Runs the mutating policies: a first pass, and a second if the first changed anything.
//!
//! It follows `staging/src/k8s.io/apiserver/pkg/admission/plugin/policy/mutating/dispatcher.go` in Kubernetes v1.34.

use super::context::{Context, MutationError, PolicyError};
use super::evaluate::Run;
use super::patcher::Patcher;
use super::select::{Invocation, Selected, select};
use super::{Bindings, Decision, Denial, Engine, Event, Interrupted, Outcome, Passes, Step, shadow};
use crate::document::value::Value;
use crate::engine::policy::{Binding, FailurePolicy, Phase, Policy, Reason};

pub fn mutate<'a>(
    context: &'a Context<'a>,
    between_passes: &dyn Fn(Value<'a>) -> Value<'a>,
) -> Result<Decision<'a>, Interrupted> {
    let (original, Engine { selection, .. }) = (context.request.object, context.engine);
    if selection.bindings == Bindings::Shadow {
        return only_shadow(context);
    }
    let mut mutator = Mutator::new(context, original);
    mutator.history = context.engine.runs_shadow(Phase::Mutating).then(Vec::new);
    let mut result = mutator.pass(false);
    let history = mutator.history.take();
    // If nothing changed, the second pass would only repeat the first.
    if result.is_ok() && mutator.has_changed && selection.passes != Passes::IfNeeded {
        mutator.object = between_passes(mutator.object);
        result = mutator.pass(true);
    }
    let mut decision = match result {
        Ok(()) => Decision::allowing(mutator.object),
        Err(Halt::Denied(denial)) => Decision { denial: Some(denial), ..Decision::allowing(original) },
        Err(Halt::Interrupted(interrupted)) => return Err(interrupted),
    };
    decision.unfinished = history.and_then(|history| run_shadow(context, &history));
    Ok(decision)
}

/// The object after each run of the first pass, under the policy's index and the binding's name.
type History<'a> = Vec<((usize, &'a str), Value<'a>)>;

/// Each shadow mutation gets the object that it would get if it alone were enforced.
#[cold]
fn run_shadow<'a>(context: &'a Context<'a>, history: &History<'a>) -> Option<Interrupted> {
    shadow::run_all(context, Phase::Mutating, |context, invocation| {
        let place = (invocation.policy.index, invocation.binding.name.as_str());
        let object = history.iter().rfind(|(earlier, _)| *earlier < place).map_or(context.request.object, |it| it.1);
        Mutator::new(context, object).rehearse(invocation)
    })
}

/// Another webhook runs the enforced mutations. Here they only prepare the objects for those in shadow.
#[cold]
fn only_shadow<'a>(context: &'a Context<'a>) -> Result<Decision<'a>, Interrupted> {
    let Context { arena, engine, request, .. } = *context;
    let unheard = arena.alloc(Context::new(Engine { observer: &(), ..engine }, arena, request));
    let mut mutator = Mutator { history: Some(Vec::new()), ..Mutator::new(unheard, request.object) };
    if let Err(Halt::Interrupted(interrupted)) = mutator.pass(false) {
        return Err(interrupted);
    }
    let unfinished = mutator.history.and_then(|history| run_shadow(context, &history));
    Ok(Decision { unfinished, ..Decision::allowing(request.object) })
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
    /// Kept only for shadow bindings.
    history: Option<History<'a>>,
}

impl<'a> Mutator<'a> {
    fn new(context: &'a Context<'a>, object: Value<'a>) -> Self {
        let (reinvocable, failures, history) = Default::default();
        Self { context, object, has_changed: false, patcher: Patcher::new(context), reinvocable, failures, history }
    }

    /// A run whose result is thrown away.
    fn rehearse(mut self, invocation: &'a Invocation<'a>) -> Result<Outcome, Interrupted> {
        match self.run_unless_excepted(invocation, self.context.request.object, false) {
            Ok(outcome) => Ok(outcome),
            Err(Halt::Denied(_)) => Ok(Outcome::Error),
            Err(Halt::Interrupted(interrupted)) => Err(interrupted),
        }
    }

    fn pass(&mut self, is_second: bool) -> Result<(), Halt> {
        let (context, before) = (self.context, self.object);
        let selected = select(context, Phase::Mutating, before, is_second)?;
        for selected in selected {
            if let Selected::Misconfigured { policy, binding, message, .. } = *selected {
                self.fail(policy, binding, Reason::Forbidden, message);
            }
        }
        for selected in selected {
            if let Selected::Run(ref invocation @ Invocation { policy, binding, params, .. }) = *selected {
                context.tell(policy, Event::Started { binding: Some(binding), params, is_second_pass: is_second });
                let outcome = self.run_unless_excepted(invocation, before, is_second);
                if !matches!(outcome, Err(Halt::Interrupted(_))) {
                    context.tell(policy, Event::Finished(*outcome.as_ref().unwrap_or(&Outcome::Error)));
                }
                outcome?;
                if let Some(history) = &mut self.history {
                    history.push(((policy.index, &binding.name), self.object));
                }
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

    #[inline]
    fn run_unless_excepted(
        &mut self,
        invocation: &'a Invocation<'a>,
        selected: Value<'a>,
        is_second_pass: bool,
    ) -> Result<Outcome, Halt> {
        let (context, policy) = (self.context, invocation.policy);
        let Some(exception) = context.exception(policy, selected)? else { return self.run(invocation, is_second_pass) };
        if is_second_pass {
            return Ok(Outcome::NotReinvoked);
        }
        context.tell(policy, Event::Excepted(exception));
        if !context.engine.observer.wants_excepted() {
            return Ok(Run::skipped(context, invocation, self.object)?);
        }
        match Self::new(context, self.object).run(invocation, false) {
            stop @ (Ok(Outcome::NotMatched) | Err(Halt::Interrupted(_))) => stop,
            _ => Ok(Outcome::Excepted),
        }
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
