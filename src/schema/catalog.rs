//! The kinds that a cluster serves.

use std::sync::{Arc, LazyLock};

use super::{Conversion, Kind, Origin, builtin, crd, discovery, split_api_version};
use crate::value::Value;

/// A set of kinds. A clone shares them, and costs one reference count.
#[derive(Clone, Debug)]
pub struct Catalog {
    /// Sorted by group, kind and version.
    kinds: Arc<Vec<Arc<Kind>>>,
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

/// The built-in kinds of Kubernetes 1.34, alpha and beta versions included.
impl Default for Catalog {
    fn default() -> Self {
        static BUILT_IN: LazyLock<Catalog> = LazyLock::new(|| {
            let mut kinds: Vec<_> = builtin::kinds().map(Arc::new).collect();
            kinds.sort_by(|a, b| key(a).cmp(&key(b)));
            Catalog { kinds: Arc::new(kinds) }
        });
        BUILT_IN.clone()
    }
}

impl Catalog {
    /// Adds the served versions of a CustomResourceDefinition, in place of any that its resource had.
    pub fn add_crd(&mut self, definition: Value<'_>) -> Result<(), CatalogError> {
        let kinds = crd::read(definition)?;
        let spec = definition.at(&["spec"]);
        let (group, names) = (spec.text_at(&["group"]), spec.at(&["names"]));
        let (plural, kind) = (names.text_at(&["plural"]), names.text_at(&["kind"]));
        for known in self.group(group) {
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
        for kind in discovery::read(resources, openapi.at(&["components", "schemas"]))? {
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
        match self.position(key(&kind)) {
            Ok(index) => Arc::make_mut(&mut self.kinds)[index] = Arc::new(kind),
            Err(index) => Arc::make_mut(&mut self.kinds).insert(index, Arc::new(kind)),
        }
    }
}

fn key(kind: &Kind) -> (&str, &str, &str) {
    (&kind.group, &kind.kind, &kind.version)
}
