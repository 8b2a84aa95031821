//! `celadon check` against the Kyverno CLI on the same native policies, and on one core and two.

use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use crate::control_plane::{Policy, celadon, run as output_of};
use crate::{best_of, load, workload};

/// A Pod as a person would write it, of about 700 bytes. The workload's has three times as many.
fn plain_pod() -> Value {
    let container = |name: &str| {
        json!({"name": name, "image": format!("registry.example/shop/{name}:1.4.2"), "ports": [{"containerPort": 8080}],
            "env": [{"name": "MODE", "value": "production"}],
            "resources": {"requests": {"cpu": "100m", "memory": "128Mi"}, "limits": {"memory": "256Mi"}}})
    };
    json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"labels": {"app": "web", "team": "shop"}},
        "spec": {"containers": [container("app"), container("proxy")]}})
}

/// One Pod in ten breaks each of the two policies.
fn pods(model: &Value, count: usize) -> String {
    let pod = |number: usize| {
        let mut pod = model.clone();
        pod["metadata"] =
            json!({"name": format!("pod-{number}"), "namespace": "shop", "labels": pod["metadata"]["labels"]});
        pod["spec"]["hostPID"] = json!(number.is_multiple_of(10));
        pod["spec"]["containers"][0]["securityContext"]["privileged"] = json!(number % 10 == 5);
        format!("---\n{}", serde_saphyr::to_string(&pod).expect("writing YAML"))
    };
    (0..count).map(pod).collect()
}

fn policies() -> String {
    let host = "!has(object.spec.hostPID) || !object.spec.hostPID";
    let privileged = "object.spec.containers.all(c, !c.?securityContext.?privileged.orValue(false))";
    [("host", host), ("privileged", privileged)]
        .map(|(name, text)| Policy::validating(name, text).on("", "v1", "pods").text())
        .concat()
}

pub fn run() {
    for (title, model) in [("Plain Pods", plain_pod()), ("The workload's Pods", workload::json("pod.json"))] {
        println!("{title}:\n");
        compare(&model);
    }
}

fn compare(model: &Value) {
    let folder = tempfile::tempdir().expect("creating a folder");
    let save =
        |name: &str, text: String| std::fs::write(folder.path().join(name), text).expect("writing a scratch file");
    [1_000, 10_000].into_iter().for_each(|count| save(&format!("{count}.yaml"), pods(model, count)));
    save("policies.yaml", policies());
    let check = |cores: &str, pods: &str| {
        let mut command = Command::new("taskset");
        command.args(["-c", cores]).arg(Path::new(celadon().get_program())).args([
            "check",
            "-p",
            "policies.yaml",
            pods,
        ]);
        command.current_dir(folder.path());
        command
    };
    let report: Value =
        serde_json::from_str(&output_of(check("0,1", "1000.yaml").arg("-ojson")).stdout).expect("a report");
    assert_eq!([&report["summary"]["denied"], &report["summary"]["invalid"]], [200, 0]);
    assert_eq!(output_of(&mut check("0", "1000.yaml")).stdout, output_of(&mut check("0,1", "1000.yaml")).stdout);

    let mut kyverno = Command::new("kyverno");
    kyverno.args(["apply", "policies.yaml", "--resource", "1000.yaml"]).current_dir(folder.path());
    let counts = output_of(&mut kyverno).stdout;
    assert!(counts.contains("pass: 1800, fail: 200"), "{}", counts.lines().last().unwrap_or_default());
    let (kyverno_seconds, kyverno_peak) = load::timed(&mut kyverno);

    let runs = [("0", "1000.yaml"), ("0,1", "1000.yaml"), ("0", "10000.yaml"), ("0,1", "10000.yaml")];
    let best = best_of(&runs, |(cores, pods)| load::timed(&mut check(cores, pods)), |&(seconds, _)| seconds);
    println!("| Program | Pods | Cores | Seconds | Peak memory, MiB |\n|---|--:|--:|--:|--:|");
    println!("| `kyverno apply` | 1000 | 2 | {kyverno_seconds:.2} | {kyverno_peak:.0} |");
    for ((cores, pods), (seconds, peak)) in runs.iter().zip(&best) {
        println!(
            "| `celadon check` | {} | {} | {seconds:.3} | {peak:.0} |",
            pods.trim_end_matches(".yaml"),
            cores.split(',').count()
        );
    }
    let [kyverno, small, large] = [kyverno_seconds / best[1].0, best[0].0 / best[1].0, best[2].0 / best[3].0];
    println!("\nKyverno / celadon: {kyverno:.0}; one core / two: {small:.2} at 1,000 Pods, and {large:.2} at 10,000\n");
}
