//! YAML that kubectl reads in a surprising way.

use crate::document::diagnostic::{Diagnostic, Severity};
use crate::lint::{Rule, Subject};

pub static RULE: Rule = Rule {
    name: "yaml-ambiguous",
    level: Severity::Warning,
    what: "Words such as `yes` and `on`, numbers with leading zeros, and duplicate keys.",
    why: "kubectl reads YAML 1.1 without a warning, and other tools read the same text differently",
    fix: "quote the value, or remove the duplicate",
    example: "
apiVersion: v1
kind: ConfigMap
metadata: {name: settings}
data:
  enforce: yes",
    corrected: r#"
apiVersion: v1
kind: ConfigMap
metadata: {name: settings}
data:
  enforce: "yes""#,
    check,
};

fn check(subject: &Subject<'_>) -> Vec<Diagnostic> {
    let notes = subject.objects.iter().flat_map(|object| object.notes.iter().map(move |note| (object, note)));
    notes.filter(|(_, note)| !note.is_fatal()).map(|(object, note)| note.diagnostic(&object.source)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lint::testing::{fires, passes};

    #[test]
    fn finds_zeros_and_duplicates() {
        fires(&RULE, &RULE.example.replace("yes", "0644"), "0644");
        fires(&RULE, &RULE.example.replace("yes", "a\n  enforce: b"), "enforce");
        passes(&RULE, &RULE.example.replace("yes", "yesterday"));
    }
}
