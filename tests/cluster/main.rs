//! Tests against a real etcd and kube-apiserver. `scripts/cluster-tests` installs those and runs these.
#![cfg(test)]

#[path = "../verdicts/mod.rs"]
mod answers;
#[path = "../control_plane/mod.rs"]
mod control_plane;

mod authorization;
mod check;
mod differential;
mod harness;
mod kubectl;
mod library;
mod lint_fixes;
mod rbac;
mod serve;
