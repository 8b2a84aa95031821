//! Cuts a stream into its documents before they are parsed, so that only one is in memory at a time.

use std::io::BufRead;
use std::sync::Arc;

use crate::diagnostic::{Diagnostic, Source};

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

    fn source(&mut self, mut bytes: Vec<u8>) -> Result<Arc<Source>, Diagnostic> {
        // A lone carriage return ends a line too, so line numbers should count it.
        let lone: Vec<_> = memchr::memchr_iter(b'\r', &bytes).filter(|at| bytes.get(at + 1) != Some(&b'\n')).collect();
        lone.into_iter().for_each(|at| bytes[at] = b'\n');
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
            match reader.read_until(b'\n', &mut line) {
                Ok(0) => return Some(self.source(chunk)),
                Ok(_) => {}
                Err(error) => return Some(Err(super::unreadable(&self.name, &error))),
            }
            // Files that were joined with `cat` keep their marks.
            let line = line.strip_prefix(BYTE_ORDER_MARK).unwrap_or(&line);
            if let Some(rest) = after_separator(line).filter(|_| !after_directive) {
                // Without the dashes, JSON after them is still seen to be JSON.
                let bare =
                    matches!(rest.trim_ascii_start(), [] | [b'#', ..]) && !rest.trim_ascii_end().contains(&b'\r');
                self.pending = if bare { b"\n".to_vec() } else { line.to_vec() };
                break;
            }
            if line.starts_with(b"{") && in_json && chunk.trim_ascii_end().ends_with(b"}") {
                self.pending = line.to_vec();
                break;
            }
            in_json |= line.starts_with(b"{") && chunk.trim_ascii_start().is_empty();
            after_directive = line.starts_with(b"%");
            chunk.extend_from_slice(line);
        }
        self.reader = Some(reader);
        Some(self.source(chunk))
    }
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
