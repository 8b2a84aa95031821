//! Tells macros from calls, by name and number of arguments.
//!
//! Follows `vendor/github.com/google/cel-go/parser/macro.go` in Kubernetes v1.34.

use super::ast::{Expr, ExprKind, Literal, Macro, MacroKind, Name};
use crate::cel::issue::{Issue, IssueKind};

/// Rewrites a call that is a macro, and returns any other node as it is.
pub fn recognise(mut expr: Expr, issues: &mut Vec<Issue>) -> Expr {
    let rewritten = match expr.kind {
        ExprKind::Call { target: None, function, mut args } if function.text == "has" && args.len() == 1 => {
            presence_test(args.swap_remove(0))
        }
        ExprKind::Call { target: Some(target), function, args } => match shape(&function.text, args.len()) {
            Some((kind, variables)) => binding_macro(kind, variables, function, *target, args),
            None => Ok(ExprKind::Call { target: Some(target), function, args }),
        },
        other => Ok(other),
    };
    expr.kind = rewritten.unwrap_or_else(|issue| {
        issues.push(*issue);
        ExprKind::Literal(Literal::Null)
    });
    expr
}

/// The kind of macro, and how many variables it binds.
fn shape(name: &str, arguments: usize) -> Option<(MacroKind, usize)> {
    Some(match (name, arguments) {
        ("all", 2 | 3) => (MacroKind::All, arguments - 1),
        ("exists", 2 | 3) => (MacroKind::Exists, arguments - 1),
        ("exists_one", 2 | 3) | ("existsOne", 3) => (MacroKind::ExistsOne, arguments - 1),
        ("map", 2 | 3) => (MacroKind::Map, 1),
        ("filter", 2) => (MacroKind::Filter, 1),
        ("transformList", 3 | 4) => (MacroKind::Map, 2),
        ("transformMap", 3 | 4) => (MacroKind::TransformMap, 2),
        ("transformMapEntry", 3 | 4) => (MacroKind::TransformMapEntry, 2),
        ("sortBy", 2) => (MacroKind::SortBy, 1),
        ("optMap", 2) => (MacroKind::OptMap, 1),
        ("optFlatMap", 2) => (MacroKind::OptFlatMap, 1),
        _ => return None,
    })
}

fn refuse(expr: &Expr, message: impl Into<String>) -> Box<Issue> {
    let (range, caret) = (expr.range.clone(), Some(expr.caret));
    Box::new(Issue { kind: IssueKind::Syntax, range, caret, message: message.into() })
}

fn presence_test(argument: Expr) -> Result<ExprKind, Box<Issue>> {
    match argument.kind {
        // The API server reads `has(has(a.b))` as `has(a.b)`.
        ExprKind::Select { operand, field, optional: false } | ExprKind::Has { operand, field } => {
            Ok(ExprKind::Has { operand, field })
        }
        _ => Err(refuse(&argument, "invalid argument to has() macro")),
    }
}

fn binding_macro(
    kind: MacroKind,
    variables: usize,
    name: Name,
    target: Expr,
    mut args: Vec<Expr>,
) -> Result<ExprKind, Box<Issue>> {
    if kind == MacroKind::SortBy
        && matches!(target.kind, ExprKind::Literal(_) | ExprKind::Map(_) | ExprKind::Struct { .. })
    {
        let message = "sortBy can only be applied to a list, identifier, comprehension, call or select expression";
        return Err(refuse(&target, message));
    }
    let bind = |argument: &Expr| match (&argument.kind, kind) {
        (ExprKind::Ident(text), MacroKind::OptMap | MacroKind::OptFlatMap) => {
            Ok(Name { text: text.clone(), range: argument.range.clone() })
        }
        (ExprKind::Ident(text), _) if text == "__result__" => {
            Err(refuse(argument, "iteration variable overwrites accumulator variable"))
        }
        (ExprKind::Ident(text), _) => Ok(Name { text: text.clone(), range: argument.range.clone() }),
        (_, MacroKind::OptMap | MacroKind::OptFlatMap) => {
            Err(refuse(argument, format!("{}() variable name must be a simple identifier", name.text)))
        }
        (_, MacroKind::Map | MacroKind::Filter | MacroKind::SortBy) if variables == 1 => {
            Err(refuse(argument, "argument is not an identifier"))
        }
        _ => Err(refuse(argument, "argument must be a simple name")),
    };
    // `shape` has checked that there is an argument for each variable, and a body.
    let variable = bind(&args[0])?;
    let second = if variables == 2 { Some(bind(&args[1])?) } else { None };
    if second.as_ref().is_some_and(|second| second.text == variable.text) {
        return Err(refuse(&args[1], format!("duplicate variable name: {}", variable.text)));
    }
    let body = args.swap_remove(args.len() - 1);
    let filter = args.into_iter().nth(variables);
    Ok(ExprKind::Macro(Box::new(Macro { kind, name, target, variable, second, filter, body })))
}
