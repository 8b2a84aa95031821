//! Shadow policies change no answer, and tell what they would do.

use std::time::Instant;

use proptest::prelude::*;
use serde_json::json;

use super::testing::{Labelled, any_policies, any_review, document, in_shadow, load, review};
use super::{Decision, Effect};
use crate::cel::Limits;
use crate::document::value::Arena;
use crate::document::value::testing::seeded;

#[test]
fn a_shadow_policy_that_runs_out_of_time_or_memory_does_not_hold_up_the_answer() {
    let spec = "mode: Restrict, enforcement: Shadow, subjects: [{kind: User, name: dev}], \
        rules: [{verbs: [list], apiGroups: [''], resources: [pods]}], \
        labelSelector: [{key: owner, valuesExpression: request.user}]";
    let (set, arena) = (load(&document("SelectorPolicy", "trial", spec)), Arena::new());
    let body = review(json!({"user": "dev", "resourceAttributes": {"verb": "list", "resource": "pods"}}));
    for (limits, record) in [
        (Limits::NONE, r#""trial" would deny this: denied by SelectorPolicy "trial": add -l owner=dev"#),
        (Limits { deadline: Some(Instant::now()), ..Limits::NONE }, r#""trial" was not evaluated"#),
        (Limits { arena_bytes: 0, ..Limits::NONE }, r#""trial" was not evaluated"#),
    ] {
        let decision = set.review_with(&arena, &body, &Labelled, limits).unwrap().decision;
        assert_eq!((decision.effect, decision.reason, decision.shadow.len()), (Effect::NoOpinion, "", 1));
        assert!(decision.shadow[0].to_string().starts_with(record), "{decision:?}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 128, ..seeded() })]

    #[test]
    fn shadow_policies_change_nothing_and_foretell_their_effect(
        policies in any_policies(2..8),
        reviews in prop::collection::vec(any_review(), 60),
    ) {
        let (enforced, shadow) = policies.split_at(policies.len() / 2);
        let sets = [enforced.concat(), enforced.concat() + &in_shadow(&shadow.concat()), policies.concat()];
        let (sets, arena) = (sets.map(|text| load(&text)), Arena::new());
        for body in &reviews {
            let [before, during, after] =
                sets.each_ref().map(|set| set.review_with(&arena, body, &Labelled, Limits::NONE).unwrap().decision);
            prop_assert_eq!(Decision { shadow: &[], ..during }, before);
            if during.shadow.iter().all(|shadowed| shadowed.effect.is_some()) {
                prop_assert_eq!(during.effect_once_enforced(), after.effect);
            }
        }
    }
}
