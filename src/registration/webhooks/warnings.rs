//! Where the webhooks fall short of the policies: requests that they spare, and requests that they refuse needlessly.

use super::failure::Widening;
use super::need::{exclusions, leases, unexcluded_needs};
use super::pattern::Pattern;
use super::{NAME_LABEL, Plan};
use crate::document::diagnostic::Diagnostic;
use crate::document::value::selector::Requirement;
use crate::engine::policy::{Policy, PolicySet, Scope};

const NAMES_SHOWN: usize = 5;

impl Plan {
    /// `set` is the one that it was made of.
    pub fn warnings(&self, set: &PolicySet, spared_namespaces: &[String]) -> Vec<Diagnostic> {
        let warning = |what: &str, why: &str, applies: &dyn Fn(&Policy) -> bool| {
            let names: Vec<_> = set.policies().iter().filter(|it| applies(it)).map(|it| it.name.as_str()).collect();
            let (shown, rest) = names.split_at(names.len().min(NAMES_SHOWN));
            let more = if rest.is_empty() { String::new() } else { format!(" and {} more", rest.len()) };
            (!names.is_empty())
                .then(|| Diagnostic::warning(format!("{what}: {}{more}", shown.join(", "))).with_note(why))
        };
        let spared = |what: &str| format!("the webhooks spare {what}, so these policies will not apply there");
        let leases = warning(&spared("leases"), "leader election must go on while celadon is down", &matches_leases);
        let namespaces = spared_namespaces.iter().filter_map(|namespace| {
            let why = "pods there, such as celadon's own, must be able to start while celadon is down";
            warning(&spared(&format!("the namespace {namespace}")), why, &|it| matches_namespace(it, namespace))
        });
        let widened = self.widened.iter().filter_map(|(widening, policies)| {
            let why = match widening {
                Widening::MutableLabels => {
                    "they select by labels, and a mutation that fails open matches the same resources: one webhook has \
                    to run both, or a change of labels would run them twice"
                }
                Widening::TooManySelectors => "their selectors and exclusions are too many to state in webhooks",
            };
            let what = "while celadon is down, the webhooks fail closed for more requests than these policies match";
            warning(what, why, &|policy| policies.contains(&policy.index))
        });
        let conditional = warning(
            "while celadon is down, the webhooks also refuse what the matchConditions of these policies turn away",
            "only celadon evaluates a policy's conditions; rules and selectors narrow a webhook too",
            &|policy| !policy.conditions.is_empty() && fails_closed(policy),
        );
        leases.into_iter().chain(namespaces).chain(widened).chain(conditional).collect()
    }
}

fn fails_closed(policy: &Policy) -> bool {
    policy.bindings.iter().flat_map(|binding| unexcluded_needs(policy, binding)).any(|need| need.fails_closed)
}

fn matches_leases(policy: &Policy) -> bool {
    policy.bindings.iter().any(|binding| {
        let excluded = exclusions(&policy.constraints).chain(exclusions(&binding.resources));
        let excluded: Vec<_> = excluded.filter(|(_, names)| names.is_empty()).collect();
        let needs = unexcluded_needs(policy, binding);
        needs.iter().filter_map(|need| need.pattern.narrowed_to(&leases())?.in_scope(Scope::Namespaced)).any(|lease| {
            let itself = Pattern { version: "v1".into(), subresource: String::new(), ..lease.clone() };
            lease.overlaps(&itself) && !excluded.iter().any(|(exclusion, _)| exclusion.contains(&itself))
        })
    })
}

/// The namespace's other labels are unknown, so a requirement on one is taken to hold only if it allows its absence.
fn matches_namespace(policy: &Policy, namespace: &str) -> bool {
    let admits = |requirement: &Requirement| requirement.admits((requirement.key == NAME_LABEL).then_some(namespace));
    let mut needs = policy.bindings.iter().flat_map(|binding| unexcluded_needs(policy, binding));
    needs.any(|need| need.namespace_selector.iter().all(admits) && need.pattern.scope != Scope::Cluster)
}
