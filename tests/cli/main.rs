//! Tests of the binary that need no cluster: one module per area.
#![cfg(test)]

#[path = "../verdicts/mod.rs"]
#[expect(dead_code, reason = "the tests with a cluster use the rest")]
mod answers;
#[path = "../control_plane/mod.rs"]
mod control_plane;
#[path = "../parity/mod.rs"]
mod parity;

mod admission_parity;
mod apply;
mod apply_as_a_cluster;
mod authorization;
mod check;
mod eval;
mod lint;
mod lint_fix;
mod lint_pairs;
mod new;
mod policy_tests;
mod releases;
mod rollout;
mod saved_files;
mod serve;
mod verdicts;
