//! Bindings whose policy is missing.

use crate::document::diagnostic::{Diagnostic, Safety, Severity, nearest};
use crate::lint::{Rule, Subject};

pub static RULE: Rule = Rule {
    name: "dangling-binding",
    level: Severity::Error,
    what: "A binding whose policy is not among the files.",
    why: "a cluster accepts such a binding, and silently enforces nothing",
    fix: "correct `policyName`, or lint the file that holds the policy too",
    example: "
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
  policyName: no-exce
  validationActions: [Deny]",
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
    let dangling = subject.bundle.admission.dangling_bindings().iter().filter(|_| subject.is_whole);
    dangling
        .map(|binding| {
            let name = &binding.policy_name;
            let unbound = subject.policies().iter().filter(|it| it.phase == binding.phase && it.bindings.is_empty());
            let names = unbound.map(|policy| policy.name.as_str());
            let edits = nearest(name, names.clone()).and_then(|meant| name.location.respell(name, meant));
            RULE.at(
                name.location.clone(),
                format!("there is no {} named {:?}", binding.phase.policy_kind(), name.as_str()),
            )
            .suggesting(name, names)
            .with_fix(Safety::Unsafe, edits)
        })
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lint::testing::{findings, fires};

    #[test]
    fn suggests_a_name_and_does_not_guess_at_broken_files() {
        assert!(fires(&RULE, RULE.example, "no-exce").help.unwrap().contains("`no-exec`"));
        let broken = findings(&RULE.corrected.replace("'false'", "[oops"));
        assert_eq!(broken.iter().map(|finding| finding.rule.unwrap()).collect::<Vec<_>>(), ["invalid-policy"]);
    }
}
