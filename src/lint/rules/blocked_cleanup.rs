//! Policies that keep objects from going away.

use crate::document::diagnostic::{Diagnostic, Severity};
use crate::engine::policy::{Action, Binding, FailurePolicy, Operation, Phase};
use crate::lint::flow::{Analysis, Premise};
use crate::lint::requests::Request;
use crate::lint::{Rule, Subject};

pub static RULE: Rule = Rule {
    name: "blocked-cleanup",
    level: Severity::Warning,
    what: "A policy that can deny the garbage collector or the namespace controller. They delete objects, and \
        remove finalizers with an UPDATE that changes nothing else. So does a required param in the object's own \
        namespace, which is deleted with that namespace.",
    why: "the object, and its namespace, then stay Terminating",
    fix: "let through an update that leaves the checked fields as they were, and the controllers' deletes; \
        skipping every object under deletion would let its owner change it freely",
    example: "
matchConstraints:
  resourceRules:
  - {apiGroups: [batch], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [jobs]}
validations:
- expression: has(object.spec.ttlSecondsAfterFinished)",
    corrected: "
matchConstraints:
  resourceRules:
  - {apiGroups: [batch], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [jobs]}
validations:
- expression: has(object.spec.ttlSecondsAfterFinished) || (oldObject != null && object.spec == oldObject.spec)",
    check,
};

const GARBAGE_COLLECTOR: &str = "system:serviceaccount:kube-system:generic-garbage-collector";
const NAMESPACE_CONTROLLER: &str = "system:serviceaccount:kube-system:namespace-controller";

fn check(subject: &Subject<'_>) -> Vec<Diagnostic> {
    subject.analyses.iter().filter_map(|it| lost_params(subject, it).or_else(|| denial(subject, it))).collect()
}

fn can_deny(binding: &Binding) -> bool {
    binding.phase == Phase::Mutating || binding.actions.contains(&Action::Deny)
}

fn denial<'s>(subject: &Subject<'s>, analysis: &Analysis<'s>) -> Option<Diagnostic> {
    // What the controllers may do is up to the cluster's RBAC.
    let policy = Some(analysis.policy)
        .filter(|it| analysis.is_complete && it.phase == Phase::Validating && !it.reads_authorizer)?;
    let is_bound = |request: &&Request<'_>| {
        request.subresource.is_empty()
            && policy.bindings.iter().any(|it| can_deny(it) && request.is_selected_by(&it.resources))
    };
    analysis.requests.iter().filter(is_bound).find_map(|&request| {
        let (users, action): (&[_], _) = match request.operation {
            Operation::Update => (&[GARBAGE_COLLECTOR], "removing a finalizer from"),
            Operation::Delete if request.is_namespaced != Some(false) => {
                (&[GARBAGE_COLLECTOR, NAMESPACE_CONTROLLER], "deleting")
            }
            _ => return None,
        };
        users.iter().find_map(|user| {
            let position = *subject.analyser.suppose(analysis, request, Premise::CleanUp(user))?.refusing.first()?;
            let (text, name) = (analysis.expressions[position].text, user.rsplit(':').next()?);
            Some(RULE.at(text.locate(0..text.len()), format!("this can keep the {name} from {action} {request}")))
        })
    })
}

/// Params are looked up before the match conditions run, so those cannot help.
fn lost_params(subject: &Subject<'_>, analysis: &Analysis<'_>) -> Option<Diagnostic> {
    let policy = Some(analysis.policy).filter(|it| it.failure_policy == FailurePolicy::Fail)?;
    let declared = policy.param_kind.as_ref()?;
    let kind = subject.catalog().kind(&declared.api_version, &declared.kind).filter(|kind| kind.namespaced)?;
    policy.bindings.iter().find_map(|binding| {
        let reference = binding.param_ref.as_ref().filter(|it| it.is_required && it.namespace.is_none())?;
        let request = analysis.requests.iter().find(|it| {
            matches!(it.operation, Operation::Update | Operation::Delete)
                && it.is_namespaced != Some(false)
                && it.is_selected_by(&binding.resources)
        })?;
        let message = format!(
            "when a namespace is deleted its {} goes too, and {} of its {request} is then denied",
            kind.kind,
            request.operation.name()
        );
        Some(
            RULE.at(reference.location.clone(), message)
                .with_help("keep the params in a namespace of their own, and name it in the paramRef"),
        )
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lint::testing::{fires, passes};

    #[test]
    fn plays_the_controllers() {
        fires(&RULE, "on DELETE secrets ; check request.userInfo.username == 'admin'", "request");
        fires(
            &RULE,
            "on UPDATE secrets ; check object.metadata.?finalizers == oldObject.metadata.?finalizers",
            "object",
        );
        fires(&RULE, "on UPDATE secrets ; paramKind: {apiVersion: v1, kind: ConfigMap} ; check true", "\"paramRef");
        passes(
            &RULE,
            "on DELETE secrets ; check request.userInfo.username.startsWith('system:serviceaccount:kube-system:')",
        );
        passes(&RULE, "on UPDATE secrets ; check object.?data.a == oldObject.?data.a");
        passes(&RULE, "on CREATE secrets ; check false");
    }
}
