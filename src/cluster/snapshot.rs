//! What is known of the cluster at one moment. Reviews read it without locks; an update copies only what it changes.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::param_watch::ParamWatch;
use super::store::{Store, Usage};
use crate::engine::cluster_state::ParamQuery;
use crate::kubernetes::schema::Catalog;

#[derive(Clone, Default)]
pub struct Snapshot {
    pub catalog: Catalog,
    pub namespaces: Store,
    pub params: Vec<WatchedParams>,
    /// The namespaces that a `paramRef` names. Their params may serve every tenant.
    pub shared_namespaces: Arc<BTreeSet<String>>,
}

#[derive(Clone)]
pub struct WatchedParams {
    pub watch: Arc<ParamWatch>,
    pub store: Store,
    /// Whether its first list is complete.
    pub is_synced: bool,
}

impl Snapshot {
    /// The store that a watch keeps for a query, once it has synced.
    pub fn params(&self, query: &ParamQuery<'_>) -> Option<&Store> {
        self.params.iter().find(|it| it.is_synced && it.watch.answers(query)).map(|it| &it.store)
    }

    pub fn params_mut(&mut self, watch: &Arc<ParamWatch>) -> Option<&mut WatchedParams> {
        self.params.iter_mut().find(|it| Arc::ptr_eq(&it.watch, watch))
    }

    /// For each watch of params, and each namespace in it.
    pub fn param_usage(&self) -> impl Iterator<Item = (usize, &Arc<str>, Usage)> {
        let stores = self.params.iter().enumerate();
        stores.flat_map(|(index, it)| it.store.usage().map(move |(namespace, usage)| (index, namespace, usage)))
    }

    /// Keeps the namespaces that fit: shared ones before tenants' own, and smaller ones first. One that is incomplete
    /// already comes last.
    pub fn fit_params_in(&mut self, limit: usize) {
        if self.param_usage().map(|(.., usage)| usage.cached).sum::<usize>() <= limit {
            return;
        }
        let cached = self.param_usage().filter(|(.., usage)| usage.cached > 0);
        let mut cached: Vec<_> =
            cached.map(|(index, namespace, usage)| (index, Arc::clone(namespace), usage)).collect();
        cached.sort_by_key(|(_, namespace, usage)| {
            let is_shared = namespace.is_empty() || self.shared_namespaces.contains(&**namespace);
            (usage.evicted > 0, !is_shared, usage.cached + usage.evicted)
        });
        let mut room = limit;
        for (index, namespace, usage) in cached {
            match room.checked_sub(usage.cached) {
                Some(left) => room = left,
                None => self.params[index].store.evict(&namespace),
            }
        }
    }

    /// Whether a watch has evicted params, and all of them would fit if it listed them again.
    pub fn has_room_again(&self, watch: &Arc<ParamWatch>, limit: usize) -> bool {
        let (mut needed, mut has_evicted) = (0, false);
        for (index, _, usage) in self.param_usage() {
            let is_own = Arc::ptr_eq(&self.params[index].watch, watch);
            has_evicted |= is_own && usage.evicted > 0;
            needed += if is_own || usage.evicted == 0 { usage.cached + usage.evicted } else { 0 };
        }
        has_evicted && needed <= limit
    }
}
