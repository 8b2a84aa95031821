//! `celadon serve`: the webhooks.

use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::num::NonZero;
use std::path::PathBuf;
use std::time::Duration;

use clap::{ArgMatches, Args, Command, FromArgMatches, value_parser};
use jiff::SignedDuration;
use tracing::level_filters::LevelFilter;

use super::cluster_flags::{ConnectionFlags, EndpointFlags, label};
use super::outcome::{Failure, Outcome};
use super::release_flags::ReleaseFlags;
use crate::cluster::CacheOptions;
use crate::document::value::Arena;
use crate::document::value::names::is_dns_subdomain;
use crate::document::value::selector::{LabelSelector, Requirement};
use crate::kubernetes::quantity::Quantity;
use crate::kubernetes::rbac::{self, parse_label_selector};
use crate::kubernetes::release::Emulation;
use crate::kubernetes::schema::defaults::clock;
use crate::server::{self, Certificate, CertificateFiles, Limits, Options, Topic};

/// One worker answers more reviews than an API server can send, so a large node gains nothing from one for each core.
const MOST_DEFAULT_WORKERS: usize = 4;

#[derive(Args)]
struct Flags {
    /// A file or folder of policies, reloaded when it changes; repeatable
    #[arg(short, long, value_name = "PATH", required_unless_present = "policy_selector")]
    policies: Vec<PathBuf>,
    /// Also load the ConfigMaps in celadon's namespace that have these labels. Whoever may write one is a cluster admin
    #[arg(long, value_name = "LABELS", requires = "cluster", value_parser = selector)]
    policy_selector: Option<LabelSelector>,
    /// Log these decisions of each policy, and put them in the API server's audit log; separated by commas
    #[arg(long, value_name = "DECISIONS", value_enum, value_delimiter = ',')]
    decision_log: Vec<Topic>,
    /// Warn whoever applies a workload whose Pods would be denied
    #[arg(long)]
    warn_workloads: bool,
    /// Where to serve /mutate, /validate and /authorize, over TLS
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:8443", value_parser = address)]
    listen: SocketAddr,
    /// Where to serve /metrics, /livez, /readyz, /statusz and /flagz, over plain HTTP
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:8080", value_parser = address)]
    metrics_listen: SocketAddr,
    /// error, warn, info or debug
    #[arg(long, value_name = "LEVEL", default_value = "info")]
    log_level: LevelFilter,
    /// After SIGTERM, how long to go on accepting connections while /readyz fails
    #[arg(long, value_name = "DURATION", default_value = "0s", value_parser = duration)]
    shutdown_delay: Duration,
    /// The API server's own AuthorizationConfiguration, to check that it reaches every policy; reread when it changes
    #[arg(long, value_name = "FILE")]
    authorization_config: Option<PathBuf>,
    #[command(flatten)]
    tls: TlsFlags,
    #[command(flatten)]
    limits: LimitFlags,
    #[command(flatten)]
    connection: ConnectionFlags,
    /// If RBAC forbids watching a kind of params in every namespace, watch it in this one instead; repeatable
    #[arg(long, value_name = "NAME", requires = "cluster", value_parser = label, help_heading = "Cluster")]
    param_namespace: Vec<String>,
    /// Keep the existing mutating and validating webhook configurations of this name in step with the policies
    #[arg(long, value_name = "NAME", num_args = 0..=1, default_missing_value = "celadon")]
    #[arg(requires = "cluster", value_parser = object_name, help_heading = "Registration")]
    register: Option<String>,
    #[command(flatten)]
    endpoint: EndpointFlags,
    #[command(flatten)]
    release: ReleaseFlags,
}

