//! What the policies need to be sent: one [`Need`] for each cell of each bound policy's rules.

use std::collections::HashMap;

use super::condition::Clause;
use super::pattern::Pattern;
use super::selector::{both, implies};
use crate::document::value::selector::{Operator, Requirement};
use crate::engine::policy::{Action, Binding, FailurePolicy, MatchResources, Operation, Phase, Policy, ResourceRule};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Need {
    /// The index of a policy that has this need.
    pub policy: usize,
    pub pattern: Pattern,
    /// Whether requests in other versions have to be converted to the pattern's.
    pub converts: bool,
    pub fails_closed: bool,
    pub namespace_selector: Vec<Requirement>,
    pub clauses: Vec<Clause>,
}

impl Need {
    /// The forms in which a client may make the requests that it matches.
    pub fn requested(&self) -> Vec<Pattern> {
        if self.converts { self.pattern.equivalents() } else { vec![self.pattern.clone()] }
    }

    /// Whether it matches every request that `other` does, in the same version.
    pub fn covers(&self, other: &Self) -> bool {
        self.pattern.contains(&other.pattern)
            && (!other.converts || (self.converts && self.pattern.is_events() == other.pattern.is_events()))
            && self.clauses.iter().all(|clause| other.clauses.contains(clause))
            && self.namespace_selector.iter().all(|requirement| implies(&other.namespace_selector, requirement))
    }

    /// Narrows it to the requests that a client made in one of these forms.
    pub fn restrict_to(&mut self, patterns: Vec<Pattern>) {
        if !self.requested().iter().all(|own| patterns.iter().any(|pattern| pattern.contains(own))) {
            self.clauses.push(Clause::Within(patterns));
        }
    }
}

/// Leader election stops if leases wait for a webhook that is down.
pub fn leases() -> Pattern {
    Pattern::whole("coordination.k8s.io", "leases")
}

/// Leases, and the reviews that policies are exempt from but webhooks are not.
pub fn always_spared() -> [Pattern; 3] {
    [leases(), Pattern::whole("authentication.k8s.io", "*"), Pattern::whole("authorization.k8s.io", "*")]
}

/// Those of the shadow bindings, or of the others.
pub fn needs_of<'a>(policies: impl Iterator<Item = &'a Policy>, is_shadow: bool) -> Vec<Need> {
    let bound = policies.flat_map(|policy| policy.bindings.iter().map(move |binding| (policy, binding)));
    let bound = bound.filter(|(_, binding)| binding.is_shadow == is_shadow);
    merged(bound.flat_map(|(policy, binding)| needs_of_binding(policy, binding)))
}

fn needs_of_binding(policy: &Policy, binding: &Binding) -> Vec<Need> {
    let (own, bound) = (&policy.constraints, &binding.resources);
    let spared = always_spared().map(|pattern| (pattern, &[][..]));
    let mut needs = unexcluded_needs(policy, binding);
    let excluded: Vec<_> = spared.into_iter().chain(exclusions(own)).chain(exclusions(bound)).collect();
    needs.retain_mut(|need| {
        let overlapping = || excluded.iter().filter(|(exclusion, _)| exclusion.overlaps(&need.pattern));
        let is_excluded =
            |it: &Pattern| overlapping().any(|(exclusion, names)| names.is_empty() && exclusion.contains(it));
        need.clauses.extend(overlapping().map(|(exclusion, names)| Clause::Outside(exclusion.clone(), names.to_vec())));
        !need.requested().iter().all(is_excluded)
    });
    needs
}

/// What both a policy's rules and a binding's are about, leaving their exclude rules aside.
pub fn unexcluded_needs(policy: &Policy, binding: &Binding) -> Vec<Need> {
    let (own, bound) = (&policy.constraints, &binding.resources);
    let object_selectors = [own, bound].map(|it| &it.object_selector.requirements);
    let labels = object_selectors.into_iter().filter(|it| !it.is_empty()).cloned().map(Clause::ObjectLabels);
    let need = |pattern: Pattern, rules: &[&ResourceRule]| {
        let names = rules.iter().filter(|rule| !rule.names.is_empty()).map(|rule| Clause::Named(rule.names.clone()));
        Need {
            policy: policy.index,
            converts: own.is_equivalent && pattern.has_other_versions(),
            pattern,
            // Without Deny, a policy that fails only warns or audits.
            fails_closed: policy.failure_policy == FailurePolicy::Fail
                && !binding.is_shadow
                && (policy.phase == Phase::Mutating || binding.actions.contains(&Action::Deny)),
            namespace_selector: both(&own.namespace_selector.requirements, &bound.namespace_selector.requirements),
            clauses: names.chain(labels.clone()).collect(),
        }
    };
    let (bound_cells, mut needs) = (cells(&bound.rules), Vec::new());
    for (pattern, rule) in cells(&own.rules) {
        if policy.phase == Phase::Mutating && pattern.operation == Some(Operation::Delete) {
            continue;
        }
        for (bound_pattern, bound_rule) in &bound_cells {
            let Some(mut need) = pattern.narrowed_to(bound_pattern).map(|it| need(it, &[rule, bound_rule])) else {
                continue;
            };
            if !bound.is_equivalent {
                need.restrict_to(vec![bound_pattern.clone()]);
            }
            needs.push(need);
        }
        needs.extend(bound_cells.is_empty().then(|| need(pattern, &[rule])));
    }
    needs
}

fn cells(rules: &[ResourceRule]) -> Vec<(Pattern, &ResourceRule)> {
    rules.iter().flat_map(|rule| Pattern::all_in(rule).into_iter().map(move |pattern| (pattern, rule))).collect()
}

/// Each with its `resourceNames`.
pub fn exclusions(resources: &MatchResources) -> impl Iterator<Item = (Pattern, &[String])> {
    let mut excluded = Vec::new();
    for (mut pattern, rule) in cells(&resources.excluded) {
        if Operation::ALL.iter().all(|operation| rule.operations.contains(operation)) {
            pattern.operation = None;
        }
        excluded.push((pattern, rule.names.as_slice()));
    }
    excluded.dedup();
    excluded.into_iter()
}

/// Without repeats. Needs that differ only in the values of one namespace label, as one for each tenant do, become one.
pub fn merged(needs: impl IntoIterator<Item = Need>) -> Vec<Need> {
    fn last_list(need: &mut Need) -> Option<&mut Vec<String>> {
        need.namespace_selector.iter_mut().rfind(|it| it.operator == Operator::In).map(|it| &mut it.values)
    }
    let (mut merged, mut positions) = (Vec::<Need>::new(), HashMap::new());
    for need in needs {
        let mut key = Need { policy: 0, ..need.clone() };
        let values = last_list(&mut key).map(std::mem::take).unwrap_or_default();
        let position = *positions.entry(key).or_insert(merged.len());
        match merged.get_mut(position) {
            Some(known) => last_list(known).into_iter().for_each(|known| known.extend_from_slice(&values)),
            None => merged.push(need),
        }
    }
    for values in merged.iter_mut().filter_map(last_list) {
        values.sort();
        values.dedup();
    }
    merged
}

/// Leaves out each need that another one covers.
pub fn without_covered(needs: Vec<Need>) -> Vec<Need> {
    let mut kept = Vec::<Need>::new();
    for need in needs {
        if !kept.iter().any(|known| known.covers(&need)) {
            kept.retain(|known| !need.covers(known));
            kept.push(need);
        }
    }
    kept
}
