//! Admission policies and their bindings, validated and compiled.

use super::exception::Exceptions;
use super::matching::MatchResources;
use crate::cel::{self, Program};
use crate::document::diagnostic::Location;
use crate::document::value::selector::LabelSelector;
use crate::document::yaml::Text;

/// Ends the name of each policy and binding that the API server loads from a file.
pub const STATIC_SUFFIX: &str = ".static.k8s.io";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Phase {
    Mutating,
    Validating,
}

impl Phase {
    pub fn policy_kind(self) -> &'static str {
        match self {
            Self::Mutating => "MutatingAdmissionPolicy",
            Self::Validating => "ValidatingAdmissionPolicy",
        }
    }

    pub fn binding_kind(self) -> &'static str {
        match self {
            Self::Mutating => "MutatingAdmissionPolicyBinding",
            Self::Validating => "ValidatingAdmissionPolicyBinding",
        }
    }
}

/// A MutatingAdmissionPolicy or a ValidatingAdmissionPolicy. The other phase's lists are empty.
pub struct Policy {
    /// Its position in [`PolicySet::policies`](super::PolicySet::policies).
    pub index: usize,
    pub phase: Phase,
    pub api_version: Text,
    pub name: Text,
    /// False if it had errors. The faulty parts are then left out, and only lint sees it.
    pub is_valid: bool,
    /// Whether the API server loads it from a file. It then runs first, and sees policies and bindings too.
    pub is_static: bool,
    pub failure_policy: FailurePolicy,
    pub param_kind: Option<ParamKind>,
    pub constraints: MatchResources,
    pub conditions: Vec<Named>,
    pub variables: Vec<Variable>,
    /// One for each of `variables`.
    pub variable_programs: Vec<cel::Variable>,
    /// Whether an expression other than a match condition may read `namespaceObject`.
    pub reads_namespace: bool,
    pub reads_authorizer: bool,
    pub reads_request: bool,
    /// `reinvocationPolicy: IfNeeded`.
    pub is_reinvocable: bool,
    pub mutations: Vec<Mutation>,
    pub validations: Vec<Validation>,
    pub audit_annotations: Vec<Named>,
    /// In order of name.
    pub bindings: Vec<Binding>,
    pub exceptions: Exceptions,
}

impl Policy {
    /// Whether anything can come of it in the second pass. One that is not reinvoked may still fail there, in a
    /// match condition, or in a binding that the changed labels bring in.
    pub fn matters_again(&self) -> bool {
        let has_selector = |it: &MatchResources| !(it.object_selector.is_empty() && it.namespace_selector.is_empty());
        self.is_reinvocable
            || !self.conditions.is_empty()
            || has_selector(&self.constraints)
            || self.bindings.iter().any(|binding| has_selector(&binding.resources))
    }

    /// Every expression that compiled, the match conditions first.
    pub fn expressions(&self) -> impl Iterator<Item = (&Text, &Program)> {
        fn parts(expression: &Expression) -> (&Text, &Program) {
            (&expression.text, &expression.program)
        }
        let variables = self.variables.iter().zip(&self.variable_programs);
        let validations =
            self.validations.iter().flat_map(|it| std::iter::once(&it.expression).chain(&it.message_expression));
        (self.conditions.iter().map(|condition| parts(&condition.expression)))
            .chain(variables.filter_map(|(variable, compiled)| Some((&variable.text, compiled.program.as_ref()?))))
            .chain(self.mutations.iter().map(|mutation| parts(&mutation.expression)))
            .chain(validations.map(parts))
            .chain(self.audit_annotations.iter().map(|annotation| parts(&annotation.expression)))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FailurePolicy {
    Fail,
    Ignore,
}

#[derive(Clone, Debug)]
pub struct ParamKind {
    pub api_version: String,
    pub kind: String,
    pub location: Location,
}

pub struct Expression {
    pub text: Text,
    pub program: Program,
}

pub struct Variable {
    pub name: Text,
    pub text: Text,
}

/// A match condition, or an audit annotation under its key.
pub struct Named {
    pub name: Text,
    pub expression: Expression,
}

pub struct Mutation {
    pub patch_type: PatchType,
    pub expression: Expression,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PatchType {
    ApplyConfiguration,
    JsonPatch,
}

pub struct Validation {
    pub expression: Expression,
    pub message: Option<Text>,
    pub message_expression: Option<Expression>,
    pub reason: Reason,
}

/// The `reason` of a refusal's Status.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    BadRequest,
    Forbidden,
    Invalid,
    RequestEntityTooLarge,
    InternalError,
    ServiceUnavailable,
}

impl Reason {
    pub fn name(self) -> &'static str {
        match self {
            Self::BadRequest => "BadRequest",
            Self::Forbidden => "Forbidden",
            Self::Invalid => "Invalid",
            Self::RequestEntityTooLarge => "RequestEntityTooLarge",
            Self::InternalError => "InternalError",
            Self::ServiceUnavailable => "ServiceUnavailable",
        }
    }

    pub fn code(self) -> u16 {
        match self {
            Self::BadRequest => 400,
            Self::Forbidden => 403,
            Self::Invalid => 422,
            Self::RequestEntityTooLarge => 413,
            Self::InternalError => 500,
            Self::ServiceUnavailable => 503,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Binding {
    pub phase: Phase,
    pub api_version: Text,
    pub name: Text,
    pub policy_name: Text,
    /// Matches everything if the binding gives none.
    pub resources: MatchResources,
    pub param_ref: Option<ParamRef>,
    /// As written; empty for a mutating binding.
    pub actions: Vec<Action>,
    /// It is evaluated and recorded, and changes nothing.
    pub is_shadow: bool,
}

/// The strongest comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Action {
    Deny,
    Warn,
    Audit,
}

impl Action {
    pub fn name(self) -> &'static str {
        match self {
            Self::Deny => "Deny",
            Self::Warn => "Warn",
            Self::Audit => "Audit",
        }
    }
}

#[derive(Clone, Debug)]
pub struct ParamRef {
    pub choice: ParamChoice,
    /// If absent, the request's namespace.
    pub namespace: Option<String>,
    /// `parameterNotFoundAction: Deny`.
    pub is_required: bool,
    pub location: Location,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum ParamChoice {
    Name(String),
    Selector(LabelSelector),
}
