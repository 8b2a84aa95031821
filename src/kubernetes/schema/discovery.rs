//! Kinds from a cluster's discovery and OpenAPI documents, and the file that keeps those for offline use.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use super::constraints::Constraints;
use super::crd::required_text;
use super::openapi::Reader;
use super::types::{LinkTarget, Named, Provenance, Types};
use super::{CatalogError, Conversion, Kind, Origin, Subresource, split_api_version};
use crate::document::value::{Arena, Value};

pub const SAVED_API_VERSION: &str = "celadon.dev/v1alpha1";
pub const SAVED_KIND: &str = "SchemaCatalog";

/// The OpenAPI names of the Go types that kube-apiserver itself serves start so.
const BUILT_IN_PREFIXES: [&str; 3] = ["io.k8s.api.", "io.k8s.apiextensions-apiserver.", "io.k8s.kube-aggregator."];

/// The resources of an `APIResourceList` that `schemas` describes.
pub fn read(list: Value<'_>, schemas: Value<'_>, embedded: &Arc<Types>) -> Result<Vec<Kind>, CatalogError> {
    let api_version = required_text(list, &["groupVersion"])?;
    let types = Arc::new(read_types(schemas, embedded)?);
    let roots = root_types(schemas, api_version);
    let resources = list.at(&["resources"]).items();
    let mut subresources: HashMap<&str, Vec<Subresource>> = HashMap::new();
    for resource in resources {
        if let Some((parent, name)) = resource.text_at(&["name"]).split_once('/') {
            let served = match (resource.text_at(&["group"]), resource.text_at(&["version"])) {
                (_, "") => api_version.to_owned(),
                ("", version) => version.to_owned(),
                (group, version) => format!("{group}/{version}"),
            };
            subresources.entry(parent).or_default().push(Subresource::new(name, &served, resource.text_at(&["kind"])));
        }
    }
    let kinds = resources.iter().filter_map(|resource| {
        let (plural, kind) = (resource.text_at(&["name"]), resource.text_at(&["kind"]));
        let root = roots.get(kind).filter(|_| !plural.contains('/'))?;
        let built_in = BUILT_IN_PREFIXES.iter().any(|prefix| root.starts_with(prefix));
        let origin = if built_in { Origin::BuiltIn } else { Origin::Custom(Conversion::Unknown) };
        Some(Kind {
            plural: plural.to_owned(),
            short_names: resource.at(&["shortNames"]).strings().map(str::to_owned).collect(),
            namespaced: resource.at(&["namespaced"]).as_bool() == Some(true),
            subresources: subresources.remove(plural).unwrap_or_default(),
            constraints: is_from_crd(root, api_version, kind)
                .then(|| Constraints::new(schemas.at(&[root]), Value::Null)),
            ..Kind::new(api_version, kind, origin, types.clone(), LinkTarget::Local(types.index_of(root)?).into())
        })
    });
    Ok(kinds.collect())
}

/// The API server names a CRD's schema after its group, backwards. An extension server uses its Go package.
fn is_from_crd(schema_name: &str, api_version: &str, kind: &str) -> bool {
    let (group, version) = split_api_version(api_version);
    schema_name.split('.').eq(group.rsplit('.').chain([version, kind]))
}

fn read_types(schemas: Value<'_>, embedded: &Arc<Types>) -> Result<Types, CatalogError> {
    let unread = |name: &str| Named { name: name.to_owned().into(), source: "", node: OnceLock::new() };
    let named = schemas.entries().iter().map(|(name, _)| unread(name)).collect();
    let types = Types::new(named, Provenance::Cluster(embedded.clone()), embedded.emulation);
    for &(name, schema) in schemas.entries() {
        let node = Reader::read_named(&types, name, schema)
            .map_err(|error| error.within(&format!("components.schemas[{name}]")))?;
        if let Some(named) = types.index_of(name).and_then(|index| types.get(index)) {
            named.node.get_or_init(|| node);
        }
    }
    Ok(types)
}

/// The name of the schema of each kind in one group version.
fn root_types<'a>(schemas: Value<'a>, api_version: &str) -> HashMap<&'a str, &'a str> {
    let mut roots = HashMap::new();
    for &(name, schema) in schemas.entries() {
        for tag in schema.at(&["x-kubernetes-group-version-kind"]).items() {
            if (tag.text_at(&["group"]), tag.text_at(&["version"])) == split_api_version(api_version) {
                roots.insert(tag.text_at(&["kind"]), name);
            }
        }
    }
    roots
}

/// A document for [`Catalog::add_saved`](super::Catalog::add_saved), from pairs of an `APIResourceList`
/// and the OpenAPI v3 document of the same group version. Paths and descriptions are left out.
pub fn save<'a>(arena: &'a Arena, name: &'a str, apis: impl IntoIterator<Item = (Value<'a>, Value<'a>)>) -> Value<'a> {
    let apis = apis.into_iter().map(|(list, openapi)| {
        let resources = list.at(&["resources"]).items().iter().map(|resource| {
            let wanted = |key: &str| ["group", "kind", "name", "namespaced", "shortNames", "version"].contains(&key);
            Value::map(arena, resource.entries().iter().copied().filter(|(key, _)| wanted(key)))
        });
        let schemas = each_without_descriptions(arena, openapi.at(&["components", "schemas"]));
        Value::map(arena, [("groupVersion", list.at(&["groupVersion"])), ("resources", Value::list(arena, resources))])
            .with(arena, &["components", "schemas"], schemas)
    });
    Value::map(arena, [("apiVersion", SAVED_API_VERSION.into()), ("kind", SAVED_KIND.into())])
        .with(arena, &["metadata", "name"], name.into())
        .with(arena, &["spec", "apis"], Value::list(arena, apis))
}

fn each_without_descriptions<'a>(arena: &'a Arena, schemas: Value<'a>) -> Value<'a> {
    Value::map(arena, schemas.entries().iter().map(|&(name, schema)| (name, without_descriptions(arena, schema))))
}

pub fn without_descriptions<'a>(arena: &'a Arena, schema: Value<'a>) -> Value<'a> {
    let Some(keywords) = schema.as_map() else { return schema };
    let kept = keywords.iter().filter_map(|(keyword, value)| match keyword {
        "description" => None,
        "properties" => Some((keyword, each_without_descriptions(arena, value))),
        "items" | "additionalProperties" => Some((keyword, without_descriptions(arena, value))),
        _ => Some((keyword, value)),
    });
    Value::map(arena, kept)
}
