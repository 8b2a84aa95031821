//! One attempt at a review: bytes in, bytes out, with no waiting.

use std::sync::Arc;
use std::time::Instant;

use arc_swap::ArcSwap;

use super::loaded::Loaded;
use super::logging::Throttle;
use super::metrics::{Metrics, Verdict};
use super::refusal::Refusal;
use super::tally::Tally;
use crate::cluster::{ClusterCache, LiveCluster, LiveObjects, Question, Replies};
use crate::document::value::Arena;
use crate::engine::admission::{Engine, Interrupted, Limits, Review};
use crate::engine::authorization::{Effect, NoObjects, Objects, Unanswered};
use crate::engine::cluster_state::ClusterState;
use crate::engine::policy::Phase;
use crate::registration::webhooks::Route;

#[derive(Clone, Copy, Debug)]
pub enum Task {
    Admit(Route),
    Authorize,
}

pub struct ReviewResponse {
    pub body: Vec<u8>,
    pub verdict: Verdict,
}

/// Why an attempt gave no answer.
pub enum RetryReason {
    Refused(Refusal),
    Needs(Box<Question>),
    OutOfTime,
    OutOfMemory,
}

/// What one attempt may take.
#[derive(Clone, Copy)]
pub struct Allowance {
    pub now: Instant,
    pub deadline: Instant,
    pub memory: usize,
}

pub struct Decider {
    pub loaded: Arc<ArcSwap<Loaded>>,
    pub cache: Option<Arc<ClusterCache>>,
    pub metrics: Arc<Metrics>,
    pub error_log: Throttle,
}

impl Decider {
    /// The policy set is read once, so an answer never mixes two of them.
    pub fn attempt(
        &self,
        task: Task,
        arena: &Arena,
        body: &[u8],
        allowance: Allowance,
        replies: &Replies,
    ) -> Result<ReviewResponse, RetryReason> {
        let loaded = self.loaded.load();
        let limits = Limits { deadline: Some(allowance.deadline), arena_bytes: allowance.memory };
        let Task::Admit(route) = task else { return self.authorize(&loaded, arena, body, limits, replies) };
        let review = Review::parse(arena, body, &loaded.bundle.admission).map_err(malformed)?;
        let live = self.cache.as_ref().map(|cache| LiveCluster::new(cache, replies));
        let (policies, tally) = (&loaded.bundle.admission, Tally::new(allowance.now));
        let engine = Engine {
            policies,
            cluster: live.as_ref().map_or(&loaded.bundle.cluster as &dyn ClusterState, |live| live),
            observer: &tally,
            limits,
            selection: route.selection,
        };
        let decided = match route.phase {
            Phase::Mutating => engine.mutate(arena, &review.request),
            Phase::Validating => engine.validate(arena, &review.request),
        };
        let decision = decided.map_err(|interrupted| retry_reason(interrupted, live.as_ref()))?;
        let body = review.respond_within(&decision, limits).map_err(|interrupted| retry_reason(interrupted, None))?;
        loaded.series.record(&tally, policies, &self.metrics);
        if let Some((index, cause)) = tally.first_error()
            && let Some(policy) = policies.policies().get(index)
            && self.error_log.allows()
        {
            let (policy, target) = (policy.name.as_str(), review.request.target);
            let request = format!("{:.256}", target.to_string());
            tracing::warn!(policy, request, cause, "a policy failed to evaluate");
        }
        let verdict = match decision.is_allowed() {
            false => Verdict::Denied,
            true if decision.object.same(review.request.object) => Verdict::Allowed,
            true => Verdict::Mutated,
        };
        Ok(ReviewResponse { body, verdict })
    }

    fn authorize(
        &self,
        loaded: &Loaded,
        arena: &Arena,
        body: &[u8],
        limits: Limits,
        replies: &Replies,
    ) -> Result<ReviewResponse, RetryReason> {
        // Objects among the policy files are never used: they would go on granting what has been relabelled.
        let live = self.cache.as_ref().map(|cache| LiveObjects::new(cache, replies));
        let objects = live.as_ref().map_or(&NoObjects as &dyn Objects, |live| live);
        let answer = match loaded.bundle.authorization.review_with(arena, body, objects, limits) {
            Ok(answer) => answer,
            Err(Unanswered::Interrupted(Interrupted::WouldWait)) => {
                let question = live.and_then(|live| live.take_question());
                return Err(question.map_or(RetryReason::Refused(Refusal::Internal), RetryReason::Needs));
            }
            Err(Unanswered::Interrupted(interrupted)) => return Err(retry_reason(interrupted, None)),
            Err(cause) => return Err(malformed(cause)),
        };
        let verdict = match answer.decision.effect {
            Effect::Allow => Verdict::Allowed,
            Effect::Deny => Verdict::Denied,
            Effect::NoOpinion => Verdict::NoOpinion,
        };
        if let Some(policy) = answer.decision.policy {
            self.metrics.policy_decisions.with_label_values(&["authorize", policy, verdict.name()]).inc();
        }
        answer.log();
        Ok(ReviewResponse { body: answer.to_json(), verdict })
    }
}

fn retry_reason(interrupted: Interrupted, live: Option<&LiveCluster<'_>>) -> RetryReason {
    match interrupted {
        Interrupted::Deadline => RetryReason::OutOfTime,
        Interrupted::OutOfMemory => RetryReason::OutOfMemory,
        Interrupted::WouldWait => match live.and_then(LiveCluster::take_question) {
            Some(question) => RetryReason::Needs(Box::new(question)),
            None => RetryReason::Refused(Refusal::Internal),
        },
    }
}

fn malformed(cause: impl ToString) -> RetryReason {
    RetryReason::Refused(Refusal::Malformed(cause.to_string()))
}
