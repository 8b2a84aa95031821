//! Where releases are kept: the base whole, and each other as its difference from the one nearer to the base.

use std::fs;

use crate::Result;
use crate::tables::Tables;

/// The minor version that `kinds.txt` and `types.txt` hold.
pub const BASE: u32 = 34;

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/src/kubernetes/schema/builtin");

/// What the difference of a release applies to. The base is its own neighbour.
pub fn read_neighbour(minor: u32) -> Result<Tables> {
    let mut tables = Tables::default();
    apply(&mut tables, "kinds.txt", Some("kind"))?;
    apply(&mut tables, "types.txt", Some("type"))?;
    for step in (BASE + 1..minor).chain((minor + 1..BASE).rev()) {
        apply(&mut tables, &format!("releases/1.{step}.txt"), None)?;
    }
    Ok(tables)
}

pub fn write(minor: u32, tables: &Tables) -> Result<()> {
    if minor == BASE {
        fs::write(format!("{FOLDER}/kinds.txt"), tables.kinds_text())?;
        fs::write(format!("{FOLDER}/types.txt"), tables.types_text())?;
    } else {
        fs::write(format!("{FOLDER}/releases/1.{minor}.txt"), tables.difference_from(&read_neighbour(minor)?))?;
    }
    eprintln!("wrote 1.{minor}, which has {} kinds", tables.kinds.len());
    Ok(())
}

/// `word` stands for the first word of each line, which the base leaves out.
fn apply(tables: &mut Tables, file: &str, word: Option<&str>) -> Result<()> {
    let text = fs::read_to_string(format!("{FOLDER}/{file}")).map_err(|error| format!("{file}: {error}"))?;
    for (line, number) in text.lines().zip(1..) {
        let parts = word.map(|word| (word, line)).or(line.split_once(' '));
        parts.and_then(|(word, rest)| tables.apply(word, rest)).ok_or(format!("{file}:{number}: malformed line"))?;
    }
    Ok(())
}
