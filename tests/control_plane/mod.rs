//! A throwaway etcd and kube-apiserver on loopback, and what tests need around them.
//!
//! The programs come from the folder that `KUBEBUILDER_ASSETS` names; `scripts/install-kube` makes one.
//! Every failure is a panic that says why, and every process stops when its owner is dropped.
#![expect(dead_code, unused_imports, reason = "each program that includes this module uses a part of it")]
// A benchmark is built with `cfg(test)`, but Clippy goes by the attribute.
#![cfg_attr(test, cfg(test))]
#![cfg_attr(not(test), expect(clippy::expect_used, clippy::panic, reason = "a harness fails by panicking"))]

mod api;
mod certificates;
mod client;
mod cluster;
mod command;
mod fixtures;
mod governed;
mod process;
mod serve;
mod wait;
mod webhook;

pub use api::Api;
pub use certificates::{Authority, Identity};
pub use client::{Client, Reply};
pub use cluster::{ControlPlane, Options, USERS, minor_version};
pub use command::{Outcome, celadon, program, run, run_with_input};
pub use fixtures::{Policy, Volume, config_map, config_map_review, exception, patched, workload, workload_json};
pub use governed::{Governed, UNCACHED};
pub use process::{Process, free_port};
pub use serve::{Serve, Server};
pub use wait::{PATIENCE, eventually};
pub use webhook::Webhook;
