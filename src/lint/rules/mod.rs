//! The rules: one file each.

mod anonymous_lockout;
mod anonymous_too_wide;
mod atomic_apply;
mod blocked_cleanup;
mod cel_compile;
mod collection_delete;
mod control_plane_lockout;
mod controller_conflict;
mod cost_risk;
mod dangling_binding;
mod decided_test;
mod exceptions;
mod foreign_policy;
mod fragile_mutation;
mod idle_selector;
mod immutable_on_update;
mod invalid_policy;
mod invalid_result;
mod literal_message;
mod loose_pattern;
mod match_condition_scope;
mod matches_nothing;
mod message_fallback;
mod minor_gap;
mod non_idempotent;
mod null_object;
mod order_dependent;
mod param_mismatch;
mod patch_clobbers;
mod patch_missing_path;
mod patch_shifts_index;
mod patch_unescaped_key;
mod restrict_gap;
mod static_manifest;
mod subresource_gap;
mod type_mismatch;
mod unbound_policy;
mod unchecked;
mod unguarded_optional;
mod unknown_field;
mod version_skew;
mod wrong_comparison;
mod yaml_ambiguous;
mod yaml_tag;

use super::Rule;
use crate::document::diagnostic::Diagnostic;

/// In the order of the reference.
pub static RULES: [&Rule; 46] = [
    &invalid_policy::RULE,
    &cel_compile::RULE,
    &unknown_field::RULE,
    &type_mismatch::RULE,
    &decided_test::RULE,
    &wrong_comparison::RULE,
    &loose_pattern::RULE,
    &version_skew::RULE,
    &static_manifest::RULE,
    &unguarded_optional::RULE,
    &null_object::RULE,
    &match_condition_scope::RULE,
    &message_fallback::RULE,
    &literal_message::RULE,
    &cost_risk::RULE,
    &unbound_policy::RULE,
    &dangling_binding::RULE,
    &exceptions::DANGLING,
    &exceptions::LAPSED,
    &exceptions::FORGEABLE,
    &foreign_policy::RULE,
    &param_mismatch::RULE,
    &matches_nothing::RULE,
    &idle_selector::RULE,
    &collection_delete::RULE,
    &subresource_gap::RULE,
    &minor_gap::RULE,
    &atomic_apply::RULE,
    &patch_missing_path::RULE,
    &patch_unescaped_key::RULE,
    &patch_clobbers::RULE,
    &patch_shifts_index::RULE,
    &non_idempotent::RULE,
    &invalid_result::RULE,
    &fragile_mutation::RULE,
    &immutable_on_update::RULE,
    &order_dependent::RULE,
    &controller_conflict::RULE,
    &blocked_cleanup::RULE,
    &control_plane_lockout::RULE,
    &restrict_gap::RULE,
    &anonymous_lockout::RULE,
    &anonymous_too_wide::RULE,
    &yaml_tag::RULE,
    &yaml_ambiguous::RULE,
    &unchecked::RULE,
];

/// These are true of most ordinary policies, so they are off by default.
static PEDANTIC: [&Rule; 3] = [&blocked_cleanup::RULE, &fragile_mutation::RULE, &minor_gap::RULE];

impl Rule {
    pub(super) fn is_pedantic(&self) -> bool {
        PEDANTIC.iter().any(|rule| rule.name == self.name)
    }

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
