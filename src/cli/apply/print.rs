//! The output formats of `apply`.

use std::collections::BTreeMap;
use std::io::{self, Write};

use anstream::{AutoStream, ColorChoice};
use serde::Serialize;

use crate::apiserver::Explanation;
use crate::cli::request_flags::title;
use crate::document::input::Object;
use crate::document::value::Value;
use crate::document::yaml;
use crate::engine::admission::{Decision, Request};
use crate::kubernetes::patch;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// Each admitted object, with its defaults
    Yaml,
    /// The same as JSON
    Json,
    /// What the policies changed
    Diff,
    /// The JSON Patch that the webhook would send, one line for each admitted object
    Patch,
    /// The whole decision, one JSON line for each input
    Report,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Report<'a> {
    allowed: bool,
    #[serde(flatten)]
    status: Option<Status<'a>>,
    object: Value<'a>,
    patch: json_patch::Patch,
    warnings: &'a [String],
    audit_annotations: &'a BTreeMap<String, String>,
}

#[derive(Serialize)]
struct Status<'a> {
    code: u16,
    reason: &'a str,
    message: &'a str,
    /// Every message, if there are several.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    causes: Vec<&'a String>,
}

pub struct Printer<W: Write> {
    format: Format,
    out: W,
    is_coloured: bool,
    has_printed: bool,
}

impl<W: Write> Printer<W> {
    pub fn new(format: Format, out: W) -> Self {
        Self { format, out, is_coloured: AutoStream::choice(&io::stdout()) != ColorChoice::Never, has_printed: false }
    }

    pub fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }

    pub fn explain(&mut self, request: &Request<'_>, explanation: &Explanation) -> io::Result<()> {
        self.aside(&format!("# {}", title(request)))?;
        writeln!(io::stderr(), "{explanation}")
    }

    pub fn print<'a>(&mut self, input: &Object, request: &Request<'a>, decision: &Decision<'a>) -> io::Result<()> {
        let (before, after) = (request.object, decision.object);
        if self.format == Format::Report {
            return self.line(&report(before, decision)?);
        }
        for warning in &decision.warnings {
            self.aside(&format!("{}: {}: warning: {warning}", input.location(), title(request)))?;
        }
        if let Some(denial) = &decision.denial {
            let mut messages = std::iter::once(&denial.message).chain(&denial.other_causes);
            return messages.try_for_each(|message| {
                self.aside(&format!("{}: {}: denied: {message}", input.location(), title(request)))
            });
        }
        match self.format {
            Format::Patch => self.line(&patch::diff(before, after)?),
            // A deletion leaves no object.
            _ if after.is_null() => self.aside(&format!("{}: allowed", title(request))),
            Format::Yaml => {
                let separator = if std::mem::replace(&mut self.has_printed, true) { "---\n" } else { "" };
                write!(self.out, "{separator}{}", yaml::to_string(after))
            }
            Format::Json => {
                serde_json::to_writer_pretty(&mut self.out, &after)?;
                writeln!(self.out)
            }
            _ if before == after => self.aside(&format!("{}: unchanged", title(request))),
            _ => {
                let title = title(request);
                let diff = yaml::diff((&title, before), (&format!("{title} (mutated)"), after));
                if self.is_coloured {
                    write!(self.out, "{diff}")
                } else {
                    write!(self.out, "{}", anstream::adapter::strip_str(&diff))
                }
            }
        }
    }

    fn line(&mut self, value: &impl Serialize) -> io::Result<()> {
        serde_json::to_writer(&mut self.out, value)?;
        writeln!(self.out)
    }

    /// A line for standard error, in its place among the results when both go to one terminal.
    fn aside(&mut self, text: &str) -> io::Result<()> {
        self.out.flush()?;
        let text = text.replace('\n', "\n  ").replace(|c: char| c.is_control() && c != '\n', "\u{FFFD}");
        writeln!(io::stderr(), "{text}")
    }
}

fn report<'a>(before: Value<'a>, decision: &'a Decision<'a>) -> io::Result<Report<'a>> {
    let status = decision.denial.as_ref().map(|denial| {
        let all = std::iter::once(&denial.message).chain(&denial.other_causes);
        let causes = all.filter(|_| !denial.other_causes.is_empty()).collect();
        Status { code: denial.code, reason: denial.reason.name(), message: &denial.message, causes }
    });
    Ok(Report {
        allowed: decision.is_allowed(),
        status,
        object: decision.object,
        patch: patch::diff(before, decision.object)?,
        warnings: &decision.warnings,
        audit_annotations: &decision.audit_annotations,
    })
}
