//! Finds the mistakes in policies without running them.
//!
//! [`flow`] works out what each admission policy's expressions do to the kinds that it matches, and [`trial`] runs
//! its mutations on objects made to fit. Each file of [`rules`] turns that, or the policies themselves, into findings,
//! and holds its own entry in the reference.

mod fix;
mod flow;
mod output;
mod reference;
mod requests;
mod rule;
mod rules;
mod subject;
mod suppression;
#[cfg(test)]
mod testing;
#[cfg(test)]
mod tests;
mod trial;

use std::collections::HashSet;
use std::path::PathBuf;

pub use fix::{File, fix};
pub use output::{Format, Report, fixable, summary};
pub use reference::explain;
pub use rule::Rule;
pub use rules::RULES;
use subject::Subject;
use suppression::Allowances;
pub use trial::sample;

use crate::apiserver::Bundle;
use crate::document::diagnostic::Diagnostic;
use crate::document::input::Object;
use crate::kubernetes::release::{Emulation, Release};

#[derive(Default)]
pub struct Options {
    /// The API server that the policies are for. If it states no release, any since 1.32 will do.
    pub emulation: Emulation,
    /// What was given, for the rule that looks at whole folders.
    pub paths: Vec<PathBuf>,
    pub allowed: Vec<&'static Rule>,
    pub now: Option<jiff::Timestamp>,
    /// Whether to report what is true of most ordinary policies too.
    pub is_pedantic: bool,
}

/// Lints what [`stream_unchecked`](crate::document::input::stream_unchecked) gave. It fails only on files that cannot be read.
pub fn run(
    input: impl IntoIterator<Item = Result<Object, Diagnostic>>,
    options: &Options,
) -> Result<Report, Vec<Diagnostic>> {
    let input: Vec<_> = input.into_iter().collect();
    let objects: Vec<&Object> = input.iter().flatten().collect();
    // What a stated release lacks is for `version-skew` to report, which can be allowed.
    let emulation =
        options.emulation.stated().map_or(options.emulation, |_| options.emulation.tolerating(Release::NEWEST));
    let (bundle, errors) = Bundle::with_errors(input.iter().cloned(), emulation);
    let (mut refusals, unreadable): (Vec<_>, Vec<_>) = errors.into_iter().partition(|error| error.location.is_some());
    if !unreadable.is_empty() {
        return Err(unreadable);
    }
    for object in &objects {
        refusals.extend(object.notes.iter().filter(|note| note.is_fatal()).map(|note| note.diagnostic(&object.source)));
    }
    let subject = Subject::new(&bundle, &objects, objects.len() == input.len(), options);
    let (allowances, misspelt) = Allowances::read(&objects, &options.allowed);
    let found = RULES
        .iter()
        .filter(|rule| options.is_pedantic || !rule.is_pedantic())
        .flat_map(|rule| (rule.check)(&subject))
        .filter(|finding| !allowances.cover(finding));
    let mut findings: Vec<_> = refusals.into_iter().chain(misspelt).chain(found).map(rules::complete).collect();
    findings.sort_by_cached_key(|finding| finding.location.as_ref().map(|at| (at.file().to_owned(), at.start())));
    let mut seen = HashSet::new();
    findings.retain(|finding| seen.insert((finding.rule, finding.to_string())));
    Ok(Report { findings, policies: bundle.admission.policies().len() + bundle.authorization.len() })
}
