//! Reading a rule, whose limits depend on the policy that it is in.

use super::{checked_strings, forbid};
use crate::document::value::names::is_dns_label;
use crate::document::yaml::{Field, Fields};
use crate::engine::authorization::{ACTIONS, Mode, NamespacedRule, OBJECT_VERBS, SELECTOR_VERBS};
use crate::kubernetes::rbac;

const FIELDS: [&str; 6] = ["verbs", "apiGroups", "resources", "namespaces", "resourceNames", "nonResourceURLs"];

/// What a rule may name.
#[derive(Clone, Copy)]
enum Reach {
    Anything,
    /// A Grant: only what a selector narrows.
    Collections,
    /// A Grant with `byName`: also what acts on a stored object.
    StoredObjects,
}

pub fn for_selector_policy(field: &Field<'_>, mode: Option<Mode>, by_name: bool) -> NamespacedRule {
    let fields = field.fields(&FIELDS);
    forbid(&fields.get("resourceNames"), "only an AnonymousPolicy takes names; use a fieldSelector on metadata.name");
    forbid(&fields.get("nonResourceURLs"), "a selector cannot narrow a path");
    let reach = match mode {
        Some(Mode::Grant) if by_name => Reach::StoredObjects,
        Some(Mode::Grant) => Reach::Collections,
        _ => Reach::Anything,
    };
    resource_rule(field, &fields, reach)
}

pub fn for_allow_list(field: &Field<'_>) -> NamespacedRule {
    let fields = field.fields(&FIELDS);
    let non_resource_urls = checked_strings(&fields.get("nonResourceURLs"), |url| {
        (!url.starts_with('/') && url != "*").then_some("must start with `/`")
    });
    if non_resource_urls.is_empty() {
        return resource_rule(field, &fields, Reach::Anything);
    }
    for key in ["apiGroups", "resources", "namespaces", "resourceNames"] {
        let other = fields.get(key);
        if !other.items().is_empty() {
            forbid(&other, "a rule cannot apply to both resources and nonResourceURLs");
        }
    }
    let verbs = checked_strings(&fields.get("verbs").required(), empty);
    let rbac = rbac::PolicyRule { verbs, non_resource_urls, ..rbac::PolicyRule::default() };
    NamespacedRule { rbac, namespaces: Vec::new(), location: field.location() }
}

fn resource_rule(field: &Field<'_>, fields: &Fields<'_>, reach: Reach) -> NamespacedRule {
    let resources =
        checked_strings(&fields.get("resources").required(), |resource| resource_objection(resource, reach));
    let rbac = rbac::PolicyRule {
        verbs: checked_strings(&fields.get("verbs").required(), |verb| verb_objection(verb, &resources, reach)),
        api_groups: fields.get("apiGroups").required().strings(),
        resources,
        resource_names: checked_strings(&fields.get("resourceNames"), empty),
        non_resource_urls: Vec::new(),
    };
    let namespaces = checked_strings(&fields.get("namespaces"), |name| {
        (name != "*" && !is_dns_label(name)).then_some("must be the name of a namespace, or `*` alone")
    });
    NamespacedRule { rbac, namespaces, location: field.location() }
}

fn resource_objection(pattern: &str, reach: Reach) -> Option<&'static str> {
    match (pattern.split_once('/'), reach) {
        (Some(_), Reach::Collections) => {
            Some("a Grant cannot name a subresource without `byName: true`, since requests for one carry no selector")
        }
        (Some((_, "*")), Reach::StoredObjects) => Some("as in RBAC, a Grant must name each subresource"),
        (Some((resource, subresource)), _) => empty(resource).or(empty(subresource)),
        (None, _) => empty(pattern),
    }
}

fn verb_objection(verb: &str, resources: &[String], reach: Reach) -> Option<&'static str> {
    let is_action = |pattern: &String| pattern.split_once('/').is_some_and(|(_, action)| ACTIONS.contains(&action));
    match reach {
        Reach::Anything => empty(verb),
        _ if SELECTOR_VERBS.contains(&verb) => None,
        Reach::Collections => Some(
            "a Grant takes only list, watch and deletecollection, the verbs with a selector; \
            with `byName: true`, also get, update, patch and delete",
        ),
        Reach::StoredObjects if verb == "create" => (!resources.iter().all(is_action)).then_some(
            "creating an object is never granted; a rule with create may name only the subresources exec, attach, \
            portforward and eviction",
        ),
        Reach::StoredObjects => (!OBJECT_VERBS.contains(&verb))
            .then_some("a Grant takes only get, list, watch, update, patch, delete, deletecollection and create"),
    }
}

fn empty(text: &str) -> Option<&'static str> {
    text.is_empty().then_some("must not be empty")
}
