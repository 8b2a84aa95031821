//! Pruning and defaulting of custom resources, which follow their schema alone.
//!
//! Follows `staging/src/k8s.io/apiextensions-apiserver/pkg/apiserver/schema/pruning/algorithm.go` and
//! `staging/src/k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting/algorithm.go` in Kubernetes v1.34.

use super::path::{Path, Step};
use super::{DecodeError, Decoded, rewrite, scalars, typed};
use crate::document::value::{Arena, MAX_DEPTH, Map, Value};
use crate::kubernetes::schema::{Object, Schema, Shape};

/// Defaults within defaults can multiply. The API server stores no object with this many nodes.
const MAX_DEFAULTED_NODES: usize = 3 << 20;

pub fn decode<'a>(arena: &'a Arena, schema: Schema<'_>, manifest: Value<'a>) -> Result<Decoded<'a>, DecodeError> {
    let mut pruner = Pruner { arena, unknown_fields: Vec::new() };
    let pruned = pruner.value(Some(schema), false, manifest, &Path::ROOT)?;
    Ok(Decoded { object: default(arena, schema, None, pruned)?, unknown_fields: pruner.unknown_fields })
}

/// Fills in the schema's defaults. After a mutation that is all that the API server does: it prunes nothing.
pub fn default<'a>(
    arena: &'a Arena,
    schema: Schema<'_>,
    previous: Option<Value<'a>>,
    object: Value<'a>,
) -> Result<Value<'a>, DecodeError> {
    Defaulter { arena, added: 0 }.value(schema, previous.as_ref(), object, 0)
}

struct Pruner<'a> {
    arena: &'a Arena,
    unknown_fields: Vec<String>,
}

impl<'a> Pruner<'a> {
    /// `preserved` says that the list around `value`, or a value with no schema, keeps unknown fields.
    fn value(
        &mut self,
        schema: Option<Schema<'_>>,
        preserved: bool,
        value: Value<'a>,
        path: &Path<'_>,
    ) -> Result<Value<'a>, DecodeError> {
        let preserved = preserved || schema.is_some_and(Schema::preserves_unknown);
        match value {
            Value::List(items) => rewrite::items(self.arena, None, items, |index, _, item| {
                let items = schema.and_then(Schema::as_list).map(|list| list.items());
                self.value(items, preserved, *item, &path.then(Step::Index(index)))
            }),
            Value::Map(map) => rewrite::entries(self.arena, None, map, |key, _, value| {
                self.entry(schema.and_then(Schema::as_object), preserved, key, *value, &path.then(Step::Key(key)))
            })
            .map(Value::Map),
            // kubectl sends `2.0` as `2`.
            _ => Ok(scalars::whole(value).map_or(value, Value::Int)),
        }
    }

    fn entry(
        &mut self,
        owner: Option<Object<'_>>,
        preserved: bool,
        key: &str,
        value: Value<'a>,
        path: &Path<'_>,
    ) -> Result<Option<Value<'a>>, DecodeError> {
        let is_resource = owner.is_some_and(Object::is_embedded_resource);
        match owner.and_then(|owner| owner.child(key)) {
            Some(schema) if is_resource && key == "metadata" => {
                let metadata = typed::decode(self.arena, schema, value, path)?;
                self.unknown_fields.extend(metadata.unknown_fields);
                Ok(Some(metadata.object))
            }
            Some(_) if is_resource && matches!(key, "apiVersion" | "kind") && value.as_str().is_none() => {
                Err(DecodeError::new(path, format_args!("{path}: Invalid value: {value}: must be a string")))
            }
            Some(schema) if value.is_null() && !schema.is_nullable() && schema.default().is_none() => Ok(None),
            Some(schema) => self.value(Some(schema), false, value, path).map(Some),
            None if preserved => self.value(None, true, value, path).map(Some),
            None => {
                self.unknown_fields.push(path.to_string());
                Ok(None)
            }
        }
    }
}

struct Defaulter<'a> {
    arena: &'a Arena,
    added: usize,
}

impl<'a> Defaulter<'a> {
    fn value(
        &mut self,
        schema: Schema<'_>,
        previous: Option<&Value<'a>>,
        mut value: Value<'a>,
        depth: usize,
    ) -> Result<Value<'a>, DecodeError> {
        if value.is_null() && !schema.is_nullable() {
            value = self.copy_of_default(schema, depth)?;
        }
        match (schema.shape(), value) {
            (Shape::List(list), Value::List(items)) => {
                rewrite::items(self.arena, previous, items, |_, before, &item| {
                    self.value(list.items(), before, item, depth + 1)
                })
            }
            (Shape::Object(object), Value::Map(map)) => self.fields(object, previous, map, depth),
            _ => Ok(value),
        }
    }

    fn fields(
        &mut self,
        object: Object<'_>,
        previous: Option<&Value<'a>>,
        map: Map<'a>,
        depth: usize,
    ) -> Result<Value<'a>, DecodeError> {
        let map = rewrite::entries(self.arena, previous, map, |key, before, &value| match object.child(key) {
            // `metadata` has a built-in schema, whose defaults only describe Go's zero values.
            Some(schema) if key != "metadata" || !object.is_embedded_resource() => {
                self.value(schema, before, value, depth + 1).map(Some)
            }
            _ => Ok(Some(value)),
        })?;
        let mut fields = map.edit(self.arena);
        for field in object.filled_fields().filter(|field| map.get(field.name()).is_none()) {
            let default = self.copy_of_default(field.schema(), depth)?;
            if !default.is_null() {
                fields.set(self.arena.alloc_str(field.name()), self.value(field.schema(), None, default, depth + 1)?);
            }
        }
        Ok(fields.finish().into())
    }

    fn copy_of_default(&mut self, schema: Schema<'_>, depth: usize) -> Result<Value<'a>, DecodeError> {
        let Some(default) = schema.default() else { return Ok(Value::Null) };
        let (nodes, levels) = measure(default);
        self.added += nodes;
        if self.added > MAX_DEFAULTED_NODES || depth + levels > MAX_DEPTH {
            return Err(DecodeError::new("", "the schema's defaults make the object too large"));
        }
        Ok(default.copy_into(self.arena))
    }
}

/// The number of nodes, counting long texts as several, and of levels.
fn measure(value: Value<'_>) -> (usize, usize) {
    let children = value.items().iter().copied().chain(value.entries().iter().map(|(_, child)| *child));
    let own = 1 + value.as_str().map_or(0, |text| text.len() / 16);
    children.map(measure).fold((own, 1), |(nodes, levels), child| (nodes + child.0, levels.max(child.1 + 1)))
}
