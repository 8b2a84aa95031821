//! The rules: one file each.

mod anonymous_lockout;
mod anonymous_too_wide;
mod atomic_apply;
mod cel_compile;
mod control_plane_lockout;
mod cost_risk;
mod dangling_binding;
mod exceptions;
mod foreign_policy;
mod immutable_on_update;
mod invalid_policy;
mod match_condition_scope;
mod matches_nothing;
mod message_fallback;
mod non_idempotent;
mod null_object;
mod order_dependent;
mod param_mismatch;
mod patch_clobbers;
mod patch_missing_path;
mod patch_unescaped_key;
mod restrict_gap;
mod subresource_gap;
mod type_mismatch;
mod unbound_policy;
mod unchecked;
mod unguarded_optional;
mod unknown_field;
mod version_skew;
mod yaml_ambiguous;
mod yaml_tag;

use super::Rule;
use crate::document::diagnostic::Diagnostic;

/// In the order of the reference.
pub static RULES: [&Rule; 33] = [
    &invalid_policy::RULE,
    &cel_compile::RULE,
    &unknown_field::RULE,
    &type_mismatch::RULE,
    &version_skew::RULE,
    &unguarded_optional::RULE,
    &null_object::RULE,
    &match_condition_scope::RULE,
    &message_fallback::RULE,
    &cost_risk::RULE,
    &unbound_policy::RULE,
    &dangling_binding::RULE,
    &exceptions::DANGLING,
    &exceptions::LAPSED,
    &exceptions::FORGEABLE,
    &foreign_policy::RULE,
    &param_mismatch::RULE,
    &matches_nothing::RULE,
    &subresource_gap::RULE,
    &atomic_apply::RULE,
    &patch_missing_path::RULE,
    &patch_unescaped_key::RULE,
    &patch_clobbers::RULE,
    &non_idempotent::RULE,
    &immutable_on_update::RULE,
    &order_dependent::RULE,
    &control_plane_lockout::RULE,
    &restrict_gap::RULE,
    &anonymous_lockout::RULE,
    &anonymous_too_wide::RULE,
    &yaml_tag::RULE,
    &yaml_ambiguous::RULE,
    &unchecked::RULE,
];

impl Rule {
    pub fn named(name: &str) -> Option<&'static Self> {
        RULES.into_iter().find(|rule| rule.name == name)
    }
}

/// Gives a finding its rule's reason and fix, unless it has better ones. One without a rule could not be loaded.
pub fn complete(mut finding: Diagnostic) -> Diagnostic {
    let rule = finding.rule.and_then(Rule::named).unwrap_or(&invalid_policy::RULE);
    finding.note.get_or_insert_with(|| rule.why.into());
    finding.help.get_or_insert_with(|| rule.fix.into());
    finding.with_rule(rule.name)
}
