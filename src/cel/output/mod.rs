//! Turns results into documents: apply configurations, JSON Patch operations, and plain JSON.

use std::fmt::{self, Display};

use base64::Engine;

use super::check::environment::{JSON_PATCH, OBJECT};
use super::eval::{Evaluation, Failure};
use super::go::{Float, Quoted};
use super::meter::{Fault, Meter};
use super::program::Program;
use super::val::opaque::Opaque;
use super::val::time::Seconds;
use super::val::{Object, Val, compare};
use super::with_stack;
use crate::value::{ArenaVec, Entry, MAX_DEPTH, Map, Value};

/// The largest integer that JSON's doubles hold exactly.
const MAX_SAFE_INTEGER: u64 = (1 << 53) - 1;
/// The stack is looked at only once a value is deeper than this.
const SHALLOW: usize = 16;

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
                check_names(&mut self.meter, &value, &TypePath::root(OBJECT), 0)?;
                let prefix = "error applying patch: failed to convert patch object to typed object: ";
                let mut state = Conversion::new(&mut self.meter);
                let document = convert(&mut state, &value, Rules::Apply, 0).map_err(|flaw| flaw.located(prefix))?;
                Ok((document, state.met_cel_null))
            }
            _ => Err(Flaw::new(format_args!(
                "unsupported return type from ApplyConfiguration expression: {}",
                value.type_name()
            ))),
        };
        convert().map_err(|flaw| flaw.into_failure(program))
    }

    pub fn json_patch_operations(&mut self, program: &'a Program) -> Result<&'a [PatchOperation<'a>], Failure> {
        let value = self.value(program)?;
        operations(&mut self.meter, value).map_err(|flaw| flaw.into_failure(program))
    }

    /// A result as JSON, if it has such a form. By CEL's own rules, bytes become base64, and times become strings.
    pub fn json(&mut self, value: Val<'a>) -> Option<Value<'a>> {
        convert(&mut Conversion::new(&mut self.meter), &value, Rules::Plain, 0).ok()
    }
}

/// Why a value cannot be converted.
enum Flaw<'a> {
    /// With the path to it, which grows as the conversion unwinds.
    Value {
        path: String,
        message: String,
    },
    Fault(Fault<'a>),
}

type Converted<'a, T> = Result<T, Box<Flaw<'a>>>;

impl<'a> From<Fault<'a>> for Box<Flaw<'a>> {
    fn from(fault: Fault<'a>) -> Self {
        Self::new(Flaw::Fault(fault))
    }
}

impl Flaw<'_> {
    #[cold]
    fn new(message: impl Display) -> Box<Self> {
        Box::new(Self::Value { path: String::new(), message: message.to_string() })
    }

    fn inside(mut self: Box<Self>, step: &str) -> Box<Self> {
        if let Self::Value { path, .. } = &mut *self {
            path.insert_str(0, step);
        }
        self
    }

    #[cold]
    fn inside_field(self: Box<Self>, name: &str) -> Box<Self> {
        self.inside(&format!(".{name}"))
    }

    /// Most keyed lists are keyed by name.
    #[cold]
    fn inside_item(self: Box<Self>, index: usize, item: &Val<'_>) -> Box<Self> {
        let name = if let Val::Object(object) = item { object.get("name").and_then(Val::as_str) } else { None };
        self.inside(&name.map_or_else(|| format!("[{index}]"), |name| format!("[name={}]", Quoted(name))))
    }

    fn prefixed(mut self: Box<Self>, prefix: &str) -> Box<Self> {
        if let Self::Value { message, .. } = &mut *self {
            message.insert_str(0, prefix);
        }
        self
    }

    fn located(self: Box<Self>, prefix: &str) -> Box<Self> {
        let Self::Value { path, .. } = &*self else { return self };
        let prefix = format!("{prefix}{path}: ");
        self.prefixed(&prefix)
    }

    fn into_failure(self, program: &Program) -> Failure {
        match self {
            Self::Value { message, .. } => Failure::Unusable(message),
            Self::Fault(fault) => Failure::of(program, fault),
        }
    }
}

