//! Kinds and objects for this module's tests.

use std::sync::Arc;

use serde_json::{Value as Json, json};

use super::{Catalog, CatalogError, Kind};
use crate::document::value::testing::from_serde;
use crate::document::value::{Arena, Value};

pub fn widget_schema() -> Json {
    let part = json!({"type": "object", "required": ["name"], "properties": {
        "name": {"type": "string"}, "weight": {"type": "integer", "default": 1}}});
    json!({"type": "object", "properties": {
        "status": {"type": "object", "x-kubernetes-preserve-unknown-fields": true},
        "spec": {"type": "object", "properties": {
            "size": {"type": "integer", "default": 3},
            "note": {"type": "string", "nullable": true},
            "free": {"x-kubernetes-preserve-unknown-fields": true},
            "parts": {"type": "array", "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["name"],
                "items": part}}}}})
}

/// The built-in kinds and `example.com/v1` Widget, which has a status subresource.
pub fn catalog_with_widgets(schema: &Json) -> Result<Catalog, CatalogError> {
    let definition = json!({"spec": {
        "group": "example.com", "scope": "Namespaced", "names": {"kind": "Widget", "plural": "widgets"},
        "versions": [
            {"name": "v1", "served": true, "subresources": {"status": {}}, "schema": {"openAPIV3Schema": schema}},
            {"name": "v0", "served": false}]}});
    let mut catalog = Catalog::default();
    catalog.add_crd(from_serde(&Arena::new(), &definition)).map(|()| catalog)
}

pub fn kind_of(object: Value<'_>) -> Arc<Kind> {
    let catalog = catalog_with_widgets(&widget_schema()).unwrap();
    catalog.kind(object.text_at(&["apiVersion"]), object.text_at(&["kind"])).unwrap().clone()
}

pub fn decoded<'a>(arena: &'a Arena, manifest: &Json) -> Value<'a> {
    let manifest = from_serde(arena, manifest);
    kind_of(manifest).decode(arena, manifest).unwrap().object
}
