//! Which of a cluster's resources to list, and in which API versions.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use kube::api::ApiResource;
use kube::core::Version;

use crate::apiserver::controllers::{CONTROLLERS, Controller, TemplatePath};
use crate::engine::policy::{MatchResources, Operation, Policy, ResourceRule, Scope};

/// One version of a resource, as discovery lists it.
pub struct Served {
    pub resource: ApiResource,
    pub is_namespaced: bool,
    /// Whether it can be both created and listed.
    pub is_stored: bool,
}

pub struct Listing<'s> {
    pub served: &'s Served,
    /// The policies that want another version of it.
    pub muted: Vec<String>,
    /// Whether another version is listed before it.
    pub is_repeat: bool,
    pub is_maker: bool,
}

/// The resources that controllers make, by plural, with their groups.
const MADE: [(&str, &str); 4] =
    [("pods", ""), ("persistentvolumeclaims", ""), ("replicasets", "apps"), ("jobs", "batch")];

/// The plurals of what controllers make and some policy matches.
pub fn made_and_matched<'p>(policies: impl Iterator<Item = &'p Policy> + Clone) -> Vec<&'static str> {
    let is_matched = |&(plural, group): &(&str, &str)| policies.clone().any(|it| matches(it, group, plural, true));
    MADE.into_iter().filter(is_matched).map(|(plural, _)| plural).collect()
}

pub fn makers<'m>(made: &'m [&str]) -> impl Iterator<Item = &'static Controller> + use<'m> {
    CONTROLLERS.iter().filter(|controller| controller.leads_to.iter().any(|plural| made.contains(plural)))
}

pub fn listings<'s, 'p>(
    served: &'s [Served],
    policies: impl Iterator<Item = &'p Policy> + Clone,
    templates: &[TemplatePath],
) -> Vec<Listing<'s>> {
    let made = made_and_matched(policies.clone());
    let mut resources = BTreeMap::<_, Vec<_>>::new();
    for served in served.iter().filter(|served| served.is_stored) {
        // Events are one resource that two groups serve.
        let group = served.resource.group.trim_start_matches("events.k8s.io");
        resources.entry((group, &served.resource.plural)).or_default().push(served);
    }
    let mut listings = Vec::new();
    for mut versions in resources.into_values() {
        versions.sort_by_cached_key(|it| {
            (it.resource.group.clone(), Reverse(Version::parse(&it.resource.version).priority()))
        });
        let wanted = |policy: &Policy| versions.iter().position(|served| wants(policy, served));
        let wishes: Vec<_> = policies.clone().filter_map(|policy| Some((policy, wanted(policy)?))).collect();
        let first = wishes.iter().map(|&(_, version)| version).min().unwrap_or(0);
        for (version, &served) in versions.iter().enumerate() {
            let ApiResource { group, kind, plural, .. } = &served.resource;
            let is_maker = version == first
                && (makers(&made).any(|it| it.group == group && it.plural == plural)
                    || (made.contains(&"pods") && templates.iter().any(|path| path.is_for(group, kind))));
            if is_maker || wishes.iter().any(|&(_, wished)| wished == version) {
                let others = wishes.iter().filter(|&&(_, wished)| wished != version);
                let muted = others.map(|(policy, _)| policy.name.to_string()).collect();
                listings.push(Listing { served, muted, is_repeat: version != first, is_maker });
            }
        }
    }
    listings
}

fn wants(policy: &Policy, Served { resource, is_namespaced, .. }: &Served) -> bool {
    let ApiResource { group, version, plural, .. } = resource;
    let mut rules = policy.constraints.rules.iter().filter(|rule| covers(rule, group, plural, *is_namespaced));
    rules.any(|rule| rule.covers_version(group, version)) && matches(policy, group, plural, *is_namespaced)
}

/// Whether a create of some object of the resource, in some version, reaches the policy.
fn matches(policy: &Policy, group: &str, plural: &str, is_namespaced: bool) -> bool {
    let covers = |rule: &ResourceRule| covers(rule, group, plural, is_namespaced);
    let excludes_all = |rule: &ResourceRule| covers(rule) && rule.names.is_empty() && rule.versions == ["*"];
    let admits = |criteria: &MatchResources| {
        (criteria.rules.is_empty() || criteria.rules.iter().any(covers)) && !criteria.excluded.iter().any(excludes_all)
    };
    admits(&policy.constraints) && policy.bindings.iter().any(|binding| admits(&binding.resources))
}

fn covers(rule: &ResourceRule, group: &str, plural: &str, is_namespaced: bool) -> bool {
    rule.operations.contains(&Operation::Create)
        && rule.scope != (if is_namespaced { Scope::Cluster } else { Scope::Namespaced })
        && rule.covers_group(group)
        && rule.covers_resource(plural, "")
}
