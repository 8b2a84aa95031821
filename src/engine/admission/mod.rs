//! Admission: a request in, a decision out, with no I/O.

mod context;
mod decision;
mod evaluate;
mod growth;
mod mutate;
mod observer;
mod patcher;
mod request;
mod response;
mod select;
mod standalone;
mod validate;
mod view;

pub use decision::{Decision, Denial};
pub use observer::{Check, Event, Mismatch, Observer, Outcome, Step};
pub use request::{GroupVersionKind, Request, Review};
pub use select::{MISCONFIGURED, Passes, Selection, Versions};
pub use validate::Segment;

pub use crate::cel::{Interrupted, Limits};
use crate::document::value::{Arena, Value};
use crate::engine::cluster_state::ClusterState;
use crate::engine::policy::PolicySet;
use context::Context;

/// Runs a policy set. It is pure, so a review that was interrupted can simply be run again.
#[derive(Clone, Copy)]
pub struct Engine<'a> {
    pub policies: &'a PolicySet,
    pub cluster: &'a dyn ClusterState,
    pub observer: &'a dyn Observer,
    pub limits: Limits,
    pub selection: Selection,
}

impl<'a> Engine<'a> {
    /// An engine that runs every policy, unobserved, with no limits beyond CEL's own.
    pub fn new(policies: &'a PolicySet, cluster: &'a dyn ClusterState) -> Self {
        Self { policies, cluster, observer: &(), limits: Limits::NONE, selection: Selection::default() }
    }

    /// Runs the mutating policies, both passes.
    pub fn mutate(self, arena: &'a Arena, request: &Request<'a>) -> Result<Decision<'a>, Interrupted> {
        self.mutate_around(arena, request, &|object| object)
    }

    /// Likewise, with other admission plugins' turn between the passes.
    pub fn mutate_around(
        self,
        arena: &'a Arena,
        request: &Request<'a>,
        between_passes: &dyn Fn(Value<'a>) -> Value<'a>,
    ) -> Result<Decision<'a>, Interrupted> {
        mutate::mutate(arena.alloc(Context::new(self, arena, *request)), between_passes)
    }

    /// How many runs the rules and selectors choose.
    #[cfg(feature = "unstable")]
    pub fn count_selected(self, arena: &'a Arena, request: &Request<'a>, phase: crate::engine::policy::Phase) -> usize {
        select::select(arena.alloc(Context::new(self, arena, *request)), phase, request.object, false)
            .map_or(0, <[_]>::len)
    }

    pub fn validate(self, arena: &'a Arena, request: &Request<'a>) -> Result<Decision<'a>, Interrupted> {
        validate::validate(arena.alloc(Context::new(self, arena, request.with_generated_name(arena))))
    }
}
