//! Finds the overloads that a call or an operator may mean.
//!
//! Follows `checker/checker.go` in cel-go v0.26.0, which Kubernetes v1.34 uses.

use super::unify::Unifier;
use super::{Checker, Meaning, undeclared};
use crate::cel::addition::Addition;
use crate::cel::issue::IssueKind;
use crate::cel::library::{self, Library, Overload};
use crate::cel::syntax::ast::{Expr, Name};
use crate::cel::types::Type;
use crate::kubernetes::release::Release;

/// Whether any library has a function of this name, such as `size` or `optional.of`.
pub fn is_function(name: &str) -> bool {
    library::overloads(name).next().is_some()
}

/// The type of a call with these argument types, the receiver's first if it is a method. None if no overload fits.
pub fn result_of(function: &str, is_method: bool, args: &[Type]) -> Option<Type> {
    let mut unifier = Unifier::default();
    resolve(&mut unifier, function, is_method, args).map(|resolved| unifier.finish(&resolved.result))
}

struct Resolved {
    result: Type,
    overloads: Vec<&'static Overload>,
    /// The first release that has one of the overloads.
    since: u8,
}

fn resolve(unifier: &mut Unifier, function: &str, is_method: bool, args: &[Type]) -> Option<Resolved> {
    let mut result: Option<Type> = None;
    let mut overloads = Vec::new();
    let mut since = u8::MAX;
    for (library, overload) in library::overloads(function) {
        if overload.is_method != is_method || overload.params.len() != args.len() {
            continue;
        }
        let parameters = [unifier.fresh(), unifier.fresh()];
        if !unifier.fit_all(args.iter().zip(overload.params.iter().map(|it| it.instantiate(&parameters)))) {
            continue;
        }
        let found = unifier.resolve(&overload.result.instantiate(&parameters));
        result = Some(if result.is_none_or(|earlier| earlier == found) { found } else { Type::Dyn });
        since = since.min(library.since);
        overloads.push(overload);
    }
    Some(Resolved { result: result?, overloads, since })
}

impl<'c> Checker<'c> {
    pub(super) fn operator(&mut self, expr: &Expr, function: &str, operands: &[&'c Expr]) -> Type {
        let types: Vec<Type> = operands.iter().map(|operand| self.expr(operand)).collect();
        self.resolve(expr, function, false, &types)
    }

    pub(super) fn call(&mut self, expr: &Expr, target: Option<&'c Expr>, function: &Name, args: &'c [Expr]) -> Type {
        let mut types: Vec<Type> = args.iter().map(|arg| self.expr(arg)).collect();
        let qualified = target.and_then(Expr::dotted_name).map(|namespace| format!("{namespace}.{}", function.text));
        if let Some(name) = qualified.filter(|name| self.declares(name)) {
            return self.resolve(expr, &name, false, &types);
        }
        if let Some(target) = target {
            types.insert(0, self.expr(target));
        }
        if !self.declares(&function.text) {
            let kind = IssueKind::UndeclaredFunction(function.text.clone());
            return self.report_part(&function.range, expr.caret, kind, undeclared(&function.text));
        }
        self.resolve(expr, &function.text, target.is_some(), &types)
    }

    fn is_available(&self, library: &Library) -> bool {
        self.environment.patch_types || !library.mutations_only
    }

    fn declares(&self, function: &str) -> bool {
        library::overloads(function).any(|(library, _)| self.is_available(library))
    }

    /// The result of a call with these argument types, the receiver's first if it is a method.
    pub(super) fn resolve(&mut self, expr: &Expr, function: &str, is_method: bool, args: &[Type]) -> Type {
        let Some(Resolved { result, overloads, since }) = resolve(&mut self.unifier, function, is_method, args) else {
            return self.no_overload(expr, function, is_method, args);
        };
        self.note_use(expr, function, since);
        self.mean(expr, Meaning::Function { overloads, namespaced: function.contains('.') });
        result
    }

    pub(super) fn note_use(&mut self, expr: &Expr, function: &str, since: u8) {
        if since > library::ALWAYS {
            let addition = Addition::function(function, Release(since), expr.range.clone(), expr.caret);
            self.checked.uses.additions.push(addition);
        }
    }

    fn no_overload(&mut self, expr: &Expr, function: &str, is_method: bool, args: &[Type]) -> Type {
        let mut names = args.iter().map(|arg| self.unifier.finish(arg).to_string());
        let receiver = if is_method { names.next().unwrap_or_default() + "." } else { String::new() };
        let rest = names.collect::<Vec<_>>().join(", ");
        let message = format!("found no matching overload for '{function}' applied to '{receiver}({rest})'");
        self.report(expr, IssueKind::NoMatchingOverload, message)
    }
}
