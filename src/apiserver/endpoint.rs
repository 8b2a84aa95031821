//! Finds the resource that a manifest would be sent to, and the object that would be sent.

use crate::document::value::{Arena, Value};
use crate::engine::policy::{GroupVersionResource, Operation};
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

fn type_of(object: Value<'_>) -> (&str, &str) {
    (object.text_at(&["apiVersion"]), object.text_at(&["kind"]))
}

impl<'a> RestMapping<'a> {
    /// For a subresource, the manifest or the old object may be the parent.
    pub fn find(
        arena: &'a Arena,
        catalog: &'a Catalog,
        manifest: Value<'a>,
        old: Value<'a>,
        subresource: &str,
    ) -> Result<Self, String> {
        let (api_version, kind) = type_of(manifest);
        let Some(known) = catalog.kind(api_version, kind) else {
            return Self::guess(arena, catalog, api_version, kind);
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

    /// Without its CRD, a kind is taken to be namespaced and to have the usual plural.
    fn guess(arena: &'a Arena, catalog: &Catalog, api_version: &'a str, kind: &'a str) -> Result<Self, String> {
        let (group, version) = split_api_version(api_version);
        let siblings: Vec<_> = catalog.resources(group).collect();
        if let Some(other) = siblings.iter().find(|other| other.kind == kind) {
            return Err(format!("{kind} is not served in {api_version}; it is in {}", other.api_version));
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
        let plural = arena.alloc_str(&plural_of(&kind.to_lowercase()));
        Ok(Self {
            resource: GroupVersionResource { group, version, plural },
            is_namespaced: true,
            parent: None,
            api_version,
            kind,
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
    fn guesses_the_usual_plurals() {
        let plurals = ["widget", "policy", "gateway", "class", "sandbox"].map(plural_of);
        assert_eq!(plurals, ["widgets", "policies", "gateways", "classes", "sandboxes"]);
    }
}
