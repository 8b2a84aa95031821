//! The sorts of request that a policy can be asked about.

use std::fmt;

use crate::document::value::selector::{LabelSelector, Operator, Requirement};
use crate::engine::policy::{GroupVersionResource, MatchResources, Operation, Policy, ResourceRule, Scope};
use crate::kubernetes::schema::{Catalog, Kind};

/// These stand for all the resources of all the groups, beside those that the policy itself names.
const SAMPLE: [&str; 6] = ["configmaps", "deployments", "leases", "namespaces", "nodes", "pods"];

/// One operation on one resource or subresource.
#[derive(Clone, Copy)]
pub struct Request<'c> {
    pub operation: Operation,
    /// Any part may be `*`, if the resource is not known.
    pub resource: GroupVersionResource<'c>,
    pub subresource: &'c str,
    /// The kind of `object`, if its schema is known.
    pub kind: Option<&'c Kind>,
    pub is_namespaced: Option<bool>,
}

impl Request<'_> {
    pub fn is_for(&self, group: &str, plural: &str, subresource: &str) -> bool {
        (self.resource.group, self.resource.plural, self.subresource) == (group, plural, subresource)
    }

    pub fn is_same(&self, other: &Request<'_>) -> bool {
        (self.operation, self.subresource) == (other.operation, other.subresource) && self.resource == other.resource
    }

    /// Whether the rule matches it for at least some names. Versions are taken to be equivalent.
    pub fn falls_under(&self, rule: &ResourceRule) -> bool {
        let GroupVersionResource { group, plural, .. } = self.resource;
        let meet = |pattern: &str, name: &str| pattern == name || pattern == "*" || name == "*";
        let other_scope =
            self.is_namespaced.map(|is_namespaced| if is_namespaced { Scope::Cluster } else { Scope::Namespaced });
        rule.operations.contains(&self.operation)
            && other_scope != Some(rule.scope)
            && rule.groups.iter().any(|pattern| meet(pattern, group))
            && rule.resource_patterns().any(|(resource, sub)| meet(resource, plural) && meet(sub, self.subresource))
    }

    pub fn is_selected_by(&self, resources: &MatchResources) -> bool {
        let GroupVersionResource { group, version, plural } = self.resource;
        let excludes = |rule: &ResourceRule| {
            rule.names.is_empty()
                && self.falls_under(rule)
                && rule.covers_version(group, version)
                && rule.covers_resource(plural, self.subresource)
        };
        (resources.rules.is_empty() || resources.rules.iter().any(|rule| self.falls_under(rule)))
            && !resources.excluded.iter().any(excludes)
    }

    /// Whether the policy's rules select it, and those of a binding too if there is one.
    pub fn reaches(&self, policy: &Policy) -> bool {
        self.is_selected_by(&policy.constraints)
            && (policy.bindings.is_empty() || policy.bindings.iter().any(|it| self.is_selected_by(&it.resources)))
    }
}

/// Such as `pods` or `deployments/scale`.
impl fmt::Display for Request<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}{}", self.resource.plural, if self.subresource.is_empty() { "" } else { "/" }, self.subresource)
    }
}

/// The requests that reach a policy.
pub fn reaching<'c>(catalog: &'c Catalog, policy: &'c Policy) -> Vec<Request<'c>> {
    let is_named = |name: &str| {
        let quoted = [format!("'{name}'"), format!("\"{name}\"")];
        policy.expressions().any(|(text, _)| quoted.iter().any(|it| text.contains(it)))
    };
    let is_sampled = |kind: &Kind| SAMPLE.contains(&&*kind.plural) || is_named(&kind.kind) || is_named(&kind.plural);
    let mut seen = foldhash::HashSet::default();
    let all = policy.constraints.rules.iter().flat_map(|rule| {
        let is_for_everything = is_wildcard(&rule.groups) && rule.resource_patterns().any(|(plural, _)| plural == "*");
        of_rule(catalog, rule, &|kind| !is_for_everything || is_sampled(kind))
    });
    all.filter(|it| {
        let GroupVersionResource { group, version, plural } = it.resource;
        seen.insert((group, version, plural, it.subresource, it.operation)) && it.reaches(policy)
    })
    .collect()
}

