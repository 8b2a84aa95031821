//! Accepting connections, serving HTTP/1.1 and HTTP/2 on them, and closing them without losing a request.

use std::convert::Infallible;
use std::io;
use std::pin::pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::{Duration, Instant};

use axum::Router;
use axum::response::Response;
use futures_util::FutureExt;
use http::header::{CONNECTION, HeaderValue};
use http::{Request, Version};
use hyper::body::Incoming;
use hyper::server::conn::{http1, http2};
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioExecutor, TokioIo};
use hyper_util::server::graceful::GracefulConnection;
use tokio::io::{AsyncRead, AsyncWrite, BufReader};
use tokio::net::{TcpListener, TcpStream};
use tokio::runtime::Handle;
use tokio::sync::watch;
use tokio::task::JoinHandle;
use tokio::time::{sleep, timeout};
use tower::ServiceExt;

use super::limits::Budget;
use super::metrics::Metrics;
use super::threads::Placement;
use super::tls::Tls;

/// Longer than the API server's 90 seconds, so that it closes first: it does not retry a review that crosses our close.
const IDLE_TIMEOUT: Duration = Duration::from_secs(120);
/// How long a closing HTTP/1.1 connection waits for a request that may be on its way already.
const LAST_CALL: Duration = Duration::from_secs(1);
/// No review takes longer, so a connection that outlasts this is stuck on its client.
const CLOSING_TIMEOUT: Duration = Duration::from_secs(30);
const READ_BUFFER_BYTES: usize = 64 << 10;
const TLS_RECORD_BYTES: usize = 16 << 10;
const HEADER_BYTES: u32 = 16 << 10;

/// The steps of a shutdown, in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Lifecycle {
    Serving,
    /// Not ready, but still accepting: the news has to reach every API server first.
    Draining,
    /// Finishing what was accepted.
    Closing,
}

/// One listening port.
pub struct Port {
    pub router: Router,
    pub tls: Option<Arc<Tls>>,
    pub connections: Arc<Budget>,
    /// When the port is full, a connection that has begun no request for this long makes way for a new one.
    pub idle_enough: Duration,
    pub read_timeout: Duration,
    pub metrics: Arc<Metrics>,
}

impl Port {
    /// Hands connections to `workers` until the lifecycle is [`Lifecycle::Closing`]. Each connection keeps a copy of
    /// `lifecycle` for as long as it lives, so the sender can tell when all are done.
    pub async fn serve(self, listener: TcpListener, workers: Vec<Handle>, mut lifecycle: watch::Receiver<Lifecycle>) {
        let (port, workers) = (Arc::new(self), Placement::new(workers));
        let mut open = Vec::<(Arc<ConnectionState>, JoinHandle<()>)>::new();
        loop {
            let accepted = tokio::select! {
                biased; // Whoever is in the backlog has connected already, and would be reset.
                accepted = listener.accept() => accepted,
                _ = lifecycle.wait_for(|lifecycle| *lifecycle == Lifecycle::Closing) => return,
            };
            let Ok(stream) = accepted.and_then(|(stream, _)| stream.into_std()) else {
                port.metrics.connection_refused("accept");
                sleep(Duration::from_millis(50)).await; // Usually out of file descriptors.
                continue;
            };
            open.retain(|(_, task)| !task.is_finished());
            let mut place = port.connections.reserve(1);
            if place.is_none() {
                port.close_idlest(&mut open).await;
                place = port.connections.reserve(1);
            }
            let Some(place) = place else {
                port.metrics.connection_refused("limit");
                continue;
            };
            let state = Arc::new(ConnectionState::new());
            let (port, lifecycle, own_state) = (Arc::clone(&port), lifecycle.clone(), Arc::clone(&state));
            let task = workers.spawn(async move {
                if let Err(error) = port.open(stream, own_state, lifecycle).await {
                    tracing::debug!(%error, "connection refused");
                    port.metrics.connection_refused("handshake");
                }
                drop(place);
            });
            open.extend(task.map(|task| (state, task)));
        }
    }

    async fn close_idlest(&self, open: &mut Vec<(Arc<ConnectionState>, JoinHandle<()>)>) {
        let idlest = open.iter().map(|(state, _)| state.last_request()).enumerate().min_by_key(|(_, last)| *last);
        if let Some((position, _)) = idlest.filter(|(_, last)| last.elapsed() >= self.idle_enough) {
            let (_, task) = open.swap_remove(position);
            task.abort();
            // Its place is free only once it has ended.
            let _ = task.await;
            self.metrics.connection_refused("idle");
        }
    }

