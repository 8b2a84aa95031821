//! What a rule is made of.

use super::Subject;
use super::flow::Fault;
use crate::document::diagnostic::{Diagnostic, Location, Severity};

pub struct Rule {
    pub name: &'static str,
    /// An error is certain to bite, and a warning may.
    pub(super) level: Severity,
    /// What it fires on. The first sentence stands alone, as a summary.
    pub(super) what: &'static str,
    pub(super) why: &'static str,
    pub(super) fix: &'static str,
    /// YAML on which it fires: whole objects, or else part of the `spec` of a bound policy on CREATE of Pods.
    pub(super) example: &'static str,
    /// The example, put right.
    pub(super) corrected: &'static str,
    pub(super) check: fn(&Subject<'_>) -> Vec<Diagnostic>,
}

impl Rule {
    pub(super) fn at(&self, location: Location, message: impl Into<String>) -> Diagnostic {
        Diagnostic { severity: self.level, ..Diagnostic::error(message).with_rule(self.name).at(location) }
    }

    /// A fault that is not certain is a warning, whatever the rule's level.
    pub(super) fn of_fault(&self, fault: &Fault<'_>, message: impl Into<String>) -> Diagnostic {
        let severity = if fault.is_certain { self.level } else { Severity::Warning };
        Diagnostic { severity, ..self.at(fault.spot.location(), message) }
    }

    pub(super) fn summary(&self) -> &'static str {
        self.what.split_inclusive(". ").next().unwrap_or_default().trim_end()
    }
}

/// The check of a rule whose findings all come from loading.
pub(super) fn found_by_loading(_: &Subject<'_>) -> Vec<Diagnostic> {
    Vec::new()
}
