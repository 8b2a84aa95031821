//! Messages that may be lost.

use crate::document::diagnostic::{Diagnostic, Severity};
use crate::lint::flow::Problem;
use crate::lint::{Rule, Subject};

pub static RULE: Rule = Rule {
    name: "message-fallback",
    level: Severity::Warning,
    what: "A messageExpression that can fail, with no `message` beside it.",
    why: "the user then sees only the failed expression, and not what to do",
    fix: "add a `message`, or guard what the messageExpression reads",
    example: "
validations:
- expression: has(object.spec.priorityClassName)
  messageExpression: object.metadata.labels.team + ' must set a priority class'",
    corrected: "
validations:
- expression: has(object.spec.priorityClassName)
  messageExpression: object.metadata.labels.team + ' must set a priority class'
  message: set a priority class",
    check,
};

fn check(subject: &Subject<'_>) -> Vec<Diagnostic> {
    subject.describe_faults(|fault| {
        let Problem::NoMessage(cause) = &fault.problem else { return None };
        let cause = match &**cause {
            Problem::Absent { path, .. } => format!("`{path}` may be absent"),
            Problem::Null(path) => format!("`{path}` may be null"),
            Problem::Mismatch { message, .. } => message.clone(),
            _ => "this may find nothing".to_owned(),
        };
        Some(RULE.of_fault(fault, format!("the messageExpression can fail, and there is no message: {cause}")))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lint::testing::{fires, passes};

    #[test]
    fn knows_that_the_validation_was_false() {
        fires(&RULE, "say 'a ' + object.spec.hostname", "hostname");
        passes(&RULE, "say 'a ' + object.metadata.name");
        passes(
            &RULE,
            r#"validations: [{expression: '!has(object.spec.hostname)', messageExpression: '"no " + object.spec.hostname'}]"#,
        );
    }
}
