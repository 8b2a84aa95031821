//! The routes of the TLS port, and where each review runs.
//!
//! A review starts in the quickest [`Tier`] that it fits, and starts over in the next if it outgrows that one's
//! allowance. One that needs the API server waits as a task, holding no thread, and then starts over too.

use std::cell::Cell;
use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::Router;
use axum::extract::Request;
use axum::response::{IntoResponse, Response};
use axum::routing::post;
use bytes::Bytes;
use tokio::runtime::Handle;
use tokio::time::timeout_at;

use super::body::{BodyReader, Buffered};
use super::decide::{Allowance, Decider, RetryReason, ReviewResponse, Task};
use super::json_response;
use super::limits::{Budget, Limits, time_allowed};
use super::logging::Throttle;
use super::metrics::{RouteMetrics, Verdict};
use super::pool::Pool;
use super::refusal::Refusal;
use super::tally::route_name;
use super::tenant::tenant_of;
use super::weight::parsed_size;
use crate::cluster::{Question, Replies};
use crate::document::value::Arena;
use crate::registration::webhooks::Route;

/// The longest that one review may keep its thread's other connections waiting.
const INLINE_TIME: Duration = Duration::from_millis(5);
const INLINE_MEMORY: usize = 4 << 20;
const SHORT_TIME: Duration = Duration::from_millis(100);
const SHORT_MEMORY: usize = 16 << 20;
const SHORT_BODY_BYTES: usize = 4 << 20;
/// The longest that an answer is held back for shadow bindings, or for a workload's warning.
const OPTIONAL_TIME: Duration = Duration::from_millis(500);
/// A thread keeps an arena up to this size for its next review.
const KEPT_ARENA_BYTES: usize = 1 << 20;

thread_local! {
    static ARENA: Cell<Arena> = Cell::default();
}

/// Where a review runs.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Tier {
    /// On its connection's own thread.
    Inline,
    /// In a pool with short turns, so that one which is merely sizeable, or was descheduled, waits for no expensive one.
    Short,
    /// In a pool where it may take all of its time and memory.
    Expensive,
}

/// Admission and authorization have one each, so that a flood of one kind leaves room for the other.
struct Intake {
    bodies: BodyReader,
    short: Arc<Pool>,
}

pub struct Webhooks {
    decider: Decider,
    expensive: Arc<Pool>,
    review_memory: usize,
    large_bodies: Arc<Budget>,
    admission: Intake,
    authorization: Intake,
    refusal_log: Throttle,
}

/// What one route needs, behind a single reference count.
struct RouteHandler {
    webhooks: Arc<Webhooks>,
    task: Task,
    metrics: RouteMetrics,
}

impl Webhooks {
    pub fn new(decider: Decider, runtime: &Handle, limits: &Limits) -> Arc<Self> {
        let large_bodies = Budget::new(limits.buffered_bytes);
        let turns = limits.expensive_reviews;
        let pool = |turns_per_tenant| Pool::new(runtime.clone(), turns, turns_per_tenant);
        let intake = || Intake { bodies: BodyReader::new(limits, Arc::clone(&large_bodies)), short: pool(turns) };
        Arc::new(Self {
            decider,
            // A turn here can last as long as another tenant's review may wait, so no tenant gets them all.
            expensive: pool((turns - 1).max(1)),
            review_memory: limits.review_memory,
            admission: intake(),
            authorization: intake(),
            large_bodies,
            refusal_log: Throttle::default(),
        })
    }

    pub fn router(self: &Arc<Self>) -> Router {
        let admission = Route::all().map(|route| (route.path(), route_name(route.phase), Task::Admit(route)));
        let routes = admission.chain([("/authorize".to_owned(), "authorize", Task::Authorize)]);
        let router = routes.fold(Router::new(), |router, (path, name, task)| {
            let endpoint =
                Arc::new(RouteHandler { webhooks: Arc::clone(self), task, metrics: self.decider.metrics.route(name) });
            router.route(&path, post(move |request: Request| endpoint.serve(request)))
        });
        // This turns the handlers into services now, and not once for each request.
        router.with_state(())
    }

    pub fn buffered_bytes(&self) -> usize {
        self.large_bodies.used()
            + self.admission.bodies.small_bytes_held()
            + self.authorization.bodies.small_bytes_held()
    }

    pub fn queued_reviews(&self) -> usize {
        self.expensive.waiting() + self.admission.short.waiting() + self.authorization.short.waiting()
    }

    pub fn cached_param_bytes(&self) -> usize {
        self.decider.cache.as_ref().map_or(0, |cache| cache.cached_param_bytes())
    }

    fn intake(&self, task: Task) -> &Intake {
        if matches!(task, Task::Authorize) { &self.authorization } else { &self.admission }
    }

    async fn answer(
        self: &Arc<Self>,
        task: Task,
        request: Request,
        started: Instant,
    ) -> Result<(Bytes, Verdict), Refusal> {
        let (deadline, bodies) = (started + time_allowed(request.uri().query()), &self.intake(task).bodies);
        let body = bodies.read(request.into_body(), started, deadline).await?;
        let first =
            if body.is_small() { self.inline(task, &body, &Replies::default()) } else { Err(RetryReason::OutOfMemory) };
        let (retry_reason, mut answer) = match first {
            Ok(mut answer) => (answer.take_unfinished(), Ok(answer)),
            Err(retry_reason) => (Some(retry_reason), Err(Refusal::Timeout)),
        };
        if let Some(retry_reason) = retry_reason {
            // Boxed, so that the common case does not carry this future's size.
            let retried =
                Box::pin(timeout_at(deadline.into(), self.retry(task, body, retry_reason, deadline, &mut answer)));
            if let Ok(Err(refusal)) = retried.await {
                answer = answer.map_err(|_| refusal);
            }
        }
        let answer = answer?;
        answer.account.iter().for_each(|account| self.decider.settle(account));
        Ok((bodies.hold_answer(answer.body)?, answer.verdict))
    }

