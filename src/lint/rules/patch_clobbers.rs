//! Patches that throw away what the user wrote.

use crate::document::diagnostic::{Diagnostic, Severity};
use crate::lint::flow::Problem;
use crate::lint::{Rule, Subject};

pub static RULE: Rule = Rule {
    name: "patch-clobbers",
    level: Severity::Warning,
    what: "An unguarded `add` of a whole map or list. One that leaves it empty is taken to be meant.",
    why: "`add` replaces what is there, so whatever the user set is lost",
    fix: "add the whole only when it is absent, and otherwise its keys or items; to overwrite on purpose, use \
        `replace`",
    example: "
mutations:
- patchType: JSONPatch
  jsonPatch:
    expression: |-
      [JSONPatch{op: 'add', path: '/spec/tolerations', value: [{'key': 'spot', 'operator': 'Exists'}]}]",
    corrected: "
mutations:
- patchType: JSONPatch
  jsonPatch:
    expression: |-
      has(object.spec.tolerations)
        ? [JSONPatch{op: 'add', path: '/spec/tolerations/-', value: {'key': 'spot', 'operator': 'Exists'}}]
        : [JSONPatch{op: 'add', path: '/spec/tolerations', value: [{'key': 'spot', 'operator': 'Exists'}]}]",
    check,
};

fn check(subject: &Subject<'_>) -> Vec<Diagnostic> {
    subject.describe_faults(|fault| {
        let Problem::Clobber(path) = &fault.problem else { return None };
        Some(RULE.of_fault(fault, format!("this replaces all that `{}` holds", path.pointer())))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lint::testing::{fires, passes};

    #[test]
    fn fires_unless_nothing_can_be_lost() {
        fires(&RULE, "patch [JSONPatch{op: 'add', path: '/metadata/labels', value: {'a': 'b'}}]", "'/metadata");
        fires(&RULE, "patch [JSONPatch{op: 'add', path: '/spec/securityContext', value: {'runAsUser': 1}}]", "'/spec");
        passes(
            &RULE,
            "if !has(object.metadata.labels) ; patch [JSONPatch{op: 'add', path: '/metadata/labels', value: {'a': 'b'}}]",
        );
        passes(
            &RULE,
            "if size(object.spec.securityContext) == 0 ; patch [JSONPatch{op: 'add', path: '/spec/securityContext', value: {'runAsUser': 1}}]",
        );
        passes(
            &RULE,
            "patch [JSONPatch{op: 'add', path: '/metadata/finalizers', value: object.metadata.?finalizers.orValue([]) + ['a/b']}]",
        );
        let empty = "JSONPatch{op: 'add', path: '/metadata/finalizers', value: []}";
        passes(&RULE, &format!("patch [{empty}]"));
        fires(
            &RULE,
            &format!("patch [{empty}, JSONPatch{{op: 'add', path: '/metadata/finalizers/-', value: 'a/b'}}]"),
            "'/metadata/finalizers'",
        );
        passes(&RULE, "patch [JSONPatch{op: 'replace', path: '/metadata/labels', value: {'a': 'b'}}]");
    }
}
