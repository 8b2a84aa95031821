//! Allow-lists that refuse health checks.

use crate::document::diagnostic::{Diagnostic, Severity};
use crate::engine::authorization::{Enforcement, HEALTH_PATHS};
use crate::kubernetes::rbac::{AccessTarget, Attributes, User};
use crate::lint::{Rule, Subject};

pub static RULE: Rule = Rule {
    name: "anonymous-lockout",
    level: Severity::Warning,
    what: "An anonymous allow-list without the health endpoints. Several allow-lists add up.",
    why: "kubelets and load balancers probe the API server anonymously, and restart or drop it when they are \
        refused",
    fix: "allow `get` on /healthz, /livez and /readyz",
    example: "
apiVersion: celadon.dev/v1alpha1
kind: AnonymousPolicy
metadata: {name: default}
spec:
  rules:
  - {verbs: [get], nonResourceURLs: [/version]}",
    corrected: "
apiVersion: celadon.dev/v1alpha1
kind: AnonymousPolicy
metadata: {name: default}
spec:
  rules:
  - {verbs: [get], nonResourceURLs: [/version, /healthz, /livez, /readyz]}",
    check,
};

fn check(subject: &Subject<'_>) -> Vec<Diagnostic> {
    // A shadow list does not make up for an enforced one.
    let lists = match subject.bundle.authorization.allow_lists_with(Enforcement::Enforce) {
        [] => subject.bundle.authorization.allow_lists(),
        enforced => enforced,
    };
    let is_closed = |path: &&str| {
        let probe = Attributes { user: User::default(), verb: "get", target: AccessTarget::Path(path) };
        !lists.iter().any(|list| list.covers(&probe))
    };
    let closed: Vec<_> = HEALTH_PATHS.into_iter().filter(is_closed).collect();
    let first = lists.first().filter(|_| !closed.is_empty());
    first
        .map(|list| {
            RULE.at(list.location.clone(), format!("the anonymous allow-list leaves out {}", closed.join(", ")))
        })
        .into_iter()
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lint::testing::{fires, passes};

    #[test]
    fn reads_both_forms() {
        assert!(fires(&RULE, "apiVersion: apiserver.config.k8s.io/v1\nkind: AuthenticationConfiguration\nanonymous: {enabled: true, conditions: [{path: /healthz}, {path: /livez}]}", "").message.contains("/readyz"));
        passes(
            &RULE,
            "apiVersion: apiserver.config.k8s.io/v1\nkind: AuthenticationConfiguration\nanonymous: {enabled: true, conditions: [{path: /healthz}, {path: /livez}, {path: /readyz}]}",
        );
        passes(&RULE, "check true");
    }
}
