//! Prints a value as `kubectl get -o yaml` does.
//!
//! Follows `vendor/go.yaml.in/yaml/v2/emitterc.go` in Kubernetes v1.34.

use super::locate::NAMED_ESCAPES;
use super::scalar;
use crate::document::value::{Entry, Value};

/// One document, ending in a line break. Reading it gives the value back.
pub fn to_string(value: Value<'_>) -> String {
    with_width(value, 80)
}

/// Long strings break at the first space past `width`.
pub fn with_width(value: Value<'_>, width: usize) -> String {
    let mut writer = Writer { out: String::new(), column: 0, width };
    writer.node(value, 0);
    writer.line(0);
    writer.out
}

/// A longer key is written after a `?`.
const LONGEST_SIMPLE_KEY: usize = 128;

struct Writer {
    out: String,
    column: usize,
    width: usize,
}

impl Writer {
    fn put(&mut self, text: &str) {
        self.out.push_str(text);
        self.column += text.chars().count();
    }

    fn end_line(&mut self) {
        self.out.push('\n');
        self.column = 0;
    }

    fn line(&mut self, indent: usize) {
        if self.column > 0 {
            self.end_line();
        }
        self.out.extend(std::iter::repeat_n(' ', indent));
        self.column = indent;
    }

    /// Writes from the current column. Further lines start at `indent`.
    fn node(&mut self, value: Value<'_>, indent: usize) {
        match value {
            Value::String(text) => self.string(text, indent.max(2), self.width),
            Value::Float(float) if float.is_finite() && float.to_string().parse::<i64>().is_err() => {
                self.put(&scalar::go_float(float));
            }
            Value::List(items) if !items.is_empty() => {
                for (index, item) in items.iter().enumerate() {
                    if index > 0 {
                        self.line(indent);
                    }
                    self.put("- ");
                    self.node(*item, indent + 2);
                }
            }
            Value::Map(map) if !map.is_empty() => {
                let mut entries = map.entries().to_vec();
                entries.sort_by(|a, b| natural_order(a.0).cmp(natural_order(b.0)));
                for (index, entry) in entries.into_iter().enumerate() {
                    if index > 0 {
                        self.line(indent);
                    }
                    self.entry(entry, indent);
                }
            }
            _ => self.put(&value.to_string()),
        }
    }

    fn entry(&mut self, (key, value): Entry<'_>, indent: usize) {
        if key.len() > LONGEST_SIMPLE_KEY || key.contains('\n') {
            self.put("? ");
            self.string(key, indent + 2, self.width);
            self.line(indent);
            self.put(": ");
            return self.node(value, indent + 2);
        }
        self.string(key, indent, usize::MAX);
        self.put(":");
        let inner = if value.items().is_empty() { indent + 2 } else { indent };
        if value.items().is_empty() && value.entries().is_empty() {
            self.put(" ");
        } else {
            self.line(inner);
        }
        self.node(value, inner);
    }

    fn string(&mut self, text: &str, indent: usize, width: usize) {
        let multiline = text.contains('\n');
        let needs_escapes = text.contains(|c| c != '\n' && !is_printable(c));
        if needs_escapes || scalar::looks_typed(text) || multiline && (text.contains(" \n") || text.ends_with(' ')) {
            self.put("\"");
            self.folded(&escaped(text), indent, width, true);
            self.put("\"");
        } else if multiline {
            self.literal(text, indent);
        } else if can_be_plain(text) {
            self.folded(text, indent, width, false);
        } else {
            self.put("'");
            self.folded(&text.replace('\'', "''"), indent, width, false);
            self.put("'");
        }
    }

    /// A line break stands for one space. Only with escapes can another space follow it.
    fn folded(&mut self, text: &str, indent: usize, width: usize, escapes: bool) {
        let mut words = text.split(' ').peekable();
        let mut previous = words.next().unwrap_or_default();
        self.put(previous);
        while let Some(word) = words.next() {
            let may_break = !previous.is_empty() && (!word.is_empty() || escapes && words.peek().is_some());
            if may_break && self.column > width {
                self.line(indent);
                self.put(if word.is_empty() { "\\" } else { "" });
            } else {
                self.put(" ");
            }
            self.put(word);
            previous = word;
        }
    }

    fn literal(&mut self, text: &str, indent: usize) {
        self.put(if text.starts_with([' ', '\n']) { "|2" } else { "|" });
        let body = text.strip_suffix('\n');
        self.put(body.map_or("-", |body| if body.is_empty() || body.ends_with('\n') { "+" } else { "" }));
        self.end_line();
        for line in body.unwrap_or(text).split('\n') {
            if !line.is_empty() {
                self.line(indent);
                self.put(line);
            }
            self.end_line();
        }
    }
}

fn is_printable(character: char) -> bool {
    matches!(character, ' '..='~' | '\u{a0}'..='\u{fffd}') && !matches!(character, '\u{2028}' | '\u{2029}' | '\u{feff}')
}

fn can_be_plain(text: &str) -> bool {
    let first_word = text.split(' ').next().unwrap_or_default();
    !(text.starts_with(|c| "#,[]{}&*!|>'\"%@`".contains(c))
        || matches!(first_word, "" | "-" | "?")
        || ["---", "..."].iter().any(|marker| text.starts_with(marker))
        || text.ends_with([' ', ':'])
        || text.contains(": ")
        || text.contains(" #"))
}

fn escaped(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    for character in text.chars() {
        let name = NAMED_ESCAPES.iter().find(|(_, named)| *named == character).map(|(name, _)| name);
        match (name, u32::from(character)) {
            _ if is_printable(character) && !matches!(character, '"' | '\\') => out.push(character),
            (Some(name), _) => out.extend(['\\', *name]),
            (None, code @ ..0x100) => out.push_str(&format!("\\x{code:02X}")),
            (None, code @ ..0x10000) => out.push_str(&format!("\\u{code:04X}")),
            (None, code) => out.push_str(&format!("\\U{code:08X}")),
        }
    }
    out
}

/// Punctuation sorts before numbers, and those by value before letters: `_`, `a2`, `a10`.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum SortPart {
    Other(char),
    Number { value: u128, digits: usize },
    Letter(char),
}

fn natural_order(key: &str) -> impl Iterator<Item = SortPart> {
    let mut characters = key.chars().peekable();
    std::iter::from_fn(move || {
        let (mut value, mut digits) = (0_u128, 0);
        while let Some(digit) = characters.next_if(char::is_ascii_digit).and_then(|c| c.to_digit(10)) {
            (value, digits) = (value.saturating_mul(10).saturating_add(digit.into()), digits + 1);
        }
        if digits > 0 {
            return Some(SortPart::Number { value, digits });
        }
        characters.next().map(|c| if c.is_alphabetic() { SortPart::Letter(c) } else { SortPart::Other(c) })
    })
}
