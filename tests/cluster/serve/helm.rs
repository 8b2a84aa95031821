//! The chart, installed for real. No kubelet runs, so the test plays one: it mounts the ConfigMap and starts the binary.

use serde_json::{Value, json};

use super::{custom, definition, labels, namespace, point_service_at_loopback, wait_for_labels};
use crate::control_plane::{ControlPlane, Policy, Serve, Volume, config_map, eventually, free_port};

const CHART: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/deploy/chart");

fn policies() -> String {
    let settings = json!({"name": "settings", "namespace": "celadon", "parameterNotFoundAction": "Deny"});
    let add_part = "Object{spec: Object.spec{parts: [Object.spec.parts{name: params.data.part}]}}";
    let widgets = Policy::applying("parts", add_part)
        .on("example.com", "v1", "widgets")
        .with("paramKind", json!({"apiVersion": "v1", "kind": "ConfigMap"}))
        .bound("paramRef", settings);
    let team = Policy::labelling("team", "namespaceObject.metadata.?labels.?team.orValue('none')");
    widgets.text() + &team.on("*", "*", "*").text()
}

/// The container's arguments, with the paths and credentials that a Pod would have been given.
fn as_in_pod(cluster: &ControlPlane, pod: &Value, volume: &Volume) -> Serve {
    let token = cluster.service_account_token("celadon", pod["serviceAccountName"].as_str().unwrap());
    let arguments = pod["containers"][0]["args"].as_array().unwrap().iter().skip(1).map(|it| it.as_str().unwrap());
    // The harness picks ports on loopback.
    let arguments = arguments.filter(|argument| !argument.contains("listen=")).map(|argument| match argument {
        "--in-cluster" => format!("--kubeconfig={}", cluster.kubeconfig(&token).display()),
        argument => argument.replace("/etc/celadon/policies", volume.path().to_str().unwrap()),
    });
    Serve::default().without_certificate().args(arguments)
}

#[test]
#[ignore = "needs KUBEBUILDER_ASSETS"]
fn install_register_mutate_upgrade_and_uninstall() {
    let (cluster, port, source) = (ControlPlane::start(), free_port(), Volume::new(&[("all.yaml", &policies())]));
    let admin = cluster.admin();
    admin.create(&namespace("celadon", json!({"pod-security.kubernetes.io/enforce": "restricted"}))).success();
    let values =
        [format!("--set=service.port={port}"), format!("--set-file=policies.all={}/all.yaml", source.path().display())];
    cluster.helm(&["install", "celadon", CHART, "-n", "celadon", &values[0], &values[1]]).success();

    let template =
        admin.get("/apis/apps/v1/namespaces/celadon/deployments/celadon").success()["spec"]["template"].take();
    let pod = json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "p", "namespace": "celadon"}, "spec": template["spec"]});
    admin.dry_run(&pod).success();
    let mounted = admin.read(&config_map("celadon", "celadon-policies", json!({}))).success();
    let volume = Volume::new(&[("all.yaml", mounted["data"]["all.yaml"].as_str().unwrap())]);
    point_service_at_loopback(&cluster);
    let mut server = as_in_pod(&cluster, &template["spec"], &volume).port(port).start();
    let probe = config_map("default", "probe", json!({}));
    wait_for_labels(&admin, &probe, &json!({"team": "none"}));

    // None of these existed when it started, and nothing below waits for its caches.
    admin.create(&definition("Widget")).success();
    admin.create(&config_map("celadon", "settings", json!({"part": "added"}))).success();
    admin.create(&namespace("shop", json!({"team": "retail"}))).success();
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
    let original = json!({"spec": {"type": "ClusterIP", "externalName": null}});
    admin.patch("/api/v1/namespaces/celadon/services/celadon", &original).success();
    cluster.helm(&["upgrade", "celadon", CHART, "-n", "celadon", "--reuse-values", "--set=replicas=3"]).success();
    point_service_at_loopback(&cluster);
    assert!(admin.get("/api/v1/namespaces/celadon/secrets/celadon-tls").success()["data"]["tls.key"].is_string());
    assert!(labels(&admin, &probe).unwrap_err().contains("failed calling webhook"));
    admin
        .dry_run(&json!({"apiVersion": "coordination.k8s.io/v1", "kind": "Lease", "metadata": {"name": "l"}}))
        .success();
    admin.dry_run(&pod).success();
    cluster.kubectl(&["auth", "can-i", "get", "pods"]).success();

    server.restart();
    cluster.helm(&["uninstall", "celadon", "-n", "celadon"]).success();
    eventually("it finds them gone", || {
        server.process.log().contains("cannot register").then_some(()).ok_or("not yet")
    });
    assert_eq!(configurations().success(), "");
    wait_for_labels(&admin, &probe, &json!(null));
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
        rbac.params[0].apiGroups={example.com},rbac.params[0].resources={limits},nodeSelector.pool=system";
    cluster.helm(&["install", "guard", CHART, "-n", "guard", "--create-namespace", options]).success();
    let made =
        cluster.kubectl(&["get", "-n", "guard", "certificates,issuers,servicemonitors,prometheusrules", "-o=name"]);
    assert_eq!(made.success().lines().count(), 6);
    let static_pod = concat!(env!("CARGO_MANIFEST_DIR"), "/deploy/authorizer/static-pod.yaml");
    cluster.kubectl(&["create", "--dry-run=server", "-f", static_pod]).success();
}
