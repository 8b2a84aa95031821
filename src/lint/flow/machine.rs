//! The state of one run of one policy, for one sort of request.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};

use super::fault::Problem;
use super::logic::{Cond, Logic};
use super::place::{Layout, Place, Places};
use super::term::{Site, TermId, Terms, Value};
use super::{Analyser, Expression, Params};
use crate::cel::Purpose;
use crate::engine::policy::Policy;
use crate::lint::requests::Request;

/// Why an expression would fail.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Cause {
    Absent(Place),
    Null(Place),
    Empty,
    Mismatch(String),
}

/// A failure that guards further out may still rule out.
#[derive(Clone)]
pub struct Hazard {
    pub site: Site,
    pub cause: Cause,
    pub when: Cond,
}

/// How a problem is judged once all the matched kinds have been tried.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    Certain,
    Possible,
    /// A certain fault, unless the same site is sound for another kind; then it is a possible one.
    CertainIfNowhereSound,
    /// A certain fault, unless the same site is sound for another kind; then it is not reported.
    OnlyIfNowhereSound,
}

pub struct Observation {
    pub site: Site,
    pub problem: Problem,
    pub verdict: Verdict,
}

/// Where a place is first read, and by which sorts of expression.
#[derive(Clone, Copy)]
pub struct Reading {
    pub site: Site,
    pub decides_match: bool,
    pub is_used: bool,
}

pub struct Machine<'s> {
    pub analyser: &'s Analyser<'s>,
    pub policy: &'s Policy,
    pub expressions: &'s [Expression<'s>],
    pub params: &'s Params<'s>,
    pub request: Request<'s>,

    pub logic: Logic,
    pub terms: Terms,
    pub places: Places<'s>,
    pub facts: HashMap<TermId, Cond>,
    /// For a term, when it equals each constant that it was compared with, and when it equals none of them.
    pub constants: HashMap<TermId, (HashMap<TermId, Cond>, Cond)>,
    /// When each place is there, given that its parent is. Mutations change this.
    pub presence: HashMap<Place, Cond>,

    /// The expression being evaluated, and the purpose of the one that led to it.
    pub expression: usize,
    pub purpose: Purpose,
    pub locals: Vec<(String, Value)>,
    /// The samples of the enclosing loops.
    pub loops: Vec<Place>,
    pub variables: HashMap<usize, (Value, Vec<Hazard>)>,
    pub hazards: Vec<Hazard>,

    pub observations: Vec<Observation>,
    /// The sites whose fields and types were found to fit.
    pub sound: HashSet<Site>,
    pub reads: BTreeMap<Place, Reading>,
    /// The places whose values some condition depends on.
    pub tested: HashSet<Place>,
    pub writes: Vec<(Place, Site, Option<TermId>)>,
    pub appends: Vec<(Place, Site)>,
    /// The maps and lists that the current mutation has added and left empty, and when.
    pub hollow: BTreeMap<Place, Cond>,
    pub vanished: HashSet<Place>,
    /// What the current mutation has removed, and defaulting will put back.
    pub refilled: Vec<Place>,
    /// The maps and lists that a patch has set afresh, and when.
    pub cleared: HashMap<Place, Cond>,
}

impl<'s> Machine<'s> {
    pub fn new(
        analyser: &'s Analyser<'s>,
        policy: &'s Policy,
        expressions: &'s [Expression<'s>],
        params: &'s Params<'s>,
        request: Request<'s>,
    ) -> Self {
        Self {
            analyser,
            policy,
            expressions,
            params,
            request,
            logic: Logic::default(),
            terms: Terms::default(),
            places: Places::default(),
            facts: HashMap::default(),
            constants: HashMap::default(),
            presence: HashMap::default(),
            expression: 0,
            purpose: Purpose::MatchCondition,
            locals: Vec::new(),
            loops: Vec::new(),
            variables: HashMap::default(),
            hazards: Vec::new(),
            observations: Vec::new(),
            sound: HashSet::default(),
            reads: BTreeMap::new(),
            tested: HashSet::default(),
            writes: Vec::new(),
            appends: Vec::new(),
            hollow: BTreeMap::new(),
            vanished: HashSet::default(),
            refilled: Vec::new(),
            cleared: HashMap::default(),
        }
    }

    pub fn site(&self, range: &std::ops::Range<usize>) -> Site {
        Site { expression: self.expression, start: range.start, end: range.end }
    }

    pub fn raise(&mut self, site: Site, cause: Cause, when: Cond) {
        if when.is_possible() {
            self.hazards.push(Hazard { site, cause, when });
        }
    }

    /// When any of the hazards from position `mark` on comes true.
    pub fn fails_since(&self, mark: usize) -> Cond {
        self.logic.spend(self.hazards.len() - mark);
        self.logic.any(self.hazards[mark..].iter().map(|hazard| hazard.when))
    }

    /// Restricts the hazards from position `mark` on to when `guard` holds.
    pub fn guard_since(&mut self, mark: usize, guard: Cond) {
        self.logic.spend(self.hazards.len() - mark);
        for hazard in self.hazards.split_off(mark) {
            self.raise(hazard.site, hazard.cause, self.logic.and(hazard.when, guard));
        }
    }

    pub fn observe(&mut self, site: Site, problem: Problem, verdict: Verdict) {
        if self.logic.spend(20) {
            self.observations.push(Observation { site, problem, verdict });
        }
    }

    pub fn note_read(&mut self, place: Place, site: Site) {
        let reading = self.reads.entry(place).or_insert(Reading { site, decides_match: false, is_used: false });
        reading.decides_match |= self.purpose == Purpose::MatchCondition;
        reading.is_used |= self.purpose != Purpose::MatchCondition;
    }

    /// Whether the schema has the place that `site` names. If not, a problem is recorded.
    pub fn is_declared(&mut self, place: Place, site: Site, verdict: Verdict) -> bool {
        let (Layout::Undeclared, Some(parent)) = (self.layout(place), self.parent(place)) else {
            self.sound.insert(site);
            return true;
        };
        let path = self.path(place);
        let fields = self.layout(parent).schema().and_then(|schema| schema.as_object());
        let names = fields.into_iter().flat_map(|object| object.fields()).map(|field| field.name());
        let nearest =
            path.keys().last().and_then(|name| crate::document::diagnostic::nearest(name, names)).map(str::to_owned);
        let kind = self.kind_of(path.input).map_or("the object", |kind| &kind.kind).to_owned();
        self.observe(site, Problem::UnknownField { path, kind, nearest }, verdict);
        false
    }
}
