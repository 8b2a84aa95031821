//! Turns kubectl's way of asking about access into what the API server would tell an authorizer.

use super::resource_name;
use crate::document::diagnostic::Diagnostic;
use crate::document::value::Arena;
use crate::engine::authorization::{Decision, LookupOutcome, Objects, PolicySet};
use crate::kubernetes::rbac::{AccessTarget, Attributes, Requirement, ResourceAttributes, User, selected_name};
use crate::kubernetes::schema::Catalog;

const VERBS: [&str; 15] = [
    "get",
    "list",
    "watch",
    "create",
    "update",
    "patch",
    "delete",
    "deletecollection",
    "use",
    "bind",
    "escalate",
    "impersonate",
    "approve",
    "sign",
    "*",
];

/// A request for a resource, as its user would write it.
pub struct ResourceQuestion<'a> {
    pub verb: &'a str,
    /// Such as `po`, `Deployment` or `jobs.v1.batch`.
    pub type_name: &'a str,
    pub name: &'a str,
    pub subresource: &'a str,
    /// Empty for all.
    pub namespace: &'a str,
    pub label_selector: &'a [Requirement<'a>],
    pub field_selector: &'a [Requirement<'a>],
}

impl<'a> ResourceQuestion<'a> {
    /// With warnings, if the question is probably not the one that was meant.
    pub fn resolve(&self, catalog: &'a Catalog) -> (AccessTarget<'a>, Vec<Diagnostic>) {
        let Self { verb, type_name, name, subresource, label_selector, field_selector, .. } = *self;
        let found = resource_name::find(catalog, type_name);
        let odd_verb =
            (!VERBS.contains(&verb) && !verb.starts_with("impersonate:") && !verb.starts_with("impersonate-on:"))
                .then(|| Diagnostic::warning(format!("{verb:?} is not a known verb")).suggesting(verb, VERBS));
        let doubts = odd_verb.into_iter().chain(found.doubts(type_name, name)).collect();
        let selected = selected_name(verb, field_selector);
        let name = selected.filter(|_| name.is_empty()).unwrap_or(name);
        let namespace = match (found.group, found.plural) {
            // It also counts a namespace as being in itself.
            ("", "namespaces") if selected.is_none() => name,
            _ if found.kind.is_some_and(|kind| !kind.namespaced) => "",
            _ => self.namespace,
        };
        let (group, version, resource) = (found.group, found.version, found.plural);
        let resource = ResourceAttributes {
            group,
            version,
            resource,
            subresource,
            namespace,
            name,
            label_selector,
            field_selector,
        };
        (AccessTarget::Resource(resource), doubts)
    }
}

/// Whether the catalog has a resource that kubectl would know by this name.
pub fn is_known_resource(catalog: &Catalog, type_name: &str) -> bool {
    resource_name::find(catalog, type_name).kind.is_some()
}

/// What the API server would hear from celadon, which it does not ask about everyone.
pub fn authorize<'a>(
    policies: &'a PolicySet,
    objects: &dyn Objects,
    arena: &'a Arena,
    request: &Attributes<'a>,
) -> Decision<'a> {
    if request.user.is_in(User::MASTERS) {
        let reason = "the API server allows system:masters everything, and asks no authorizer";
        return Decision { reason, ..Decision::SILENT };
    }
    policies.decide_with(arena, request, objects)
}

/// A warning if a policy wanted the request's object, and the files do not have it.
pub fn missing_object(request: &Attributes<'_>, decision: &Decision<'_>) -> Option<Diagnostic> {
    let AccessTarget::Resource(ResourceAttributes { resource, namespace, name, .. }) = request.target else {
        return None;
    };
    (decision.lookup == Some(LookupOutcome::Missing)).then(|| {
        let place = if namespace.is_empty() { String::new() } else { format!(" in the namespace {namespace:?}") };
        Diagnostic::warning(format!("the files hold no {resource} {name:?}{place}, so it is taken not to exist"))
            .with_help("a policy with byName reads the stored object; give it beside the policies")
    })
}
