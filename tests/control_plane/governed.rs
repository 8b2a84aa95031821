//! An API server that has celadon as its authorizer, set up from the generated files as the manual says.

use std::fs;
use std::path::PathBuf;

use tempfile::TempDir;

use super::{Authority, ControlPlane, Options, Outcome, Serve, Server, celadon, free_port, run};

/// Flags for `manifests authorization` with which no answer is remembered, or late on a busy machine.
pub const UNCACHED: [&str; 2] = ["--timeout=30s", "--cache-ttl=1ms"];

pub struct Governed {
    pub server: Server,
    pub cluster: ControlPlane,
    files: TempDir,
}

impl Governed {
    /// The two speak mutual TLS. If a policy has `byName`, celadon gets a service account with the generated rights
    /// alone, and the cluster gets the namespace `shared`.
    pub fn start(policies: &str, options: Options, manifest_flags: &[&str]) -> Self {
        let (files, port, authority) =
            (tempfile::tempdir().expect("creating a folder"), free_port(), Authority::new("authorizer"));
        let file = |name| files.path().join(name);
        authority.client("kube-apiserver").write(files.path(), "apiserver-client");
        let (certificate, key) = authority.server().write(files.path(), "tls");
        fs::write(file("ca.crt"), authority.pem()).expect("writing the CA");
        fs::write(file("policies.yaml"), policies).expect("writing the policies");

        let mut generate = celadon();
        generate.current_dir(files.path()).args([
            "manifests",
            "authorization",
            "-p",
            "policies.yaml",
            "--output-dir=.",
        ]);
        generate.arg(format!("--url=https://127.0.0.1:{port}")).arg("--config-dir").arg(files.path());
        run(generate.args(manifest_flags)).success();
        let cluster = options.flag(format!("--authorization-config={}", file("authorization.yaml").display())).start();

        let serve = Serve::policies(file("policies.yaml")).port(port).without_certificate();
        let serve = serve.arg("--tls-cert").arg(certificate).arg("--tls-key").arg(key);
        let mut serve =
            serve.arg("--client-ca").arg(file("ca.crt")).arg("--authorization-config").arg(file("authorization.yaml"));
        if let Ok(lookups) = fs::read_to_string(file("lookups.yaml")) {
            for name in ["celadon", "shared"] {
                cluster.kubectl(&["create", "namespace", name]).success();
            }
            cluster.kubectl(&["create", "serviceaccount", "celadon", "-n", "celadon"]).success();
            cluster.apply(&lookups);
            serve =
                serve.arg("--kubeconfig").arg(cluster.kubeconfig(&cluster.service_account_token("celadon", "celadon")));
        }
        let server = serve.start();
        server.wait_for_metric(r#"component_healthy{component="object-lookups"}"#, 1.0);
        Self { server, cluster, files }
    }

    /// `policies.yaml`, `ca.crt`, or one of the generated files.
    pub fn file(&self, name: &str) -> PathBuf {
        self.files.path().join(name)
    }

    /// Runs kubectl with arguments that hold no spaces.
    pub fn kubectl(&self, token: &str, arguments: &str) -> Outcome {
        self.cluster.kubectl_as(token, &arguments.split(' ').collect::<Vec<_>>())
    }

    pub fn make_cluster_admin(&self, group: &str) {
        let arguments = format!("create clusterrolebinding admin-{group} --clusterrole=cluster-admin --group={group}");
        self.kubectl("admin", &arguments).success();
    }
}
