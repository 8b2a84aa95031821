//! Works out what a policy's expressions do, without an object to run them on.
//!
//! It evaluates the policy once for each kind and operation that it matches, so `object.kind` and `request.operation`
//! are constants, and a branch for another kind is never entered. All else in the inputs is unknown, but typed by
//! the schema. A value is a set of cases, each with the condition under which it holds, and so is each way to fail.
//! A guard adds to those conditions; a failure whose condition is still possible at the end is a fault.

mod call;
mod expression;
mod fault;
mod footprint;
mod mutation;
mod run;
mod spot;
mod state;
mod summary;
mod weigh;

use std::cell::RefCell;
use std::rc::Rc;

pub use call::{Call, Operand};
use expression::Evaluator;
pub use fault::{Fault, Mend, Problem};
use foldhash::{HashMap, HashSet};
pub use footprint::{Constant, Footprint, Path, Read, Segment, Write, is_identifier};
pub use spot::Spot;
pub use state::Premise;
use state::{Context, Defaults, Expression, Logic, Params};
use summary::Summary;

use super::requests::{self, Request};
use crate::cel::ast::Ast;
use crate::cel::{self, Purpose};
use crate::document::input::Object;
use crate::document::yaml::Text;
use crate::engine::policy::{ParamChoice, PatchType, Policy};
use crate::kubernetes::schema::Catalog;

/// The effort that one policy may take over all its requests.
const MAX_EFFORT: usize = 5_000_000;

pub struct Analysis<'s> {
    pub policy: &'s Policy,
    /// The variables come first, in order.
    pub expressions: Vec<Expression<'s>>,
    pub faults: Vec<Fault<'s>>,
    /// One for each sort of request that can pass the match conditions.
    pub footprints: Vec<Footprint<'s>>,
    /// Over all the requests.
    pub calls: Vec<Call<'s>>,
    pub params: Params<'s>,
    /// The sorts of request that its rules and selectors let in.
    pub requests: Vec<Request<'s>>,
    /// False if the expressions were too intricate to follow for every request.
    pub is_complete: bool,
}

/// Holds what policies share.
pub struct Analyser<'s> {
    catalog: &'s Catalog,
    by_kind: HashMap<(&'s str, &'s str), Vec<&'s Object>>,
    defaults: Defaults,
    parsed: RefCell<HashMap<String, Option<Rc<Ast>>>>,
}

