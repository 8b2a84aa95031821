//! The watches behind the snapshot. Each starts over after a failure, and what it last saw goes on serving.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::fmt;
use std::sync::Arc;
use std::time::{Duration, Instant};

use k8s_openapi::api::core::v1::Namespace;
use k8s_openapi::apiextensions_apiserver::pkg::apis::apiextensions::v1::CustomResourceDefinition;
use kube::api::ApiResource;

use super::collection::{Change, Collection};
use super::param_watch::ParamWatch;
use super::retry::backoff;
use super::snapshot::Snapshot;
use super::store::{Object, Store};
use super::watch_set::WatchedSchemas;
use super::{Api, ClusterCache, Error, api_paths};
use crate::kubernetes::schema::{Catalog, Conversion, Origin, split_api_version};

/// Built-in and aggregated schemas change only with an upgrade, and nothing announces it.
const API_POLL: Duration = Duration::from_secs(60);
const ROOM_POLL: Duration = Duration::from_secs(5);
const FIRST_PAUSE: Duration = Duration::from_millis(500);
const LONGEST_PAUSE: Duration = Duration::from_secs(10);
/// A watch that has lasted this long was sound, so its pauses begin anew.
const STEADY_TIME: Duration = Duration::from_secs(60);

#[derive(Clone, PartialEq, Eq)]
pub enum Watch {
    Namespaces,
    Definitions(WatchedSchemas),
    /// The OpenAPI documents of kinds that have no CRD.
    Apis(WatchedSchemas),
    Params(Arc<ParamWatch>),
}

impl fmt::Display for Watch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Namespaces => f.write_str("namespaces"),
            Self::Definitions(_) => f.write_str("CustomResourceDefinitions"),
            Self::Apis(_) => f.write_str("OpenAPI schemas"),
            Self::Params(params) => params.fmt(f),
        }
    }
}

impl Watch {
    pub async fn run(self, cache: Arc<ClusterCache>) {
        let mut pauses = backoff(FIRST_PAUSE, LONGEST_PAUSE);
        loop {
            let started = Instant::now();
            let result = match &self {
                Self::Namespaces => self.namespaces(&cache).await,
                Self::Params(params) => self.params(&cache, params).await,
                Self::Definitions(schemas) => self.definitions(&cache, schemas).await,
                Self::Apis(schemas) => self.apis(&cache, schemas).await,
            };
            match result {
                // Routine: the watch fell behind the API server's history.
                Ok(()) | Err(Error::Refused { code: 410, .. }) => {}
                // A built-in kind of params that this cluster does not serve is the policy's problem alone.
                Err(Error::Refused { code: 404, .. }) if matches!(self, Self::Params(_)) => cache.report(&self, Ok(())),
                Err(error) => cache.report(&self, Err(&error)),
            }
            if started.elapsed() > STEADY_TIME {
                pauses = backoff(FIRST_PAUSE, LONGEST_PAUSE);
            }
            tokio::time::sleep(pauses.next().unwrap_or(LONGEST_PAUSE)).await;
        }
    }

    async fn namespaces(&self, cache: &ClusterCache) -> Result<(), Error> {
        let (resource, mut update) =
            (ApiResource::erase::<Namespace>(&()), StoreUpdate::of(&cache.snapshot.load().namespaces));
        let take = |changes| {
            if cache.update(|snapshot| update.apply(&mut snapshot.namespaces, changes, |_| true)) {
                cache.report(self, Ok(()));
            }
        };
        Collection::whole(&cache.client, &resource).follow(take).await
    }

    async fn params(&self, cache: &ClusterCache, watch: &Arc<ParamWatch>) -> Result<(), Error> {
        let known = cache.update(|snapshot| snapshot.params_mut(watch).map(|params| params.store.clone()));
        let (mut update, limit) = (StoreUpdate::of(&known.unwrap_or_default()), cache.options.param_bytes);
        let take = |changes| {
            let has_listed = cache.update(|snapshot| {
                let params = snapshot.params_mut(watch)?;
                let has_listed =
                    update.apply(&mut params.store, changes, |object| watch.selects(object.document.value()));
                params.is_synced |= has_listed;
                snapshot.fit_params_in(limit);
                Some(has_listed)
            });
            if has_listed == Some(true) {
                cache.report(self, Ok(()));
            }
        };
        let room_returns = async {
            tokio::time::sleep(ROOM_POLL).await;
            while !cache.snapshot.load().has_room_again(watch, limit) {
                tokio::time::sleep(ROOM_POLL).await;
            }
        };
        let (namespace, choice) = (watch.namespace.as_deref(), watch.choice.as_ref());
        let collection = Collection { client: &cache.client, resource: &watch.resource, namespace, choice };
        tokio::select! {
            failed = collection.follow(take) => failed,
            () = room_returns => Ok(()),
        }
    }

