//! The output formats of `apply`.

use std::collections::BTreeMap;
use std::io::{self, Write};

use anstream::{AutoStream, ColorChoice};
use serde::Serialize;

use super::unsaid::Heard;
use crate::apiserver::Cause;
use crate::cli::request_flags::title;
use crate::document::diagnostic::OneLine;
use crate::document::input::Object;
use crate::document::value::Value;
use crate::document::yaml;
use crate::engine::admission::{Decision, Entry, Request};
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
    #[serde(skip_serializing_if = "Vec::is_empty")]
    invalid: Vec<Invalid<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    shadow: Vec<Aside<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    excepted: Vec<Aside<'a>>,
    /// With `--workloads`, a report for each object that a controller made.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    made: Vec<Self>,
}

/// What a policy would have decided in shadow, or decided under an exception.
#[derive(Serialize)]
struct Aside<'a> {
    policy: &'a str,
    binding: &'a str,
    decision: &'a str,
    exception: Option<&'a str>,
    paths: &'a [String],
    messages: &'a [String],
}

impl<'a> Aside<'a> {
    fn of(Entry { ruling, policy, binding, exception, paths, messages, .. }: &'a Entry) -> Self {
        Self { policy, binding, decision: ruling.name(), exception: exception.as_deref(), paths, messages }
    }
}

#[derive(Serialize)]
struct Invalid<'a> {
    field: &'a str,
    reason: &'a str,
    message: &'a str,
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

/// One request, and all that came of it.
pub struct Admitted<'a> {
    pub request: Request<'a>,
    pub decision: Decision<'a>,
    pub invalid: Vec<Cause>,
    pub heard: Heard,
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

    /// `results` are those of the manifest, and then of what was made of it. Only the last can be a denial.
    pub fn print(&mut self, input: &Object, results: &[Admitted<'_>]) -> io::Result<()> {
        let Some((own, made)) = results.split_first() else { return Ok(()) };
        for (index, result) in results.iter().enumerate() {
            let via = if index == 0 { String::new() } else { format!(", via its {}", result.request.kind.kind) };
            self.tell(input, || title(&own.request) + &via, result)?;
        }
        if self.format == Format::Report {
            return self.line(&report(own, made)?);
        }
        if results.iter().all(|result| result.decision.is_allowed()) {
            let shown = if self.format == Format::Diff { results } else { std::slice::from_ref(own) };
            shown.iter().try_for_each(|result| self.show(&result.request, result.decision.object))?;
        }
        Ok(())
    }

    /// What goes to standard error. A report holds the decision's warnings and denial itself.
    fn tell(&mut self, input: &Object, subject: impl Fn() -> String, result: &Admitted<'_>) -> io::Result<()> {
        if let Some(explanation) = &result.heard.explanation {
            self.aside(&format!("# {}", subject()))?;
            writeln!(io::stderr(), "{explanation}")?;
        }
        let decision = Some(&result.decision).filter(|_| self.format != Format::Report);
        let warnings = decision.iter().flat_map(|it| &it.warnings).map(|warning| format!("warning: {warning}"));
        let denials =
            decision.iter().flat_map(|it| &it.denial).flat_map(|it| [&it.message].into_iter().chain(&it.other_causes));
        let mut lines = result
            .heard
            .lines
            .iter()
            .cloned()
            .chain(warnings)
            .chain(denials.map(|message| format!("denied: {message}")));
        lines.try_for_each(|line| self.aside(&format!("{}: {}: {line}", input.location(), subject())))
    }

    fn show<'a>(&mut self, request: &Request<'a>, after: Value<'a>) -> io::Result<()> {
        let before = request.object;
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
        writeln!(io::stderr(), "{}", OneLine(text))
    }
}

/// A workload is allowed only if all that is made of it is.
fn report<'a>(own: &'a Admitted<'a>, made: &'a [Admitted<'a>]) -> io::Result<Report<'a>> {
    let (decision, last) = (&own.decision, &made.last().unwrap_or(own).decision);
    let status = last.denial.as_ref().map(|denial| {
        let all = std::iter::once(&denial.message).chain(&denial.other_causes);
        let causes = all.filter(|_| !denial.other_causes.is_empty()).collect();
        Status {
            code: denial.code,
            reason: if denial.code == 400 { "BadRequest" } else { denial.reason.name() },
            message: &denial.message,
            causes,
        }
    });
    let invalid = |cause: &'a Cause| Invalid { field: &cause.field, reason: cause.reason, message: &cause.message };
    Ok(Report {
        allowed: last.is_allowed(),
        status,
        object: decision.object,
        patch: patch::diff(own.request.object, decision.object)?,
        warnings: &decision.warnings,
        audit_annotations: &decision.audit_annotations,
        invalid: own.invalid.iter().map(invalid).collect(),
        shadow: own.heard.entries.iter().filter(|entry| entry.is_shadow).map(Aside::of).collect(),
        excepted: own.heard.entries.iter().filter(|entry| !entry.is_shadow).map(Aside::of).collect(),
        made: made.iter().map(|result| report(result, &[])).collect::<Result<_, _>>()?,
    })
}
