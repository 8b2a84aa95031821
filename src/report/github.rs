//! GitHub Actions' workflow commands.

use super::Record;
use crate::document::diagnostic::OneLine;

pub fn annotation(record: &Record<'_>) -> String {
    let Record { severity, rule, line, column, end_line, end_column, .. } = record;
    let [file, rule] = [record.file, rule].map(|text| escape(text).replace(':', "%3A").replace(',', "%2C"));
    if file.is_empty() {
        return format!("::{severity} title={rule}::{}", escape(&record.full_text()));
    }
    // GitHub takes columns only within one line.
    let columns = if line == end_line { format!(",col={column},endColumn={end_column}") } else { String::new() };
    format!(
        "::{severity} file={file},line={line},endLine={end_line}{columns},title={rule}::{}",
        escape(&record.full_text())
    )
}

/// A line break would let a policy's text start a command of its own.
fn escape(text: &str) -> String {
    OneLine(text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")).to_string()
}
