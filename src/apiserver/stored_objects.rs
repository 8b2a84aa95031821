//! The objects among the files, as a policy with `byName` would find them in a cluster.

use foldhash::HashMap;

use super::stored;
use crate::document::input::Object;
use crate::document::value::{Arena, Document, Value};
use crate::engine::authorization::{ObjectQuery, Objects, PolicySet};
use crate::engine::cluster_state::Lookup;
use crate::kubernetes::schema::{Catalog, split_api_version};

/// By group, resource, namespace and name.
#[derive(Default)]
pub struct StoredObjects(HashMap<[String; 4], Document>);

impl StoredObjects {
    /// Keeps nothing unless a policy looks objects up. Of two with one name the later wins, as with `kubectl apply`.
    pub fn load(policies: &PolicySet, catalog: &Catalog, objects: &[Object]) -> Self {
        let (mut loaded, mut arena) = (Self::default(), Arena::new());
        if policies.by_name().next().is_some() {
            for object in objects {
                loaded.add(&arena, catalog, object);
                arena.reset();
            }
        }
        loaded
    }

    fn add(&mut self, arena: &Arena, catalog: &Catalog, object: &Object) {
        let kind = catalog.kind(object.api_version(), object.kind());
        let resource = kind.map_or_else(|| guessed_plural(object.kind()), |kind| kind.plural.clone());
        let namespaces: &[&str] = match (kind.map(|kind| kind.namespaced), object.namespace()) {
            (Some(false), _) => &[""],
            (Some(true), "") => &["default"],
            // Without its CRD, it may have either scope.
            (None, "") => &["", "default"],
            (_, namespace) => &[namespace],
        };
        let manifest = object.node.to_value(arena);
        for namespace in namespaces {
            // A test's object is often a mere sketch, with labels and little else.
            let value = stored(catalog, arena, manifest, namespace).unwrap_or(manifest);
            let key = [split_api_version(object.api_version()).0, &resource, namespace, object.name()];
            self.0.insert(key.map(str::to_owned), Document::copy_of(value));
        }
    }
}

impl Objects for StoredObjects {
    fn get<'a>(&'a self, _: &'a Arena, query: &ObjectQuery<'_>) -> Lookup<Option<Value<'a>>> {
        let key = [query.group, query.resource, query.namespace, query.name].map(str::to_owned);
        Ok(self.0.get(&key).map(Document::value))
    }
}

/// The usual English plural, for a kind whose CRD was not given.
fn guessed_plural(kind: &str) -> String {
    let singular = kind.to_lowercase();
    match singular.strip_suffix('y') {
        Some(stem) if !stem.ends_with(['a', 'e', 'o', 'u']) => format!("{stem}ies"),
        _ if singular.ends_with(['s', 'x']) => format!("{singular}es"),
        _ => format!("{singular}s"),
    }
}
