//! Records what a real API server makes of CEL expressions. `testdata/expressions/README.md` has the format.
//!
//! `cargo run --example record-expressions -- FILE.jsonl...`

#[path = "../../tests/control_plane/mod.rs"]
mod control_plane;

mod probe;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use control_plane::ControlPlane;
use probe::{Outcome, Prober};
use serde::{Deserialize, Serialize};

/// How many expressions share a policy.
const BATCH: usize = 100;

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
struct Case {
    name: String,
    expression: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    outcome: Option<Outcome>,
    #[serde(skip_serializing_if = "Option::is_none")]
    message: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cost: Option<usize>,
}

fn main() -> ExitCode {
    let paths: Vec<PathBuf> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    if paths.is_empty() {
        eprintln!("usage: cargo run --example record-expressions -- FILE.jsonl...");
        return ExitCode::from(2);
    }
    let cluster = ControlPlane::start();
    let mut prober = Prober::new(cluster.admin());
    for path in &paths {
        match record_file(&mut prober, path) {
            Ok(count) => println!("{}: recorded {count} new cases", path.display()),
            Err(error) => {
                eprintln!("{}: {error}", path.display());
                return ExitCode::from(2);
            }
        }
    }
    ExitCode::SUCCESS
}

/// Fills in the cases that have no outcome yet.
fn record_file(prober: &mut Prober, path: &Path) -> Result<usize, Box<dyn std::error::Error>> {
    let text = std::fs::read_to_string(path)?;
    let parse = |(index, line)| serde_json::from_str(line).map_err(|error| format!("line {}: {error}", index + 1));
    let mut cases: Vec<Case> = text.lines().enumerate().map(parse).collect::<Result<_, _>>()?;
    let mut new: Vec<&mut Case> = cases.iter_mut().filter(|case| case.outcome.is_none()).collect();
    for batch in new.chunks_mut(BATCH) {
        let expressions: Vec<&str> = batch.iter().map(|case| case.expression.as_str()).collect();
        let answers = prober.answers(&expressions)?;
        for (case, answer) in batch.iter_mut().zip(answers) {
            (case.outcome, case.message, case.cost) = (Some(answer.outcome), answer.message, answer.cost);
        }
    }
    let count = new.len();
    let lines = cases.iter().map(|case| serde_json::to_string(case).map(|line| line + "\n"));
    std::fs::write(path, lines.collect::<Result<String, _>>()?)?;
    Ok(count)
}
