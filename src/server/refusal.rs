//! Why a request got no decision, as an HTTP error that the API server passes on to its user.

use axum::response::{IntoResponse, Response};
use http::StatusCode;
use serde_json::json;

use super::json_response;

#[derive(Debug, thiserror::Error)]
pub enum Refusal {
    #[error("the review is malformed: {0}")]
    Malformed(String),
    #[error("the body is larger than {0} bytes (--max-body-bytes)")]
    TooLarge(usize),
    #[error("the review needs more than {0} bytes of memory (--max-review-memory)")]
    TooComplex(usize),
    #[error("the body did not arrive in time (--read-timeout)")]
    SlowClient,
    #[error("too many bytes are waiting for a decision (--max-buffered-bytes)")]
    BuffersFull,
    #[error("too many expensive reviews are waiting for their turn (--max-expensive-reviews)")]
    QueueFull,
    #[error("the review was not decided within the request's timeout")]
    Timeout,
    #[error("the review ended in an internal error")]
    Internal,
}

impl Refusal {
    /// The `reason` label in metrics and logs.
    pub fn label(&self) -> &'static str {
        match self {
            Self::Malformed(_) => "malformed",
            Self::TooLarge(_) => "too_large",
            Self::TooComplex(_) => "too_complex",
            Self::SlowClient => "slow_client",
            Self::BuffersFull => "buffers_full",
            Self::QueueFull => "queue_full",
            Self::Timeout => "timeout",
            Self::Internal => "internal",
        }
    }

    /// Overload is 503 because the API server does not retry that, and retries would add to the load.
    fn status(&self) -> (StatusCode, &'static str) {
        match self {
            Self::Malformed(_) => (StatusCode::BAD_REQUEST, "BadRequest"),
            Self::TooLarge(_) | Self::TooComplex(_) => (StatusCode::PAYLOAD_TOO_LARGE, "RequestEntityTooLarge"),
            Self::SlowClient => (StatusCode::REQUEST_TIMEOUT, "Timeout"),
            Self::BuffersFull | Self::QueueFull => (StatusCode::SERVICE_UNAVAILABLE, "ServiceUnavailable"),
            Self::Timeout => (StatusCode::GATEWAY_TIMEOUT, "Timeout"),
            Self::Internal => (StatusCode::INTERNAL_SERVER_ERROR, "InternalError"),
        }
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let (code, reason) = self.status();
        let status = json!({
            "apiVersion": "v1",
            "kind": "Status",
            "status": "Failure",
            "code": code.as_u16(),
            "reason": reason,
            "message": format!("celadon: {self}"),
        });
        (code, json_response(status.to_string().into())).into_response()
    }
}
