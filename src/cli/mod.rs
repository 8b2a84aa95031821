//! The command line: one file per command.

mod apply;
mod can_i;
mod check;
mod cluster_flags;
mod completions;
mod eval;
mod lint;
mod manifests;
mod new;
mod old_objects;
mod outcome;
mod release_flags;
mod replay;
mod request_flags;
mod schemas;
mod serve;
mod table;
mod test;
mod who_can;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use outcome::{Failure, Outcome};

/// Room for documents and expressions at their nesting limits, in a debug build too.
const STACK_BYTES: usize = 64 << 20;

/// Kubernetes admission and authorization policies: serve, check, apply, lint and test them.
#[derive(Parser)]
#[command(name = "celadon", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
// Only the chosen command's flags are built, which shortens start-up.
#[command(defer = true)]
enum Command {
    /// Admit manifests offline, and print what the policies make of them
    Apply(apply::Apply),
    /// Find everything that policies would do to a repository or a cluster
    Check(check::Check),
    /// Serve the admission and authorization webhooks
    Serve(serve::Serve),
    /// Find the mistakes in policies, without running them
    Lint(lint::Lint),
    /// Write a policy, its binding and a passing test, to start from
    New(new::New),
    /// Run policy tests, and measure their coverage
    Test(test::Test),
    /// Print a cluster's schemas, as a file that --policies and lint accept
    Schemas(schemas::Schemas),
    /// Try a CEL expression on an object, and show its value, type and cost
    Eval(eval::Eval),
    /// Ask whether a user may do something, offline
    CanI(can_i::CanI),
    /// List who may do something, by RBAC and by the authorization policies
    WhoCan(who_can::WhoCan),
    /// Run an audit log through the authorization policies, and show who would be refused what
    Replay(replay::Replay),
    /// Print the configuration that registers policies with an API server
    #[command(subcommand)]
    Manifests(manifests::Manifests),
    /// Print a completion script for a shell
    Completions(completions::Completions),
}

impl Command {
    fn run(self) -> Result<Outcome, Failure> {
        match self {
            Self::Apply(command) => command.run(),
            Self::Check(command) => command.run(),
            Self::Serve(command) => command.run(),
            Self::Schemas(command) => command.run(),
            Self::Lint(command) => command.run(),
            Self::New(command) => command.run(),
            Self::Test(command) => command.run(),
            Self::Eval(command) => command.run(),
            Self::CanI(command) => command.run(),
            Self::WhoCan(command) => command.run(),
            Self::Replay(command) => command.run(),
            Self::Manifests(command) => command.run(),
            Self::Completions(command) => command.run(),
        }
    }
}

/// Runs celadon with a command line whose first item is the program's name.
///
/// The status is 0 for success; 1 for a denial, a lint error or a failed test; and 2 for bad usage or
/// input that cannot be loaded.
pub fn run(arguments: impl IntoIterator<Item = OsString>) -> ExitCode {
    match Cli::try_parse_from(arguments) {
        Ok(cli) => outcome::finish(stacker::grow(STACK_BYTES, || cli.command.run())),
        Err(error) => {
            // Nothing is left to report a closed stream to.
            let _ = error.print();
            ExitCode::from(if error.use_stderr() { 2 } else { 0 })
        }
    }
}
