//! Applies the values of mutations to the unknown object.

mod fit;
mod patch;
mod side_effects;
mod write;

use std::collections::BTreeMap;

use fit::Destination;
use foldhash::HashSet;

use super::expression::Evaluator;
use super::fault::Problem;
use super::state::{Case, Cond, Logic, Place, Site, Verdict};
use crate::cel::Input;

/// A value that is set or removed.
#[derive(Clone, Copy)]
pub struct Written {
    pub place: Place,
    /// The field's name, or the patch's path.
    pub site: Site,
    pub when: Cond,
    /// None for a removal.
    pub value: Option<Case>,
}

pub struct Mutator<'e, 's> {
    pub eval: &'e mut Evaluator<'s>,
    logic: &'s Logic,
    pub writes: Vec<Written>,
    appends: Vec<(Place, Site)>,
    /// The maps and lists that the current mutation has added and left empty, and when.
    hollow: BTreeMap<Place, Cond>,
    /// Those that an earlier mutation left empty, and the API server dropped.
    vanished: HashSet<Place>,
    /// What the current mutation has removed, and defaulting will put back.
    refilled: Vec<Place>,
    /// What the current mutation has set to `[]` or `{}`, over what the object had.
    emptied: Vec<(Place, Site)>,
    /// The items that the current mutation has removed, and when.
    removed: Vec<(Place, Cond)>,
}

impl<'e, 's> Mutator<'e, 's> {
    pub fn new(eval: &'e mut Evaluator<'s>) -> Self {
        let (writes, appends, hollow, vanished, refilled, emptied, removed) = Default::default();
        Self { logic: eval.logic, eval, writes, appends, hollow, vanished, refilled, emptied, removed }
    }

    pub fn apply_configuration(&mut self, case: Case) {
        if let Some(kind) = self.eval.context.request.kind.filter(|kind| kind.plural.is_empty()) {
            let message =
                format!("the API server has no schema with which to apply a configuration to a {}", kind.kind);
            let help = Some(format!("use a JSONPatch for {}", self.eval.context.request));
            self.eval.notes.observe(case.site, Problem::mismatch(message, help), Verdict::CertainIfNowhereSound);
        } else {
            self.eval.notes.mark_sound(case.site);
        }
        let place = self.eval.places.root(Input::Object);
        self.write(Destination::applied(place, case.site), case);
    }
}
