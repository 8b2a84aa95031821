//! Reading a request's body within the limits on its size, its pace and the bytes held for all requests.

use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::body::{Body, HttpBody};
use bytes::Bytes;
use http_body_util::BodyExt;
use tokio::time::{timeout, timeout_at};

use super::limits::{Budget, Limits, Reservation, SMALL_REVIEW_BYTES};
use super::refusal::Refusal;
use super::tenant::{Tenant, tenant_of};

/// Room for 2,000 typical reviews.
const SMALL_REVIEWS_BYTES: usize = 16 << 20;

/// Reads the bodies of one kind of review. Small bodies have a budget of their own, which no flood of large ones,
/// or of another kind, can take.
#[derive(Debug)]
pub struct BodyReader {
    small: Arc<Budget>,
    large: Arc<Budget>,
    max_bytes: usize,
    read_timeout: Duration,
}

/// A whole body.
#[derive(Debug)]
pub struct Buffered {
    pub bytes: Bytes,
    /// Absent for a body that came in one piece, since most of those are answered before another is read.
    reservation: Option<Reservation>,
}

impl Buffered {
    pub fn is_small(&self) -> bool {
        self.bytes.len() <= SMALL_REVIEW_BYTES
    }
}

/// An answer that counts against the budget until the client has taken it.
struct HeldAnswer {
    bytes: Vec<u8>,
    _reservation: Reservation,
}

impl AsRef<[u8]> for HeldAnswer {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}

impl BodyReader {
    pub fn new(limits: &Limits, large: Arc<Budget>) -> Self {
        let small = Budget::new(SMALL_REVIEWS_BYTES);
        Self { small, large, max_bytes: limits.body_bytes, read_timeout: limits.read_timeout }
    }

    pub fn small_bytes_held(&self) -> usize {
        self.small.used()
    }

    pub async fn read(&self, mut body: Body, started: Instant, deadline: Instant) -> Result<Buffered, Refusal> {
        let deadline = started.checked_add(self.read_timeout).map_or(deadline, |limit| limit.min(deadline));
        let read = timeout_at(deadline.into(), self.collect(&mut body)).await.map_err(|_| Refusal::SlowClient)?;
        if read.is_err() {
            // Closing with data unread resets the connection, and the client would never see the refusal.
            tokio::spawn(timeout(self.read_timeout, async move { while let Some(Ok(_)) = body.frame().await {} }));
        }
        read
    }

    /// Accounts for a body that has to wait.
    pub fn hold(&self, body: &mut Buffered, tenant: &Tenant) -> Result<(), Refusal> {
        let reservation = body.reservation.take().map_or_else(|| self.reserve(body.bytes.len()), Ok)?;
        body.reservation = Some(assigned(reservation, Some(tenant))?);
        Ok(())
    }

    /// Accounts for an answer too large for the socket's buffer, which a client could leave unread.
    pub fn hold_answer(&self, mut bytes: Vec<u8>) -> Result<Bytes, Refusal> {
        if bytes.len() <= SMALL_REVIEW_BYTES {
            return Ok(bytes.into());
        }
        bytes.shrink_to_fit();
        let reservation = self.reserve(bytes.len())?;
        Ok(Bytes::from_owner(HeldAnswer { bytes, _reservation: reservation }))
    }

    fn reserve(&self, bytes: usize) -> Result<Reservation, Refusal> {
        let budget = if bytes <= SMALL_REVIEW_BYTES { &self.small } else { &self.large };
        budget.reserve(bytes).ok_or(Refusal::BuffersFull)
    }

    async fn collect(&self, body: &mut Body) -> Result<Buffered, Refusal> {
        let declared = body.size_hint().exact().map(|length| usize::try_from(length).unwrap_or(usize::MAX));
        if declared.is_some_and(|length| length > self.max_bytes) {
            return Err(Refusal::TooLarge(self.max_bytes));
        }
        let mut buffer = Vec::new();
        let mut reservation = None;
        while let Some(frame) = body.frame().await {
            let frame = frame.map_err(|error| Refusal::Malformed(error.to_string()))?;
            let Ok(piece) = frame.into_data() else { continue };
            let needed = buffer.len().saturating_add(piece.len());
            if needed > self.max_bytes {
                return Err(Refusal::TooLarge(self.max_bytes));
            }
            if buffer.is_empty() && declared == Some(piece.len()) && body.is_end_stream() {
                return Ok(Buffered { bytes: piece, reservation: None });
            }
            if needed > buffer.capacity() {
                let capacity = declared.unwrap_or(needed.saturating_mul(2)).clamp(needed, self.max_bytes);
                drop(reservation.take());
                // A large body may be long in coming, so it counts against its tenant from its first piece.
                let tenant = (capacity > SMALL_REVIEW_BYTES && buffer.is_empty()).then(|| tenant_of(&piece)).flatten();
                reservation = Some(assigned(self.reserve(capacity)?, tenant.as_ref())?);
                buffer.try_reserve_exact(capacity - buffer.len()).map_err(|_| Refusal::BuffersFull)?;
            }
            buffer.extend_from_slice(&piece);
        }
        Ok(Buffered { bytes: buffer.into(), reservation })
    }
}

fn assigned(mut reservation: Reservation, tenant: Option<&Tenant>) -> Result<Reservation, Refusal> {
    tenant.is_none_or(|tenant| reservation.assign_to(tenant)).then_some(reservation).ok_or(Refusal::BuffersFull)
}
