//! The walk over a program's tree, with its operators and calls.
//!
//! Follows `interpreter/interpretable.go` in cel-go v0.26.0, which Kubernetes v1.34 uses.

use std::cell::Cell;

use super::Evaluation;
use crate::cel::library::{Args, authorizer, cost};
use crate::cel::meter::{EvalError, NO_OVERLOAD};
use crate::cel::plan::node::{Body, Call, Node};
use crate::cel::val::{Key, Outcome, Val, compare};
use crate::cel::with_stack;

/// The variables of the innermost macro, and a link to those of the next.
#[derive(Default)]
pub struct Frame<'f, 'a> {
    pub values: [Val<'a>; 2],
    /// A cost that falls due if the variable is read. The API server evaluates `optMap`'s target again then.
    pub owed: Cell<u64>,
    pub outer: Option<&'f Frame<'f, 'a>>,
}

impl<'a> Evaluation<'a, '_> {
    /// Constants are a third of all nodes, and are not worth a call.
    #[inline]
    pub(super) fn eval(&mut self, node: &Node<'a>, frame: &Frame<'_, 'a>) -> Outcome<'a> {
        match node {
            Node::Constant(value) => Ok(*value),
            Node::Path(path) => self.path(path, frame),
            _ => self.operation(node, frame),
        }
    }

    /// Only chooses what to call, so that it needs no frame to speak of.
    fn operation(&mut self, node: &Node<'a>, frame: &Frame<'_, 'a>) -> Outcome<'a> {
        match node {
            Node::Constant(value) => Ok(*value),
            Node::Folded(value, cost) => self.meter.charge(*cost).map(|()| *value),
            Node::Path(path) => self.path(path, frame),
            Node::Not(operand) => self.not(operand, frame),
            Node::Equal { operands, negated } => self.equal(operands, *negated, frame),
            Node::InConstants { item, constants } => self.is_among(item, constants, frame),
            Node::Logical { decisive, terms, first_branch } => self.logical(*decisive, terms, *first_branch, frame),
            Node::Conditional { parts, first_branch } => self.conditional(parts, *first_branch, frame),
            Node::Fallback { operands, unwraps } => self.fallback(operands, *unwraps, frame),
            Node::HasValue(call) => self.has_value(call, frame),
            Node::Call(call) => self.call(call, frame),
            Node::List(members) => self.list(members, frame),
            Node::Map(members) => self.map(members, frame),
            Node::Object(object) => self.object(object, frame),
            Node::Macro(call) => self.binding_macro(call, frame),
            Node::Document(inner) => self.document(inner, frame),
            Node::Deep(inner) => self.deep(inner, frame),
        }
    }

    #[inline(never)]
    fn not(&mut self, operand: &Node<'a>, frame: &Frame<'_, 'a>) -> Outcome<'a> {
        let operand = self.test(operand, frame)?;
        self.meter.charge(1)?;
        Ok(Val::Bool(!operand?))
    }

    #[inline(never)]
    fn is_among(&mut self, item: &Node<'a>, constants: &[Key<'a>], frame: &Frame<'_, 'a>) -> Outcome<'a> {
        let item = Key::new(self.eval(item, frame)?)?;
        Ok(Val::Bool(constants.binary_search(&item).is_ok()))
    }

    #[inline(never)]
    fn conditional(&mut self, parts: &[Node<'a>; 3], first_branch: usize, frame: &Frame<'_, 'a>) -> Outcome<'a> {
        let [condition, then, otherwise] = parts;
        let holds = self.test(condition, frame)??;
        self.take_branch(first_branch + usize::from(!holds));
        match if holds { then } else { otherwise } {
            arm @ (Node::Path(_) | Node::Conditional { .. }) => self.eval(arm, frame),
            arm => self.eval(arm, frame)?.resolved(&mut self.meter),
        }
    }

    #[inline(never)]
    fn fallback(&mut self, [first, second]: &[Node<'a>; 2], unwraps: bool, frame: &Frame<'_, 'a>) -> Outcome<'a> {
        match self.eval(first, frame) {
            Ok(Val::Optional(None)) => self.eval(second, frame),
            Ok(Val::Optional(Some(value))) if unwraps => value.intact(),
            other => other,
        }
    }

    /// The commonest call of all needs no overloads, unless it fails.
    #[inline(never)]
    fn has_value(&mut self, call: &Call<'a>, frame: &Frame<'_, 'a>) -> Outcome<'a> {
        match self.operand(call.args.first().ok_or(NO_OVERLOAD)?, frame)? {
            Ok(Val::Optional(held)) => self.meter.charge(1).map(|()| Val::Bool(held.is_some())),
            other => {
                let mut args = Args::default();
                args.push(other.unwrap_or_default());
                self.invoke(call, &args, other.err())
            }
        }
    }

    #[inline(never)]
    fn deep(&mut self, node: &Node<'a>, frame: &Frame<'_, 'a>) -> Outcome<'a> {
        with_stack(|| self.eval(node, frame))
    }

    /// Evaluates a node whose CEL error does not end its parent's work: only a graver fault is the outer error.
    #[inline]
    pub(super) fn operand(&mut self, node: &Node<'a>, frame: &Frame<'_, 'a>) -> Result<Outcome<'a>, EvalError<'a>> {
        match self.eval(node, frame) {
            Err(fault) if !fault.is_absorbable() => Err(fault),
            outcome => Ok(outcome),
        }
    }

    /// Evaluates a condition. The inner error is the condition's own.
    #[inline(always)]
    pub(super) fn test(
        &mut self,
        node: &Node<'a>,
        frame: &Frame<'_, 'a>,
    ) -> Result<Result<bool, EvalError<'a>>, EvalError<'a>> {
        match self.eval(node, frame) {
            Ok(Val::Bool(holds)) => Ok(Ok(holds)),
            Ok(_) => Ok(Err(NO_OVERLOAD)),
            Err(fault) if fault.is_absorbable() => Ok(Err(fault)),
            Err(fault) => Err(fault),
        }
    }

    #[inline(never)]
    fn equal(&mut self, [left, right]: &[Node<'a>; 2], negated: bool, frame: &Frame<'_, 'a>) -> Outcome<'a> {
        let (left, right) = (self.operand(left, frame)?, self.operand(right, frame)?);
        let (a, b) = (left.unwrap_or_default(), right.unwrap_or_default());
        self.meter.work(a.scan_work() + b.scan_work())?;
        self.meter.charge(if matches!(a, Val::Opaque(_)) && !negated { 1 } else { cost::comparison(a, b) })?;
        match compare::equal(&mut self.meter, left?, right?)? {
            None if !negated => Err(NO_OVERLOAD),
            equal => Ok(Val::Bool((equal == Some(true)) != negated)),
        }
    }

    /// A term that decides the result outweighs an error in any other. Otherwise the first error stands.
    #[inline(never)]
    fn logical(
        &mut self,
        decisive: bool,
        terms: &[Node<'a>],
        first_branch: usize,
        frame: &Frame<'_, 'a>,
    ) -> Outcome<'a> {
        let mut error = None;
        for (index, term) in terms.iter().enumerate() {
            if index > 0 {
                self.take_branch(first_branch + index - 1);
            }
            match self.test(term, frame)? {
                Ok(value) if value == decisive => return Ok(Val::Bool(decisive)),
                outcome => error = error.or(outcome.err()),
            }
        }
        error.map_or(Ok(Val::Bool(!decisive)), Err)
    }

    #[inline(never)]
    fn call(&mut self, call: &Call<'a>, frame: &Frame<'_, 'a>) -> Outcome<'a> {
        let mut args = Args::default();
        let mut error = None;
        for (index, arg) in call.args.iter().enumerate() {
            match self.eval(arg, frame) {
                Ok(value) => args.push(value),
                Err(fault) if !fault.is_absorbable() || (call.stops_at_error && index + 1 < call.args.len()) => {
                    return Err(fault);
                }
                Err(fault) => {
                    args.push(Val::Null);
                    error = error.or(Some(fault));
                }
            }
        }
        self.invoke(call, &args, error)
    }

    /// Charges a call, even if an argument has failed, and then makes it.
    #[inline]
    pub(super) fn invoke(&mut self, call: &Call<'a>, args: &Args<'a>, error: Option<EvalError<'a>>) -> Outcome<'a> {
        self.meter.work(args.get(0).scan_work() + args.get(1).scan_work())?;
        let cost = call.price.map_or(Ok(1), |price| price(&mut self.meter, args))?;
        self.meter.charge(cost)?;
        if let Some(error) = error {
            return Err(error);
        }
        match (&call.body, call.overloads.iter().find(|overload| overload.admits(args))) {
            (Body::Overloads, Some(overload)) => (overload.run)(&mut self.meter, args),
            (Body::Regex(search, pattern), Some(_)) => pattern.run(&mut self.meter, args, *search),
            (Body::Regex(..), None) => Err(NO_OVERLOAD),
            (Body::AccessCheck, Some(_)) => {
                authorizer::check(self.inputs.access.ok_or(NO_OVERLOAD)?.authorizer, &mut self.meter, args)
            }
            (_, None) => Err(args.refusal(&mut self.meter, call.overloads.first().map_or("", |it| it.name))),
        }
    }
}
