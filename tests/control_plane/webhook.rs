//! A TLS webhook inside the test, which records its reviews and answers from a closure.

use std::convert::Infallible;
use std::net::Ipv4Addr;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, channel};

use base64::Engine;
use bytes::Bytes;
use http_body_util::{BodyExt, Full};
use hyper::body::Incoming;
use hyper_util::rt::TokioIo;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use serde_json::{Value, json};
use tokio::net::TcpListener;
use tokio::runtime::Runtime;
use tokio_rustls::TlsAcceptor;

use super::certificates::provider;
use super::{Authority, Identity};

type Answer = Arc<dyn Fn(&Value) -> Value + Send + Sync>;

/// Serves every path, until it is dropped.
pub struct Webhook {
    _runtime: Runtime,
    authority: Authority,
    port: u16,
    reviews: Receiver<Value>,
}

impl Webhook {
    /// An admission webhook that allows everything.
    pub fn capturing() -> Self {
        Self::admission(|_| json!({"allowed": true}))
    }

    /// An admission webhook whose closure turns a review's `request` into the operations of a JSON Patch.
    pub fn patching(patch: impl Fn(&Value) -> Value + Send + Sync + 'static) -> Self {
        Self::admission(move |request| {
            let patch = base64::engine::general_purpose::STANDARD.encode(patch(request).to_string());
            json!({"allowed": true, "patchType": "JSONPatch", "patch": patch})
        })
    }

    /// An admission webhook whose closure turns a review's `request` into its `response`, less the uid.
    pub fn admission(respond: impl Fn(&Value) -> Value + Send + Sync + 'static) -> Self {
        Self::scripted(move |review| {
            let mut response = respond(&review["request"]);
            response["uid"] = review["request"]["uid"].clone();
            json!({"apiVersion": review["apiVersion"], "kind": review["kind"], "response": response})
        })
    }

    /// A webhook of any kind, whose closure turns a whole request body into a whole response body.
    pub fn scripted(answer: impl Fn(&Value) -> Value + Send + Sync + 'static) -> Self {
        let (record, reviews) = channel();
        let answer: Answer = Arc::new(move |review| {
            // This fails only while the webhook is being dropped.
            let _ = record.send(review.clone());
            answer(review)
        });
        let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build();
        let runtime = runtime.expect("starting a runtime");
        let listener = runtime.block_on(TcpListener::bind((Ipv4Addr::LOCALHOST, 0))).expect("listening");
        let port = listener.local_addr().expect("a bound address").port();
        let authority = Authority::new("test webhook");
        runtime.spawn(serve(listener, acceptor(&authority.server()), answer));
        Self { _runtime: runtime, authority, port, reviews }
    }

    pub fn url(&self) -> String {
        format!("https://127.0.0.1:{}/", self.port)
    }

    pub fn authority(&self) -> &Authority {
        &self.authority
    }

    /// A webhook's `clientConfig` that calls this one.
    pub fn client_config(&self) -> Value {
        json!({"url": self.url(), "caBundle": self.authority.bundle()})
    }

    /// The whole reviews that arrived since the last call, oldest first.
    pub fn take(&self) -> Vec<Value> {
        self.reviews.try_iter().collect()
    }
}

fn acceptor(identity: &Identity) -> TlsAcceptor {
    let certificate = CertificateDer::from_pem_slice(identity.certificate.as_bytes()).expect("reading a certificate");
    let key = PrivateKeyDer::from_pem_slice(identity.key.as_bytes()).expect("reading a key");
    let config = rustls::ServerConfig::builder_with_provider(provider())
        .with_safe_default_protocol_versions()
        .and_then(|builder| builder.with_no_client_auth().with_single_cert(vec![certificate], key));
    Arc::new(config.expect("configuring TLS")).into()
}

async fn serve(listener: TcpListener, acceptor: TlsAcceptor, answer: Answer) {
    while let Ok((stream, _)) = listener.accept().await {
        let (acceptor, answer) = (acceptor.clone(), answer.clone());
        // A caller that hangs up is the test's business, so errors here are dropped.
        tokio::spawn(async move {
            stream.set_nodelay(true).ok()?;
            let stream = TokioIo::new(acceptor.accept(stream).await.ok()?);
            let service = hyper::service::service_fn(|request| respond(request, answer.clone()));
            hyper::server::conn::http1::Builder::new().serve_connection(stream, service).await.ok()
        });
    }
}

async fn respond(request: http::Request<Incoming>, answer: Answer) -> Result<http::Response<Full<Bytes>>, Infallible> {
    let body = request.into_body().collect().await.map(|body| body.to_bytes()).unwrap_or_default();
    let reply = answer(&serde_json::from_slice(&body).unwrap_or_default()).to_string();
    let response = http::Response::builder().header("Content-Type", "application/json").body(reply.into());
    Ok(response.expect("a valid response"))
}
