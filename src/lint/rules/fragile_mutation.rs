//! Mutations that leave some unusual objects invalid.

use super::invalid_result::describe;
use crate::document::diagnostic::{Diagnostic, Severity};
use crate::lint::trial::Tried;
use crate::lint::{Rule, Subject};

pub static RULE: Rule = Rule {
    name: "fragile-mutation",
    level: Severity::Warning,
    what: "A mutation that makes an unusual object invalid. It is tried with each field next to the one that is \
        written, with the name of a new item taken, with a long name, with free text in an annotation, \
        and with a user whose name is an email address.",
    why: "such an object is refused for what its author did not write",
    fix: "skip the objects with which it conflicts",
    example: "
mutations:
- patchType: ApplyConfiguration
  applyConfiguration:
    expression: |-
      Object{spec: Object.spec{shareProcessNamespace: true}}",
    corrected: "
matchConditions:
- {name: own-processes, expression: '!has(object.spec.hostPID) && !has(object.spec.os)'}
mutations:
- patchType: ApplyConfiguration
  applyConfiguration:
    expression: |-
      Object{spec: Object.spec{shareProcessNamespace: true}}",
    check,
};

fn check(subject: &Subject<'_>) -> Vec<Diagnostic> {
    let all = subject.refusals().flat_map(|(analysis, refusals)| refusals.iter().map(move |it| (analysis, it)));
    all.filter(|(_, it)| matches!(it.tried, Tried::Rare(_)))
        .map(|(analysis, it)| describe(&RULE, analysis, it))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lint::testing::{findings, fires};

    #[test]
    fn tries_unusual_objects_only_when_asked() {
        for clauses in [
            "apply Object{spec: Object.spec{volumes: [Object.spec.volumes{name: 'tmp', emptyDir: Object.spec.volumes.emptyDir{}}]}}",
            "apply Object{spec: Object.spec{initContainers: [Object.spec.initContainers{name: 'init', image: 'a'}]}}",
            "apply Object{metadata: Object.metadata{labels: {'a': object.metadata.?annotations.a.orValue('b')}}}",
            "on UPDATE configmaps ; apply Object{data: {'a': 'b'}}",
        ] {
            fires(&RULE, clauses, "");
            assert!(findings(clauses).is_empty(), "{clauses}");
        }
    }
}
