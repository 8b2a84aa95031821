//! Mutating policies whose result depends on which runs first.

use crate::document::diagnostic::{Diagnostic, Severity};
use crate::lint::{Rule, Subject};
use std::collections::BTreeMap;

use crate::cel::Input;
use crate::engine::policy::{MatchResources, Phase, Policy};
use crate::lint::flow::{Footprint, Path, Read, Segment, Write};
use crate::lint::requests::contradict;

pub static RULE: Rule = Rule {
    name: "order-dependent",
    level: Severity::Warning,
    what: "Two mutating policies where one writes what the other reads or writes. Policies that cannot match \
        the same request do not count, nor do equal constants. A read in an `IfNeeded` mutation is made \
        again, so it is safe; one in a matchCondition or selector is not.",
    why: "the API server runs policies in no defined order, so the result can differ between requests and \
        clusters",
    fix: "join them in one policy, keep their matches apart, or have the reader read it in its mutation with \
        `reinvocationPolicy: IfNeeded`",
    example: "
mutations:
- patchType: ApplyConfiguration
  applyConfiguration:
    expression: |-
      Object{metadata: Object.metadata{labels: {'tier': 'web'}}}
---
mutations:
- patchType: ApplyConfiguration
  applyConfiguration:
    expression: |-
      Object{spec: Object.spec{schedulerName: object.metadata.?labels.tier.orValue('') == 'web' ? 'spread' : 'pack'}}",
    corrected: "
mutations:
- patchType: ApplyConfiguration
  applyConfiguration:
    expression: |-
      Object{metadata: Object.metadata{labels: {'tier': 'web'}}}
---
reinvocationPolicy: IfNeeded
mutations:
- patchType: ApplyConfiguration
  applyConfiguration:
    expression: |-
      Object{spec: Object.spec{schedulerName: object.metadata.?labels.tier.orValue('') == 'web' ? 'spread' : 'pack'}}",
    check,
};

/// A policy, on one sort of request.
struct Party<'p> {
    policy: &'p Policy,
    writes: &'p [Write<'p>],
    /// The reads that can still see a stale value after reinvocation.
    reads: Vec<&'p Read<'p>>,
    /// What a second pass does read again.
    rereads: Vec<&'p Path>,
    /// The labels that its object selectors look at.
    labels: Vec<&'p str>,
}

fn check(subject: &Subject<'_>) -> Vec<Diagnostic> {
    let mut by_request = BTreeMap::<_, Vec<_>>::new();
    for analysis in
        subject.analyses.iter().filter(|it| it.policy.phase == Phase::Mutating && !it.policy.bindings.is_empty())
    {
        for footprint in &analysis.footprints {
            let request = footprint.request;
            let key = (request.resource.group, request.resource.plural, request.subresource, request.operation);
            by_request.entry(key).or_default().push(Party::new(analysis.policy, footprint));
        }
    }
    // One finding for each policy, however many others it depends on.
    let mut findings = BTreeMap::new();
    for parties in by_request.values() {
        for party in parties {
            if !findings.contains_key(&party.policy.index) {
                let others = parties.iter().filter(|other| other.policy.index != party.policy.index);
                let found =
                    others.filter(|other| can_meet(party.policy, other.policy)).find_map(|other| party.conflict(other));
                findings.extend(found.map(|finding| (party.policy.index, finding)));
            }
        }
    }
    findings.into_values().collect()
}

impl<'p> Party<'p> {
    fn new(policy: &'p Policy, footprint: &'p Footprint<'p>) -> Self {
        // Looking for a parent before creating it, or for an item before adding it, gives the same in any order.
        let is_own_guard = |read: &Path| {
            footprint.writes.iter().any(|write| {
                let shared = read.segments.iter().zip(&write.path.segments).take_while(|(a, b)| a == b).count();
                let next = write.path.segments.get(shared);
                matches!(next, Some(Segment::Added(_))) || (next.is_some() && shared == read.segments.len())
            })
        };
        let reads = footprint.reads.iter().filter(|read| read.path.input == Input::Object && !is_own_guard(&read.path));
        let (reads, rereads): (Vec<_>, Vec<_>) = reads.partition(|read| read.decides_match || !policy.is_reinvocable);
        let selectors = policy.bindings.iter().map(|it| &it.resources).chain([&policy.constraints]);
        let labels = selectors.flat_map(|it| &it.object_selector.requirements).map(|it| it.key.as_str()).collect();
        Self {
            policy,
            writes: &footprint.writes,
            reads,
            rereads: rereads.into_iter().map(|read| &read.path).collect(),
            labels,
        }
    }

