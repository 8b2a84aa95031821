//! Keeping a snapshot in step with the cluster: it runs the watches that the policies need.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::Duration;

use arc_swap::ArcSwap;
use kube::Client;
use tokio::sync::watch;
use tokio::task::JoinHandle;

use super::Error;
use super::collection::Collection;
use super::lookup::LookupLimits;
use super::param_watch::{MOST_PARAM_WATCHES, Planner, Reach, resource_of};
use super::snapshot::{Snapshot, WatchedParams};
use super::store::Store;
use super::watch::Watch;
use super::watch_set::{ParamScope, WatchSet};
use crate::engine::cluster_state::ParamQuery;
use crate::engine::policy::ParamChoice;
use crate::kubernetes::release::Emulation;
use crate::kubernetes::schema::Catalog;

const FORBIDDEN_POLL: Duration = Duration::from_secs(20);

pub struct ClusterCache {
    pub(super) client: Client,
    pub(super) options: CacheOptions,
    pub(super) snapshot: ArcSwap<Snapshot>,
    pub(super) lookups: LookupLimits,
    /// A sender, so that each report wakes [`follow`](Self::follow).
    reports: watch::Sender<Reports>,
}

pub struct CacheOptions {
    /// The memory for all params together.
    pub param_bytes: usize,
    /// Where to watch params that may be in any namespace, if RBAC forbids watching all of them.
    pub param_namespaces: Vec<String>,
}

#[derive(Default)]
struct Reports {
    /// The watches that have reported, by name.
    statuses: BTreeMap<String, Status>,
    forbidden: BTreeSet<Reach>,
}

/// How one watch is doing, or all of them together.
#[derive(Debug, Default)]
pub struct Status {
    /// Whether there is nothing more to wait for before serving.
    pub is_settled: bool,
    pub problem: Option<String>,
}

/// A watch and its task, which stops when this is dropped.
struct Running(Watch, JoinHandle<()>);

impl Drop for Running {
    fn drop(&mut self) {
        self.1.abort();
    }
}

impl ClusterCache {
    pub fn new(client: Client, options: CacheOptions, emulation: Emulation) -> Arc<Self> {
        let catalog = Catalog::of(emulation).without_borrowed();
        let (snapshot, (lookups, reports)) =
            (ArcSwap::from_pointee(Snapshot { catalog, ..Snapshot::default() }), Default::default());
        Arc::new(Self { client, options, snapshot, lookups, reports })
    }

    /// Starts and stops watches as the policies and the cluster's kinds change. Run it on a single-threaded runtime:
    /// the watches then update the snapshot one at a time.
    pub async fn follow(self: Arc<Self>, mut watch_sets: watch::Receiver<WatchSet>, tell: impl Fn(Status)) {
        let (mut running, mut reports, mut left_out) = (Vec::<Running>::new(), self.reports.subscribe(), 0);
        tokio::spawn(Arc::clone(&self).reconsider_forbidden());
        loop {
            let watch_set = watch_sets.borrow_and_update().clone();
            let watches = self.watches(&watch_set, &mut left_out);
            for stopped in running.extract_if(.., |it| !watches.contains(&it.0)) {
                self.reports.send_modify(|reports| drop(reports.statuses.remove(&stopped.0.to_string())));
            }
            for watch in watches {
                if running.iter().all(|it| it.0 != watch) {
                    running.push(Running(watch.clone(), tokio::spawn(watch.run(Arc::clone(&self)))));
                }
            }
            self.update(|snapshot| make_stores(snapshot, &running, &watch_set));
            tell(status(&running, &reports.borrow_and_update().statuses));
            tokio::select! {
                Ok(()) = watch_sets.changed() => {}
                _ = reports.changed() => {}
            }
        }
    }

    /// Goes back to a shared watch once it is allowed. RBAC changes, and an API server that is starting forbids all.
    async fn reconsider_forbidden(self: Arc<Self>) {
        // No object has this name, so the list is empty.
        let absent = ParamChoice::Name("-".into());
        let (client, choice) = (&self.client, Some(&absent));
        loop {
            tokio::time::sleep(FORBIDDEN_POLL).await;
            let forbidden = self.reports.borrow().forbidden.clone();
            for reach @ (api_version, kind, namespace) in &forbidden {
                let resource = self.snapshot.load().catalog.kind(api_version, kind).map(|kind| resource_of(kind));
                let (Some(resource), namespace) = (&resource, namespace.as_deref()) else { continue };
                if (Collection { client, resource, namespace, choice }).list(None, |_| Ok(())).await.is_ok() {
                    self.reports.send_modify(|reports| _ = reports.forbidden.remove(reach));
                }
            }
        }
    }

