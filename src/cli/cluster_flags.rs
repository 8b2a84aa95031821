//! Flags that several commands share: how celadon reaches a cluster, and how a cluster reaches celadon.

use std::path::PathBuf;

use clap::{Args, value_parser};

use crate::cluster::Connection;
use crate::document::value::names::is_dns_label;
use crate::registration::webhooks::{Address, WebhookEndpoint};

#[derive(Args)]
#[group(skip)]
#[command(group = clap::ArgGroup::new("cluster").args(["kubeconfig", "in_cluster"]))]
#[command(next_help_heading = "Cluster")]
pub struct ConnectionFlags {
    /// Contact the cluster that this kubeconfig describes
    #[arg(long, value_name = "FILE")]
    kubeconfig: Option<PathBuf>,
    /// The kubeconfig's context to use, in place of its current one
    #[arg(long, value_name = "NAME", requires = "kubeconfig")]
    context: Option<String>,
    /// Contact the cluster that this runs in, as the Pod's service account
    #[arg(long)]
    in_cluster: bool,
}

impl ConnectionFlags {
    pub fn connection(self) -> Option<Connection> {
        let from_file = self.kubeconfig.map(|path| Connection::Kubeconfig { path, context: self.context });
        from_file.or(self.in_cluster.then_some(Connection::InCluster))
    }
}

/// For commands that a person runs, and that find the cluster as kubectl does. The group `live` holds all four.
#[derive(Args)]
#[group(id = "live", multiple = true)]
pub struct ClusterFlags {
    /// Contact the cluster that kubectl would; the next three flags imply this
    #[arg(long, help_heading = "Cluster")]
    cluster: bool,

    /// [default: $KUBECONFIG, or ~/.kube/config]
    #[arg(long, value_name = "FILE", help_heading = "Cluster")]
    kubeconfig: Option<PathBuf>,

    /// The kubeconfig's context to use, in place of its current one
    #[arg(long, value_name = "NAME", help_heading = "Cluster")]
    context: Option<String>,

    /// Contact the cluster that this runs in, as the Pod's service account
    #[arg(long, conflicts_with_all = ["kubeconfig", "context"], help_heading = "Cluster")]
    in_cluster: bool,
}

impl ClusterFlags {
    pub fn connection(self) -> Option<Connection> {
        match (self.kubeconfig, self.context) {
            _ if self.in_cluster => Some(Connection::InCluster),
            (Some(path), context) => Some(Connection::Kubeconfig { path, context }),
            (None, context) => (self.cluster || context.is_some()).then_some(Connection::DefaultKubeconfig { context }),
        }
    }
}

#[derive(Args)]
#[command(next_help_heading = "Registration")]
pub struct EndpointFlags {
    /// celadon's own namespace, which the webhooks spare
    #[arg(short, long, value_name = "NAME", default_value = "celadon", value_parser = label)]
    pub namespace: String,
    /// The Service in that namespace through which the API server calls celadon
    #[arg(long, value_name = "NAME", default_value = "celadon", value_parser = label)]
    service: String,
    /// That Service's port
    #[arg(long, value_name = "PORT", default_value_t = 443, value_parser = value_parser!(u16).range(1..))]
    service_port: u16,
    /// Have the API server call this address instead of a Service, such as https://127.0.0.1:8443
    #[arg(long, value_parser = url)]
    url: Option<Address>,
    /// Another namespace whose requests are never sent to celadon; repeatable
    #[arg(long, value_name = "NAME", value_parser = label)]
    spare_namespace: Vec<String>,
    /// How long the API server waits for an answer
    #[arg(long, value_name = "SECONDS", default_value_t = 10, value_parser = value_parser!(u8).range(1..=30))]
    webhook_timeout: u8,
}

impl EndpointFlags {
    pub fn endpoint(self) -> WebhookEndpoint {
        let mut spared_namespaces = [vec![self.namespace.clone()], self.spare_namespace].concat();
        spared_namespaces.sort();
        spared_namespaces.dedup();
        let service = Address::Service { namespace: self.namespace, name: self.service, port: self.service_port };
        WebhookEndpoint {
            address: self.url.unwrap_or(service),
            spared_namespaces,
            timeout_seconds: self.webhook_timeout,
        }
    }
}

pub fn label(text: &str) -> Result<String, &'static str> {
    is_dns_label(text).then(|| text.to_owned()).ok_or("expected at most 63 lower-case letters, digits and hyphens")
}

fn url(text: &str) -> Result<Address, String> {
    let uri: http::Uri = text.parse().map_err(|error| format!("{error}"))?;
    match uri.host() {
        Some(host) if uri.scheme_str() == Some("https") && !text.contains(['?', '#', '@']) => {
            Ok(Address::Url { base: text.trim_end_matches('/').into(), host: host.trim_matches(['[', ']']).into() })
        }
        _ => Err("expected https://HOST[:PORT], with no user, query or fragment".into()),
    }
}
