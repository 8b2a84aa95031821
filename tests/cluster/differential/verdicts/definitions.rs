//! Random CRDs, put together from the parts in `testdata/verdicts/seeds/crd-parts.yaml`, and objects for them.

use fastrand::Rng;
use serde_json::{Value, json};

use super::super::{items, scalars};
use super::{choose, seeds};

/// Some must be escaped in CEL.
const FIELD_NAMES: [&str; 5] = ["a", "b", "namespace", "x-y", "e"];

pub struct Definition {
    number: usize,
    spec: Part,
}

enum Part {
    /// A `schema`, and `values` for it. The first of those is valid.
    Leaf(Value),
    /// The keywords besides `properties`, and a part for each of the field names.
    Struct(Value, Vec<Part>),
    List(Box<Part>),
    /// A list of type `map`, whose items are a `name` and a `value`.
    Keyed(Box<Part>),
    Map(Box<Part>),
}

impl Definition {
    pub fn random(random: &mut Rng, number: usize) -> Self {
        let leaves = seeds("crd-parts.yaml").into();
        Self { number, spec: Part::structure(random, &leaves, 2, true) }
    }

    pub fn manifest(&self, has_schema: bool) -> Value {
        let schema = match has_schema {
            true => json!({"type": "object", "properties": {"spec": self.spec.schema()}}),
            false => json!({"type": "object", "x-kubernetes-preserve-unknown-fields": true}),
        };
        let (kind, plural) = (format!("Thing{}", self.number), format!("thing{}s", self.number));
        json!({
            "apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition",
            "metadata": {"name": format!("{plural}.example.com")},
            "spec": {
                "group": "example.com", "names": {"kind": kind, "plural": plural}, "scope": "Namespaced",
                "versions": [{"name": "v1", "served": true, "storage": true, "schema": {"openAPIV3Schema": schema}}],
            },
        })
    }

    /// A valid object, after so many random edits.
    pub fn object(&self, random: &mut Rng, name: usize, edits: usize) -> Value {
        let valid = json!({"apiVersion": "example.com/v1", "kind": format!("Thing{}", self.number),
            "metadata": {"name": format!("thing-{name}")}, "spec": self.spec.valid()});
        (0..edits).fold(valid, |object, _| self.varied(random, &object))
    }

    pub fn varied(&self, random: &mut Rng, object: &Value) -> Value {
        let mut varied = object.clone();
        self.spec.edit(random, &mut varied["spec"]);
        varied
    }
}

impl Part {
    /// A rule may read `oldSelf` only where an update can be paired with the stored value.
    fn random(random: &mut Rng, leaves: &Value, depth: u8, is_paired: bool) -> Self {
        let inner = |random: &mut Rng, is_paired| Box::new(Self::random(random, leaves, depth - 1, is_paired));
        match if depth == 0 { u8::MAX } else { random.u8(..9) } {
            0 | 1 => Self::structure(random, leaves, depth - 1, is_paired),
            2 => Self::List(inner(random, false)),
            3 => Self::Keyed(inner(random, is_paired)),
            4 => Self::Map(inner(random, is_paired)),
            _ => {
                let usable = items(leaves).iter().filter(|leaf| is_paired || !leaf.to_string().contains("oldSelf"));
                Self::Leaf(choose(random, &usable.cloned().collect()))
            }
        }
    }

    fn structure(random: &mut Rng, leaves: &Value, depth: u8, is_paired: bool) -> Self {
        let keywords = r#"[{}, {"required": ["a", "x-y"]}, {"minProperties": 5}, {"nullable": true},
            {"anyOf": [{"required": ["a", "b"]}, {"required": ["namespace", "e"]}]}, {"x-kubernetes-map-type": "atomic"}]"#;
        let parts = FIELD_NAMES.map(|_| Self::random(random, leaves, depth, is_paired));
        Self::Struct(scalars::pick(random, keywords), parts.into())
    }

    fn schema(&self) -> Value {
        match self {
            Self::Leaf(leaf) => leaf["schema"].clone(),
            Self::Struct(keywords, parts) => {
                let properties: Value = FIELD_NAMES.into_iter().zip(parts.iter().map(Self::schema)).collect();
                let mut schema = json!({"type": "object", "properties": properties});
                json_patch::merge(&mut schema, keywords);
                schema
            }
            Self::List(item) => json!({"type": "array", "maxItems": 2, "items": item.schema()}),
            Self::Keyed(value) => json!({
                "type": "array", "maxItems": 3, "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["name"],
                "items": {"type": "object", "required": ["name"],
                    "properties": {"name": {"type": "string"}, "value": value.schema()}},
            }),
            Self::Map(value) => json!({"type": "object", "maxProperties": 2, "additionalProperties": value.schema()}),
        }
    }

    fn valid(&self) -> Value {
        match self {
            Self::Leaf(leaf) => leaf["values"][0].clone(),
            Self::Struct(_, parts) => FIELD_NAMES.into_iter().zip(parts.iter().map(Self::valid)).collect(),
            Self::List(item) => json!([item.valid(), item.valid()]),
            Self::Keyed(value) => json!([{"name": "p", "value": value.valid()}, {"name": "q", "value": value.valid()}]),
            Self::Map(value) => json!({"k": value.valid(), "l.m": value.valid()}),
        }
    }

    fn edit(&self, random: &mut Rng, value: &mut Value) {
        let (goes_deeper, field) = (random.u8(..8) > 0, random.usize(..FIELD_NAMES.len()));
        match (self, value) {
            (Self::Leaf(leaf), value) if goes_deeper => *value = choose(random, &leaf["values"]),
            (Self::Struct(_, parts), Value::Object(fields)) if goes_deeper => {
                parts[field].edit(random, fields.entry(FIELD_NAMES[field]).or_insert_with(|| parts[field].valid()));
            }
            (Self::Struct(..), Value::Object(fields)) => drop(fields.remove(FIELD_NAMES[field])),
            (Self::Map(part), Value::Object(fields)) => {
                part.edit(random, fields.entry(if goes_deeper { "k" } else { "new" }).or_insert_with(|| part.valid()));
            }
            (Self::List(part) | Self::Keyed(part), Value::Array(items)) if !items.is_empty() => match self {
                _ if !goes_deeper && random.bool() => items.push(items[0].clone()),
                _ if !goes_deeper => items.reverse(),
                Self::Keyed(_) => part.edit(random, &mut items[0]["value"]),
                _ => part.edit(random, &mut items[0]),
            },
            (_, value) => *value = scalars::pick(random, r#"[null, "?", true, 2.5, 7, ["a"], {}]"#),
        }
    }
}
