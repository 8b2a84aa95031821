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
    /// The validations that can be true, and those that can be false, by their position among the expressions.
    pub passing: Vec<usize>,
    pub refusing: Vec<usize>,
    /// Tests for the presence of a field that defaulting fills.
    pub defaulted: Vec<(Path, Spot<'s>)>,
    /// Between them, these reach the writes.
    pub witnesses: Vec<Witness>,
}

impl Footprint<'_> {
    /// Whether it reads anything at or below these keys.
    pub fn reads_under(&self, input: Input, keys: &[&str]) -> bool {
        self.reads.iter().any(|read| read.path.starts_with(input, keys))
    }
}

/// What a request should hold for a mutation to act on it: places, each with its value if that matters.
pub type Witness = Vec<(Path, Option<Constant>)>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Constant {
    Bool(bool),
    Int(i64),
    Text(Rc<str>),
}

/// As it would be written in CEL.
impl fmt::Display for Constant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool(value) => value.fmt(f),
            Self::Int(value) => value.fmt(f),
            Self::Text(text) => write!(f, "{text:?}"),
        }
    }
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
    pub constant: Option<Constant>,
    /// Where the value is written. None for a removal.
    pub value: Option<Spot<'s>>,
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
        self.starts_with(Input::Object, keys)
    }

    pub fn starts_with(&self, input: Input, keys: &[&str]) -> bool {
        self.input == input && self.keys().take(keys.len()).eq(keys.iter().copied())
    }

    pub fn is(&self, input: Input, keys: &[&str]) -> bool {
        self.input == input && self.keys().eq(keys.iter().copied())
    }

    pub fn last_key(&self) -> &str {
        self.keys().last().unwrap_or_default()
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
