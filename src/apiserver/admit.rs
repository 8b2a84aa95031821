//! Takes a request through the API server's steps, in its order: plugins and mutating policies, preparing for
//! storage, validation, and then plugins and validating policies.
//!
//! Follows `staging/src/k8s.io/apiserver/pkg/endpoints/handlers/create.go` and `update.go` of Kubernetes v1.34.

use std::cell::RefCell;

use super::blame::History;
use super::plugins::Notes;
use super::storage::Disabled;
use super::validation::ErrorKind;
use super::verdict::refusal;
use super::{Cause, Dropped, Stage, Submitted, Verdict, Write, managed_fields, validation};
use crate::document::value::{Arena, Value};
use crate::engine::admission::{Decision, Engine, Interrupted, Request};
use crate::engine::policy::Operation;
use crate::kubernetes::schema::Kind;

/// What the policies decide. The decision holds the object as mutation left it.
pub fn admit<'a>(engine: Engine<'a>, arena: &'a Arena, submitted: &Submitted<'a>) -> Result<Decision<'a>, Interrupted> {
    Ok(Chain::new(engine, arena, submitted).run()?.decision)
}

/// What the policies decide, and what the API server itself would say.
pub fn judge<'a>(engine: Engine<'a>, arena: &'a Arena, submitted: &Submitted<'a>) -> Result<Verdict<'a>, Interrupted> {
    let chain = Chain::new(engine, arena, submitted);
    let Outcome { decision, prepared, disabled, second_pass } = chain.run()?;
    if submitted.is_stored {
        return Ok(Verdict::of_policies(decision));
    }
    let mut notes = submitted.first_pass.clone();
    notes.merge(second_pass);
    if let Some(prepared) = prepared {
        chain.validate(prepared, &mut notes);
    }
    let Notes { mut causes, warnings, assumptions, .. } = notes;
    let is_mutated = !decision.object.same(submitted.request.object);
    let was_valid = causes.is_empty() || is_mutated && chain.blame(&mut causes)?;
    causes.splice(..0, submitted.remarks.iter().map(|remark| Cause::unknown_field(&remark.path)));
    let is_named = causes.first().is_some_and(|cause| cause.stage >= Stage::Validation);
    let refusal = refusal(&submitted.request, prepared.filter(|_| is_named).unwrap_or(decision.object), &causes);
    let emulation = engine.cluster.catalog().emulation();
    let mut dropped = submitted.dropped.clone();
    dropped.extend(chain.kind.map(|kind| Dropped::of_gates(disabled, kind, emulation)).unwrap_or_default());
    Ok(Verdict { decision, prepared, invalid: causes, refusal, warnings, assumptions, dropped, was_valid })
}

struct Chain<'s, 'a> {
    engine: Engine<'a>,
    arena: &'a Arena,
    submitted: &'s Submitted<'a>,
    /// With a stand-in for `managedFields`, if the API server would have added them.
    request: Request<'a>,
    /// Present for a create or an update of a known kind.
    kind: Option<&'a Kind>,
}

struct Outcome<'a> {
    decision: Decision<'a>,
    /// As it would be stored; absent if mutation was refused.
    prepared: Option<Value<'a>>,
    disabled: Vec<Disabled>,
    /// What the plugins said between the two passes of mutation.
    second_pass: Notes,
}

impl<'s, 'a> Chain<'s, 'a> {
    fn new(engine: Engine<'a>, arena: &'a Arena, submitted: &'s Submitted<'a>) -> Self {
        let given = submitted.request;
        let request = submitted.is_manifest.then(|| managed_fields::add(arena, given)).flatten().unwrap_or(given);
        let is_write = matches!(given.target.operation, Operation::Create | Operation::Update);
        let kind = engine.cluster.catalog().group_version_kind(given.kind.group, given.kind.version, given.kind.kind);
        Self { engine, arena, submitted, request, kind: kind.filter(|_| is_write).map(|kind| &**kind) }
    }

