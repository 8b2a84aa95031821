//! Messages that hold CEL.

use crate::cel::{self, ast::ExprKind};
use crate::document::diagnostic::{Diagnostic, Safety, Severity};
use crate::engine::policy::Validation;
use crate::lint::{Rule, Subject};

pub static RULE: Rule = Rule {
    name: "literal-message",
    level: Severity::Warning,
    what: "CEL, or a placeholder such as `${object.kind}`, in a `message`.",
    why: "a message is not evaluated, so the user is shown the expression itself",
    fix: "build the text in `messageExpression`",
    example: r#"
validations:
- expression: has(object.metadata.labels)
  message: "'Pod ' + object.metadata.name + ' needs labels'""#,
    corrected: r#"
validations:
- expression: has(object.metadata.labels)
  messageExpression: "'Pod ' + object.metadata.name + ' needs labels'""#,
    check,
};

const INPUTS: [&str; 6] = ["object", "oldObject", "params", "request", "variables", "namespaceObject"];

fn check(subject: &Subject<'_>) -> Vec<Diagnostic> {
    subject.policies().iter().flat_map(|policy| &policy.validations).filter_map(|it| judge(subject, it)).collect()
}

fn judge(subject: &Subject<'_>, validation: &Validation) -> Option<Diagnostic> {
    let message = validation.message.as_ref()?;
    let is_expression = cel::parse(message).is_ok_and(|ast| {
        ast.root.descendants().any(|it| matches!(&it.kind, ExprKind::Ident(name) if INPUTS.contains(&name.as_str())))
            && matches!(
                &ast.root.kind,
                ExprKind::Call { .. } | ExprKind::Binary { operator: cel::ast::Operator::Add, .. }
            )
            && ast.root.descendants().any(|it| it.as_string().is_some_and(|text| text.contains(' ')))
    });
    if is_expression {
        let key = subject.pair_of(&message.location).filter(|_| validation.message_expression.is_none());
        let edits =
            key.and_then(|pair| message.location.source.at(pair.key_span).respell("message", "messageExpression"));
        return Some(
            RULE.at(message.location.clone(), "this message is CEL, but is shown as it is")
                .with_fix(Safety::Unsafe, edits),
        );
    }
    let mut openings = ["{", "$(", "+"].into_iter().flat_map(|opening| message.match_indices(opening));
    let (at, _) = openings.find(|(at, opening)| {
        let name = message[at + opening.len()..].trim_start().trim_start_matches("string(").split_once('.');
        name.is_some_and(|(name, _)| INPUTS.contains(&name))
    })?;
    Some(RULE.at(message.locate(at..message.len()), "this placeholder is shown as it is"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lint::testing::{fires, passes};

    #[test]
    fn tells_code_from_prose() {
        let saying = |message: &str| format!("validations: [{{expression: 'false', message: {message:?}}}]");
        fires(&RULE, &saying("'%s is bad'.format([object.kind])"), "");
        fires(&RULE, &saying("no {{ request.object.kind }} here"), "{ request");
        fires(&RULE, &saying("Pod ${object.metadata.name} is bad"), "{object");
        passes(&RULE, &saying("object.spec.replicas <= 5"));
        passes(&RULE, &saying("set object.spec.os to 'linux'"));
    }
}
