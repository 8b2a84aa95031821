//! Patches that remove the wrong items.

use crate::document::diagnostic::{Diagnostic, Severity};
use crate::lint::flow::Problem;
use crate::lint::{Rule, Subject};

pub static RULE: Rule = Rule {
    name: "patch-shifts-index",
    level: Severity::Warning,
    what: "A JSON Patch that removes several items of a list by rising index. Removing the one item with a given \
        merge key is not reported.",
    why: "each removal moves the later items up, so the next one hits another item or fails",
    fix: "replace the list with the items to keep",
    example: "
mutations:
- patchType: JSONPatch
  jsonPatch:
    expression: |-
      object.spec.?tolerations.orValue([]).transformList(i, t, !has(t.key),
        JSONPatch{op: 'remove', path: '/spec/tolerations/' + string(i)})",
    corrected: "
mutations:
- patchType: JSONPatch
  jsonPatch:
    expression: |-
      has(object.spec.tolerations)
        ? [JSONPatch{op: 'replace', path: '/spec/tolerations', value: object.spec.tolerations.filter(t, has(t.key))}]
        : []",
    check,
};

fn check(subject: &Subject<'_>) -> Vec<Diagnostic> {
    subject.describe_faults(|fault| {
        let Problem::ShiftedIndex(list) = &fault.problem else { return None };
        Some(RULE.of_fault(fault, format!("an earlier removal from `{}` makes this index stale", list.pointer())))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lint::testing::{fires, passes};

    #[test]
    fn needs_two_removals_in_rising_order() {
        let remove = |index: &str| format!("JSONPatch{{op: 'remove', path: '/spec/containers/' + string({index})}}");
        fires(&RULE, &format!("patch [{}, {}]", remove("1"), remove("2")), "'/spec");
        passes(&RULE, &format!("patch [{}, {}]", remove("2"), remove("1")));
        let each = |test, index| {
            format!(
                "let all = object.spec.containers ; patch variables.all.filter(c, {test}).map(c, {})",
                remove(index)
            )
        };
        fires(&RULE, &each("has(c.tty)", "variables.all.indexOf(c)"), "'/spec");
        passes(&RULE, &each("c.name == 'debug'", "variables.all.indexOf(c)"));
        passes(
            &RULE,
            &format!("patch object.spec.containers.transformList(i, c, has(c.tty), {}).reverse()", remove("i")),
        );
    }
}
