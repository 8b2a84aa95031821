//! Macros. A loop over data runs once, on a sample that stands for any item.

use smallvec::smallvec;

use super::{Evaluator, article};
use crate::cel::ast::{ExprKind, Macro, MacroKind, Operator};
use crate::cel::{Input, Type};
use crate::lint::flow::fault::Problem;
use crate::lint::flow::state::{Case, Cond, Member, Place, Site, Step, Term, TermId, Value, Verdict, is_fixed};

/// A list with more members than this is represented by one of which nothing is known.
const MAX_MEMBERS: usize = 40;

/// A map's key, with a member.
type Entry = (Option<Case>, Member);

/// What one turn of a loop gave.
enum Turn {
    /// When the body was true, and when it was false.
    Tested(Cond, Cond),
    Made(Value),
}

impl Evaluator<'_> {
    /// The members of a list or map. With `is_inspected`, looking at them counts as a read.
    pub fn members(&mut self, container: Case, is_inspected: bool) -> Vec<Entry> {
        let Case { term, site, .. } = container;
        if !self.logic.spend(self.terms.get(term).weight()) {
            return Vec::new();
        }
        let is_map = matches!(self.type_of(term), Type::Map(..));
        let (key, value, when, origin) = match &*self.terms.get(term) {
            Term::List(members) => {
                let members = if is_inspected { self.representatives(term, members) } else { members.clone() };
                for origin in members.iter().filter_map(|member| member.origin).filter(|_| is_inspected) {
                    self.note_read(origin, site);
                }
                return members.into_iter().map(|member| (None, Member { index: None, ..member })).collect();
            }
            Term::Record { entries, .. } => return entries.iter().map(|(key, member)| (Some(*key), *member)).collect(),
            Term::Data(place) => {
                let sample = self.places.child(*place, Step::Sample);
                if is_inspected {
                    self.note_read(sample, site);
                }
                (
                    self.terms.intern(Term::Key(sample)),
                    self.terms.intern(Term::Data(sample)),
                    self.is_present(sample),
                    Some(sample),
                )
            }
            _ => {
                let of_type = match self.type_of(term) {
                    Type::List(item) | Type::Map(_, item) => (*item).clone(),
                    _ => Type::Dyn,
                };
                let (key, value) =
                    (self.terms.computed("key", &[term], Type::Dyn), self.terms.computed("item", &[term], of_type));
                (key, value, self.has_at_least(term, 1), None)
            }
        };
        let key = is_map.then_some(Case { when: Cond::ALWAYS, term: key, site });
        vec![(key, Member { case: Case { when, term: value, site }, more: when, origin, index: None })]
    }

    pub fn representatives(&mut self, list: TermId, members: &[Member]) -> Vec<Member> {
        let Some(first) = members.first().filter(|_| members.len() > MAX_MEMBERS) else { return members.to_vec() };
        let (term, when) = (self.terms.computed("item", &[list], Type::Dyn), self.has_at_least(list, 1));
        vec![Member { case: Case { when, term, site: first.case.site }, more: when, origin: None, index: None }]
    }

    /// A list with some or all of the same members, of which the order is no longer known.
    pub fn reordered(&mut self, function: &str, list: Case) -> Term {
        let is_kept = if function == "slice" { self.logic.atom() } else { Cond::ALWAYS };
        let members = self.members(list, false).into_iter().map(|(_, member)| {
            let when = self.logic.and(member.case.when, is_kept);
            Member { case: Case { when, ..member.case }, more: when, ..member }
        });
        Term::List(members.collect())
    }

    pub fn flattened(&mut self, list: Case) -> Term {
        let mut flat = Vec::new();
        for (_, outer) in self.members(list, false) {
            if !matches!(self.type_of(outer.case.term), Type::List(_)) {
                flat.push(outer);
                continue;
            }
            for (_, inner) in self.members(outer.case, false) {
                let more = self.logic.or(self.logic.and(outer.case.when, inner.more), outer.more);
                let case = Case { when: self.logic.and(outer.case.when, inner.case.when), ..inner.case };
                flat.push(Member { case, more, origin: inner.origin.or(outer.origin), index: None });
            }
        }
        Term::List(flat)
    }

    pub fn comprehension(&mut self, call: &Macro, site: Site) -> Value {
        let mut result = Value::new();
        for target in self.eval(&call.target) {
            let mark = self.hazards.mark();
            let target_alone = Case { when: Cond::ALWAYS, ..target };
            let value = match (call.kind, self.type_of(target.term)) {
                (MacroKind::OptMap | MacroKind::OptFlatMap, _) => self.map_optional(call, target_alone, site),
                (_, Type::List(_) | Type::Map(..) | Type::Dyn) => self.repeat(call, target_alone, site),
                (_, other) => {
                    let message =
                        format!("`{}` needs a list or a map, but this is {}", call.name.text, article(&other));
                    self.misuse(
                        &target_alone,
                        (message, self.conversion("", &[target])),
                        self.site(&call.target.range),
                    );
                    Value::new()
                }
            };
            self.hazards.guard_since(mark, target.when);
            result.extend(self.terms.given(target.when, &value));
        }
        result
    }

    fn map_optional(&mut self, call: &Macro, optional: Case, site: Site) -> Value {
        let (held, is_empty) = self.terms.unwrap_optional(&[optional]);
        if is_empty.is_possible() {
            return smallvec![optional];
        }
        self.scope.locals.push((call.variable.text.clone(), held));
        let value = self.eval(&call.body);
        self.scope.locals.pop();
        if call.kind == MacroKind::OptMap { self.terms.optional(&value, site) } else { value }
    }

    fn repeat(&mut self, call: &Macro, target: Case, site: Site) -> Value {
        self.notes.mark_sound(self.site(&call.target.range));
        if let Some(has_key) = self.search_for_key(call, target) {
            return self.terms.only(Term::Bool(has_key), site);
        }
        let mark = self.hazards.mark();
        let mut is_found = Cond::NEVER;
        let mut made: Vec<Entry> = Vec::new();
        for (position, (key, member)) in self.members(target, true).into_iter().enumerate() {
            let first = key.unwrap_or_else(|| match call.second {
                Some(_) => self.position(target, position, &member),
                None => member.case,
            });
            match self.turn(call, first, &member) {
                Turn::Tested(is_true, is_false) => {
                    let counts = if call.kind == MacroKind::All { is_false } else { is_true };
                    let kept = self.derive(&member, Case { when: counts, ..first });
                    is_found = self.logic.any([is_found, kept.case.when, kept.more]);
                    made.push((None, kept));
                }
                Turn::Made(_) if call.kind == MacroKind::SortBy => {
                    made.push((None, Member { more: member.case.when, ..member }))
                }
                Turn::Made(value) => {
                    made.extend(value.into_iter().map(|case| (Some(first), self.derive(&member, case))));
                }
            }
        }
        made.retain(|(_, member)| member.case.when.is_possible());
        if matches!(call.kind, MacroKind::All | MacroKind::Exists) && made.iter().all(|(_, it)| !it.more.is_possible())
        {
            // As in `&&` and `||`, an item that decides absorbs the failures of the others.
            self.hazards.guard_since(mark, self.logic.not(is_found));
        }
        let term = match call.kind {
            MacroKind::All => Term::Bool(self.logic.not(is_found)),
            MacroKind::Exists => Term::Bool(is_found),
            MacroKind::ExistsOne => {
                let found = self.terms.intern(Term::Bool(is_found));
                let is_alone = self.terms.unknown_fact("alone", &[found]);
                Term::Bool(self.logic.and(is_found, is_alone))
            }
            MacroKind::TransformMap => {
                self.made_map(made.into_iter().filter_map(|(key, it)| Some((key?, it))).collect())
            }
            MacroKind::TransformMapEntry => self.merged(&made),
            _ => Term::List(made.into_iter().map(|(_, member)| member).collect()),
        };
        self.terms.only(term, site)
    }

    /// `map.exists(k, k == 'key')`, which is a way to write `'key' in map`.
    fn search_for_key(&mut self, call: &Macro, target: Case) -> Option<Cond> {
        let ExprKind::Binary { operator: Operator::Equal, left, right } = &call.body.kind else { return None };
        let is_variable = |side: &&_| matches!(side, ExprKind::Ident(name) if *name == call.variable.text);
        let is_search = call.kind == MacroKind::Exists && matches!(self.type_of(target.term), Type::Map(..));
        let sides = [(left, right), (right, left)];
        let (_, key) =
            sides.into_iter().find(|(a, b)| is_search && is_variable(&&a.kind) && b.as_string().is_some())?;
        let key = *self.eval(key).first()?;
        Some(self.contains(target, key, key.site))
    }

    /// The first variable of a loop with two, over what is not known to be a map.
    fn position(&mut self, target: Case, position: usize, member: &Member) -> Case {
        let term = match (&*self.terms.get(target.term), member.origin) {
            (Term::List(members), _) if is_fixed(members) => self.terms.intern(Term::Int(position as i64)),
            (Term::Data(place), Some(sample)) if self.places.layout(*place).cel_type() == Type::Dyn => {
                self.terms.intern(Term::Data(sample))
            }
            _ if self.type_of(target.term) == Type::Dyn => self.terms.computed("key", &[target.term], Type::Dyn),
            _ => self.terms.computed("position", &[target.term, member.case.term], Type::Int),
        };
        Case { term, ..member.case }
    }

    fn turn(&mut self, call: &Macro, first: Case, member: &Member) -> Turn {
        let (mark, locals, loops) = (self.hazards.mark(), self.scope.locals.len(), self.scope.loops.len());
        let bound = [(Some(&call.variable), first), (call.second.as_ref(), member.case)];
        let bound = bound
            .into_iter()
            .filter_map(|(name, case)| Some((name?.text.clone(), smallvec![Case { when: Cond::ALWAYS, ..case }])));
        self.scope.locals.extend(bound);
        if let Some(sample) =
            member.origin.filter(|it| matches!(self.places.input_of(*it), Input::Object | Input::OldObject))
        {
            self.enter_loop(sample, self.site(&call.name.range));
        }
        let turn = if matches!(call.kind, MacroKind::All | MacroKind::Exists | MacroKind::ExistsOne | MacroKind::Filter)
        {
            let (is_true, is_false) = self.test(&call.body);
            Turn::Tested(is_true, is_false)
        } else {
            let passes = call.filter.as_ref().map_or(Cond::ALWAYS, |filter| self.test(filter).0);
            Turn::Made(self.eval_when(passes, &call.body))
        };
        self.scope.locals.truncate(locals);
        self.scope.loops.truncate(loops);
        self.hazards.guard_since(mark, member.case.when);
        turn
    }

    /// A loop inside another is linear in the size of the object only if it walks a part of the outer one's item.
    fn enter_loop(&mut self, sample: Place, site: Site) {
        let list = |sample: Place| self.places.parent(sample).unwrap_or(sample);
        if let Some(&outer) = self.scope.loops.iter().find(|&&outer| !self.places.is_within(list(sample), outer)) {
            let problem =
                Problem::NestedLoops { outer: self.places.path(list(outer)), inner: self.places.path(list(sample)) };
            self.notes.observe(site, problem, Verdict::Possible);
        }
        self.scope.loops.push(sample);
    }

    /// The member that a loop makes of another, in the case that it gives one.
    fn derive(&mut self, from: &Member, case: Case) -> Member {
        let more = self.terms.for_another(from, case.when);
        Member {
            case: Case { when: self.logic.and(from.case.when, case.when), ..case },
            more,
            origin: from.origin,
            index: None,
        }
    }

    /// The entries of all the maps that `transformMapEntry` made.
    fn merged(&mut self, maps: &[Entry]) -> Term {
        let mut entries = Vec::new();
        for (_, map) in maps {
            for (key, member) in self.members(map.case, false) {
                let case = Case { when: self.logic.and(map.case.when, member.case.when), ..member.case };
                let more = self.logic.or(map.more, member.more);
                entries.push((key.unwrap_or(member.case), Member { case, more, origin: map.origin, index: None }));
            }
        }
        self.made_map(entries)
    }

    /// Of a table of scalars that is made from data, only the type is kept. Each lookup in it would otherwise
    /// depend on every entry, and a few in a row would be too many to follow.
    fn made_map(&mut self, entries: Vec<(Case, Member)>) -> Term {
        let types: Vec<_> = entries.iter().map(|(_, member)| self.type_of(member.case.term)).collect();
        let is_scalar = |found: &Type| matches!(found, Type::String | Type::Int | Type::Bool | Type::Double);
        let Some(first) = types
            .first()
            .filter(|_| types.iter().all(is_scalar) && entries.iter().any(|(_, it)| it.more.is_possible()))
        else {
            return Term::Record { name: None, entries };
        };
        let values = if types.iter().all(|found| found == first) { first.clone() } else { Type::Dyn };
        let args = entries
            .iter()
            .flat_map(|(key, Member { case, .. })| [key.term, case.term, self.terms.intern(Term::Bool(case.when))]);
        Term::Computed { function: "table".into(), args: args.collect(), of_type: Type::map(Type::Dyn, values) }
    }
}
