//! Values at run time. They are small and `Copy`, and read documents in place.

mod collections;
pub mod compare;
mod display;
mod document;
pub mod opaque;
mod resolved;
pub mod time;
mod unordered;

pub use collections::{Key, List, Map};
pub use display::Plain;
use opaque::Opaque;
use time::Timestamp;
pub use unordered::Unordered;

use super::meter::{EvalError, Meter};
use crate::document::value::{self, Value};

pub type Outcome<'a> = Result<Val<'a>, EvalError<'a>>;

/// A CEL value. It displays as a CEL literal.
#[derive(Clone, Copy, Debug, Default)]
// As for `Value`, a whole word for the tag makes copies faster. Its variants come first, so that they keep their tags.
#[repr(u64)]
pub enum Val<'a> {
    #[default]
    Null,
    Bool(bool),
    Int(i64),
    Double(f64),
    String(&'a str),
    DataList(&'a [Value<'a>]),
    DataMap(value::Map<'a>),
    Uint(u64),
    Bytes(&'a [u8]),
    /// In nanoseconds.
    Duration(i64),
    Timestamp(Timestamp),
    List(&'a [Val<'a>]),
    /// The result of `+`. The API server does not check the names of the objects in it.
    JoinedList(&'a [Val<'a>]),
    /// Sorted by [`Key`].
    Map(&'a [(Val<'a>, Val<'a>)]),
    /// `Object.…{}` or `JSONPatch{}`.
    Object(&'a Object<'a>),
    Optional(Option<&'a Val<'a>>),
    Type(&'a str),
    Opaque(&'a Opaque<'a>),
    /// `variables` itself.
    Variables,
    Unordered(&'a Unordered<'a>),
}

#[derive(Clone, Copy, Debug)]
pub struct Object<'a> {
    pub type_name: &'a str,
    /// Sorted by name.
    pub fields: &'a [(&'a str, Val<'a>)],
}

impl<'a> Object<'a> {
    pub fn get(&self, name: &str) -> Option<Val<'a>> {
        self.fields.iter().find(|field| field.0 == name).map(|field| field.1)
    }
}

impl<'a> From<Value<'a>> for Val<'a> {
    #[inline]
    fn from(value: Value<'a>) -> Self {
        match value {
            Value::Null => Self::Null,
            Value::Bool(value) => Self::Bool(value),
            Value::Int(value) => Self::Int(value),
            Value::Float(value) => Self::Double(value),
            Value::String(text) => Self::String(text),
            Value::List(items) => Self::DataList(items),
            Value::Map(map) => Self::DataMap(map),
        }
    }
}

impl<'a> Val<'a> {
    pub(super) const NONE: Self = Self::Optional(None);

    #[inline]
    pub(super) fn optional(meter: &mut Meter<'a>, value: Option<Self>) -> Outcome<'a> {
        Ok(Self::Optional(value.map(|value| meter.keep(value)).transpose()?))
    }

    pub(super) fn opaque(meter: &mut Meter<'a>, value: Opaque<'a>) -> Outcome<'a> {
        meter.keep(value).map(Self::Opaque)
    }

    /// A list of `items`, which are counted against the memory limit as they come.
    pub(super) fn collect(meter: &mut Meter<'a>, items: impl Iterator<Item = Self>) -> Outcome<'a> {
        let known = items.size_hint().0;
        let mut list = value::ArenaVec::with_capacity_in(known, meter.room_for::<Self>(known)?);
        for item in items {
            if list.len() == list.capacity() {
                meter.room_for::<Self>(list.len().max(2) * 2)?;
            }
            list.push(item);
        }
        Ok(Self::List(list.into_bump_slice()))
    }

    #[inline]
    pub fn as_bool(self) -> Option<bool> {
        if let Self::Bool(value) = self { Some(value) } else { None }
    }

    #[inline]
    pub fn as_str(self) -> Option<&'a str> {
        if let Self::String(text) = self { Some(text) } else { None }
    }

