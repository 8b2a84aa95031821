//! All that the rules look at.

use std::cell::OnceCell;
use std::path::PathBuf;
use std::sync::Arc;

use super::Options;
use super::flow::{Analyser, Analysis, Call, Fault};
use super::trial::{self, Refusal};
use crate::apiserver::Bundle;
use crate::document::diagnostic::{Diagnostic, Location};
use crate::document::input::Object;
use crate::document::yaml::{Node, Pair};
use crate::engine::cluster_state::ClusterState;
use crate::engine::policy::{Binding, Policy};
use crate::kubernetes::release::Release;
use crate::kubernetes::schema::Catalog;
use crate::report::counted;

pub struct Subject<'s> {
    pub bundle: &'s Bundle,
    pub objects: &'s [&'s Object],
    /// False if a document could not be parsed, so that whatever seems to be missing may be in there.
    pub is_whole: bool,
    pub release: Option<Release>,
    pub paths: &'s [PathBuf],
    /// The time by which exceptions expire. If absent, the clock's.
    pub now: Option<jiff::Timestamp>,
    pub is_pedantic: bool,
    pub analyser: Analyser<'s>,
    /// One for each admission policy, in the same order.
    pub analyses: Vec<Analysis<'s>>,
    refusals: OnceCell<Vec<Vec<Refusal>>>,
}

impl<'s> Subject<'s> {
    pub fn new(bundle: &'s Bundle, objects: &'s [&'s Object], is_whole: bool, options: &'s Options) -> Self {
        let Options { emulation, ref paths, now, is_pedantic, .. } = *options;
        let release = emulation.stated();
        let analyser = Analyser::new(bundle.cluster.catalog(), objects);
        let analyses = bundle.admission.policies().iter().map(|policy| analyser.analyse(policy)).collect();
        Self {
            bundle,
            objects,
            is_whole,
            release,
            paths,
            now,
            is_pedantic,
            analyser,
            analyses,
            refusals: OnceCell::new(),
        }
    }

    pub fn catalog(&self) -> &'s Catalog {
        self.bundle.cluster.catalog()
    }

    pub fn policies(&self) -> &'s [Policy] {
        self.bundle.admission.policies()
    }

    /// Every binding, with or without its policy.
    pub fn bindings(&self) -> impl Iterator<Item = &'s Binding> {
        self.policies().iter().flat_map(|policy| &policy.bindings).chain(self.bundle.admission.dangling_bindings())
    }

    /// Each policy, with the ways in which it was found to make a valid object invalid.
    pub fn refusals(&self) -> impl Iterator<Item = (&Analysis<'s>, &Vec<Refusal>)> {
        let of = |analysis| trial::refusals(self.bundle, &self.analyses, analysis, self.is_pedantic);
        self.analyses.iter().zip(self.refusals.get_or_init(|| self.analyses.iter().map(of).collect()))
    }

    /// The nodes around a location, from the object inwards.
    fn around(&self, location: &Location) -> impl Iterator<Item = &'s Node> {
        let (start, source) = (location.span.start, Arc::clone(&location.source));
        let holds = move |node: &&Node| node.span.range().contains(&start);
        let roots = self.objects.iter().filter(|object| Arc::ptr_eq(&object.source, &source));
        std::iter::successors(roots.map(|object| &object.node).find(holds), move |node| {
            node.items().iter().chain(node.pairs().iter().map(|pair| &pair.value)).find(holds)
        })
    }

    /// Where a string was written in the list under `key` of the map at `owner`; failing that, `owner` itself.
    pub fn locate_item(&self, owner: &Location, key: &str, item: &str) -> Location {
        let mut items = self.around(owner).filter_map(|node| node.get(key)).flat_map(Node::items);
        items.find(|node| node.as_str() == Some(item)).map_or_else(|| owner.clone(), |node| owner.source.at(node.span))
    }

    /// Where a key was written in the map under the key at `owner`; failing that, `owner` itself.
    pub fn locate_key(&self, owner: &Location, key: &str) -> Location {
        let pair = self.pair_of(owner).and_then(|pair| pair.value.pairs().iter().find(|pair| pair.key == key));
        pair.map_or_else(|| owner.clone(), |pair| owner.source.at(pair.key_span))
    }

    /// The pair whose key or value is at a location.
    pub fn pair_of(&self, location: &Location) -> Option<&'s Pair> {
        self.around(location)
            .flat_map(Node::pairs)
            .find(|pair| [pair.key_span, pair.value.span].contains(&location.span))
    }

    /// The findings that `describe` makes of the faults in all the expressions, one for each cause in a policy.
    pub fn describe_faults(&self, describe: impl Fn(&Fault<'s>) -> Option<Diagnostic>) -> Vec<Diagnostic> {
        let of_policy =
            |it: &Analysis<'s>| merge(it.faults.iter().filter_map(|it| Some((describe(it)?, it.problem.cause()))));
        self.analyses.iter().flat_map(of_policy).collect()
    }

    /// Likewise for the calls. Those with one constant, or else of one field, have one cause.
    pub fn describe_calls(&self, describe: impl Fn(&Analysis<'s>, &Call<'s>) -> Option<Diagnostic>) -> Vec<Diagnostic> {
        let cause = |call: &Call<'_>| {
            let constant = call.constant.as_ref().map(|(constant, _)| constant.to_string());
            constant.or_else(|| Some(call.operand.as_ref()?.path.last_key().to_owned()))
        };
        let of_policy =
            |it: &Analysis<'s>| merge(it.calls.iter().filter_map(|call| Some((describe(it, call)?, cause(call)))));
        self.analyses.iter().flat_map(of_policy).collect()
    }
}

/// Of the findings with one cause, keeps the first in the file. It counts the others, and its fix covers them.
fn merge(findings: impl Iterator<Item = (Diagnostic, Option<String>)>) -> Vec<Diagnostic> {
    let span = |finding: &Diagnostic| finding.location.as_ref().map(|at| at.span);
    let mut findings: Vec<_> = findings.collect();
    findings.sort_by_key(|(finding, _)| span(finding));
    findings.dedup_by(|(a, own), (b, other)| {
        span(a) == span(b) && (own.is_some() && other.is_some() || a.message == b.message)
    });
    let mut merged: Vec<(Diagnostic, Option<String>, usize)> = Vec::new();
    for (finding, cause) in findings {
        let is_alike = |first: &Diagnostic| first.severity == finding.severity && first.help == finding.help;
        let Some((first, _, more)) = merged.iter_mut().find(|it| cause.is_some() && it.1 == cause && is_alike(&it.0))
        else {
            merged.push((finding, cause, 0));
            continue;
        };
        *more += 1;
        if let Some((fix, other)) = first.fix.as_mut().zip(finding.fix)
            && fix.edits.last().zip(other.edits.first()).is_some_and(|(last, next)| last.span.end < next.span.start)
        {
            fix.edits.extend(other.edits);
        }
    }
    let counting = merged.into_iter().map(|(finding, _, more)| match more {
        0 => finding,
        _ => Diagnostic {
            message: format!("{}, here and in {}", finding.message, counted(more, "more place", "more places")),
            ..finding
        },
    });
    counting.collect()
}
