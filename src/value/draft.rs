//! A mutable overlay on a value, for a long series of edits.
//!
//! Editing a [`Value`] copies the nodes on the edit's path, every time. A draft copies each node once.

use std::collections::BTreeMap;

use super::{Arena, Map, Value};

#[derive(Clone, Debug)]
pub enum Draft<'a> {
    /// A subtree that no edit has entered.
    Shared(Value<'a>),
    List(Vec<Draft<'a>>),
    Map(BTreeMap<&'a str, Draft<'a>>),
}

impl<'a> Draft<'a> {
    /// The items, if this is a list.
    pub fn as_list_mut(&mut self) -> Option<&mut Vec<Self>> {
        if let Self::Shared(Value::List(items)) = *self {
            *self = Self::List(items.iter().copied().map(Self::Shared).collect());
        }
        if let Self::List(items) = self { Some(items) } else { None }
    }

    /// The entries, if this is a map.
    pub fn as_map_mut(&mut self) -> Option<&mut BTreeMap<&'a str, Self>> {
        if let Self::Shared(Value::Map(map)) = *self {
            *self = Self::Map(map.iter().map(|(key, value)| (key, Self::Shared(value))).collect());
        }
        if let Self::Map(entries) = self { Some(entries) } else { None }
    }

    pub fn freeze(&self, arena: &'a Arena) -> Value<'a> {
        match self {
            Self::Shared(value) => *value,
            Self::List(items) => Value::List(arena.alloc_slice_fill_iter(items.iter().map(|item| item.freeze(arena)))),
            Self::Map(entries) => {
                let entries = entries.iter().map(|(&key, value)| (key, value.freeze(arena)));
                Value::Map(Map::from_sorted(arena.alloc_slice_fill_iter(entries)))
            }
        }
    }
}