    #[inline]
    pub(super) fn as_list(self) -> Option<List<'a>> {
        match self {
            Self::List(items) | Self::JoinedList(items) => Some(List::Built(items)),
            Self::DataList(items) => Some(List::Data(items)),
            Self::Unordered(list) => Some(List::Built(list.items)),
            _ => None,
        }
    }

    #[inline]
    pub(super) fn as_map(self) -> Option<Map<'a>> {
        match self {
            Self::Map(entries) => Some(Map::Built(entries)),
            Self::DataMap(map) => Some(Map::Data(map)),
            _ => None,
        }
    }

    /// What `type()` gives.
    pub fn type_name(self) -> &'a str {
        match self {
            Self::Null => "null_type",
            Self::Bool(_) => "bool",
            Self::Int(_) => "int",
            Self::Uint(_) => "uint",
            Self::Double(_) => "double",
            Self::String(_) => "string",
            Self::Bytes(_) => "bytes",
            Self::Duration(_) => "google.protobuf.Duration",
            Self::Timestamp(_) => "google.protobuf.Timestamp",
            Self::List(_) | Self::JoinedList(_) | Self::DataList(_) | Self::Unordered(_) => "list",
            Self::Map(_) | Self::DataMap(_) => "map",
            Self::Object(object) => object.type_name,
            Self::Optional(_) => "optional_type",
            Self::Type(_) => "type",
            Self::Opaque(opaque) => opaque.type_name(),
            Self::Variables => "kubernetes.variables",
        }
    }

    /// The API server's own name for the value's representation, which a few messages show.
    pub(super) fn go_type(self) -> &'static str {
        match self {
            Self::Null => "types.Null",
            Self::Bool(_) => "types.Bool",
            Self::Int(_) => "types.Int",
            Self::Uint(_) => "types.Uint",
            Self::Double(_) => "types.Double",
            Self::String(_) => "types.String",
            Self::Bytes(_) => "types.Bytes",
            Self::Duration(_) => "types.Duration",
            Self::Timestamp(_) => "types.Timestamp",
            Self::List(_) | Self::DataList(_) | Self::Unordered(_) => "*types.baseList",
            Self::JoinedList(_) => "*types.concatList",
            Self::Map(_) | Self::DataMap(_) => "*types.baseMap",
            Self::Object(_) => "*dynamic.ObjectVal",
            Self::Optional(_) => "*types.Optional",
            Self::Type(_) => "*types.Type",
            Self::Opaque(opaque) => opaque.go_type(),
            Self::Variables => "*lazy.MapValue",
        }
    }

    /// Its name for the plain Go value inside.
    pub(super) fn go_native_type(self) -> &'static str {
        match self {
            Self::Null => "structpb.NullValue",
            Self::Bool(_) => "bool",
            Self::Int(_) => "int64",
            Self::Uint(_) => "uint64",
            Self::Double(_) => "float64",
            Self::String(_) => "string",
            Self::Bytes(_) => "[]uint8",
            Self::Duration(_) => "time.Duration",
            Self::Timestamp(_) => "time.Time",
            Self::List(_) => "[]ref.Val",
            Self::JoinedList(_) | Self::DataList(_) => "[]interface {}",
            Self::Map(_) => "map[ref.Val]ref.Val",
            Self::DataMap(_) | Self::Object(_) => "map[string]interface {}",
            Self::Opaque(Opaque::Quantity(_)) => "*resource.Quantity",
            other => other.go_type(),
        }
    }

    /// What `size()` gives: code points, bytes, items or entries.
    #[inline]
    pub(super) fn size(self) -> Option<usize> {
        match self {
            Self::String(text) => Some(if text.is_ascii() { text.len() } else { text.chars().count() }),
            Self::Bytes(bytes) => Some(bytes.len()),
            Self::List(items) | Self::JoinedList(items) => Some(items.len()),
            Self::DataList(items) => Some(items.len()),
            Self::Unordered(list) => Some(list.items.len()),
            Self::Map(entries) => Some(entries.len()),
            Self::DataMap(map) => Some(map.len()),
            _ => None,
        }
    }

    /// The work of one pass over a string or bytes; none for other values.
    #[inline]
    pub(super) fn scan_work(self) -> usize {
        match self {
            Self::String(text) => text.len() / 32,
            Self::Bytes(bytes) => bytes.len() / 32,
            _ => 0,
        }
    }
}
