//! Finds where one item of a document's top-level `items` ends and the next begins, without parsing.
//!
//! It gives up on anything unusual. The rest of the document then stays in one piece, which costs only memory.

use crate::document::diagnostic::BYTE_ORDER_MARK;

/// Follows one document as it is read.
#[derive(Default)]
pub struct ItemScanner {
    state: State,
    /// Where the first item starts, once that is known.
    first_item: Option<usize>,
}

#[derive(Default)]
enum State {
    #[default]
    Start,
    /// Block YAML, with the column of the items' dashes once the first is seen.
    Block {
        dash_column: Option<usize>,
    },
    /// JSON, or the flow YAML of `kubectl get -o kyaml`.
    Flow {
        depth: usize,
        in_string: bool,
        is_escaped: bool,
    },
    Stopped,
}

/// A point between two items.
pub struct Cut {
    pub first_item: usize,
    /// The end of the item before it, and the start of the one after.
    pub before: usize,
    pub after: usize,
    /// What ends the document after an item.
    pub closing: &'static [u8],
}

impl ItemScanner {
    pub fn stop(&mut self) {
        self.state = State::Stopped;
    }

    /// Gives the last cut in `document[from..]`, which is new and holds at most one line.
    pub fn scan(&mut self, document: &[u8], from: usize, opens_line: bool) -> Option<Cut> {
        let line = without_mark(&document[from..]);
        let content = line.trim_ascii_start();
        let opens_content = opens_line && !is_blank(content);
        if matches!(self.state, State::Start) && opens_content {
            self.state = match content {
                [b'{', ..] => State::Flow { depth: 0, in_string: false, is_escaped: false },
                _ => State::Block { dash_column: None },
            };
        }
        match &mut self.state {
            State::Flow { .. } => self.scan_flow(document, from),
            State::Block { dash_column } if opens_content => {
                let Some(first_item) = self.first_item else {
                    let is_key = line.trim_ascii_end() == b"items:";
                    self.first_item = is_key.then_some(document.len());
                    return None;
                };
                let column = line.len() - content.len();
                let dash_column = *dash_column.get_or_insert(column);
                match content {
                    _ if column > dash_column => return None,
                    [b'-', next, ..] if column == dash_column && next.is_ascii_whitespace() => {
                        return Some(Cut { first_item, before: from, after: from, closing: b"" });
                    }
                    _ => self.stop(),
                }
                None
            }
            _ => None,
        }
    }

    fn scan_flow(&mut self, document: &[u8], from: usize) -> Option<Cut> {
        let State::Flow { depth, in_string, is_escaped } = &mut self.state else { return None };
        let mut last_comma = None;
        for (at, &byte) in document.iter().enumerate().skip(from) {
            match byte {
                _ if *is_escaped => *is_escaped = false,
                b'"' => *in_string = !*in_string,
                _ if *in_string => *is_escaped = byte == b'\\',
                b'{' | b'[' => {
                    if byte == b'[' && *depth == 1 && ends_with_items_key(&document[..at]) {
                        self.first_item = Some(at + 1);
                    }
                    *depth += 1;
                }
                // Anything but the end of the items, or of a document without them.
                b'}' | b']' if *depth > 1 + usize::from(self.first_item.is_some()) => *depth -= 1,
                b',' if *depth == 2 && self.first_item.is_some() => last_comma = Some(at),
                // YAML's comments and single quotes may hide brackets.
                b'}' | b']' | b'#' | b'\'' => {
                    self.stop();
                    break;
                }
                _ => {}
            }
        }
        let (first_item, comma) = self.first_item.zip(last_comma)?;
        Some(Cut { first_item, before: comma, after: comma + 1, closing: b"]}" })
    }
}

pub fn without_mark(line: &[u8]) -> &[u8] {
    line.strip_prefix(BYTE_ORDER_MARK.as_bytes()).unwrap_or(line)
}

/// Whether a line holds at most a comment.
pub fn is_blank(line: &[u8]) -> bool {
    matches!(line.trim_ascii_start(), [] | [b'#', ..])
}

fn ends_with_items_key(text: &[u8]) -> bool {
    let key = text.trim_ascii_end().strip_suffix(b":").unwrap_or_default().trim_ascii_end();
    key.ends_with(b"\"items\"") || key.ends_with(b" items")
}
