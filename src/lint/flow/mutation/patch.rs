//! Follows the operations of a JSON Patch, in order.

use super::Mutator;
use super::fit::Destination;
use super::write::unknown_field_verdict;
use crate::cel::{Input, Type};
use crate::kubernetes::patch::pointer;
use crate::kubernetes::schema::Shape;
use crate::lint::flow::fault::Problem;
use crate::lint::flow::state::{Case, Cond, Layout, Member, Place, Site, Step, Term, TermId, Value, Verdict};

const OPERATIONS: [&str; 6] = ["add", "remove", "replace", "move", "copy", "test"];

/// Where a path leads.
#[derive(Clone, Copy)]
struct Slot {
    parent: Place,
    /// None for `-`, the end of a list.
    place: Option<Place>,
    /// The last segment.
    key: TermId,
    site: Site,
    when: Cond,
}

impl Mutator<'_, '_> {
    /// Applies a list of `JSONPatch{…}`, when `when` holds.
    pub fn patch(&mut self, list: Case, mut when: Cond) {
        let Term::List(members) = &*self.eval.terms.get(list.term) else { return };
        for member in members {
            let (term, runs) = (self.eval.terms.get(member.case.term), self.logic.and(when, member.case.when));
            if *term == Term::Null && runs.is_possible() {
                let help = Some("drop it with `.filter(p, p != null)`".to_owned());
                let problem = Problem::mismatch("a list of patches may not hold null".to_owned(), help);
                self.eval.notes.observe(
                    member.case.site,
                    problem,
                    if runs == when { Verdict::Certain } else { Verdict::Possible },
                );
            }
            let Term::Record { entries, .. } = &*term else { continue };
            let field = |name| -> Value {
                let named =
                    entries.iter().filter(|(key, _)| self.eval.terms.text_of(key.term).as_deref() == Some(name));
                named.map(|(_, Member { case, .. })| *case).collect()
            };
            let [ops, paths, from, value] = ["op", "path", "from", "value"].map(field);
            for op in self.eval.terms.given(runs, &ops) {
                for path in self.eval.terms.given(op.when, &paths) {
                    let is_cancelled = self.operation(op, path, &from, &value, member.more);
                    when = self.logic.unless(when, is_cancelled);
                }
            }
        }
    }

    /// Gives the condition under which a failed `test` cancels the patch. `more` is when there are others like it.
    fn operation(&mut self, op: Case, path: Case, from: &[Case], value: &[Case], more: Cond) -> Cond {
        let Some(name) = self.eval.terms.text_of(op.term) else { return Cond::NEVER };
        if !OPERATIONS.contains(&&*name) {
            let help = Some(format!("use one of {}", OPERATIONS.join(", ")));
            let problem = Problem::mismatch(format!("{name:?} is no JSON Patch operation"), help);
            self.eval.notes.observe(op.site, problem, Verdict::Certain);
            return Cond::NEVER;
        }
        for source in self.eval.terms.given(path.when, from).into_iter().filter(|_| matches!(&*name, "move" | "copy")) {
            if let Some(slot) = self.resolve(source, &name).filter(|_| &*name == "move") {
                self.take(slot);
            }
        }
        let Some(slot) = self.resolve(path, &name) else { return Cond::NEVER };
        let value = self.eval.terms.given(slot.when, value);
        match (&*name, slot.place) {
            ("test", Some(place)) => return self.test_value(slot, place, &value),
            ("remove", Some(place)) => {
                self.check_removal(place, slot.key, [slot.when, more], slot.site);
                self.take(slot);
            }
            ("add" | "replace", _) => value.into_iter().for_each(|case| self.put(slot, case, &*name == "add")),
            ("move" | "copy", _) => {
                let term = self.eval.terms.computed("copy", &[path.term], Type::Dyn);
                self.put(slot, Case { term, ..path }, true);
            }
            _ => {}
        }
        Cond::NEVER
    }

