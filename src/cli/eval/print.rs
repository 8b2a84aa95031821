//! The output formats of `eval`.

use std::io::{self, Write};

use serde::Serialize;

use crate::cel::{Evaluation, Failure, Program, Type};
use crate::cli::outcome::report;
use crate::document::diagnostic::{Diagnostic, OneLine};
use crate::document::value::Value;

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Format {
    /// The value as a CEL literal, its type and its cost
    Text,
    /// One JSON line for each object
    Json,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct EvalReport<'a> {
    /// Such as `Pod shop/web`.
    #[serde(skip_serializing_if = "Option::is_none")]
    object: Option<String>,
    #[serde(flatten)]
    result: Evaluated<'a>,
    /// What the checker knows without an object, which is what decides whether a policy is accepted.
    checked_type: String,
    cost: u64,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Evaluated<'a> {
    Value {
        /// Absent for what JSON cannot hold, such as a quantity.
        #[serde(skip_serializing_if = "Option::is_none")]
        value: Option<Value<'a>>,
        literal: String,
        r#type: String,
    },
    Error {
        error: String,
    },
}

impl<'a> EvalReport<'a> {
    pub fn of(evaluation: &mut Evaluation<'a, '_>, program: &'a Program, object: Option<String>) -> Self {
        let checked_type = format!("{:#}", program.result_type());
        let outcome = evaluation.value(program);
        let cost = evaluation.cost();
        let result = match outcome {
            Ok(value) => Evaluated::Value {
                value: evaluation.json(value),
                literal: value.to_string(),
                r#type: if *program.result_type() == Type::Dyn { value.type_name() } else { &checked_type }.to_owned(),
            },
            Err(Failure::Runtime { cause, .. }) => Evaluated::Error { error: cause },
            Err(other) => Evaluated::Error { error: other.to_string() },
        };
        Self { object, result, checked_type, cost }
    }

    pub fn has_value(&self) -> bool {
        matches!(self.result, Evaluated::Value { .. })
    }

    pub fn print(&self, format: Format) -> io::Result<()> {
        let mut out = io::stdout().lock();
        match (format, &self.result) {
            (Format::Json, _) => writeln!(out, "{}", serde_json::to_string(self)?),
            (Format::Text, Evaluated::Error { error }) => {
                let subject = self.object.as_ref().map(|object| format!("{object}: ")).unwrap_or_default();
                report(&[Diagnostic::error(format!("{subject}{error}"))]);
                Ok(())
            }
            (Format::Text, Evaluated::Value { literal, r#type: found, .. }) => {
                if let Some(object) = &self.object {
                    writeln!(out, "# {}", OneLine(object))?;
                }
                let remark = if *found == self.checked_type { "" } else { " (dyn to the checker)" };
                writeln!(out, "value: {literal}\ntype:  {found}{remark}\ncost:  {}", self.cost)
            }
        }
    }
}
