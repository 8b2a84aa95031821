//! The chart, installed for real. No kubelet runs, so the test plays one: it mounts the ConfigMap and starts the binary.

use serde_json::{Value, json};

use super::{WEBHOOKS, custom, definition, labels, namespace, point_service_at_loopback, wait_for_labels};
use crate::control_plane::{ControlPlane, Policy, Serve, Server, Volume, config_map, eventually, free_port};

pub const CHART: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/deploy/chart");

fn policies() -> String {
    let settings = json!({"name": "settings", "namespace": "celadon", "parameterNotFoundAction": "Deny"});
    let add_part = "Object{spec: Object.spec{parts: [Object.spec.parts{name: params.data.part}]}}";
    let widgets = Policy::applying("parts", add_part)
        .on("example.com", "v1", "widgets")
        .with("paramKind", json!({"apiVersion": "v1", "kind": "ConfigMap"}))
        .bound("paramRef", settings);
    let team = Policy::labelling(
        "team",
        "namespaceObject == null ? 'none' : namespaceObject.metadata.?labels.?owner.orValue('none')",
    );
    widgets.text() + &team.on("*", "*", "*").text()
}

/// A release named `celadon`, whose Service leads to a port on loopback.
pub struct Release<'a> {
    cluster: &'a ControlPlane,
    port: u16,
}

impl<'a> Release<'a> {
    pub fn install(cluster: &'a ControlPlane, policies: &str) -> Self {
        let source = Volume::new(&[("all.yaml", policies)]);
        Self::install_with(cluster, &[&format!("--set-file=policies.all={}/all.yaml", source.path().display())])
    }

    pub fn install_with(cluster: &'a ControlPlane, values: &[&str]) -> Self {
        let port = free_port();
        let restricted = json!({"pod-security.kubernetes.io/enforce": "restricted"});
        cluster.admin().create(&namespace("celadon", restricted)).success();
        let set_port = format!("--set=service.port={port}");
        cluster.helm(&[&["install", "celadon", CHART, "-n", "celadon", &set_port], values].concat()).success();
        point_service_at_loopback(cluster);
        Self { cluster, port }
    }

    pub fn upgrade(&self, setting: &str) {
        // Helm expects its own type of Service. Headless, it gives the API server no address to call meanwhile.
        let original = json!({"spec": {"type": "ClusterIP", "clusterIP": "None", "externalName": null}});
        self.cluster.admin().patch("/api/v1/namespaces/celadon/services/celadon", &original).success();
        self.cluster.helm(&["upgrade", "celadon", CHART, "-n", "celadon", "--reuse-values", setting]).success();
        point_service_at_loopback(self.cluster);
    }

    pub fn pod(&self) -> Value {
        let deployment = self.cluster.admin().get("/apis/apps/v1/namespaces/celadon/deployments/celadon").success();
        let spec = &deployment["spec"]["template"]["spec"];
        json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "p", "namespace": "celadon"}, "spec": spec})
    }

    /// Runs the container's arguments, with the volume and the credentials that its Pod would have been given.
    pub fn run_pod(&self) -> (Server, Volume) {
        let (cluster, pod) = (self.cluster, self.pod()["spec"].take());
        let mounted = config_map("celadon", pod["volumes"][0]["configMap"]["name"].as_str().unwrap(), json!({}));
        let mounted = cluster.admin().read(&mounted).success();
        let files =
            mounted["data"].as_object().unwrap().iter().map(|(name, text)| (name.as_str(), text.as_str().unwrap()));
        let volume = Volume::new(&files.collect::<Vec<_>>());
        let mount_path = pod["containers"][0]["volumeMounts"][0]["mountPath"].as_str().unwrap();
        let token = cluster.service_account_token("celadon", pod["serviceAccountName"].as_str().unwrap());
        let arguments = pod["containers"][0]["args"].as_array().unwrap().iter().skip(1).map(|it| it.as_str().unwrap());
        // The harness picks ports on loopback.
        let arguments = arguments.filter(|argument| !argument.contains("listen=")).map(|argument| match argument {
            "--in-cluster" => format!("--kubeconfig={}", cluster.kubeconfig(&token).display()),
            argument => argument.replace(mount_path, volume.path().to_str().unwrap()),
        });
        (Serve::default().without_certificate().args(arguments).port(self.port).spawn(), volume)
    }
}