#[derive(Args)]
#[command(next_help_heading = "Certificates")]
struct TlsFlags {
    /// The serving certificate and its chain, reloaded when it changes. By default celadon makes one in memory
    #[arg(long, value_name = "FILE", requires = "tls_key")]
    tls_cert: Option<PathBuf>,
    /// Its private key
    #[arg(long, value_name = "FILE", requires = "tls_cert")]
    tls_key: Option<PathBuf>,
    /// The CA that --register tells the API server to trust. By default, the certificates in --tls-cert
    #[arg(long, value_name = "FILE", requires = "tls_cert")]
    tls_ca: Option<PathBuf>,
    /// Issue and rotate a certificate in this Secret of celadon's namespace, which replicas share
    #[arg(long, value_name = "NAME", requires = "cluster", conflicts_with = "tls_cert", value_parser = object_name)]
    tls_secret: Option<String>,
    /// How long each certificate in that Secret lasts. It is replaced halfway
    #[arg(long, value_name = "DURATION", default_value = "8760h", value_parser = lifetime)]
    tls_lifetime: SignedDuration,
    /// Serve only clients that have a certificate from a CA in this file
    #[arg(long, value_name = "FILE")]
    client_ca: Option<PathBuf>,
}

#[derive(Args)]
#[command(next_help_heading = "Limits")]
struct LimitFlags {
    /// The largest body, in bytes or as a quantity
    #[arg(long, value_name = "SIZE", default_value = "32Mi", value_parser = size)]
    max_body_bytes: usize,
    /// How much of all bodies over 64Ki may be held at once. It is never less than one body
    #[arg(long, value_name = "SIZE", default_value = "96Mi", value_parser = size)]
    max_buffered_bytes: usize,
    /// The memory that one review may take, beside its body
    #[arg(long, value_name = "SIZE", default_value = "96Mi", value_parser = size)]
    max_review_memory: usize,
    /// The memory for all the params that are cached from the cluster
    #[arg(long, value_name = "SIZE", default_value = "64Mi", value_parser = size)]
    max_cached_param_bytes: usize,
    /// How many large or slow reviews are evaluated at once
    #[arg(long, value_name = "N", default_value_t = 2, value_parser = value_parser!(u16).range(1..=256))]
    max_expensive_reviews: u16,
    /// How many connections the TLS port keeps open
    #[arg(long, value_name = "N", default_value = "1000")]
    max_connections: NonZero<usize>,
    /// How long a client may take over its handshake, its first request's headers, or a body
    #[arg(long, value_name = "DURATION", default_value = "10s", value_parser = timeout)]
    read_timeout: Duration,
    /// Threads that serve connections, filled eight connections at a time. By default one for each core, up to four
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=256))]
    workers: Option<u16>,
}

/// The flags, and their text for `/flagz`.
pub struct Serve(Box<Flags>, BTreeMap<String, String>);

impl FromArgMatches for Serve {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let command = Flags::augment_args(Command::new("serve"));
        let shown = command.get_arguments().filter_map(|flag| {
            let values = matches.get_raw(flag.get_id().as_str()).into_iter().flatten();
            Some((flag.get_long()?.to_owned(), values.map(|it| it.to_string_lossy()).collect::<Vec<_>>().join(",")))
        });
        Ok(Self(Box::new(Flags::from_arg_matches(matches)?), shown.collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|parsed| *self = parsed)
    }
}

