//! Patches that need what may not be there.

use crate::document::diagnostic::{Diagnostic, Severity};
use crate::lint::flow::Problem;
use crate::lint::{Rule, Subject};

pub static RULE: Rule = Rule {
    name: "patch-missing-path",
    level: Severity::Warning,
    what: "A JSON Patch operation whose parent or target may be absent. Earlier operations and mutations are \
        taken into account.",
    why: "a JSON Patch does not create parents, and fails if one is missing",
    fix: "test for it with `has(…)` and add it first in the same patch, or use an apply configuration",
    example: "
mutations:
- patchType: JSONPatch
  jsonPatch:
    expression: |-
      [JSONPatch{op: 'add', path: '/metadata/labels/team', value: 'web'}]",
    corrected: "
mutations:
- patchType: JSONPatch
  jsonPatch:
    expression: |-
      (has(object.metadata.labels) ? [] : [JSONPatch{op: 'add', path: '/metadata/labels', value: {}}]) +
      [JSONPatch{op: 'add', path: '/metadata/labels/team', value: 'web'}]",
    check,
};

fn check(subject: &Subject<'_>) -> Vec<Diagnostic> {
    subject.describe_faults(|fault| {
        let Problem::MissingPath { path, has_vanished } = &fault.problem else { return None };
        if path.segments.is_empty() {
            return Some(RULE.of_fault(fault, "this path names nothing").with_help("begin it with `/`"));
        }
        let finding = RULE.of_fault(fault, format!("the patch needs `{}`, which may be absent", path.pointer()));
        Some(match has_vanished {
            true => finding
                .with_note("an earlier mutation adds it empty, but empty maps and lists are dropped after each one"),
            false => finding,
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lint::testing::{fires, passes};

    #[test]
    fn finds_missing_parents_and_targets() {
        fires(&RULE, "patch [JSONPatch{op: 'add', path: '/spec/containers/0/args/-', value: 'a'}]", "'/spec");
        fires(&RULE, "patch [JSONPatch{op: 'remove', path: '/spec/hostname'}]", "'/spec");
        fires(
            &RULE,
            "patch [JSONPatch{op: 'move', from: '/spec/hostname', path: '/spec/subdomain'}]",
            "'/spec/hostname",
        );
        fires(&RULE, "patch [JSONPatch{op: 'replace', path: '/spec/containers/1/image', value: 'a'}]", "'/spec");
        fires(
            &RULE,
            "patch object.spec.containers.transformList(i, c, JSONPatch{op: 'add', path: '/spec/containers/%d/securityContext/privileged'.format([i]), value: false})",
            "'/spec",
        );
        fires(
            &RULE,
            "patch [JSONPatch{op: 'add', path: '/metadata/labels', value: {}}] ; patch [JSONPatch{op: 'add', path: '/metadata/labels/a', value: 'b'}]",
            "'/metadata/labels/a",
        );
    }

    #[test]
    fn a_whole_value_takes_the_place_of_what_was_there() {
        let patch = |value| {
            let set = format!("JSONPatch{{op: 'replace', path: '/spec/dnsConfig', value: {value}}}");
            format!(
                "if object.spec.?dnsConfig.searches.hasValue() ; patch [{set}, JSONPatch{{op: 'add', path: '/spec/dnsConfig/searches/-', value: 'a'}}]"
            )
        };
        fires(&RULE, &patch("{}"), "'/spec/dnsConfig/searches");
        passes(&RULE, &patch("{'searches': ['b']}"));
    }

    #[test]
    fn a_default_comes_back_only_after_the_mutation() {
        let remove = "JSONPatch{op: 'remove', path: '/spec/securityContext'}";
        let add = "JSONPatch{op: 'add', path: '/spec/securityContext/fsGroup', value: 1}";
        fires(&RULE, &format!("patch [{remove}, {add}]"), "'/spec/securityContext/fsGroup");
        passes(&RULE, &format!("patch [{remove}] ; patch [{add}]"));
    }

    #[test]
    fn follows_guards_and_earlier_writes() {
        passes(&RULE, "if has(object.spec.hostname) ; patch [JSONPatch{op: 'remove', path: '/spec/hostname'}]");
        passes(
            &RULE,
            "patch [JSONPatch{op: 'test', path: '/spec/hostname', value: 'a'}, JSONPatch{op: 'remove', path: '/spec/hostname'}]",
        );
        passes(&RULE, "patch [JSONPatch{op: 'replace', path: '/spec/hostname', value: 'a'}]");
        passes(
            &RULE,
            "patch object.spec.containers.transformList(i, c, has(c.env), JSONPatch{op: 'remove', path: '/spec/containers/' + string(i) + '/env'})",
        );
        passes(
            &RULE,
            "if has(object.metadata.labels) && 'a/b' in object.metadata.labels ; patch [JSONPatch{op: 'remove', path: '/metadata/labels/' + jsonpatch.escapeKey('a/b')}]",
        );
        passes(
            &RULE,
            "apply Object{metadata: Object.metadata{labels: {'a': 'b'}}} ; patch [JSONPatch{op: 'add', path: '/metadata/labels/c', value: 'd'}]",
        );
    }
}
