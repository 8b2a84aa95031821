//! Reads JSON's strings, numbers, keywords and punctuation.

use bumpalo::collections::String as ArenaString;

use super::plain::plain_end;
use crate::document::value::{Arena, MAX_DEPTH, Value};

#[derive(Clone, Copy, Debug, thiserror::Error)]
// Its tag takes a whole word, as that of `Value` does, so that copies of a `Result` with it stay aligned.
#[repr(u64)]
pub enum SyntaxError {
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

pub type Read<T> = Result<T, SyntaxError>;

#[derive(Clone, Copy)]
pub struct Tokens<'a> {
    pub text: &'a str,
    /// The first byte that has not been read, which is also where a flaw is.
    pub at: usize,
}

impl<'a> Tokens<'a> {
    /// Runs `step` on a copy. The address of the original is then never taken, so its position can stay in a register.
    #[inline(always)]
    pub fn apart<T>(&mut self, step: impl FnOnce(&mut Self) -> T) -> T {
        let mut copy = *self;
        let result = step(&mut copy);
        self.at = copy.at;
        result
    }

    #[inline(always)]
    pub fn rest(&self) -> &'a [u8] {
        self.text.as_bytes().get(self.at..).unwrap_or_default()
    }

    #[inline(always)]
    pub fn starts_with<const N: usize>(&self, bytes: &[u8; N]) -> bool {
        self.text.as_bytes().get(self.at..self.at + N) == Some(bytes)
    }

    /// Skips white space, and gives the next byte without taking it.
    #[inline(always)]
    pub fn peek(&mut self) -> Option<u8> {
        match self.text.as_bytes().get(self.at) {
            Some(&byte @ b'!'..) => Some(byte),
            _ => self.apart(Self::peek_past_space),
        }
    }

    #[cold]
    fn peek_past_space(&mut self) -> Option<u8> {
        self.at += self.rest().iter().take_while(|byte| matches!(byte, b' ' | b'\n' | b'\r' | b'\t')).count();
        self.rest().first().copied()
    }

    /// Reviews hold no white space, so that is looked for last.
    #[inline(always)]
    fn is_next(&mut self, wanted: u8) -> bool {
        match self.text.as_bytes().get(self.at) {
            Some(&byte) if byte == wanted => true,
            Some(b'!'..) => false,
            _ => self.apart(Self::peek_past_space) == Some(wanted),
        }
    }

    /// Takes the next byte after white space, if it is `wanted`.
    #[inline(always)]
    fn take(&mut self, wanted: u8) -> bool {
        let is_there = self.is_next(wanted);
        if is_there {
            self.at += 1;
        }
        is_there
    }

    #[inline(always)]
    pub fn expect(&mut self, wanted: u8, flaw: SyntaxError) -> Read<()> {
        if self.take(wanted) { Ok(()) } else { Err(flaw) }
    }

    #[inline(always)]
    pub fn expect_key(&mut self) -> Read<()> {
        if self.is_next(b'"') { Ok(()) } else { Err(SyntaxError::NoKey) }
    }

    /// Takes an opening bracket, and `close` too if that comes next.
    #[inline(always)]
    pub fn opens_empty(&mut self, close: u8) -> bool {
        self.at += 1;
        self.take(close)
    }

    /// Reads a list's or a map's members, of which there is at least one, and then `close`.
    #[inline(always)]
    pub fn each_member(&mut self, close: u8, mut read: impl FnMut(&mut Self) -> Read<()>) -> Read<()> {
        let mut tokens = *self;
        let result = loop {
            if let Err(flaw) = read(&mut tokens) {
                break Err(flaw);
            } else if !tokens.take(b',') {
                break tokens.expect(close, SyntaxError::NoSeparator);
            }
        };
        self.at = tokens.at;
        result
    }

    #[inline(never)]
    pub fn keyword(&mut self) -> Read<Value<'a>> {
        let (length, value) = match self.rest() {
            [b'n', b'u', b'l', b'l', ..] => (4, Value::Null),
            [b't', b'r', b'u', b'e', ..] => (4, Value::Bool(true)),
            [b'f', b'a', b'l', b's', b'e', ..] => (5, Value::Bool(false)),
            _ => return Err(SyntaxError::NoValue),
        };
        self.at += length;
        Ok(value)
    }

    /// As in Kubernetes, whatever reads as a 64-bit integer is one, and the rest are floats.
    #[inline(never)]
    pub fn number(&mut self) -> Read<Value<'a>> {
        self.count().map_or_else(|| self.any_number(), |count| Ok(Value::Int(count)))
    }

    /// Nearly every number is a few digits.
    #[inline]
    fn count(&mut self) -> Option<i64> {
        let (rest, mut count) = (self.rest(), 0);
        for (length, &byte) in rest.iter().enumerate().take(18) {
            match byte {
                b'0'..=b'9' if count > 0 || length == 0 => count = count * 10 + i64::from(byte - b'0'),
                b',' | b'}' | b']' => {
                    self.at += length;
                    return Some(count);
                }
                _ => break,
            }
        }
        None
    }

    #[inline(never)]
    fn any_number(&mut self) -> Read<Value<'a>> {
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
            SyntaxError::Number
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
        if count > 0 { Ok(()) } else { Err(SyntaxError::Number) }
    }

    /// Starts at the opening quote.
    #[inline(always)]
    pub fn string(&mut self, arena: &'a Arena) -> Read<&'a str> {
        let start = self.at + 1;
        let end = plain_end(self.text.as_bytes(), start);
        if self.text.as_bytes().get(end) == Some(&b'"')
            && let Some(plain) = self.text.get(start..end)
        {
            self.at = end + 1;
            return Ok(plain);
        }
        self.apart(|tokens| tokens.escaped_string(arena))
    }

    /// Likewise, but only checks it.
    #[inline(always)]
    pub fn skip_string(&mut self) -> Read<()> {
        self.at += 1;
        loop {
            self.at = plain_end(self.text.as_bytes(), self.at);
            match self.text.as_bytes().get(self.at) {
                Some(b'"') => break self.at += 1,
                Some(b'\\') if self.text.as_bytes().get(self.at + 1) == Some(&b'"') => self.at += 2,
                Some(b'\\') => self.apart(Self::escape).map(drop)?,
                _ => return Err(SyntaxError::ControlCharacter),
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn plain_text(&mut self) -> &'a str {
        let start = self.at;
        self.at = plain_end(self.text.as_bytes(), start);
        self.text.get(start..self.at).unwrap_or_default()
    }

    #[inline(never)]
    fn escaped_string(&mut self, arena: &'a Arena) -> Read<&'a str> {
        self.at += 1;
        let head = self.plain_text();
        let mut text = ArenaString::with_capacity_in(head.len() + self.escaped_length(), arena);
        text.push_str(head);
        loop {
            match self.rest() {
                [b'"', ..] => break self.at += 1,
                [b'\\', ..] => text.push(self.escape()?),
                _ => return Err(SyntaxError::ControlCharacter),
            }
            text.push_str(self.plain_text());
        }
        Ok(text.into_bump_str())
    }

    /// The bytes up to the closing quote. An arena cannot take back what a growing string leaves behind.
    fn escaped_length(&self) -> usize {
        let mut rest = self.rest();
        while let [b'\\', _, after @ ..] = rest {
            rest = &after[plain_end(after, 0)..];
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
        let units =
            [unit(self.rest()).ok_or(SyntaxError::Escape)?].into_iter().chain(self.rest().get(6..).and_then(unit));
        let character = char::decode_utf16(units).next().and_then(Result::ok).unwrap_or(char::REPLACEMENT_CHARACTER);
        self.at += 6 * character.len_utf16();
        Ok(character)
    }
}
