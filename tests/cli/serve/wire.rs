//! Clients that show what an ordinary one hides: HTTP/1.1 byte by byte, and HTTP/2.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::sync::Arc;

use http_body_util::{BodyExt, Full};
use hyper_util::rt::{TokioExecutor, TokioIo};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, ServerName};
use rustls::{ClientConfig, ClientConnection, RootCertStore, StreamOwned};
use serde_json::Value;

use crate::control_plane::{PATIENCE, Server};

fn config(server: &Server, protocol: &str) -> Arc<ClientConfig> {
    let mut roots = RootCertStore::empty();
    roots.add(CertificateDer::from_pem_slice(server.authority.pem().as_bytes()).unwrap()).unwrap();
    #[expect(deprecated, reason = "ring is the only provider that is built")]
    let builder = ClientConfig::builder();
    let mut config = builder.with_root_certificates(roots).with_no_client_auth();
    config.alpn_protocols = vec![protocol.into()];
    Arc::new(config)
}

fn localhost() -> ServerName<'static> {
    ServerName::try_from("localhost").unwrap()
}

pub fn connect(port: u16) -> TcpStream {
    let socket = TcpStream::connect(("127.0.0.1", port)).unwrap();
    socket.set_nodelay(true).unwrap();
    socket.set_read_timeout(Some(PATIENCE)).unwrap();
    socket
}

/// One HTTP/1.1 connection.
pub struct Connection(BufReader<StreamOwned<ClientConnection, TcpStream>>);

pub struct Response {
    pub status: u16,
    /// In lower case.
    pub head: String,
    pub body: Value,
}

impl Connection {
    pub fn open(server: &Server) -> Self {
        let tls = ClientConnection::new(config(server, "http/1.1"), localhost()).unwrap();
        Self(BufReader::new(StreamOwned::new(tls, connect(server.port))))
    }

    pub fn write(&mut self, bytes: &[u8]) -> &mut Self {
        self.0.get_mut().write_all(bytes).and_then(|()| self.0.get_mut().flush()).unwrap();
        self
    }

    /// Sends the headers of a POST.
    pub fn announce(&mut self, path: &str, length: usize) -> &mut Self {
        self.write(format!("POST {path} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {length}\r\n\r\n").as_bytes())
    }

    pub fn post(&mut self, path: &str, body: &[u8]) -> Response {
        self.announce(path, body.len()).write(body).response()
    }

    pub fn response(&mut self) -> Response {
        let mut head = String::new();
        while !head.ends_with("\r\n\r\n") {
            assert_ne!(self.0.read_line(&mut head).unwrap(), 0, "the server hung up after {head:?}");
        }
        let head = head.to_lowercase();
        let length = head.lines().find_map(|line| line.strip_prefix("content-length: ")).unwrap();
        let mut body = vec![0; length.parse().unwrap()];
        self.0.read_exact(&mut body).unwrap();
        Response { status: head[9..12].parse().unwrap(), body: serde_json::from_slice(&body).unwrap(), head }
    }
}

impl Response {
    #[track_caller]
    pub fn assert_refused(&self, status: u16, cause: &str) {
        assert_eq!(self.status, status, "{}", self.body);
        assert!(self.body["message"].as_str().unwrap().contains(cause), "{}", self.body);
    }
}

/// Whether the server closes the connection, rather than leaving the reader to time out.
pub fn is_closed_by_server(mut stream: impl Read) -> bool {
    let kind = stream.read_to_end(&mut Vec::new()).err().map(|error| error.kind());
    !matches!(kind, Some(std::io::ErrorKind::WouldBlock | std::io::ErrorKind::TimedOut))
}

impl Read for Connection {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        self.0.read(buffer)
    }
}

/// Posts all the bodies at once over one HTTP/2 connection.
pub fn post_over_http2(server: &Server, path: &str, bodies: Vec<Vec<u8>>) -> Vec<(u16, Value)> {
    tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap().block_on(async {
        let socket = tokio::net::TcpStream::connect(("127.0.0.1", server.port)).await.unwrap();
        let stream = tokio_rustls::TlsConnector::from(config(server, "h2")).connect(localhost(), socket).await.unwrap();
        let handshake = hyper::client::conn::http2::handshake(TokioExecutor::new(), TokioIo::new(stream));
        let (sender, connection) = handshake.await.unwrap();
        tokio::spawn(connection);
        let post = async |body: Vec<u8>| {
            let request = http::Request::post(server.url(path)).body(Full::new(bytes::Bytes::from(body))).unwrap();
            let response = sender.clone().send_request(request).await.unwrap();
            let status = response.status().as_u16();
            (status, serde_json::from_slice(&response.collect().await.unwrap().to_bytes()).unwrap())
        };
        futures_util::future::join_all(bodies.into_iter().map(post)).await
    })
}
