//! The bounds on time and memory that one client, or all of them together, can take.

use std::collections::HashMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::tenant::Tenant;

/// Reviews up to this size are tried on the connection's own thread, and are buffered apart from larger ones.
pub const SMALL_REVIEW_BYTES: usize = 64 << 10;

/// What the API server assumes when a webhook states no timeout, and the most that it allows.
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(10);
pub const LONGEST_TIMEOUT: Duration = Duration::from_secs(30);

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
    /// How much of that is known to be each tenant's.
    shares: Mutex<HashMap<Tenant, usize>>,
}

impl Budget {
    pub fn new(capacity: usize) -> Arc<Self> {
        Arc::new(Self { capacity, used: AtomicUsize::new(0), shares: Mutex::default() })
    }

    pub fn used(&self) -> usize {
        self.used.load(Ordering::Relaxed)
    }

    pub fn reserve(self: &Arc<Self>, amount: usize) -> Option<Reservation> {
        let take = |used: usize| used.checked_add(amount).filter(|total| *total <= self.capacity);
        self.used.fetch_update(Ordering::Relaxed, Ordering::Relaxed, take).ok()?;
        Some(Reservation { budget: Arc::clone(self), amount, tenant: None })
    }

    fn shares(&self) -> MutexGuard<'_, HashMap<Tenant, usize>> {
        self.shares.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A share of a [`Budget`], returned when dropped.
#[derive(Debug)]
pub struct Reservation {
    budget: Arc<Budget>,
    amount: usize,
    tenant: Option<Tenant>,
}

impl Reservation {
    /// Counts it as a tenant's, or says that it cannot. Beyond its first reservation, a tenant may hold only as much
    /// as it leaves free, so there is room for others however many flood.
    pub fn assign_to(&mut self, tenant: &Tenant) -> bool {
        if self.tenant.is_none() {
            let mut shares = self.budget.shares();
            let held = shares.entry(Arc::clone(tenant)).or_default();
            if *held > 0 && *held + self.amount > self.budget.capacity - self.budget.used() {
                return false;
            }
            *held += self.amount;
            self.tenant = Some(Arc::clone(tenant));
        }
        true
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        self.budget.used.fetch_sub(self.amount, Ordering::Relaxed);
        if let Some(tenant) = &self.tenant {
            let mut shares = self.budget.shares();
            match shares.get_mut(tenant) {
                Some(held) if *held > self.amount => *held -= self.amount,
                _ => drop(shares.remove(tenant)),
            }
        }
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

    #[test]
    fn each_tenant_leaves_room_for_the_next() {
        let budget = Budget::new(16);
        let flood = |tenant: &str| {
            let assigned = |mut it: Reservation| it.assign_to(&tenant.into()).then_some(it);
            std::iter::from_fn(|| budget.reserve(1).and_then(assigned)).collect::<Vec<_>>()
        };
        assert_eq!(["a", "b", "c"].map(flood).map(|held| held.len()), [8, 4, 2]);
        assert!(budget.shares().is_empty());
    }
}
