//! The commands for authorization policies.

mod by_name;
mod can_i;
mod manifests;
mod replay;
mod shadow;
mod who_can;

use crate::control_plane::{Outcome, celadon, run, run_with_input};

const POLICIES: &str = "testdata/authorization/policies.yaml";
const WITH_RBAC: &str = "-p testdata/authorization/rbac.yaml";
const DEV: &str = "--as dev --as-group team-a";

/// Runs a command on the shared policies. No argument may hold a space.
fn command(arguments: &str) -> Outcome {
    run(celadon().args(arguments.split_whitespace()).args(["-p", POLICIES]))
}

/// Runs a command on policies that it reads from standard input.
fn command_on(policies: &str, arguments: &str) -> Outcome {
    run_with_input(celadon().args(arguments.split_whitespace()).args(["-p", "-"]), policies)
}

/// The shared policies, with a line added after the first that ends in `after`.
fn policies_with(after: &str, line: &str) -> String {
    std::fs::read_to_string(POLICIES).unwrap().replacen(&format!("{after}\n"), &format!("{after}\n  {line}\n"), 1)
}
