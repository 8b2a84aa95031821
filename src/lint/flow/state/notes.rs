//! What a run has seen: the problems, and what the policy reads.

use std::collections::BTreeMap;

use std::rc::Rc;

use foldhash::{HashMap, HashSet};

use super::{Case, Cond, Logic, Place, Site};
use crate::cel::Purpose;
use crate::lint::flow::fault::Problem;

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

/// A comparison or a conversion of something in the request.
pub struct NotedCall {
    pub function: Rc<str>,
    pub site: Site,
    /// The place, and the last function that it went through on its way here.
    pub operand: Option<(Place, Option<Rc<str>>)>,
    pub other: Option<Case>,
    /// When it gives true, if that is an open question.
    pub fact: Option<Cond>,
}

pub struct Notes<'s> {
    logic: &'s Logic,
    pub observations: Vec<Observation>,
    /// The sites whose fields and types were found to fit.
    pub sound: HashSet<Site>,
    pub reads: BTreeMap<Place, Reading>,
    /// The places whose values some condition depends on.
    pub tested: HashSet<Place>,
    pub calls: Vec<NotedCall>,
    /// The reads that gave a constant, such as `object.kind`, and of which place.
    pub fixed: HashMap<Site, Place>,
    /// The literals that were found equal to a constant, such as the default of an `orValue`.
    pub met: HashSet<Site>,
    /// Tests for the presence of a field that defaulting fills.
    pub defaulted: BTreeMap<Place, Site>,
}

impl<'s> Notes<'s> {
    pub fn new(logic: &'s Logic) -> Self {
        let (observations, sound, reads, tested, calls, fixed, met, defaulted) = Default::default();
        Self { logic, observations, sound, reads, tested, calls, fixed, met, defaulted }
    }

    pub fn mark_sound(&mut self, site: Site) {
        self.sound.insert(site);
    }

    pub fn mismatch(&mut self, site: Site, message: String, help: Option<String>) {
        self.observe(site, Problem::mismatch(message, help), Verdict::Certain);
    }

    pub fn observe(&mut self, site: Site, problem: Problem, verdict: Verdict) {
        if self.logic.spend(20) {
            self.observations.push(Observation { site, problem, verdict });
        }
    }

    pub fn read(&mut self, place: Place, site: Site, purpose: Purpose) {
        let reading = self.reads.entry(place).or_insert(Reading { site, decides_match: false, is_used: false });
        reading.decides_match |= purpose == Purpose::MatchCondition;
        reading.is_used |= purpose != Purpose::MatchCondition;
    }
}
