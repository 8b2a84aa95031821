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
    #[inline]
    pub fn from_unsorted(entries: &'a mut [Entry<'a>]) -> Self {
        if entries.len() <= SCANNED && sort_distinct(entries) { Self(entries) } else { Self::sorting(entries) }
    }

    #[inline(never)]
    fn sorting(entries: &'a mut [Entry<'a>]) -> Self {
        entries.sort_by(|a, b| Self::order(a.0, b.0));
        let mut kept = 0;
        for index in 0..entries.len() {
            if entries.get(index + 1).is_none_or(|next| !Self::is_same_key(next.0, entries[index].0)) {
                entries[kept] = entries[index];
                kept += 1;
            }
        }
        Self(&entries[..kept])
    }

    /// The order of keys: that of `str`, but the first bytes usually settle it without a call.
    #[inline(always)]
    pub fn order(a: &str, b: &str) -> Ordering {
        let (a, b) = (a.as_bytes(), b.as_bytes());
        let (a_head, b_head) = match (a.first_chunk(), b.first_chunk()) {
            (Some(a), Some(b)) => (u32::from_be_bytes(*a), u32::from_be_bytes(*b)),
            _ => (a.first().copied().unwrap_or(0).into(), b.first().copied().unwrap_or(0).into()),
        };
        if a_head == b_head {
            a.cmp(b)
        } else if a_head < b_head {
            Ordering::Less
        } else {
            Ordering::Greater
        }
    }

    /// Equality of keys, without a call for those of the usual lengths.
    #[inline(always)]
    pub fn is_same_key(a: &str, b: &str) -> bool {
        fn same_ends<const N: usize>(a: &[u8], b: &[u8]) -> bool {
            a.first_chunk::<N>() == b.first_chunk() && a.last_chunk::<N>() == b.last_chunk()
        }
        let (a, b) = (a.as_bytes(), b.as_bytes());
        a.len() == b.len()
            && if a.len() >= 8 {
                if a.len() <= 16 { same_ends::<8>(a, b) } else { a == b }
            } else if a.len() >= 4 {
                same_ends::<4>(a, b)
            } else {
                a.first() == b.first() && same_ends::<2>(a, b)
            }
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

    #[inline(always)]
    pub fn get(self, key: &str) -> Option<Value<'a>> {
        self.find(key).copied()
    }

    #[inline(always)]
    pub fn find(self, key: &str) -> Option<&'a Value<'a>> {
        lookup(self.0, key)
    }

    /// The index of `key`, or else the one that it would get.
    #[inline(always)]
    pub fn position(self, key: &str) -> Result<usize, usize> {
        // Equality alone finds a key that is present, and is cheaper than ordering.
        if self.len() <= SCANNED {
            for (at, entry) in self.0.iter().enumerate() {
                if Self::is_same_key(entry.0, key) {
                    return Ok(at);
                }
            }
        }
        position(self.0, key)
    }

    /// A copy with `key` set; itself if that changes nothing.
    pub fn with(self, arena: &'a Arena, key: &'a str, value: Value<'a>) -> Self {
        let mut builder = self.edit(arena);
        builder.set(key, value);
        builder.finish()
    }

    /// A copy without `key`; itself if that changes nothing.
    pub fn without(self, arena: &'a Arena, key: &str) -> Self {
        if self.get(key).is_none() {
            return self;
        }
        let mut builder = self.edit(arena);
        builder.remove(key);
        builder.finish()
    }

    /// Starts a series of edits, which copies the entries once, and only if one of them changes something.
    #[inline]
    pub fn edit(self, arena: &'a Arena) -> MapBuilder<'a> {
        MapBuilder { arena, original: self, edited: None }
    }
}

/// An insertion sort, which gives up at a repeated key and leaves equal keys in their order.
#[inline]
fn sort_distinct(entries: &mut [Entry<'_>]) -> bool {
    for end in 1..entries.len() {
        let (entry, mut at) = (entries[end], end);
        while at > 0 {
            match Map::order(entries[at - 1].0, entry.0) {
                Ordering::Less => break,
                Ordering::Equal => return false,
                Ordering::Greater => (entries[at], entries[at - 1]) = (entries[at - 1], entry),
            }
            at -= 1;
        }
    }
    true
}

#[inline(always)]
fn lookup<'e, 'a>(entries: &'e [Entry<'a>], key: &str) -> Option<&'e Value<'a>> {
    if entries.len() > SCANNED {
        return search(entries, key);
    }
    // Unlike a call to `find`, this loop is inlined, and so specialised for each constant key.
    for (name, value) in entries {
        if Map::is_same_key(name, key) {
            return Some(value);
        }
    }
    None
}

#[inline(never)]
fn search<'e, 'a>(entries: &'e [Entry<'a>], key: &str) -> Option<&'e Value<'a>> {
    entries.get(position(entries, key).ok()?).map(|entry| &entry.1)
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

    #[inline(always)]
    pub fn get(&self, key: &str) -> Option<Value<'a>> {
        lookup(self.entries(), key).copied()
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
    use crate::document::value::testing::seeded;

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
        fn keys_compare_as_text_does(head in "[ab]{0,10}", middles in ["[abé]?", "[abé]?"], tail in "[ab]{0,10}") {
            let [a, b] = middles.map(|middle| format!("{head}{middle}{tail}"));
            prop_assert_eq!((Map::order(&a, &b), Map::is_same_key(&a, &b)), (a.cmp(&b), a == b));
        }

        #[test]
        fn zip_visits_each_key_of_both_once(left in entries(), right in entries()) {
            let arena = Arena::new();
            let (a, b) = (build(&arena, &left), build(&arena, &right));
            let keys: std::collections::BTreeSet<_> = a.iter().chain(b.iter()).map(|entry| entry.0).collect();
            prop_assert!(a.zip(b).eq(keys.into_iter().map(|key| (key, a.find(key), b.find(key)))));
            let edited = right.iter().take(3).fold(a, |map, (key, value)| map.with(&arena, key, (*value).into()));
            prop_assert!(a.changes_to(edited).eq(a.zip(edited).filter(|pair| pair.1 != pair.2)));
            let edits = a.changes_to(b).map(|(key, _, after)| (key, after.copied())).collect::<Vec<_>>();
            prop_assert_eq!(a.overlaid(&arena, edits.into_iter()).entries(), b.entries());
        }
    }
}
