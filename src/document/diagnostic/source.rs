//! Source text, and places in it.

use std::fmt;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::Edit;
use super::lines::{BYTE_ORDER_MARK, OneLine, line_breaks};

/// A file, or an excerpt of it, exactly as it was saved: line ends and byte-order marks are kept.
pub struct Source {
    name: String,
    text: String,
    /// For each unbroken stretch of the file: where it starts in `text`, and its place in the file.
    stretches: Vec<(usize, Place)>,
    line_starts: OnceLock<Vec<usize>>,
}

/// A point in a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    /// In bytes, from 0. In a UTF-16 file, these are the bytes of its text in UTF-8.
    pub offset: usize,
    pub line: usize,
    /// In characters. Like the line, it counts from 1.
    pub column: usize,
}

impl Place {
    pub const START: Self = Self { offset: 0, line: 1, column: 1 };

    /// The place just past `text`, which starts here.
    pub fn after(self, text: &[u8]) -> Self {
        let (breaks, last_line) = line_breaks(text).fold((0, 0), |(count, _), found| (count + 1, found.end));
        let rest = &text[last_line..];
        let rest = rest.strip_prefix(BYTE_ORDER_MARK.as_bytes()).unwrap_or(rest);
        let characters = rest.iter().filter(|byte| !(0x80..0xC0).contains(*byte)).count();
        let first_column = if breaks == 0 { self.column } else { 1 };
        Self { offset: self.offset + text.len(), line: self.line + breaks, column: first_column + characters }
    }
}

impl Source {
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Arc<Self> {
        Self::excerpt(name, text, vec![(0, Place::START)])
    }

    /// Stretches of a file, joined. Each comes with its offset in `text` and its place in the file.
    pub fn excerpt(name: impl Into<String>, text: impl Into<String>, stretches: Vec<(usize, Place)>) -> Arc<Self> {
        Arc::new(Self { name: name.into(), text: text.into(), stretches, line_starts: OnceLock::new() })
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn at(self: &Arc<Self>, span: Span) -> Location {
        Location { source: Arc::clone(self), span }
    }

    /// The line and column of a byte offset, both counted from 1; columns count characters.
    pub fn position(&self, offset: usize) -> (usize, usize) {
        let Place { line, column, .. } = self.place(offset);
        (line, column)
    }

    /// Where a byte offset of the text is in the file.
    pub fn place(&self, offset: usize) -> Place {
        let offset = self.text.floor_char_boundary(offset);
        let stretch = self.stretches.iter().rfind(|(start, _)| *start <= offset);
        let (mut start, mut place) = stretch.copied().unwrap_or((0, Place::START));
        let (index, line_start) = self.line_at(offset);
        if line_start > start {
            let line = place.line + index - self.line_at(start).0;
            (start, place) = (line_start, Place { offset: place.offset + line_start - start, line, column: 1 });
        }
        place.after(&self.text.as_bytes()[start..offset])
    }

    /// The index of the line that holds an offset, and the offset at which that line starts.
    pub(super) fn line_at(&self, offset: usize) -> (usize, usize) {
        let starts = self.line_starts.get_or_init(|| {
            let after_breaks = line_breaks(self.text.as_bytes()).map(|found| found.end);
            std::iter::once(0).chain(after_breaks).collect()
        });
        let index = starts.partition_point(|&start| start <= offset).saturating_sub(1);
        (index, starts.get(index).copied().unwrap_or(0))
    }
}

/// Shows the name alone, since the text may hold secrets.
impl fmt::Debug for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Source").field(&self.name).finish()
    }
}

/// A range of bytes in a [`Source`]. [`Source::place`] gives each end's offset in the file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub start: usize,
    pub end: usize,
}

impl Span {
    pub fn range(self) -> Range<usize> {
        self.start..self.end
    }
}

impl From<Range<usize>> for Span {
    fn from(range: Range<usize>) -> Self {
        Self { start: range.start, end: range.end }
    }
}

/// A span together with its source. Displays as `file:line:column`.
#[derive(Clone, Debug)]
pub struct Location {
    pub source: Arc<Source>,
    pub span: Span,
}

impl Location {
    pub fn file(&self) -> &str {
        self.source.name()
    }

    /// The edit that puts `new` for the last `old` here. Both must be words that no YAML style would escape.
    pub fn respell(&self, old: &str, new: &str) -> Option<Vec<Edit>> {
        let start = self.span.start + self.source.text().get(self.span.range())?.rfind(old)?;
        let is_word = new.chars().all(|it| it.is_ascii_alphanumeric() || "-./".contains(it));
        is_word.then(|| vec![Edit { span: (start..start + old.len()).into(), text: new.to_owned() }])
    }

    /// The line and column of the first character.
    pub fn start(&self) -> (usize, usize) {
        self.source.position(self.span.start)
    }

    /// The line and column just past the last character.
    pub fn end(&self) -> (usize, usize) {
        self.source.position(self.span.end)
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (line, column) = self.start();
        write!(f, "{}:{line}:{column}", OneLine(self.file()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn positions_count_characters_from_the_first_line() {
        let source = Source::excerpt("a.yaml", "é: x\r\nb: y\n", vec![(0, Place { line: 10, ..Place::START })]);
        assert_eq!(source.position(0), (10, 1));
        assert_eq!(source.position(4), (10, 4));
        assert_eq!(source.position(10), (11, 4));
        assert_eq!(source.position(1), (10, 1), "inside a character");
        assert_eq!(source.position(999), (12, 1), "past the end");
    }
}
