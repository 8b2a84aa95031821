//! SARIF 2.1.0.

use serde_json::{Value, json};

use super::Record;
use crate::lint::{RULES, Rule, explain};

pub fn log<'d>(records: impl Iterator<Item = Record<'d>>) -> Value {
    let rules: Vec<_> = RULES.iter().map(|rule| descriptor(rule)).collect();
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {"name": "celadon", "version": env!("CARGO_PKG_VERSION"), "rules": rules}},
            "columnKind": "unicodeCodePoints",
            "results": records.map(|record| result(&record)).collect::<Vec<_>>(),
        }],
    })
}

fn descriptor(rule: &Rule) -> Value {
    json!({
        "id": rule.name,
        "shortDescription": {"text": rule.summary()},
        "fullDescription": {"text": rule.what},
        "help": {"text": format!("To fix it, {}.", rule.fix), "markdown": explain(rule)},
        "defaultConfiguration": {"level": rule.level.name()},
    })
}

fn result(record: &Record<'_>) -> Value {
    json!({
        "ruleId": record.rule,
        "ruleIndex": RULES.iter().position(|rule| rule.name == record.rule),
        "level": record.severity,
        "message": {"text": literal(&record.full_text())},
        "locations": [{"physicalLocation": {
            "artifactLocation": {"uri": uri(record.file)},
            "region": {
                "startLine": record.line,
                "startColumn": record.column,
                "endLine": record.end_line,
                "endColumn": record.end_column,
            },
        }}],
    })
}

/// In a message, `{0}` is a placeholder and `[text](target)` is a link.
fn literal(text: &str) -> String {
    let text = text.replace('{', "{{").replace('}', "}}");
    if text.contains("](") { text.replace('\\', r"\\").replace('[', r"\[").replace(']', r"\]") } else { text }
}

/// A relative path stays relative, which is how code scanning finds the file in a repository.
fn uri(path: &str) -> String {
    let mut uri = String::from(if path.starts_with('/') { "file://" } else { "" });
    for byte in path.trim_start_matches("./").bytes() {
        if byte.is_ascii_alphanumeric() || b"/-._~".contains(&byte) {
            uri.push(byte.into());
        } else {
            uri.push_str(&format!("%{byte:02X}"));
        }
    }
    uri
}
