//! Writes findings for people and for programs.

use std::io::{self, Write};

use super::{RULES, Rule, explain};
use crate::document::diagnostic::{Diagnostic, Safety, Severity};
use crate::report::{Record, counted, github, sarif, write_json};

pub struct Report {
    /// In order of file and line. Each has a rule, a location, a note and a help.
    pub findings: Vec<Diagnostic>,
    pub policies: usize,
}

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
            Self::Sarif => write_json(&sarif::log(&RULES.map(descriptor), records), out),
            Self::Github => records.try_for_each(|record| writeln!(out, "{}", github::annotation(&record))),
        }
    }
}

fn descriptor(rule: &Rule) -> sarif::Descriptor<'_> {
    sarif::Descriptor {
        id: rule.name,
        summary: rule.summary(),
        description: rule.what,
        help: format!("To fix it, {}.", rule.fix),
        help_markdown: explain(rule),
        level: rule.level,
    }
}

/// Such as `` 2 can be fixed with `--fix` ``. None if no finding has a fix.
pub fn fixable(report: &Report) -> Option<String> {
    let count =
        |safety| report.findings.iter().filter(|it| it.fix.as_ref().is_some_and(|fix| fix.safety == safety)).count();
    Some(match (count(Safety::Safe), count(Safety::Unsafe)) {
        (0, 0) => return None,
        (safe, 0) => format!("{safe} can be fixed with `--fix`"),
        (0, bold) => format!("{bold} can be fixed with `--fix --unsafe-fixes`"),
        (safe, bold) => format!("{safe} can be fixed with `--fix`, and {bold} more with `--fix --unsafe-fixes`"),
    })
}

/// Such as `3 policies: 1 error, 2 warnings`.
pub fn summary(report: &Report) -> String {
    let errors = report.findings.iter().filter(|finding| finding.severity == Severity::Error).count();
    let warnings = counted(report.findings.len() - errors, "warning", "warnings");
    format!("{}: {}, {warnings}", counted(report.policies, "policy", "policies"), counted(errors, "error", "errors"))
}
