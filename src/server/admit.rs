//! One attempt at an AdmissionReview, and the accounting for the attempt that is answered.

use std::sync::Arc;

use super::decide::{Allowance, Decider, RetryReason, ReviewResponse, malformed, retry_reason};
use super::loaded::Loaded;
use super::metrics::Verdict;
use super::tally::Tally;
use crate::apiserver::controllers::forecast;
use crate::cluster::{LiveCluster, Replies};
use crate::document::value::Arena;
use crate::engine::admission::{Bindings, Engine, Entry, Limits, Review};
use crate::engine::cluster_state::ClusterState;
use crate::engine::policy::Phase;
use crate::registration::webhooks::Route;

/// What remains to be counted and logged of an attempt. Another may yet take its place.
pub struct Account {
    loaded: Arc<Loaded>,
    tally: Tally,
    entries: Vec<Entry>,
    lines: Vec<Vec<u8>>,
    /// Why the shadow bindings or a workload's warning were cut short. The answer is good all the same.
    pub unfinished: Option<RetryReason>,
}

impl Decider {
    pub(super) fn admit(
        &self,
        loaded: &Arc<Loaded>,
        route: Route,
        arena: &Arena,
        body: &[u8],
        allowance: Allowance,
        replies: &Replies,
    ) -> Result<ReviewResponse, RetryReason> {
        let limits = Limits { deadline: Some(allowance.deadline), arena_bytes: allowance.memory };
        let (policies, bindings) = (&loaded.bundle.admission, route.selection.bindings);
        let review = Review::parse(arena, body, policies).map_err(malformed)?;
        let live = self.cache.as_ref().map(|cache| LiveCluster::new(cache, replies));
        let is_recorded =
            !self.log.topics.is_empty() || policies.has_shadow(route.phase) || policies.exceptions().next().is_some();
        let tally = Tally::new(allowance.now, is_recorded);
        let engine = Engine {
            policies,
            cluster: live.as_ref().map_or(&loaded.bundle.cluster as &dyn ClusterState, |live| live),
            observer: &tally,
            limits,
            selection: route.selection,
            now: None,
        };
        let decided = match route.phase {
            Phase::Mutating => engine.mutate(arena, &review.request),
            Phase::Validating => engine.validate(arena, &review.request),
        };
        let mut decision = decided.map_err(|interrupted| retry_reason(interrupted, live.as_ref()))?;
        let warns_of_workloads = self.warns_of_workloads
            && route.phase == Phase::Validating
            && matches!(bindings, Bindings::All | Bindings::Neither)
            && decision.is_allowed();
        if warns_of_workloads {
            match forecast(engine, arena, &loaded.bundle.cluster, &review.request) {
                Ok(warning) => decision.warnings.extend(warning),
                Err(interrupted) => {
                    decision.unfinished = Some(interrupted);
                    decision.warnings.push(format!(
                        "celadon could not tell whether this workload's Pods would be denied: {interrupted}"
                    ));
                }
            }
        }
        let entries = tally.take_entries();
        if !entries.is_empty() {
            self.log.annotate(&entries, &mut decision.audit_annotations);
        }
        let body = review.respond_within(&decision, limits).map_err(|interrupted| retry_reason(interrupted, None))?;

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
        if entries.is_empty() && decision.unfinished.is_none() {
            loaded.series.record(&tally, policies, &self.metrics);
            return Ok(ReviewResponse { body, verdict, account: None });
        }
        let lines = self.log.admission_lines(&entries, &review);
        let unfinished = decision.unfinished.map(|interrupted| retry_reason(interrupted, live.as_ref()));
        let account = Account { loaded: Arc::clone(loaded), tally, entries, lines, unfinished };
        Ok(ReviewResponse { body, verdict, account: Some(Box::new(account)) })
    }

    pub(super) fn settle(&self, Account { loaded, tally, entries, lines, .. }: &Account) {
        loaded.series.record(tally, &loaded.bundle.admission, &self.metrics);
        for entry in entries.iter().filter(|entry| !entry.is_shadow) {
            if let Some(exception) = &entry.exception {
                self.metrics.exception_uses.with_label_values(&[exception, &entry.policy]).inc();
            }
        }
        self.log.write(lines);
    }
}
