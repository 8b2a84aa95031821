//! Copies a map with edits that come in order of key, in one pass.

use super::{Arena, ArenaVec, Entry, Map, Value};

/// The copy begins with the first edit.
pub struct Splice<'a> {
    base: Map<'a>,
    /// How many of the base's entries have been dealt with.
    done: usize,
    most_added: usize,
    copy: ArenaVec<'a, Entry<'a>>,
}

impl<'a> Splice<'a> {
    #[inline(always)]
    pub fn new(arena: &'a Arena, base: Map<'a>, most_added: usize) -> Self {
        Self { base, done: 0, most_added, copy: ArenaVec::new_in(arena) }
    }

    /// `place` is the key's [`position`](Map::position) in the base. `None` removes the key.
    #[inline(always)]
    pub fn set(&mut self, place: Result<usize, usize>, key: &'a str, value: Option<Value<'a>>) {
        let entries = self.base.entries();
        let (at, next, key) = place.map_or_else(|at| (at, at, key), |at| (at, at + 1, entries[at].0));
        if self.copy.capacity() == 0 {
            self.copy = ArenaVec::with_capacity_in(entries.len() + self.most_added, self.copy.bump());
        }
        if at > self.done {
            self.copy.extend_from_slice_copy(&entries[self.done..at]);
        }
        if let Some(value) = value {
            self.copy.push((key, value));
        }
        self.done = next;
    }

    /// The base itself, if there was no edit.
    #[inline(always)]
    pub fn finish(mut self) -> Map<'a> {
        if self.copy.capacity() == 0 {
            return self.base;
        }
        self.copy.extend_from_slice_copy(&self.base.entries()[self.done..]);
        Map::from_sorted(self.copy.into_bump_slice())
    }
}

impl<'a> Map<'a> {
    /// A copy with edits, whose keys ascend strictly. `None` removes a key.
    #[inline(never)]
    pub fn overlaid(
        self,
        arena: &'a Arena,
        edits: impl ExactSizeIterator<Item = (&'a str, Option<Value<'a>>)>,
    ) -> Self {
        let mut splice = Splice::new(arena, self, edits.len());
        edits.for_each(|(key, value)| splice.set(self.position(key), key, value));
        splice.finish()
    }
}
