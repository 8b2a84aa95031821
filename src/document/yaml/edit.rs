//! Changes part of a string where it was written, in its own style, and leaves the rest of the file alone.

use std::ops::Range;

use super::Text;
use crate::document::diagnostic::{Edit, Span};

impl Text {
    /// The edits that replace these ranges of the string, which are in order. None if that cannot be done in place.
    pub fn edit(&self, changes: &[(Range<usize>, &str)]) -> Option<Vec<Edit>> {
        let (source, scalar) = (self.location.source.text(), self.location.span);
        let written = source.get(scalar.range())?;
        let escaped = |text: &str| match written.as_bytes().first() {
            Some(b'\'') => text.replace('\'', "''"),
            Some(b'"') => text.replace('\\', r"\\").replace('"', r#"\""#),
            _ => text.to_owned(),
        };
        let edit = |(range, text): &(Range<usize>, &str)| {
            let span = self.span_of(range).filter(|_| !text.contains(char::is_control))?;
            Some(Edit { span, text: escaped(text) })
        };
        let edits: Vec<_> = changes.iter().map(edit).collect::<Option<_>>()?;
        if written.starts_with(['\'', '"', '|', '>']) {
            return Some(edits);
        }
        let within = |edit: &Edit| Edit {
            span: (edit.span.start - scalar.start..edit.span.end - scalar.start).into(),
            ..edit.clone()
        };
        let edited = Edit::apply(written, &edits.iter().map(within).collect::<Vec<_>>())?;
        let is_in_flow = is_in_flow(source.get(scalar.end..)?);
        Some(if can_be_plain(&edited, is_in_flow) { edits } else { vec![Edit { span: scalar, text: quoted(&edited) }] })
    }

    /// Widens a span by the spaces at the ends of `old`, unless they stand for a line break.
    fn with_spaces(&self, span: Span, old: &str) -> Span {
        let (before, after) = (&self.location.source.text()[..span.start], &self.location.source.text()[span.end..]);
        let lead = &old[..old.len() - old.trim_start_matches(' ').len()];
        let trail = &old[old.trim_end_matches(' ').len()..];
        let start =
            before.strip_suffix(lead).filter(|rest| !rest.ends_with(char::is_whitespace)).map_or(span.start, str::len);
        let has_trail = after.strip_prefix(trail).is_some_and(|rest| !rest.starts_with(char::is_whitespace));
        (start..span.end + if has_trail { trail.len() } else { 0 }).into()
    }

    /// An empty range lies against the character before it, unless that is white space, which YAML may have folded.
    fn span_of(&self, range: &Range<usize>) -> Option<Span> {
        let located = |range: Range<usize>| {
            let is_whole = range.len() == self.len();
            Some(self.locate(range).span).filter(|span| is_whole || *span != self.location.span)
        };
        if !range.is_empty() {
            return Some(self.with_spaces(located(range.clone())?, self.get(range.clone())?));
        }
        let at = match self.get(..range.start)?.chars().next_back().filter(|before| !before.is_whitespace()) {
            Some(before) => located(range.start - before.len_utf8()..range.start)?.end,
            None => located(range.start..self.ceil_char_boundary(range.start + 1))?.start,
        };
        Some((at..at).into())
    }
}

/// Whether the text after a plain scalar shows it to be inside `[…]` or `{…}`.
fn is_in_flow(after: &str) -> bool {
    let mut lines = after.split(['\n', '\r']).map(str::trim_start);
    lines.find(|line| !line.is_empty() && !line.starts_with('#')).is_some_and(|line| line.starts_with([',', ']', '}']))
}

fn can_be_plain(text: &str, is_in_flow: bool) -> bool {
    let ends_early = text.contains(": ") || text.contains(" #");
    let ends_flow_item = is_in_flow && text.contains([',', '[', ']', '{', '}', '?']);
    text.starts_with(|first: char| first.is_alphabetic() || first == '(') && !ends_early && !ends_flow_item
}

/// The text of a plain scalar, in quotes. Its line breaks fold there just as they did.
pub fn quoted(plain: &str) -> String {
    if plain.contains(['"', '\\']) { format!("'{}'", plain.replace('\'', "''")) } else { format!("\"{plain}\"") }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::super::{Decoder, parse};
    use super::*;
    use crate::document::diagnostic::Source;
    use crate::document::value::testing::seeded;

    fn read(yaml: &str) -> Text {
        let source = Source::new("p.yaml", yaml);
        let (documents, decoder) = (parse(&source).unwrap(), Decoder::new(&source));
        decoder.root(&documents[0].node).fields(&["e", "f"]).get("e").text().unwrap()
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn the_edited_file_holds_the_edited_string(
            yaml in prop::sample::select(vec![
                "e: é == bb # kept\n",
                "e: é ==\r\n  bb # kept\r\n",
                "{e: é == bb, f: 1} # kept\n",
                "e: 'é == bb + ''c'' ' # kept\n",
                "e: \"\\u00e9 == \\\n  bb\" # kept\n",
                "e: |- # kept\n  é ==\n    bb\n",
                "\u{feff}e: > # kept\r\n  é ==\r\n  bb\r\n",
            ]),
            before in r#"[a'"\\!\[{]([a'"\\:#,? ]{0,4}a)?"#,
            after in r#"[a'"\\\]},]{1,3}"#,
        ) {
            let text = read(yaml);
            let at = text.find("bb").unwrap();
            let edits = text.edit(&[(0..0, &before), (at..at + 2, &after)]).unwrap();
            let edited = Edit::apply(yaml, &edits).unwrap();
            prop_assert!(edited.contains(" # kept"));
            prop_assert_eq!(read(&edited).to_string(), format!("{before}{}", text.replace("bb", &after)));
        }
    }
}
