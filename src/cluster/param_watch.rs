//! Which watches serve the bindings' params. Each holds a connection, so many `paramRef`s share one.
//!
//! A few of one kind get a watch each, which reads nothing else. More share one for their namespace, or for the whole
//! cluster. Where RBAC forbids such a watch, narrower ones take its place.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::fmt;

use kube::api::ApiResource;

use super::watch_set::ParamScope;
use crate::document::value::Value;
use crate::document::value::selector::LabelSelector;
use crate::engine::cluster_state::ParamQuery;
use crate::engine::policy::ParamChoice;
use crate::kubernetes::schema::{Catalog, Kind};

const WATCHES_PER_KIND: usize = 8;
/// Params that none of these covers are looked up for each request.
pub const MOST_PARAM_WATCHES: usize = 64;

/// A kind's API version and name, and a namespace unless it is for all of them.
pub type Reach = (String, String, Option<String>);

#[derive(Debug, PartialEq, Eq)]
pub struct ParamWatch {
    pub resource: ApiResource,
    /// If absent, every namespace.
    pub namespace: Option<String>,
    /// What the API server is to filter by, if all the bindings agree on it.
    pub choice: Option<ParamChoice>,
    /// Whether narrower watches can take its place.
    pub can_split: bool,
    /// By namespace; the empty name stands for all of them.
    wanted: BTreeMap<String, Wanted>,
}

#[derive(Debug, Default, PartialEq, Eq)]
struct Wanted {
    names: BTreeSet<String>,
    selectors: HashSet<LabelSelector>,
}

impl ParamWatch {
    fn new(kind: &Kind, namespace: Option<&str>, scopes: &[ParamScope], can_split: bool) -> Self {
        let mut wanted = BTreeMap::<_, Wanted>::new();
        for scope in scopes {
            let wanted = wanted.entry(scope.namespace.clone().unwrap_or_default()).or_default();
            match &scope.choice {
                ParamChoice::Name(name) => wanted.names.insert(name.clone()),
                ParamChoice::Selector(selector) => wanted.selectors.insert(selector.clone()),
            };
        }
        let choice = scopes.first().map(|it| &it.choice).filter(|first| scopes.iter().all(|it| it.choice == **first));
        let (resource, namespace) = (resource_of(kind), namespace.map(str::to_owned));
        Self { resource, namespace, choice: choice.cloned(), can_split, wanted }
    }

    pub fn reach(&self) -> Reach {
        (self.resource.api_version.clone(), self.resource.kind.clone(), self.namespace.clone())
    }

    pub fn answers(&self, query: &ParamQuery<'_>) -> bool {
        (self.resource.kind == query.kind && self.resource.api_version == query.api_version)
            && self.wanted_in(query.namespace).any(|wanted| match query.choice {
                ParamChoice::Name(name) => wanted.names.contains(name),
                ParamChoice::Selector(selector) => wanted.selectors.contains(selector),
            })
    }

    /// Whether some binding would pick this object.
    pub fn selects(&self, object: Value<'_>) -> bool {
        self.wanted_in(object.text_at(&["metadata", "namespace"])).any(|wanted| {
            wanted.names.contains(object.text_at(&["metadata", "name"]))
                || wanted.selectors.iter().any(|selector| selector.selects(object))
        })
    }

    fn wanted_in(&self, namespace: &str) -> impl Iterator<Item = &Wanted> {
        ["", namespace].into_iter().filter_map(|namespace| self.wanted.get(namespace))
    }
}

impl fmt::Display for ParamWatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the {} {} params ", self.resource.api_version, self.resource.kind)?;
        match &self.choice {
            Some(ParamChoice::Name(name)) => write!(f, "named {name} ")?,
            Some(ParamChoice::Selector(selector)) => write!(f, "selected by `{selector}` ")?,
            None => {}
        }
        write!(f, "in {}", self.namespace.as_deref().unwrap_or("all namespaces"))
    }
}

pub struct Planner<'a> {
    pub catalog: &'a Catalog,
    /// The shared watches that RBAC has refused.
    pub forbidden: &'a BTreeSet<Reach>,
    /// Where to watch params that may be in any namespace, if that is forbidden.
    pub fallback_namespaces: &'a [String],
}

