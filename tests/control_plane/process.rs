//! Background processes that stop when dropped, and ports for them.

use std::collections::BTreeSet;
use std::fs::File;
use std::net::{Ipv4Addr, TcpListener};
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::{Mutex, PoisonError};

use tempfile::NamedTempFile;

use super::eventually;

/// How much of a log a failing test shows.
const SHOWN_LINES: usize = 40;

/// A running program. If the test fails, the end of its log is printed.
pub struct Process {
    name: String,
    child: Child,
    log: NamedTempFile,
}

impl Process {
    /// Starts `command`, with both of its output streams going to one log.
    pub fn spawn(command: &mut Command) -> Self {
        let name = Path::new(command.get_program()).file_name().unwrap_or_default().display().to_string();
        let log = NamedTempFile::new().expect("creating a log file");
        let stream = || File::options().append(true).open(log.path()).expect("opening the log file");
        let child = command.stdin(Stdio::null()).stdout(stream()).stderr(stream()).spawn();
        Self { child: child.unwrap_or_else(|error| panic!("starting {name}: {error}")), name, log }
    }

    pub fn id(&self) -> u32 {
        self.child.id()
    }

    /// All that the program has printed so far.
    pub fn log(&self) -> String {
        String::from_utf8_lossy(&std::fs::read(self.log.path()).unwrap_or_default()).into_owned()
    }

    /// The exit status, if the program has ended.
    pub fn exited(&mut self) -> Option<ExitStatus> {
        self.child.try_wait().expect("polling a process")
    }

    /// Fails at once, rather than after a long wait, if the program has ended.
    #[track_caller]
    pub fn assert_running(&mut self) {
        if let Some(status) = self.exited() {
            panic!("{} ended early with {status}", self.name);
        }
    }

    /// Sends SIGTERM, and does not wait.
    pub fn terminate(&mut self) {
        self.assert_running();
        self.signal("TERM");
    }

    /// Sends a signal by its name, such as `STOP`.
    pub fn signal(&self, name: &str) {
        let sent = Command::new("sh").args(["-c", r#"kill -s "$0" "$1""#, name, &self.id().to_string()]).status();
        assert!(sent.is_ok_and(|status| status.success()), "could not signal {}", self.name);
    }

    pub fn wait(&mut self) -> ExitStatus {
        eventually(&format!("{} ends", self.name), || self.exited().ok_or("still running"))
    }

    pub fn kill(&mut self) {
        // Both fail only if the process is already gone.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill();
        if std::thread::panicking() {
            let log = self.log();
            let lines: Vec<_> = log.lines().collect();
            let end = lines[lines.len().saturating_sub(SHOWN_LINES)..].join("\n");
            eprintln!("---- end of the log of {} ----\n{end}", self.name);
        }
    }
}

/// A loopback port that nothing listens on, and that this program has not handed out before.
pub fn free_port() -> u16 {
    static TAKEN: Mutex<BTreeSet<u16>> = Mutex::new(BTreeSet::new());
    let mut taken = TAKEN.lock().unwrap_or_else(PoisonError::into_inner);
    // Below the ephemeral range, so that no client socket takes the port between this probe and its use.
    std::iter::repeat_with(|| fastrand::u16(10_000..32_000))
        .take(10_000)
        .find(|&port| taken.insert(port) && TcpListener::bind((Ipv4Addr::LOCALHOST, port)).is_ok())
        .expect("finding a free port")
}
