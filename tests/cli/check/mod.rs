//! `celadon check`, on scratch repositories and on a mock API server.

mod busy_cluster;
mod comparing;
mod findings;
mod folders;
mod formats;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::control_plane::{Outcome, Policy, celadon, run};

/// A folder of files, in which commands run.
pub struct Repository(TempDir);

impl Repository {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let repository = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, text)| repository.write(name, text));
        repository
    }

    pub fn write(&self, name: &str, text: &str) {
        let path = self.0.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    pub fn run(&self, arguments: &str) -> Outcome {
        run(celadon().current_dir(self.0.path()).args(arguments.split(' ')))
    }

    /// The exit status and the JSON report.
    pub fn check(&self, arguments: &str) -> (i32, Value) {
        let outcome = self.run(&format!("check -o json {arguments}"));
        (outcome.code.unwrap(), serde_json::from_str(&outcome.stdout).unwrap_or_else(|_| panic!("{outcome:?}")))
    }
}

/// Each finding as the values at some JSON pointers, with `-` for null.
pub fn listed(report: &Value, pointers: &str) -> Vec<String> {
    let cell = |value: &Value| value.as_str().map_or_else(|| value.to_string().replace("null", "-"), str::to_owned);
    let row = |finding: &Value| {
        pointers.split(' ').map(|key| cell(finding.pointer(&format!("/{key}")).unwrap())).collect::<Vec<_>>().join(" ")
    };
    report["findings"].as_array().unwrap().iter().map(row).collect()
}

pub fn for_pods(name: &str, expression: &str) -> Policy {
    Policy::validating(name, expression).on("", "v1", "pods")
}

pub fn no_host_network() -> Policy {
    let validation = json!([{"expression": "!object.spec.?hostNetwork.orValue(false)", "message": "no hostNetwork"}]);
    for_pods("host", "true").with("validations", validation)
}

pub fn pod(name: &str, spec: &str) -> String {
    format!(
        "---\napiVersion: v1\nkind: Pod\nmetadata: {{name: {name}}}\nspec: {{containers: [{{name: a, image: a}}], {spec}}}\n"
    )
}

pub const DEPLOYMENT: &str = "---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      hostNetwork: true
      containers: [{name: a, image: a}]
";
