//! The kinds that a cluster serves.

use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use super::types::Types;
use super::{Conversion, Kind, Origin, builtin, crd, discovery, split_api_version};
use crate::document::value::Value;
use crate::kubernetes::release::{Emulation, Release};

/// A set of kinds. A clone shares them, and costs two reference counts.
#[derive(Clone)]
pub struct Catalog {
    /// Sorted by group, kind and version.
    kinds: Arc<Vec<Arc<Kind>>>,
    embedded: Arc<Types>,
}

/// What is wrong with a CRD or a cluster's description of itself, and where in that document.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{path}: {problem}")]
pub struct CatalogError {
    /// Such as `spec.versions[0].schema`.
    pub path: String,
    pub problem: String,
}

impl CatalogError {
    pub(super) fn new(path: &str, problem: impl Into<String>) -> Self {
        Self { path: path.to_owned(), problem: problem.into() }
    }

    pub(super) fn within(self, parent: &str) -> Self {
        let path = if self.path.is_empty() { parent.to_owned() } else { format!("{parent}.{}", self.path) };
        Self { path, ..self }
    }
}

impl Default for Catalog {
    fn default() -> Self {
        static BUILT_IN: LazyLock<Catalog> = LazyLock::new(|| Catalog::read(Emulation::default()));
        BUILT_IN.clone()
    }
}

impl Catalog {
    /// The built-in kinds, alpha and beta versions included.
    pub fn of(emulation: Emulation) -> Self {
        static READ: Mutex<Vec<Catalog>> = Mutex::new(Vec::new());
        if emulation == Emulation::default() {
            return Self::default();
        }
        let mut read = READ.lock().unwrap_or_else(PoisonError::into_inner);
        let known = read.iter().find(|catalog| catalog.emulation() == emulation).cloned();
        known.unwrap_or_else(|| read.push_mut(Self::read(emulation)).clone())
    }

    fn read(emulation: Emulation) -> Self {
        let embedded = builtin::types_of(emulation);
        let mut kinds: Vec<_> = builtin::kinds(&embedded).map(Arc::new).collect();
        kinds.sort_by(|a, b| key(a).cmp(&key(b)));
        Self { kinds: Arc::new(kinds), embedded }
    }

    #[inline]
    pub fn emulation(&self) -> Emulation {
        self.embedded.emulation
    }

    /// For a cluster that can be asked what else it serves.
    pub fn without_borrowed(mut self) -> Self {
        Arc::make_mut(&mut self.kinds).retain(|kind| !kind.is_borrowed);
        self
    }

    /// The built-in kinds of each other release: the later ones first, and the nearer before the farther.
    pub fn of_other_releases(&self) -> impl Iterator<Item = Self> {
        let own = self.emulation().release();
        let others =
            Release::known().filter(move |&it| it > own).chain(Release::known().rev().filter(move |&it| it < own));
        others.map(|release| Self::of(Emulation::default().at(release)))
    }

    /// Adds the served versions of a CustomResourceDefinition, in place of any that its resource had.
    pub fn add_crd(&mut self, definition: Value<'_>) -> Result<(), CatalogError> {
        let kinds = crd::read(definition)?;
        let spec = definition.at(&["spec"]);
        let (group, names) = (spec.text_at(&["group"]), spec.at(&["names"]));
        let (plural, kind) = (names.text_at(&["plural"]), names.text_at(&["kind"]));
        for known in self.group(group).iter().filter(|known| !known.is_borrowed) {
            if !known.is_custom() && (known.plural == plural || known.kind == kind) {
                return Err(CatalogError::new("spec.names", format!("{} is built in", known.kind)));
            }
            if known.kind == kind && known.plural != plural {
                return Err(CatalogError::new("spec.names.kind", format!("{kind} is taken by {}", known.plural)));
            }
        }
        self.remove_resource(group, plural);
        kinds.into_iter().for_each(|kind| self.insert(kind));
        Ok(())
    }

    /// Adds one group version of a cluster, from its `APIResourceList` and its OpenAPI v3 document.
    /// A built-in kind takes the cluster's schema and keeps its defaulting; a kind from a CRD stays as it is.
    pub fn add_api(&mut self, resources: Value<'_>, openapi: Value<'_>) -> Result<(), CatalogError> {
        for kind in discovery::read(resources, openapi.at(&["components", "schemas"]), &self.embedded)? {
            let origin = self.kind(&kind.api_version, &kind.kind).map(|known| known.origin);
            if !matches!(origin, Some(Origin::Custom(Conversion::None | Conversion::Webhook))) {
                self.insert(kind);
            }
        }
        Ok(())
    }

    /// Adds everything in a document that [`save`](super::save) wrote.
    pub fn add_saved(&mut self, saved: Value<'_>) -> Result<(), CatalogError> {
        let apis =
            saved.at(&["spec", "apis"]).as_list().ok_or_else(|| CatalogError::new("spec.apis", "must be a list"))?;
        apis.iter().enumerate().try_for_each(|(index, api)| {
            self.add_api(*api, *api).map_err(|error| error.within(&format!("spec.apis[{index}]")))
        })
    }

    /// Forgets every version of a resource.
    pub fn remove_resource(&mut self, group: &str, plural: &str) {
        if self.versions(group, plural).next().is_some() {
            Arc::make_mut(&mut self.kinds).retain(|kind| kind.group != group || kind.plural != plural);
        }
    }

    pub fn kind(&self, api_version: &str, kind: &str) -> Option<&Arc<Kind>> {
        let (group, version) = split_api_version(api_version);
        self.group_version_kind(group, version, kind)
    }

