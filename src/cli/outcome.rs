//! How a command ends, and the exit status of each ending.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use super::release_flags::ReleaseFlags;
use crate::apiserver::Bundle;
use crate::document::diagnostic::Diagnostic;

/// The verdict of a command that ran to its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Success,
    /// A denial, a lint error or a failed test.
    Negative,
}

impl Outcome {
    pub fn passed_if(passed: bool) -> Self {
        if passed { Self::Success } else { Self::Negative }
    }
}

/// Why a command could not do its job.
#[derive(Debug)]
pub enum Failure {
    Input(Vec<Diagnostic>),
    Output(io::Error),
}

impl Failure {
    pub fn message(text: impl Display) -> Self {
        Diagnostic::error(text.to_string()).into()
    }
}

impl From<Diagnostic> for Failure {
    fn from(diagnostic: Diagnostic) -> Self {
        Self::Input(vec![diagnostic])
    }
}

impl From<Vec<Diagnostic>> for Failure {
    fn from(diagnostics: Vec<Diagnostic>) -> Self {
        Self::Input(diagnostics)
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Output(error)
    }
}

/// Prints diagnostics to standard error, in colour if it is a terminal.
pub fn report(diagnostics: &[Diagnostic]) {
    let mut stderr = anstream::stderr().lock();
    for diagnostic in diagnostics {
        // Nothing is left to report a closed stream to.
        let _ = writeln!(stderr, "{}\n", diagnostic.render());
    }
}

/// Loads what `--policies` names, and warns of whatever in it will not run.
pub fn load_bundle(paths: &[impl AsRef<Path>], release: &ReleaseFlags) -> Result<Bundle, Failure> {
    let bundle = Bundle::load(paths, release.emulation()?)?;
    report(&bundle.notices);
    Ok(bundle)
}

pub fn finish(result: Result<Outcome, Failure>) -> ExitCode {
    match result {
        Ok(Outcome::Success) => return ExitCode::SUCCESS,
        Ok(Outcome::Negative) => return ExitCode::from(1),
        Err(Failure::Input(diagnostics)) => report(&diagnostics),
        // The reader, such as `head`, has seen enough. The verdict is unknown, so this is no success.
        Err(Failure::Output(error)) if error.kind() == io::ErrorKind::BrokenPipe => {}
        Err(Failure::Output(error)) => report(&[Diagnostic::error(format!("cannot write the output: {error}"))]),
    }
    ExitCode::from(2)
}
