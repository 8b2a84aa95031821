//! What decoding a built-in object into its Go type, defaulting it and encoding it again does to it.
//!
//! Follows `staging/src/k8s.io/apimachinery/pkg/runtime/serializer/json/json.go` and
//! `staging/src/k8s.io/apimachinery/pkg/runtime/converter.go` in Kubernetes v1.34.

use super::path::{Path, Step};
use super::scalars::{self, ScalarError};
use super::{DecodeError, Decoded, Edit, rewrite};
use crate::document::value::{Arena, Map, Value};
use crate::kubernetes::schema::defaults::{self, Fields};
use crate::kubernetes::schema::{Field, Object, Presence, Scalar, Schema, Shape};

const POD: &str = "io.k8s.api.core.v1.Pod";
const SCHEMA_PROPS: &str = "io.k8s.apiextensions-apiserver.pkg.apis.apiextensions.v1.JSONSchemaProps";

/// Decodes all of `value`, and prunes the fields that its type lacks.
pub fn decode<'a>(
    arena: &'a Arena,
    schema: Schema<'_>,
    value: Value<'a>,
    path: &Path<'_>,
) -> Result<Decoded<'a>, DecodeError> {
    let mut walk = Walk::new(arena, schema, Edit::JsonPatch, Value::Null);
    let object = walk.value(schema, None, &value, path).map_err(|error| *error)?;
    Ok(Decoded { object, unknown_fields: walk.unknown_fields })
}

/// Decodes what differs from `previous`, and refuses new fields that the type lacks.
pub fn normalize<'a>(
    arena: &'a Arena,
    schema: Schema<'_>,
    previous: Value<'a>,
    changed: Value<'a>,
    edit: Edit,
) -> Result<Value<'a>, DecodeError> {
    let mut walk = Walk::new(arena, schema, edit, previous);
    let object = walk.value(schema, Some(&previous), &changed, &Path::ROOT).map_err(|error| *error)?;
    // A merge has refused unknown fields already, except in a struct with no fields, where they are dropped.
    let Some(first) = walk.unknown_fields.first().filter(|_| edit == Edit::JsonPatch) else { return Ok(object) };
    let complaints: Vec<_> = walk.unknown_fields.iter().map(|path| format!("unknown field {path:?}")).collect();
    Err(DecodeError::new(first, format_args!("strict decoding error: {}", complaints.join(", "))))
}

pub struct Walk<'a> {
    pub arena: &'a Arena,
    /// A manifest is decoded as the result of a JSON patch is.
    edit: Edit,
    /// The whole object before the edit. A field that it has is real, whether or not we know it.
    incoming: Value<'a>,
    is_pod: bool,
    unknown_fields: Vec<String>,
}

/// Boxed, to keep the results that do succeed small.
type Walked<T> = Result<T, Box<DecodeError>>;

impl<'a> Walk<'a> {
    pub fn new(arena: &'a Arena, root: Schema<'_>, edit: Edit, incoming: Value<'a>) -> Self {
        Self { arena, edit, incoming, is_pod: root.name() == Some(POD), unknown_fields: Vec::new() }
    }

