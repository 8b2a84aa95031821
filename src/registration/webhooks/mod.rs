//! The webhook configurations that send celadon what its policies match, and nothing else.

mod need;
mod pattern;
mod render;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet};

use crate::document::diagnostic::Diagnostic;
use crate::document::value::selector::Requirement;
use crate::engine::admission::{Selection, Versions};
use crate::engine::policy::{Phase, Policy, PolicySet, Scope};
use need::{Needs, groups, needs_of};
use pattern::{Pattern, quoted};
pub use render::{Address, WebhookEndpoint};

/// The label that the API server gives every namespace.
const NAME_LABEL: &str = "kubernetes.io/metadata.name";
/// Keeps a condition far below the API server's limit on an expression's length.
const MOST_EXCLUSIONS: usize = 100;

/// An admission route: which policies a call to it runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Route {
    pub phase: Phase,
    pub selection: Selection,
}

impl Route {
    pub fn all() -> impl Iterator<Item = Self> {
        let stages = [(Phase::Mutating, false), (Phase::Mutating, true), (Phase::Validating, false)];
        stages.into_iter().flat_map(|(phase, only_if_needed)| {
            [Versions::All, Versions::Requested, Versions::Converted]
                .map(|versions| Self { phase, selection: Selection { only_if_needed, versions } })
        })
    }

    pub fn path(self) -> String {
        let phase = if self.phase == Phase::Mutating { "/mutate" } else { "/validate" };
        let policies = if self.selection.only_if_needed { "/if-needed" } else { "" };
        let versions = match self.selection.versions {
            Versions::All => "",
            Versions::Requested => "/requested",
            Versions::Converted => "/converted",
        };
        [phase, policies, versions].concat()
    }
}

/// Everything about a webhook but its rules and its address.
#[derive(Debug, PartialEq, Eq)]
struct Settings {
    route: Route,
    fails_closed: bool,
    namespace_selector: Vec<Requirement>,
    object_selector: Vec<Requirement>,
    excluded: Vec<Pattern>,
    converts_to: Option<Conversion>,
}

/// What a route for converted requests asks the API server to convert to.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Conversion {
    Version(String),
    /// Events have one version, in two groups.
    EventGroup(String),
}

impl Conversion {
    fn to(pattern: &Pattern) -> Self {
        if pattern.is_events() {
            Self::EventGroup(pattern.group.clone())
        } else {
            Self::Version(pattern.version.clone())
        }
    }

    /// A condition that keeps out the requests which are in that version already.
    fn is_needed(&self) -> String {
        match self {
            Self::Version(version) => format!("request.requestResource.version != {}", quoted(version)),
            Self::EventGroup(group) => format!("request.requestResource.group != {}", quoted(group)),
        }
    }
}

/// The webhooks for a policy set, wherever celadon may be.
#[derive(Debug, Default)]
pub struct Plan {
    webhooks: Vec<(Settings, BTreeSet<Pattern>)>,
}

impl Plan {
    pub fn of(set: &PolicySet) -> Self {
        let mut plan = Self::default();
        for main in Route::all().filter(|route| route.selection.versions == Versions::All) {
            let runs = |policy: &&Policy| {
                policy.phase == main.phase && (policy.is_reinvocable || !main.selection.only_if_needed)
            };
            let route = |versions| Route { selection: Selection { versions, ..main.selection }, ..main };
            let mut conversions = BTreeMap::<Conversion, Needs>::new();
            for group in groups(needs_of(set.policies().iter().filter(runs))) {
                if !group.has_version_conflict {
                    plan.add(main, None, group.needs);
                    continue;
                }
                for (pattern, need) in group.needs.iter().filter(|(_, need)| need.converts) {
                    conversions.entry(Conversion::to(pattern)).or_default().insert(pattern.clone(), need.clone());
                }
                plan.add(route(Versions::Requested), None, group.needs);
            }
            for (conversion, needs) in conversions {
                for group in groups(needs) {
                    plan.add(route(Versions::Converted), Some(conversion.clone()), group.needs);
                }
            }
        }
        plan
    }

