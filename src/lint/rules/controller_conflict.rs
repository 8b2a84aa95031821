//! Mutations that a controller undoes without end.

use crate::cel::Input;
use crate::document::diagnostic::{Diagnostic, Severity};
use crate::engine::policy::Operation;
use crate::lint::flow::Analysis;
use crate::lint::{Rule, Subject};

pub static RULE: Rule = Rule {
    name: "controller-conflict",
    level: Severity::Warning,
    what: "A mutation of a ReplicaSet's template or replicas, or a finalizer that is added on UPDATE. \
        Looking at the ReplicaSet's owners or at the user is a guard for the first, and at `deletionTimestamp` \
        or `oldObject` for the second.",
    why: "a controller never gets what it asked for, and tries again without end",
    fix: "change the Deployment, whose ReplicaSets then copy it, or the Pods",
    example: "
matchConstraints:
  resourceRules:
  - {apiGroups: [apps], apiVersions: [v1], operations: [CREATE], resources: [replicasets]}
mutations:
- patchType: JSONPatch
  jsonPatch:
    expression: |-
      [JSONPatch{op: 'add', path: '/spec/template/spec/enableServiceLinks', value: false}]",
    corrected: "
matchConstraints:
  resourceRules:
  - {apiGroups: [apps], apiVersions: [v1], operations: [CREATE], resources: [deployments]}
mutations:
- patchType: JSONPatch
  jsonPatch:
    expression: |-
      [JSONPatch{op: 'add', path: '/spec/template/spec/enableServiceLinks', value: false}]",
    check,
};

fn check(subject: &Subject<'_>) -> Vec<Diagnostic> {
    subject.analyses.iter().flat_map(|it| replica_set(it).into_iter().chain(finalizer(it))).collect()
}

fn finalizer(analysis: &Analysis<'_>) -> Option<Diagnostic> {
    let mut exposed = analysis.footprints.iter().filter(|it| {
        it.request.operation == Operation::Update
            && !it.reads_under(Input::Object, &["metadata", "deletionTimestamp"])
            && !it.reads_under(Input::OldObject, &["metadata"])
    });
    let write = exposed.find_map(|it| {
        it.writes.iter().find(|it| it.path.is_under(&["metadata", "finalizers"]) && it.constant.is_some())
    })?;
    let finding = RULE
        .at(write.spot.location(), "this puts the finalizer back when it is removed, so the object is never deleted");
    Some(finding.with_help("add it only on CREATE, or only while the object has no `deletionTimestamp`"))
}

fn replica_set(analysis: &Analysis<'_>) -> Option<Diagnostic> {
    let mut exposed = analysis.footprints.iter().filter(|it| {
        it.request.is_for("apps", "replicasets", "")
            && !it.reads_under(Input::Object, &["metadata", "ownerReferences"])
            && !it.reads_under(Input::Object, &["metadata", "labels", "pod-template-hash"])
            && !it.reads.iter().any(|read| read.decides_match && read.path.starts_with(Input::Request, &["userInfo"]))
    });
    let is_owned = |field: &&str| ["template", "replicas"].contains(field);
    let write = exposed.find_map(|it| {
        it.writes.iter().find(|it| it.path.is_under(&["spec"]) && it.path.keys().nth(1).iter().any(is_owned))
    })?;
    Some(RULE.at(write.spot.location(), format!("this changes `{}` in ReplicaSets that a Deployment owns", write.path)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lint::testing::{fires, passes};

    #[test]
    fn a_finalizer_must_be_removable() {
        let apply = "apply Object{metadata: Object.metadata{finalizers: ['a/b']}}";
        fires(&RULE, &format!("on CREATE,UPDATE secrets ; {apply}"), "'a/b'");
        passes(&RULE, &format!("on CREATE,UPDATE secrets ; if !has(object.metadata.deletionTimestamp) ; {apply}"));
    }

    #[test]
    fn a_replica_set_without_an_owner_may_be_changed() {
        let patch = "patch [JSONPatch{op: 'add', path: '/spec/template/metadata/labels/a', value: 'b'}]";
        fires(&RULE, &format!("on CREATE apps:* ; {patch}"), "'/spec");
        passes(&RULE, &format!("on CREATE apps:replicasets ; if !has(object.metadata.ownerReferences) ; {patch}"));
        passes(&RULE, "on CREATE apps:replicasets ; apply Object{metadata: Object.metadata{labels: {'a': 'b'}}}");
    }
}
