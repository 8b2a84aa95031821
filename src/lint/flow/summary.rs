//! Turns the state at the end of a run into what the rules read.

use super::call::{Call, Operand};
use super::expression::Evaluator;
use super::footprint::{Constant, Footprint, Read, Witness, Write};
use super::run::Outcome;
use super::spot::Spot;
use super::state::{Assignment, Cond, Expression, NotedCall, Place, Site, Term, short_name};
use crate::kubernetes::schema::{Schema, Shape};
use crate::lint::requests::Request;

/// Each witness costs runs of the real engine.
const MAX_WITNESSES: usize = 12;

pub struct Summary<'a, 's> {
    pub eval: &'a Evaluator<'a>,
    pub expressions: &'a [Expression<'s>],
    pub request: Request<'s>,
}

pub fn spot<'s>(expressions: &[Expression<'s>], site: Site) -> Spot<'s> {
    Spot { text: expressions[site.expression].text, range: site.range() }
}

impl<'s> Summary<'_, 's> {
    pub fn footprint(&self, outcome: &Outcome) -> Footprint<'s> {
        let Evaluator { notes, places, terms, .. } = self.eval;
        let spot = |site| spot(self.expressions, site);
        let is_deepest = |place| !places.children(place).iter().any(|child| notes.reads.contains_key(child));
        let reads = notes.reads.iter().filter(|(place, _)| is_deepest(**place)).map(|(place, reading)| Read {
            path: places.path(*place),
            spot: spot(reading.site),
            decides_match: reading.decides_match,
            is_used: reading.is_used,
        });
        let writes = outcome.writes.iter().map(|written| Write {
            path: places.path(written.place),
            spot: spot(written.site),
            constant: written.value.and_then(|value| terms.constant(value.term)),
            value: written.value.map(|value| spot(value.site)),
        });
        Footprint {
            request: self.request,
            reads: reads.collect(),
            writes: writes.collect(),
            passing: outcome.passing.clone(),
            refusing: outcome.refusing.clone(),
            defaulted: notes.defaulted.iter().map(|(place, site)| (places.path(*place), spot(*site))).collect(),
            witnesses: self.witnesses(outcome),
        }
    }

    pub fn calls(&self, outcome: Option<&Outcome>) -> Vec<Call<'s>> {
        let Evaluator { notes, terms, logic, .. } = self.eval;
        let is_left_alone = std::cell::LazyCell::new(|| {
            let writes = outcome.iter().flat_map(|it| &it.writes).map(|written| written.when);
            logic.not(logic.any(writes.chain(outcome.and_then(|it| it.is_refused))))
        });
        let call = |noted: &NotedCall| {
            let other = noted.other.filter(|other| !notes.fixed.contains_key(&other.site));
            let constant = other.and_then(|it| Some((terms.constant(it.term)?, spot(self.expressions, it.site))));
            let has_dot = matches!(&constant, Some((Constant::Text(text), _)) if text.contains(['.', ':']));
            Call {
                request: self.request,
                function: noted.function.clone(),
                spot: spot(self.expressions, noted.site),
                operand: noted.operand.clone().map(|(place, through)| Operand { through, ..self.operand(place) }),
                constant,
                is_met: other.is_some_and(|other| notes.met.contains(&other.site)),
                lets_through: has_dot && noted.fact.is_some_and(|fact| logic.is_helped_by(*is_left_alone, fact)),
            }
        };
        notes.calls.iter().map(call).collect()
    }

    fn operand(&self, place: Place) -> Operand {
        let places = &self.eval.places;
        let layout = places.layout(place);
        Operand {
            path: places.path(place),
            through: None,
            scalar: if let Shape::Scalar(scalar) = layout.shape() { Some(scalar) } else { None },
            choices: layout.schema().and_then(Schema::choices).unwrap_or_default().to_vec(),
            owner: places.parent(place).and_then(|it| places.layout(it).schema()).map_or("", short_name).into(),
        }
    }

    fn witnesses(&self, outcome: &Outcome) -> Vec<Witness> {
        let logic = self.eval.logic;
        let mut assignments: Vec<Assignment> = Vec::new();
        for written in &outcome.writes {
            if assignments.len() < MAX_WITNESSES && !assignments.iter().any(|it| logic.holds(written.when, it)) {
                assignments.push(logic.satisfy(written.when));
            }
        }
        assignments.iter().map(|assignment| self.witness(&|cond| logic.holds(cond, assignment))).collect()
    }

    fn witness(&self, holds: &dyn Fn(Cond) -> bool) -> Witness {
        let Evaluator { places, presence, terms, .. } = self.eval;
        let is_there = |place| presence.at_first().get(&place).is_none_or(|when| holds(*when));
        let facts: Vec<_> = terms.facts().filter(|(_, when)| holds(*when)).map(|(fact, _)| fact).collect();
        let value = |place| {
            let term = terms.find(&Term::Data(place))?;
            let equal = terms.constants_of(term).find(|(_, when)| holds(*when));
            let compared: Vec<_> =
                terms.constants_of(term).filter_map(|(constant, _)| terms.text_of(constant)).collect();
            let choices = places.layout(place).schema().and_then(Schema::choices).filter(|_| !compared.is_empty());
            let other = choices
                .and_then(|all| all.iter().find(|it| !it.is_empty() && compared.iter().all(|text| **text != ***it)));
            let other = other.map(|choice| Constant::Text((**choice).into()));
            equal.and_then(|(constant, _)| terms.constant(constant)).or(other).or_else(|| {
                facts.iter().find_map(|fact| {
                    let Term::Computed { function, args, .. } = fact else { return None };
                    let text = |before: &str, part, after: &str| {
                        Some(Constant::Text(format!("{before}{}{after}", terms.text_of(part)?).into()))
                    };
                    match (&**function, args.strip_prefix(&[term])?) {
                        ("true", []) => Some(Constant::Bool(true)),
                        ("startsWith" | "contains", &[part]) => text("", part, "a"),
                        ("endsWith", &[part]) => text("a", part, ""),
                        _ => None,
                    }
                })
            })
        };
        let present = presence.at_first().iter().filter(|(place, _)| places.lineage(**place).all(is_there));
        let wanted = present.map(|(&place, &when)| (place, when, value(place)));
        let wanted = wanted.filter(|(_, when, value)| *when != Cond::ALWAYS || value.is_some());
        wanted.map(|(place, _, value)| (places.path(place), value)).collect()
    }
}
