//! The type checker. It refuses what the API server refuses, and records what each name and call means.
//!
//! Follows `checker/checker.go` in cel-go v0.26.0, which Kubernetes v1.34 uses.

mod aggregates;
mod calls;
mod constants;
pub mod environment;
mod macros;
mod unify;

use std::collections::BTreeSet;
use std::ops::Range;

pub use calls::{is_function, result_of};
use environment::{Environment, Input, VARIABLES};
use unify::Unifier;

use super::addition::Addition;
use super::issue::{Issue, IssueKind};
use super::library::Overload;
use super::syntax::ast::{Ast, Expr, ExprKind, Literal, Name};
use super::types::Type;
use super::with_stack;

/// The checker's side tables for one [`Ast`].
#[derive(Debug)]
pub struct Checked {
    /// Empty if the expression is sound. The tables are filled in either way.
    pub issues: Vec<Issue>,
    pub uses: Uses,
    types: Vec<Type>,
    meanings: Vec<Meaning>,
}

impl Checked {
    /// `dyn` for the parts of a qualified name, such as `optional` in `optional.of(1)`.
    pub fn type_of(&self, expr: &Expr) -> &Type {
        self.types.get(expr.id).unwrap_or(&Type::Dyn)
    }

    pub(super) fn meaning(&self, expr: &Expr) -> &Meaning {
        self.meanings.get(expr.id).unwrap_or(&Meaning::Plain)
    }
}

/// What an expression needs from its surroundings.
#[derive(Clone, Debug, Default)]
pub struct Uses {
    pub inputs: BTreeSet<Input>,
    /// The positions of the `variables.…` that it names.
    pub variables: BTreeSet<usize>,
    /// Each use of a function, a macro or syntax that not every release has.
    pub additions: Vec<Addition>,
}

#[derive(Clone, Debug)]
pub(super) enum Meaning {
    Plain,
    Input(Input),
    /// A macro's variable: how many macros out, and whether it is the second.
    Local {
        distance: usize,
        second: bool,
    },
    TypeName,
    /// The overloads that the argument types allow. With `namespaced`, the target is part of the name.
    Function {
        overloads: Vec<&'static Overload>,
        namespaced: bool,
    },
}

pub fn check(ast: &Ast, environment: &Environment<'_>) -> Checked {
    let mut checker = Checker {
        environment,
        unifier: Unifier::default(),
        scopes: Vec::new(),
        checked: Checked {
            issues: Vec::new(),
            uses: Uses::default(),
            types: vec![Type::Dyn; ast.node_count],
            meanings: vec![Meaning::Plain; ast.node_count],
        },
    };
    checker.expr(&ast.root);
    let Checker { unifier, mut checked, .. } = checker;
    for found in &mut checked.types {
        *found = with_stack(|| unifier.finish(found));
    }
    if unifier.is_exhausted() {
        checked.types.fill(Type::Error);
        let message = "the expression's types are too complex to check";
        checked.issues = vec![Issue::unplaced(IssueKind::Limit, ast.root.range.clone(), message)];
    } else if checked.issues.is_empty() {
        checked.issues = constants::validate(&ast.root, &checked);
    }
    checked
}

fn issue_at(expr: &Expr, kind: IssueKind, message: String) -> Issue {
    Issue { kind, range: expr.range.clone(), caret: Some(expr.caret), message }
}

fn mismatch(expected: &Type, found: &Type) -> String {
    format!("expected type '{expected}' but found '{found}'")
}

pub(super) fn undeclared(name: &str) -> String {
    format!("undeclared reference to '{name}' (in container '')")
}

/// The one or two variables of a macro.
type Bindings<'c> = [Option<(&'c str, Type)>; 2];

struct Checker<'c> {
    environment: &'c Environment<'c>,
    unifier: Unifier,
    scopes: Vec<Bindings<'c>>,
    checked: Checked,
}

impl<'c> Checker<'c> {
    fn report(&mut self, expr: &Expr, kind: IssueKind, message: String) -> Type {
        self.report_part(&expr.range, expr.caret, kind, message)
    }

    fn report_part(&mut self, range: &Range<usize>, caret: usize, kind: IssueKind, message: String) -> Type {
        self.checked.issues.push(Issue { kind, range: range.clone(), caret: Some(caret), message });
        Type::Error
    }

    fn mean(&mut self, expr: &Expr, meaning: Meaning) {
        if let Some(slot) = self.checked.meanings.get_mut(expr.id) {
            *slot = meaning;
        }
    }

    fn expr(&mut self, expr: &'c Expr) -> Type {
        let found = with_stack(|| {
            let found = self.infer(expr);
            // Walking the type counts its size against the limits, before anything prints or compares it.
            self.unifier.resolve(&found);
            if self.unifier.is_exhausted() { Type::Error } else { found }
        });
        if let Some(slot) = self.checked.types.get_mut(expr.id) {
            slot.clone_from(&found);
        }
        found
    }

