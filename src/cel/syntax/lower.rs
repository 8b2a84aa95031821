//! Turns the parser's tree into ours, adding byte ranges and enforcing the API server's depth limits.

use std::ops::Range;

use ::cel::common::ast::{CallExpr, EntryExpr, Expr as Parsed, IdedEntryExpr, IdedExpr, LiteralValue, SourceInfo};

use super::ast::{Ast, Expr, ExprKind, Item, Literal, Name, Operator};
use super::tokens::Tokens;
use super::{MAX_DEPTH, TOO_LONG_A_CHAIN, TOO_NESTED, beyond_limit, macros};
use crate::cel::issue::Issue;

pub fn lower(source: &str, tokens: &Tokens<'_>, offsets: &SourceInfo, root: IdedExpr) -> Result<Ast, Vec<Issue>> {
    let mut lowering = Lowering { tokens, offsets, node_count: 0, issues: Vec::new(), exceeded: None };
    let root = lowering.expr(root, Depth::default());
    match lowering.exceeded {
        Some(message) => Err(vec![beyond_limit(source, message)]),
        None if lowering.issues.is_empty() => {
            Ok(Ast { root, node_count: lowering.node_count, backticks: tokens.in_backticks() })
        }
        None => Err(lowering.issues),
    }
}

/// The API server limits several kinds of nesting, each on its own.
#[derive(Clone, Copy, Default)]
struct Depth {
    /// Enclosing binary operators, conditionals, selections, indexes and method calls.
    operators: usize,
    /// Enclosing right operands of arithmetic, of comparisons, and last arms of conditionals. Each counts
    /// together with the open brackets.
    right_operands: [usize; 3],
}

impl Depth {
    fn operand(self) -> Self {
        Self { operators: self.operators + 1, ..self }
    }

    fn right_operand(mut self, kind: usize) -> Self {
        self.right_operands[kind] += 1;
        self.operand()
    }
}

struct Lowering<'t> {
    tokens: &'t Tokens<'t>,
    offsets: &'t SourceInfo,
    node_count: usize,
    issues: Vec<Issue>,
    exceeded: Option<&'static str>,
}

