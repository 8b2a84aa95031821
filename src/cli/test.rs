//! `celadon test`: runs PolicyTests, and reports results and coverage.

use std::collections::HashSet;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anstyle::{AnsiColor, Style};

use super::outcome::report;
use super::release_flags::ReleaseFlags;
use super::request_flags::Clock;
use super::{Failure, Outcome};
use crate::apiserver::Bundle;
use crate::document::diagnostic::{Diagnostic, OneLine};
use crate::kubernetes::release::Release;
use crate::policy_test::{self, CaseResult, Coverage, Found, Options, Runner, SuiteResult, junit};

const EXAMPLES: &str = "\
Examples:
  celadon test policies/
  celadon test policies/ --filter sidecar/ --update
  celadon test policies/ --junit junit.xml --fail-under 100

The exit status is 1 if a case fails, none runs or coverage is too low, and 2 if a test cannot be loaded.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Test {
    /// PolicyTest files, or folders to search for them
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// Run only the cases whose name, as in test/case, holds this text
    #[arg(long, visible_alias = "run", value_name = "TEXT")]
    filter: Option<String>,
    /// Write the snapshots that are missing or differ
    #[arg(long)]
    update: bool,
    /// Run a default cluster's own admission plugins too, in the cases that do not say
    #[arg(long)]
    default_plugins: bool,
    #[command(flatten)]
    clock: Clock,

    /// Write the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Print a table of what the cases reached, and what they did not
    #[arg(long, help_heading = "Coverage")]
    coverage: bool,
    /// Write coverage as an LCOV tracefile
    #[arg(long, value_name = "FILE", help_heading = "Coverage")]
    lcov: Option<PathBuf>,
    /// Fail if coverage is below this; implies --coverage
    #[arg(long, value_name = "PERCENT", value_parser = percent, help_heading = "Coverage")]
    fail_under: Option<f64>,

    #[command(flatten)]
    release: ReleaseFlags,
}

fn percent(text: &str) -> Result<f64, &'static str> {
    let number = text.strip_suffix('%').unwrap_or(text).parse().ok();
    number.filter(|number| (0.0..=100.0).contains(number)).ok_or("expected a number from 0 to 100")
}

impl Test {
    pub fn run(self) -> Result<Outcome, Failure> {
        let emulation = self.release.emulation()?;
        let Found { tests, policies, mut errors } = policy_test::discover(&self.paths)?;
        let filter = self.filter.clone().unwrap_or_default();
        let mut runner = Runner::new(Options {
            filter,
            update_snapshots: self.update,
            default_plugins: self.default_plugins,
            now: self.clock.now,
            emulation,
        });
        let mut out = anstream::stdout().lock();
        let mut results = Vec::new();
        let loaded: Vec<_> = tests.iter().map(|test| runner.load(test)).collect();
        for test in loaded {
            let result = runner.run(test);
            result.cases.iter().try_for_each(|case| print_case(&mut out, &result, case))?;
            results.push(result);
        }
        // A snapshot that does not parse is its case's to report, or to rewrite.
        errors.retain(|error| !error.location.as_ref().is_some_and(|at| runner.has_snapshot(Path::new(at.file()))));
        if let Some(path) = &self.junit {
            save(path, &junit::report(&results, &errors).map_err(Failure::message)?)?;
        }
        errors.extend(results.iter().flat_map(|result| result.errors.clone()));
        let cases: Vec<_> = results.iter().flat_map(|result| &result.cases).collect();
        let failed = cases.iter().filter(|case| !case.passed()).count();
        if !cases.is_empty() {
            let unloaded = if errors.is_empty() { "" } else { "; some tests could not be loaded" };
            writeln!(out, "\n{} passed, {failed} failed{unloaded}", cases.len() - failed)?;
        }
        if !errors.is_empty() {
            // Several tests may share a broken file.
            let mut seen = HashSet::new();
            errors.retain(|error| seen.insert(error.to_string()));
            return Err(errors.into());
        }
        if cases.is_empty() {
            report(&[Diagnostic::error(if tests.is_empty() {
                "no PolicyTest was found"
            } else {
                "no case matches the filter"
            })]);
            return Ok(Outcome::Negative);
        }
        if self.coverage || self.lcov.is_some() || self.fail_under.is_some() {
            // A policy that no test loads counts too. Each is loaded alone, since names may repeat across folders.
            let any_cel = emulation.tolerating(Release::NEWEST);
            policies
                .into_iter()
                .for_each(|policy| runner.coverage.include(&Bundle::with_errors([Ok(policy)], any_cel).0));
        }
        let is_covered = self.report_coverage(&mut out, &runner.coverage)?;
        Ok(Outcome::passed_if(failed == 0 && is_covered))
    }

    /// Whether there is enough.
    fn report_coverage(&self, out: &mut impl Write, coverage: &Coverage) -> Result<bool, Failure> {
        if self.coverage || self.fail_under.is_some() {
            write!(out, "\n{}", coverage.table())?;
        }
        if let Some(path) = &self.lcov {
            save(path, &coverage.lcov())?;
        }
        let percent = coverage.percent();
        let Some(wanted) = self.fail_under.filter(|&wanted| percent < wanted) else { return Ok(true) };
        report(&[Diagnostic::error(format!("coverage is {percent:.1}%, under the {wanted}% that is required"))]);
        Ok(false)
    }
}

fn print_case(out: &mut impl Write, suite: &SuiteResult, case: &CaseResult) -> io::Result<()> {
    let (word, colour) = if case.passed() { ("ok  ", AnsiColor::Green) } else { ("FAIL", AnsiColor::Red) };
    let style = Style::new().bold().fg_color(Some(colour.into()));
    let updated = case.findings.updated.as_ref().map(|file| format!(" (wrote {file})")).unwrap_or_default();
    writeln!(out, "{style}{word}{style:#} {}", OneLine(format!("{}/{}{updated}", suite.name, case.name)))?;
    report(&case.findings.warnings);
    let parts = case.findings.faults.iter().map(Diagnostic::render).chain(case.findings.details.iter().cloned());
    for part in parts.filter(|part| !part.is_empty()) {
        part.lines().try_for_each(|line| writeln!(out, "     {line}"))?;
        writeln!(out)?;
    }
    Ok(())
}

fn save(path: &Path, text: &str) -> Result<(), Failure> {
    let written = path.parent().map_or(Ok(()), std::fs::create_dir_all).and_then(|()| std::fs::write(path, text));
    written.map_err(|error| Failure::message(format_args!("cannot write {}: {error}", path.display())))
}