#[test]
#[ignore = "needs KUBEBUILDER_ASSETS"]
fn install_register_mutate_upgrade_recover_and_uninstall() {
    let cluster = ControlPlane::start();
    let (release, admin) = (Release::install(&cluster, &policies()), cluster.admin());
    admin.dry_run(&release.pod()).success();
    let (mut server, _volume) = release.run_pod();
    server.wait_until_ready();
    let probe = config_map("default", "probe", json!({}));
    wait_for_labels(&admin, &probe, &json!({"team": "none"}));

    // None of these existed when it started, and nothing below waits for its caches.
    admin.create(&definition("Widget")).success();
    admin.create(&config_map("celadon", "settings", json!({"part": "added"}))).success();
    admin.create(&namespace("shop", json!({"owner": "retail"}))).success();
    let widget = admin.create(&custom("Widget", "shop", "w", json!({"parts": [{"name": "own"}]}))).success();
    assert_eq!(widget["spec"]["parts"], json!([{"name": "own"}, {"name": "added"}]));
    assert_eq!(widget["metadata"]["labels"], json!({"team": "retail"}));

    let configurations =
        || cluster.kubectl(&["get", "mutatingwebhookconfigurations,validatingwebhookconfigurations", "-o=name"]);
    assert_eq!(configurations().success().lines().count(), 2);
    let robot = cluster.user(&cluster.service_account_token("celadon", "celadon"));
    assert_eq!(robot.get("/api/v1/namespaces/celadon/secrets").status, 403, "it may read its own Secret alone");

    // An upgrade leaves what celadon wrote. With celadon down, only what is spared gets through.
    server.process.kill();
    release.upgrade("--set=replicas=3");
    assert!(admin.get("/api/v1/namespaces/celadon/secrets/celadon-tls").success()["data"]["tls.key"].is_string());
    assert!(labels(&admin, &probe).unwrap_err().contains("failed calling webhook"));
    admin
        .dry_run(&json!({"apiVersion": "coordination.k8s.io/v1", "kind": "Lease", "metadata": {"name": "l"}}))
        .success();
    admin.dry_run(&release.pod()).success();
    cluster.kubectl(&["auth", "can-i", "get", "pods"]).success();

    // The manual's way out of a lock, and back.
    cluster.kubectl(&["delete", "mutatingwebhookconfiguration,validatingwebhookconfiguration", "celadon"]).success();
    wait_for_labels(&admin, &probe, &json!(null));
    release.upgrade("--set=replicas=2");
    server.restart();
    wait_for_labels(&admin, &probe, &json!({"team": "none"}));

    cluster.helm(&["uninstall", "celadon", "-n", "celadon"]).success();
    eventually("it finds them gone", || {
        server.process.log().contains("cannot register").then_some(()).ok_or("not yet")
    });
    assert_eq!(configurations().success(), "");
    wait_for_labels(&admin, &probe, &json!(null));
}

#[test]
#[ignore = "needs KUBEBUILDER_ASSETS"]
fn unreadable_params_stop_an_install_but_not_a_restart() {
    let tier = Policy::labelling("tier", "params.data.tier")
        .with("paramKind", json!({"apiVersion": "v1", "kind": "ConfigMap"}))
        .on("", "v1", "secrets")
        .bound("paramRef", json!({"name": "tier", "parameterNotFoundAction": "Allow"}));
    let cluster = ControlPlane::start();
    let (release, admin) =
        (Release::install(&cluster, &(tier.text() + &Policy::labelling("seen", "1").text())), cluster.admin());
    let (mut server, _volume) = release.run_pod();
    eventually("it says why it holds back", || {
        let status = server.metrics().probe("/statusz")?.to_string();
        (status.contains("is forbidden") && status.contains("would be refused")).then_some(()).ok_or(status)
    });
    assert_eq!(server.metrics().get("/readyz").status, 503);
    assert_eq!(admin.get(WEBHOOKS).success()["webhooks"], json!(null));

    release.upgrade(r#"--set-json=rbac.params=[{"apiGroups": [""], "resources": ["configmaps"]}]"#);
    server.wait_until_ready();
    admin.create(&config_map("default", "tier", json!({"tier": "gold"}))).success();
    let secret = json!({"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "s"}});
    wait_for_labels(&admin, &secret, &json!({"tier": "gold"}));

    release.upgrade("--set-json=rbac.params=[]");
    eventually("the right is gone", || {
        let robot = admin.impersonating("system:serviceaccount:celadon:celadon", &[]);
        robot.probe("/api/v1/configmaps").err().ok_or("still readable")
    });
    server.restart();
    wait_for_labels(&admin, &config_map("default", "probe", json!({})), &json!({"seen": "1"}));
    assert!(labels(&admin, &secret).unwrap_err().contains("params lookup failed"));
}

#[test]
#[ignore = "needs KUBEBUILDER_ASSETS"]
fn every_option_renders_and_the_examples_are_valid() {
    let cluster = ControlPlane::start();
    // Stand-ins for the operators' CRDs, which accept any spec.
    for (group, kind) in [
        ("cert-manager.io", "Certificate"),
        ("cert-manager.io", "Issuer"),
        ("monitoring.coreos.com", "ServiceMonitor"),
        ("monitoring.coreos.com", "PrometheusRule"),
    ] {
        let loose = definition(kind).to_string().replace("example.com", group);
        let mut loose: Value = serde_json::from_str(&loose).unwrap();
        loose["spec"]["versions"][0]["schema"]["openAPIV3Schema"] =
            json!({"type": "object", "x-kubernetes-preserve-unknown-fields": true});
        cluster.admin().create(&loose).success();
        cluster.admin().collection_path(&json!({"apiVersion": format!("{group}/v1"), "kind": kind}));
    }
    let options = "--set=tls.certManager.enabled=true,tls.clientCASecret=apiserver,existingPolicyConfigMap=mine,\
        metrics.serviceMonitor.enabled=true,metrics.prometheusRule.enabled=true,webhook.spareNamespaces={kube-system},\
        rbac.params[0].apiGroups={example.com},rbac.params[0].resources={limits},nodeSelector.pool=system,\
        networkPolicy.enabled=true,networkPolicy.apiServerCIDRs={192.0.2.0/24}";
    cluster.helm(&["install", "guard", CHART, "-n", "guard", "--create-namespace", options]).success();
    let made = cluster.kubectl(&[
        "get",
        "-n",
        "guard",
        "certificates,issuers,servicemonitors,prometheusrules,networkpolicies",
        "-o=name",
    ]);
    assert_eq!(made.success().lines().count(), 7);
    let misspelt = cluster.helm(&["template", CHART, "--set=webhook.sparedNamespaces={kube-system}"]).failure();
    assert!(misspelt.contains("sparedNamespaces"), "{misspelt}");
    let static_pod = concat!(env!("CARGO_MANIFEST_DIR"), "/deploy/authorizer/static-pod.yaml");
    cluster.kubectl(&["create", "--dry-run=server", "-f", static_pod]).success();
}
