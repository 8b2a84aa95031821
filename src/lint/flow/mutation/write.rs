//! Takes apart the values that a mutation writes, and keeps track of what is there afterwards.

use super::fit::{Destination, Nesting};
use super::{Mutator, Written};
use crate::cel::with_stack;
use crate::kubernetes::schema::{ListType, Presence, Schema, Shape};
use crate::lint::flow::state::{Case, Cond, Member, Place, Site, Step, Term, TermId, Verdict};

impl Destination<'_> {
    /// The whole object, for an apply configuration.
    pub fn applied(place: Place, site: Site) -> Self {
        Self { is_applied: true, type_name: Some("Object"), may_be_atomic: true, ..Self::patched(place, site) }
    }

    pub fn patched(place: Place, site: Site) -> Self {
        Self { place, is_applied: false, type_name: None, site, may_be_atomic: false, nesting: Nesting::default() }
    }
}

impl Mutator<'_, '_> {
    pub fn write(&mut self, target: Destination<'_>, case: Case) {
        if !case.when.is_possible() || !self.logic.spend(1) {
            return;
        }
        let term = self.eval.terms.get(case.term);
        match &*term {
            Term::Optional(Some(inner)) => return with_stack(|| self.write(target, Case { term: *inner, ..case })),
            Term::Optional(None) => return,
            Term::Null | Term::NullData(_) if !target.is_applied => {
                return self.remove(target.place, case.when, target.site);
            }
            Term::Record { name: Some((name, site)), .. } => self.check_type_name(name, target.type_name, *site),
            _ => {}
        }
        if !self.check_fit(target, case) {
            return;
        }
        let target = Destination { may_be_atomic: target.may_be_atomic && self.check_atomic(target, case), ..target };
        if self.eval.terms.place_of(case.term) == Some(target.place) {
            return;
        }
        self.check_nesting(target.nesting, &term, case.site);
        let is_literal = matches!(*term, Term::List(_) | Term::Record { .. });
        if is_literal && self.vanishes_if_empty(target.place) {
            let was_there = self.eval.is_present(target.place);
            let is_hollow = if target.is_applied { self.logic.unless(case.when, was_there) } else { case.when };
            let earlier = self.hollow.get(&target.place).copied().unwrap_or(Cond::NEVER);
            self.hollow.insert(target.place, self.logic.or(earlier, is_hollow));
        }
        if is_literal && !target.is_applied {
            self.eval.presence.clear(target.place, self.eval.places.children(target.place), case.when);
        }
        self.add(target.place, case.when);
        with_stack(|| match &*term {
            Term::Record { name, entries } => {
                self.write_entries(target, name.as_ref().map(|it| &*it.0), entries, case.when)
            }
            Term::List(members) => self.write_items(target, members, case.when),
            _ => self.write_whole(target, case),
        });
    }

    fn write_entries(&mut self, target: Destination<'_>, name: Option<&str>, entries: &[(Case, Member)], when: Cond) {
        let is_root = self.eval.places.parent(target.place).is_none();
        let nesting = Nesting {
            is_in_object: target.nesting.is_in_object || name.is_some(),
            is_in_list: false,
            is_in_map: name.is_none(),
        };
        let is_map = self
            .eval
            .places
            .layout(target.place)
            .schema()
            .and_then(Schema::as_object)
            .is_none_or(|it| it.values().is_some());
        for (key, member) in entries {
            let (when, field) = (self.logic.and(when, member.case.when), self.eval.terms.text_of(key.term));
            // The API server overwrites these two with the object's own.
            if !when.is_possible() || (is_root && matches!(field.as_deref(), Some("apiVersion" | "kind"))) {
                continue;
            }
            let place = self.eval.child_at(target.place, key.term);
            if self.eval.is_declared(place, key.site, unknown_field_verdict(when)) {
                // Lists and maps add nothing to the name of what they hold.
                let own_name = name.zip(field).map(|(name, field)| format!("{name}.{field}"));
                let type_name = own_name.as_deref().or(target.type_name);
                let may_be_atomic = target.may_be_atomic && !is_map;
                self.write(
                    Destination { place, type_name, site: key.site, may_be_atomic, nesting, ..target },
                    Case { when, ..member.case },
                );
            }
        }
    }

    fn write_items(&mut self, target: Destination<'_>, members: &[Member], when: Cond) {
        let has_one_key = matches!(self.eval.places.layout(target.place).shape(), Shape::List(list) if list.list_type() != ListType::Atomic && list.keys().len() <= 1);
        let mut seen = foldhash::HashMap::<TermId, Cond>::default();
        for member in members {
            let case = Case { when: self.logic.and(when, member.case.when), ..member.case };
            let identity = self.identity(target, case);
            let earlier = seen.entry(identity).or_insert(Cond::NEVER);
            let is_repeated = self.logic.and(*earlier, case.when).is_possible();
            *earlier = self.logic.or(*earlier, case.when);
            if let Some(key) =
                self.eval.terms.constant(identity).filter(|_| is_repeated && has_one_key && target.is_applied)
            {
                let message = format!("`{}` may have only one item for {key}", self.eval.places.path(target.place));
                self.eval.notes.mismatch(case.site, message, Some("remove one of them".to_owned()));
            }
            self.write_item(target, identity, case);
        }
    }

