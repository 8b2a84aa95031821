//! Apply configurations that hold something atomic.

use crate::document::diagnostic::{Diagnostic, Severity};
use crate::lint::flow::Problem;
use crate::lint::{Rule, Subject};

pub static RULE: Rule = Rule {
    name: "atomic-apply",
    level: Severity::Error,
    what: "An apply configuration that sets an atomic list, map or struct. It is a warning when the \
        configuration copies a part of the object that may hold one.",
    why: "the API server refuses such a mutation on every request, even if the value is new or empty",
    fix: "set this field with a JSONPatch mutation",
    example: "
mutations:
- patchType: ApplyConfiguration
  applyConfiguration:
    expression: |-
      Object{spec: Object.spec{nodeSelector: {'pool': 'batch'}}}",
    corrected: "
mutations:
- patchType: JSONPatch
  jsonPatch:
    expression: |-
      has(object.spec.nodeSelector)
        ? [JSONPatch{op: 'add', path: '/spec/nodeSelector/pool', value: 'batch'}]
        : [JSONPatch{op: 'add', path: '/spec/nodeSelector', value: {'pool': 'batch'}}]",
    check,
};

fn check(subject: &Subject<'_>) -> Vec<Diagnostic> {
    subject.describe_faults(|fault| {
        let Problem::Atomic(path) = &fault.problem else { return None };
        Some(if fault.is_certain {
            RULE.of_fault(fault, format!("`{path}` is atomic, so an apply configuration may not set it"))
                .with_help(format!("use a JSONPatch mutation, with the path `{}`", path.pointer()))
        } else {
            RULE.of_fault(fault, format!("this copies what may hold something atomic, such as `{path}`"))
                .with_help("list only what changes, with each item's merge key: the rest is kept")
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lint::testing::{WIDGETS, fires, passes, policy};

    #[test]
    fn finds_atomic_lists_maps_and_structs() {
        assert!(
            fires(
                &RULE,
                "apply Object{spec: Object.spec{containers: [Object.spec.containers{name: 'a', args: []}]}}",
                "args"
            )
            .help
            .unwrap()
            .contains("/spec/containers/*/args")
        );
        assert_eq!(
            fires(
                &RULE,
                "on CREATE apps:deployments ; apply Object{spec: Object.spec{selector: object.spec.selector}}",
                "selector"
            )
            .severity,
            Severity::Error
        );
        fires(
            &RULE,
            &(policy("on CREATE example.com:widgets ; apply Object{spec: Object.spec{tags: 'a,b'.split(',')}}")
                + WIDGETS),
            "tags",
        );
        assert_eq!(
            fires(
                &RULE,
                "apply Object{spec: Object.spec{containers: object.spec.containers}}",
                "object.spec.containers"
            )
            .severity,
            Severity::Warning
        );
        passes(&RULE, "apply Object{metadata: Object.metadata{finalizers: ['a/b'], labels: {'a': 'b'}}}");
        passes(&RULE, "patch [JSONPatch{op: 'add', path: '/spec/containers/0/args', value: []}]");
    }
}
