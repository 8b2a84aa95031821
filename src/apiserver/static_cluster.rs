//! A cluster made of files.
//!
//! A namespace that is not listed exists and is bare, and `system:masters` may do anything.

use std::collections::BTreeMap;

use foldhash::HashMap;

use super::ClusterDefaults;
use crate::document::diagnostic::Diagnostic;
use crate::document::input::Object;
use crate::document::value::{Arena, Document, Value};
use crate::engine::cluster_state::{ClusterState, Lookup, ParamQuery, ParamTraits};
use crate::engine::policy::{ParamChoice, ParamKind};
use crate::kubernetes::rbac::{Attributes, Rbac, Verdict};
use crate::kubernetes::schema::{self, Catalog};

#[derive(Default)]
pub struct StaticCluster {
    catalog: Catalog,
    rbac: Rbac,
    namespaces: HashMap<String, Document>,
    /// What the default plugins read: by namespace, and then by kind and name.
    plugin_inputs: HashMap<String, BTreeMap<(String, String), Document>>,
    /// One entry for each kind that a policy takes params from.
    params: Vec<Params>,
}

struct Params {
    api_version: String,
    kind: String,
    /// `None` if neither a schema nor an object shows that the kind exists.
    traits: Option<ParamTraits>,
    /// By namespace, and then by name.
    objects: HashMap<String, BTreeMap<String, Document>>,
}

impl StaticCluster {
    /// Of two objects with one name the later wins, as with `kubectl apply`. What no policy can see is dropped.
    pub fn load<'p>(
        objects: &[Object],
        param_kinds: impl IntoIterator<Item = &'p ParamKind>,
    ) -> (Self, Vec<Diagnostic>) {
        let (mut cluster, mut errors, mut arena) = (Self::default(), Vec::new(), Arena::new());
        let mut each = |cluster: &mut Self, add: fn(&mut Self, &Arena, &Object) -> Result<(), String>| {
            for object in objects {
                if let Err(cause) = add(cluster, &arena, object) {
                    let message = format!("cannot load {} {:?}: {cause}", object.kind(), object.name());
                    errors.push(Diagnostic::error(message).at(object.location()));
                }
                arena.reset();
            }
        };
        // Schemas come first, wherever they are written, since they decode the rest.
        each(&mut cluster, Self::add_schemas);
        param_kinds.into_iter().for_each(|kind| cluster.expect_params(kind, objects));
        each(&mut cluster, Self::add_object);
        (cluster, errors)
    }

    pub fn rbac(&self) -> &Rbac {
        &self.rbac
    }

    /// What a default cluster's admission plugins would read for a Pod in a namespace.
    pub fn cluster_defaults<'a>(&'a self, arena: &'a Arena, namespace: &str) -> ClusterDefaults<'a> {
        let visible = ["", namespace].into_iter().filter_map(|namespace| self.plugin_inputs.get(namespace));
        ClusterDefaults { objects: Value::list(arena, visible.flat_map(BTreeMap::values).map(Document::value)).items() }
    }

    fn add_schemas(&mut self, arena: &Arena, object: &Object) -> Result<(), String> {
        match (object.api_version(), object.kind()) {
            ("apiextensions.k8s.io/v1", "CustomResourceDefinition") => {
                self.catalog.add_crd(object.node.to_value(arena))
            }
            (schema::SAVED_API_VERSION, schema::SAVED_KIND) => self.catalog.add_saved(object.node.to_value(arena)),
            _ => Ok(()),
        }
        .map_err(|error| error.to_string())
    }

    fn expect_params(&mut self, ParamKind { api_version, kind, .. }: &ParamKind, objects: &[Object]) {
        if self.params_of(api_version, kind).is_some() {
            return;
        }
        let traits = match self.catalog.kind(api_version, kind) {
            Some(known) => Some(ParamTraits { is_namespaced: known.namespaced, is_custom: known.is_custom() }),
            // Without its CRD, the objects themselves tell the scope.
            None => (objects.iter().filter(|object| (object.api_version(), object.kind()) == (api_version, kind)))
                .map(|object| !object.namespace().is_empty())
                .max()
                .map(|is_namespaced| ParamTraits { is_namespaced, is_custom: true }),
        };
        self.params.push(Params {
            api_version: api_version.clone(),
            kind: kind.clone(),
            traits,
            objects: HashMap::default(),
        });
    }

    fn add_object(&mut self, arena: &Arena, object: &Object) -> Result<(), String> {
        let manifest = object.node.to_value(arena);
        self.rbac.add(manifest);
        let own_namespace = if object.namespace().is_empty() { "default" } else { object.namespace() };
        let keep = |namespace| stored(&self.catalog, arena, manifest, namespace).map(Document::copy_of);
        if (object.api_version(), object.kind()) == ("v1", "Namespace") {
            self.namespaces.insert(object.name().to_owned(), keep("")?);
        } else if let Some(is_namespaced) = ClusterDefaults::reads(object.api_version(), object.kind()) {
            let namespace = if is_namespaced { own_namespace } else { "" };
            let name = (object.kind().to_owned(), object.name().to_owned());
            self.plugin_inputs.entry(namespace.to_owned()).or_default().insert(name, keep(namespace)?);
        }
        let group = |api_version| schema::split_api_version(api_version).0;
        for params in self.params.iter_mut().filter(|params| params.kind == object.kind()) {
            // A custom resource is served in all its versions.
            let is_custom = self.catalog.kind(&params.api_version, &params.kind).is_some_and(|kind| kind.is_custom());
            let is_convertible =
                is_custom && schema::split_api_version(&params.api_version).0 == group(object.api_version());
            if params.api_version == object.api_version() || is_convertible {
                let namespace =
                    if params.traits.is_some_and(|traits| traits.is_namespaced) { own_namespace } else { "" };
                let value = stored(&self.catalog, arena, manifest, namespace)?;
                let value = Document::copy_of(value.with(arena, &["apiVersion"], params.api_version.as_str().into()));
                params.objects.entry(namespace.to_owned()).or_default().insert(object.name().to_owned(), value);
            }
        }
        Ok(())
    }

    fn params_of(&self, api_version: &str, kind: &str) -> Option<&Params> {
        self.params.iter().find(|params| params.kind == kind && params.api_version == api_version)
    }
}

