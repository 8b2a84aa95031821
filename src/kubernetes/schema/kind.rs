//! One version of one kind, and the resource that serves it.

use std::fmt;
use std::sync::Arc;

use super::Schema;
use super::constraints::Constraints;
use super::types::{Link, Types};
use crate::kubernetes::release::Emulation;

pub struct Kind {
    /// Empty for the core group.
    pub group: String,
    pub version: String,
    pub kind: String,
    /// `version`, or `group/version`.
    pub api_version: String,
    /// The resource's name. Empty for a kind that only subresources take, such as `Scale`.
    pub plural: String,
    /// What kubectl also takes for the resource, such as `po`.
    pub short_names: Vec<String>,
    pub namespaced: bool,
    pub subresources: Vec<Subresource>,
    pub origin: Origin,
    /// Every version that the kind's CRD lists, served or not, in its order. Empty if no CRD is known.
    pub listed_versions: Arc<[ListedVersion]>,
    /// Present if a CRD defines the kind.
    pub constraints: Option<Constraints>,
    /// The API server that serves it.
    pub emulation: Emulation,
    /// Whether it comes from another release than its catalog's, since none was stated.
    pub is_borrowed: bool,
    pub(super) types: Arc<Types>,
    pub(super) root: Link,
}

/// An entry of a CRD's `spec.versions`.
pub struct ListedVersion {
    pub name: String,
    pub api_version: String,
    pub subresources: Vec<Subresource>,
    /// The kind of a version that is not served, and so is in no catalog. No resource serves it.
    pub unserved: Option<Kind>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Subresource {
    pub name: String,
    /// With `kind`, what a request to the subresource carries.
    pub api_version: String,
    pub kind: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// Decoded into Go types, and defaulted by the API server's code.
    BuiltIn,
    /// Kept as written, and defaulted by its schema.
    Custom(Conversion),
}

/// How a custom resource gets from one version to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Conversion {
    /// Only `apiVersion` changes.
    None,
    Webhook,
    /// The kind is known from a cluster's OpenAPI document, which does not say.
    Unknown,
}

impl Kind {
    /// A cluster-scoped kind that no resource serves yet.
    pub(super) fn new(api_version: &str, kind: &str, origin: Origin, types: Arc<Types>, root: Link) -> Self {
        let (group, version) = split_api_version(api_version);
        Self {
            group: group.to_owned(),
            version: version.to_owned(),
            kind: kind.to_owned(),
            api_version: api_version.to_owned(),
            plural: String::new(),
            short_names: Vec::new(),
            namespaced: false,
            subresources: Vec::new(),
            origin,
            listed_versions: Arc::default(),
            constraints: None,
            emulation: types.emulation,
            is_borrowed: false,
            types,
            root,
        }
    }

    #[inline]
    pub fn schema(&self) -> Schema<'_> {
        Schema::follow(&self.types, &self.root)
    }

    pub fn is_custom(&self) -> bool {
        self.origin != Origin::BuiltIn
    }

    /// Whether kubectl would take `name` for its resource, as it does `po`, `Pod` and `pods`.
    pub fn goes_by(&self, name: &str) -> bool {
        let mut names = [&self.plural, &self.kind].into_iter().chain(&self.short_names);
        !self.plural.is_empty() && names.any(|own| own.eq_ignore_ascii_case(name))
    }

    pub fn subresource(&self, name: &str) -> Option<&Subresource> {
        self.subresources.iter().find(|subresource| subresource.name == name)
    }
}

impl ListedVersion {
    /// `subresource` is empty for the resource itself.
    pub fn offers(&self, subresource: &str) -> bool {
        subresource.is_empty() || self.subresources.iter().any(|offered| offered.name == subresource)
    }
}

impl Subresource {
    pub(super) fn new(name: &str, api_version: &str, kind: &str) -> Self {
        Self { name: name.to_owned(), api_version: api_version.to_owned(), kind: kind.to_owned() }
    }
}

/// As the API server names a kind in messages: `apps/v1, Kind=Deployment`.
impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}, Kind={}", self.group, self.version, self.kind)
    }
}

impl fmt::Debug for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// The group and the version.
pub fn split_api_version(api_version: &str) -> (&str, &str) {
    api_version.split_once('/').unwrap_or(("", api_version))
}
