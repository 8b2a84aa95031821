//! `celadon serve`, without a cluster.

mod drain;
mod limits;
mod observability;
mod reload;
mod reviews;
mod routes;
mod tls;
mod wire;

use serde_json::Value;

use crate::control_plane::{Policy, Serve, Server, Volume, patched};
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
