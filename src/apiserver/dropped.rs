//! Tells of a field that is dropped only because of the release that was assumed, since a policy then never sees it.

use std::collections::HashSet;

use super::storage::Disabled;
use crate::document::diagnostic::Diagnostic;
use crate::document::value::{Arena, Value};
use crate::kubernetes::release::{Emulation, Release};
use crate::kubernetes::schema::{Catalog, Kind};

#[derive(Clone)]
pub struct Dropped {
    /// Such as `spec.volumes[0].image`.
    pub path: String,
    /// The release that dropped it.
    pub release: Release,
    why: String,
    /// The flag that keeps it.
    pub flag: String,
}

impl Dropped {
    /// Those that the user has not asked for, by stating a release or setting the gate.
    pub(super) fn of_gates(disabled: Vec<Disabled>, kind: &Kind, emulation: Emulation) -> Vec<Self> {
        let is_assumed =
            |(_, gate): &Disabled| emulation.stated().is_none() && emulation.gates().setting(*gate).is_none();
        let dropped = disabled.into_iter().filter(is_assumed).map(|(path, gate)| {
            let name = gate.name();
            let (flag, later) = match gate.default_since() {
                Some(since) => (format!("--kube-version {since}"), format!(" until {since}")),
                None => (format!("--feature-gates {name}=true"), String::new()),
            };
            let why = format!("its feature gate {name} is off by default{later}");
            Self { path, release: kind.emulation.release(), why, flag }
        });
        dropped.collect()
    }

    /// Those of a manifest's unknown fields that another release has.
    pub(super) fn of_unknown(arena: &Arena, catalog: &Catalog, manifest: Value<'_>, unknown: &[String]) -> Vec<Self> {
        let (mut left, mut dropped): (Vec<_>, _) = (unknown.iter().collect(), Vec::new());
        let (emulation, mut others) = (catalog.emulation(), catalog.of_other_releases());
        while !left.is_empty()
            && emulation.stated().is_none()
            && let Some(other) = others.next()
        {
            let kind = other.kind(manifest.text_at(&["apiVersion"]), manifest.text_at(&["kind"]));
            let Some(decoded) = kind.and_then(|kind| kind.decode(arena, manifest).ok()) else { continue };
            let still_unknown: HashSet<_> = decoded.unknown_fields.iter().map(String::as_str).collect();
            // An older release may lack the field's parent too.
            let is_unknown = |path: &str| {
                let parents = path.match_indices(['.', '[']).map(|(end, _)| &path[..end]);
                parents.chain([path]).any(|part| still_unknown.contains(part))
            };
            let release = other.emulation().release();
            dropped.extend(left.extract_if(.., |path| !is_unknown(path)).map(|path| Self {
                path: path.clone(),
                release: emulation.release(),
                why: format!("it is a field of {release}"),
                flag: format!("--kube-version {release}"),
            }));
        }
        dropped
    }

    pub fn notice(&self) -> Diagnostic {
        let Self { path, release, why, flag } = self;
        Diagnostic::warning(format!("{path} is dropped, as Kubernetes {release} would: {why}; {flag} keeps it"))
            .with_help("say which release the cluster has, with --kube-version or CELADON_KUBE_VERSION")
    }
}
