//! What a case expects of a decision.

use std::collections::BTreeMap;

use super::assertion::Assertion;
use super::fixtures::Fixtures;
use super::snapshot::Snapshot;
use crate::document::diagnostic::{Diagnostic, Location};
use crate::document::yaml::{Field, Fields, Text};

const ADMISSION_OUTCOMES: [&str; 5] = ["mutated", "unchanged", "denied", "not-matched", "error"];
const ACCESS_OUTCOMES: [&str; 3] = ["allow", "deny", "no-opinion"];

pub struct Expectation {
    pub outcome: Text,
    /// The outcome if the shadow policies were enforced too.
    pub shadow: Option<Text>,
    /// The names of the exceptions that hold.
    pub excepted: Option<(Vec<String>, Location)>,
    message: Option<Text>,
    warnings: Option<(Vec<String>, Location)>,
    audit_annotations: Vec<(String, Text)>,
    pub is_idempotent: bool,
    /// Whether the API server would store the result, if the case says.
    pub valid: Option<(bool, Location)>,
    pub snapshot: Option<Snapshot>,
    pub assertions: Vec<Assertion>,
}

impl Expectation {
    pub fn for_access(expect: &Field<'_>) -> Option<Self> {
        Self::common(&expect.fields(&["outcome", "shadow", "message"]), &ACCESS_OUTCOMES)
    }

    pub fn for_admission(expect: &Field<'_>, files: &Fixtures<'_>) -> Option<Self> {
        let fields = expect.fields(&[
            "outcome",
            "shadow",
            "excepted",
            "message",
            "warnings",
            "auditAnnotations",
            "idempotent",
            "valid",
            "snapshot",
            "assert",
        ]);
        let (warnings, annotations) = (fields.get("warnings"), fields.get("auditAnnotations").entries());
        let annotation = |(key, value): (&str, Field<'_>)| Some((key.to_owned(), value.required().text()?));
        Some(Self {
            warnings: warnings.is_present().then(|| (warnings.strings(), warnings.location())),
            audit_annotations: annotations.into_iter().filter_map(annotation).collect(),
            excepted: fields
                .get("excepted")
                .is_present()
                .then(|| (fields.get("excepted").strings(), fields.get("excepted").location())),
            is_idempotent: fields.get("idempotent").bool().unwrap_or(true),
            valid: fields.get("valid").bool().map(|valid| (valid, fields.get("valid").location())),
            snapshot: Snapshot::read(&fields.get("snapshot"), files),
            assertions: fields.get("assert").items().iter().filter_map(Assertion::read).collect(),
            ..Self::common(&fields, &ADMISSION_OUTCOMES)?
        })
    }

    fn common(fields: &Fields<'_>, outcomes: &[&str]) -> Option<Self> {
        let (outcome, message) = (fields.get("outcome").required(), fields.get("message").text());
        let (choices, shadow) = (outcomes.iter().map(|&name| (name, ())).collect::<Vec<_>>(), fields.get("shadow"));
        let shadow = shadow.choice(&choices).and_then(|()| shadow.text());
        outcome.choice(&choices)?;
        let (warnings, audit_annotations, snapshot, assertions) = Default::default();
        Some(Self {
            outcome: outcome.text()?,
            shadow,
            excepted: None,
            message,
            warnings,
            audit_annotations,
            is_idempotent: true,
            valid: None,
            snapshot,
            assertions,
        })
    }

    /// `messages` are what the policies said: a denial, errors, or the reason for an access decision.
    pub fn check_outcome(&self, outcome: &str, messages: &[&str]) -> Option<Diagnostic> {
        let fault = if self.outcome.as_str() != outcome {
            Diagnostic::error(format!("expected the outcome {}, got {outcome}", self.outcome))
                .at(self.outcome.location.clone())
        } else {
            let part =
                self.message.as_ref().filter(|part| !messages.iter().any(|said| said.contains(part.trim_end())))?;
            Diagnostic::error(format!("no message holds {:?}", part.as_str())).at(part.location.clone())
        };
        Some(with_lines(fault, messages))
    }

    /// Each warning must hold one of the expected parts, and each part must be in one.
    pub fn check_warnings(&self, warnings: &[String]) -> Option<Diagnostic> {
        let (parts, location) = self.warnings.as_ref()?;
        let missing = parts.iter().find(|part| !warnings.iter().any(|warning| warning.contains(*part)));
        let extra = warnings.iter().find(|warning| !parts.iter().any(|part| warning.contains(part)));
        let message = match (missing, extra) {
            (Some(part), _) => format!("no warning holds {part:?}"),
            (None, Some(_)) => "a warning was not expected".to_owned(),
            (None, None) => return None,
        };
        Some(with_lines(Diagnostic::error(message).at(location.clone()), warnings))
    }

    pub fn check_annotations(&self, published: &BTreeMap<String, String>) -> impl Iterator<Item = Diagnostic> {
        self.audit_annotations.iter().filter_map(|(key, want)| {
            let fault = match published.get(key) {
                Some(got) if got == want.as_str() => return None,
                Some(got) => Diagnostic::error(format!("the audit annotation {key:?} is {got:?}")),
                None => {
                    let keys: Vec<_> = published.keys().collect();
                    Diagnostic::error(format!("there is no audit annotation {key:?}"))
                        .with_note(format!("there are {keys:?}"))
                }
            };
            Some(fault.at(want.location.clone()))
        })
    }
}

fn with_lines(fault: Diagnostic, lines: &[impl AsRef<str>]) -> Diagnostic {
    let note = lines.iter().map(AsRef::as_ref).collect::<Vec<_>>().join("; ");
    if note.is_empty() { fault } else { fault.with_note(note) }
}
