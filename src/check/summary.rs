//! The counts of a run, and all that it skipped, assumed or could not judge.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::baseline::BaselineSummary;
use super::finding::{API_SERVER, Finding, FindingResult};
use super::judge::Judge;
use super::tally::{Skip, Standing, Tally};
use crate::report::counted;

/// Findings by their result. Mutations are counted by object, since they are mostly not listed.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Counts {
    pub objects: usize,
    denied: usize,
    invalid: usize,
    error: usize,
    warned: usize,
    audited: usize,
    mutated: usize,
    shadow: usize,
    excepted: usize,
}

impl Counts {
    pub fn of(mut self, result: FindingResult) -> usize {
        *self.slot(result)
    }

    pub fn violations(self) -> usize {
        self.denied + self.invalid + self.error + self.warned + self.audited
    }

    /// With what shadow bindings and exceptions let pass.
    pub fn findings(self) -> usize {
        self.violations() + self.shadow + self.excepted
    }

    fn slot(&mut self, result: FindingResult) -> &mut usize {
        match result {
            FindingResult::Denied => &mut self.denied,
            FindingResult::Invalid => &mut self.invalid,
            FindingResult::Error => &mut self.error,
            FindingResult::Warned => &mut self.warned,
            FindingResult::Audited => &mut self.audited,
            FindingResult::Mutated => &mut self.mutated,
            FindingResult::Shadow => &mut self.shadow,
            FindingResult::Excepted => &mut self.excepted,
        }
    }
}

/// A policy with the objects that it matched, or a namespace with its own.
#[derive(Debug, Default, Serialize)]
pub struct Row {
    pub name: String,
    #[serde(flatten)]
    pub counts: Counts,
    /// For a policy: the objects that it judged in full and found no fault with.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub passed: Option<usize>,
}

#[derive(Debug, Serialize)]
pub struct Unjudged {
    pub policy: String,
    pub reason: String,
    /// Absent if it was tried on none.
    pub objects: Option<usize>,
}

#[derive(Debug, Serialize)]
pub struct Skipped {
    reason: &'static str,
    count: usize,
    /// Files or, in a cluster, namespaces.
    places: Vec<String>,
    #[serde(skip)]
    why: Skip,
}

#[derive(Debug, Serialize)]
pub struct Comparison {
    pub new: usize,
    pub fixed: usize,
    pub unchanged: usize,
}

#[derive(Debug, Default, Serialize)]
pub struct Summary {
    #[serde(flatten)]
    pub total: Counts,
    pub policies: Vec<Row>,
    pub namespaces: Vec<Row>,
    /// The policies that matched nothing.
    pub unmatched: Vec<String>,
    pub unjudged: Vec<Unjudged>,
    /// Resources that could not be listed, such as `deployments.apps`.
    pub forbidden: Vec<String>,
    pub skipped: Vec<Skipped>,
    pub assumed: Vec<String>,
    /// Files, documents or lists that could not be read. If there are any, the report is incomplete.
    pub unreadable: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub against: Option<Comparison>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub baseline: Option<BaselineSummary>,
}

impl Summary {
    pub fn new(judge: &Judge<'_>, tally: Tally, findings: &[Finding]) -> Self {
        let listing = |(text, names): (String, BTreeSet<String>)| match names.is_empty() {
            true => text,
            false => format!("{text}: {}", Vec::from_iter(names).join(", ")),
        };
        let mut summary = Self { assumed: tally.assumed.into_iter().map(listing).collect(), ..Self::default() };
        let mut policies = BTreeMap::<&str, Row>::new();
        for (policy, needs) in judge.bundle.admission.policies().iter().zip(&judge.needs) {
            let unjudged =
                |reason: &str, objects| Unjudged { policy: policy.name.to_string(), reason: reason.into(), objects };
            let own = tally.standings.range((policy.index, Standing::Failed)..=(policy.index, Standing::Passed));
            match &needs.obstacle {
                Some(reason) => summary.unjudged.push(unjudged(reason, None)),
                None if own.clone().next().is_none() => summary.unmatched.push(policy.name.to_string()),
                None => {}
            }
            for (&(_, standing), &count) in own {
                let row = policies.entry(&policy.name).or_default();
                let passed = row.passed.get_or_insert(0);
                match standing {
                    Standing::Unjudged(gap) => summary.unjudged.push(unjudged(gap.reason(), Some(count))),
                    Standing::Matched => row.counts.objects += count,
                    Standing::Passed => *passed += count,
                    Standing::Mutated => row.counts.mutated += count,
                    Standing::Failed => {}
                }
            }
        }
        let mut namespaces = BTreeMap::<&str, Row>::new();
        for (name, &(objects, mutated)) in &tally.objects {
            namespaces.entry(name).or_default().counts = Counts { objects, mutated, ..Counts::default() };
            summary.total.objects += objects;
            summary.total.mutated += mutated;
        }
        for finding in findings.iter().filter(|it| it.stands() && it.result != FindingResult::Mutated) {
            let by_policy = &mut policies.entry(finding.policy.as_deref().unwrap_or(API_SERVER)).or_default().counts;
            let by_namespace = &mut namespaces.entry(&finding.object.namespace).or_default().counts;
            [&mut summary.total, by_policy, by_namespace].into_iter().for_each(|it| *it.slot(finding.result) += 1);
        }
        let named =
            |rows: BTreeMap<&str, Row>| rows.into_iter().map(|(name, row)| Row { name: name.into(), ..row }).collect();
        (summary.policies, summary.namespaces) = (named(policies), named(namespaces));
        for ((why, place), count) in tally.skipped {
            if summary.skipped.last().is_none_or(|last| last.why != why) {
                summary.skipped.push(Skipped { reason: wording(why).0, count: 0, places: Vec::new(), why });
            }
            if let Some(skipped) = summary.skipped.last_mut() {
                // Files are counted once, however many of their documents were skipped.
                skipped.count += if why == Skip::OldReplicaSet { count } else { 1 };
                skipped.places.push(place);
            }
        }
        summary
    }

