//! Decodes one scalar of a built-in type, with Go's rules and Go's complaints.
//!
//! Follows `staging/src/k8s.io/apimachinery/pkg/runtime/converter.go` and
//! `staging/src/k8s.io/apimachinery/pkg/util/intstr/intstr.go` in Kubernetes v1.34.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use jiff::Timestamp;

use super::path::Path;
use super::{DecodeError, Edit};
use crate::document::value::{Arena, Value};
use crate::kubernetes::quantity::Quantity;
use crate::kubernetes::schema::Scalar;

pub enum ScalarError {
    Mismatch { found: String, wanted: String },
    Other(String),
}

impl ScalarError {
    pub fn mismatch(value: Value<'_>, wanted: impl Into<String>) -> Self {
        let found = if value.as_bool().is_some() { "bool" } else { value.type_name() };
        Self::Mismatch { found: found.to_owned(), wanted: wanted.into() }
    }

    #[cold]
    pub fn explain(self, edit: Edit, path: &Path<'_>) -> DecodeError {
        let message = match self {
            Self::Mismatch { found, wanted } => match path.go_field().filter(|_| edit == Edit::JsonPatch) {
                Some(field) => format!("json: cannot unmarshal {found} into Go struct field {field} of type {wanted}"),
                None => format!("json: cannot unmarshal {found} into Go value of type {wanted}"),
            },
            Self::Other(message) => message,
        };
        DecodeError::new(path, message)
    }
}

pub fn go_type(scalar: Scalar) -> &'static str {
    match scalar {
        Scalar::Bool => "bool",
        Scalar::Int32 | Scalar::IntOrString => "int32",
        Scalar::Int64 => "int64",
        Scalar::Float => "float64",
        Scalar::Bytes => "[]uint8",
        _ => "string",
    }
}

#[inline]
pub fn decode<'a>(arena: &'a Arena, scalar: Scalar, value: Value<'a>, edit: Edit) -> Result<Value<'a>, ScalarError> {
    match (scalar, value) {
        (Scalar::String | Scalar::FormattedString | Scalar::IntOrString, Value::String(_))
        | (Scalar::Bool, Value::Bool(_))
        | (Scalar::Int64 | Scalar::Float, Value::Int(_)) => Ok(value),
        (Scalar::Float, Value::Float(_)) => Ok(whole(value).map_or(value, Value::Int)),
        (Scalar::Int32 | Scalar::Int64 | Scalar::IntOrString, Value::Int(_) | Value::Float(_)) => {
            integer(scalar, value, edit).map(Value::Int)
        }
        (Scalar::Quantity, Value::String(text)) if Quantity::is_canonical(text) => Ok(value),
        (Scalar::Quantity, _) => quantity(arena, value),
        (Scalar::Time | Scalar::MicroTime, Value::String(text)) => time(arena, text, scalar == Scalar::MicroTime),
        (Scalar::Bytes, Value::String(text)) => bytes(arena, text, edit),
        (Scalar::Bytes, Value::List(items)) => {
            let byte = |item: &Value<'_>| item.as_int().and_then(|number| u8::try_from(number).ok());
            let bytes: Result<Vec<u8>, _> = items.iter().map(|item| byte(item).ok_or(*item)).collect();
            Ok(Value::string(arena, &STANDARD.encode(bytes.map_err(|item| ScalarError::mismatch(item, "uint8"))?)))
        }
        _ => Err(ScalarError::mismatch(value, go_type(scalar))),
    }
}

/// An integer, or a float that JSON would write as one.
pub fn whole(value: Value<'_>) -> Option<i64> {
    match value {
        Value::Float(number) if number.fract() == 0.0 && number.abs() < 2_f64.powi(63) => Some(number as i64),
        _ => value.as_int(),
    }
}

fn integer(scalar: Scalar, value: Value<'_>, edit: Edit) -> Result<i64, ScalarError> {
    // After an apply, Go converts numbers by reflection rather than through JSON, and so cuts off high bits.
    let reflected = edit == Edit::ApplyConfiguration && scalar != Scalar::IntOrString;
    match whole(value) {
        Some(number) if scalar == Scalar::Int64 || i32::try_from(number).is_ok() => Ok(number),
        Some(number) if reflected => Ok(i64::from(number as i32)),
        None if reflected => Err(ScalarError::Other(format!("cannot convert float64 to {}", go_type(scalar)))),
        _ => Err(ScalarError::Mismatch { found: format!("number {value}"), wanted: go_type(scalar).to_owned() }),
    }
}

