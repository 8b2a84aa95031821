//! Mutations that add again each time they run.

use crate::document::diagnostic::{Diagnostic, Severity};
use crate::engine::policy::Operation;
use crate::lint::flow::Problem;
use crate::lint::{Rule, Subject};

pub static RULE: Rule = Rule {
    name: "non-idempotent",
    level: Severity::Warning,
    what: "An unguarded append that can run twice. A policy runs again with `reinvocationPolicy: IfNeeded`, and \
        on each UPDATE that it matches. Looking at what the list or string holds, or for a label, \
        an annotation or an item of another list that the policy adds, is a guard.",
    why: "each run adds another copy",
    fix: "skip the append when it has been done",
    example: "
reinvocationPolicy: IfNeeded
mutations:
- patchType: JSONPatch
  jsonPatch:
    expression: |-
      [JSONPatch{op: 'add', path: '/spec/containers/-', value: {'name': 'proxy', 'image': 'proxy:1'}}]",
    corrected: r#"
reinvocationPolicy: IfNeeded
matchConditions:
- {name: no-proxy, expression: "!(object.spec.containers + object.spec.?initContainers.orValue([])).exists(c, c.name == 'proxy')"}
mutations:
- patchType: JSONPatch
  jsonPatch:
    expression: |-
      [JSONPatch{op: 'add', path: '/spec/containers/-', value: {'name': 'proxy', 'image': 'proxy:1'}}]"#,
    check,
};

fn check(subject: &Subject<'_>) -> Vec<Diagnostic> {
    subject.describe_faults(|fault| {
        let Problem::BlindAppend(path) = &fault.problem else { return None };
        let again =
            if fault.operation == Operation::Update { "on every UPDATE" } else { "when the policy is reinvoked" };
        Some(RULE.of_fault(fault, format!("this adds to `{}` again {again}", path.pointer())))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lint::testing::{fires, passes};

    const APPEND: &str = "patch [JSONPatch{op: 'add', path: '/metadata/finalizers/-', value: 'a/b'}]";

    #[test]
    fn needs_a_second_run_and_no_guard() {
        fires(&RULE, &format!("on UPDATE secrets ; if has(object.metadata.finalizers) ; {APPEND}"), "'/metadata");
        passes(&RULE, APPEND);
        passes(&RULE, &format!("on CREATE,UPDATE secrets ; if request.operation == 'CREATE' ; {APPEND}"));
        passes(
            &RULE,
            &format!("on UPDATE secrets ; if !('a/b' in object.metadata.?finalizers.orValue([])) ; {APPEND}"),
        );
        let mark = "apply Object{metadata: Object.metadata{labels: {'done': 'true'}}}";
        passes(&RULE, &format!("on UPDATE secrets ; if !object.metadata.?labels.done.hasValue() ; {APPEND} ; {mark}"));
    }

    #[test]
    fn a_prefix_is_an_append_too() {
        let prefixing = |condition| {
            let item = "Object.spec.containers{name: c.name, image: 'mirror/' + c.image}";
            format!(
                "reinvocationPolicy: IfNeeded ; apply Object{{spec: Object.spec{{containers: object.spec.containers.map(c, {condition}, {item})}}}}"
            )
        };
        fires(&RULE, &prefixing("true"), "image");
        passes(&RULE, &prefixing("!c.image.startsWith('mirror/')"));
    }
}
