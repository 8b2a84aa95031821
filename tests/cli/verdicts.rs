//! Replays the verdicts recorded from a real API server, in `testdata/verdicts`, through `celadon apply`.

use serde::Deserialize;
use serde_json::Value;

use crate::answers::{Answer, testdata};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Case {
    name: String,
    #[serde(default)]
    resources: Vec<Value>,
    object: Value,
    old_object: Option<Value>,
    expected: Answer,
}

/// Set `CASE` to run only the cases whose name holds that text.
#[test]
fn strict_validation_answers_as_the_api_server_did() {
    let only = std::env::var("CASE").unwrap_or_default();
    let files = testdata("recorded").read_dir().unwrap().map(|file| std::fs::read_to_string(file.unwrap().path()));
    let text: String = files.map(Result::unwrap).collect();
    let cases = text.lines().map(|line| serde_json::from_str::<Case>(line).unwrap());
    let cases: Vec<_> = cases.filter(|case| case.name.contains(&only)).collect();
    assert!(!cases.is_empty(), "no case matches {only:?}");
    let failures: Vec<_> = cases.iter().filter_map(failure).collect();
    assert!(failures.is_empty(), "{}\n{} of {} cases failed", failures.join("\n"), failures.len(), cases.len());
}

fn failure(Case { name, resources, object, old_object, expected }: &Case) -> Option<String> {
    let got = Answer::offline(resources, old_object.as_ref(), std::slice::from_ref(object)).remove(0);
    // A plugin's refusal has no causes, so its words are all that there is to compare.
    let agrees = expected.is_met_by(&got) && (expected.code != 403 || expected.message == got.message);
    (!agrees).then(|| format!("{name}:\n  recorded {expected:?}\n  got      {got:?}"))
}
