//! Parses JSON straight into an arena. Strings without escapes borrow from the input.

use bumpalo::collections::String as ArenaString;

use super::plain::plain_length;
use crate::value::{Arena, Entry, MAX_DEPTH, Map, Value};

/// Says what is wrong and where, and quotes none of the input.
#[derive(Debug, thiserror::Error)]
#[error("{flaw} at line {line} column {column}")]
pub struct ParseError {
    flaw: Flaw,
    line: usize,
    column: usize,
}

#[derive(Clone, Copy, Debug, thiserror::Error)]
enum Flaw {
    #[error("invalid UTF-8")]
    Encoding,
    #[error("unexpected end of input")]
    Truncated,
    #[error("expected a value")]
    NoValue,
    #[error("expected a quoted key")]
    NoKey,
    #[error("expected `:`")]
    NoColon,
    #[error("expected `,` or a closing bracket")]
    NoSeparator,
    #[error("invalid number")]
    Number,
    #[error("invalid escape")]
    Escape,
    #[error("control character in a string")]
    ControlCharacter,
    #[error("nested deeper than {MAX_DEPTH} levels")]
    TooDeep,
    #[error("trailing characters")]
    Trailing,
}

impl ParseError {
    fn new(flaw: Flaw, input: &[u8], offset: usize) -> Self {
        let lines = input.get(..offset).unwrap_or(input).split(|&byte| byte == b'\n');
        let (line, last) = (1..).zip(lines).last().unwrap_or((1, &[]));
        Self { flaw: if offset < input.len() { flaw } else { Flaw::Truncated }, line, column: last.len() + 1 }
    }
}

pub fn parse<'a>(arena: &'a Arena, input: &'a [u8]) -> Result<Value<'a>, ParseError> {
    let text = str::from_utf8(input).map_err(|error| ParseError::new(Flaw::Encoding, input, error.valid_up_to()))?;
    let mut reader = Reader { arena, text, at: 0, items: Vec::with_capacity(16), entries: Vec::with_capacity(64) };
    let value = reader.value(0).and_then(|value| reader.peek().map_or(Ok(value), |_| Err(Flaw::Trailing)));
    value.map_err(|flaw| ParseError::new(flaw, input, reader.at))
}

/// Children gather on two stacks, and move to the arena once their number is known.
struct Reader<'a> {
    arena: &'a Arena,
    text: &'a str,
    /// The first byte that has not been read, which is also where a flaw is.
    at: usize,
    items: Vec<Value<'a>>,
    entries: Vec<Entry<'a>>,
}

type Read<T> = Result<T, Flaw>;

