//! Types macros. The API server expands them into plain calls first, so those calls are what its messages
//! name, and what is resolved here.
//!
//! Follows `parser/macro.go` in cel-go v0.26.0, which Kubernetes v1.34 uses.

use super::{Checker, Meaning, mismatch};
use crate::cel::issue::IssueKind;
use crate::cel::library::{self, SORT_BY};
use crate::cel::syntax::ast::{Expr, Macro, MacroKind};
use crate::cel::types::Type;

impl<'c> Checker<'c> {
    pub(super) fn binding_macro(&mut self, expr: &Expr, call: &'c Macro) -> Type {
        let target = self.expr(&call.target);
        let [first, second] = match call.kind {
            MacroKind::OptMap | MacroKind::OptFlatMap => {
                self.resolve(expr, "hasValue", true, std::slice::from_ref(&target));
                [self.resolve(expr, "value", true, std::slice::from_ref(&target)), Type::Dyn]
            }
            _ => self.loop_variables(call, &target),
        };
        let second = call.second.as_ref().map(|name| (name.text.as_str(), second));
        self.scopes.push([Some((&call.variable.text, first.clone())), second]);
        let result = self.result(expr, call, target, first);
        self.scopes.pop();
        if call.kind == MacroKind::SortBy {
            self.note_use(expr, &call.name.text, library::LIST_EXTENSIONS_SINCE);
        } else {
            self.mean(expr, Meaning::Plain);
        }
        if call.second.is_some() {
            self.note_use(expr, &format!("{} with two variables", call.name.text), library::TWO_VARIABLES_SINCE);
        }
        self.unifier.resolve(&result)
    }

    fn loop_variables(&mut self, call: &Macro, target: &Type) -> [Type; 2] {
        match self.unifier.resolve(target) {
            Type::List(item) if call.second.is_some() => [Type::Int, (*item).clone()],
            Type::List(item) => [(*item).clone(), Type::Dyn],
            Type::Map(key, value) => [(*key).clone(), (*value).clone()],
            open @ (Type::Dyn | Type::Error | Type::Unknown(_)) => {
                self.unifier.fit(&Type::Dyn, &open);
                [Type::Dyn, Type::Dyn]
            }
            other => {
                let message = format!(
                    "expression of type '{other}' cannot be range of a comprehension (must be list, map, or dynamic)"
                );
                self.report(&call.target, IssueKind::TypeMismatch, message);
                [Type::Error, Type::Error]
            }
        }
    }

    fn result(&mut self, expr: &Expr, call: &'c Macro, target: Type, variable: Type) -> Type {
        if matches!(call.kind, MacroKind::All | MacroKind::Exists) {
            self.condition(&call.body);
            return Type::Bool;
        }
        let filter = call.filter.as_ref().map(|filter| self.expr(filter));
        let body = self.expr(&call.body);
        match call.kind {
            MacroKind::All | MacroKind::Exists | MacroKind::ExistsOne => {
                self.resolve(expr, "_?_:_", false, &[body, Type::Int, Type::Int]);
                Type::Bool
            }
            MacroKind::Map => self.collect_list(expr, filter, body),
            MacroKind::Filter => self.collect_list(expr, Some(body), variable),
            MacroKind::TransformMap => self.collect_map(expr, filter, &[variable, body]),
            MacroKind::TransformMapEntry => self.collect_map(expr, filter, &[body]),
            MacroKind::SortBy => {
                let keys = self.collect_list(expr, None, body);
                let keys = self.unifier.resolve(&keys);
                self.resolve(expr, SORT_BY, true, &[target, keys])
            }
            MacroKind::OptMap | MacroKind::OptFlatMap => {
                let body = self.unifier.resolve(&body);
                let some = if call.kind == MacroKind::OptMap { Type::optional(body) } else { body };
                let none = Type::optional(self.unifier.fresh());
                self.resolve(expr, "_?_:_", false, &[Type::Bool, some, none])
            }
        }
    }

    fn collect_list(&mut self, expr: &Expr, filter: Option<Type>, item: Type) -> Type {
        let collected = Type::list(self.unifier.fresh());
        let step = self.resolve(expr, "_+_", false, &[collected.clone(), Type::list(item)]);
        self.accumulate(expr, filter, step, collected)
    }

    fn collect_map(&mut self, expr: &Expr, filter: Option<Type>, inserted: &[Type]) -> Type {
        let collected = Type::map(self.unifier.fresh(), self.unifier.fresh());
        let args = [std::slice::from_ref(&collected), inserted].concat();
        let step = self.resolve(expr, "cel.@mapInsert", false, &args);
        self.accumulate(expr, filter, step, collected)
    }

    fn accumulate(&mut self, expr: &Expr, filter: Option<Type>, step: Type, collected: Type) -> Type {
        let step = match filter {
            Some(filter) => self.resolve(expr, "_?_:_", false, &[filter, step, collected.clone()]),
            None => step,
        };
        if !self.unifier.fit(&collected, &step) {
            self.report(expr, IssueKind::TypeMismatch, mismatch(&collected, &step));
        }
        collected
    }
}
