//! Finds where a part of a string was written, so that an error can point inside a CEL expression.
//!
//! Indentation, folding and chomping touch only white space. So the n-th other character of a string is the n-th
//! other character of its source, once escapes are read.

use std::ops::Range;

use super::ScalarStyle;
use crate::document::diagnostic::Span;

impl ScalarStyle {
    /// Where the bytes `inner` of `decoded` were written, given the whole scalar's span in `source`.
    pub fn locate(self, source: &str, scalar: Span, decoded: &str, inner: Range<usize>) -> Span {
        let visible = |c: &char| !matches!(c, ' ' | '\t' | '\n' | '\r');
        let mut written = self.characters(source, scalar).filter(|(c, _)| visible(c));
        let (mut start, mut end) = (None, None);
        for (offset, character) in decoded.char_indices().filter(|(_, c)| visible(c)) {
            let Some((_, span)) = written.next().filter(|(c, _)| *c == character) else { return scalar };
            if offset + character.len_utf8() > inner.start {
                let start = *start.get_or_insert(span.start);
                if offset >= inner.end {
                    return (start..end.map_or(start, |end: usize| end.max(start))).into();
                }
            }
            end = Some(span.end);
        }
        end.map_or(scalar, |end| (start.unwrap_or(end)..end).into())
    }

    /// The characters between the quotes or below the header, each with its place.
    pub(super) fn characters(self, source: &str, scalar: Span) -> impl Iterator<Item = (char, Span)> {
        let text = source.get(scalar.range()).unwrap_or_default();
        let mut at = match self {
            Self::Plain => 0,
            Self::SingleQuoted | Self::DoubleQuoted => 1,
            Self::Literal | Self::Folded => text.find(['\n', '\r']).unwrap_or(text.len()),
        };
        std::iter::from_fn(move || {
            let rest = text.get(at..)?;
            let (character, length) = match (self, rest.chars().next()?) {
                (Self::SingleQuoted, '\'') => rest.starts_with("''").then_some(('\'', 2))?,
                (Self::DoubleQuoted, '"') => return None,
                (Self::DoubleQuoted, '\\') => escape(rest)?,
                (_, character) => (character, character.len_utf8()),
            };
            at += length;
            Some((character, (scalar.start + at - length..scalar.start + at).into()))
        })
    }
}

/// The character that the escape at the start of `text` stands for, and the escape's length. It knows both YAML's
/// escapes and JSON's; as in Go, half a surrogate pair becomes U+FFFD.
pub fn escape(text: &str) -> Option<(char, usize)> {
    let hex = |digits: Range<usize>| {
        let digits = text.get(digits).filter(|digits| digits.bytes().all(|b| b.is_ascii_hexdigit()))?;
        u32::from_str_radix(digits, 16).ok()
    };
    let (code, length) = match *text.as_bytes().get(1)? {
        b'x' => (hex(2..4)?, 4),
        b'U' => (hex(2..10)?, 10),
        b'u' => match (hex(2..6)?, text.get(6..8), hex(8..12)) {
            (high @ 0xD800..0xDC00, Some("\\u"), Some(low @ 0xDC00..0xE000)) => {
                (0x10000 + ((high - 0xD800) << 10) + (low - 0xDC00), 12)
            }
            (code, ..) => (code, 6),
        },
        letter => {
            let named = NAMED_ESCAPES.iter().find(|(name, _)| *name == char::from(letter));
            (named.map_or(letter.into(), |(_, character)| (*character).into()), 2)
        }
    };
    Some((char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER), length))
}

pub const NAMED_ESCAPES: [(char, char); 15] = [
    ('"', '"'),
    ('\\', '\\'),
    ('n', '\n'),
    ('t', '\t'),
    ('r', '\r'),
    ('0', '\0'),
    ('a', '\x07'),
    ('b', '\x08'),
    ('v', '\x0b'),
    ('f', '\x0c'),
    ('e', '\x1b'),
    ('N', '\u{85}'),
    ('_', '\u{a0}'),
    ('L', '\u{2028}'),
    ('P', '\u{2029}'),
];
