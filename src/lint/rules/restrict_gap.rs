//! Restrictions that leave another way to read.

use crate::document::diagnostic::{Diagnostic, Severity};
use crate::engine::authorization::{self, Mode, SelectorPolicy};
use crate::kubernetes::rbac::{AccessTarget, Attributes, ResourceAttributes, User, has_or_wildcard};
use crate::lint::{Rule, Subject};

pub static RULE: Rule = Rule {
    name: "restrict-gap",
    level: Severity::Warning,
    what: "A Restrict on `list` that leaves `watch` or `get` open. Other Restricts for the same subjects count.",
    why: "the same objects can be read with the other verb",
    fix: "restrict `watch` and `get` too; `get` is then always denied, and a list with `metadata.name` takes \
        its place",
    example: "
apiVersion: celadon.dev/v1alpha1
kind: SelectorPolicy
metadata: {name: own-pods}
spec:
  mode: Restrict
  subjects: [{kind: Group, name: team-a}]
  rules:
  - {apiGroups: [''], resources: [pods], verbs: [list]}
  labelSelector: [{key: team, values: [a]}]",
    corrected: "
apiVersion: celadon.dev/v1alpha1
kind: SelectorPolicy
metadata: {name: own-pods}
spec:
  mode: Restrict
  subjects: [{kind: Group, name: team-a}]
  rules:
  - {apiGroups: [''], resources: [pods], verbs: [list, watch, get]}
  labelSelector: [{key: team, values: [a]}]",
    check,
};

fn check(subject: &Subject<'_>) -> Vec<Diagnostic> {
    let restricts: Vec<_> =
        subject.bundle.authorization.selector_policies().iter().filter(|it| it.mode == Mode::Restrict).collect();
    let mut findings = Vec::new();
    for policy in &restricts {
        let allies = || restricts.iter().filter(|other| governs_all_of(other, policy)).flat_map(|other| &other.rules);
        for rule in policy.rules.iter().filter(|rule| has_or_wildcard(&rule.verbs, "list")) {
            let is_open =
                |verb: &&str| !has_or_wildcard(&rule.verbs, verb) && !closes(&allies().collect::<Vec<_>>(), rule, verb);
            let open: Vec<_> = ["watch", "get"].into_iter().filter(is_open).collect();
            if !open.is_empty() {
                findings.push(
                    RULE.at(rule.location.clone(), format!("this restricts `list`, but not `{}`", open.join("` or `"))),
                );
            }
        }
    }
    findings
}

fn governs_all_of(wider: &SelectorPolicy, policy: &SelectorPolicy) -> bool {
    policy
        .subjects
        .iter()
        .all(|own| wider.subjects.iter().any(|other| (other.kind, &other.name) == (own.kind, &own.name)))
}

/// Whether some rules restrict a verb on all that `rule` names.
fn closes(rules: &[&authorization::NamespacedRule], rule: &authorization::NamespacedRule, verb: &str) -> bool {
    let everywhere = [String::new()];
    let namespaces = if rule.namespaces.is_empty() { &everywhere[..] } else { &rule.namespaces };
    rule.api_groups.iter().all(|group| {
        rule.resources.iter().all(|resource| {
            namespaces.iter().all(|namespace| {
                let (resource, subresource) = resource.split_once('/').unwrap_or((resource, ""));
                let target = AccessTarget::Resource(ResourceAttributes {
                    group,
                    resource,
                    subresource,
                    namespace,
                    ..ResourceAttributes::default()
                });
                rules.iter().any(|other| other.covers(&Attributes { user: User::default(), verb, target }))
            })
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lint::testing::{fires, passes};

    #[test]
    fn other_rules_may_close_the_gap() {
        assert!(fires(&RULE, &RULE.example.replace("[list]", "[list, watch]"), "").message.ends_with("not `get`"));
        passes(
            &RULE,
            &RULE.example.replace("[list]}", "[list]}\n  - {apiGroups: ['*'], resources: ['*'], verbs: [get, watch]}"),
        );
        passes(&RULE, &RULE.example.replace("Restrict", "Grant"));
    }
}