impl Args for Serve {
    /// The last of a repeated flag wins, so that the chart's `extraArgs` can override its own.
    fn augment_args(command: Command) -> Command {
        Flags::augment_args(command).args_override_self(true)
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl Serve {
    pub fn run(self) -> Result<Outcome, Failure> {
        clock::use_real_time();
        let Self(flags, shown) = self;
        let emulation = Emulation::new(flags.release.release(), flags.release.gates()).map_err(Failure::message)?;
        let Flags { tls, limits, .. } = *flags;
        let certificate = match (tls.tls_cert.zip(tls.tls_key), tls.tls_secret) {
            (Some((certificate, key)), _) => {
                let authority = tls.tls_ca.unwrap_or_else(|| certificate.clone());
                Certificate::Files(CertificateFiles { certificate, key, authority })
            }
            (None, Some(name)) => {
                Certificate::Secret { namespace: flags.endpoint.namespace.clone(), name, lifetime: tls.tls_lifetime }
            }
            (None, None) => Certificate::InMemory,
        };
        let cores = || std::thread::available_parallelism().map_or(1, |cores| cores.get().min(MOST_DEFAULT_WORKERS));
        server::run(Options {
            policies: flags.policies,
            emulation,
            policy_selector: flags.policy_selector.map(|selector| (flags.endpoint.namespace.clone(), selector)),
            decision_log: flags.decision_log,
            warns_of_workloads: flags.warn_workloads,
            listen: flags.listen,
            metrics_listen: flags.metrics_listen,
            certificate,
            client_ca: tls.client_ca,
            authorization_config: flags.authorization_config,
            cluster: flags.connection.connection(),
            cache: CacheOptions { param_bytes: limits.max_cached_param_bytes, param_namespaces: flags.param_namespace },
            register: flags.register,
            endpoint: flags.endpoint.endpoint(),
            limits: Limits {
                body_bytes: limits.max_body_bytes,
                buffered_bytes: limits.max_buffered_bytes.max(limits.max_body_bytes),
                review_memory: limits.max_review_memory,
                expensive_reviews: limits.max_expensive_reviews.into(),
                connections: limits.max_connections.get(),
                read_timeout: limits.read_timeout,
            },
            workers: limits.workers.map_or_else(cores, usize::from),
            shutdown_delay: flags.shutdown_delay,
            log_level: flags.log_level,
            flags: shown,
        })?;
        Ok(Outcome::Success)
    }
}

/// Takes Go's `:8443` and `localhost:8443` too. No other name is resolved, so what is exposed is plain to see.
fn address(text: &str) -> Result<SocketAddr, &'static str> {
    let numeric = match text.rsplit_once(':') {
        Some(("", port)) => format!("[::]:{port}"),
        Some(("localhost", port)) => format!("127.0.0.1:{port}"),
        _ => text.to_owned(),
    };
    numeric.parse().map_err(|_| "expected an IP address and a port, such as 127.0.0.1:8443 or [::]:8443")
}

/// An empty selector, or one that only excludes, would take in ConfigMaps that nobody meant as policies.
fn selector(text: &str) -> Result<LabelSelector, String> {
    let arena = Arena::new();
    let parsed = parse_label_selector(&arena, text).map_err(|error| error.to_string())?;
    let owned = |&rbac::Requirement { key, operator, values }: &rbac::Requirement<'_>| Requirement {
        key: key.into(),
        operator,
        values: values.iter().map(|&value| value.into()).collect(),
    };
    let requirements: Vec<_> = parsed.iter().map(owned).collect();
    if text.contains(['<', '>']) || requirements.iter().all(|requirement| requirement.admits(None)) {
        return Err(
            "expected a selector that requires a label, without < or >, such as celadon.dev/policies=true".into()
        );
    }
    Ok(LabelSelector { requirements })
}

fn size(text: &str) -> Result<usize, &'static str> {
    let bytes = Quantity::parse(text).ok().and_then(|quantity| usize::try_from(quantity.as_int()?).ok());
    bytes.filter(|bytes| *bytes > 0).ok_or("expected a positive whole size, such as 1048576 or 32Mi")
}

fn duration(text: &str) -> Result<Duration, &'static str> {
    let parsed = text.parse::<SignedDuration>().ok().and_then(|duration| duration.try_into().ok());
    parsed.ok_or("expected a duration in hours or less, such as 500ms, 5s or 24h")
}

fn timeout(text: &str) -> Result<Duration, &'static str> {
    Some(duration(text)?).filter(|timeout| !timeout.is_zero()).ok_or("a timeout of zero would refuse every client")
}

fn lifetime(text: &str) -> Result<SignedDuration, &'static str> {
    let sensible = SignedDuration::from_secs(10)..=SignedDuration::from_hours(876_000);
    text.parse().ok().filter(|it| sensible.contains(it)).ok_or("expected a duration from 10s to 876000h")
}

fn object_name(text: &str) -> Result<String, &'static str> {
    is_dns_subdomain(text).then(|| text.to_owned()).ok_or("expected lower-case letters, digits, hyphens and dots")
}
