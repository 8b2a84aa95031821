//! Divides the requests of a group between webhooks that fail closed and webhooks that fail open.
//!
//! Each of them runs every policy, so their requests must not overlap. Those that fail closed get just what a need that
//! fails closed matches. The others get the rest.

use std::collections::{BTreeMap, BTreeSet};

use super::condition::{Clause, not};
use super::filter::{Filter, any_need};
use super::group::groups;
use super::namespaces::{Class, disjoint_classes, overlapping_classes};
use super::need::{Need, always_spared, merged, without_covered};
use super::pattern::Pattern;
use super::selector::{both, shared};
use crate::engine::policy::{Phase, Scope};

/// The API server takes 100,000 characters in an expression, and etcd 1.5 MiB in an object.
const MOST_CONDITION_BYTES: usize = 90_000;
const MOST_GROUP_BYTES: usize = 400_000;
/// How many pairs of a closed and an open mutation are told apart.
const MOST_PAIRS: usize = 1000;

/// Why a policy's webhook fails closed for requests that it does not match.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Widening {
    MutableLabels,
    TooManySelectors,
}

pub struct Divider<'a> {
    pub phase: Phase,
    /// Whether the webhooks have `matchPolicy: Exact`.
    pub is_exact: bool,
    /// The indices of the policies that were widened.
    pub widened: &'a mut BTreeMap<Widening, BTreeSet<usize>>,
}

