//! The watches behind the snapshot. Each starts over after a failure, and what it last saw goes on serving.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use futures_util::{Stream, StreamExt};
use k8s_openapi::api::core::v1::Namespace;
use k8s_openapi::apiextensions_apiserver::pkg::apis::apiextensions::v1::CustomResourceDefinition;
use kube::api::{ApiResource, DynamicObject};
use kube::runtime::watcher::{self, Event, watcher};

use super::lookup::{api, selectors};
use super::snapshot::{Snapshot, Store, document};
use super::watch_set::{ParamScope, WatchedSchemas};
use super::{Api, ClusterCache, Error, api_paths};
use crate::engine::policy::ParamChoice;
use crate::kubernetes::schema::{Catalog, Conversion, Origin, split_api_version};

/// Built-in and aggregated schemas change only with an upgrade, and nothing announces it.
const API_POLL: Duration = Duration::from_secs(60);
/// A CRD can take a megabyte, so they are listed a few at a time.
const DEFINITIONS_PER_PAGE: u32 = 10;
const EVENTS_PER_UPDATE: usize = 64;

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Watch {
    Namespaces,
    Definitions(Arc<WatchedSchemas>),
    /// The OpenAPI documents of kinds that have no CRD.
    Apis(Arc<WatchedSchemas>),
    Params {
        scope: Arc<ParamScope>,
        resource: ApiResource,
    },
}

impl fmt::Display for Watch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Namespaces => f.write_str("namespaces"),
            Self::Definitions(_) => f.write_str("CustomResourceDefinitions"),
            Self::Apis(_) => f.write_str("OpenAPI schemas"),
            Self::Params { scope, .. } => {
                write!(f, "the {} {} params ", scope.api_version, scope.kind)?;
                match &scope.choice {
                    ParamChoice::Name(name) => write!(f, "named {name}")?,
                    ParamChoice::Selector(selector) => write!(f, "selected by `{selector}`")?,
                }
                write!(f, " in {}", scope.namespace.as_deref().unwrap_or("all namespaces"))
            }
        }
    }
}

impl Watch {
    pub async fn run(self, cache: Arc<ClusterCache>) {
        loop {
            let result = match &self {
                Self::Namespaces => {
                    let resource = ApiResource::erase::<Namespace>(&());
                    let events = events(&cache, &resource, None, watcher::Config::default());
                    self.objects(&cache, &resource, events, |snapshot, store| snapshot.namespaces = store).await
                }
                Self::Params { scope, resource } => {
                    let (label_selector, field_selector) = selectors(&scope.choice);
                    let config = watcher::Config { label_selector, field_selector, ..Default::default() };
                    let events = events(&cache, resource, scope.namespace.as_deref(), config);
                    self.objects(&cache, resource, events, |snapshot, store| snapshot.set_params(scope, Some(store)))
                        .await
                }
                Self::Definitions(wants) => self.definitions(&cache, wants).await,
                Self::Apis(wants) => self.apis(&cache, wants).await,
            };
            match result {
                // Routine: the watch fell behind the API server's history.
                Ok(()) | Err(Error::Refused { code: 410, .. }) => {}
                // A built-in kind of params that this cluster does not serve is the policy's problem alone.
                Err(Error::Refused { code: 404, .. }) if matches!(self, Self::Params { .. }) => {
                    cache.report(&self, Ok(()))
                }
                Err(error) => cache.report(&self, Err(&error)),
            }
            tokio::time::sleep(Duration::from_millis(fastrand::u64(500..2000))).await;
        }
    }

