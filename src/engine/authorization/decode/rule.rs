//! Reading a rule, whose limits depend on the policy that it is in.

use super::{checked_strings, forbid};
use crate::document::value::names::is_dns_label;
use crate::document::yaml::{Field, Fields};
use crate::engine::authorization::{Mode, NamespacedRule, SELECTOR_VERBS};
use crate::kubernetes::rbac;

const FIELDS: [&str; 6] = ["verbs", "apiGroups", "resources", "namespaces", "resourceNames", "nonResourceURLs"];

pub fn for_selector_policy(field: &Field<'_>, mode: Option<Mode>) -> NamespacedRule {
    let fields = field.fields(&FIELDS);
    forbid(&fields.get("resourceNames"), "only an AnonymousPolicy takes names; use a fieldSelector on metadata.name");
    forbid(&fields.get("nonResourceURLs"), "a selector cannot narrow a path");
    resource_rule(field, &fields, mode == Some(Mode::Grant))
}

pub fn for_allow_list(field: &Field<'_>) -> NamespacedRule {
    let fields = field.fields(&FIELDS);
    let non_resource_urls = checked_strings(&fields.get("nonResourceURLs"), |url| {
        (!url.starts_with('/') && url != "*").then_some("must start with `/`")
    });
    if non_resource_urls.is_empty() {
        return resource_rule(field, &fields, false);
    }
    for key in ["apiGroups", "resources", "namespaces", "resourceNames"] {
        let other = fields.get(key);
        if !other.items().is_empty() {
            forbid(&other, "a rule cannot apply to both resources and nonResourceURLs");
        }
    }
    let rbac = rbac::PolicyRule { verbs: verbs(&fields, false), non_resource_urls, ..rbac::PolicyRule::default() };
    NamespacedRule { rbac, namespaces: Vec::new(), location: field.location() }
}

fn resource_rule(field: &Field<'_>, fields: &Fields<'_>, is_grant: bool) -> NamespacedRule {
    let rbac = rbac::PolicyRule {
        verbs: verbs(fields, is_grant),
        api_groups: fields.get("apiGroups").required().strings(),
        resources: checked_strings(&fields.get("resources").required(), |resource| match resource.split_once('/') {
            Some(_) if is_grant => Some("a Grant cannot name a subresource, since requests for one carry no selector"),
            Some((resource, subresource)) => empty(resource).or(empty(subresource)),
            None => empty(resource),
        }),
        resource_names: checked_strings(&fields.get("resourceNames"), empty),
        non_resource_urls: Vec::new(),
    };
    let namespaces = checked_strings(&fields.get("namespaces"), |name| {
        (name != "*" && !is_dns_label(name)).then_some("must be the name of a namespace, or `*` alone")
    });
    NamespacedRule { rbac, namespaces, location: field.location() }
}

fn verbs(fields: &Fields<'_>, is_grant: bool) -> Vec<String> {
    checked_strings(&fields.get("verbs").required(), |verb| {
        let is_too_wide = is_grant && !SELECTOR_VERBS.contains(&verb);
        is_too_wide
            .then_some("a Grant takes only list, watch and deletecollection, the verbs with a selector")
            .or(empty(verb))
    })
}

fn empty(text: &str) -> Option<&'static str> {
    text.is_empty().then_some("must not be empty")
}
