//! The checks of literals that follow type checking: mixed items, and bad regexes, times and format strings.
//!
//! Follows `cel/validator.go` in cel-go v0.26.0, which Kubernetes v1.34 uses.

use super::{Checked, issue_at, mismatch};
use crate::cel::issue::{Issue, IssueKind};
use crate::cel::library::format::{self, Piece};
use crate::cel::library::regex::Pattern;
use crate::cel::syntax::ast::{Expr, ExprKind, Item, Literal};
use crate::cel::types::Type;
use crate::cel::val::time::{self, Timestamp};
use crate::cel::with_stack;

pub fn validate(root: &Expr, checked: &Checked) -> Vec<Issue> {
    let mut validator = Validator { checked, issues: Vec::new() };
    validator.visit(root, false);
    validator.issues
}

struct Validator<'c> {
    checked: &'c Checked,
    issues: Vec<Issue>,
}

impl<'c> Validator<'c> {
    /// Anywhere inside a call of `format`, literals may mix types.
    fn visit(&mut self, expr: &Expr, mut may_mix: bool) {
        match &expr.kind {
            ExprKind::Call { target, function, args } => {
                may_mix |= function.text == "format";
                if let Some(first) = args.first() {
                    self.call(expr, &function.text, target.as_deref(), first);
                }
            }
            ExprKind::List(items) if !may_mix => {
                self.require_optionals(items);
                let values = items.iter().map(|item| (&item.value, self.item_type(item)));
                self.issues.extend(odd_ones(values.collect()).take(1));
            }
            ExprKind::Map(items) if !may_mix => {
                self.require_optionals(items);
                let keys = items.iter().map(|item| (&item.key, self.checked.type_of(&item.key)));
                self.issues.extend(odd_ones(keys.collect()));
                let values = items.iter().map(|item| (&item.value, self.item_type(item)));
                self.issues.extend(odd_ones(values.collect()));
            }
            _ => {}
        }
        for child in expr.children() {
            with_stack(|| self.visit(child, may_mix));
        }
    }

    /// The API server panics over a `?item` of type `dyn`.
    fn require_optionals<K>(&mut self, items: &[Item<K>]) {
        for item in items.iter().filter(|item| item.optional && *self.checked.type_of(&item.value) == Type::Dyn) {
            let message = mismatch(&Type::optional(Type::Dyn), &Type::Dyn);
            self.issues.push(issue_at(&item.value, IssueKind::TypeMismatch, message));
        }
    }

    fn item_type<K>(&self, item: &Item<K>) -> &'c Type {
        match self.checked.type_of(&item.value) {
            Type::Optional(inner) if item.optional => inner,
            found => found,
        }
    }

    fn call(&mut self, expr: &Expr, function: &str, target: Option<&Expr>, first: &Expr) {
        let is_valid = match (function, &first.kind) {
            ("duration", ExprKind::Literal(Literal::String(text))) => time::parse_duration(text).is_some(),
            ("timestamp", ExprKind::Literal(Literal::String(text))) => Timestamp::parse(text).is_ok(),
            ("timestamp", ExprKind::Literal(Literal::Int(seconds))) => Timestamp::new(*seconds, 0).is_ok(),
            ("duration" | "timestamp", ExprKind::Literal(_)) => false,
            // In `matches(text, pattern)` this is the text, and the API server checks it all the same.
            ("matches", ExprKind::Literal(Literal::String(text))) => Pattern::parse(text).is_ok(),
            ("format", ExprKind::List(items)) => {
                let refusal = target.and_then(Expr::as_string).and_then(|text| self.format(expr, text, items).err());
                self.issues.extend(refusal.map(|(at, message)| issue_at(at, IssueKind::InvalidConstant, message)));
                true
            }
            _ => true,
        };
        if !is_valid {
            self.issues.push(issue_at(first, IssueKind::InvalidConstant, format!("invalid {function} argument")));
        }
    }

    fn format<'x>(&self, call: &'x Expr, template: &str, items: &'x [Item<()>]) -> Result<(), (&'x Expr, String)> {
        let mut used = 0;
        for piece in format::pieces(template) {
            let Piece::Clause(clause) = piece else { continue };
            let argument = items.get(used).map(|item| &item.value);
            let argument = match (argument, &clause) {
                (Some(argument), _) => argument,
                (None, Err(message)) if message == format::UNEXPECTED_END => return Err((call, message.clone())),
                (None, _) => return Err((call, format!("index {used} out of range"))),
            };
            let clause = clause.map_err(|message| (call, message))?;
            let mut pending = vec![argument];
            while let Some(part) = pending.pop() {
                let found = self.checked.type_of(part);
                if *found != Type::Dyn && !clause.accepts(found.name()) {
                    return Err((part, clause.refusal(found.name())));
                }
                if matches!(part.kind, ExprKind::List(_) | ExprKind::Map(_)) {
                    pending.extend(part.children().into_iter().rev());
                }
            }
            used += 1;
        }
        if items.len() > used {
            let given = items.len();
            return Err((call, format!("too many arguments supplied to string.format (expected {used}, got {given})")));
        }
        Ok(())
    }
}

/// An issue for each item whose type is not that of the first.
fn odd_ones<'x>(items: Vec<(&'x Expr, &'x Type)>) -> impl Iterator<Item = Issue> {
    let expected = items.first().map_or(&Type::Dyn, |first| first.1);
    let odd = items.into_iter().filter(move |(_, found)| *found != expected);
    odd.map(move |(expr, found)| issue_at(expr, IssueKind::MixedLiteral, mismatch(expected, found)))
}
