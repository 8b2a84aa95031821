//! Reads of an object that the operation does not have.

use crate::cel::Input;
use crate::document::diagnostic::{Diagnostic, Severity};
use crate::lint::flow::Problem;
use crate::lint::{Rule, Subject};

pub static RULE: Rule = Rule {
    name: "null-object",
    level: Severity::Error,
    what: "`object` on DELETE, or `oldObject` on CREATE or CONNECT, unguarded.",
    why: "the expression fails on every such request, which is then denied or not checked",
    fix: "compare it with `null` first, test `request.operation`, or match fewer operations",
    example: "
matchConstraints:
  resourceRules:
  - {apiGroups: [''], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [pods]}
validations:
- expression: object.spec.dnsPolicy == oldObject.spec.dnsPolicy",
    corrected: "
matchConstraints:
  resourceRules:
  - {apiGroups: [''], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [pods]}
validations:
- expression: oldObject == null || object.spec.dnsPolicy == oldObject.spec.dnsPolicy",
    check,
};

fn check(subject: &Subject<'_>) -> Vec<Diagnostic> {
    subject.describe_faults(|fault| match &fault.problem {
        Problem::Null(path) if path.segments.is_empty() && matches!(path.input, Input::Object | Input::OldObject) => {
            Some(RULE.of_fault(fault, format!("`{path}` is null on {} of {}", fault.operation.name(), fault.resource)))
        }
        _ => None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lint::testing::{fires, passes};

    #[test]
    fn fires_for_the_operations_that_match() {
        assert!(fires(&RULE, "on * pods ; check object.spec.dnsPolicy == ''", "object").message.contains("DELETE"));
        fires(&RULE, "let old = oldObject ; check variables.old.spec.dnsPolicy == ''", "variables.old");
        fires(&RULE, "on * pods ; if object.spec.dnsPolicy == '' ; apply Object{}", "object");
        passes(&RULE, "on * pods ; apply Object{spec: Object.spec{hostname: object.spec.dnsPolicy}}");
        passes(&RULE, "on * pods/status ; check object.spec == oldObject.spec");
    }

    #[test]
    fn follows_guards() {
        passes(&RULE, "on * pods ; if request.operation != 'DELETE' ; check object.spec.dnsPolicy == ''");
        passes(
            &RULE,
            "on * pods ; let it = request.operation in ['DELETE'] ? oldObject : object ; check variables.it.spec.dnsPolicy == ''",
        );
        passes(&RULE, "check !has(oldObject.spec) || oldObject.spec.dnsPolicy == ''");
        passes(&RULE, "check oldObject.?spec.dnsPolicy.orValue('') == ''");
    }
}
