//! Runs the mutating policies: a first pass, and a second if the first changed anything.

use super::context::{Context, Fault};
use super::evaluate::Run;
use super::select::{Invocation, Selected, select};
use super::{Decision, Denial, Event, Interrupted, Outcome, Step};
use crate::patch::{self, PatchError};
use crate::policy::{Binding, FailurePolicy, Mutation, PatchType, Phase, Policy, Reason};
use crate::schema::{Edit, Kind, Schema};
use crate::value::Value;

pub fn mutate<'a>(
    context: &'a Context<'a>,
    between_passes: &dyn Fn(Value<'a>) -> Value<'a>,
) -> Result<Decision<'a>, Interrupted> {
    let original = context.request.object;
    let mut mutator = Mutator {
        context,
        object: original,
        has_changed: false,
        may_not_conform: false,
        reinvocable: Vec::new(),
        failures: Vec::new(),
    };
    let mut result = mutator.pass(false);
    // If nothing changed, the second pass would only repeat the first.
    if result.is_ok() && mutator.has_changed {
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

enum MutationError {
    Fault(Fault),
    /// A JSON Patch left something that is not an object of its kind. No failure policy ignores that.
    Undecodable(String),
}

impl<E: Into<Fault>> From<E> for MutationError {
    fn from(error: E) -> Self {
        Self::Fault(error.into())
    }
}

/// What tells one run from another across passes: the policy, the binding, and the params' namespace and name.
type RunKey<'a> = (usize, &'a str, &'a str, &'a str);

fn key_of<'a>(Invocation { policy, binding, params, .. }: Invocation<'a>) -> RunKey<'a> {
    (policy.index, &binding.name, params.text_at(&["metadata", "namespace"]), params.text_at(&["metadata", "name"]))
}

struct Mutator<'a> {
    context: &'a Context<'a>,
    object: Value<'a>,
    has_changed: bool,
    /// Whether a JSON Patch has changed a custom resource, which nothing holds against its schema yet.
    may_not_conform: bool,
    /// The `IfNeeded` runs of the first pass.
    reinvocable: Vec<RunKey<'a>>,
    failures: Vec<(Reason, String)>,
}

