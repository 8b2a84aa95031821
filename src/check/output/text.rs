//! The report for a terminal: each finding as lint would show it, and then the summary.

use std::io::{self, Write};

use anstyle::Style;
use rayon::iter::{IntoParallelRefIterator, ParallelIterator};

use super::{quotable, tables};
use crate::check::Report;
use crate::document::diagnostic::OneLine;

/// Drawing a finding costs about as much as finding it, so this many at a time are drawn on all threads.
const BATCH: usize = 512;

pub fn write(report: &Report, is_coloured: bool, out: &mut impl Write) -> io::Result<()> {
    let shown = |text: String| if is_coloured { text } else { anstream::adapter::strip_str(&text).to_string() };
    let bold = if is_coloured { Style::new().bold() } else { Style::new() };
    for batch in report.findings.chunks(BATCH) {
        let drawn: Vec<_> = batch.par_iter().map(|finding| shown(quotable(finding).render())).collect();
        drawn.iter().try_for_each(|finding| writeln!(out, "{finding}\n"))?;
    }
    tables(report).iter().try_for_each(|table| write_table(table, bold, out))?;
    for (label, text) in report.summary.caveats() {
        writeln!(out, "{bold}{label}:{bold:#} {}", OneLine(text))?;
    }
    writeln!(out, "{bold}{}{bold:#}", report.summary.headline())
}

fn write_table(table: &[Vec<String>], bold: Style, out: &mut impl Write) -> io::Result<()> {
    let width = |column: usize| table.iter().filter_map(|row| row.get(column)).map(|cell| cell.chars().count()).max();
    let widths: Vec<_> = (0..).map_while(width).collect();
    for (number, row) in table.iter().enumerate() {
        let cells = row.iter().map(|cell| OneLine(cell).to_string()).zip(&widths).enumerate();
        let pad = |(column, (cell, &width))| {
            if column == 0 { format!("{cell:<width$}") } else { format!("  {cell:>width$}") }
        };
        let line: String = cells.map(pad).collect();
        if number == 0 { writeln!(out, "{bold}{}{bold:#}", line.to_uppercase()) } else { writeln!(out, "{line}") }?;
    }
    writeln!(out)
}
