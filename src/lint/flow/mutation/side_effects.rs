//! What a patch does beside what its author meant: it repeats, overwrites, or shifts the items of a list.

use super::{Mutator, Written};
use crate::engine::policy::Operation;
use crate::kubernetes::schema::Shape;
use crate::lint::flow::fault::Problem;
use crate::lint::flow::state::{Case, Cond, Member, Place, Site, Step, Term, TermId, Verdict};

impl Mutator<'_, '_> {
    /// An append is guarded if the policy looks at what the list holds, or at a mark that it leaves elsewhere.
    pub fn judge_appends(&mut self) {
        let context = self.eval.context;
        let can_repeat = context.policy.is_reinvocable || context.request.operation == Operation::Update;
        for (list, site) in std::mem::take(&mut self.appends).into_iter().filter(|_| can_repeat) {
            if !self.logic.spend((self.eval.notes.reads.len() + 1) * (self.writes.len() + 1) / 16) {
                break;
            }
            let is_mark = |it: &Written| !self.eval.places.is_within(it.place, list) && self.is_watched(it.place);
            if !self.is_inspected(list) && !self.writes.iter().any(is_mark) {
                self.eval.notes.observe(site, Problem::BlindAppend(self.eval.places.path(list)), Verdict::Possible);
            }
        }
    }

    fn is_inspected(&self, list: Place) -> bool {
        let (notes, places) = (&self.eval.notes, &self.eval.places);
        notes.tested.contains(&list) || places.children(list).iter().any(|item| notes.reads.contains_key(item))
    }

    /// Whether an expression or an object selector looks at a place, or for the new item that it is in.
    fn is_watched(&self, place: Place) -> bool {
        let (policy, places) = (self.eval.context.policy, &self.eval.places);
        let path = places.path(place);
        let selectors = policy.bindings.iter().map(|binding| &binding.resources).chain([&policy.constraints]);
        let mut labels = selectors.flat_map(|resources| &resources.object_selector.requirements);
        let mut items = places.lineage(place).filter(|it| matches!(places.step(*it), Step::Added(..)));
        self.eval.notes.reads.contains_key(&place)
            || labels.any(|label| path.is_under(&["metadata", "labels", &label.key]))
            || items.any(|item| places.parent(item).is_some_and(|list| self.is_inspected(list)))
    }

    /// An append that comes only after the patch has made the list cannot repeat.
    pub(super) fn note_append(&mut self, list: Place, when: Cond, site: Site) {
        if self.logic.unless(when, self.eval.presence.is_cleared(list)).is_possible() {
            self.appends.push((list, site));
        }
    }

    /// Looks at a value that takes the place of a whole map or list.
    pub(super) fn check_replacement(&mut self, place: Place, case: Case, is_add: bool, site: Site) {
        let is_collection = match self.eval.places.layout(place).shape() {
            // A struct with a required field is one value, such as a seccomp profile.
            Shape::Object(object) => !object.fields().any(|field| field.is_required()),
            Shape::List(_) => true,
            Shape::Any | Shape::Scalar(_) => false,
        };
        if !is_collection {
            return;
        }
        let term = self.eval.terms.get(case.term);
        if self.eval.draws_on(case.term, place) {
            let is_old = |it: &Member| it.origin.is_some_and(|origin| self.eval.places.parent(origin) == Some(place));
            if matches!(&*term, Term::List(members) if members.iter().any(is_old) && !members.iter().all(is_old)) {
                self.appends.push((place, site));
            }
            return;
        }
        let (is_there, has_contents) = (self.eval.is_present(place), self.eval.has_contents(place));
        let overwrites = self.logic.and(case.when, self.logic.and(is_there, has_contents));
        if !overwrites.is_possible() {
            return;
        }
        self.note_write(Written { place, site, when: overwrites, value: Some(case) });
        match &*term {
            _ if !is_add || self.eval.notes.tested.contains(&place) => {}
            Term::List(members) if members.is_empty() => self.emptied.push((place, site)),
            Term::Record { entries, .. } if entries.is_empty() => self.emptied.push((place, site)),
            _ => self.eval.notes.observe(site, Problem::Clobber(self.eval.places.path(place)), Verdict::Possible),
        }
    }

    /// What is left empty was cleared on purpose. What is filled afterwards was meant only to be there.
    pub fn judge_emptied(&mut self) {
        for (place, site) in std::mem::take(&mut self.emptied) {
            let places = &self.eval.places;
            if self.writes.iter().any(|it| it.place != place && places.is_within(it.place, place)) {
                self.eval.notes.observe(site, Problem::Clobber(places.path(place)), Verdict::Possible);
            }
        }
    }

    /// Looks at the removal of an item. `more` is when a loop makes others like it.
    pub(super) fn check_removal(&mut self, item: Place, index: TermId, [when, more]: [Cond; 2], site: Site) {
        let places = &self.eval.places;
        let Some(list) = places.parent(item) else { return };
        let is_shifted = match places.step(item) {
            Step::Index(index) => self.removed.iter().any(|&(earlier, then)| {
                matches!(places.step(earlier), Step::Index(before) if before < index)
                    && places.parent(earlier) == Some(list)
                    && self.logic.and(then, when).is_possible()
            }),
            Step::Sample => more.is_possible() && self.is_rising(index) && !self.is_picked_by_key(list, item, when),
            _ => false,
        };
        if is_shifted {
            self.eval.notes.observe(site, Problem::ShiftedIndex(self.eval.places.path(list)), Verdict::Possible);
        }
        if self.logic.spend(self.removed.len()) {
            self.removed.push((item, when));
        }
    }

    /// Whether an index counts up through a list. The order of a list is not followed, so any sorting is trusted.
    fn is_rising(&self, index: TermId) -> bool {
        let Term::Computed { function, args, .. } = &*self.eval.terms.get(index) else { return false };
        let is_range = |list: &TermId| matches!(&*self.eval.terms.get(*list), Term::Computed { function, .. } if &**function == "lists.range");
        let mut texts = self.eval.context.expressions.iter().map(|it| it.text);
        (matches!(&**function, "position" | "indexOf") || &**function == "item" && args.iter().all(is_range))
            && !texts.any(|text| text.contains(".reverse(") || text.contains(".sortBy("))
    }

    /// Whether only the item with one particular merge key is meant.
    fn is_picked_by_key(&mut self, list: Place, item: Place, when: Cond) -> bool {
        let Shape::List(list) = self.eval.places.layout(list).shape() else { return true };
        let key = self.eval.places.field(item, list.keys().first().map_or("name", |key| key));
        let key = self.eval.terms.intern(Term::Data(key));
        self.eval.terms.constants_of(key).any(|(_, is_it)| !self.logic.unless(when, is_it).is_possible())
    }
}
