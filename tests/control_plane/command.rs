//! Finding programs and running them to their end.

use std::io::{Seek, Write};
use std::path::PathBuf;
use std::process::Command;

/// What a finished program left behind.
#[derive(Debug)]
pub struct Outcome {
    pub command: String,
    /// `None` if a signal ended it.
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Outcome {
    pub fn succeeded(&self) -> bool {
        self.code == Some(0)
    }

    /// For `eventually`: the standard output of a success, or the whole failure.
    pub fn result(self) -> Result<String, Self> {
        if self.succeeded() { Ok(self.stdout) } else { Err(self) }
    }

    /// The standard output of a program that must have succeeded.
    #[track_caller]
    pub fn success(self) -> String {
        assert!(self.succeeded(), "{} ended with {:?}:\n{}{}", self.command, self.code, self.stdout, self.stderr);
        self.stdout
    }

    /// The standard error of a program that must have failed.
    #[track_caller]
    pub fn failure(self) -> String {
        assert!(!self.succeeded(), "{} should have failed:\n{}{}", self.command, self.stdout, self.stderr);
        self.stderr
    }
}

/// One of the programs in `KUBEBUILDER_ASSETS`: etcd, kube-apiserver, kubectl, helm or opa.
pub fn program(name: &str) -> Command {
    let folder = std::env::var_os("KUBEBUILDER_ASSETS")
        .expect("KUBEBUILDER_ASSETS is not set; run `export KUBEBUILDER_ASSETS=$(scripts/install-kube)`");
    let path = PathBuf::from(folder).join(name);
    assert!(path.is_file(), "{} is missing; scripts/install-kube makes a folder with every program", path.display());
    Command::new(path)
}

/// The binary under test: the one that `CELADON` names, or else the one that Cargo built for this test.
pub fn celadon() -> Command {
    let built = option_env!("CARGO_BIN_EXE_celadon").map(Into::into);
    Command::new(std::env::var_os("CELADON").or(built).expect("set CELADON to the path of the celadon binary"))
}

pub fn run(command: &mut Command) -> Outcome {
    run_with_input(command, "")
}

pub fn run_with_input(command: &mut Command, input: &str) -> Outcome {
    // A file, unlike a pipe, cannot fill up while the program is blocked on its output.
    let mut stdin = tempfile::tempfile().expect("creating a file for standard input");
    stdin.write_all(input.as_bytes()).and_then(|()| stdin.rewind()).expect("writing standard input");
    let output = command.stdin(stdin).output().unwrap_or_else(|error| panic!("running {command:?}: {error}"));
    Outcome {
        command: format!("{command:?}"),
        code: output.status.code(),
        stdout: String::from_utf8_lossy(&output.stdout).into_owned(),
        stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
    }
}