/// The requests that one rule matches, among the kinds that are `wanted` and those that are not known.
pub fn of_rule<'c>(catalog: &'c Catalog, rule: &'c ResourceRule, wanted: &dyn Fn(&Kind) -> bool) -> Vec<Request<'c>> {
    let served =
        catalog.kinds().iter().filter(|it| !it.plural.is_empty() && rule.covers_version(&it.group, &it.version));
    let known = served.filter(|parent| wanted(parent)).flat_map(|parent| of_kind(catalog, parent));
    let unknown = unknown_resources(catalog, rule).flat_map(|(resource, subresource)| {
        let possible: &[_] = match subresource {
            "" | "*" => &[Operation::Create, Operation::Update, Operation::Delete],
            "status" | "scale" => &[Operation::Update],
            _ => &Operation::ALL,
        };
        possible.iter().map(move |&operation| Request {
            operation,
            resource,
            subresource,
            kind: None,
            is_namespaced: None,
        })
    });
    known.chain(unknown).filter(|request| request.falls_under(rule)).collect()
}

/// Every request that admission sees for a resource and its subresources.
pub fn of_kind<'c>(catalog: &'c Catalog, parent: &'c Kind) -> impl Iterator<Item = Request<'c>> {
    let resource = GroupVersionResource { group: &parent.group, version: &parent.version, plural: &parent.plural };
    let subresources =
        parent.subresources.iter().map(|it| (&*it.name, catalog.kind(&it.api_version, &it.kind).map(|it| &**it)));
    std::iter::once(("", Some(parent))).chain(subresources).flat_map(move |(subresource, kind)| {
        let possible: &[_] = match subresource {
            "" => &[Operation::Create, Operation::Update, Operation::Delete],
            "attach" | "exec" | "portforward" | "proxy" => &[Operation::Connect],
            "binding" | "eviction" | "token" => &[Operation::Create],
            "log" => &[],
            "approval" | "ephemeralcontainers" | "finalize" | "resize" | "scale" | "status" => &[Operation::Update],
            _ => &Operation::ALL,
        };
        let is_namespaced = Some(parent.namespaced);
        possible.iter().map(move |&operation| Request { operation, resource, subresource, kind, is_namespaced })
    })
}

/// The resources that a rule may match in a cluster, though there is no schema for them. Each has its subresource.
pub fn unknown_resources<'c>(
    catalog: &'c Catalog,
    rule: &'c ResourceRule,
) -> impl Iterator<Item = (GroupVersionResource<'c>, &'c str)> {
    let open_group = rule.groups.iter().find(|group| !is_built_in(catalog, group));
    rule.resource_patterns().filter_map(move |(plural, subresource)| {
        let group = open_group?;
        let is_known = catalog.kinds().iter().any(|kind| kind.plural == plural && rule.covers_group(&kind.group));
        let version = if let [only] = rule.versions.as_slice() { only } else { "*" };
        let group = if rule.groups.len() == 1 { group } else { "*" };
        (!is_known).then_some((GroupVersionResource { group, version, plural }, subresource))
    })
}

/// Whether every resource of a group is known. Of another group, only some CRDs may have been given.
pub fn is_built_in(catalog: &Catalog, group: &str) -> bool {
    catalog.resources(group).any(|kind| !kind.is_custom())
}

fn is_wildcard(patterns: &[String]) -> bool {
    patterns.iter().any(|pattern| pattern == "*")
}

/// Whether no set of labels passes all of the selectors.
pub fn contradict(selectors: &[&LabelSelector]) -> bool {
    let all = || selectors.iter().flat_map(|selector| &selector.requirements);
    all().any(|Requirement { key, operator, values }| {
        let passes = |label| all().filter(|other| other.key == *key).all(|other| other.admits(label));
        match operator {
            Operator::In => !values.iter().any(|value| passes(Some(value))),
            Operator::DoesNotExist => !passes(None),
            Operator::NotIn | Operator::Exists => false,
        }
    })
}
