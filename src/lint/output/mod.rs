//! Writes findings for people and for programs.

mod github;
mod sarif;

use std::io::{self, Write};

use serde::Serialize;

use super::Report;
use crate::diagnostic::{Diagnostic, Location, Severity};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// Each finding with the line at fault
    Text,
    /// An array of findings
    Json,
    /// SARIF 2.1.0, for code scanning
    Sarif,
    /// Annotations for GitHub Actions
    Github,
}

impl Format {
    /// Text holds ANSI colours, which an `anstream` writer strips where they are unwanted.
    pub fn write(self, findings: &[Diagnostic], out: &mut impl Write) -> io::Result<()> {
        let mut records = findings.iter().map(Record::of);
        match self {
            Self::Text => findings.iter().try_for_each(|finding| writeln!(out, "{}\n", finding.render())),
            Self::Json => write_json(&records.collect::<Vec<_>>(), out),
            Self::Sarif => write_json(&sarif::log(records), out),
            Self::Github => records.try_for_each(|record| writeln!(out, "{}", github::annotation(&record))),
        }
    }
}

fn write_json(value: &impl Serialize, out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "{}", serde_json::to_string_pretty(value)?)
}

/// Such as `3 policies: 1 error, 2 warnings`.
pub fn summary(report: &Report) -> String {
    let counted = |count: usize, one: &str, many: &str| format!("{count} {}", if count == 1 { one } else { many });
    let errors = report.findings.iter().filter(|finding| finding.severity == Severity::Error).count();
    let warnings = counted(report.findings.len() - errors, "warning", "warnings");
    format!("{}: {}, {warnings}", counted(report.policies, "policy", "policies"), counted(errors, "error", "errors"))
}

/// A finding as the JSON output has it. Lines and columns count from 1, and the end is just past the fault.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Record<'d> {
    rule: &'d str,
    severity: &'d str,
    message: &'d str,
    file: &'d str,
    line: usize,
    column: usize,
    end_line: usize,
    end_column: usize,
    note: &'d str,
    help: &'d str,
}

impl<'d> Record<'d> {
    fn of(finding: &'d Diagnostic) -> Self {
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
        }
    }

    /// For the formats that have one field for all the words.
    fn full_text(&self) -> String {
        format!("{}\nnote: {}\nhelp: {}", self.message, self.note, self.help)
    }
}
