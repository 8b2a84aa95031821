//! Reads fields, keys and indexes.

use smallvec::smallvec;

use super::Evaluator;
use crate::cel::ast::{Expr, Name};
use crate::cel::{Input, Type};
use crate::engine::policy::Operation;
use crate::lint::flow::state::{
    Case, Cause, Cond, Member, Place, Premise, Site, Step, Term, TermId, Value, Verdict, is_fixed,
};

const MAX_FOLLOWED_TEXTS: usize = 2;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    Plain,
    /// With `?`.
    Optional,
    /// With `has`.
    Test,
}

/// What is under a key: the cases when there is something, and otherwise the reason.
pub struct Found {
    pub value: Value,
    /// None if a miss is not worth a warning.
    pub miss: Option<Cause>,
}

impl Evaluator<'_> {
    pub fn field_name(&mut self, name: &Name) -> Value {
        self.terms.only(Term::String(name.text.as_str().into()), self.site(&name.range))
    }

    pub fn select(&mut self, operand: &Expr, field: &Name, access: Access, site: Site) -> Value {
        let (owner, key) = (self.eval(operand), self.field_name(field));
        self.access(&owner, &key, access, self.site(&field.range), site)
    }

    pub fn access(&mut self, owners: &[Case], keys: &[Case], access: Access, key_site: Site, site: Site) -> Value {
        let mut result = Value::new();
        for (owner, key) in owners.iter().flat_map(|owner| keys.iter().map(move |key| (owner, key))) {
            let when = self.logic.and(owner.when, key.when);
            if !when.is_possible() {
                continue;
            }
            // After one `?`, all the steps are optional.
            let (inner, access) = match *self.terms.get(owner.term) {
                Term::Optional(inner) => (inner, if access == Access::Test { access } else { Access::Optional }),
                _ => (Some(owner.term), access),
            };
            let found = match inner {
                Some(inner) => self.find(inner, key.term, key_site, site),
                None => Found { value: Value::new(), miss: None },
            };
            if access != Access::Plain {
                self.note_presence_test(&found.value, key_site);
            }
            let is_there = self.logic.any(found.value.iter().map(|case| case.when));
            let (is_missing, value) = (self.logic.unless(when, is_there), self.terms.given(when, &found.value));
            match access {
                Access::Test => result.push(Case { when, term: self.terms.intern(Term::Bool(is_there)), site }),
                Access::Optional => {
                    for case in value {
                        result.push(Case { term: self.terms.intern(Term::Optional(Some(case.term))), ..case });
                    }
                    result.push(Case { when: is_missing, term: self.terms.intern(Term::Optional(None)), site });
                }
                Access::Plain => {
                    result.extend(value);
                    if let Some(cause) = found.miss {
                        let site = if matches!(cause, Cause::Null(_)) { owner.site } else { key_site };
                        self.hazards.raise(site, cause, is_missing);
                    }
                }
            }
        }
        result
    }

    pub fn find(&mut self, owner: TermId, key: TermId, key_site: Site, site: Site) -> Found {
        match &*self.terms.get(owner) {
            Term::Data(place) => self.find_in_data(*place, key, key_site, site),
            Term::NullData(place) => Found { value: Value::new(), miss: Some(Cause::Null(*place)) },
            Term::List(members) if !self.is_any_text(members, key) => {
                Found { value: self.find_in_list(owner, members, key), miss: None }
            }
            Term::Record { name, entries } => {
                let mut value = Value::new();
                self.logic.spend(entries.len());
                for (own, member) in entries {
                    let is_it = self.equals(own.term, key);
                    value.extend(self.terms.given(is_it, &[member.case]));
                }
                let more = self.logic.any(entries.iter().map(|(_, member)| member.more));
                if more.is_possible() {
                    let rest = self.logic.unless(more, self.logic.any(value.iter().map(|case| case.when)));
                    let other = self.find_in_unknown(owner, key, site);
                    value.extend(self.terms.given(rest, &other));
                }
                Found { value, miss: (name.is_none() && !more.is_possible()).then_some(Cause::Empty) }
            }
            Term::Null => Found { value: Value::new(), miss: Some(Cause::Empty) },
            _ => Found { value: self.find_in_unknown(owner, key, site), miss: None },
        }
    }

    fn find_in_data(&mut self, owner: Place, key: TermId, key_site: Site, site: Site) -> Found {
        let place = self.child_at(owner, key);
        let place = self.unchanged_twin(place).unwrap_or(place);
        self.note_read(place, key_site);
        self.is_declared(place, key_site, Verdict::OnlyIfNowhereSound);
        // An index that is computed is taken to be in range.
        let when = if *self.places.step(place) == Step::Sample { Cond::ALWAYS } else { self.is_present(place) };
        let term = self.fixed_value(place, site).unwrap_or(Term::Data(place));
        let mut value: Value = smallvec![Case { when, term: self.terms.intern(term), site }];
        if self.guarantees().is_null_when_absent(place) {
            value.push(Case { when: self.logic.not(when), term: self.terms.intern(Term::NullData(place)), site });
        }
        Found {
            value,
            miss: (when != Cond::ALWAYS && !self.guarantees().is_trusted(place)).then_some(Cause::Absent(place)),
        }
    }

    /// What a place holds in every request of this sort.
    fn fixed_value(&mut self, place: Place, site: Site) -> Option<Term> {
        if let Some(text) = self.guarantees().fixed_text(place) {
            self.notes.fixed.insert(site, place);
            return Some(Term::String(text.into()));
        }
        let is_cleaning = matches!(self.context.premise, Premise::CleanUp(_));
        (is_cleaning && self.places.path(place).is(Input::Request, &["userInfo", "groups"])).then(|| {
            let groups = ["system:serviceaccounts", "system:serviceaccounts:kube-system", "system:authenticated"];
            Term::List(
                groups.map(|group| Case { when: Cond::ALWAYS, term: self.terms.string(group), site }.into()).into(),
            )
        })
    }

    /// Removing a finalizer changes nothing else, so the rest of `oldObject` is that of `object`.
    fn unchanged_twin(&mut self, place: Place) -> Option<Place> {
        let is_cleaning = matches!(self.context.premise, Premise::CleanUp(_));
        let path =
            (is_cleaning && self.context.request.operation == Operation::Update).then(|| self.places.path(place))?;
        let keys: Vec<_> = path.keys().collect();
        if path.input != Input::OldObject || matches!(keys[..], ["metadata"] | ["metadata", "finalizers", ..]) {
            return None;
        }
        let root = self.places.root(Input::Object);
        Some(keys.iter().fold(root, |parent, key| self.places.field(parent, key)))
    }

    /// Whether a computed index picks one of many texts that a loop made. Following each would multiply the cases.
    fn is_any_text(&self, members: &[Member], index: TermId) -> bool {
        members.len() > MAX_FOLLOWED_TEXTS
            && !matches!(*self.terms.get(index), Term::Int(_))
            && members.iter().all(|it| it.more.is_possible() && self.type_of(it.case.term) == Type::String)
    }

    fn find_in_list(&mut self, list: TermId, members: &[Member], index: TermId) -> Value {
        self.logic.spend(members.len());
        if let (Term::Int(index), true) = (&*self.terms.get(index), is_fixed(members)) {
            return usize::try_from(*index).ok().and_then(|at| members.get(at)).map(|it| it.case).into_iter().collect();
        }
        if let (Term::Int(index), true) = (&*self.terms.get(index), members.iter().all(|it| it.index.is_some())) {
            return members.iter().filter(|it| it.index == usize::try_from(*index).ok()).map(|it| it.case).collect();
        }
        let mut value = Value::new();
        let mut is_open = Cond::ALWAYS;
        for (position, member) in self.representatives(list, members).iter().enumerate() {
            let position = self.terms.intern(Term::Int(position as i64));
            let is_picked = self.terms.unknown_fact("picks", &[list, index, position]);
            let when = self.logic.and(self.logic.and(is_open, is_picked), member.case.when);
            is_open = self.logic.unless(is_open, when);
            value.push(Case { when, ..member.case });
        }
        value
    }

    fn find_in_unknown(&mut self, owner: TermId, key: TermId, site: Site) -> Value {
        let of_type = match self.type_of(owner) {
            Type::List(item) | Type::Map(_, item) => (*item).clone(),
            _ => Type::Dyn,
        };
        let when = self.terms.unknown_fact("has", &[owner, key]);
        smallvec![Case { when, term: self.terms.computed("[]", &[owner, key], of_type), site }]
    }
}