    async fn open(
        &self,
        stream: std::net::TcpStream,
        state: Arc<ConnectionState>,
        lifecycle: watch::Receiver<Lifecycle>,
    ) -> io::Result<()> {
        stream.set_nodelay(true)?;
        let stream = TcpStream::from_std(stream)?;
        match &self.tls {
            None => self.speak(stream, state, Version::HTTP_11, lifecycle).await,
            Some(tls) => {
                // rustls asks for 4 KiB at a time, which would be several system calls for each review.
                let stream = BufReader::with_capacity(TLS_RECORD_BYTES, stream);
                let stream = timeout(self.read_timeout, tls.acceptor()?.accept(stream)).await??;
                let http2 = stream.get_ref().1.alpn_protocol() == Some(b"h2");
                self.speak(stream, state, if http2 { Version::HTTP_2 } else { Version::HTTP_11 }, lifecycle).await;
            }
        }
        Ok(())
    }

    async fn speak<S>(
        &self,
        stream: S,
        state: Arc<ConnectionState>,
        version: Version,
        lifecycle: watch::Receiver<Lifecycle>,
    ) where
        S: AsyncRead + AsyncWrite + Unpin + Send + 'static,
    {
        let (io, service) = (TokioIo::new(stream), service(self.router.clone(), Arc::clone(&state)));
        if version == Version::HTTP_2 {
            let mut builder = http2::Builder::new(TokioExecutor::new());
            builder.auto_date_header(false).max_header_list_size(HEADER_BYTES);
            // GOAWAY tells the client which requests to send again, so there is no race to wait out.
            self.supervise(builder.serve_connection(io, service), &state, Duration::ZERO, lifecycle).await;
        } else {
            let mut builder = http1::Builder::new();
            builder.auto_date_header(false).max_buf_size(READ_BUFFER_BYTES);
            self.supervise(builder.serve_connection(io, service), &state, LAST_CALL, lifecycle).await;
        }
    }

    /// Drives a connection until it ends, falls silent or has to close. One timer serves all of its requests.
    async fn supervise(
        &self,
        connection: impl GracefulConnection,
        state: &ConnectionState,
        last_call: Duration,
        mut lifecycle: watch::Receiver<Lifecycle>,
    ) {
        let mut connection = pin!(connection);
        let silent = async {
            sleep(self.read_timeout).await;
            while state.used.swap(false, Ordering::Relaxed) {
                sleep(IDLE_TIMEOUT).await;
            }
        };
        let closing = async {
            let _ = lifecycle.wait_for(|lifecycle| *lifecycle >= Lifecycle::Draining).await;
            state.draining.store(true, Ordering::Relaxed);
            let _ = lifecycle.wait_for(|lifecycle| *lifecycle == Lifecycle::Closing).await;
            sleep(last_call).await;
        };
        let patience = tokio::select! {
            biased;
            () = closing => CLOSING_TIMEOUT,
            _ = connection.as_mut() => return,
            () = silent => LAST_CALL,
        };
        connection.as_mut().graceful_shutdown();
        let _ = timeout(patience, connection).await;
    }
}

struct ConnectionState {
    opened: Instant,
    /// In seconds since it was opened.
    last_request: AtomicU64,
    /// Whether a request has begun since the last look.
    used: AtomicBool,
    draining: AtomicBool,
}

impl ConnectionState {
    fn new() -> Self {
        Self { opened: Instant::now(), last_request: 0.into(), used: false.into(), draining: false.into() }
    }

    fn last_request(&self) -> Instant {
        self.opened + Duration::from_secs(self.last_request.load(Ordering::Relaxed))
    }
}

fn service(
    router: Router,
    state: Arc<ConnectionState>,
) -> impl Service<Request<Incoming>, Response = Response, Error = Infallible, Future: Send + 'static> + Send + 'static {
    service_fn(move |request: Request<Incoming>| {
        state.used.store(true, Ordering::Relaxed);
        state.last_request.store(state.opened.elapsed().as_secs(), Ordering::Relaxed);
        let last = request.version() < Version::HTTP_2 && state.draining.load(Ordering::Relaxed);
        router.clone().oneshot(request).map(move |response| {
            let Ok(mut response) = response;
            if last {
                response.headers_mut().insert(CONNECTION, HeaderValue::from_static("close"));
            }
            Ok(response)
        })
    })
}
