//! What a server has used, by Linux's account.

use std::time::Duration;

use crate::control_plane::Server;

/// The time of its living threads. Unlike the time that passes, this depends little on what else the machine does.
pub fn cpu_time(server: &Server) -> Duration {
    let threads = std::fs::read_dir(format!("/proc/{}/task", server.process.id())).unwrap();
    let statistics = threads.filter_map(|thread| std::fs::read_to_string(thread.ok()?.path().join("schedstat")).ok());
    Duration::from_nanos(statistics.map(|line| line.split(' ').next().unwrap().parse::<u64>().unwrap()).sum())
}

/// The most resident memory so far.
pub fn peak_bytes(server: &Server) -> usize {
    let status = std::fs::read_to_string(format!("/proc/{}/status", server.process.id())).unwrap();
    status.split_once("VmHWM:").unwrap().1.split_whitespace().next().unwrap().parse::<usize>().unwrap() << 10
}

pub fn descriptors(server: &Server) -> usize {
    std::fs::read_dir(format!("/proc/{}/fd", server.process.id())).unwrap().count()
}
