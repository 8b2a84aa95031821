//! Draws a diagnostic as rustc would.

use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use super::{BYTE_ORDER_MARK, Diagnostic, Location, OneLine, Severity};

/// Minified JSON is one long line: only this many bytes around the fault are quoted.
const LONGEST_QUOTE: usize = 400;

impl Diagnostic {
    /// The message above the offending line, with ANSI colours. Print it through `anstream`, which
    /// strips them where they are unwanted.
    pub fn render(&self) -> String {
        let level = match self.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
        };
        let mut title = level.primary_title(OneLine(&self.message).to_string());
        if let Some(rule) = self.rule {
            title = title.id(rule);
        }
        let mut group = Group::with_title(title);
        let mut disguised = None;
        if let Some(location) = &self.location {
            let (line, column) = location.start();
            let file = OneLine(location.file()).to_string();
            let quote = Quote::of(location);
            disguised = quote.text.get(quote.marked.clone()).and_then(disguised_character);
            let snippet = Snippet::source(quote.text).line_start(line);
            let snippet = snippet.annotation(AnnotationKind::Primary.span(quote.marked));
            group = if quote.starts_its_line {
                group.element(snippet.path(file))
            } else {
                group.element(Origin::path(file).line(line).char_column(column)).element(snippet)
            };
        }
        for (level, text) in [(Level::NOTE, &self.note), (Level::NOTE, &disguised), (Level::HELP, &self.help)] {
            group = group.elements(text.as_deref().map(|text| level.message(OneLine(text).to_string())));
        }
        Renderer::styled().render(&[group])
    }
}

/// The lines that a location touches.
struct Quote<'a> {
    text: &'a str,
    marked: Range<usize>,
    starts_its_line: bool,
}

impl<'a> Quote<'a> {
    fn of(location: &'a Location) -> Self {
        let text = location.source.text();
        let start = text.floor_char_boundary(location.span.start);
        let end = text.floor_char_boundary(location.span.end.clamp(start, start + LONGEST_QUOTE));
        let end = start + text.get(start..end).unwrap_or_default().trim_ascii_end().len();
        let (_, line_start) = location.source.line_at(start);
        let before = text.get(line_start..start).unwrap_or_default();
        let before = before.strip_prefix(BYTE_ORDER_MARK).unwrap_or(before);
        // In an excerpt, the file may have more on this line.
        let starts_its_line = before.len() <= LONGEST_QUOTE && before.chars().count() + 1 == location.start().1;
        let shown = if starts_its_line { before.len() } else { before.len().min(40) };
        let from = text.floor_char_boundary(start - shown);
        let rest = text.get(end..text.floor_char_boundary(end + LONGEST_QUOTE)).unwrap_or_default();
        let to = end + rest.find(['\r', '\n']).unwrap_or(rest.len());
        Self { text: text.get(from..to).unwrap_or_default(), marked: start - from..end - from, starts_its_line }
    }
}

/// Names a character that opens or closes the marked text, and that is easily taken for another or not seen at all.
/// Word processors and web pages bring them in.
fn disguised_character(marked: &str) -> Option<Box<str>> {
    [marked.chars().next(), marked.chars().next_back()].into_iter().flatten().find_map(|character| {
        let what = match character {
            '\u{a0}' | '\u{2002}'..='\u{200a}' | '\u{202f}' | '\u{3000}' => "which is not an ordinary space",
            '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}' => "an invisible character",
            '\u{2018}'..='\u{201e}' => "a curly quote",
            '\u{2010}'..='\u{2015}' | '\u{2212}' => "which is not an ordinary hyphen",
            '\u{ff01}'..='\u{ff5e}' => "a full-width character",
            _ => return None,
        };
        Some(format!("this holds U+{:04X}, {what}", u32::from(character)).into())
    })
}

#[cfg(test)]
mod tests {
    use crate::document::diagnostic::{Diagnostic, Source};

    fn plain(diagnostic: &Diagnostic) -> String {
        anstream::adapter::strip_str(&diagnostic.render()).to_string()
    }

    #[test]
    fn puts_the_caret_under_the_fault() {
        let source = Source::new("p.yaml", "a: 1\nbb: oops\nc: 3\n");
        let diagnostic = Diagnostic::error("bad").with_rule("r").at(source.at((9..13).into())).with_help("fix it");
        let want = "error[r]: bad\n --> p.yaml:2:5\n  |\n2 | bb: oops\n  |     ^^^^\n  |\n  = help: fix it";
        assert_eq!(plain(&diagnostic), want);
    }

    #[test]
    fn quotes_little_of_a_very_long_line_and_keeps_the_column() {
        let source = Source::new("p.json", "é".repeat(100_000));
        let text = plain(&Diagnostic::error("bad").at(source.at((160_000..160_004).into())));
        assert!(text.contains("p.json:1:80001") && text.len() < 2000, "{text}");
    }

    #[test]
    fn names_a_character_that_passes_for_another() {
        let note = |marked: &str| {
            let text = plain(&Diagnostic::error("bad").at(Source::new("p", marked).at((0..marked.len()).into())));
            text.split_once("this holds ").map(|(_, note)| note.to_owned())
        };
        assert_eq!(note("\u{a0}").unwrap(), "U+00A0, which is not an ordinary space");
        assert_eq!(note("Fail\u{200b}").unwrap(), "U+200B, an invisible character");
        assert_eq!(note("“Fail”").unwrap(), "U+201C, a curly quote");
        assert_eq!(note("it’s café"), None);
    }

    #[test]
    fn no_text_of_the_user_starts_a_line() {
        for line_break in ["\n", "\r", "\r\n", "\u{85}", "\u{2028}"] {
            let text = format!("a{line_break}::error::b");
            let location = Source::new(&text, &text).at((0..text.len()).into());
            let diagnostic = Diagnostic::error(&text).at(location).with_note(&*text).with_help(&*text);
            for shown in [plain(&diagnostic), diagnostic.to_string()] {
                assert!(shown.split(['\n', '\r']).all(|line| !line.trim_start().starts_with("::")), "{shown}");
            }
        }
    }

    #[test]
    fn survives_any_span() {
        let source = Source::new("p", "é\r\n\n\tx");
        for (start, end) in (0..10).flat_map(|start| (0..10).map(move |end| (start, end))) {
            assert!(plain(&Diagnostic::error("bad").at(source.at((start..end).into()))).starts_with("error: bad"));
        }
    }
}
