//! Builds spanned nodes from the YAML parser's events, with kubectl's rules for scalars, keys, tags and merges.
//!
//! Follows `vendor/go.yaml.in/yaml/v2/decode.go` in Kubernetes v1.34.

use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use foldhash::HashMap;
use saphyr_parser::{Event, Marker, Parser, Tag};

use super::line_ends::Unified;
use super::note::{Origin, Pairs};
use super::realign::Realigned;
use super::scalar::{self, Plain};
use super::{Node, NodeKind, Note, NoteKind, Pair, Parsed, ScalarStyle, everyday, syntax};
use crate::document::diagnostic::{BYTE_ORDER_MARK, Diagnostic, Source, Span};
use crate::document::value::MAX_DEPTH;

pub fn documents(source: &Arc<Source>) -> Result<Vec<Parsed>, Diagnostic> {
    let text = source.text();
    // This check has no branch, so it is vectorised, and many times quicker than the search that it guards.
    let is_plain_ascii = text.bytes().fold(true, |all, byte| all & matches!(byte, b' '..=b'~' | b'\n'));
    match is_plain_ascii.then(|| everyday::document(text)).flatten() {
        Some(node) => Ok(vec![Parsed { node, notes: Vec::new() }]),
        None => general(source, is_plain_ascii),
    }
}

pub(super) fn general(source: &Arc<Source>, is_plain_ascii: bool) -> Result<Vec<Parsed>, Diagnostic> {
    let text = source.text();
    let forbidden = |c: char| c.is_control() && !matches!(c, '\t' | '\n' | '\r' | '\u{85}');
    if !is_plain_ascii && let Some((at, character)) = text.char_indices().find(|(_, c)| forbidden(*c)) {
        let message = format!("the control character U+{:04X} is not allowed", u32::from(character));
        return Err(syntax::error(source, at, &message));
    }
    let unified = if is_plain_ascii { None } else { Unified::new(text) };
    let text = unified.as_ref().map_or(text, |unified| &unified.text);
    let saved = |offset| unified.as_ref().map_or(offset, |unified| unified.original_offset(offset));
    Builder::new(source).read(text, &saved).or_else(|error| match Realigned::new(text) {
        Some(realigned) => Builder::new(source).read(&realigned.text, &|at| saved(realigned.original_offset(at))),
        None => Err(error),
    })
}

/// Whether a text may define an anchor. One that does not parse may.
pub fn has_anchor(text: &str) -> bool {
    let could_be_one = |(at, _): (usize, &str)| {
        let (before, after) = text.split_at(at);
        before.ends_with([' ', '\t', '\n', '\r', '[', '{', ',']) && !after.starts_with("&&")
    };
    text.match_indices('&').any(could_be_one)
        && Parser::new_from_str(text.trim_start_matches(BYTE_ORDER_MARK)).any(|event| match event {
            Ok((
                Event::Scalar(_, _, anchor, _) | Event::SequenceStart(anchor, _) | Event::MappingStart(anchor, _),
                _,
            )) => anchor != 0,
            other => other.is_err(),
        })
}

/// Turns the parser's offsets, which count characters, into bytes.
struct Offsets(Vec<(usize, usize)>);

impl Offsets {
    /// Records both offsets just past each character of more than one byte.
    fn new(text: &str) -> Self {
        if text.is_ascii() {
            return Self(Vec::new());
        }
        let wide = text.char_indices().enumerate().filter(|(_, (_, c))| !c.is_ascii());
        Self(wide.map(|(index, (at, c))| (index + 1, at + c.len_utf8())).collect())
    }

    fn byte(&self, marker: Marker) -> usize {
        let passed = self.0.partition_point(|&(index, _)| index <= marker.index());
        let (index, at) = passed.checked_sub(1).and_then(|last| self.0.get(last).copied()).unwrap_or_default();
        at + marker.index() - index
    }
}

/// A finished node, with the measures that keep aliases from multiplying it beyond reason.
#[derive(Clone)]
struct Built {
    node: Node,
    bytes: usize,
    height: usize,
}

