//! Making a client for a cluster. kube's own has no TCP keep-alive, and hides `Retry-After`.

use std::fmt::Display;
use std::path::PathBuf;
use std::time::Duration;

use http::Uri;
use hyper_util::client::legacy::connect::proxy::{SocksV5, Tunnel};
use hyper_util::client::legacy::connect::{self, HttpConnector};
use hyper_util::rt::{TokioExecutor, TokioTimer};
use kube::client::{Body, ConfigExt};
use kube::config::{ExecAuthCluster, Kubeconfig};
use kube::{Client, Config};
use rustls::pki_types::CertificateDer;
use rustls::pki_types::pem::PemObject;
use tower::{BoxError, Service, ServiceBuilder};

use super::Error;
use super::proxy::{self, Proxy};
use super::retry::with_retry_after;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);
/// A peer that has vanished is noticed after 30 seconds: 15 of silence, and then three probes.
const KEEP_ALIVE_IDLE: Duration = Duration::from_secs(15);
const KEEP_ALIVE_INTERVAL: Duration = Duration::from_secs(5);
const KEEP_ALIVE_PROBES: u32 = 3;
const IDLE_CONNECTIONS: usize = 32;

/// How to reach a cluster. There is no default: celadon contacts only what it is told to.
#[derive(Clone, Debug)]
pub enum Connection {
    Kubeconfig {
        path: PathBuf,
        context: Option<String>,
    },
    /// The files that `KUBECONFIG` lists, or else `~/.kube/config`.
    DefaultKubeconfig {
        context: Option<String>,
    },
    InCluster,
}

impl Connection {
    /// Reads the configuration, and sends nothing yet.
    pub async fn client(self) -> Result<Client, Error> {
        let (source, file, context) = match self {
            Self::InCluster => return client(Config::incluster().map_err(failed)?, None).map_err(failed),
            Self::Kubeconfig { path, context } => (path.display().to_string(), Kubeconfig::read_from(path), context),
            Self::DefaultKubeconfig { context } => ("the default kubeconfig".into(), Kubeconfig::read(), context),
        };
        let made = file.map_err(BoxError::from).and_then(|file| client_of_context(file, context));
        made.map_err(|error| failed(format_args!("{source}: {error}")))
    }
}

fn failed(cause: impl Display) -> Error {
    Error::Config(cause.to_string())
}

/// kube can do this too, but it refuses values of `NO_PROXY` that kubectl takes, such as one that ends in a comma.
fn client_of_context(file: Kubeconfig, name: Option<String>) -> Result<Client, BoxError> {
    let name = name.or(file.current_context).filter(|name| !name.is_empty()).ok_or("it has no current context")?;
    let context = file.contexts.into_iter().find(|it| it.name == name).and_then(|it| it.context);
    let context = context.ok_or_else(|| format!("it has no context {name:?}"))?;
    let cluster = file.clusters.into_iter().find(|it| it.name == context.cluster).and_then(|it| it.cluster);
    let cluster =
        ExecAuthCluster::try_from(&cluster.ok_or_else(|| format!("it has no cluster {:?}", context.cluster))?)?;
    let user = file.auth_infos.into_iter().find(|it| Some(&it.name) == context.user.as_ref());

    let mut config = Config::new(cluster.server.as_deref().ok_or("the cluster has no server")?.parse()?);
    config.default_namespace = context.namespace.unwrap_or(config.default_namespace);
    config.accept_invalid_certs = cluster.insecure_skip_tls_verify.unwrap_or_default();
    config.tls_server_name = cluster.tls_server_name.clone();
    if let Some(pem) = &cluster.certificate_authority_data {
        let roots = CertificateDer::pem_slice_iter(pem).map(|root| root.map(|root| root.to_vec()));
        config.root_cert = Some(roots.collect::<Result<_, _>>()?);
    }
    let proxy = proxy::choose(&config.cluster_url, cluster.proxy_url.as_deref(), |name| std::env::var(name).ok())?;
    config.auth_info = user.and_then(|it| it.auth_info).unwrap_or_default();
    if let Some(plugin) = config.auth_info.exec.as_mut().filter(|plugin| plugin.provide_cluster_info) {
        plugin.cluster = Some(cluster);
    }
    client(config, proxy)
}

fn client(config: Config, proxy: Option<Proxy>) -> Result<Client, BoxError> {
    let mut tcp = HttpConnector::new();
    tcp.enforce_http(false);
    tcp.set_nodelay(true);
    tcp.set_connect_timeout(Some(CONNECT_TIMEOUT));
    tcp.set_keepalive(Some(KEEP_ALIVE_IDLE));
    tcp.set_keepalive_interval(Some(KEEP_ALIVE_INTERVAL));
    tcp.set_keepalive_retries(Some(KEEP_ALIVE_PROBES));
    match proxy {
        None => client_over(tcp, &config),
        Some(proxy) if matches!(proxy.uri().scheme_str(), Some("socks5" | "socks5h")) => {
            let socks = SocksV5::new(proxy.uri().clone(), tcp);
            match proxy.raw_auth() {
                Some((user, password)) => client_over(socks.with_auth(user.into(), password.into()), &config),
                None => client_over(socks, &config),
            }
        }
        Some(proxy) => {
            let tunnel = Tunnel::new(proxy.uri().clone(), config.rustls_https_connector_with_connector(tcp)?);
            client_over(proxy.basic_auth().cloned().into_iter().fold(tunnel, Tunnel::with_auth), &config)
        }
    }
}

fn client_over<C>(connector: C, config: &Config) -> Result<Client, BoxError>
where
    C: Service<Uri, Error: Into<BoxError>, Future: Send + 'static> + Clone + Send + Sync + 'static,
    C::Response: connect::Connection + hyper::rt::Read + hyper::rt::Write + Send + Unpin + 'static,
{
    let transport = hyper_util::client::legacy::Client::builder(TokioExecutor::new())
        .pool_timer(TokioTimer::new())
        .pool_max_idle_per_host(IDLE_CONNECTIONS)
        .build::<_, Body>(config.rustls_https_connector_with_connector(connector)?);
    let service = ServiceBuilder::new()
        .and_then(with_retry_after)
        .layer(config.base_uri_layer())
        .option_layer(config.auth_layer()?)
        .layer(config.extra_headers_layer()?)
        .map_err(BoxError::from)
        .service(transport);
    Ok(Client::new(service, &config.default_namespace))
}
