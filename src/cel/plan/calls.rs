//! Plans calls and binary operators.

use super::node::{Body, Call, Node};
use super::{Folding, Planned, Planner, refuse};
use crate::cel::check::Meaning;
use crate::cel::eval;
use crate::cel::library::cost::Cost;
use crate::cel::library::regex::{Pattern, Search};
use crate::cel::library::{self, Overload};
use crate::cel::meter::EvalError;
use crate::cel::syntax::ast::{Expr, Operator};
use crate::cel::val::{Key, List, Val};

/// Functions that are often given constants, and whose results are no larger than their arguments.
const FOLDED: [&str; 6] = ["size", "quantity", "ip", "cidr", "semver", "url"];

/// A program keeps its constant patterns compiled, and nothing meters that. Those past this much effort, which
/// comes to some 60 MiB, are treated like computed ones.
const MAX_PATTERN_EFFORT: usize = 32_000_000;

impl<'a> Planner<'_, 'a> {
    fn candidates(&self, expr: &Expr) -> &[&'static Overload] {
        if let Meaning::Function { overloads, .. } = self.checked.meaning(expr) { overloads } else { &[] }
    }

    pub(super) fn binary(&mut self, expr: &Expr, operator: Operator, left: &Expr, right: &Expr) -> Planned<'a> {
        let operands = [self.operand(left)?, self.operand(right)?];
        Ok(match (operator, operands) {
            (Operator::Equal | Operator::NotEqual, operands) => {
                Node::Equal { operands: Box::new(operands), negated: operator == Operator::NotEqual }
            }
            (Operator::In, [item, Node::Constant(constants)])
                if self.candidates(expr).len() == 1 && is_set(constants) =>
            {
                if constants.size() == Some(0) {
                    Node::Constant(Val::Bool(false))
                } else {
                    Node::InConstants { item: Box::new(item), constants: as_set(constants) }
                }
            }
            (_, operands) => Node::Call(Box::new(self.dispatch(expr, operands.into()))),
        })
    }

    pub(super) fn call(&mut self, expr: &Expr, target: Option<&Expr>, args: &[Expr]) -> Planned<'a> {
        let is_namespaced = matches!(self.checked.meaning(expr), Meaning::Function { namespaced: true, .. });
        let written: Vec<&Expr> = target.filter(|_| !is_namespaced).into_iter().chain(args).collect();
        let mut operands = written.iter().map(|operand| self.operand(operand)).collect::<Result<Vec<_>, _>>()?;
        let name = self.candidates(expr).first().map_or("", |overload| overload.name);
        if matches!(name, "or" | "orValue") {
            match operands.into_boxed_slice().try_into() {
                Ok(operands) => return Ok(Node::Fallback { operands, unwraps: name == "orValue" }),
                Err(others) => operands = others.into_vec(),
            }
        }
        let mut call = self.dispatch(expr, operands);
        if name == "hasValue" {
            return Ok(Node::HasValue(Box::new(call)));
        } else if name == "check" {
            call.body = Body::AccessCheck;
        } else if let (Some(search), Some(Node::Constant(Val::String(text)))) = (Search::named(name), call.args.get(1))
        {
            let pattern = Pattern::parse(text).map_err(|message| refuse(written.get(1).unwrap_or(&expr), message))?;
            call.stops_at_error = true;
            if self.pattern_effort + pattern.effort() <= MAX_PATTERN_EFFORT {
                self.pattern_effort += pattern.effort();
                call.body = Body::Regex(search, Box::new(pattern));
            }
        }
        let folding = Folding::of(&call.args);
        let node = Node::Call(Box::new(call));
        match folding {
            Folding::Free if library::is_conversion(name) => match eval::constant(self.arena, &node) {
                Ok((value, _)) => Ok(Node::Constant(value)),
                Err(EvalError::Error(message)) => Err(refuse(expr, *message)),
                Err(_) => Ok(node),
            },
            _ if FOLDED.contains(&name) || name == "dyn" => Ok(self.fold(node, folding.min(Folding::Charged))),
            _ => Ok(node),
        }
    }

    pub(super) fn dispatch(&self, expr: &Expr, args: Vec<Node<'a>>) -> Call<'a> {
        let candidates = self.candidates(expr);
        let is_resolved = candidates.len() == 1;
        let price = candidates.last().and_then(|overload| match overload.cost {
            Cost::Always(price) => Some(price),
            Cost::IfResolved(price) => is_resolved.then_some(price),
            Cost::One => None,
        });
        let (overloads, is_dynamic) = match candidates {
            [first, _, ..] if first.guarded => (library::overloads(first.name).map(|found| found.1).collect(), true),
            _ => (candidates.iter().take(1).copied().collect(), false),
        };
        Call {
            overloads,
            stops_at_error: is_dynamic || args.len() > 2,
            args: args.into(),
            price,
            body: Body::Overloads,
        }
    }
}

fn as_set(constants: Val<'_>) -> Box<[Key<'_>]> {
    let as_double = |item| match item {
        Val::Int(number) => Some(Key(Val::Double(number as f64))),
        Val::Uint(number) => Some(Key(Val::Double(number as f64))),
        _ => None,
    };
    let items = constants.as_list().into_iter().flat_map(List::iter);
    let mut keys: Box<[_]> = items.flat_map(|item| Key::spellings(item).chain(as_double(item))).collect();
    keys.sort_unstable();
    keys
}

/// Whether the API server turns a constant list into a hash set.
fn is_set(constants: Val<'_>) -> bool {
    let is_hashable =
        |item| matches!(item, Val::Bool(_) | Val::Int(_) | Val::Uint(_) | Val::Double(_) | Val::String(_));
    constants.as_list().is_some_and(|list| list.iter().all(is_hashable))
}
