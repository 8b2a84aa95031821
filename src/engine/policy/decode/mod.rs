//! Reads policies and bindings, and refuses whatever the API server would refuse to store.
//!
//! Follows `pkg/apis/admissionregistration/validation/validation.go` and
//! `pkg/apis/admissionregistration/v1/defaults.go` in Kubernetes v1.34.

mod binding;
mod common;
mod enforcement;
mod exception;
mod expressions;
mod hints;
mod policy;
mod resources;

use super::exception::{EXCEPTION_KIND, Exception};
use super::model::{Binding, Phase, Policy};
use crate::document::diagnostic::Diagnostic;
use crate::document::input::Object;
use crate::document::yaml::Decoder;
use crate::kubernetes::release::Emulation;

pub const GROUP: &str = "admissionregistration.k8s.io";
const VERSIONS: [&str; 3] = [
    "admissionregistration.k8s.io/v1",
    "admissionregistration.k8s.io/v1beta1",
    "admissionregistration.k8s.io/v1alpha1",
];
const PHASES: [Phase; 2] = [Phase::Mutating, Phase::Validating];

pub fn kinds() -> impl Iterator<Item = &'static str> {
    PHASES.into_iter().flat_map(|phase| [phase.policy_kind(), phase.binding_kind()])
}

pub enum Decoded {
    Policy(Policy),
    Binding(Binding),
    Exception(Exception),
}

/// As much of the object as makes sense, and all its errors.
pub fn decode(object: &Object, emulation: Emulation) -> (Option<Decoded>, Vec<Diagnostic>) {
    let decoder = Decoder::new(&object.source);
    let root = decoder.root(&object.node);
    if object.kind() == EXCEPTION_KIND {
        let (exception, errors) = (exception::exception(&root, emulation), decoder.finish());
        // What is left of a faulty one would match more than was meant.
        return (exception.filter(|_| errors.is_empty()).map(Decoded::Exception), errors);
    }
    let head = root.entries();
    let field = |key| head.iter().find(|entry| entry.0 == key).map(|entry| &entry.1);
    let api_version = field("apiVersion").and_then(|field| {
        field.choice(&VERSIONS.map(|version| (version, ())));
        field.text()
    });
    let kind = object.kind();
    let mut decoded = match PHASES.into_iter().find(|phase| [phase.policy_kind(), phase.binding_kind()].contains(&kind))
    {
        Some(phase) if kind == phase.policy_kind() => {
            api_version.and_then(|it| policy::policy(&root, phase, it, emulation)).map(Decoded::Policy)
        }
        Some(phase) => api_version.and_then(|it| binding::binding(&root, phase, it)).map(Decoded::Binding),
        None => {
            let unknown = Diagnostic::error(format!("{GROUP} has no kind {kind:?}")).at(object.location());
            decoder.report(unknown.suggesting(kind, kinds()));
            None
        }
    };
    let mut errors = decoder.finish();
    errors.sort_by_key(|error| error.location.as_ref().map(|location| location.span.start));
    if let Some(Decoded::Policy(policy)) = &mut decoded {
        policy.is_valid = errors.is_empty();
    }
    (decoded, errors)
}

#[cfg(test)]
mod tests;
