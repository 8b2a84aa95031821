//! `matchConstraints` and `matchResources`.

use std::collections::HashSet;

use super::common::{invalid, label_selector, path_segment, string, unique};
use crate::document::yaml::Field;
use crate::engine::policy::matching::{MatchResources, Operation, ResourceRule, Scope};
use crate::engine::policy::model::Phase;

/// Whether at least one rule must be given, as in a policy, or need not be, as in a binding.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Rules {
    Required,
    Optional,
}

pub fn match_resources(field: &Field<'_>, phase: Phase, need: Rules) -> MatchResources {
    let fields =
        field.fields(&["namespaceSelector", "objectSelector", "resourceRules", "excludeResourceRules", "matchPolicy"]);
    let rules = fields.get("resourceRules");
    let rules = if need == Rules::Required { rules.required() } else { rules };
    MatchResources {
        rules: rules.items().iter().map(|item| rule(item, phase == Phase::Validating)).collect(),
        excluded: fields.get("excludeResourceRules").items().iter().map(|item| rule(item, true)).collect(),
        namespace_selector: label_selector(&fields.get("namespaceSelector")),
        object_selector: label_selector(&fields.get("objectSelector")),
        is_equivalent: fields.get("matchPolicy").choice(&[("Equivalent", true), ("Exact", false)]).unwrap_or(true),
        location: field.location(),
    }
}

fn rule(field: &Field<'_>, may_name_delete: bool) -> ResourceRule {
    let fields = field.fields(&["apiGroups", "apiVersions", "operations", "resources", "resourceNames", "scope"]);
    let groups = wildcard_alone(fields.get("apiGroups"), "API groups");
    let versions = wildcard_alone(fields.get("apiVersions"), "API versions");
    let operations = wildcard_alone(fields.get("operations"), "operations");
    let mut seen = HashSet::new();
    let names = fields.get("resourceNames").items().into_iter().map(|item| {
        let name = string(&item);
        path_segment(&item, name);
        unique(&mut seen, &item, name);
        name.to_owned()
    });
    let scopes = [Scope::Any, Scope::Cluster, Scope::Namespaced].map(|scope| (scope.name(), scope));
    ResourceRule {
        groups: groups.iter().map(|item| string(item).to_owned()).collect(),
        versions: versions.into_iter().filter_map(|item| item.required().str()).map(str::to_owned).collect(),
        operations: operations.into_iter().flat_map(|item| operation(item, may_name_delete)).copied().collect(),
        resources: resources(fields.get("resources")),
        names: names.collect(),
        scope: fields.get("scope").choice(&scopes).unwrap_or(Scope::Any),
        location: field.location(),
    }
}

/// The items of a required list in which `*` must stand alone.
fn wildcard_alone<'d>(field: Field<'d>, what: &str) -> Vec<Field<'d>> {
    let field = field.required();
    let items = field.items();
    if items.len() > 1 && items.iter().any(|item| item.node().and_then(|node| node.as_str()) == Some("*")) {
        field.error(format_args!("Invalid value: if '*' is present, must not specify other {what}"));
    }
    items
}

fn operation(field: Field<'_>, may_name_delete: bool) -> &'static [Operation] {
    let choices: [(&str, &[Operation]); 5] = [
        ("*", &Operation::ALL),
        ("CONNECT", &[Operation::Connect]),
        ("CREATE", &[Operation::Create]),
        ("DELETE", &[Operation::Delete]),
        ("UPDATE", &[Operation::Update]),
    ];
    let choices: Vec<_> = choices.into_iter().filter(|choice| may_name_delete || choice.0 != "DELETE").collect();
    field.required_choice(&choices).unwrap_or_default()
}

/// The API server's checks for redundant entries depend on their order, and so do these.
fn resources(field: Field<'_>) -> Vec<String> {
    let field = field.required();
    let mut earlier = HashSet::new();
    let mut resources = Vec::new();
    for item in field.items() {
        let Some(resource) = item.clone().required().str() else { continue };
        if let Some((parent, subresource)) = resource.split_once('/') {
            for wider in [format!("{parent}/*"), format!("*/{subresource}")] {
                if earlier.contains(wider.as_str()) {
                    invalid(&item, resource, format_args!("if '{wider}' is present, must not specify {resource}"));
                }
            }
        }
        earlier.insert(resource);
        resources.push(resource.to_owned());
    }
    if resources.len() > 1 && earlier.contains("*/*") {
        field.error("Invalid value: if '*/*' is present, must not specify other resources");
    }
    if earlier.contains("*")
        && resources.iter().rfind(|resource| !resource.contains('/')).is_some_and(|last| last != "*")
    {
        field.error("Invalid value: if '*' is present, must not specify other resources without subresources");
    }
    resources
}
