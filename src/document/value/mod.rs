//! The document tree that every stage reads and writes.
//!
//! A [`Value`] is a small `Copy` handle into an [`Arena`], which is freed at once when a request ends.
//! Nothing is changed in place: an edit makes new nodes along its path and shares the rest. So
//! [`Value::same`] can tell in constant time that a subtree was not touched.

mod document;
mod draft;
pub mod json;
mod map;
pub mod names;
mod pairs;
pub mod selector;
mod splice;

use std::fmt;
use std::mem::discriminant;

pub use document::Document;
pub use draft::{Draft, DraftMap};
pub use map::{Entry, Map, MapBuilder};
pub use splice::Splice;

pub type Arena = bumpalo::Bump;
/// A growable vector in an [`Arena`]; `into_bump_slice` freezes it.
pub type ArenaVec<'a, T> = bumpalo::collections::Vec<'a, T>;

/// The deepest nesting that any reader or edit lets through, so that recursion over a value is bounded.
pub const MAX_DEPTH: usize = 512;

/// A JSON value. As in Kubernetes, `1` is an `Int` and `1.0` a `Float`, and the two are not equal.
#[derive(Clone, Copy, Default)]
// With a tag of one byte, copies are misaligned and stall the processor.
#[repr(u64)]
pub enum Value<'a> {
    #[default]
    Null,
    Bool(bool),
    Int(i64),
    Float(f64),
    String(&'a str),
    List(&'a [Value<'a>]),
    Map(Map<'a>),
}

impl<'a> Value<'a> {
    pub const EMPTY_MAP: Value<'static> = Value::Map(Map::EMPTY);

    /// A string value that owns a copy of `text`.
    pub fn string(arena: &'a Arena, text: &str) -> Self {
        Self::String(arena.alloc_str(text))
    }

    pub fn list(arena: &'a Arena, items: impl IntoIterator<Item = Self>) -> Self {
        Self::List(ArenaVec::from_iter_in(items, arena).into_bump_slice())
    }

    /// A map of entries in any order. Of equal keys the last wins.
    pub fn map(arena: &'a Arena, entries: impl IntoIterator<Item = Entry<'a>>) -> Self {
        Self::Map(Map::from_unsorted(ArenaVec::from_iter_in(entries, arena).into_bump_slice_mut()))
    }

    /// The value under `key`, if this is a map that has it.
    #[inline(always)]
    pub fn get(self, key: &str) -> Option<Self> {
        self.as_map()?.get(key)
    }

    /// The value at a path of keys; null if there is none.
    #[inline(always)]
    pub fn at(self, path: &[&str]) -> Self {
        let mut value = &self;
        for key in path {
            value = value.as_map().and_then(|map| map.find(key)).unwrap_or(&Value::Null);
        }
        *value
    }

    /// The string at a path of keys; empty if there is none, which is how Kubernetes reads absence.
    #[inline]
    pub fn text_at(self, path: &[&str]) -> &'a str {
        self.at(path).as_str().unwrap_or_default()
    }

    /// A list's items; none for any other value.
    #[inline]
    pub fn items(self) -> &'a [Self] {
        self.as_list().unwrap_or_default()
    }

    /// A map's entries, in key order; none for any other value.
    #[inline]
    pub fn entries(self) -> &'a [Entry<'a>] {
        self.as_map().unwrap_or_default().entries()
    }

    /// The strings in a list.
    pub fn strings(self) -> impl Iterator<Item = &'a str> + Clone {
        self.items().iter().filter_map(|item| item.as_str())
    }

    #[inline]
    pub fn is_null(self) -> bool {
        matches!(self, Self::Null)
    }

    #[inline]
    pub fn as_bool(self) -> Option<bool> {
        if let Self::Bool(value) = self { Some(value) } else { None }
    }

    #[inline]
    pub fn as_int(self) -> Option<i64> {
        if let Self::Int(value) = self { Some(value) } else { None }
    }

    #[inline]
    pub fn as_str(self) -> Option<&'a str> {
        if let Self::String(text) = self { Some(text) } else { None }
    }

    #[inline]
    pub fn as_list(self) -> Option<&'a [Self]> {
        if let Self::List(items) = self { Some(items) } else { None }
    }

    #[inline]
    pub fn as_map(self) -> Option<Map<'a>> {
        if let Self::Map(map) = self { Some(map) } else { None }
    }

    /// The name of the JSON type, for messages.
    pub fn type_name(self) -> &'static str {
        match self {
            Self::Null => "null",
            Self::Bool(_) => "boolean",
            Self::Int(_) | Self::Float(_) => "number",
            Self::String(_) => "string",
            Self::List(_) => "array",
            Self::Map(_) => "object",
        }
    }

    /// Whether the two are one and the same node, in constant time. It implies equality, but equal
    /// values need not be the same.
    #[inline]
    pub fn same(self, other: Value<'_>) -> bool {
        discriminant(&self) == discriminant(&other)
            && match self.span().zip(other.span()) {
                Some(((a, length), (b, other_length))) => length == other_length && (a == b || length == 0),
                None => same_scalar(self, other),
            }
    }

    /// The address and the length of a string, a list or a map.
    #[inline]
    fn span(self) -> Option<(usize, usize)> {
        match self {
            Self::String(text) => Some((text.as_ptr().addr(), text.len())),
            Self::List(items) => Some((items.as_ptr().addr(), items.len())),
            Self::Map(map) => Some((map.entries().as_ptr().addr(), map.len())),
            _ => None,
        }
    }

    /// A copy with `value` at a path of keys. Whatever is not a map along the way becomes one.
    pub fn with(self, arena: &'a Arena, path: &[&'a str], value: Self) -> Self {
        let Some((&key, rest)) = path.split_first() else { return value };
        let map = self.as_map().unwrap_or_default();
        Self::Map(map.with(arena, key, map.get(key).unwrap_or_default().with(arena, rest, value)))
    }

    /// A copy without the value at a path of keys; itself if there is none.
    pub fn without(self, arena: &'a Arena, path: &[&'a str]) -> Self {
        match (self, path) {
            (Self::Map(map), [key]) => Self::Map(map.without(arena, key)),
            (Self::Map(map), [key, rest @ ..]) => match map.get(key) {
                Some(child) => Self::Map(map.with(arena, key, child.without(arena, rest))),
                None => self,
            },
            _ => self,
        }
    }

    /// A deep copy that borrows nothing from the original.
    pub fn copy_into<'b>(self, arena: &'b Arena) -> Value<'b> {
        match self {
            Self::Null => Value::Null,
            Self::Bool(value) => Value::Bool(value),
            Self::Int(value) => Value::Int(value),
            Self::Float(value) => Value::Float(value),
            Self::String(text) => Value::string(arena, text),
            Self::List(items) => Value::List(arena.alloc_slice_fill_iter(items.iter().map(|v| v.copy_into(arena)))),
            Self::Map(map) => {
                let entries = map.iter().map(|(key, value)| (&*arena.alloc_str(key), value.copy_into(arena)));
                Value::Map(Map::from_sorted(arena.alloc_slice_fill_iter(entries)))
            }
        }
    }
}

