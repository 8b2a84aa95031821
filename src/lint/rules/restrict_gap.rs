//! Restrictions that leave another way to read.

use crate::document::diagnostic::{Diagnostic, Severity};
use crate::engine::authorization::{self, Mode, OBJECT_VERBS, SELECTOR_VERBS, SelectorPolicy};
use crate::kubernetes::rbac::{AccessTarget, Attributes, ResourceAttributes, User, has_or_wildcard};
use crate::lint::{Rule, Subject};

pub static RULE: Rule = Rule {
    name: "restrict-gap",
    level: Severity::Warning,
    what: "A Restrict on reads that leaves open another verb which returns objects. Other Restricts for the same \
        subjects count.",
    why: "the same objects can be read with the other verb: an empty `patch` returns one, and a dry run of \
        `deletecollection` returns all",
    fix: "restrict all seven verbs; with `byName: true`, requests by name still work for the objects that match",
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
  byName: true
  subjects: [{kind: Group, name: team-a}]
  rules:
  - {apiGroups: [''], resources: [pods], verbs: [get, list, watch, update, patch, delete, deletecollection]}
  labelSelector: [{key: team, values: [a]}]",
    check,
};

fn check(subject: &Subject<'_>) -> Vec<Diagnostic> {
    let restricts: Vec<_> =
        subject.bundle.authorization.selector_policies().iter().filter(|it| it.mode == Mode::Restrict).collect();
    let mut findings = Vec::new();
    for policy in &restricts {
        let allies = || restricts.iter().filter(|other| governs_all_of(other, policy)).flat_map(|other| &other.rules);
        for rule in &policy.rules {
            // A subresource has only some of the verbs.
            let is_for_objects = rule.resources.iter().any(|resource| !resource.contains('/'));
            let read = ["list", "watch", "get"].into_iter().find(|verb| has_or_wildcard(&rule.verbs, verb));
            let Some(read) = read.filter(|_| is_for_objects) else { continue };
            let is_open =
                |verb: &&str| !has_or_wildcard(&rule.verbs, verb) && !closes(&allies().collect::<Vec<_>>(), rule, verb);
            let open: Vec<_> = SELECTOR_VERBS.into_iter().chain(OBJECT_VERBS).filter(is_open).collect();
            if !open.is_empty() {
                let message = format!("this restricts `{read}`, but not `{}`", open.join("` or `"));
                findings.push(RULE.at(rule.location.clone(), message));
            }
        }
    }
    findings
}

/// Whether `wider` holds for everyone for whom `policy` does.
fn governs_all_of(wider: &SelectorPolicy, policy: &SelectorPolicy) -> bool {
    let are_among = |some: &[authorization::Subject], all: &[authorization::Subject]| {
        some.iter().all(|own| all.iter().any(|other| (other.kind, &other.name) == (own.kind, &own.name)))
    };
    wider.enforcement <= policy.enforcement
        && are_among(&policy.subjects, &wider.subjects)
        && are_among(&wider.exclude_subjects, &policy.exclude_subjects)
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
    fn names_every_verb_that_returns_objects() {
        let message = fires(&RULE, &RULE.example.replace("[list]", "[get, list, watch]"), "").message;
        assert!(message.ends_with("not `deletecollection` or `update` or `patch` or `delete`"), "{message}");
        assert!(fires(&RULE, &RULE.example.replace("[list]", "[get]"), "").message.contains("not `list` or `watch`"));
        passes(&RULE, &RULE.example.replace("[list]", "[delete, deletecollection]"));
        passes(&RULE, &RULE.example.replace("Restrict", "Grant"));
    }

    #[test]
    fn another_policy_closes_the_gap_if_it_holds_for_the_same_users() {
        let other = RULE.example.replace("own-pods", "all").replace("[list]", "['*']");
        passes(&RULE, &format!("{}\n---{other}", RULE.example));
        for weaker in ["enforcement: Shadow", "excludeSubjects: [{kind: User, name: dev}]"] {
            fires(&RULE, &format!("{}\n---{other}\n  {weaker}", RULE.example), "");
        }
    }
}
