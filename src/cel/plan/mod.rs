//! Turns a checked syntax tree into the tree that is evaluated.
//!
//! The API server's own planner decides what is free and what fails before a policy is stored, so this one
//! draws the same lines.
//!
//! Follows `interpreter/planner.go` in cel-go v0.26.0, which Kubernetes v1.34 uses.

mod calls;
pub mod documents;
pub mod node;

use std::collections::BTreeSet;

use node::{Macro, Member, Node, Object, Path, Root, Step};

use super::check::environment::{self, Environment, Input};
use super::check::{Checked, Meaning};
use super::issue::{Issue, IssueKind};
use super::program::{Branch, BranchKind};
use super::syntax::ast::{self, Expr, ExprKind, Item, Literal, MacroKind, Name, NodeId};
use super::types::Type;
use super::val::Val;
use super::{eval, with_stack};
use crate::document::value::Arena;

/// How many levels the evaluator may descend before it starts to look at the stack.
const UNGUARDED_LEVELS: usize = 16;

type Planned<'a> = Result<Node<'a>, Box<Issue>>;

/// `documents` are the nodes whose values may be turned into documents.
pub fn plan<'a>(
    arena: &'a Arena,
    root: &Expr,
    checked: &Checked,
    environment: &Environment<'_>,
    documents: &BTreeSet<NodeId>,
    branches: &mut Vec<Branch>,
) -> Planned<'a> {
    Planner { arena, checked, environment, documents, branches, depth: 0, pattern_effort: 0 }.expr(root)
}

fn refuse(expr: &Expr, message: impl Into<String>) -> Box<Issue> {
    Box::new(Issue::unplaced(IssueKind::InvalidConstant, expr.range.clone(), message))
}

struct Planner<'p, 'a> {
    arena: &'a Arena,
    checked: &'p Checked,
    environment: &'p Environment<'p>,
    documents: &'p BTreeSet<NodeId>,
    branches: &'p mut Vec<Branch>,
    depth: usize,
    /// Of the patterns kept so far.
    pattern_effort: usize,
}

