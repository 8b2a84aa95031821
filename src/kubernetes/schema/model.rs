//! Schemas as their users see them: small `Copy` handles.

use std::fmt;
use std::sync::LazyLock;

use super::builtin;
use super::defaults::DefaultRule;
use super::types::{ANY, Body, FieldNode, Link, LinkTarget, ListNode, Node, ObjectNode, Types};
use crate::document::value::{Map, Value};

/// The type of one place in an object.
#[derive(Clone, Copy)]
pub struct Schema<'s> {
    types: &'s Types,
    node: &'s Node,
    link: Option<&'s Link>,
}

#[derive(Clone, Copy)]
pub enum Shape<'s> {
    /// Any JSON value. Maps in it merge by key, unless the schema is atomic; lists in it are atomic.
    Any,
    Scalar(Scalar),
    Object(Object<'s>),
    List(List<'s>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scalar {
    Bool,
    Int32,
    Int64,
    Float,
    String,
    /// A string in base64.
    Bytes,
    /// The rest are all "any scalar" to server-side apply. This one is an RFC 3339 string.
    Time,
    /// An RFC 3339 string with microseconds.
    MicroTime,
    /// A custom resource's string with some other `format`.
    FormattedString,
    IntOrString,
    /// Written as a string or a number, and always read back as a string.
    Quantity,
}

/// How server-side apply merges a list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ListType {
    Atomic,
    Set,
    /// Items are matched by [`List::keys`].
    Map,
}

/// What Go's encoding makes of a built-in field that is absent or zero. Custom resources' fields are `Optional`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Presence {
    /// It stays as it is, like `privileged`.
    Optional,
    /// A zero or empty value vanishes, like `hostNetwork: false`.
    OmitZero,
    /// It is always there, like a container's `name` and `resources`.
    Always,
    /// It is null when absent, like a Role's `rules`.
    Nullable,
}

impl<'s> Schema<'s> {
    /// The schema of what no schema describes.
    pub fn any() -> Self {
        static NO_TYPES: LazyLock<Types> = LazyLock::new(Types::default);
        Self { types: &NO_TYPES, node: &ANY, link: None }
    }

    #[inline(always)]
    pub(super) fn follow(types: &'s Types, link: &'s Link) -> Self {
        let (types, node) = match &link.target {
            LinkTarget::Inline(node) => (types, node),
            LinkTarget::Local(index) => (types, types.node(*index)),
            LinkTarget::BuiltIn(index) => built_in_node(*index),
        };
        Self { types, node, link: Some(link) }
    }

    /// A built-in type by its full OpenAPI name.
    pub(super) fn built_in(name: &str) -> Option<Self> {
        Self::named(builtin::types(), name)
    }

    pub(super) fn named(types: &'s Types, name: &str) -> Option<Self> {
        Some(Self { types, node: types.node(types.index_of(name)?), link: None })
    }

    #[inline]
    pub fn shape(self) -> Shape<'s> {
        match &self.node.body {
            Body::Any => Shape::Any,
            Body::Scalar(scalar) => Shape::Scalar(*scalar),
            Body::Object(node) => Shape::Object(Object { types: self.types, node }),
            Body::List(node) => Shape::List(List { types: self.types, node }),
        }
    }

    #[inline]
    pub fn as_object(self) -> Option<Object<'s>> {
        if let Shape::Object(object) = self.shape() { Some(object) } else { None }
    }

    #[inline]
    pub fn as_list(self) -> Option<List<'s>> {
        if let Shape::List(list) = self.shape() { Some(list) } else { None }
    }

    /// The full OpenAPI name of a named type, such as `io.k8s.api.core.v1.Container`.
    pub fn name(self) -> Option<&'s str> {
        self.node.name.as_deref()
    }

    /// Whether server-side apply replaces this list, map or struct as a whole.
    #[inline]
    pub fn is_atomic(self) -> bool {
        self.link.and_then(|link| link.atomic).unwrap_or(self.node.atomic)
    }

    pub fn is_nullable(self) -> bool {
        self.node.nullable
    }

    /// Whether fields that the schema does not declare are kept, rather than pruned.
    pub fn preserves_unknown(self) -> bool {
        self.node.preserves_unknown
    }

    /// The values that OpenAPI lists for a string. The API server does not hold every built-in field to them.
    pub fn choices(self) -> Option<&'s [Box<str>]> {
        self.node.choices.as_deref()
    }

    /// The default that OpenAPI declares for this place, which stands in for an absent merge key.
    /// Most defaults of built-in kinds are not declared there.
    #[inline]
    pub fn default(self) -> Option<Value<'s>> {
        self.link?.default.as_ref().map(|default| default.value())
    }
}

