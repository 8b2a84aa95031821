//! The routes of the plain port: metrics, probes, and the server's account of itself.

use std::collections::BTreeMap;
use std::sync::Arc;

use arc_swap::ArcSwap;
use axum::Router;
use axum::extract::State;
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use http::StatusCode;
use http::header::CONTENT_TYPE;
use jiff::Timestamp;
use serde_json::json;
use tokio::sync::watch;
use tracing_appender::non_blocking::ErrorCounter;

use super::json_response;
use super::limits::Budget;
use super::listener::Lifecycle;
use super::loaded::Loaded;
use super::metrics::Metrics;
use super::webhooks::Webhooks;

pub struct Probes {
    pub metrics: Arc<Metrics>,
    pub loaded: Arc<ArcSwap<Loaded>>,
    pub webhooks: Arc<Webhooks>,
    pub connections: Arc<Budget>,
    pub lifecycle: watch::Sender<Lifecycle>,
    pub dropped_log_lines: ErrorCounter,
    pub flags: BTreeMap<String, String>,
    pub started: Timestamp,
}

type Shared = State<Arc<Probes>>;

impl Probes {
    pub fn router(self) -> Router {
        Router::new()
            .route("/metrics", get(metrics))
            .route("/livez", get(async || "ok\n"))
            .route("/readyz", get(readiness))
            .route("/statusz", get(status))
            .route("/flagz", get(async |State(probes): Shared| pretty(&json!(probes.flags))))
            .with_state(Arc::new(self))
    }

    /// Why this replica should get no traffic.
    fn objections(&self) -> Vec<String> {
        let waiting = self.metrics.health.states().into_iter().filter(|(_, state)| !state.started);
        let waiting =
            waiting.map(|(name, state)| format!("{name}: {}", state.problem.as_deref().unwrap_or("starting")));
        waiting.chain((*self.lifecycle.borrow() != Lifecycle::Serving).then(|| "shutting down".to_owned())).collect()
    }
}

async fn metrics(State(probes): Shared) -> Response {
    let in_use = [
        ("connections", probes.connections.used()),
        ("buffered_bytes", probes.webhooks.buffered_bytes()),
        ("queued_reviews", probes.webhooks.queued_reviews()),
        ("cached_param_bytes", probes.webhooks.cached_param_bytes()),
    ];
    for (limit, amount) in in_use {
        probes.metrics.in_use.with_label_values(&[limit]).set(amount.try_into().unwrap_or(i64::MAX));
    }
    let dropped = &probes.metrics.dropped_log_lines;
    dropped.inc_by((probes.dropped_log_lines.dropped_lines() as u64).saturating_sub(dropped.get()));
    match probes.metrics.encode() {
        Ok(text) => ([(CONTENT_TYPE, prometheus::TEXT_FORMAT)], text).into_response(),
        Err(error) => (StatusCode::INTERNAL_SERVER_ERROR, error.to_string()).into_response(),
    }
}

async fn readiness(State(probes): Shared) -> (StatusCode, String) {
    match probes.objections().as_slice() {
        [] => (StatusCode::OK, "ok\n".to_owned()),
        objections => (StatusCode::SERVICE_UNAVAILABLE, objections.join("\n") + "\n"),
    }
}

async fn status(State(probes): Shared) -> Response {
    let loaded = probes.loaded.load();
    pretty(&json!({
        "version": env!("CARGO_PKG_VERSION"),
        "started": format!("{:.0}", probes.started),
        "ready": probes.objections().is_empty(),
        "policiesLoaded": format!("{:.0}", loaded.at),
        "policies": BTreeMap::from(loaded.counts()),
        "policySet": loaded.inventory.to_json(),
        "components": probes.metrics.health.states(),
    }))
}

fn pretty(value: &serde_json::Value) -> Response {
    json_response(format!("{value:#}\n").into())
}