/// A list or a map whose end has not come yet.
struct Open {
    children: Children,
    anchor: usize,
    start: usize,
    bytes: usize,
    height: usize,
}

enum Children {
    List(Vec<Node>),
    /// With the key whose value comes next.
    Map(Pairs, Option<Node>),
}

struct Builder<'a> {
    source: &'a Arc<Source>,
    open: Vec<Open>,
    anchors: HashMap<usize, Built>,
    /// The bytes that anchors and aliases may still copy.
    allowance: usize,
    /// The end of the last thing read.
    reached: usize,
    notes: Vec<Note>,
    documents: Vec<Parsed>,
}

impl<'a> Builder<'a> {
    fn new(source: &'a Arc<Source>) -> Self {
        let length = source.text().len();
        let allowance = length.saturating_mul(512).min(length.saturating_mul(16).saturating_add(32 << 20));
        let (open, anchors, notes, documents) = Default::default();
        Self { source, open, anchors, allowance, reached: 0, notes, documents }
    }

    /// Reads the source's text or a mended copy of it, whose offsets `original` maps back.
    fn read(mut self, text: &str, original: &dyn Fn(usize) -> usize) -> Result<Vec<Parsed>, Diagnostic> {
        let offsets = Offsets::new(text);
        let offset = |marker| original(offsets.byte(marker));
        for event in Parser::new_from_str(text) {
            let (event, span) = event.map_err(|e| syntax::error(self.source, offset(*e.marker()), e.info()))?;
            self.event(event, (offset(span.start)..offset(span.end)).into())?;
        }
        Ok(self.documents)
    }

    fn error(&self, span: Span, message: &str) -> Diagnostic {
        syntax::error(self.source, span.start, message)
    }

