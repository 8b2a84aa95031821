//! JSON logs on standard error, and a guard that keeps a flood of errors from flooding them.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Instant;

use tracing::level_filters::LevelFilter;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::layer::SubscriberExt;
use tracing_subscriber::util::SubscriberInitExt;

/// Only celadon's own events are logged, since a library's may quote an object or a token.
pub fn start(level: LevelFilter) {
    let format = tracing_subscriber::fmt::layer().json().flatten_event(true).with_target(false);
    let format = format.with_current_span(false).with_span_list(false).log_internal_errors(false);
    let ours = Targets::new().with_target(env!("CARGO_CRATE_NAME"), level);
    // A program that embeds celadon may have a subscriber already, which then gets the events.
    let _ = tracing_subscriber::registry().with(format.with_writer(std::io::stderr)).with(ours).try_init();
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
