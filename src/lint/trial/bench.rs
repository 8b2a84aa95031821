//! Runs one policy's mutations on one object, whatever its selectors say, and validates the result.

use std::cell::Cell;

use super::sample::Editor;
use crate::apiserver::validation::{ErrorKind, FieldError, validate};
use crate::apiserver::{Bundle, Submission, Write, submit};
use crate::cel::{Evaluation, Input, Inputs, Limits, POLICY_BUDGET, PatchOperation};
use crate::document::value::{Arena, Value};
use crate::engine::admission::{Engine, Request};
use crate::engine::cluster_state::ClusterState;
use crate::engine::policy::{Mutation, PatchType};
use crate::kubernetes::patch::{self, Allowance, Configuration};
use crate::kubernetes::rbac::User;
use crate::kubernetes::schema::{Edit, Kind, Schema};
use crate::lint::flow::{Analysis, Constant, Path};

const LIMITS: Limits = Limits { deadline: None, arena_bytes: 128 << 20 };
/// What one run counts for, beside the cost of its expressions.
const COST_OF_A_RUN: u64 = 5_000;

#[derive(Clone, Copy)]
pub struct Bench<'a> {
    pub arena: &'a Arena,
    pub bundle: &'a Bundle,
    pub analysis: &'a Analysis<'a>,
    pub kind: &'a Kind,
    pub witness: &'a [(Path, Option<Constant>)],
    pub user: User<'a>,
    pub conditions: Conditions,
    /// In CEL's units. Once it is spent, nothing more is run.
    pub budget: &'a Cell<u64>,
}

/// The match conditions that must hold. The others are taken on trust.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Conditions {
    All,
    AboutTheObject,
    None,
}

impl<'a> Bench<'a> {
    /// A value with what the witness wants of this input.
    pub fn witnessed(self, input: Input, schema: Schema<'a>, value: Value<'a>) -> Value<'a> {
        let wanted = self.witness.iter().filter(|(path, _)| path.input == input && !path.segments.is_empty());
        let editor = Editor { arena: self.arena, schema };
        wanted.fold(value, |value, (path, constant)| editor.ensure(value, &path.segments, constant.as_ref()))
    }

    pub fn has_budget(self) -> bool {
        self.budget.get() >= COST_OF_A_RUN
    }

    /// `old` is null for a create.
    pub fn request(self, object: Value<'a>, old: Value<'a>) -> Option<Request<'a>> {
        self.budget.set(self.budget.get().checked_sub(COST_OF_A_RUN)?);
        let how = Submission { user: self.user, old, ..Submission::default() };
        Some(submit(self.arena, &self.bundle.cluster, object, &how).ok()?.request)
    }

    /// What the policy makes of an object. None if it does not match, or fails, which other rules report.
    pub fn mutate(self, request: &Request<'a>, object: Value<'a>) -> Option<Value<'a>> {
        let (policy, inputs) = (self.analysis.policy, self.inputs(request)?);
        for program in policy.conditions.iter().map(|condition| &condition.expression.program) {
            let counts = match self.conditions {
                Conditions::All => true,
                Conditions::AboutTheObject => program.reads(Input::Object),
                Conditions::None => false,
            };
            if counts && !self.evaluate(Inputs { object, ..inputs }, |it| it.holds(program).ok())? {
                return None;
            }
        }
        policy.mutations.iter().try_fold(object, |object, mutation| self.apply(mutation, Inputs { object, ..inputs }))
    }

    pub fn errors(self, request: &Request<'a>, object: Value<'a>, old: Value<'a>) -> Vec<FieldError> {
        let write = Write { namespace: request.target.namespace, subresource: "", old, user: request.user_info() };
        let mut errors = validate(self.kind, self.kind.prepare(self.arena, object, &write), old, "");
        errors.retain(|error| error.kind != ErrorKind::Unchecked);
        errors
    }

    fn inputs(self, request: &Request<'a>) -> Option<Inputs<'a, 'a>> {
        let (cluster, params) = (&self.bundle.cluster, &self.analysis.params);
        let params = match params.given.first() {
            Some(given) => given.to_value(self.arena),
            None => self.witnessed(Input::Params, params.kind.map_or(Schema::any(), Kind::schema), Value::EMPTY_MAP),
        };
        let engine = Engine::new(&self.bundle.admission, cluster);
        let inputs = engine.inputs(self.arena, request, params, &self.analysis.policy.variable_programs).ok()?;
        let namespace = cluster.catalog().kind("v1", "Namespace")?.schema();
        Some(Inputs {
            request: self.witnessed(Input::Request, Schema::any(), inputs.request),
            namespace_object: self.witnessed(Input::NamespaceObject, namespace, inputs.namespace_object),
            ..inputs
        })
    }

    fn evaluate<T>(self, inputs: Inputs<'a, 'a>, run: impl FnOnce(&mut Evaluation<'a, 'a>) -> Option<T>) -> Option<T> {
        let mut evaluation = Evaluation::new(self.arena, inputs, self.budget.get().min(POLICY_BUDGET), LIMITS);
        let result = run(&mut evaluation);
        self.budget.set(self.budget.get().saturating_sub(evaluation.cost()));
        result
    }

    fn apply(self, mutation: &'a Mutation, inputs: Inputs<'a, 'a>) -> Option<Value<'a>> {
        let (arena, object, program) = (self.arena, inputs.object, &mutation.expression.program);
        let mut allowance = Allowance::default();
        let (changed, edit) = match mutation.patch_type {
            PatchType::JsonPatch => {
                let operations = self.evaluate(inputs, |it| it.json_patch_operations(program).ok())?.iter();
                let operations = operations.map(|&PatchOperation { op, path, from, value }| patch::Operation {
                    op,
                    path,
                    from,
                    value,
                });
                (patch::apply_operations(arena, object, operations, &mut allowance), Edit::JsonPatch)
            }
            PatchType::ApplyConfiguration => {
                let (value, holds_cel_null) = self.evaluate(inputs, |it| it.apply_configuration(program).ok())?;
                let configuration = Configuration { value, holds_cel_null };
                (
                    patch::apply_configuration(arena, self.kind.schema(), object, configuration, &mut allowance),
                    Edit::ApplyConfiguration,
                )
            }
        };
        self.budget.set(self.budget.get().saturating_sub(allowance.spent() as u64));
        self.kind.normalize(arena, object, changed.ok()?, edit).ok()
    }
}