    /// Such as `12 objects: 3 denied, 1 warned`.
    pub fn headline(&self) -> String {
        let counts = FindingResult::ALL.iter().map(|&result| (self.total.of(result), result.name()));
        let mut parts: Vec<_> =
            counts.filter(|&(count, _)| count > 0).map(|(count, name)| format!("{count} {name}")).collect();
        if self.total.violations() == 0 {
            let has_others = self.against.is_some() || self.baseline.is_some();
            parts.insert(0, if has_others { "no new violations" } else { "no violations" }.into());
        }
        let mut text = format!("{}: {}", counted(self.total.objects, "object", "objects"), parts.join(", "));
        text.extend(
            self.against.iter().map(|it| format!("; {} new, {} fixed, {} unchanged", it.new, it.fixed, it.unchanged)),
        );
        text.extend(self.baseline.iter().map(|it| format!("; {} in the baseline", it.known)));
        let is_incomplete = self.unreadable > 0 || !self.forbidden.is_empty();
        text.extend(is_incomplete.then_some("; incomplete, since not all could be read"));
        text
    }

    /// Each thing that keeps a pass from being the whole truth, as a label and a sentence.
    pub fn caveats(&self) -> Vec<(&'static str, String)> {
        let mut caveats = Vec::new();
        if !self.unmatched.is_empty() {
            caveats.push(("matched nothing", self.unmatched.join(", ")));
        }
        let mut by_reason = BTreeMap::<_, Vec<_>>::new();
        for Unjudged { policy, reason, objects } in &self.unjudged {
            let extent = objects.map(|count| format!(" (on {})", counted(count, "object", "objects")));
            by_reason.entry(reason).or_default().push(format!("{policy}{}", extent.unwrap_or_default()));
        }
        caveats
            .extend(by_reason.iter().map(|(reason, names)| ("not judged", format!("{}: {reason}", names.join(", ")))));
        if !self.forbidden.is_empty() {
            caveats.push((
                "forbidden",
                format!("{} could not be listed, and were not checked", self.forbidden.join(", ")),
            ));
        }
        caveats.extend(self.skipped.iter().map(|Skipped { why, count, places, .. }| {
            let ((_, [one, many], hint), example) = (wording(*why), places.first().map_or("", String::as_str));
            let others = if places.len() > 1 { " and elsewhere" } else { "" };
            ("skipped", format!("{}, in {example}{others}{hint}", counted(*count, one, many)))
        }));
        caveats.extend(self.assumed.iter().map(|text| ("assumed", text.clone())));
        let stale = self.baseline.iter().flat_map(|baseline| &baseline.stale);
        caveats.extend(stale.map(|entry| ("stale in the baseline", entry.to_string())));
        caveats
    }
}

/// The name in JSON, the noun, and a hint.
fn wording(why: Skip) -> (&'static str, [&'static str; 2], &'static str) {
    match why {
        Skip::NotKubernetes => {
            ("not-kubernetes", ["file of YAML that is not Kubernetes", "files of YAML that is not Kubernetes"], "")
        }
        Skip::UnrenderedChart => (
            "unrendered-chart",
            ["unrendered Helm template", "unrendered Helm templates"],
            "; check a chart with `helm template CHART | celadon check -`",
        ),
        Skip::KustomizePatch => (
            "kustomize-patch",
            ["kustomize patch", "kustomize patches"],
            "; check the result with `kustomize build FOLDER | celadon check -`",
        ),
        Skip::Excluded => ("excluded", ["excluded file", "excluded files"], ""),
        Skip::OldReplicaSet => (
            "old-replica-set",
            ["ReplicaSet", "ReplicaSets"],
            "; these have an owner and no replicas, as past revisions do",
        ),
    }
}
