//! Answering as a stated release of Kubernetes.
//!
//! The comparisons in `tests/cluster/differential` hold 1.32 to 1.34 to real API servers. What is expected of later
//! releases comes from upstream's source.

mod commands;
mod mutation;
mod objects;
mod policies;

use serde_json::{Value, json};

use crate::control_plane::{Outcome, Policy, Volume, celadon, run_with_input};

/// Each column of a test's expectations: no release, then every known one.
const RELEASES: [&str; 7] = ["", "1.32", "1.33", "1.34", "1.35", "1.36", "1.37"];

/// Runs a command on one manifest. `flags` are split at spaces.
fn offline(command: &str, flags: &str, policies: &[Policy], manifest: &Value) -> Outcome {
    let (volume, mut program) = (Volume::of(policies), celadon());
    program.args([command, "-", "-p"]).arg(volume.path()).args(flags.split_whitespace());
    run_with_input(&mut program, &manifest.to_string())
}

/// What `apply` reports in each of [`RELEASES`], or null if it cannot load its input.
fn reports(flags: &str, policies: &[Policy], manifest: &Value) -> [Value; 7] {
    RELEASES.map(|release| {
        let outcome = offline("apply", &format!("-o report --kube-version={release} {flags}"), policies, manifest);
        serde_json::from_str(&outcome.stdout).unwrap_or_default()
    })
}

/// A character for each of [`RELEASES`]: `+` if it is admitted, `-` if it is refused, and `!` if it does not load.
fn verdicts(flags: &str, policies: &[Policy], manifest: &Value) -> String {
    let sign = |report: Value| report["allowed"].as_bool().map_or('!', |allowed| if allowed { '+' } else { '-' });
    reports(flags, policies, manifest).map(sign).iter().collect()
}

fn for_pods(expression: &str) -> [Policy; 1] {
    [Policy::validating("p", expression).on("", "v1", "pods")]
}

fn yaml(text: &str) -> Value {
    serde_saphyr::from_str(text).unwrap()
}

/// A valid Pod, with these fields in its spec.
fn pod(fields: &str) -> Value {
    let mut spec = json!({"containers": [{"name": "app", "image": "app:1"}]});
    json_patch::merge(&mut spec, &yaml(&format!("{{{fields}}}")));
    json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "web"}, "spec": spec})
}

fn pod_with_image_volume() -> Value {
    pod("volumes: [{name: data, image: {reference: 'other.example.net/data:1'}}]")
}
