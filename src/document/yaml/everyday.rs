//! Reads everyday YAML directly, in a fifth of the instructions that the general reader takes.
//!
//! Everyday YAML is ASCII: block maps and lists, comments, and scalars and flow collections that fit on one line and
//! have no escapes. For anything else, and for whatever needs an error or a note, each function here returns `None`,
//! and the general reader starts over. A property test holds the two to the same nodes and spans.

use super::scalar::{self, Plain};
use super::{Node, NodeKind, Pair, ScalarStyle};

const MAX_DEPTH: usize = 64;
/// Keys are compared one with another, to find a repeated one.
const MAX_PAIRS: usize = 64;
/// YAML limits the length of a key.
const MAX_KEY_BYTES: usize = 512;

/// `text` must be one document, of printable ASCII and line feeds.
pub fn document(text: &str) -> Option<Node> {
    let mut reader = Reader { text, at: 0, line_start: 0, column: None, depth: 0 };
    reader.next_content()?;
    let root = reader.block()?;
    (reader.column.is_none() && matches!(root.kind, NodeKind::Map(_))).then_some(root)
}

struct Reader<'t> {
    text: &'t str,
    at: usize,
    line_start: usize,
    /// The indentation of the line that is read next; `None` at the end.
    column: Option<usize>,
    depth: usize,
}

impl Reader<'_> {
    /// The end of the text reads as a line feed.
    fn byte(&self, at: usize) -> u8 {
        self.text.as_bytes().get(at).copied().unwrap_or(b'\n')
    }

    fn is_at(&self, indicator: u8) -> bool {
        self.byte(self.at) == indicator && matches!(self.byte(self.at + 1), b' ' | b'\n')
    }

    /// Passes spaces and a comment, and tells whether the line ends there.
    fn ends_line(&mut self) -> bool {
        let start = self.at;
        while self.byte(self.at) == b' ' {
            self.at += 1;
        }
        if self.byte(self.at) == b'#' && (self.at > start || start == self.line_start) {
            let rest = self.text.as_bytes().get(self.at..).unwrap_or_default();
            self.at += memchr::memchr(b'\n', rest).unwrap_or(rest.len());
        }
        self.byte(self.at) == b'\n'
    }

    /// Goes to the first character of the next line that has content.
    fn next_content(&mut self) -> Option<()> {
        while self.ends_line() {
            if self.at >= self.text.len() {
                self.column = None;
                return Some(());
            }
            self.at += 1;
            self.line_start = self.at;
        }
        self.column = Some(self.at - self.line_start);
        // It could mark the start or the end of a document.
        (self.at > self.line_start || self.is_at(b'-') || !matches!(self.byte(self.at), b'-' | b'.')).then_some(())
    }

    fn nested(&mut self, read: impl FnOnce(&mut Self) -> Option<Node>) -> Option<Node> {
        self.depth += 1;
        let node = if self.depth <= MAX_DEPTH { read(self) } else { None };
        self.depth -= 1;
        node
    }

    /// Any node that starts here, up to the next line's content.
    fn block(&mut self) -> Option<Node> {
        let column = self.at - self.line_start;
        if self.is_at(b'-') {
            return self.nested(|reader| reader.list(column, false));
        }
        let first = self.inline(false)?;
        if self.is_at(b':') { self.nested(|reader| reader.map(column, first)) } else { self.alone(first) }
    }

    fn alone(&mut self, node: Node) -> Option<Node> {
        self.ends_line().then(|| self.next_content())?.map(|()| node)
    }

    fn list(&mut self, column: usize, is_flush: bool) -> Option<Node> {
        let (mut start, mut items) = (self.at, Vec::new());
        while self.column == Some(column) && self.is_at(b'-') || items.is_empty() {
            self.at += 1;
            if self.ends_line() {
                return None;
            }
            // The general reader starts a list that is flush with its key at its first item.
            if is_flush && items.is_empty() {
                start = self.at;
            }
            items.push(self.block()?);
        }
        let span = (start..items.last()?.span.end).into();
        (self.column <= Some(column)).then_some(Node { kind: NodeKind::List(items), span })
    }

    fn map(&mut self, column: usize, mut key: Node) -> Option<Node> {
        let (start, mut pairs) = (key.span.start, Vec::new());
        loop {
            self.at += 1;
            let value = if self.ends_line() {
                self.next_content()?;
                match self.column {
                    Some(own) if own > column => self.block()?,
                    Some(own) if own == column && self.is_at(b'-') => {
                        self.nested(|reader| reader.list(column, true))?
                    }
                    _ => Node { kind: NodeKind::Null, span: (key.span.end..key.span.end).into() },
                }
            } else {
                self.inline(false).and_then(|value| self.alone(value))?
            };
            let end = add(&mut pairs, key, value)?;
            if self.column != Some(column) {
                return (self.column < Some(column))
                    .then_some(Node { kind: NodeKind::Map(pairs), span: (start..end).into() });
            }
            key = self.inline(false).filter(|_| self.is_at(b':'))?;
        }
    }

    /// A scalar or a flow collection.
    fn inline(&mut self, in_flow: bool) -> Option<Node> {
        let start = self.at;
        let kind = match self.byte(start) {
            b'[' | b'{' => return self.nested(Self::flow),
            b'"' => self.quoted(b'"', ScalarStyle::DoubleQuoted)?,
            b'\'' => self.quoted(b'\'', ScalarStyle::SingleQuoted)?,
            b'-' if matches!(self.byte(start + 1), b'-' | b'0'..=b'9' | b'a'..=b'z') => self.plain(in_flow)?,
            b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'/' | b'.' | b'_' | b'$' => self.plain(in_flow)?,
            _ => return None,
        };
        Some(Node { kind, span: (start..self.at).into() })
    }

    fn quoted(&mut self, quote: u8, style: ScalarStyle) -> Option<NodeKind> {
        let rest = self.text.get(self.at + 1..)?;
        let length = memchr::memchr3(quote, b'\\', b'\n', rest.as_bytes())?;
        self.at += length + 2;
        (self.byte(self.at - 1) == quote).then(|| NodeKind::String(rest[..length].to_owned(), style))
    }

    fn plain(&mut self, in_flow: bool) -> Option<NodeKind> {
        let rest = self.text.get(self.at..)?;
        let ends = |&(at, byte): &(usize, u8)| match byte {
            b'a'..=b'z' => false,
            b'\n' => true,
            b':' => matches!(self.byte(self.at + at + 1), b' ' | b'\n' | b',' | b'[' | b']' | b'{' | b'}'),
            b'#' => self.byte(self.at + at - 1) == b' ',
            b',' | b'[' | b']' | b'{' | b'}' | b'?' => in_flow,
            _ => false,
        };
        let text = rest[..rest.bytes().enumerate().find(ends).map_or(rest.len(), |(at, _)| at)].trim_ascii_end();
        self.at += text.len();
        match (scalar::resolve(text), text.trim_start_matches('-').as_bytes()) {
            (Plain::Text, _) => Some(NodeKind::String(text.to_owned(), ScalarStyle::Plain)),
            (Plain::Null, _) => Some(NodeKind::Null),
            (Plain::Bool(value), b"true" | b"false") => Some(NodeKind::Bool(value)),
            (Plain::Int(value), [b'0'] | [b'1'..=b'9', ..]) => Some(NodeKind::Int(value)),
            _ => None,
        }
    }

    fn flow(&mut self) -> Option<Node> {
        let (start, is_map) = (self.at, self.byte(self.at) == b'{');
        let (close, mut items, mut pairs) = (if is_map { b'}' } else { b']' }, Vec::new(), Vec::new());
        let mut is_open = self.byte(start + 1) != close;
        self.at += usize::from(!is_open);
        while is_open {
            let first = self.after_indicator()?;
            if is_map {
                let value = self.is_at(b':').then(|| self.after_indicator())??;
                add(&mut pairs, first, value)?;
            } else {
                items.push(first);
            }
            is_open = !self.ends_line() && self.byte(self.at) == b',';
        }
        self.at += 1;
        let kind = if is_map { NodeKind::Map(pairs) } else { NodeKind::List(items) };
        (self.byte(self.at - 1) == close).then_some(Node { kind, span: (start..self.at).into() })
    }

    fn after_indicator(&mut self) -> Option<Node> {
        self.at += 1;
        if self.ends_line() { None } else { self.inline(true) }
    }
}

