//! Groups needs into sets such that no request matches two of them.

use std::collections::BTreeMap;

use super::need::Need;

#[derive(Default)]
pub struct Group {
    pub needs: Vec<Need>,
    /// Whether it wants one resource in more than one version, which one call cannot deliver.
    pub has_version_conflict: bool,
}

/// Splits `needs` into the connected parts of their patterns' overlap.
pub fn groups(needs: Vec<Need>) -> Vec<Group> {
    let mut by_pattern = BTreeMap::<_, Vec<_>>::new();
    needs.into_iter().for_each(|need| by_pattern.entry(need.pattern.clone()).or_default().push(need));
    let patterns: Vec<_> = by_pattern.iter().map(|(it, needs)| (it, needs.iter().any(|need| need.converts))).collect();
    let mut parts = Partition((0..patterns.len()).collect());
    let mut in_conflict = vec![false; patterns.len()];
    for (i, &(one, one_converts)) in patterns.iter().enumerate() {
        let skipped = if one.has_any_resource() { 0 } else { i };
        let rivals = patterns.iter().enumerate().skip(skipped);
        let rivals = rivals.take_while(|(_, (other, _))| one.has_any_resource() || other.resource == one.resource);
        for (j, &(other, other_converts)) in rivals.filter(|(_, (other, _))| one.overlaps(other)) {
            parts.join(i, j);
            in_conflict[i] |=
                (one_converts && one.differs_in_version(other)) || (other_converts && other.differs_in_version(one));
        }
    }
    let mut groups = BTreeMap::<_, Group>::new();
    for (i, needs) in by_pattern.into_values().enumerate() {
        let group = groups.entry(parts.root(i)).or_default();
        group.has_version_conflict |= in_conflict[i];
        group.needs.extend(needs);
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
