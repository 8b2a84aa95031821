//! Writes values as JSON, with numbers as Go prints them.

use std::io::Write;

use serde::{Serialize, Serializer};

use super::plain::is_all_plain;
use crate::document::value::{Map, Value};

/// Appends compact JSON.
#[inline(always)]
pub fn write(out: &mut Vec<u8>, value: Value<'_>) {
    match value {
        Value::String(text) => write_string(out, text),
        Value::List(items) => write_list(out, items),
        Value::Map(map) => write_map(out, map),
        Value::Int(number) => write_int(out, number),
        Value::Float(number) => write_float(out, number),
        Value::Bool(value) => out.extend_from_slice(if value { b"true" } else { b"false" }),
        Value::Null => out.extend_from_slice(b"null"),
    }
}

fn write_list(out: &mut Vec<u8>, items: &[Value<'_>]) {
    out.push(b'[');
    for (index, &item) in items.iter().enumerate() {
        if index > 0 {
            out.push(b',');
        }
        write(out, item);
    }
    out.push(b']');
}

fn write_map(out: &mut Vec<u8>, map: Map<'_>) {
    out.push(b'{');
    for (index, (key, value)) in map.iter().enumerate() {
        if index > 0 {
            out.push(b',');
        }
        write_string(out, key);
        out.push(b':');
        write(out, value);
    }
    out.push(b'}');
}

fn write_int(out: &mut Vec<u8>, number: i64) {
    out.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
}

/// Appends `text` as a quoted JSON string.
pub fn write_string(out: &mut Vec<u8>, text: &str) {
    if !is_all_plain(text.as_bytes()) {
        // Writing to memory cannot fail.
        return drop(serde_json::to_writer(out, text));
    }
    out.push(b'"');
    out.extend_from_slice(text.as_bytes());
    out.push(b'"');
}

#[cold]
fn write_float(out: &mut Vec<u8>, number: f64) {
    if number == 0.0 || (1e-6..1e21).contains(&number.abs()) {
        drop(write!(out, "{number}"));
    } else {
        drop(serde_json::to_writer(out, &number));
    }
}

pub fn to_string(value: Value<'_>) -> String {
    let mut out = Vec::new();
    write(&mut out, value);
    String::from_utf8(out).unwrap_or_default()
}

impl Serialize for Value<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match *self {
            Self::Null => serializer.serialize_unit(),
            Self::Bool(value) => serializer.serialize_bool(value),
            Self::Int(value) => serializer.serialize_i64(value),
            Self::Float(value) => serializer.serialize_f64(value),
            Self::String(text) => serializer.serialize_str(text),
            Self::List(items) => serializer.collect_seq(items),
            Self::Map(map) => serializer.collect_map(map.iter()),
        }
    }
}
