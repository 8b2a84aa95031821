//! Admission: a request in, a decision out, with no I/O.

mod context;
mod decision;
mod evaluate;
mod except;
mod growth;
mod journal;
mod mutate;
mod observer;
mod patcher;
mod request;
mod response;

mod select;
mod selection;
mod shadow;
mod standalone;
mod validate;
mod view;

use std::time::Instant;

use jiff::Timestamp;

pub use decision::{Decision, Denial};
pub use journal::{Entry, Journal, Ruling};
pub use observer::{Check, Event, Mismatch, Observer, Outcome, Step, Unexcepted};
pub use request::{GroupVersionKind, Request, Review};
pub use select::MISCONFIGURED;
pub use selection::{Bindings, Passes, Selection, Versions};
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
    /// The time by which exceptions expire. If absent, the clock's.
    pub now: Option<Timestamp>,
}

impl<'a> Engine<'a> {
    /// An engine that runs every policy, unobserved, with no limits beyond CEL's own.
    pub fn new(policies: &'a PolicySet, cluster: &'a dyn ClusterState) -> Self {
        Self { policies, cluster, observer: &(), limits: Limits::NONE, selection: Selection::default(), now: None }
    }

    /// For work that must not make the answer late.
    pub fn with_half_the_time(self) -> Self {
        let now = Instant::now();
        let deadline = self.limits.deadline.map(|deadline| now + deadline.saturating_duration_since(now) / 2);
        Self { limits: Limits { deadline, ..self.limits }, ..self }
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
