//! Keys that a patch takes for two.

use crate::document::diagnostic::{Diagnostic, Safety, Severity};
use crate::lint::flow::Problem;
use crate::lint::{Rule, Subject};

pub static RULE: Rule = Rule {
    name: "patch-unescaped-key",
    level: Severity::Error,
    what: "A label or annotation key with a raw `/` in a patch's path. It is a warning when the key comes from \
        another map of labels or annotations.",
    why: "the `/` starts a new segment of the path, so the patch fails",
    fix: "write `~1` for the `/`, or use `jsonpatch.escapeKey(…)`",
    example: "
matchConditions:
- {name: labelled, expression: has(object.metadata.labels)}
mutations:
- patchType: JSONPatch
  jsonPatch:
    expression: |-
      [JSONPatch{op: 'add', path: '/metadata/labels/example.com/team', value: 'web'}]",
    corrected: "
matchConditions:
- {name: labelled, expression: has(object.metadata.labels)}
mutations:
- patchType: JSONPatch
  jsonPatch:
    expression: |-
      [JSONPatch{op: 'add', path: '/metadata/labels/example.com~1team', value: 'web'}]",
    check,
};

fn check(subject: &Subject<'_>) -> Vec<Diagnostic> {
    subject.describe_faults(|fault| {
        let Problem::UnescapedKey(key) = &fault.problem else { return None };
        Some(match key {
            Some(key) => RULE
                .of_fault(fault, format!("the key {key:?} has a raw `/`"))
                .with_help(format!("write `{}`, or use `jsonpatch.escapeKey(…)`", key.replace('/', "~1")))
                .with_fix(Safety::Safe, fault.spot.respell(key, &key.replace('/', "~1"))),
            None if fault.is_certain => RULE.of_fault(fault, "the key in this path has a raw `/`"),
            None => RULE.of_fault(fault, "the key in this path is not escaped, and may have a `/`"),
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lint::testing::{fires, passes};

    fn adding(key: &str) -> String {
        let keys = "object.metadata.?labels.orValue({})";
        format!(
            "let key = 'a.io/b' ; patch {keys}.map(k, JSONPatch{{op: 'add', path: '/metadata/annotations/' + {key}, value: ''}})"
        )
    }

    #[test]
    fn follows_the_key_into_the_path() {
        assert!(fires(&RULE, &adding("variables.key"), "'/metadata").help.unwrap().contains("a.io~1b"));
        assert_eq!(fires(&RULE, &adding("'a.io/' + object.spec.dnsPolicy"), "'/metadata").severity, Severity::Error);
        assert_eq!(fires(&RULE, &adding("k"), "'/metadata").severity, Severity::Warning);
        for escaped in
            ["jsonpatch.escapeKey(variables.key)", "jsonpatch.escapeKey(k)", "variables.key.replace('/', '~1')"]
        {
            passes(&RULE, &adding(escaped));
        }
    }
}