impl Lowering<'_> {
    /// The first and last tokens of the parser's mark for a node.
    fn mark(&self, id: u64) -> (usize, usize) {
        let (start, stop) = self.offsets.offset_for(id).unwrap_or_default();
        (self.tokens.at(start as usize), self.tokens.at(stop as usize))
    }

    fn name(&self, text: String, token: usize) -> Name {
        Name { text, range: self.tokens.range(token) }
    }

    fn boxed(&mut self, parsed: IdedExpr, depth: Depth) -> Box<Expr> {
        Box::new(self.expr(parsed, depth))
    }

    fn expr(&mut self, parsed: IdedExpr, depth: Depth) -> Expr {
        let tokens = self.tokens;
        let (token, last) = self.mark(parsed.id);
        self.enforce_limits(depth, token);
        let mut caret = tokens.range(token).start;
        // The node's own tokens, to which its children's are added below.
        let mut own = caret..tokens.closing(last).end;
        let kind = match parsed.expr {
            Parsed::Literal(value) => {
                let literal = literal(value);
                if is_negative(&literal) {
                    caret = tokens.range(token.saturating_sub(1)).start;
                    own.start = caret;
                }
                ExprKind::Literal(literal)
            }
            Parsed::Ident(name) => ExprKind::Ident(name.trim_start_matches('.').to_owned()),
            Parsed::Select(select) => {
                let field = self.name(select.field, token + 1);
                own.end = field.range.end;
                ExprKind::Select { operand: self.boxed(*select.operand, depth.operand()), field, optional: false }
            }
            Parsed::Call(call) => self.call(call, token, depth, &mut own),
            Parsed::List(list) => {
                let items = list.elements.into_iter().enumerate().map(|(index, element)| {
                    let value = self.expr(element, depth);
                    let optional = list.optional_indices.binary_search(&index).is_ok();
                    Item { key: (), caret: value.caret, value, optional }
                });
                ExprKind::List(items.collect())
            }
            Parsed::Map(map) => ExprKind::Map(map.entries.into_iter().filter_map(|e| self.entry(e, depth)).collect()),
            Parsed::Struct(object) => {
                let text = object.type_name.trim_start_matches('.').to_owned();
                own.start = tokens.range(token.saturating_sub(text.split('.').count() * 2 - 1)).start;
                let name = Name { text, range: own.start..tokens.range(token.saturating_sub(1)).end };
                let fields = object.entries.into_iter().filter_map(|entry| self.field(entry, depth)).collect();
                ExprKind::Struct { name, fields }
            }
            // A parser without macros makes neither.
            Parsed::Unspecified | Parsed::Comprehension(_) => ExprKind::Literal(Literal::Null),
        };
        let mut expr = Expr { id: self.node_count, range: own, caret, kind };
        self.node_count += 1;
        let children = expr.children();
        let start = children.first().map_or(expr.range.start, |child| tokens.with_parentheses(&child.range).start);
        let end = children.last().map_or(expr.range.end, |child| tokens.with_parentheses(&child.range).end);
        expr.range = start.min(expr.range.start)..end.max(expr.range.end);
        macros::recognise(expr, &mut self.issues)
    }

    fn enforce_limits(&mut self, depth: Depth, token: usize) {
        let limit = usize::from(MAX_DEPTH);
        if depth.right_operands.iter().any(|count| count + self.tokens.depth(token) >= limit) {
            self.exceeded = Some(TOO_NESTED);
        } else if depth.operators > limit {
            self.exceeded.get_or_insert(TOO_LONG_A_CHAIN);
        }
    }

    fn call(&mut self, call: CallExpr, token: usize, depth: Depth, own: &mut Range<usize>) -> ExprKind {
        let CallExpr { func_name: function, target, args } = call;
        let mut args = args.into_iter();
        let mut next = |this: &mut Self, depth| this.boxed(args.next().unwrap_or_default(), depth);
        if let Some(operator) = Operator::ALL.into_iter().find(|operator| operator.function() == function) {
            let right = depth.right_operand(usize::from(operator.is_arithmetic()));
            return ExprKind::Binary { operator, left: next(self, depth.operand()), right: next(self, right) };
        }
        match function.as_str() {
            "!_" => ExprKind::Not(next(self, depth)),
            "-_" => ExprKind::Negate(next(self, depth)),
            "_&&_" | "_||_" => {
                let mut terms = Vec::new();
                self.chain(token, args.collect(), depth, &mut terms);
                if function == "_&&_" { ExprKind::And(terms) } else { ExprKind::Or(terms) }
            }
            "_?_:_" => ExprKind::Conditional {
                condition: next(self, depth.operand()),
                then: next(self, depth.operand()),
                otherwise: next(self, depth.right_operand(2)),
            },
            "_[_]" | "_[?_]" => ExprKind::Index {
                operand: next(self, depth.operand()),
                index: next(self, depth.operand()),
                optional: function == "_[?_]",
            },
            "_?._" => {
                let field = self.name(self.tokens.text(token + 2).trim_matches('`').to_owned(), token + 2);
                own.end = field.range.end;
                ExprKind::Select { operand: next(self, depth.operand()), field, optional: true }
            }
            _ => {
                let depth = if target.is_some() { depth.operand() } else { depth };
                // A leading dot changes nothing, except that `.has` is no macro.
                let text = if function == ".has" { &function } else { function.trim_start_matches('.') };
                let function = self.name(text.to_owned(), token.saturating_sub(1));
                own.start = function.range.start;
                let target = target.map(|target| self.boxed(*target, depth));
                ExprKind::Call { target, function, args: args.map(|arg| self.expr(arg, depth)).collect() }
            }
        }
    }

    /// Flattens the balanced tree that the parser makes of `a && b && c`, leaving parenthesised chains whole.
    fn chain(&mut self, operator: usize, operands: Vec<IdedExpr>, depth: Depth, terms: &mut Vec<Expr>) {
        let tokens = self.tokens;
        for operand in operands {
            let token = self.mark(operand.id).0;
            let continues =
                tokens.text(token) == tokens.text(operator) && tokens.depth(token) == tokens.depth(operator);
            match operand.expr {
                Parsed::Call(call) if continues => self.chain(operator, call.args, depth, terms),
                expr => terms.push(self.expr(IdedExpr { id: operand.id, expr }, depth)),
            }
        }
    }

    fn entry(&mut self, parsed: IdedEntryExpr, depth: Depth) -> Option<Item<Expr>> {
        let EntryExpr::MapEntry(entry) = parsed.expr else { return None };
        let caret = self.tokens.range(self.mark(parsed.id).0).start;
        let key = self.expr(entry.key, depth);
        Some(Item { key, value: self.expr(entry.value, depth), optional: entry.optional, caret })
    }

    fn field(&mut self, parsed: IdedEntryExpr, depth: Depth) -> Option<Item<Name>> {
        let EntryExpr::StructField(field) = parsed.expr else { return None };
        let colon = self.mark(parsed.id).0;
        let key = self.name(field.field, colon.saturating_sub(1));
        let caret = self.tokens.range(colon).start;
        Some(Item { key, value: self.expr(field.value, depth), optional: field.optional, caret })
    }
}

fn literal(value: LiteralValue) -> Literal {
    match value {
        LiteralValue::Null => Literal::Null,
        LiteralValue::Boolean(value) => Literal::Bool(value.into_inner()),
        LiteralValue::Int(value) => Literal::Int(value.into_inner()),
        LiteralValue::UInt(value) => Literal::Uint(value.into_inner()),
        LiteralValue::Double(value) => Literal::Double(value.into_inner()),
        LiteralValue::String(value) => Literal::String(value.into_inner()),
        LiteralValue::Bytes(value) => Literal::Bytes(value.into_inner()),
    }
}

fn is_negative(literal: &Literal) -> bool {
    match literal {
        Literal::Int(value) => *value < 0,
        Literal::Double(value) => value.is_sign_negative(),
        _ => false,
    }
}
