//! Expressions whose `!` YAML drops.

use crate::diagnostic::{Diagnostic, Severity};
use crate::lint::{Rule, Subject};

pub static RULE: Rule = Rule {
    name: "yaml-tag",
    level: Severity::Error,
    what: "An unquoted expression that starts with `!`, which YAML swallows.",
    why: "YAML reads the `!` as a tag and drops it, which turns the test into its opposite",
    fix: "put the value in quotes, or in a `|-` block",
    example: "
validations:
- expression: ! has(object.spec.hostPID)",
    corrected: r#"
validations:
- expression: "! has(object.spec.hostPID)""#,
    check,
};

fn check(subject: &Subject<'_>) -> Vec<Diagnostic> {
    subject.yaml_notes().filter(|finding| finding.rule == Some(RULE.name)).collect()
}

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