    fn run(&self) -> Result<Outcome<'a>, Interrupted> {
        let (mut request, given) = (self.request, self.submitted.request.object);
        if self.submitted.is_stored {
            let decision = self.engine.validate(self.arena, &request)?;
            return Ok(Outcome {
                decision,
                prepared: Some(given),
                disabled: Vec::new(),
                second_pass: Notes::default(),
            });
        }
        let (mutated, second_pass) = self.mutate(self.engine)?;
        let object = match mutated.object {
            object if object.same(request.object) => given,
            object if request.object.same(given) => object,
            object => managed_fields::remove(self.arena, object),
        };
        if !mutated.is_allowed() && !self.submitted.keeps_going {
            return Ok(Outcome {
                decision: Decision { object, ..mutated },
                prepared: None,
                disabled: Vec::new(),
                second_pass,
            });
        }
        let disabled;
        (request.object, disabled) = self.prepare(mutated.object);
        let validated = self.engine.validate(self.arena, &request)?;
        let decision = Decision { object, denial: mutated.denial.or(validated.denial), ..validated };
        Ok(Outcome { decision, prepared: Some(request.object), disabled, second_pass })
    }

    /// The plugins run again before the second pass, so a container that a policy adds gets the token too.
    fn mutate(&self, engine: Engine<'a>) -> Result<(Decision<'a>, Notes), Interrupted> {
        let notes = RefCell::default();
        let plugins = |object| self.reinvoke_plugins(object, &mut notes.borrow_mut());
        Ok((engine.mutate_around(self.arena, &self.request, &plugins)?, notes.take()))
    }

    fn reinvoke_plugins(&self, object: Value<'a>, notes: &mut Notes) -> Value<'a> {
        self.submitted.plugins.map_or(object, |plugins| plugins.mutate(object, notes))
    }

    fn prepare(&self, object: Value<'a>) -> (Value<'a>, Vec<Disabled>) {
        let (target, old, user) = (self.request.target, self.request.old_object, self.request.user_info());
        let write = Write { namespace: target.namespace, subresource: target.subresource, old, user };
        self.kind.map_or((object, Vec::new()), |kind| kind.prepare_noting(self.arena, object, &write))
    }

    fn validate(&self, prepared: Value<'a>, notes: &mut Notes) {
        let (old, subresource) = (self.request.old_object, self.request.target.subresource);
        let errors = match self.kind {
            Some(kind) => validation::validate(kind, prepared, old, subresource),
            None if prepared.is_null() || !subresource.is_empty() => return,
            None => validation::validate_metadata(prepared),
        };
        for error in errors {
            match error.kind {
                ErrorKind::Unchecked => notes.assume(error.to_string()),
                _ => notes.causes.push(Cause::invalid(Stage::Validation, error)),
            }
        }
        if let Some(plugins) = self.submitted.plugins {
            plugins.validate(prepared, notes);
        }
    }

    /// Tells whether the object was valid before mutation. The engine is pure, so the mutations are simply run
    /// again under observation, and a valid object pays nothing for this.
    fn blame(&self, causes: &mut [Cause]) -> Result<bool, Interrupted> {
        let judge = |object, mut notes: Notes| {
            self.validate(self.prepare(object).0, &mut notes);
            notes.causes
        };
        let original = judge(self.request.object, self.submitted.first_pass.clone());
        if *causes == *original {
            return Ok(false);
        }
        let history = History::new(self.arena);
        let (arena, plugins) = (self.arena, self.submitted.plugins);
        let between = |object| plugins.map_or(object, |plugins| plugins.mutate(object, &mut Notes::default()));
        Engine { observer: &history, ..self.engine }.mutate_around(arena, &self.request, &between)?;
        history.assign(causes, &original, |object| {
            let mut notes = Notes::default();
            judge(self.reinvoke_plugins(object, &mut notes), notes)
        });
        Ok(original.is_empty())
    }
}
