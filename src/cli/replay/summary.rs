//! Who would be refused what, and how often.

use std::collections::BTreeMap;
use std::io::{self, Write};

use serde_json::json;

use super::log::Lines;
use crate::cli::table::write_table;
use crate::document::diagnostic::Diagnostic;
use crate::engine::authorization::{Decision, Effect, LookupOutcome};
use crate::kubernetes::rbac::{AccessTarget, Attributes};

/// Clients choose their paths and namespaces, so each finding keeps only so many rows, and a cell only so many bytes.
const MOST_ROWS: usize = 5_000;
const CELL_BYTES: usize = 256;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Finding {
    Denied,
    ShadowDenied,
    /// A Grant covers it and is not satisfied, so it is refused unless RBAC allows it.
    NotGranted,
    /// It depends on an object that the files do not hold.
    Unknown,
}

impl Finding {
    const ALL: [Self; 4] = [Self::Denied, Self::ShadowDenied, Self::NotGranted, Self::Unknown];

    fn name(self) -> &'static str {
        match self {
            Self::Denied => "denied",
            Self::ShadowDenied => "shadow-denied",
            Self::NotGranted => "not-granted",
            Self::Unknown => "unknown",
        }
    }
}

/// The user, the verb, the resource or path, the namespace and the policy.
type Key = [String; 5];

#[derive(Default)]
struct Row {
    count: u64,
    /// How many of them succeeded when they were logged.
    succeeded: u64,
    /// That of the first.
    reason: String,
}

#[derive(Default)]
pub struct Summary {
    allowed: u64,
    denied: u64,
    no_opinion: u64,
    unknown: u64,
    rows: [BTreeMap<Key, Row>; Finding::ALL.len()],
    /// Findings that no row had room for.
    unlisted: u64,
}

impl Summary {
    pub fn add(&mut self, request: &Attributes<'_>, decision: &Decision<'_>, succeeded: bool) {
        let (total, finding) = match decision.effect {
            _ if decision.lookup == Some(LookupOutcome::Failed) => (&mut self.unknown, Some(Finding::Unknown)),
            Effect::Allow => (&mut self.allowed, None),
            Effect::Deny => (&mut self.denied, Some(Finding::Denied)),
            Effect::NoOpinion => {
                (&mut self.no_opinion, Some(Finding::NotGranted).filter(|_| !decision.reason.is_empty()))
            }
        };
        *total += 1;
        let shadow = decision.shadow.iter().filter_map(|shadowed| match shadowed.effect {
            Some(Effect::Deny) => Some((Finding::ShadowDenied, shadowed.policy, shadowed.reason)),
            None => Some((Finding::Unknown, shadowed.policy, shadowed.reason)),
            Some(_) => None,
        });
        let enforced = finding.zip(decision.policy).map(|(finding, policy)| (finding, policy, decision.reason));
        for (finding, policy, reason) in enforced.into_iter().chain(shadow) {
            let (rows, key) = (&mut self.rows[finding as usize], key(request, policy));
            if rows.len() >= MOST_ROWS && !rows.contains_key(&key) {
                self.unlisted += 1;
                continue;
            }
            let row = rows.entry(key).or_insert_with(|| Row { reason: cut(reason, 4 * CELL_BYTES), ..Row::default() });
            row.count += 1;
            row.succeeded += u64::from(succeeded);
        }
    }

    pub fn has_denials(&self) -> bool {
        self.denied > 0
    }

    pub fn warnings(&self) -> Vec<Diagnostic> {
        let unlisted = (self.unlisted > 0).then(|| {
            let warning = format!("{} request(s) are in the totals, but in no row", self.unlisted);
            Diagnostic::warning(warning).with_note(format!("each outcome keeps its first {MOST_ROWS} rows"))
        });
        let unknown = (!self.rows[Finding::Unknown as usize].is_empty()).then(|| {
            Diagnostic::warning("some requests by name depend on objects that the files do not hold")
                .with_help("give them beside the policies, as `kubectl get -o yaml` prints them")
        });
        unlisted.into_iter().chain(unknown).collect()
    }

    fn requests(&self) -> u64 {
        self.allowed + self.denied + self.no_opinion + self.unknown
    }

    /// By finding, and then the most frequent first.
    fn sorted(&self) -> impl Iterator<Item = (Finding, &Key, &Row)> {
        Finding::ALL.into_iter().flat_map(|finding| {
            let mut rows: Vec<_> = self.rows[finding as usize].iter().map(|(key, row)| (finding, key, row)).collect();
            rows.sort_by_key(|(_, _, row)| std::cmp::Reverse(row.count));
            rows
        })
    }

    pub fn write_text(&self, out: &mut impl Write) -> io::Result<()> {
        if self.sorted().next().is_some() {
            let rows = self.sorted().map(|(finding, key, row)| {
                let [user, verb, target, namespace, policy] = key.clone();
                [
                    finding.name().to_owned(),
                    row.count.to_string(),
                    row.succeeded.to_string(),
                    user,
                    verb,
                    target,
                    namespace,
                    policy,
                ]
            });
            write_table(
                out,
                ["OUTCOME", "COUNT", "SUCCEEDED", "USER", "VERB", "RESOURCE", "NAMESPACE", "POLICY"],
                rows,
            )?;
            writeln!(out)?;
        }
        let Self { allowed, denied, no_opinion, unknown, .. } = self;
        write!(out, "{} requests: {denied} denied, {allowed} allowed, {no_opinion} left to RBAC", self.requests())?;
        if *unknown > 0 { writeln!(out, ", {unknown} unknown") } else { writeln!(out) }
    }

    pub fn to_json(&self, lines: &Lines) -> serde_json::Value {
        let row = |(finding, [user, verb, resource, namespace, policy], row): (Finding, &Key, &Row)| {
            json!({"outcome": finding.name(), "count": row.count, "succeeded": row.succeeded, "user": user, "verb": verb,
                   "resource": resource, "namespace": namespace, "policy": policy, "reason": row.reason})
        };
        json!({
            "lines": lines.total, "unreadableLines": lines.unreadable, "neverAuthorized": lines.never_authorized,
            "requests": self.requests(), "allowed": self.allowed, "denied": self.denied, "noOpinion": self.no_opinion,
            "unknown": self.unknown, "unlisted": self.unlisted, "rows": self.sorted().map(row).collect::<Vec<_>>(),
        })
    }
}

fn key(request: &Attributes<'_>, policy: &str) -> Key {
    let (target, namespace) = match request.target {
        AccessTarget::Path(path) => (path.to_owned(), ""),
        AccessTarget::Resource(target) => (target.type_name(), target.namespace),
    };
    [request.user.name, request.verb, &target, namespace, policy].map(|text| cut(text, CELL_BYTES))
}

fn cut(text: &str, bytes: usize) -> String {
    text[..text.floor_char_boundary(bytes)].to_owned()
}
