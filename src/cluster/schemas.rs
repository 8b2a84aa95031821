//! Fetching a cluster's schemas: one group version's discovery and OpenAPI documents, or one CRD.

use std::collections::BTreeMap;

use k8s_openapi::apiextensions_apiserver::pkg::apis::apiextensions::v1::CustomResourceDefinition;
use kube::Client;
use kube::api::ApiResource;
use serde::Deserialize;

use super::collection::Collection;
use super::store::Object;
use super::{Error, get, is_path_segment};
use crate::document::value::{Arena, Document, Value, json};
use crate::kubernetes::schema::Catalog;

/// Each group version that the cluster describes, with the address of its OpenAPI document. That address holds a
/// hash, so it changes when the document does.
pub async fn api_paths(client: &Client) -> Result<BTreeMap<String, String>, Error> {
    #[derive(Deserialize)]
    struct Index {
        paths: BTreeMap<String, Entry>,
    }
    #[derive(Deserialize)]
    struct Entry {
        #[serde(rename = "serverRelativeURL")]
        url: String,
    }
    let text = get(client, "/openapi/v3").await?.ok_or_else(|| Error::unusable("it serves no OpenAPI v3"))?;
    let index: Index = serde_json::from_str(&text).map_err(Error::unusable)?;
    let versions = index.paths.into_iter().filter_map(|(path, entry)| {
        let api_version = path.strip_prefix("api/").or(path.strip_prefix("apis/").filter(|rest| rest.contains('/')));
        Some((api_version?.to_owned(), entry.url))
    });
    Ok(versions.collect())
}

/// What a cluster says of one group version.
pub struct Api {
    resources: String,
    openapi: String,
}

impl Api {
    pub async fn fetch(client: &Client, api_version: &str) -> Result<Option<Self>, Error> {
        let Some(resources) = discover(client, api_version).await? else { return Ok(None) };
        let openapi = get(client, &format!("/openapi/v3{}", root(api_version))).await?;
        Ok(openapi.map(|openapi| Self { resources, openapi }))
    }

    /// The `APIResourceList` and the OpenAPI document.
    pub fn parse<'a>(&'a self, arena: &'a Arena) -> Result<(Value<'a>, Value<'a>), Error> {
        Ok((parse(arena, &self.resources)?, parse(arena, &self.openapi)?))
    }

    pub(super) fn add_to(&self, catalog: &mut Catalog) -> Result<(), Error> {
        let arena = Arena::new();
        let (resources, openapi) = self.parse(&arena)?;
        catalog.add_api(resources, openapi).map_err(Error::unusable)
    }
}

/// The CRDs of the groups that are wanted, each cut down to its name and its spec.
pub async fn definitions(client: &Client, is_wanted: impl Fn(&str) -> bool) -> Result<Vec<Document>, Error> {
    let resource = ApiResource::erase::<CustomResourceDefinition>(&());
    let mut definitions = Vec::new();
    let keep = |objects: Vec<Object>| {
        let values = objects.iter().map(|object| object.document.value());
        for definition in values.filter(|it| is_wanted(it.text_at(&["spec", "group"]))) {
            let arena = Arena::new();
            let metadata = Value::map(&arena, [("name", definition.at(&["metadata", "name"]))]);
            let trimmed = definition.without(&arena, &["status"]).with(&arena, &["metadata"], metadata);
            definitions.push(Document::copy_of(trimmed));
        }
        Ok(())
    };
    Collection::whole(client, &resource).list(None, keep).await?;
    Ok(definitions)
}

/// Asks the API server for a kind that `catalog` lacks, and adds it. Says whether the cluster lists such a kind.
pub async fn fetch_kind(client: &Client, catalog: &mut Catalog, api_version: &str, kind: &str) -> Result<bool, Error> {
    let Some(resources) = discover(client, api_version).await? else { return Ok(false) };
    let Some(plural) = listed_name(&resources, kind)? else { return Ok(false) };
    if plural.contains('/') {
        return Ok(true);
    }
    let (group, _) = crate::kubernetes::schema::split_api_version(api_version);
    let path = format!("/apis/apiextensions.k8s.io/v1/customresourcedefinitions/{plural}.{group}");
    if let Some(definition) = get(client, &path).await? {
        catalog.add_crd(parse(&Arena::new(), &definition)?).map_err(Error::unusable)?;
    } else if let Some(api) = Api::fetch(client, api_version).await? {
        api.add_to(catalog)?;
    }
    Ok(true)
}

/// The resource, or else the subresource, that takes a kind.
fn listed_name(resources: &str, kind: &str) -> Result<Option<String>, Error> {
    let arena = Arena::new();
    let listed = parse(&arena, resources)?.at(&["resources"]).items().iter();
    let names = listed.filter(|resource| resource.text_at(&["kind"]) == kind).map(|it| it.text_at(&["name"]));
    Ok(names.min_by_key(|name| name.contains('/')).map(str::to_owned))
}

async fn discover(client: &Client, api_version: &str) -> Result<Option<String>, Error> {
    let is_valid = api_version.splitn(2, '/').all(is_path_segment);
    if is_valid { get(client, &root(api_version)).await } else { Ok(None) }
}

fn root(api_version: &str) -> String {
    format!("/{}/{api_version}", if api_version.contains('/') { "apis" } else { "api" })
}

fn parse<'a>(arena: &'a Arena, text: &'a str) -> Result<Value<'a>, Error> {
    json::parse(arena, text.as_bytes()).map_err(Error::unusable)
}