    fn test_value(&mut self, slot: Slot, place: Place, expected: &[Case]) -> Cond {
        self.eval.note_read(place, slot.site);
        self.eval.notes.tested.insert(place);
        let (is_there, found) = (self.eval.is_present(place), self.eval.terms.intern(Term::Data(place)));
        let mut passes = Cond::NEVER;
        for case in expected {
            let is_equal = self.eval.equals(found, case.term);
            passes = self.logic.or(passes, self.logic.and(case.when, is_equal));
        }
        self.logic.unless(slot.when, self.logic.and(is_there, passes))
    }

    fn take(&mut self, slot: Slot) {
        if let Some(place) = slot.place {
            self.require(place, slot.when, slot.site);
            self.remove(place, slot.when, slot.site);
        }
    }

    fn put(&mut self, Slot { parent, place, site, .. }: Slot, case: Case, is_add: bool) {
        let is_item = place.is_none_or(|place| self.eval.places.is_item(place));
        let place = match place {
            Some(place) if !(is_item && is_add) => place,
            position => {
                if let Some(&Step::Index(index @ 1..)) = position.map(|place| self.eval.places.step(place)) {
                    let before = self.eval.places.child(parent, Step::Index(index - 1));
                    self.require(before, case.when, site);
                }
                self.note_append(parent, case.when, site);
                self.eval.places.child(parent, Step::Added(case.term, self.eval.terms.text_of(case.term)))
            }
        };
        if is_item && !is_add {
            self.require(place, case.when, site);
        } else if !is_item {
            self.check_replacement(place, case, is_add, site);
        }
        self.write(Destination::patched(place, site), case);
    }

    /// Records that a place may be missing, and from then on assumes that it is there.
    fn require(&mut self, place: Place, when: Cond, site: Site) {
        let is_there =
            if *self.eval.places.step(place) == Step::Sample { Cond::ALWAYS } else { self.eval.is_present(place) };
        if self.logic.unless(when, is_there).is_possible() && !self.eval.guarantees().is_trusted(place) {
            let problem = Problem::MissingPath {
                path: self.eval.places.path(place),
                has_vanished: self.vanished.contains(&place),
            };
            self.eval.notes.observe(site, problem, Verdict::Possible);
        }
        self.eval.presence.set(place, self.logic.or(is_there, when));
    }

    /// Walks a path down to its last segment. None if it leads nowhere, or it is not known where.
    fn resolve(&mut self, path: Case, op: &str) -> Option<Slot> {
        let Case { when, site, .. } = path;
        let segments = self.segments(path.term)?;
        let mut parent = self.eval.places.root(Input::Object);
        if segments.is_empty() && op != "replace" && op != "test" {
            self.eval.notes.observe(
                site,
                Problem::MissingPath { path: self.eval.places.path(parent), has_vanished: false },
                Verdict::Certain,
            );
        }
        for (position, &segment) in segments.iter().enumerate() {
            let rest = &segments[position + 1..];
            let has_raw_slash = self.check_key(parent, segment, rest, site);
            let (place, is_last) = (self.descend(parent, segment), rest.is_empty());
            let slot = Slot { parent, place, key: self.key_in(segment), site, when };
            let Some(place) = place else {
                if is_last {
                    self.eval.notes.mark_sound(site);
                } else {
                    let end = self.eval.places.field(parent, "-");
                    let problem = Problem::MissingPath { path: self.eval.places.path(end), has_vanished: false };
                    self.eval.notes.observe(site, problem, Verdict::Certain);
                }
                return is_last.then_some(slot);
            };
            // Where the schema does not say what a computed segment is, it may be several.
            if matches!(self.eval.places.layout(place), Layout::Free) && self.eval.terms.text_of(segment).is_none() {
                return None;
            }
            if !is_last
                || (matches!(op, "remove" | "move") && matches!(self.eval.places.layout(place), Layout::Undeclared))
            {
                self.require(place, when, site);
            }
            let is_declared = !matches!(self.eval.places.layout(place), Layout::Undeclared);
            if is_last || !is_declared {
                let is_write = matches!(op, "add" | "replace");
                let verdict = if is_write { unknown_field_verdict(when) } else { Verdict::OnlyIfNowhereSound };
                return self.eval.is_declared(place, site, verdict).then_some(slot);
            }
            if has_raw_slash {
                return None;
            }
            parent = place;
        }
        None
    }

