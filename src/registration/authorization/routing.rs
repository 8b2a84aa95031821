//! Which requests the API server must send to celadon.
//!
//! The webhook fails closed, so all that is routed to it fails while it is down. Routing is therefore as
//! narrow as the API server's limits allow, and never narrower than the policies.
//!
//! The limits are those of `staging/src/k8s.io/apiserver/pkg/apis/apiserver/validation/validation.go` in Kubernetes
//! v1.34.

use std::collections::{BTreeMap, BTreeSet};

use super::conditions;
use crate::engine::authorization::{Enforcement, HEALTH_PATHS, Mode, NamespacedRule, PolicySet, Subject, SubjectKind};
use crate::kubernetes::rbac::{AccessTarget, Attributes, User, has_or_wildcard};

/// The API server may try every route on every request, so there are few.
const MAX_ROUTES: usize = 16;
/// The API server's limit on one expression, in characters, less the room to negate it.
const MAX_EXPRESSION: usize = 100_000 - "!()".len();

pub struct Routing {
    /// Present if there is an allow-list. Every anonymous request but these is then routed.
    pub(super) probes: Option<Probes>,
    pub(super) routes: Vec<Route>,
    /// When there are too many subjects to list, names are compared by this many characters.
    pub(super) stem: Option<usize>,
}

/// Health checks that the allow-list lets anyone `get`.
#[derive(Default)]
pub(super) struct Probes {
    pub paths: BTreeSet<String>,
    pub prefixes: BTreeSet<String>,
}

/// Requests within a scope, from anyone in `subjects` who is not in `excluded`.
#[derive(Clone)]
pub(super) struct Route {
    pub subjects: Subjects,
    pub excluded: Subjects,
    pub scope: Scope,
}

pub(super) type Subjects = BTreeSet<(SubjectKind, String)>;

/// The values that each of [`Scope::ATTRIBUTES`] may have; `None` stands for any.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Scope(pub [Option<BTreeSet<String>>; 4]);

impl Routing {
    /// For the enforced policies.
    pub fn of(policies: &PolicySet) -> Self {
        Self::with(policies, Enforcement::Enforce)
    }

    pub(super) fn with(policies: &PolicySet, enforcement: Enforcement) -> Self {
        let routes = merge_alike(exact_routes(policies, enforcement));
        let mut routing = Self { probes: Probes::of(policies, enforcement), routes, stem: None };
        if !routing.fits() {
            routing.routes = merge_alike(routing.routes.into_iter().map(Route::in_any_namespace));
        }
        if routing.fits() {
            return routing;
        }
        routing.routes = routing.routes.into_iter().reduce(Route::union).into_iter().collect();
        for stem in (0..=64).rev().step_by(2) {
            if routing.fits() {
                return routing;
            }
            routing.shorten_names(stem);
        }
        if !routing.fits() {
            routing.routes.iter_mut().for_each(|route| route.scope = Scope::default());
            routing.probes = routing.probes.map(|_| Probes::default());
        }
        routing
    }

    /// Whether an API server with this routing sends celadon all that `policies` enforce. If not, it needs
    /// new matchConditions, and until then silently skips part of them.
    pub fn reaches(&self, policies: &PolicySet) -> bool {
        let reaches_anonymous = Probes::of(policies, Enforcement::Enforce)
            .is_none_or(|allowed| self.probes.as_ref().is_some_and(|skipped| skipped.is_within(&allowed)));
        reaches_anonymous
            && exact_routes(policies, Enforcement::Enforce).all(|needed| {
                let wide_enough =
                    |route: &&Route| route.scope.includes(&needed.scope) && route.excluded.is_subset(&needed.excluded);
                let routes: Vec<_> = self.routes.iter().filter(wide_enough).collect();
                let mut subjects = needed.subjects.into_iter().map(|subject| shortened(subject, self.stem));
                subjects.all(|subject| routes.iter().any(|route| route.subjects.contains(&subject)))
            })
    }

    fn fits(&self) -> bool {
        self.routes.len() <= MAX_ROUTES && conditions::governed(self).len() <= MAX_EXPRESSION
    }

    pub(super) fn shorten_names(&mut self, stem: usize) {
        self.stem = Some(stem);
        for route in &mut self.routes {
            route.subjects = std::mem::take(&mut route.subjects).into_iter().map(|s| shortened(s, self.stem)).collect();
            route.excluded.clear();
        }
    }
}

fn shortened((kind, name): (SubjectKind, String), stem: Option<usize>) -> (SubjectKind, String) {
    (kind, name.chars().take(stem.unwrap_or(usize::MAX)).collect())
}

