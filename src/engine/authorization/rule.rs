//! A policy's rule, and its two relations to a request.
//!
//! A request stands for all that it could touch: one with no namespace reaches every namespace, and a
//! `*` in it reaches everything. To open access a rule must cover all of that; to close it, any part will do.

use std::ops::Deref;

use crate::document::diagnostic::Location;
use crate::kubernetes::rbac::{self, AccessTarget, Attributes, ResourceAttributes, has_or_wildcard};

/// A ClusterRole's rule, which it dereferences to, in some namespaces.
#[derive(Clone, Debug)]
pub struct NamespacedRule {
    pub(super) rbac: rbac::PolicyRule,
    /// With none, the rule holds everywhere.
    pub namespaces: Vec<String>,
    pub location: Location,
}

impl Deref for NamespacedRule {
    type Target = rbac::PolicyRule;

    fn deref(&self) -> &rbac::PolicyRule {
        &self.rbac
    }
}

impl NamespacedRule {
    /// Whether everything that the request could touch is inside the rule.
    pub fn covers(&self, request: &Attributes<'_>) -> bool {
        has_or_wildcard(&self.verbs, request.verb)
            && match &request.target {
                AccessTarget::Resource(target) => self.covers_namespace(target.namespace) && self.includes(target),
                AccessTarget::Path(path) => self.non_resource_urls.iter().any(|url| match url.strip_suffix('*') {
                    Some(prefix) => path.starts_with(prefix) && is_clean(path),
                    None => url == path,
                }),
            }
    }

    /// Whether anything that the request could touch is inside the rule.
    pub fn overlaps(&self, request: &Attributes<'_>) -> bool {
        let AccessTarget::Resource(target) = &request.target else { return false };
        let meets = |list, asked| asked == "*" || has_or_wildcard(list, asked);
        meets(&self.verbs, request.verb)
            && meets(&self.api_groups, target.group)
            && (self.namespaces.is_empty() || target.namespace.is_empty() || meets(&self.namespaces, target.namespace))
            && self.resources.iter().any(|pattern| resource_overlaps(pattern, target))
    }

    fn covers_namespace(&self, namespace: &str) -> bool {
        self.namespaces.is_empty() || (!namespace.is_empty() && has_or_wildcard(&self.namespaces, namespace))
    }
}

/// Unlike in RBAC, `pods` takes in the subresources of pods, because `pods/status` returns the whole object.
fn resource_overlaps(pattern: &str, target: &ResourceAttributes<'_>) -> bool {
    let meet = |a: &str, b: &str| a == b || a == "*" || b == "*";
    match (pattern.split_once('/'), target.subresource) {
        (None, _) => meet(pattern, target.resource),
        (Some(_), "") => target.resource == "*",
        (Some((resource, subresource)), asked) => meet(resource, target.resource) && meet(subresource, asked),
    }
}

/// Paths arrive as the client wrote them, so `/readyz/../api` must not pass for something under `/readyz/`.
fn is_clean(path: &str) -> bool {
    !path.contains("//") && !path.split('/').any(|segment| segment == "." || segment == "..")
}
