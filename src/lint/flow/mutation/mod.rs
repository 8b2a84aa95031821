//! Applies the values of mutations to the unknown object.

mod fit;
mod patch;
mod write;

use std::collections::BTreeMap;

use fit::Destination;
use foldhash::HashSet;

use super::expression::Evaluator;
use super::fault::Problem;
use super::state::{Case, Cond, Logic, Place, Site, TermId, Verdict};
use crate::cel::Input;
use crate::engine::policy::Operation;

pub struct Mutator<'e, 's> {
    pub eval: &'e mut Evaluator<'s>,
    logic: &'s Logic,
    pub writes: Vec<(Place, Site, Option<TermId>)>,
    appends: Vec<(Place, Site)>,
    /// The maps and lists that the current mutation has added and left empty, and when.
    hollow: BTreeMap<Place, Cond>,
    /// Those that an earlier mutation left empty, and the API server dropped.
    vanished: HashSet<Place>,
    /// What the current mutation has removed, and defaulting will put back.
    refilled: Vec<Place>,
}

impl<'e, 's> Mutator<'e, 's> {
    pub fn new(eval: &'e mut Evaluator<'s>) -> Self {
        let (writes, appends, hollow, vanished, refilled) = Default::default();
        Self { logic: eval.logic, eval, writes, appends, hollow, vanished, refilled }
    }

    pub fn apply_configuration(&mut self, case: Case) {
        if let Some(kind) = self.eval.context.request.kind.filter(|kind| kind.plural.is_empty()) {
            let message =
                format!("the API server has no schema with which to apply a configuration to a {}", kind.kind);
            let help = Some(format!("use a JSONPatch for {}", self.eval.context.request));
            self.eval.notes.observe(case.site, Problem::Mismatch { message, help }, Verdict::CertainIfNowhereSound);
        } else {
            self.eval.notes.mark_sound(case.site);
        }
        let place = self.eval.places.root(Input::Object);
        self.write(Destination::applied(place, case.site), case);
    }

    /// An append is guarded if the policy looks at what the list holds, or at a mark that it leaves elsewhere.
    pub fn judge_appends(&mut self) {
        let can_repeat =
            self.eval.context.policy.is_reinvocable || self.eval.context.request.operation == Operation::Update;
        for (list, site) in std::mem::take(&mut self.appends).into_iter().filter(|_| can_repeat) {
            if !self.logic.spend(self.eval.notes.reads.len() + self.writes.len()) {
                break;
            }
            let is_inspected = self.eval.notes.tested.contains(&list)
                || self.eval.notes.reads.keys().any(|&read| self.eval.places.parent(read) == Some(list));
            let is_marked = self
                .writes
                .iter()
                .any(|&(written, ..)| !self.eval.places.is_within(written, list) && self.is_watched(written));
            if !is_inspected && !is_marked {
                self.eval.notes.observe(site, Problem::BlindAppend(self.eval.places.path(list)), Verdict::Possible);
            }
        }
    }

    /// Whether an expression or an object selector looks at a place.
    fn is_watched(&self, place: Place) -> bool {
        let path = self.eval.places.path(place);
        let selectors = self.eval.context.policy.bindings.iter().map(|binding| &binding.resources).chain([&self
            .eval
            .context
            .policy
            .constraints]);
        let mut labels = selectors.flat_map(|resources| &resources.object_selector.requirements);
        self.eval.notes.reads.contains_key(&place)
            || labels.any(|label| path.is_under(&["metadata", "labels", &label.key]))
    }
}
