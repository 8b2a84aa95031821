//! Time limits and retries for calls to the API server.
//!
//! What is tried again follows `staging/src/k8s.io/client-go/rest/with_retry.go` in Kubernetes v1.34.

use std::io::{self, ErrorKind};
use std::time::Duration;

use backon::{BackoffBuilder, ExponentialBackoff, ExponentialBuilder};
use http::header::RETRY_AFTER;
use http::{Response, StatusCode};
use http_body_util::{BodyExt, Limited};
use hyper::body::Incoming;
use kube::core::response::{Status, StatusDetails};
use tokio::time::{Instant, sleep, timeout_at};
use tower::BoxError;

use super::{Error, causes};

/// The limit on one call. A review's own deadline may cut it shorter.
pub const CALL_TIMEOUT: Duration = Duration::from_secs(30);
/// The limit on a call together with its retries.
const RETRY_TIMEOUT: Duration = Duration::from_secs(120);
const MOST_RETRIES: usize = 10;
const STATUS_BYTES: usize = 64 << 10;

/// Waits for one call to the API server.
pub async fn call<T>(request: impl Future<Output = kube::Result<T>>) -> Result<T, Error> {
    Ok(tokio::time::timeout(CALL_TIMEOUT, request).await.map_err(|_| Error::timed_out())??)
}

/// Like [`call`], but it tries again, up to ten times, while the API server is busy or drops the connection. The
/// request must be safe to repeat.
pub async fn retry<T, F: Future<Output = kube::Result<T>>>(request: impl FnMut() -> F) -> Result<T, Error> {
    retry_until(Instant::now() + RETRY_TIMEOUT, request).await
}

/// If the pause that the API server asks for would pass the deadline, this gives up at once.
pub async fn retry_until<T, F: Future<Output = kube::Result<T>>>(
    deadline: Instant,
    mut request: impl FnMut() -> F,
) -> Result<T, Error> {
    let mut pauses = backoff(Duration::from_millis(50), Duration::from_secs(1)).take(MOST_RETRIES);
    loop {
        let limit = deadline.min(Instant::now() + CALL_TIMEOUT);
        let error = match timeout_at(limit, request()).await.map_err(|_| Error::timed_out())? {
            Ok(reply) => return Ok(reply),
            Err(error) => error,
        };
        match least_pause(&error).zip(pauses.next()).map(|(least, own)| least.max(own)) {
            Some(pause) if Instant::now() + pause < deadline => sleep(pause).await,
            _ => return Err(error.into()),
        }
    }
}

/// Endless pauses that double from `first` to `longest`. Each is stretched at random, to at most twice that, so that
/// replicas do not come back together.
pub fn backoff(first: Duration, longest: Duration) -> ExponentialBackoff {
    ExponentialBuilder::new().with_min_delay(first).with_max_delay(longest).with_jitter().without_max_times().build()
}

/// `None` if trying again would not help.
fn least_pause(error: &kube::Error) -> Option<Duration> {
    let kube::Error::Api(status) = error else { return causes(error).any(is_dropped).then_some(Duration::ZERO) };
    let seconds = status.details.as_ref().map_or(0, |details| details.retry_after_seconds);
    (status.code == 429 || (status.code >= 500 && seconds > 0)).then(|| Duration::from_secs(seconds.into()))
}

fn is_dropped(error: &(dyn std::error::Error + 'static)) -> bool {
    let kind = error.downcast_ref::<io::Error>().map(io::Error::kind);
    matches!(kind, Some(ErrorKind::ConnectionReset | ErrorKind::BrokenPipe | ErrorKind::UnexpectedEof))
        || error.downcast_ref::<hyper::Error>().is_some_and(hyper::Error::is_incomplete_message)
}

/// Copies `Retry-After` into the error's Status, since kube keeps no headers. A 429 from API Priority and Fairness has
/// only the header.
pub async fn with_retry_after(response: Response<Incoming>) -> Result<Response<Incoming>, BoxError> {
    let code = response.status();
    let seconds = response.headers().get(RETRY_AFTER).and_then(|text| text.to_str().ok()?.parse().ok());
    if seconds.is_none() || !(code == StatusCode::TOO_MANY_REQUESTS || code.is_server_error()) {
        return Ok(response);
    }
    let body = Limited::new(response.into_body(), STATUS_BYTES).collect().await?.to_bytes();
    Err(refusal(code, &body, seconds).into())
}

/// The error for a response whose body is a Status, or else plain text.
pub fn refusal(code: StatusCode, body: &[u8], retry_after: Option<u32>) -> kube::Error {
    let plain = |_| Status::failure(String::from_utf8_lossy(body).trim(), "");
    let mut status = Status { code: code.as_u16(), ..serde_json::from_slice(body).unwrap_or_else(plain) };
    if let Some(retry_after_seconds) = retry_after {
        let [name, group, kind, uid] = Default::default();
        status.details = Some(StatusDetails { name, group, kind, uid, causes: Vec::new(), retry_after_seconds });
    }
    kube::Error::Api(status.boxed())
}