impl<'a> Mutator<'a> {
    fn pass(&mut self, is_second: bool) -> Result<(), Halt> {
        let (context, before) = (self.context, self.object);
        let selected = select(context, Phase::Mutating, before)?;
        for selected in selected {
            if let Selected::Misconfigured { policy, binding, message } = *selected {
                self.fail(policy, binding, Reason::Forbidden, message);
            }
        }
        for selected in selected {
            if let Selected::Run(invocation @ Invocation { policy, binding, params, .. }) = *selected {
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
        let name = context.request.kind;
        if !self.object.same(before)
            && let Ok(Some(kind)) = context.engine.world.kind(name.group, name.version, name.kind)
        {
            self.object = kind.round_trip(context.arena, self.object);
        }
        self.reinvocable.sort_unstable();
        Ok(())
    }

    fn run(&mut self, invocation: Invocation<'a>, is_second_pass: bool) -> Result<Outcome, Halt> {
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
        if policy.is_reinvocable && !is_second_pass {
            self.reinvocable.push(key_of(invocation));
        }
        let mut outcome = Outcome::Unchanged;
        for (index, mutation) in policy.mutations.iter().enumerate().filter(|_| !context.request.object.is_null()) {
            let before = self.object;
            match self.apply(&run, mutation) {
                Ok(after) => {
                    context.tell(policy, Event::Mutated { index, before, after });
                    if after != before {
                        (self.object, self.has_changed) = (after, true);
                        outcome = outcome.max(Outcome::Mutated);
                    }
                }
                Err(MutationError::Fault(fault)) => {
                    self.report(invocation, Some(Step::Mutation(index)), fault)?;
                    outcome = Outcome::Error;
                }
                Err(MutationError::Undecodable(message)) => {
                    context.tell(policy, Event::Failed { step: Some(Step::Mutation(index)), message: &message });
                    return Err(Halt::Denied(Denial::error(Reason::InternalError, message)));
                }
            }
            context.check_limits()?;
        }
        Ok(outcome)
    }

    /// The object after one mutation, with its defaults.
    fn apply(&mut self, run: &Run<'a>, mutation: &'a Mutation) -> Result<Value<'a>, MutationError> {
        let (context, arena) = (self.context, self.context.arena);
        let kind = context.kind_in(run.view)?;
        let before = context.object_in(run.view, self.object);
        let mut evaluator = run.main_evaluator(self.object)?;
        let after = match mutation.patch_type {
            PatchType::ApplyConfiguration => {
                let configuration = evaluator.apply_configuration(&mutation.expression)?;
                let merged =
                    self.merge(kind, before, configuration).map_err(|fault| fault.prefixed("error applying patch"))?;
                let normalized =
                    kind.map_or(Ok(merged), |kind| kind.normalize(arena, before, merged, Edit::ApplyConfiguration));
                normalized.map_err(|error| Fault::Failed(error.to_string()))?
            }
            PatchType::JsonPatch => {
                let operations = evaluator.json_patch(&mutation.expression)?;
                let patched = patch::apply_operations(arena, before, operations)
                    .map_err(|error| failed(error).prefixed("JSON Patch"))?;
                self.may_not_conform |= kind.is_some_and(Kind::is_custom);
                match kind {
                    Some(kind) => {
                        kind.normalize(arena, before, patched, Edit::JsonPatch).map_err(|error| error.to_string())
                    }
                    None if patched.as_map().is_some() => Ok(patched),
                    None => Err("the patched document is not an object".to_owned()),
                }
                .map_err(MutationError::Undecodable)?
            }
        };
        Ok(context.object_out_of(run.view, after))
    }

    fn merge(&self, kind: Option<&'a Kind>, object: Value<'a>, configuration: Value<'a>) -> Result<Value<'a>, Fault> {
        let arena = self.context.arena;
        // The API server overwrites these two with the object's own.
        let configuration = configuration.without(arena, &["apiVersion"]).without(arena, &["kind"]);
        let Some(kind) = kind else { return self.merge_without_schema(object, configuration) };
        if kind.plural.is_empty() {
            return Err(Fault::Failed(format!(
                "failed to convert patch object to typed object: no corresponding type for {kind}"
            )));
        }
        let merged = patch::apply_configuration(arena, kind.schema(), object, configuration).map_err(failed)?;
        // What did not conform when it arrived is from a newer cluster, not from a policy.
        if self.may_not_conform && patch::check_live_object(arena, kind.schema(), self.context.request.object).is_ok() {
            patch::check_live_object(arena, kind.schema(), object).map_err(failed)?;
        }
        Ok(merged)
    }

    /// Metadata and maps merge alike in every kind. How a list merges only its schema can say.
    fn merge_without_schema(&self, object: Value<'a>, configuration: Value<'a>) -> Result<Value<'a>, Fault> {
        fn holds_list(value: Value<'_>) -> bool {
            value.as_list().is_some() || value.entries().iter().any(|entry| holds_list(entry.1))
        }
        let Context { arena, engine, request, .. } = self.context;
        let body = configuration.without(arena, &["metadata"]);
        let merged = patch::apply_configuration(arena, Schema::any(), object, body).map_err(failed)?;
        if holds_list(body) {
            let kind = request.kind.kind;
            return Err(Fault::Failed(format!(
                "merging a list into a {kind} needs its schema: give celadon the CustomResourceDefinition"
            )));
        }
        let metadata = Value::map(arena, configuration.get("metadata").map(|metadata| ("metadata", metadata)));
        let any_built_in =
            engine.world.catalog().kind("v1", "ConfigMap").map_or_else(Schema::any, |kind| kind.schema());
        patch::apply_configuration(arena, any_built_in, merged, metadata).map_err(failed)
    }

    fn report(
        &mut self,
        Invocation { policy, binding, .. }: Invocation<'a>,
        step: Option<Step>,
        fault: Fault,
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

fn failed(error: PatchError) -> Fault {
    Fault::Failed(error.to_string())
}
