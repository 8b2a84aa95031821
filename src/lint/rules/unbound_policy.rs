//! Policies that nothing puts into effect.

use crate::document::diagnostic::{Diagnostic, Severity};
use crate::lint::{Rule, Subject};

pub static RULE: Rule = Rule {
    name: "unbound-policy",
    level: Severity::Warning,
    what: "A policy with no binding among the files.",
    why: "a policy does nothing until a binding names it",
    fix: "add a binding, or lint the file that holds it too",
    example: "
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: no-exec}
spec:
  matchConstraints:
    resourceRules:
    - {apiGroups: [''], apiVersions: [v1], operations: [CONNECT], resources: [pods/exec]}
  validations:
  - expression: 'false'",
    corrected: "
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
spec:
  policyName: no-exec
  validationActions: [Deny]",
    check,
};

fn check(subject: &Subject<'_>) -> Vec<Diagnostic> {
    let unbound = subject.policies().iter().filter(|policy| policy.bindings.is_empty() && subject.is_whole);
    unbound
        .map(|policy| {
            let message = format!("no {} names {:?}", policy.phase.binding_kind(), policy.name.as_str());
            RULE.at(policy.name.location.clone(), message)
        })
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lint::testing::{fires, passes, policy};

    #[test]
    fn a_binding_of_the_other_phase_does_not_count() {
        let yaml =
            policy("apply Object{}").replace("MutatingAdmissionPolicyBinding", "ValidatingAdmissionPolicyBinding");
        fires(&RULE, &yaml, "p0");
        passes(&RULE, "apply Object{}");
    }
}
