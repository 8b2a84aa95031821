//! A custom resource as its CRD's rules see it: typed by the schema, with field names escaped for CEL.
//!
//! Follows `escaping.go`, `common/schemas.go` and `common/valuesunstructured.go` in
//! `staging/src/k8s.io/apiserver/pkg/cel` of Kubernetes v1.34.

use std::cell::RefCell;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use super::formats;
use super::node::{ListKind, Node};
use crate::cel::{RESERVED_WORDS, Timestamp, Type, TypeProvider, Unordered, Val, with_stack};
use crate::document::value::{Arena, ArenaVec, Map, Value};

const ESCAPES: [(&str, &str); 4] = [("__", "__underscores__"), (".", "__dot__"), ("-", "__dash__"), ("/", "__slash__")];

/// The name by which a rule reads a property, if that is not its own. A reserved word goes by both.
fn escaped(name: &str) -> Option<String> {
    if RESERVED_WORDS.contains(&name) {
        return Some(format!("__{name}__"));
    }
    let escape = || ESCAPES.iter().fold(name.to_owned(), |name, (from, to)| name.replace(from, to));
    (name.contains(['.', '-', '/']) || name.contains("__")).then(escape)
}

/// The object types that the checker has met so far. Each is named after its position.
#[derive(Default)]
pub struct Types<'n>(RefCell<Vec<&'n Node>>);

impl<'n> Types<'n> {
    pub fn of(&self, node: &'n Node) -> Type {
        let inner = |node: &'n Node| with_stack(|| self.of(node));
        match (&*node.type_name, format(node), &node.items, &node.values) {
            ("array", _, Some(items), _) => Type::list(inner(items)),
            ("object", _, _, Some(values)) if !node.is_resource => Type::map(Type::String, inner(values)),
            ("object", ..) => {
                let mut known = self.0.borrow_mut();
                let position = known.iter().position(|known| std::ptr::eq(*known, node)).unwrap_or_else(|| {
                    known.push(node);
                    known.len() - 1
                });
                Type::named(&format!("selfType{position}"))
            }
            ("string", "byte", ..) => Type::Bytes,
            ("string", "duration", ..) => Type::Duration,
            ("string", "date" | "date-time", ..) => Type::Timestamp,
            ("string", ..) => Type::String,
            ("boolean", ..) => Type::Bool,
            ("integer", ..) => Type::Int,
            ("number", ..) => Type::Double,
            _ => Type::Dyn,
        }
    }

    fn node(&self, type_name: &str) -> Option<&'n Node> {
        self.0.borrow().get(type_name.strip_prefix("selfType")?.parse::<usize>().ok()?).copied()
    }
}

impl TypeProvider for Types<'_> {
    fn knows(&self, type_name: &str) -> bool {
        self.node(type_name).is_some()
    }

    fn field(&self, type_name: &str, field: &str) -> Option<Type> {
        let node = self.node(type_name)?;
        match field {
            "apiVersion" | "kind" if node.is_resource => Some(Type::String),
            "metadata" if node.is_resource => Some(Type::Dyn),
            _ => {
                let by_escape = || node.properties.iter().find(|(name, _)| escaped(name).as_deref() == Some(field));
                node.property(field).or_else(|| Some(&by_escape()?.1)).map(|property| self.of(property))
            }
        }
    }
}

fn format(node: &Node) -> &str {
    node.format.as_ref().map_or("", |(name, _)| name)
}

/// A value that does not fit its schema stays as it is, and fails the rule that uses it.
pub fn typed<'a>(arena: &'a Arena, node: &'a Node, value: Value<'a>) -> Val<'a> {
    match value {
        Value::Int(whole) if &*node.type_name == "number" => Val::Double(whole as f64),
        Value::String(text) if &*node.type_name == "string" => formatted(arena, node, text).unwrap_or(value.into()),
        Value::List(items) => with_stack(|| list(arena, node, items)),
        Value::Map(map) => with_stack(|| object(arena, node, map)),
        _ => value.into(),
    }
}

fn formatted<'a>(arena: &'a Arena, node: &Node, text: &str) -> Option<Val<'a>> {
    match format(node) {
        "byte" => Some(Val::Bytes(arena.alloc_slice_copy(&BASE64_STANDARD.decode(text).ok()?))),
        "duration" => formats::duration(text).map(Val::Duration),
        "date" => Timestamp::parse(&format!("{text}T00:00:00Z")).ok().map(Val::Timestamp),
        "date-time" => Timestamp::parse(text).ok().map(Val::Timestamp),
        _ => None,
    }
}

fn list<'a>(arena: &'a Arena, node: &'a Node, items: &'a [Value<'a>]) -> Val<'a> {
    let Some(schema) = node.items.as_deref() else { return Val::DataList(items) };
    let items = &*arena.alloc_slice_fill_iter(items.iter().map(|&item| typed(arena, schema, item)));
    let keys: &[&str] = match &node.list {
        ListKind::Map(keys) => arena.alloc_slice_fill_iter(keys.iter().map(|key| &**key)),
        ListKind::Set if !matches!(&*schema.type_name, "array" | "object") => &[],
        _ => return Val::List(items),
    };
    Val::Unordered(arena.alloc(Unordered { items, keys }))
}

fn object<'a>(arena: &'a Arena, node: &'a Node, map: Map<'a>) -> Val<'a> {
    if node.properties.is_empty() && node.values.is_none() {
        return Val::DataMap(map);
    }
    let mut entries = ArenaVec::with_capacity_in(map.len(), arena);
    for (key, value) in map.iter() {
        let property = node.property(key);
        // A property that is null counts as absent.
        if property.is_some() && value.is_null() {
            continue;
        }
        let value = node.child(key).map_or(value.into(), |child| typed(arena, child, value));
        entries.push((Val::String(key), value));
        entries.extend(property.and_then(|_| escaped(key)).map(|name| (Val::String(arena.alloc_str(&name)), value)));
    }
    entries.sort_by(|a, b| Map::order(a.0.as_str().unwrap_or_default(), b.0.as_str().unwrap_or_default()));
    Val::Map(entries.into_bump_slice())
}
