//! A rough split into words, strings and punctuation, with brackets paired.
//!
//! The parser tells only where each node's operator is. These tokens give the rest: where names are, and
//! where a node begins and ends.

use std::ops::Range;

struct Token {
    range: Range<usize>,
    /// For a bracket, the index of the other one.
    partner: Option<usize>,
    /// How many brackets are open around it.
    depth: usize,
}

pub struct Tokens<'s> {
    source: &'s str,
    tokens: Vec<Token>,
}

impl<'s> Tokens<'s> {
    pub fn new(source: &'s str) -> Self {
        let mut tokens: Vec<Token> = Vec::new();
        let mut open = Vec::new();
        let mut start = 0;
        while let Some(first) = source[start..].chars().next() {
            let rest = &source[start..];
            let end = start + token_length(rest, first);
            if !first.is_ascii_whitespace() && !rest.starts_with("//") {
                let index = tokens.len();
                let partner: Option<usize> = if matches!(first, ')' | ']' | '}') { open.pop() } else { None };
                if let Some(opener) = partner {
                    tokens[opener].partner = Some(index);
                }
                tokens.push(Token { range: start..end, partner, depth: open.len() });
                if matches!(first, '(' | '[' | '{') {
                    open.push(index);
                }
            }
            start = end;
        }
        Self { source, tokens }
    }

    pub fn deepest(&self) -> usize {
        self.tokens.iter().map(|token| token.depth).max().unwrap_or_default()
    }

    pub fn in_backticks(&self) -> Vec<Range<usize>> {
        let ranges = self.tokens.iter().map(|token| token.range.clone());
        ranges.filter(|range| self.source[range.clone()].starts_with('`')).collect()
    }

    /// The index of the token that holds a byte, or else of the next one.
    pub fn at(&self, offset: usize) -> usize {
        self.tokens.partition_point(|token| token.range.end <= offset)
    }

    pub fn range(&self, index: usize) -> Range<usize> {
        self.tokens.get(index).map_or(self.source.len()..self.source.len(), |token| token.range.clone())
    }

    pub fn text(&self, index: usize) -> &'s str {
        &self.source[self.range(index)]
    }

    pub fn depth(&self, index: usize) -> usize {
        self.tokens.get(index).map_or(0, |token| token.depth)
    }

    /// The bytes of a bracket's partner, or of the token itself if it has none.
    pub fn closing(&self, index: usize) -> Range<usize> {
        self.range(self.tokens.get(index).and_then(|token| token.partner).unwrap_or(index))
    }

    /// Widens a node's bytes to take in the parentheses around it.
    pub fn with_parentheses(&self, range: &Range<usize>) -> Range<usize> {
        let (mut first, mut last) = (self.at(range.start), self.at(range.end.saturating_sub(1)));
        while first > 0 && self.text(first - 1) == "(" && self.closing(first - 1) == self.range(last + 1) {
            (first, last) = (first - 1, last + 1);
        }
        self.range(first).start..self.range(last).end
    }
}

fn token_length(rest: &str, first: char) -> usize {
    if rest.starts_with("//") {
        return rest.find('\n').unwrap_or(rest.len());
    }
    if first == '`' {
        return rest[1..].find('`').map_or(1, |inside| inside + 2);
    }
    let word = rest.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(rest.len());
    let (prefix, after) = rest.split_at(word);
    let is_prefix = ["", "r", "b", "br"].iter().any(|known| prefix.eq_ignore_ascii_case(known));
    match ["'''", "\"\"\"", "'", "\""].into_iter().find(|quote| after.starts_with(quote)) {
        Some(quote) if is_prefix => word + string_length(after, quote, prefix.ends_with(['r', 'R'])),
        _ => word.max(first.len_utf8()),
    }
}

fn string_length(text: &str, quote: &str, raw: bool) -> usize {
    let mut chars = text.char_indices().skip(quote.len());
    while let Some((offset, c)) = chars.next() {
        if text[offset..].starts_with(quote) {
            return offset + quote.len();
        }
        if c == '\\' && !raw {
            chars.next();
        }
    }
    text.len()
}
