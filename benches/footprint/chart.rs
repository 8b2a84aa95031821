//! The limits in the Helm chart's values, and a server that has them.

use crate::control_plane::{Serve, Volume};

/// A number in the chart's values, which follows `key`.
fn number(key: &str) -> usize {
    let (_, rest) = include_str!("../../deploy/chart/values.yaml").split_once(key).unwrap();
    rest.split(|c: char| !c.is_ascii_digit()).next().unwrap().parse().unwrap()
}

pub fn memory_limit() -> usize {
    number("limits: {memory: ") << 20
}

pub fn body_bytes() -> usize {
    number("maxBodyBytes: ") << 20
}

pub fn buffered_bytes() -> usize {
    number("maxBufferedBytes: ") << 20
}

pub fn review_memory() -> usize {
    number("maxReviewMemory: ") << 20
}

/// With as many workers as a large node would give it.
pub fn serve(policies: &Volume) -> Serve {
    Serve::policies(policies.path()).args([
        format!("--max-body-bytes={}", body_bytes()),
        format!("--max-buffered-bytes={}", buffered_bytes()),
        format!("--max-review-memory={}", review_memory()),
        format!("--max-expensive-reviews={}", number("maxExpensiveReviews: ")),
        format!("--max-cached-param-bytes={}Mi", number("maxCachedParamBytes: ")),
        "--workers=4".to_owned(),
    ])
}
