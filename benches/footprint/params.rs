//! What a replica takes to start and serve beside very large params, or very many. It needs a real API server.

use std::time::Instant;

use serde_json::{Value, json};

use crate::chart;
use crate::control_plane::{ControlPlane, Policy, Server, Volume, config_map, config_map_review};
use crate::usage::{descriptors, peak_bytes};

const MOST_BYTES: usize = 256 << 20;
const MOST_DESCRIPTORS: usize = 200;
const NAMED: usize = 2000;

pub fn run() {
    let cluster = ControlPlane::start();
    let admin = cluster.admin();
    let create = |namespace: &str, name: &str, label: &str, text: &str| {
        let mut params = config_map(namespace, name, json!({"text": text}));
        params["metadata"]["labels"] = json!({label: "yes"});
        admin.create(&params).success();
    };
    println!("| Params | Ready after | Peak memory | Descriptors |\n|---|---|---|---|");

    (0..NAMED).for_each(|n| create("kube-public", &format!("p{n}"), "named", "x"));
    let named = (0..NAMED).map(|n| policy(n, json!({"name": format!("p{n}"), "namespace": "kube-public"})));
    measure(&cluster, "2,000 bindings that each name one", &named.collect::<Vec<_>>(), |server| {
        assert!(is_allowed(server, "default"));
    });

    (0..200).for_each(|n| create("kube-system", &format!("p{n}"), "selected", &"x".repeat(1_000_000)));
    create("default", "own", "selected", "x");
    let selected = policy(0, json!({"selector": {"matchLabels": {"selected": "yes"}}}));
    measure(&cluster, "A selector, and one namespace with 200 of 1 MB", &[selected], |server| {
        assert!(is_allowed(server, "default") && !is_allowed(server, "kube-system"));
    });
}

fn policy(number: usize, mut reference: Value) -> Policy {
    reference["parameterNotFoundAction"] = "Deny".into();
    let policy = Policy::validating(&format!("p{number}"), "params.data.text != ''");
    policy.with("paramKind", json!({"apiVersion": "v1", "kind": "ConfigMap"})).bound("paramRef", reference)
}

fn is_allowed(server: &Server, namespace: &str) -> bool {
    let review = config_map_review(&config_map(namespace, "probe", json!({})));
    server.client(None).post("/validate", &review).success()["response"]["allowed"] == true
}

fn measure(cluster: &ControlPlane, name: &str, policies: &[Policy], check: impl Fn(&Server)) {
    let (volume, started) = (Volume::of(policies), Instant::now());
    let server = chart::serve(&volume).arg("--kubeconfig").arg(cluster.kubeconfig("admin")).start();
    let time = started.elapsed();
    check(&server);
    let (peak, open) = (peak_bytes(&server), descriptors(&server));
    println!("| {name} | {time:.1?} | {} MiB | {open} |", peak >> 20);
    assert!(peak < MOST_BYTES && open < MOST_DESCRIPTORS);
}
