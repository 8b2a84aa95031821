//! The `params` component: whether the bindings can find their params, told before a request finds out.

use std::collections::BTreeSet;

use super::health::{Component, Health};
use super::inventory::Inventory;
use super::logging::listed;
use crate::apiserver::Bundle;
use crate::cluster::{ClusterCache, ParamScope};
use crate::document::value::Arena;
use crate::engine::cluster_state::{ClusterState, ParamQuery};
use crate::engine::policy::{Binding, ParamChoice, Policy};

/// One binding's `paramRef`.
pub struct ParamUse {
    policy: String,
    binding: String,
    scope: ParamScope,
    is_required: bool,
    /// The namespaces in which the policy files have such params. The empty name is for a cluster-scoped kind.
    in_files: Vec<String>,
}

pub fn param_uses(bundle: &Bundle, inventory: &Inventory) -> Vec<ParamUse> {
    let anywhere: BTreeSet<_> = inventory.data().map(|it| it.namespace.as_str()).chain(["", "default"]).collect();
    let param_use = |policy: &Policy, binding: &Binding| {
        let (scope, arena) = (ParamScope::of(policy, binding)?, Arena::new());
        let ParamScope { api_version, kind, namespace, choice } = &scope;
        let has_any = |namespace: &&str| {
            let found = bundle.cluster.params(&arena, &ParamQuery { api_version, kind, namespace, choice });
            found.is_ok_and(|found| !found.is_empty())
        };
        let namespaces = namespace.as_deref().map_or_else(|| anywhere.clone(), |namespace| [namespace].into());
        let in_files = namespaces.into_iter().filter(has_any).map(str::to_owned).collect();
        let is_required = binding.param_ref.as_ref()?.is_required;
        Some(ParamUse {
            policy: policy.name.to_string(),
            binding: binding.name.to_string(),
            scope,
            is_required,
            in_files,
        })
    };
    let policies = bundle.admission.policies().iter();
    policies.flat_map(|policy| policy.bindings.iter().filter_map(|binding| param_use(policy, binding))).collect()
}

/// No problem here holds back readiness or registration: params may well be created later, and tenants own some.
pub fn check(uses: &[ParamUse], cache: Option<&ClusterCache>, health: &Health) {
    let evicted = cache.map(ClusterCache::evicted_namespaces).filter(|namespaces| !namespaces.is_empty());
    let evicted = evicted.map(|namespaces| {
        let names = namespaces.iter().map(|name| if name.is_empty() { "(cluster-scoped)" } else { name });
        format!(
            "the cache has no room for the params of these namespaces (--max-cached-param-bytes): {}",
            listed(names)
        )
    });
    let problems: Vec<_> = evicted.into_iter().chain(uses.iter().filter_map(|it| it.problem(cache))).collect();
    if problems.is_empty() {
        health.working(Component::Params);
    } else {
        health.limping(Component::Params, listed(problems.iter()));
    }
}

impl ParamUse {
    fn problem(&self, cache: Option<&ClusterCache>) -> Option<String> {
        let Some(cache) = cache else {
            return (self.is_required && self.in_files.is_empty())
                .then(|| self.describe(&self.scope, "the files have none"));
        };
        let is_missing = |scope: &ParamScope| cache.has_params(scope) == Some(false);
        let narrowed = |namespace: &String| ParamScope { namespace: Some(namespace.clone()), ..self.scope.clone() };
        match self.in_files.iter().map(narrowed).find(is_missing) {
            Some(scope) => {
                Some(self.describe(&scope, "only the policy files have it, and params come from the cluster"))
            }
            None => (self.is_required && is_missing(&self.scope))
                .then(|| self.describe(&self.scope, "the cluster has none")),
        }
    }

    fn describe(&self, ParamScope { kind, namespace, choice, .. }: &ParamScope, cause: &str) -> String {
        let which = match choice {
            ParamChoice::Name(name) => format!("named {name}"),
            ParamChoice::Selector(selector) => format!("selected by `{selector}`"),
        };
        let place = namespace.iter().find(|it| !it.is_empty()).map(|it| format!(" in {it}")).unwrap_or_default();
        format!("the binding {} of the policy {} needs a {kind} {which}{place}, but {cause}", self.binding, self.policy)
    }
}
