//! Cuts a stream into its documents before they are parsed, so that only one is in memory at a time.

use std::io::{self, BufRead};
use std::sync::Arc;

use crate::document::diagnostic::{Diagnostic, Source};

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// Runs of whole lines, each of which knows its place in the file.
pub struct Chunks<R> {
    name: String,
    /// `None` once the stream has ended or failed.
    reader: Option<R>,
    /// A line that was read, and opens the next chunk.
    pending: Vec<u8>,
    next_line: usize,
}

impl<R: BufRead> Chunks<R> {
    pub fn new(name: &str, reader: R) -> Self {
        Self { name: name.to_owned(), reader: Some(reader), pending: Vec::new(), next_line: 1 }
    }

    fn source(&mut self, bytes: Vec<u8>) -> Result<Arc<Source>, Diagnostic> {
        let first_line = self.next_line;
        self.next_line += memchr::memchr_iter(b'\n', &bytes).count();
        String::from_utf8(bytes).map(|text| Source::from_line(&self.name, text, first_line)).map_err(|error| {
            let at = error.utf8_error().valid_up_to();
            let source = Source::from_line(&self.name, String::from_utf8_lossy(error.as_bytes()), first_line);
            let diagnostic = Diagnostic::error("the text is not valid UTF-8").with_help("save the file as UTF-8");
            diagnostic.at(source.at((at..at + char::REPLACEMENT_CHARACTER.len_utf8()).into()))
        })
    }
}

impl<R: BufRead> Iterator for Chunks<R> {
    type Item = Result<Arc<Source>, Diagnostic>;

    fn next(&mut self) -> Option<Self::Item> {
        let mut reader = self.reader.take()?;
        let (mut chunk, mut line) = (std::mem::take(&mut self.pending), Vec::new());
        let mut in_json = chunk.starts_with(b"{");
        let mut after_directive = false;
        loop {
            line.clear();
            match read_line(&mut reader, &mut line) {
                Ok(()) if line.is_empty() => return Some(self.source(chunk)),
                Ok(()) => {}
                Err(error) => return Some(Err(super::unreadable(&self.name, &error))),
            }
            // Files that were joined with `cat` keep their marks.
            let line = line.strip_prefix(BYTE_ORDER_MARK).unwrap_or(&line);
            if let Some(rest) = after_separator(line).filter(|_| !after_directive) {
                // Without the dashes, JSON after them is still seen to be JSON.
                let bare = matches!(rest.trim_ascii_start(), [] | [b'#', ..]);
                self.pending = line.iter().copied().filter(|&byte| !bare || byte == b'\n').collect();
                break;
            }
            if line.starts_with(b"{") && in_json && chunk.trim_ascii_end().ends_with(b"}") {
                self.pending = line.to_vec();
                break;
            }
            in_json |= line.starts_with(b"{") && chunk.trim_ascii_start().is_empty();
            after_directive = line.starts_with(b"%") || after_directive && matches!(line.trim_ascii(), [] | [b'#', ..]);
            chunk.extend_from_slice(line);
        }
        self.reader = Some(reader);
        Some(self.source(chunk))
    }
}

/// Reads one line, and ends it with a line feed however it was ended: by LF, by CR, by CRLF, or by the CR CR LF that
/// converting a file twice leaves. Blank lines that end in CR come with it.
fn read_line(reader: &mut impl BufRead, line: &mut Vec<u8>) -> io::Result<()> {
    let mut returns = 0;
    let breaks = loop {
        let buffer = match reader.fill_buf() {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
            buffer => buffer?,
        };
        let length = match buffer {
            [b'\n', ..] => {
                reader.consume(1);
                break 1;
            }
            [b'\r', ..] => {
                returns += 1;
                1
            }
            _ if returns > 0 || buffer.is_empty() => break returns,
            _ => {
                let length = memchr::memchr2(b'\n', b'\r', buffer).unwrap_or(buffer.len());
                line.extend_from_slice(&buffer[..length]);
                length
            }
        };
        reader.consume(length);
    };
    line.resize(line.len() + breaks, b'\n');
    Ok(())
}

fn after_separator(line: &[u8]) -> Option<&[u8]> {
    line.strip_prefix(b"---").filter(|rest| rest.first().is_none_or(|&b| b.is_ascii_whitespace() || b == b'#'))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn chunks(bytes: &[u8]) -> Vec<String> {
        let describe = |source: Arc<Source>| format!("{}:{}", source.position(0).0, source.text());
        Chunks::new("f", bytes).map(|chunk| chunk.map_or_else(|error| error.to_string(), describe)).collect()
    }

    #[test]
    fn cuts_at_separators_and_between_json_documents() {
        let text = "a: |\n  ---\n--- # c\r\n\u{feff}{\n}\n\n{}\n--- b\n---\n%YAML 1.1\n---\nc\rd\n";
        let want = ["1:a: |\n  ---\n", "3:\n{\n}\n\n", "7:{}\n", "8:--- b\n", "9:\n%YAML 1.1\n---\nc\nd\n"];
        assert_eq!(chunks(text.as_bytes()), want);
    }

    #[test]
    fn every_line_end_gives_the_same_documents() {
        for end in ["\n", "\r\n", "\r", "\r\r\n"] {
            let text = "a: |\n  x\n\n  y\n---\n\nb: 1\n---\nc".replace('\n', end);
            assert_eq!(chunks(text.as_bytes()), ["1:a: |\n  x\n\n  y\n", "5:\n\nb: 1\n", "8:\nc"], "{end:?}");
        }
    }

    #[test]
    fn points_at_a_byte_that_is_not_utf8_and_goes_on() {
        assert_eq!(chunks(b"a: 1\nb: caf\xE9\n---\nc"), ["f:2:7: the text is not valid UTF-8", "3:\nc"]);
    }

    #[test]
    fn reads_no_further_than_the_next_document() {
        let mut rest: &[u8] = b"a: 1\n---\nb: 2\n";
        Chunks::new("f", &mut rest).next().unwrap().unwrap();
        assert_eq!(rest, b"b: 2\n");
    }
}
