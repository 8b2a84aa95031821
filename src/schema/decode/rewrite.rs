//! Rewrites the children of a map or a list, skipping those that an earlier version already had.
//!
//! A node is copied only once one of its children changes.

use std::cmp::Ordering;

use crate::value::{Arena, ArenaVec, Entry, Map, Value, shared_run};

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
    let mut previous = previous.map_or(&[][..], Value::entries);
    let mut copy: Option<ArenaVec<'a, _>> = None;
    let mut rest = map.entries();
    loop {
        let (shared, others) = rest.split_at(if previous.is_empty() { 0 } else { shared_run(rest, previous) });
        if let Some(copy) = &mut copy {
            copy.extend(shared);
        }
        previous = &previous[shared.len()..];
        let [(key, value), after @ ..] = others else { break };
        let (key, value, before) = (*key, *value, advance_to(&mut previous, key).copied());
        let kept =
            if before.is_some_and(|before| before.same(value)) { Some(value) } else { rewrite(key, before, value)? };
        if copy.is_some() || !kept.is_some_and(|kept| kept.same(value)) {
            let copy = copy.get_or_insert_with(|| head(arena, map.entries(), map.len() - others.len()));
            copy.extend(kept.map(|kept| (key, kept)));
        }
        rest = after;
    }
    Ok(copy.map_or(map, |copy| Map::from_sorted(copy.into_bump_slice())))
}

/// Drops the entries up to and including `key`, and gives its value.
#[inline(always)]
fn advance_to<'a>(entries: &mut &'a [Entry<'a>], key: &str) -> Option<&'a Value<'a>> {
    loop {
        let (&(name, ref value), rest) = entries.split_first()?;
        // An edit keeps the very keys that were there.
        let order = if std::ptr::eq(name, key) { Ordering::Equal } else { Map::order(name, key) };
        match order {
            Ordering::Less => *entries = rest,
            Ordering::Equal => {
                *entries = rest;
                return Some(value);
            }
            Ordering::Greater => return None,
        }
    }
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
        let (in_place, searched) = (previous.get(index), previous.get(..SEARCHED).unwrap_or(previous));
        let is_item = |before: &Value<'a>| before.same(item);
        let kept = if in_place.is_some_and(is_item) || from_end.is_some_and(is_item) || searched.iter().any(is_item) {
            item
        } else {
            let namesake = item.get("name").and_then(|name| {
                let is_namesake = |before: &&Value<'a>| before.get("name") == Some(name);
                in_place
                    .filter(is_namesake)
                    .or(from_end.filter(is_namesake))
                    .or_else(|| searched.iter().find(is_namesake))
            });
            rewrite(index, namesake.or(in_place).or(from_end).copied(), item)?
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
