//! How schemas are stored: a table of named types, which may refer to each other in cycles.

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use super::defaults::DefaultRule;
use super::{ListType, Presence, Scalar, builtin};
use crate::document::value::{Document, Map};
use crate::kubernetes::release::Emulation;

/// Named types, sorted by name.
#[derive(Default)]
pub struct Types {
    named: Vec<Named>,
    pub provenance: Provenance,
    /// Decides the defaulting of built-in types.
    pub emulation: Emulation,
}

#[derive(Default)]
pub enum Provenance {
    #[default]
    Definition,
    Embedded,
    /// A cluster's OpenAPI, with the embedded types that say what it does not.
    Cluster(Arc<Types>),
}

pub struct Named {
    pub name: Cow<'static, str>,
    /// The OpenAPI text of a built-in type in the base release, which is read on first use.
    pub source: &'static str,
    pub node: OnceLock<Node>,
}

impl Types {
    /// Of two with one name, the first is kept.
    pub fn new(mut named: Vec<Named>, provenance: Provenance, emulation: Emulation) -> Self {
        named.sort_by(|a, b| a.name.cmp(&b.name));
        named.dedup_by(|a, b| a.name == b.name);
        Self { named, provenance, emulation }
    }

    pub fn index_of(&self, name: &str) -> Option<usize> {
        self.named.binary_search_by(|named| (*named.name).cmp(name)).ok()
    }

    pub fn get(&self, index: usize) -> Option<&Named> {
        self.named.get(index)
    }

    #[inline]
    pub fn node(&self, index: usize) -> &Node {
        self.get(index).map_or(&ANY, |named| named.node.get_or_init(|| builtin::read_type(self, named)))
    }
}

pub static ANY: Node = Node::new(Body::Any);

pub struct Node {
    pub body: Body,
    /// The full OpenAPI name of a named type.
    pub name: Option<Box<str>>,
    pub atomic: bool,
    pub nullable: bool,
    pub preserves_unknown: bool,
    /// The `enum` of a string.
    pub choices: Option<Box<[Box<str>]>>,
}

impl Node {
    pub const fn new(body: Body) -> Self {
        Self { body, name: None, atomic: false, nullable: false, preserves_unknown: false, choices: None }
    }
}

pub enum Body {
    Any,
    Scalar(Scalar),
    Object(Box<ObjectNode>),
    List(Box<ListNode>),
}

pub struct ObjectNode {
    /// Sorted by name.
    pub fields: Vec<FieldNode>,
    pub hints: Hints,
    /// The indices of the fields that get a value when they are absent.
    pub filled: Vec<usize>,
    pub rules: Box<[DefaultRule]>,
    /// The names of the filled fields and of those that plain rules fill, sorted.
    pub defaulted_names: Vec<Box<str>>,
    pub values: Option<Link>,
    pub embedded_resource: bool,
    pub merges_unknown: bool,
}

impl ObjectNode {
    #[inline(always)]
    pub fn field(&self, name: &str) -> Option<&FieldNode> {
        let hinted = self.fields.get(usize::from(self.hints.0[Hints::slot(name)]));
        hinted.filter(|field| Map::is_same_key(&field.name, name)).or_else(|| self.search(name))
    }

    #[inline(never)]
    fn search(&self, name: &str) -> Option<&FieldNode> {
        self.fields.get(self.fields.binary_search_by(|field| Map::order(&field.name, name)).ok()?)
    }
}

/// Where a field most likely is, by a cheap hash of its name. A wrong guess only costs a search.
pub struct Hints([u8; 256]);

impl Hints {
    pub fn of(fields: &[FieldNode]) -> Self {
        let mut hints = [0; 256];
        fields.iter().zip(0..=u8::MAX).for_each(|(field, index)| hints[Self::slot(&field.name)] = index);
        Self(hints)
    }

    #[inline]
    fn slot(name: &str) -> usize {
        let [first, .., last] = *name.as_bytes() else { return 0 };
        (usize::from(first) * 9 + usize::from(last) * 32 + name.len()) % 256
    }
}

pub struct FieldNode {
    pub name: Box<str>,
    pub link: Link,
    pub required: bool,
    pub presence: Presence,
}

pub struct ListNode {
    pub items: Link,
    pub list_type: ListType,
    pub keys: Vec<Box<str>>,
}

/// A use of a type, with what only that use says about it.
pub struct Link {
    pub target: LinkTarget,
    pub atomic: Option<bool>,
    pub default: Option<Box<Document>>,
}

pub enum LinkTarget {
    Inline(Node),
    /// An index into the table that holds the link.
    Local(usize),
    BuiltIn(usize),
}

impl From<LinkTarget> for Link {
    fn from(target: LinkTarget) -> Self {
        Self { target, atomic: None, default: None }
    }
}
