//! A mutable overlay on a value, for a long series of edits.
//!
//! Editing a [`Value`] copies the nodes on the edit's path, every time. A draft copies each node once.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use super::{Arena, Map, Value};

#[derive(Clone, Debug)]
pub enum Draft<'a> {
    /// A subtree that no edit has entered.
    Shared(Value<'a>),
    List(Vec<Draft<'a>>),
    Map(DraftMap<'a>),
}

#[derive(Clone, Debug)]
pub struct DraftMap<'a> {
    original: Map<'a>,
    /// Only the keys that an edit has entered. `None` is a removal.
    edits: BTreeMap<&'a str, Option<Draft<'a>>>,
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
    pub fn as_map_mut(&mut self) -> Option<&mut DraftMap<'a>> {
        if let Self::Shared(Value::Map(original)) = *self {
            *self = Self::Map(DraftMap { original, edits: BTreeMap::new() });
        }
        if let Self::Map(map) = self { Some(map) } else { None }
    }

    pub fn freeze(&self, arena: &'a Arena) -> Value<'a> {
        match self {
            Self::Shared(value) => *value,
            Self::List(items) => Value::List(arena.alloc_slice_fill_iter(items.iter().map(|item| item.freeze(arena)))),
            Self::Map(map) => Value::Map(map.freeze(arena)),
        }
    }
}

impl<'a> DraftMap<'a> {
    pub fn get_mut(&mut self, key: &'a str) -> Option<&mut Draft<'a>> {
        self.slot(key).as_mut()
    }

    pub fn insert(&mut self, key: &'a str, value: Draft<'a>) {
        self.edits.insert(key, Some(value));
    }

    pub fn remove(&mut self, key: &'a str) -> Option<Draft<'a>> {
        self.slot(key).take()
    }

    fn slot(&mut self, key: &'a str) -> &mut Option<Draft<'a>> {
        match self.edits.entry(key) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => entry.insert(self.original.get(key).map(Draft::Shared)),
        }
    }

    fn freeze(&self, arena: &'a Arena) -> Map<'a> {
        let edits = self.edits.iter().map(|(&key, edit)| (key, edit.as_ref().map(|draft| draft.freeze(arena))));
        self.original.overlaid(arena, edits)
    }
}
