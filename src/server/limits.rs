//! The bounds on time and memory that one client, or all of them together, can take.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

/// Reviews up to this size are tried on the connection's own thread, and are buffered apart from larger ones.
pub const SMALL_REVIEW_BYTES: usize = 64 << 10;

/// What the API server assumes when a webhook states no timeout, and the most that it allows.
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(10);
const LONGEST_TIMEOUT: Duration = Duration::from_secs(30);

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub body_bytes: usize,
    pub buffered_bytes: usize,
    pub review_memory: usize,
    pub expensive_reviews: usize,
    pub connections: usize,
    pub read_timeout: Duration,
}

/// How long a review may take. It is a little less than the query's `timeout`, so that the caller still hears why.
pub fn time_allowed(query: Option<&str>) -> Duration {
    let stated = query.and_then(|query| query.split('&').find_map(|pair| pair.strip_prefix("timeout=")));
    let timeout = stated.and_then(parse_timeout).unwrap_or(DEFAULT_TIMEOUT).min(LONGEST_TIMEOUT);
    timeout - timeout / 10
}

fn parse_timeout(text: &str) -> Option<Duration> {
    // The API server sends whole seconds; the general parser is for everyone else.
    let seconds = text.strip_suffix('s').and_then(|digits| digits.parse().ok()).map(Duration::from_secs);
    let general = || Duration::try_from(text.parse::<jiff::SignedDuration>().ok()?).ok();
    seconds.or_else(general).filter(|timeout| !timeout.is_zero())
}

/// A fixed amount of something, lent out without waiting.
#[derive(Debug)]
pub struct Budget {
    capacity: usize,
    used: AtomicUsize,
}

impl Budget {
    pub fn new(capacity: usize) -> Arc<Self> {
        Arc::new(Self { capacity, used: AtomicUsize::new(0) })
    }

    pub fn used(&self) -> usize {
        self.used.load(Ordering::Relaxed)
    }

    pub fn reserve(self: &Arc<Self>, amount: usize) -> Option<Reservation> {
        let take = |used: usize| used.checked_add(amount).filter(|total| *total <= self.capacity);
        self.used.fetch_update(Ordering::Relaxed, Ordering::Relaxed, take).ok()?;
        Some(Reservation { budget: Arc::clone(self), amount })
    }
}

/// A share of a [`Budget`], returned when dropped.
#[derive(Debug)]
pub struct Reservation {
    budget: Arc<Budget>,
    amount: usize,
}

impl Drop for Reservation {
    fn drop(&mut self) {
        self.budget.used.fetch_sub(self.amount, Ordering::Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_timeout_is_read_capped_and_shortened() {
        let cases = [
            (Some("timeout=2s"), 1800),
            (Some("x=1&timeout=500ms"), 450),
            (Some("timeout=1m0s"), 27_000),
            (Some("timeout=1.5s"), 1350),
            (Some("timeout=18446744073709551615s"), 27_000),
            (Some("timeout=0s"), 9000),
            (Some("timeout=-3s"), 9000),
            (Some("timeout=soon"), 9000),
            (None, 9000),
        ];
        for (query, milliseconds) in cases {
            assert_eq!(time_allowed(query), Duration::from_millis(milliseconds), "{query:?}");
        }
    }

    #[test]
    fn a_budget_lends_no_more_than_it_has() {
        let budget = Budget::new(10);
        let held = budget.reserve(7).unwrap();
        assert!(budget.reserve(4).is_none());
        assert!(budget.reserve(usize::MAX).is_none());
        drop(held);
        assert!(budget.reserve(10).is_some());
        assert_eq!(budget.used(), 0);
    }
}
