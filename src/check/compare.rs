//! What a change of policies does: the findings that only one of two sets has.

use std::collections::HashMap;
use std::hash::Hash;

use super::finding::{Change, Finding, FindingResult};

/// The new findings, then the fixed ones, and the number that both sets have.
///
/// A violation stays the same if either its expression or its message does, so rewording one breaks nothing.
pub fn changes(mut new: Vec<Finding>, mut old: Vec<Finding>) -> (Vec<Finding>, usize) {
    let total = new.len();
    cancel(&mut new, &mut old, |it| Some((it.cause, it.message.clone())));
    cancel(&mut new, &mut old, |it| Some(it.cause));
    // The message of a mutation may leave out or cut the value that changed.
    cancel(&mut new, &mut old, |it| (it.result != FindingResult::Mutated).then(|| it.message.clone()));
    let unchanged = total - new.len();
    let marked = |findings: Vec<Finding>, change| findings.into_iter().map(move |it| Finding { change, ..it });
    (marked(new, Some(Change::New)).chain(marked(old, Some(Change::Fixed))).collect(), unchanged)
}

/// Removes, pair by pair, the findings of one policy about one object that agree in `key`.
fn cancel<K: Hash + Eq>(new: &mut Vec<Finding>, old: &mut Vec<Finding>, key: impl Fn(&Finding) -> Option<K>) {
    let identity = |it: &Finding| {
        let file = it.location.as_ref().map(|at| at.file().to_owned());
        Some((key(it)?, it.result, it.policy.clone(), it.object.clone(), file))
    };
    // For each identity: how many old findings have it, and how many of those have found a partner.
    let mut counts = HashMap::<_, (usize, usize)>::new();
    old.iter().filter_map(identity).for_each(|identity| counts.entry(identity).or_default().0 += 1);
    new.retain(|finding| match identity(finding).and_then(|identity| counts.get_mut(&identity)) {
        Some((all, paired)) if *paired < *all => {
            *paired += 1;
            false
        }
        _ => true,
    });
    old.retain(|finding| match identity(finding).and_then(|identity| counts.get_mut(&identity)) {
        Some((_, paired @ 1..)) => {
            *paired -= 1;
            false
        }
        _ => true,
    });
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::document::value::testing::seeded;

    fn findings(specs: &[(u64, u8)]) -> Vec<Finding> {
        specs
            .iter()
            .map(|&(cause, text)| Finding { cause, ..Finding::new(FindingResult::Denied, text.to_string()) })
            .collect()
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn what_is_left_has_no_partner_and_nothing_is_lost(
            new in prop::collection::vec((0..4_u64, 0..4_u8), 0..6),
            old in prop::collection::vec((0..4_u64, 0..4_u8), 0..6),
        ) {
            let (left, unchanged) = changes(findings(&new), findings(&old));
            let (added, fixed): (Vec<_>, Vec<_>) = left.iter().partition(|it| it.stands());
            prop_assert_eq!((added.len() + unchanged, fixed.len() + unchanged), (new.len(), old.len()));
            prop_assert!(added.iter().all(|a| fixed.iter().all(|b| a.cause != b.cause && a.message != b.message)));
            prop_assert!(changes(findings(&new), findings(&new)).0.is_empty());
        }
    }
}