    /// Adds a group of needs, to a webhook with the same settings if there is one.
    fn add(&mut self, route: Route, converts_to: Option<Conversion>, needs: Needs) {
        let widest = needs.values().cloned().reduce(|mut widest, need| {
            widest.absorb(&need);
            widest
        });
        let Some(widest) = widest else { return };
        let nobody_wants = |exclusion: &&Pattern| {
            needs.iter().all(|(pattern, need)| need.excluded.contains(exclusion) || !pattern.overlaps(exclusion))
        };
        let excluded: BTreeSet<_> = needs.values().flat_map(|need| &need.excluded).collect();
        let mut excluded: Vec<_> = excluded.into_iter().filter(nobody_wants).cloned().collect();
        excluded.sort_by_key(|pattern| !need::always_spared().contains(pattern));
        excluded.truncate(MOST_EXCLUSIONS);
        let settings = Settings {
            route,
            fails_closed: widest.fails_closed,
            namespace_selector: widest.namespace_selector,
            object_selector: widest.object_selector,
            excluded,
            converts_to,
        };
        match self.webhooks.iter_mut().find(|(known, _)| *known == settings) {
            Some((_, patterns)) => patterns.extend(needs.into_keys()),
            None => self.webhooks.push((settings, needs.into_keys().collect())),
        }
    }
}

/// Says which policies match requests that are never sent to celadon.
pub fn spared_warnings(set: &PolicySet, namespaces: &[String]) -> Vec<Diagnostic> {
    let warning = |what: &str, why: &str, matches: &dyn Fn(&Policy) -> bool| {
        let names: Vec<_> = set.policies().iter().filter(|it| matches(it)).map(|it| it.name.as_str()).collect();
        let (shown, rest) = names.split_at(names.len().min(5));
        let more = if rest.is_empty() { String::new() } else { format!(" and {} more", rest.len()) };
        let message =
            format!("the webhooks spare {what}, so these policies will not apply there: {}{more}", shown.join(", "));
        (!names.is_empty()).then(|| Diagnostic::warning(message).with_note(why))
    };
    let leases = warning("leases", "leader election must go on while celadon is down", &matches_leases);
    let namespaces = namespaces.iter().filter_map(|namespace| {
        let why = "pods there, such as celadon's own, must be able to start while celadon is down";
        warning(&format!("the namespace {namespace}"), why, &|policy| matches_namespace(policy, namespace))
    });
    leases.into_iter().chain(namespaces).collect()
}

fn matches_leases(policy: &Policy) -> bool {
    policy.bindings.iter().any(|binding| {
        let excluded: Vec<_> =
            need::exclusions(&policy.constraints).chain(need::exclusions(&binding.resources)).collect();
        let mut leases = need::patterns(policy, binding).into_iter().filter_map(|it| it.narrowed_to(&need::leases()));
        leases.any(|lease| {
            let itself = Pattern { version: "v1".into(), subresource: String::new(), ..lease.clone() };
            lease.overlaps(&itself) && lease.scope != Scope::Cluster && !excluded.iter().any(|it| it.contains(&itself))
        })
    })
}

/// The namespace's other labels are unknown, so a requirement on one is taken to hold only if it allows its absence.
fn matches_namespace(policy: &Policy, namespace: &str) -> bool {
    let admits = |requirement: &Requirement| requirement.admits((requirement.key == NAME_LABEL).then_some(namespace));
    policy.bindings.iter().any(|binding| {
        let selectors = [&policy.constraints.namespace_selector, &binding.resources.namespace_selector];
        selectors.into_iter().flat_map(|selector| &selector.requirements).all(admits)
            && need::patterns(policy, binding).iter().any(|pattern| pattern.scope != Scope::Cluster)
    })
}
