//! All the authorization policies, indexed by subject.

use foldhash::HashMap;

use super::{AllowList, Enforcement, SelectorPolicy, SubjectKind};
use crate::document::value::{Arena, ArenaVec};
use crate::kubernetes::rbac::User;

#[derive(Default)]
pub struct PolicySet {
    /// By name, so that neither a decision nor its reason depends on the order of files.
    policies: Vec<SelectorPolicy>,
    /// The enforced ones come first.
    allow_lists: Vec<AllowList>,
    enforced: Index,
    shadow: Index,
}

/// Each subject's name, with the positions of the policies that list it.
#[derive(Default)]
struct Index {
    by_user: HashMap<String, Vec<usize>>,
    by_group: HashMap<String, Vec<usize>>,
    /// How many policies there are, allow-lists included.
    policies: usize,
    allow_lists: usize,
}

impl PolicySet {
    pub(super) fn new(mut policies: Vec<SelectorPolicy>, mut allow_lists: Vec<AllowList>) -> Self {
        policies.sort_by(|a, b| a.name.cmp(&b.name));
        allow_lists.sort_by(|a, b| (a.enforcement, a.label()).cmp(&(b.enforcement, b.label())));
        let [enforced, shadow] = [Enforcement::Enforce, Enforcement::Shadow].map(|enforcement| {
            let allow_lists = allow_lists.iter().filter(|list| list.enforcement == enforcement).count();
            let mut index = Index { policies: allow_lists, allow_lists, ..Index::default() };
            for (position, policy) in policies.iter().enumerate().filter(|(_, it)| it.enforcement == enforcement) {
                index.policies += 1;
                for subject in &policy.subjects {
                    let names =
                        if subject.kind == SubjectKind::User { &mut index.by_user } else { &mut index.by_group };
                    names.entry(subject.name.clone()).or_default().push(position);
                }
            }
            index
        });
        Self { policies, allow_lists, enforced, shadow }
    }

    /// Shadow policies included.
    pub fn selector_policies(&self) -> &[SelectorPolicy] {
        &self.policies
    }

    /// The policies that look objects up, shadow ones included.
    pub fn by_name(&self) -> impl Iterator<Item = &SelectorPolicy> {
        self.policies.iter().filter(|policy| policy.by_name)
    }

    /// Shadow policies included.
    pub fn allow_lists(&self) -> &[AllowList] {
        &self.allow_lists
    }

    pub fn allow_lists_with(&self, enforcement: Enforcement) -> &[AllowList] {
        let (enforced, shadow) = self.allow_lists.split_at(self.enforced.allow_lists);
        if enforcement == Enforcement::Enforce { enforced } else { shadow }
    }

    pub fn has_enforced_policies(&self) -> bool {
        self.enforced.policies > 0
    }

    pub fn has_shadow_policies(&self) -> bool {
        self.shadow.policies > 0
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
        enforcement: Enforcement,
    ) -> impl Iterator<Item = &'a SelectorPolicy> {
        let index = if enforcement == Enforcement::Enforce { &self.enforced } else { &self.shadow };
        let of_groups = user.groups.iter().filter_map(|group| index.by_group.get(*group));
        let mut lists = ArenaVec::from_iter_in(index.by_user.get(user.name).into_iter().chain(of_groups), arena);
        // A review may repeat a group, which must not multiply the work.
        lists.sort_unstable_by_key(|list| list.as_ptr());
        lists.dedup_by_key(|list| list.as_ptr());
        let mut positions = ArenaVec::from_iter_in(lists.iter().copied().flatten().copied(), arena);
        positions.sort_unstable();
        positions.dedup();
        positions.into_iter().filter_map(|position| self.policies.get(position)).filter(|policy| !policy.excludes(user))
    }
}
