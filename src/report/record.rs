//! One finding at one place in a file.

use serde::Serialize;

use crate::document::diagnostic::{Diagnostic, Edit, Location};

/// A finding as the JSON output has it. Lines and columns count from 1, and the end is just past the fault.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Record<'d> {
    pub rule: &'d str,
    pub severity: &'d str,
    pub message: &'d str,
    pub file: &'d str,
    pub line: usize,
    pub column: usize,
    pub end_line: usize,
    pub end_column: usize,
    pub note: &'d str,
    pub help: &'d str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fix: Option<FixRecord<'d>>,
}

#[derive(Serialize)]
pub struct FixRecord<'d> {
    pub safety: &'static str,
    pub edits: Vec<EditRecord<'d>>,
}

/// The text that takes the place of a stretch of the finding's file.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct EditRecord<'d> {
    pub line: usize,
    pub column: usize,
    pub end_line: usize,
    pub end_column: usize,
    pub text: &'d str,
}

impl<'d> EditRecord<'d> {
    fn of(edit: &'d Edit, at: &Location) -> Self {
        let [(line, column), (end_line, end_column)] =
            [edit.span.start, edit.span.end].map(|it| at.source.position(it));
        Self { line, column, end_line, end_column, text: &edit.text }
    }
}

impl<'d> Record<'d> {
    pub fn of(finding: &'d Diagnostic) -> Self {
        let at = finding.location.as_ref();
        let (line, column) = at.map_or((1, 1), Location::start);
        let (end_line, end_column) = at.map_or((1, 1), Location::end).max((line, column));
        Self {
            rule: finding.rule.unwrap_or_default(),
            severity: finding.severity.name(),
            message: &finding.message,
            file: at.map_or("", Location::file),
            line,
            column,
            end_line,
            end_column,
            note: finding.note.as_deref().unwrap_or_default(),
            help: finding.help.as_deref().unwrap_or_default(),
            fix: finding.fix.as_ref().zip(at).map(|(fix, at)| FixRecord {
                safety: fix.safety.name(),
                edits: fix.edits.iter().map(|edit| EditRecord::of(edit, at)).collect(),
            }),
        }
    }

    /// For the formats that have one field for all the words.
    pub(super) fn full_text(&self) -> String {
        let given = [("note", self.note), ("help", self.help)].into_iter().filter(|(_, text)| !text.is_empty());
        given.fold(self.message.to_owned(), |all, (label, text)| format!("{all}\n{label}: {text}"))
    }
}