impl Divider<'_> {
    pub fn filters(&mut self, needs: Vec<Need>) -> Vec<Filter> {
        let (mut closed, open): (Vec<_>, Vec<_>) = needs.into_iter().partition(|need| need.fails_closed);
        if let Some(filters) = self.divide(&closed, &open) {
            return filters;
        }
        self.note(Widening::TooManySelectors, &closed);
        let spared = always_spared().map(|pattern| Clause::Outside(pattern, Vec::new()));
        closed.iter_mut().for_each(|need| need.clauses.retain(|clause| spared.contains(clause)));
        self.divide(&merged(closed.clone()), &open)
            .unwrap_or_else(|| vec![Filter { fails_closed: true, ..Filter::around(&[closed, open].concat()) }])
    }

    /// `None` if the conditions would be too long.
    fn divide(&mut self, closed: &[Need], open: &[Need]) -> Option<Vec<Filter>> {
        let mut open = open.to_vec();
        open.retain(|need| !closed.iter().any(|it| it.covers(need)));
        // What the last webhook, which fails open, must leave to those before it.
        let (mut filters, mut taken) = (Vec::new(), Vec::new());
        for group in groups(closed.to_vec()) {
            let closed = without_covered(group.needs);
            let region: BTreeSet<_> = closed.iter().flat_map(|need| need.pattern.equivalents()).collect();
            let rivals = merged(region.iter().flat_map(|pattern| open.iter().filter_map(|it| within(it, pattern))));
            let (steady, widened) = self.steadied(&closed, &rivals);
            let selector = shared(steady.iter().map(|need| need.namespace_selector.as_slice()));
            let has_one_selector = steady.iter().all(|need| need.namespace_selector.len() == selector.len());
            if has_one_selector && (selector.is_empty() || rivals.is_empty()) {
                self.note(Widening::MutableLabels, &widened);
                filters.push(Filter { namespace_selector: selector, ..Filter::exactly(&steady, self.is_exact) });
                taken.extend(steady.into_iter().filter(|_| !rivals.is_empty()));
            } else {
                let is_inside = Clause::Within(region.iter().cloned().collect()).to_cel();
                for class in self.classes(&closed, &rivals) {
                    filters.extend(self.filters_of_class(class, &is_inside));
                }
                open.retain(|need| !need.requested().iter().all(|it| region.iter().any(|own| own.contains(it))));
                let whole = |pattern| Need { pattern, converts: false, clauses: Vec::new(), ..closed[0].clone() };
                taken.extend(region.into_iter().map(whole));
            }
        }
        for group in groups(open) {
            filters.push(self.open_filter(&group.needs, &taken));
        }
        let sizes = filters.iter().map(Filter::condition_bytes);
        (sizes.clone().all(|size| size <= MOST_CONDITION_BYTES) && sizes.sum::<usize>() <= MOST_GROUP_BYTES)
            .then_some(filters)
    }

    /// Every namespace selector takes in cluster-scoped requests, so those get a class of their own.
    fn classes(&mut self, closed: &[Need], open: &[Need]) -> Vec<Class> {
        let mut classes = Vec::new();
        for scope in [Scope::Namespaced, Scope::Cluster] {
            let [closed, open] = [closed, open].map(|needs| merged(needs.iter().filter_map(|it| in_scope(it, scope))));
            let (mut closed, widened) = self.steadied(&closed, &open);
            self.note(Widening::MutableLabels, &widened);
            // Validating a request twice does no harm, as mutating it twice would.
            let exact = disjoint_classes(&closed, &open)
                .or_else(|| overlapping_classes(&closed, &open).filter(|_| self.phase == Phase::Validating));
            classes.extend(exact.unwrap_or_else(|| {
                self.note(Widening::TooManySelectors, &closed);
                let selector = shared(closed.iter().map(|need| need.namespace_selector.as_slice()));
                closed.iter_mut().for_each(|need| need.namespace_selector.clone_from(&selector));
                let one_by_one = disjoint_classes(&closed, &open);
                one_by_one.unwrap_or_else(|| vec![Class { selector: Vec::new(), closed, open }])
            }));
        }
        classes
    }

    fn filters_of_class(&self, Class { selector, closed, open }: Class, is_inside: &str) -> Vec<Filter> {
        let mut filters = Vec::new();
        if !closed.is_empty() {
            filters.push(Filter { namespace_selector: selector.clone(), ..Filter::exactly(&closed, self.is_exact) });
        }
        if !open.is_empty() {
            let mut filter = self.open_filter(&open, &closed);
            filter.namespace_selector = both(&selector, &filter.namespace_selector);
            filter.conditions.push(is_inside.to_owned());
            filters.push(filter);
        }
        filters
    }

    /// For what `open` matches and `closed` does not.
    fn open_filter(&self, open: &[Need], closed: &[Need]) -> Filter {
        let rivals = closed.iter().filter(|it| open.iter().any(|need| need.pattern.overlaps(&it.pattern)));
        let mut rivals: Vec<_> = rivals.cloned().collect();
        if self.phase == Phase::Mutating {
            rivals.iter_mut().for_each(|need| need.clauses.retain(|clause| !clause.reads_labels()));
        }
        let mut filter = Filter::around(open);
        // These hold for every request that gets this far.
        rivals.iter_mut().for_each(|need| need.clauses.retain(|clause| !filter.exclusions.contains(clause)));
        filter.conditions.extend((!rivals.is_empty()).then(|| not(&any_need(&rivals))));
        filter
    }

    /// Two mutating webhooks cannot share requests out by their labels: the first may change them, and the second would
    /// then run every policy again. So where an open need meets a closed one's rule, the request fails closed whatever
    /// its labels are. This gives the closed needs with those additions, and the additions alone.
    fn steadied(&self, closed: &[Need], open: &[Need]) -> (Vec<Need>, Vec<Need>) {
        let by_label = closed.iter().filter(|need| need.clauses.iter().any(Clause::reads_labels));
        let by_label: Vec<_> = by_label.filter(|_| self.phase == Phase::Mutating).collect();
        let mut added = Vec::new();
        for need in &by_label {
            let mut unlabelled = Need::clone(need);
            unlabelled.clauses.retain(|clause| !clause.reads_labels());
            let rivals = open.iter().filter(|rival| rival.pattern.overlaps(&need.pattern));
            if by_label.len() * open.len() > MOST_PAIRS {
                added.extend(rivals.take(1).map(|_| unlabelled.clone()));
                continue;
            }
            added.extend(rivals.map(|rival| {
                let mut shared = unlabelled.clone();
                shared.namespace_selector = both(&need.namespace_selector, &rival.namespace_selector);
                shared.clauses.extend(rival.clauses.iter().filter(|it| !unlabelled.clauses.contains(it)).cloned());
                shared.restrict_to(rival.requested());
                shared
            }));
        }
        added.retain(|need| !closed.iter().any(|known| known.covers(need)));
        (without_covered([closed, &added].concat()), added)
    }

    fn note(&mut self, why: Widening, needs: &[Need]) {
        for need in needs {
            self.widened.entry(why).or_default().insert(need.policy);
        }
    }
}

fn within(need: &Need, pattern: &Pattern) -> Option<Need> {
    let pattern = need.pattern.narrowed_to(pattern)?;
    Some(Need { converts: need.converts && pattern.has_other_versions(), pattern, ..need.clone() })
}

fn in_scope(need: &Need, scope: Scope) -> Option<Need> {
    let mut need = Need { pattern: need.pattern.in_scope(scope)?, ..need.clone() };
    if scope == Scope::Cluster {
        let selector = std::mem::take(&mut need.namespace_selector);
        if !selector.is_empty() && need.pattern.overlaps(&Pattern::whole("", "namespaces")) {
            need.clauses.push(Clause::NamespaceLabels(selector));
        }
    }
    Some(need)
}
