//! Gives the YAML parser a copy of a text with LF line ends and no byte-order marks, and maps its offsets back.

use crate::document::diagnostic::{BYTE_ORDER_MARK, line_breaks};

pub struct Unified {
    pub text: String,
    /// For each line: where it starts in `text`, and in the original.
    line_starts: Vec<(usize, usize)>,
}

impl Unified {
    /// `None` if the text needs no change.
    pub fn new(original: &str) -> Option<Self> {
        if !original.contains('\r') && !original.contains(BYTE_ORDER_MARK) {
            return None;
        }
        let mut unified = Self { text: String::with_capacity(original.len()), line_starts: Vec::new() };
        let mut start = 0;
        for line_break in line_breaks(original.as_bytes()) {
            unified.push(&original[start..line_break.start], line_break.start);
            unified.text.push('\n');
            start = line_break.end;
        }
        unified.push(&original[start..], original.len());
        Some(unified)
    }

    fn push(&mut self, line: &str, original_end: usize) {
        let line = line.trim_start_matches(BYTE_ORDER_MARK);
        self.line_starts.push((self.text.len(), original_end - line.len()));
        self.text.push_str(line);
    }

    pub fn original_offset(&self, offset: usize) -> usize {
        let passed = self.line_starts.partition_point(|&(start, _)| start <= offset);
        self.line_starts[..passed].last().map_or(offset, |(start, original)| original + offset - start)
    }
}
