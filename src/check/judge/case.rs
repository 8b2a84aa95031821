//! Gathers what is said of one object and of all that is made of it, so that each thing is reported once.

use crate::check::finding::{Finding, FindingResult, ObjectReference};
use crate::check::tally::{Standing, Tally};
use crate::document::input::Object;
use crate::document::value::Value;
use crate::engine::admission::Request;

#[derive(Clone, Copy)]
pub enum Subject<'a> {
    Manifest(&'a Object),
    Stored(Stored<'a>),
}

#[derive(Clone, Copy)]
pub struct Stored<'a> {
    /// Policies that see this object in another API version, and are heard there.
    pub muted: &'a [String],
    /// Whether it has been counted in another version.
    pub is_repeat: bool,
    /// Whether to judge what it makes next.
    pub is_maker: bool,
    /// Whether its owner is judged by what it makes next, which covers mutation.
    pub is_made: bool,
}

pub struct Case<'a> {
    pub subject: Subject<'a>,
    pub reference: ObjectReference,
    pub is_secret: bool,
    /// By the policy's index, with repeats.
    pub standings: Vec<(usize, Standing)>,
    findings: Vec<Finding>,
}

impl<'a> Case<'a> {
    pub fn new(subject: Subject<'a>, object: Value<'_>) -> Self {
        let mut reference = ObjectReference::of(object);
        if matches!(subject, Subject::Manifest(_)) {
            reference.uid.clear();
        }
        let is_secret = reference.kind == "Secret" && reference.api_version == "v1";
        Self { subject, reference, is_secret, standings: Vec::new(), findings: Vec::new() }
    }

    /// A manifest may leave its namespace, and the end of its name, to the request.
    pub fn name_after(&mut self, request: &Request<'_>) {
        let namespace = if request.target.resource.is_namespaces() { "" } else { request.target.namespace };
        namespace.clone_into(&mut self.reference.namespace);
        if self.reference.name.is_empty() {
            request.object.text_at(&["metadata", "generateName"]).clone_into(&mut self.reference.name);
        }
    }

    /// Adds what was said of the subject, or of the `via` that is made of it. Many policies match both a workload and
    /// its Pods, and a template's fault is its Pod's too, so what was said of another kind is not said again.
    pub fn add(&mut self, via: Option<&str>, mut findings: Vec<Finding>) {
        let is_repeat = |new: &Finding| {
            self.findings.iter().filter(|old| old.via.as_deref() != via).any(|old| {
                let is_alike = (old.result, &old.policy, &old.binding) == (new.result, &new.policy, &new.binding);
                let is_about_claim = [old.via.as_deref(), via].contains(&Some("PersistentVolumeClaim"));
                is_alike
                    && match new.result {
                        _ if new.would_be.unwrap_or(new.result) == FindingResult::Mutated => false,
                        FindingResult::Invalid => old.field == new.field,
                        _ => !is_about_claim && (old.cause == new.cause || old.message == new.message),
                    }
            })
        };
        findings.retain(|finding| !is_repeat(finding));
        self.findings.extend(findings.into_iter().map(|finding| Finding { via: via.map(str::to_owned), ..finding }));
    }

    pub fn close(self, object: Value<'_>, tally: &mut Tally) {
        if !matches!(self.subject, Subject::Stored(Stored { is_repeat: true, .. })) {
            let is_mutated = self.standings.iter().any(|&(_, standing)| standing == Standing::Mutated);
            tally.count_objects(self.reference.namespace.clone(), (1, is_mutated.into()));
        }
        tally.count_standings(self.standings);
        for finding in self.findings {
            let (location, owner) = match self.subject {
                Subject::Manifest(manifest) => {
                    (Some(manifest.locate(finding.field.as_deref().unwrap_or_default())), None)
                }
                Subject::Stored(_) => (None, ObjectReference::owner_of(object).map(Box::new)),
            };
            tally.add(Finding {
                object: self.reference.clone(),
                location,
                is_secret: self.is_secret,
                owner,
                ..finding
            });
        }
    }
}