fn exact_routes(policies: &PolicySet, enforcement: Enforcement) -> impl Iterator<Item = Route> {
    let names = |subjects: &[Subject]| subjects.iter().map(|subject| (subject.kind, subject.name.clone())).collect();
    policies.selector_policies().iter().filter(move |policy| policy.enforcement == enforcement).flat_map(
        move |policy| {
            policy.rules.iter().map(move |rule| Route {
                subjects: names(&policy.subjects),
                excluded: names(&policy.exclude_subjects),
                scope: Scope::of(rule, policy.mode),
            })
        },
    )
}

/// Joins routes that differ only in their subjects, which loses nothing.
fn merge_alike(routes: impl Iterator<Item = Route>) -> Vec<Route> {
    let mut alike = BTreeMap::<_, Subjects>::new();
    for Route { subjects, excluded, scope } in routes {
        alike.entry((scope, excluded)).or_default().extend(subjects);
    }
    alike.into_iter().map(|((scope, excluded), subjects)| Route { subjects, excluded, scope }).collect()
}

impl Route {
    fn in_any_namespace(self) -> Self {
        let Scope([verbs, groups, resources, _]) = self.scope;
        Self { scope: Scope([verbs, groups, resources, None]), ..self }
    }

    fn union(mut self, other: Self) -> Self {
        self.subjects.extend(other.subjects);
        self.excluded.retain(|subject| other.excluded.contains(subject));
        for (own, more) in self.scope.0.iter_mut().zip(other.scope.0) {
            match (own.as_mut(), more) {
                (Some(own), Some(more)) => own.extend(more),
                _ => *own = None,
            }
        }
        self
    }
}

impl Scope {
    pub const ATTRIBUTES: [&str; 4] = ["verb", "group", "resource", "namespace"];

    /// Subresources are ignored, so `pods/log` routes all of `pods`.
    fn of(rule: &NamespacedRule, mode: Mode) -> Self {
        let resources = rule.resources.iter().filter_map(|pattern| pattern.split('/').next());
        let resources: Vec<_> = resources.map(str::to_owned).collect();
        // A Restrict also overlaps requests that ask about everything.
        let values = |listed: &[String], everything: &[&str]| {
            let everything = everything.iter().filter(|_| mode == Mode::Restrict).map(ToString::to_string);
            let is_any = listed.is_empty() || listed.iter().any(|value| value == "*");
            (!is_any).then(|| listed.iter().cloned().chain(everything).collect())
        };
        let [verbs, groups, resources] =
            [&rule.verbs, &rule.api_groups, &resources].map(|listed| values(listed, &["*"]));
        Self([verbs, groups, resources, values(&rule.namespaces, &["", "*"])])
    }

    fn includes(&self, other: &Self) -> bool {
        let includes =
            |own: &BTreeSet<_>, other: &Option<_>| other.as_ref().is_some_and(|other| own.is_superset(other));
        self.0.iter().zip(&other.0).all(|(own, other)| own.as_ref().is_none_or(|own| includes(own, other)))
    }
}

impl Probes {
    fn of(policies: &PolicySet, enforcement: Enforcement) -> Option<Self> {
        let lists = Some(policies.allow_lists_with(enforcement)).filter(|lists| !lists.is_empty())?;
        let rules = lists.iter().flat_map(|list| &list.rules).filter(|rule| has_or_wildcard(&rule.verbs, "get"));
        let folders = HEALTH_PATHS.map(|path| format!("{path}/"));
        let is_below_health = |path: &str| folders.iter().any(|folder| path.starts_with(folder));
        let mut probes = Self::default();
        for url in rules.flat_map(|rule| &rule.non_resource_urls) {
            match url.strip_suffix('*') {
                Some(prefix) => {
                    probes.prefixes.extend(folders.iter().filter(|folder| folder.starts_with(prefix)).cloned())
                }
                None => probes.paths.extend(is_below_health(url).then(|| url.clone())),
            }
        }
        let endpoints = lists.iter().flat_map(|list| &list.endpoints).map(|endpoint| endpoint.path.as_str());
        probes.paths.extend(endpoints.filter(|path| is_below_health(path)).map(str::to_owned));
        let is_listed = |path: &&str| {
            let probe = Attributes { user: User::default(), verb: "get", target: AccessTarget::Path(path) };
            lists.iter().any(|list| list.covers(&probe))
        };
        probes.paths.extend(HEALTH_PATHS.into_iter().filter(is_listed).map(str::to_owned));
        Some(probes)
    }

    fn is_within(&self, other: &Self) -> bool {
        self.paths.is_subset(&other.paths) && self.prefixes.is_subset(&other.prefixes)
    }
}
