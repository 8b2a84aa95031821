//! The resource that kubectl would take a name such as `po`, `Deployment` or `jobs.v1.batch` for.

use crate::document::diagnostic::Diagnostic;
use crate::kubernetes::schema::{Catalog, Kind};

pub struct Found<'a> {
    pub group: &'a str,
    /// `*` unless the name gave one.
    pub version: &'a str,
    pub plural: &'a str,
    /// None if the catalog does not have it; the name is then taken as written.
    pub kind: Option<&'a Kind>,
}

pub fn find<'a>(catalog: &'a Catalog, type_name: &'a str) -> Found<'a> {
    let (name, qualifier) = type_name.split_once('.').unwrap_or((type_name, ""));
    let named = || catalog.kinds().iter().map(|kind| &**kind).filter(|kind| kind.goes_by(name));
    let found = |kind: &'a Kind, version| Found { group: &kind.group, version, plural: &kind.plural, kind: Some(kind) };
    // The core group sorts first, so `events` is the core one.
    let by_group = named().find(|kind| qualifier.is_empty() || kind.group == qualifier).map(|kind| found(kind, "*"));
    let by_version = || {
        let (version, group) = qualifier.split_once('.')?;
        named().find(|kind| kind.version == version && kind.group == group).map(|kind| found(kind, version))
    };
    by_group.or_else(by_version).unwrap_or(Found { group: qualifier, version: "*", plural: name, kind: None })
}

impl Found<'_> {
    /// A warning if the question is probably not the one that was meant.
    pub fn doubts(&self, type_name: &str, name: &str) -> Option<Diagnostic> {
        match self.kind {
            Some(kind) => kind.subresource(name).map(|_| {
                Diagnostic::warning(format!("{name:?} is taken as the name of one of the {}", self.plural))
                    .with_help(format!("for the subresource, use --subresource {name}"))
            }),
            // Impersonation is authorized on `users` and `groups`, which are not served.
            None if matches!(self.plural, "*" | "users" | "groups") => None,
            None => Some(
                Diagnostic::warning(format!("{type_name:?} is not a known resource, so it is taken as written"))
                    .with_help("write a custom resource as PLURAL.GROUP, and give its CRD beside the policies"),
            ),
        }
    }
}