    async fn objects(
        &self,
        cache: &ClusterCache,
        resource: &ApiResource,
        events: impl Stream<Item = Result<Event<DynamicObject>, Error>>,
        publish: impl Fn(&mut Snapshot, Store),
    ) -> Result<(), Error> {
        let mut batches = pin!(events.ready_chunks(EVENTS_PER_UPDATE));
        let (mut store, mut is_whole, mut has_reported) = (Store::default(), false, false);
        while let Some(batch) = batches.next().await {
            for event in batch {
                match event? {
                    Event::Init => (store, is_whole) = (Store::default(), false),
                    Event::InitApply(object) | Event::Apply(object) => store.insert(resource, object)?,
                    Event::Delete(object) => store.remove(&object),
                    Event::InitDone => is_whole = true,
                }
            }
            if is_whole {
                cache.update(|snapshot| publish(snapshot, store.clone()));
                if !std::mem::replace(&mut has_reported, true) {
                    cache.report(self, Ok(()));
                }
            }
        }
        Ok(())
    }

    async fn definitions(&self, cache: &ClusterCache, wants: &WatchedSchemas) -> Result<(), Error> {
        let resource = ApiResource::erase::<CustomResourceDefinition>(&());
        let mut events =
            pin!(events(cache, &resource, None, watcher::Config::default().page_size(DEFINITIONS_PER_PAGE)));
        let mut listed = BTreeSet::new();
        while let Some(event) = events.next().await {
            let event = event?;
            let is_settled = !matches!(event, Event::Init | Event::InitApply(_));
            cache.update(|Snapshot { catalog, .. }| match event {
                Event::Init => listed.clear(),
                Event::InitApply(definition) | Event::Apply(definition) => {
                    let [group, plural, kind] = names(&definition);
                    if wants.covers(&group, &plural, &kind) {
                        let added = document(&resource, definition)
                            .and_then(|definition| catalog.add_crd(definition.value()).map_err(Error::unusable));
                        if let Err(error) = added {
                            tracing::warn!(group, plural, "skipped a CustomResourceDefinition: {error}");
                        }
                        listed.insert((group, plural));
                    }
                }
                Event::Delete(definition) => {
                    let [group, plural, _] = names(&definition);
                    if listed.remove(&(group.clone(), plural.clone())) {
                        catalog.remove_resource(&group, &plural);
                    }
                }
                Event::InitDone => forget_all_but(catalog, &listed),
            });
            if is_settled {
                cache.report(self, Ok(()));
            }
        }
        Ok(())
    }

    /// A group version that fails is only logged: an aggregated API that is down must not keep celadon unready.
    async fn apis(&self, cache: &ClusterCache, wants: &Arc<WatchedSchemas>) -> Result<(), Error> {
        cache.synced(&Self::Definitions(Arc::clone(wants))).await;
        let mut fetched = BTreeMap::new();
        loop {
            for (api_version, url) in api_paths(&cache.client).await? {
                let (group, _) = split_api_version(&api_version);
                let has_definitions =
                    cache.snapshot.load().catalog.resources(group).any(|it| is_from_definition(it.origin));
                if has_definitions || !wants.covers_group(group) || fetched.get(&api_version) == Some(&url) {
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

fn events(
    cache: &ClusterCache,
    resource: &ApiResource,
    namespace: Option<&str>,
    config: watcher::Config,
) -> impl Stream<Item = Result<Event<DynamicObject>, Error>> + use<> {
    let simplified = |error| match error {
        watcher::Error::InitialListFailed(error)
        | watcher::Error::WatchStartFailed(error)
        | watcher::Error::WatchFailed(error) => Error::from(error),
        watcher::Error::WatchError(status) => kube::Error::Api(status).into(),
        watcher::Error::NoResourceVersion => Error::unusable(error),
    };
    watcher(api(&cache.client, resource, namespace), config).map(move |event| event.map_err(simplified))
}

/// A CRD's group, plural and kind.
fn names(definition: &DynamicObject) -> [String; 3] {
    let text = |pointer| definition.data.pointer(pointer).and_then(|text| text.as_str()).unwrap_or_default().to_owned();
    ["/spec/group", "/spec/names/plural", "/spec/names/kind"].map(text)
}

/// Removes the kinds of CRDs that were deleted while nobody watched, or that no policy wants any more.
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
