//! Parses JSON straight into an arena. Strings without escapes borrow from the input.

use std::fmt;

use serde::de::{self, DeserializeSeed, MapAccess, SeqAccess, Visitor};

use crate::value::{Arena, Entry, MAX_DEPTH, Map, Value};

/// Says what is wrong and where, and quotes none of the input.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct ParseError(String);

pub fn parse<'a>(arena: &'a Arena, input: &'a [u8]) -> Result<Value<'a>, ParseError> {
    let text = std::str::from_utf8(input).map_err(|error| ParseError(error.to_string()))?;
    let mut deserializer = serde_json::Deserializer::from_str(text);
    deserializer.disable_recursion_limit();
    let mut reader = Reader { arena, depth: 0, items: Vec::with_capacity(32), entries: Vec::with_capacity(64) };
    let value = reader.deserialize(&mut deserializer).and_then(|value| deserializer.end().map(|()| value));
    value.map_err(|error| ParseError(error.to_string()))
}

/// Children gather on two stacks, and move to the arena once their number is known.
struct Reader<'a> {
    arena: &'a Arena,
    depth: usize,
    items: Vec<Value<'a>>,
    entries: Vec<Entry<'a>>,
}

impl Reader<'_> {
    fn descend<E: de::Error>(&mut self) -> Result<(), E> {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            Err(E::custom(format_args!("nested deeper than {MAX_DEPTH} levels")))
        } else {
            Ok(())
        }
    }
}

impl<'a> DeserializeSeed<'a> for &mut Reader<'a> {
    type Value = Value<'a>;

    fn deserialize<D: de::Deserializer<'a>>(self, deserializer: D) -> Result<Value<'a>, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'a> Visitor<'a> for &mut Reader<'a> {
    type Value = Value<'a>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a JSON value")
    }

    fn visit_unit<E>(self) -> Result<Value<'a>, E> {
        Ok(Value::Null)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Value<'a>, E> {
        Ok(Value::Bool(value))
    }

    fn visit_i64<E>(self, value: i64) -> Result<Value<'a>, E> {
        Ok(Value::Int(value))
    }

    fn visit_u64<E>(self, value: u64) -> Result<Value<'a>, E> {
        Ok(i64::try_from(value).map_or(Value::Float(value as f64), Value::Int))
    }

    fn visit_f64<E>(self, value: f64) -> Result<Value<'a>, E> {
        Ok(Value::Float(value))
    }

    fn visit_borrowed_str<E>(self, text: &'a str) -> Result<Value<'a>, E> {
        Ok(Value::String(text))
    }

    fn visit_str<E>(self, text: &str) -> Result<Value<'a>, E> {
        Ok(Value::string(self.arena, text))
    }

    fn visit_seq<A: SeqAccess<'a>>(self, mut list: A) -> Result<Value<'a>, A::Error> {
        self.descend()?;
        let start = self.items.len();
        while let Some(item) = list.next_element_seed(&mut *self)? {
            self.items.push(item);
        }
        let items = self.arena.alloc_slice_copy(&self.items[start..]);
        self.items.truncate(start);
        self.depth -= 1;
        Ok(Value::List(items))
    }

    fn visit_map<A: MapAccess<'a>>(self, mut map: A) -> Result<Value<'a>, A::Error> {
        self.descend()?;
        let start = self.entries.len();
        while let Some(key) = map.next_key_seed(&mut *self)? {
            let value = map.next_value_seed(&mut *self)?;
            self.entries.push((key.as_str().unwrap_or_default(), value));
        }
        let entries = self.arena.alloc_slice_copy(&self.entries[start..]);
        self.entries.truncate(start);
        self.depth -= 1;
        Ok(Value::Map(Map::from_unsorted(entries)))
    }
}
