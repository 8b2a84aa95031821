//! One view of lists, and one of maps, whether an expression built them or a document holds them.

use std::cmp::Ordering;

use super::Val;
use super::compare::{exact_int, exact_uint};
use super::opaque::Opaque;
use crate::cel::meter::EvalError;
use crate::document::value::{self, Value};

#[derive(Clone, Copy)]
pub enum List<'a> {
    Built(&'a [Val<'a>]),
    Data(&'a [Value<'a>]),
}

impl<'a> List<'a> {
    #[inline]
    pub fn len(self) -> usize {
        match self {
            Self::Built(items) => items.len(),
            Self::Data(items) => items.len(),
        }
    }

    #[inline]
    pub fn get(self, index: usize) -> Option<Val<'a>> {
        match self {
            Self::Built(items) => items.get(index).copied(),
            Self::Data(items) => items.get(index).map(|&item| item.into()),
        }
    }

    #[inline]
    pub fn iter(self) -> impl ExactSizeIterator<Item = Val<'a>> + DoubleEndedIterator + Clone {
        (0..self.len()).map(move |index| self.get(index).unwrap_or_default())
    }
}

#[derive(Clone, Copy)]
pub enum Map<'a> {
    Built(&'a [(Val<'a>, Val<'a>)]),
    Data(value::Map<'a>),
}

impl<'a> Map<'a> {
    #[inline]
    pub fn len(self) -> usize {
        match self {
            Self::Built(entries) => entries.len(),
            Self::Data(map) => map.len(),
        }
    }

    #[inline]
    pub fn entry(self, index: usize) -> Option<(Val<'a>, Val<'a>)> {
        match self {
            Self::Built(entries) => entries.get(index).copied(),
            Self::Data(map) => map.entries().get(index).map(|&(key, value)| (Val::String(key), value.into())),
        }
    }

    pub fn iter(self) -> impl ExactSizeIterator<Item = (Val<'a>, Val<'a>)> {
        (0..self.len()).map(move |index| self.entry(index).unwrap_or_default())
    }

    #[inline]
    pub fn get(self, key: Val<'a>) -> Option<Val<'a>> {
        match self {
            Self::Data(map) => map.get(key.as_str()?).map(Val::from),
            Self::Built(entries) => Key::spellings(key).find_map(|key| {
                let index = entries.binary_search_by(|entry| Key(entry.0).cmp(&key)).ok()?;
                entries.get(index).map(|entry| entry.1)
            }),
        }
    }
}

/// Orders map keys: by type, then by value. `1` and `1u` are different keys, though either finds the other.
#[derive(Clone, Copy, Debug)]
pub struct Key<'a>(pub Val<'a>);

impl<'a> Key<'a> {
    /// Refuses a value that Go cannot hash, which makes the API server panic.
    pub fn new(value: Val<'a>) -> Result<Self, EvalError<'static>> {
        Err(EvalError::Abort(match value {
            Val::Bytes(_) => &"internal error: runtime error: hash of unhashable type types.Bytes",
            Val::Opaque(Opaque::Semver(_)) => &"internal error: runtime error: hash of unhashable type cel.Semver",
            Val::Opaque(Opaque::Format(_)) => &"internal error: runtime error: hash of unhashable type cel.Format",
            _ => return Ok(Self(value)),
        }))
    }

    /// The keys that a lookup of `key` tries, in order. NaN finds nothing.
    pub fn spellings(key: Val<'a>) -> impl Iterator<Item = Self> {
        let others = match key {
            Val::Int(value) => [None, u64::try_from(value).ok().map(Val::Uint)],
            Val::Uint(value) => [i64::try_from(value).ok().map(Val::Int), None],
            Val::Double(value) => [exact_int(value).map(Val::Int), exact_uint(value).map(Val::Uint)],
            _ => [None, None],
        };
        let own = (!matches!(key, Val::Double(value) if value.is_nan())).then_some(key);
        own.into_iter().chain(others.into_iter().flatten()).map(Self)
    }

    /// As in Go, lists and the like are the same key only if they are the same allocation.
    fn address(self) -> usize {
        match self.0 {
            Val::List(items) | Val::JoinedList(items) => items.as_ptr().addr(),
            Val::DataList(items) => items.as_ptr().addr(),
            Val::Map(entries) => entries.as_ptr().addr(),
            Val::DataMap(map) => map.entries().as_ptr().addr(),
            Val::Object(object) => std::ptr::from_ref(object).addr(),
            Val::Optional(Some(value)) => std::ptr::from_ref(value).addr(),
            Val::Opaque(opaque) => std::ptr::from_ref(opaque).addr(),
            _ => 0,
        }
    }
}

impl Ord for Key<'_> {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        match (self.0, other.0) {
            (Val::String(a), Val::String(b)) | (Val::Type(a), Val::Type(b)) => value::Map::order(a, b),
            (Val::Int(a), Val::Int(b)) | (Val::Duration(a), Val::Duration(b)) => a.cmp(&b),
            (Val::Uint(a), Val::Uint(b)) => a.cmp(&b),
            (Val::Bool(a), Val::Bool(b)) => a.cmp(&b),
            // Adding zero makes the two zeros one.
            (Val::Double(a), Val::Double(b)) => (a + 0.0).total_cmp(&(b + 0.0)),
            (Val::Opaque(Opaque::Ip(a)), Val::Opaque(Opaque::Ip(b))) => a.cmp(b),
            (Val::Opaque(Opaque::Cidr(a, a_bits)), Val::Opaque(Opaque::Cidr(b, b_bits))) => {
                (a, a_bits).cmp(&(b, b_bits))
            }
            (Val::Timestamp(a), Val::Timestamp(b)) => a.instant().cmp(&b.instant()),
            (a, b) => (a.type_name(), self.address()).cmp(&(b.type_name(), other.address())),
        }
    }
}

impl PartialOrd for Key<'_> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Key<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Key<'_> {}
