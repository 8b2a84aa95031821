//! Policies for other engines.

use crate::document::diagnostic::{Diagnostic, Severity};
use crate::lint::{Rule, Subject};

pub static RULE: Rule = Rule {
    name: "foreign-policy",
    level: Severity::Warning,
    what: "A policy for another engine: Kyverno, Gatekeeper, Kubewarden or jsPolicy. A Gatekeeper constraint \
        that a policy takes as its params is not reported.",
    why: "celadon neither runs nor lints it, so whatever it forbids is admitted",
    fix: "rewrite it as a native policy, or keep it apart from the files that celadon loads",
    example: "
apiVersion: policies.kyverno.io/v1alpha1
kind: ValidatingPolicy
metadata: {name: no-host-network}
spec:
  validationActions: [Deny]
  matchConstraints:
    resourceRules:
    - {apiGroups: [''], apiVersions: [v1], operations: [CREATE], resources: [pods]}
  validations:
  - expression: '!object.spec.?hostNetwork.orValue(false)'",
    corrected: "
validations:
- expression: '!object.spec.?hostNetwork.orValue(false)'",
    check,
};

fn check(subject: &Subject<'_>) -> Vec<Diagnostic> {
    subject.bundle.notices.iter().filter(|notice| notice.rule == Some(RULE.name)).cloned().collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lint::testing::{fires, passes};

    #[test]
    fn points_at_the_kind_and_can_be_allowed() {
        fires(&RULE, RULE.example, "ValidatingPolicy");
        let allowed = "network, annotations: {celadon.dev/lint-allow: foreign-policy}}";
        passes(&RULE, &RULE.example.replace("network}", allowed));
    }
}