    fn written(&self, span: Span) -> &'a str {
        self.source.text().get(span.range()).unwrap_or_default()
    }

    fn event(&mut self, event: Event<'_>, span: Span) -> Result<(), Diagnostic> {
        match event {
            Event::Scalar(text, style, anchor, tag) => {
                let bytes = size_of::<Pair>() + text.len();
                let style = convert(style);
                let bare = self.bare_span(span, style, text.is_empty());
                let node = match tag {
                    Some(tag) => self.tagged(&tag, text.into_owned(), style, span, bare)?,
                    None => Node { kind: self.untagged(text.into_owned(), style, bare), span: bare },
                };
                self.reached = node.span.end;
                self.add(Built { node, bytes, height: 0 }, anchor)
            }
            Event::Alias(anchor) => {
                let built = self.anchors.get(&anchor).cloned();
                let built = built.ok_or_else(|| self.error(span, "an alias must come after the end of its anchor"))?;
                self.check_depth(built.height, span)?;
                self.spend(built.bytes, span)?;
                self.reached = span.end;
                self.add(built, 0)
            }
            Event::SequenceStart(anchor, _) => self.start(Children::List(Vec::new()), anchor, span),
            Event::MappingStart(anchor, _) => self.start(Children::Map(Pairs::default(), None), anchor, span),
            Event::SequenceEnd | Event::MappingEnd => self.end(span),
            Event::DocumentEnd => {
                self.anchors.clear();
                Ok(())
            }
            Event::Nothing | Event::StreamStart | Event::StreamEnd | Event::DocumentStart(_) => Ok(()),
        }
    }

    /// A scalar's span without the anchor and tag before it, or the comment and blank lines after it.
    fn bare_span(&self, span: Span, style: ScalarStyle, empty: bool) -> Span {
        if empty && style == ScalarStyle::Plain {
            return (self.reached..self.reached).into();
        }
        let mut rest = self.written(span);
        while let Some(first @ (b'&' | b'!' | b'#')) = rest.bytes().next() {
            let ends = |c: char| if first == b'#' { matches!(c, '\n' | '\r') } else { c.is_ascii_whitespace() };
            rest = rest.trim_start_matches(|c| !ends(c)).trim_ascii_start();
        }
        let start = span.end - rest.len();
        let end = match style {
            ScalarStyle::SingleQuoted | ScalarStyle::DoubleQuoted => {
                let last = style.characters(self.source.text(), (start..span.end).into()).last();
                span.end.min(last.map_or(start + 1, |(_, span)| span.end) + 1)
            }
            _ => start + rest.trim_ascii_end().len(),
        };
        (start..end).into()
    }

    fn untagged(&mut self, text: String, style: ScalarStyle, span: Span) -> NodeKind {
        let meaning = if style == ScalarStyle::Plain { scalar::resolve(&text) } else { Plain::Text };
        let zero_led = matches!(text.trim_start_matches(['+', '-']).as_bytes(), [b'0', b'0'..=b'9', ..]);
        let doubt = match meaning {
            Plain::Bool(value) if text.len() < "true".len() => Some(NoteKind::Boolean(value)),
            Plain::Int(value) if zero_led => Some(NoteKind::LeadingZero(value)),
            Plain::Float(value) if zero_led && value.fract() == 0.0 => Some(NoteKind::LeadingZero(value as i64)),
            _ => None,
        };
        self.notes.extend(doubt.map(|kind| Note { kind, span }));
        node_kind(meaning, text, style)
    }

    fn tagged(
        &mut self,
        tag: &Tag,
        text: String,
        style: ScalarStyle,
        whole: Span,
        bare: Span,
    ) -> Result<Node, Diagnostic> {
        let name = if tag.is_yaml_core_schema() { tag.suffix.as_str() } else { "" };
        let kind = match (name, scalar::resolve(&text)) {
            ("str" | "timestamp" | "merge", _) => NodeKind::String(text, style),
            ("null", meaning @ Plain::Null)
            | ("bool", meaning @ Plain::Bool(_))
            | ("int", meaning @ Plain::Int(_))
            | ("float", meaning @ (Plain::Int(_) | Plain::Float(_))) => node_kind(meaning, text, style),
            ("null" | "bool" | "int" | "float", _) => return Err(self.error(whole, &format!("this is no !!{name}"))),
            ("binary", _) => {
                let bytes = BASE64_STANDARD.decode(text.replace(['\n', '\r'], ""));
                let bytes = bytes.map_err(|_| self.error(whole, "a !!binary value must be base64"))?;
                NodeKind::String(String::from_utf8_lossy(&bytes).into_owned(), style)
            }
            _ => {
                let written = self.written(whole).trim_ascii_end();
                let span = (whole.start..whole.start + written.len()).into();
                self.notes.push(Note { kind: NoteKind::SwallowedTag, span });
                return Ok(Node { kind: NodeKind::String(written.to_owned(), ScalarStyle::Plain), span });
            }
        };
        Ok(Node { kind, span: bare })
    }

    fn check_depth(&self, more: usize, span: Span) -> Result<(), Diagnostic> {
        if self.open.len() + more > MAX_DEPTH {
            return Err(self.error(span, &format!("nested deeper than {MAX_DEPTH} levels")));
        }
        Ok(())
    }

    fn spend(&mut self, bytes: usize, span: Span) -> Result<(), Diagnostic> {
        let left = self.allowance.checked_sub(bytes);
        self.allowance = left.ok_or_else(|| self.error(span, "aliases expand the document too much"))?;
        Ok(())
    }

    fn start(&mut self, children: Children, anchor: usize, span: Span) -> Result<(), Diagnostic> {
        self.check_depth(1, span)?;
        self.reached = span.start;
        self.open.push(Open { children, anchor, start: span.start, bytes: size_of::<Pair>(), height: 1 });
        Ok(())
    }

    fn end(&mut self, span: Span) -> Result<(), Diagnostic> {
        let Some(Open { children, anchor, start, bytes, height }) = self.open.pop() else { return Ok(()) };
        if self.written(span).starts_with([']', '}']) {
            self.reached = span.start + 1;
        }
        let kind = match children {
            Children::List(items) => NodeKind::List(items),
            Children::Map(pairs, _) => NodeKind::Map(pairs.finish(&mut self.notes)),
        };
        self.add(Built { node: Node { kind, span: (start..self.reached.max(start)).into() }, bytes, height }, anchor)
    }

    fn add(&mut self, built: Built, anchor: usize) -> Result<(), Diagnostic> {
        if anchor != 0 {
            self.spend(built.bytes, built.node.span)?;
            self.anchors.insert(anchor, built.clone());
        }
        let Built { node, bytes, height } = built;
        let source = self.source;
        let Some(parent) = self.open.last_mut() else {
            self.documents.push(Parsed { node, notes: std::mem::take(&mut self.notes) });
            return Ok(());
        };
        parent.bytes = parent.bytes.saturating_add(bytes);
        parent.height = parent.height.max(height + 1);
        match &mut parent.children {
            Children::List(items) => items.push(as_value(source, node)?),
            Children::Map(pairs, pending) => match pending.take() {
                None => *pending = Some(node),
                Some(key) if matches!(&key.kind, NodeKind::String(text, ScalarStyle::Plain) if text == "<<") => {
                    merge(pairs, node)
                        .ok_or_else(|| syntax::error(source, key.span.start, "`<<` takes a map, or a list of maps"))?;
                }
                Some(key) => {
                    let pair = Pair { key_span: key.span, key: as_key(source, key)?, value: as_value(source, node)? };
                    pairs.push(pair, Origin::Written);
                }
            },
        }
        Ok(())
    }
}

