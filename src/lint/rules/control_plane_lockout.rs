//! Policies that can stop the cluster itself.

use crate::cel::Input;
use crate::document::diagnostic::{Diagnostic, Severity};
use crate::engine::authorization::SelectorPolicy;
use crate::engine::policy::{Action, Binding, FailurePolicy, MatchResources, Operation, Phase};
use crate::lint::flow::{Analysis, Footprint};
use crate::lint::{Rule, Subject};

pub static RULE: Rule = Rule {
    name: "control-plane-lockout",
    level: Severity::Warning,
    what: "A policy that fails closed on leases, on wildcards or for the control plane's identities. An \
        admission policy is spared if its selectors leave `kube-system` out or need a label, or if a \
        matchCondition looks at the user or the namespace.",
    why: "one mistake or outage then stops leader election, scheduling or the kubelets, and with them the \
        means to repair it",
    fix: "name the resources, and leave `kube-system` out; a `namespaceSelector` alone does not spare cluster-scoped \
        kinds, such as a kubelet's Node",
    example: "
matchConstraints:
  resourceRules:
  - {apiGroups: ['*'], apiVersions: ['*'], operations: [CREATE, UPDATE], resources: ['*']}
validations:
- expression: has(object.metadata.labels)",
    corrected: "
matchConstraints:
  resourceRules:
  - {apiGroups: [apps], apiVersions: [v1], operations: [CREATE], resources: [deployments, statefulsets]}
  namespaceSelector:
    matchExpressions:
    - {key: kubernetes.io/metadata.name, operator: NotIn, values: [kube-system]}
validations:
- expression: has(object.metadata.labels)",
    check,
};

fn check(subject: &Subject<'_>) -> Vec<Diagnostic> {
    let access = subject.bundle.authorization.selector_policies().iter().flat_map(identities);
    subject.analyses.iter().filter_map(admission).chain(access).collect()
}

fn identities(policy: &SelectorPolicy) -> impl Iterator<Item = Diagnostic> {
    policy.subjects.iter().filter_map(|subject| {
        let components = Some(policy.control_plane_in(subject)).filter(|components| !components.is_empty())?;
        let finding = RULE.at(
            subject.location.clone(),
            format!("this subject takes in the control plane: {}", components.join(", ")),
        );
        Some(finding.with_help("narrow the subject, or add them to `excludeSubjects`"))
    })
}

fn admission(analysis: &Analysis<'_>) -> Option<Diagnostic> {
    let policy = analysis.policy;
    let can_deny = |binding: &&Binding| policy.phase == Phase::Mutating || binding.actions.contains(&Action::Deny);
    if policy.failure_policy == FailurePolicy::Ignore || !reaches_kube_system(&policy.constraints) {
        return None;
    }
    let bindings: Vec<_> =
        policy.bindings.iter().filter(can_deny).filter(|it| reaches_kube_system(&it.resources)).collect();
    let exposed =
        analysis.footprints.iter().filter(|it| it.request.operation != Operation::Delete && !spares_someone(it));
    let mut exposed =
        exposed.map(|it| it.request).filter(|request| bindings.iter().any(|it| request.is_selected_by(&it.resources)));
    exposed.find_map(|request| {
        let rule = policy.constraints.rules.iter().find(|rule| rule.names.is_empty() && request.falls_under(rule))?;
        let is_wildcard = rule.resource_patterns().any(|(plural, _)| plural == "*");
        let what = match request {
            _ if request.is_for("coordination.k8s.io", "leases", "") => "leases",
            _ if is_wildcard && request.is_for("", "pods", "") => "every resource",
            _ => return None,
        };
        Some(RULE.at(rule.location.clone(), format!("this fails closed on {what}, in `kube-system` too")))
    })
}

fn reaches_kube_system(resources: &MatchResources) -> bool {
    let label = |key: &str| (key == "kubernetes.io/metadata.name").then_some("kube-system");
    resources.namespace_selector.requirements.iter().all(|it| it.admits(label(&it.key)))
        && resources.object_selector.requirements.iter().all(|it| it.admits(None))
}

fn spares_someone(footprint: &Footprint<'_>) -> bool {
    footprint.reads.iter().filter(|read| read.decides_match).any(|read| {
        let is_about_the_caller = matches!(read.path.keys().next(), Some("userInfo" | "namespace"));
        (read.path.input == Input::Request && is_about_the_caller) || read.path.is_under(&["metadata", "namespace"])
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lint::testing::{fires, passes};

    #[test]
    fn admission_policies_must_spare_leases() {
        assert!(fires(&RULE, "on UPDATE coordination.k8s.io:leases ; check false", "{").message.contains("leases"));
        fires(&RULE, "on CREATE * ; apply Object{}", "{");
        passes(&RULE, "on UPDATE *:* ; failurePolicy: Ignore ; check false");
        passes(&RULE, "on UPDATE *:* ; if !request.userInfo.username.startsWith('system:') ; check false");
        passes(&RULE, "on UPDATE apps:* ; check false");
    }

    #[test]
    fn selector_policies_must_spare_the_control_plane() {
        let restricting = |group| Rule::named("restrict-gap").unwrap().corrected.replace("team-a", group);
        fires(&RULE, &restricting("'system:authenticated'"), "");
        passes(&RULE, &restricting("team-b"));
    }
}
