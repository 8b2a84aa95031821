//! What can go wrong in loading policies, and in reading a request.

use std::fmt;
use std::ops::Range;

use crate::document::diagnostic::{Diagnostic, OneLine};
use crate::engine::load::Rejection;

/// Why a [`PolicySet`](super::PolicySet) did not load. It displays as one line for each problem.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{}", .problems.iter().map(Problem::to_string).collect::<Vec<_>>().join("\n"))]
pub struct LoadError {
    problems: Vec<Problem>,
}

impl LoadError {
    pub(super) fn new(rejections: &[Rejection]) -> Self {
        let problems = rejections.iter().flat_map(|rejection| {
            let policy = rejection.policy.as_ref().map(|(kind, name)| format!("{kind}/{name}"));
            rejection.errors.iter().map(move |error| Problem::new(error, policy.clone()))
        });
        Self { problems: problems.collect() }
    }

    /// Every problem, not only the first.
    pub fn problems(&self) -> &[Problem] {
        &self.problems
    }
}

/// An error or a notice about what was loaded. It displays as `file:line:column: message`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Problem {
    /// What is wrong.
    pub message: String,
    /// How to fix it.
    pub help: Option<String>,
    /// The lint rule that it falls under, such as `cel-compile` or `foreign-policy`.
    pub rule: Option<&'static str>,
    /// For an error in a policy or a binding, its `Kind/name`.
    pub policy: Option<String>,
    /// The path of the file, or the name of the source.
    pub file: Option<String>,
    /// The line and the column. Both count from 1, and columns count characters.
    pub position: Option<(usize, usize)>,
    /// The bytes at fault in the file as it was saved. For UTF-16, they are those of its text in UTF-8.
    pub range: Option<Range<usize>>,
}

impl Problem {
    pub(super) fn new(diagnostic: &Diagnostic, policy: Option<String>) -> Self {
        let at = diagnostic.location.as_ref();
        Self {
            message: diagnostic.message.clone(),
            help: diagnostic.help.as_deref().map(str::to_owned),
            rule: diagnostic.rule,
            policy,
            file: at.map(|at| at.file().to_owned()),
            position: at.map(|at| at.start()),
            range: at.map(|at| at.source.place(at.span.start).offset..at.source.place(at.span.end).offset),
        }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let (Some(file), Some((line, column))) = (&self.file, self.position) {
            write!(f, "{}:{line}:{column}: ", OneLine(file))?;
        }
        OneLine(&self.message).fmt(f)
    }
}

/// Why a request got no decision, which usually means that it is malformed. Treat it as a refusal.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{}", OneLine(.0))]
pub struct ReviewError(String);

impl ReviewError {
    pub(super) fn new(cause: impl fmt::Display) -> Self {
        Self(cause.to_string())
    }
}
