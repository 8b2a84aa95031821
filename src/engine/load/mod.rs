//! The one loader: objects in, from files or from memory, and compiled policies of every kind out.

mod notices;
mod role;
#[cfg(test)]
mod tests;

pub use role::Role;

use super::{authorization, policy};
use crate::document::diagnostic::Diagnostic;
use crate::document::input::Object;
use crate::document::yaml::Decoder;
use crate::kubernetes::release::Emulation;

pub struct Loaded {
    pub admission: policy::PolicySet,
    pub authorization: authorization::PolicySet,
    /// The objects that are no policies of ours: params, Namespaces, CRDs and so on.
    pub others: Vec<Object>,
    /// A warning for each thing that was given and will not run.
    pub notices: Vec<Diagnostic>,
    /// In the order of the input. If there is any, the sets are incomplete, and must not decide anything.
    pub rejections: Vec<Rejection>,
}

/// The errors of one policy or binding, or of one document that could not be read.
pub struct Rejection {
    /// The kind and the name, if the document got as far as having them.
    pub policy: Option<(String, String)>,
    pub errors: Vec<Diagnostic>,
}

/// A faulty policy does not keep the others from being loaded and checked.
pub fn load(objects: impl IntoIterator<Item = Result<Object, Diagnostic>>, emulation: Emulation) -> Loaded {
    let (mut admission, mut authorization) = (policy::SetBuilder::new(emulation), authorization::SetBuilder::default());
    let (mut others, mut rejections) = (Vec::new(), Vec::new());
    for object in objects {
        let object = match object {
            Ok(object) => object,
            Err(error) => {
                rejections.push(Rejection { policy: None, errors: vec![error] });
                continue;
            }
        };
        let mut errors = match Role::of(&object) {
            Role::Admission | Role::Exception => admission.add(&object),
            Role::Authorization => authorization.add(&object),
            Role::Unknown => unknown_kind(&object),
            Role::Foreign(_) | Role::OtherAdmissionControl | Role::Data => {
                others.push(object);
                continue;
            }
        };
        if !errors.is_empty() {
            errors.iter_mut().for_each(|error| error.rule = error.rule.or(Some("invalid-policy")));
            rejections.push(Rejection { policy: Some((object.kind().to_owned(), object.name().to_owned())), errors });
        }
    }
    let (admission, authorization) = (admission.finish(), authorization.finish());
    rejections.extend(admission.softened_mutations().map(|(exception, name)| {
        let error = Diagnostic::error(format!("{name} is a mutating policy, for which an exception can only Skip"));
        let errors = vec![error.with_rule("invalid-policy").at(name.location.clone())];
        Rejection { policy: Some((policy::EXCEPTION_KIND.to_owned(), exception.name.to_string())), errors }
    }));
    Loaded { notices: notices::notices(&admission, &others, emulation), admission, authorization, others, rejections }
}

fn unknown_kind(object: &Object) -> Vec<Diagnostic> {
    let known: Vec<_> = authorization::kinds()
        .chain([policy::EXCEPTION_KIND])
        .chain(role::OWN_DATA_KINDS)
        .map(|kind| (kind, ()))
        .collect();
    let decoder = Decoder::new(&object.source);
    for (_, kind) in decoder.root(&object.node).entries().iter().filter(|(key, _)| *key == "kind") {
        kind.choice(&known);
    }
    decoder.finish()
}
