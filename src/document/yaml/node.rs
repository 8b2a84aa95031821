//! A parsed document that remembers where each part was written.

use crate::document::diagnostic::Span;
use crate::document::value::{Arena, Value};

#[derive(Clone, Debug)]
pub struct Node {
    pub kind: NodeKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum NodeKind {
    Null,
    Bool(bool),
    Int(i64),
    Float(f64),
    String(String, ScalarStyle),
    List(Vec<Node>),
    /// Keys are unique: merge keys and duplicates are already resolved.
    Map(Vec<Pair>),
}

#[derive(Clone, Debug)]
pub struct Pair {
    pub key: String,
    pub key_span: Span,
    pub value: Node,
}

/// How a string was written, which decides how its offsets map back to the file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ScalarStyle {
    Plain,
    SingleQuoted,
    DoubleQuoted,
    Literal,
    Folded,
}

impl Node {
    /// The value under `key`, if this is a map that has it.
    pub fn get(&self, key: &str) -> Option<&Node> {
        self.pairs().iter().find(|pair| pair.key == key).map(|pair| &pair.value)
    }

    /// The string at a path of keys; empty if there is none.
    pub fn text_at(&self, path: &[&str]) -> &str {
        path.iter().try_fold(self, |node, key| node.get(key)).and_then(Node::as_str).unwrap_or_default()
    }

    pub fn as_str(&self) -> Option<&str> {
        if let NodeKind::String(text, _) = &self.kind { Some(text) } else { None }
    }

    /// A list's items; none for any other node.
    pub fn items(&self) -> &[Node] {
        if let NodeKind::List(items) = &self.kind { items } else { &[] }
    }

    /// A map's pairs, as written; none for any other node.
    pub fn pairs(&self) -> &[Pair] {
        if let NodeKind::Map(pairs) = &self.kind { pairs } else { &[] }
    }

    pub fn is_null(&self) -> bool {
        matches!(self.kind, NodeKind::Null)
    }

    /// A copy without spans.
    pub fn to_value<'a>(&self, arena: &'a Arena) -> Value<'a> {
        match &self.kind {
            NodeKind::Null => Value::Null,
            NodeKind::Bool(value) => Value::Bool(*value),
            NodeKind::Int(value) => Value::Int(*value),
            NodeKind::Float(value) => Value::Float(*value),
            NodeKind::String(text, _) => Value::string(arena, text),
            NodeKind::List(items) => Value::list(arena, items.iter().map(|item| item.to_value(arena))),
            NodeKind::Map(pairs) => {
                Value::map(arena, pairs.iter().map(|pair| (&*arena.alloc_str(&pair.key), pair.value.to_value(arena))))
            }
        }
    }
}