    fn write_item(&mut self, target: Destination<'_>, identity: TermId, case: Case) {
        // An item with the merge key of an existing one is merged into that one.
        let existing = self.eval.terms.place_of(identity).and_then(|key| {
            self.eval.places.lineage(key).take(2).find(|&item| self.eval.places.parent(item) == Some(target.place))
        });
        let place = existing.unwrap_or_else(|| {
            self.eval.places.child(target.place, Step::Added(identity, self.eval.terms.text_of(identity)))
        });
        let nesting = Nesting { is_in_list: true, is_in_map: false, ..target.nesting };
        self.write(Destination { place, site: case.site, nesting, ..target }, case);
        self.add(place, case.when);
    }

    /// The merge key of an item, or else the item itself.
    fn identity(&mut self, target: Destination<'_>, item: Case) -> TermId {
        let (Shape::List(list), Term::Record { entries, .. }) =
            (self.eval.places.layout(target.place).shape(), &*self.eval.terms.get(item.term))
        else {
            return item.term;
        };
        let Some(key) = list.keys().first().filter(|_| list.list_type() == ListType::Map) else { return item.term };
        let found = entries.iter().find(|(own, _)| self.eval.terms.text_of(own.term).is_none_or(|name| *name == **key));
        // A built-in merge key that is left out defaults to its zero value, which makes a new and invalid item.
        let default = list.items().as_object().and_then(|item| item.field(key)?.schema().default());
        let has_default = default.is_some_and(|value| value.as_str() != Some("") && value.as_int() != Some(0));
        if found.is_none() && !has_default && target.is_applied && item.when.is_possible() {
            let message = format!("an item of `{}` needs its merge key", self.eval.places.path(target.place));
            self.eval.notes.mismatch(item.site, message, Some(format!("set `{key}`, which says which item is meant")));
        }
        found.map_or(item.term, |(_, member)| member.case.term)
    }

    /// Writes a value that is no literal, so that its parts are unknown.
    fn write_whole(&mut self, target: Destination<'_>, case: Case) {
        let Destination { place, site, .. } = target;
        self.note_write(Written { place, site, when: case.when, value: Some(case) });
        let extends_itself =
            self.eval.terms.parts(case.term).iter().any(|part| self.eval.terms.place_of(*part) == Some(place));
        if extends_itself && !self.eval.notes.tested.contains(&place) {
            self.appends.push((place, site));
        }
        if let Some(source) = self.eval.terms.place_of(case.term) {
            self.check_copied_fields(source, place, case);
        }
        let has_members = |shape| match shape {
            Shape::Object(object) => object.values().is_some(),
            other => matches!(other, Shape::List(_)),
        };
        let is_typed = |place| has_members(self.eval.places.layout(place).shape());
        if is_typed(place) && self.eval.terms.place_of(case.term).is_none_or(is_typed) {
            let sample = self.eval.places.child(place, Step::Sample);
            for (_, member) in self.eval.members(case, false) {
                self.check_fit(Destination { place: sample, ..target }, member.case);
            }
        }
    }

    fn vanishes_if_empty(&self, place: Place) -> bool {
        self.eval.places.declaration(place).is_some_and(|field| field.presence() == Presence::OmitZero)
    }

    /// From now on the place is there when `when` held, and so its parent is not empty.
    pub fn add(&mut self, place: Place, when: Cond) {
        let before = self.eval.is_present(place);
        self.eval.presence.set(place, self.logic.or(before, when));
        if let Some(is_hollow) = self.eval.places.parent(place).and_then(|parent| self.hollow.get_mut(&parent)) {
            *is_hollow = self.logic.unless(*is_hollow, when);
        }
    }

    pub fn remove(&mut self, place: Place, when: Cond, site: Site) {
        self.note_write(Written { place, site, when, value: None });
        // The items of a list move up, and other keys are not known to be the same.
        if matches!(self.eval.places.step(place), Step::Field(_) | Step::Keyed(_)) {
            self.withdraw(place, when);
        }
    }

    fn withdraw(&mut self, place: Place, when: Cond) {
        let before = self.eval.is_present(place);
        self.eval.presence.set(place, self.logic.unless(before, when));
        if before == Cond::ALWAYS && self.eval.guarantees().is_filled_in(place) {
            self.refilled.push(place);
        }
    }

    /// After each mutation, the API server drops the maps and lists that are empty, and fills in the defaults again.
    pub fn normalize(&mut self) {
        self.removed.clear();
        for (place, when) in std::mem::take(&mut self.hollow).into_iter().filter(|(_, when)| when.is_possible()) {
            self.withdraw(place, when);
            self.vanished.insert(place);
        }
        self.refilled.drain(..).for_each(|place| self.eval.presence.set(place, Cond::ALWAYS));
    }

    pub fn note_write(&mut self, written: Written) {
        // Policies' writes are compared in pairs.
        if self.logic.spend(100) {
            self.writes.push(written);
        }
    }
}

/// A write that only some objects get may be meant for another of the matched kinds.
pub fn unknown_field_verdict(when: Cond) -> Verdict {
    if when == Cond::ALWAYS { Verdict::Certain } else { Verdict::CertainIfNowhereSound }
}
