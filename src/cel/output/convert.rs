//! Converts any value to JSON, by the API server's rules for each use.
//!
//! Follows `staging/src/k8s.io/apiserver/pkg/cel/mutation/dynamic/objects.go` in Kubernetes v1.34.

use base64::Engine;

use super::error::{Converted, OutputError};
use crate::cel::check::environment::JSON_PATCH;
use crate::cel::go::Float;
use crate::cel::meter::Meter;
use crate::cel::program::Program;
use crate::cel::val::opaque::Opaque;
use crate::cel::val::time::Seconds;
use crate::cel::val::{Val, compare};
use crate::cel::with_stack;
use crate::document::value::{Entry, MAX_DEPTH, Map, Value};
use crate::kubernetes::release::Release;

/// Before it, the API server converts the lists and maps in an `Object` one level deep, and panics on an `Object` in a
/// list or a map that is a patch's value.
pub const NESTED_LITERALS_SINCE: Release = Release(37);

/// The largest integer that JSON's doubles hold exactly.
const MAX_SAFE_INTEGER: u64 = (1 << 53) - 1;
/// The stack is looked at only once a value is deeper than this.
const SHALLOW: usize = 16;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Rules {
    Apply,
    /// The value of a JSON Patch operation, where every number passes through a double.
    Patch,
    /// Inside an `Object.…{}` in such a value.
    ObjectInPatch,
    Plain,
}

pub struct Conversion<'m, 'a> {
    meter: &'m mut Meter<'a>,
    refuses_nested_literals: bool,
    pub met_cel_null: bool,
}

impl<'m, 'a> Conversion<'m, 'a> {
    pub fn new(meter: &'m mut Meter<'a>) -> Self {
        Self { meter, refuses_nested_literals: false, met_cel_null: false }
    }

    pub fn for_result_of(program: &Program, meter: &'m mut Meter<'a>) -> Self {
        Self { refuses_nested_literals: program.refuses_nested_literals, ..Self::new(meter) }
    }

    /// Converts an item of a list, or a value of a map, that an expression built.
    fn element(&mut self, value: &Val<'a>, rules: Rules, depth: usize) -> Converted<'a, Value<'a>> {
        let (shape, go_type) = match (value, rules) {
            _ if !self.refuses_nested_literals => return convert(self, value, rules, depth),
            (Val::Object(_), Rules::Patch) => return Err(Box::new(OutputError::Panic)),
            (Val::List(_), Rules::Apply | Rules::ObjectInPatch) => ("list, got &{[…]}", "[]ref.Val"),
            (Val::Map(_), Rules::Apply | Rules::ObjectInPatch) => ("map, got &{map[…]}", "map[ref.Val]ref.Val"),
            _ => return convert(self, value, rules, depth),
        };
        let cause = if rules == Rules::Apply { ["expected", shape] } else { ["proto: invalid type:", go_type] };
        let advice = "inside an Object, a list or a map cannot hold a list or a map: write Object.…{} instead";
        Err(OutputError::new(format_args!("{} (before Kubernetes {NESTED_LITERALS_SINCE}, {advice})", cause.join(" "))))
    }
}

pub fn convert<'a>(
    state: &mut Conversion<'_, 'a>,
    value: &Val<'a>,
    rules: Rules,
    depth: usize,
) -> Converted<'a, Value<'a>> {
    match (*value, rules) {
        (Val::String(text), _) => Ok(Value::String(text)),
        (Val::Bool(value), _) => Ok(Value::Bool(value)),
        (Val::Int(value), Rules::Apply | Rules::Plain) => Ok(Value::Int(value)),
        (Val::DataList(items), _) => Ok(Value::List(items)),
        (Val::DataMap(map), _) => Ok(Value::Map(map)),
        (Val::List(_) | Val::JoinedList(_) | Val::Map(_) | Val::Object(_) | Val::Optional(Some(_)), _) => match depth {
            ..SHALLOW => convert_container(state, value, rules, depth + 1),
            SHALLOW..MAX_DEPTH => with_stack(|| convert_container(state, value, rules, depth + 1)),
            _ => Err(OutputError::new(format_args!("the value is nested more than {MAX_DEPTH} levels deep"))),
        },
        (value, _) => convert_scalar(state, value, rules),
    }
}

