//! Columns of text, as kubectl prints them.

use std::io::{self, Write};

use crate::document::diagnostic::OneLine;

/// An empty cell is a dash. No cell can break its line, or steer the terminal.
pub fn write_table<const N: usize>(
    out: &mut impl Write,
    header: [&str; N],
    rows: impl Iterator<Item = [String; N]>,
) -> io::Result<()> {
    let shown = |cell: String| if cell.is_empty() { "-".to_owned() } else { OneLine(&cell).to_string() };
    let rows: Vec<_> = [header.map(str::to_owned)].into_iter().chain(rows.map(|row| row.map(shown))).collect();
    // One long cell does not push all the other rows apart.
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).filter(|width| *width <= 60).max();
    let widths: [usize; N] = std::array::from_fn(|column| width(column).unwrap_or(0));
    for row in &rows {
        let line: String = row.iter().zip(widths).map(|(cell, width)| format!("{cell:width$}  ")).collect();
        writeln!(out, "{}", line.trim_end())?;
    }
    Ok(())
}