#[inline]
fn same_scalar(a: Value<'_>, b: Value<'_>) -> bool {
    match (a, b) {
        (Value::Null, Value::Null) => true,
        (Value::Bool(a), Value::Bool(b)) => a == b,
        (Value::Int(a), Value::Int(b)) => a == b,
        (Value::Float(a), Value::Float(b)) => a.to_bits() == b.to_bits(),
        _ => false,
    }
}

impl<'b> PartialEq<Value<'b>> for Value<'_> {
    #[inline]
    fn eq(&self, other: &Value<'b>) -> bool {
        match (*self, *other) {
            (Value::String(a), Value::String(b)) => Map::is_same_key(a, b),
            _ => self.same(*other) || has_equal_contents(self, other),
        }
    }
}

fn has_equal_contents(a: &Value<'_>, b: &Value<'_>) -> bool {
    match (*a, *b) {
        (Value::Float(a), Value::Float(b)) => a == b,
        (Value::List(a), Value::List(b)) => a == b,
        (Value::Map(a), Value::Map(b)) if a.len() == b.len() => {
            let shared = pairs::shared_run(a.entries(), b.entries());
            let mut rest = a.entries()[shared..].iter().zip(&b.entries()[shared..]);
            rest.all(|(a, b)| Map::is_same_key(a.0, b.0) && a.1 == b.1)
        }
        _ => false,
    }
}

/// Compact JSON.
impl fmt::Display for Value<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&json::to_string(*self))
    }
}

impl fmt::Debug for Value<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl From<bool> for Value<'_> {
    fn from(value: bool) -> Self {
        Self::Bool(value)
    }
}

impl From<i64> for Value<'_> {
    fn from(value: i64) -> Self {
        Self::Int(value)
    }
}

impl<'a> From<&'a str> for Value<'a> {
    fn from(text: &'a str) -> Self {
        Self::String(text)
    }
}

impl<'a> From<Map<'a>> for Value<'a> {
    fn from(map: Map<'a>) -> Self {
        Self::Map(map)
    }
}

#[cfg(test)]
pub mod testing;

#[cfg(test)]
mod tests {
    use super::testing::parse;
    use super::*;

    #[test]
    fn an_edit_shares_what_it_did_not_touch() {
        let arena = Arena::new();
        let before = parse(&arena, r#"{"a": {"x": 1}, "b": {"y": [2]}}"#);
        let after = before.with(&arena, &["a", "new", "z"], true.into());
        assert_eq!(after, parse(&arena, r#"{"a": {"x": 1, "new": {"z": true}}, "b": {"y": [2]}}"#));
        assert!(after.at(&["b"]).same(before.at(&["b"])));
        assert_eq!(after.without(&arena, &["a", "new"]), before);
    }

    #[test]
    fn an_edit_that_changes_nothing_gives_the_same_node() {
        let arena = Arena::new();
        let value = parse(&arena, r#"{"a": {"x": 1}}"#);
        assert!(value.with(&arena, &["a", "x"], 1.into()).same(value));
        assert!(value.without(&arena, &["a", "absent"]).same(value));
    }

    #[test]
    fn a_copy_is_equal_but_not_the_same() {
        let arena = Arena::new();
        let value = parse(&arena, r#"{"a": ["x", 1.5, null]}"#);
        let copy = value.copy_into(&arena);
        assert!(copy == value && !copy.same(value));
    }
}