    /// Only chooses what to call. Most values are plain strings, and need nothing.
    #[inline(always)]
    fn value(
        &mut self,
        schema: Schema<'_>,
        previous: Option<&Value<'a>>,
        value: &Value<'a>,
        path: &Path<'_>,
    ) -> Walked<Value<'a>> {
        match (schema.shape(), *value) {
            (Shape::Scalar(Scalar::String), Value::String(_)) | (Shape::Scalar(Scalar::Bool), Value::Bool(_)) => {
                Ok(*value)
            }
            (Shape::Object(object), Value::Map(map)) if object.values().is_none() => {
                self.fields(schema, object, previous, map, path).map(Value::Map)
            }
            _ => self.other_value(schema, previous, value, path),
        }
    }

    fn other_value(
        &mut self,
        schema: Schema<'_>,
        previous: Option<&Value<'a>>,
        value: &Value<'a>,
        path: &Path<'_>,
    ) -> Walked<Value<'a>> {
        match (schema.shape(), *value) {
            (_, Value::Null) => self.zero(schema, path),
            (Shape::Scalar(scalar), value) => scalars::decode(self.arena, scalar, value, self.edit)
                .map_err(|fault| fault.explain(self.edit, path).into()),
            (Shape::List(list), Value::List(items)) => {
                let schema = list.items();
                rewrite::items(self.arena, previous, items, |index, before, item| {
                    self.value(schema, before, item, &path.then(Step::Index(index)))
                })
            }
            (Shape::Object(object), Value::Map(map)) if let Some(schema) = object.values() => {
                rewrite::entries(self.arena, previous, map, |key, before, value| {
                    self.value(schema, before, value, &path.then(Step::Key(key))).map(Some)
                })
                .map(Value::Map)
            }
            (Shape::Any, _) => self.untyped(schema, previous, value, path),
            (_, value) => Err(ScalarError::mismatch(value, go_type(schema)).explain(self.edit, path).into()),
        }
    }

    fn fields(
        &mut self,
        owner: Schema<'_>,
        object: Object<'_>,
        previous: Option<&Value<'a>>,
        given: Map<'a>,
        path: &Path<'_>,
    ) -> Walked<Map<'a>> {
        let map = rewrite::entries(self.arena, previous, given, |name, before, value| -> Walked<_> {
            let path = path.then(Step::Field { name, owner: &owner });
            match (object.field(name), value) {
                (Some(_), Value::Null) => Ok(None),
                // An applied empty list is nil in Go. Where that shows as null, the merge has seen to it.
                (Some(field), Value::List([]))
                    if self.edit == Edit::ApplyConfiguration
                        && field.presence() != Presence::Nullable
                        && field.schema().as_list().is_some() =>
                {
                    Ok(None)
                }
                (Some(field), _) => Ok(kept(field, self.value(field.schema(), before, value, &path)?)),
                (None, _) => Ok((before.is_some() || self.is_real(&path)).then_some(*value)),
            }
        })?;
        if object.has_defaults() { self.defaulted(object, map, given, path) } else { Ok(map) }
    }

    /// Whether a field that the type lacks is real after all. If not, it is noted.
    #[cold]
    fn is_real(&mut self, path: &Path<'_>) -> bool {
        let is_real = path.has_like(self.incoming);
        self.unknown_fields.extend((!is_real).then(|| path.to_string()));
        is_real
    }

    #[inline(never)]
    pub fn defaulted(&mut self, object: Object<'_>, map: Map<'a>, given: Map<'a>, path: &Path<'_>) -> Walked<Map<'a>> {
        let mut fields = Fields::new(self.arena, map, given);
        fields.is_in_pod = self.is_pod;
        if object.is_filled(map) {
            defaults::apply_code(object.rules(), &mut fields);
            return Ok(fields.finish());
        }
        for field in object.filled_fields() {
            if !fields.has(field.name())
                && let Some(value) = self.absent(field, path)?
            {
                fields.set(self.arena.alloc_str(field.name()), value);
            }
        }
        defaults::apply(object.rules(), &mut fields);
        Ok(fields.finish())
    }

    /// What a field holds when nothing was given for it.
    fn absent(&mut self, field: Field<'_>, path: &Path<'_>) -> Walked<Option<Value<'a>>> {
        match (field.schema().default(), field.presence()) {
            (Some(default), _) if default.as_map().is_none() => Ok(kept(field, default.copy_into(self.arena))),
            (_, Presence::Always) => self.zero(field.schema(), path).map(Some),
            (_, Presence::Nullable) => Ok(Some(Value::Null)),
            _ => Ok(None),
        }
    }

    fn zero(&mut self, schema: Schema<'_>, path: &Path<'_>) -> Walked<Value<'a>> {
        Ok(match schema.shape() {
            Shape::Scalar(Scalar::Bool) => false.into(),
            Shape::Scalar(Scalar::Int32 | Scalar::Int64 | Scalar::Float | Scalar::IntOrString) => 0.into(),
            Shape::Scalar(Scalar::String | Scalar::FormattedString) => "".into(),
            Shape::Scalar(Scalar::Quantity) => "0".into(),
            Shape::Object(object) if object.values().is_none() => {
                self.fields(schema, object, None, Map::EMPTY, path)?.into()
            }
            _ => Value::Null,
        })
    }

    /// In a CRD, OpenAPI gives `items` and the like no type, yet Go decodes them, leniently, as schemas.
    fn untyped(
        &mut self,
        schema: Schema<'_>,
        previous: Option<&Value<'a>>,
        value: &Value<'a>,
        path: &Path<'_>,
    ) -> Walked<Value<'a>> {
        let is_union = schema.name().is_some_and(|name| name.starts_with(SCHEMA_PROPS));
        let Some(props) = is_union.then(|| Schema::built_in(SCHEMA_PROPS)).flatten() else { return Ok(*value) };
        let known = self.unknown_fields.len();
        let decoded = match value {
            Value::Map(_) => self.value(props, previous, value, path),
            Value::List(items @ [_, ..]) => {
                rewrite::items(self.arena, previous, items, |index, before, item| match item {
                    Value::String(_) => Ok(*item),
                    _ => self.untyped(schema, before, item, &path.then(Step::Index(index))),
                })
            }
            _ if schema.name().is_some_and(|name| name.ends_with("OrBool")) => Ok(*value),
            // Go takes no notice of anything else.
            _ => Ok(Value::Null),
        };
        self.unknown_fields.truncate(known);
        decoded
    }
}

/// `None` if encoding leaves the field out.
#[inline(always)]
pub fn kept<'a>(field: Field<'_>, value: Value<'a>) -> Option<Value<'a>> {
    let is_left_out = match (value, field.presence()) {
        (Value::Null, Presence::Optional) => matches!(field.schema().shape(), Shape::Any),
        (Value::Map(map), Presence::OmitZero) => map.is_empty(),
        (
            Value::Null | Value::Bool(false) | Value::Int(0) | Value::String("") | Value::List([]),
            Presence::OmitZero,
        ) => true,
        _ => false,
    };
    (!is_left_out).then_some(value)
}

/// The Go type's name, as near as OpenAPI tells it.
fn go_type(schema: Schema<'_>) -> String {
    match (schema.shape(), schema.name()) {
        (Shape::List(list), _) => format!("[]{}", go_type(list.items())),
        (Shape::Object(object), None) => match object.values().map(go_type).as_deref() {
            Some("resource.Quantity") => "v1.ResourceList".to_owned(),
            values => format!("map[string]{}", values.unwrap_or("interface {}")),
        },
        (Shape::Scalar(scalar), None) => scalars::go_type(scalar).to_owned(),
        (_, name) => {
            let name = name.unwrap_or("interface {}");
            name.rmatch_indices('.').nth(1).and_then(|(dot, _)| name.get(dot + 1..)).unwrap_or(name).to_owned()
        }
    }
}
