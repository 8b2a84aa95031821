//! A file of the findings that a team knows about, so that only others fail a run.

use std::collections::BTreeMap;
use std::fmt;
use std::io::{self, Write};
use std::path::Path;

use serde::Serialize;

use super::finding::{Finding, FindingResult};
use crate::document::diagnostic::Diagnostic;
use crate::document::value::{Arena, Value};
use crate::document::yaml::{self, Decoder, Field};
use crate::document::{file, input};

const API_VERSION: &str = "celadon.dev/v1alpha1";
const KIND: &str = "Baseline";
const HEADER: &str = "# Findings that `celadon check --baseline` lets pass. `--update-baseline` rewrites this file.\n";

/// A finding without its place, which moves with every edit. Entries sort by object, and then by policy.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Entry {
    /// Such as `Deployment.apps shop/web`.
    object: String,
    /// Empty if the API server says it of its own accord.
    policy: String,
    result: FindingResult,
    message: String,
}

impl Entry {
    fn of(finding: &Finding) -> Self {
        let mut object = finding.object.clone();
        object.kind = object.group_kind();
        let policy = finding.policy.clone().unwrap_or_default();
        Self { object: object.to_string(), policy, result: finding.result, message: finding.message.clone() }
    }

    fn read(entry: &Field<'_>) -> Option<Self> {
        let fields = entry.fields(&["object", "policy", "result", "message"]);
        let text = |key| fields.get(key).required().str().map(str::to_owned);
        let result = fields.get("result").required().choice(&FindingResult::ALL.map(|result| (result.name(), result)));
        let policy = fields.get("policy").str().unwrap_or_default().to_owned();
        Some(Self { object: text("object")?, policy, result: result?, message: text("message")? })
    }
}

impl fmt::Display for Entry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let by = if self.policy.is_empty() { "" } else { " by " };
        write!(f, "{}, {}{by}{}: {}", self.object, self.result.name(), self.policy, self.message)
    }
}

/// Each entry excuses one finding, so a second copy of a known mistake is new.
#[derive(Default)]
pub struct Baseline(BTreeMap<Entry, usize>);

#[derive(Debug, Default, Serialize)]
pub struct BaselineSummary {
    /// The findings that it excused.
    pub known: usize,
    /// The entries that excused none.
    pub stale: Vec<Entry>,
}

impl Baseline {
    pub fn of(findings: &[Finding]) -> Self {
        findings.iter().filter(|finding| finding.result.is_violation()).map(Entry::of).collect()
    }

    pub fn read(path: &Path) -> Result<Self, Vec<Diagnostic>> {
        if !path.exists() {
            let error = Diagnostic::error(format!("the baseline {} does not exist", path.display()));
            return Err(vec![error.with_help("--update-baseline writes it")]);
        }
        let mut entries = Vec::new();
        for document in input::documents(path) {
            let document = document.map_err(|error| vec![error])?;
            let decoder = Decoder::new(&document.source);
            let root = decoder.root(&document.node).fields(&["apiVersion", "kind", "findings"]);
            root.get("apiVersion").required().choice(&[(API_VERSION, ())]);
            root.get("kind").required().choice(&[(KIND, ())]);
            entries.extend(root.get("findings").items().iter().filter_map(Entry::read));
            let errors = decoder.finish();
            if !errors.is_empty() {
                return Err(errors);
            }
        }
        Ok(entries.into_iter().collect())
    }

    pub fn write(&self, path: &Path) -> io::Result<()> {
        let mut text = Vec::new();
        write!(text, "{HEADER}apiVersion: {API_VERSION}\nkind: {KIND}\nfindings:")?;
        writeln!(text, "{}", if self.0.is_empty() { " []" } else { "" })?;
        for entry in self.entries() {
            let fields = [
                ("object", entry.object.as_str()),
                ("policy", &entry.policy),
                ("result", entry.result.name()),
                ("message", &entry.message),
            ];
            // A map would be written in order of key, and a reader looks for the object first.
            for (index, (key, value)) in
                fields.into_iter().filter(|&(key, value)| key != "policy" || !value.is_empty()).enumerate()
            {
                let field = yaml::to_string(Value::map(&Arena::new(), [(key, value.into())]));
                for (number, line) in field.lines().enumerate() {
                    writeln!(text, "{}{line}", if index + number == 0 { "- " } else { "  " })?;
                }
            }
        }
        file::write_atomically(path, &text)
    }

    /// Takes out the findings that it knows.
    pub fn excuse(mut self, findings: &mut Vec<Finding>) -> BaselineSummary {
        let total = findings.len();
        findings.retain(|finding| match self.0.get_mut(&Entry::of(finding)) {
            Some(left @ 1..) => {
                *left -= 1;
                false
            }
            _ => true,
        });
        BaselineSummary { known: total - findings.len(), stale: self.entries().cloned().collect() }
    }

    fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.0.iter().flat_map(|(entry, &count)| std::iter::repeat_n(entry, count))
    }
}

impl FromIterator<Entry> for Baseline {
    fn from_iter<I: IntoIterator<Item = Entry>>(entries: I) -> Self {
        let mut counts = BTreeMap::new();
        entries.into_iter().for_each(|entry| *counts.entry(entry).or_default() += 1);
        Self(counts)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::document::value::testing::seeded;

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn it_excuses_what_it_was_written_for(messages in prop::collection::vec(r#"[a: #\-'"\n\r\t\u{85}é{]{1,90}"#, 0..4)) {
            let mut findings: Vec<_> = messages.iter().map(|text| Finding::new(FindingResult::Denied, text)).collect();
            let folder = tempfile::tempdir().unwrap();
            let path = folder.path().join("known.yaml");
            Baseline::of(&findings).write(&path).unwrap();
            let summary = Baseline::read(&path).unwrap().excuse(&mut findings);
            prop_assert_eq!((summary.known, summary.stale.len(), findings.len()), (messages.len(), 0, 0));
        }
    }
}
