//! Makes up small valid objects.

use std::sync::LazyLock;

use crate::document::diagnostic::Source;
use crate::document::value::{Arena, Value};
use crate::document::yaml::{self, Node};
use crate::kubernetes::schema::{Field, Kind, Scalar, Schema, Shape};
use crate::lint::flow::{Constant, Path, Segment};

/// In all the text that is made up for a field. An error that quotes it says nothing about the policy.
pub const MADE_UP: &str = "sample";
/// A CRD's required fields may nest, and a witness may name any index.
const MAX_DEPTH: usize = 12;
const MAX_INDEX: usize = 16;

static SAMPLES: LazyLock<Option<Node>> =
    LazyLock::new(|| Some(yaml::parse(&Source::new("samples.yaml", include_str!("samples.yaml"))).ok()?.pop()?.node));

/// An object named `web`. It is valid unless the kind has constraints that its required fields do not show.
pub fn sample<'a>(arena: &'a Arena, kind: &'a Kind) -> Value<'a> {
    let known = SAMPLES.as_ref().and_then(|all| all.get(&kind.kind)).filter(|_| !kind.is_custom());
    let spec = kind.schema().as_object().and_then(|root| root.field("spec"));
    let body = match (known, spec) {
        (Some(known), _) => known.to_value(arena),
        (None, Some(spec)) => least(arena, kind.schema(), "").with(arena, &["spec"], least(arena, spec.schema(), "")),
        (None, None) => least(arena, kind.schema(), ""),
    };
    let body = body.with(arena, &["apiVersion"], (*kind.api_version).into());
    body.with(arena, &["kind"], (*kind.kind).into()).with(arena, &["metadata", "name"], "web".into())
}

/// What defaulting gives a field that is left out, if that is a scalar which depends on no other field.
pub fn default_of(kind: &Kind, path: &Path) -> Option<Constant> {
    let arena = &Arena::new();
    let bare = Editor { arena, schema: kind.schema() }.set(sample(arena, kind), &path.segments, Value::Null);
    let found =
        path.segments.iter().try_fold(kind.decode(arena, bare).ok()?.object, |value, segment| match segment {
            Segment::Key(key) => value.get(key),
            _ => value.items().first().copied(),
        })?;
    match found {
        _ if path.last_key() == "imagePullPolicy" => None,
        Value::Bool(value) => Some(Constant::Bool(value)),
        Value::Int(value) => Some(Constant::Int(value)),
        other => other.as_str().map(|text| Constant::Text(text.into())),
    }
}

/// The least value that a field of this schema and name can have.
pub fn least<'a>(arena: &'a Arena, schema: Schema<'a>, name: &str) -> Value<'a> {
    least_within(arena, schema, name, MAX_DEPTH)
}

fn least_within<'a>(arena: &'a Arena, schema: Schema<'a>, name: &str, depth: usize) -> Value<'a> {
    if let Some(first) = schema.choices().and_then(|all| all.iter().find(|it| !it.is_empty())) {
        return schema.default().filter(|it| it.as_str() != Some("")).unwrap_or((**first).into());
    }
    match schema.shape() {
        Shape::Object(object) => {
            // OpenAPI leaves these optional, but built-in types mean nothing without them.
            let is_needed = |field: Field<'_>| {
                let is_text = matches!(field.schema().shape(), Shape::Scalar(_));
                schema.name().is_some() && is_text && matches!(field.name(), "name" | "image" | "secretName")
            };
            let fields = object.fields().filter(|it| depth > 0 && (it.is_required() || is_needed(*it)));
            let entries: Vec<_> =
                fields.map(|it| (it.name(), least_within(arena, it.schema(), it.name(), depth - 1))).collect();
            Value::map(arena, entries)
        }
        Shape::List(list) => Value::list(arena, [least_within(arena, list.items(), name, depth)]),
        Shape::Scalar(Scalar::Bool) => Value::Bool(false),
        Shape::Scalar(Scalar::Int32 | Scalar::Int64 | Scalar::Float | Scalar::IntOrString) => Value::Int(1),
        Shape::Scalar(Scalar::Quantity) => if name == "cpu" { "1" } else { "1Gi" }.into(),
        Shape::Scalar(Scalar::Bytes) => "c2FtcGxl".into(),
        Shape::Scalar(Scalar::Time) => "2025-01-01T00:00:00Z".into(),
        Shape::Scalar(Scalar::MicroTime) => "2025-01-01T00:00:00.000000Z".into(),
        _ if name == "path" || name.ends_with("Path") => Value::string(arena, &format!("/{MADE_UP}")),
        _ if name.ends_with("IP") => "10.0.0.10".into(),
        _ => MADE_UP.into(),
    }
}

