//! The webhook configurations that send celadon what its policies match, and nothing else.
//!
//! How the API server chooses webhooks is in `staging/src/k8s.io/apiserver/pkg/admission/plugin/webhook/generic/webhook.go`,
//! and how it reinvokes them in `mutating/dispatcher.go` beside that, in Kubernetes v1.34.

mod condition;
mod failure;
mod filter;
mod group;
mod namespaces;
mod need;
mod pattern;
mod render;
mod selector;
#[cfg(test)]
mod tests;
mod warnings;

use std::collections::{BTreeMap, BTreeSet};

use crate::apiserver::controllers::CONTROLLERS;
use crate::engine::admission::{Bindings, Passes, Selection, Versions};
use crate::engine::policy::{Operation, Phase, PolicySet};
use condition::quoted;
use failure::{Divider, Widening};
use filter::Filter;
use group::groups;
use need::{Need, needs_of};
use pattern::{ANY, Pattern};
pub use render::{Address, WebhookEndpoint};

/// The label that the API server gives every namespace.
const NAME_LABEL: &str = "kubernetes.io/metadata.name";
/// Parts of the routes' paths.
pub const FIRST_PASS: &str = "/first-pass";
pub const IF_NEEDED: &str = "/if-needed";
const ENFORCED: &str = "/enforced";

/// An admission route: which policies a call to it runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Route {
    pub phase: Phase,
    pub selection: Selection,
}

impl Route {
    const WORKLOADS: Self = Self {
        phase: Phase::Validating,
        selection: Selection { passes: Passes::Both, versions: Versions::All, bindings: Bindings::Neither },
    };

    pub fn all() -> impl Iterator<Item = Self> {
        let mutating = [Passes::Both, Passes::First, Passes::IfNeeded].map(|passes| (Phase::Mutating, passes));
        let stages = mutating.into_iter().chain([(Phase::Validating, Passes::Both)]);
        let routes = stages.flat_map(|(phase, passes)| {
            [Versions::All, Versions::Requested, Versions::Converted].into_iter().flat_map(move |versions| {
                [Bindings::All, Bindings::Enforced, Bindings::Shadow]
                    .map(|bindings| Self { phase, selection: Selection { passes, versions, bindings } })
            })
        });
        routes.chain([Self::WORKLOADS])
    }

    pub fn path(self) -> String {
        let phase = if self.phase == Phase::Mutating { "/mutate" } else { "/validate" };
        let passes = match self.selection.passes {
            Passes::Both => "",
            Passes::First => FIRST_PASS,
            Passes::IfNeeded => IF_NEEDED,
        };
        let versions = match self.selection.versions {
            Versions::All => "",
            Versions::Requested => "/requested",
            Versions::Converted => "/converted",
        };
        let bindings = match self.selection.bindings {
            Bindings::All => "",
            Bindings::Enforced => ENFORCED,
            Bindings::Shadow => "/shadow",
            Bindings::Neither => "/workloads",
        };
        [phase, passes, versions, bindings].concat()
    }
}

/// A webhook, without its address.
#[derive(Debug)]
struct Webhook {
    route: Route,
    converts_to: Option<Conversion>,
    filter: Filter,
}

/// What a route for converted requests asks the API server to convert to.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Conversion {
    Version(String),
    /// Events have one version, in two groups.
    EventGroup(String),
}

impl Conversion {
    /// `None` for a version of events that does not exist.
    fn to(pattern: &Pattern) -> Option<Self> {
        if pattern.is_events() {
            ["v1", ANY].contains(&pattern.version.as_str()).then(|| Self::EventGroup(pattern.group.clone()))
        } else {
            Some(Self::Version(pattern.version.clone()))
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
    webhooks: Vec<Webhook>,
    /// The indices of the policies whose webhooks fail closed for more than they match.
    widened: BTreeMap<Widening, BTreeSet<usize>>,
}

impl Plan {
    pub fn of(set: &PolicySet) -> Self {
        let in_phase = |phase| set.policies().iter().filter(move |policy| policy.phase == phase);
        let (mut plan, reinvoked) =
            (Self::default(), needs_of(in_phase(Phase::Mutating).filter(|it| it.is_reinvocable), false));
        // Where a later webhook runs the second pass, the first webhook must not.
        let again: BTreeSet<_> = reinvoked.iter().map(|need| need.pattern.clone()).collect();
        let first = |needs: &[Need]| match needs.iter().any(|need| again.contains(&need.pattern)) {
            true => Passes::First,
            false => Passes::Both,
        };
        let enforced = |phase| if set.has_shadow(phase) { Bindings::Enforced } else { Bindings::All };
        let (mutating, validating) = (Phase::Mutating, Phase::Validating);
        // Shadow mutations come first, to get the object before the others have changed it.
        plan.add_stage(mutating, Bindings::Shadow, needs_of(in_phase(mutating), true), |_| Passes::Both);
        plan.add_stage(mutating, enforced(mutating), needs_of(in_phase(mutating), false), first);
        plan.add_stage(mutating, Bindings::All, reinvoked, |_| Passes::IfNeeded);
        plan.add_stage(validating, enforced(validating), needs_of(in_phase(validating), false), |_| Passes::Both);
        plan.add_stage(validating, Bindings::Shadow, needs_of(in_phase(validating), true), |_| Passes::Both);
        plan
    }

    /// Adds a webhook for the built-in workloads, which fails open.
    pub fn warn_of_workloads(&mut self) {
        let patterns = CONTROLLERS.iter().flat_map(|controller| {
            [Operation::Create, Operation::Update].map(|operation| Pattern {
                subresource: String::new(),
                version: "v1".into(),
                operation: Some(operation),
                ..Pattern::whole(controller.group, controller.plural)
            })
        });
        let filter = Filter { patterns: patterns.collect(), ..Filter::default() };
        self.webhooks.push(Webhook { route: Route::WORKLOADS, converts_to: None, filter });
    }

    /// Adds webhooks that together run each policy once, in the version that it wants.
    fn add_stage(&mut self, phase: Phase, bindings: Bindings, needs: Vec<Need>, passes: impl Fn(&[Need]) -> Passes) {
        let route = |versions, needs: &[Need]| Route {
            phase,
            selection: Selection { passes: passes(needs), versions, bindings },
        };
        let mut conversions = BTreeMap::<Conversion, Vec<Need>>::new();
        for mut group in groups(needs) {
            if !group.has_version_conflict {
                self.add(route(Versions::All, &group.needs), None, group.needs);
                continue;
            }
            for need in group.needs.iter_mut().filter(|need| need.converts) {
                if let Some(conversion) = Conversion::to(&need.pattern) {
                    conversions.entry(conversion).or_default().push(need.clone());
                }
                need.converts = false;
            }
            self.add(route(Versions::Requested, &group.needs), None, group.needs);
        }
        for (conversion, needs) in conversions {
            for group in groups(needs) {
                self.add(route(Versions::Converted, &group.needs), Some(conversion.clone()), group.needs);
            }
        }
    }

    /// Adds a group of needs, to webhooks with the same settings where there are any.
    fn add(&mut self, route: Route, converts_to: Option<Conversion>, needs: Vec<Need>) {
        let is_exact = route.selection.versions == Versions::Requested;
        for filter in (Divider { phase: route.phase, is_exact, widened: &mut self.widened }).filters(needs) {
            let mut alike = self.webhooks.iter_mut().filter(|it| it.route == route && it.converts_to == converts_to);
            if !alike.any(|webhook| webhook.filter.absorb(&filter)) {
                self.webhooks.push(Webhook { route, converts_to: converts_to.clone(), filter });
            }
        }
    }
}
