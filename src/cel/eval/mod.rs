//! Runs programs over one set of inputs, within one budget.
//!
//! Follows `staging/src/k8s.io/apiserver/pkg/admission/plugin/cel/activation.go` and
//! `staging/src/k8s.io/apiserver/pkg/admission/plugin/cel/composition.go` in Kubernetes v1.34.

mod aggregates;
mod macros;
mod nodes;
mod paths;

use std::collections::BTreeSet;

use nodes::Frame;
pub(super) use paths::is_key;
use smallvec::SmallVec;

use super::library::authorizer::Authorizer;
use super::meter::{EXPRESSION_LIMIT, EvalError, Interrupted, Limits, Meter};
use super::plan::node::Node;
use super::program::{Program, Variable};
use super::val::{Outcome, Val};
use super::{go, with_stack};
use crate::document::value::{Arena, Value};
use crate::kubernetes::rbac::{ResourceAttributes, User};

/// What expressions can read. Whatever is left at its default is null, or absent.
#[derive(Clone, Copy, Default)]
pub struct Inputs<'a, 'w> {
    pub object: Value<'a>,
    pub old_object: Value<'a>,
    pub params: Value<'a>,
    pub request: Value<'a>,
    pub namespace_object: Value<'a>,
    /// Those of the scope that compiled the programs.
    pub variables: &'a [Variable],
    /// The API server leaves this out for audit annotations and message expressions.
    pub access: Option<&'w Access<'a, 'w>>,
}

/// What `authorizer` stands for.
#[derive(Clone, Copy)]
pub struct Access<'a, 'w> {
    pub authorizer: &'w dyn Authorizer,
    /// Who made the request.
    pub user: User<'a>,
    /// What it is about, for `authorizer.requestResource`.
    pub resource: ResourceAttributes<'a>,
}

/// Why a program gave no result. It displays in the API server's words.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Failure {
    #[error("expression '{expression}' resulted in error: {cause}")]
    Runtime { expression: String, cause: String },
    /// The expression has a value, but not one that can be used.
    #[error("{0}")]
    Unusable(String),
    /// The API server of the stated release crashes on this result, so no failure policy ignores it.
    #[error("before Kubernetes 1.37, the API server panics on an Object in a list or a map that is a patch's value")]
    Panic,
    /// Nothing more may run on this budget.
    #[error("validation failed due to running out of cost budget, no further validation rules will be run")]
    OutOfBudget,
    #[error(transparent)]
    Interrupted(#[from] Interrupted),
}

/// What ran, for coverage.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Trace {
    /// The positions of the variables that were evaluated.
    pub variables: BTreeSet<usize>,
    /// Each branch taken: whose it is, and its position in [`Program::branches`].
    pub branches: BTreeSet<(Origin, usize)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Origin {
    /// The program that was asked for.
    Expression,
    Variable(usize),
}

/// Programs that run in one evaluation share its budget, and the values of its variables.
pub struct Evaluation<'a, 'w> {
    pub(super) meter: Meter<'a>,
    inputs: Inputs<'a, 'w>,
    /// By position, as far as any has been asked for.
    variables: SmallVec<[Option<Outcome<'a>>; 4]>,
    origin: Origin,
    trace: Option<Box<Trace>>,
}

impl<'a, 'w> Evaluation<'a, 'w> {
    #[inline]
    pub fn new(arena: &'a Arena, inputs: Inputs<'a, 'w>, budget: u64, limits: Limits) -> Self {
        let meter = Meter::new(arena, budget, limits);
        Self { meter, inputs, variables: SmallVec::new(), origin: Origin::Expression, trace: None }
    }

    /// For a CRD's rule. It has no variables, so `self` and `oldSelf` take their place.
    pub fn of_rule(arena: &'a Arena, own: Val<'a>, old: Val<'a>, budget: u64) -> Self {
        let variables = [own, old].into_iter().map(|value| Some(Ok(value))).collect();
        Self { variables, ..Self::new(arena, Inputs::default(), budget, Limits::NONE) }
    }

