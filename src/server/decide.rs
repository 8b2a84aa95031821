//! One attempt at a review: bytes in, bytes out, with no waiting.

use std::sync::Arc;
use std::time::Instant;

use arc_swap::ArcSwap;

use super::admit::Account;
use super::loaded::Loaded;
use super::logging::Throttle;
use super::metrics::{Metrics, Verdict};
use super::record::DecisionLog;
use super::refusal::Refusal;
use crate::cluster::{ClusterCache, LiveCluster, LiveObjects, Question, Replies};
use crate::document::value::Arena;
use crate::engine::admission::{Interrupted, Limits};
use crate::engine::authorization::{Effect, NoObjects, Objects, Unanswered};
use crate::registration::webhooks::Route;

#[derive(Clone, Copy, Debug)]
pub enum Task {
    Admit(Route),
    Authorize,
}

pub struct ReviewResponse {
    pub body: Vec<u8>,
    pub verdict: Verdict,
    /// Absent if all has been counted, and nothing is to be logged.
    pub account: Option<Box<Account>>,
}

impl ReviewResponse {
    /// What it would take to finish the work that the answer does not depend on.
    pub fn take_unfinished(&mut self) -> Option<RetryReason> {
        self.account.as_mut()?.unfinished.take()
    }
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
    pub log: DecisionLog,
    pub warns_of_workloads: bool,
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
        match task {
            Task::Admit(route) => self.admit(&loaded, route, arena, body, allowance, replies),
            Task::Authorize => self.authorize(&loaded, arena, body, limits, replies),
        }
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
        let verdict = Verdict::from(answer.decision.effect);
        if let Some(policy) = answer.decision.policy {
            self.metrics.policy_decisions.with_label_values(&["authorize", policy, verdict.name()]).inc();
        }
        answer.log();
        if !answer.decision.shadow.is_empty() {
            for shadowed in answer.decision.shadow {
                let result = shadowed.effect.map_or("unfinished", |effect| Verdict::from(effect).name());
                self.metrics.shadow_decisions.with_label_values(&["authorize", shadowed.policy, result]).inc();
            }
            self.log.write(&self.log.authorization_lines(answer.decision.shadow, &answer.request));
        }
        Ok(ReviewResponse { body: answer.to_json(), verdict, account: None })
    }
}

impl From<Effect> for Verdict {
    fn from(effect: Effect) -> Self {
        match effect {
            Effect::Allow => Self::Allowed,
            Effect::Deny => Self::Denied,
            Effect::NoOpinion => Self::NoOpinion,
        }
    }
}

pub fn retry_reason(interrupted: Interrupted, live: Option<&LiveCluster<'_>>) -> RetryReason {
    match interrupted {
        Interrupted::Deadline => RetryReason::OutOfTime,
        Interrupted::OutOfMemory => RetryReason::OutOfMemory,
        Interrupted::WouldWait => match live.and_then(LiveCluster::take_question) {
            Some(question) => RetryReason::Needs(Box::new(question)),
            None => RetryReason::Refused(Refusal::Internal),
        },
    }
}

pub fn malformed(cause: impl ToString) -> RetryReason {
    RetryReason::Refused(Refusal::Malformed(cause.to_string()))
}
