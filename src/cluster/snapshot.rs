//! What is known of the cluster at one moment. Reviews read it without locks; an update copies only what it changes.

use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::HashMap;
use kube::api::{ApiResource, DynamicObject};

use super::Error;
use super::watch_set::ParamScope;
use crate::document::value::{Document, Value, json};
use crate::engine::cluster_state::ParamQuery;
use crate::engine::policy::ParamChoice;
use crate::kubernetes::schema::{Catalog, Kind};

#[derive(Clone, Default)]
pub struct Snapshot {
    pub catalog: Catalog,
    pub namespaces: Store,
    params: HashMap<ParamChoice, Vec<(Arc<ParamScope>, Store)>>,
}

impl Snapshot {
    /// The store that a watch keeps for a query, once it has synced.
    pub fn params(&self, query: &ParamQuery<'_>) -> Option<&Store> {
        let answers = |scope: &ParamScope| {
            (scope.kind == query.kind && scope.api_version == query.api_version)
                && scope.namespace.as_ref().is_none_or(|namespace| namespace == query.namespace)
        };
        self.params.get(query.choice)?.iter().find(|(scope, _)| answers(scope)).map(|(_, store)| store)
    }

    pub fn set_params(&mut self, scope: &Arc<ParamScope>, store: Option<Store>) {
        let stores = self.params.entry(scope.choice.clone()).or_default();
        stores.retain(|(known, _)| known != scope);
        stores.extend(store.map(|store| (Arc::clone(scope), store)));
        if stores.is_empty() {
            self.params.remove(&scope.choice);
        }
    }
}

type Named<T> = Arc<BTreeMap<Arc<str>, T>>;

/// Objects of one kind, by namespace and name.
#[derive(Clone, Default)]
pub struct Store(Named<Named<Arc<Document>>>);

impl Store {
    pub fn get(&self, namespace: &str, name: &str) -> Option<Value<'_>> {
        Some(self.0.get(namespace)?.get(name)?.value())
    }

    /// In order of name.
    pub fn all_in(&self, namespace: &str) -> impl Iterator<Item = Value<'_>> {
        self.0.get(namespace).into_iter().flat_map(|objects| objects.values()).map(|document| document.value())
    }

    pub fn insert(&mut self, resource: &ApiResource, object: DynamicObject) -> Result<(), Error> {
        let (namespace, name) = place(&object);
        let document = Arc::new(document(resource, object)?);
        Arc::make_mut(Arc::make_mut(&mut self.0).entry(namespace).or_default()).insert(name, document);
        Ok(())
    }

    pub fn remove(&mut self, object: &DynamicObject) {
        let ((namespace, name), all) = (place(object), Arc::make_mut(&mut self.0));
        let Some(objects) = all.get_mut(&namespace) else { return };
        Arc::make_mut(objects).remove(&name);
        if objects.is_empty() {
            all.remove(&namespace);
        }
    }
}

fn place(object: &DynamicObject) -> (Arc<str>, Arc<str>) {
    let text = |text: &Option<String>| Arc::from(text.as_deref().unwrap_or_default());
    (text(&object.metadata.namespace), text(&object.metadata.name))
}

/// An object in the tree. Items of a list come without their type, so that is put back.
pub fn document(resource: &ApiResource, mut object: DynamicObject) -> Result<Document, Error> {
    object.types = Some(kube::api::TypeMeta { api_version: resource.api_version.clone(), kind: resource.kind.clone() });
    object.metadata.managed_fields = None;
    let text = serde_json::to_vec(&object).map_err(Error::unusable)?;
    Document::try_build(|arena| json::parse(arena, arena.alloc_slice_copy(&text))).map_err(Error::unusable)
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