    fn conflict(&self, other: &Self) -> Option<Diagnostic> {
        let name = other.policy.name.as_str();
        other.writes.iter().find_map(|written| {
            let path = &written.path;
            if let Some(read) = self.reads.iter().find(|read| sees(&read.path, path)) {
                return Some(RULE.at(
                    read.spot.location(),
                    format!("this reads `{}`, which the policy {name:?} changes", read.path),
                ));
            }
            if let Some(label) = self.labels.iter().find(|label| path.is_under(&["metadata", "labels", label])) {
                let message =
                    format!("this policy's objectSelector reads the label {label:?}, which the policy {name:?} sets");
                return Some(RULE.at(self.policy.name.location.clone(), message));
            }
            let is_settled = || self.rereads.iter().chain(&other.rereads).any(|read| sees(read, path));
            let differs = |own: &&Write<'_>| {
                overlap(&own.path, path) && (own.constant.is_none() || own.constant != written.constant)
            };
            let own =
                self.writes.iter().find(differs).filter(|_| self.policy.index > other.policy.index && !is_settled())?;
            Some(RULE.at(own.spot.location(), format!("this sets `{}`, and so does the policy {name:?}", own.path)))
        })
    }
}

/// Whether one path may be at or below the other.
fn overlap(a: &Path, b: &Path) -> bool {
    a.segments.iter().zip(&b.segments).all(|pair| match pair {
        (Segment::Any, _) | (_, Segment::Any) => true,
        (Segment::Added(None), _) => false,
        (a, b) => a == b,
    })
}

/// Counting or walking a list sees new items, but not changes inside those that are there.
fn sees(read: &Path, written: &Path) -> bool {
    let depth = read.segments.len() - usize::from(read.segments.last() == Some(&Segment::Any));
    let is_inside_item = matches!(written.segments.get(depth..), Some([Segment::Any | Segment::Index(_), _, ..]));
    overlap(read, written) && !is_inside_item
}

fn can_meet(a: &Policy, b: &Policy) -> bool {
    let is_possible = |all: [&MatchResources; 4]| {
        !contradict(&all.map(|it| &it.namespace_selector)) && !contradict(&all.map(|it| &it.object_selector))
    };
    let mut pairs = a.bindings.iter().flat_map(|own| b.bindings.iter().map(move |other| (own, other)));
    pairs.any(|(own, other)| is_possible([&a.constraints, &b.constraints, &own.resources, &other.resources]))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lint::testing::{fires, passes};

    fn labelling(key: &str, value: &str) -> String {
        format!("apply Object{{metadata: Object.metadata{{labels: {{'{key}': '{value}'}}}}}}")
    }

    #[test]
    fn writes_conflict_when_they_differ() {
        fires(&RULE, &format!("{} --- {}", labelling("a", "1"), labelling("a", "2")), "'a'");
        passes(&RULE, &format!("{} --- {}", labelling("a", "1"), labelling("a", "1")));
        passes(&RULE, &format!("{} --- {}", labelling("a", "1"), labelling("b", "2")));
        passes(&RULE, &format!("{} --- on CREATE secrets ; {}", labelling("a", "1"), labelling("a", "2")));
    }

    #[test]
    fn a_second_pass_does_not_help_a_policy_that_did_not_match() {
        let reader = "reinvocationPolicy: IfNeeded ; if object.metadata.?labels.a.hasValue()";
        fires(&RULE, &format!("{} --- {reader} ; {}", labelling("a", "1"), labelling("b", "2")), "a");
    }

    #[test]
    fn a_new_container_may_miss_what_the_others_get() {
        let containers = |list| format!("apply Object{{spec: Object.spec{{containers: {list}}}}}");
        let inject = |name| {
            let add = containers(format!("[Object.spec.containers{{name: '{name}'}}]"));
            format!("if object.spec.containers.all(c, c.name != '{name}') ; {add}")
        };
        let each =
            containers("object.spec.containers.map(c, Object.spec.containers{name: c.name, tty: true})".to_owned());
        fires(&RULE, &format!("{} --- {each}", inject("a")), "name");
        passes(&RULE, &format!("{} --- {}", inject("a"), inject("b")));
    }
}