    async fn definitions(&self, cache: &ClusterCache, schemas: &WatchedSchemas) -> Result<(), Error> {
        let (resource, mut listed) = (ApiResource::erase::<CustomResourceDefinition>(&()), BTreeSet::new());
        let mut has_listed = false;
        let take = |changes: Vec<Change>| {
            cache.update(|Snapshot { catalog, .. }| {
                for change in changes {
                    has_listed |= matches!(change, Change::Listed);
                    change_definition(catalog, schemas, &mut listed, change);
                }
            });
            // Each report has the watches of params planned again, since their kinds may have come or gone.
            if has_listed {
                cache.report(self, Ok(()));
            }
        };
        Collection::whole(&cache.client, &resource).follow(take).await
    }

    /// A group version that fails is only logged: an aggregated API that is down must not keep celadon unready.
    async fn apis(&self, cache: &ClusterCache, schemas: &WatchedSchemas) -> Result<(), Error> {
        cache.synced(&Self::Definitions(schemas.clone())).await;
        let mut fetched = BTreeMap::new();
        loop {
            for (api_version, url) in api_paths(&cache.client).await? {
                let (group, _) = split_api_version(&api_version);
                let has_definitions =
                    cache.snapshot.load().catalog.resources(group).any(|it| is_from_definition(it.origin));
                if has_definitions || !schemas.covers_group(group) || fetched.get(&api_version) == Some(&url) {
                    continue;
                }
                let api = Api::fetch(&cache.client, &api_version).await;
                match api.and_then(|api| api.map(|api| cache.update(|it| api.add_to(&mut it.catalog))).transpose()) {
                    Ok(_) => drop(fetched.insert(api_version, url)),
                    Err(error) => tracing::warn!(api_version, "cannot fetch a schema: {error}"),
                }
            }
            cache.report(self, Ok(()));
            tokio::time::sleep(API_POLL).await;
        }
    }
}

/// Brings a store up to date in place, so that a relist needs no room for a second copy.
struct StoreUpdate {
    /// What the store held before, and the list has not shown yet.
    unseen: HashSet<(Arc<str>, Arc<str>)>,
}

impl StoreUpdate {
    fn of(store: &Store) -> Self {
        Self { unseen: store.keys().collect() }
    }

    /// Says whether these changes complete the list.
    fn apply(&mut self, store: &mut Store, changes: Vec<Change>, is_wanted: impl Fn(&Object) -> bool) -> bool {
        let mut has_listed = false;
        for change in changes {
            match change {
                Change::Applied(object) if is_wanted(&object) => {
                    self.unseen.remove(&(Arc::clone(&object.namespace), Arc::clone(&object.name)));
                    store.insert(object);
                }
                Change::Applied(object) | Change::Deleted(object) => store.remove(&object.namespace, &object.name),
                Change::Listed => {
                    std::mem::take(&mut self.unseen).iter().for_each(|(namespace, name)| store.remove(namespace, name));
                    has_listed = true;
                }
            }
        }
        has_listed
    }
}

/// `listed` holds the group and the plural of each CRD that this watch has added.
fn change_definition(
    catalog: &mut Catalog,
    schemas: &WatchedSchemas,
    listed: &mut BTreeSet<(String, String)>,
    change: Change,
) {
    let (Change::Applied(object) | Change::Deleted(object)) = &change else { return forget_all_but(catalog, listed) };
    let definition = object.document.value();
    let [group, plural, kind] =
        [&["group"][..], &["names", "plural"], &["names", "kind"]].map(|path| definition.at(&["spec"]).text_at(path));
    if matches!(change, Change::Deleted(_)) {
        if listed.remove(&(group.to_owned(), plural.to_owned())) {
            catalog.remove_resource(group, plural);
        }
    } else if schemas.covers(group, plural, kind) {
        if let Err(error) = catalog.add_crd(definition) {
            tracing::warn!(group, plural, "skipped a CustomResourceDefinition: {error}");
        }
        listed.insert((group.to_owned(), plural.to_owned()));
    }
}

/// Removes the kinds of CRDs that were deleted while nobody watched, or that no policy is about any more.
fn forget_all_but(catalog: &mut Catalog, listed: &BTreeSet<(String, String)>) {
    for kind in catalog.clone().kinds().iter().filter(|kind| is_from_definition(kind.origin)) {
        if !listed.contains(&(kind.group.clone(), kind.plural.clone())) {
            catalog.remove_resource(&kind.group, &kind.plural);
        }
    }
}

fn is_from_definition(origin: Origin) -> bool {
    matches!(origin, Origin::Custom(Conversion::None | Conversion::Webhook))
}
