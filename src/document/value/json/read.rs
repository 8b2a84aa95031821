//! Parses JSON straight into an arena. Strings without escapes borrow from the input.

use super::tokens::{Read, SyntaxError, Tokens};
use crate::document::value::{Arena, Entry, MAX_DEPTH, Map, Value};

/// Says what is wrong and where, and quotes none of the input.
#[derive(Debug, thiserror::Error)]
#[error("{flaw} at line {line} column {column}")]
pub struct ParseError {
    flaw: SyntaxError,
    line: usize,
    column: usize,
}

impl ParseError {
    fn new(flaw: SyntaxError, input: &[u8], offset: usize) -> Self {
        let lines = input.get(..offset).unwrap_or(input).split(|&byte| byte == b'\n');
        let (line, last) = (1..).zip(lines).last().unwrap_or((1, &[]));
        Self { flaw: if offset < input.len() { flaw } else { SyntaxError::Truncated }, line, column: last.len() + 1 }
    }
}

/// Paths of keys, with a choice of keys at each step.
pub type Paths = &'static [&'static [&'static str]];

pub fn parse<'a>(arena: &'a Arena, input: &'a [u8]) -> Result<Value<'a>, ParseError> {
    parse_except(arena, input, &[])
}

/// A list at one of the `unread` paths is checked, but comes out empty.
pub fn parse_except<'a>(arena: &'a Arena, input: &'a [u8], unread: Paths) -> Result<Value<'a>, ParseError> {
    let text = simdutf8::compat::from_utf8(input)
        .map_err(|error| ParseError::new(SyntaxError::Encoding, input, error.valid_up_to()))?;
    let mut tokens = Tokens { text, at: 0 };
    let mut reader = Reader { arena, items: Vec::with_capacity(16), entries: Vec::with_capacity(64) };
    let value = reader.value(&mut tokens, 0, || Some(unread).filter(|paths| !paths.is_empty()));
    let value = value.and_then(|value| tokens.peek().map_or(Ok(value), |_| Err(SyntaxError::Trailing)));
    value.map_err(|flaw| ParseError::new(flaw, input, tokens.at))
}

/// Children gather on two stacks, and move to the arena once their number is known.
struct Reader<'a> {
    arena: &'a Arena,
    items: Vec<Value<'a>>,
    entries: Vec<Entry<'a>>,
}

impl<'a> Reader<'a> {
    /// `unread` gives what is left of the unread paths, if the value lies on one.
    #[inline(always)]
    fn value(&mut self, tokens: &mut Tokens<'a>, depth: usize, unread: impl Fn() -> Option<Paths>) -> Read<Value<'a>> {
        match tokens.peek() {
            Some(b'"') => tokens.string(self.arena).map(Value::String),
            Some(b'{' | b'[') if depth >= MAX_DEPTH => Err(SyntaxError::TooDeep),
            Some(b'{') if tokens.opens_empty(b'}') => Ok(Value::EMPTY_MAP),
            Some(b'{') => tokens.apart(|it| self.map(it, depth + 1, unread().unwrap_or_default())).map(Value::Map),
            Some(b'[') if tokens.opens_empty(b']') => Ok(Value::List(&[])),
            Some(b'[') if unread().is_some_and(<[_]>::is_empty) => {
                tokens.apart(|it| skip_items(it, depth + 1)).map(|()| Value::List(&[]))
            }
            Some(b'[') => tokens.apart(|it| self.list(it, depth + 1)).map(Value::List),
            Some(b'-' | b'0'..=b'9') => tokens.apart(Tokens::number),
            _ => tokens.apart(Tokens::keyword),
        }
    }

    fn map(&mut self, tokens: &mut Tokens<'a>, depth: usize, unread: Paths) -> Read<Map<'a>> {
        let start = self.entries.len();
        tokens.each_member(
            b'}',
            #[inline(always)]
            |tokens| {
                tokens.expect_key()?;
                let key = tokens.string(self.arena)?;
                tokens.expect(b':', SyntaxError::NoColon)?;
                let below = || unread.split_first().filter(|(keys, _)| keys.contains(&key)).map(|(_, below)| below);
                let value = self.value(tokens, depth, below)?;
                self.entries.push((key, value));
                Ok(())
            },
        )?;
        let entries = self.arena.alloc_slice_copy(&self.entries[start..]);
        self.entries.truncate(start);
        Ok(Map::from_unsorted(entries))
    }

    fn list(&mut self, tokens: &mut Tokens<'a>, depth: usize) -> Read<&'a [Value<'a>]> {
        let start = self.items.len();
        tokens.each_member(b']', |tokens| self.value(tokens, depth, || None).map(|item| self.items.push(item)))?;
        let items = self.arena.alloc_slice_copy(&self.items[start..]);
        self.items.truncate(start);
        Ok(items)
    }
}

/// Checks a value as strictly as [`Reader::value`] does, without building it.
#[inline(always)]
fn skip(tokens: &mut Tokens<'_>, depth: usize) -> Read<()> {
    match tokens.peek() {
        Some(b'{' | b'[') if depth >= MAX_DEPTH => Err(SyntaxError::TooDeep),
        Some(b'{') if tokens.opens_empty(b'}') => Ok(()),
        Some(b'{') => tokens.apart(|it| skip_entries(it, depth + 1)),
        Some(b'[') if tokens.opens_empty(b']') => Ok(()),
        Some(b'[') => tokens.apart(|it| skip_items(it, depth + 1)),
        Some(b'"') => tokens.skip_string(),
        Some(b'-' | b'0'..=b'9') => tokens.apart(Tokens::number).map(drop),
        _ => tokens.apart(Tokens::keyword).map(drop),
    }
}

#[inline(never)]
fn skip_entries(tokens: &mut Tokens<'_>, depth: usize) -> Read<()> {
    tokens.each_member(
        b'}',
        #[inline(always)]
        |tokens| {
            tokens.expect_key()?;
            tokens.skip_string()?;
            // A shortcut for `managedFields`, which are mostly keys with an empty map.
            while depth < MAX_DEPTH && tokens.starts_with(br#":{},""#) {
                tokens.at += 4;
                tokens.skip_string()?;
            }
            tokens.expect(b':', SyntaxError::NoColon)?;
            skip(tokens, depth)
        },
    )
}

#[inline(never)]
fn skip_items(tokens: &mut Tokens<'_>, depth: usize) -> Read<()> {
    tokens.each_member(b']', |tokens| skip(tokens, depth))
}
