//! Rewrites the children of a map or a list, skipping those that an earlier version already had.
//!
//! A node is copied only once one of its children changes.

use crate::document::value::{Arena, Map, Value};

/// Lists up to this long are searched for an item that moved. In longer ones it is just visited again.
const SEARCHED: usize = 32;

/// `rewrite` gets a key, its earlier value and its value, and gives `None` to remove the entry.
#[inline(always)]
pub fn entries<'a, E>(
    arena: &'a Arena,
    previous: Option<&Value<'a>>,
    map: Map<'a>,
    mut rewrite: impl FnMut(&'a str, Option<&'a Value<'a>>, &'a Value<'a>) -> Result<Option<Value<'a>>, E>,
) -> Result<Map<'a>, E> {
    let mut edits = Vec::new();
    for (key, before, value) in previous.and_then(|it| it.as_map()).unwrap_or_default().changes_to(map) {
        let Some(value) = value else { continue };
        let kept = rewrite(key, before, value)?;
        if !kept.is_some_and(|kept| kept.same(*value)) {
            edits.push((key, kept));
        }
    }
    Ok(if edits.is_empty() { map } else { map.overlaid(arena, edits.into_iter()) })
}

/// `rewrite` gets an index, the item that this one most likely was, and the item.
#[inline(always)]
pub fn items<'a, E>(
    arena: &'a Arena,
    previous: Option<&Value<'a>>,
    items: &'a [Value<'a>],
    mut rewrite: impl FnMut(usize, Option<&'a Value<'a>>, &'a Value<'a>) -> Result<Value<'a>, E>,
) -> Result<Value<'a>, E> {
    let previous = previous.map_or(&[][..], |it| it.items());
    let mut copy: Option<&mut [Value<'a>]> = None;
    for (index, item) in items.iter().enumerate() {
        let before = forerunner(previous, items, index);
        if !before.is_some_and(|before| before.same(*item)) {
            let kept = rewrite(index, before, item)?;
            if !kept.same(*item) {
                copy.get_or_insert_with(|| arena.alloc_slice_copy(items))[index] = kept;
            }
        }
    }
    Ok(Value::List(copy.map_or(items, |copy| copy)))
}

/// What an item most likely was: itself, or else its namesake, or else the one that had its place.
fn forerunner<'a>(previous: &'a [Value<'a>], items: &[Value<'a>], index: usize) -> Option<&'a Value<'a>> {
    if previous.is_empty() {
        return None;
    }
    let item = items.get(index)?;
    // An insertion or a removal leaves each item at its old distance from one of the ends.
    let from_end = (previous.len() + index).checked_sub(items.len()).and_then(|index| previous.get(index));
    let (in_place, searched) = (previous.get(index), previous.get(..SEARCHED).unwrap_or(previous));
    let is_item = |before: &&Value<'a>| before.same(*item);
    let itself =
        in_place.filter(is_item).or_else(|| from_end.filter(is_item)).or_else(|| searched.iter().find(is_item));
    itself.or_else(|| {
        let namesake = item.get("name").and_then(|name| {
            let is_namesake = |before: &&Value<'a>| before.get("name") == Some(name);
            in_place.filter(is_namesake).or_else(|| from_end.iter().copied().chain(searched).find(is_namesake))
        });
        namesake.or(in_place).or(from_end)
    })
}
