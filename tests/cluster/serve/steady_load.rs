//! Under steady load, no request fails or gets a mixed answer while everything that can change does.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use serde_json::json;

use super::balancer::balance;
use super::{labels, point_service_at_loopback, prepare, registering, replica, wait_for_labels};
use crate::control_plane::{
    Api, Authority, ControlPlane, Policy, Serve, Server, Volume, config_map, eventually, free_port,
};

const SWAPS: u32 = 20;
const ROTATIONS: u32 = 3;
const LOADS: &str = "certificate_loads_total";

/// Two files that only ever change together.
fn swap_to(volume: &Volume, generation: u32) {
    let [left, right] = ["left", "right"].map(|name| Policy::labelling(name, &generation.to_string()).text());
    volume.update(&[("left.yaml", &left), ("right.yaml", &right)]);
}

/// Sends requests until told to stop. Gives their number, and every wrong answer.
fn load(admin: &Api, stop: &AtomicBool) -> (usize, Vec<String>) {
    let (mut sent, mut wrong) = (0, Vec::new());
    while !stop.load(Ordering::Relaxed) {
        match labels(admin, &config_map("default", "load", json!({}))) {
            Ok(labels) if labels["left"].is_string() && labels["left"] == labels["right"] => {}
            other => wrong.push(format!("{other:?}")),
        }
        sent += 1;
        std::thread::sleep(Duration::from_millis(20));
    }
    (sent, wrong)
}

/// Stops the load when the test ends, by a panic too.
struct Stopper<'a>(&'a AtomicBool);

impl Drop for Stopper<'_> {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

/// `replica` describes a server, given its policies, the balancer's port and its own number. `rotate` replaces
/// the certificates, unless the servers do that themselves.
fn survives_swaps_rotations_and_a_drain(
    cluster: &ControlPlane,
    replica: impl Fn(&Volume, u16, usize) -> Serve,
    rotate: impl FnOnce(&[Server; 2]),
) {
    let (volume, port) = (Volume::new(&[]), free_port());
    swap_to(&volume, 0);
    let mut servers = [0, 1].map(|number| replica(&volume, port, number).arg("--shutdown-delay=2s").spawn());
    let (_balancer, admin, stop) = (balance(port, &servers), cluster.admin(), AtomicBool::new(false));
    servers.iter_mut().for_each(Server::wait_until_ready);
    let serves = |generation: u32| {
        let value = generation.to_string();
        wait_for_labels(&admin, &config_map("default", "probe", json!({})), &json!({"left": value, "right": value}));
    };
    serves(0);
    let loads_before = servers.each_ref().map(|server| server.metric(LOADS));
    let results = std::thread::scope(|scope| {
        let (stopper, clients) = (Stopper(&stop), [(); 3].map(|()| scope.spawn(|| load(&admin, &stop))));
        for generation in 1..=SWAPS {
            swap_to(&volume, generation);
            servers
                .iter()
                .for_each(|it| it.wait_for_metric(r#"policy_reloads_total{result="success"}"#, generation.into()));
            serves(generation);
        }
        rotate(&servers);
        for (server, before) in servers.iter().zip(loads_before) {
            let rotations = || server.metric(LOADS) - before;
            eventually("it has rotated enough", || (rotations() >= ROTATIONS.into()).then_some(()).ok_or(rotations()));
        }
        // Drain whichever replica the load is on.
        let answered = |index: usize| servers[index].metric(r#"requests_total{result="mutated",route="mutate"}"#);
        let before = [answered(0), answered(1)];
        let busy =
            eventually("one is busy", || (0..2).find(|&index| answered(index) > before[index] + 10.0).ok_or("idle"));
        servers[busy].process.terminate();
        assert_eq!(servers[busy].process.wait().code(), Some(0));
        (0..20).for_each(|_| serves(SWAPS));
        drop(stopper);
        clients.map(|client| client.join().unwrap())
    });
    for (sent, wrong) in results {
        println!("{sent} requests, {} wrong", wrong.len());
        assert!(sent > 100 && wrong.is_empty(), "of {sent} requests: {wrong:#?}");
    }
}

#[test]
#[ignore = "needs KUBEBUILDER_ASSETS"]
fn with_a_secret_through_a_service_over_http1() {
    let cluster = ControlPlane::start();
    prepare(&cluster);
    point_service_at_loopback(&cluster);
    let replica = |policies: &Volume, port, _| {
        replica(&cluster, policies).arg("--tls-lifetime=40s").arg(format!("--service-port={port}"))
    };
    survives_swaps_rotations_and_a_drain(&cluster, replica, |_| {});
}

/// The hardest way for files to change: a new CA each time, and one replica after the other.
#[test]
#[ignore = "needs KUBEBUILDER_ASSETS"]
fn with_files_through_a_loopback_url_over_http2() {
    let (cluster, secrets) = (ControlPlane::start(), [Volume::new(&[]), Volume::new(&[])]);
    prepare(&cluster);
    let issue = |secret: &Volume, authority: &Authority| {
        let identity = authority.server();
        secret.update(&[("tls.crt", &identity.certificate), ("tls.key", &identity.key), ("ca.crt", &authority.pem())]);
    };
    let first = Authority::new("first");
    secrets.iter().for_each(|secret| issue(secret, &first));
    let replica = |policies: &Volume, port, number: usize| {
        let files = [("--tls-cert", "tls.crt"), ("--tls-key", "tls.key"), ("--tls-ca", "ca.crt")];
        let serve = registering(&cluster, policies).arg(format!("--url=https://127.0.0.1:{port}"));
        files.into_iter().fold(serve, |serve, (flag, file)| serve.arg(flag).arg(secrets[number].path().join(file)))
    };
    survives_swaps_rotations_and_a_drain(&cluster, replica, |servers| {
        for rotation in 1..=ROTATIONS {
            let authority = Authority::new(&format!("rotation {rotation}"));
            for (secret, server) in secrets.iter().zip(servers) {
                issue(secret, &authority);
                server.wait_for_metric(LOADS, (rotation + 1).into());
            }
        }
    });
}
