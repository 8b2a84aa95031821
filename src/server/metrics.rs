//! Prometheus metrics. Every label comes from a fixed list or is the name of something loaded, never from a request.

use std::collections::HashSet;
use std::time::Duration;

use jiff::Timestamp;
use prometheus::core::{Collector, MetricVec, MetricVecBuilder};
use prometheus::{
    Histogram, HistogramOpts, HistogramVec, IntCounter, IntCounterVec, IntGauge, IntGaugeVec, Opts, Registry,
    TextEncoder,
};

use super::health::Health;

/// From a small review's time on a fast core to the longest timeout.
const REQUEST_BUCKETS: [f64; 14] =
    [0.00005, 0.0001, 0.00025, 0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.1, 0.25, 1.0, 5.0, 30.0];
/// Few, since each policy has its own series.
const POLICY_BUCKETS: [f64; 6] = [0.00001, 0.0001, 0.001, 0.01, 0.1, 1.0];

pub struct Metrics {
    registry: Registry,
    pub health: Health,
    requests: IntCounterVec,
    request_seconds: HistogramVec,
    pub request_errors: IntCounterVec,
    pub policy_decisions: IntCounterVec,
    pub shadow_decisions: IntCounterVec,
    pub exception_uses: IntCounterVec,
    pub exception_expiry: IntGaugeVec,
    pub config_maps: IntGaugeVec,
    pub policy_seconds: HistogramVec,
    pub policies: IntGaugeVec,
    pub unbound_policies: IntGaugeVec,
    pub reloads: IntCounterVec,
    pub lookups: IntCounterVec,
    /// Set when scraped, so that requests do not pay for it.
    pub in_use: IntGaugeVec,
    pub dropped_log_lines: IntCounter,
    refused_connections: IntCounterVec,
    certificate_expiry: IntGauge,
    certificate_loads: IntCounter,
}

/// One route's series, resolved once.
pub struct RouteMetrics {
    pub name: &'static str,
    results: [IntCounter; 4],
    seconds: Histogram,
}

/// How a review was answered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Allowed,
    Mutated,
    Denied,
    NoOpinion,
}

impl Verdict {
    const NAMES: [&str; 4] = ["allowed", "mutated", "denied", "no_opinion"];

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }
}

impl Metrics {
    pub fn new() -> prometheus::Result<Self> {
        let registry = Registry::new_custom(Some("celadon".into()), None)?;
        let counters = |name: &str, help: &str, labels: &[&str]| {
            registered(&registry, IntCounterVec::new(Opts::new(name, help), labels))
        };
        let gauges = |name: &str, help: &str, labels: &[&str]| {
            registered(&registry, IntGaugeVec::new(Opts::new(name, help), labels))
        };
        let histograms = |name: &str, help: &str, labels: &[&str], buckets: &[f64]| {
            registered(&registry, HistogramVec::new(HistogramOpts::new(name, help).buckets(buckets.to_vec()), labels))
        };
        gauges("build_info", "The running version.", &["version"])?
            .with_label_values(&[env!("CARGO_PKG_VERSION")])
            .set(1);
        let reloads = counters("policy_reloads_total", "Changes to the policy files.", &["result"])?;
        // An alert on an increase misses the first one unless the series starts at zero.
        for result in ["success", "failure"] {
            reloads.with_label_values(&[result]);
        }
        Ok(Self {
            health: Health::new(gauges("component_healthy", "0 while a background job is failing.", &["component"])?),
            requests: counters("requests_total", "Reviews that got a decision.", &["route", "result"])?,
            request_seconds: histograms(
                "request_duration_seconds",
                "Time from a review's headers to its answer.",
                &["route"],
                &REQUEST_BUCKETS,
            )?,
            request_errors: counters("request_errors_total", "Reviews that got an HTTP error.", &["route", "reason"])?,
            policy_decisions: counters(
                "policy_decisions_total",
                "Runs of a policy, by how they ended.",
                &["route", "policy", "result"],
            )?,
            shadow_decisions: counters(
                "shadow_decisions_total",
                "What shadow policies would have decided.",
                &["route", "policy", "result"],
            )?,
            exception_uses: counters(
                "exception_uses_total",
                "Runs of a policy that an exception skipped or softened.",
                &["exception", "policy"],
            )?,
            exception_expiry: gauges(
                "exception_expiry_timestamp_seconds",
                "When an exception expires.",
                &["exception"],
            )?,
            config_maps: gauges(
                "policy_config_maps",
                "1 for each ConfigMap of policies, with its state.",
                &["config_map", "state"],
            )?,
            policy_seconds: histograms(
                "policy_duration_seconds",
                "Time in one run of an admission policy. Sampled under load.",
                &["route", "policy"],
                &POLICY_BUCKETS,
            )?,
            policies: gauges("policies", "Policies in the set that is serving.", &["route"])?,
            unbound_policies: gauges("policy_unbound", "1 for a policy that has no binding.", &["route", "policy"])?,
            reloads,
            dropped_log_lines: registered(
                &registry,
                IntCounter::new("log_lines_dropped_total", "Lines that were lost because nobody read the log."),
            )?,
            lookups: counters("cluster_lookups_total", "Calls that a review waited for.", &["kind", "result"])?,
            in_use: gauges("limit_in_use", "How much of each limit is taken.", &["limit"])?,
            refused_connections: counters("refused_connections_total", "Connections closed unserved.", &["reason"])?,
            certificate_expiry: registered(
                &registry,
                IntGauge::new("certificate_expiry_timestamp_seconds", "When the serving certificate expires."),
            )?,
            certificate_loads: registered(
                &registry,
                IntCounter::new("certificate_loads_total", "Times that a certificate or client CA took effect."),
            )?,
            registry,
        })
    }

