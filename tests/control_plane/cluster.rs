//! Starting, restarting and reaching etcd and kube-apiserver.

use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::json;
use tempfile::TempDir;

use super::api::Discovery;
use super::certificates::new_key;
use super::{Api, Authority, Client, Outcome, Process, eventually, free_port, program, run, run_with_input};

/// The users of every control plane: token, user name and groups. A user's uid is `TOKEN-uid`.
pub const USERS: [(&str, &str, &[&str]); 4] = [
    ("admin", "admin", &["system:masters"]),
    ("dev", "dev", &["team-a"]),
    ("ops", "ops", &["team-b"]),
    ("node1", "system:node:node1", &["system:nodes"]),
];

/// How to start a control plane. By default it has RBAC, and does not serve MutatingAdmissionPolicy.
#[derive(Clone, Default)]
pub struct Options {
    flags: Vec<String>,
    native_mutation: bool,
    service_account_admission: bool,
}

impl Options {
    /// Adds a flag for kube-apiserver. One that starts with `--authorization-` replaces the default mode.
    pub fn flag(mut self, flag: impl Into<String>) -> Self {
        self.flags.push(flag.into());
        self
    }

    /// Whether the API server serves and evaluates MutatingAdmissionPolicy itself.
    pub fn native_mutation(self, native_mutation: bool) -> Self {
        Self { native_mutation, ..self }
    }

    /// Serves the alpha and beta resources too, but turns on no feature that adds fields to the others.
    pub fn every_api(self) -> Self {
        let gates =
            "ClusterTrustBundle=true,CoordinatedLeaderElection=true,StorageVersionAPI=true,StorageVersionMigrator=true";
        self.flag("--runtime-config=api/all=true").flag(format!("--feature-gates={gates}"))
    }

    /// Keeps the ServiceAccount admission plugin. No controller runs, so the test must create `default` itself.
    pub fn service_account_admission(self) -> Self {
        Self { service_account_admission: true, ..self }
    }

    pub fn start(self) -> ControlPlane {
        let folder = tempfile::Builder::new().prefix("control-plane-").tempdir().expect("creating a folder");
        let etcd_url = format!("http://127.0.0.1:{}", free_port());
        let mut cluster = ControlPlane {
            api_server: None,
            etcd: start_etcd(folder.path(), &etcd_url),
            etcd_url,
            port: free_port(),
            minor: minor_version(),
            authority: Authority::new("control plane"),
            options: self,
            folder,
        };
        cluster.write_credentials();
        cluster.start_api_server();
        cluster
    }
}

pub struct ControlPlane {
    // Dropped in this order: the processes stop before their folder goes.
    api_server: Option<Process>,
    etcd: Process,
    folder: TempDir,
    etcd_url: String,
    port: u16,
    minor: u32,
    authority: Authority,
    options: Options,
}

impl ControlPlane {
    pub fn start() -> Self {
        Self::options().start()
    }

    pub fn options() -> Options {
        Options::default()
    }

    pub fn url(&self) -> String {
        format!("https://127.0.0.1:{}", self.port)
    }

