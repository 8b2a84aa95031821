//! The two kinds of policy, as loaded. They keep their locations for lint and for warnings.

use super::NamespacedRule;
use super::endpoint::AnonymousPath;
use super::values::Values;
use crate::document::diagnostic::Location;
use crate::document::value::selector::Operator;
use crate::document::yaml::Text;
use crate::kubernetes::rbac::{Attributes, User};

/// What kubelets and load balancers probe, anonymously.
pub const HEALTH_PATHS: [&str; 3] = ["/healthz", "/livez", "/readyz"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// Allows requests that carry the selector.
    Grant,
    /// Denies requests that do not.
    Restrict,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Enforcement {
    Enforce,
    /// The policy is evaluated and recorded, and changes no answer.
    Shadow,
}

pub struct SelectorPolicy {
    pub name: Text,
    pub mode: Mode,
    pub enforcement: Enforcement,
    /// Whether a request for one object is held to the stored object.
    pub by_name: bool,
    pub subjects: Vec<Subject>,
    pub exclude_subjects: Vec<Subject>,
    pub rules: Vec<NamespacedRule>,
    pub(super) label_selector: Vec<Demand>,
    pub(super) field_selector: Vec<Demand>,
}

/// One requirement of a policy.
pub(super) struct Demand {
    pub key: String,
    pub operator: Operator,
    pub values: Values,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum SubjectKind {
    /// Also a service account, by its user name.
    User,
    Group,
}

#[derive(Clone, Debug)]
pub struct Subject {
    pub kind: SubjectKind,
    pub name: String,
    pub location: Location,
}

/// An AnonymousPolicy, or the anonymous part of an AuthenticationConfiguration.
pub struct AllowList {
    /// An AuthenticationConfiguration has none.
    pub name: Option<Text>,
    pub location: Location,
    pub enforcement: Enforcement,
    pub rules: Vec<NamespacedRule>,
    pub endpoints: Vec<AnonymousPath>,
}

impl Subject {
    pub fn includes(&self, user: &User<'_>) -> bool {
        match self.kind {
            SubjectKind::User => user.name == self.name,
            SubjectKind::Group => user.is_in(&self.name),
        }
    }
}

impl SelectorPolicy {
    pub fn excludes(&self, user: &User<'_>) -> bool {
        self.exclude_subjects.iter().any(|subject| subject.includes(user))
    }

    /// Whether a Grant covers the request, or a Restrict overlaps it, whoever makes it.
    pub fn concerns(&self, request: &Attributes<'_>) -> bool {
        match self.mode {
            Mode::Grant => self.rules.iter().any(|rule| rule.covers(request)),
            Mode::Restrict => self.rules.iter().any(|rule| rule.overlaps(request)),
        }
    }
}

impl AllowList {
    /// The name that logs and metrics use.
    pub fn label(&self) -> &str {
        self.name.as_deref().unwrap_or("AuthenticationConfiguration")
    }

    pub fn covers(&self, request: &Attributes<'_>) -> bool {
        self.rules.iter().any(|rule| rule.covers(request))
            || self.endpoints.iter().any(|endpoint| endpoint.covers(request))
    }
}