fn convert_container<'a>(
    state: &mut Conversion<'_, 'a>,
    value: &Val<'a>,
    rules: Rules,
    depth: usize,
) -> Converted<'a, Value<'a>> {
    state.meter.work(1)?;
    match *value {
        Val::Optional(Some(inner)) => convert(state, inner, rules, depth),
        Val::List(items) | Val::JoinedList(items) => {
            let converted =
                state.meter.room_for::<Value<'_>>(items.len())?.alloc_slice_fill_copy(items.len(), Value::Null);
            for (index, (slot, item)) in converted.iter_mut().zip(items).enumerate() {
                *slot = state.element(item, rules, depth).map_err(|flaw| flaw.inside_item(index, item))?;
            }
            Ok(Value::List(converted))
        }
        Val::Map(entries) => {
            if let Some((key, _)) = entries.iter().find(|entry| entry.0.as_str().is_none()) {
                return Err(OutputError::new(format_args!("map key {key} is of type {}, not string", key.go_type())));
            }
            let name = |key: Val<'a>| key.as_str().unwrap_or_default();
            convert_entries(state, entries, name, |state, value| state.element(value, rules, depth)).map(Value::Map)
        }
        Val::Object(object) if object.type_name != JSON_PATCH || rules == Rules::Plain => {
            let rules = if rules == Rules::Patch { Rules::ObjectInPatch } else { rules };
            convert_entries(state, object.fields, |name| name, |state, value| convert(state, value, rules, depth))
                .map(Value::Map)
        }
        value => convert_scalar(state, value, rules),
    }
}

/// The keys come in order.
fn convert_entries<'a, K: Copy>(
    state: &mut Conversion<'_, 'a>,
    entries: &[(K, Val<'a>)],
    name: impl Fn(K) -> &'a str,
    convert: impl Fn(&mut Conversion<'_, 'a>, &Val<'a>) -> Converted<'a, Value<'a>>,
) -> Converted<'a, Map<'a>> {
    let arena = state.meter.room_for::<Entry<'_>>(entries.len())?;
    let converted = arena.alloc_slice_fill_iter(entries.iter().map(|entry| (name(entry.0), Value::Null)));
    for ((key, slot), (_, value)) in converted.iter_mut().zip(entries) {
        *slot = convert(state, value).map_err(|flaw| flaw.inside_field(key))?;
    }
    Ok(Map::from_sorted(converted))
}

#[inline(never)]
fn convert_scalar<'a>(state: &mut Conversion<'_, 'a>, value: Val<'a>, rules: Rules) -> Converted<'a, Value<'a>> {
    let is_plain = matches!(rules, Rules::Patch | Rules::Plain);
    let text = match value {
        Val::Null if rules != Rules::ObjectInPatch => {
            state.met_cel_null = true;
            return Ok(Value::Null);
        }
        Val::Optional(None) if rules != Rules::Patch => return Ok(Value::Null),
        Val::Optional(None) => return Err(OutputError::new("optional.none() dereference")),
        Val::Double(number) if !number.is_finite() => {
            return Err(OutputError::new(format_args!("json: unsupported value: {}", Float(number))));
        }
        Val::Double(number) if matches!(rules, Rules::Apply | Rules::Plain) => return Ok(Value::Float(number)),
        _ if rules == Rules::Apply => return Err(OutputError::new(unfit_for_apply(value))),
        Val::Int(number) if is_plain && number.unsigned_abs() > MAX_SAFE_INTEGER => state.meter.print(number)?,
        Val::Uint(number) if is_plain && number > MAX_SAFE_INTEGER => state.meter.print(number)?,
        Val::Int(number) => return Ok(through_json(number as f64)),
        Val::Uint(number) => return Ok(through_json(number as f64)),
        Val::Double(number) => return Ok(through_json(number)),
        Val::Bytes(bytes) => state.meter.keep_str(&base64::engine::general_purpose::STANDARD.encode(bytes))?,
        Val::Duration(nanos) if is_plain => state.meter.print(Seconds(nanos))?,
        Val::Timestamp(time) if is_plain => state.meter.print(time)?,
        _ if is_plain => {
            return Err(OutputError::new(format_args!(
                "type conversion error from '{}' to '*structpb.Value'",
                value.type_name()
            )));
        }
        _ => return Err(OutputError::new(format_args!("proto: invalid type: {}", value.go_native_type()))),
    };
    Ok(Value::String(text))
}

/// A whole double is written without a fraction, in its shortest digits, and so is read back as an integer.
fn through_json(number: f64) -> Value<'static> {
    match compare::exact_int(number) {
        Some(whole) if whole.unsigned_abs() <= MAX_SAFE_INTEGER => Value::Int(whole),
        Some(whole) => Value::Int(number.to_string().parse().unwrap_or(whole)),
        None => Value::Float(number),
    }
}

/// The API server's words depend on the field. These are the ones for the field that such a value is likely meant for.
fn unfit_for_apply(value: Val<'_>) -> String {
    match value {
        Val::Uint(_) => "expected numeric (int or float), got uint64".to_owned(),
        Val::Bytes(bytes) => {
            let listed: Vec<String> = bytes.iter().take(1024).map(|byte| format!("{byte:#x}")).collect();
            format!("expected string, got &value.valueUnstructured{{Value:[]uint8{{{}}}}}", listed.join(", "))
        }
        Val::Opaque(Opaque::Quantity(quantity)) => format!("expected any scalar, got &{{{quantity}}}"),
        _ => format!("expected a JSON value, got {}", value.type_name()),
    }
}
