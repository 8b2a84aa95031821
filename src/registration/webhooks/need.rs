//! What the policies need to be sent, and how those needs group into sets that no request can match twice.

use std::collections::{BTreeMap, BTreeSet};

use super::pattern::Pattern;
use crate::document::value::selector::Requirement;
use crate::engine::policy::{Action, Binding, FailurePolicy, MatchResources, Operation, Phase, Policy, Scope};

/// How to call celadon for the requests that match a pattern.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Need {
    pub fails_closed: bool,
    pub namespace_selector: Vec<Requirement>,
    pub object_selector: Vec<Requirement>,
    /// Parts of the pattern that no policy wants.
    pub excluded: BTreeSet<Pattern>,
    /// Whether requests in other versions have to be converted to the pattern's.
    pub converts: bool,
}

impl Need {
    /// Widens this to serve `other` too.
    pub fn absorb(&mut self, other: &Self) {
        self.fails_closed |= other.fails_closed;
        self.converts |= other.converts;
        self.namespace_selector.retain(|requirement| other.namespace_selector.contains(requirement));
        self.object_selector.retain(|requirement| other.object_selector.contains(requirement));
        self.excluded.retain(|pattern| other.excluded.contains(pattern));
    }
}

pub type Needs = BTreeMap<Pattern, Need>;

/// Leader election stops if leases wait for a webhook that is down.
pub fn leases() -> Pattern {
    Pattern::whole("coordination.k8s.io", "leases")
}

/// Leases, and the reviews that policies are exempt from but webhooks are not.
pub fn always_spared() -> [Pattern; 3] {
    [leases(), Pattern::whole("authentication.k8s.io", "*"), Pattern::whole("authorization.k8s.io", "*")]
}

pub fn needs_of<'a>(policies: impl Iterator<Item = &'a Policy>) -> Needs {
    let (mut needs, spared) = (Needs::new(), always_spared());
    for policy in policies {
        for binding in &policy.bindings {
            let (own, bound) = (&policy.constraints, &binding.resources);
            let excluded: Vec<_> = exclusions(own).chain(exclusions(bound)).chain(spared.clone()).collect();
            for pattern in patterns(policy, binding) {
                let converts = own.is_equivalent && pattern.has_other_versions();
                let covers =
                    |exclusion: &Pattern| exclusion.contains(&pattern) && !(converts && exclusion.version != "*");
                if excluded.iter().any(covers) {
                    continue;
                }
                let need = Need {
                    // Without Deny, a policy that fails only warns or audits.
                    fails_closed: policy.failure_policy == FailurePolicy::Fail
                        && (policy.phase == Phase::Mutating || binding.actions.contains(&Action::Deny)),
                    namespace_selector: both(
                        &own.namespace_selector.requirements,
                        &bound.namespace_selector.requirements,
                    ),
                    object_selector: both(&own.object_selector.requirements, &bound.object_selector.requirements),
                    excluded: excluded.iter().filter(|exclusion| exclusion.overlaps(&pattern)).cloned().collect(),
                    converts,
                };
                needs.entry(pattern).and_modify(|known| known.absorb(&need)).or_insert(need);
            }
        }
    }
    needs
}

/// What both a policy's rules and a binding's are about.
pub fn patterns(policy: &Policy, binding: &Binding) -> Vec<Pattern> {
    let own = policy.constraints.rules.iter().flat_map(Pattern::all_in);
    let own = own.filter(|pattern| policy.phase == Phase::Validating || pattern.operation != Some(Operation::Delete));
    let bound: Vec<_> = binding.resources.rules.iter().flat_map(Pattern::all_in).collect();
    if bound.is_empty() {
        return own.collect();
    }
    own.flat_map(|own| bound.iter().filter_map(move |bound| own.narrowed_to(bound))).collect()
}

/// The exclude rules that a webhook's condition can state.
pub fn exclusions(resources: &MatchResources) -> impl Iterator<Item = Pattern> {
    let plain = resources.excluded.iter().filter(|rule| rule.names.is_empty() && rule.scope == Scope::Any);
    plain.flat_map(|rule| {
        let mut patterns = Pattern::all_in(rule);
        if Operation::ALL.iter().all(|operation| rule.operations.contains(operation)) {
            patterns.iter_mut().for_each(|pattern| pattern.operation = None);
        }
        patterns
    })
}

fn both(first: &[Requirement], second: &[Requirement]) -> Vec<Requirement> {
    first.iter().chain(second.iter().filter(|requirement| !first.contains(requirement))).cloned().collect()
}

/// Needs that one webhook has to serve together, or a request would be evaluated twice.
pub struct Group {
    pub needs: Needs,
    /// Whether it wants one resource in more than one version, which one call cannot deliver.
    pub has_version_conflict: bool,
}

/// Splits `needs` into the connected parts of their overlap.
pub fn groups(needs: Needs) -> Vec<Group> {
    let entries: Vec<_> = needs.into_iter().collect();
    let mut parts = Partition((0..entries.len()).collect());
    let mut in_conflict = vec![false; entries.len()];
    for (i, (one, one_need)) in entries.iter().enumerate() {
        let skipped = if one.has_any_resource() { 0 } else { i };
        let rivals = entries.iter().enumerate().skip(skipped);
        let rivals = rivals.take_while(|(_, (other, _))| one.has_any_resource() || other.resource == one.resource);
        for (j, (other, other_need)) in rivals.filter(|(_, (other, _))| one.overlaps(other)) {
            parts.join(i, j);
            in_conflict[i] |= (one_need.converts && one.differs_in_version(other))
                || (other_need.converts && other.differs_in_version(one));
        }
    }
    let mut groups = BTreeMap::new();
    for (i, (pattern, need)) in entries.into_iter().enumerate() {
        let group = groups.entry(parts.root(i)).or_insert(Group { needs: Needs::new(), has_version_conflict: false });
        group.has_version_conflict |= in_conflict[i];
        group.needs.insert(pattern, need);
    }
    groups.into_values().collect()
}

/// Disjoint sets of indices; each entry is its parent's index.
struct Partition(Vec<usize>);

impl Partition {
    fn root(&mut self, mut index: usize) -> usize {
        while self.0[index] != index {
            self.0[index] = self.0[self.0[index]];
            index = self.0[index];
        }
        index
    }

    fn join(&mut self, one: usize, other: usize) {
        let (one, other) = (self.root(one), self.root(other));
        self.0[one.max(other)] = one.min(other);
    }
}
