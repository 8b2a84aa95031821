//! Adds the spaces and quotes that YAML 1.2 demands and kubectl does not.
//!
//! kubectl ignores indentation inside brackets and quotes, so manifests often close a list at the margin, or
//! continue a quoted expression there. The parser refuses those, the dash in `[cat, -]` and the escape `\'`.
//! It is given a padded copy instead, and its offsets are mapped back.

/// A text with characters inserted.
pub struct Realigned {
    pub text: String,
    /// For each insertion: where it starts in `text`, and that place in the original.
    insertions: Vec<(std::ops::Range<usize>, usize)>,
}

impl Realigned {
    /// `None` if there is nothing to add, or if the padding would dwarf the text.
    pub fn new(original: &str) -> Option<Self> {
        let mut scanner = Scanner { text: original.as_bytes(), at: 0, wanted: Vec::new() };
        scanner.document();
        let padding: usize = scanner.wanted.iter().map(|(.., width)| width).sum();
        if padding == 0 || padding > original.len().saturating_mul(16) {
            return None;
        }
        let mut realigned = Self { text: String::with_capacity(original.len() + padding), insertions: Vec::new() };
        let mut copied = 0;
        for (at, filler, width) in scanner.wanted {
            realigned.text.push_str(original.get(copied..at)?);
            realigned.insertions.push((realigned.text.len()..realigned.text.len() + width, at));
            realigned.text.extend(std::iter::repeat_n(filler, width));
            copied = at;
        }
        realigned.text.push_str(original.get(copied..)?);
        Some(realigned)
    }

    pub fn original_offset(&self, offset: usize) -> usize {
        let passed = self.insertions.partition_point(|(padding, _)| padding.start <= offset);
        let last = passed.checked_sub(1).and_then(|last| self.insertions.get(last));
        last.map_or(offset, |(padding, original)| original + offset.saturating_sub(padding.end))
    }
}

/// Knows just enough YAML to tell brackets and quotes from the same characters in comments and other scalars.
struct Scanner<'a> {
    text: &'a [u8],
    at: usize,
    /// Offsets, ascending, with what to insert there and how often.
    wanted: Vec<(usize, char, usize)>,
}

