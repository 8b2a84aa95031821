//! `celadon manifests webhooks`.

use std::io::{self, Write};
use std::path::PathBuf;

use clap::Args;
use serde_json::json;

use crate::cli::cluster_flags::EndpointFlags;
use crate::cli::outcome::{Failure, Outcome, load_bundle, report};
use crate::cli::release_flags::ReleaseFlags;
use crate::document::diagnostic::Diagnostic;
use crate::document::value::{Arena, json};
use crate::document::yaml;
use crate::engine::policy::Phase;
use crate::registration::webhooks::Plan;
use crate::server;

#[derive(Args)]
pub struct Webhooks {
    /// A file or folder of policies; repeatable
    #[arg(short, long, value_name = "PATH", required = true)]
    policies: Vec<PathBuf>,
    /// The name of the two configurations
    #[arg(long, default_value = "celadon")]
    name: String,
    /// The CA of celadon's serving certificate, for the caBundle
    #[arg(long, value_name = "FILE")]
    tls_ca: Option<PathBuf>,
    /// Have cert-manager fill in the caBundle from this Certificate
    #[arg(long, value_name = "NAMESPACE/NAME", conflicts_with = "tls_ca")]
    inject_ca_from: Option<String>,
    /// Add the webhook that `serve --warn-workloads` needs
    #[arg(long)]
    warn_workloads: bool,
    #[command(flatten)]
    endpoint: EndpointFlags,
    #[command(flatten)]
    release: ReleaseFlags,
}

impl Webhooks {
    /// Both configurations are printed even when one is empty, so that applying them also removes what is obsolete.
    pub fn run(self) -> Result<Outcome, Failure> {
        let (policies, endpoint) = (load_bundle(&self.policies, &self.release)?.admission, self.endpoint.endpoint());
        let authorities = self.tls_ca.map(|path| {
            let failed = |error: &dyn std::fmt::Display| Failure::message(format_args!("{}: {error}", path.display()));
            let pem = std::fs::read_to_string(&path).map_err(|error| failed(&error))?;
            server::only_certificates(&pem).map_err(|error| failed(&error))
        });
        let authorities = authorities.transpose()?;
        let mut plan = Plan::of(&policies);
        if self.warn_workloads {
            plan.warn_of_workloads();
        }
        let mut warnings = plan.warnings(&policies, &endpoint.spared_namespaces);
        let mut metadata = json!({"name": self.name});
        if let Some(certificate) = self.inject_ca_from {
            metadata["annotations"] = json!({"cert-manager.io/inject-ca-from": certificate});
        } else if authorities.is_none() {
            let warning =
                Diagnostic::warning("there is no caBundle, so the API server will trust only its system's CAs");
            warnings.push(warning.with_help("give --tls-ca or --inject-ca-from"));
        }
        report(&warnings);
        for (phase, kind) in [(Phase::Mutating, "Mutating"), (Phase::Validating, "Validating")] {
            let configuration = json!({
                "apiVersion": "admissionregistration.k8s.io/v1",
                "kind": format!("{kind}WebhookConfiguration"),
                "metadata": metadata,
                "webhooks": plan.webhooks(phase, &endpoint, authorities.as_deref()),
            });
            let (arena, text) = (Arena::new(), configuration.to_string());
            let document = json::parse(&arena, text.as_bytes()).map_err(Failure::message)?;
            write!(io::stdout().lock(), "---\n{}", yaml::to_string(document))?;
        }
        Ok(Outcome::Success)
    }
}
