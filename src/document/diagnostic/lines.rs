//! Line breaks: where a file has them, and how to keep a user's text from adding any to our output.

use std::fmt::{self, Write};
use std::ops::Range;

/// Files that were joined with `cat` keep their marks, so one may open any line.
pub const BYTE_ORDER_MARK: &str = "\u{feff}";

/// Each line break: LF, CR, CRLF, or the CR CR LF that converting a file twice leaves.
pub fn line_breaks(text: &[u8]) -> impl Iterator<Item = Range<usize>> {
    // `lone_returns_end` keeps a long run of CRs from being searched once for each.
    let (mut end, mut lone_returns_end) = (0, 0);
    std::iter::from_fn(move || {
        let start = end + memchr::memchr2(b'\n', b'\r', &text[end..])?;
        end = start + 1;
        if start >= lone_returns_end {
            let after_returns = start + text[start..].iter().take_while(|&&byte| byte == b'\r').count();
            match text.get(after_returns) {
                Some(b'\n') => end = after_returns + 1,
                _ => lone_returns_end = after_returns,
            }
        }
        Some(start..end)
    })
}

/// Displays text with its line breaks and other control characters escaped. Printed as it is, a user's text could
/// drive the terminal, or start a line with `::error`, which is a command to GitHub Actions.
pub struct OneLine<T>(pub T);

impl<T: fmt::Display> fmt::Display for OneLine<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.to_string().chars().try_for_each(|character| match character {
            '\u{2028}' | '\u{2029}' => write!(f, "{}", character.escape_default()),
            _ if character.is_control() => write!(f, "{}", character.escape_default()),
            _ => f.write_char(character),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_every_kind_of_line_break() {
        let breaks: Vec<_> = line_breaks(b"a\nb\r\nc\r\r\nd\r\re\r").collect();
        assert_eq!(breaks, [1..2, 3..5, 6..9, 10..11, 11..12, 13..14]);
    }

    #[test]
    fn escapes_whatever_could_start_a_line() {
        assert_eq!(OneLine("é\n\r\u{85}\u{2028}\x1b\\").to_string(), r"é\n\r\u{85}\u{2028}\u{1b}\");
    }
}
