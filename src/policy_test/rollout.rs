//! Holds what shadow bindings would do, and what exceptions let pass, to a case's expectations.

use std::collections::BTreeSet;

use super::Findings;
use super::expect::Expectation;
use crate::document::diagnostic::Diagnostic;
use crate::engine::admission::{Entry, Ruling};

/// What the case says nothing about is a warning. `outcome` is that of the enforced bindings.
pub fn check(expect: &Expectation, entries: &[Entry], outcome: &str, has_shadow_run: bool, findings: &mut Findings) {
    let shadow = || entries.iter().filter(|entry| entry.is_shadow && entry.ruling != Ruling::Excepted);
    let said = shadow().map(|entry| format!("the shadow binding {} {}", entry.binding, entry.in_shadow()));
    let would = |ruling| shadow().any(|entry| entry.ruling == ruling);
    let unshadowed = match outcome {
        _ if outcome == "error" || shadow().any(|entry| entry.has_failed) => "error",
        _ if outcome == "denied" || would(Ruling::Denied) => "denied",
        _ if would(Ruling::Mutated) => "mutated",
        "not-matched" if has_shadow_run => "unchanged",
        _ => outcome,
    };
    match &expect.shadow {
        None => {
            findings.warnings.extend(said.map(|text| Diagnostic::warning(text).at(expect.outcome.location.clone())))
        }
        Some(wanted) if wanted.as_str() != unshadowed => {
            let message = format!("expected the outcome {wanted} with shadow policies enforced, got {unshadowed}");
            findings.faults.push(Diagnostic::error(message).at(wanted.location.clone()));
        }
        Some(_) => {}
    }
    let held: BTreeSet<_> = entries.iter().filter_map(|entry| entry.exception.as_ref()).collect();
    if let Some((wanted, location)) = expect.excepted.as_ref().filter(|(wanted, _)| BTreeSet::from_iter(wanted) != held)
    {
        let message = format!("expected the exceptions {wanted:?} to hold, got {:?}", Vec::from_iter(held));
        findings.faults.push(Diagnostic::error(message).at(location.clone()));
    }
}