/// Of several merged maps, the first wins.
fn merge(pairs: &mut Pairs, node: Node) -> Option<()> {
    let maps = if let NodeKind::List(items) = node.kind { items } else { vec![node] };
    for map in maps.into_iter().rev() {
        let NodeKind::Map(merged) = map.kind else { return None };
        merged.into_iter().for_each(|pair| pairs.push(pair, Origin::Merged));
    }
    Some(())
}

fn as_value(source: &Arc<Source>, node: Node) -> Result<Node, Diagnostic> {
    match node.kind {
        NodeKind::Float(float) if float.is_finite() => Ok(Node { kind: scalar::float_node(float), ..node }),
        NodeKind::Float(_) => Err(syntax::error(source, node.span.start, "JSON has no infinity or NaN; quote it")),
        _ => Ok(node),
    }
}

fn as_key(source: &Arc<Source>, node: Node) -> Result<String, Diagnostic> {
    let refuse = |message| Err(syntax::error(source, node.span.start, message));
    let (before, written) = (source.text().get(..node.span.start), source.text().get(node.span.range()));
    let wrapped = written.is_some_and(|written| written.contains(['\n', '\r']));
    match node.kind {
        // The parser lets these through inside braces, where a missing comma or a `//` comment would become a key.
        _ if wrapped && !before.is_some_and(|before| before.trim_ascii_end().ends_with('?')) => {
            refuse("a key must fit on one line; is a comma missing?")
        }
        NodeKind::String(text, _) => Ok(text),
        NodeKind::Bool(value) => Ok(value.to_string()),
        NodeKind::Int(value) => Ok(value.to_string()),
        NodeKind::Float(value) => Ok(scalar::go_float(value as f32)),
        NodeKind::Null => refuse("a key may not be null or empty; quote it"),
        NodeKind::List(_) | NodeKind::Map(_) => refuse("a key may not be a list or a map"),
    }
}

fn node_kind(meaning: Plain, text: String, style: ScalarStyle) -> NodeKind {
    match meaning {
        Plain::Null => NodeKind::Null,
        Plain::Bool(value) => NodeKind::Bool(value),
        Plain::Int(value) => NodeKind::Int(value),
        Plain::Float(value) => NodeKind::Float(value),
        Plain::Text => NodeKind::String(text, style),
    }
}

fn convert(style: saphyr_parser::ScalarStyle) -> ScalarStyle {
    match style {
        saphyr_parser::ScalarStyle::Plain => ScalarStyle::Plain,
        saphyr_parser::ScalarStyle::SingleQuoted => ScalarStyle::SingleQuoted,
        saphyr_parser::ScalarStyle::DoubleQuoted => ScalarStyle::DoubleQuoted,
        saphyr_parser::ScalarStyle::Literal => ScalarStyle::Literal,
        saphyr_parser::ScalarStyle::Folded => ScalarStyle::Folded,
    }
}
