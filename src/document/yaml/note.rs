//! Things that kubectl accepts silently, but perhaps not as their author meant.

use std::sync::Arc;

use foldhash::{HashMap, HashMapExt};

use super::{Node, Pair};
use crate::document::diagnostic::{Diagnostic, Edit, Safety, Source, Span};

/// One document, and what in it may not mean what its author thinks.
#[derive(Clone, Debug)]
pub struct Parsed {
    pub node: Node,
    /// In the order written. Whoever acts on the node must refuse those that are [`Note::is_fatal`].
    pub notes: Vec<Note>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Note {
    pub kind: NoteKind,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum NoteKind {
    /// A scalar such as `!has(x)`, whose start YAML takes for a tag and drops. The node holds the text as written.
    SwallowedTag,
    /// A word such as `yes` or `off`, as a value or as a key.
    Boolean(bool),
    /// A number such as `0644`, and what it is read as.
    LeadingZero(i64),
    /// A key that replaces an earlier one.
    DuplicateKey { earlier: Span },
    /// A key that a `<<` below it replaces. Other YAML readers would keep it.
    ReplacedByMerge,
}

impl Note {
    /// Whether the document must be refused, because text would be lost.
    pub fn is_fatal(&self) -> bool {
        self.kind == NoteKind::SwallowedTag
    }

    /// Whether a value that was written has no effect.
    pub fn drops_a_value(&self) -> bool {
        matches!(self.kind, NoteKind::DuplicateKey { .. } | NoteKind::ReplacedByMerge)
    }

    /// An error under the lint rule `yaml-tag`, or a warning under `yaml-ambiguous`.
    pub fn diagnostic(&self, source: &Arc<Source>) -> Diagnostic {
        let written = source.text().get(self.span.range()).unwrap_or_default();
        let ambiguous = |message: String| Diagnostic::warning(message).with_rule("yaml-ambiguous");
        let diagnostic = match self.kind {
            NoteKind::SwallowedTag => Diagnostic::error("an unquoted value may not start with `!`")
                .with_rule("yaml-tag")
                .with_note("YAML reads `!` and what touches it as a tag, and drops it: `! has(x)` becomes `has(x)`")
                .with_help("put the value in quotes, or in a `|-` block")
                // `! has(x)` does load in a cluster, where it means `has(x)`.
                .with_fix(
                    if written.chars().nth(1).is_none_or(char::is_whitespace) { Safety::Unsafe } else { Safety::Safe },
                    Some(vec![Edit { span: self.span, text: super::quoted(written) }]),
                ),
            NoteKind::Boolean(value) => ambiguous(format!("`{written}` is read as {value}"))
                .with_help(format!("write `{value}`, or `\"{written}\"` for the string")),
            NoteKind::LeadingZero(value) => ambiguous(format!("`{written}` is read as the number {value}"))
                .with_help(format!("write `{value}`, or `\"{written}\"` for the string")),
            NoteKind::DuplicateKey { earlier } => ambiguous(format!("the key `{written}` appears twice"))
                .with_note(format!("the value on line {} is dropped", source.position(earlier.start).0))
                .with_help("remove one of them"),
            NoteKind::ReplacedByMerge => ambiguous(format!("the `<<` below replaces the key `{written}`"))
                .with_help("put `<<` first, so that the keys after it win"),
        };
        diagnostic.at(source.at(self.span))
    }
}

/// Gathers the pairs of a map. Of equal keys the last wins.
#[derive(Default)]
pub struct Pairs(Vec<(Pair, Origin)>);

#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    Written,
    Merged,
}

impl Pairs {
    pub fn push(&mut self, pair: Pair, origin: Origin) {
        self.0.push((pair, origin));
    }

    pub fn finish(self, notes: &mut Vec<Note>) -> Vec<Pair> {
        let mut replaced = vec![false; self.0.len()];
        let mut latest = HashMap::with_capacity(self.0.len());
        for (index, (pair, origin)) in self.0.iter().enumerate() {
            let this = (index, pair.key_span, *origin);
            let Some((earlier_index, earlier, earlier_origin)) = latest.insert(pair.key.as_str(), this) else {
                continue;
            };
            replaced[earlier_index] = true;
            notes.extend(match (earlier_origin, origin) {
                (Origin::Merged, _) => None,
                (_, Origin::Merged) => Some(Note { kind: NoteKind::ReplacedByMerge, span: earlier }),
                (_, Origin::Written) => Some(Note { kind: NoteKind::DuplicateKey { earlier }, span: pair.key_span }),
            });
        }
        self.0.into_iter().zip(replaced).filter(|(_, replaced)| !replaced).map(|((pair, _), _)| pair).collect()
    }
}
