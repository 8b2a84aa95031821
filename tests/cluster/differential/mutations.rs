//! Random apply configurations and JSON patches, as CEL.

use serde_json::{Value, json};

use super::objects::{Generator, Place};
use super::universe::Kind;
use super::{entries, scalars};

impl Generator<'_> {
    pub fn mutation(&mut self, kind: &Kind, focus: &[String]) -> Value {
        if self.random.bool() {
            let configuration = self.root(kind, focus, true);
            let expression = self.initializer(&kind.schema, "Object", &configuration);
            return json!({"patchType": "ApplyConfiguration", "applyConfiguration": {"expression": expression}});
        }
        let operations: Vec<_> = (0..self.random.u8(1..=3)).map(|_| self.operation(kind, focus)).collect();
        json!({"patchType": "JSONPatch", "jsonPatch": {"expression": format!("[{}]", operations.join(", "))}})
    }

    fn operation(&mut self, kind: &Kind, focus: &[String]) -> String {
        let length = if self.one_in(3) { self.random.usize(..=focus.len()) } else { focus.len() };
        let parent = focus[..length].iter().fold(&kind.schema, |schema, step| self.universe.child(schema, step));
        let pointer = |last: &str| {
            let steps = focus[..length].iter().map(String::as_str).chain([last]);
            json!(steps.map(|step| format!("/{}", step.replace('~', "~0").replace('/', "~1"))).collect::<String>())
        };
        let step = self.step(parent, length == 0);
        let place = Place { field: &step, focus: None, depth: 3, is_applied: false };
        let schema = self.universe.child(parent, &step);
        let value = if self.one_in(20) { scalars::misfit(self.random) } else { self.value(schema, place) };
        let (path, value) = (pointer(&step), literal(&value));
        match self.random.u8(..20) {
            0..13 => format!("JSONPatch{{op: 'add', path: {path}, value: {value}}}"),
            13..16 => format!("JSONPatch{{op: 'replace', path: {path}, value: {value}}}"),
            16 => format!("JSONPatch{{op: 'test', path: {path}, value: {value}}}"),
            17 => format!("JSONPatch{{op: 'remove', path: {path}}}"),
            _ => {
                let op = scalars::pick(self.random, r#"["copy", "move"]"#);
                // The API server's `metadata` holds managed fields, and celadon's does not.
                // Nor is its clock ours, and only a time that stays in its own field is left out of the comparison.
                let from = self.step(parent, length == 0).replace("metadata", "spec").replace("timeAdded", "key");
                format!("JSONPatch{{op: {op}, from: {}, path: {path}}}", pointer(&from))
            }
        }
    }

    /// An index, a key or a field of `parent`.
    fn step(&mut self, parent: &Value, is_root: bool) -> String {
        let (_, parent) = self.universe.resolve(parent);
        if parent.get("items").is_some() {
            return self.random.choice(["0", "0", "1", "-", "-1", "3"]).unwrap().to_owned();
        }
        // What patching the kind does is recorded in cases of its own.
        let is_open = |field: &&String| !(is_root && matches!(field.as_str(), "apiVersion" | "kind"));
        let fields: Vec<_> = entries(&parent["properties"]).map(|(field, _)| field).filter(is_open).collect();
        self.random.choice(fields).cloned().unwrap_or_else(|| scalars::key(self.random, "", false))
    }

    /// Most structs are written as `Object.…{}`. Before 1.37 a map literal fails inside a list or a map.
    fn initializer(&self, schema: &Value, type_name: &str, value: &Value) -> String {
        let (_, resolved) = self.universe.resolve(schema);
        let element = |step: &str, value| self.initializer(self.universe.child(schema, step), type_name, value);
        match value {
            Value::Array(items) => list(items.iter().map(|item| element("0", item))),
            Value::Object(map) if resolved.get("additionalProperties").is_some() => {
                self::map(map.iter().map(|(key, value)| (key, element(key, value))))
            }
            Value::Object(_) if type_name != "Object" && value.to_string().len().is_multiple_of(16) => literal(value),
            Value::Object(fields) => {
                let fields = fields.iter().map(|(field, value)| {
                    let child = self.universe.child(schema, field);
                    format!("{field}: {}", self.initializer(child, &format!("{type_name}.{field}"), value))
                });
                format!("{type_name}{{{}}}", fields.collect::<Vec<_>>().join(", "))
            }
            scalar => scalar.to_string(),
        }
    }
}

fn literal(value: &Value) -> String {
    match value {
        Value::Array(items) => list(items.iter().map(literal)),
        Value::Object(entries) => map(entries.iter().map(|(key, value)| (key, literal(value)))),
        scalar => scalar.to_string(),
    }
}

/// A literal may not mix types, so every element is `dyn`.
fn list(items: impl Iterator<Item = String>) -> String {
    format!("[{}]", items.map(|item| format!("dyn({item})")).collect::<Vec<_>>().join(", "))
}

fn map<'k>(entries: impl Iterator<Item = (&'k String, String)>) -> String {
    format!(
        "{{{}}}",
        entries.map(|(key, value)| format!("{}: dyn({value})", json!(key))).collect::<Vec<_>>().join(", ")
    )
}
