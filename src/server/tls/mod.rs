//! The webhook port's TLS configuration, which can be replaced while connections are open.

mod files;
mod handover;
mod issue;
mod rotation;
mod secret;

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use arc_swap::ArcSwapOption;
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::server::{NoServerSessionStorage, WebPkiClientVerifier};
use rustls::{RootCertStore, ServerConfig};
use tokio::sync::watch;
use tokio_rustls::TlsAcceptor;

use super::health::Component;
use super::metrics::Metrics;
pub use files::CertificateFiles;
use handover::Handover;
pub use secret::ManagedSecret;

const RELOAD_INTERVAL: Duration = Duration::from_millis(500);

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot read {}: {source}", path.display())]
    Read { path: PathBuf, source: io::Error },
    #[error("the {what} is not valid PEM: {cause}")]
    Pem { what: &'static str, cause: String },
    #[error("the certificate and key cannot be used together: {0}")]
    Unusable(#[from] rustls::Error),
    #[error("cannot issue a certificate: {0}")]
    Issue(#[from] rcgen::Error),
    #[error("cannot keep the Secret {name}: {cause}")]
    Secret { name: String, cause: String },
}

/// A certificate chain and its key, as PEM.
#[derive(Clone, PartialEq, Eq)]
pub struct Identity {
    chain: String,
    key: String,
}

/// Where the server's certificate comes from.
pub enum Source {
    Files {
        files: CertificateFiles,
        /// Whether this process also tells the API server which CAs to trust.
        registers: bool,
    },
    Secret(Box<ManagedSecret>),
    /// Made at start-up and kept in memory, for these host names.
    Own(Vec<String>),
}

pub struct Tls {
    config: ArcSwapOption<ServerConfig>,
    /// The CA certificates, as PEM, that callers have to trust. Empty until there is a certificate.
    pub authorities: watch::Sender<String>,
    /// The value of `authorities` that the webhook configurations were last seen to hold.
    pub registered_authorities: ArcSwapOption<String>,
}

impl Tls {
    pub fn acceptor(&self) -> io::Result<TlsAcceptor> {
        self.config.load_full().map(TlsAcceptor::from).ok_or_else(|| io::Error::other("no certificate yet"))
    }
}

/// Keeps a [`Tls`] in step with its source and with the client CA's file.
pub struct CertReloader {
    pub tls: Arc<Tls>,
    client_ca: Option<PathBuf>,
    installed: Option<(Identity, Option<String>)>,
    metrics: Arc<Metrics>,
}

impl CertReloader {
    /// Installs the first certificate, unless it has to come from a cluster. A fault in a file is fatal only now.
    pub fn start(source: Source, client_ca: Option<PathBuf>, metrics: Arc<Metrics>) -> Result<Arc<Tls>, Error> {
        let tls = Arc::new(Tls {
            config: ArcSwapOption::empty(),
            authorities: watch::Sender::default(),
            registered_authorities: ArcSwapOption::empty(),
        });
        metrics.health.wait_for(Component::Certificate);
        let keeper = Self { tls: Arc::clone(&tls), client_ca, installed: None, metrics };
        match source {
            Source::Files { files, registers: false } => keeper.follow(move || files.read())?,
            Source::Files { files, registers: true } => {
                let mut handover = Handover::default();
                keeper.follow(move || handover.smooth(files.read()?, Instant::now()))?;
            }
            Source::Own(names) => {
                let issued = issue::issue(&names, jiff::Timestamp::now(), issue::OWN_LIFETIME)?;
                keeper.follow(move || Ok((issued.identity.clone(), issued.authority.clone())))?;
            }
            Source::Secret(secret) => {
                keeper.client_ca.as_deref().map(|path| roots(&read(path)?)).transpose()?;
                tokio::spawn(secret.keep(keeper));
            }
        }
        Ok(tls)
    }

    fn follow(mut self, mut current: impl FnMut() -> Result<Offer, Error> + Send + 'static) -> Result<(), Error> {
        self.install(current()?)?;
        tokio::spawn(async move {
            loop {
                tokio::time::sleep(RELOAD_INTERVAL).await;
                self.update(current());
            }
        });
        Ok(())
    }

    /// Installs what the source offers now. After a failure the last good certificate goes on serving.
    fn update(&mut self, offer: Result<Offer, Error>) {
        if let Err(error) = offer.and_then(|offer| self.install(offer)) {
            self.metrics.health.failing(Component::Certificate, error);
        }
    }

    fn install(&mut self, (identity, authorities): Offer) -> Result<(), Error> {
        let wanted = (identity, self.client_ca.as_deref().map(read).transpose()?);
        let authorities = only_certificates(&authorities)?;
        if self.installed.as_ref() != Some(&wanted) {
            let expiry = issue::Facts::of(&wanted.0.chain)?.not_after;
            self.tls.config.store(Some(Arc::new(server_config(&wanted.0, wanted.1.as_deref())?)));
            self.installed = Some(wanted);
            self.metrics.certificate_loaded(expiry);
            tracing::info!(expires = %expiry, "certificate loaded");
        }
        self.tls.authorities.send_if_modified(|known| std::mem::replace(known, authorities) != *known);
        self.metrics.health.working(Component::Certificate);
        Ok(())
    }
}

/// A certificate to serve, and the CAs that callers should trust.
type Offer = (Identity, String);

fn server_config(identity: &Identity, client_ca: Option<&str>) -> Result<ServerConfig, Error> {
    #[expect(deprecated, reason = "ring lacks only post-quantum key exchange, and builds without CMake")]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    let builder = ServerConfig::builder_with_provider(Arc::clone(&provider)).with_safe_default_protocol_versions()?;
    let builder = match client_ca {
        None => builder.with_no_client_auth(),
        Some(pem) => {
            let verifier = WebPkiClientVerifier::builder_with_provider(Arc::new(roots(pem)?), provider).build();
            builder.with_client_cert_verifier(verifier.map_err(|cause| not_pem("client CA", cause))?)
        }
    };
    let key = PrivateKeyDer::from_pem_slice(identity.key.as_bytes()).map_err(|cause| not_pem("private key", cause))?;
    let mut config = builder.with_single_cert(certificates(&identity.chain, "certificate")?, key)?;
    config.alpn_protocols = vec![b"h2".to_vec(), b"http/1.1".to_vec()];
    // The API server never resumes a session.
    config.session_storage = Arc::new(NoServerSessionStorage {});
    config.send_tls13_tickets = 0;
    Ok(config)
}

fn roots(pem: &str) -> Result<RootCertStore, Error> {
    let mut roots = RootCertStore::empty();
    for certificate in certificates(pem, "client CA")? {
        roots.add(certificate).map_err(|cause| not_pem("client CA", cause))?;
    }
    Ok(roots)
}

fn certificates(pem: &str, what: &'static str) -> Result<Vec<CertificateDer<'static>>, Error> {
    let found: Result<Vec<_>, _> = CertificateDer::pem_slice_iter(pem.as_bytes()).collect();
    let found = found.map_err(|cause| not_pem(what, cause))?;
    if found.is_empty() { Err(not_pem(what, "it holds no certificate")) } else { Ok(found) }
}

/// The certificates in `pem` and nothing else: a key in the same file must never be published with them.
pub fn only_certificates(pem: &str) -> Result<String, Error> {
    let mut text = String::new();
    for certificate in certificates(pem, "CA certificate")? {
        text.push_str("-----BEGIN CERTIFICATE-----\n");
        // 48 bytes make PEM's line of 64 characters.
        text.extend(certificate.chunks(48).map(|line| BASE64_STANDARD.encode(line) + "\n"));
        text.push_str("-----END CERTIFICATE-----\n");
    }
    Ok(text)
}

fn not_pem(what: &'static str, cause: impl ToString) -> Error {
    Error::Pem { what, cause: cause.to_string() }
}

fn read(path: &Path) -> Result<String, Error> {
    std::fs::read_to_string(path).map_err(|source| Error::Read { path: path.to_owned(), source })
}
