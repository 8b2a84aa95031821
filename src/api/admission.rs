//! What admission decided, in owned types.

use std::collections::BTreeMap;

use super::ReviewError;
use crate::engine::admission::{Decision, Review};
use crate::kubernetes::patch;

/// What the policies made of a request.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Admission {
    /// Present if the request is refused.
    pub denial: Option<Denial>,
    /// The object after mutation. It is null for a deletion.
    pub object: serde_json::Value,
    /// What mutation changed, as JSON Patch operations. For a plain object, they apply to it after defaulting.
    pub patch: Vec<serde_json::Value>,
    /// The warnings for the client.
    pub warnings: Vec<String>,
    /// Under the keys that the API server would give them, such as `policy/key`.
    pub audit_annotations: BTreeMap<String, String>,
    /// What was assumed or left out in reading a plain object, such as a field that its kind does not have.
    pub notices: Vec<String>,
    response: Vec<u8>,
}

/// Why a request is refused, as in the API server's `Status`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Denial {
    /// The HTTP status, such as 422.
    pub code: u16,
    /// Such as `Invalid` or `Forbidden`.
    pub reason: String,
    /// What the client is told. It names the policy.
    pub message: String,
}

impl Admission {
    pub(super) fn new<'a>(review: &Review<'a>, decision: Decision<'a>) -> Result<Self, ReviewError> {
        let operations = patch::diff(review.request.object, decision.object).map_err(ReviewError::new)?;
        Ok(Self {
            response: review.respond(&decision),
            object: serde_json::to_value(decision.object).map_err(ReviewError::new)?,
            patch: operations.iter().map(serde_json::to_value).collect::<Result<_, _>>().map_err(ReviewError::new)?,
            denial: (decision.denial).map(|it| Denial {
                code: it.code,
                reason: it.reason.name().into(),
                message: it.message,
            }),
            warnings: decision.warnings,
            audit_annotations: decision.audit_annotations,
            notices: Vec::new(),
        })
    }

    /// Whether there is no [`denial`](Self::denial).
    pub fn is_allowed(&self) -> bool {
        self.denial.is_none()
    }

    /// The JSON of the AdmissionReview with which a webhook would answer.
    pub fn response(&self) -> &[u8] {
        &self.response
    }
}