impl Planner<'_> {
    /// A kind that the cluster lacks gets no watch until its CRD appears, and does not hold up readiness.
    pub fn watches(&self, scopes: &HashSet<ParamScope>) -> Vec<ParamWatch> {
        let mut by_kind = BTreeMap::<_, Vec<_>>::new();
        scopes.iter().for_each(|it| by_kind.entry((&it.api_version, &it.kind)).or_default().push(it.clone()));
        let mut watches = Vec::new();
        for ((api_version, kind), mut scopes) in by_kind {
            if let Some(kind) = self.catalog.kind(api_version, kind).filter(|kind| !kind.plural.is_empty()) {
                scopes.retain(|scope| kind.namespaced || scope.namespace.is_none());
                watches.extend(self.watches_of_kind(kind, scopes));
            }
        }
        // Those that serve the most bindings come first, in case some must be left out.
        watches.sort_by_cached_key(|watch| (watch.choice.is_some(), watch.to_string()));
        watches
    }

    fn watches_of_kind(&self, kind: &Kind, mut scopes: Vec<ParamScope>) -> Vec<ParamWatch> {
        let is_forbidden = |namespace: &Option<String>| {
            self.forbidden.contains(&(kind.api_version.clone(), kind.kind.clone(), namespace.clone()))
        };
        let has_fallback = kind.namespaced && !self.fallback_namespaces.is_empty();
        if has_fallback && is_forbidden(&None) {
            let anywhere: Vec<_> = scopes.extract_if(.., |scope| scope.namespace.is_none()).collect();
            let narrowed = self.fallback_namespaces.iter().flat_map(|namespace| {
                anywhere.iter().map(|scope| ParamScope { namespace: Some(namespace.clone()), ..scope.clone() })
            });
            scopes = scopes.into_iter().chain(narrowed).collect::<HashSet<_>>().into_iter().collect();
        }
        let mut by_namespace = BTreeMap::<_, Vec<_>>::new();
        scopes.iter().for_each(|scope| by_namespace.entry(&scope.namespace).or_default().push(scope.clone()));
        if by_namespace.len() > WATCHES_PER_KIND && !is_forbidden(&None) {
            return vec![ParamWatch::new(kind, None, &scopes, true)];
        }
        let mut watches = Vec::new();
        for (namespace, own) in by_namespace {
            let is_shared = scopes.len() > WATCHES_PER_KIND && own.len() > 1 && !is_forbidden(namespace);
            let can_split = is_shared || (has_fallback && namespace.is_none());
            let parts = own.chunks(if is_shared { own.len() } else { 1 });
            watches.extend(parts.map(|part| ParamWatch::new(kind, namespace.as_deref(), part, can_split)));
        }
        watches
    }
}

pub fn resource_of(kind: &Kind) -> ApiResource {
    ApiResource {
        group: kind.group.clone(),
        version: kind.version.clone(),
        api_version: kind.api_version.clone(),
        kind: kind.kind.clone(),
        plural: kind.plural.clone(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each watch's description, for ConfigMaps given as a namespace, if any, and a name.
    fn planned(params: impl Iterator<Item = (Option<String>, String)>, forbidden: &[Option<&str>]) -> Vec<String> {
        let scope = |(namespace, name)| ParamScope {
            api_version: "v1".into(),
            kind: "ConfigMap".into(),
            namespace,
            choice: ParamChoice::Name(name),
        };
        let forbidden = forbidden.iter().map(|it| ("v1".into(), "ConfigMap".into(), it.map(String::from))).collect();
        let planner =
            Planner { catalog: &Catalog::default(), forbidden: &forbidden, fallback_namespaces: &["shop".into()] };
        let watches = planner.watches(&params.map(scope).collect());
        watches.iter().map(|it| it.to_string().replace("the v1 ConfigMap params ", "")).collect()
    }

    #[test]
    fn watches_are_shared_as_they_multiply_and_split_where_forbidden() {
        let in_one = |count| (0..count).map(|n| (Some("a".to_owned()), format!("p{n}")));
        assert_eq!(planned(in_one(2), &[]), ["named p0 in a", "named p1 in a"]);
        assert_eq!(planned(in_one(2000), &[]), ["in a"]);
        assert_eq!(planned(in_one(20), &[Some("a")]).len(), 20);
        let in_each = |count| (0..count).map(|n| (Some(format!("n{n}")), "p".to_owned()));
        assert_eq!(planned(in_each(2000), &[]), ["named p in all namespaces"]);
        assert_eq!(planned(in_each(20), &[None]).len(), 20);
        let anywhere = || std::iter::once((None, "p".to_owned()));
        assert_eq!(planned(anywhere(), &[]), ["named p in all namespaces"]);
        assert_eq!(planned(anywhere(), &[None]), ["named p in shop"]);
    }
}
