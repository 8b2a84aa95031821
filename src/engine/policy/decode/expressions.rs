//! Compiles a policy's CEL, and points each issue at its place in the file.
//!
//! Follows `staging/src/k8s.io/apiserver/pkg/admission/plugin/cel/compile.go` in Kubernetes v1.34.

use super::common::invalid;
use super::hints::Hint;
use crate::cel::{self, CompileError, IssueKind, Purpose, RESERVED_WORDS, Scope};
use crate::document::diagnostic::Diagnostic;
use crate::document::yaml::{Field, Text};
use crate::engine::policy::model::{Expression, Variable};
use crate::kubernetes::release::Emulation;

pub struct Compiler(Scope);

impl Compiler {
    pub fn new(has_params: bool, emulation: Emulation) -> Self {
        Self(Scope::new(has_params, emulation))
    }

    pub fn required(&self, field: Field<'_>, purpose: Purpose) -> Option<Expression> {
        let text = source(&field)?;
        let program = self.0.compile(purpose, &text).inspect_err(|error| report(&field, &text, purpose, error)).ok()?;
        Some(Expression { text, program })
    }

    /// Declares a variable for the expressions that are compiled after it.
    pub fn variable(&mut self, item: &Field<'_>) -> Option<Variable> {
        let fields = item.fields(&["name", "expression"]);
        let name = fields.get("name").required().text().inspect(|name| {
            let is_word = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
            if !is_word || name.starts_with(|c: char| c.is_ascii_digit()) || RESERVED_WORDS.contains(&name.as_str()) {
                invalid(&fields.get("name"), name, "must be a valid CEL identifier");
            }
        });
        let field = fields.get("expression");
        let (text, name) = (source(&field)?, name?);
        if let Err(error) = self.0.declare(&name, &text) {
            report(&field, &text, Purpose::Variable, &error);
        }
        Some(Variable { name, text })
    }

    pub fn into_variables(self) -> Vec<cel::Variable> {
        self.0.into_variables()
    }
}

fn source(field: &Field<'_>) -> Option<Text> {
    let text = field.clone().required().text()?;
    if text.trim().is_empty() {
        field.error("Required value: the expression is blank");
        return None;
    }
    Some(text)
}

fn report(field: &Field<'_>, text: &Text, purpose: Purpose, error: &CompileError) {
    let hints: Vec<_> = error.issues().iter().map(|issue| Hint::find(text, issue)).collect();
    for (issue, hint) in error.issues().iter().zip(&hints) {
        let diagnostic = field.diagnostic(&issue.message).at(text.locate(issue.range.clone())).with_rule("cel-compile");
        if let Some(hint) = hint {
            field.report(hint.add_to(diagnostic, text));
            continue;
        }
        // The variable of a macro that is called as a function is undeclared too.
        if hints.iter().flatten().any(|hint| hint.range.contains(&issue.range.start)) {
            continue;
        }
        let undeclared = if let IssueKind::UndeclaredName(name) = &issue.kind { name.split('.').next() } else { None };
        field.report(match (undeclared, &issue.kind) {
            (Some("variables"), _) if purpose == Purpose::MatchCondition => diagnostic
                .with_rule("match-condition-scope")
                .with_help("matchConditions run before variables exist: write the expression out here"),
            (Some("params"), _) => diagnostic.with_help("`params` needs a spec.paramKind"),
            (Some("Object" | "JSONPatch" | "jsonpatch"), _) => {
                diagnostic.with_help("this exists only in a mutation's own expression")
            }
            (Some("authorizer"), _) => diagnostic.with_help("a messageExpression has no `authorizer`"),
            (Some(name), _) => {
                diagnostic.suggesting(name, ["object", "oldObject", "request", "namespaceObject", "authorizer"])
            }
            (_, IssueKind::Later(_)) => Diagnostic { help: issue.release_hint().map(Into::into), ..diagnostic },
            (_, IssueKind::MixedLiteral) => diagnostic.with_help("give the items one type, with string(…) or dyn(…)"),
            (_, IssueKind::ResultType) if issue.message.ends_with("dyn") => diagnostic.with_help(
                "a field's type is not known in advance: compare it, or convert it with bool(…) or string(…)",
            ),
            _ => diagnostic,
        });
    }
}
