//! Equality, membership and the comparison of sizes: what guards are made of.

use super::{Evaluator, article};
use crate::cel::Type;
use crate::cel::ast::{Expr, Operator};
use crate::cel::with_stack;
use crate::lint::flow::fault::Problem;
use crate::lint::flow::state::{Case, Cond, Site, Step, Term, TermId, Value, Verdict};

impl Evaluator<'_> {
    pub fn binary(&mut self, operator: Operator, left: &Expr, right: &Expr, site: Site) -> Value {
        let operands = [self.eval(left), self.eval(right)];
        if matches!(operator, Operator::Equal | Operator::NotEqual) {
            self.check_comparable(&operands, site);
        }
        self.apply(operator.function(), false, &operands, site)
    }

    /// CEL lets a field be compared with a value of any type, and they are just never equal.
    fn check_comparable(&mut self, operands: &[Value; 2], site: Site) {
        let [[left], [right]] = [operands[0].as_slice(), operands[1].as_slice()] else { return };
        let Some((place, other)) =
            [(left, right), (right, left)].into_iter().find_map(|(a, b)| Some((self.terms.place_of(a.term)?, b)))
        else {
            return;
        };
        let (own, found) = (self.places.layout(place).cel_type(), self.type_of(other.term));
        if may_be_equal(&own, &found) || found == Type::Null {
            self.notes.mark_sound(site);
            return;
        }
        let message =
            format!("`{}` is {}, and never equals {}", self.places.path(place), article(&own), article(&found));
        let help = self.conversion("_==_", &[*left, *right]).map(str::to_owned);
        self.notes.observe(site, Problem::mismatch(message, help), Verdict::OnlyIfNowhereSound);
    }

    pub fn truth(&mut self, term: TermId) -> Cond {
        match *self.terms.get(term) {
            Term::Bool(cond) => cond,
            _ => self.terms.unknown_fact("true", &[term]),
        }
    }

    pub fn equals(&mut self, a: TermId, b: TermId) -> Cond {
        self.equals_as_given(a, b).or_else(|| self.equals_as_given(b, a)).unwrap_or_else(|| {
            if may_be_equal(&self.type_of(a), &self.type_of(b)) {
                self.terms.unknown_fact("==", &[a.min(b), a.max(b)])
            } else {
                Cond::NEVER
            }
        })
    }

    fn equals_as_given(&mut self, a: TermId, b: TermId) -> Option<Cond> {
        let (left, right) = (self.terms.get(a), self.terms.get(b));
        Some(match (&*left, &*right) {
            (Term::Null | Term::NullData(_), Term::Null | Term::NullData(_)) => Cond::ALWAYS,
            (Term::Data(place), Term::Null) => match self.places.layout(*place).schema() {
                Some(schema) if !schema.is_nullable() => Cond::NEVER,
                _ if self.places.parent(*place).is_none() => Cond::NEVER,
                _ => return None,
            },
            (Term::Data(_) | Term::Computed { .. } | Term::Record { .. } | Term::List(_), _) if a == b => Cond::ALWAYS,
            (Term::Record { .. }, Term::Null) => Cond::NEVER,
            (Term::Int(_), Term::Double { .. }) | (Term::Double { .. }, Term::Int(_)) => return None,
            _ if left.is_constant() && right.is_constant() => (a == b).into(),
            _ if !may_be_equal(&self.type_of(a), &self.type_of(b)) => Cond::NEVER,
            (_, Term::Bool(other)) => {
                let own = self.truth(a);
                self.logic.choose(own, *other, self.logic.not(*other))
            }
            (Term::Optional(Some(a)), Term::Optional(Some(b))) => with_stack(|| self.equals(*a, *b)),
            (Term::Optional(a), Term::Optional(b)) => (a == b).into(),
            (Term::Size(of), Term::Int(count)) => {
                let (reached, passed) =
                    (self.has_at_least(*of, *count), self.has_at_least(*of, count.saturating_add(1)));
                self.logic.unless(reached, passed)
            }
            (_, Term::List(members)) if members.is_empty() => self.is_empty(a),
            (_, Term::Record { name: None, entries }) if entries.is_empty() => self.is_empty(a),
            (Term::Null | Term::Int(_) | Term::String(_) | Term::TypeName(_) | Term::Bool(_), _) => return None,
            (_, Term::Int(_) | Term::String(_) | Term::TypeName(_)) => self.terms.equals_constant(a, b)?,
            _ => return None,
        })
    }

    fn is_empty(&mut self, term: TermId) -> Cond {
        let has_any = self.has_at_least(term, 1);
        self.logic.not(has_any)
    }

    pub fn has_at_least(&mut self, container: TermId, count: i64) -> Cond {
        if count <= 0 {
            return Cond::ALWAYS;
        }
        let has_any = match &*self.terms.get(container) {
            Term::Data(place) if self.places.layout(*place).cel_type() != Type::String => {
                let last = self.places.child(*place, Step::Index(count - 1));
                return self.is_present(last);
            }
            Term::List(members) => self.logic.any(members.iter().flat_map(|it| [it.case.when, it.more])),
            Term::Record { entries, .. } => self.logic.any(entries.iter().flat_map(|(_, it)| [it.case.when, it.more])),
            _ => self.terms.unknown_fact("has any", &[container]),
        };
        let number = self.terms.intern(Term::Int(count));
        let has_rest =
            if count == 1 { Cond::ALWAYS } else { self.terms.unknown_fact("has at least", &[container, number]) };
        self.logic.and(has_any, has_rest)
    }

    /// `a < b`, if it is about constants or sizes.
    pub fn is_less(&mut self, a: TermId, b: TermId) -> Option<Cond> {
        Some(match (&*self.terms.get(a), &*self.terms.get(b)) {
            (Term::Int(a), Term::Int(b)) => (a < b).into(),
            (Term::Int(count), Term::Size(of)) => self.has_at_least(*of, count.saturating_add(1)),
            (Term::Size(of), Term::Int(count)) => {
                let has_enough = self.has_at_least(*of, *count);
                self.logic.not(has_enough)
            }
            _ => return None,
        })
    }

    /// `item in container`.
    pub fn contains(&mut self, container: Case, item: Case, site: Site) -> Cond {
        if !matches!(self.type_of(container.term), Type::List(_)) {
            let found = self.find(container.term, item.term, item.site, item.site);
            self.note_presence_test(&found.value, item.site);
            return self.logic.any(found.value.iter().map(|case| case.when));
        }
        let mut is_in = Cond::NEVER;
        for member in self.members(container, true).into_iter().map(|(_, member)| member) {
            self.note_call("_==_", &[item, member.case], None, site);
            let is_it = self.equals(item.term, member.case.term);
            let is_another = self.terms.for_another(&member, is_it);
            is_in = self.logic.any([is_in, self.logic.and(member.case.when, is_it), is_another]);
        }
        is_in
    }
}

fn may_be_equal(a: &Type, b: &Type) -> bool {
    let is_number = |found: &Type| matches!(found, Type::Int | Type::Uint | Type::Double);
    *a == Type::Dyn || *b == Type::Dyn || a.name() == b.name() || (is_number(a) && is_number(b))
}
