//! The kinds to generate, read from the API server's own OpenAPI and not from celadon's tables.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use fastrand::Rng;
use serde_json::{Value, json};

use super::{entries, items, text};
use crate::control_plane::Api;

pub struct Universe {
    pub kinds: Vec<Kind>,
    types: BTreeMap<String, Value>,
}

pub struct Kind {
    pub group: String,
    pub version: String,
    pub name: String,
    pub plural: String,
    pub schema: Value,
    pub definition: Option<Value>,
    /// One path to each struct in the kind. An item of a list is `0`, and a value of a map is `a`.
    pub places: Vec<Vec<String>>,
}

impl Kind {
    pub fn api_version(&self) -> String {
        format!("{}/{}", self.group, self.version).trim_start_matches('/').to_owned()
    }
}

impl Universe {
    /// Reads the built-in kinds, and creates the CRDs.
    pub fn discover(admin: &Api, definitions: Vec<Value>) -> Self {
        let mut universe = Self { kinds: Vec::new(), types: BTreeMap::new() };
        let index = admin.get("/openapi/v3").success();
        for (path, _) in entries(&index["paths"]).filter(|(path, _)| *path == "api/v1" || path.split('/').count() == 3)
        {
            let [openapi, discovery] = ["/openapi/v3", ""].map(|root| admin.get(&format!("{root}/{path}")).success());
            universe.add_built_in(&openapi, &discovery);
        }
        for definition in definitions {
            admin.create(&definition).success();
            let spec = &definition["spec"];
            let tag = json!({"group": spec["group"], "version": "v1", "kind": spec["names"]["kind"]});
            let mut schema = spec["versions"][0]["schema"]["openAPIV3Schema"].clone();
            add_metadata(&mut schema, true);
            universe.add(&tag, text(&spec["names"]["plural"]), schema, Some(definition.clone()));
        }
        universe
    }

    fn add_built_in(&mut self, openapi: &Value, discovery: &Value) {
        let schemas = &openapi["components"]["schemas"];
        for (name, schema) in entries(schemas) {
            let mut schema = schema.clone();
            if let Some(properties) = schema.get_mut("properties").and_then(Value::as_object_mut) {
                // The API server rewrites these before admission, which celadon does not imitate.
                properties.remove("managedFields");
            }
            self.types.insert(name.clone(), schema);
        }
        let is_creatable = |resource: &&Value| {
            !text(&resource["name"]).contains('/') && items(&resource["verbs"]).contains(&json!("create"))
        };
        for resource in items(&discovery["resources"]).iter().filter(is_creatable) {
            let (group, version) = text(&discovery["groupVersion"]).split_once('/').unwrap_or(("", "v1"));
            let tag = json!({"group": group, "version": version, "kind": resource["kind"]});
            let (name, _) =
                entries(schemas).find(|(_, s)| items(&s["x-kubernetes-group-version-kind"]).contains(&tag)).unwrap();
            self.add(&tag, text(&resource["name"]), json!({"$ref": name}), None);
        }
    }

    fn add(&mut self, tag: &Value, plural: &str, schema: Value, definition: Option<Value>) {
        let [group, version, name] = ["group", "version", "kind"].map(|key| text(&tag[key]).to_owned());
        let places = self.places(&schema);
        self.kinds.push(Kind { group, version, name, plural: plural.to_owned(), schema, definition, places });
    }

    fn places(&self, root: &Value) -> Vec<Vec<String>> {
        let (mut places, mut seen) = (Vec::new(), BTreeSet::new());
        let mut queue = VecDeque::from([(Vec::new(), root)]);
        while let Some((path, schema)) = queue.pop_front() {
            let (name, schema) = self.resolve(schema);
            if !name.is_empty() && !seen.insert(name) {
                continue;
            }
            let elements = [("0", "items"), ("a", "additionalProperties")];
            let elements = elements.into_iter().filter_map(|(step, keyword)| Some((step, schema.get(keyword)?)));
            for (step, child) in
                entries(&schema["properties"]).map(|(field, child)| (field.as_str(), child)).chain(elements)
            {
                queue.push_back(([path.as_slice(), &[step.to_owned()]].concat(), child));
            }
            if schema.get("properties").is_some() {
                places.push(path);
            }
        }
        places
    }

    pub fn kind_of(&self, object: &Value) -> Option<&Kind> {
        self.kinds.iter().find(|kind| object["kind"] == kind.name && object["apiVersion"] == kind.api_version())
    }

    /// The type's name, or nothing if it has none, and its schema.
    pub fn resolve<'u>(&'u self, schema: &'u Value) -> (&'u str, &'u Value) {
        match schema.get("$ref").or(schema.pointer("/allOf/0/$ref")).and_then(|path| text(path).rsplit('/').next()) {
            Some(name) => (name, &self.types[name]),
            None => ("", schema),
        }
    }

    /// The schema one step below `schema`.
    pub fn child<'u>(&'u self, schema: &'u Value, step: &str) -> &'u Value {
        let (_, schema) = self.resolve(schema);
        schema["properties"].get(step).or(schema.get("items")).unwrap_or(&schema["additionalProperties"])
    }

    pub fn is_atomic(&self, schema: &Value) -> bool {
        let (name, resolved) = self.resolve(schema);
        let map_type = schema.get("x-kubernetes-map-type").unwrap_or(&resolved["x-kubernetes-map-type"]);
        let is_atomic_list =
            schema["type"] == "array" && matches!(text(&schema["x-kubernetes-list-type"]), "" | "atomic");
        map_type == "atomic" || is_atomic_list || name.ends_with(".RawExtension")
    }

    pub fn weighted_kind(&self, random: &mut Rng) -> &Kind {
        let weight = |kind: &Kind| kind.places.len() + if kind.definition.is_some() { 20 } else { 5 };
        let tickets: Vec<_> = self.kinds.iter().flat_map(|kind| std::iter::repeat_n(kind, weight(kind))).collect();
        tickets[random.usize(..tickets.len())]
    }
}

/// A CRD does not spell out the fields that every resource has.
fn add_metadata(schema: &mut Value, is_root: bool) {
    schema.as_object_mut().into_iter().flat_map(|map| map.values_mut()).for_each(|child| add_metadata(child, false));
    if is_root || schema.get("x-kubernetes-embedded-resource").is_some() {
        schema["properties"]["metadata"] = json!({"$ref": "io.k8s.apimachinery.pkg.apis.meta.v1.ObjectMeta"});
        schema["properties"]["kind"] = json!({"type": "string"});
    }
}
