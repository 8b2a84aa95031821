//! Under steady load, no request fails or gets a mixed answer while everything that can change does.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use serde_json::json;

use super::balancer::balance;
use super::{labels, point_service_at_loopback, prepare, replica, wait_for_labels};
use crate::control_plane::{Api, ControlPlane, Policy, Volume, config_map, eventually, free_port};

const SWAPS: u32 = 20;
const ROTATIONS: u32 = 3;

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

fn survives_swaps_rotations_and_a_drain(address: impl Fn(&ControlPlane, u16) -> String) {
    let (cluster, volume, port) = (ControlPlane::start(), Volume::new(&[]), free_port());
    swap_to(&volume, 0);
    prepare(&cluster);
    let flags = [address(&cluster, port), "--tls-lifetime=40s".into(), "--shutdown-delay=2s".into()];
    let start = || replica(&cluster, &volume).args(&flags).start();
    let mut servers = [start(), start()];
    let (_balancer, admin, stop) = (balance(port, &servers), cluster.admin(), AtomicBool::new(false));
    let serves = |generation: u32| {
        let value = generation.to_string();
        wait_for_labels(&admin, &config_map("default", "probe", json!({})), &json!({"left": value, "right": value}));
    };
    serves(0);
    let results = std::thread::scope(|scope| {
        let (stopper, clients) = (Stopper(&stop), [(); 3].map(|()| scope.spawn(|| load(&admin, &stop))));
        for generation in 1..=SWAPS {
            swap_to(&volume, generation);
            servers
                .iter()
                .for_each(|it| it.wait_for_metric(r#"policy_reloads_total{result="success"}"#, generation.into()));
            serves(generation);
        }
        for server in &servers {
            let rotations = || server.metric("certificate_loads_total") - 1.0;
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
fn through_a_service_over_http1() {
    survives_swaps_rotations_and_a_drain(|cluster, port| {
        point_service_at_loopback(cluster);
        format!("--service-port={port}")
    });
}

#[test]
#[ignore = "needs KUBEBUILDER_ASSETS"]
fn through_a_loopback_url_over_http2() {
    survives_swaps_rotations_and_a_drain(|_, port| format!("--url=https://127.0.0.1:{port}"));
}
