//! Mutations that make a Pod impossible to update.

use crate::cel::Input;
use crate::document::diagnostic::{Diagnostic, Severity};
use crate::engine::policy::Operation;
use crate::lint::flow::{Path, Segment};
use crate::lint::{Rule, Subject};

pub static RULE: Rule = Rule {
    name: "immutable-on-update",
    level: Severity::Warning,
    what: "Setting immutable fields of a Pod on UPDATE.",
    why: "Pods from before the policy can then no longer be updated, not even to remove a finalizer",
    fix: "match only CREATE",
    example: "
matchConstraints:
  resourceRules:
  - {apiGroups: [''], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [pods]}
mutations:
- patchType: ApplyConfiguration
  applyConfiguration:
    expression: |-
      Object{spec: Object.spec{runtimeClassName: 'sandbox'}}",
    corrected: "
matchConstraints:
  resourceRules:
  - {apiGroups: [''], apiVersions: [v1], operations: [CREATE], resources: [pods]}
mutations:
- patchType: ApplyConfiguration
  applyConfiguration:
    expression: |-
      Object{spec: Object.spec{runtimeClassName: 'sandbox'}}",
    check,
};

fn check(subject: &Subject<'_>) -> Vec<Diagnostic> {
    let first_of_each = subject.analyses.iter().filter_map(|analysis| {
        let mut updates = analysis
            .footprints
            .iter()
            .filter(|it| it.request.operation == Operation::Update && it.request.is_for("", "pods", ""));
        updates.find_map(|footprint| {
            // A policy that looks at a field's old value has thought of updates.
            let minds_old = |path: &Path| {
                footprint
                    .reads
                    .iter()
                    .any(|read| read.path.input == Input::OldObject && read.path.segments == path.segments)
            };
            footprint.writes.iter().find(|write| is_immutable(&write.path) && !minds_old(&write.path))
        })
    });
    first_of_each
        .map(|write| {
            RULE.at(
                write.spot.location(),
                format!("`{}` cannot change once the Pod exists, but this also runs on UPDATE", write.path),
            )
        })
        .collect()
}

fn is_immutable(path: &Path) -> bool {
    let adds_item = path.segments.iter().any(|segment| matches!(segment, Segment::Added(_)));
    match path.keys().collect::<Vec<_>>().as_slice() {
        ["spec", "containers" | "initContainers", "image" | "name"] if !adds_item => false,
        ["spec", "activeDeadlineSeconds" | "schedulingGates" | "terminationGracePeriodSeconds" | "tolerations", ..] => {
            false
        }
        keys => keys.first() == Some(&"spec"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lint::testing::{fires, passes};

    #[test]
    fn spares_what_may_change() {
        fires(
            &RULE,
            "on UPDATE pods ; patch [JSONPatch{op: 'add', path: '/spec/hostname', value: 'a'}]",
            "'/spec/hostname'",
        );
        passes(&RULE, "on UPDATE pods ; patch [JSONPatch{op: 'add', path: '/spec/containers/0/image', value: 'a'}]");
        passes(&RULE, "on UPDATE pods ; apply Object{metadata: Object.metadata{labels: {'a': 'b'}}}");
        passes(&RULE, "on UPDATE pods ; apply Object{spec: Object.spec{dnsPolicy: oldObject.spec.dnsPolicy}}");
        passes(&RULE, "on * pods ; if oldObject == null ; apply Object{spec: Object.spec{hostname: 'a'}}");
    }
}
