//! Records whether a real API server stores an object. `testdata/verdicts/README.md` has the format.
//!
//! `cargo run --example record-verdicts -- CASES.yaml >> testdata/verdicts/recorded/GROUP.jsonl`
#![expect(clippy::expect_used, reason = "a harness fails by panicking")]

#[path = "../../tests/verdicts/mod.rs"]
#[expect(dead_code, reason = "the tests use the rest")]
mod answers;
#[path = "../../tests/control_plane/mod.rs"]
mod control_plane;
#[path = "../record_case/sentinel.rs"]
#[expect(dead_code, reason = "the recorder of admission cases uses the rest")]
mod sentinel;

use std::error::Error;

use answers::Answer;
use control_plane::{ControlPlane, eventually};
use sentinel::{MUTATING, Sentinel, VALIDATING};
use serde_json::{Value, json};

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args_os().nth(1).ok_or("usage: cargo run --example record-verdicts -- CASES.yaml")?;
    let cases: Vec<Value> = serde_saphyr::from_str(&std::fs::read_to_string(path)?)?;
    let start = || ControlPlane::options().native_mutation(true).start();
    let mut shared = None;
    for mut case in cases {
        // What one case stores must not be seen by another.
        if case.get("resources").or(case.get("patch")).is_some() {
            record(&start(), &mut case)?;
        } else {
            record(shared.get_or_insert_with(start), &mut case)?;
        }
        println!("{case}");
    }
    Ok(())
}

fn record(cluster: &ControlPlane, case: &mut Value) -> Result<(), Box<dyn Error>> {
    let admin = cluster.admin();
    let resources = case["resources"].as_array().cloned().unwrap_or_default();
    let is_policy = |resource: &&Value| resource["kind"].as_str().is_some_and(|kind| kind.contains("AdmissionPolicy"));
    let (policies, others): (Vec<_>, Vec<_>) = resources.iter().partition(is_policy);
    others.into_iter().for_each(|resource| drop(admin.create(resource).success()));
    if let Some(patch) = case.get("patch").cloned() {
        let mut object = admin.create(&case["object"]).success();
        object["metadata"].as_object_mut().and_then(|metadata| metadata.remove("managedFields"));
        case["oldObject"] = object.clone();
        json_patch::patch(&mut object, &serde_json::from_value::<json_patch::Patch>(patch)?)?;
        case["object"] = object;
    }
    policies.into_iter().for_each(|policy| drop(admin.create(policy).success()));
    if !resources.is_empty() {
        // Policies take a second to come into force, which is time enough for the plugins' caches too.
        let mut sentinel = Sentinel::new(cluster);
        [MUTATING, VALIDATING].into_iter().for_each(|kind| sentinel.settle(kind));
    }
    let answer = eventually("mutation has the schema of a new CRD", || {
        Some(Answer::online(&admin, &case["object"], case.get("patch").is_some()))
            .filter(|it| it.code != 503)
            .ok_or(503)
    });
    case["expected"] = if answer.accepted { json!({"accepted": true}) } else { serde_json::to_value(answer)? };
    Ok(())
}
