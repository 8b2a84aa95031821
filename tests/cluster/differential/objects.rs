//! Random values of a schema. They need not pass validation, which comes after what is compared.
//!
//! The manifests and mutations of one policy share a focus, a path that they all contain, so that they meet.

use fastrand::Rng;
use serde_json::{Map, Value, json};

use super::universe::{Kind, Universe};
use super::{entries, items, scalars, text};

pub struct Generator<'g> {
    pub universe: &'g Universe,
    pub random: &'g mut Rng,
    pub is_custom: bool,
}

/// Where a value goes, and what it is for.
#[derive(Clone, Copy)]
pub struct Place<'p> {
    pub field: &'p str,
    /// The rest of the focus, if this place is on it.
    pub focus: Option<&'p [String]>,
    /// How many more levels of structs to fill, away from the focus.
    pub depth: u8,
    /// An apply configuration has no nulls, and rarely anything atomic.
    pub is_applied: bool,
}

impl<'p> Place<'p> {
    fn below(self, field: &'p str, step: &str) -> Self {
        let focus = self.focus.and_then(<[_]>::split_first).filter(|(first, _)| *first == step).map(|(_, rest)| rest);
        Self { field, focus, ..self }
    }
}

impl Generator<'_> {
    pub fn one_in(&mut self, chances: usize) -> bool {
        self.random.usize(..chances) == 0
    }

    pub fn manifest(&mut self, kind: &Kind, focus: &[String], name: &str) -> Value {
        let mut manifest = self.root(kind, focus, false);
        if !manifest["metadata"].is_object() {
            manifest["metadata"] = json!({});
        }
        manifest["metadata"]["name"] = name.into();
        manifest["metadata"]["namespace"] = scalars::pick(self.random, r#"["", "default"]"#);
        manifest["apiVersion"] = kind.api_version().into();
        manifest["kind"] = kind.name.as_str().into();
        let size = manifest.to_string().len();
        if size.is_multiple_of(8) {
            repeat_an_item(&mut manifest, &mut Rng::with_seed(size as u64));
        }
        // A known difference: what all versions of a CRD share, the API server puts back on each after a mutation.
        if let Some(versions) = manifest.pointer_mut("/spec/versions").and_then(Value::as_array_mut) {
            versions.push(json!({"name": "bare"}));
        }
        manifest
    }

    /// `object` with one field set anew, or removed.
    pub fn variant(&mut self, kind: &Kind, object: &Value) -> Value {
        let mut variant = object.clone();
        self.vary(&kind.schema, "", &mut variant);
        // These say where the request goes.
        let address = ["/apiVersion", "/kind", "/metadata/name", "/metadata/generateName", "/metadata/namespace"];
        if address.iter().all(|path| variant.pointer(path) == object.pointer(path)) { variant } else { object.clone() }
    }

    fn vary(&mut self, schema: &Value, field: &str, value: &mut Value) {
        let (_, resolved) = self.universe.resolve(schema);
        match value {
            Value::Array(items) if !items.is_empty() && !self.one_in(6) => {
                let index = self.random.usize(..items.len());
                self.vary(&resolved["items"], field, &mut items[index]);
            }
            Value::Object(fields) if entries(&resolved["properties"]).next().is_some() => {
                // Going into what is there reaches deep places, and keeps the object valid more often.
                let goes_deeper = self.random.bool();
                let holds_more = |name: &str| fields.get(name).is_some_and(|it| it.is_object() || it.is_array());
                // Metadata is alike in every kind, and nearly always valid, so it would take most of the turns.
                let takes_metadata = self.one_in(4);
                let all = || entries(&resolved["properties"]).filter(|(name, _)| takes_metadata || *name != "metadata");
                let deeper: Vec<_> = all().filter(|(name, _)| goes_deeper && holds_more(name)).collect();
                let choices = if deeper.is_empty() { all().collect() } else { deeper };
                let Some((name, child)) = self.random.choice(choices) else { return };
                if self.one_in(10) {
                    fields.remove(name);
                } else {
                    self.vary(child, name, fields.entry(name).or_insert(Value::Null));
                }
            }
            _ => {
                let depth = self.random.u8(1..=3);
                *value = self.value(schema, Place { field, focus: None, depth, is_applied: false });
            }
        }
    }

    pub fn root(&mut self, kind: &Kind, focus: &[String], is_applied: bool) -> Value {
        self.structure(
            self.universe.resolve(&kind.schema).1,
            Place { field: "", focus: Some(focus), depth: 3, is_applied },
        )
    }

    pub fn value(&mut self, schema: &Value, place: Place<'_>) -> Value {
        let (name, resolved) = self.universe.resolve(schema);
        if place.focus.is_none() && self.one_in(500) {
            scalars::misfit(self.random)
        } else if place.focus.is_none() && !place.is_applied && self.one_in(25) {
            Value::Null
        } else if resolved.get("properties").is_some() {
            self.structure(resolved, place)
        } else if resolved.get("items").is_some() {
            self.list(resolved, place)
        } else if let Some(values) = resolved.get("additionalProperties") {
            let holds_quantities = self.universe.resolve(values).0.ends_with(".Quantity");
            let mut keys: Vec<_> =
                (0..self.random.u8(..4)).map(|_| scalars::key(self.random, place.field, holds_quantities)).collect();
            keys.extend(place.focus.and_then(<[_]>::first).cloned());
            keys.iter().map(|key| (key, self.value(values, place.below(place.field, key)))).collect()
        } else {
            scalars::value(self.random, place.field, name, resolved)
        }
    }

    fn structure(&mut self, schema: &Value, place: Place<'_>) -> Value {
        let count = entries(&schema["properties"]).count();
        let (wanted, depth) = match place.focus {
            Some([]) => (count.div_ceil(2), 3),
            Some(_) => (2, 2),
            None => (usize::from(place.depth), place.depth.saturating_sub(1)),
        };
        let mut fields = Map::new();
        for (field, child) in entries(&schema["properties"]) {
            let below = Place { depth, ..place.below(field, field) };
            let is_spellable = field.bytes().all(|byte| byte.is_ascii_alphanumeric());
            let fits = !place.is_applied || (is_spellable && (!self.universe.is_atomic(child) || self.one_in(40)));
            if fits && (below.focus.is_some() || self.random.usize(..count + 1) < wanted) {
                fields.insert(field.clone(), self.value(child, below));
            }
        }
        if self.one_in(if schema["x-kubernetes-preserve-unknown-fields"] == true { 2 } else { 150 }) {
            fields.insert("colour".to_owned(), scalars::misfit(self.random));
        }
        fields.into()
    }

    fn list(&mut self, schema: &Value, place: Place<'_>) -> Value {
        let least = usize::from(place.focus.is_some_and(|rest| !rest.is_empty()));
        let keys: Vec<_> = items(&schema["x-kubernetes-list-map-keys"]).iter().map(text).collect();
        let is_associative = matches!(text(&schema["x-kubernetes-list-type"]), "map" | "set");
        let (mut list, mut identities) = (Vec::new(), Vec::new());
        for _ in 0..self.random.usize(least..=3) {
            let mut item = self.value(&schema["items"], place.below(place.field, "0"));
            if let (Some(&key), Some(fields)) = (keys.first(), item.as_object_mut()) {
                let (name, key_schema) = self.universe.resolve(self.universe.child(&schema["items"], key));
                fields.insert(key.to_owned(), scalars::value(self.random, key, name, key_schema));
            }
            // Equal keys fail every apply configuration before 1.35, so they are rare, and come from `manifest`.
            let identity = keys.first().map_or(&item, |key| &item[key]).clone();
            if !is_associative || !(identity.is_null() || identities.contains(&identity)) {
                identities.push(identity);
                list.push(item);
            }
        }
        // A known difference: applied to a custom resource, an empty list is valid in Go, but is encoded as null.
        if list.is_empty() && place.is_applied && self.is_custom { self.list(schema, place) } else { list.into() }
    }
}

/// Goes down at random, and repeats the first item of the list that it comes to, if any.
fn repeat_an_item(value: &mut Value, random: &mut Rng) {
    match value {
        Value::Array(items) => items.extend(items.first().cloned()),
        Value::Object(fields) => {
            let children: Vec<_> = fields.values_mut().filter(|child| child.is_array() || child.is_object()).collect();
            random.choice(children).into_iter().for_each(|child| repeat_an_item(child, random));
        }
        _ => {}
    }
}
