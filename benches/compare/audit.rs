//! `celadon check --cluster` with the policy library, against `kubectl get` of the same Deployments.

use serde_json::{Value, json};

use crate::control_plane::{ControlPlane, celadon, run as output_of};
use crate::{best_of, load, workload};

const PER_NAMESPACE: usize = 100;

fn store(cluster: &ControlPlane, namespaces: std::ops::Range<usize>) {
    let (admin, spec) = (cluster.admin(), workload::json("pod.json")["spec"].take());
    for namespace in namespaces.map(|number| format!("team-{number}")) {
        admin.create(&json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": namespace}})).success();
        for name in (0..PER_NAMESPACE).map(|number| format!("app-{number}")) {
            let template = json!({"metadata": {"labels": {"app": name}}, "spec": spec});
            let deployment = json!({"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": name, "namespace": namespace},
                "spec": {"selector": {"matchLabels": {"app": name}}, "template": template}});
            admin.create(&deployment).success();
        }
    }
}

pub fn run() {
    let cluster = ControlPlane::start();
    let check = || {
        let mut command = celadon();
        command
            .args(["check", "-p", concat!(env!("CARGO_MANIFEST_DIR"), "/policies"), "--kubeconfig"])
            .arg(cluster.kubeconfig("admin"));
        command
    };
    let kubectl = || {
        let mut command = cluster.command("kubectl", "admin");
        command.args(["get", "deployments", "-A", "-o", "json"]);
        command
    };
    println!(
        "| Deployments | Findings | celadon, s | kubectl, s | celadon, MiB | kubectl, MiB |\n|--:|--:|--:|--:|--:|--:|"
    );
    for namespaces in [0..5, 5..50] {
        let count = namespaces.end * PER_NAMESPACE;
        store(&cluster, namespaces);
        let report: Value = serde_json::from_str(&output_of(check().arg("-ojson")).stdout).expect("a report");
        assert!(report["summary"]["objects"].as_u64() >= Some(count as u64) && report["summary"]["unreadable"] == 0);
        let contenders: [&dyn Fn() -> std::process::Command; 2] = [&check, &kubectl];
        let best = best_of(&contenders, |command| load::timed(&mut command()), |&(seconds, _)| seconds);
        let (findings, [(ours, our_peak), (theirs, their_peak)]) =
            (report["findings"].as_array().map_or(0, Vec::len), [best[0], best[1]]);
        println!("| {count} | {findings} | {ours:.2} | {theirs:.2} | {our_peak:.0} | {their_peak:.0} |");
    }
}
