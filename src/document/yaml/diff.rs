//! A unified diff of two values, printed as YAML.

use std::time::Duration;

use anstyle::{AnsiColor, Style};
use similar::{ChangeTag, TextDiff};

use super::write;
use crate::document::value::Value;

/// Past this, a huge and thoroughly changed document gets a correct diff that is not the shortest.
const PATIENCE: Duration = Duration::from_secs(2);

/// The changes from one named value to another; empty if there are none.
///
/// It holds ANSI colours. Print it through `anstream`, which strips them where they are unwanted.
pub fn diff((old_name, old): (&str, Value<'_>), (new_name, new): (&str, Value<'_>)) -> String {
    let [old, new] = [old, new].map(|value| write::with_width(value, usize::MAX));
    diff_text((old_name, &old), (new_name, &new))
}

/// Likewise, for two texts.
pub fn diff_text((old_name, old): (&str, &str), (new_name, new): (&str, &str)) -> String {
    if old == new {
        return String::new();
    }
    let mut out = String::new();
    let mut line = |style: Style, text: String| out.push_str(&format!("{style}{text}{style:#}\n"));
    for (marker, name) in [("---", old_name), ("+++", new_name)] {
        line(Style::new().bold(), format!("{marker} {}", name.replace(char::is_control, "\u{FFFD}")));
    }
    let diff = TextDiff::configure().timeout(PATIENCE).diff_lines(old, new);
    for hunk in diff.unified_diff().iter_hunks() {
        line(AnsiColor::Cyan.on_default(), hunk.header().to_string());
        for change in hunk.iter_changes() {
            let style = match change.tag() {
                ChangeTag::Equal => Style::new(),
                ChangeTag::Delete => AnsiColor::Red.on_default(),
                ChangeTag::Insert => AnsiColor::Green.on_default(),
            };
            line(style, format!("{}{}", change.tag(), change.value().trim_end_matches('\n')));
            if change.missing_newline() {
                line(Style::new(), r"\ No newline at end of file".to_owned());
            }
        }
    }
    out
}
