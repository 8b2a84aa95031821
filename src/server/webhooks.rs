//! The routes of the TLS port, and where each review runs.
//!
//! A small review is tried on its connection's own thread, within a tight allowance. Only one that proves expensive
//! moves to the pool. One that needs the API server waits as a task, holding no thread, and then starts over.

use std::cell::Cell;
use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::Router;
use axum::extract::Request;
use axum::response::{IntoResponse, Response};
use axum::routing::post;
use bytes::Bytes;
use tokio::time::timeout_at;

use super::body::{BodyReader, Buffered};
use super::decide::{Allowance, Answer, Decider, Setback, Task};
use super::json_response;
use super::limits::{Budget, Limits, time_allowed};
use super::logging::Throttle;
use super::metrics::{RouteMetrics, Verdict};
use super::refusal::Refusal;
use super::tally::route_name;
use super::threads::Pool;
use super::weight::parsed_size;
use crate::cluster::Answers;
use crate::registration::webhooks::Route;
use crate::value::Arena;

/// The longest that one review may keep its thread's other connections waiting.
const INLINE_TIME: Duration = Duration::from_millis(5);
const INLINE_MEMORY: usize = 4 << 20;
/// A thread keeps an arena up to this size for its next review.
const KEPT_ARENA_BYTES: usize = 1 << 20;

thread_local! {
    static ARENA: Cell<Arena> = Cell::default();
}

pub struct Webhooks {
    decider: Decider,
    pool: Pool,
    review_memory: usize,
    large_bodies: Arc<Budget>,
    admission_bodies: BodyReader,
    authorization_bodies: BodyReader,
    refusal_log: Throttle,
}

/// What one route needs, behind a single reference count.
struct Endpoint {
    webhooks: Arc<Webhooks>,
    task: Task,
    metrics: RouteMetrics,
}

impl Webhooks {
    pub fn new(decider: Decider, pool: Pool, limits: &Limits) -> Arc<Self> {
        let large_bodies = Budget::new(limits.buffered_bytes);
        Arc::new(Self {
            decider,
            pool,
            review_memory: limits.review_memory,
            admission_bodies: BodyReader::new(limits, Arc::clone(&large_bodies)),
            authorization_bodies: BodyReader::new(limits, Arc::clone(&large_bodies)),
            large_bodies,
            refusal_log: Throttle::default(),
        })
    }

    pub fn router(self: &Arc<Self>) -> Router {
        let admission = Route::all().map(|route| (route.path(), route_name(route.phase), Task::Admit(route)));
        let routes = admission.chain([("/authorize".to_owned(), "authorize", Task::Authorize)]);
        let router = routes.fold(Router::new(), |router, (path, name, task)| {
            let endpoint =
                Arc::new(Endpoint { webhooks: Arc::clone(self), task, metrics: self.decider.metrics.route(name) });
            router.route(&path, post(move |request: Request| endpoint.serve(request)))
        });
        // This turns the handlers into services now, and not once for each request.
        router.with_state(())
    }

    pub fn buffered_bytes(&self) -> usize {
        self.large_bodies.used()
            + self.admission_bodies.small_bytes_held()
            + self.authorization_bodies.small_bytes_held()
    }

    pub fn queued_reviews(&self) -> usize {
        self.pool.waiting()
    }

    fn bodies(&self, task: Task) -> &BodyReader {
        if matches!(task, Task::Authorize) { &self.authorization_bodies } else { &self.admission_bodies }
    }

    async fn answer(
        self: &Arc<Self>,
        task: Task,
        request: Request,
        started: Instant,
    ) -> Result<(Bytes, Verdict), Refusal> {
        let (deadline, bodies) = (started + time_allowed(request.uri().query()), self.bodies(task));
        let body = bodies.read(request.into_body(), started, deadline).await?;
        let first =
            if body.is_small() { self.inline(task, &body, &Answers::default()) } else { Err(Setback::OutOfMemory) };
        let answer = match first {
            Ok(answer) => answer,
            Err(setback) => {
                // Boxed, so that the common case does not carry this future's size.
                let persisted = Box::pin(timeout_at(deadline.into(), self.persist(task, body, setback, deadline)));
                persisted.await.map_err(|_| Refusal::Timeout)??
            }
        };
        Ok((bodies.hold_answer(answer.body)?, answer.verdict))
    }

    fn inline(&self, task: Task, body: &Buffered, answers: &Answers) -> Result<Answer, Setback> {
        let (mut arena, now) = (ARENA.take(), Instant::now());
        let allowance = Allowance { now, deadline: now + INLINE_TIME, memory: INLINE_MEMORY.min(self.review_memory) };
        let attempt = self.decider.attempt(task, &arena, &body.bytes, allowance, answers);
        if arena.allocated_bytes() <= KEPT_ARENA_BYTES {
            arena.reset();
            ARENA.set(arena);
        }
        attempt
    }

    /// Removes each setback in turn, until there is an answer or a refusal.
    async fn persist(
        self: &Arc<Self>,
        task: Task,
        mut body: Buffered,
        mut setback: Setback,
        deadline: Instant,
    ) -> Result<Answer, Refusal> {
        let (mut answers, mut is_expensive) = (Answers::default(), false);
        loop {
            match setback {
                Setback::Refused(refusal) => return Err(refusal),
                Setback::OutOfTime if is_expensive => return Err(Refusal::Timeout),
                Setback::OutOfMemory if is_expensive => return Err(Refusal::TooComplex(self.review_memory)),
                Setback::OutOfTime | Setback::OutOfMemory => is_expensive = true,
                Setback::Needs(question) => {
                    self.bodies(task).hold(&mut body)?;
                    let (mirror, kind) = (self.decider.mirror.as_ref().ok_or(Refusal::Internal)?, question.label());
                    let asked = mirror.ask(*question, &mut answers).await;
                    let result = if asked.is_ok() { "success" } else { "failure" };
                    self.decider.metrics.lookups.with_label_values(&[kind, result]).inc();
                    if let Err(error) = asked
                        && self.refusal_log.allows()
                    {
                        tracing::warn!(kind, "a lookup failed: {error}");
                    }
                }
            }
            let attempt;
            if is_expensive {
                self.bodies(task).hold(&mut body)?;
                let this = Arc::clone(self);
                let job = move || (this.in_pool(task, &body, &answers, deadline), body, answers);
                (attempt, body, answers) = self.pool.run(job).await?;
            } else {
                attempt = self.inline(task, &body, &answers);
            }
            match attempt {
                Ok(answer) => return Ok(answer),
                Err(next) => setback = next,
            }
        }
    }

    fn in_pool(&self, task: Task, body: &Buffered, answers: &Answers, deadline: Instant) -> Result<Answer, Setback> {
        if parsed_size(&body.bytes) > self.review_memory {
            return Err(Setback::OutOfMemory);
        }
        let allowance = Allowance { now: Instant::now(), deadline, memory: self.review_memory };
        self.decider.attempt(task, &Arena::new(), &body.bytes, allowance, answers)
    }
}

impl Endpoint {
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
