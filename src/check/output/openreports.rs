//! The findings as objects of `openreports.io/v1alpha1`: failures only, and one report for each object.

use std::collections::BTreeMap;
use std::io::{self, Write};

use serde_json::{Value as Json, json};

use crate::check::Report;
use crate::check::finding::{Finding, FindingResult, ObjectReference};
use crate::document::value::{Arena, json};
use crate::document::yaml;

pub const API_VERSION: &str = "openreports.io/v1alpha1";
/// Marks the reports that one audit keeps, so that it removes no others.
pub const SET_LABEL: &str = "celadon.dev/report-set";
pub const DIGEST_ANNOTATION: &str = "celadon.dev/digest";
pub const KIND_ANNOTATION: &str = "celadon.dev/scope-kind";
/// With these a report stays far below what etcd takes. Its summary counts all.
const MOST_RESULTS: usize = 200;
const MESSAGE_BYTES: usize = 2048;
const NAME_BYTES: usize = 100;

pub fn write(report: &Report, out: &mut impl Write) -> io::Result<()> {
    reports(&report.findings, "celadon").iter().try_for_each(|report| {
        let (arena, text) = (Arena::new(), report.to_string());
        write!(out, "---\n{}", yaml::to_string(json::parse(&arena, text.as_bytes()).map_err(io::Error::other)?))
    })
}

pub fn reports(findings: &[Finding], set: &str) -> Vec<Json> {
    let mut by_object = BTreeMap::<_, Vec<_>>::new();
    for finding in findings.iter().filter(|it| it.stands() && it.result.is_violation()) {
        by_object.entry(&finding.object).or_default().push(finding);
    }
    by_object.into_iter().map(|(object, findings)| report(object, &findings, set)).collect()
}

fn report(object: &ObjectReference, findings: &[&Finding], set: &str) -> Json {
    let count = |wanted| findings.iter().filter(|finding| outcome(finding) == wanted).count();
    let owner = without_blanks(
        json!({"apiVersion": object.api_version, "kind": object.kind, "name": object.name, "uid": object.uid}),
    );
    let mut report = json!({
        "apiVersion": API_VERSION,
        "kind": if object.namespace.is_empty() { "ClusterReport" } else { "Report" },
        "source": "celadon",
        "scope": owner,
        "configuration": {"limits": {"maxResults": MOST_RESULTS, "statusFilter": ["fail", "warn", "error"]}},
        "summary": {"pass": 0, "skip": 0, "fail": count("fail"), "warn": count("warn"), "error": count("error")},
        "results": findings.iter().take(MOST_RESULTS).map(|finding| result(finding)).collect::<Vec<_>>(),
    });
    report["scope"]["namespace"] = json!(object.namespace);
    report["scope"] = without_blanks(report["scope"].take());
    report["metadata"] = without_blanks(json!({
        "name": name(object, set),
        "namespace": object.namespace,
        "labels": {"app.kubernetes.io/managed-by": "celadon", SET_LABEL: set},
        // No result has a time, so a report changes only when its findings do.
        "annotations": {DIGEST_ANNOTATION: digest(&report.to_string()), KIND_ANNOTATION: object.group_kind()},
        // The garbage collector then removes it with its object.
        "ownerReferences": (!object.uid.is_empty()).then_some([owner]),
    }));
    report
}

fn result(finding: &Finding) -> Json {
    let properties = json!({"result": finding.result, "via": finding.via, "field": finding.field});
    without_blanks(json!({
        "source": "celadon",
        "policy": finding.source(),
        "rule": finding.binding,
        "result": outcome(finding),
        "message": finding.message[..finding.message.floor_char_boundary(MESSAGE_BYTES)],
        "properties": without_blanks(properties),
    }))
}

fn outcome(finding: &Finding) -> &'static str {
    match finding.result {
        FindingResult::Error => "error",
        FindingResult::Warned => "warn",
        _ => "fail",
    }
}

/// An object's own name may be too long for a report's, or hold a colon as a role's can.
fn name(object: &ObjectReference, set: &str) -> String {
    let readable = plain_name(&format!("{set}-{}-{}", object.kind, object.name));
    format!("{readable}-{}", digest(&format!("{set} {} {}", object.group_kind(), object.name)))
}

/// The start of a text, in the characters that a name may have.
pub fn plain_name(text: &str) -> String {
    let plain = |character: char| if character.is_ascii_alphanumeric() { character.to_ascii_lowercase() } else { '-' };
    text.chars().map(plain).take(NAME_BYTES).collect()
}

pub fn digest(text: &str) -> String {
    let digest = ring::digest::digest(&ring::digest::SHA256, text.as_bytes());
    digest.as_ref().iter().take(8).map(|byte| format!("{byte:02x}")).collect()
}

fn without_blanks(mut object: Json) -> Json {
    object.as_object_mut().into_iter().for_each(|fields| fields.retain(|_, value| !value.is_null() && value != ""));
    object
}
