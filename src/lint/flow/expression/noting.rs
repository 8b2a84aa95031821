//! Notes what the request's values are compared with, for the rules that judge comparisons.

use std::rc::Rc;

use super::Evaluator;
use crate::cel::Purpose;
use crate::lint::flow::state::{Case, Cond, NotedCall, Place, Site, Term};

impl Evaluator<'_> {
    /// `fact` is when the call gives true, if that is an open question.
    pub(super) fn note_call(&mut self, function: &str, args: &[Case], fact: Option<Cond>, site: Site) {
        let mut note = |operand, other| self.note_operand(function, operand, other, fact, site);
        match (function, args) {
            ("_==_" | "_!=_" | "_<_" | "_<=_" | "_>_" | "_>=_" | "_-_" | "_*_" | "_/_", &[a, b]) => {
                note(a, Some(b));
                note(b, Some(a));
            }
            ("startsWith" | "endsWith" | "contains" | "matches" | "find" | "findAll", &[text, part, ..]) => {
                note(text, Some(part));
            }
            ("int" | "double" | "string" | "type" | "quantity", &[value]) => note(value, None),
            ("sets.contains" | "sets.intersects" | "sets.equivalent", &[a, b]) => {
                let (own, others) = (self.members(a, true), self.members(b, true));
                for (own, other) in own.iter().flat_map(|own| others.iter().map(move |other| (own, other))) {
                    self.note_call("_==_", &[own.1.case, other.1.case], None, site);
                }
            }
            _ => {}
        }
    }

    fn note_operand(&mut self, function: &str, operand: Case, other: Option<Case>, fact: Option<Cond>, site: Site) {
        let [operand, other] = [Some(operand), other].map(|case| self.terms.unwrap_optional(&[case?]).0.pop());
        let Some(operand) = operand.filter(|_| self.scope.purpose != Purpose::MessageExpression) else { return };
        if let Some(other) = other.filter(|other| other.term == operand.term) {
            self.notes.met.insert(other.site);
        }
        let operand = self.origin(operand);
        let is_pattern = matches!(function, "matches" | "find" | "findAll");
        if (operand.is_some() || is_pattern) && self.logic.spend(5) {
            self.notes.calls.push(NotedCall { function: function.into(), site, operand, other, fact });
        }
    }

    /// The place that a value comes from, and the last function that it went through.
    fn origin(&self, case: Case) -> Option<(Place, Option<Rc<str>>)> {
        let (mut term, mut through) = (case.term, None);
        while let Term::Computed { function, args, .. } = &*self.terms.get(term) {
            through.get_or_insert_with(|| Rc::clone(function));
            term = *args.first().filter(|_| self.logic.spend(1))?;
        }
        Some((self.terms.place_of(term).or_else(|| self.notes.fixed.get(&case.site).copied())?, through))
    }

    /// Notes a test for the presence of what was found.
    pub(super) fn note_presence_test(&mut self, found: &[Case], site: Site) {
        if let [Case { term, .. }] = found
            && let Some(place) = self.terms.place_of(*term)
            && self.scope.purpose != Purpose::MessageExpression
            && self.guarantees().is_defaulted(place)
        {
            self.notes.defaulted.entry(place).or_insert(site);
        }
    }
}
