//! What cannot be loaded.

use crate::document::diagnostic::Severity;
use crate::lint::Rule;
use crate::lint::rule::found_by_loading;

pub static RULE: Rule = Rule {
    name: "invalid-policy",
    level: Severity::Error,
    what: "Whatever the API server would refuse to store, and a celadon policy that does not load. That \
        includes files that are not YAML or JSON, and faulty CRDs or params. It cannot be turned off.",
    why: "neither a cluster nor celadon accepts this as it is",
    fix: "correct the field that the message names",
    example: "
failurePolicy: Deny
validations:
- expression: has(object.metadata.labels)",
    corrected: "
failurePolicy: Fail
validations:
- expression: has(object.metadata.labels)",
    check: found_by_loading,
};

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lint::testing::{fires, passes};

    #[test]
    fn a_required_enum_lists_its_values() {
        let yaml = crate::lint::testing::policy("apply Object{}").replace("  reinvocationPolicy: Never\n", "");
        assert_eq!(fires(&RULE, &yaml, "").help.as_deref(), Some(r#"set it to "IfNeeded" or "Never""#));
    }

    #[test]
    fn what_does_not_load_is_a_finding() {
        fires(&RULE, "apiVersion: v1\nkind: [\n", "");
        fires(
            &RULE,
            "apiVersion: celadon.dev/v1alpha1\nkind: AnonymousPolicy\nmetadata: {name: a}\nspec: {rulez: []}",
            "rulez",
        );
        passes(
            &RULE,
            "apiVersion: celadon.dev/v1alpha1\nkind: AnonymousPolicy\nmetadata: {name: a}\nspec: {rules: []}",
        );
    }
}
