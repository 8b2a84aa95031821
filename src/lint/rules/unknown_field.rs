//! Fields that no matched schema has.

use crate::document::diagnostic::{Diagnostic, Safety, Severity};
use crate::lint::flow::{Path, Problem, Segment};
use crate::lint::{Rule, Subject};

pub static RULE: Rule = Rule {
    name: "unknown-field",
    level: Severity::Error,
    what: "A field that is in no matched schema, whether it is read, set or patched. Branches for other kinds \
        are left alone. A write that some matched kinds take and others do not is an error if it is \
        unconditional, and otherwise a warning.",
    why: "reading it fails, `has` never finds it, and setting it fails the request or is dropped",
    fix: "correct the name; if only a newer cluster has the field, give lint the output of `celadon schemas`",
    example: r#"
validations:
- expression: "!has(object.spec.hostNetwrok)""#,
    corrected: r#"
validations:
- expression: "!has(object.spec.hostNetwork)""#,
    check,
};

fn check(subject: &Subject<'_>) -> Vec<Diagnostic> {
    subject.describe_faults(|fault| {
        let Problem::UnknownField { path, kind, nearest } = &fault.problem else { return None };
        let owner = Path { segments: path.segments.split_last()?.1.to_vec(), ..*path };
        let message = match path.segments.last()? {
            Segment::Key(field) => format!("`{owner}` has no field `{field}` in {kind}"),
            _ => format!("`{owner}` is not a list or a map in {kind}"),
        };
        let finding = RULE.of_fault(fault, message);
        Some(match nearest {
            Some(nearest) => finding
                .with_help(format!("did you mean `{nearest}`?"))
                .with_fix(Safety::Unsafe, fault.spot.respell(path.last_key(), nearest)),
            None => finding,
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lint::testing::{WIDGETS, fires, passes, policy};

    #[test]
    fn finds_reads_however_the_value_got_there() {
        assert!(
            fires(&RULE, "check object.spec.contianers.all(c, true)", "contianers")
                .help
                .unwrap()
                .contains("`containers`")
        );
        fires(
            &RULE,
            "let all = object.spec.containers + object.spec.?initContainers.orValue([]) ; check variables.all.filter(c, true).all(c, c.imag == '')",
            "imag",
        );
        fires(&RULE, "check object.spec.?securityContext.?privileged.orValue(false) == false", "privileged");
        fires(&RULE, "check object.spec['hostname2'] == ''", "'hostname2'");
        fires(&RULE, "check object.spec.containers.image == ''", "image");
        fires(&RULE, "paramKind: {apiVersion: v1, kind: ConfigMap} ; check has(params.spec)", "spec");
        fires(&RULE, "on CREATE *:* ; check has(object.metadata.label)", "label");
    }

    #[test]
    fn finds_writes() {
        fires(&RULE, "apply Object{spec: Object.spec{colour: 'red'}}", "colour");
        assert!(
            fires(&RULE, "patch [JSONPatch{op: 'add', path: '/spec/HostName', value: 'a'}]", "'/spec/HostName'")
                .help
                .unwrap()
                .contains("hostname")
        );
        fires(&RULE, "patch [JSONPatch{op: 'add', path: '/spec/os', value: {'nmae': 'linux'}}]", "'nmae'");
        assert_eq!(
            fires(
                &RULE,
                "on CREATE pods apps:deployments ; apply Object{spec: Object.spec{hostname: 'a'}}",
                "hostname"
            )
            .severity,
            Severity::Error
        );
    }

    #[test]
    fn knows_custom_resources() {
        fires(&RULE, &(policy("on CREATE example.com:widgets ; check object.spec.sise > 1") + WIDGETS), "sise");
        passes(&RULE, &(policy("on CREATE example.com:widgets ; check has(object.spec.free.anything)") + WIDGETS));
        passes(&RULE, "on CREATE example.com:widgets ; check object.spec.sise > 1");
    }

    #[test]
    fn leaves_branches_for_other_kinds_alone() {
        passes(
            &RULE,
            "on CREATE pods apps:deployments ; check (object.kind == 'Pod' ? object.spec : object.spec.template.spec).containers.all(c, true)",
        );
        passes(&RULE, "check ['Job', 'Deployment'].all(k, object.kind != k) || has(object.spec.template)");
        passes(
            &RULE,
            "on CREATE pods apps:deployments ; check !has(object.spec.template) || has(object.spec.template.spec.hostPID)",
        );
        passes(
            &RULE,
            "on CREATE pods apps:deployments ; if request.kind.kind.matches('^Dep') ; apply Object{spec: Object.spec{replicas: 2}}",
        );
        passes(&RULE, "check has(object.metadata.labels.anything)");
    }
}
