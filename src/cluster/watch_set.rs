//! The part of a cluster that a policy set can ask about, which is all that is worth watching.

use std::collections::{BTreeSet, HashSet};

use crate::engine::policy::{Binding, ParamChoice, Policy, PolicySet};
use crate::kubernetes::schema::split_api_version;

/// The params of one binding.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ParamScope {
    pub api_version: String,
    pub kind: String,
    /// If absent, every namespace.
    pub namespace: Option<String>,
    pub choice: ParamChoice,
}

impl ParamScope {
    pub fn of(policy: &Policy, binding: &Binding) -> Option<Self> {
        let (kind, reference) = policy.param_kind.as_ref().zip(binding.param_ref.as_ref())?;
        let (namespace, choice) = (reference.namespace.clone(), reference.choice.clone());
        Some(Self { api_version: kind.api_version.clone(), kind: kind.kind.clone(), namespace, choice })
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct WatchSet {
    /// Authorization policies need no watch at all.
    pub(super) has_admission_policies: bool,
    pub(super) params: HashSet<ParamScope>,
    pub(super) schemas: WatchedSchemas,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct WatchedSchemas {
    /// Groups and plurals, either of which may be `*`.
    resources: BTreeSet<(String, String)>,
    /// Groups and kinds.
    param_kinds: BTreeSet<(String, String)>,
}

impl WatchSet {
    pub fn of(set: &PolicySet) -> Self {
        let mut watched = Self { has_admission_policies: !set.policies().is_empty(), ..Self::default() };
        for policy in set.policies().iter().filter(|policy| !policy.bindings.is_empty()) {
            for rule in &policy.constraints.rules {
                for (plural, _) in rule.resource_patterns() {
                    watched
                        .schemas
                        .resources
                        .extend(rule.groups.iter().map(|group| (group.clone(), plural.to_owned())));
                }
            }
            let Some(kind) = &policy.param_kind else { continue };
            watched.schemas.param_kinds.insert((split_api_version(&kind.api_version).0.to_owned(), kind.kind.clone()));
            watched.params.extend(policy.bindings.iter().filter_map(|binding| ParamScope::of(policy, binding)));
        }
        watched
    }
}

impl WatchedSchemas {
    pub fn covers(&self, group: &str, plural: &str, kind: &str) -> bool {
        let patterns = [(group, plural), (group, "*"), ("*", plural), ("*", "*")];
        patterns.into_iter().any(|(group, plural)| self.resources.contains(&(group.into(), plural.into())))
            || self.param_kinds.contains(&(group.into(), kind.into()))
    }

    pub fn covers_group(&self, group: &str) -> bool {
        self.resources.iter().chain(&self.param_kinds).any(|(wanted, _)| wanted == group || wanted == "*")
    }
}
