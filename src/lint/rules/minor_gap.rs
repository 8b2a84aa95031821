//! Ways round a validation that few users have, or that many policies leave open on purpose.

use super::subresource_gap::{Coverage, metadata_gap};
use crate::document::diagnostic::{Diagnostic, Severity};
use crate::engine::policy::Operation;
use crate::lint::flow::Footprint;
use crate::lint::{Rule, Subject};

pub static RULE: Rule = Rule {
    name: "minor-gap",
    level: Severity::Warning,
    what: "A way round a validation that needs a less common permission. Labels and annotations can be changed \
        through `/status`, a Pod can be evicted as well as deleted, and attached to as well as executed in.",
    why: "whoever has that permission can get what the policy forbids",
    fix: "match the subresource too",
    example: "
matchConstraints:
  resourceRules:
  - {apiGroups: [''], apiVersions: [v1], operations: [CONNECT], resources: [pods/exec]}
validations:
- expression: 'false'",
    corrected: "
matchConstraints:
  resourceRules:
  - {apiGroups: [''], apiVersions: [v1], operations: [CONNECT], resources: [pods/exec, pods/attach]}
validations:
- expression: 'false'",
    check,
};

fn check(subject: &Subject<'_>) -> Vec<Diagnostic> {
    let coverage = Coverage::new(subject);
    let gaps = coverage.validating().filter_map(|analysis| {
        analysis.footprints.iter().filter(|it| !it.refusing.is_empty()).find_map(|footprint| {
            let (at, message) = match metadata_gap(&coverage, footprint) {
                // A kubelet has that permission, so `subresource-gap` reports it.
                Some(_) if footprint.request.is_for("", "nodes", "") => return None,
                Some(gap) => gap,
                None => {
                    let rule = analysis.policy.constraints.rules.iter().find(|it| footprint.request.falls_under(it))?;
                    (rule.location.clone(), other_way(&coverage, footprint)?.to_owned())
                }
            };
            Some(RULE.at(at, message))
        })
    });
    gaps.collect()
}

fn other_way(coverage: &Coverage<'_, '_>, footprint: &Footprint<'_>) -> Option<&'static str> {
    let request = footprint.request;
    let (subresource, message) = match request.operation {
        Operation::Connect if request.is_for("", "pods", "exec") => {
            ("attach", "this checks pods/exec, but not pods/attach")
        }
        Operation::Delete if request.is_for("", "pods", "") => {
            ("eviction", "this checks DELETE of pods, but an eviction deletes a Pod too")
        }
        _ => return None,
    };
    coverage.of(request, subresource).next().is_none().then_some(message)
}
