//! What a policy reads and writes when it handles one sort of request.

use std::fmt;
use std::rc::Rc;

use super::Spot;
use crate::cel::Input;
use crate::lint::requests::Request;

pub struct Footprint<'s> {
    pub request: Request<'s>,
    /// Only the deepest places: a read of `spec.replicas` does not list `spec`.
    pub reads: Vec<Read<'s>>,
    /// Likewise, and without those that only keep what is there.
    pub writes: Vec<Write<'s>>,
}

pub struct Read<'s> {
    pub path: Path,
    pub spot: Spot<'s>,
    /// Whether a match condition reads it.
    pub decides_match: bool,
    /// Whether any other expression does.
    pub is_used: bool,
}

pub struct Write<'s> {
    pub path: Path,
    pub spot: Spot<'s>,
    /// The value as it would be written in CEL, if it is a constant.
    pub constant: Option<Rc<str>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Path {
    pub input: Input,
    pub segments: Vec<Segment>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Segment {
    Key(Rc<str>),
    Index(i64),
    /// Any item or entry.
    Any,
    /// A new item, with its merge key if that is constant.
    Added(Option<Rc<str>>),
}

impl Path {
    /// The names in it, without the items of lists.
    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.segments.iter().filter_map(|segment| if let Segment::Key(key) = segment { Some(&**key) } else { None })
    }

    /// Whether it is in `object`, at or below these keys.
    pub fn is_under(&self, keys: &[&str]) -> bool {
        self.input == Input::Object && self.keys().take(keys.len()).eq(keys.iter().copied())
    }

    /// As a JSON Pointer, with `*` for what is not constant.
    pub fn pointer(&self) -> String {
        let mut pointer = String::new();
        for segment in &self.segments {
            match segment {
                Segment::Key(key) => crate::kubernetes::patch::pointer::push(&mut pointer, key),
                Segment::Index(index) => pointer.push_str(&format!("/{index}")),
                Segment::Any | Segment::Added(_) => pointer.push_str("/*"),
            }
        }
        pointer
    }
}

/// As CEL would name it, with `[*]` for what is not constant.
impl fmt::Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self.input {
            Input::OldObject => "oldObject",
            Input::Params => "params",
            Input::Request => "request",
            Input::NamespaceObject => "namespaceObject",
            _ => "object",
        })?;
        self.segments.iter().try_for_each(|segment| match segment {
            Segment::Key(key) if is_identifier(key) => write!(f, ".{key}"),
            Segment::Key(key) => write!(f, "[{key:?}]"),
            Segment::Index(index) => write!(f, "[{index}]"),
            Segment::Any | Segment::Added(_) => f.write_str("[*]"),
        })
    }
}

pub fn is_identifier(key: &str) -> bool {
    key.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && key.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}
