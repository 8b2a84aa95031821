//! Expressions whose `!` YAML drops.

use crate::document::diagnostic::Severity;
use crate::lint::Rule;
use crate::lint::rule::found_by_loading;

pub static RULE: Rule = Rule {
    name: "yaml-tag",
    level: Severity::Error,
    what: "An unquoted expression that starts with `!`, which YAML swallows. It cannot be turned off.",
    why: "YAML reads the `!` as a tag and drops it, which turns the test into its opposite",
    fix: "put the value in quotes, or in a `|-` block",
    example: "
validations:
- expression: ! has(object.spec.hostPID)",
    corrected: r#"
validations:
- expression: "! has(object.spec.hostPID)""#,
    check: found_by_loading,
};

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lint::testing::{expand, fires, passes};

    #[test]
    fn fires_only_at_the_start() {
        fires(&RULE, &expand("validations:\n- expression: !has(object.spec.hostPID)"), "!has");
        passes(&RULE, &expand("validations:\n- expression: true && !has(object.spec.hostPID)"));
    }
}
