//! Records what a real API server does with admission cases. `testdata/admission/README.md` has the format.
//!
//! `cargo run --example record-case -- CASE.yaml...`

#[path = "../../tests/control_plane/mod.rs"]
mod control_plane;
#[path = "../../tests/parity/mod.rs"]
mod parity;

mod print;
mod recorder;
mod sentinel;
mod verdict;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use parity::Case;
use recorder::Recorder;

fn main() -> ExitCode {
    let paths: Vec<PathBuf> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    match record_all(&paths) {
        Ok(recorded) => {
            println!("recorded {recorded} of {} cases", paths.len());
            ExitCode::from(u8::from(recorded < paths.len()))
        }
        Err(error) => {
            eprintln!("{error}");
            ExitCode::from(2)
        }
    }
}

fn record_all(paths: &[PathBuf]) -> Result<usize, String> {
    if paths.is_empty() {
        return Err("usage: cargo run --example record-case -- CASE.yaml...".into());
    }
    let load = |path: &PathBuf| {
        let loaded = parity::read(path).and_then(|(written, _)| Ok((parity::parse::<Case>(&written)?, written)));
        loaded.map_err(|error| format!("{}: {error}", path.display()))
    };
    let (cases, texts): (Vec<_>, Vec<_>) = paths.iter().map(load).collect::<Result<_, _>>()?;
    let mut recorder = Recorder::start(&cases)?;
    let mut recorded = 0;
    for ((path, case), written) in paths.iter().zip(&cases).zip(&texts) {
        match record(&mut recorder, path, case, written) {
            Ok(()) => recorded += 1,
            Err(error) => eprintln!("{} ({}): {error}", path.display(), case.about),
        }
    }
    Ok(recorded)
}

/// Upstream's order among policies is random, so a case is kept only if two runs agree.
fn record(recorder: &mut Recorder, path: &Path, case: &Case, written: &str) -> Result<(), String> {
    let (first, second) = (recorder.record(case)?, recorder.record(case)?);
    if first != second {
        return Err(format!("two runs disagree:\n{first}\n{second}"));
    }
    let line_break = if written.ends_with('\n') { "" } else { "\n" };
    let text = [written, line_break, parity::SEPARATOR, &print::yaml(&first)].concat();
    std::fs::write(path, text).map_err(|error| error.to_string())
}
