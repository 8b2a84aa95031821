//! Objects of one kind, by namespace and name. A copy shares all that it does not change.

use std::collections::BTreeMap;
use std::sync::Arc;

use kube::api::ApiResource;

use crate::document::value::{Arena, Document, Entry, Value};
use crate::engine::policy::ParamChoice;

/// An arena's first chunk, and an object's place in the store.
const OVERHEAD_BYTES: usize = 1024;

/// An object from the cluster.
pub struct Object {
    pub namespace: Arc<str>,
    pub name: Arc<str>,
    /// About how much memory it takes.
    pub bytes: usize,
    pub document: Document,
}

impl Object {
    /// Items of a list come without their type, so that is put back.
    pub fn new<'a>(arena: &'a Arena, resource: &'a ApiResource, object: Value<'a>) -> Self {
        let object = object.without(arena, &["metadata", "managedFields"]);
        let object = object.with(arena, &["apiVersion"], resource.api_version.as_str().into());
        let object = object.with(arena, &["kind"], resource.kind.as_str().into());
        let [namespace, name] = ["namespace", "name"].map(|key| object.text_at(&["metadata", key]).into());
        Self { namespace, name, bytes: OVERHEAD_BYTES + memory_of(object), document: Document::copy_of(object) }
    }
}

fn memory_of(value: Value<'_>) -> usize {
    match value {
        Value::String(text) => text.len(),
        Value::List(items) => items.iter().map(|&item| size_of::<Value<'_>>() + memory_of(item)).sum(),
        Value::Map(map) => map.iter().map(|(key, value)| size_of::<Entry<'_>>() + key.len() + memory_of(value)).sum(),
        _ => 0,
    }
}

/// The size of a namespace's objects.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Usage {
    pub cached: usize,
    /// Of those that were dropped to make room.
    pub evicted: usize,
}

#[derive(Clone)]
struct Slot {
    bytes: usize,
    /// Absent once it is evicted.
    document: Option<Arc<Document>>,
}

#[derive(Clone, Default)]
struct Shelf {
    slots: BTreeMap<Arc<str>, Slot>,
    usage: Usage,
}

impl Shelf {
    fn remove(&mut self, name: &str) {
        match self.slots.remove(name) {
            Some(Slot { bytes, document: Some(_) }) => self.usage.cached -= bytes,
            Some(Slot { bytes, document: None }) => self.usage.evicted -= bytes,
            None => {}
        }
    }
}

/// What was asked for is not in memory. Fetching it would take up to this many bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Evicted(pub usize);

#[derive(Clone, Default)]
pub struct Store(Arc<BTreeMap<Arc<str>, Arc<Shelf>>>);

impl Store {
    pub fn get(&self, namespace: &str, name: &str) -> Option<Value<'_>> {
        Some(self.0.get(namespace)?.slots.get(name)?.document.as_ref()?.value())
    }

    /// The objects that `choice` picks in a namespace, in order of name. It never gives only a part of them.
    pub fn select<'s>(
        &'s self,
        namespace: &str,
        choice: &ParamChoice,
        found: &mut impl Extend<Value<'s>>,
    ) -> Result<(), Evicted> {
        let Some(shelf) = self.0.get(namespace) else { return Ok(()) };
        match choice {
            ParamChoice::Name(name) => {
                let document =
                    shelf.slots.get(name.as_str()).map(|slot| slot.document.as_ref().ok_or(Evicted(slot.bytes)));
                found.extend(document.transpose()?.map(|document| document.value()));
            }
            ParamChoice::Selector(_) if shelf.usage.evicted > 0 => {
                return Err(Evicted(shelf.usage.cached + shelf.usage.evicted));
            }
            ParamChoice::Selector(selector) => {
                let objects = shelf.slots.values().filter_map(|slot| Some(slot.document.as_ref()?.value()));
                found.extend(objects.filter(|&object| selector.selects(object)));
            }
        }
        Ok(())
    }

    /// For each namespace that has objects.
    pub fn usage(&self) -> impl Iterator<Item = (&Arc<str>, Usage)> {
        self.0.iter().map(|(namespace, shelf)| (namespace, shelf.usage))
    }

    pub fn insert(&mut self, Object { namespace, name, bytes, document }: Object) {
        let shelf = Arc::make_mut(Arc::make_mut(&mut self.0).entry(namespace).or_default());
        shelf.remove(&name);
        shelf.slots.insert(name, Slot { bytes, document: Some(Arc::new(document)) });
        shelf.usage.cached += bytes;
    }

    pub fn remove(&mut self, namespace: &str, name: &str) {
        if self.0.get(namespace).is_some_and(|shelf| shelf.slots.contains_key(name)) {
            let shelves = Arc::make_mut(&mut self.0);
            if let Some(shelf) = shelves.get_mut(namespace).map(Arc::make_mut) {
                shelf.remove(name);
                if shelf.slots.is_empty() {
                    shelves.remove(namespace);
                }
            }
        }
    }

    /// Each object's namespace and name.
    pub fn keys(&self) -> impl Iterator<Item = (Arc<str>, Arc<str>)> {
        self.0.iter().flat_map(|(namespace, shelf)| shelf.slots.keys().map(|name| (namespace.clone(), name.clone())))
    }

    /// Drops a namespace's objects, and remembers their names and sizes.
    pub fn evict(&mut self, namespace: &str) {
        if let Some(shelf) = Arc::make_mut(&mut self.0).get_mut(namespace).map(Arc::make_mut) {
            shelf.slots.values_mut().for_each(|slot| slot.document = None);
            shelf.usage = Usage { cached: 0, evicted: shelf.usage.cached + shelf.usage.evicted };
        }
    }
}
