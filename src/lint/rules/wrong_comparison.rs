//! Values that are compared as a type that they only look like.

use crate::cel::ast::{ExprKind, Operator};
use crate::document::diagnostic::{Diagnostic, Edit, Safety, Severity};
use crate::kubernetes::quantity::Quantity;
use crate::kubernetes::schema::Scalar;
use crate::lint::flow::{Analysis, Call, Constant};
use crate::lint::{Rule, Subject};

pub static RULE: Rule = Rule {
    name: "wrong-comparison",
    level: Severity::Warning,
    what: "An amount or a number that is ordered as text, or an int-or-string that is taken for one of the two. \
        Passing an int-or-string to `type` or `string` anywhere in the policy is a guard.",
    why: "as text, 400Gi is less than 50Gi; and a percentage is no number",
    fix: "compare amounts with `quantity(a).compareTo(quantity(b))`",
    example: "
matchConstraints:
  resourceRules:
  - {apiGroups: [''], apiVersions: [v1], operations: [CREATE], resources: [persistentvolumeclaims]}
validations:
- expression: object.spec.resources.requests.storage <= '50Gi'",
    corrected: "
matchConstraints:
  resourceRules:
  - {apiGroups: [''], apiVersions: [v1], operations: [CREATE], resources: [persistentvolumeclaims]}
validations:
- expression: quantity(object.spec.resources.requests.storage).compareTo(quantity('50Gi')) <= 0",
    check,
};

fn check(subject: &Subject<'_>) -> Vec<Diagnostic> {
    subject.describe_calls(|analysis, call| as_text(analysis, call).or_else(|| int_or_string(analysis, call)))
}

fn as_text(analysis: &Analysis<'_>, call: &Call<'_>) -> Option<Diagnostic> {
    let operand = call.operand.as_ref().filter(|it| it.through.as_deref().is_none_or(|it| it == "string"))?;
    let (path, is_amount) = (&operand.path, operand.scalar == Some(Scalar::Quantity));
    if is_amount && matches!(&*call.function, "int" | "double") {
        let message = format!("`{path}` is an amount, and `{}` fails on one with a unit, such as 500m", call.function);
        return Some(RULE.at(call.spot.location(), message));
    }
    let is_amount = match &call.constant {
        _ if !call.is_ordering() => return None,
        // A year or a date sorts rightly as text.
        Some((Constant::Text(text), _)) => {
            is_amount
                || Quantity::parse(text).is_ok() && text.parse::<u16>().is_ok_and(|it| it < 1900)
                || text.ends_with(char::is_alphabetic) && Quantity::parse(text).is_ok()
        }
        Some(_) => false,
        None => is_amount,
    };
    let finding =
        is_amount.then(|| RULE.at(call.spot.location(), format!("this orders `{path}` as text, not by its size")))?;
    Some(finding.with_fix(Safety::Unsafe, as_quantities(analysis, call)))
}

/// `a <= b` becomes `quantity(a).compareTo(quantity(b)) <= 0`.
fn as_quantities(analysis: &Analysis<'_>, call: &Call<'_>) -> Option<Vec<Edit>> {
    let (text, range) = (call.spot.text, &call.spot.range);
    let ast = analysis.expressions.iter().find(|it| std::ptr::eq(it.text, text))?.ast.as_ref()?;
    let node = ast.root.descendants().find(|it| it.range == *range)?;
    let ExprKind::Binary { operator, .. } = &node.kind else { return None };
    let sign = Some(operator).filter(|it| **it != Operator::In)?.function().trim_matches('_');
    let (before, after) = (text.get(..node.caret)?, text.get(node.caret + sign.len()..)?);
    let mut gap = before.trim_end().len()..text.len() - after.trim_start().len();
    if text[gap.clone()].contains('\n') {
        gap = node.caret..node.caret + sign.len();
    }
    let end = format!(")) {sign} 0");
    text.edit(&[(range.start..range.start, "quantity("), (gap, ").compareTo(quantity("), (range.end..range.end, &end)])
}

fn int_or_string(analysis: &Analysis<'_>, call: &Call<'_>) -> Option<Diagnostic> {
    let path = &call.plain().filter(|it| it.scalar == Some(Scalar::IntOrString))?.path;
    let others = || analysis.calls.iter().filter(|it| it.plain().is_some_and(|it| it.path == *path));
    let message = match (&*call.function, &call.constant) {
        _ if others().any(|it| matches!(&*it.function, "type" | "string")) => return None,
        ("_==_" | "_!=_", Some((Constant::Int(0), _))) if others().all(|it| it.text().is_none()) => {
            format!("`{path}` may be a percentage, and \"0%\" does not equal 0")
        }
        ("_==_" | "_!=_" | "quantity", _) => return None,
        ("startsWith" | "endsWith" | "contains" | "matches" | "find" | "findAll", _)
        | (_, Some((Constant::Text(_), _))) => {
            format!("`{path}` may be a number, and this then fails")
        }
        _ => format!("`{path}` may be a string, such as a percentage or a port's name, and this then fails"),
    };
    let finding = RULE.at(call.spot.location(), message);
    Some(finding.with_help("branch on `type(…) == int`, or compare `string(…)` with both forms"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lint::testing::{fires, fixed, passes};

    #[test]
    fn amounts_are_not_text() {
        let capped = "let cap = '2' ; check object.spec.containers.all(c, (c.resources.?limits.cpu.orValue('0')) < (variables.cap))";
        fires(&RULE, capped, "(c.resources");
        let want = "quantity((c.resources.?limits.cpu.orValue('0'))).compareTo(quantity((variables.cap))) < 0)";
        assert!(fixed(capped, Safety::Unsafe).contains(want));
        fires(&RULE, "check object.metadata.?labels.size.orValue('0') <= '10'", "object");
        fires(&RULE, "check int(object.spec.?overhead.cpu.orValue('0')) < 2", "int");
        passes(&RULE, "check object.metadata.?labels.expires.orValue('') >= '2026-01-01'");
    }

    #[test]
    fn an_int_or_string_may_be_either() {
        let on = |test: &str| {
            format!(
                "on CREATE policy:poddisruptionbudgets ; let m = object.spec.?maxUnavailable.orValue(1) ; check {}",
                test.replace('@', "variables.m")
            )
        };
        for wrong in ["@ >= 1", "@ != 0", "int(@) > 0", "!@.endsWith('%')"] {
            fires(&RULE, &on(wrong), "");
        }
        for right in ["type(@) == string || @ >= 1", "@ != 0 && @ != '0%'", "string(@).endsWith('%') || int(@) > 0"] {
            passes(&RULE, &on(right));
        }
    }
}
