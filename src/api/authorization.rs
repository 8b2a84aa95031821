//! What authorization decided, in owned types.

use crate::engine::authorization::Decision;
pub use crate::engine::authorization::Effect;

/// The answer to a SubjectAccessReview.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Authorization {
    /// Whether the request is allowed, denied, or left to the next authorizer.
    pub effect: Effect,
    /// The policy that decided. With no opinion, the one that gave a hint in the reason, or let the request pass.
    pub policy: Option<String>,
    /// What the user reads in a 403. It may be empty when there is no opinion.
    pub reason: String,
    response: Vec<u8>,
}

impl Authorization {
    pub(super) fn new(Decision { effect, policy, reason, .. }: Decision<'_>, response: Vec<u8>) -> Self {
        Self { effect, policy: policy.map(str::to_owned), reason: reason.to_owned(), response }
    }

    /// The JSON of the SubjectAccessReview with which a webhook would answer.
    pub fn response(&self) -> &[u8] {
        &self.response
    }
}
