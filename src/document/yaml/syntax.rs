//! Describes a YAML syntax error, and names its likely cause.

use std::sync::Arc;

use super::{Note, NoteKind};
use crate::document::diagnostic::{BYTE_ORDER_MARK, Diagnostic, Source};

pub fn error(source: &Arc<Source>, offset: usize, message: &str) -> Diagnostic {
    let text = source.text();
    let (before, after) = text.split_at(text.floor_char_boundary(offset));
    let line_start = before.rfind(['\n', '\r']).map_or(0, |at| at + 1);
    let line = text.get(line_start..before.len() + after.find(['\n', '\r']).unwrap_or(after.len())).unwrap_or_default();
    if let Some(tag) = tag_start(line).filter(|tag| line_start + tag <= offset) {
        let span = (line_start + tag..line_start + line.trim_end().len()).into();
        return Note { kind: NoteKind::SwallowedTag, span }.diagnostic(source);
    }
    let diagnostic = Diagnostic::error(format!("invalid YAML: {message}")).at(source.at((offset..offset + 1).into()));
    match cause(text, line, message) {
        Some(help) => diagnostic.with_help(help),
        None => diagnostic,
    }
}

/// Where a value that opens with `!` starts. Most such expressions, like `!a || b`, are not even valid YAML.
fn tag_start(line: &str) -> Option<usize> {
    let opens_value = |&at: &usize| {
        let Some((before, value)) = line.split_at_checked(at) else { return false };
        let key = before.trim_end();
        let after_key = key.len() < before.len() && (key.ends_with(':') || key.trim_start() == "-");
        let quoted = ['"', '\''].iter().any(|&quote| before.matches(quote).count() % 2 == 1);
        (after_key || key.is_empty()) && !quoted && !value.starts_with("!!")
    };
    line.find('!').filter(opens_value)
}

fn cause(text: &str, line: &str, message: &str) -> Option<&'static str> {
    let text = text.trim_start_matches(BYTE_ORDER_MARK);
    let any_line = |test: fn(&str) -> bool| text.split(['\n', '\r']).any(test);
    Some(if message.contains("U+0000") {
        "the file may be UTF-32, or not text at all; save it as UTF-8"
    } else if any_line(|line| line.starts_with("<<<<<<< ")) {
        "the file holds a merge conflict"
    } else if any_line(|line| line.starts_with("```")) {
        "remove the ``` lines, which are Markdown's"
    } else if text.trim_start().starts_with("//") || text.trim_start().starts_with("/*") {
        "JSON has no comments, and YAML's start with `#`"
    } else if line.contains("{{") {
        "this looks like a template; render it first, for example with `helm template`"
    } else if message.contains("tab") || line.trim_start_matches(' ').starts_with('\t') {
        "YAML is indented with spaces, not tabs"
    } else if any_line(has_no_break_space_in_layout) {
        "a no-break space (U+00A0) stands for a space in the indentation or after a colon, as in text from a web page"
    } else if line.contains(['“', '”', '‘', '’']) {
        "the line holds curly quotes; use \" or '"
    } else if message.contains("unknown escape") {
        "in double quotes, write a backslash twice; single quotes and `|-` blocks take it as it is"
    } else if line.split_whitespace().any(|word| word.trim_matches(['[', ']', ',', '{', '}']) == "*")
        && message.contains("alias")
    {
        "put a `*` in quotes"
    } else if message.contains("recursion limit") {
        "brackets may be nested 255 levels deep"
    } else if message.contains("mapping values are not allowed") {
        "check the indentation, and put a value that holds `: ` in quotes"
    } else if message.contains("trailing content") {
        "a value that starts with a quote must be quoted as a whole, or put in a `|-` block"
    } else {
        return None;
    })
}

fn has_no_break_space_in_layout(line: &str) -> bool {
    line.trim_start_matches([' ', '-']).starts_with('\u{a0}') || line.contains(":\u{a0}")
}