    pub fn group_version_kind(&self, group: &str, version: &str, kind: &str) -> Option<&Arc<Kind>> {
        self.kinds.get(self.position((group, kind, version)).ok()?)
    }

    /// The kind that a request to a resource carries. `subresource` is empty for the resource itself.
    pub fn resource(&self, group: &str, version: &str, plural: &str, subresource: &str) -> Option<&Arc<Kind>> {
        let parent = self.versions(group, plural).find(|kind| kind.version == version)?;
        if subresource.is_empty() {
            return Some(parent);
        }
        parent.subresource(subresource).and_then(|served| self.kind(&served.api_version, &served.kind))
    }

    /// A resource in each version that serves it.
    pub fn versions(&self, group: &str, plural: &str) -> impl Iterator<Item = &Arc<Kind>> {
        self.resources(group).filter(move |kind| kind.plural == plural)
    }

    /// Every version of every resource of a group.
    pub fn resources<'c>(&'c self, group: &str) -> impl Iterator<Item = &'c Arc<Kind>> + use<'c> {
        self.group(group).iter().filter(|kind| !kind.plural.is_empty())
    }

    /// All kinds, in order of group, kind and version.
    pub fn kinds(&self) -> &[Arc<Kind>] {
        &self.kinds
    }

    fn group(&self, group: &str) -> &[Arc<Kind>] {
        let (_, rest) = self.kinds.split_at(self.kinds.partition_point(|kind| kind.group.as_str() < group));
        rest.split_at(rest.partition_point(|kind| kind.group == group)).0
    }

    fn position(&self, wanted: (&str, &str, &str)) -> Result<usize, usize> {
        self.kinds.binary_search_by(|kind| key(kind).cmp(&wanted))
    }

    fn insert(&mut self, kind: Kind) {
        let kind = Kind { emulation: self.emulation(), ..kind };
        match self.position(key(&kind)) {
            Ok(index) => Arc::make_mut(&mut self.kinds)[index] = Arc::new(kind),
            Err(index) => Arc::make_mut(&mut self.kinds).insert(index, Arc::new(kind)),
        }
    }
}

fn key(kind: &Kind) -> (&str, &str, &str) {
    (&kind.group, &kind.kind, &kind.version)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::document::value::Arena;
    use crate::document::value::testing::{from_serde, parse};
    use crate::kubernetes::schema::testing::{catalog_with_widgets, widget_schema};
    use crate::kubernetes::schema::{ListType, save};

    #[test]
    fn resources_lead_to_the_kinds_that_requests_carry() {
        let catalog = Catalog::default();
        let carried = |group, plural, subresource| catalog.resource(group, "v1", plural, subresource).map(|k| &*k.kind);
        assert_eq!(carried("apps", "deployments", ""), Some("Deployment"));
        assert_eq!(carried("apps", "deployments", "scale"), Some("Scale"));
        assert_eq!(carried("", "pods", "exec"), Some("PodExecOptions"));
        assert_eq!((carried("", "pods", "scale"), carried("autoscaling", "", "")), (None, None));
        let versions = catalog.versions("autoscaling", "horizontalpodautoscalers");
        assert_eq!(versions.map(|kind| &*kind.version).collect::<Vec<_>>(), ["v1", "v2"]);
    }

    #[test]
    fn a_crd_adds_its_served_versions_to_one_catalog_only() {
        let catalog = catalog_with_widgets(&widget_schema()).unwrap();
        let widget = catalog.resource("example.com", "v1", "widgets", "status").unwrap();
        let spec = widget.schema().as_object().unwrap().child("spec").unwrap().as_object().unwrap();
        let parts = spec.child("parts").unwrap().as_list().unwrap();
        assert_eq!((parts.list_type(), parts.keys()), (ListType::Map, &["name".into()][..]));
        assert_eq!(
            (catalog.resources("example.com").count(), Catalog::default().resources("example.com").count()),
            (1, 0)
        );
    }

    #[test]
    fn a_faulty_crd_says_where() {
        let schema = json!({"type": "object", "properties": {"a": {"type": "array", "items": {"type": "text"}}}});
        let error = catalog_with_widgets(&schema).err().unwrap();
        assert_eq!(error.path, "spec.versions[0].schema.openAPIV3Schema.properties[a].items.type");
    }

    #[test]
    fn a_saved_cluster_keeps_the_defaulting_of_built_in_kinds_and_adds_its_own_fields() {
        let arena = Arena::new();
        let name = "io.k8s.api.core.v1.Secret";
        let list =
            json!({"groupVersion": "v1", "resources": [{"name": "secrets", "kind": "Secret", "namespaced": true}]});
        let openapi = json!({"components": {"schemas": {name: {
            "type": "object", "description": "long",
            "x-kubernetes-group-version-kind": [{"group": "", "version": "v1", "kind": "Secret"}],
            "properties": {"type": {"type": "string"}, "next": {"allOf": [{"$ref": format!("#/components/schemas/{name}")}]}},
        }}}});
        let saved = save(&arena, "test", [(from_serde(&arena, &list), from_serde(&arena, &openapi))]);
        assert!(!saved.to_string().contains("long"));
        let mut catalog = Catalog::default();
        catalog.add_saved(saved).unwrap();
        let secret = catalog.kind("v1", "Secret").unwrap().decode(&arena, parse(&arena, r#"{"next": {"type": ""}}"#));
        assert_eq!(secret.unwrap().object.text_at(&["next", "type"]), "Opaque");
    }
}
