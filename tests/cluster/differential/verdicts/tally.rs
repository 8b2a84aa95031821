//! Counts how the two sides' verdicts compare, and saves each case in which they differ.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::answers::Answer;

const FALSE_REFUSAL: &str = "false refusal";
const MISSED: &str = "missed";
const ACCEPTED: &str = "accepted";
const FORESEEN: [&str; 3] = ["foreseen in the same words", "foreseen at the same field", "foreseen otherwise"];

pub struct Tally {
    counts: BTreeMap<&'static str, usize>,
    path: PathBuf,
    differences: std::fs::File,
}

impl Tally {
    pub fn new(run: impl std::fmt::Display) -> Self {
        let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("verdicts-{run}.jsonl"));
        Self { counts: BTreeMap::new(), differences: std::fs::File::create(&path).unwrap(), path }
    }

    pub fn add(&mut self, wanted: &Answer, got: &Answer, case: impl FnOnce() -> Value) {
        let outcome = match (wanted.accepted, got.accepted) {
            (true, true) => ACCEPTED,
            (true, false) => FALSE_REFUSAL,
            (false, true) => MISSED,
            // Finding these takes no validation, so they do not count as foreseen.
            _ if wanted.code == 400 && got.code == 400 => "not decoded",
            _ if wanted.message == got.message => FORESEEN[0],
            _ if wanted.is_met_by(got) => FORESEEN[1],
            _ => FORESEEN[2],
        };
        *self.counts.entry(outcome).or_default() += 1;
        if ![ACCEPTED, "not decoded", FORESEEN[0]].contains(&outcome) {
            let line = json!({"outcome": outcome, "expected": wanted, "got": got, "case": case()});
            writeln!(self.differences, "{line}").unwrap();
        }
    }

    fn count(&self, outcome: &str) -> usize {
        self.counts.get(outcome).copied().unwrap_or_default()
    }

    pub fn assert_no_false_refusal(&self) {
        eprintln!("{} cases: {:?}; see {}", self.counts.values().sum::<usize>(), self.counts, self.path.display());
        assert_eq!(self.count(FALSE_REFUSAL), 0, "celadon refuses what the API server accepts");
        assert!(self.count(ACCEPTED) > 0, "the API server accepted nothing");
    }

    pub fn finish(self) {
        self.assert_no_false_refusal();
        let foreseen: usize = FORESEEN.iter().map(|outcome| self.count(outcome)).sum();
        let share = foreseen as f64 / (foreseen + self.count(MISSED)) as f64;
        eprintln!("{:.1}% of refusals were foreseen", 100.0 * share);
        assert!(share >= 0.95, "too many refusals were missed");
    }
}
