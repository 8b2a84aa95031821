//! Maps: slices of entries, sorted by key.
//!
//! Order makes lookups in large maps logarithmic, lets merging and diffing walk two maps side by side,
//! and is how kubectl prints objects.

use std::cmp::Ordering;

use super::{Arena, ArenaVec, Value};

pub type Entry<'a> = (&'a str, Value<'a>);

/// Up to this size a scan, which rejects most keys by their length, beats a binary search.
const SCANNED: usize = 24;

#[derive(Clone, Copy, Debug, Default)]
pub struct Map<'a>(&'a [Entry<'a>]);

impl<'a> Map<'a> {
    pub const EMPTY: Map<'static> = Map(&[]);

    /// Wraps entries whose keys already ascend strictly.
    #[inline]
    pub fn from_sorted(entries: &'a [Entry<'a>]) -> Self {
        debug_assert!(entries.is_sorted_by(|a, b| a.0 < b.0));
        Self(entries)
    }

    /// Sorts entries in place. Of equal keys the last wins.
    pub fn from_unsorted(entries: &'a mut [Entry<'a>]) -> Self {
        if entries.is_sorted_by(|a, b| Self::order(a.0, b.0).is_lt()) {
            return Self(entries);
        }
        entries.sort_by(|a, b| Self::order(a.0, b.0));
        let mut kept = 0;
        for index in 0..entries.len() {
            if entries.get(index + 1).is_none_or(|next| next.0 != entries[index].0) {
                entries[kept] = entries[index];
                kept += 1;
            }
        }
        Self(&entries[..kept])
    }

    /// The order of keys: that of `str`, but the first bytes usually settle it without a call.
    #[inline]
    pub fn order(a: &str, b: &str) -> Ordering {
        a.as_bytes().first().cmp(&b.as_bytes().first()).then_with(|| a.cmp(b))
    }

    #[inline]
    pub fn entries(self) -> &'a [Entry<'a>] {
        self.0
    }

    #[inline]
    pub fn iter(self) -> impl ExactSizeIterator<Item = Entry<'a>> + DoubleEndedIterator + Clone {
        self.0.iter().copied()
    }

    #[inline]
    pub fn len(self) -> usize {
        self.0.len()
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.0.is_empty()
    }

    #[inline]
    pub fn get(self, key: &str) -> Option<Value<'a>> {
        lookup(self.0, key)
    }

    /// A copy with `key` set; itself if that changes nothing.
    pub fn with(self, arena: &'a Arena, key: &'a str, value: Value<'a>) -> Self {
        let mut builder = self.edit(arena);
        builder.set(key, value);
        builder.finish()
    }

    /// A copy without `key`; itself if that changes nothing.
    pub fn without(self, arena: &'a Arena, key: &str) -> Self {
        let mut builder = self.edit(arena);
        builder.remove(key);
        builder.finish()
    }

    /// Starts a series of edits, which copies the entries once, and only if one of them changes something.
    #[inline]
    pub fn edit(self, arena: &'a Arena) -> MapBuilder<'a> {
        MapBuilder { arena, original: self, edited: None }
    }

    /// Every key of either map, in order, with its value on each side.
    #[inline]
    pub fn zip(self, other: Self) -> impl Iterator<Item = (&'a str, Option<Value<'a>>, Option<Value<'a>>)> {
        let (mut left, mut right) = (self.0, other.0);
        std::iter::from_fn(move || {
            let order = match (left.first(), right.first()) {
                (Some(a), Some(b)) if std::ptr::eq(a.0, b.0) => Ordering::Equal,
                (Some(a), Some(b)) => Self::order(a.0, b.0),
                (Some(_), None) => Ordering::Less,
                (None, _) => Ordering::Greater,
            };
            let a = if order.is_le() { left.split_off_first() } else { None };
            let b = if order.is_ge() { right.split_off_first() } else { None };
            Some((a.or(b)?.0, a.map(|entry| entry.1), b.map(|entry| entry.1)))
        })
    }
}

