//! Finds the resource that a manifest would be sent to, and the object that would be sent.
//!
//! Plurals are guessed much as in `pkg/api/meta/restmapper.go` of kubernetes/apimachinery v1.34.

use super::StaticCluster;
use super::static_cluster::type_of;
use crate::document::value::{Arena, Value};
use crate::engine::cluster_state::ClusterState;
use crate::engine::policy::{GroupVersionResource, Operation, Scope};
use crate::kubernetes::schema::{Catalog, Kind, split_api_version};

pub struct RestMapping<'a> {
    pub resource: GroupVersionResource<'a>,
    pub is_namespaced: bool,
    /// The resource's own kind; `None` if its schema is unknown.
    pub parent: Option<&'a Kind>,
    /// What requests to it carry: the parent's kind, or that of a subresource.
    pub api_version: &'a str,
    pub kind: &'a str,
}

impl<'a> RestMapping<'a> {
    /// For a subresource, the manifest or the old object may be the parent.
    pub fn find(
        arena: &'a Arena,
        cluster: &'a StaticCluster,
        manifest: Value<'a>,
        old: Value<'a>,
        subresource: &str,
    ) -> Result<Self, String> {
        let (catalog, (api_version, kind)) = (cluster.catalog(), type_of(manifest));
        let Some(known) = catalog.kind(api_version, kind) else {
            return Self::guess(arena, cluster, manifest);
        };
        if subresource.is_empty() {
            return match known.plural.as_str() {
                "" => Err(format!("a {kind} is sent to a subresource: say which one")),
                _ => Ok(Self::of(known, api_version, kind)),
            };
        }
        let takes_it = |parent: &&'a Kind| parent.subresource(subresource).is_some_and(|taken| taken.kind == kind);
        let stated = catalog.kind(type_of(old).0, type_of(old).1).map(|kind| &**kind).filter(takes_it);
        let possible: Vec<_> = catalog.kinds().iter().map(|kind| &**kind).filter(takes_it).collect();
        match (known.subresource(subresource), stated, possible.as_slice()) {
            (Some(taken), ..) => Ok(Self::of(known, &taken.api_version, &taken.kind)),
            (_, Some(parent), _) | (_, _, &[parent]) => Ok(Self::of(parent, api_version, kind)),
            (_, _, []) => Err(format!("{kind} has no subresource {subresource:?}")),
            _ => {
                Err(format!("several resources have a {subresource:?} subresource: give the parent as the old object"))
            }
        }
    }

    fn of(parent: &'a Kind, api_version: &'a str, kind: &'a str) -> Self {
        let resource = GroupVersionResource { group: &parent.group, version: &parent.version, plural: &parent.plural };
        Self { resource, is_namespaced: parent.namespaced, parent: Some(parent), api_version, kind }
    }

    /// Without its CRD, the policies' rules tell a kind's plural and scope if they can, and else its name does.
    fn guess(arena: &'a Arena, cluster: &'a StaticCluster, manifest: Value<'a>) -> Result<Self, String> {
        let (catalog, (api_version, kind)) = (cluster.catalog(), type_of(manifest));
        let (group, version) = split_api_version(api_version);
        let sibling = catalog.resources(group).find(|other| other.kind == kind);
        let instead = sibling.map(|other| format!("; it is in {}", other.api_version)).unwrap_or_default();
        if catalog.emulation().stated().is_some()
            && Catalog::default().kind(api_version, kind).is_some()
            && let Some(other) = catalog.of_other_releases().find(|other| other.kind(api_version, kind).is_some())
        {
            let [own, other] = [catalog, &other].map(|it| it.emulation().release());
            return Err(format!(
                "{kind} is not served in {api_version} by Kubernetes {own}, as it is by {other}{instead}"
            ));
        }
        if sibling.is_some() {
            return Err(format!("{kind} is not served in {api_version}{instead}"));
        }
        // No CRD can be in a group without a dot.
        if !group.contains('.') {
            let near =
                crate::document::diagnostic::nearest(kind, catalog.kinds().iter().map(|known| known.kind.as_str()));
            let near = catalog.kinds().iter().find(|known| Some(known.kind.as_str()) == near);
            let hint =
                near.map(|near| format!("; did you mean {} in {}?", near.kind, near.api_version)).unwrap_or_default();
            return Err(format!("Kubernetes has no kind {kind} in {api_version}{hint}"));
        }
        let singular = kind.to_lowercase();
        let usual = &*arena.alloc_str(&plural_of(&singular));
        let rules = cluster.custom_rules().iter().filter(|rule| rule.covers_group(group));
        let named = rules.flat_map(|rule| rule.resource_patterns().map(|(resource, _)| (resource, rule.scope)));
        let named = named.filter(|(resource, _)| spells(resource, &singular));
        let (plural, scope) = named
            .min_by_key(|&(resource, scope)| (resource != usual, scope == Scope::Any))
            .unwrap_or((usual, Scope::Any));
        let sounds_global = kind.strip_prefix("Cluster").is_some_and(|rest| rest.starts_with(char::is_uppercase));
        let is_namespaced = !manifest.text_at(&["metadata", "namespace"]).is_empty()
            || scope == Scope::Namespaced
            || (scope == Scope::Any && !sounds_global);
        let resource = GroupVersionResource { group, version, plural };
        Ok(Self { resource, is_namespaced, parent: None, api_version, kind })
    }