fn operations<'a>(meter: &mut Meter<'a>, value: Val<'a>) -> Converted<'a, &'a [PatchOperation<'a>]> {
    const WANTED: &str = "type mismatch: JSONPatchType.expression should evaluate to array";
    const UNFIT: &str = "JSONPath valueExpression evaluated to a type that could not marshal to JSON: ";
    let list = value.as_list().ok_or_else(|| Flaw::new(WANTED))?;
    let mut operations = ArenaVec::with_capacity_in(list.len(), meter.room_for::<PatchOperation<'_>>(list.len())?);
    for item in list.iter() {
        let Val::Object(patch @ Object { type_name: JSON_PATCH, .. }) = item else {
            return Err(Flaw::new(format_args!("{WANTED} of JSONPatch, got element of {}", item.type_name())));
        };
        let value = patch.get("value");
        if let Some(value @ Val::Object(object)) = value {
            check_names(meter, &value, &TypePath::root(object.type_name), 0)?;
        }
        let value = value.map(|value| convert(&mut Conversion::new(meter), &value, Rules::Patch, 0)).transpose();
        let text = |field| patch.get(field).and_then(Val::as_str).unwrap_or_default();
        let value = value.map_err(|flaw| flaw.prefixed(UNFIT))?;
        operations.push(PatchOperation { op: text("op"), path: text("path"), from: text("from"), value });
    }
    Ok(operations.into_bump_slice())
}

/// The name that an object must have where it stands: its parent's, and then the field.
struct TypePath<'p> {
    parent: &'p str,
    field: Option<&'p str>,
}

impl<'p> TypePath<'p> {
    fn root(name: &'p str) -> Self {
        Self { parent: name, field: None }
    }

    #[inline]
    fn is(&self, name: &str) -> bool {
        let Some((parent, rest)) = name.split_at_checked(self.parent.len()) else { return false };
        let is_field = |field| rest.strip_prefix('.').is_some_and(|rest| Map::is_same_key(rest, field));
        Map::is_same_key(parent, self.parent) && self.field.map_or(rest.is_empty(), is_field)
    }
}

impl Display for TypePath<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}{}", self.parent, self.field.map_or("", |_| "."), self.field.unwrap_or_default())
    }
}

/// Reports the first misnamed object. Lists and maps add nothing to the name of what they hold.
#[inline(always)]
fn check_names<'a>(meter: &mut Meter<'a>, value: &Val<'a>, expected: &TypePath<'_>, depth: usize) -> Converted<'a, ()> {
    match value {
        Val::Object(_) | Val::List(_) | Val::Map(_) if depth < SHALLOW => check_names_in(meter, value, expected, depth),
        Val::Object(_) | Val::List(_) | Val::Map(_) => {
            meter.descend(depth - 1)?;
            with_stack(|| check_names_in(meter, value, expected, depth))
        }
        _ => Ok(()),
    }
}

fn check_names_in<'a>(
    meter: &mut Meter<'a>,
    value: &Val<'a>,
    expected: &TypePath<'_>,
    depth: usize,
) -> Converted<'a, ()> {
    match *value {
        Val::Object(Object { type_name: JSON_PATCH, .. }) => {}
        Val::Object(object) if !expected.is(object.type_name) => return Err(misnamed(object, expected)),
        Val::Object(Object { type_name: parent, fields }) => {
            meter.work(fields.len())?;
            for (field, value) in *fields {
                check_names(meter, value, &TypePath { parent, field: Some(field) }, depth + 1)?;
            }
        }
        Val::List(items) => {
            meter.work(items.len())?;
            for item in items {
                check_names(meter, item, expected, depth + 1)?;
            }
        }
        Val::Map(entries) => {
            meter.work(entries.len())?;
            for (_, value) in entries {
                check_names(meter, value, expected, depth + 1)?;
            }
        }
        _ => {}
    }
    Ok(())
}

#[cold]
fn misnamed<'a>(object: &Object<'_>, expected: &TypePath<'_>) -> Box<Flaw<'a>> {
    Flaw::new(format_args!(
        "type mismatch: unexpected type name {}, expected {}, which matches field name path from root Object type",
        Quoted(object.type_name),
        Quoted(&expected.to_string()),
    ))
}

/// The API server converts values in a different way for each use.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Rules {
    Apply,
    /// The value of a JSON Patch operation, where every number passes through a double.
    Patch,
    /// Inside an `Object.…{}` in such a value.
    ObjectInPatch,
    Plain,
}

struct Conversion<'m, 'a> {
    meter: &'m mut Meter<'a>,
    met_cel_null: bool,
}

impl<'m, 'a> Conversion<'m, 'a> {
    fn new(meter: &'m mut Meter<'a>) -> Self {
        Self { meter, met_cel_null: false }
    }
}

