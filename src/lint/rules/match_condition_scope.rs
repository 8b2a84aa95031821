//! Names that a match condition does not have.

use crate::cel::ast::ExprKind;
use crate::cel::{self, Input};
use crate::document::diagnostic::{Diagnostic, Severity};
use crate::lint::{Rule, Subject};

pub static RULE: Rule = Rule {
    name: "match-condition-scope",
    level: Severity::Error,
    what: "`variables` or `namespaceObject` in a matchCondition. The first does not compile, and so cannot be \
        allowed; the second is null there.",
    why: "matchConditions run before variables exist and before the namespace is looked up",
    fix: "use a `namespaceSelector`, or move the test into the validation or mutation",
    example: "
matchConditions:
- {name: production, expression: has(namespaceObject.metadata.labels.production)}
validations:
- expression: has(object.spec.priorityClassName)",
    corrected: "
matchConstraints:
  resourceRules:
  - {apiGroups: [''], apiVersions: [v1], operations: [CREATE], resources: [pods]}
  namespaceSelector:
    matchExpressions: [{key: production, operator: Exists}]
validations:
- expression: has(object.spec.priorityClassName)",
    check,
};

/// Loading reports `variables`.
fn check(subject: &Subject<'_>) -> Vec<Diagnostic> {
    let conditions = subject.policies().iter().flat_map(|policy| &policy.conditions).map(|it| &it.expression);
    let offending = conditions.filter(|condition| condition.program.reads(Input::NamespaceObject));
    offending
        .filter_map(|condition| {
            let ast = cel::parse(&condition.text).ok()?;
            let name = ast
                .root
                .descendants()
                .find(|it| matches!(&it.kind, ExprKind::Ident(name) if name == "namespaceObject"))?;
            Some(RULE.at(condition.text.locate(name.range.clone()), "`namespaceObject` is null in a matchCondition"))
        })
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lint::testing::{fires, passes};

    #[test]
    fn fires_only_in_conditions() {
        fires(&RULE, "let a = true ; if variables.a ; check true", "variables");
        fires(&RULE, "if true && namespaceObject.metadata.name == '' ; check true", "namespaceObject");
        passes(&RULE, "if request.namespace != '' ; check namespaceObject.metadata.name == ''");
    }
}
