//! `celadon manifests authorization`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;

use super::OwnUser;
use crate::cli::outcome::{Failure, Outcome, load_bundle, report};
use crate::cli::release_flags::ReleaseFlags;
use crate::document::diagnostic::Severity;
use crate::document::file::write_atomically;
use crate::document::value::Arena;
use crate::document::{input, yaml};
use crate::engine::authorization::PolicySet;
use crate::registration::authorization::{Configured, Connection, default_cache_ttl, generate};

const CONFIGURATION: &str = "authorization.yaml";
const KUBECONFIG: &str = "kubeconfig.yaml";
const LOOKUPS: &str = "lookups.yaml";

#[derive(Args)]
pub struct Authorization {
    /// Files or folders of policies
    #[arg(short, long, value_name = "PATH", required = true)]
    policies: Vec<PathBuf>,
    /// Where the API server reaches celadon
    #[arg(long, default_value = "https://127.0.0.1:8443/authorize", value_parser = url)]
    url: String,
    /// The folder in which the API server finds kubeconfig.yaml and the certificates
    #[arg(long, value_name = "DIR", default_value = "/etc/kubernetes/celadon", value_parser = absolute_path)]
    config_dir: String,
    /// The CA of celadon's certificate, within --config-dir unless absolute
    #[arg(long, value_name = "FILE", default_value = "ca.crt")]
    ca_file: String,
    /// The certificate that the API server presents, within --config-dir unless absolute
    #[arg(long, value_name = "FILE", default_value = "apiserver-client.crt")]
    client_cert: String,
    /// The key of --client-cert, within --config-dir unless absolute
    #[arg(long, value_name = "FILE", default_value = "apiserver-client.key")]
    client_key: String,
    #[command(flatten)]
    own_user: OwnUser,
    /// How long the API server waits for an answer; at most 30s
    #[arg(long, value_name = "DURATION", default_value = "3s", value_parser = timeout)]
    timeout: Duration,
    /// How long the API server remembers an answer, and so how long a change of policy or labels may take
    /// [default: 10s, or 1s if a policy has byName]
    #[arg(long, value_name = "DURATION", value_parser = duration)]
    cache_ttl: Option<Duration>,
    /// Write authorization.yaml, kubeconfig.yaml and, for byName, lookups.yaml into this folder, and print nothing
    #[arg(long, value_name = "DIR")]
    output_dir: Option<PathBuf>,
    /// Generate nothing, and exit with 1 if this AuthorizationConfiguration keeps any policy from holding
    #[arg(long, value_name = "FILE", conflicts_with = "output_dir")]
    check: Option<PathBuf>,
    #[command(flatten)]
    release: ReleaseFlags,
}

impl Authorization {
    pub fn run(self) -> Result<Outcome, Failure> {
        let policies = load_bundle(&self.policies, &self.release)?.authorization;
        if policies.is_empty() {
            return Err(Failure::message("the files hold no SelectorPolicy and no anonymous allow-list"));
        }
        let cache_ttl = self.cache_ttl.unwrap_or_else(|| default_cache_ttl(&policies));
        if let Some(file) = &self.check {
            return check(file, &policies, cache_ttl);
        }
        // These paths are on the API server's host, so they are joined as on Linux.
        let path = |file: &str| match file.starts_with('/') {
            true => file.to_owned(),
            false => format!("{}/{file}", self.config_dir.trim_end_matches('/')),
        };
        let connection = Connection {
            url: &self.url,
            kubeconfig: &path(KUBECONFIG),
            ca: &path(&self.ca_file),
            client_certificate: &path(&self.client_cert),
            client_key: &path(&self.client_key),
            own_user: self.own_user.name(),
            timeout: self.timeout,
            cache_ttl,
        };
        let arena = Arena::new();
        let registration = generate(&arena, &policies, &connection);
        report(&registration.warnings);
        let configuration = format!(
            "# {CONFIGURATION}, for kube-apiserver's --authorization-config.\n\
         # Generate it again when the policies change: celadon never sees what these matchConditions skip.\n{}",
            yaml::to_string(registration.configuration)
        );
        let kubeconfig = format!(
            "# {KUBECONFIG}, for the kubeConfigFile of {CONFIGURATION}.\n{}",
            yaml::to_string(registration.kubeconfig)
        );
        let mut files = vec![(CONFIGURATION, configuration), (KUBECONFIG, kubeconfig)];
        if !registration.lookups.is_empty() {
            let objects: Vec<_> = registration.lookups.into_iter().map(yaml::to_string).collect();
            let head = format!("# {LOOKUPS}, for kubectl apply. It lets celadon read the objects that byName needs.");
            files.push((LOOKUPS, format!("{head}\n{}", objects.join("---\n"))));
        }
        match &self.output_dir {
            // The configuration comes last, since the API server reloads it at once and needs the kubeconfig.
            Some(folder) => files.iter().rev().try_for_each(|(name, text)| replace(folder, name, text))?,
            None => {
                let texts: Vec<_> = files.into_iter().map(|(_, text)| text).collect();
                write!(io::stdout().lock(), "{}", texts.join("---\n"))?;
            }
        }
        Ok(Outcome::Success)
    }
}

fn check(file: &Path, policies: &PolicySet, cache_ttl: Duration) -> Result<Outcome, Failure> {
    let name = file.display().to_string();
    let findings = Configured::read(&name, input::documents(file))?.compare(policies, cache_ttl);
    report(&findings);
    let is_sound = findings.iter().all(|finding| finding.severity != Severity::Error);
    if is_sound {
        writeln!(io::stdout().lock(), "{name} sends celadon every request that the policies govern")?;
    }
    Ok(Outcome::passed_if(is_sound))
}

/// Writes a file in one step, so that an API server that watches it never reads a part.
fn replace(folder: &Path, name: &str, text: &str) -> Result<(), Failure> {
    let path = folder.join(name);
    write_atomically(&path, text)
        .map_err(|error| Failure::message(format_args!("cannot write {}: {error}", path.display())))
}

fn url(text: &str) -> Result<String, &'static str> {
    match text.parse::<http::Uri>() {
        Ok(url) if url.scheme_str() != Some("https") => Err("it must start with https://"),
        Ok(url) if url.query().is_some() => Err("it must have no query"),
        Ok(url) if url.path() == "/" => Ok(format!("{}/authorize", text.trim_end_matches('/'))),
        Ok(_) => Ok(text.to_owned()),
        Err(_) => Err("it is not a URL"),
    }
}

fn absolute_path(text: &str) -> Result<String, &'static str> {
    if text.starts_with('/') { Ok(text.to_owned()) } else { Err("the API server needs an absolute path") }
}

fn duration(text: &str) -> Result<Duration, &'static str> {
    let duration = text.parse::<jiff::SignedDuration>().ok().and_then(|duration| Duration::try_from(duration).ok());
    match duration.ok_or("expected a duration, such as 500ms or 10s")? {
        duration if duration.as_millis() == 0 => {
            Err("it must be at least 1ms, since the API server reads zero as its own default")
        }
        duration if duration > Duration::from_hours(24) => Err("it must be at most 24h"),
        duration => Ok(duration),
    }
}

fn timeout(text: &str) -> Result<Duration, &'static str> {
    Some(duration(text)?)
        .filter(|timeout| *timeout <= Duration::from_secs(30))
        .ok_or("the API server accepts at most 30s")
}
