//! Writes PolicyExceptions for today's denials, so that a policy can be enforced for everything new.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::Path;

use jiff::{SignedDuration, Timestamp};
use serde_json::{Value as Json, json};

use super::finding::{Finding, FindingResult, ObjectReference};
use super::output::openreports::{digest, plain_name};
use crate::document::diagnostic::Diagnostic;
use crate::document::value::{Arena, Value, json};
use crate::document::{file, yaml};
use crate::engine::admission::Request;
use crate::report::counted;

const LIFETIME: SignedDuration = SignedDuration::from_hours(90 * 24);
const HEADER: &str = "# Written by `celadon check --write-exceptions`. Review each one, and give it its real reason.\n";

/// Controllers give these another value for each revision, run or replica.
const PASSING_LABELS: [&str; 9] = [
    "apps.kubernetes.io/pod-index",
    "batch.kubernetes.io/controller-uid",
    "batch.kubernetes.io/job-completion-index",
    "controller-revision-hash",
    "controller-uid",
    "job-name",
    "pod-template-generation",
    "pod-template-hash",
    "statefulset.kubernetes.io/pod-name",
];

/// A Job's name lasts, unless a CronJob has ended it in the minute of the run.
fn is_lasting(key: &str, value: &str) -> bool {
    let is_minute = |text: &str| text.len() >= 8 && text.bytes().all(|byte| byte.is_ascii_digit());
    let is_of_one_run = key == "batch.kubernetes.io/job-name" && value.rsplit('-').next().is_some_and(is_minute);
    !is_of_one_run && !PASSING_LABELS.contains(&key)
}

/// The narrowest description of a request that will hold for its successors too.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Offender {
    namespace: String,
    group: String,
    kind: String,
    /// Empty if a controller or the API server chooses it.
    name: String,
    /// In place of a name.
    labels: BTreeMap<String, String>,
}

/// Each with the policies that deny it.
#[derive(Default)]
pub struct Offenders(BTreeMap<Offender, BTreeSet<String>>);

impl Offenders {
    /// `object` is the request's before any mutation. What a shadow binding would deny counts too.
    pub fn add(&mut self, request: &Request<'_>, object: Value<'_>, is_made: bool, findings: &[Finding]) {
        let denies =
            |it: &&Finding| it.exception.is_none() && it.would_be.unwrap_or(it.result) == FindingResult::Denied;
        for policy in findings.iter().filter(denies).filter_map(|finding| finding.policy.clone()) {
            let name = if is_made || ObjectReference::owner_of(object).is_some() { "" } else { request.target.name };
            let labels = object.at(&["metadata", "labels"]).entries().iter();
            let labels = labels.filter_map(|&(key, value)| Some((key, value.as_str()?)));
            let labels = labels.filter(|(key, value)| name.is_empty() && is_lasting(key, value));
            let offender = Offender {
                namespace: request.target.namespace.to_owned(),
                group: request.kind.group.to_owned(),
                kind: request.kind.kind.to_owned(),
                name: name.to_owned(),
                labels: labels.map(|(key, value)| (key.to_owned(), value.to_owned())).collect(),
            };
            self.0.entry(offender).or_default().insert(policy);
        }
    }

    pub fn merge(&mut self, other: Self) {
        other.0.into_iter().for_each(|(offender, policies)| self.0.entry(offender).or_default().extend(policies));
    }

    /// An existing file is kept: if its exceptions were among the policies, this run has found none of their requests.
    pub fn write(&self, path: &Path, now: Timestamp) -> io::Result<Vec<Diagnostic>> {
        if path.metadata().is_ok_and(|file| file.len() > 0) {
            return Err(io::Error::other("it exists; remove it, or name another file"));
        }
        let expires = now.checked_add(LIFETIME).map_err(io::Error::other)?.strftime("%FT00:00:00Z").to_string();
        let (mut text, mut notices) = (HEADER.to_owned(), Vec::new());
        for (offender @ Offender { namespace, kind, name, labels, .. }, policies) in &self.0 {
            let criteria = offender.criteria();
            let hint = labels.values().next().unwrap_or(name);
            let readable = plain_name(&format!("{kind}-{namespace}-{hint}")).replace("--", "-");
            let name = format!("{}-{}", readable.trim_end_matches('-'), digest(&criteria.to_string()));
            if offender.name.is_empty() && labels.is_empty() {
                let message = format!("the exception {name} holds for every {kind} of its namespace");
                notices.push(Diagnostic::warning(message).with_help("give the template a label, and select by that"));
            }
            let reason = format!("it was in violation on {}", now.strftime("%F"));
            let exception = json!({
                "apiVersion": "celadon.dev/v1alpha1",
                "kind": "PolicyException",
                "metadata": {"name": name},
                "spec": {"policies": policies, "match": criteria, "expires": expires, "reason": reason},
            });
            let (arena, exception) = (Arena::new(), exception.to_string());
            text.extend([
                "---\n",
                &yaml::to_string(json::parse(&arena, exception.as_bytes()).map_err(io::Error::other)?),
            ]);
        }
        file::write_atomically(path, text.as_bytes())?;
        let count = counted(self.0.len(), "exception", "exceptions");
        notices.push(Diagnostic::warning(format!("{} has {count} to review, expiring at {expires}", path.display())));
        Ok(notices)
    }
}

impl Offender {
    /// A JSON string is also a CEL string.
    fn criteria(&self) -> Json {
        let is_kind =
            format!("request.kind.group == {} && request.kind.kind == {}", json!(self.group), json!(self.kind));
        let mut criteria = json!({"matchConditions": [{"name": "kind", "expression": is_kind}]});
        if !self.namespace.is_empty() {
            criteria["namespaces"] = json!([self.namespace]);
        }
        if !self.name.is_empty() {
            criteria["names"] = json!([self.name]);
        }
        if !self.labels.is_empty() {
            criteria["objectSelector"] = json!({"matchLabels": self.labels});
        }
        criteria
    }
}
