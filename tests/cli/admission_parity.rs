//! Replays the cases recorded from a real API server, in `testdata/admission`, through `celadon apply`.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::control_plane::{Outcome, USERS, celadon, run_with_input};
use crate::parity::{self, Case, items, text};

/// Set `CASE` to run only the cases whose path holds that text.
#[test]
fn apply_answers_as_the_api_server_did() {
    let only = std::env::var("CASE").unwrap_or_default();
    let groups = entries(&Path::new(env!("CARGO_MANIFEST_DIR")).join("testdata/admission"));
    let cases = groups.iter().filter(|group| group.is_dir()).flat_map(|group| entries(group));
    let cases: Vec<_> = cases.filter(|path| path.to_string_lossy().contains(&only)).collect();
    assert!(!cases.is_empty(), "no case matches {only:?}");
    let failure = |path: &PathBuf| check(path).err().map(|error| format!("{}: {error}", path.display()));
    let failures: Vec<_> = cases.iter().filter_map(failure).collect();
    assert!(failures.is_empty(), "{}\n{} of {} cases failed", failures.join("\n"), failures.len(), cases.len());
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}

fn check(path: &Path) -> Result<(), String> {
    let (written, recorded) = parity::read(path)?;
    if recorded.is_empty() {
        return Err("not recorded yet; see testdata/admission/README.md".into());
    }
    let (case, recording): (Case, Value) = (parity::parse(&written)?, parity::parse(&recorded)?);
    let outcome = apply(&case, &recording["review"]);
    judge(&outcome, &recording["expected"]).map_err(|error| format!("{}\n  {error}", case.about))
}

fn apply(case: &Case, review: &Value) -> Outcome {
    let policies = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&policies, json!({"apiVersion": "v1", "kind": "List", "items": case.resources}).to_string())
        .unwrap();
    let mut command = celadon();
    command.args(["apply", "--output=report", "-", "--policies"]).arg(policies.path());
    if !case.request.is_plain_create() {
        let review = json!({"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "request": review});
        return run_with_input(&mut command, &review.to_string());
    }
    let (token, name, groups) = USERS.into_iter().find(|user| user.0 == case.request.user).unwrap();
    command.args(["--dry-run".to_owned(), format!("--as={name}"), format!("--as-uid={token}-uid")]);
    command.args(groups.iter().chain(&["system:authenticated"]).map(|group| format!("--as-group={group}")));
    run_with_input(&mut command, &case.request.object.to_string())
}

fn judge(outcome: &Outcome, want: &Value) -> Result<(), String> {
    let status = if want.get("rejected").is_some() { 2 } else { i32::from(want["allowed"] == false) };
    if outcome.code != Some(status) {
        let (got, said) = (outcome.code, [text(&want["rejected"]), text(&want["message"])].concat());
        return Err(format!("exit status {got:?}, not {status} ({said}): {}{}", outcome.stdout, outcome.stderr));
    }
    if status == 2 {
        return Ok(());
    }
    let mut got: Value = serde_json::from_str(&outcome.stdout).map_err(|error| error.to_string())?;
    if want.get("object").is_some() {
        got["object"]["metadata"].as_object_mut().map(|metadata| metadata.remove("managedFields"));
        compare(&got["object"], &want["object"], "object")?;
    }
    compare(&verdict(&got), &verdict(want), "verdict")
}

/// What must agree, besides the object. A webhook's annotation keys may hold no slash, so only the values can.
fn verdict(report: &Value) -> Value {
    let mut warnings: Vec<_> = items(&report["warnings"]).iter().map(|warning| policy_words(text(warning))).collect();
    let mut annotations: Vec<_> =
        report["auditAnnotations"].as_object().into_iter().flatten().map(|(_, v)| text(v)).collect();
    warnings.sort_unstable();
    annotations.sort_unstable();
    json!({
        "allowed": report["allowed"], "code": report["code"], "reason": text(&report["reason"]),
        "message": policy_words(text(&report["message"])), "warnings": warnings, "auditAnnotations": annotations,
    })
}

/// The part of a message that a policy's author decides. The engine may word its own errors differently.
fn policy_words(message: &str) -> &str {
    let cuts: &[&str] = match message.split(' ').next() {
        Some("ValidatingAdmissionPolicy" | "Validation") => {
            &["resulted in error", "failed to configure", "running out of cost budget"]
        }
        Some("policy") => &["denied request"],
        _ => return "",
    };
    &message[..cuts.iter().filter_map(|cut| Some(message.find(cut)? + cut.len())).min().unwrap_or(message.len())]
}

/// Names the first place where the two differ.
fn compare(got: &Value, want: &Value, path: &str) -> Result<(), String> {
    match (got, want) {
        (Value::Object(got), Value::Object(want)) => got.keys().chain(want.keys()).try_for_each(|key| {
            let absent = json!("<absent>");
            let [got, want] = [got, want].map(|map| map.get(key).unwrap_or(&absent));
            if got == want { Ok(()) } else { compare(got, want, &format!("{path}.{key}")) }
        }),
        (Value::Array(got), Value::Array(want)) if got.len() == want.len() => got
            .iter()
            .zip(want)
            .enumerate()
            .try_for_each(|(i, (got, want))| compare(got, want, &format!("{path}[{i}]"))),
        _ if got == want => Ok(()),
        _ => Err(format!("{path}: got {got}, want {want}")),
    }
}
