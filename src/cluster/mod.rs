//! A live cluster as the engine's world: namespaces, params, schemas and access checks, through kube.

mod cache;
mod live;
mod lookup;
mod schemas;
mod snapshot;
mod watch;
mod watch_set;

use std::path::PathBuf;
use std::time::Duration;

use kube::config::{KubeConfigOptions, Kubeconfig};
use kube::{Client, Config};

pub use cache::{ClusterCache, Status};
pub use live::LiveCluster;
pub use lookup::{Question, Replies};
pub use schemas::{Api, api_paths, definitions};
pub use watch_set::WatchSet;

/// The limit on one call. A review's own deadline may cut it shorter.
const CALL_TIMEOUT: Duration = Duration::from_secs(30);
const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot configure the connection to the cluster: {0}")]
    Config(String),
    #[error("the API server answered {code}: {message}")]
    Refused { code: u16, message: String },
    #[error("cannot reach the API server: {0}")]
    Unreachable(String),
    #[error("cannot use the API server's answer: {0}")]
    Unusable(String),
}

impl Error {
    /// Whether someone else wrote first, so that reading again and retrying will help.
    pub fn is_conflict(&self) -> bool {
        matches!(self, Self::Refused { code: 409, .. })
    }

    fn unusable(cause: impl ToString) -> Self {
        Self::Unusable(cause.to_string())
    }
}

impl From<kube::Error> for Error {
    fn from(error: kube::Error) -> Self {
        match error {
            kube::Error::Api(status) => Self::Refused { code: status.code, message: status.message },
            // serde's own message may quote a param.
            kube::Error::SerdeError(error) => Self::unusable(format_args!("{:?} error in JSON", error.classify())),
            error => {
                let causes = std::iter::successors(Some(&error as &dyn std::error::Error), |error| error.source());
                Self::Unreachable(causes.last().map(ToString::to_string).unwrap_or_default())
            }
        }
    }
}

/// How to reach a cluster. There is no default: celadon contacts only what it is told to.
#[derive(Clone, Debug)]
pub enum Connection {
    Kubeconfig { path: PathBuf, context: Option<String> },
    InCluster,
}

impl Connection {
    /// Reads the configuration, and sends nothing yet.
    pub async fn client(self) -> Result<Client, Error> {
        let mut config = match self {
            Self::InCluster => Config::incluster().map_err(|error| Error::Config(error.to_string()))?,
            Self::Kubeconfig { path, context } => {
                let failed =
                    |error: kube::config::KubeconfigError| Error::Config(format!("{}: {error}", path.display()));
                let (file, options) =
                    (Kubeconfig::read_from(&path), KubeConfigOptions { context, ..Default::default() });
                Config::from_custom_kubeconfig(file.map_err(failed)?, &options).await.map_err(failed)?
            }
        };
        // Each caller retries in its own way, and a review cannot wait for minutes of back-off.
        config.default_retry = false;
        config.connect_timeout = Some(CONNECT_TIMEOUT);
        Client::try_from(config).map_err(|error| Error::Config(error.to_string()))
    }
}

/// Waits for one call to the API server.
pub async fn call<T>(request: impl Future<Output = kube::Result<T>>) -> Result<T, Error> {
    let reply = tokio::time::timeout(CALL_TIMEOUT, request).await;
    Ok(reply.map_err(|_| Error::Unreachable("it did not answer in time".into()))??)
}

/// The body at `path`, or nothing if it is not found.
async fn get(client: &Client, path: &str) -> Result<Option<String>, Error> {
    let request = http::Request::get(path).header("Accept", "application/json").body(Vec::new());
    match call(client.request_text(request.map_err(Error::unusable)?)).await {
        Err(Error::Refused { code: 404, .. }) => Ok(None),
        reply => reply.map(Some),
    }
}

/// Whether a name from a request or a policy can be a segment of a URL's path as it is. No other names an object.
fn is_path_segment(name: &str) -> bool {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-._:@".contains(&byte);
    !matches!(name, "" | "." | "..") && name.bytes().all(is_plain)
}
