//! What a selector lets through, key by key, and whether one selector implies another.
//!
//! A client chooses the request's selector, so everything here is sorted: the cost is n log n in its size.

use crate::document::value::selector::Operator;
use crate::document::value::{Arena, ArenaVec};
use crate::kubernetes::rbac::Requirement;

/// The keys that a selector constrains, in order.
#[derive(Clone, Copy)]
pub struct Selection<'a>(pub &'a [Admitted<'a>]);

/// What a selected object can have under one key.
#[derive(Clone, Copy)]
pub struct Admitted<'a> {
    pub key: &'a str,
    pub strings: Strings<'a>,
    pub absence: bool,
}

/// The slices are sorted, and have no duplicates.
#[derive(Clone, Copy)]
pub enum Strings<'a> {
    Only(&'a [&'a str]),
    AllBut(&'a [&'a str]),
}

impl<'a> Selection<'a> {
    pub fn new(arena: &'a Arena, requirements: &[Requirement<'a>]) -> Self {
        let sorted = arena.alloc_slice_copy(requirements);
        sorted.sort_unstable_by_key(|requirement| requirement.key);
        let keys = sorted.chunk_by(|a, b| a.key == b.key).map(|same_key| Admitted::by_all(arena, same_key));
        Self(ArenaVec::from_iter_in(keys, arena).into_bump_slice())
    }

    /// Whether, on each key that `other` constrains, this admits nothing that `other` does not.
    pub fn implies(self, other: Selection<'_>) -> bool {
        other.0.iter().all(|limit| {
            let own = self.0.binary_search_by_key(&limit.key, |own| own.key).ok().and_then(|index| self.0.get(index));
            own.is_some_and(|own| own.is_within(limit))
        })
    }
}

impl<'a> Admitted<'a> {
    fn by_all(arena: &'a Arena, requirements: &[Requirement<'a>]) -> Self {
        let with = |operator| requirements.iter().filter(move |requirement| requirement.operator == operator);
        let has = |operator| with(operator).next().is_some();
        let refused = sorted(arena, with(Operator::NotIn).flat_map(|requirement| requirement.values));
        let listed =
            with(Operator::In).map(|requirement| sorted(arena, requirement.values)).reduce(|mut kept, next| {
                kept.retain(|value| contains(&next, value));
                kept
            });
        let strings = match listed {
            _ if has(Operator::DoesNotExist) => Strings::Only(&[]),
            Some(mut listed) => {
                listed.retain(|value| !contains(&refused, value));
                Strings::Only(listed.into_bump_slice())
            }
            None => Strings::AllBut(refused.into_bump_slice()),
        };
        let key = requirements.first().map_or("", |requirement| requirement.key);
        Self { key, strings, absence: !has(Operator::In) && !has(Operator::Exists) }
    }

    fn is_within(&self, limit: &Admitted<'_>) -> bool {
        (limit.absence || !self.absence)
            && match (self.strings, limit.strings) {
                (Strings::Only(own), Strings::Only(allowed)) => own.iter().all(|value| contains(allowed, value)),
                (Strings::Only(own), Strings::AllBut(refused)) => !refused.iter().any(|value| contains(own, value)),
                (Strings::AllBut(own), Strings::AllBut(refused)) => refused.iter().all(|value| contains(own, value)),
                (Strings::AllBut(_), Strings::Only(_)) => false,
            }
    }
}

fn sorted<'a, 'v>(arena: &'a Arena, values: impl IntoIterator<Item = &'v &'a str>) -> ArenaVec<'a, &'a str>
where
    'a: 'v,
{
    let mut values = ArenaVec::from_iter_in(values.into_iter().copied(), arena);
    values.sort_unstable();
    values.dedup();
    values
}

fn contains(sorted: &[&str], value: &str) -> bool {
    sorted.binary_search(&value).is_ok()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::document::value::selector::Requirement as Owned;
    use crate::document::value::testing::seeded;
    use crate::engine::authorization::testing::{any_selector, borrow_selector};

    /// What an object can have under a key: nothing, each value that a selector can name, or one that none can.
    const LABELS: [Option<&str>; 6] = [None, Some(""), Some("a"), Some("b"), Some("c"), Some("other")];

    fn selects(selector: &[Owned], [x, y]: [Option<&str>; 2]) -> bool {
        selector.iter().all(|requirement| requirement.admits(if requirement.key == "x" { x } else { y }))
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 4000, ..seeded() })]

        #[test]
        fn implication_agrees_with_trying_every_object(asked in any_selector(0..6), wanted in any_selector(1..3)) {
            let arena = Arena::new();
            let selection = |selector| Selection::new(&arena, borrow_selector(&arena, selector));
            let implied = selection(&asked).implies(selection(&wanted));

            let objects = LABELS.iter().flat_map(|&x| LABELS.map(|y| [x, y]));
            let selected: Vec<_> = objects.filter(|&object| selects(&asked, object)).collect();
            if selected.is_empty() {
                // A selector that matches nothing may get either answer, since only its contradictory key is seen as
                // empty.
                let holds = |limit: &Owned| LABELS.iter().all(|&label| {
                    limit.admits(label) || asked.iter().any(|own| own.key == limit.key && !own.admits(label))
                });
                prop_assert_eq!(implied, wanted.iter().all(holds));
            } else {
                prop_assert_eq!(implied, selected.iter().all(|&object| selects(&wanted, object)));
            }
        }
    }
}
