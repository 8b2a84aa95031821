//! Running `celadon serve`.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

use super::{Authority, Client, Identity, Process, celadon, eventually, free_port};

/// The arguments of a server. Its ports are always free ones on loopback.
#[derive(Default)]
pub struct Serve {
    arguments: Vec<OsString>,
    environment: Vec<(OsString, OsString)>,
    without_certificate: bool,
    port: Option<u16>,
    memory_cap: Option<usize>,
    output: Option<PathBuf>,
}

impl Serve {
    /// A server for the policies in a file or folder.
    pub fn policies(path: impl AsRef<Path>) -> Self {
        Self::default().arg("--policies").arg(path.as_ref())
    }

    pub fn arg(mut self, argument: impl AsRef<OsStr>) -> Self {
        self.arguments.push(argument.as_ref().to_owned());
        self
    }

    pub fn args(self, arguments: impl IntoIterator<Item: AsRef<OsStr>>) -> Self {
        arguments.into_iter().fold(self, Self::arg)
    }

    pub fn env(mut self, name: impl AsRef<OsStr>, value: impl AsRef<OsStr>) -> Self {
        self.environment.push((name.as_ref().to_owned(), value.as_ref().to_owned()));
        self
    }

    /// Leaves out `--tls-cert` and `--tls-key`, for a server that gets its certificate another way.
    pub fn without_certificate(self) -> Self {
        Self { without_certificate: true, ..self }
    }

    /// Chooses the TLS port, for a test that needs to know it beforehand.
    pub fn port(self, port: u16) -> Self {
        Self { port: Some(port), ..self }
    }

    /// Limits the bytes that the server may map for writing, touched or not. It needs `prlimit`.
    pub fn memory_cap(self, bytes: usize) -> Self {
        Self { memory_cap: Some(bytes), ..self }
    }

    /// Sends both output streams to a file or a pipe, and not to the process's log.
    pub fn output_to(self, path: &Path) -> Self {
        Self { output: Some(path.to_owned()), ..self }
    }

    /// Starts the server and waits until it is ready.
    pub fn start(self) -> Server {
        let mut server = self.spawn();
        server.wait_until_ready();
        server
    }

    /// Starts the server without waiting.
    pub fn spawn(mut self) -> Server {
        let folder = tempfile::tempdir().expect("creating a folder");
        let authority = Authority::new("celadon under test");
        std::fs::write(folder.path().join("ca.crt"), authority.pem()).expect("writing the CA certificate");
        // The test's own flags come last, where they override these.
        let own = std::mem::take(&mut self.arguments);
        if !self.without_certificate {
            let (certificate, key) = authority.server().write(folder.path(), "tls");
            self = self.arg("--tls-cert").arg(certificate).arg("--tls-key").arg(key);
        }
        let (port, metrics_port) = (self.port.unwrap_or_else(free_port), free_port());
        let serve = self
            .args([format!("--listen=127.0.0.1:{port}"), format!("--metrics-listen=127.0.0.1:{metrics_port}")])
            .args(own);
        Server { process: serve.process(), folder, authority, port, metrics_port, serve }
    }

    fn process(&self) -> Process {
        let mut command = celadon();
        if let Some(bytes) = self.memory_cap {
            command = Command::new("prlimit");
            command.arg(format!("--data={bytes}")).arg(celadon().get_program());
        } else if let Some(path) = &self.output {
            command = Command::new("sh");
            command.args(["-c", r#"exec "$@" >"$0" 2>&1"#]).arg(path).arg(celadon().get_program());
        }
        Process::spawn(command.arg("serve").args(&self.arguments).envs(self.environment.iter().cloned()))
    }
}

pub struct Server {
    pub process: Process,
    /// Holds `ca.crt`, `tls.crt` and `tls.key`.
    pub folder: TempDir,
    /// Issued the serving certificate.
    pub authority: Authority,
    pub port: u16,
    pub metrics_port: u16,
    serve: Serve,
}

impl Server {
    /// The address of a route on the TLS port.
    pub fn url(&self, route: &str) -> String {
        format!("https://127.0.0.1:{}{route}", self.port)
    }

    pub fn ca_file(&self) -> PathBuf {
        self.folder.path().join("ca.crt")
    }

    /// A webhook's `clientConfig` that calls `route`.
    pub fn client_config(&self, route: &str) -> Value {
        serde_json::json!({"url": self.url(route), "caBundle": self.authority.bundle()})
    }

    /// A client for the TLS port.
    pub fn client(&self, identity: Option<&Identity>) -> Client {
        Client::tls(&self.url(""), &self.authority.pem(), identity)
    }

    /// A client for the plain port, which has the metrics and probes.
    pub fn metrics(&self) -> Client {
        Client::plain(&format!("http://127.0.0.1:{}", self.metrics_port))
    }

    /// The value of a series, given without `celadon_` and with its labels in order. One that is absent is zero.
    pub fn metric(&self, series: &str) -> f64 {
        let (exposed, prefix) = (self.metrics().get("/metrics"), format!("celadon_{series} "));
        let value = exposed.message().lines().find_map(|line| line.strip_prefix(&prefix));
        value.map_or(0.0, |value| value.parse().expect("a number"))
    }

    #[track_caller]
    pub fn wait_for_metric(&self, series: &str, value: f64) {
        eventually(&format!("{series} is {value}"), || match self.metric(series) {
            found if found == value => Ok(()),
            found => Err(found),
        });
    }

    pub fn wait_until_ready(&mut self) {
        let probes = self.metrics();
        eventually("celadon is ready", || {
            self.process.assert_running();
            probes.probe("/readyz")
        });
    }

    /// Kills the server if it runs, and starts it again with the same ports and certificate.
    pub fn restart(&mut self) {
        self.process.kill();
        self.process = self.serve.process();
        self.wait_until_ready();
    }
}
