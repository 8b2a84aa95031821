//! A blocking HTTP client for one server.

use serde_json::Value;
use ureq::tls::{Certificate, ClientCert, PemItem, PrivateKey, RootCerts, TlsConfig};

use super::certificates::provider;
use super::{Identity, PATIENCE};

#[derive(Clone)]
pub struct Client {
    agent: ureq::Agent,
    url: String,
    headers: Vec<(String, String)>,
}

#[derive(Debug)]
pub struct Reply {
    pub status: u16,
    /// A body that is not JSON is kept as a string.
    pub body: Value,
    /// The text of each `Warning` header, unquoted.
    pub warnings: Vec<String>,
}

impl Client {
    /// A client for plain HTTP. `url` has no path.
    pub fn plain(url: &str) -> Self {
        Self::tls(url, "", None)
    }

    /// A client that trusts the certificates in `authorities` (PEM), and may present one of its own.
    pub fn tls(url: &str, authorities: &str, identity: Option<&Identity>) -> Self {
        let own = identity.map(|identity| {
            let key = PrivateKey::from_pem(identity.key.as_bytes()).expect("reading a key");
            ClientCert::new_with_certs(&certificates(&identity.certificate), key)
        });
        let tls = TlsConfig::builder()
            .unversioned_rustls_crypto_provider(provider())
            .root_certs(RootCerts::new_with_certs(&certificates(authorities)))
            .client_cert(own);
        let config = ureq::Agent::config_builder()
            .tls_config(tls.build())
            .proxy(None)
            .max_redirects(0)
            .http_status_as_error(false)
            .timeout_global(Some(PATIENCE));
        Self { agent: config.build().new_agent(), url: url.to_owned(), headers: Vec::new() }
    }

    /// A copy that also sends this header. Repeat it for headers such as `Impersonate-Group`.
    pub fn with_header(&self, name: &str, value: &str) -> Self {
        let mut client = self.clone();
        client.headers.push((name.to_owned(), value.to_owned()));
        client
    }

    pub fn get(&self, path: &str) -> Reply {
        self.request("GET", path, None)
    }

    pub fn post(&self, path: &str, body: &Value) -> Reply {
        self.request("POST", path, Some(body))
    }

    pub fn put(&self, path: &str, body: &Value) -> Reply {
        self.request("PUT", path, Some(body))
    }

    pub fn delete(&self, path: &str) -> Reply {
        self.request("DELETE", path, None)
    }

    /// Sends a JSON merge patch. For another kind, set `Content-Type` and use `request`.
    pub fn patch(&self, path: &str, body: &Value) -> Reply {
        self.with_header("Content-Type", "application/merge-patch+json").request("PATCH", path, Some(body))
    }

    pub fn request(&self, method: &str, path: &str, body: Option<&Value>) -> Reply {
        let body = body.map(Value::to_string).unwrap_or_default();
        self.send(method, path, body.as_bytes()).unwrap_or_else(|error| panic!("{method} {}{path}: {error}", self.url))
    }

    /// Sends any bytes, and returns a failure to connect rather than panicking.
    pub fn send(&self, method: &str, path: &str, body: &[u8]) -> Result<Reply, ureq::Error> {
        let mut request = ureq::http::Request::builder().method(method).uri(format!("{}{path}", self.url));
        if !self.headers.iter().any(|(name, _)| name.eq_ignore_ascii_case("content-type")) {
            request = request.header("Content-Type", "application/json");
        }
        for (name, value) in &self.headers {
            request = request.header(name, value);
        }
        let mut response =
            if body.is_empty() { self.agent.run(request.body(())?)? } else { self.agent.run(request.body(body)?)? };
        let bytes = response.body_mut().with_config().limit(u64::MAX).read_to_vec()?;
        let warnings = response.headers().get_all("warning").iter();
        Ok(Reply {
            status: response.status().as_u16(),
            body: serde_json::from_slice(&bytes).unwrap_or_else(|_| String::from_utf8_lossy(&bytes).into()),
            warnings: warnings.map(|header| warning_text(&String::from_utf8_lossy(header.as_bytes()))).collect(),
        })
    }

    /// For `eventually`: whether a GET of `path` succeeds.
    pub fn probe(&self, path: &str) -> Result<Value, String> {
        let reply = self.send("GET", path, &[]).map_err(|error| error.to_string())?;
        reply.result().map_err(|reply| format!("{reply:?}"))
    }
}

impl Reply {
    pub fn succeeded(&self) -> bool {
        (200..300).contains(&self.status)
    }

    /// For `eventually`: the body of a success, or the whole failure.
    pub fn result(self) -> Result<Value, Self> {
        if self.succeeded() { Ok(self.body) } else { Err(self) }
    }

    /// The body of a reply that must be a success.
    #[track_caller]
    pub fn success(self) -> Value {
        assert!(self.succeeded(), "HTTP {}: {}", self.status, self.body);
        self.body
    }

    /// The message of a `Status`, or a body that is plain text.
    pub fn message(&self) -> &str {
        self.body["message"].as_str().or(self.body.as_str()).unwrap_or_default()
    }
}

fn certificates(pem: &str) -> Vec<Certificate<'static>> {
    let items = ureq::tls::parse_pem(pem.as_bytes()).map(|item| item.expect("reading PEM"));
    items.filter_map(|item| if let PemItem::Certificate(found) = item { Some(found) } else { None }).collect()
}

/// The header is `299 - "text"`, where only quotes and backslashes are escaped.
fn warning_text(header: &str) -> String {
    let quoted = header.strip_prefix("299 - ").unwrap_or(header);
    serde_json::from_str(quoted).unwrap_or_else(|_| header.to_owned())
}