/// Only chooses what to call, and takes care of the values that need nothing.
#[inline(always)]
fn convert<'a>(
    state: &mut Conversion<'_, 'a>,
    value: &Val<'a>,
    rules: Rules,
    depth: usize,
) -> Converted<'a, Value<'a>> {
    match *value {
        Val::String(text) => Ok(Value::String(text)),
        Val::Bool(value) => Ok(Value::Bool(value)),
        Val::Object(object) if rules == Rules::Apply && depth < SHALLOW && object.type_name != JSON_PATCH => {
            convert_entries(state, object.fields, rules, depth + 1).map(Value::Map)
        }
        _ => convert_other(state, value, rules, depth),
    }
}

fn convert_other<'a>(
    state: &mut Conversion<'_, 'a>,
    value: &Val<'a>,
    rules: Rules,
    depth: usize,
) -> Converted<'a, Value<'a>> {
    match (*value, rules) {
        (Val::Int(value), Rules::Apply | Rules::Plain) => Ok(Value::Int(value)),
        (Val::DataList(items), _) => Ok(Value::List(items)),
        (Val::DataMap(map), _) => Ok(Value::Map(map)),
        (Val::List(_) | Val::JoinedList(_) | Val::Map(_) | Val::Object(_) | Val::Optional(Some(_)), _) => match depth {
            ..SHALLOW => convert_container(state, value, rules, depth + 1),
            SHALLOW..MAX_DEPTH => with_stack(|| convert_container(state, value, rules, depth + 1)),
            _ => Err(Flaw::new(format_args!("the value is nested more than {MAX_DEPTH} levels deep"))),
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
                *slot = convert(state, item, rules, depth).map_err(|flaw| flaw.inside_item(index, item))?;
            }
            Ok(Value::List(converted))
        }
        Val::Map(entries) => {
            if let Some((key, _)) = entries.iter().find(|entry| entry.0.as_str().is_none()) {
                return Err(Flaw::new(format_args!("map key {key} is of type {}, not string", key.go_type())));
            }
            convert_entries(state, entries, rules, depth).map(Value::Map)
        }
        Val::Object(object) if object.type_name != JSON_PATCH || rules == Rules::Plain => {
            let rules = if rules == Rules::Patch { Rules::ObjectInPatch } else { rules };
            convert_entries(state, object.fields, rules, depth).map(Value::Map)
        }
        value => convert_scalar(state, value, rules),
    }
}

/// An object's field, or a map's key that is known to be a string.
trait Name<'a>: Copy {
    fn text(self) -> &'a str;
}

impl<'a> Name<'a> for &'a str {
    fn text(self) -> &'a str {
        self
    }
}

impl<'a> Name<'a> for Val<'a> {
    fn text(self) -> &'a str {
        self.as_str().unwrap_or_default()
    }
}

/// The keys come in order.
fn convert_entries<'a, K: Name<'a>>(
    state: &mut Conversion<'_, 'a>,
    entries: &[(K, Val<'a>)],
    rules: Rules,
    depth: usize,
) -> Converted<'a, Map<'a>> {
    let arena = state.meter.room_for::<Entry<'_>>(entries.len())?;
    let converted = arena.alloc_slice_fill_iter(entries.iter().map(|entry| (entry.0.text(), Value::Null)));
    for ((key, slot), (_, value)) in converted.iter_mut().zip(entries) {
        *slot = convert(state, value, rules, depth).map_err(|flaw| flaw.inside_field(key))?;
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
        Val::Optional(None) => return Err(Flaw::new("optional.none() dereference")),
        Val::Double(number) if !number.is_finite() => {
            return Err(Flaw::new(format_args!("json: unsupported value: {}", Float(number))));
        }
        Val::Double(number) if matches!(rules, Rules::Apply | Rules::Plain) => return Ok(Value::Float(number)),
        _ if rules == Rules::Apply => return Err(Flaw::new(unfit_for_apply(value))),
        Val::Int(number) if is_plain && number.unsigned_abs() > MAX_SAFE_INTEGER => state.meter.print(number)?,
        Val::Uint(number) if is_plain && number > MAX_SAFE_INTEGER => state.meter.print(number)?,
        Val::Int(number) => return Ok(through_json(number as f64)),
        Val::Uint(number) => return Ok(through_json(number as f64)),
        Val::Double(number) => return Ok(through_json(number)),
        Val::Bytes(bytes) => state.meter.keep_str(&base64::engine::general_purpose::STANDARD.encode(bytes))?,
        Val::Duration(nanos) if is_plain => state.meter.print(Seconds(nanos))?,
        Val::Timestamp(time) if is_plain => state.meter.print(time)?,
        _ if is_plain => {
            return Err(Flaw::new(format_args!(
                "type conversion error from '{}' to '*structpb.Value'",
                value.type_name()
            )));
        }
        _ => return Err(Flaw::new(format_args!("proto: invalid type: {}", value.go_native_type()))),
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