impl<'s> Analyser<'s> {
    pub fn new(catalog: &'s Catalog, objects: &[&'s Object]) -> Self {
        let mut by_kind = HashMap::<_, Vec<_>>::default();
        for &object in objects {
            by_kind.entry((object.api_version(), object.kind())).or_default().push(object);
        }
        Self { catalog, by_kind, defaults: Defaults::default(), parsed: RefCell::default() }
    }

    pub fn analyse(&self, policy: &'s Policy) -> Analysis<'s> {
        let (faults, footprints, calls) = Default::default();
        let (expressions, params) = (self.expressions(policy), self.params(policy));
        // An invalid policy lacks its faulty parts, and they may be the guards of the rest.
        let requests = if policy.is_valid { requests::reaching(self.catalog, policy) } else { Vec::new() };
        let blank = Analysis { policy, expressions, faults, footprints, calls, params, requests, is_complete: false };
        let (mut observations, mut sound) = (Vec::new(), HashSet::default());
        let (mut footprints, mut calls, mut effort) = (Vec::new(), Vec::new(), 0);
        for &request in &blank.requests {
            let logic = Logic::default();
            let mut eval = Evaluator::new(self.context(&blank, request, Premise::None), &logic);
            let outcome = run::run(&mut eval);
            if logic.is_exhausted() || effort + logic.effort() > MAX_EFFORT {
                // A field may be known to a kind that was not reached, so nothing that was found can be trusted.
                return blank;
            }
            let summary = Summary { eval: &eval, expressions: &blank.expressions, request };
            footprints.extend(outcome.as_ref().map(|outcome| summary.footprint(outcome)));
            calls.extend(summary.calls(outcome.as_ref()));
            effort += logic.effort();
            sound.extend(eval.notes.sound);
            observations.extend(eval.notes.observations.into_iter().map(|observation| (request, observation)));
        }
        let faults = weigh::faults(observations, &sound, &blank.expressions);
        Analysis { faults, footprints, calls, is_complete: true, ..blank }
    }

    /// What an analysed policy would do to a request, given a premise. None if it cannot match, or is too intricate.
    pub fn suppose(&self, analysis: &Analysis<'s>, request: Request<'s>, premise: Premise) -> Option<Footprint<'s>> {
        let logic = Logic::default();
        let mut eval = Evaluator::new(self.context(analysis, request, premise), &logic);
        let outcome = run::run(&mut eval).filter(|_| !logic.is_exhausted())?;
        Some(Summary { eval: &eval, expressions: &analysis.expressions, request }.footprint(&outcome))
    }

    fn context<'a>(&'a self, analysis: &'a Analysis<'s>, request: Request<'s>, premise: Premise) -> Context<'a> {
        let Analysis { policy, expressions, params, .. } = analysis;
        Context { catalog: self.catalog, defaults: &self.defaults, policy, expressions, params, request, premise }
    }

    fn expressions(&self, policy: &'s Policy) -> Vec<Expression<'s>> {
        let of = |text: &'s Text, purpose| {
            let mut parsed = self.parsed.borrow_mut();
            let ast = parsed.entry(text.to_string()).or_insert_with(|| cel::parse(text).ok().map(Rc::new)).clone();
            Expression { text, purpose, ast, has_fallback: false }
        };
        let mut all: Vec<_> = policy.variables.iter().map(|it| of(&it.text, Purpose::Variable)).collect();
        all.extend(policy.conditions.iter().map(|it| of(&it.expression.text, Purpose::MatchCondition)));
        all.extend(policy.mutations.iter().map(|it| match it.patch_type {
            PatchType::ApplyConfiguration => of(&it.expression.text, Purpose::ApplyConfiguration),
            PatchType::JsonPatch => of(&it.expression.text, Purpose::JsonPatch),
        }));
        for validation in &policy.validations {
            all.push(of(&validation.expression.text, Purpose::Validation));
            let message = validation.message_expression.as_ref().map(|it| of(&it.text, Purpose::MessageExpression));
            all.extend(message.map(|message| Expression { has_fallback: validation.message.is_some(), ..message }));
        }
        all.extend(policy.audit_annotations.iter().map(|it| of(&it.expression.text, Purpose::AuditAnnotation)));
        all
    }

    fn params(&self, policy: &'s Policy) -> Params<'s> {
        let name = policy.param_kind.as_ref().map(|it| (it.api_version.as_str(), it.kind.as_str()));
        let is_chosen = |object: &&&Object| {
            let label = |key: &str| object.node.get("metadata")?.get("labels")?.get(key)?.as_str();
            policy.bindings.iter().filter_map(|binding| binding.param_ref.as_ref()).any(|reference| {
                let is_near = reference.namespace.as_ref().is_none_or(|it| ["", it].contains(&object.namespace()));
                is_near
                    && match &reference.choice {
                        ParamChoice::Name(name) => name == object.name(),
                        ParamChoice::Selector(selector) => {
                            selector.requirements.iter().all(|it| it.admits(label(&it.key)))
                        }
                    }
            })
        };
        let candidates = name.and_then(|name| self.by_kind.get(&name)).into_iter().flatten();
        Params {
            kind: name.and_then(|(api_version, kind)| self.catalog.kind(api_version, kind)).map(|kind| &**kind),
            given: candidates.filter(is_chosen).map(|object| &object.node).collect(),
            may_be_null: policy.bindings.iter().any(|binding| binding.param_ref.is_none()),
        }
    }
}
