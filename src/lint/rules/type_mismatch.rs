//! Values that do not fit their field.

use crate::document::diagnostic::{Diagnostic, Safety, Severity};
use crate::lint::flow::{Mend, Problem};
use crate::lint::{Rule, Subject};

pub static RULE: Rule = Rule {
    name: "type-mismatch",
    level: Severity::Error,
    what: "A value, or an `Object.…` name, that does not fit its field. Also a field that is given to a \
        function or compared with a value that its type rules out. It is a warning if the same code is sound \
        for other values or kinds.",
    why: "the API server checks this only when a request comes, and then the policy fails or never matches",
    fix: "make the types agree",
    example: "
mutations:
- patchType: ApplyConfiguration
  applyConfiguration:
    expression: |-
      Object{metadata: Object.metadata{labels: {'tier': 1}}}",
    corrected: "
mutations:
- patchType: ApplyConfiguration
  applyConfiguration:
    expression: |-
      Object{metadata: Object.metadata{labels: {'tier': '1'}}}",
    check,
};

fn check(subject: &Subject<'_>) -> Vec<Diagnostic> {
    subject.describe_faults(|fault| {
        let Problem::Mismatch { message, help, mend } = &fault.problem else { return None };
        let (spot, written) = (&fault.spot, fault.spot.written());
        let is_literal = written.parse::<i64>().is_ok() || written.parse::<bool>().is_ok();
        let edits = match mend {
            Some(Mend::Rename(name)) => spot.respell(written, name),
            Some(Mend::ToText) if is_literal => spot.surround("'", "'"),
            Some(Mend::ToText) => spot.surround("string(", ")"),
            None => None,
        };
        let finding = RULE.of_fault(fault, message).with_fix(Safety::Safe, edits);
        Some(Diagnostic { help: help.as_deref().map(Box::from), ..finding })
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lint::testing::{WIDGETS, fires, passes, policy};

    #[test]
    fn holds_written_values_against_the_schema() {
        fires(&RULE, "apply Object{spec: Object.spec{hostname: null}}", "null");
        fires(&RULE, "apply Object{spec: Object.spec{priority: 3u}}", "3u");
        fires(&RULE, "apply Object{spec: Object.spec{priority: 1.5}}", "1.5");
        fires(&RULE, "apply Object{spec: Object.spec{overhead: {'cpu': quantity('1')}}}", "quantity");
        fires(&RULE, "apply Object{spec: Object.spec{overhead: {'cpu': '1 core'}}}", "'1 core'");
        fires(
            &RULE,
            "let n = size(object.spec.containers) ; apply Object{metadata: Object.metadata{labels: {'n': variables.n}}}",
            "size(",
        );
        fires(&RULE, "apply Object{spec: Object.spec{hostname: object.spec.containers}}", "object.spec.containers");
        fires(&RULE, "patch [JSONPatch{op: 'add', path: '/spec/tolerations', value: {'key': 'a'}}]", "{'key'");
        fires(&RULE, "patch [JSONPatch{op: 'append', path: '/spec/hostname', value: 'a'}]", "'append'");
        assert!(
            fires(
                &RULE,
                "apply Object{spec: Object.spec{containers: [Object.spec.containers{image: 'a'}]}}",
                "Object.spec.containers{"
            )
            .help
            .unwrap()
            .contains("name")
        );
        passes(&RULE, "patch [JSONPatch{op: 'add', path: '/spec/priority', value: 3u}]");
        passes(
            &RULE,
            "apply Object{spec: Object.spec{priority: 2.0, overhead: {'cpu': 1}, ?hostname: object.spec.?subdomain}}",
        );
    }

    #[test]
    fn knows_what_else_an_apply_configuration_may_not_hold() {
        fires(&RULE, "apply Object{metadata: Object.metadata{finalizers: ['a/b', 'c/d', 'a/b']}}", "'a/b'");
        passes(
            &RULE,
            "apply Object{metadata: Object.metadata{finalizers: has(object.spec.os) ? ['a/b'] : ['a/b', 'c/d']}}",
        );
        fires(&RULE, "on CREATE secrets ; apply Object{data: {'a': 'hello'}}", "'hello'");
        passes(&RULE, "on CREATE secrets ; apply Object{data: {'a': 'aGk='}}");
        fires(&RULE, "on UPDATE apps:deployments/scale ; apply Object{spec: Object.spec{replicas: 1}}", "Object{");
    }

    #[test]
    fn a_patch_may_not_be_null() {
        let patches = "patch object.spec.containers.map(c, has(c.tty) ? JSONPatch{op: 'test', path: '/kind', value: 'Pod'} : null)";
        fires(&RULE, patches, "null");
        passes(&RULE, &format!("{patches}.filter(p, p != null)"));
    }

    #[test]
    fn checks_the_names_of_object_types() {
        assert!(
            fires(&RULE, "apply Object{metadata: Object.meta{}}", "Object.meta")
                .help
                .unwrap()
                .contains("`Object.metadata`")
        );
        fires(
            &RULE,
            "patch [JSONPatch{op: 'add', path: '/spec/securityContext', value: Object.a{seccompProfile: Object.b{}}}]",
            "Object.b",
        );
        passes(&RULE, "patch [JSONPatch{op: 'add', path: '/spec/os', value: Object.anything{name: 'linux'}}]");
    }

    #[test]
    fn types_what_is_read() {
        fires(&RULE, "on CREATE apps:deployments ; check object.spec.replicas == '3'", "object.spec.replicas == '3'");
        fires(&RULE, "check object.spec.containers.all(c, c.?resources.limits.cpu.orValue('1') < 2)", "c.?resources");
        fires(&RULE, "check object.spec.dnsPolicy.all(x, true)", "object.spec.dnsPolicy");
        fires(
            &RULE,
            &(policy("on CREATE example.com:widgets ; check object.spec.size.startsWith('a')") + WIDGETS),
            "object.spec.size",
        );
        passes(
            &RULE,
            "on CREATE apps:deployments ; check object.spec.replicas < 3.5 && object.spec.?minReadySeconds.orValue('') != ''",
        );
        passes(
            &RULE,
            "on CREATE services ; check object.spec.?ports.orValue([]).all(p, p.targetPort == 80 || p.targetPort == 'web')",
        );
        passes(&RULE, "check type(object.spec.dnsPolicy) == int ? object.spec.dnsPolicy > 1 : true");
    }
}
