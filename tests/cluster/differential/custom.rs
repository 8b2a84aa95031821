//! Random CRDs, with every feature of a structural schema that decoding or merging heeds.

use fastrand::Rng;
use serde_json::{Value, json};

use super::scalars::pick;

const SCALARS: &str = r#"[
    {"type": "string"}, {"type": "string", "default": "d"}, {"type": "string", "nullable": true},
    {"type": "string", "nullable": true, "default": "d"}, {"type": "string", "format": "date-time"},
    {"type": "string", "format": "byte"}, {"type": "string", "format": "hostname"},
    {"type": "integer"}, {"type": "integer", "format": "int32", "default": 0}, {"type": "number"},
    {"type": "boolean", "default": false}, {"x-kubernetes-int-or-string": true},
    {"x-kubernetes-preserve-unknown-fields": true}, {"type": "object", "x-kubernetes-preserve-unknown-fields": true},
    {"type": "object"}, {"type": "array", "x-kubernetes-list-type": "set", "items": {"type": "string"}},
    {"type": "array", "items": {"type": "integer"}, "default": [1]}, {"type": "object", "additionalProperties": true},
    {"type": "array", "items": {"type": "string", "default": "d"}}, {"type": "array", "items": {"type": "number", "nullable": true}},
    {"type": "array", "x-kubernetes-list-type": "set", "items": {"type": "integer"}, "nullable": true},
    {"type": "array", "x-kubernetes-preserve-unknown-fields": true, "items": {"type": "object"}},
    {"type": "object", "additionalProperties": {"type": "string", "default": "d"}, "default": {"a": "b"}}]"#;

pub fn definitions(random: &mut Rng, count: usize) -> Vec<Value> {
    let definitions = (0..count).map(|index| {
        let (kind, plural) = (format!("Thing{index}"), format!("thing{index}s"));
        let mut root =
            json!({"type": "object", "properties": {"spec": structure(random, 3), "status": structure(random, 1)}});
        json_patch::merge(&mut root, &pick(random, r#"[{}, {}, {"x-kubernetes-preserve-unknown-fields": true}]"#));
        json!({
            "apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition",
            "metadata": {"name": format!("{plural}.example.com")},
            "spec": {
                "group": "example.com", "names": {"kind": kind, "plural": plural},
                "scope": pick(random, r#"["Namespaced", "Cluster"]"#),
                "versions": [{"name": "v1", "served": true, "storage": true, "schema": {"openAPIV3Schema": root}}],
            },
        })
    });
    definitions.collect()
}

fn structure(random: &mut Rng, depth: u8) -> Value {
    let properties: Value = ["a", "b", "c", "d", "e"].into_iter().map(|name| (name, any(random, depth))).collect();
    json!({"type": "object", "properties": properties})
}

fn any(random: &mut Rng, depth: u8) -> Value {
    let Some(depth) = depth.checked_sub(1) else { return pick(random, SCALARS) };
    match random.u8(..9) {
        0 => json!({"type": "array", "items": any(random, depth)}),
        1 => {
            let mut item = structure(random, depth);
            item["required"] = json!(["name"]);
            item["properties"]["name"] = json!({"type": "string"});
            item["properties"]["port"] = json!({"type": "integer", "default": 80});
            let keys = pick(random, r#"[["name"], ["name", "port"]]"#);
            json!({"type": "array", "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": keys, "items": item})
        }
        2 => {
            let map_type = pick(random, r#"["granular", "granular", "atomic"]"#);
            json!({"type": "object", "x-kubernetes-map-type": map_type, "additionalProperties": any(random, depth)})
        }
        3..6 => {
            let mut schema = structure(random, depth);
            let extras = r#"[{}, {"default": {}}, {"nullable": true}, {"x-kubernetes-map-type": "atomic"},
                {"x-kubernetes-preserve-unknown-fields": true}, {"x-kubernetes-embedded-resource": true}]"#;
            json_patch::merge(&mut schema, &pick(random, extras));
            schema
        }
        _ => pick(random, SCALARS),
    }
}
