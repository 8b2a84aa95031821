//! `celadon lint`

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::new::cannot_write;
use super::outcome::{self, Failure, Outcome};
use super::release_flags::ReleaseFlags;
use super::request_flags::Clock;
use crate::document::diagnostic::{Diagnostic, Safety, Severity};
use crate::document::file::write_atomically;
use crate::document::{input, yaml};
use crate::lint::{self, File, Format, Options, RULES, Report, Rule};
use crate::report::counted;

#[derive(Args)]
#[command(group = clap::ArgGroup::new("fixing").multiple(true))]
pub struct Lint {
    /// Files or folders of policies, with any CRDs, params and saved schemas; - is standard input
    #[arg(value_name = "PATH", required_unless_present = "explain")]
    paths: Vec<PathBuf>,

    /// How to print the findings
    #[arg(short, long, value_enum, default_value_t = Format::Text, value_name = "FORMAT")]
    output: Format,

    #[command(flatten)]
    clock: Clock,

    /// Fail on warnings too
    #[arg(long)]
    strict: bool,

    /// Report what is true of most ordinary policies too, such as blocked clean-up
    #[arg(long)]
    pedantic: bool,

    /// Make the safe edits in the files, and report what is left
    #[arg(long, group = "fixing")]
    fix: bool,

    /// Print the edits as a diff, and change nothing; the exit status is 1 if there are any
    #[arg(long, group = "fixing", conflicts_with = "output")]
    diff: bool,

    /// With --fix or --diff, make the edits that change what a policy does too
    #[arg(long, requires = "fixing")]
    unsafe_fixes: bool,

    /// Turn a rule off; the annotation celadon.dev/lint-allow does so for one object
    #[arg(long, value_name = "RULE", value_delimiter = ',', value_parser = rule(), hide_possible_values = true)]
    allow: Vec<&'static Rule>,

    /// Describe a rule, with an example and its fix
    #[arg(long, value_name = "RULE", value_parser = rule(), conflicts_with = "paths")]
    explain: Option<&'static Rule>,

    #[command(flatten)]
    release: ReleaseFlags,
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
        let options = Options {
            emulation: self.release.emulation()?,
            paths: self.paths.clone(),
            allowed: self.allow.clone(),
            is_pedantic: self.pedantic,
            now: self.clock.now,
        };
        if self.diff {
            return self.preview(&options);
        }
        let report = if self.fix {
            self.save_fixes(&options)?
        } else {
            lint::run(input::stream_unchecked(&self.paths), &options)?
        };
        let mut stdout = io::BufWriter::new(anstream::stdout().lock());
        self.output.write(&report.findings, &mut stdout)?;
        stdout.flush()?;
        // A pipe from a command that failed gives no policies, and that must not look like success.
        let is_empty = report.policies == 0 && report.findings.is_empty();
        if is_empty {
            outcome::report(&[Diagnostic::warning("these paths hold no policy")]);
        }
        writeln!(io::stderr(), "{}", lint::summary(&report))?;
        if let Some(fixable) = lint::fixable(&report).filter(|_| self.output == Format::Text) {
            writeln!(io::stderr(), "{fixable}")?;
        }
        let failing = if self.strict { Severity::Warning } else { Severity::Error };
        let is_clean = report.findings.iter().all(|finding| finding.severity < failing);
        Ok(Outcome::passed_if(is_clean && !(self.strict && is_empty)))
    }

    /// The files that change, what is still found, and the number of fixes.
    fn fixed(&self, options: &Options) -> Result<(Vec<File>, Report, usize), Failure> {
        let read = |path: PathBuf| match path == Path::new("-") || !path.is_file() {
            true => Err(Diagnostic::error(format!("{} is not a file, so it cannot be fixed", path.display()))),
            false => File::read(path),
        };
        let mut files: Vec<_> = input::files(&self.paths)?.into_iter().map(read).collect::<Result<_, _>>()?;
        let (report, count) =
            lint::fix(&mut files, options, if self.unsafe_fixes { Safety::Unsafe } else { Safety::Safe })?;
        files.retain(|file| file.text != file.original);
        Ok((files, report, count))
    }

    fn save_fixes(&self, options: &Options) -> Result<Report, Failure> {
        let (files, report, count) = self.fixed(options)?;
        for file in &files {
            write_atomically(&file.path, file.bytes()).map_err(|error| cannot_write(&file.path, &error))?;
        }
        writeln!(io::stderr(), "made {}", in_files(count, &files))?;
        Ok(report)
    }

    fn preview(&self, options: &Options) -> Result<Outcome, Failure> {
        let (files, report, count) = self.fixed(options)?;
        let mut stdout = anstream::stdout().lock();
        for file in &files {
            let name = file.path.to_string_lossy();
            stdout.write_all(yaml::diff_text((&name, &file.original), (&name, &file.text)).as_bytes())?;
        }
        writeln!(io::stderr(), "would make {}, leaving {}", in_files(count, &files), lint::summary(&report))?;
        if let Some(fixable) = lint::fixable(&report) {
            writeln!(io::stderr(), "{fixable}")?;
        }
        Ok(Outcome::passed_if(files.is_empty()))
    }
}

fn in_files(fixes: usize, files: &[File]) -> String {
    format!("{} in {}", counted(fixes, "fix", "fixes"), counted(files.len(), "file", "files"))
}
