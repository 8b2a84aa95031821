//! Cuts a stream into documents, and a long List into runs of items, so that memory does not grow with the input.

use std::io::{self, BufRead};
use std::sync::Arc;

use super::errors::unreadable;
use super::items::{Cut, ItemScanner, is_blank, without_mark};
use super::piece::{Extent, Piece};
use crate::document::diagnostic::{Diagnostic, Place};
use crate::document::yaml;

/// About how much of a List goes into one piece, and the most of a line that is read at once.
const RUN_BYTES: usize = 64 << 10;

/// The pieces of a file, in order. It ends after an error, which is always one of reading.
pub struct Pieces {
    file: Arc<str>,
    /// `None` once the stream has ended or failed.
    reader: Option<io::Result<Box<dyn BufRead + Send>>>,
    document: Document,
}

/// What has been read of the current document, less the items that were handed out.
struct Document {
    bytes: Vec<u8>,
    start: Place,
    /// Where items were taken out of `bytes`, and the place in the file of what follows them.
    gap: Option<(usize, Place)>,
    scanner: ItemScanner,
    is_json: bool,
    /// A `---` after a `%YAML` line belongs to the same document.
    is_after_directive: bool,
}

impl Pieces {
    pub(super) fn new(name: &str, reader: io::Result<Box<dyn BufRead + Send>>) -> Self {
        Self { file: name.into(), reader: Some(reader), document: Document::at(Place::START) }
    }

    /// The next piece, and whether more may follow.
    fn read(&mut self, reader: &mut dyn BufRead) -> io::Result<(Piece, bool)> {
        loop {
            let document = &mut self.document;
            let from = document.bytes.len();
            let opens_line = matches!(document.bytes.last(), None | Some(b'\n' | b'\r'));
            read_line(reader, &mut document.bytes)?;
            if document.bytes.len() == from {
                return Ok((self.end_document(from), false));
            }
            if opens_line && document.ends_at(from) {
                return Ok((self.end_document(from), true));
            }
            if let Some(cut) = document.scan(from, opens_line)
                && cut.before.saturating_sub(cut.first_item) >= RUN_BYTES
                && let Some(piece) = document.take_items(&self.file, &cut)
            {
                return Ok((piece, true));
            }
        }
    }

    /// The line at `end` opens the next document.
    fn end_document(&mut self, end: usize) -> Piece {
        let line = self.document.bytes.split_off(end);
        let mut next = Document::at(self.document.place(end));
        // Without the dashes, JSON after them is still seen to be JSON.
        if after_separator(without_mark(&line)).is_some_and(is_blank) && line.len() < RUN_BYTES {
            next.start = next.start.after(&line);
        } else {
            next.bytes = line;
            next.scan(0, true);
        }
        let Document { bytes, start, gap, .. } = std::mem::replace(&mut self.document, next);
        let extent = if gap.is_some() { Extent::LastItems } else { Extent::Document };
        Piece { file: Arc::clone(&self.file), bytes, stretches: stretches(start, gap), extent }
    }
}

impl Iterator for Pieces {
    type Item = Result<Piece, Diagnostic>;

    fn next(&mut self) -> Option<Self::Item> {
        let piece = self.reader.take()?.and_then(|mut reader| {
            let (piece, has_more) = self.read(&mut reader)?;
            self.reader = has_more.then_some(Ok(reader));
            Ok(piece)
        });
        Some(piece.map_err(|error| unreadable(&self.file, &error)))
    }
}

impl Document {
    fn at(start: Place) -> Self {
        let (bytes, gap, scanner) = Default::default();
        Self { bytes, start, gap, scanner, is_json: false, is_after_directive: false }
    }

    /// The place in the file of an offset past any gap.
    fn place(&self, offset: usize) -> Place {
        let (from, place) = self.gap.unwrap_or((0, self.start));
        place.after(&self.bytes[from..offset])
    }

    /// Whether the last line, which starts at `from`, belongs to the next document.
    fn ends_at(&self, from: usize) -> bool {
        let (before, line) = (&self.bytes[..from], without_mark(&self.bytes[from..]));
        (after_separator(line).is_some() && !self.is_after_directive)
            || (self.is_json && line.starts_with(b"{") && before.trim_ascii_end().ends_with(b"}"))
    }

    /// Takes note of the bytes from `from` on.
    fn scan(&mut self, from: usize, opens_line: bool) -> Option<Cut> {
        if opens_line {
            let (before, line) = (without_mark(&self.bytes[..from]), without_mark(&self.bytes[from..]));
            self.is_json |= line.starts_with(b"{") && before.trim_ascii_end().is_empty();
            self.is_after_directive = line.starts_with(b"%") || self.is_after_directive && is_blank(line);
        }
        self.scanner.scan(&self.bytes, from, opens_line)
    }

    /// Takes out the items before a cut, unless they cannot be parsed apart from the rest.
    fn take_items(&mut self, file: &Arc<str>, cut: &Cut) -> Option<Piece> {
        let bytes = [&self.bytes[..cut.before], cut.closing].concat();
        let stretches = stretches(self.start, self.gap);
        let piece = Piece { file: Arc::clone(file), bytes, stretches, extent: Extent::Items };
        // Each piece repeats the opening lines, and a later item may refer to an anchor.
        let is_separable = cut.first_item <= RUN_BYTES
            && !yaml::has_anchor(&String::from_utf8_lossy(piece.bytes()))
            && (self.gap.is_some() || piece.opens_a_list());
        if !is_separable {
            self.scanner.stop();
            return None;
        }
        self.gap = Some((cut.first_item, self.place(cut.after)));
        self.bytes.drain(cut.first_item..cut.after);
        Some(piece)
    }
}

fn stretches(start: Place, gap: Option<(usize, Place)>) -> Vec<(usize, Place)> {
    [(0, start)].into_iter().chain(gap).collect()
}

/// Appends a line with its line break, or the next [`RUN_BYTES`] or so of a longer one. Blank lines that end in CR come
/// with it, since they cannot be told from a CR CR LF until it ends.
fn read_line(reader: &mut dyn BufRead, text: &mut Vec<u8>) -> io::Result<()> {
    let (limit, mut has_return) = (text.len() + RUN_BYTES, false);
    loop {
        let buffer = match reader.fill_buf() {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
            buffer => buffer?,
        };
        let length = match buffer {
            [b'\n' | b'\r', ..] => 1,
            _ if has_return || buffer.is_empty() || text.len() >= limit => return Ok(()),
            _ => memchr::memchr2(b'\n', b'\r', buffer).map_or(buffer.len(), |at| at + 1),
        };
        text.extend_from_slice(&buffer[..length]);
        reader.consume(length);
        match text.last() {
            Some(b'\n') => return Ok(()),
            last => has_return = last == Some(&b'\r'),
        }
    }
}

fn after_separator(line: &[u8]) -> Option<&[u8]> {
    line.strip_prefix(b"---").filter(|rest| rest.first().is_none_or(|&b| b.is_ascii_whitespace() || b == b'#'))
}
