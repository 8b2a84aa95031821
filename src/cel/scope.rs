//! What each expression of an admission policy may use, and must give.
//!
//! Follows `staging/src/k8s.io/apiserver/pkg/admission/plugin/cel/compile.go` in Kubernetes v1.34.

use super::check::environment::{Environment, Input, JSON_PATCH, NAMESPACE, OBJECT, REQUEST};
use super::issue::CompileError;
use super::program::{Program, Variable};
use super::types::Type;
use crate::kubernetes::release::Emulation;

/// An expression's place in its policy.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    MatchCondition,
    Variable,
    Validation,
    MessageExpression,
    AuditAnnotation,
    ApplyConfiguration,
    JsonPatch,
}

impl Purpose {
    /// The types that the expression may have; any, if there are none.
    pub fn result_types(self) -> Vec<Type> {
        match self {
            Self::MatchCondition | Self::Validation => vec![Type::Bool],
            Self::Variable => Vec::new(),
            Self::MessageExpression => vec![Type::String],
            Self::AuditAnnotation => vec![Type::String, Type::Null],
            Self::ApplyConfiguration => vec![Type::named(OBJECT)],
            Self::JsonPatch => vec![Type::list(Type::named(JSON_PATCH))],
        }
    }
}

impl<'e> Environment<'e> {
    /// What the API server declares. `variables` are those that come before the expression.
    pub fn admission(purpose: Purpose, has_params: bool, variables: &'e [(String, Type)]) -> Self {
        Self {
            object: Some(Type::Dyn),
            old_object: Some(Type::Dyn),
            params: has_params.then_some(Type::Dyn),
            request: Some(Type::named(REQUEST)),
            namespace_object: Some(Type::named(NAMESPACE)),
            authorizer: purpose != Purpose::MessageExpression,
            variables: match purpose {
                Purpose::MatchCondition => None,
                Purpose::Variable => Some(variables),
                _ => Some(variables).filter(|declared| !declared.is_empty()),
            },
            patch_types: matches!(purpose, Purpose::ApplyConfiguration | Purpose::JsonPatch),
            rule_inputs: None,
            provider: None,
            emulation: Emulation::default(),
        }
    }
}

/// Compiles the expressions of one policy. Declare its variables first, in order.
#[derive(Debug)]
pub struct Scope {
    has_params: bool,
    emulation: Emulation,
    types: Vec<(String, Type)>,
    variables: Vec<Variable>,
    /// What the variables read between them.
    inputs: std::collections::BTreeSet<Input>,
}

impl Scope {
    pub fn new(has_params: bool, emulation: Emulation) -> Self {
        Self { has_params, emulation, types: Vec::new(), variables: Vec::new(), inputs: Default::default() }
    }

    pub fn environment(&self, purpose: Purpose) -> Environment<'_> {
        Environment { emulation: self.emulation, ..Environment::admission(purpose, self.has_params, &self.types) }
    }

    pub fn compile(&self, purpose: Purpose, source: &str) -> Result<Program, CompileError> {
        let mut program = Program::compile(source, &self.environment(purpose), &purpose.result_types())?;
        if program.reads(Input::Variables) {
            program.uses.inputs.extend(&self.inputs);
        }
        Ok(program)
    }

    /// Adds `variables.name`. One that does not compile is declared as `dyn`, so that its uses raise no more errors.
    pub fn declare(&mut self, name: &str, source: &str) -> Result<(), CompileError> {
        let (program, result) = match self.compile(Purpose::Variable, source) {
            Ok(program) => (Some(program), Ok(())),
            Err(error) => (None, Err(error)),
        };
        self.inputs.extend(program.iter().flat_map(|program| &program.uses.inputs));
        self.types.push((name.to_owned(), program.as_ref().map_or(Type::Dyn, |it| as_declared(it.result_type()))));
        self.variables.push(Variable { name: name.to_owned(), program });
        result
    }

    /// For [`Inputs::variables`](super::Inputs::variables).
    pub fn into_variables(self) -> Vec<Variable> {
        self.variables
    }
}

/// A variable keeps its type only as far as that is made of scalars, lists and maps.
fn as_declared(found: &Type) -> Type {
    match found {
        Type::List(item) => Type::list(as_declared(item)),
        Type::Map(key, value) => Type::map(as_declared(key), as_declared(value)),
        Type::Optional(_) | Type::Meta(_) | Type::Struct(_) | Type::Opaque(_) => Type::Dyn,
        scalar => scalar.clone(),
    }
}
