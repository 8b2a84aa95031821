//! Per-policy metrics: what each policy did in one review, counted only once that review is answered.

use std::cell::{Cell, OnceCell, RefCell};
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use prometheus::{Histogram, IntCounter};
use smallvec::SmallVec;

use super::metrics::Metrics;
use crate::engine::admission::{Entry, Event, Journal, MISCONFIGURED, Observer, Outcome};
use crate::engine::policy::{Phase, Policy, PolicySet};

/// Reading the clock around every policy would slow a busy server, so each thread times a review at most this often.
const TIMING_INTERVAL: Duration = Duration::from_millis(10);
const RESULTS: [&str; 9] =
    ["not_matched", "unchanged", "mutated", "allowed", "audited", "warned", "denied", "error", "excepted"];

/// The `route` label of a phase.
pub fn route_name(phase: Phase) -> &'static str {
    match phase {
        Phase::Mutating => "mutate",
        Phase::Validating => "validate",
    }
}

/// The series of a set's policies, by index. Each is made on first use, so a policy that never matches has none.
pub struct PolicySeries(Box<[OnceLock<Box<Series>>]>);

#[derive(Default)]
struct Series {
    results: [OnceLock<IntCounter>; RESULTS.len()],
    seconds: OnceLock<Histogram>,
}

impl PolicySeries {
    pub fn new(set: &PolicySet) -> Self {
        Self(set.policies().iter().map(|_| OnceLock::new()).collect())
    }

    pub fn record(&self, tally: &Tally, set: &PolicySet, metrics: &Metrics) {
        for run in tally.runs.borrow().iter() {
            let (Some(series), Some(policy)) = (self.0.get(run.policy), set.policies().get(run.policy)) else {
                continue;
            };
            let (series, route, name) =
                (series.get_or_init(Box::default), route_name(policy.phase), policy.name.as_str());
            if run.is_shadow {
                let result = run.result().map_or("unfinished", |result| RESULTS[result]);
                metrics.shadow_decisions.with_label_values(&[route, name, result]).inc();
            } else if let Some(result) = run.result() {
                let counter = || metrics.policy_decisions.with_label_values(&[route, name, RESULTS[result]]);
                series.results[result].get_or_init(counter).inc();
            }
            if let Some(elapsed) = run.elapsed {
                let histogram = || metrics.policy_seconds.with_label_values(&[route, name]);
                series.seconds.get_or_init(histogram).observe(elapsed.as_secs_f64());
            }
        }
    }
}

struct Run {
    policy: usize,
    is_shadow: bool,
    outcome: Outcome,
    elapsed: Option<Duration>,
}

impl Run {
    /// A position in [`RESULTS`].
    fn result(&self) -> Option<usize> {
        match self.outcome {
            Outcome::NotReinvoked | Outcome::Unfinished => None,
            Outcome::NotMatched => Some(0),
            Outcome::Unchanged => Some(1),
            Outcome::Mutated => Some(2),
            Outcome::Allowed => Some(3),
            Outcome::Audited => Some(4),
            Outcome::Warned => Some(5),
            Outcome::Denied => Some(6),
            Outcome::Error => Some(7),
            Outcome::Excepted => Some(8),
        }
    }
}

/// Listens to one run of the engine.
pub struct Tally {
    runs: RefCell<SmallVec<[Run; 16]>>,
    /// The first policy that could not run at all, and why.
    misconfigured: OnceCell<(usize, String)>,
    is_timed: bool,
    started: Cell<Option<Instant>>,
    is_second_pass: Cell<bool>,
    is_shadow: Cell<bool>,
    /// Present if anything is to be recorded.
    journal: Option<Box<Journal>>,
}

thread_local! {
    static LAST_TIMED: Cell<Option<Instant>> = const { Cell::new(None) };
}

impl Tally {
    pub fn new(now: Instant, keeps_journal: bool) -> Self {
        let is_timed = LAST_TIMED.get().is_none_or(|last| now.duration_since(last) >= TIMING_INTERVAL);
        if is_timed {
            LAST_TIMED.set(Some(now));
        }
        Self {
            runs: RefCell::default(),
            misconfigured: OnceCell::new(),
            is_timed,
            started: Cell::new(None),
            is_second_pass: Cell::new(false),
            is_shadow: Cell::new(false),
            journal: keeps_journal.then(Box::default),
        }
    }

    pub fn take_entries(&self) -> Vec<Entry> {
        self.journal.as_ref().map(|journal| journal.take()).unwrap_or_default()
    }

    /// The index of a policy that failed to evaluate, and the cause if it is fit for a log: most may quote the object.
    pub fn first_error(&self) -> Option<(usize, Option<&str>)> {
        let failed = || {
            self.runs
                .borrow()
                .iter()
                .find(|run| run.outcome == Outcome::Error && !run.is_shadow)
                .map(|run| (run.policy, None))
        };
        self.misconfigured.get().map(|(policy, cause)| (*policy, Some(cause.as_str()))).or_else(failed)
    }
}

impl Observer for Tally {
    fn wants_shadow(&self) -> bool {
        true
    }

    fn observe(&self, policy: &Policy, event: Event<'_>) {
        if let Some(journal) = &self.journal {
            journal.observe(policy, event);
        }
        match event {
            Event::Started { binding, is_second_pass, .. } => {
                self.is_shadow.set(binding.is_some_and(|binding| binding.is_shadow));
                self.is_second_pass.set(is_second_pass);
                self.started.set(self.is_timed.then(Instant::now));
            }
            // The second pass looks at every policy again, which is news only if something comes of it.
            Event::Finished(outcome) if !self.is_second_pass.get() || outcome >= Outcome::Mutated => {
                let elapsed = self.started.get().map(|started| started.elapsed());
                self.runs.borrow_mut().push(Run {
                    policy: policy.index,
                    is_shadow: self.is_shadow.get(),
                    outcome,
                    elapsed,
                });
            }
            Event::Failed { step: None, message } if message.starts_with(MISCONFIGURED) => {
                self.misconfigured.get_or_init(|| (policy.index, format!("{message:.512}")));
            }
            _ => {}
        }
    }
}
