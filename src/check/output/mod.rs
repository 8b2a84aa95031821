//! Writes a report for people and for programs.

mod html;
mod junit;
mod markdown;
pub mod openreports;
mod text;

use std::io::{self, Write};

use super::Report;
use super::finding::{API_SERVER, Change, Finding, FindingResult};
use crate::document::diagnostic::{Diagnostic, Severity};
use crate::report::{Record, github, sarif, write_json};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// Each finding with the line at fault, and a summary
    Text,
    /// {summary, findings}
    Json,
    /// SARIF 2.1.0, for code scanning
    Sarif,
    /// Annotations for GitHub Actions
    Github,
    /// JUnit XML, with a suite for each policy
    Junit,
    /// A comment for a pull request
    Markdown,
    /// A Report of openreports.io for each object with findings
    Openreports,
    /// One page with a chart, search and filters, which needs no network
    Html,
}

impl Format {
    pub fn write(self, report: &Report, is_coloured: bool, out: &mut impl Write) -> io::Result<()> {
        // A tool that shows these formats would take a fixed finding for a fault.
        let standing = || report.findings.iter().filter(|finding| finding.stands()).map(|it| (it, diagnostic(it)));
        match self {
            Self::Text => text::write(report, is_coloured, out),
            Self::Json => write_json(report, out),
            Self::Sarif => {
                let findings: Vec<_> = standing().collect();
                let mut sources: Vec<_> = findings.iter().map(|(finding, _)| finding.source()).collect();
                sources.sort_unstable();
                sources.dedup();
                let rules: Vec<_> = sources.into_iter().map(descriptor).collect();
                write_json(&sarif::log(&rules, findings.iter().map(|(it, diagnostic)| record(it, diagnostic))), out)
            }
            Self::Github => standing()
                .try_for_each(|(it, diagnostic)| writeln!(out, "{}", github::annotation(&record(it, &diagnostic)))),
            Self::Junit => junit::write(report, out),
            Self::Markdown => markdown::write(report, out),
            Self::Openreports => openreports::write(report, out),
            Self::Html => html::write(report, out),
        }
    }
}

/// Such as `denied`, or `fixed` under `--against`.
fn label(finding: &Finding) -> &'static str {
    if finding.change == Some(Change::Fixed) { "fixed" } else { finding.result.name() }
}

fn diagnostic(finding: &Finding) -> Diagnostic {
    let is_error = finding.stands() && finding.result >= FindingResult::Denied;
    let by = finding.policy.iter().map(|name| format!("policy {name}"));
    let by = by.chain(
        finding
            .binding
            .iter()
            .filter(|&name| Some(name) != finding.policy.as_ref())
            .map(|name| format!("binding {name}")),
    );
    let was = (!finding.stands()).then(|| format!("was {}", finding.result.name()));
    let by = by.chain(finding.exception.iter().map(|name| format!("exception {name}")));
    let by = by.chain(finding.would_be.map(|result| format!("would be {}", result.name())));
    let facts =
        finding.field.iter().map(|field| format!("at {field}")).chain(by).chain(was).chain(finding.note.clone());
    let note = facts.collect::<Vec<_>>().join("; ");
    Diagnostic {
        severity: if is_error { Severity::Error } else { Severity::Warning },
        rule: Some(label(finding)),
        location: finding.location.clone(),
        note: (!note.is_empty()).then(|| note.into()),
        ..Diagnostic::error(format!("{}: {}", finding.subject(), finding.message))
    }
}

/// For the formats that quote the manifest's line, which for a Secret may hold its data.
fn quotable(finding: &Finding) -> Diagnostic {
    let mut diagnostic = diagnostic(finding);
    if let Some(location) = diagnostic.location.take_if(|_| finding.is_secret) {
        diagnostic.message = format!("{location}: {}", diagnostic.message);
    }
    diagnostic
}

fn record<'d>(finding: &'d Finding, diagnostic: &'d Diagnostic) -> Record<'d> {
    Record { rule: finding.source(), ..Record::of(diagnostic) }
}

fn descriptor(source: &str) -> sarif::Descriptor<'_> {
    let (description, help) = match source {
        API_SERVER => {
            ("The API server would refuse the object, or warn of it.", "Correct the field that the message names.")
        }
        _ => (
            "An admission policy finds fault with the object.",
            "`celadon apply --explain` shows each step of the policy.",
        ),
    };
    let (help, help_markdown) = (help.to_owned(), help.to_owned());
    sarif::Descriptor { id: source, summary: source, description, help, help_markdown, level: Severity::Error }
}

/// The label of the objects that are in no namespace.
fn namespace_label(name: &str) -> &str {
    if name.is_empty() { "(cluster)" } else { name }
}

/// The results that occur in a report, which are the columns of its tables.
fn columns(report: &Report) -> Vec<FindingResult> {
    let occurs = |&result: &FindingResult| report.summary.policies.iter().any(|row| row.counts.of(result) > 0);
    FindingResult::ALL.into_iter().filter(occurs).collect()
}

/// The summary by policy and by namespace: for each a row of headings, and then the rows. Namespaces without findings
/// are left out.
fn tables(report: &Report) -> Vec<Vec<Vec<String>>> {
    let (columns, summary) = (columns(report), &report.summary);
    let tables =
        [("policy", &["matched", "passed"][..], &summary.policies), ("namespace", &["objects"], &summary.namespaces)];
    let tables = tables.map(|(title, totals, rows)| {
        let headings =
            [title].into_iter().chain(totals.iter().copied()).chain(columns.iter().map(|result| result.name()));
        let rows = rows.iter().filter(|row| title == "policy" || row.counts.findings() > 0).map(|row| {
            let own = [row.counts.objects, row.passed.unwrap_or(0)].into_iter().take(totals.len());
            let counts = own.chain(columns.iter().map(|&result| row.counts.of(result)));
            let cells = counts.map(|count| if count == 0 { "-".to_owned() } else { count.to_string() });
            [namespace_label(&row.name).to_owned()].into_iter().chain(cells).collect()
        });
        [headings.map(str::to_owned).collect()].into_iter().chain(rows).collect::<Vec<Vec<_>>>()
    });
    tables.into_iter().filter(|table| table.len() > 1).collect()
}