    fn infer(&mut self, expr: &'c Expr) -> Type {
        match &expr.kind {
            ExprKind::Literal(literal) => literal_type(literal),
            ExprKind::Ident(name) => self
                .name(expr, name)
                .unwrap_or_else(|| self.report(expr, IssueKind::UndeclaredName(name.clone()), undeclared(name))),
            ExprKind::Select { operand, field, optional } => expr
                .dotted_name()
                .and_then(|name| self.name(expr, &name))
                .unwrap_or_else(|| self.select(expr, operand, field, *optional)),
            ExprKind::Has { operand, field } => {
                self.select(expr, operand, field, false);
                Type::Bool
            }
            ExprKind::Index { operand, index, optional } => {
                self.operator(expr, if *optional { "_[?_]" } else { "_[_]" }, &[operand, index])
            }
            ExprKind::Call { target, function, args } => self.call(expr, target.as_deref(), function, args),
            ExprKind::Not(operand) => self.operator(expr, "!_", &[operand]),
            ExprKind::Negate(operand) => self.operator(expr, "-_", &[operand]),
            ExprKind::Binary { operator, left, right } => self.operator(expr, operator.function(), &[left, right]),
            ExprKind::And(terms) | ExprKind::Or(terms) => {
                let refused = terms.iter().filter(|term| !self.condition(term)).count();
                if refused == 0 { Type::Bool } else { Type::Error }
            }
            ExprKind::Conditional { condition, then, otherwise } => {
                self.operator(expr, "_?_:_", &[condition, then, otherwise])
            }
            ExprKind::List(items) => self.list(items),
            ExprKind::Map(items) => self.map(items),
            ExprKind::Struct { name, fields } => self.object(expr, name, fields),
            ExprKind::Macro(call) => self.binding_macro(expr, call),
        }
    }

    /// Checks an operand of `&&` or `||`.
    fn condition(&mut self, expr: &'c Expr) -> bool {
        let found = self.expr(expr);
        let fits = self.unifier.fit(&found, &Type::Bool);
        if !fits {
            self.report(expr, IssueKind::TypeMismatch, mismatch(&Type::Bool, &found));
        }
        fits
    }

    fn name(&mut self, expr: &Expr, name: &str) -> Option<Type> {
        let local = self.scopes.iter().rev().enumerate().find_map(|(distance, scope)| {
            let (index, (_, found)) = scope.iter().flatten().enumerate().find(|(_, bound)| bound.0 == name)?;
            Some((Meaning::Local { distance, second: index == 1 }, found.clone()))
        });
        let (meaning, found) = local.or_else(|| self.global(name))?;
        self.mean(expr, meaning);
        Some(found)
    }

    fn global(&mut self, name: &str) -> Option<(Meaning, Type)> {
        if let Some((input, found)) = self.environment.input(name) {
            self.checked.uses.inputs.insert(input);
            return Some((Meaning::Input(input), found));
        }
        let is_struct = || self.environment.declares_struct(name).then(|| Type::named(name));
        let denoted = environment::type_named(name).or_else(is_struct)?;
        Some((Meaning::TypeName, Type::Meta(denoted.into())))
    }

    fn select(&mut self, expr: &Expr, operand: &'c Expr, field: &Name, optional: bool) -> Type {
        let operand = self.expr(operand);
        let (owner, optional) = match self.unifier.resolve(&operand) {
            Type::Optional(inner) => ((*inner).clone(), true),
            plain => (plain, optional),
        };
        let found = match &owner {
            Type::Map(_, value) => (**value).clone(),
            Type::Struct(name) => self.field(name, field, expr.caret),
            Type::Dyn | Type::Error | Type::Unknown(_) => {
                self.unifier.fit(&Type::Dyn, &owner);
                Type::Dyn
            }
            _ => {
                self.report(expr, IssueKind::TypeMismatch, format!("type '{owner}' does not support field selection"));
                Type::Dyn
            }
        };
        if optional { Type::optional(found) } else { found }
    }

    fn field(&mut self, owner: &str, field: &Name, caret: usize) -> Type {
        if !self.environment.describes(owner) {
            let message = format!("unexpected failed resolution of '{owner}'");
            return self.report_part(&field.range, caret, IssueKind::TypeMismatch, message);
        }
        if owner == VARIABLES {
            self.checked.uses.variables.extend(self.environment.variable(&field.text).map(|(index, _)| index));
        }
        self.environment.field(owner, &field.text).unwrap_or_else(|| {
            let kind = IssueKind::UnknownField { owner: owner.to_owned(), field: field.text.clone() };
            self.report_part(&field.range, caret, kind, format!("undefined field '{}'", field.text))
        })
    }
}

fn literal_type(literal: &Literal) -> Type {
    match literal {
        Literal::Null => Type::Null,
        Literal::Bool(_) => Type::Bool,
        Literal::Int(_) => Type::Int,
        Literal::Uint(_) => Type::Uint,
        Literal::Double(_) => Type::Double,
        Literal::String(_) => Type::String,
        Literal::Bytes(_) => Type::Bytes,
    }
}
