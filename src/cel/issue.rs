//! Why an expression does not compile, in the API server's words.
//!
//! Follows `common/errors.go` in cel-go v0.26.0, which Kubernetes v1.34 uses.

use std::fmt::{self, Write};
use std::ops::Range;

use super::types::Type;
use crate::kubernetes::release::Release;

/// The API server reports no more issues than this for one expression.
const MAX_ISSUES: usize = 100;
/// Nor does it quote a line longer than this.
const MAX_QUOTED_BYTES: usize = 16_384;

#[derive(Clone, Debug, PartialEq)]
pub enum IssueKind {
    Syntax,
    /// Too long, too deep, or with types too large to check.
    Limit,
    /// A variable or type that is not in scope.
    UndeclaredName(String),
    UndeclaredFunction(String),
    /// A function, a macro or syntax that can be had from this release on.
    Later(Release),
    NoMatchingOverload,
    /// A field, read or set, that the named type does not have.
    UnknownField {
        owner: String,
        field: String,
    },
    /// A value that does not fit the field it is given to.
    FieldType {
        expected: Type,
        found: Type,
    },
    /// A list or map literal whose items differ in type.
    MixedLiteral,
    /// Any other misuse of a type.
    TypeMismatch,
    /// A constant that can only fail: a bad regex, duration, timestamp, format string or conversion.
    InvalidConstant,
    /// The expression is sound, but of the wrong type for its place.
    ResultType,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Issue {
    pub kind: IssueKind,
    /// The bytes of the expression that are at fault.
    pub range: Range<usize>,
    /// The byte that the API server's caret points at, if it draws one.
    pub caret: Option<usize>,
    pub message: String,
}

impl Issue {
    /// How to have what the release lacks.
    pub fn release_hint(&self) -> Option<String> {
        let IssueKind::Later(release) = self.kind else { return None };
        Some(format!("this needs Kubernetes {release}; if the cluster has that, say so with --kube-version {release}"))
    }

    /// An issue for which the API server gives no position.
    pub(super) fn unplaced(kind: IssueKind, range: Range<usize>, message: impl Into<String>) -> Self {
        Self { kind, range, caret: None, message: message.into() }
    }

    fn quote(&self, source: &str, out: &mut String) -> fmt::Result {
        let Some(before) = self.caret.and_then(|caret| source.get(..caret)) else {
            return write!(out, "ERROR: <input>:-1:0: {}", self.message);
        };
        let start = before.rfind('\n').map_or(0, |newline| newline + 1);
        let line = source[start..].split('\n').next().unwrap_or_default();
        let column = before[start..].chars().count();
        write!(out, "ERROR: <input>:{}:{}: {}", before.matches('\n').count() + 1, column + 1, self.message)?;
        if line.len() > MAX_QUOTED_BYTES || source.is_empty() {
            return Ok(());
        }
        let dots: String = line.chars().take(column).map(|c| if c.is_ascii() { '.' } else { '．' }).collect();
        let caret = if line.chars().nth(column).is_none_or(|c| c.is_ascii()) { '^' } else { '＾' };
        write!(out, "\n | {}\n | {dots}{caret}", line.replace('\t', " "))
    }
}

/// One or more issues. It displays as the API server's whole message, with its quoted lines.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct CompileError {
    issues: Vec<Issue>,
    message: String,
}

impl CompileError {
    pub(super) fn from_issues(source: &str, mut issues: Vec<Issue>) -> Self {
        let hidden = issues.len().saturating_sub(MAX_ISSUES);
        issues.truncate(MAX_ISSUES);
        issues.sort_by_key(|issue| issue.caret);
        let mut message = String::from("compilation failed: ");
        for (index, issue) in issues.iter().enumerate() {
            if index > 0 {
                message.push('\n');
            }
            // Writing to a string cannot fail.
            let _ = issue.quote(source, &mut message);
        }
        if hidden > 0 {
            message.push_str(&format!("\n{hidden} more errors were truncated"));
        }
        Self { issues, message }
    }

    pub(super) fn from_issue(prefix: &str, issue: Issue) -> Self {
        Self { message: format!("{prefix}{}", issue.message), issues: vec![issue] }
    }

    /// The issues in source order; there is at least one.
    pub fn issues(&self) -> &[Issue] {
        &self.issues
    }
}
