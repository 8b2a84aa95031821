//! Reads of what may not be there.

use crate::cel::Input;
use crate::document::diagnostic::{Diagnostic, Severity};
use crate::lint::flow::{Fault, Path, Problem, Segment, is_identifier};
use crate::lint::{Rule, Subject};

pub static RULE: Rule = Rule {
    name: "unguarded-optional",
    level: Severity::Warning,
    what: "An optional field or key that is read without a guard. Defaults, required fields and the keys of the \
        params that were given count as always there. Guards are followed through `&&`, `||`, `?:`, \
        optionals, loops, variables, matchConditions and earlier validations.",
    why: "the expression then fails, and the policy denies the request or, with `failurePolicy: Ignore`, is \
        skipped",
    fix: "test it with `has(…)` or `in`, or read it with `?` and `orValue(…)`",
    example: "
validations:
- expression: object.spec.hostNetwork == false",
    corrected: "
validations:
- expression: object.spec.?hostNetwork.orValue(false) == false",
    check,
};

fn check(subject: &Subject<'_>) -> Vec<Diagnostic> {
    subject.describe_faults(|fault| {
        let (message, help) = match &fault.problem {
            Problem::Absent(path) => return Some(absent(fault, path)),
            Problem::Empty => {
                ("this may find nothing".to_owned(), "test it first with `in` or `hasValue()`, or use `orValue(…)`")
            }
            Problem::Null(path) if !path.segments.is_empty() => {
                (format!("`{path}` is null when it is not set"), "compare it with `null` first")
            }
            Problem::Null(Path { input: Input::NamespaceObject, .. }) => (
                format!("`namespaceObject` is null for {}, which have no namespace", fault.resource),
                "compare it with `null` first, or give the rule `scope: Namespaced`",
            ),
            _ => return None,
        };
        Some(RULE.of_fault(fault, message).with_help(help))
    })
}

fn absent(fault: &Fault<'_>, path: &Path) -> Diagnostic {
    let message = match fault.is_certain {
        true => format!("`{path}` is absent on {} of {}", fault.operation.name(), fault.resource),
        false => format!("`{path}` may be absent"),
    };
    let help = match path.segments.last() {
        Some(Segment::Key(key)) if is_identifier(key) => {
            format!("test it with `has(….{key})`, or write `.?{key}` and end with `.orValue(…)`")
        }
        Some(Segment::Index(index)) => format!("test the size first, or write `[?{index}]` and end with `.orValue(…)`"),
        _ => "test the key with `in`, or write `[?key]` and end with `.orValue(…)`".to_owned(),
    };
    RULE.of_fault(fault, message).with_help(help)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lint::testing::{WIDGETS, fires, passes, policy};

    #[test]
    fn reports_the_first_step_that_may_fail() {
        fires(&RULE, "check object.spec.containers.all(c, c.securityContext.runAsUser > 0)", "securityContext");
        fires(&RULE, "check has(object.metadata.labels.team)", "labels");
        fires(&RULE, "check has(object.metadata.labels) && object.metadata.labels['a/b'] == ''", "'a/b'");
        fires(&RULE, "check has(object.spec.hostname) || object.spec.hostname == ''", "hostname");
        fires(&RULE, "check object.spec.containers[1].name == ''", "1");
        fires(&RULE, "let os = object.spec.os ; check variables.os.name == 'linux'", "os");
        fires(&RULE, "check request.subResource == ''", "subResource");
        fires(&RULE, "check {'a': 1}[object.spec.dnsPolicy] == 1", "object.spec.dnsPolicy");
        fires(&RULE, "on CREATE rbac.authorization.k8s.io:roles ; check object.rules.all(r, true)", "object.rules");
        fires(&RULE, "on CREATE nodes ; check namespaceObject.metadata.name == ''", "namespaceObject");
        assert!(
            fires(&RULE, "on CREATE pods apps:deployments ; check size(object.spec.containers) > 0", "containers")
                .message
                .contains("deployments")
        );
        fires(
            &RULE,
            "check object.spec.containers.exists(c, has(c.env)) && object.spec.containers.all(c, size(c.env) > 1)",
            "env",
        );
    }

    #[test]
    fn follows_guards() {
        passes(&RULE, "check !has(object.spec.os) || object.spec.os.name == 'linux'");
        passes(&RULE, "check object.spec.os.name == 'linux' && has(object.spec.os)");
        passes(&RULE, "if has(object.spec.os) ; check object.spec.os.name == 'linux'");
        passes(&RULE, "check has(object.spec.os) ; check object.spec.os.name == 'linux'");
        passes(
            &RULE,
            "let none = !has(object.spec.os) ; let os = object.spec.os ; check variables.none ? true : variables.os.name == ''",
        );
        passes(&RULE, "check object.metadata.?labels.team.orValue('') == 'a' && object.metadata.labels.team != ''");
        passes(
            &RULE,
            "check object.metadata.?labels.orValue({}).exists(k, k == 'a') && object.metadata.labels.a != ''",
        );
        passes(&RULE, "check object.metadata.?labels.orValue({}).all(k, object.metadata.labels[k] != '')");
        passes(
            &RULE,
            "check has(object.metadata.labels) && ['a', 'b'].all(k, k in object.metadata.labels && object.metadata.labels[k] != '')",
        );
        passes(&RULE, "check object.spec.containers.filter(c, has(c.env)).all(c, size(c.env) > 1)");
        passes(
            &RULE,
            "if object.spec.containers.all(c, has(c.env)) ; check object.spec.containers.all(c, size(c.env) > 1)",
        );
        passes(&RULE, "check size(object.spec.?volumes.orValue([])) == 0 || object.spec.volumes[0].name == ''");
        passes(&RULE, "check size(object.spec.containers) > 1 && object.spec.containers[1].name == ''");
        passes(&RULE, "check object.spec.?os.optMap(os, os.name + object.spec.os.name).orValue('') == ''");
        passes(
            &RULE,
            "on CREATE services ; check object.spec.type != 'ExternalName' || object.spec.externalName != ''",
        );
        passes(
            &RULE,
            "apply Object{spec: Object.spec{hostname: 'a'}} ; apply Object{spec: Object.spec{subdomain: object.spec.hostname}}",
        );
    }

    #[test]
    fn knows_what_is_always_there() {
        passes(
            &RULE,
            "check object.spec.containers.all(c, c.image + c.imagePullPolicy + object.metadata.name + request.namespace != '')",
        );
        passes(
            &RULE,
            "on UPDATE apps:deployments ; check object.spec.replicas >= oldObject.spec.replicas && object.spec.strategy.type != ''",
        );
        passes(
            &RULE,
            &(policy("on CREATE example.com:widgets ; check object.spec.size > 0 && object.spec.mode != ''") + WIDGETS),
        );
        fires(&RULE, &(policy("on CREATE example.com:widgets ; check object.spec.note != ''") + WIDGETS), "note");
        fires(&RULE, "apply Object{spec: Object.spec{hostname: object.metadata.name}}", "name");
        fires(&RULE, "check object.spec.?volumes.orValue([]).all(v, size(v.emptyDir) == 0)", "emptyDir");
    }

    #[test]
    fn trusts_the_params_that_are_given() {
        let yaml = policy("paramKind: {apiVersion: v1, kind: ConfigMap} ; check params.data.team != ''");
        let with = |data| {
            format!("{yaml}\n---\n{{apiVersion: v1, kind: ConfigMap, metadata: {{name: settings}}, data: {data}}}")
        };
        fires(&RULE, &yaml, "data");
        fires(&RULE, &with("{other: a}"), "team");
        passes(&RULE, &with("{team: a}"));
    }
}