#[inline]
fn lookup<'a>(entries: &[Entry<'a>], key: &str) -> Option<Value<'a>> {
    if entries.len() <= SCANNED {
        let first = key.as_bytes().first();
        let is_key = |name: &str| name.len() == key.len() && name.as_bytes().first() == first && name == key;
        return entries.iter().find(|entry| is_key(entry.0)).map(|entry| entry.1);
    }
    entries.get(position(entries, key).ok()?).map(|entry| entry.1)
}

fn position(entries: &[Entry<'_>], key: &str) -> Result<usize, usize> {
    entries.binary_search_by(|entry| Map::order(entry.0, key))
}

/// A few edits to one map. Each insertion shifts later entries, so use [`Value::map`] for many.
pub struct MapBuilder<'a> {
    arena: &'a Arena,
    original: Map<'a>,
    edited: Option<ArenaVec<'a, Entry<'a>>>,
}

impl<'a> MapBuilder<'a> {
    #[inline]
    pub fn entries(&self) -> &[Entry<'a>] {
        self.edited.as_deref().unwrap_or(self.original.0)
    }

    #[inline]
    pub fn get(&self, key: &str) -> Option<Value<'a>> {
        lookup(self.entries(), key)
    }

    pub fn set(&mut self, key: &'a str, value: impl Into<Value<'a>>) {
        let value = value.into();
        match position(self.entries(), key) {
            Ok(index) if self.entries()[index].1.same(value) => {}
            Ok(index) => self.owned()[index].1 = value,
            Err(index) => self.owned().insert(index, (key, value)),
        }
    }

    pub fn remove(&mut self, key: &str) -> Option<Value<'a>> {
        let index = position(self.entries(), key).ok()?;
        Some(self.owned().remove(index).1)
    }

    /// The edited map; the original node if no edit changed it.
    #[inline]
    pub fn finish(self) -> Map<'a> {
        self.edited.map_or(self.original, |entries| Map(entries.into_bump_slice()))
    }

    fn owned(&mut self) -> &mut ArenaVec<'a, Entry<'a>> {
        self.edited.get_or_insert_with(|| {
            let mut entries = ArenaVec::with_capacity_in(self.original.len() + 2, self.arena);
            entries.extend_from_slice_copy(self.original.0);
            entries
        })
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use proptest::prelude::*;

    use super::*;
    use crate::value::testing::seeded;

    fn entries() -> impl Strategy<Value = Vec<(String, i64)>> {
        prop::collection::vec(("[a-f]{0,2}", any::<i64>()), 0..60)
    }

    fn build<'a>(arena: &'a Arena, entries: &'a [(String, i64)]) -> Map<'a> {
        Value::map(arena, entries.iter().map(|(key, value)| (key.as_str(), Value::Int(*value)))).as_map().unwrap()
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn behaves_like_an_ordered_map(initial in entries(), edits in entries()) {
            let arena = Arena::new();
            let mut model: BTreeMap<_, _> = initial.iter().map(|(key, value)| (key.as_str(), *value)).collect();
            let mut builder = build(&arena, &initial).edit(&arena);
            for (key, value) in &edits {
                prop_assert_eq!(builder.get(key).and_then(Value::as_int), model.get(key.as_str()).copied());
                if value % 2 == 0 {
                    builder.set(key, *value);
                    model.insert(key, *value);
                } else {
                    prop_assert_eq!(builder.remove(key).and_then(Value::as_int), model.remove(key.as_str()));
                }
            }
            prop_assert!(builder.finish().iter().map(|(key, value)| (key, value.as_int().unwrap())).eq(model));
        }

        #[test]
        fn zip_visits_each_key_of_both_once(left in entries(), right in entries()) {
            let arena = Arena::new();
            let (a, b) = (build(&arena, &left), build(&arena, &right));
            let keys: std::collections::BTreeSet<_> = a.iter().chain(b.iter()).map(|entry| entry.0).collect();
            prop_assert!(a.zip(b).eq(keys.into_iter().map(|key| (key, a.get(key), b.get(key)))));
        }
    }
}
