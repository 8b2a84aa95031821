//! All that the API server would answer to a request: the policies' decision, and its own objections.
//!
//! Refusals are worded as in `staging/src/k8s.io/apimachinery/pkg/api/errors/errors.go` of Kubernetes v1.34.

use super::validation::FieldError;
use super::{Blame, Dropped};
use crate::document::value::Value;
use crate::engine::admission::{Decision, Denial, Request};
use crate::engine::policy::Reason;

pub struct Verdict<'a> {
    /// The policies alone. Validating policies run even on an object that the API server would not show them.
    pub decision: Decision<'a>,
    /// The object as it would be stored. Absent if a failed mutation ended the request.
    pub prepared: Option<Value<'a>>,
    /// The API server's own objections, in the order of their stages.
    pub invalid: Vec<Cause>,
    /// Its answer to the first of those stages. Present if `invalid` is not empty.
    pub refusal: Option<Denial>,
    /// From Pod Security's `warn` level.
    pub warnings: Vec<String>,
    /// What the files could not tell, and was taken for granted.
    pub assumptions: Vec<String>,
    /// The fields that another release, or a feature gate, would have kept.
    pub dropped: Vec<Dropped>,
    /// Whether it would have been stored without the mutations. Unknown fields do not count against that.
    pub was_valid: bool,
}

impl<'a> Verdict<'a> {
    pub(super) fn of_policies(decision: Decision<'a>) -> Self {
        let (invalid, warnings, assumptions, dropped) = Default::default();
        Self {
            prepared: Some(decision.object),
            decision,
            invalid,
            refusal: None,
            warnings,
            assumptions,
            dropped,
            was_valid: true,
        }
    }

    /// The decision as a cluster would give it, to a client that asks for strict field validation.
    pub fn strict(&self) -> Decision<'a> {
        match &self.refusal {
            // The validating policies would not have run, so nothing that they said remains.
            Some(refusal) => Decision { denial: Some(refusal.clone()), ..Decision::allowing(self.decision.object) },
            None => self.decision.clone(),
        }
    }
}

/// One objection, spelled as a cause in the API server's `Status`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cause {
    pub stage: Stage,
    /// Such as `spec.containers[0].image`. Plugins name no field in a cluster; here they name the one at fault.
    pub field: String,
    /// Such as `FieldValueRequired`; `Forbidden` from a plugin, and `UnknownField`.
    pub reason: &'static str,
    pub message: String,
    /// The mutation that brought it about; absent if the manifest had the fault already.
    pub blame: Option<Blame>,
}

/// The steps of a write that can refuse it, in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    /// An unknown field, which only a strict client is refused for.
    Decoding,
    MutatingPlugins,
    Validation,
    ValidatingPlugins,
}

impl Cause {
    pub(super) fn unknown_field(path: &str) -> Self {
        let message = format!("unknown field {path:?}");
        Self { stage: Stage::Decoding, field: path.to_owned(), reason: "UnknownField", message, blame: None }
    }

    pub(super) fn invalid(stage: Stage, FieldError { field, kind, message }: FieldError) -> Self {
        Self { stage, field, reason: kind.reason(), message, blame: None }
    }

    pub(super) fn forbidden(stage: Stage, field: &str, message: String) -> Self {
        Self { stage, field: field.to_owned(), reason: FORBIDDEN, message, blame: None }
    }
}

/// The whole sentence: with the field, unless the message stands alone.
impl std::fmt::Display for Cause {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        if self.stage != Stage::Decoding && self.reason != FORBIDDEN {
            write!(f, "{}: ", self.field)?;
        }
        f.write_str(&self.message)
    }
}

const FORBIDDEN: &str = "Forbidden";

/// The API server stops at the first stage that objects, and at the first plugin.
pub(super) fn refusal(request: &Request<'_>, object: Value<'_>, causes: &[Cause]) -> Option<Denial> {
    let first = causes.first()?;
    let of_stage = causes.iter().filter(|cause| cause.stage == first.stage && cause.reason != FORBIDDEN);
    let texts: Vec<_> = of_stage.map(Cause::to_string).collect();
    let (kind, resource) = (request.kind, request.resource);
    let qualified =
        |name: &str, group: &str| if group.is_empty() { name.to_owned() } else { format!("{name}.{group}") };
    let name = object.text_at(&["metadata", "name"]);
    let (reason, message) = if first.stage == Stage::Decoding {
        let subject = format!("{0} in version {1:?} cannot be handled as a {0}", kind.kind, kind.version);
        (Reason::BadRequest, format!("{subject}: strict decoding error: {}", texts.join(", ")))
    } else if first.reason == FORBIDDEN {
        let name = if name.is_empty() { object.text_at(&["metadata", "generateName"]) } else { name };
        let resource = qualified(resource.plural, resource.group);
        (Reason::Forbidden, format!("{resource} {name:?} is forbidden: {}", first.message))
    } else {
        (Reason::Invalid, format!("{} {name:?} is invalid: {}", qualified(kind.kind, kind.group), aggregate(&texts)))
    };
    Some(Denial { is_error: false, ..Denial::error(reason, message) })
}

/// Several errors as one text, the way Go's `Aggregate` prints them.
pub(super) fn aggregate(texts: &[String]) -> String {
    let mut seen = std::collections::HashSet::new();
    let distinct: Vec<_> = texts.iter().map(String::as_str).filter(|text| seen.insert(*text)).collect();
    match distinct.as_slice() {
        [only] => (*only).to_owned(),
        several => format!("[{}]", several.join(", ")),
    }
}
