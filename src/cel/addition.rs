//! What CEL has only from some release of Kubernetes on.

use std::ops::Range;

use super::issue::{Issue, IssueKind};
use crate::kubernetes::release::Release;

/// cel-go v0.28 turned them on for everyone, so they did not wait a release as functions do.
const BACKTICKS_SINCE: Release = Release(37);

/// The first release whose `--min-compatibility-version` lets a new policy use the release's own newest functions.
const OPT_IN_SINCE: Release = Release(35);

/// One use of a function, a macro or syntax.
#[derive(Clone, Debug)]
pub struct Addition {
    /// None for backticks.
    function: Option<String>,
    /// The first release that accepts it in a new policy, as it comes.
    pub since: Release,
    pub range: Range<usize>,
    caret: usize,
}

impl Addition {
    pub(super) fn function(name: &str, since: Release, range: Range<usize>, caret: usize) -> Self {
        Self { function: Some(name.to_owned()), since, range, caret }
    }

    pub(super) fn backticks(range: Range<usize>) -> Self {
        Self { function: None, since: BACKTICKS_SINCE, caret: range.start, range }
    }

    /// The first release that can be made to accept it. A release runs the functions of the next already, so that it
    /// can be rolled back to.
    pub fn earliest(&self) -> Release {
        let before = Release(self.since.0.saturating_sub(1));
        if self.function.is_some() && before >= OPT_IN_SINCE { before } else { self.since }
    }

    /// Why a release would refuse a new policy with it, if it would.
    pub fn objection(&self, release: Release) -> Option<String> {
        let what = self.function.as_ref().map_or("a field name in backticks".to_owned(), |name| format!("`{name}`"));
        let needs = format!("{what} needs Kubernetes {}", self.since);
        (release < self.since).then(|| match release < self.earliest() {
            true => format!("{needs}, not {release}"),
            false => format!("{needs}, or {release} with --min-compatibility-version={release}"),
        })
    }

    /// As a release without it refuses it.
    pub(super) fn issue(&self) -> Issue {
        let name = self.function.as_ref().and_then(|function| function.split(' ').next());
        let message = name.map_or("unsupported syntax: '`'".to_owned(), super::check::undeclared);
        Issue { kind: IssueKind::Later(self.earliest()), range: self.range.clone(), caret: Some(self.caret), message }
    }
}
