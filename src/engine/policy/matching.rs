//! The rules and selectors that say which requests a policy or a binding is for.
//!
//! Follows `staging/src/k8s.io/apiserver/pkg/admission/plugin/webhook/predicates/rules/rules.go` in Kubernetes v1.34.

use std::fmt;

use crate::document::diagnostic::Location;
use crate::document::value::Map;
use crate::document::value::selector::LabelSelector;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Operation {
    Create,
    Update,
    Delete,
    Connect,
}

impl Operation {
    pub const ALL: [Self; 4] = [Self::Create, Self::Update, Self::Delete, Self::Connect];

    pub fn name(self) -> &'static str {
        match self {
            Self::Create => "CREATE",
            Self::Update => "UPDATE",
            Self::Delete => "DELETE",
            Self::Connect => "CONNECT",
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|operation| operation.name() == name)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Scope {
    Any,
    Cluster,
    Namespaced,
}

impl Scope {
    pub fn name(self) -> &'static str {
        match self {
            Self::Any => "*",
            Self::Cluster => "Cluster",
            Self::Namespaced => "Namespaced",
        }
    }
}

/// A resource in one API version.
#[derive(Clone, Copy, Debug, Eq)]
pub struct GroupVersionResource<'a> {
    pub group: &'a str,
    pub version: &'a str,
    pub plural: &'a str,
}

impl GroupVersionResource<'_> {
    pub fn is_namespaces(&self) -> bool {
        self.group.is_empty() && self.plural == "namespaces"
    }
}

/// As derived, but without calls: each policy compares several.
impl PartialEq for GroupVersionResource<'_> {
    fn eq(&self, other: &Self) -> bool {
        let pairs = [(self.version, other.version), (self.plural, other.plural), (self.group, other.group)];
        pairs.iter().all(|(a, b)| Map::is_same_key(a, b))
    }
}

impl fmt::Display for GroupVersionResource<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let separator = if self.group.is_empty() { "" } else { "/" };
        write!(f, "{}{separator}{} {}", self.group, self.version, self.plural)
    }
}

/// What a rule looks at in a request.
#[derive(Clone, Copy, Debug)]
pub struct RequestAttributes<'a> {
    pub operation: Operation,
    pub resource: GroupVersionResource<'a>,
    pub subresource: &'a str,
    /// Empty outside namespaces; for a Namespace, its own name.
    pub namespace: &'a str,
    pub name: &'a str,
}

impl fmt::Display for RequestAttributes<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let separator = if self.subresource.is_empty() { "" } else { "/" };
        write!(f, "{} of {}{separator}{}", self.operation.name(), self.resource, self.subresource)
    }
}

#[derive(Clone, Debug)]
pub struct MatchResources {
    /// If empty, which only a binding's may be, every resource.
    pub rules: Vec<ResourceRule>,
    pub excluded: Vec<ResourceRule>,
    pub namespace_selector: LabelSelector,
    pub object_selector: LabelSelector,
    /// `matchPolicy: Equivalent`: a rule also matches its resources' other API versions.
    pub is_equivalent: bool,
    pub location: Location,
}

#[derive(Clone, Debug)]
pub struct ResourceRule {
    pub groups: Vec<String>,
    pub versions: Vec<String>,
    /// With `*` spelt out.
    pub operations: Vec<Operation>,
    /// Such as `pods`, `pods/log`, `*` and `*/*`.
    pub resources: Vec<String>,
    /// If empty, every name.
    pub names: Vec<String>,
    pub scope: Scope,
    pub location: Location,
}

impl ResourceRule {
    pub fn matches(&self, target: &RequestAttributes<'_>) -> bool {
        self.matches_in_any_version(target) && self.covers_version(target.resource.group, target.resource.version)
    }

    /// Whether it matches, leaving the API group and version aside.
    pub fn matches_in_any_version(&self, target: &RequestAttributes<'_>) -> bool {
        let is_namespaced = !target.namespace.is_empty() && !target.resource.is_namespaces();
        self.operations.contains(&target.operation)
            && self.scope != (if is_namespaced { Scope::Cluster } else { Scope::Namespaced })
            && self.covers_resource(target.resource.plural, target.subresource)
            && (self.names.is_empty() || self.names.iter().any(|name| name == target.name))
    }

    /// The other API versions of a resource that the rule names, in its own order.
    pub fn equivalents<'a>(
        &'a self,
        resource: GroupVersionResource<'a>,
    ) -> impl Iterator<Item = GroupVersionResource<'a>> {
        // Events are one resource that two groups serve.
        let twin = match (resource.plural, resource.group) {
            ("events", "") => Some("events.k8s.io"),
            ("events", "events.k8s.io") => Some(""),
            _ => None,
        };
        let groups = std::iter::once(resource.group).chain(twin).filter(|group| self.covers_group(group));
        let versions = self.versions.iter().map(move |version| if version == "*" { resource.version } else { version });
        let named = groups.flat_map(move |group| {
            versions.clone().map(move |version| GroupVersionResource { group, version, ..resource })
        });
        named.filter(move |&other| other != resource)
    }

    pub fn covers_group(&self, group: &str) -> bool {
        self.groups.iter().any(|pattern| covers(pattern, group))
    }

    pub fn covers_version(&self, group: &str, version: &str) -> bool {
        self.covers_group(group) && self.versions.iter().any(|pattern| covers(pattern, version))
    }

    /// Unlike in RBAC, `deployments/*` covers the Deployment itself too.
    pub fn covers_resource(&self, plural: &str, subresource: &str) -> bool {
        self.resource_patterns().any(|(resource, sub)| covers(resource, plural) && covers(sub, subresource))
    }

    /// Each resource with its subresource, which is empty if there is none.
    pub fn resource_patterns(&self) -> impl Iterator<Item = (&str, &str)> {
        self.resources.iter().map(|pattern| match pattern.bytes().position(|byte| byte == b'/') {
            Some(slash) => (&pattern[..slash], &pattern[slash + 1..]),
            None => (pattern.as_str(), ""),
        })
    }
}

fn covers(pattern: &str, name: &str) -> bool {
    Map::is_same_key(pattern, name) || pattern == "*"
}
