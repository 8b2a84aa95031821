//! Waiting for what a cluster does in its own time.

use std::fmt::Debug;
use std::time::{Duration, Instant};

/// The limit on every wait: long, because only a failing test reaches it.
pub const PATIENCE: Duration = Duration::from_secs(180);

/// Repeats `attempt` until it succeeds. Past the limit, it panics with the last error.
#[track_caller]
pub fn eventually<T, E: Debug>(what: &str, mut attempt: impl FnMut() -> Result<T, E>) -> T {
    let started = Instant::now();
    loop {
        match attempt() {
            Ok(value) => return value,
            Err(error) if started.elapsed() > PATIENCE => panic!("gave up waiting until {what}: {error:?}"),
            Err(_) => std::thread::sleep((started.elapsed() / 10).clamp(SHORTEST_PAUSE, LONGEST_PAUSE)),
        }
    }
}

const SHORTEST_PAUSE: Duration = Duration::from_millis(10);
const LONGEST_PAUSE: Duration = Duration::from_millis(250);
