//! `celadon serve`: the webhooks on a TLS port, probes and metrics on a plain one, and the jobs that keep them current.
//!
//! The main thread accepts connections and runs the probes and the cluster's watches. Workers serve the reviews.

mod admit;
mod authorization;
mod body;
mod decide;
mod digest;
mod health;
mod inventory;
mod limits;
mod listener;
mod loaded;
mod logging;
mod metrics;
mod params;
mod pool;
mod probes;
mod record;
mod refusal;
mod register;
mod reload;
mod signals;
mod tally;
mod tenant;
mod threads;
mod tls;
mod webhooks;
mod weight;

use std::collections::BTreeMap;
use std::fmt::Display;
use std::io;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use axum::response::Response;
use bytes::Bytes;
use http::header::{CONTENT_TYPE, HeaderValue};
use jiff::{SignedDuration, Timestamp};
use tokio::net::TcpListener;
use tokio::runtime::Handle;
use tokio::sync::watch;
use tracing::level_filters::LevelFilter;

use crate::cluster::{CacheOptions, ClusterCache, Connection, Status};
use crate::document::diagnostic::Diagnostic;
use crate::document::value::selector::LabelSelector;
use crate::kubernetes::release::{Emulation, Release};
use crate::registration::webhooks::WebhookEndpoint;
use authorization::AuthorizationChecks;
use decide::Decider;
use health::Component;
pub use limits::Limits;
use limits::{Budget, LONGEST_TIMEOUT};
use listener::{Lifecycle, Port};
use logging::Log;
use metrics::Metrics;
use probes::Probes;
use record::DecisionLog;
pub use record::Topic;
use register::Registrar;
use reload::Reloader;
use signals::Signals;
use threads::Worker;
pub use threads::event_loop;
use tls::{CertReloader, ManagedSecret, Source};
pub use tls::{CertificateFiles, only_certificates};
use webhooks::Webhooks;

const PROBE_CONNECTIONS: usize = 256;
/// For the connections to the API server, and for files.
const OTHER_DESCRIPTORS: usize = 200;
const PARAMS_CHECK_INTERVAL: Duration = Duration::from_secs(1);

pub struct Options {
    pub policies: Vec<PathBuf>,
    pub emulation: Emulation,
    /// Chooses ConfigMaps of further policies, in this namespace.
    pub policy_selector: Option<(String, LabelSelector)>,
    pub decision_log: Vec<Topic>,
    pub warns_of_workloads: bool,
    pub listen: SocketAddr,
    pub metrics_listen: SocketAddr,
    pub certificate: Certificate,
    pub client_ca: Option<PathBuf>,
    /// The API server's AuthorizationConfiguration, to compare with the policies.
    pub authorization_config: Option<PathBuf>,
    pub cluster: Option<Connection>,
    pub cache: CacheOptions,
    /// The name of the webhook configurations to keep in step.
    pub register: Option<String>,
    pub endpoint: WebhookEndpoint,
    pub limits: Limits,
    pub workers: usize,
    pub shutdown_delay: Duration,
    pub log_level: LevelFilter,
    /// For `/flagz`.
    pub flags: BTreeMap<String, String>,
}

pub enum Certificate {
    Files(CertificateFiles),
    Secret { namespace: String, name: String, lifetime: SignedDuration },
    InMemory,
}

/// Serves until a signal says to stop. It fails only while starting.
pub fn run(options: Options) -> Result<(), Vec<Diagnostic>> {
    let log = Log::start(options.log_level);
    raise_descriptor_limit(options.limits.connections.saturating_add(PROBE_CONNECTIONS + OTHER_DESCRIPTORS));
    let runtime = event_loop().map_err(fatal)?;
    let result = runtime.block_on(serve(options, &log));
    runtime.shutdown_background();
    log.finish();
    result
}

