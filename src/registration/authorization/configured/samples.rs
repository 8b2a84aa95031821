//! Requests that stand for all that a policy governs.
//!
//! Conditions test whether an attribute is among some strings. So it is enough to try each value that the policy
//! lists, one that nothing lists in place of a wildcard, and each string that the conditions make an exception for.

use std::fmt;

use crate::document::value::Arena;
use crate::engine::authorization::{AllowList, Mode, NamespacedRule, SelectorPolicy, SubjectKind};
use crate::kubernetes::rbac::{AccessTarget, Attributes, ResourceAttributes, User};

/// A value that no condition lists.
const ANY: &str = "<any>";

#[derive(Clone, Default)]
pub struct Sample<'s> {
    pub user: &'s str,
    /// An empty one is left out.
    groups: [&'s str; 2],
    /// Whether the user lacks `system:authenticated`, for a policy that excludes that group.
    is_unvouched: bool,
    verb: &'s str,
    /// If it is empty, the request is for a resource.
    path: String,
    target: ResourceAttributes<'s>,
}

pub fn of_policy<'s>(policy: &'s SelectorPolicy, exceptions: &'s [&'s str]) -> impl Iterator<Item = Sample<'s>> {
    let is_unvouched = policy.excludes(&User { groups: &[User::AUTHENTICATED], ..User::default() });
    let plain = policy.subjects.iter().flat_map(move |subject| {
        let (user, group) =
            if subject.kind == SubjectKind::User { (&*subject.name, "") } else { (ANY, &*subject.name) };
        let requests = policy.rules.iter().flat_map(move |rule| of_rule(rule, policy.mode));
        requests.map(move |sample| Sample { user, groups: [group, ""], is_unvouched, ..sample })
    });
    plain.flat_map(move |sample| sample.variants(exceptions)).filter(move |sample| {
        let arena = Arena::new();
        let request = sample.attributes(&arena);
        let is_subject = policy.subjects.iter().any(|subject| subject.includes(&request.user));
        let is_spared = policy.excludes(&request.user) || (policy.mode == Mode::Grant && request.user.is_anonymous());
        is_subject && !is_spared && policy.concerns(&request)
    })
}

/// Anonymous requests that the lists deny.
pub fn not_listed<'s>(lists: &'s [AllowList], exceptions: &'s [&'s str]) -> impl Iterator<Item = Sample<'s>> {
    let paths = exceptions
        .iter()
        .filter(|text| text.starts_with('/'))
        .flat_map(|path| [(*path).to_owned(), format!("{path}{ANY}")]);
    let target = ResourceAttributes { group: ANY, resource: ANY, namespace: ANY, name: ANY, ..Default::default() };
    let plain = [String::new(), format!("/{ANY}")].into_iter().chain(paths).flat_map(move |path| {
        let sample = Sample { user: User::ANONYMOUS, verb: "get", path, target, ..Sample::default() };
        [
            sample.clone(),
            Sample { verb: ANY, ..sample.clone() },
            Sample { user: ANY, groups: [User::UNAUTHENTICATED, ""], ..sample },
        ]
    });
    plain.flat_map(move |sample| sample.variants(exceptions)).filter(move |sample| {
        let arena = Arena::new();
        let request = sample.attributes(&arena);
        request.user.is_anonymous() && !lists.iter().any(|list| list.covers(&request))
    })
}

fn of_rule(rule: &NamespacedRule, mode: Mode) -> Vec<Sample<'_>> {
    fn values(listed: &[String]) -> impl Iterator<Item = &str> {
        listed.iter().map(|value| if value == "*" { ANY } else { value })
    }
    let mut samples = Vec::new();
    for (verb, group) in values(&rule.verbs).flat_map(|verb| values(&rule.api_groups).map(move |group| (verb, group))) {
        for pattern in &rule.resources {
            let (resource, subresource) = pattern.split_once('/').unwrap_or((pattern, ""));
            let [resource, subresource] = [resource, subresource].map(|part| if part == "*" { ANY } else { part });
            let unlisted = rule.namespaces.is_empty().then_some(ANY);
            for namespace in values(&rule.namespaces).chain(unlisted).chain([""]) {
                let target = ResourceAttributes { group, resource, subresource, namespace, ..Default::default() };
                let below = ResourceAttributes { subresource: ANY, name: ANY, ..target };
                let targets = [target, ResourceAttributes { name: ANY, ..target }].into_iter();
                let targets = targets.chain((mode == Mode::Restrict).then_some(below));
                samples.extend(targets.map(|target| Sample { verb, target, ..Sample::default() }));
            }
        }
    }
    samples
}

impl<'s> Sample<'s> {
    /// This request, and then each that has one of `values` in place of an attribute that was left open.
    fn variants(self, values: &'s [&'s str]) -> Vec<Self> {
        let mut variants = vec![self.clone()];
        for value in values {
            variants.push(Self { groups: [self.groups[0], value], ..self.clone() });
            for index in 0..7 {
                let mut variant = self.clone();
                let ResourceAttributes { group, resource, subresource, namespace, name, .. } = &mut variant.target;
                let parts = [&mut variant.user, &mut variant.verb, group, resource, subresource, namespace, name];
                if *parts[index] == ANY {
                    *parts[index] = value;
                    variants.push(variant);
                }
            }
        }
        variants
    }

    pub fn attributes<'a>(&'a self, arena: &'a Arena) -> Attributes<'a> {
        let mut user = User::impersonated(arena, self.user, Some(self.groups[0]).filter(|group| !group.is_empty()));
        let mut groups = [user.groups, &self.groups[1..]].concat();
        groups.retain(|group| !(group.is_empty() || (self.is_unvouched && *group == User::AUTHENTICATED)));
        user.groups = arena.alloc_slice_copy(&groups);
        let target =
            if self.path.is_empty() { AccessTarget::Resource(self.target) } else { AccessTarget::Path(&self.path) };
        Attributes { user, verb: self.verb, target }
    }
}

impl fmt::Display for Sample<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} by {:?}", self.attributes(&Arena::new()).describe(), self.user)?;
        self.groups.iter().filter(|group| !group.is_empty()).try_for_each(|group| write!(f, ", in the group {group:?}"))
    }
}
