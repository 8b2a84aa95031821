//! What the API server says of itself through discovery and OpenAPI.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::control_plane::Client;
use crate::tables::{Kind, KindName};

/// Query parameters that may repeat. OpenAPI shows each as a single value.
const REPEATED_PARAMETERS: [&str; 2] = ["command", "ports"];

#[derive(Default)]
pub struct Api {
    pub kinds: BTreeMap<KindName, Kind>,
    /// The schemas that some kind uses, by name.
    pub types: BTreeMap<String, Value>,
    /// The method and path of a request that carries each kind.
    pub endpoints: BTreeMap<KindName, (&'static str, String)>,
}

impl Api {
    pub fn fetch(admin: &Client) -> Self {
        let (mut api, mut schemas, mut roots) = (Self::default(), BTreeMap::new(), BTreeMap::new());
        let index = admin.get("/openapi/v3").success();
        let is_group_version = |path: &&String| *path == "api/v1" || path.split('/').count() == 3;
        for path in entries(&index["paths"]).map(|(path, _)| path).filter(is_group_version) {
            let document = admin.get(&format!("/openapi/v3/{path}")).success();
            let described = entries(&document["components"]["schemas"]).map(|(name, s)| (name.clone(), s.clone()));
            for (name, schema) in described.chain(connect_options(&document)) {
                roots.extend(
                    items(&schema["x-kubernetes-group-version-kind"]).map(|tag| (kind_name(tag), name.clone())),
                );
                schemas.insert(name, schema);
            }
            api.add_resources(path, &admin.get(&format!("/{path}")).success());
        }
        for (name, kind) in &mut api.kinds {
            kind.root_type.clone_from(&roots[name]);
        }
        let mut wanted: Vec<_> = api.kinds.values().map(|kind| kind.root_type.clone()).collect();
        while let Some(name) = wanted.pop() {
            if let Some(schema) = schemas.remove(&name) {
                let used = entries(&schema["properties"]).filter_map(|(_, property)| element_type(property).0);
                wanted.extend(used.map(str::to_owned));
                api.types.insert(name, schema);
            }
        }
        api
    }

    fn add_resources(&mut self, root: &str, list: &Value) {
        let api_version = text(&list["groupVersion"]);
        let mut parent = KindName::default();
        // Discovery sorts by name, so a resource comes just before its subresources.
        for resource in items(&list["resources"]) {
            let name = match resource.get("version") {
                Some(_) => kind_name(resource),
                None => (api_version.to_owned(), text(&resource["kind"]).to_owned()),
            };
            let path = text(&resource["name"]);
            let kind = self.kinds.entry(name.clone()).or_default();
            kind.namespaced = resource["namespaced"] == true;
            if let Some(endpoint) = endpoint(root, resource) {
                self.endpoints.entry(name.clone()).or_insert(endpoint);
            }
            match path.split_once('/') {
                None => {
                    let short_names = items(&resource["shortNames"]).map(text);
                    kind.names = [path].into_iter().chain(short_names).map(str::to_owned).collect();
                    parent = name;
                }
                Some((_, subresource)) => {
                    self.kinds.entry(parent.clone()).or_default().subresources.insert(subresource.to_owned(), name);
                }
            }
        }
    }
}

fn endpoint(root: &str, resource: &Value) -> Option<(&'static str, String)> {
    let serves = |verb: &str| items(&resource["verbs"]).any(|served| served == verb);
    let is_connect = text(&resource["kind"]).ends_with("Options");
    let method = [("create", "POST"), ("update", "PUT")].into_iter().find(|(verb, _)| serves(verb) && !is_connect)?.1;
    let scope = if resource["namespaced"] == true { "/namespaces/default" } else { "" };
    Some((method, format!("/{root}{scope}/{}?dryRun=All", text(&resource["name"]).replace('/', "/probe/"))))
}

/// OpenAPI has the options of a CONNECT only as query parameters, so this makes schemas of those.
fn connect_options(document: &Value) -> impl Iterator<Item = (String, Value)> {
    let routes = entries(&document["paths"]).map(|(_, route)| route);
    routes.filter(|route| route["get"]["x-kubernetes-action"] == "connect").map(|route| {
        let mut properties = json!({"apiVersion": {"type": "string"}, "kind": {"type": "string"}});
        for parameter in items(&route["parameters"]).filter(|parameter| parameter["in"] == "query") {
            let (name, one) = (text(&parameter["name"]), json!({"type": parameter["schema"]["type"]}));
            properties[name] =
                if REPEATED_PARAMETERS.contains(&name) { json!({"type": "array", "items": one}) } else { one };
        }
        let tag = &route["get"]["x-kubernetes-group-version-kind"];
        let mut schema = json!({"type": "object", "properties": properties, "x-kubernetes-group-version-kind": [tag]});
        if properties.get("command").is_some() {
            schema["required"] = json!(["command"]);
        }
        (format!("io.k8s.api.core.v1.{}", text(&tag["kind"])), schema)
    })
}

fn kind_name(tag: &Value) -> KindName {
    let api_version = format!("{}/{}", text(&tag["group"]), text(&tag["version"]));
    (api_version.trim_start_matches('/').to_owned(), text(&tag["kind"]).to_owned())
}

pub fn reference(schema: &Value) -> Option<&str> {
    schema.get("$ref").or(schema.pointer("/allOf/0/$ref"))?.as_str()?.rsplit('/').next()
}

/// The named type that a property holds, and the step from the property to one value of it, if there is one.
pub fn element_type(property: &Value) -> (Option<&str>, Option<&'static str>) {
    match (property.get("items"), property.get("additionalProperties")) {
        (Some(items), _) => (reference(items), Some("0")),
        (_, Some(values)) => (reference(values), Some("key")),
        _ => (reference(property), None),
    }
}

pub fn entries(value: &Value) -> impl Iterator<Item = (&String, &Value)> {
    value.as_object().into_iter().flatten()
}

pub fn items(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}
