//! Which requests one webhook gets: its rules, selectors and conditions.

use std::collections::BTreeSet;

use super::condition::{Clause, all, any, any_pattern};
use super::need::{Need, always_spared};
use super::pattern::Pattern;
use super::selector::shared;
use crate::document::value::selector::Requirement;

/// Keeps a condition far below the API server's limit on an expression's length.
const MOST_EXCLUSIONS: usize = 100;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Filter {
    pub fails_closed: bool,
    pub patterns: BTreeSet<Pattern>,
    pub namespace_selector: Vec<Requirement>,
    pub object_selector: Vec<Requirement>,
    /// The exclude rules that no need is against.
    pub exclusions: Vec<Clause>,
    /// In CEL.
    pub conditions: Vec<String>,
}

impl Filter {
    /// One that fails open, and lets through at least what the needs match.
    pub fn around(needs: &[Need]) -> Self {
        let mut exclusions = Vec::new();
        for clause in needs.iter().flat_map(|need| &need.clauses) {
            let Clause::Outside(excluded, _) = clause else { continue };
            let has_room = exclusions.len() < MOST_EXCLUSIONS || always_spared().contains(excluded);
            let agrees = |need: &Need| need.clauses.contains(clause) || !excluded.overlaps(&need.pattern);
            if has_room && !exclusions.contains(clause) && needs.iter().all(agrees) {
                exclusions.push(clause.clone());
            }
        }
        Self {
            patterns: needs.iter().map(|need| need.pattern.clone()).collect(),
            namespace_selector: shared(needs.iter().map(|need| need.namespace_selector.as_slice())),
            object_selector: shared(needs.iter().map(first_object_selector)),
            exclusions,
            ..Self::default()
        }
    }

    /// One that fails closed, and lets through just what the needs match, leaving their namespace selectors aside.
    pub fn exactly(needs: &[Need], is_exact: bool) -> Self {
        let filter = Self::around(needs);
        let is_said = |clause: &Clause| match clause {
            Clause::ObjectLabels(selector) => selector.iter().all(|it| filter.object_selector.contains(it)),
            _ => filter.exclusions.contains(clause),
        };
        let mut needs = needs.to_vec();
        needs.iter_mut().for_each(|need| need.clauses.retain(|clause| !is_said(clause)));
        // With `matchPolicy: Equivalent`, a rule also matches other versions, and the other group of events.
        let rule_suffices = |Need { pattern, converts, clauses, .. }: &Need| {
            let is_wider = pattern.may_be_events() || (pattern.has_other_versions() && !converts);
            clauses.is_empty() && (is_exact || !is_wider)
        };
        let condition = (!needs.iter().all(rule_suffices)).then(|| any_need(&needs));
        Self { fails_closed: true, conditions: Vec::from_iter(condition), ..filter }
    }

    pub fn condition_bytes(&self) -> usize {
        self.conditions.iter().map(String::len).sum()
    }

    /// Takes in another's rules, if that is all that they differ in.
    pub fn absorb(&mut self, other: &Self) -> bool {
        fn settings(it: &Filter) -> impl PartialEq {
            (it.fails_closed, &it.namespace_selector, &it.object_selector, &it.exclusions, &it.conditions)
        }
        let is_alike = settings(self) == settings(other);
        if is_alike {
            self.patterns.extend(other.patterns.iter().cloned());
        }
        is_alike
    }
}

/// A policy's selector and its binding's cannot be joined, since one may select the new object and one the old.
fn first_object_selector(need: &Need) -> &[Requirement] {
    let selector = need.clauses.iter().find_map(|it| if let Clause::ObjectLabels(it) = it { Some(it) } else { None });
    selector.map_or(&[], Vec::as_slice)
}

/// CEL that is true of the requests that one of the needs matches, leaving their namespace selectors aside.
pub fn any_need(needs: &[Need]) -> String {
    let mut by_clauses = Vec::<(&[Clause], Vec<Pattern>)>::new();
    for need in needs {
        match by_clauses.iter_mut().find(|(clauses, _)| *clauses == need.clauses) {
            Some((_, patterns)) => patterns.extend(need.requested()),
            None => by_clauses.push((&need.clauses, need.requested())),
        }
    }
    let term = |(clauses, patterns): &(&[Clause], Vec<_>)| {
        all([any_pattern(patterns)].into_iter().chain(clauses.iter().map(Clause::to_cel)))
    };
    any(by_clauses.iter().map(term))
}
