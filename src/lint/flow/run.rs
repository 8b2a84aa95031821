//! Runs a policy's expressions in the API server's order, each under what the ones before it have established.

use std::rc::Rc;

use super::fault::Problem;
use super::fit::Destination;
use super::logic::Cond;
use super::machine::{Cause, Hazard, Machine, Verdict};
use super::place::Place;
use super::term::{Case, Term, TermId};
use crate::cel::{Input, Purpose};
use crate::engine::policy::{Operation, Phase};

impl Machine<'_> {
    /// Gives whether the policy can match at all.
    pub fn run(&mut self) -> bool {
        let matches = self.match_conditions(Cond::ALWAYS);
        if !matches.is_possible() {
            return false;
        }
        match self.policy.phase {
            Phase::Validating => self.validate(matches),
            Phase::Mutating if self.request.operation == Operation::Delete => {}
            Phase::Mutating => self.mutate(matches),
        }
        true
    }

    fn positions(&self, purposes: &[Purpose]) -> Vec<usize> {
        (0..self.expressions.len()).filter(|&at| purposes.contains(&self.expressions[at].purpose)).collect()
    }

    fn start(&mut self, expression: usize) -> super::term::Value {
        self.purpose = self.expressions[expression].purpose;
        self.evaluate(expression)
    }

    /// As in `&&`, one condition that is false outweighs any that fail.
    fn match_conditions(&mut self, when: Cond) -> Cond {
        let (mut all_hold, mut is_open) = (when, when);
        for position in self.positions(&[Purpose::MatchCondition]) {
            let mark = self.hazards.len();
            let value = self.start(position);
            let (is_true, is_false) = self.outcomes(&value, mark);
            (all_hold, is_open) = (self.logic.and(all_hold, is_true), self.logic.unless(is_open, is_false));
            if !is_open.is_possible() {
                break;
            }
        }
        self.settle(is_open);
        all_hold
    }

    fn validate(&mut self, matches: Cond) {
        // Once a validation refuses the request, it no longer matters that a later one fails.
        let (mut is_undecided, mut is_refused) = (matches, Cond::NEVER);
        for position in self.positions(&[Purpose::Validation, Purpose::MessageExpression, Purpose::AuditAnnotation]) {
            let value = self.start(position);
            match self.purpose {
                Purpose::Validation => {
                    let (is_true, is_false) = self.outcomes(&value, 0);
                    self.settle(is_undecided);
                    is_refused = self.logic.and(is_undecided, is_false);
                    if is_true.is_possible() {
                        is_undecided = self.logic.unless(is_undecided, is_false);
                    }
                }
                Purpose::MessageExpression => self.settle_message(is_refused, self.expressions[position].has_fallback),
                _ => self.settle(matches),
            }
        }
    }

    fn mutate(&mut self, matches: Cond) {
        for position in self.positions(&[Purpose::ApplyConfiguration, Purpose::JsonPatch]) {
            // Each mutation sees what the one before it left, in the variables too.
            self.variables.clear();
            let value = self.start(position);
            let runs = self.logic.unless(matches, self.fails_since(0));
            self.settle(matches);
            for case in self.given(runs, &value) {
                if self.purpose == Purpose::JsonPatch {
                    self.patch(case, case.when);
                } else {
                    self.apply_configuration(case);
                }
            }
            self.normalize();
        }
        self.judge_appends();
        if self.writes.iter().any(|(.., value)| value.is_none()) {
            // After a change, the conditions are evaluated once more.
            self.match_conditions(matches);
        }
    }

    fn apply_configuration(&mut self, case: Case) {
        if let Some(kind) = self.request.kind.filter(|kind| kind.plural.is_empty()) {
            let message =
                format!("the API server has no schema with which to apply a configuration to a {}", kind.kind);
            let help = Some(format!("use a JSONPatch for {}", self.request));
            self.observe(case.site, Problem::Mismatch { message, help }, Verdict::CertainIfNowhereSound);
        } else {
            self.sound.insert(case.site);
        }
        let place = self.root(Input::Object);
        self.write(Destination::applied(place, case.site), case);
    }

    /// An append is guarded if the policy looks at what the list holds, or at a mark that it leaves elsewhere.
    fn judge_appends(&mut self) {
        let can_repeat = self.policy.is_reinvocable || self.request.operation == Operation::Update;
        for (list, site) in std::mem::take(&mut self.appends).into_iter().filter(|_| can_repeat) {
            if !self.logic.spend(self.reads.len() + self.writes.len()) {
                break;
            }
            let is_inspected =
                self.tested.contains(&list) || self.reads.keys().any(|&read| self.parent(read) == Some(list));
            let is_marked =
                self.writes.iter().any(|&(written, ..)| !self.is_within(written, list) && self.is_watched(written));
            if !is_inspected && !is_marked {
                self.observe(site, Problem::BlindAppend(self.path(list)), Verdict::Possible);
            }
        }
    }

    /// Whether an expression or an object selector looks at a place.
    fn is_watched(&self, place: Place) -> bool {
        let path = self.path(place);
        let selectors = self.policy.bindings.iter().map(|binding| &binding.resources).chain([&self.policy.constraints]);
        let mut labels = selectors.flat_map(|resources| &resources.object_selector.requirements);
        self.reads.contains_key(&place) || labels.any(|label| path.is_under(&["metadata", "labels", &label.key]))
    }

    /// Reports the hazards that are left when `guard` holds.
    fn settle(&mut self, guard: Cond) {
        self.guard_since(0, guard);
        for hazard in std::mem::take(&mut self.hazards) {
            let (problem, verdict) = self.explain(&hazard);
            self.observe(hazard.site, problem, verdict);
        }
    }

    /// A messageExpression that fails denies nothing: the API server falls back on the message.
    fn settle_message(&mut self, guard: Cond, has_fallback: bool) {
        self.guard_since(0, guard);
        let hazards = std::mem::take(&mut self.hazards);
        for (position, hazard) in hazards.iter().enumerate() {
            let (problem, verdict) = self.explain(hazard);
            if position == 0 && !has_fallback {
                self.observe(hazard.site, Problem::NoMessage(Box::new(problem.clone())), Verdict::Possible);
            }
            if matches!(problem, Problem::Mismatch { .. }) {
                self.observe(hazard.site, problem, verdict);
            }
        }
    }

    fn explain(&mut self, hazard: &Hazard) -> (Problem, Verdict) {
        match &hazard.cause {
            Cause::Absent(place) => {
                let verdict = if self.is_present(*place).is_possible() { Verdict::Possible } else { Verdict::Certain };
                (Problem::Absent(self.path(*place)), verdict)
            }
            Cause::Null(place) => (Problem::Null(self.path(*place)), Verdict::Certain),
            Cause::Empty => (Problem::Empty, Verdict::Possible),
            Cause::Mismatch(message) => {
                (Problem::Mismatch { message: message.clone(), help: None }, Verdict::CertainIfNowhereSound)
            }
        }
    }

    /// A value as it would be written in CEL, if it is a constant scalar.
    pub fn constant(&self, term: TermId) -> Option<Rc<str>> {
        Some(match &*self.term(term) {
            Term::Bool(Cond::ALWAYS) => "true".into(),
            Term::Bool(Cond::NEVER) => "false".into(),
            Term::Int(number) => number.to_string().into(),
            Term::String(text) => format!("{text:?}").into(),
            _ => return None,
        })
    }
}
