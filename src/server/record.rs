//! The record of what each policy decided: lines in the log, and annotations for the API server's audit log.
//!
//! It holds names and paths. Messages and values are left out, since they may quote a Secret.

use std::collections::BTreeMap;
use std::io::Write;

use jiff::Timestamp;
use serde::Serialize;
use tracing_appender::non_blocking::NonBlocking;

use crate::engine::admission::{Entry, Review, Ruling};
use crate::engine::authorization::Shadowed;
use crate::kubernetes::rbac::{AccessTarget, Attributes};

/// A client chooses these strings, so a line takes only so much of each.
const NAME_BYTES: usize = 512;
/// Past this, an annotation names the policies without their paths.
const ANNOTATION_BYTES: usize = 10 << 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Topic {
    All,
    Denied,
    Warned,
    Audited,
    Mutated,
    Excepted,
    Shadow,
}

impl Topic {
    /// Each but `All`, with its key in the audit log.
    const KEYED: [(Self, &str); 6] = [
        (Self::Denied, "celadon.denied"),
        (Self::Warned, "celadon.warned"),
        (Self::Audited, "celadon.audited"),
        (Self::Mutated, "celadon.mutated"),
        (Self::Excepted, "celadon.excepted"),
        (Self::Shadow, "celadon.shadow"),
    ];

    fn covers(self, entry: &Entry) -> bool {
        match self {
            Self::All => true,
            Self::Shadow => entry.is_shadow,
            _ if entry.is_shadow => false,
            Self::Denied => entry.ruling == Ruling::Denied,
            Self::Warned => entry.ruling == Ruling::Warned,
            Self::Audited => entry.is_audited,
            Self::Mutated => entry.ruling == Ruling::Mutated,
            Self::Excepted => entry.exception.is_some(),
        }
    }
}

#[derive(Default, Serialize)]
struct Facts<'a> {
    policy: &'a str,
    #[serde(skip_serializing_if = "str::is_empty")]
    binding: &'a str,
    decision: &'a str,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    shadow: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    failed: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    exception: Option<&'a str>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    validations: &'a [usize],
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    paths: &'a [String],
}

impl<'a> Facts<'a> {
    fn of(entry: &'a Entry) -> Self {
        let Entry { ruling, policy, binding, exception, validations, paths, .. } = entry;
        let (decision, shadow, failed) = (ruling.name(), entry.is_shadow, entry.has_failed);
        Self { policy, binding, decision, shadow, failed, exception: exception.as_deref(), validations, paths }
    }
}

/// Its first keys are those of every other line of the log.
#[derive(Serialize)]
struct Line<'a> {
    timestamp: &'a str,
    level: &'a str,
    message: &'a str,
    #[serde(flatten)]
    facts: Facts<'a>,
    #[serde(flatten)]
    request: &'a BTreeMap<&'a str, &'a str>,
}

pub struct DecisionLog {
    pub topics: Vec<Topic>,
    /// The log's own queue, whatever its level.
    pub queue: NonBlocking,
}

impl DecisionLog {
    /// Shadow bindings and exceptions are always in the audit log, since nothing else in an answer tells of them.
    pub fn annotate(&self, entries: &[Entry], annotations: &mut BTreeMap<String, String>) {
        let is_on = |topic| matches!(topic, Topic::Shadow | Topic::Excepted) || self.has(topic);
        for (topic, key) in Topic::KEYED.into_iter().filter(|&(topic, _)| is_on(topic)) {
            let mut facts: Vec<_> = entries.iter().filter(|entry| topic.covers(entry)).map(Facts::of).collect();
            if facts.iter().flat_map(|facts| facts.paths).map(String::len).sum::<usize>() > ANNOTATION_BYTES {
                facts.iter_mut().for_each(|facts| facts.paths = &[]);
            }
            if !facts.is_empty() {
                annotations.insert(key.to_owned(), serde_json::to_string(&facts).unwrap_or_default());
            }
        }
    }

    pub fn admission_lines(&self, entries: &[Entry], Review { uid, request, .. }: &Review<'_>) -> Vec<Vec<u8>> {
        let (target, metadata) = (request.target, request.object.at(&["metadata"]));
        let about = [
            ("uid", *uid),
            ("user", request.user_info().text_at(&["username"])),
            ("operation", target.operation.name()),
            ("kind", request.kind.kind),
            ("subresource", target.subresource),
            ("namespace", target.namespace),
            ("name", if target.name.is_empty() { metadata.text_at(&["name"]) } else { target.name }),
            ("generate_name", metadata.text_at(&["generateName"])),
            ("dry_run", if request.is_dry_run() { "All" } else { "" }),
        ];
        let chosen = entries.iter().filter(|entry| self.topics.iter().any(|topic| topic.covers(entry)));
        lines(chosen.map(Facts::of), &about)
    }

    /// What is enforced has its own line, whatever the topics are.
    pub fn authorization_lines(&self, shadow: &[Shadowed<'_>], request: &Attributes<'_>) -> Vec<Vec<u8>> {
        let (path, resource) = match request.target {
            AccessTarget::Path(path) => (path, Default::default()),
            AccessTarget::Resource(resource) => ("", resource),
        };
        let about = [
            ("user", request.user.name),
            ("verb", request.verb),
            ("path", path),
            ("api_group", resource.group),
            ("resource", resource.resource),
            ("subresource", resource.subresource),
            ("namespace", resource.namespace),
            ("name", resource.name),
        ];
        let chosen = shadow.iter().filter(|_| self.has(Topic::Shadow));
        lines(
            chosen.map(|it| Facts { policy: it.policy, decision: it.outcome(), shadow: true, ..Facts::default() }),
            &about,
        )
    }

    /// It never waits. A line that finds the queue full is dropped, and counted.
    pub fn write(&self, lines: &[Vec<u8>]) {
        lines.iter().for_each(|line| drop(self.queue.clone().write_all(line)));
    }

    fn has(&self, topic: Topic) -> bool {
        self.topics.iter().any(|&own| own == topic || own == Topic::All)
    }
}

fn lines<'a>(facts: impl Iterator<Item = Facts<'a>>, about: &[(&str, &str)]) -> Vec<Vec<u8>> {
    let mut facts = facts.peekable();
    if facts.peek().is_none() {
        return Vec::new();
    }
    let given = about.iter().filter(|(_, text)| !text.is_empty());
    let request = &given.map(|&(key, text)| (key, &text[..text.floor_char_boundary(NAME_BYTES)])).collect();
    let timestamp = &format!("{:.6}", Timestamp::now());
    let line = |facts: Facts<'a>| {
        let mut line =
            serde_json::to_vec(&Line { timestamp, level: "INFO", message: "decision", facts, request }).ok()?;
        line.push(b'\n');
        Some(line)
    };
    facts.filter_map(line).collect()
}
