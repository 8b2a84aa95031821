//! Turns a value into a document, where that takes no more than a copy of its members.

use super::Val;
use crate::document::value::{Arena, Map, Value};

impl<'a> Val<'a> {
    /// An object, a map or a list as a document, if each of its members is one, or is a string, an int or a bool.
    #[inline]
    pub(in crate::cel) fn to_document(self, arena: &'a Arena) -> Option<Self> {
        match self {
            Self::Object(object) => map(arena, object.fields, Some),
            Self::Map(entries) => map(arena, entries, Self::as_str),
            Self::List(items) => {
                let converted = arena.alloc_slice_fill_copy(items.len(), Value::Null);
                for (slot, item) in converted.iter_mut().zip(items) {
                    *slot = item.as_member()?;
                }
                Some(Self::DataList(converted))
            }
            _ => None,
        }
    }

    #[inline(always)]
    fn as_member(self) -> Option<Value<'a>> {
        match self {
            Self::Bool(value) => Some(Value::Bool(value)),
            Self::Int(value) => Some(Value::Int(value)),
            Self::String(text) => Some(Value::String(text)),
            Self::DataList(items) => Some(Value::List(items)),
            Self::DataMap(map) => Some(Value::Map(map)),
            _ => None,
        }
    }
}

/// The keys come in order.
#[inline(always)]
fn map<'a, K: Copy>(
    arena: &'a Arena,
    entries: &[(K, Val<'a>)],
    name: impl Fn(K) -> Option<&'a str>,
) -> Option<Val<'a>> {
    let mut is_complete = true;
    let converted = arena.alloc_slice_fill_iter(entries.iter().map(|&(key, value)| {
        let entry = name(key).zip(value.as_member());
        is_complete &= entry.is_some();
        entry.unwrap_or_default()
    }));
    is_complete.then(|| Val::DataMap(Map::from_sorted(converted)))
}