async fn serve(options: Options, log: &Log) -> Result<(), Vec<Diagnostic>> {
    let mut signals = Signals::listen().map_err(fatal)?;
    let (metrics, limits) = (Arc::new(Metrics::new().map_err(fatal)?), options.limits);
    if let Some(warning) = options.emulation.stated().and_then(Release::if_unknown) {
        tracing::warn!("{}", warning.message);
    }
    let mut reloader =
        Reloader::new(options.policies, options.emulation, options.policy_selector.is_some(), Arc::clone(&metrics))?;
    reloader.announcer.warns_of_workloads = options.warns_of_workloads;
    let (listener, probe_listener) = (bind(options.listen).await?, bind(options.metrics_listen).await?);
    let client = match options.cluster {
        Some(connection) => Some(connection.client().await.map_err(fatal)?),
        None => None,
    };
    let (host, registers) = (options.endpoint.address.host(), options.register.is_some());
    let source = match (options.certificate, client.clone()) {
        (Certificate::Files(files), _) => Source::Files { files, registers },
        (Certificate::InMemory, _) => Source::Own([&host, "localhost", "127.0.0.1", "::1"].map(Into::into).into()),
        (Certificate::Secret { namespace, name, lifetime }, Some(client)) => {
            let api = kube::Api::namespaced(client, &namespace);
            Source::Secret(Box::new(ManagedSecret::new(api, name, vec![host], lifetime, registers)))
        }
        (Certificate::Secret { .. }, None) => return Err(fatal("a Secret needs a connection to the cluster")),
    };
    let tls = CertReloader::start(source, options.client_ca, Arc::clone(&metrics)).map_err(fatal)?;
    let cache = client.clone().map(|client| {
        follow(ClusterCache::new(client, options.cache, options.emulation), &mut reloader, Arc::clone(&metrics))
    });
    if let Some(((namespace, selector), client)) = options.policy_selector.zip(client.clone()) {
        reloader.follow(client, namespace, selector);
    }
    if let Some((name, client)) = options.register.zip(client) {
        metrics.health.wait_for(Component::Registration);
        let (endpoint, tls, metrics) = (options.endpoint, Arc::clone(&tls), Arc::clone(&metrics));
        let plans = reloader.announcer.plans(endpoint.spared_namespaces.clone());
        tokio::spawn(Registrar { client, name, endpoint, plans, tls, metrics }.run());
    }
    // The tasks spawned above first run at the next await, and so see this set.
    reloader.announce_first();

    let (loaded, lifecycle) = (Arc::clone(&reloader.loaded), watch::Sender::new(Lifecycle::Serving));
    let checks = AuthorizationChecks::start(&loaded, options.authorization_config, cache.as_ref(), &metrics);
    let watched = lifecycle.clone();
    threads::spawn("celadon-reload", move || reloader.watch(checks, || *watched.borrow() != Lifecycle::Closing))
        .map_err(fatal)?;
    let decider = Decider {
        loaded: Arc::clone(&loaded),
        cache,
        metrics: Arc::clone(&metrics),
        error_log: Default::default(),
        log: DecisionLog { topics: options.decision_log, queue: log.queue.clone() },
        warns_of_workloads: options.warns_of_workloads,
    };
    let webhooks = Webhooks::new(decider, &Handle::current(), &limits);
    let workers: Vec<_> = (0..options.workers).map(|_| Worker::start()).collect::<Result<_, _>>().map_err(fatal)?;
    let port = |router, tls, connections, idle_enough| Port {
        router,
        tls,
        connections,
        idle_enough,
        read_timeout: limits.read_timeout,
        metrics: Arc::clone(&metrics),
    };
    let addresses = [&listener, &probe_listener].map(|it| it.local_addr().map(|it| it.to_string()).unwrap_or_default());
    tracing::info!(
        listen = addresses[0],
        metrics_listen = addresses[1],
        version = env!("CARGO_PKG_VERSION"),
        "serving"
    );
    let (connections, handles) =
        (Budget::new(limits.connections), workers.iter().map(|it| it.handle.clone()).collect());
    tokio::spawn(port(webhooks.router(), Some(tls), Arc::clone(&connections), LONGEST_TIMEOUT).serve(
        listener,
        handles,
        lifecycle.subscribe(),
    ));
    let (flags, started) = (options.flags, Timestamp::now());
    let probes = Probes {
        metrics: Arc::clone(&metrics),
        loaded,
        webhooks,
        connections,
        lifecycle: lifecycle.clone(),
        dropped_log_lines: log.dropped.clone(),
        flags,
        started,
    };
    // Probes are answered to the very end, and however many other clients stay connected.
    let (_forever, always_serving) = watch::channel(Lifecycle::Serving);
    let probe_port = port(probes.router(), None, Budget::new(PROBE_CONNECTIONS), Duration::ZERO);
    tokio::spawn(probe_port.serve(probe_listener, vec![Handle::current()], always_serving));

    signals.next().await;
    tokio::select! {
        () = drain(&lifecycle, options.shutdown_delay) => tracing::info!("stopped"),
        () = signals.next() => tracing::warn!("stopped at a second signal, without draining"),
    }
    Ok(())
}

