//! JSONPath and CEL checks on the object that admission gives.

use jsonpath_rust::parser::model::JpQuery;
use jsonpath_rust::parser::parse_json_path;
use jsonpath_rust::query::js_path_process;
use serde_json::Value as Json;

use crate::cel::{Environment, Evaluation, Inputs, Limits, POLICY_BUDGET, Program, Type, Val};
use crate::document::diagnostic::Diagnostic;
use crate::document::value::{Arena, Value};
use crate::document::yaml::{Field, Fields, Text};

/// The JSONPath parser backtracks, so its time grows exponentially with the nesting of brackets.
const MOST_BRACKETS: usize = 6;

pub struct Assertion {
    text: Text,
    check: Check,
}

enum Check {
    Equals(JpQuery, Json),
    Exists(JpQuery, bool),
    Expression(Box<Program>),
}

impl Assertion {
    pub fn read(item: &Field<'_>) -> Option<Self> {
        let is_cel = item.node().is_some_and(|node| node.get("expression").is_some());
        let fields = item.fields(if is_cel { &["expression"] } else { &["path", "equals", "exists", "expression"] });
        let text = fields.get(if is_cel { "expression" } else { "path" }).required().text()?;
        let check = if is_cel { compile(&text) } else { read_path_check(item, &fields, &text) };
        check.map_err(|error| item.report(error)).ok().map(|check| Self { text, check })
    }

    /// The fault, if it does not hold.
    pub fn check(&self, object: Value<'_>, old_object: Value<'_>) -> Option<Diagnostic> {
        let message = match &self.check {
            Check::Expression(program) => {
                let (arena, inputs) = (Arena::new(), Inputs { object, old_object, ..Inputs::default() });
                match Evaluation::new(&arena, inputs, POLICY_BUDGET, Limits::NONE).value(program) {
                    Ok(Val::Bool(true)) => return None,
                    Ok(other) => format!("the assertion is {other}"),
                    Err(failure) => failure.to_string(),
                }
            }
            Check::Equals(query, want) => match select(query, object) {
                Ok(found) if want.as_array() == Some(&found) || found == std::slice::from_ref(want) => return None,
                found => format!("{}, not {want}", describe(found)),
            },
            Check::Exists(query, want) => match select(query, object) {
                Ok(found) if found.is_empty() != *want => return None,
                found => describe(found),
            },
        };
        Some(Diagnostic::error(message).at(self.text.location.clone()))
    }
}

fn compile(text: &Text) -> Result<Check, Diagnostic> {
    let environment = Environment { object: Some(Type::Dyn), old_object: Some(Type::Dyn), ..Environment::default() };
    let program =
        Program::compile(text, &environment, &[Type::Bool, Type::Dyn]).map_err(|error| match error.issues() {
            [issue, ..] => Diagnostic::error(&issue.message).at(text.locate(issue.range.clone())),
            [] => Diagnostic::error(error.to_string()).at(text.location.clone()),
        });
    program.map(Box::new).map(Check::Expression)
}

fn read_path_check(item: &Field<'_>, fields: &Fields<'_>, path: &Text) -> Result<Check, Diagnostic> {
    let invalid = |help: &str| Diagnostic::error("invalid JSONPath").at(path.location.clone()).with_help(help);
    let depths = path.chars().scan(0_usize, |depth, character| {
        *depth = (*depth + usize::from("[(".contains(character))).saturating_sub("])".contains(character).into());
        Some(*depth)
    });
    if depths.max() > Some(MOST_BRACKETS) {
        return Err(invalid("it is nested too deeply; use an `expression`"));
    }
    let syntax = "a path starts with `$`, and quotes a key with dots or dashes: $.metadata.labels['example.com/a-b']";
    let query = parse_json_path(path.trim()).map_err(|_| invalid(syntax))?;
    // Unlike elsewhere, a null here is a value.
    match (item.node().and_then(|node| node.get("equals")), fields.get("exists").bool()) {
        (Some(want), None) => {
            Ok(Check::Equals(query, to_json(want.to_value(&Arena::new())).map_err(|e| item.diagnostic(e))?))
        }
        (None, Some(want)) => Ok(Check::Exists(query, want)),
        _ => Err(item.diagnostic("a path needs either `equals` or `exists`")),
    }
}

fn to_json(value: Value<'_>) -> Result<Json, String> {
    serde_json::to_value(value).map_err(|error| error.to_string())
}

fn select(query: &JpQuery, object: Value<'_>) -> Result<Vec<Json>, String> {
    let object = to_json(object)?;
    let found = js_path_process(query, &object).map_err(|error| error.to_string())?;
    Ok(found.into_iter().map(|found| found.val().clone()).collect())
}

fn describe(found: Result<Vec<Json>, String>) -> String {
    match found.as_deref() {
        Ok([]) => "the path matches nothing".to_owned(),
        Ok([only]) => format!("the path gives {only}"),
        Ok(several) => format!("the path gives {}", Json::from(several)),
        Err(error) => format!("the path fails ({error})"),
    }
}