    /// Observes a key that has, or may have, a raw `/`. Gives whether it surely has.
    fn check_key(&mut self, parent: Place, key: TermId, rest: &[TermId], site: Site) -> bool {
        let Shape::Object(object) = self.eval.places.layout(parent).shape() else { return false };
        if !object.values().is_some_and(|values| matches!(values.shape(), Shape::Scalar(_))) {
            return false;
        }
        let is_qualified = |entry: Place| {
            matches!(self.eval.places.path(entry).keys().last(), Some("labels" | "annotations" | "nodeSelector"))
        };
        if !rest.is_empty() {
            let whole: Option<Vec<_>> =
                [&[key], rest].concat().iter().map(|part| self.eval.terms.text_of(*part)).collect();
            self.eval.notes.observe(site, Problem::UnescapedKey(whole.map(|parts| parts.join("/"))), Verdict::Certain);
        } else if self
            .eval
            .terms
            .parts(key)
            .iter()
            .any(|part| matches!(*self.eval.terms.get(*part), Term::Key(entry) if is_qualified(entry)))
        {
            self.eval.notes.observe(site, Problem::UnescapedKey(None), Verdict::Possible);
        }
        !rest.is_empty()
    }

    /// The place that a segment names; none for the end of a list.
    fn descend(&mut self, parent: Place, segment: TermId) -> Option<Place> {
        let may_be_list = matches!(self.eval.places.layout(parent).shape(), Shape::List(_) | Shape::Any);
        let key = match &*self.eval.terms.get(segment) {
            Term::String(text) if may_be_list && &**text == "-" => return None,
            Term::String(text) => match text.parse().ok().filter(|_| may_be_list) {
                Some(index) => self.eval.terms.intern(Term::Int(index)),
                None => self.eval.terms.string(&pointer::unescape(text)),
            },
            _ => self.key_in(segment),
        };
        Some(self.eval.child_at(parent, key))
    }

    /// The key or index that a computed segment was made from.
    fn key_in(&self, segment: TermId) -> TermId {
        let [only] = self.eval.terms.parts(segment)[..] else { return segment };
        match &*self.eval.terms.get(only) {
            Term::Computed { function, args, .. } if matches!(&**function, "jsonpatch.escapeKey" | "string") => {
                args.first().copied().unwrap_or(only)
            }
            _ => only,
        }
    }

    /// What lies between the slashes. None if the path does not begin with a constant.
    fn segments(&mut self, path: TermId) -> Option<Vec<TermId>> {
        let parts = self.eval.terms.parts(path);
        let start = self.eval.terms.text_of(*parts.first()?)?;
        let mut segments = vec![Vec::new()];
        for part in parts {
            let Some(text) = self.eval.terms.text_of(part) else {
                segments.last_mut()?.push(part);
                continue;
            };
            for (position, piece) in text.split('/').enumerate().take_while(|_| self.logic.spend(1)).collect::<Vec<_>>()
            {
                if position > 0 {
                    segments.push(Vec::new());
                }
                let piece = self.eval.terms.string(piece);
                segments.last_mut()?.push(piece);
            }
        }
        // The API server ignores whatever comes before the first slash.
        let is_known = start.contains('/') || self.eval.terms.text_of(path).is_some();
        is_known.then(|| segments.iter().skip(1).map(|pieces| self.eval.terms.join(pieces)).collect())
    }
}