fn follow(cache: Arc<ClusterCache>, reloader: &mut Reloader, metrics: Arc<Metrics>) -> Arc<ClusterCache> {
    metrics.health.wait_for(Component::Cluster);
    let (loaded, checked, own_metrics) = (Arc::clone(&reloader.loaded), Arc::clone(&cache), Arc::clone(&metrics));
    let check_params = move || {
        if own_metrics.health.has_started(Component::Cluster) {
            params::check(&loaded.load().param_uses, Some(&checked), &own_metrics.health);
        }
    };
    let check_now = check_params.clone();
    tokio::spawn(Arc::clone(&cache).follow(reloader.announcer.watch_sets(), move |Status { is_settled, problem }| {
        match (is_settled, problem) {
            (false, None) => {}
            (true, None) => metrics.health.working(Component::Cluster),
            (false, Some(problem)) => metrics.health.failing(Component::Cluster, problem),
            (true, Some(problem)) => metrics.health.limping(Component::Cluster, problem),
        }
        check_now();
    }));
    tokio::spawn(async move {
        loop {
            tokio::time::sleep(PARAMS_CHECK_INTERVAL).await;
            check_params();
        }
    });
    cache
}

/// As Go programs do. The usual soft limit of 1,024 is less than the two ports allow, and probes would fail first.
fn raise_descriptor_limit(needed: usize) {
    if let Ok(limit) = rlimit::increase_nofile_limit(u64::MAX)
        && limit < needed as u64
    {
        tracing::warn!("only {limit} files may be open, and {needed} may be needed: lower --max-connections");
    }
}

async fn drain(lifecycle: &watch::Sender<Lifecycle>, delay: Duration) {
    tracing::info!("draining");
    lifecycle.send_replace(Lifecycle::Draining);
    tokio::time::sleep(delay).await;
    lifecycle.send_replace(Lifecycle::Closing);
    lifecycle.closed().await;
}

/// As in Go, `[::]` means every address, on a host without IPv6 too.
async fn bind(address: SocketAddr) -> Result<TcpListener, Vec<Diagnostic>> {
    let bound = match TcpListener::bind(address).await {
        Err(error) if address.ip() == Ipv6Addr::UNSPECIFIED && error.kind() != io::ErrorKind::AddrInUse => {
            TcpListener::bind((Ipv4Addr::UNSPECIFIED, address.port())).await
        }
        bound => bound,
    };
    bound.map_err(|error| fatal(format_args!("cannot listen on {address}: {error}")))
}

fn fatal(error: impl Display) -> Vec<Diagnostic> {
    vec![Diagnostic::error(error.to_string())]
}

fn json_response(body: Bytes) -> Response {
    let mut response = Response::new(body.into());
    response.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static("application/json"));
    response
}
