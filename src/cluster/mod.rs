//! A live cluster as the engine sees it: namespaces, params, schemas and access checks, through kube.

mod cache;
mod collection;
mod config_maps;
mod connection;
mod live;
mod lookup;
mod named_object;
mod param_watch;
mod proxy;
pub mod reader;
mod retry;
mod schemas;
mod snapshot;
mod splitter;
mod store;
mod watch;
mod watch_set;

use kube::Client;

pub use cache::{CacheOptions, ClusterCache, Status};
pub use config_maps::{ConfigMaps, follow_config_maps};
pub use connection::Connection;
pub use live::{LiveCluster, LiveObjects};
pub use lookup::{Question, Replies};
pub use retry::{backoff, call, retry};
pub use schemas::{Api, api_paths, definitions};
pub use watch_set::{ParamScope, WatchSet};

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

    fn timed_out() -> Self {
        Self::Unreachable("it did not answer in time".into())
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
            error => Self::Unreachable(causes(&error).last().map(ToString::to_string).unwrap_or_default()),
        }
    }
}

/// An error, and then each of its sources.
fn causes(error: &kube::Error) -> impl Iterator<Item = &(dyn std::error::Error + 'static)> {
    std::iter::successors(Some(error as &(dyn std::error::Error + 'static)), |error| error.source())
}

/// The body at `path`, or nothing if it is not found.
async fn get(client: &Client, path: &str) -> Result<Option<String>, Error> {
    let request = http::Request::get(path).header("Accept", "application/json").body(Vec::new());
    let request = request.map_err(Error::unusable)?;
    match retry(|| client.request_text(request.clone())).await {
        Err(Error::Refused { code: 404, .. }) => Ok(None),
        reply => reply.map(Some),
    }
}

/// Whether a name from a request or a policy can be a segment of a URL's path as it is. No other names an object.
fn is_path_segment(name: &str) -> bool {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-._:@".contains(&byte);
    !matches!(name, "" | "." | "..") && name.bytes().all(is_plain)
}