impl<'a> Planner<'_, 'a> {
    fn text(&self, text: &str) -> &'a str {
        self.arena.alloc_str(text)
    }

    fn expr(&mut self, expr: &Expr) -> Planned<'a> {
        self.depth += 1;
        let planned = with_stack(|| self.node(expr));
        self.depth -= 1;
        if self.documents.contains(&expr.id) { planned.map(|node| self.document(node)) } else { planned }
    }

    fn document(&self, node: Node<'a>) -> Node<'a> {
        let converted = |value: Val<'a>| value.to_document(self.arena).unwrap_or(value);
        match node {
            Node::Constant(value) => Node::Constant(converted(value)),
            Node::Folded(value, cost) => Node::Folded(converted(value), cost),
            _ => Node::Document(Box::new(node)),
        }
    }

    /// Plans an operand that its parent will not take apart.
    fn operand(&mut self, expr: &Expr) -> Planned<'a> {
        self.expr(expr).map(|node| self.guarded(node))
    }

    fn guarded(&self, node: Node<'a>) -> Node<'a> {
        let is_due = self.depth > UNGUARDED_LEVELS && node.value().is_none();
        if is_due { Node::Deep(Box::new(node)) } else { node }
    }

    fn node(&mut self, expr: &Expr) -> Planned<'a> {
        if let Some(named) = self.named(expr) {
            return named;
        }
        Ok(match &expr.kind {
            ExprKind::Literal(literal) => Node::Constant(self.literal(literal)),
            ExprKind::Ident(name) => return Err(refuse(expr, format!("undeclared reference to '{name}'"))),
            ExprKind::Select { operand, field, optional } => self.select(operand, field, *optional)?,
            ExprKind::Has { operand, field } => {
                let mut path = self.path_from(operand)?;
                path.steps.push(Step { key: Node::Constant(Val::String(self.text(&field.text))), optional: false });
                Node::Path(Box::new(Path { tests_presence: true, base_cost: 0, ..path }))
            }
            ExprKind::Index { operand, index, optional } => self.index(operand, index, *optional)?,
            ExprKind::Call { target, args, .. } => self.call(expr, target.as_deref(), args)?,
            ExprKind::Not(operand) => Node::Not(Box::new(self.operand(operand)?)),
            ExprKind::Negate(operand) => self.call(expr, Some(operand), &[])?,
            ExprKind::Binary { operator, left, right } => self.binary(expr, *operator, left, right)?,
            ExprKind::And(terms) => self.logical(terms, BranchKind::And)?,
            ExprKind::Or(terms) => self.logical(terms, BranchKind::Or)?,
            ExprKind::Conditional { condition, then, otherwise } => {
                let first_branch = self.branches.len();
                self.branches.push(Branch { kind: BranchKind::Then, range: then.range.clone() });
                self.branches.push(Branch { kind: BranchKind::Otherwise, range: otherwise.range.clone() });
                let parts = [self.operand(condition)?, self.inlined(then)?, self.inlined(otherwise)?];
                Node::Conditional { parts: Box::new(parts), first_branch }
            }
            ExprKind::List(items) => {
                let members = items.iter().map(|item| self.member((), item)).collect::<Result<Box<_>, _>>()?;
                let folding = Folding::of(members.iter().map(|member| &member.value));
                self.fold(Node::List(members), folding)
            }
            ExprKind::Map(items) => {
                let members = items.iter().map(|item| self.operand(&item.key).and_then(|key| self.member(key, item)));
                let members = members.collect::<Result<Box<_>, _>>()?;
                let folding = Folding::of(members.iter().flat_map(|member| [&member.key, &member.value]));
                // The API server builds a constant map at once, and panics.
                if folding == Folding::Free && members.iter().any(|it| matches!(it.key, Node::Constant(Val::Bytes(_))))
                {
                    return Err(refuse(expr, "bytes cannot be a map's key"));
                }
                self.fold(Node::Map(members), folding)
            }
            ExprKind::Struct { name, fields } => self.object(name, fields)?,
            ExprKind::Macro(call) => self.binding_macro(expr, call)?,
        })
    }

    fn literal(&self, literal: &Literal) -> Val<'a> {
        match literal {
            Literal::Null => Val::Null,
            Literal::Bool(value) => Val::Bool(*value),
            Literal::Int(value) => Val::Int(*value),
            Literal::Uint(value) => Val::Uint(*value),
            Literal::Double(value) => Val::Double(*value),
            Literal::String(text) => Val::String(self.text(text)),
            Literal::Bytes(bytes) => Val::Bytes(self.arena.alloc_slice_copy(bytes)),
        }
    }

    /// The node for a name, which may have dots in it.
    fn named(&self, expr: &Expr) -> Option<Planned<'a>> {
        let root = match *self.checked.meaning(expr) {
            Meaning::Input(input) => Some(Root::Input(input)),
            Meaning::Local { distance, second } => Some(Root::Local { distance, second }),
            Meaning::TypeName => None,
            Meaning::Plain | Meaning::Function { .. } => return None,
        };
        // The API server takes any name whose value is a type for the name of a type, even a macro's variable.
        if let Some(root) = root.filter(|_| !matches!(self.checked.type_of(expr), Type::Meta(_))) {
            let path = Path { root, steps: Vec::new(), tests_presence: false, is_inlined: false, base_cost: 1 };
            return Some(Ok(Node::Path(Box::new(path))));
        }
        let name = expr.dotted_name()?;
        Some(match environment::type_named(&name) {
            Some(_) => Ok(Node::Constant(Val::Type(self.text(&name)))),
            None => Err(refuse(expr, format!("reference to undefined type: {name}"))),
        })
    }

    fn path_from(&mut self, operand: &Expr) -> Result<Path<'a>, Box<Issue>> {
        let node = match self.expr(operand)? {
            Node::Path(path) if !path.tests_presence => return Ok(*path),
            other => other,
        };
        let is_conditional = match &node {
            Node::Macro(call) => matches!(call.kind, MacroKind::OptMap | MacroKind::OptFlatMap),
            other => matches!(other, Node::Conditional { .. }),
        };
        let root = Root::Node(self.guarded(node));
        Ok(Path {
            root,
            steps: Vec::new(),
            tests_presence: false,
            is_inlined: false,
            base_cost: u64::from(!is_conditional),
        })
    }

    fn select(&mut self, operand: &Expr, field: &Name, optional: bool) -> Planned<'a> {
        let mut path = self.path_from(operand)?;
        let is_variable = matches!(path.root, Root::Input(Input::Variables)) && path.steps.is_empty() && !optional;
        match self.environment.variable(&field.text).filter(|_| is_variable) {
            Some((index, _)) => path.root = Root::Variable(index),
            None => path.steps.push(Step { key: Node::Constant(Val::String(self.text(&field.text))), optional }),
        }
        Ok(Node::Path(Box::new(path)))
    }

    fn index(&mut self, operand: &Expr, index: &Expr, optional: bool) -> Planned<'a> {
        let mut path = self.path_from(operand)?;
        let key = self.inlined(index)?;
        if let Node::Constant(constant) = key
            && !eval::is_key(constant)
        {
            return Err(refuse(index, format!("invalid qualifier type: {}", constant.go_type())));
        }
        path.steps.push(Step { key, optional });
        Ok(Node::Path(Box::new(path)))
    }

    /// Plans an index or an arm of a conditional. There, a path costs only its steps.
    fn inlined(&mut self, expr: &Expr) -> Planned<'a> {
        let mut node = self.expr(expr)?;
        if let Node::Path(path) = &mut node {
            (path.is_inlined, path.base_cost) = (true, 0);
        }
        Ok(self.guarded(node))
    }

    fn logical(&mut self, terms: &[Expr], kind: BranchKind) -> Planned<'a> {
        let first_branch = self.branches.len();
        self.branches.extend(terms.iter().skip(1).map(|term| Branch { kind, range: term.range.clone() }));
        let terms = terms.iter().map(|term| self.operand(term)).collect::<Result<_, _>>()?;
        Ok(Node::Logical { decisive: kind == BranchKind::Or, terms, first_branch })
    }

    fn member<K, L>(&mut self, key: K, item: &Item<L>) -> Result<Member<'a, K>, Box<Issue>> {
        Ok(Member { key, value: self.operand(&item.value)?, optional: item.optional })
    }

    fn object(&mut self, name: &Name, fields: &[Item<Name>]) -> Planned<'a> {
        let mut names: Vec<&str> = fields.iter().map(|field| self.text(&field.key.text)).collect();
        names.sort_unstable();
        names.dedup();
        let position = |field: &Item<Name>| names.partition_point(|name| *name < field.key.text.as_str());
        let fields = fields.iter().map(|field| self.member(position(field), field)).collect::<Result<Box<_>, _>>()?;
        let folding = Folding::of(fields.iter().map(|field| &field.value)).min(Folding::Charged);
        let object = Object { type_name: self.text(&name.text), names: names.into(), fields };
        Ok(self.fold(Node::Object(Box::new(object)), folding))
    }

    fn binding_macro(&mut self, expr: &Expr, call: &ast::Macro) -> Planned<'a> {
        let inner = call.filter.iter().chain([&call.body]).flat_map(Expr::descendants);
        Ok(Node::Macro(Box::new(Macro {
            kind: call.kind,
            target: self.operand(&call.target)?,
            has_two_variables: call.second.is_some(),
            filter: call.filter.as_ref().map(|filter| self.operand(filter)).transpose()?,
            body: self.operand(&call.body)?,
            weight: 1 + inner.count() / 4,
            finish: (call.kind == MacroKind::SortBy).then(|| self.dispatch(expr, Vec::new())),
        })))
    }

    /// Works a node out now, if it can be. One that fails is left to fail when it runs.
    fn fold(&self, node: Node<'a>, folding: Folding) -> Node<'a> {
        match (folding != Folding::Never).then(|| eval::constant(self.arena, &node)) {
            Some(Ok((value, _))) if folding == Folding::Free => Node::Constant(value),
            Some(Ok((value, cost))) => Node::Folded(value, cost),
            _ => node,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Folding {
    Never,
    Charged,
    Free,
}

impl Folding {
    fn of<'n, 'a: 'n>(operands: impl IntoIterator<Item = &'n Node<'a>>) -> Self {
        let each = operands.into_iter().map(|operand| match operand {
            Node::Constant(_) => Self::Free,
            Node::Folded(..) => Self::Charged,
            _ => Self::Never,
        });
        each.min().unwrap_or(Self::Free)
    }
}
