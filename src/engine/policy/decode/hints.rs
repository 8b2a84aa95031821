//! Gives the working form of what people write in CEL after another language.

use std::ops::Range;

use crate::cel::ast::{Expr, ExprKind};
use crate::cel::{self, Issue, IssueKind};
use crate::document::diagnostic::{Diagnostic, Safety};
use crate::document::yaml::Text;

const MACROS: [&str; 5] = ["all", "exists", "exists_one", "filter", "map"];

/// The bytes of an expression that hold such a mistake, and what to write there.
pub struct Hint {
    pub range: Range<usize>,
    why: &'static str,
    instead: String,
}

impl Hint {
    pub fn find(text: &str, issue: &Issue) -> Option<Self> {
        match &issue.kind {
            IssueKind::Syntax if issue.message.contains("has()") => has_of_index(text, &issue.range),
            IssueKind::UndeclaredFunction(name) if MACROS.contains(&name.as_str()) => {
                global_macro(text, name, issue.range.start)
            }
            _ => None,
        }
    }

    pub fn add_to(&self, diagnostic: Diagnostic, text: &Text) -> Diagnostic {
        let edits = text.edit(&[(self.range.clone(), &self.instead)]);
        diagnostic.with_help(format!("{}: write `{}`", self.why, self.instead)).with_fix(Safety::Safe, edits)
    }
}

/// `has(x['k'])`, of which `argument` is `x['k']`.
fn has_of_index(text: &str, argument: &Range<usize>) -> Option<Hint> {
    let inner = text.get(argument.clone())?;
    let ExprKind::Index { operand, index, optional: false } = cel::parse(inner).ok()?.root.kind else { return None };
    let before = text[..argument.start].trim_end().strip_suffix('(')?.trim_end().strip_suffix("has")?;
    let after = text[argument.end..].trim_start().strip_prefix(')')?;
    // `in` would look among the items of a list, and a key that is not a literal may be an index.
    let instead = match (index.as_string(), member(inner, &operand)?, inner.get(index.range.clone())?) {
        (Some(_), map, key) if before.trim().is_empty() && after.trim().is_empty() => format!("{key} in {map}"),
        (Some(_), map, key) => format!("({key} in {map})"),
        (None, container, key) => format!("{container}[?{key}].hasValue()"),
    };
    Some(Hint { range: before.len()..text.len() - after.len(), why: "`has` takes only a field", instead })
}

/// `exists(list, x, test)`.
fn global_macro(text: &str, name: &str, at: usize) -> Option<Hint> {
    let ast = cel::parse(text).ok()?;
    let calls = ast.root.descendants().filter(|it| it.range.contains(&at)).filter_map(|call| match &call.kind {
        ExprKind::Call { target: None, function, args } if function.text == name => Some((call, args)),
        _ => None,
    });
    let (call, args) = calls.last()?;
    let (why, instead) = match &args[..] {
        [list, variable @ Expr { kind: ExprKind::Ident(_), .. }, _] => {
            let rest = text.get(variable.range.start..call.range.end)?;
            ("it is a method of the list", format!("{}.{name}({rest}", member(text, list)?))
        }
        [field @ Expr { kind: ExprKind::Select { optional: false, .. }, .. }] if name == "exists" => {
            ("the test for a field is `has`", format!("has({})", text.get(field.range.clone())?))
        }
        _ => return None,
    };
    Some(Hint { range: call.range.clone(), why, instead })
}

/// The text of an expression, in parentheses unless it binds as tightly as a field does.
fn member(text: &str, expr: &Expr) -> Option<String> {
    use ExprKind::{And, Binary, Conditional, Negate, Not, Or};
    let written = text.get(expr.range.clone())?;
    let is_loose = matches!(expr.kind, And(_) | Binary { .. } | Conditional { .. } | Negate(_) | Not(_) | Or(_));
    Some(if is_loose { format!("({written})") } else { written.to_owned() })
}
