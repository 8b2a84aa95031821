//! Follows the operations of a JSON Patch, in order.

use super::fault::Problem;
use super::fit::Destination;
use super::logic::Cond;
use super::machine::{Machine, Verdict};
use super::place::{Layout, Place, Step};
use super::term::{Case, Member, Site, Term, TermId, Value};
use super::write::unknown_field_verdict;
use crate::cel::{Input, Type};
use crate::kubernetes::patch::pointer;
use crate::kubernetes::schema::Shape;

const OPERATIONS: [&str; 6] = ["add", "remove", "replace", "move", "copy", "test"];

/// Where a path leads.
#[derive(Clone, Copy)]
struct Slot {
    parent: Place,
    /// None for `-`, the end of a list.
    place: Option<Place>,
    site: Site,
    when: Cond,
}

impl Machine<'_> {
    /// Applies a list of `JSONPatch{…}`, when `when` holds.
    pub fn patch(&mut self, list: Case, mut when: Cond) {
        let Term::List(members) = &*self.term(list.term) else { return };
        for member in members {
            let (term, runs) = (self.term(member.case.term), self.logic.and(when, member.case.when));
            if *term == Term::Null && runs.is_possible() {
                let help = Some("drop it with `.filter(p, p != null)`".to_owned());
                let problem = Problem::Mismatch { message: "a list of patches may not hold null".to_owned(), help };
                self.observe(
                    member.case.site,
                    problem,
                    if runs == when { Verdict::Certain } else { Verdict::Possible },
                );
            }
            let Term::Record { entries, .. } = &*term else { continue };
            let field = |name| -> Value {
                let named = entries.iter().filter(|(key, _)| self.text_of(key.term).as_deref() == Some(name));
                named.map(|(_, Member { case, .. })| *case).collect()
            };
            let [ops, paths, from, value] = ["op", "path", "from", "value"].map(field);
            for op in self.given(runs, &ops) {
                for path in self.given(op.when, &paths) {
                    let is_cancelled = self.operation(op, path, &from, &value);
                    when = self.logic.unless(when, is_cancelled);
                }
            }
        }
    }

    /// Gives the condition under which a failed `test` cancels the patch.
    fn operation(&mut self, op: Case, path: Case, from: &[Case], value: &[Case]) -> Cond {
        let Some(name) = self.text_of(op.term) else { return Cond::NEVER };
        if !OPERATIONS.contains(&&*name) {
            let help = Some(format!("use one of {}", OPERATIONS.join(", ")));
            let problem = Problem::Mismatch { message: format!("{name:?} is no JSON Patch operation"), help };
            self.observe(op.site, problem, Verdict::Certain);
            return Cond::NEVER;
        }
        for source in self.given(path.when, from).into_iter().filter(|_| matches!(&*name, "move" | "copy")) {
            if let Some(slot) = self.resolve(source, &name).filter(|_| &*name == "move") {
                self.take(slot);
            }
        }
        let Some(slot) = self.resolve(path, &name) else { return Cond::NEVER };
        let value = self.given(slot.when, value);
        match (&*name, slot.place) {
            ("test", Some(place)) => return self.test_value(slot, place, &value),
            ("remove", _) => self.take(slot),
            ("add" | "replace", _) => value.into_iter().for_each(|case| self.put(slot, case, &*name == "add")),
            ("move" | "copy", _) => {
                let term = self.computed("copy", &[path.term], Type::Dyn);
                self.put(slot, Case { term, ..path }, true);
            }
            _ => {}
        }
        Cond::NEVER
    }

    fn test_value(&mut self, slot: Slot, place: Place, expected: &[Case]) -> Cond {
        self.note_read(place, slot.site);
        self.tested.insert(place);
        let (is_there, found) = (self.is_present(place), self.intern(Term::Data(place)));
        let mut passes = Cond::NEVER;
        for case in expected {
            let is_equal = self.equals(found, case.term);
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
        let is_item = place.is_none_or(|place| self.is_item(place));
        let place = match place {
            Some(place) if !(is_item && is_add) => place,
            position => {
                if let Some(&Step::Index(index @ 1..)) = position.map(|place| self.step(place)) {
                    let before = self.child(parent, Step::Index(index - 1));
                    self.require(before, case.when, site);
                }
                self.note_append(parent, case.when, site);
                self.child(parent, Step::Added(case.term))
            }
        };
        if is_item && !is_add {
            self.require(place, case.when, site);
        } else if !is_item {
            self.check_replacement(place, case, is_add, site);
        }
        self.write(Destination::patched(place, site), case);
    }

    /// An append that comes only after the patch has made the list cannot repeat.
    fn note_append(&mut self, list: Place, when: Cond, site: Site) {
        let was_made = self.cleared.get(&list).copied().unwrap_or(Cond::NEVER);
        if self.logic.unless(when, was_made).is_possible() {
            self.appends.push((list, site));
        }
    }

    /// Looks at a value that takes the place of a whole map or list.
    fn check_replacement(&mut self, place: Place, case: Case, is_add: bool, site: Site) {
        let is_collection = match self.layout(place).shape() {
            // A struct with a required field is one value, such as a seccomp profile.
            Shape::Object(object) => !object.fields().any(|field| field.is_required()),
            Shape::List(_) => true,
            Shape::Any | Shape::Scalar(_) => false,
        };
        if !is_collection {
            return;
        }
        if self.draws_on(case.term, place) {
            let is_old = |it: &Member| it.origin.is_some_and(|origin| self.parent(origin) == Some(place));
            if matches!(&*self.term(case.term), Term::List(members) if members.iter().any(is_old) && !members.iter().all(is_old))
            {
                self.appends.push((place, site));
            }
            return;
        }
        let (is_there, has_contents) = (self.is_present(place), self.has_contents(place));
        let overwrites = self.logic.and(case.when, self.logic.and(is_there, has_contents));
        if overwrites.is_possible() {
            self.note_write(place, site, Some(case.term));
            if is_add && !self.tested.contains(&place) {
                self.observe(site, Problem::Clobber(self.path(place)), Verdict::Possible);
            }
        }
    }

    fn is_item(&self, place: Place) -> bool {
        let is_in_list = self.parent(place).is_some_and(|parent| matches!(self.layout(parent).shape(), Shape::List(_)));
        is_in_list || matches!(self.step(place), Step::Index(_))
    }

    /// Records that a place may be missing, and from then on assumes that it is there.
    fn require(&mut self, place: Place, when: Cond, site: Site) {
        let is_there = if *self.step(place) == Step::Sample { Cond::ALWAYS } else { self.is_present(place) };
        if self.logic.unless(when, is_there).is_possible() && !self.is_trusted(place) {
            let problem = Problem::MissingPath { path: self.path(place), has_vanished: self.vanished.contains(&place) };
            self.observe(site, problem, Verdict::Possible);
        }
        self.presence.insert(place, self.logic.or(is_there, when));
    }

    /// Walks a path down to its last segment. None if it leads nowhere, or it is not known where.
    fn resolve(&mut self, path: Case, op: &str) -> Option<Slot> {
        let Case { when, site, .. } = path;
        let segments = self.segments(path.term)?;
        let mut parent = self.root(Input::Object);
        if segments.is_empty() && op != "replace" && op != "test" {
            self.observe(site, Problem::MissingPath { path: self.path(parent), has_vanished: false }, Verdict::Certain);
        }
        for (position, &segment) in segments.iter().enumerate() {
            let rest = &segments[position + 1..];
            let has_raw_slash = self.check_key(parent, segment, rest, site);
            let (place, is_last) = (self.descend(parent, segment), rest.is_empty());
            let slot = Slot { parent, place, site, when };
            let Some(place) = place else {
                if is_last {
                    self.sound.insert(site);
                } else {
                    let end = self.field(parent, "-");
                    let problem = Problem::MissingPath { path: self.path(end), has_vanished: false };
                    self.observe(site, problem, Verdict::Certain);
                }
                return is_last.then_some(slot);
            };
            // Where the schema does not say what a computed segment is, it may be several.
            if matches!(self.layout(place), Layout::Free) && self.text_of(segment).is_none() {
                return None;
            }
            if !is_last || (matches!(op, "remove" | "move") && matches!(self.layout(place), Layout::Undeclared)) {
                self.require(place, when, site);
            }
            let is_declared = !matches!(self.layout(place), Layout::Undeclared);
            if is_last || !is_declared {
                let is_write = matches!(op, "add" | "replace");
                let verdict = if is_write { unknown_field_verdict(when) } else { Verdict::OnlyIfNowhereSound };
                return self.is_declared(place, site, verdict).then_some(slot);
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
        let Shape::Object(object) = self.layout(parent).shape() else { return false };
        if !object.values().is_some_and(|values| matches!(values.shape(), Shape::Scalar(_))) {
            return false;
        }
        let is_qualified =
            |entry: Place| matches!(self.path(entry).keys().last(), Some("labels" | "annotations" | "nodeSelector"));
        if !rest.is_empty() {
            let whole: Option<Vec<_>> = [&[key], rest].concat().iter().map(|part| self.text_of(*part)).collect();
            self.observe(site, Problem::UnescapedKey(whole.map(|parts| parts.join("/"))), Verdict::Certain);
        } else if self
            .parts(key)
            .iter()
            .any(|part| matches!(*self.term(*part), Term::Key(entry) if is_qualified(entry)))
        {
            self.observe(site, Problem::UnescapedKey(None), Verdict::Possible);
        }
        !rest.is_empty()
    }

    /// The place that a segment names; none for the end of a list.
    fn descend(&mut self, parent: Place, segment: TermId) -> Option<Place> {
        let may_be_list = matches!(self.layout(parent).shape(), Shape::List(_) | Shape::Any);
        let key = match &*self.term(segment) {
            Term::String(text) if may_be_list && &**text == "-" => return None,
            Term::String(text) => match text.parse().ok().filter(|_| may_be_list) {
                Some(index) => self.intern(Term::Int(index)),
                None => self.string(&pointer::unescape(text)),
            },
            Term::Computed { function, args, .. } if matches!(&**function, "jsonpatch.escapeKey" | "string") => {
                *args.first()?
            }
            _ => segment,
        };
        Some(self.child_at(parent, key))
    }

    /// What lies between the slashes. None if the path does not begin with a constant.
    fn segments(&mut self, path: TermId) -> Option<Vec<TermId>> {
        let parts = self.parts(path);
        let start = self.text_of(*parts.first()?)?;
        let mut segments = vec![Vec::new()];
        for part in parts {
            let Some(text) = self.text_of(part) else {
                segments.last_mut()?.push(part);
                continue;
            };
            for (position, piece) in text.split('/').enumerate().take_while(|_| self.logic.spend(1)).collect::<Vec<_>>()
            {
                if position > 0 {
                    segments.push(Vec::new());
                }
                let piece = self.string(piece);
                segments.last_mut()?.push(piece);
            }
        }
        // The API server ignores whatever comes before the first slash.
        let is_known = start.contains('/') || self.text_of(path).is_some();
        is_known.then(|| segments.iter().skip(1).map(|pieces| self.join(pieces)).collect())
    }
}