impl Scanner<'_> {
    fn peek(&self, ahead: usize) -> Option<u8> {
        self.text.get(self.at + ahead).copied()
    }

    fn blank(&self, ahead: usize) -> bool {
        self.peek(ahead).is_none_or(|b| b.is_ascii_whitespace())
    }

    fn after_blank(&self) -> bool {
        self.at.checked_sub(1).and_then(|before| self.text.get(before)).is_none_or(u8::is_ascii_whitespace)
    }

    fn skip_while(&mut self, wanted: impl Fn(u8) -> bool) {
        while self.peek(0).is_some_and(&wanted) {
            self.at += 1;
        }
    }

    fn skip_line(&mut self) {
        self.skip_while(|b| b != b'\n');
    }

    fn document(&mut self) {
        let mut line_start = 0;
        // The column of the key or dash whose value comes next, and of the node being read.
        let (mut parent, mut node) = (None, None);
        while let Some(byte) = self.peek(0) {
            let column = self.at - line_start;
            match byte {
                b'\n' => {
                    self.at += 1;
                    (line_start, node) = (self.at, None);
                }
                b' ' | b'\t' | b'\r' => self.at += 1,
                b'#' => self.skip_line(),
                b'-' | b'?' | b':' if self.blank(1) => {
                    parent = Some(node.take().unwrap_or(column));
                    self.at += 1;
                }
                b'-' if column == 0 && self.text.get(self.at..self.at + 3) == Some(b"---") => self.at += 3,
                b'|' | b'>' => {
                    self.skip_while(|b| b"|>+-".contains(&b) || b.is_ascii_digit());
                    self.detach_comment();
                    self.skip_lines_deeper_than(parent);
                }
                _ => {
                    let indent = parent.map_or(0, |parent| parent + 1);
                    node.get_or_insert(column);
                    match byte {
                        b'&' | b'!' => self.skip_while(|b| !b.is_ascii_whitespace()),
                        b'[' | b'{' => self.brackets(indent),
                        b'"' | b'\'' => self.quotes(byte, indent),
                        _ => self.plain(parent),
                    }
                }
            }
        }
    }

    fn plain(&mut self, parent: Option<usize>) {
        while let Some(byte) = self.peek(0) {
            match byte {
                b':' if self.blank(1) => return,
                b'#' if self.after_blank() => return,
                b'\n' => return self.skip_lines_deeper_than(parent),
                _ => self.at += 1,
            }
        }
    }

    /// Stops at the line break before the first line that is not part of the scalar.
    fn skip_lines_deeper_than(&mut self, parent: Option<usize>) {
        self.skip_line();
        while self.peek(0).is_some() {
            let indent = self.next_indent();
            if !self.blank(indent + 1) && parent.is_some_and(|parent| indent <= parent) {
                return;
            }
            self.at += 1;
            self.skip_line();
        }
    }

    /// At a line break: the spaces that open the next line.
    fn next_indent(&self) -> usize {
        self.text.iter().skip(self.at + 1).take_while(|&&b| b == b' ').count()
    }

    fn pad_next_line(&mut self, indent: usize) {
        let missing = indent.saturating_sub(self.next_indent());
        self.at += 1;
        if missing > 0 {
            self.wanted.push((self.at, ' ', missing));
        }
    }

    fn close(&mut self) {
        self.at += 1;
        self.detach_comment();
    }

    /// A comment may touch a closing quote or bracket, or the header of a block.
    fn detach_comment(&mut self) {
        if self.peek(0) == Some(b'#') {
            self.wanted.push((self.at, ' ', 1));
            self.skip_line();
        }
    }

    fn quotes(&mut self, quote: u8, indent: usize) {
        self.at += 1;
        while let Some(byte) = self.peek(0) {
            match (quote, byte, self.peek(1)) {
                (b'"', b'\\', Some(b'"' | b'\\')) | (b'\'', b'\'', Some(b'\'')) => self.at += 2,
                // An escaped line break stands for nothing, which leaves the quote.
                (b'"', b'\\', Some(b'\'')) => {
                    self.at += 1;
                    self.wanted.extend([(self.at, '\n', 1), (self.at, ' ', indent)]);
                }
                (_, b'\n', _) => self.pad_next_line(indent),
                _ if byte == quote => return self.close(),
                _ => self.at += 1,
            }
        }
    }

    fn brackets(&mut self, indent: usize) {
        let (mut depth, mut in_plain) = (0_usize, false);
        while let Some(byte) = self.peek(0) {
            match byte {
                b'\n' => self.pad_next_line(indent),
                b' ' | b'\t' | b'\r' => self.at += 1,
                b'#' if self.after_blank() => self.skip_line(),
                b'"' | b'\'' if !in_plain => self.quotes(byte, indent),
                b'&' | b'!' if !in_plain => self.skip_while(|b| !b" \t\r\n,]}".contains(&b)),
                b'-' if !in_plain && matches!(self.peek(1), Some(b',' | b']' | b'}')) => {
                    self.wanted.extend([(self.at, '\'', 1), (self.at + 1, '\'', 1)]);
                    self.at += 1;
                }
                b']' | b'}' => {
                    self.close();
                    (depth, in_plain) = (depth.saturating_sub(1), false);
                    if depth == 0 {
                        return;
                    }
                }
                _ => {
                    depth += usize::from(matches!(byte, b'[' | b'{'));
                    let separates = byte == b':' && (!in_plain || self.blank(1));
                    in_plain = !separates && !matches!(byte, b'[' | b'{' | b',');
                    self.at += 1;
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pads_only_inside_brackets_and_quotes() {
        let text = "a:\n  s: |\n    [\"\n  p: it's [\n   'x\n  # [\n  l: [\n'a]',\n]\n  q: \"x\ny\"#c\n";
        let padded = "a:\n  s: |\n    [\"\n  p: it's [\n   'x\n  # [\n  l: [\n   'a]',\n   ]\n  q: \"x\n   y\" #c\n";
        let realigned = Realigned::new(text).unwrap();
        assert_eq!(realigned.text, padded);
        for mark in ["s:", "'a]'", "q:", "y\"", "#c"] {
            assert_eq!(realigned.original_offset(padded.find(mark).unwrap()), text.find(mark).unwrap(), "{mark}");
        }
    }

    #[test]
    fn leaves_well_indented_text_alone() {
        assert!(Realigned::new("- a: [\n    1\n   ]\n").is_none());
    }
}
