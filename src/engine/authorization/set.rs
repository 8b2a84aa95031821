//! All the authorization policies, indexed by subject.

use foldhash::HashMap;

use super::{AllowList, SelectorPolicy, SubjectKind};
use crate::document::value::{Arena, ArenaVec};
use crate::kubernetes::rbac::User;

#[derive(Default)]
pub struct PolicySet {
    /// By name, so that neither a decision nor its reason depends on the order of files.
    policies: Vec<SelectorPolicy>,
    allow_lists: Vec<AllowList>,
    by_user: Index,
    by_group: Index,
}

/// A subject's name, and the positions of the policies that list it.
type Index = HashMap<String, Vec<usize>>;

impl PolicySet {
    pub(super) fn new(mut policies: Vec<SelectorPolicy>, mut allow_lists: Vec<AllowList>) -> Self {
        policies.sort_by(|a, b| a.name.cmp(&b.name));
        allow_lists.sort_by(|a, b| a.label().cmp(b.label()));
        let (mut by_user, mut by_group) = (Index::default(), Index::default());
        for (position, policy) in policies.iter().enumerate() {
            for subject in &policy.subjects {
                let index = if subject.kind == SubjectKind::User { &mut by_user } else { &mut by_group };
                index.entry(subject.name.clone()).or_default().push(position);
            }
        }
        Self { policies, allow_lists, by_user, by_group }
    }

    pub fn selector_policies(&self) -> &[SelectorPolicy] {
        &self.policies
    }

    pub fn allow_lists(&self) -> &[AllowList] {
        &self.allow_lists
    }

    pub fn len(&self) -> usize {
        self.policies.len() + self.allow_lists.len()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The policies that apply to a user, by name. Those for other subjects cost nothing.
    pub(super) fn governing<'a>(
        &'a self,
        arena: &'a Arena,
        user: &User<'_>,
    ) -> impl Iterator<Item = &'a SelectorPolicy> {
        let of_groups = user.groups.iter().filter_map(|group| self.by_group.get(*group));
        let mut lists = ArenaVec::from_iter_in(self.by_user.get(user.name).into_iter().chain(of_groups), arena);
        // A review may repeat a group, which must not multiply the work.
        lists.sort_unstable_by_key(|list| list.as_ptr());
        lists.dedup_by_key(|list| list.as_ptr());
        let mut positions = ArenaVec::from_iter_in(lists.iter().copied().flatten().copied(), arena);
        positions.sort_unstable();
        positions.dedup();
        positions.into_iter().filter_map(|position| self.policies.get(position)).filter(|policy| !policy.excludes(user))
    }
}
