//! One cell of a resource rule: a single operation on a single resource, either of which may hold wildcards.

use crate::engine::policy::{Operation, ResourceRule, Scope};
use crate::kubernetes::schema::Catalog;

pub const ANY: &str = "*";
/// The only built-in resource that two API groups serve.
const EVENTS: &str = "events";
const EVENT_GROUPS: [&str; 2] = ["", "events.k8s.io"];

/// Ordered by resource first, so that patterns which can overlap sort together.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Pattern {
    pub resource: String,
    pub subresource: String,
    pub group: String,
    pub version: String,
    pub operation: Option<Operation>,
    pub scope: Scope,
}

impl Pattern {
    /// Every operation on a resource and its subresources, in every version.
    pub fn whole(group: &str, resource: &str) -> Self {
        let (resource, group) = (resource.to_owned(), group.to_owned());
        Self { resource, subresource: ANY.into(), group, version: ANY.into(), operation: None, scope: Scope::Any }
    }

    pub fn all_in(rule: &ResourceRule) -> Vec<Self> {
        let mut patterns = Vec::new();
        for (resource, subresource) in rule.resource_patterns() {
            for group in &rule.groups {
                for version in &rule.versions {
                    patterns.extend(rule.operations.iter().map(|&operation| Self {
                        resource: resource.to_owned(),
                        subresource: subresource.to_owned(),
                        group: group.clone(),
                        version: version.clone(),
                        operation: Some(operation),
                        scope: rule.scope,
                    }));
                }
            }
        }
        // A wildcard may take in events, whose second group needs handling of its own.
        let narrowed =
            patterns.iter().filter(|it| it.has_any_resource()).map(|it| Self { resource: EVENTS.into(), ..it.clone() });
        let events: Vec<_> = narrowed.filter(Self::is_events).collect();
        [patterns, events].concat()
    }

    pub fn has_any_resource(&self) -> bool {
        self.resource == ANY
    }

    /// Whether a request can arrive in another version than this one names. The core group will always be `v1`.
    pub fn has_other_versions(&self) -> bool {
        (self.version != ANY && !self.group.is_empty()) || self.is_events()
    }

    /// Whether its equivalents are in another group too.
    pub fn is_events(&self) -> bool {
        self.resource == EVENTS && EVENT_GROUPS.contains(&self.group.as_str())
    }

    /// Whether it is a wildcard over one of the two groups of events.
    pub fn may_be_events(&self) -> bool {
        self.has_any_resource() && EVENT_GROUPS.contains(&self.group.as_str())
    }

    /// The same resources in every version, and in both groups if they are events.
    pub fn equivalents(&self) -> Vec<Self> {
        let groups = if self.is_events() { &EVENT_GROUPS[..] } else { &[self.group.as_str()] };
        groups.iter().map(|&group| Self { group: group.into(), version: ANY.into(), ..self.clone() }).collect()
    }

    /// Its part in one scope. The scope of a built-in resource is known.
    pub fn in_scope(&self, scope: Scope) -> Option<Self> {
        let is_elsewhere = (Catalog::default().versions(&self.group, &self.resource).next())
            .is_some_and(|kind| kind.namespaced != (scope == Scope::Namespaced));
        (!is_elsewhere && [Scope::Any, scope].contains(&self.scope)).then(|| Self { scope, ..self.clone() })
    }

    /// The part of this that `other` is also about, in this one's version, since `other` may match an equivalent.
    pub fn narrowed_to(&self, other: &Self) -> Option<Self> {
        let resource = meet(&self.resource, &other.resource)?;
        let is_event_group = |group: &String| EVENT_GROUPS.contains(&group.as_str());
        let are_equivalent =
            matches!(resource, EVENTS | ANY) && [&self.group, &other.group].into_iter().all(is_event_group);
        let (group, resource) = match meet(&self.group, &other.group) {
            Some(_) if self.group == ANY && other.is_events() => (ANY, resource),
            Some(group) => (group, resource),
            None if are_equivalent => (self.group.as_str(), EVENTS),
            None => return None,
        };
        let operation = match (self.operation, other.operation) {
            (Some(ours), Some(theirs)) if ours != theirs => return None,
            (ours, theirs) => ours.or(theirs),
        };
        let scope = match (self.scope, other.scope) {
            (Scope::Any, scope) | (scope, Scope::Any) => scope,
            (ours, theirs) => (ours == theirs).then_some(ours)?,
        };
        let subresource = meet(&self.subresource, &other.subresource)?.to_owned();
        let (resource, group, version) = (resource.to_owned(), group.to_owned(), self.version.clone());
        Some(Self { resource, subresource, group, version, operation, scope })
    }

    /// Whether one request can match both, allowing for conversion.
    pub fn overlaps(&self, other: &Self) -> bool {
        self.narrowed_to(other).is_some()
    }

    /// Whether a request that matches both may reach them in different versions.
    pub fn differs_in_version(&self, other: &Self) -> bool {
        self.version != other.version || (self.is_events() && self.group != other.group)
    }

    pub fn contains(&self, other: &Self) -> bool {
        let ours = [&self.resource, &self.subresource, &self.group, &self.version];
        let theirs = [&other.resource, &other.subresource, &other.group, &other.version];
        ours.into_iter().zip(theirs).all(|(ours, theirs)| ours == ANY || ours == theirs)
            && (self.operation.is_none() || self.operation == other.operation)
            && (self.scope == Scope::Any || self.scope == other.scope)
    }

    /// As a rule's `resources` spells it.
    pub fn path(&self) -> String {
        if self.subresource.is_empty() {
            self.resource.clone()
        } else {
            format!("{}/{}", self.resource, self.subresource)
        }
    }
}

fn meet<'a>(one: &'a str, other: &'a str) -> Option<&'a str> {
    if one == ANY { Some(other) } else { (other == ANY || one == other).then_some(one) }
}
