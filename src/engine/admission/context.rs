//! What all the policies share while they look at one request.

use std::cell::Cell;

use super::{Engine, Event, Interrupted, Request, Step};
use crate::document::value::{Arena, Value};
use crate::engine::cluster_state::LookupError;
use crate::engine::policy::{Policy, Reason};
use crate::kubernetes::schema::Kind;

const STEPS_BETWEEN_CHECKS: u32 = 16;
const SMALL_REVIEW_BYTES: usize = 1 << 20;

/// Why a step gave no result.
#[derive(Debug)]
#[repr(u64)]
pub enum PolicyError {
    /// The whole review stops.
    Interrupted(Interrupted),
    /// The policy's failure policy decides.
    Failed(String),
    /// Likewise, and none of the expressions that share the cost budget counts.
    OverBudget(String),
    /// Likewise, and the observer has already heard of it.
    Reported(String),
}

impl PolicyError {
    /// The message for the failure policy, unless the review must stop.
    pub fn into_message(self) -> Result<String, Interrupted> {
        match self {
            Self::Interrupted(interrupted) => Err(interrupted),
            Self::Failed(message) | Self::OverBudget(message) | Self::Reported(message) => Ok(message),
        }
    }

    pub fn prefixed(self, prefix: &str) -> Self {
        if let Self::Failed(message) = self { Self::Failed(format!("{prefix}: {message}")) } else { self }
    }
}

impl From<Interrupted> for PolicyError {
    fn from(interrupted: Interrupted) -> Self {
        Self::Interrupted(interrupted)
    }
}

impl From<LookupError> for PolicyError {
    fn from(error: LookupError) -> Self {
        match error {
            LookupError::WouldWait => Self::Interrupted(Interrupted::WouldWait),
            LookupError::Failed(message) => Self::Failed(message),
        }
    }
}

pub enum MutationError {
    PolicyError(PolicyError),
    /// No failure policy ignores this, as when a JSON Patch leaves something that is not an object of its kind.
    Fatal(Reason, String),
}

impl From<PolicyError> for MutationError {
    fn from(fault: PolicyError) -> Self {
        Self::PolicyError(fault)
    }
}

pub struct Context<'a> {
    pub engine: Engine<'a>,
    pub arena: &'a Arena,
    pub request: Request<'a>,
    pub wants_detail: bool,
    /// Whether the shadow bindings run, and not the others.
    pub is_shadow: bool,
    steps: Cell<u32>,
    namespace: Cell<Option<Value<'a>>>,
    kind: Cell<Option<&'a Kind>>,
    /// CEL's `request`, for policies that see the objects in the version they came in.
    pub plain_request: Cell<Option<Value<'a>>>,
}

impl<'a> Context<'a> {
    pub fn new(engine: Engine<'a>, arena: &'a Arena, request: Request<'a>) -> Self {
        let wants_detail = engine.observer.wants_detail();
        Self {
            engine,
            arena,
            request,
            wants_detail,
            is_shadow: false,
            steps: Cell::new(0),
            namespace: Cell::new(None),
            kind: Cell::new(None),
            plain_request: Cell::new(None),
        }
    }

    #[inline]
    pub fn tell(&self, policy: &Policy, event: Event<'_>) {
        self.engine.observer.observe(policy, event);
    }

    /// CEL watches the limits while it runs. This covers the work between expressions, without reading the
    /// clock at every step of a small review.
    #[inline]
    pub fn check_limits(&self) -> Result<(), Interrupted> {
        let steps = self.steps.get().wrapping_add(1);
        self.steps.set(steps);
        let is_due = steps.is_multiple_of(STEPS_BETWEEN_CHECKS) || self.arena.allocated_bytes() > SMALL_REVIEW_BYTES;
        if is_due { self.engine.limits.check(self.arena) } else { Ok(()) }
    }

    /// Tells the observer of a fault, and gives the message for the failure policy.
    pub fn report(&self, policy: &Policy, step: Option<Step>, fault: PolicyError) -> Result<String, Interrupted> {
        if let PolicyError::Failed(message) | PolicyError::OverBudget(message) = &fault {
            self.tell(policy, Event::Failed { step, message });
        }
        fault.into_message()
    }

    /// The schema of the request's objects, if it is known.
    pub fn kind(&self) -> Result<Option<&'a Kind>, LookupError> {
        if self.kind.get().is_none() {
            let name = self.request.kind;
            self.kind.set(self.engine.cluster.kind(name.group, name.version, name.kind)?);
        }
        Ok(self.kind.get())
    }

    /// The request's namespace as it is stored.
    pub fn namespace(&self) -> Result<Value<'a>, PolicyError> {
        if let Some(namespace) = self.namespace.get() {
            return Ok(namespace);
        }
        let name = self.request.target.namespace;
        let found = self.engine.cluster.namespace(self.arena, name)?;
        let namespace =
            self.as_cached(found.ok_or_else(|| PolicyError::Failed(format!("namespaces {name:?} not found")))?);
        self.namespace.set(Some(namespace));
        Ok(namespace)
    }

    /// A built-in object as the API server's own caches hold it: without its type or its managed fields.
    pub fn as_cached(&self, object: Value<'a>) -> Value<'a> {
        [&["apiVersion"][..], &["kind"], &["metadata", "managedFields"]]
            .into_iter()
            .fold(object, |object, path| object.without(self.arena, path))
    }
}