    fn inline(&self, task: Task, body: &Buffered, replies: &Replies) -> Result<ReviewResponse, RetryReason> {
        let (mut arena, now) = (ARENA.take(), Instant::now());
        let allowance = Allowance { now, deadline: now + INLINE_TIME, memory: INLINE_MEMORY.min(self.review_memory) };
        let attempt = self.decider.attempt(task, &arena, &body.bytes, allowance, replies);
        if arena.allocated_bytes() <= KEPT_ARENA_BYTES {
            arena.reset();
            ARENA.set(arena);
        }
        attempt
    }

    /// Deals with each reason to retry in turn, until there is a whole answer or a refusal.
    ///
    /// `answer` keeps the latest. Once there is one, only optional work remains, which gets little time and no expensive turn.
    async fn retry(
        self: &Arc<Self>,
        task: Task,
        mut body: Buffered,
        mut retry_reason: RetryReason,
        mut deadline: Instant,
        answer: &mut Result<ReviewResponse, Refusal>,
    ) -> Result<(), Refusal> {
        let (intake, mut replies, mut tier) = (self.intake(task), Replies::default(), Tier::Inline);
        let tenant = tenant_of(&body.bytes).unwrap_or_default();
        intake.bodies.hold(&mut body, &tenant)?;
        let mut is_optional = false;
        loop {
            if answer.is_ok() && !std::mem::replace(&mut is_optional, true) {
                let now = Instant::now();
                deadline = now + OPTIONAL_TIME.min(deadline.saturating_duration_since(now) / 2);
            }
            tier = match (retry_reason, tier) {
                (RetryReason::Refused(refusal), _) => return Err(refusal),
                (RetryReason::OutOfTime, Tier::Expensive) => return Err(Refusal::Timeout),
                (RetryReason::OutOfMemory, Tier::Expensive) => return Err(Refusal::TooComplex(self.review_memory)),
                (RetryReason::Needs(question), tier) => {
                    self.look_up(*question, &mut replies, deadline).await.map(|()| tier)?
                }
                (_, Tier::Inline) if body.bytes.len() <= SHORT_BODY_BYTES => Tier::Short,
                _ => Tier::Expensive,
            };
            if is_optional && (tier == Tier::Expensive || Instant::now() >= deadline) {
                return Ok(());
            }
            let attempt;
            if tier == Tier::Inline {
                attempt = self.inline(task, &body, &replies);
            } else {
                let (this, pool) =
                    (Arc::clone(self), if tier == Tier::Short { &intake.short } else { &self.expensive });
                let job = move || (this.in_pool(tier, task, &body, &replies, deadline), body, replies);
                (attempt, body, replies) =
                    timeout_at(deadline.into(), pool.run(&tenant, job)).await.map_err(|_| Refusal::Timeout)??;
            }
            match attempt {
                Ok(mut newer) => {
                    let unfinished = newer.take_unfinished();
                    *answer = Ok(newer);
                    let Some(next) = unfinished else { return Ok(()) };
                    retry_reason = next;
                }
                Err(next) => retry_reason = next,
            }
        }
    }

    /// A lookup that fails is no refusal: it is kept in `replies`, for the failure policy to judge.
    async fn look_up(&self, question: Question, replies: &mut Replies, deadline: Instant) -> Result<(), Refusal> {
        let (cache, kind) = (self.decider.cache.as_ref().ok_or(Refusal::Internal)?, question.label());
        // A quarter of the time is kept for judging a failure, and for other policies' lookups.
        let spare = deadline.saturating_duration_since(Instant::now()) / 4;
        let asked = cache.ask(question, replies, (deadline - spare).into()).await;
        let result = if asked.is_ok() { "success" } else { "failure" };
        self.decider.metrics.lookups.with_label_values(&[kind, result]).inc();
        if let Err(error) = asked
            && self.refusal_log.allows()
        {
            tracing::warn!(kind, "a lookup failed: {error}");
        }
        Ok(())
    }

    fn in_pool(
        &self,
        tier: Tier,
        task: Task,
        body: &Buffered,
        replies: &Replies,
        deadline: Instant,
    ) -> Result<ReviewResponse, RetryReason> {
        let (now, memory) = (Instant::now(), self.review_memory);
        let allowance = match tier {
            Tier::Expensive => Allowance { now, deadline, memory },
            _ => Allowance { now, deadline: deadline.min(now + SHORT_TIME), memory: memory.min(SHORT_MEMORY) },
        };
        if parsed_size(&body.bytes) > allowance.memory {
            return Err(RetryReason::OutOfMemory);
        }
        self.decider.attempt(task, &Arena::new(), &body.bytes, allowance, replies)
    }
}

impl RouteHandler {
    async fn serve(self: Arc<Self>, request: Request) -> Response {
        let started = Instant::now();
        let answered = self.webhooks.answer(self.task, request, started).await;
        self.metrics.record(answered.as_ref().ok().map(|(_, verdict)| *verdict), started.elapsed());
        match answered {
            Ok((body, _)) => json_response(body),
            Err(refusal) => {
                let (route, reason) = (self.metrics.name, refusal.label());
                self.webhooks.decider.metrics.request_errors.with_label_values(&[route, reason]).inc();
                if self.webhooks.refusal_log.allows() {
                    tracing::warn!(route, reason, "refused a request: {refusal}");
                }
                refusal.into_response()
            }
        }
    }
}
