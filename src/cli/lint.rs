//! `celadon lint`

use std::io::{self, Write};
use std::path::PathBuf;

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::outcome::{self, Failure, Outcome};
use super::request_flags::Clock;
use crate::document::diagnostic::{Diagnostic, Severity};
use crate::document::input;
use crate::lint::{self, Format, Options, RULES, Release, Rule};

#[derive(Args)]
pub struct Lint {
    /// Files or folders of policies, with any CRDs, params and saved schemas; - is standard input
    #[arg(value_name = "PATH", required_unless_present = "explain")]
    paths: Vec<PathBuf>,

    /// How to print the findings
    #[arg(short, long, value_enum, default_value_t = Format::Text, value_name = "FORMAT")]
    output: Format,

    /// Report what this release of Kubernetes lacks, such as 1.34
    #[arg(long, value_name = "VERSION")]
    kube_version: Option<Release>,

    #[command(flatten)]
    clock: Clock,

    /// Fail on warnings too
    #[arg(long)]
    strict: bool,

    /// Turn a rule off; the annotation celadon.dev/lint-allow does so for one object
    #[arg(long, value_name = "RULE", value_delimiter = ',', value_parser = rule(), hide_possible_values = true)]
    allow: Vec<&'static Rule>,

    /// Describe a rule, with an example and its fix
    #[arg(long, value_name = "RULE", value_parser = rule(), conflicts_with = "paths")]
    explain: Option<&'static Rule>,
}

fn rule() -> impl TypedValueParser<Value = &'static Rule> {
    PossibleValuesParser::new(RULES.iter().map(|rule| rule.name))
        .try_map(|name| Rule::named(&name).ok_or("no such rule"))
}

impl Lint {
    pub fn run(self) -> Result<Outcome, Failure> {
        if let Some(rule) = self.explain {
            io::stdout().write_all(lint::explain(rule).as_bytes())?;
            return Ok(Outcome::Success);
        }
        let options = Options { release: self.kube_version, allowed: self.allow, now: self.clock.now };
        let report = lint::run(input::stream_unchecked(&self.paths), &options)?;
        let mut stdout = io::BufWriter::new(anstream::stdout().lock());
        self.output.write(&report.findings, &mut stdout)?;
        stdout.flush()?;
        // A pipe from a command that failed gives no policies, and that must not look like success.
        let is_empty = report.policies == 0 && report.findings.is_empty();
        if is_empty {
            outcome::report(&[Diagnostic::warning("these paths hold no policy")]);
        }
        writeln!(io::stderr(), "{}", lint::summary(&report))?;
        let failing = if self.strict { Severity::Warning } else { Severity::Error };
        let is_clean = report.findings.iter().all(|finding| finding.severity < failing);
        Ok(Outcome::passed_if(is_clean && !(self.strict && is_empty)))
    }
}
