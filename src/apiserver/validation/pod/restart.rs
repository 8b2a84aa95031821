//! A container's own restart policy, and its rules.

use super::super::Place;
use super::super::rule::Rule::{self, Each, Fields, Forbidden, Gated, MaxItems, OneOf, RequiredBecause};
use super::super::rule::Table;
use crate::kubernetes::release::Gate;

const ACTION: Rule = Gated(
    Gate::RestartAllContainersOnContainerExits,
    &[OneOf(&["Restart", "RestartAllContainers"])],
    &[OneOf(&["Restart"])],
);
const EXIT_CODES: Table = &[("operator", &[OneOf(&["In", "NotIn"])]), ("values", &[MaxItems(255)])];
const RULE: Table =
    &[("action", &[ACTION]), ("exitCodes", &[RequiredBecause("must be specified"), Fields(EXIT_CODES)])];

/// From 1.34 these fields are dropped while their gate is off, so what is left was allowed.
pub fn check(container: Place<'_>, is_init: bool) {
    let Some(policy) = container.get("restartPolicy") else {
        if container.has("restartPolicyRules") && (!is_init || container.is_since(35)) {
            container.field("restartPolicy").required("must specify restartPolicy when restart rules are used");
        }
        return;
    };
    if !container.is_since(34) {
        return policy.follow(if is_init {
            &[OneOf(&["Always"])]
        } else {
            &[Forbidden("may not be set for non-init containers")]
        });
    }
    policy.one_of(&["Always", "Never", "OnFailure"]);
    let Some(rules) = container.get("restartPolicyRules") else { return };
    if is_init && policy.text() == "Always" && !container.is_on(Gate::RestartAllContainersOnContainerExits) {
        rules.forbidden("restartPolicyRules are not allowed for init containers with restart policy Always");
    } else {
        rules.follow(&[MaxItems(20), Each(&[Fields(RULE)])]);
    }
}
