//! Walks two maps side by side.

use std::cmp::Ordering;

use super::{Entry, Map, Value};

/// A key, with its values in two maps.
type Pair<'a> = (&'a str, Option<&'a Value<'a>>, Option<&'a Value<'a>>);

impl<'a> Map<'a> {
    /// Every key of either map, in order, with its value on each side.
    #[inline]
    pub fn zip(self, other: Self) -> impl Iterator<Item = Pair<'a>> {
        let (mut left, mut right) = (self.entries(), other.entries());
        std::iter::from_fn(move || next_pair(&mut left, &mut right))
    }

    /// Like [`zip`](Self::zip), without the keys whose two values are the [`same`](Value::same).
    #[inline]
    pub fn changes_to(self, other: Self) -> Changes<'a> {
        Changes(self.entries(), other.entries())
    }
}

pub struct Changes<'a>(&'a [Entry<'a>], &'a [Entry<'a>]);

impl<'a> Iterator for Changes<'a> {
    type Item = Pair<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<Pair<'a>> {
        let Self(left, right) = self;
        loop {
            if left.is_empty() {
                return right.split_off_first().map(|(key, value)| (*key, None, Some(value)));
            }
            let shared = shared_run(left, right);
            (*left, *right) = (&left[shared..], &right[shared..]);
            match next_pair(left, right)? {
                (_, Some(a), Some(b)) if a.same(*b) => {}
                pair => return Some(pair),
            }
        }
    }
}

#[inline(always)]
fn next_pair<'a>(left: &mut &'a [Entry<'a>], right: &mut &'a [Entry<'a>]) -> Option<Pair<'a>> {
    let order = match (left.first(), right.first()) {
        // An edit keeps the very keys that were there.
        (Some(a), Some(b)) if std::ptr::eq(a.0, b.0) => Ordering::Equal,
        (Some(a), Some(b)) => Map::order(a.0, b.0),
        (Some(_), None) => Ordering::Less,
        (None, _) => Ordering::Greater,
    };
    let a = if order.is_le() { left.split_off_first() } else { None };
    let b = if order.is_ge() { right.split_off_first() } else { None };
    Some((a.or(b)?.0, a.map(|entry| &entry.1), b.map(|entry| &entry.1)))
}

/// How many entries at the start are the very same in both. An edit leaves most entries so.
#[inline(always)]
pub(super) fn shared_run(a: &[Entry<'_>], b: &[Entry<'_>]) -> usize {
    let differs = |(a, b): (&Entry<'_>, &Entry<'_>)| !(std::ptr::eq(a.0, b.0) && a.1.same(b.1));
    a.iter().zip(b).position(differs).unwrap_or(a.len().min(b.len()))
}
