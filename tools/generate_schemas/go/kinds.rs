//! Which kinds a release serves, from `+genclient` and the prerelease lifecycle.

use std::collections::BTreeMap;

use super::source::{Source, Type};
use crate::tables::{Kind, KindName, Tables};

pub fn served(source: &Source, minor: u32, neighbour: &Tables) -> BTreeMap<KindName, Kind> {
    let mut kinds = neighbour.kinds.clone();
    kinds.retain(|_, kind| !source.covers(&kind.root_type) || source.types.contains_key(&kind.root_type));
    let is_resource =
        |declared| marker(declared, "genclient").is_some() && marker(declared, "genclient:noVerbs").is_none();
    for (root_type, declared) in source.types.iter().filter(|(_, declared)| is_resource(declared)) {
        let Some(name) = kind_name(source, root_type) else { continue };
        // k8s.io/api keeps kinds that nothing serves. An alpha may have no lifecycle, and then ends once it is stable.
        let is_new = match lifecycle(declared, "introduced") {
            Some(introduced) => introduced == minor,
            None => versions(&name, neighbour).all(|(other, _)| is_prerelease(other)),
        };
        if is_prerelease(&name) && removed(declared).is_some_and(|removed| removed <= minor) {
            kinds.remove(&name);
        } else if is_new || kinds.contains_key(&name) {
            let kind = kinds.entry(name.clone()).or_insert_with(|| Kind {
                root_type: root_type.clone(),
                // Short names are in the server's registry, so only another version of the kind can give them.
                names: versions(&name, neighbour).next().map_or(vec![plural(&name.1)], |(_, kind)| kind.names.clone()),
                ..Kind::default()
            });
            kind.namespaced = marker(declared, "genclient:nonNamespaced").is_none();
            let limits = ["genclient:noStatus", "genclient:onlyVerbs"];
            let has_status = declared.fields.iter().any(|field| field.name == "status");
            if has_status && limits.iter().all(|limit| marker(declared, limit).is_none()) {
                kind.subresources.insert("status".to_owned(), name);
            }
        }
    }
    kinds
}

fn kind_name(source: &Source, root_type: &str) -> Option<KindName> {
    let (package, kind) = root_type.rsplit_once('.')?;
    let group = source.string(&format!("{package}.GroupName"))?;
    let api_version = format!("{group}/{}", package.rsplit('.').next()?);
    Some((api_version.trim_start_matches('/').to_owned(), kind.to_owned()))
}

/// The same group and kind in each version that `tables` has.
fn versions<'a>(name: &KindName, tables: &'a Tables) -> impl Iterator<Item = (&'a KindName, &'a Kind)> {
    let group = name.0.split('/').next();
    tables.kinds.iter().filter(move |(other, _)| other.1 == name.1 && other.0.split('/').next() == group)
}

fn plural(kind: &str) -> String {
    let singular = kind.to_lowercase();
    match singular.strip_suffix('y') {
        Some(stem) => format!("{stem}ies"),
        None if singular.ends_with('s') => format!("{singular}es"),
        None => format!("{singular}s"),
    }
}

fn is_prerelease((api_version, _): &KindName) -> bool {
    api_version.contains("alpha") || api_version.contains("beta")
}

/// Unless it says otherwise, a prerelease is deprecated after three releases, and removed after three more.
fn removed(declared: &Type) -> Option<u32> {
    let deprecated = || lifecycle(declared, "deprecated").or_else(|| Some(lifecycle(declared, "introduced")? + 3));
    lifecycle(declared, "removed").or_else(|| Some(deprecated()? + 3))
}

fn lifecycle(declared: &Type, stage: &str) -> Option<u32> {
    crate::minor(marker(declared, &format!("k8s:prerelease-lifecycle-gen:{stage}"))?).ok()
}

fn marker<'a>(declared: &'a Type, name: &str) -> Option<&'a str> {
    declared.markers.get(name).or(declared.detached_markers.get(name))
}
