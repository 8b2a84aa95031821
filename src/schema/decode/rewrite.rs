//! Rewrites the children of a map or a list, skipping those that an earlier version already had.
//!
//! A node is copied only once one of its children changes.

use crate::value::{Arena, ArenaVec, Map, Value};

/// Lists up to this long are searched for an item that moved. In longer ones it is just visited again.
const SEARCHED: usize = 32;

/// `rewrite` gets a key, its earlier value and its value, and gives `None` to remove the entry.
#[inline]
pub fn entries<'a, E>(
    arena: &'a Arena,
    previous: Option<Value<'a>>,
    map: Map<'a>,
    mut rewrite: impl FnMut(&'a str, Option<Value<'a>>, Value<'a>) -> Result<Option<Value<'a>>, E>,
) -> Result<Map<'a>, E> {
    let previous = previous.and_then(Value::as_map).unwrap_or_default();
    let present = map.zip(previous).filter_map(|(key, value, before)| Some((key, value?, before)));
    let mut copy: Option<ArenaVec<'a, _>> = None;
    for (index, (key, value, before)) in present.enumerate() {
        let kept =
            if before.is_some_and(|before| before.same(value)) { Some(value) } else { rewrite(key, before, value)? };
        if copy.is_some() || !kept.is_some_and(|kept| kept.same(value)) {
            copy.get_or_insert_with(|| head(arena, map.entries(), index)).extend(kept.map(|kept| (key, kept)));
        }
    }
    Ok(copy.map_or(map, |copy| Map::from_sorted(copy.into_bump_slice())))
}

/// `rewrite` gets an index, the item that this one most likely was, and the item.
#[inline]
pub fn items<'a, E>(
    arena: &'a Arena,
    previous: Option<Value<'a>>,
    items: &'a [Value<'a>],
    mut rewrite: impl FnMut(usize, Option<Value<'a>>, Value<'a>) -> Result<Value<'a>, E>,
) -> Result<Value<'a>, E> {
    let previous = previous.map_or(&[][..], Value::items);
    let mut copy: Option<ArenaVec<'a, _>> = None;
    for (index, &item) in items.iter().enumerate() {
        // An insertion or a removal leaves each item at its old distance from one of the ends.
        let from_end = (previous.len() + index).checked_sub(items.len()).and_then(|index| previous.get(index));
        let nearby = previous.get(index).into_iter().chain(from_end);
        let candidates = nearby.clone().chain(previous.iter().take(SEARCHED)).copied();
        let kept = if candidates.clone().any(|before| before.same(item)) {
            item
        } else {
            let namesake = item.get("name").and_then(|name| candidates.clone().find(|c| c.get("name") == Some(name)));
            rewrite(index, namesake.or(nearby.copied().next()), item)?
        };
        if copy.is_some() || !kept.same(item) {
            copy.get_or_insert_with(|| head(arena, items, index)).push(kept);
        }
    }
    Ok(Value::List(copy.map_or(items, ArenaVec::into_bump_slice)))
}

/// The first `length` of `all`, with room for the rest.
fn head<'a, T: Copy>(arena: &'a Arena, all: &[T], length: usize) -> ArenaVec<'a, T> {
    let mut copy = ArenaVec::with_capacity_in(all.len(), arena);
    copy.extend_from_slice_copy(all.get(..length).unwrap_or(all));
    copy
}
