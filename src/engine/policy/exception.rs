//! PolicyExceptions, and the index by which a policy finds those that can match a request.

use std::sync::Arc;

use foldhash::HashMap;
use jiff::Timestamp;

use super::model::{Action, Named};
use crate::document::diagnostic::Location;
use crate::document::value::selector::LabelSelector;
use crate::document::yaml::Text;
use crate::engine::authorization::Subject;

pub const EXCEPTION_KIND: &str = "PolicyException";

/// Every part of its `match` must hold. An empty list is a part that was left out.
pub struct Exception {
    pub name: Text,
    pub policies: Vec<Text>,
    pub namespaces: Vec<String>,
    pub names: Vec<String>,
    pub object_selector: LabelSelector,
    pub subjects: Vec<Subject>,
    pub conditions: Vec<Named>,
    pub match_location: Location,
    pub action: ExceptionAction,
    pub expires: Option<(Timestamp, Location)>,
    pub reason: String,
}

impl Exception {
    /// The clock is read only for one that expires.
    pub fn has_lapsed(&self, now: impl FnOnce() -> Timestamp) -> bool {
        self.expires.as_ref().is_some_and(|(expires, _)| now() >= *expires)
    }
}

/// From the strictest to the most lenient.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ExceptionAction {
    Warn,
    Audit,
    Skip,
}

impl ExceptionAction {
    /// What becomes of a binding's action. An exception never makes one stricter.
    pub fn soften(self, action: Action) -> Option<Action> {
        match (self, action) {
            (Self::Skip, _) => None,
            (Self::Audit, _) | (_, Action::Audit) => Some(Action::Audit),
            (Self::Warn, _) => Some(Action::Warn),
        }
    }
}

/// The exceptions to one policy. Most name namespaces, so a request meets few of them.
#[derive(Default)]
pub struct Exceptions {
    by_namespace: HashMap<String, Vec<Arc<Exception>>>,
    anywhere: Vec<Arc<Exception>>,
}

impl Exceptions {
    pub(super) fn add(&mut self, exception: &Arc<Exception>) {
        self.anywhere.extend(exception.namespaces.is_empty().then(|| Arc::clone(exception)));
        for namespace in &exception.namespaces {
            self.by_namespace.entry(namespace.clone()).or_default().push(Arc::clone(exception));
        }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.by_namespace.is_empty() && self.anywhere.is_empty()
    }

    /// Those that name the namespace and then those that name none, each in order of name.
    pub fn in_namespace(&self, namespace: &str) -> impl Iterator<Item = &Exception> {
        self.by_namespace.get(namespace).into_iter().flatten().chain(&self.anywhere).map(|exception| &**exception)
    }
}