/// Edits a value at the end of a path, and makes up whatever is missing on the way.
#[derive(Clone, Copy)]
pub struct Editor<'a> {
    pub arena: &'a Arena,
    pub schema: Schema<'a>,
}

impl<'a> Editor<'a> {
    /// With the place there, and holding `value` if one is given.
    pub fn ensure(self, root: Value<'a>, path: &[Segment], value: Option<&Constant>) -> Value<'a> {
        self.edit(root, path, "", &|found| match value {
            Some(Constant::Bool(value)) => Value::Bool(*value),
            Some(Constant::Int(value)) => Value::Int(*value),
            Some(Constant::Text(text)) => Value::string(self.arena, text),
            None => found,
        })
    }

    /// Null removes a field.
    pub fn set(self, root: Value<'a>, path: &[Segment], value: Value<'a>) -> Value<'a> {
        self.edit(root, path, "", &|_| value)
    }

    fn edit(
        self,
        value: Value<'a>,
        path: &[Segment],
        name: &str,
        change: &dyn Fn(Value<'a>) -> Value<'a>,
    ) -> Value<'a> {
        let Self { arena, schema } = self;
        let value = if value.is_null() { least(arena, schema, name) } else { value };
        let Some((first, rest)) = path.split_first().filter(|_| path.len() <= 2 * MAX_DEPTH) else {
            return change(value);
        };
        let (key, index) = match (first, schema.shape()) {
            (Segment::Key(key), _) => (Some(&*arena.alloc_str(key)), 0),
            (Segment::Index(index), _) => (None, (*index as usize).min(MAX_INDEX)),
            (_, Shape::Object(object)) if object.values().is_some() => {
                (Some(value.entries().first().map_or(MADE_UP, |entry| entry.0)), 0)
            }
            (_, Shape::Object(_)) => return value,
            _ => (None, 0),
        };
        if let Some(key) = key {
            let schema = schema.as_object().and_then(|object| object.child(key)).unwrap_or(Schema::any());
            return match (Self { arena, schema }).edit(value.at(&[key]), rest, key, change) {
                Value::Null => value.without(arena, &[key]),
                inner => value.with(arena, &[key], inner),
            };
        }
        let schema = schema.as_list().map_or(Schema::any(), |list| list.items());
        let mut items = value.items().to_vec();
        items.resize_with(items.len().max(index + 1), || least(arena, schema, name));
        items[index] = Self { arena, schema }.edit(items[index], rest, name, change);
        Value::list(arena, items)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::apiserver::Bundle;
    use crate::apiserver::validation::validate;
    use crate::engine::cluster_state::ClusterState;

    #[test]
    fn the_samples_are_valid() {
        let (bundle, arena) = (Bundle::from_objects([], Default::default()).unwrap(), Arena::new());
        let named = SAMPLES.as_ref().unwrap().pairs().iter().map(|pair| &*pair.key);
        for name in named.chain(["ConfigMap", "Namespace", "NetworkPolicy", "Role", "Secret", "StorageClass"]) {
            let kind = bundle.cluster.catalog().kinds().iter().find(|kind| kind.kind == name).unwrap();
            let stored = kind.as_stored(&arena, kind.decode(&arena, sample(&arena, kind)).unwrap().object).unwrap();
            assert_eq!(validate(kind, stored, Value::Null, ""), [], "{name}");
        }
    }
}
