//! `int()`, `string()` and the other conversions.
//!
//! Follows `common/stdlib/standard.go` in cel-go v0.26.0, which Kubernetes v1.34 uses.

use super::operators::{OVERFLOW, UNSIGNED_OVERFLOW};
use super::{Args, Overload, cost, function};
use crate::cel::go;
use crate::cel::meter::{EvalError, Meter};
use crate::cel::types::Sig::{self, A, Bool, Bytes, Double, Dyn, Int, Meta, Str, Uint};
use crate::cel::val::time::{self, Seconds, Timestamp};
use crate::cel::val::{Outcome, Val, compare};

pub const CONVERSIONS: &[Overload] = &[
    function("type", &[A], Meta(&A), |_, args| Ok(Val::Type(args.get(0).type_name()))),
    function("dyn", &[A], Dyn, same),
    function("bool", &[Bool], Bool, same),
    function("bool", &[Str], Bool, to_bool),
    function("bytes", &[Bytes], Bytes, same),
    function("bytes", &[Str], Bytes, |_, args| Ok(Val::Bytes(args.str(0)?.as_bytes())))
        .costing_if_resolved(cost::one_pass),
    function("double", &[Double], Double, same),
    function("double", &[Int], Double, to_double),
    function("double", &[Str], Double, to_double),
    function("double", &[Uint], Double, to_double),
    function("duration", &[Sig::Duration], Sig::Duration, same),
    // Declared, though it always fails.
    function("duration", &[Int], Sig::Duration, to_duration),
    function("duration", &[Str], Sig::Duration, to_duration),
    function("int", &[Int], Int, same),
    function("int", &[Double], Int, to_int),
    function("int", &[Sig::Duration], Int, to_int),
    function("int", &[Str], Int, to_int),
    function("int", &[Sig::Timestamp], Int, to_int),
    function("int", &[Uint], Int, to_int),
    function("string", &[Str], Str, same),
    function("string", &[Int], Str, stringify),
    function("string", &[Bool], Str, stringify),
    function("string", &[Bytes], Str, stringify).costing_if_resolved(cost::one_pass),
    function("string", &[Double], Str, stringify),
    function("string", &[Sig::Duration], Str, stringify),
    function("string", &[Sig::Timestamp], Str, stringify),
    function("string", &[Uint], Str, stringify),
    function("timestamp", &[Sig::Timestamp], Sig::Timestamp, same),
    function("timestamp", &[Int], Sig::Timestamp, |_, args| Timestamp::new(args.int(0)?, 0).map(Val::Timestamp)),
    function("timestamp", &[Str], Sig::Timestamp, |_, args| Timestamp::parse(args.str(0)?).map(Val::Timestamp)),
    function("uint", &[Uint], Uint, same),
    function("uint", &[Double], Uint, to_uint),
    function("uint", &[Int], Uint, to_uint),
    function("uint", &[Str], Uint, to_uint),
];

/// The API server works these out when it compiles, if the argument is a constant.
pub fn is_conversion(function: &str) -> bool {
    CONVERSIONS.iter().any(|overload| overload.name == function)
}

fn same<'a>(_: &mut Meter<'a>, args: &Args<'a>) -> Outcome<'a> {
    Ok(args.get(0))
}

fn converted<'a>(meter: &mut Meter<'a>, from: Val<'a>, to: &str, result: Option<Val<'a>>) -> Outcome<'a> {
    // Reading digits is slower than the pass that every call is counted for.
    meter.work(from.scan_work() * 8)?;
    result.ok_or_else(|| meter.error(format_args!("type conversion error from '{}' to '{to}'", from.type_name())))
}

fn to_bool<'a>(meter: &mut Meter<'a>, args: &Args<'a>) -> Outcome<'a> {
    let value = match args.str(0)? {
        "1" | "t" | "T" | "true" | "True" | "TRUE" => Some(true),
        "0" | "f" | "F" | "false" | "False" | "FALSE" => Some(false),
        _ => None,
    };
    converted(meter, args.get(0), "bool", value.map(Val::Bool))
}

fn to_double<'a>(meter: &mut Meter<'a>, args: &Args<'a>) -> Outcome<'a> {
    let value = match args.get(0) {
        Val::Int(value) => Some(value as f64),
        Val::Uint(value) => Some(value as f64),
        other => other.as_str().and_then(go::parse_float),
    };
    converted(meter, args.get(0), "double", value.map(Val::Double))
}

fn to_duration<'a>(meter: &mut Meter<'a>, args: &Args<'a>) -> Outcome<'a> {
    let nanos = args.get(0).as_str().and_then(time::parse_duration);
    converted(meter, args.get(0), "google.protobuf.Duration", nanos.map(Val::Duration))
}

fn to_int<'a>(meter: &mut Meter<'a>, args: &Args<'a>) -> Outcome<'a> {
    match args.get(0) {
        Val::Double(value) => compare::truncate_to_int(value).map(Val::Int).ok_or(OVERFLOW),
        Val::Uint(value) => value.try_into().map(Val::Int).or(Err(OVERFLOW)),
        Val::Duration(nanos) => Ok(Val::Int(nanos)),
        Val::Timestamp(time) => Ok(Val::Int(time.seconds)),
        other => converted(meter, other, "int", args.str(0)?.parse().ok().map(Val::Int)),
    }
}

fn to_uint<'a>(meter: &mut Meter<'a>, args: &Args<'a>) -> Outcome<'a> {
    match args.get(0) {
        Val::Double(value) => compare::truncate_to_uint(value).map(Val::Uint).ok_or(UNSIGNED_OVERFLOW),
        Val::Int(value) => value.try_into().map(Val::Uint).or(Err(UNSIGNED_OVERFLOW)),
        other => {
            let digits = other.as_str().filter(|text| !text.starts_with('+'));
            converted(meter, other, "uint", digits.and_then(|text| text.parse().ok()).map(Val::Uint))
        }
    }
}

fn stringify<'a>(meter: &mut Meter<'a>, args: &Args<'a>) -> Outcome<'a> {
    to_string(meter, args.get(0)).map(Val::String)
}

/// A scalar as text.
pub fn to_string<'a>(meter: &mut Meter<'a>, value: Val<'a>) -> Result<&'a str, EvalError<'a>> {
    match value {
        Val::String(text) | Val::Type(text) => Ok(text),
        Val::Null => Ok("null"),
        Val::Bool(value) => Ok(if value { "true" } else { "false" }),
        Val::Int(value) => meter.keep_str(itoa::Buffer::new().format(value)),
        Val::Uint(value) => meter.keep_str(itoa::Buffer::new().format(value)),
        Val::Double(value) => meter.print(go::Float(value)),
        Val::Duration(nanos) => meter.print(Seconds(nanos)),
        Val::Timestamp(time) => meter.print(time),
        Val::Bytes(bytes) => {
            str::from_utf8(bytes).or(Err(EvalError::Error(&"invalid UTF-8 in bytes, cannot convert to string")))
        }
        other => Err(meter.error(format_args!("type conversion error from '{}' to 'string'", other.type_name()))),
    }
}
