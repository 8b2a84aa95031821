//! `celadon check` against a real API server and controller manager.

mod audit;
mod controllers;
mod reports;

use serde_json::Value;

use crate::control_plane::{ControlPlane, celadon, run};

/// The exit status and the JSON report, for the user of `token`. Without `policies`, the cluster's own are used.
fn check(cluster: &ControlPlane, token: &str, policies: &str, arguments: &[&str]) -> (i32, Value) {
    let (mut command, file) = (celadon(), cluster.folder().join("policies.yaml"));
    command.args(["check", "--cluster", "-o", "json"]).args(arguments).env("KUBECONFIG", cluster.kubeconfig(token));
    if !policies.is_empty() {
        std::fs::write(&file, policies).unwrap();
        command.arg("-p").arg(file);
    }
    let outcome = run(&mut command);
    (outcome.code.unwrap(), serde_json::from_str(&outcome.stdout).unwrap_or_else(|_| panic!("{outcome:?}")))
}

/// Each finding as its policy, object and `via`.
fn listed(report: &Value) -> Vec<String> {
    let row = |finding: &Value| {
        let texts = ["/policy", "/object/kind", "/object/name", "/via"].map(|at| finding.pointer(at).unwrap().as_str());
        texts.map(|text| text.unwrap_or("-")).join(" ")
    };
    report["findings"].as_array().unwrap().iter().map(row).collect()
}
