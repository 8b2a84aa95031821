//! PolicyExceptions that except nothing, or more than was meant.

use jiff::Timestamp;

use crate::document::diagnostic::{Diagnostic, Severity};
use crate::engine::policy::Exception;
use crate::lint::{Rule, Subject};

/// A bound policy, and an exception whose `spec` ends in these lines.
macro_rules! example {
    ($($line:literal),+) => {
        concat!("
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: no-exec}
spec:
  matchConstraints:
    resourceRules:
    - {apiGroups: [''], apiVersions: [v1], operations: [CONNECT], resources: [pods/exec]}
  validations:
  - expression: 'false'
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: no-exec}
spec: {policyName: no-exec, validationActions: [Deny]}
---
apiVersion: celadon.dev/v1alpha1
kind: PolicyException
metadata: {name: debugging}
spec:
  reason: the team has no other way to debug yet", $("\n  ", $line),+)
    };
}

pub static DANGLING: Rule = Rule {
    name: "dangling-exception",
    level: Severity::Error,
    what: "A PolicyException that names a policy which is not among the files.",
    why: "it excepts nothing today, and would except from any later policy of that name",
    fix: "correct the name, remove it, or lint the file that holds the policy too",
    example: example!("policies: [no-exce]", "match: {namespaces: [lab]}"),
    corrected: example!("policies: [no-exec]", "match: {namespaces: [lab]}"),
    check: dangling,
};

pub static LAPSED: Rule = Rule {
    name: "lapsed-exception",
    level: Severity::Warning,
    what: "A PolicyException that has expired.",
    why: "it excepts nothing, so what relied on it is refused when its Pods are next replaced",
    fix: "remove it, or extend it",
    example: example!("policies: [no-exec]", "match: {namespaces: [lab]}", "expires: 2024-01-01T00:00:00Z"),
    corrected: example!("policies: [no-exec]", "match: {namespaces: [lab]}", "expires: 2124-01-01T00:00:00Z"),
    check: lapsed,
};

pub static FORGEABLE: Rule = Rule {
    name: "forgeable-exception",
    level: Severity::Warning,
    what: "A PolicyException that rests only on what an object's author chooses. That is its name, its labels, its \
           ownerReferences and all else in it.",
    why: "anyone who may create such an object, in any namespace, can claim the exception",
    fix: "add `namespaces` or `subjects`",
    example: example!("policies: [no-exec]", "match: {names: [toolbox]}"),
    corrected: example!("policies: [no-exec]", "match: {names: [toolbox], namespaces: [lab]}"),
    check: forgeable,
};

/// What a condition can read that the API server vouches for.
const VOUCHED_FOR: [&str; 4] = ["request.userInfo", "request.namespace", ".metadata.namespace", "authorizer."];
/// Every tenant is in one of these.
const EVERYONE: [&str; 2] = ["system:authenticated", "system:serviceaccounts"];

fn dangling(subject: &Subject<'_>) -> Vec<Diagnostic> {
    let set = &subject.bundle.admission;
    let names = set.exceptions().flat_map(|exception| &exception.policies);
    let missing = names.filter(|name| subject.is_whole && !set.has_policy(name));
    let known = || set.policies().iter().map(|policy| policy.name.as_str());
    let message = |name: &str| format!("there is no admission policy named {name:?}");
    missing.map(|name| DANGLING.at(name.location.clone(), message(name)).suggesting(name, known())).collect()
}

fn lapsed(subject: &Subject<'_>) -> Vec<Diagnostic> {
    let now = || subject.now.unwrap_or_else(Timestamp::now);
    let lapsed = subject.bundle.admission.exceptions().filter(|exception| exception.has_lapsed(now));
    let finding = |Exception { name, expires, .. }: &Exception| {
        expires
            .as_ref()
            .map(|(time, location)| LAPSED.at(location.clone(), format!("the exception {name} expired at {time}")))
    };
    lapsed.filter_map(finding).collect()
}

fn forgeable(subject: &Subject<'_>) -> Vec<Diagnostic> {
    // A controller of workloads sends the Pods of every tenant.
    let is_shared = |name: &str| {
        let account = name.strip_prefix("system:serviceaccount:kube-system:");
        EVERYONE.contains(&name) || account.is_some_and(|account| account.ends_with("-controller"))
    };
    let is_anchored = |Exception { namespaces, subjects, conditions, .. }: &Exception| {
        !namespaces.is_empty()
            || !(subjects.is_empty() || subjects.iter().any(|subject| is_shared(&subject.name)))
            || conditions
                .iter()
                .any(|it| VOUCHED_FOR.iter().any(|input| it.expression.text.replace(".?", ".").contains(input)))
    };
    let loose = subject.bundle.admission.exceptions().filter(|exception| !is_anchored(exception));
    loose
        .map(|it| {
            FORGEABLE
                .at(it.match_location.clone(), format!("a tenant can make an object match the exception {}", it.name))
        })
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lint::testing::{fires, passes};

    #[test]
    fn only_a_namespace_or_a_particular_sender_anchors_an_exception() {
        let matching = |criteria: &str| FORGEABLE.example.replace("names: [toolbox]", criteria);
        for criteria in [
            "objectSelector: {matchLabels: {a: b}}",
            "matchConditions: [{name: a, expression: 'has(object.metadata.ownerReferences)'}]",
            "subjects: [{kind: ServiceAccount, namespace: kube-system, name: daemon-set-controller}]",
        ] {
            fires(&FORGEABLE, &matching(criteria), "match");
        }
        passes(&FORGEABLE, &matching("subjects: [{kind: Group, name: operators}]"));
        passes(&FORGEABLE, &matching("matchConditions: [{name: a, expression: \"request.namespace == 'lab'\"}]"));
    }
}
