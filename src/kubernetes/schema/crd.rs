//! The kinds that a CustomResourceDefinition defines.
//!
//! Follows `staging/src/k8s.io/apiextensions-apiserver/pkg/apiserver/customresource_handler.go` in Kubernetes v1.34.

use std::sync::Arc;

use super::constraints::Constraints;
use super::openapi::Reader;
use super::types::LinkTarget;
use super::{CatalogError, Conversion, Kind, ListedVersion, Origin, Subresource};
use crate::document::value::Value;

/// One kind for each served version.
pub fn read(definition: Value<'_>) -> Result<Vec<Kind>, CatalogError> {
    if !matches!(definition.text_at(&["apiVersion"]), "" | "apiextensions.k8s.io/v1") {
        return Err(CatalogError::new("apiVersion", "must be apiextensions.k8s.io/v1"));
    }
    let group = required_text(definition, &["spec", "group"])?;
    let name = required_text(definition, &["spec", "names", "kind"])?;
    let plural = required_text(definition, &["spec", "names", "plural"])?;
    let namespaced = match definition.text_at(&["spec", "scope"]) {
        "Namespaced" => true,
        "Cluster" => false,
        _ => return Err(CatalogError::new("spec.scope", "must be Namespaced or Cluster")),
    };
    let origin = Origin::Custom(match definition.text_at(&["spec", "conversion", "strategy"]) {
        "" | "None" => Conversion::None,
        "Webhook" => Conversion::Webhook,
        _ => return Err(CatalogError::new("spec.conversion.strategy", "must be None or Webhook")),
    });
    let versions = definition.at(&["spec", "versions"]).items();
    if versions.is_empty() {
        return Err(CatalogError::new("spec.versions", "must list at least one version"));
    }
    let at = |index: usize| move |error: CatalogError| error.within(&format!("spec.versions[{index}]"));
    let is_served = |version: Value<'_>| version.at(&["served"]).as_bool() == Some(true);
    let bare_kind = |version: Value<'_>, api_version: &str| {
        let schema = version.at(&["schema"]).get("openAPIV3Schema");
        let root = (schema.ok_or_else(|| CatalogError::new("", "is required")).and_then(Reader::read_custom))
            .map_err(|error| error.within("schema.openAPIV3Schema"))?;
        Ok(Kind::new(api_version, name, origin, Arc::default(), LinkTarget::Inline(root).into()))
    };
    let listing = |version: Value<'_>| {
        let own_name = required_text(version, &["name"])?.to_owned();
        let api_version = format!("{group}/{own_name}");
        let offered = [("scale", "autoscaling/v1", "Scale"), ("status", &api_version, name)];
        let subresources = (offered.into_iter())
            .filter(|(subresource, ..)| !version.at(&["subresources", subresource]).is_null())
            .map(|(subresource, api_version, kind)| Subresource::new(subresource, api_version, kind))
            .collect();
        let unserved = if is_served(version) { None } else { bare_kind(version, &api_version).ok() };
        Ok(ListedVersion { name: own_name, api_version, subresources, unserved })
    };
    let listed_versions: Arc<[_]> = (versions.iter().enumerate())
        .map(|(index, version)| listing(*version).map_err(at(index)))
        .collect::<Result<_, _>>()?;
    let served = versions.iter().zip(&*listed_versions).enumerate().filter(|(_, (version, _))| is_served(**version));
    let kinds = served.map(|(index, (version, listed))| {
        Ok(Kind {
            plural: plural.to_owned(),
            short_names: definition.at(&["spec", "names", "shortNames"]).strings().map(str::to_owned).collect(),
            namespaced,
            subresources: listed.subresources.clone(),
            listed_versions: listed_versions.clone(),
            constraints: Some(Constraints::new(
                version.at(&["schema", "openAPIV3Schema"]),
                version.at(&["subresources", "scale"]),
            )),
            ..bare_kind(*version, &listed.api_version).map_err(at(index))?
        })
    });
    kinds.collect()
}

pub fn required_text<'a>(document: Value<'a>, path: &[&str]) -> Result<&'a str, CatalogError> {
    match document.text_at(path) {
        "" => Err(CatalogError::new(&path.join("."), "must be a string that is not empty")),
        text => Ok(text),
    }
}
