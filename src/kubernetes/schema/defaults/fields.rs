//! A struct that is being edited. Nothing is copied unless an edit changes something.

use crate::document::value::{Arena, ArenaVec, Map, MapBuilder, Value};

pub struct Fields<'a> {
    pub arena: &'a Arena,
    /// The struct before decoding. Go tells an empty list or map from an absent one until it encodes them.
    pub given: Value<'a>,
    /// Whether it is being decoded as a part of a Pod, rather than of a template.
    pub is_in_pod: bool,
    map: MapBuilder<'a>,
}

impl<'a> Fields<'a> {
    #[inline]
    pub fn new(arena: &'a Arena, map: Map<'a>, given: Map<'a>) -> Self {
        Self { arena, given: given.into(), is_in_pod: false, map: map.edit(arena) }
    }

    /// `value` after `edit`; the same node if that changed nothing.
    #[inline]
    pub fn edited(arena: &'a Arena, value: Value<'a>, edit: impl FnOnce(&mut Self)) -> Value<'a> {
        let map = value.as_map().unwrap_or_default();
        let mut fields = Self::new(arena, map, map);
        edit(&mut fields);
        fields.finish().into()
    }

    #[inline]
    pub fn finish(self) -> Map<'a> {
        self.map.finish()
    }

    #[inline(always)]
    pub fn has(&self, key: &str) -> bool {
        self.map.get(key).is_some()
    }

    /// Null if absent.
    #[inline(always)]
    pub fn get(&self, key: &str) -> Value<'a> {
        self.map.get(key).unwrap_or_default()
    }

    pub fn keys(&self) -> impl Iterator<Item = &'a str> {
        self.map.entries().iter().map(|(key, _)| *key)
    }

    #[inline]
    pub fn text(&self, key: &str) -> &'a str {
        self.get(key).as_str().unwrap_or_default()
    }

    #[inline(always)]
    pub fn is_true(&self, key: &str) -> bool {
        self.get(key).as_bool() == Some(true)
    }

    #[inline]
    pub fn set(&mut self, key: &'a str, value: impl Into<Value<'a>>) {
        self.map.set(key, value);
    }

    /// Sets a list or a map that vanishes when it is empty, or removes the field for a null.
    pub fn set_or_omit(&mut self, key: &'a str, value: Value<'a>) {
        match value {
            Value::Null | Value::List([]) => self.remove(key),
            Value::Map(map) if map.is_empty() => self.remove(key),
            _ => self.set(key, value),
        }
    }

    pub fn remove(&mut self, key: &str) {
        self.map.remove(key);
    }

    /// Gives some fields the values that they have, or lack, in `source`.
    pub fn copy_from(&mut self, source: Value<'a>, keys: &[&'a str]) {
        for &key in keys {
            match source.get(key) {
                Some(value) => self.set(key, value),
                None => self.remove(key),
            }
        }
    }

    /// Appends to the list under `key`, which need not exist.
    pub fn extend(&mut self, key: &'a str, more: impl IntoIterator<Item = Value<'a>>) {
        self.set_or_omit(key, Value::list(self.arena, self.get(key).items().iter().copied().chain(more)));
    }

    /// Sets a field unless it has a value.
    #[inline(always)]
    pub fn fill(&mut self, key: &'a str, value: impl Into<Value<'a>>) {
        if self.get(key).is_null() {
            self.set(key, value);
        }
    }

    /// Edits the struct at a path, if there is one.
    pub fn edit(&mut self, path: &[&'a str], edit: impl FnOnce(&mut Self)) {
        let Some((&key, rest)) = path.split_first() else { return edit(self) };
        let child = self.get(key);
        if let Value::Map(map) = child.at(rest) {
            let edited = Self::edited(self.arena, map.into(), edit);
            if !edited.same(map.into()) {
                self.set(key, child.with(self.arena, rest, edited));
            }
        }
    }

    /// Edits the struct or map under `key`, which starts empty if there is none.
    pub fn edit_or_add(&mut self, key: &'a str, edit: impl FnOnce(&mut Self)) {
        self.fill(key, Value::EMPTY_MAP);
        self.edit(&[key], edit);
    }

    /// Edits each struct in the list under `key`.
    pub fn edit_items(&mut self, key: &'a str, mut edit: impl FnMut(&mut Self)) {
        let items = self.get(key).items();
        let mut copy: Option<ArenaVec<'a, _>> = None;
        for (index, &item) in items.iter().enumerate() {
            let edited = Self::edited(self.arena, item, &mut edit);
            if !edited.same(item) {
                copy.get_or_insert_with(|| ArenaVec::from_iter_in(items.iter().copied(), self.arena))[index] = edited;
            }
        }
        if let Some(copy) = copy {
            self.set(key, Value::List(copy.into_bump_slice()));
        }
    }

    /// Adds to the map under `key` those entries of `source` that it lacks.
    pub fn fill_entries(&mut self, key: &'a str, source: Value<'a>) {
        let both = || self.get(key).as_map().unwrap_or_default().zip(source.as_map().unwrap_or_default());
        if both().any(|(_, own, _)| own.is_none()) {
            let merged = Value::map(self.arena, both().filter_map(|(key, own, other)| Some((key, *own.or(other)?))));
            self.set(key, merged);
        }
    }
}
