//! Errors and warnings that point at a file, a line and a column.

mod abridged;
mod fix;
mod lines;
mod render;
mod source;

use std::fmt;

pub use abridged::Abridged;
pub use fix::{Edit, Fix, Safety};
pub use lines::{BYTE_ORDER_MARK, OneLine, line_breaks};
pub use source::{Location, Place, Source, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    Warning,
    Error,
}

impl Severity {
    pub fn name(self) -> &'static str {
        match self {
            Self::Warning => "warning",
            Self::Error => "error",
        }
    }
}

/// One thing that is wrong with the user's input.
///
/// It displays as one line that quotes no source, which suits logs; [`render`](Self::render) suits people.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    pub severity: Severity,
    /// The lint rule that this falls under, if one does.
    pub rule: Option<&'static str>,
    pub message: String,
    pub location: Option<Location>,
    /// Why it matters.
    pub note: Option<Box<str>>,
    /// How to fix it.
    pub help: Option<Box<str>>,
    pub fix: Option<Box<Fix>>,
}

impl Diagnostic {
    pub fn error(message: impl Into<String>) -> Self {
        Self {
            severity: Severity::Error,
            rule: None,
            message: message.into(),
            location: None,
            note: None,
            help: None,
            fix: None,
        }
    }

    pub fn warning(message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(message) }
    }

    pub fn at(self, location: Location) -> Self {
        Self { location: Some(location), ..self }
    }

    pub fn with_rule(self, rule: &'static str) -> Self {
        Self { rule: Some(rule), ..self }
    }

    pub fn with_note(self, note: impl Into<Box<str>>) -> Self {
        Self { note: Some(note.into()), ..self }
    }

    pub fn with_help(self, help: impl Into<Box<str>>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    /// `edits` are none if the text cannot be edited in place.
    pub fn with_fix(self, safety: Safety, edits: Option<Vec<Edit>>) -> Self {
        Self { fix: edits.map(|edits| Box::new(Fix { safety, edits })), ..self }
    }

    /// Adds "did you mean" if one of `known` is close to `name`.
    pub fn suggesting<'a>(self, name: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        match nearest(name, known) {
            Some(near) => self.with_help(format!("did you mean `{near}`?")),
            None => self,
        }
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.location {
            Some(location) => write!(f, "{location}: {}", OneLine(&self.message)),
            None => OneLine(&self.message).fmt(f),
        }
    }
}

impl std::error::Error for Diagnostic {}

/// The known name that `name` is most likely a misspelling of.
pub fn nearest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let tolerance = (name.len() / 3).clamp(1, 4);
    let name = name.to_lowercase();
    known
        .into_iter()
        .filter(|candidate| candidate.len().abs_diff(name.len()) <= tolerance && candidate.len() <= 256)
        .map(|candidate| (strsim::osa_distance(&name, &candidate.to_lowercase()), candidate))
        .filter(|&(distance, _)| distance <= tolerance)
        .min()
        .map(|(_, candidate)| candidate)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn suggests_only_close_names() {
        let known = ["containers", "initContainers", "volumes"];
        assert_eq!(nearest("contianers", known), Some("containers"));
        assert_eq!(nearest("initcontainers", known), Some("initContainers"));
        assert_eq!(nearest("image", known), None);
    }
}
