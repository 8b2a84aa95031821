//! GitHub Actions' workflow commands.

use super::Record;

pub fn annotation(record: &Record<'_>) -> String {
    let Record { severity, rule, line, column, end_line, end_column, .. } = record;
    let file = escape(record.file).replace(':', "%3A").replace(',', "%2C");
    // GitHub takes columns only within one line.
    let columns = if line == end_line { format!(",col={column},endColumn={end_column}") } else { String::new() };
    format!(
        "::{severity} file={file},line={line},endLine={end_line}{columns},title={rule}::{}",
        escape(&record.full_text())
    )
}

/// A line break would let a policy's text start a command of its own.
fn escape(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}
