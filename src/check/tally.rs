//! What one thread has found and counted. Tallies merge into the same whole, however the work was shared out.

use std::collections::{BTreeMap, BTreeSet};

use super::exceptions::Offenders;
use super::finding::Finding;
use crate::apiserver::Dropped;
use crate::document::diagnostic::{Diagnostic, Location};

/// What one policy made of one object. Several can hold at once.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    Failed,
    Unjudged(Gap),
    Mutated,
    Matched,
    /// Matched, and neither failed nor left unjudged.
    Passed,
}

/// Why a policy's silence about an object is no pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Gap {
    Requester,
    AssumedRequester,
    OldObject,
    Params,
}

impl Gap {
    pub fn reason(self) -> &'static str {
        match self {
            Self::Requester => "it needs a requester, and a stored object has none; name one with --as",
            Self::AssumedRequester => {
                "it needs a requester, and was tried only as an administrator; name one with --as"
            }
            Self::OldObject => "it needs an old object to judge an update, and was tried only as a create",
            Self::Params => "no params were found, and parameterNotFoundAction is Allow",
        }
    }
}

/// Why a file or a document was not checked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Skip {
    NotKubernetes,
    UnrenderedChart,
    KustomizePatch,
    Excluded,
    OldReplicaSet,
}

#[derive(Default)]
pub struct Tally {
    /// The place in the input of what is being judged, which puts findings and errors back in order.
    pub position: usize,
    pub findings: Vec<(usize, Finding)>,
    pub errors: Vec<(usize, Diagnostic)>,
    /// By namespace: all the objects, and those that were mutated.
    pub objects: BTreeMap<String, (usize, usize)>,
    /// The number of objects, by the policy's index.
    pub standings: BTreeMap<(usize, Standing), usize>,
    /// By the reason, and the file or namespace.
    pub skipped: BTreeMap<(Skip, String), usize>,
    /// Sentences, each with the names that it holds for.
    pub assumed: BTreeMap<String, BTreeSet<String>>,
    pub notices: Vec<(usize, Diagnostic)>,
    /// The first notice of each field that the assumed release drops.
    pub dropped: Vec<(usize, Diagnostic)>,
    pub offenders: Offenders,
}

impl Tally {
    pub fn add(&mut self, finding: Finding) {
        self.findings.push((self.position, finding));
    }

    pub fn fail(&mut self, error: Diagnostic) {
        self.errors.push((self.position, error));
    }

    pub fn assume(&mut self, text: String) {
        self.assumed.entry(text).or_default();
    }

    pub fn assume_of(&mut self, text: &str, name: &str) {
        if !self.assumed.get(text).is_some_and(|names| names.contains(name)) {
            self.assumed.entry(text.to_owned()).or_default().insert(name.to_owned());
        }
    }

    pub fn warn(&mut self, notice: Diagnostic) {
        self.notices.push((self.position, notice));
    }

    pub fn drop_field(&mut self, dropped: &Dropped, location: impl FnOnce() -> Option<Location>) {
        let text =
            format!("these fields are dropped as in Kubernetes {}, and {} keeps them", dropped.release, dropped.flag);
        if self.assumed.entry(text).or_default().insert(dropped.path.clone()) {
            self.dropped.push((self.position, Diagnostic { location: location(), ..dropped.notice() }));
        }
    }

    pub fn skip(&mut self, why: Skip, place: &str) {
        *self.skipped.entry((why, place.to_owned())).or_default() += 1;
    }

    pub fn count_objects(&mut self, namespace: String, (all, mutated): (usize, usize)) {
        let total = self.objects.entry(namespace).or_default();
        *total = (total.0 + all, total.1 + mutated);
    }

    /// Counts one object for each policy that met it.
    pub fn count_standings(&mut self, mut standings: Vec<(usize, Standing)>) {
        standings.sort_unstable();
        standings.dedup();
        for of_policy in standings.chunk_by(|a, b| a.0 == b.0) {
            let passed = of_policy.first().filter(|it| it.1 >= Standing::Mutated).map(|it| (it.0, Standing::Passed));
            of_policy.iter().copied().chain(passed).for_each(|key| *self.standings.entry(key).or_default() += 1);
        }
    }

    pub fn merge(&mut self, other: Self) {
        fn add_up<K: Ord>(total: &mut BTreeMap<K, usize>, part: BTreeMap<K, usize>) {
            part.into_iter().for_each(|(key, count)| *total.entry(key).or_default() += count);
        }
        self.findings.extend(other.findings);
        self.errors.extend(other.errors);
        other.objects.into_iter().for_each(|(namespace, counts)| self.count_objects(namespace, counts));
        add_up(&mut self.standings, other.standings);
        add_up(&mut self.skipped, other.skipped);
        self.notices.extend(other.notices);
        self.dropped.extend(other.dropped);
        self.offenders.merge(other.offenders);
        other.assumed.into_iter().for_each(|(text, names)| self.assumed.entry(text).or_default().extend(names));
    }
}

/// Takes findings or errors out, in the order of the input.
pub fn in_order<T>(positioned: &mut Vec<(usize, T)>) -> Vec<T> {
    // This moves the items in place, where a plain stable sort would copy them all.
    positioned.sort_by_cached_key(|(position, _)| *position);
    std::mem::take(positioned).into_iter().map(|(_, item)| item).collect()
}