    /// `left_out` remembers how many there was no room for, so that the warning is not repeated.
    fn watches(&self, watch_set: &WatchSet, left_out: &mut usize) -> Vec<Watch> {
        let (snapshot, reports, schemas) = (self.snapshot.load(), self.reports.borrow(), &watch_set.schemas);
        let (catalog, fallback_namespaces) = (&snapshot.catalog, &self.options.param_namespaces);
        let params = Planner { catalog, forbidden: &reports.forbidden, fallback_namespaces }.watches(&watch_set.params);
        let excess = params.len().saturating_sub(MOST_PARAM_WATCHES);
        if std::mem::replace(left_out, excess) != excess && excess > 0 {
            tracing::warn!(
                "the params need {} watches, and the limit is {MOST_PARAM_WATCHES}, so the rest are looked up for each \
                request: let celadon list their kinds in whole namespaces, or in the whole cluster",
                params.len()
            );
        }
        let params = params.into_iter().take(MOST_PARAM_WATCHES).map(|watch| Watch::Params(Arc::new(watch)));
        let others = [Watch::Namespaces, Watch::Definitions(schemas.clone()), Watch::Apis(schemas.clone())];
        params.chain(others).filter(|_| watch_set.has_admission_policies).collect()
    }

    /// Whether the cluster has any of these params; `None` if no watch knows.
    pub fn has_params(&self, scope: &ParamScope) -> Option<bool> {
        let (snapshot, ParamScope { api_version, kind, namespace, choice }) = (self.snapshot.load(), scope);
        let Some(known) = snapshot.catalog.kind(api_version, kind) else { return Some(false) };
        let namespace = namespace.as_deref().filter(|_| known.namespaced);
        let store =
            snapshot.params(&ParamQuery { api_version, kind, namespace: namespace.unwrap_or_default(), choice })?;
        let has_any = |namespace: &str| {
            let mut found = Vec::new();
            store.select(namespace, choice, &mut found).is_err() || !found.is_empty()
        };
        Some(namespace.map_or_else(|| store.usage().any(|(namespace, _)| has_any(namespace)), has_any))
    }

    pub fn cached_param_bytes(&self) -> usize {
        self.snapshot.load().param_usage().map(|(.., usage)| usage.cached).sum()
    }

    /// The namespaces whose params did not fit in the cache. The empty name stands for cluster-scoped params.
    pub fn evicted_namespaces(&self) -> BTreeSet<Arc<str>> {
        let snapshot = self.snapshot.load();
        snapshot.param_usage().filter(|(.., usage)| usage.evicted > 0).map(|(_, name, _)| Arc::clone(name)).collect()
    }

    pub(super) fn update<T>(&self, change: impl FnOnce(&mut Snapshot) -> T) -> T {
        let mut snapshot = Snapshot::clone(&self.snapshot.load());
        let result = change(&mut snapshot);
        self.snapshot.store(Arc::new(snapshot));
        result
    }

    /// Waits until a watch has synced once.
    pub(super) async fn synced(&self, watch: &Watch) {
        let (name, mut reports) = (watch.to_string(), self.reports.subscribe());
        let _ = reports.wait_for(|reports| reports.statuses.get(&name).is_some_and(|it| it.is_settled)).await;
    }

    pub(super) fn report(&self, watch: &Watch, result: Result<(), &Error>) {
        let forbidden = match (watch, result) {
            (Watch::Params(params), Err(Error::Refused { code: 403, .. })) => Some(params),
            _ => None,
        };
        self.reports.send_modify(|reports| match forbidden {
            Some(params) if params.can_split => {
                tracing::info!("RBAC forbids watching {watch}, so narrower watches take its place");
                reports.forbidden.insert(params.reach());
            }
            _ => {
                let status = reports.statuses.entry(watch.to_string()).or_default();
                // Params that celadon may not read fail their own policies, and must not keep the others from serving.
                status.is_settled |= result.is_ok() || forbidden.is_some();
                status.problem = result.err().map(|error| format!("cannot watch {watch}: {error}"));
            }
        });
    }
}

/// Gives each running watch of params a store, and drops those of the others.
fn make_stores(snapshot: &mut Snapshot, running: &[Running], watch_set: &WatchSet) {
    let watches = running.iter().filter_map(|it| if let Watch::Params(watch) = &it.0 { Some(watch) } else { None });
    let stores = watches.map(|watch| {
        let empty = || WatchedParams { watch: Arc::clone(watch), store: Store::default(), is_synced: false };
        snapshot.params_mut(watch).map_or_else(empty, |known| known.clone())
    });
    snapshot.params = stores.collect();
    snapshot.shared_namespaces = Arc::new(watch_set.params.iter().filter_map(|it| it.namespace.clone()).collect());
}

fn status(running: &[Running], statuses: &BTreeMap<String, Status>) -> Status {
    Status {
        is_settled: running.iter().all(|it| statuses.get(&it.0.to_string()).is_some_and(|status| status.is_settled)),
        problem: statuses.values().find_map(|status| status.problem.clone()),
    }
}