    /// What was guessed, if the kind's schema is unknown.
    pub fn assumption(&self) -> Option<String> {
        let (kind, plural) = (self.kind, self.resource.plural);
        let scope = if self.is_namespaced { "namespaced" } else { "cluster-scoped" };
        self.parent.is_none().then(|| {
            format!("no CustomResourceDefinition was given for {kind}: taking it for the {scope} resource {plural:?}, with no defaults")
        })
    }

    /// The only operation that the subresource takes, or else the one that the presence of an old object implies.
    pub fn usual_operation(&self, subresource: &str, has_old: bool) -> Operation {
        match subresource {
            "attach" | "exec" | "portforward" | "proxy" => Operation::Connect,
            "binding" | "eviction" | "token" => Operation::Create,
            "" if !has_old => Operation::Create,
            _ => Operation::Update,
        }
    }

    /// What a request would carry for `object`: itself, or, for a parent, what its subresource shows of it.
    pub fn payload(&self, arena: &'a Arena, object: Value<'a>) -> Value<'a> {
        if object.is_null() || type_of(object).1 == self.kind {
            return object;
        }
        let mut payload = Value::map(arena, [("apiVersion", self.api_version.into()), ("kind", self.kind.into())]);
        let copied: &[&[&str]] = match self.kind {
            "Scale" => {
                &[&["metadata", "name"], &["metadata", "namespace"], &["spec", "replicas"], &["status", "replicas"]]
            }
            kind if kind.ends_with("Options") => &[],
            _ => &[&["metadata", "name"], &["metadata", "namespace"]],
        };
        for path in copied.iter().filter(|path| !object.at(path).is_null()) {
            payload = payload.with(arena, path, object.at(path));
        }
        payload
    }
}

/// Whether a resource's name is a kind's, with or without hyphens and an ending.
fn spells(resource: &str, singular: &str) -> bool {
    let name = resource.replace('-', "");
    name == plural_of(singular) || name.strip_prefix(singular).is_some_and(|ending| matches!(ending, "" | "s" | "es"))
}

fn plural_of(singular: &str) -> String {
    match singular.strip_suffix('y') {
        Some(stem) if !stem.ends_with(['a', 'e', 'i', 'o', 'u']) => format!("{stem}ies"),
        _ if ["s", "x", "ch", "sh"].iter().any(|ending| singular.ends_with(ending)) => format!("{singular}es"),
        _ => format!("{singular}s"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn knows_a_kind_under_another_spelling() {
        for (resource, kind) in [("worker-pools", "workerpool"), ("redis", "redis"), ("net-policies", "netpolicy")] {
            assert!(spells(resource, kind), "{resource}");
        }
        assert!(!spells("workerpools", "worker") && !spells("*", "worker"));
    }

    #[test]
    fn guesses_the_usual_plurals() {
        let plurals = ["widget", "policy", "gateway", "class", "sandbox"].map(plural_of);
        assert_eq!(plurals, ["widgets", "policies", "gateways", "classes", "sandboxes"]);
    }
}
