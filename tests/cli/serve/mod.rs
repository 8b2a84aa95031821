//! `celadon serve`, without a cluster.

mod cluster_faults;
mod drain;
mod fake_api;
mod limits;
mod observability;
mod overload;
mod reload;
mod reviews;
mod routes;
mod tls;
mod wire;

use serde_json::Value;

use crate::control_plane::{Policy, Serve, Server, Volume, eventually, patched};
use reviews::{
    RESTRICT, access_review, expensive_policies, list_of_zeros, review_of_size, review_with_extra, small_review,
};

/// A server whose one policy labels ConfigMaps with `seen: yes`.
fn labeller(flags: &[&str]) -> (Server, Volume) {
    let volume = Volume::of(&[Policy::labelling("seen", "'yes'")]);
    (Serve::policies(volume.path()).args(flags).start(), volume)
}

/// The labels that the server gives a small ConfigMap.
fn labels(server: &Server) -> Value {
    let review = small_review();
    patched(&review, &server.client(None).post("/mutate", &review).success())["metadata"]["labels"].take()
}

/// The first line of the log that holds `text`. The log is written in the background.
#[track_caller]
fn wait_for_log(server: &Server, text: &str) -> Value {
    eventually(&format!("the log has {text:?}"), || {
        let log = server.process.log();
        log.lines().find(|line| line.contains(text)).and_then(|line| serde_json::from_str(line).ok()).ok_or("not yet")
    })
}

fn component_problem(server: &Server, component: &str) -> Option<String> {
    server.metrics().get("/statusz").success()["components"][component]["problem"].as_str().map(String::from)
}
