//! `celadon completions`: a completion script for a shell.

use std::io::Write;

use clap::CommandFactory;
use clap_complete::Shell;

use super::{Cli, Failure, Outcome};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  source <(celadon completions bash)")]
pub struct Completions {
    shell: Shell,
}

impl Completions {
    pub fn run(self) -> Result<Outcome, Failure> {
        // The generator panics if a write fails, so it is not given standard output.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "celadon", &mut script);
        std::io::stdout().write_all(&script)?;
        Ok(Outcome::Success)
    }
}
