//! A rule of a Role or ClusterRole, and what it allows.
//!
//! Follows `pkg/apis/rbac/v1/evaluation_helpers.go` in Kubernetes v1.34.

use super::{AccessTarget, Attributes, ResourceAttributes};
use crate::document::value::Value;

#[derive(Clone, Debug, Default)]
pub struct PolicyRule {
    pub verbs: Vec<String>,
    pub api_groups: Vec<String>,
    pub resources: Vec<String>,
    pub resource_names: Vec<String>,
    pub non_resource_urls: Vec<String>,
}

impl PolicyRule {
    pub(super) fn from_value(rule: Value<'_>) -> Self {
        let list = |key| rule.at(&[key]).strings().map(str::to_owned).collect();
        Self {
            verbs: list("verbs"),
            api_groups: list("apiGroups"),
            resources: list("resources"),
            resource_names: list("resourceNames"),
            non_resource_urls: list("nonResourceURLs"),
        }
    }

    pub fn allows(&self, request: &Attributes<'_>) -> bool {
        has_or_wildcard(&self.verbs, request.verb)
            && match &request.target {
                AccessTarget::Resource(resource) => self.includes(resource),
                AccessTarget::Path(path) => self.non_resource_urls.iter().any(|url| {
                    if url.ends_with('*') { path.starts_with(url.trim_end_matches('*')) } else { url == path }
                }),
            }
    }

    /// Whether the rule names this resource, whatever the verb. A `*` in the request needs a `*` in the rule.
    pub fn includes(&self, target: &ResourceAttributes<'_>) -> bool {
        let names_it = |pattern: &String| match (pattern.split_once('/'), target.subresource) {
            (_, "") => pattern == "*" || pattern == target.resource,
            (Some((resource, subresource)), wanted) => {
                subresource == wanted && (resource == "*" || resource == target.resource)
            }
            (None, _) => pattern == "*",
        };
        has_or_wildcard(&self.api_groups, target.group)
            && self.resources.iter().any(names_it)
            && (self.resource_names.is_empty() || self.resource_names.iter().any(|name| name == target.name))
    }
}

pub fn has_or_wildcard(list: &[String], wanted: &str) -> bool {
    list.iter().any(|item| item == wanted || item == "*")
}