impl<'a> Reader<'a> {
    #[inline(always)]
    fn rest(&self) -> &'a [u8] {
        self.text.as_bytes().get(self.at..).unwrap_or_default()
    }

    /// Skips white space, and gives the next byte without taking it.
    #[inline(always)]
    fn peek(&mut self) -> Option<u8> {
        loop {
            let byte = *self.text.as_bytes().get(self.at)?;
            if byte > b' ' || !matches!(byte, b' ' | b'\n' | b'\r' | b'\t') {
                return Some(byte);
            }
            self.at += 1;
        }
    }

    /// Takes the next byte after white space, if it is `wanted`.
    #[inline(always)]
    fn take(&mut self, wanted: u8) -> bool {
        let is_there = self.peek() == Some(wanted);
        self.at += usize::from(is_there);
        is_there
    }

    #[inline(always)]
    fn expect(&mut self, wanted: u8, flaw: Flaw) -> Read<()> {
        if self.take(wanted) { Ok(()) } else { Err(flaw) }
    }

    #[inline(always)]
    fn value(&mut self, depth: usize) -> Read<Value<'a>> {
        match self.peek() {
            Some(b'"') => self.string().map(Value::String),
            Some(b'{' | b'[') if depth >= MAX_DEPTH => Err(Flaw::TooDeep),
            Some(b'{') => {
                self.at += 1;
                if self.take(b'}') { Ok(Value::EMPTY_MAP) } else { self.map(depth + 1).map(Value::Map) }
            }
            Some(b'[') => {
                self.at += 1;
                if self.take(b']') { Ok(Value::List(&[])) } else { self.list(depth + 1).map(Value::List) }
            }
            Some(b'-' | b'0'..=b'9') => self.number(),
            _ => self.keyword(),
        }
    }

    fn map(&mut self, depth: usize) -> Read<Map<'a>> {
        let start = self.entries.len();
        loop {
            let key = if self.peek() == Some(b'"') { self.string()? } else { return Err(Flaw::NoKey) };
            self.expect(b':', Flaw::NoColon)?;
            let value = self.value(depth)?;
            self.entries.push((key, value));
            if !self.take(b',') {
                break self.expect(b'}', Flaw::NoSeparator)?;
            }
        }
        let entries = self.arena.alloc_slice_copy(&self.entries[start..]);
        self.entries.truncate(start);
        Ok(Map::from_unsorted(entries))
    }

    fn list(&mut self, depth: usize) -> Read<&'a [Value<'a>]> {
        let start = self.items.len();
        loop {
            let item = self.value(depth)?;
            self.items.push(item);
            if !self.take(b',') {
                break self.expect(b']', Flaw::NoSeparator)?;
            }
        }
        let items = self.arena.alloc_slice_copy(&self.items[start..]);
        self.items.truncate(start);
        Ok(items)
    }

    fn keyword(&mut self) -> Read<Value<'a>> {
        let (length, value) = match self.rest() {
            [b'n', b'u', b'l', b'l', ..] => (4, Value::Null),
            [b't', b'r', b'u', b'e', ..] => (4, Value::Bool(true)),
            [b'f', b'a', b'l', b's', b'e', ..] => (5, Value::Bool(false)),
            _ => return Err(Flaw::NoValue),
        };
        self.at += length;
        Ok(value)
    }

    /// As in Kubernetes, whatever reads as a 64-bit integer is one, and the rest are floats.
    fn number(&mut self) -> Read<Value<'a>> {
        let start = self.at;
        self.skip_one_of(b"-");
        if !self.skip_one_of(b"0") {
            self.digits()?;
        }
        if self.skip_one_of(b".") {
            self.digits()?;
        }
        if self.skip_one_of(b"eE") {
            self.skip_one_of(b"+-");
            self.digits()?;
        }
        let text = self.text.get(start..self.at).unwrap_or_default();
        let float = || text.parse().ok().filter(|number: &f64| number.is_finite()).map(Value::Float);
        text.parse().ok().map(Value::Int).or_else(float).ok_or_else(|| {
            self.at = start;
            Flaw::Number
        })
    }

    #[inline]
    fn skip_one_of(&mut self, bytes: &[u8]) -> bool {
        let is_there = self.rest().first().is_some_and(|byte| bytes.contains(byte));
        self.at += usize::from(is_there);
        is_there
    }

    #[inline]
    fn digits(&mut self) -> Read<()> {
        let count = self.rest().iter().take_while(|byte| byte.is_ascii_digit()).count();
        self.at += count;
        if count > 0 { Ok(()) } else { Err(Flaw::Number) }
    }

    /// Starts at the opening quote.
    #[inline(always)]
    fn string(&mut self) -> Read<&'a str> {
        self.at += 1;
        let plain = self.plain_text();
        if self.text.as_bytes().get(self.at) != Some(&b'"') {
            return self.escaped_string(plain);
        }
        self.at += 1;
        Ok(plain)
    }

    #[inline(always)]
    fn plain_text(&mut self) -> &'a str {
        let start = self.at;
        self.at += plain_length(self.rest());
        self.text.get(start..self.at).unwrap_or_default()
    }

    #[inline(never)]
    fn escaped_string(&mut self, head: &str) -> Read<&'a str> {
        let mut text = ArenaString::with_capacity_in(head.len() + self.escaped_length(), self.arena);
        text.push_str(head);
        loop {
            match self.rest() {
                [b'"', ..] => break self.at += 1,
                [b'\\', ..] => text.push(self.escape()?),
                _ => return Err(Flaw::ControlCharacter),
            }
            text.push_str(self.plain_text());
        }
        Ok(text.into_bump_str())
    }

    /// The bytes up to the closing quote. An arena cannot take back what a growing string leaves behind.
    fn escaped_length(&self) -> usize {
        let mut rest = self.rest();
        while let [b'\\', _, after @ ..] = rest {
            rest = &after[plain_length(after)..];
        }
        self.rest().len() - rest.len()
    }

    fn escape(&mut self) -> Read<char> {
        let character = match self.rest().get(1) {
            Some(&byte @ (b'"' | b'\\' | b'/')) => char::from(byte),
            Some(b'b') => '\u{8}',
            Some(b'f') => '\u{c}',
            Some(b'n') => '\n',
            Some(b'r') => '\r',
            Some(b't') => '\t',
            _ => return self.unicode_escape(),
        };
        self.at += 2;
        Ok(character)
    }

    /// As in Go, half of a surrogate pair is U+FFFD.
    fn unicode_escape(&mut self) -> Read<char> {
        let unit = |bytes: &[u8]| {
            let digits = bytes.strip_prefix(b"\\u")?.first_chunk::<4>()?;
            digits.iter().try_fold(0, |unit, &digit| Some(unit << 4 | char::from(digit).to_digit(16)? as u16))
        };
        let units = [unit(self.rest()).ok_or(Flaw::Escape)?].into_iter().chain(self.rest().get(6..).and_then(unit));
        let character = char::decode_utf16(units).next().and_then(Result::ok).unwrap_or(char::REPLACEMENT_CHARACTER);
        self.at += 6 * character.len_utf16();
        Ok(character)
    }
}