    #[inline]
    pub fn value(&mut self, program: &'a Program) -> Result<Val<'a>, Failure> {
        self.meter.allow(EXPRESSION_LIMIT);
        self.eval(program.root(), &Frame::default()).map_err(|fault| Failure::of(program, fault))
    }

    /// Whether the value is `true`. As in the API server, any other value counts as false.
    #[inline]
    pub fn holds(&mut self, program: &'a Program) -> Result<bool, Failure> {
        Ok(self.value(program)?.as_bool() == Some(true))
    }

    /// The cost so far, variables included.
    pub fn cost(&self) -> u64 {
        self.meter.spent()
    }

    pub fn budget_left(&self) -> u64 {
        self.meter.budget_left()
    }

    /// Starts to record which variables and branches run.
    pub fn start_trace(&mut self) {
        self.trace = Some(Box::default());
    }

    /// What has run since this was last called; nothing, unless a trace was started.
    pub fn take_trace(&mut self) -> Trace {
        self.trace.as_deref_mut().map(std::mem::take).unwrap_or_default()
    }

    #[inline]
    fn take_branch(&mut self, branch: usize) {
        if let Some(trace) = &mut self.trace {
            trace.branches.insert((self.origin, branch));
        }
    }

    #[inline]
    fn variable(&mut self, index: usize) -> Outcome<'a> {
        match self.variables.get(index) {
            Some(Some(known)) => *known,
            _ => self.first_use(index),
        }
    }

    /// A variable has a cost limit of its own, and whatever ends it is a plain error to its reader.
    fn first_use(&mut self, index: usize) -> Outcome<'a> {
        let Some(Variable { name, program: Some(program) }) = self.inputs.variables.get(index) else {
            return Err(EvalError::Error(&"a variable did not compile"));
        };
        if let Some(trace) = &mut self.trace {
            trace.variables.insert(index);
        }
        // Through `dyn(variables)` it can reach itself.
        self.remember(index, Err(EvalError::Error(&"the variable depends on itself")));
        let (allowance, origin) = (self.meter.allowance(), self.origin);
        self.meter.allow(EXPRESSION_LIMIT);
        self.origin = Origin::Variable(index);
        let outcome = with_stack(|| self.eval(program.root(), &Frame::default()));
        self.origin = origin;
        self.meter.allow(allowance);
        let outcome = outcome.map_err(|fault| match fault {
            EvalError::Error(cause) | EvalError::Abort(cause) => {
                self.meter.error(format_args!("composited variable {} fails to evaluate: {cause}", go::Quoted(name)))
            }
            other => other,
        });
        self.remember(index, outcome);
        outcome
    }

    fn remember(&mut self, index: usize, outcome: Outcome<'a>) {
        if self.variables.len() <= index {
            self.variables.resize(index + 1, None);
        }
        self.variables[index] = Some(outcome);
    }
}

impl Failure {
    #[cold]
    pub(super) fn of(program: &Program, fault: EvalError<'_>) -> Self {
        match fault {
            EvalError::Error(cause) | EvalError::Abort(cause) => {
                Self::Runtime { expression: program.source().to_owned(), cause: (*cause).to_owned() }
            }
            EvalError::OutOfBudget => Self::OutOfBudget,
            EvalError::Interrupted(reason) => Self::Interrupted(reason),
        }
    }
}

/// The value and the cost of a node that reads no input.
pub(super) fn constant<'a>(arena: &'a Arena, node: &Node<'a>) -> Result<(Val<'a>, u64), EvalError<'a>> {
    let mut evaluation = Evaluation::new(arena, Inputs::default(), EXPRESSION_LIMIT, Limits::NONE);
    Ok((evaluation.eval(node, &Frame::default())?, evaluation.cost()))
}
