//! All that the rules look at.

use std::sync::Arc;

use super::Release;
use super::flow::{Analyser, Analysis, Fault};
use crate::apiserver::Bundle;
use crate::document::diagnostic::{Diagnostic, Location};
use crate::document::input::Object;
use crate::document::yaml::Node;
use crate::engine::cluster_state::ClusterState;
use crate::engine::policy::{Binding, Policy};
use crate::kubernetes::schema::Catalog;

pub struct Subject<'s> {
    pub bundle: &'s Bundle,
    pub objects: &'s [&'s Object],
    /// False if a document could not be parsed, so that whatever seems to be missing may be in there.
    pub is_whole: bool,
    pub release: Option<Release>,
    /// The time by which exceptions expire. If absent, the clock's.
    pub now: Option<jiff::Timestamp>,
    /// One for each admission policy, in the same order.
    pub analyses: Vec<Analysis<'s>>,
}

impl<'s> Subject<'s> {
    pub fn new(bundle: &'s Bundle, objects: &'s [&'s Object], is_whole: bool, release: Option<Release>) -> Self {
        let analyser = Analyser::new(bundle.cluster.catalog(), objects);
        let analyses = bundle.admission.policies().iter().map(|policy| analyser.analyse(policy)).collect();
        Self { bundle, objects, is_whole, release, now: None, analyses }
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

    /// Where a string was written in the list under `key` of the map at `owner`; failing that, `owner` itself.
    pub fn locate_item(&self, owner: &Location, key: &str, item: &str) -> Location {
        let holds = |node: &&Node| node.span.range().contains(&owner.span.start);
        let roots = self.objects.iter().filter(|object| Arc::ptr_eq(&object.source, &owner.source));
        let inward = std::iter::successors(roots.map(|object| &object.node).find(holds), |node| {
            node.items().iter().chain(node.pairs().iter().map(|pair| &pair.value)).find(holds)
        });
        let found =
            inward.filter_map(|node| node.get(key)).flat_map(Node::items).find(|node| node.as_str() == Some(item));
        found.map_or_else(|| owner.clone(), |node| owner.source.at(node.span))
    }

    /// The findings that `describe` makes of the faults in all the expressions.
    pub fn describe_faults(&self, describe: impl Fn(&Fault<'s>) -> Option<Diagnostic>) -> Vec<Diagnostic> {
        self.analyses.iter().flat_map(|analysis| &analysis.faults).filter_map(describe).collect()
    }
}
