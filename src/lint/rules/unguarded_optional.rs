//! Reads of what may not be there.

use crate::cel::Input;
use crate::document::diagnostic::{Diagnostic, Safety, Severity};
use crate::lint::flow::{Fault, Path, Problem, Segment, Spot, is_identifier};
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
            Problem::Absent { path, zero } => return Some(absent(fault, path, *zero)),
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

fn absent(fault: &Fault<'_>, path: &Path, zero: Option<&str>) -> Diagnostic {
    if path.is(Input::Object, &["metadata", "name"]) || path.is(Input::Request, &["name"]) {
        let message = format!("`{path}` may be absent: an object with a `generateName` is named only after mutation");
        let help = "write `object.metadata.?name.orValue(object.metadata.?generateName.orValue(''))`";
        return RULE.of_fault(fault, message).with_help(help);
    }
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
    // Only where absence stands for a value does filling it in keep the meaning. Elsewhere it could open a bypass.
    let Spot { text, range } = &fault.spot;
    let is_plain = text[..range.start].ends_with('.')
        && !text[range.end..].starts_with('[')
        && !text[range.end..].starts_with(".orValue");
    let edits = zero.filter(|_| is_plain).and_then(|zero| fault.spot.surround("?", &format!(".orValue({zero})")));
    RULE.of_fault(fault, message).with_help(help).with_fix(Safety::Unsafe, edits)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lint::testing::{WIDGETS, fires, fixed, passes, policy};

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
    fn a_map_literal_has_the_keys_that_are_not_optional() {
        passes(&RULE, "check {'a': object.metadata.name.split('-')[0]}.a == ''");
        fires(&RULE, "check {?'a': object.spec.?hostname}['a'] == ''", "'a'");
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
    fn one_cause_is_one_finding() {
        let each = |list| format!("object.spec.?{list}.orValue([]).all(c, size(c.args) > 1)");
        let twice = format!("check {} ; check {}", each("containers"), each("initContainers"));
        assert!(fires(&RULE, &twice, "args").message.ends_with("here and in 1 more place"));
        assert_eq!(fixed(&twice, Safety::Unsafe).matches("c.?args.orValue([])").count(), 2);
        passes(
            &RULE,
            "on CREATE a.io:things ; check object.metadata.?ownerReferences.orValue([]).all(o, o.kind != '')",
        );
    }

    #[test]
    fn a_field_whose_absence_means_something_else_is_not_filled_in() {
        let clauses = "check object.spec.automountServiceAccountToken == false";
        assert_eq!(fixed(clauses, Safety::Unsafe), policy(clauses));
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
