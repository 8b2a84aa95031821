//! Turns results into documents: apply configurations, JSON Patch operations, and plain JSON.
//!
//! Follows `staging/src/k8s.io/apiserver/pkg/admission/plugin/policy/mutating/patch/json_patch.go` in Kubernetes v1.34.

mod convert;
mod error;
mod names;

pub use convert::NESTED_LITERALS_SINCE;
use convert::{Conversion, Rules, convert};
use error::{Converted, OutputError};
use names::check_names;

use super::check::environment::{JSON_PATCH, OBJECT};
use super::eval::{Evaluation, Failure};
use super::meter::Meter;
use super::program::Program;
use super::val::{Object, Val};
use crate::document::value::{ArenaVec, Value};

/// A `JSONPatch{…}`. A field that was not set is empty.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PatchOperation<'a> {
    pub op: &'a str,
    pub path: &'a str,
    pub from: &'a str,
    pub value: Option<Value<'a>>,
}

impl<'a> Evaluation<'a, '_> {
    /// The document, and whether one of its nulls was CEL's `null`, which the API server goes on to refuse.
    pub fn apply_configuration(&mut self, program: &'a Program) -> Result<(Value<'a>, bool), Failure> {
        let value = self.value(program)?;
        let mut convert = || match value {
            Val::Object(object) if object.type_name != JSON_PATCH => {
                check_names(&mut self.meter, &value, OBJECT)?;
                let prefix = "error applying patch: failed to convert patch object to typed object: ";
                let mut state = Conversion::for_result_of(program, &mut self.meter);
                let document = convert(&mut state, &value, Rules::Apply, 0).map_err(|flaw| flaw.located(prefix))?;
                Ok((document, state.met_cel_null))
            }
            _ => Err(OutputError::new(format_args!(
                "unsupported return type from ApplyConfiguration expression: {}",
                value.type_name()
            ))),
        };
        convert().map_err(|flaw| flaw.into_failure(program))
    }

    pub fn json_patch_operations(&mut self, program: &'a Program) -> Result<&'a [PatchOperation<'a>], Failure> {
        let value = self.value(program)?;
        operations(program, &mut self.meter, value).map_err(|flaw| flaw.into_failure(program))
    }

    /// A result as JSON, if it has such a form. By CEL's own rules, bytes become base64, and times become strings.
    pub fn json(&mut self, value: Val<'a>) -> Option<Value<'a>> {
        convert(&mut Conversion::new(&mut self.meter), &value, Rules::Plain, 0).ok()
    }
}

fn operations<'a>(program: &Program, meter: &mut Meter<'a>, value: Val<'a>) -> Converted<'a, &'a [PatchOperation<'a>]> {
    const WANTED: &str = "type mismatch: JSONPatchType.expression should evaluate to array";
    const UNFIT: &str = "JSONPath valueExpression evaluated to a type that could not marshal to JSON: ";
    let list = value.as_list().ok_or_else(|| OutputError::new(WANTED))?;
    let mut operations = ArenaVec::with_capacity_in(list.len(), meter.room_for::<PatchOperation<'_>>(list.len())?);
    for item in list.iter() {
        let Val::Object(patch @ Object { type_name: JSON_PATCH, .. }) = item else {
            return Err(OutputError::new(format_args!("{WANTED} of JSONPatch, got element of {}", item.type_name())));
        };
        let value = patch.get("value");
        if let Some(value @ Val::Object(object)) = value {
            check_names(meter, &value, object.type_name)?;
        }
        let value = value
            .map(|value| convert(&mut Conversion::for_result_of(program, meter), &value, Rules::Patch, 0))
            .transpose();
        let text = |field| patch.get(field).and_then(Val::as_str).unwrap_or_default();
        let value = value.map_err(|flaw| flaw.prefixed(UNFIT))?;
        operations.push(PatchOperation { op: text("op"), path: text("path"), from: text("from"), value });
    }
    Ok(operations.into_bump_slice())
}
