//! Reads a run of JSON documents into spanned nodes. serde_json gives no spans, and a YAML parser refuses some JSON.

use std::sync::Arc;

use super::note::{Origin, Pairs};
use super::{Node, NodeKind, Note, Pair, Parsed, ScalarStyle, locate, scalar};
use crate::document::diagnostic::{BYTE_ORDER_MARK, Diagnostic, Source};
use crate::document::value::MAX_DEPTH;

pub fn documents(source: &Arc<Source>) -> Result<Vec<Parsed>, Diagnostic> {
    let mut reader = Reader { source, rest: source.text(), notes: Vec::new() };
    let mut documents = Vec::new();
    while !reader.skip_space().is_empty() {
        let node = reader.value(0)?;
        documents.push(Parsed { node, notes: std::mem::take(&mut reader.notes) });
    }
    Ok(documents)
}

/// The deepest document can outgrow a worker thread's stack.
fn with_stack<T>(read: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(64 << 10, 1 << 20, read)
}

struct Reader<'a> {
    source: &'a Arc<Source>,
    rest: &'a str,
    notes: Vec<Note>,
}

impl<'a> Reader<'a> {
    fn offset(&self) -> usize {
        self.source.text().len() - self.rest.len()
    }

    fn error(&self, message: &str) -> Diagnostic {
        let at = self.offset();
        let found = match self.rest.as_bytes() {
            [] => ", but the text ends",
            [b'/', b'/' | b'*', ..] => "; JSON has no comments",
            _ => "",
        };
        Diagnostic::error(format!("invalid JSON: {message}{found}")).at(self.source.at((at..at + 1).into()))
    }

    fn skip_space(&mut self) -> &'a str {
        self.rest = self.rest.trim_ascii_start().trim_start_matches(BYTE_ORDER_MARK).trim_ascii_start();
        self.rest
    }

    fn take(&mut self, length: usize) -> &'a str {
        let taken;
        (taken, self.rest) = self.rest.split_at_checked(length).unwrap_or((self.rest, ""));
        taken
    }

    fn eat(&mut self, token: &str) -> bool {
        self.skip_space().strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    fn value(&mut self, depth: usize) -> Result<Node, Diagnostic> {
        let first = self.skip_space().bytes().next();
        let start = self.offset();
        let kind = match first {
            Some(b'{' | b'[') if depth == MAX_DEPTH => {
                return Err(self.error(&format!("nested deeper than {MAX_DEPTH} levels")));
            }
            Some(b'{') => with_stack(|| self.map(depth + 1))?,
            Some(b'[') => with_stack(|| self.list(depth + 1))?,
            Some(b'"') => NodeKind::String(self.string()?, ScalarStyle::DoubleQuoted),
            Some(b'-' | b'0'..=b'9') => self.number()?,
            _ if self.eat("null") => NodeKind::Null,
            _ if self.eat("true") => NodeKind::Bool(true),
            _ if self.eat("false") => NodeKind::Bool(false),
            _ => return Err(self.error("expected a value")),
        };
        Ok(Node { kind, span: (start..self.offset()).into() })
    }

    /// Steps over the comma before an item, or over the closing bracket.
    fn has_item(&mut self, close: &str, first: bool) -> Result<bool, Diagnostic> {
        if self.eat(close) {
            Ok(false)
        } else if first || self.eat(",") {
            Ok(true)
        } else {
            Err(self.error(&format!("expected `,` or `{close}`")))
        }
    }

    fn list(&mut self, depth: usize) -> Result<NodeKind, Diagnostic> {
        self.take(1);
        let mut items = Vec::new();
        while self.has_item("]", items.is_empty())? {
            items.push(self.value(depth)?);
        }
        Ok(NodeKind::List(items))
    }

    fn map(&mut self, depth: usize) -> Result<NodeKind, Diagnostic> {
        self.take(1);
        let (mut pairs, mut first) = (Pairs::default(), true);
        while self.has_item("}", std::mem::take(&mut first))? {
            if !self.skip_space().starts_with('"') {
                return Err(self.error("expected a key in double quotes"));
            }
            let start = self.offset();
            let key = self.string()?;
            let key_span = (start..self.offset()).into();
            if !self.eat(":") {
                return Err(self.error("expected `:`"));
            }
            pairs.push(Pair { key, key_span, value: self.value(depth)? }, Origin::Written);
        }
        Ok(NodeKind::Map(pairs.finish(&mut self.notes)))
    }

    fn string(&mut self) -> Result<String, Diagnostic> {
        self.take(1);
        let mut text = String::new();
        loop {
            let run = self.rest.bytes().position(|b| matches!(b, b'"' | b'\\' | ..b' '));
            text.push_str(self.take(run.unwrap_or(self.rest.len())));
            let escape = match self.rest.as_bytes() {
                [b'"', ..] => break,
                [b'\\', letter, ..] => b"\"\\/bfnrtu".contains(letter).then(|| locate::escape(self.rest)).flatten(),
                _ => return Err(self.error("expected the closing quote, or an escape")),
            };
            let (character, length) = escape.ok_or_else(|| self.error("unknown escape"))?;
            text.push(character);
            self.take(length);
        }
        self.take(1);
        Ok(text)
    }

    fn number(&mut self) -> Result<NodeKind, Diagnostic> {
        let length = self.rest.bytes().take_while(|b| b.is_ascii_digit() || b"+-.eE".contains(b)).count();
        let number = self.rest.get(..length).and_then(|text| text.parse::<serde_json::Number>().ok());
        let kind = number.and_then(|n| n.as_i64().map(NodeKind::Int).or_else(|| n.as_f64().map(scalar::float_node)));
        let kind = kind.ok_or_else(|| self.error("malformed number"))?;
        self.take(length);
        Ok(kind)
    }
}
