//! An exact path from an AuthenticationConfiguration.
//!
//! The API server tells an authorizer the path only when it is no resource's. So a resource's path is
//! turned into the attributes that requests for it have.
//!
//! Follows `staging/src/k8s.io/apiserver/pkg/endpoints/request/requestinfo.go` in Kubernetes v1.34.

use super::SELECTOR_VERBS;
use crate::document::yaml::Text;
use crate::kubernetes::rbac::{AccessTarget, Attributes, ResourceAttributes};

pub struct AnonymousPath {
    pub path: Text,
}

/// What the API server makes of a resource's path.
pub struct Route<'a> {
    pub target: ResourceAttributes<'a>,
    /// The old `/watch/` form, which fixes the verb.
    pub is_watch: bool,
    /// Other paths have the same attributes, as all those below a proxy do.
    is_ambiguous: bool,
}

impl AnonymousPath {
    /// Whether the request is for this path. An ambiguous path covers nothing, rather than too much.
    pub fn covers(&self, request: &Attributes<'_>) -> bool {
        match &request.target {
            AccessTarget::Path(path) => *path == self.path.as_str(),
            AccessTarget::Resource(asked) => {
                Route::parse(&self.path).is_some_and(|route| route.covers(request.verb, asked))
            }
        }
    }

    pub fn is_ambiguous(&self) -> bool {
        Route::parse(&self.path).is_some_and(|route| route.is_ambiguous)
    }

    pub fn is_resource_path(path: &str) -> bool {
        Route::parse(path).is_some()
    }
}

impl<'a> Route<'a> {
    /// None if it is no resource's path.
    pub fn parse(path: &'a str) -> Option<Self> {
        let segments: smallvec::SmallVec<[_; 10]> = path.trim_matches('/').split('/').collect();
        let (group, version, rest) = match segments.as_slice() {
            ["api", version, rest @ ..] => ("", *version, rest),
            ["apis", group, version, rest @ ..] => (*group, *version, rest),
            _ => return None,
        };
        let (is_watch, rest) = rest.strip_prefix(&["watch"]).map_or((false, rest), |rest| (true, rest));
        let (namespace, parts) = match rest {
            ["namespaces", name] | ["namespaces", name, "status" | "finalize", ..] => (*name, rest),
            ["namespaces", namespace, parts @ ..] => (*namespace, parts),
            _ => ("", rest),
        };
        let part = |index: usize| parts.get(index).copied().unwrap_or_default();
        let (resource, name, subresource) = (*parts.first()?, part(1), part(2));
        Some(Self {
            target: ResourceAttributes {
                group,
                version,
                namespace,
                resource,
                name,
                subresource,
                ..ResourceAttributes::default()
            },
            is_watch,
            is_ambiguous: parts.len() > 3 || subresource == "proxy" || segments.iter().any(|s| matches!(*s, "" | "*")),
        })
    }

    fn covers(&self, verb: &str, asked: &ResourceAttributes<'_>) -> bool {
        let own = &self.target;
        // A list or watch of a collection has a name when its field selector picks one.
        let is_read_of_collection = matches!(verb, "list" | "watch");
        let verb_and_name_fit = match (self.is_watch, own.name) {
            (true, name) => verb == "watch" && asked.name == name,
            (false, "") => {
                is_read_of_collection || (asked.name.is_empty() && matches!(verb, "create" | "deletecollection"))
            }
            (false, name) => asked.name == name && !SELECTOR_VERBS.contains(&verb) && verb != "*",
        };
        // Only a question about access leaves the version open; a request never does.
        let version_fits = asked.version == own.version || matches!(asked.version, "" | "*");
        !self.is_ambiguous
            && verb_and_name_fit
            && version_fits
            && [asked.group, asked.namespace, asked.resource, asked.subresource]
                == [own.group, own.namespace, own.resource, own.subresource]
    }
}
