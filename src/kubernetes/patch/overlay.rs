//! Lays an applied map or list over a live one: which members meet, and in what order they come out.
//!
//! `merge` gets each applied member, with the live one that it meets. A node that it leaves as it was is not copied.

use super::identity::Index;
use crate::document::value::{Arena, ArenaVec, Map, Splice, Value};

#[inline(always)]
pub fn entries<'a, E>(
    arena: &'a Arena,
    live: Map<'a>,
    applied: Map<'a>,
    mut merge: impl FnMut(&'a str, Option<&'a Value<'a>>, &'a Value<'a>) -> Result<Value<'a>, E>,
) -> Result<Map<'a>, E> {
    // With no live entries, it is the applied map that may need no copy.
    let base = if live.is_empty() { applied } else { live };
    let mut merged = Splice::new(arena, base, applied.len());
    for (index, (key, value)) in applied.entries().iter().enumerate() {
        let place = if live.is_empty() { Ok(index) } else { live.position(key) };
        let held = place.ok().map(|at| &base.entries()[at].1);
        let new = merge(key, held.filter(|_| !live.is_empty()), value)?;
        if !held.is_some_and(|held| held.same(new)) {
            merged.set(place, key, Some(new));
        }
    }
    Ok(merged.finish())
}

/// The live items that an applied item names.
#[derive(Clone, Copy)]
enum Named<'a> {
    Nothing,
    One(&'a Value<'a>),
    /// The applied item takes the place of them all.
    Duplicates,
}

/// Applied items come out in their own order, and the other live items in theirs. The two orders are
/// interleaved at the items they share: a new item goes just before the next shared one, or else last.
#[inline(always)]
pub fn items<'a, E>(
    arena: &'a Arena,
    index: &Index<'a>,
    live: &'a [Value<'a>],
    applied: &'a [Value<'a>],
    mut merge: impl FnMut(Option<&'a Value<'a>>, &'a Value<'a>) -> Result<Value<'a>, E>,
) -> Result<&'a [Value<'a>], E> {
    let (named, partners) = pair_up(arena, index, live, applied.len());
    let results = arena.alloc_slice_copy(applied);
    for ((result, item), named) in results.iter_mut().zip(applied).zip(named) {
        *result = merge(if let Named::One(old) = named { Some(old) } else { None }, item)?;
    }
    Ok(if live.is_empty() { results } else { interleave(arena, live, partners, results, named) })
}

/// What each applied item names, and for each live item, the position of the applied item that names it.
fn pair_up<'a>(
    arena: &'a Arena,
    index: &Index<'a>,
    live: &'a [Value<'a>],
    count: usize,
) -> (&'a [Named<'a>], &'a [Option<usize>]) {
    let named = arena.alloc_slice_fill_copy(count, Named::Nothing);
    let partners = arena.alloc_slice_fill_iter(live.iter().map(|item| {
        let at = index.position(item)?;
        named[at] = if matches!(named[at], Named::Nothing) { Named::One(item) } else { Named::Duplicates };
        Some(at)
    }));
    (named, partners)
}

fn interleave<'a>(
    arena: &'a Arena,
    live: &'a [Value<'a>],
    partners: &[Option<usize>],
    results: &[Value<'a>],
    named: &[Named<'_>],
) -> &'a [Value<'a>] {
    let mut merged = ArenaVec::with_capacity_in(live.len() + results.len(), arena);
    let mut shared = (0..results.len()).filter(|&at| !matches!(named[at], Named::Nothing));
    let (mut next_shared, mut pending) = (shared.next(), 0);
    for (&item, &partner) in live.iter().zip(partners) {
        let due = match (partner, next_shared) {
            (None, _) => {
                merged.push(item);
                continue;
            }
            (Some(at), Some(next)) if at == next => {
                next_shared = shared.next();
                at + 1
            }
            // The configuration wants another shared item first, so this one moves.
            (Some(_), Some(_)) => continue,
            // A duplicate of an item that is already out. Upstream lets one new item have its place.
            (Some(_), None) => results.len().min(pending + 1),
        };
        results[pending..due].iter().for_each(|&result| merged.push(result));
        pending = due;
    }
    results[pending..].iter().for_each(|&result| merged.push(result));
    let is_unchanged = merged.len() == live.len() && merged.iter().zip(live).all(|(new, old)| new.same(*old));
    if is_unchanged { live } else { merged.into_bump_slice() }
}
