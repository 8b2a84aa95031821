//! Source text, and places in it.

use std::fmt;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

/// The decoded text of a file, or of a run of whole lines from it.
pub struct Source {
    name: String,
    text: String,
    first_line: usize,
    line_starts: OnceLock<Vec<usize>>,
}

impl Source {
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Arc<Self> {
        Self::from_line(name, text, 1)
    }

    /// A part of a file that begins at `first_line`, counted from 1.
    pub fn from_line(name: impl Into<String>, text: impl Into<String>, first_line: usize) -> Arc<Self> {
        Arc::new(Self { name: name.into(), text: text.into(), first_line, line_starts: OnceLock::new() })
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
        let offset = self.text.floor_char_boundary(offset);
        let (index, start) = self.line_at(offset);
        let column = self.text.get(start..offset).map_or(0, |before| before.chars().count());
        (self.first_line + index, column + 1)
    }

    /// The index of the line that holds an offset, and the offset at which that line starts.
    pub(super) fn line_at(&self, offset: usize) -> (usize, usize) {
        let starts = self.line_starts.get_or_init(|| {
            let after_breaks = memchr::memchr_iter(b'\n', self.text.as_bytes()).map(|at| at + 1);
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

/// A range of bytes in a [`Source`].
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
        write!(f, "{}:{line}:{column}", self.file())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn positions_count_characters_from_the_first_line() {
        let source = Source::from_line("a.yaml", "é: x\r\nb: y\n", 10);
        assert_eq!(source.position(0), (10, 1));
        assert_eq!(source.position(4), (10, 4));
        assert_eq!(source.position(10), (11, 4));
        assert_eq!(source.position(1), (10, 1), "inside a character");
        assert_eq!(source.position(999), (12, 1), "past the end");
    }
}
