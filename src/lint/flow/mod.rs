//! Works out what a policy's expressions do, without an object to run them on.
//!
//! It evaluates the policy once for each kind and operation that it matches, so `object.kind` and `request.operation`
//! are constants, and a branch for another kind is never entered. All else in the inputs is unknown, but typed by
//! the schema. A value is a set of cases, each with the condition under which it holds, and so is each way to fail.
//! A guard adds to those conditions; a failure whose condition is still possible at the end is a fault.

mod expression;
mod fault;
mod footprint;
mod mutation;
mod run;
mod spot;
mod state;

use std::cell::RefCell;
use std::rc::Rc;

use foldhash::{HashMap, HashSet};

use expression::Evaluator;
pub use fault::{Fault, Problem};
pub use footprint::{Footprint, Path, Read, Segment, Write, is_identifier};
use run::Outcome;
pub use spot::Spot;
use state::{Context, Defaults, Expression, Logic, Observation, Params, Site, Verdict};

use super::requests::{self, Request};
use crate::cel::ast::Ast;
use crate::cel::{self, Purpose};
use crate::document::input::Object;
use crate::document::yaml::Text;
use crate::engine::policy::{ParamChoice, PatchType, Policy};
use crate::kubernetes::schema::Catalog;

/// The effort that one policy may take over all its requests.
const MAX_EFFORT: usize = 5_000_000;
/// More faults than this in one policy help nobody, and each costs a search for its place in the file.
const MAX_FAULTS: usize = 100;

pub struct Analysis<'s> {
    pub policy: &'s Policy,
    /// The variables come first, in order.
    pub expressions: Vec<Expression<'s>>,
    pub faults: Vec<Fault<'s>>,
    /// One for each sort of request that can pass the match conditions.
    pub footprints: Vec<Footprint<'s>>,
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
        let (expressions, params) = (self.expressions(policy), self.params(policy));
        let (mut observations, mut sound, mut footprints) = (Vec::new(), HashSet::default(), Vec::new());
        let (mut effort, mut is_complete) = (0, true);
        // An invalid policy lacks its faulty parts, and they may be the guards of the rest.
        let requests = if policy.is_valid { requests::reaching(self.catalog, policy) } else { Vec::new() };
        for request in requests {
            let (catalog, defaults, logic) = (self.catalog, &self.defaults, Logic::default());
            let context = Context { catalog, defaults, policy, expressions: &expressions, params: &params, request };
            let mut eval = Evaluator::new(context, &logic);
            let footprint = run::run(&mut eval).map(|outcome| footprint(&eval, &outcome, &expressions, request));
            effort += logic.effort();
            if logic.is_exhausted() || effort > MAX_EFFORT {
                // A field may be known to a kind that was not reached, so nothing that was found can be trusted.
                (observations, footprints, is_complete) = (Vec::new(), Vec::new(), false);
                break;
            }
            footprints.extend(footprint);
            sound.extend(eval.notes.sound);
            observations.extend(eval.notes.observations.into_iter().map(|observation| (request, observation)));
        }
        let faults = faults(observations, &sound, &expressions);
        Analysis { policy, expressions, faults, footprints, is_complete }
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

fn spot<'s>(expressions: &[Expression<'s>], site: Site) -> Spot<'s> {
    Spot { text: expressions[site.expression].text, range: site.range() }
}

fn footprint<'s>(
    eval: &Evaluator<'_>,
    outcome: &Outcome,
    expressions: &[Expression<'s>],
    request: Request<'s>,
) -> Footprint<'s> {
    let is_deepest = |place| !eval.places.children(place).iter().any(|child| eval.notes.reads.contains_key(child));
    let reads = eval.notes.reads.iter().filter(|(place, _)| is_deepest(**place)).map(|(place, reading)| Read {
        path: eval.places.path(*place),
        spot: spot(expressions, reading.site),
        decides_match: reading.decides_match,
        is_used: reading.is_used,
    });
    let writes = outcome.writes.iter().map(|&(place, site, value)| Write {
        path: eval.places.path(place),
        spot: spot(expressions, site),
        constant: value.and_then(|value| eval.terms.constant(value)),
    });
    Footprint { request, reads: reads.collect(), writes: writes.collect() }
}

/// Weighs what was observed for each request against the others, and keeps one fault of a sort for each place.
fn faults<'s>(
    observed: Vec<(Request<'_>, Observation)>,
    sound: &HashSet<Site>,
    expressions: &[Expression<'s>],
) -> Vec<Fault<'s>> {
    let mut faults: Vec<(Site, Fault<'s>)> = Vec::new();
    for (request, Observation { site, problem, verdict }) in observed {
        let is_certain = match (verdict, sound.contains(&site)) {
            (Verdict::OnlyIfNowhereSound, true) => continue,
            (Verdict::Possible, _) | (Verdict::CertainIfNowhereSound, true) => false,
            _ => true,
        };
        let is_new = !faults.iter().any(|(at, earlier)| is_told_by((*at, &earlier.problem), (site, &problem)));
        if is_new && faults.len() < MAX_FAULTS {
            let (operation, resource) = (request.operation, request.to_string());
            faults.push((site, Fault { spot: spot(expressions, site), problem, operation, resource, is_certain }));
        }
    }
    faults.into_iter().map(|(_, fault)| fault).collect()
}

/// Whether fixing an earlier problem would likely fix a later one too.
fn is_told_by(earlier: (Site, &Problem), later: (Site, &Problem)) -> bool {
    let (is_same_site, is_same_expression) = (earlier.0 == later.0, earlier.0.expression == later.0.expression);
    match (earlier.1, later.1) {
        (Problem::Absent(outer), Problem::Absent(inner)) | (Problem::Null(outer), Problem::Null(inner)) => {
            is_same_site
                || (is_same_expression && outer.input == inner.input && inner.segments.starts_with(&outer.segments))
        }
        (Problem::UnknownField { .. } | Problem::Absent(_), Problem::Absent(_) | Problem::Empty) => is_same_site,
        (Problem::NestedLoops { .. }, Problem::NestedLoops { .. }) => is_same_expression,
        (a, b) => is_same_site && std::mem::discriminant(a) == std::mem::discriminant(b),
    }
}
