//! Findings in the formats that other programs read. Every command that reports uses these writers.

pub mod github;
pub mod junit;
mod record;
pub mod sarif;

use std::io::{self, Write};

pub use record::Record;
use serde::Serialize;

pub fn write_json(value: &impl Serialize, out: &mut impl Write) -> io::Result<()> {
    serde_json::to_writer_pretty(&mut *out, value)?;
    writeln!(out)
}

/// Such as `1 error` and `2 errors`.
pub fn counted(count: usize, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}
