//! The schemas of Go types, as kube-openapi's `pkg/generators/openapi.go` would publish them in 1.34.
//!
//! Like it, this passes over the `+k8s:` markers of declarative validation.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use super::presence::{presence, zero};
use super::source::{Field, Markers, Shape, Source, Type};
use crate::Result;
use crate::tables::Tables;

/// The schemas of `wanted`, and of every struct that they hold.
pub fn types(source: &Source, wanted: Vec<String>, neighbour: &Tables) -> Result<BTreeMap<String, Value>> {
    let (mut reader, mut types) = (Reader { source, neighbour, wanted }, BTreeMap::new());
    while let Some(name) = reader.wanted.pop() {
        if types.contains_key(&name) {
            continue;
        }
        let schema = match source.types.get(&name).filter(|_| !source.custom.contains(&name)) {
            Some(declared) => reader.object(&name, declared).map_err(|error| format!("{name}: {error}"))?,
            None => neighbour.types.get(&name).ok_or(format!("{name} has no schema in the given modules"))?.clone(),
        };
        types.insert(name, schema);
    }
    Ok(types)
}

struct Reader<'a> {
    source: &'a Source,
    neighbour: &'a Tables,
    wanted: Vec<String>,
}

impl<'a> Reader<'a> {
    fn object(&mut self, name: &str, declared: &'a Type) -> Result<Value> {
        let (mut schema, mut required) = (json!({"type": "object"}), Vec::new());
        for field in self.fields(declared)? {
            if field.is_required() {
                required.push(field.name.as_str());
            }
            schema["properties"][&field.name] = self.property(name, field)?;
        }
        if !required.is_empty() {
            schema["required"] = required.into();
        }
        add_extensions(&mut schema, &declared.markers);
        Ok(schema)
    }

    fn fields(&self, declared: &'a Type) -> Result<Vec<&'a Field>> {
        let mut fields = Vec::new();
        for field in self.as_struct(declared).into_iter().flat_map(|declared| &declared.fields) {
            match &field.shape {
                Shape::Named(name) if field.name.is_empty() => fields.extend(self.fields(self.declared(name)?.1)?),
                _ => fields.push(field),
            }
        }
        Ok(fields)
    }

    /// A type and its own name, from that name or an alias.
    fn declared(&self, name: &str) -> Result<(&'a String, &'a Type)> {
        let name = self.source.aliases.get(name).map_or(name, |alias| &alias.target);
        Ok(self.source.types.get_key_value(name).ok_or(format!("{name} is in none of the given modules"))?)
    }

    /// The struct that has the fields of this type, which in `type A B` is B.
    fn as_struct(&self, declared: &'a Type) -> Option<&'a Type> {
        match &declared.underlying {
            None => Some(declared),
            Some(Shape::Named(name)) => self.source.types.get(name).filter(|other| other.underlying.is_none()),
            Some(_) => None,
        }
    }

    fn property(&mut self, owner: &str, field: &Field) -> Result<Value> {
        let mut schema = self.schema(&field.shape)?;
        add_extensions(&mut schema, &field.markers);
        let given = field.markers.get("default").map(|text| self.default(owner, text)).transpose()?;
        let implied = zero(&schema).filter(|_| !(field.omit_empty || field.is_pointer()));
        if let Some(default) = given.or(implied).filter(|value| !value.is_object()) {
            schema["default"] = default;
        }
        let known = self.neighbour.types.get(owner).map(|known| &known["properties"][&field.name]);
        if let Some(presence) = presence(field, &schema, known) {
            schema["presence"] = presence.into();
        }
        Ok(schema)
    }

    fn schema(&mut self, shape: &Shape) -> Result<Value> {
        Ok(match shape {
            Shape::Pointer(inner) => self.schema(inner)?,
            Shape::Slice(inner) => json!({"type": "array", "items": self.element(inner)?}),
            Shape::Map(inner) => json!({"type": "object", "additionalProperties": self.element(inner)?}),
            Shape::Named(name) => match name.as_str() {
                "string" => json!({"type": "string"}),
                "bool" => json!({"type": "boolean"}),
                "int32" | "int64" => json!({"type": "integer", "format": name}),
                "float64" => json!({"type": "number", "format": "double"}),
                "[]byte" => json!({"type": "string", "format": "byte"}),
                _ => self.named(name)?,
            },
        })
    }

    fn element(&mut self, shape: &Shape) -> Result<Value> {
        let mut schema = self.schema(shape)?;
        if let Some(zero) = zero(&schema).filter(|_| !matches!(shape, Shape::Pointer(_))) {
            schema["default"] = zero;
        }
        Ok(schema)
    }

    fn named(&mut self, name: &str) -> Result<Value> {
        let (name, declared) = self.declared(name)?;
        let Some(underlying) = declared.underlying.as_ref().filter(|_| self.as_struct(declared).is_none()) else {
            self.wanted.push(name.clone());
            return Ok(json!({"$ref": name}));
        };
        let mut schema = self.schema(underlying)?;
        // Upstream takes the comment of an alias for that of the type, so one without the marker hides the enum.
        let mut aliases = self.source.aliases.values().filter(|alias| alias.target == *name);
        if declared.markers.has("enum") && aliases.all(|alias| alias.markers.has("enum")) {
            let constants = self.source.constants.iter().filter(|(_, constant)| constant.type_name == *name);
            let values: Option<BTreeSet<_>> = constants.map(|(name, _)| self.source.string(name)).collect();
            schema["enum"] = json!(values.ok_or(format!("a constant of {name} is not a plain string"))?);
        }
        Ok(schema)
    }

    /// A default is JSON, or `ref(Name)` for a constant of the same package.
    fn default(&self, owner: &str, text: &str) -> Result<Value> {
        let Some(name) = text.strip_prefix("ref(").and_then(|rest| rest.strip_suffix(')')) else {
            return Ok(serde_json::from_str(text)?);
        };
        let constant = owner.rsplit_once('.').and_then(|(package, _)| self.source.string(&format!("{package}.{name}")));
        Ok(constant.ok_or(format!("no constant for {text}"))?.into())
    }
}

fn add_extensions(schema: &mut Value, markers: &Markers) {
    for (marker, extension) in [("listType", "list-type"), ("mapType", "map-type"), ("structType", "map-type")] {
        if let Some(value) = markers.get(marker) {
            schema[format!("x-kubernetes-{extension}")] = value.into();
        }
    }
    if markers.has("listMapKey") {
        schema["x-kubernetes-list-map-keys"] = markers.all("listMapKey").collect();
    }
}