fn quantity<'a>(arena: &'a Arena, value: Value<'a>) -> Result<Value<'a>, ScalarError> {
    let written = match value {
        // Go trims the JSON text, in which other white space is still escaped.
        Value::String(text) => Quantity::respell(text.trim_matches(' ')),
        _ => Quantity::respell(&value.to_string()),
    };
    written.map(|text| Value::string(arena, &text)).map_err(|error| ScalarError::Other(error.to_string()))
}

/// In UTC, to the second or the microsecond. Go's zero time is null.
fn time<'a>(arena: &'a Arena, text: &str, micro: bool) -> Result<Value<'a>, ScalarError> {
    let layout = if micro { "2006-01-02T15:04:05.000000Z07:00" } else { "2006-01-02T15:04:05Z07:00" };
    check_layout(text, micro).map_err(|(rest, part)| {
        ScalarError::Other(format!("parsing time {text:?} as {layout:?}: cannot parse {rest:?} as {part:?}"))
    })?;
    let instant: Timestamp =
        text.parse().map_err(|_| ScalarError::Other(format!("parsing time {text:?}: out of range")))?;
    let written = instant.strftime(if micro { "%Y-%m-%dT%H:%M:%S%.6fZ" } else { "%Y-%m-%dT%H:%M:%SZ" }).to_string();
    let is_zero = instant.as_nanosecond() == -62_135_596_800_000_000_000;
    Ok(if is_zero { Value::Null } else { Value::string(arena, &written) })
}

/// Go takes fewer forms than jiff does. The error is the unread text and the part of the layout that it fails.
fn check_layout(text: &str, micro: bool) -> Result<(), (&str, &'static str)> {
    let is_like = |text: &str, pattern: &str| {
        text.len() == pattern.len()
            && text.bytes().zip(pattern.bytes()).all(|(a, b)| a == b || (a.is_ascii_digit() && b.is_ascii_digit()))
    };
    let mut rest = text;
    let parts = ["2006", "-", "01", "-", "02", "T", "15", ":", "04", ":", "05"];
    for part in parts.into_iter().chain(micro.then_some(".000000")) {
        rest = rest.split_at_checked(part.len()).filter(|(head, _)| is_like(head, part)).ok_or((rest, part))?.1;
    }
    if !micro && let Some(fraction) = rest.strip_prefix('.') {
        rest = fraction.trim_start_matches(|c: char| c.is_ascii_digit());
    }
    if ["Z", "+00:00", "-00:00"].iter().any(|zone| is_like(rest, zone)) { Ok(()) } else { Err((rest, "Z07:00")) }
}

/// Go skips line breaks and ignores spare bits, and writes neither back.
fn bytes<'a>(arena: &'a Arena, text: &'a str, edit: Edit) -> Result<Value<'a>, ScalarError> {
    const ALPHABET: &[u8] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    let illegal = |offset: usize| {
        let context = if edit == Edit::ApplyConfiguration { "error decoding from json: " } else { "" };
        ScalarError::Other(format!("{context}illegal base64 data at input byte {offset}"))
    };
    let (mut written, mut padding) = (Vec::with_capacity(text.len()), 0);
    for (offset, byte) in text.bytes().enumerate().filter(|(_, byte)| !b"\r\n".contains(byte)) {
        match byte {
            b'=' if written.len() % 4 >= 2 => padding += 1,
            b'A'..=b'Z' | b'a'..=b'z' | b'0'..=b'9' | b'+' | b'/' if padding == 0 => {}
            _ => return Err(illegal(offset)),
        }
        written.push(byte);
    }
    if written.len() % 4 != 0 {
        return Err(illegal(text.len() - if padding == 0 { written.len() % 4 } else { 0 }));
    }
    if let Some(last) = written.iter_mut().rev().nth(padding) {
        let sextet = ALPHABET.iter().position(|letter| letter == last).unwrap_or_default();
        *last = ALPHABET[sextet >> (2 * padding) << (2 * padding)];
    }
    Ok(if written == text.as_bytes() { text.into() } else { Value::string(arena, &String::from_utf8_lossy(&written)) })
}
