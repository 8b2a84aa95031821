//! Lint on the mistakes in `testdata/pairs`, and on their fixes.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::control_plane::{celadon, run};

fn files_ending(suffix: &str) -> Vec<PathBuf> {
    let all = Path::new(env!("CARGO_MANIFEST_DIR")).join("testdata/pairs").read_dir().unwrap();
    let files: Vec<_> = all.map(|it| it.unwrap().path()).filter(|it| it.to_str().unwrap().ends_with(suffix)).collect();
    assert!(files.len() >= 43);
    files
}

fn rules(file: &Path, flags: &[&str]) -> BTreeSet<String> {
    let output = run(celadon().args(["lint", "-o", "json"]).args(flags).arg(file)).stdout;
    let findings: Vec<Value> = serde_json::from_str(&output).unwrap();
    findings.iter().map(|finding| finding["rule"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn a_good_file_is_clean() {
    for good in files_ending(".good.yaml") {
        assert_eq!(rules(&good, &[]), BTreeSet::new(), "{}", good.display());
    }
}

#[test]
fn a_bad_file_trips_a_rule_that_its_twin_does_not() {
    for bad in files_ending(".bad.yaml") {
        let good = PathBuf::from(bad.to_str().unwrap().replace(".bad.yaml", ".good.yaml"));
        assert!(!rules(&bad, &["--pedantic"]).is_subset(&rules(&good, &["--pedantic"])), "{}", bad.display());
    }
}

#[test]
fn where_a_bad_file_has_a_fix_it_becomes_its_twin() {
    let without_comments =
        |text: &str| text.lines().filter(|line| !line.starts_with('#')).collect::<Vec<_>>().join("\n");
    let (copy, mut count) = (tempfile::NamedTempFile::new().unwrap(), 0);
    for bad in files_ending(".bad.yaml") {
        let before = std::fs::read_to_string(&bad).unwrap();
        std::fs::write(&copy, &before).unwrap();
        run(celadon().args(["lint", "--fix", "--unsafe-fixes"]).arg(copy.path()));
        let after = std::fs::read_to_string(&copy).unwrap();
        if after != before {
            let good = std::fs::read_to_string(bad.to_str().unwrap().replace(".bad.yaml", ".good.yaml")).unwrap();
            assert_eq!(without_comments(&after), without_comments(&good));
            assert_eq!(after.lines().next(), before.lines().next());
            count += 1;
        }
    }
    assert!(count >= 14, "{count}");
}
