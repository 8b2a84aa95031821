//! A cluster made of files.
//!
//! A namespace that is not listed exists and is bare, and `system:masters` may do anything.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use foldhash::HashMap;

use super::ClusterDefaults;
use crate::document::diagnostic::Diagnostic;
use crate::document::input::Object;
use crate::document::value::{Arena, Document, Value};
use crate::engine::cluster_state::{ClusterState, Lookup, ParamQuery, ParamTraits};
use crate::engine::policy::{ParamChoice, ParamKind, PolicySet, ResourceRule};
use crate::kubernetes::rbac::{Attributes, Rbac, Verdict};
use crate::kubernetes::release::Emulation;
use crate::kubernetes::schema::defaults::literal;
use crate::kubernetes::schema::{self, Catalog, split_api_version};

const DEFINITION: (&str, &str) = ("apiextensions.k8s.io/v1", "CustomResourceDefinition");
const SAVED_SCHEMAS: (&str, &str) = (schema::SAVED_API_VERSION, schema::SAVED_KIND);
const NAMESPACE: (&str, &str) = ("v1", "Namespace");

#[derive(Default)]
pub struct StaticCluster {
    catalog: Catalog,
    rbac: Rbac,
    namespaces: HashMap<String, Document>,
    /// What the default plugins read: by namespace, and then by kind and name.
    plugin_inputs: HashMap<String, BTreeMap<(String, String), Document>>,
    /// One entry for each kind that a policy takes params from.
    params: Vec<Params>,
    custom_rules: Vec<ResourceRule>,
}

struct Params {
    api_version: String,
    kind: String,
    /// For a kind without its CRD: whether any of its objects names a namespace. `None` if there are no objects.
    seen: Option<bool>,
    /// By namespace, and then by name.
    objects: HashMap<String, BTreeMap<String, Document>>,
}

impl Params {
    /// The first object that names a namespace shows that those before it belong in `default_namespace`.
    fn learn_scope(&mut self, arena: &Arena, names_namespace: bool, default_namespace: &str) {
        if names_namespace && let Some(earlier) = self.objects.remove("") {
            let path = ["metadata", "namespace"];
            let placed = |it: Document| Document::copy_of(it.value().with(arena, &path, default_namespace.into()));
            self.objects
                .insert(default_namespace.into(), earlier.into_iter().map(|(name, it)| (name, placed(it))).collect());
        }
        self.seen = self.seen.max(Some(names_namespace));
    }
}

pub(super) fn type_of(manifest: Value<'_>) -> (&str, &str) {
    (manifest.text_at(&["apiVersion"]), manifest.text_at(&["kind"]))
}

pub fn is_schema(api_version: &str, kind: &str) -> bool {
    matches!((api_version, kind), DEFINITION | SAVED_SCHEMAS)
}

impl StaticCluster {
    /// A cluster with the kinds of `catalog`, which will keep what `policies` can see.
    pub fn new(catalog: Catalog, policies: &PolicySet) -> Self {
        // `Self::default()` would read a second catalog.
        let (rbac, namespaces, plugin_inputs, params, custom_rules) = Default::default();
        let mut cluster = Self { catalog, rbac, namespaces, plugin_inputs, params, custom_rules };
        for ParamKind { api_version, kind, .. } in policies.policies().iter().flat_map(|policy| &policy.param_kind) {
            if cluster.params_of(api_version, kind).is_none() {
                let (api_version, kind) = (api_version.clone(), kind.clone());
                cluster.params.push(Params { api_version, kind, seen: None, objects: HashMap::default() });
            }
        }
        let rules = policies.policies().iter().flat_map(|policy| &policy.constraints.rules);
        // No CRD can be in a group without a dot.
        cluster.custom_rules =
            rules.filter(|rule| rule.groups.iter().any(|group| group.contains(['.', '*']))).cloned().collect();
        cluster
    }

    pub fn load(objects: &[Object], policies: &PolicySet, emulation: Emulation) -> (Self, Vec<Diagnostic>) {
        let (mut cluster, mut errors, mut arena) =
            (Self::new(Catalog::of(emulation), policies), Vec::new(), Arena::new());
        // Schemas come first, wherever they are written, since they decode the rest.
        let (schemas, others): (Vec<_>, Vec<_>) = objects.iter().partition(|it| is_schema(it.api_version(), it.kind()));
        for object in schemas.into_iter().chain(others) {
            if let Err(cause) = cluster.add(&arena, object.node.to_value(&arena), "default") {
                let message = format!("cannot load {} {:?}: {cause}", object.kind(), object.name());
                errors.push(Diagnostic::error(message).at(object.location()));
            }
            arena.reset();
        }
        (cluster, errors)
    }

