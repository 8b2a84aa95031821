//! JSON logs on standard error, and guards that keep them from being flooded and from holding up a review.

use std::fmt::Display;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use tracing::level_filters::LevelFilter;
use tracing_appender::non_blocking::{ErrorCounter, NonBlocking, NonBlockingBuilder, WorkerGuard};
use tracing_subscriber::filter::Targets;
use tracing_subscriber::layer::SubscriberExt;
use tracing_subscriber::util::SubscriberInitExt;

use super::threads;

/// While nobody reads the log, this many lines wait, and the rest are dropped.
const WAITING_LINES: usize = 2048;
const FLUSH_TIMEOUT: Duration = Duration::from_secs(2);
const ITEMS_SHOWN: usize = 5;

/// The thread that writes the log.
pub struct Log {
    pub dropped: ErrorCounter,
    pub queue: NonBlocking,
    writer: WorkerGuard,
}

impl Log {
    /// Only celadon's own events are logged, since a library's may quote an object or a token.
    pub fn start(level: LevelFilter) -> Self {
        let queue = NonBlockingBuilder::default().lossy(true).buffered_lines_limit(WAITING_LINES);
        let (lines, writer) = queue.thread_name("celadon-log").finish(std::io::stderr());
        let dropped = lines.error_counter();
        let format = tracing_subscriber::fmt::layer().json().flatten_event(true).with_target(false);
        let format = format.with_current_span(false).with_span_list(false).log_internal_errors(false);
        let ours = Targets::new().with_target(env!("CARGO_CRATE_NAME"), level);
        // A program that embeds celadon may have a subscriber already, which then gets the events.
        let _ = tracing_subscriber::registry().with(format.with_writer(lines.clone())).with(ours).try_init();
        Self { dropped, queue: lines, writer }
    }

    /// Writes what is waiting. A stuck writer complains on standard output, which may be stuck too, so this gives up.
    pub fn finish(self) {
        let (finished, wait) = std::sync::mpsc::channel::<()>();
        if threads::spawn("celadon-flush", move || drop((self.writer, finished))).is_ok() {
            let _ = wait.recv_timeout(FLUSH_TIMEOUT);
        }
    }
}

/// The first few items, and how many more there are.
pub fn listed(mut items: impl Iterator<Item: Display>) -> String {
    let shown: Vec<_> = items.by_ref().take(ITEMS_SHOWN).map(|item| item.to_string()).collect();
    match items.count() {
        0 => shown.join("; "),
        more => format!("{}; and {more} more", shown.join("; ")),
    }
}

/// Lets one event through each second.
#[derive(Debug)]
pub struct Throttle {
    since: Instant,
    next_second: AtomicU64,
}

impl Default for Throttle {
    fn default() -> Self {
        Self { since: Instant::now(), next_second: AtomicU64::new(0) }
    }
}

impl Throttle {
    pub fn allows(&self) -> bool {
        let second = self.since.elapsed().as_secs();
        self.next_second.fetch_max(second + 1, Ordering::Relaxed) <= second
    }
}