#[inline(never)]
fn built_in_node(index: usize) -> (&'static Types, &'static Node) {
    (builtin::types(), builtin::types().node(index))
}

impl fmt::Debug for Schema<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Schema").field("name", &self.name()).finish_non_exhaustive()
    }
}

/// Two schemas are equal when they are uses of one definition.
impl PartialEq for Schema<'_> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.node, other.node)
    }
}

/// A struct, which has fields, or a map, which has a schema for its values.
#[derive(Clone, Copy)]
pub struct Object<'s> {
    types: &'s Types,
    node: &'s ObjectNode,
}

impl<'s> Object<'s> {
    /// In order of name.
    pub fn fields(self) -> impl ExactSizeIterator<Item = Field<'s>> + Clone {
        self.node.fields.iter().map(move |node| Field { types: self.types, node })
    }

    #[inline(always)]
    pub fn field(self, name: &str) -> Option<Field<'s>> {
        self.node.field(name).map(|node| Field { types: self.types, node })
    }

    /// The schema of a map's values.
    #[inline]
    pub fn values(self) -> Option<Schema<'s>> {
        self.node.values.as_ref().map(|link| Schema::follow(self.types, link))
    }

    /// The schema under `key`: that of the field, or else that of the map's values.
    #[inline]
    pub fn child(self, key: &str) -> Option<Schema<'s>> {
        self.field(key).map(Field::schema).or_else(|| self.values())
    }

    /// Whether server-side apply takes a key with no [`child`](Self::child), as [`Schema::any`]. It does
    /// so in a struct with no fields, and anywhere below `x-kubernetes-preserve-unknown-fields`.
    pub fn merges_unknown(self) -> bool {
        self.node.merges_unknown
    }

    /// Whether this is a custom resource, or an object embedded in one, with its own `metadata`.
    pub fn is_embedded_resource(self) -> bool {
        self.node.embedded_resource
    }

    /// The API server's defaulting of a built-in type.
    #[inline]
    pub(super) fn rules(self) -> &'s [DefaultRule] {
        &self.node.rules
    }

    #[inline]
    pub(super) fn has_defaults(self) -> bool {
        !(self.node.filled.is_empty() && self.node.rules.is_empty())
    }

    /// Whether `map` has a value for every field that a plain default would fill.
    #[inline]
    pub(super) fn is_filled(self, map: Map<'_>) -> bool {
        let mut missing = self.node.defaulted_names.as_slice();
        for (key, value) in map.entries() {
            match missing {
                [] => break,
                [name, rest @ ..] if Map::is_same_key(key, name) && !value.is_null() => missing = rest,
                _ => {}
            }
        }
        missing.is_empty()
    }

    /// The fields that get a value when they are absent.
    #[inline]
    pub(super) fn filled_fields(self) -> impl Iterator<Item = Field<'s>> {
        let nodes = self.node.filled.iter().filter_map(|index| self.node.fields.get(*index));
        nodes.map(move |node| Field { types: self.types, node })
    }
}

#[derive(Clone, Copy)]
pub struct Field<'s> {
    types: &'s Types,
    node: &'s FieldNode,
}

impl<'s> Field<'s> {
    #[inline]
    pub fn name(self) -> &'s str {
        &self.node.name
    }

    #[inline]
    pub fn schema(self) -> Schema<'s> {
        Schema::follow(self.types, &self.node.link)
    }

    /// Whether the API's own validation demands it. That runs after mutation and before validating policies.
    pub fn is_required(self) -> bool {
        self.node.required
    }

    #[inline]
    pub fn presence(self) -> Presence {
        self.node.presence
    }
}

#[derive(Clone, Copy)]
pub struct List<'s> {
    types: &'s Types,
    node: &'s ListNode,
}

impl<'s> List<'s> {
    #[inline]
    pub fn items(self) -> Schema<'s> {
        Schema::follow(self.types, &self.node.items)
    }

    #[inline]
    pub fn list_type(self) -> ListType {
        self.node.list_type
    }

    /// The fields that identify an item of a [`ListType::Map`], in the order declared.
    #[inline]
    pub fn keys(self) -> &'s [Box<str>] {
        &self.node.keys
    }
}
