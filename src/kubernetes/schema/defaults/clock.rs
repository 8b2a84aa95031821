//! The time that a default takes, as a device taint's `timeAdded` does.

use std::sync::atomic::{AtomicBool, Ordering};

use crate::document::value::{Arena, Value};

/// Stands for the present offline, so that results repeat.
pub const NOW: &str = "2025-01-01T00:00:00Z";

static IS_REAL: AtomicBool = AtomicBool::new(false);

/// A webhook calls this once, since what it defaults is stored.
pub fn use_real_time() {
    IS_REAL.store(true, Ordering::Relaxed);
}

pub(super) fn now(arena: &Arena) -> Value<'_> {
    if IS_REAL.load(Ordering::Relaxed) { super::time(arena, jiff::Timestamp::now()) } else { NOW.into() }
}