/// Gives the end of the value.
fn add(pairs: &mut Vec<Pair>, key: Node, value: Node) -> Option<usize> {
    let (NodeKind::String(text, _), end) = (key.kind, value.span.end) else { return None };
    let is_sound = text.len() <= MAX_KEY_BYTES && pairs.len() < MAX_PAIRS && pairs.iter().all(|pair| pair.key != text);
    pairs.push(Pair { key: text, key_span: key.span, value });
    is_sound.then_some(end)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::document::diagnostic::Source;
    use crate::document::value::testing::seeded;
    use crate::document::yaml::read::general;

    const SAMPLE: &str = "# A comment\nkind: Pod # why\nmetadata:\n  labels: {a: b, 'c': [1, -2, \"x y\"], d: {}}\n  empty:\n\n\
        spec:\n  containers:\n  - name: a:b\n    args:\n      - --x=y#z\n      - - true\n        - null\n  -   image: \"\"\n\
        \x20     ports: [ {port: 0} , [] ]\n  text:\n    two words\n\"last\": 1.2.3";

    /// Whether it was read, after checking that the general reader agrees.
    fn agrees(text: &str) -> bool {
        let Some(ours) = document(text) else { return false };
        let general = general(&Source::new("f", text), true).unwrap_or_else(|error| panic!("{error} in {text:?}"));
        let general: Vec<_> = general.iter().map(|parsed| format!("{:?} {:?}", parsed.node, parsed.notes)).collect();
        assert_eq!(general, [format!("{ours:?} []")], "{text:?}");
        true
    }

    #[test]
    fn reads_everyday_manifests() {
        assert!(agrees(SAMPLE) && agrees(include_str!("../../../examples/pod.yaml")));
    }

    #[test]
    fn leaves_the_rest_to_the_general_reader() {
        let deep = format!("a: {}{}", "[".repeat(100), "]".repeat(100));
        for text in
            ["a: yes", "a: 010", "a: 1\na: 2", "a: |\n  b", "a: b\n  c", "a: &x b", "a: 'b''c'", "1: a", "", &deep]
        {
            assert!(!agrees(text), "{text:?}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 3000, ..seeded() })]

        #[test]
        fn whatever_it_reads_the_general_reader_reads_alike(
            edits in prop::collection::vec((0..SAMPLE.len(), 0..4_usize, r#"[ \n:\-#,\[\]{}'"?a0.&|\\]{0,3}|\n *(- |a:|a: )?"#), 1..3),
        ) {
            let mut text = SAMPLE.to_owned();
            for (at, removed, added) in edits {
                text.replace_range(at.min(text.len())..(at + removed).min(text.len()), &added);
            }
            agrees(&text);
        }
    }
}
