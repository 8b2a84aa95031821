//! Mutations that make an object impossible to update.

use crate::apiserver::validation::immutable_fields;
use crate::cel::Input;
use crate::document::diagnostic::{Diagnostic, Severity};
use crate::engine::policy::Operation;
use crate::lint::flow::{Footprint, Path, Segment, Write};
use crate::lint::trial::Tried;
use crate::lint::{Rule, Subject};

pub static RULE: Rule = Rule {
    name: "immutable-on-update",
    level: Severity::Warning,
    what: "Setting a field on UPDATE that may not change. That covers the built-in kinds, and the transition \
        rules of a CRD. Reading the field from `oldObject` is a guard.",
    why: "objects from before the policy can then no longer be updated, not even to remove a finalizer",
    fix: "match only CREATE",
    example: "
matchConstraints:
  resourceRules:
  - {apiGroups: [''], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [pods]}
mutations:
- patchType: ApplyConfiguration
  applyConfiguration:
    expression: |-
      Object{spec: Object.spec{schedulerName: 'packer'}}",
    corrected: "
matchConstraints:
  resourceRules:
  - {apiGroups: [''], apiVersions: [v1], operations: [CREATE], resources: [pods]}
mutations:
- patchType: ApplyConfiguration
  applyConfiguration:
    expression: |-
      Object{spec: Object.spec{schedulerName: 'packer'}}",
    check,
};

fn check(subject: &Subject<'_>) -> Vec<Diagnostic> {
    let first_of_each = subject.refusals().filter_map(|(analysis, refusals)| {
        let updates = || analysis.footprints.iter().filter(|it| it.request.operation == Operation::Update);
        let listed = updates().find_map(|footprint| Some((footprint.request, always_immutable(footprint)?)));
        // What is immutable only in some objects was found by trying.
        let tried = || {
            refusals
                .iter()
                .find(|it| it.is_about_update && !matches!(it.tried, Tried::Rare(_)))
                .map(|it| it.blamed(analysis))
        };
        let (request, write) = listed.or_else(tried)?;
        let kind = &request.kind?.kind;
        let message = format!("`{}` cannot change once the {kind} exists, but this also runs on UPDATE", write.path);
        Some(RULE.at(write.spot.location(), message))
    });
    first_of_each.collect()
}

fn always_immutable<'f, 's>(footprint: &'f Footprint<'s>) -> Option<&'f Write<'s>> {
    let kind = footprint.request.kind.filter(|_| footprint.request.subresource.is_empty())?;
    // A policy that looks at a field's old value has thought of updates.
    let minds_old = |path: &Path| {
        footprint.reads.iter().any(|read| read.path.input == Input::OldObject && read.path.segments == path.segments)
    };
    let is_immutable = |path: &Path| {
        path.is_under(&["metadata", "name"])
            || immutable_fields(kind).iter().filter(|rule| rule.only_if.is_none()).any(|rule| {
                let keys: Vec<_> = rule.path.split('.').collect();
                path.is_under(&keys)
                    && !rule.except.iter().any(|part| may_be_within(&path.segments[keys.len()..], part))
            })
    };
    footprint.writes.iter().find(|write| is_immutable(&write.path) && !minds_old(&write.path))
}

/// `part` has dots, and `*` for an item that is there already.
fn may_be_within(segments: &[Segment], part: &str) -> bool {
    segments.iter().zip(part.split('.')).all(|(segment, step)| match segment {
        Segment::Key(key) => **key == *step,
        Segment::Index(_) | Segment::Any => step == "*",
        Segment::Added(_) => false,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lint::testing::{WIDGETS, fires, passes, policy};

    #[test]
    fn knows_the_other_kinds() {
        let setting = |on, path, value| {
            format!("on UPDATE {on} ; patch [JSONPatch{{op: 'add', path: '{path}', value: {value}}}]")
        };
        fires(&RULE, &setting("apps:statefulsets", "/spec/serviceName", "'a'"), "'/spec");
        fires(&RULE, &setting("batch:jobs", "/spec/template/spec/nodeSelector", "{'a': 'b'}"), "'");
        fires(&RULE, &setting("persistentvolumeclaims", "/spec/storageClassName", "'a'"), "'/spec");
        passes(&RULE, &setting("batch:jobs", "/spec/parallelism", "1"));
        let frozen = WIDGETS.replace("note: {", "note: {x-kubernetes-validations: [{rule: self == oldSelf}], ");
        fires(&RULE, &(policy(&setting("example.com:widgets", "/spec/note", "'a'")) + &frozen), "'/spec");
    }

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
