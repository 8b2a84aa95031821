//! Whether an object is stored, as the API server and celadon each answer it. The tests and the recorder share this.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::control_plane::{Api, Reply, celadon, run_with_input};

#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(default)]
pub struct Answer {
    pub accepted: bool,
    pub code: u16,
    pub message: String,
    /// Those that the causes name.
    pub fields: BTreeSet<String>,
}

pub fn testdata(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("testdata/verdicts").join(name)
}

impl Answer {
    /// Sends a dry run that refuses unknown fields, as kubectl does.
    pub fn online(api: &Api, object: &Value, is_update: bool) -> Self {
        let (method, path) =
            if is_update { ("PUT", api.object_path(object)) } else { ("POST", api.collection_path(object)) };
        match api.send(method, &format!("{path}?dryRun=All&fieldValidation=Strict"), object.to_string().as_bytes()) {
            Ok(reply) => Self::of_reply(&reply),
            // A few objects make its handler panic, which drops the connection.
            Err(error) => Self { code: 500, message: format!("no answer: {error}"), ..Self::default() },
        }
    }

    fn of_reply(reply: &Reply) -> Self {
        if reply.succeeded() {
            return Self { accepted: true, ..Self::default() };
        }
        let fields = fields(&reply.body["details"]["causes"]);
        Self { accepted: false, code: reply.status, message: reply.message().to_owned(), fields }
    }

    /// What `celadon apply --validate=strict` says of each object, in a cluster that holds `resources`.
    pub fn offline(flags: &[String], resources: &[Value], old: Option<&Value>, objects: &[Value]) -> Vec<Self> {
        let folder = tempfile::tempdir().expect("creating a folder");
        let file = |name: &str, items: Vec<&Value>| {
            let path = folder.path().join(name);
            let list = json!({"apiVersion": "v1", "kind": "List", "items": items});
            std::fs::write(&path, list.to_string()).expect("writing a file");
            path
        };
        // An object that cannot be decoded gets no report, so one that is always refused marks the end of each.
        let marker = json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "END OF CASE"}});
        let mut apply = celadon();
        apply.args(["apply", "-", "--output=report", "--validate=strict", "--default-plugins"]).args(flags);
        apply.arg("--policies").arg(file("resources.json", resources.iter().chain([&marker]).collect()));
        if let Some(old) = old {
            apply.arg("--old").arg(file("old.json", vec![old, &marker]));
        }
        let input: String = objects.iter().map(|object| format!("{object}\n{marker}\n")).collect();
        let outcome = run_with_input(&mut apply, &input);
        let reports = outcome.stdout.lines().map(|line| serde_json::from_str(line).expect("reading a report"));
        let reports: Vec<Value> = reports.collect();
        let cases = reports.split_inclusive(|it| it["message"].as_str().is_some_and(|it| it.contains("END OF CASE")));
        let answers: Vec<_> = cases.map(Self::of_reports).collect();
        assert_eq!(answers.len(), objects.len(), "{}", outcome.stderr);
        answers
    }

    fn of_reports(reports: &[Value]) -> Self {
        match reports {
            [report, _] if report["allowed"] == true => Self { accepted: true, ..Self::default() },
            [report, _] => Self {
                accepted: false,
                code: serde_json::from_value(report["code"].clone()).expect("reading a code"),
                message: report["message"].as_str().unwrap_or_default().to_owned(),
                fields: fields(&report["invalid"]),
            },
            _ => Self { code: 400, message: "cannot be decoded".into(), ..Self::default() },
        }
    }

    /// Whether `got` has this outcome and code, and names one of these fields.
    pub fn is_met_by(&self, got: &Self) -> bool {
        let names_none = self.fields.iter().all(|field| field == "<nil>");
        (self.accepted, self.code) == (got.accepted, got.code) && (names_none || !self.fields.is_disjoint(&got.fields))
    }
}

fn fields(causes: &Value) -> BTreeSet<String> {
    causes.as_array().into_iter().flatten().filter_map(|cause| Some(cause["field"].as_str()?.to_owned())).collect()
}