    /// Of two objects with one name the later wins, as with `kubectl apply`. What no policy can see is dropped.
    /// `namespace` is for an object that needs one and names none.
    pub fn add(&mut self, arena: &Arena, manifest: Value<'_>, namespace: &str) -> Result<(), String> {
        match type_of(manifest) {
            DEFINITION => self.catalog.add_crd(manifest),
            SAVED_SCHEMAS => self.catalog.add_saved(manifest),
            _ => Ok(()),
        }
        .map_err(|error| error.to_string())?;
        self.add_object(arena, manifest, namespace)
    }

    /// Whether the API server itself reads objects of a kind, when it admits others.
    pub fn is_setting(api_version: &str, kind: &str) -> bool {
        is_schema(api_version, kind)
            || (api_version, kind) == NAMESPACE
            || ClusterDefaults::reads(api_version, kind).is_some()
    }

    pub fn has_namespace(&self, name: &str) -> bool {
        self.namespaces.contains_key(name)
    }

    /// The policies' rules that could be for a custom resource. They are all that tells of one without its CRD.
    pub fn custom_rules(&self) -> &[ResourceRule] {
        &self.custom_rules
    }

    pub fn rbac(&self) -> &Rbac {
        &self.rbac
    }

    /// What a default cluster's admission plugins would read for a Pod in a namespace.
    pub fn cluster_defaults<'a>(&'a self, arena: &'a Arena, namespace: &str) -> ClusterDefaults<'a> {
        let visible = ["", namespace].into_iter().filter_map(|namespace| self.plugin_inputs.get(namespace));
        ClusterDefaults { objects: Value::list(arena, visible.flat_map(BTreeMap::values).map(Document::value)).items() }
    }

    fn add_object(&mut self, arena: &Arena, manifest: Value<'_>, namespace: &str) -> Result<(), String> {
        self.rbac.add(manifest);
        let ((api_version, kind), name) = (type_of(manifest), manifest.text_at(&["metadata", "name"]));
        let given = manifest.text_at(&["metadata", "namespace"]);
        let own_namespace = if given.is_empty() { namespace } else { given };
        let keep = |namespace| stored(&self.catalog, arena, manifest, namespace).map(Document::copy_of);
        if (api_version, kind) == NAMESPACE {
            self.namespaces.insert(name.to_owned(), keep("")?);
        } else if let Some(is_namespaced) = ClusterDefaults::reads(api_version, kind) {
            let namespace = if is_namespaced { own_namespace } else { "" };
            let key = (kind.to_owned(), name.to_owned());
            self.plugin_inputs.entry(namespace.to_owned()).or_default().insert(key, keep(namespace)?);
        }
        for params in self.params.iter_mut().filter(|params| params.kind == kind) {
            let known = self.catalog.kind(&params.api_version, kind);
            // A custom resource is served in all its versions.
            let is_convertible = known.is_some_and(|it| it.is_custom() && it.group == split_api_version(api_version).0);
            if params.api_version == api_version || is_convertible {
                if known.is_none() {
                    params.learn_scope(arena, !given.is_empty(), namespace);
                }
                let is_namespaced = known.map_or(params.seen == Some(true), |known| known.namespaced);
                let namespace = if is_namespaced { own_namespace } else { "" };
                let value = stored(&self.catalog, arena, manifest, namespace)?;
                let value = Document::copy_of(value.with(arena, &["apiVersion"], params.api_version.as_str().into()));
                params.objects.entry(namespace.to_owned()).or_default().insert(name.to_owned(), value);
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
        static BARE: LazyLock<Document> = LazyLock::new(|| {
            let (arena, catalog) = (Arena::new(), Catalog::default());
            let manifest = literal(&arena, r#"{"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "a"}}"#);
            Document::copy_of(stored(&catalog, &arena, manifest, "").unwrap_or(manifest))
        });
        let paths: [&[&str]; 2] = [&["metadata", "name"], &["metadata", "labels", "kubernetes.io/metadata.name"]];
        Ok(Some(paths.iter().fold(BARE.value(), |bare, path| bare.with(arena, path, Value::string(arena, name)))))
    }

    fn param_traits(&self, api_version: &str, kind: &str) -> Lookup<Option<ParamTraits>> {
        let known = self.catalog.kind(api_version, kind).map(|it| (it.namespaced, it.is_custom()));
        let seen = || Some((self.params_of(api_version, kind)?.seen?, true));
        Ok(known.or_else(seen).map(|(is_namespaced, is_custom)| ParamTraits { is_namespaced, is_custom }))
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