    /// A scratch folder that lives as long as the control plane.
    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// The served version of MutatingAdmissionPolicy, when native mutation is on.
    pub fn mutating_policy_version(&self) -> &'static str {
        match self.minor {
            ..34 => "v1alpha1",
            34..36 => "v1beta1",
            36.. => "v1",
        }
    }

    pub fn admin(&self) -> Api {
        self.user("admin")
    }

    /// A client with a bearer token: one of `USERS`, or a service account's. Keep it, to reuse its connection.
    pub fn user(&self, token: &str) -> Api {
        Api::new(self.client(Some(token)), Discovery::new(self.client(Some("admin"))))
    }

    pub fn anonymous(&self) -> Api {
        Api::new(self.client(None), Discovery::new(self.client(Some("admin"))))
    }

    /// A token for a service account that exists.
    pub fn service_account_token(&self, namespace: &str, name: &str) -> String {
        let path = format!("/api/v1/namespaces/{namespace}/serviceaccounts/{name}/token");
        let issued = self.admin().post(&path, &json!({"spec": {}})).success();
        issued["status"]["token"].as_str().expect("a token in the TokenRequest").to_owned()
    }

    /// Writes a kubeconfig that presents `token`.
    pub fn kubeconfig(&self, token: &str) -> PathBuf {
        let config = json!({
            "apiVersion": "v1", "kind": "Config", "current-context": "test",
            "clusters": [{"name": "test", "cluster": {
                "server": self.url(), "certificate-authority-data": self.authority.bundle(),
            }}],
            "users": [{"name": "test", "user": {"token": token}}],
            "contexts": [{"name": "test", "context": {"cluster": "test", "user": "test"}}],
        });
        self.write(&format!("kubeconfig-{:016x}", fastrand::u64(..)), &config.to_string())
    }

    /// Runs kubectl as the administrator.
    pub fn kubectl(&self, arguments: &[&str]) -> Outcome {
        self.kubectl_as("admin", arguments)
    }

    pub fn kubectl_as(&self, token: &str, arguments: &[&str]) -> Outcome {
        run(self.command("kubectl", token).args(arguments))
    }

    /// Applies YAML or JSON documents as the administrator. They must be accepted.
    #[track_caller]
    pub fn apply(&self, documents: &str) {
        run_with_input(self.command("kubectl", "admin").args(["apply", "--server-side", "-f", "-"]), documents)
            .success();
    }

    /// Runs Helm as the administrator.
    pub fn helm(&self, arguments: &[&str]) -> Outcome {
        run(self.command("helm", "admin").args(arguments))
    }

    /// kubectl or Helm, pointed at this control plane, and kept away from the user's own settings and caches.
    pub fn command(&self, name: &str, token: &str) -> Command {
        let mut command = program(name);
        command.env_clear().env("HOME", self.folder()).env("KUBECONFIG", self.kubeconfig(token));
        command
    }

    /// Starts the controllers of workloads and service accounts, each under its real name. No Pod is ever scheduled.
    pub fn controller_manager(&self) -> Process {
        let controllers =
            "deployment,replicaset,replicationcontroller,statefulset,daemonset,job,cronjob,serviceaccount";
        let mut command = program("kube-controller-manager");
        command.args(["--secure-port=0", "--leader-elect=false", "--use-service-account-credentials"]);
        Process::spawn(
            command.arg(format!("--controllers={controllers}")).arg("--kubeconfig").arg(self.kubeconfig("admin")),
        )
    }

    /// The API server's process, for its id or its log.
    pub fn api_server(&self) -> &Process {
        self.api_server.as_ref().expect("the API server is stopped")
    }

    /// Kills the API server. etcd keeps the data.
    pub fn stop_api_server(&mut self) {
        self.api_server = None;
    }

    /// Starts the API server, on the same port each time, and waits until it is ready.
    pub fn start_api_server(&mut self) {
        self.stop_api_server();
        let mut server = Process::spawn(program("kube-apiserver").current_dir(self.folder()).args(self.flags()));
        let admin = self.admin();
        eventually("kube-apiserver is ready", || {
            self.etcd.assert_running();
            server.assert_running();
            admin.probe("/readyz").and_then(|_| admin.probe("/api/v1/namespaces/default"))
        });
        self.api_server = Some(server);
    }

    pub fn restart_api_server(&mut self) {
        self.start_api_server();
    }

    fn client(&self, token: Option<&str>) -> Client {
        let client = Client::tls(&self.url(), &self.authority.pem(), None);
        match token {
            Some(token) => client.with_header("Authorization", &format!("Bearer {token}")),
            None => client,
        }
    }

    fn write(&self, name: &str, text: &str) -> PathBuf {
        let path = self.folder().join(name);
        std::fs::write(&path, text).unwrap_or_else(|error| panic!("writing {}: {error}", path.display()));
        path
    }

    fn write_credentials(&self) {
        self.authority.server().write(self.folder(), "apiserver");
        let key = new_key();
        self.write("service-accounts.key", &key.serialize_pem());
        self.write("service-accounts.pub", &key.public_key_pem());
        let users = USERS.map(|(token, name, groups)| format!("{token},{name},{token}-uid,\"{}\"\n", groups.join(",")));
        self.write("tokens.csv", &users.concat());
    }

    fn flags(&self) -> Vec<String> {
        let mut flags = FIXED_FLAGS.map(String::from).to_vec();
        flags.extend([format!("--etcd-servers={}", self.etcd_url), format!("--secure-port={}", self.port)]);
        let Options { flags: extra, native_mutation, service_account_admission } = &self.options;
        if !extra.iter().any(|flag| flag.starts_with("--authorization-")) {
            flags.push("--authorization-mode=RBAC".into());
        }
        if !service_account_admission {
            flags.push("--disable-admission-plugins=ServiceAccount".into());
        }
        match (native_mutation, self.mutating_policy_version()) {
            (true, "v1") => {}
            (false, _) => flags.push("--disable-admission-plugins=MutatingAdmissionPolicy".into()),
            (true, version) => flags.extend([
                "--feature-gates=MutatingAdmissionPolicy=true".into(),
                format!("--runtime-config=admissionregistration.k8s.io/{version}=true"),
            ]),
        }
        flags.extend(extra.iter().cloned());
        flags
    }
}

/// Paths are relative to the control plane's folder.
const FIXED_FLAGS: [&str; 11] = [
    "--bind-address=127.0.0.1",
    "--advertise-address=127.0.0.1",
    "--endpoint-reconciler-type=none",
    "--service-cluster-ip-range=10.0.0.0/24",
    "--tls-cert-file=apiserver.crt",
    "--tls-private-key-file=apiserver.key",
    "--service-account-key-file=service-accounts.pub",
    "--service-account-signing-key-file=service-accounts.key",
    "--service-account-issuer=https://127.0.0.1",
    "--token-auth-file=tokens.csv",
    "--allow-privileged=true",
];

fn start_etcd(folder: &Path, url: &str) -> Process {
    let peer = format!("http://127.0.0.1:{}", free_port());
    Process::spawn(program("etcd").current_dir(folder).args([
        "--data-dir=etcd",
        "--unsafe-no-fsync",
        "--log-level=error",
        &format!("--listen-client-urls={url}"),
        &format!("--advertise-client-urls={url}"),
        &format!("--listen-peer-urls={peer}"),
        &format!("--initial-advertise-peer-urls={peer}"),
        &format!("--initial-cluster=default={peer}"),
    ]))
}

/// That of the kube-apiserver in `KUBEBUILDER_ASSETS`.
pub fn minor_version() -> u32 {
    let version = run(program("kube-apiserver").arg("--version")).success();
    let minor = version.split('.').nth(1).and_then(|minor| minor.parse().ok());
    minor.unwrap_or_else(|| panic!("kube-apiserver gave its version as {version:?}"))
}