    pub fn route(&self, name: &'static str) -> RouteMetrics {
        RouteMetrics {
            name,
            results: Verdict::NAMES.map(|result| self.requests.with_label_values(&[name, result])),
            seconds: self.request_seconds.with_label_values(&[name]),
        }
    }

    pub fn connection_refused(&self, reason: &str) {
        self.refused_connections.with_label_values(&[reason]).inc();
    }

    pub fn certificate_loaded(&self, expiry: Timestamp) {
        self.certificate_expiry.set(expiry.as_second());
        self.certificate_loads.inc();
    }

    /// Drops the series of policies that are gone, so that years of reloads do not add up.
    pub fn keep_only_policies(&self, names: &HashSet<&str>) {
        keep_only(&self.policy_decisions, "policy", names);
        keep_only(&self.shadow_decisions, "policy", names);
        keep_only(&self.exception_uses, "policy", names);
        keep_only(&self.policy_seconds, "policy", names);
    }

    pub fn keep_only_exceptions(&self, names: &HashSet<&str>) {
        keep_only(&self.exception_uses, "exception", names);
    }

    pub fn encode(&self) -> prometheus::Result<String> {
        TextEncoder::new().encode_to_string(&self.registry.gather())
    }
}

impl RouteMetrics {
    pub fn record(&self, verdict: Option<Verdict>, elapsed: Duration) {
        if let Some(verdict) = verdict {
            self.results[verdict as usize].inc();
        }
        self.seconds.observe(elapsed.as_secs_f64());
    }
}

fn registered<C: Collector + Clone + 'static>(
    registry: &Registry,
    made: prometheus::Result<C>,
) -> prometheus::Result<C> {
    let collector = made?;
    registry.register(Box::new(collector.clone()))?;
    Ok(collector)
}

fn keep_only<T: MetricVecBuilder>(all: &MetricVec<T>, label: &str, names: &HashSet<&str>) {
    for series in all.collect().iter().flat_map(|family| family.get_metric()) {
        let labels: std::collections::HashMap<_, _> =
            series.get_label().iter().map(|it| (it.name(), it.value())).collect();
        if labels.get(label).is_some_and(|name| !names.contains(name)) {
            // This fails only if the series is gone already.
            let _ = all.remove(&labels);
        }
    }
}
