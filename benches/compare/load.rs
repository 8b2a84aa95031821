//! Bounded load on a loopback server, from h2load, and what it cost that server.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use crate::control_plane::run;

const SECONDS: f64 = 2.0;

pub struct Load<'a> {
    pub url: String,
    pub body: &'a Path,
    pub connections: usize,
    pub token: Option<&'a str>,
    /// What every answer must be.
    pub status: u16,
}

#[derive(Clone, Copy)]
pub struct Figures {
    /// The server's CPU time per request.
    pub cpu_us: f64,
    pub median_us: f64,
    pub peak_mib: f64,
}

impl Load<'_> {
    /// Warms up for a second, which also tells how many requests will fill the timed run.
    pub fn measure(&self, server: u32) -> Figures {
        let count = (self.send("-D1").len() as f64 * SECONDS).max(50.0) as usize;
        let before = cpu_seconds(server);
        let latencies = self.send(&format!("-n{count}"));
        let cpu_us = (cpu_seconds(server) - before) * 1e6 / latencies.len() as f64;
        Figures { cpu_us, median_us: latencies[latencies.len() / 2], peak_mib: peak_mib(server).unwrap_or_default() }
    }

    /// The sorted latencies, in microseconds, over HTTP/1.1 keep-alive connections.
    fn send(&self, amount: &str) -> Vec<f64> {
        let log = tempfile::NamedTempFile::new().expect("creating a scratch file");
        let mut h2load = Command::new("h2load");
        h2load.args(["--h1", amount, &format!("-c{}", self.connections), "-HContent-Type: application/json"]);
        h2load.args(self.token.map(|token| format!("-HAuthorization: Bearer {token}")));
        run(h2load.arg("-d").arg(self.body).arg("--log-file").arg(log.path()).arg(&self.url)).success();
        let rows = std::fs::read_to_string(log.path()).expect("reading h2load's log");
        let latency = |row: &str| {
            let cells: Vec<_> = row.split('\t').collect();
            assert_eq!(cells[1], self.status.to_string(), "the status from {}", self.url);
            cells[2].parse::<f64>().expect("a latency")
        };
        let mut latencies: Vec<_> = rows.lines().map(latency).collect();
        assert!(!latencies.is_empty(), "{} did not answer", self.url);
        latencies.sort_by(f64::total_cmp);
        latencies
    }
}

/// Runs a program to its end, and gives the seconds that it took and its peak memory. Its status may be 0 or 1.
pub fn timed(command: &mut Command) -> (f64, f64) {
    let (start, mut child) =
        (Instant::now(), command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().expect("starting a program"));
    let process = child.id();
    let watcher = std::thread::spawn(move || {
        let samples =
            std::iter::from_fn(|| peak_mib(process)).inspect(|_| std::thread::sleep(Duration::from_millis(10)));
        samples.fold(0.0, f64::max)
    });
    assert!(matches!(child.wait().expect("waiting for a program").code(), Some(0 | 1)), "{command:?} failed");
    (start.elapsed().as_secs_f64(), watcher.join().expect("watching its memory"))
}

/// User and system time, which Linux reports in hundredths of a second.
fn cpu_seconds(process: u32) -> f64 {
    let stat = std::fs::read_to_string(format!("/proc/{process}/stat")).expect("the server runs");
    let fields = stat.rsplit(')').next().unwrap_or_default().split_whitespace();
    fields.skip(11).take(2).map(|ticks| ticks.parse::<f64>().expect("a number of ticks")).sum::<f64>() / 100.0
}

/// The most resident memory so far; `None` once the process has ended.
pub fn peak_mib(process: u32) -> Option<f64> {
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    Some(status.split_once("VmHWM:")?.1.split_whitespace().next()?.parse::<f64>().ok()? / 1024.0)
}
