//! Cutting short a message that may quote a value of any size.

use std::fmt::{self, Write};

const LONGEST_MESSAGE_BYTES: usize = 4096;

/// Displays the beginning of a message, and stops formatting there.
pub struct Abridged<T>(pub T);

impl<T: fmt::Display> fmt::Display for Abridged<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut out = Limited { out: &mut *f, room: Some(LONGEST_MESSAGE_BYTES) };
        let written = write!(out, "{}", self.0);
        if out.room.is_none() { f.write_str("…") } else { written }
    }
}

struct Limited<W> {
    out: W,
    /// Absent once something did not fit.
    room: Option<usize>,
}

impl<W: Write> Write for Limited<W> {
    fn write_str(&mut self, piece: &str) -> fmt::Result {
        let room = self.room.ok_or(fmt::Error)?;
        self.out.write_str(&piece[..piece.floor_char_boundary(room)])?;
        self.room = room.checked_sub(piece.len());
        self.room.map(drop).ok_or(fmt::Error)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_long_message_is_cut_and_never_inside_a_character() {
        let fits = "x".repeat(LONGEST_MESSAGE_BYTES);
        assert_eq!(Abridged(&fits).to_string(), fits);
        let cut = Abridged(format_args!("a{}z", "é".repeat(LONGEST_MESSAGE_BYTES))).to_string();
        assert_eq!(cut, format!("a{}…", "é".repeat(LONGEST_MESSAGE_BYTES / 2 - 1)));
    }
}
