//! SARIF 2.1.0.

use serde_json::{Value, json};

use super::Record;
use crate::document::diagnostic::Severity;

/// What a viewer shows about the lint rule or the policy that a [`Record`] names.
pub struct Descriptor<'d> {
    pub id: &'d str,
    pub summary: &'d str,
    pub description: &'d str,
    pub help: String,
    pub help_markdown: String,
    pub level: Severity,
}

pub fn log<'d>(rules: &[Descriptor<'_>], records: impl Iterator<Item = Record<'d>>) -> Value {
    let descriptors: Vec<_> = rules.iter().map(descriptor).collect();
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {"name": "celadon", "version": env!("CARGO_PKG_VERSION"), "rules": descriptors}},
            "columnKind": "unicodeCodePoints",
            "results": records.map(|record| result(rules, &record)).collect::<Vec<_>>(),
        }],
    })
}

fn descriptor(rule: &Descriptor<'_>) -> Value {
    json!({
        "id": rule.id,
        "shortDescription": {"text": rule.summary},
        "fullDescription": {"text": rule.description},
        "help": {"text": rule.help, "markdown": rule.help_markdown},
        "defaultConfiguration": {"level": rule.level.name()},
    })
}

fn result(rules: &[Descriptor<'_>], record: &Record<'_>) -> Value {
    let mut result = json!({
        "ruleId": record.rule,
        "ruleIndex": rules.iter().position(|rule| rule.id == record.rule),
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
    });
    // An object in a cluster has no file.
    if record.file.is_empty() {
        result["locations"] = json!([]);
    }
    if let Some(fix) = &record.fix {
        let replacements = fix.edits.iter().map(|edit| {
            let region = json!({"startLine": edit.line, "startColumn": edit.column, "endLine": edit.end_line, "endColumn": edit.end_column});
            json!({"deletedRegion": region, "insertedContent": {"text": edit.text}})
        });
        result["fixes"] = json!([{
            "description": {"text": literal(record.help)},
            "artifactChanges": [{"artifactLocation": {"uri": uri(record.file)}, "replacements": replacements.collect::<Vec<_>>()}],
            "properties": {"safety": fix.safety},
        }]);
    }
    result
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