/// A manifest as it would be read back after it was created in `namespace`, which is empty for a
/// cluster-scoped kind. What the manifest says of its own status and history is kept.
pub fn stored<'a>(
    catalog: &'a Catalog,
    arena: &'a Arena,
    manifest: Value<'a>,
    namespace: &'a str,
) -> Result<Value<'a>, String> {
    let placed = match namespace {
        "" => manifest.without(arena, &["metadata", "namespace"]),
        _ => manifest.with(arena, &["metadata", "namespace"], namespace.into()),
    };
    let Some(kind) = catalog.kind(manifest.text_at(&["apiVersion"]), manifest.text_at(&["kind"])) else {
        return Ok(placed);
    };
    let decoded = kind.decode(arena, placed).map_err(|error| error.to_string())?.object;
    let stored = kind.as_stored(arena, decoded).map_err(|error| error.to_string())?;
    let own: [&[&str]; 4] = [
        &["status"],
        &["metadata", "generation"],
        &["metadata", "creationTimestamp"],
        &["metadata", "deletionTimestamp"],
    ];
    let is_given =
        |path: &&[&str]| ![manifest, decoded].iter().any(|it| it.at(path).is_null() || it.at(path) == Value::EMPTY_MAP);
    Ok(own.into_iter().filter(is_given).fold(stored, |object, path| object.with(arena, path, decoded.at(path))))
}

impl ClusterState for StaticCluster {
    fn catalog(&self) -> &Catalog {
        &self.catalog
    }

    fn namespace<'a>(&'a self, arena: &'a Arena, name: &str) -> Lookup<Option<Value<'a>>> {
        if let Some(namespace) = self.namespaces.get(name) {
            return Ok(Some(namespace.value()));
        }
        let bare = Value::map(arena, [("apiVersion", "v1".into()), ("kind", "Namespace".into())]);
        Ok(stored(&self.catalog, arena, bare.with(arena, &["metadata", "name"], Value::string(arena, name)), "").ok())
    }

    fn param_traits(&self, api_version: &str, kind: &str) -> Lookup<Option<ParamTraits>> {
        Ok(self.params_of(api_version, kind).and_then(|params| params.traits))
    }

    fn params<'a>(&'a self, arena: &'a Arena, query: &ParamQuery<'_>) -> Lookup<&'a [Value<'a>]> {
        if let ("v1", "Namespace", ParamChoice::Name(name)) = (query.api_version, query.kind, query.choice) {
            return Ok(Value::list(arena, self.namespace(arena, name)?).items());
        }
        let found =
            self.params_of(query.api_version, query.kind).and_then(|params| params.objects.get(query.namespace));
        let Some(objects) = found else { return Ok(&[]) };
        let chosen = match query.choice {
            ParamChoice::Name(name) => Value::list(arena, objects.get(name).map(Document::value)),
            ParamChoice::Selector(selector) => {
                Value::list(arena, objects.values().map(Document::value).filter(|&object| selector.selects(object)))
            }
        };
        Ok(chosen.items())
    }

    fn authorize(&self, question: &Attributes<'_>) -> Lookup<Verdict> {
        Ok(self.rbac.authorize(question))
    }
}
