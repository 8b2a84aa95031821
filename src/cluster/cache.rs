//! Keeping a snapshot in step with the cluster: one feed for each thing that the policies want.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use arc_swap::ArcSwap;
use kube::Client;
use tokio::sync::{Semaphore, watch};
use tokio::task::JoinHandle;

use super::Error;
use super::snapshot::{Snapshot, resource_of};
use super::watch::Watch;
use super::watch_set::WatchSet;

/// Bounds the connections that cache misses can open to the API server.
const CONCURRENT_LOOKUPS: usize = 64;

pub struct ClusterCache {
    pub(super) client: Client,
    pub(super) snapshot: ArcSwap<Snapshot>,
    pub(super) lookups: Semaphore,
    /// The feeds that have reported, by name. A sender, so that each report wakes the supervisor.
    reports: watch::Sender<BTreeMap<String, Status>>,
}

/// How one feed is doing, or all of them together.
#[derive(Debug, Default)]
pub struct Status {
    /// Whether there is nothing more to wait for before serving.
    pub is_settled: bool,
    pub problem: Option<String>,
}

/// A feed's task, which stops when this is dropped.
struct Running(JoinHandle<()>);

impl Drop for Running {
    fn drop(&mut self) {
        self.0.abort();
    }
}

impl ClusterCache {
    pub fn new(client: Client) -> Arc<Self> {
        Arc::new(Self {
            client,
            snapshot: ArcSwap::default(),
            lookups: Semaphore::new(CONCURRENT_LOOKUPS),
            reports: watch::Sender::default(),
        })
    }

    /// Starts and stops feeds as the policies and the cluster's kinds change. Run it on a single-threaded runtime:
    /// the feeds then update the snapshot one at a time.
    pub async fn follow(self: Arc<Self>, mut wants: watch::Receiver<WatchSet>, tell: impl Fn(Status)) {
        let (mut running, mut reports) = (HashMap::<Watch, Running>::new(), self.reports.subscribe());
        loop {
            let feeds = self.feeds(&wants.borrow_and_update());
            for (feed, _) in running.extract_if(|feed, _| !feeds.contains(feed)) {
                self.reports.send_modify(|reports| drop(reports.remove(&feed.to_string())));
                if let Watch::Params { scope, .. } = feed {
                    self.update(|snapshot| snapshot.set_params(&scope, None));
                }
            }
            for feed in feeds {
                running
                    .entry(feed)
                    .or_insert_with_key(|feed| Running(tokio::spawn(feed.clone().run(Arc::clone(&self)))));
            }
            tell(status(running.keys(), &reports.borrow_and_update()));
            tokio::select! {
                Ok(()) = wants.changed() => {}
                _ = reports.changed() => {}
            }
        }
    }

    /// A kind of params that the cluster lacks gets no feed until its CRD appears, and does not hold up readiness.
    fn feeds(&self, wants: &WatchSet) -> HashSet<Watch> {
        let (snapshot, schemas) = (self.snapshot.load(), Arc::new(wants.schemas.clone()));
        let params = wants.params.iter().filter_map(|scope| {
            let kind = snapshot.catalog.kind(&scope.api_version, &scope.kind)?;
            let is_sound = !kind.plural.is_empty() && (kind.namespaced || scope.namespace.is_none());
            is_sound.then(|| Watch::Params { scope: Arc::new(scope.clone()), resource: resource_of(kind) })
        });
        params.chain([Watch::Namespaces, Watch::Definitions(Arc::clone(&schemas)), Watch::Apis(schemas)]).collect()
    }

    pub(super) fn update<T>(&self, change: impl FnOnce(&mut Snapshot) -> T) -> T {
        let mut snapshot = Snapshot::clone(&self.snapshot.load());
        let result = change(&mut snapshot);
        self.snapshot.store(Arc::new(snapshot));
        result
    }

    /// Waits until a feed has synced once.
    pub(super) async fn synced(&self, feed: &Watch) {
        let name = feed.to_string();
        let _ = self.reports.subscribe().wait_for(|reports| reports.get(&name).is_some_and(|it| it.is_settled)).await;
    }

    pub(super) fn report(&self, feed: &Watch, result: Result<(), &Error>) {
        self.reports.send_modify(|reports| {
            let report = reports.entry(feed.to_string()).or_default();
            // Params that celadon may not read fail their own policies, and must not keep the others from serving.
            let is_forbidden = matches!((feed, result), (Watch::Params { .. }, Err(Error::Refused { code: 403, .. })));
            report.is_settled |= result.is_ok() || is_forbidden;
            report.problem = result.err().map(|error| format!("cannot watch {feed}: {error}"));
        });
    }
}

fn status<'a>(mut feeds: impl Iterator<Item = &'a Watch>, reports: &BTreeMap<String, Status>) -> Status {
    Status {
        is_settled: feeds.all(|feed| reports.get(&feed.to_string()).is_some_and(|report| report.is_settled)),
        problem: reports.values().find_map(|report| report.problem.clone()),
    }
}
