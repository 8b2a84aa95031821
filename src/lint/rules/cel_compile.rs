//! Expressions that do not compile.

use crate::document::diagnostic::Severity;
use crate::lint::Rule;
use crate::lint::rule::found_by_loading;

pub static RULE: Rule = Rule {
    name: "cel-compile",
    level: Severity::Error,
    what: "An expression that does not compile. That covers syntax, unknown functions and overloads, a result \
        of the wrong type, and literals that mix types. It cannot be turned off.",
    why: "a policy is refused unless all its expressions compile",
    fix: "correct the expression at the caret",
    example: "
validations:
- expression: object.metadata.name.startswith('web-')",
    corrected: "
validations:
- expression: object.metadata.name.startsWith('web-')",
    check: found_by_loading,
};

#[cfg(test)]
mod tests {
    use super::*;
    use crate::document::diagnostic::Safety;
    use crate::lint::testing::{fires, fixed, passes, policy};

    #[test]
    fn gives_the_working_form() {
        for (wrong, right) in [
            ("has(request.userInfo.extra['a/b'])", "'a/b' in request.userInfo.extra"),
            ("!has( object.spec.containers[1] )", "!object.spec.containers[?1].hasValue()"),
            (
                "!exists(object.spec.containers + [], c, c.name == 'x')",
                "!(object.spec.containers + []).exists(c, c.name == 'x')",
            ),
            ("exists(object.spec.os)", "has(object.spec.os)"),
        ] {
            let clauses = format!("check {wrong}");
            assert!(fires(&RULE, &clauses, "").help.unwrap().contains(right.trim_start_matches('!')));
            assert_eq!(fixed(&clauses, Safety::Safe), policy(&format!("check {right}")));
        }
    }

    #[test]
    fn points_into_the_expression() {
        fires(&RULE, "check 1 + 'a' == 2", "1 + 'a'");
        fires(&RULE, "check size([1, 'a']) == 2", "'a'");
        fires(&RULE, "check object.spec", "object.spec");
        passes(&RULE, "check size([dyn(1), dyn('a')]) == 2");
    }
}
