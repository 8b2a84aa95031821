//! What `--register` has the API server send, and the certificate that goes with it.

use serde_json::{Value, json};

use super::{SECRET, WEBHOOKS, decoded, labels, prepare, replica, sole_replica, wait_for_labels};
use crate::control_plane::{
    Client, ControlPlane, Policy, Volume, Webhook, config_map, config_map_review, eventually, free_port,
};

#[test]
#[ignore = "needs KUBEBUILDER_ASSETS"]
fn an_if_needed_policy_mutates_what_a_later_webhook_injected() {
    let each_container = |field: &str| {
        let container = format!("Object.spec.containers{{name: c.name, {field}}}");
        format!("Object{{spec: Object.spec{{containers: object.spec.containers.map(c, {container})}}}}")
    };
    let volume = Volume::of(&[
        Policy::applying("again", &each_container("workingDir: '/work'"))
            .on("", "v1", "pods")
            .with("reinvocationPolicy", json!("IfNeeded")),
        Policy::applying("once", &each_container("tty: true")).on("", "v1", "pods"),
    ]);
    let cluster = ControlPlane::start();
    let _server = sole_replica(&cluster, &volume).start();
    let mesh = Webhook::patching(
        |_| json!([{"op": "add", "path": "/spec/containers/-", "value": {"name": "mesh", "image": "m"}}]),
    );
    let injector = json!({
        "apiVersion": "admissionregistration.k8s.io/v1", "kind": "MutatingWebhookConfiguration", "metadata": {"name": "mesh"},
        "webhooks": [{
            "name": "inject.mesh.example", "clientConfig": mesh.client_config(), "sideEffects": "None", "admissionReviewVersions": ["v1"],
            "rules": [{"apiGroups": [""], "apiVersions": ["v1"], "operations": ["CREATE"], "resources": ["pods"]}],
        }],
    });
    cluster.admin().create(&injector).success();
    let pod = json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "p"}, "spec": {"containers": [{"name": "app", "image": "a"}]}});
    let containers = eventually("both webhooks run", || {
        let containers = cluster.admin().dry_run(&pod).success()["spec"]["containers"].take();
        if containers[0]["tty"] == true && containers[1]["name"] == "mesh" { Ok(containers) } else { Err(containers) }
    });
    assert_eq!([&containers[0]["workingDir"], &containers[1]["workingDir"]], ["/work", "/work"]);
    assert_eq!(containers[1]["tty"], Value::Null, "a Never policy does not run again");
}

#[test]
#[ignore = "needs KUBEBUILDER_ASSETS"]
fn rules_for_different_versions_each_see_their_own_and_run_once() {
    let on = |policy: Policy, version| policy.on("autoscaling", version, "horizontalpodautoscalers");
    let version =
        |name: &str| format!("object.metadata.?labels[?'{name}'].orValue('') + object.apiVersion.split('/')[1]");
    let volume = Volume::of(&[
        on(Policy::labelling("one", &version("one")), "v1"),
        on(Policy::labelling("two", &version("two")), "v2"),
        on(Policy::labelling("any", &version("any")), "*"),
        on(Policy::validating("old-field", "object.spec.targetCPUUtilizationPercentage < 90"), "v1"),
        on(Policy::validating("new-field", "object.spec.metrics[0].resource.target.averageUtilization > 10"), "v2"),
    ]);
    let cluster = ControlPlane::start();
    let (_server, admin) = (sole_replica(&cluster, &volume).start(), cluster.admin());
    let scaler = |version: &str, percent: u8| {
        let mut spec =
            json!({"maxReplicas": 2, "scaleTargetRef": {"apiVersion": "apps/v1", "kind": "Deployment", "name": "d"}});
        if version == "v1" {
            spec["targetCPUUtilizationPercentage"] = percent.into();
        } else {
            let target = json!({"type": "Utilization", "averageUtilization": percent});
            spec["metrics"] = json!([{"type": "Resource", "resource": {"name": "cpu", "target": target}}]);
        }
        json!({"apiVersion": format!("autoscaling/{version}"), "kind": "HorizontalPodAutoscaler", "metadata": {"name": "h"}, "spec": spec})
    };
    eventually("validation is registered", || labels(&admin, &scaler("v1", 95)).err().ok_or("admitted"));
    for version in ["v1", "v2"] {
        wait_for_labels(&admin, &scaler(version, 50), &json!({"one": "v1", "two": "v2", "any": version}));
        for (percent, policy) in [(95, "old-field"), (5, "new-field")] {
            let refusal = labels(&admin, &scaler(version, percent)).unwrap_err();
            assert!(refusal.contains(policy) && refusal.contains("failed expression"), "{refusal}");
        }
    }
}

#[test]
#[ignore = "needs KUBEBUILDER_ASSETS"]
fn the_configurations_follow_a_reload_and_an_outside_edit_is_undone() {
    let (cluster, volume) = (ControlPlane::start(), Volume::of(&[Policy::labelling("seen", "1")]));
    let (server, admin) = (sole_replica(&cluster, &volume).start(), cluster.admin());
    let secret = json!({"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "s"}});
    volume.update(&[("policies.yaml", &Policy::labelling("seen", "2").on("", "v1", "secrets").text())]);
    wait_for_labels(&admin, &secret, &json!({"seen": "2"}));
    let registered = admin.get(WEBHOOKS).success()["webhooks"].take();
    assert_eq!(registered[0]["rules"][0]["resources"], json!(["secrets"]));

    admin.patch(WEBHOOKS, &json!({"webhooks": []})).success();
    eventually("it is restored", || {
        (admin.get(WEBHOOKS).success()["webhooks"] == registered).then_some(()).ok_or("empty")
    });
    let writes = server.process.log().matches("ValidatingWebhookConfiguration").count();
    assert_eq!(writes, 1, "what has not changed is not written again");
}

#[test]
#[ignore = "needs KUBEBUILDER_ASSETS"]
fn two_replicas_started_together_agree_on_one_ca() {
    let (cluster, volume) = (ControlPlane::start(), Volume::of(&[Policy::labelling("seen", "1")]));
    prepare(&cluster);
    // Held at the start line, both find no Secret and both try to create it.
    cluster.api_server().signal("STOP");
    let ports = [free_port(), free_port()];
    let url = format!("--url=https://127.0.0.1:{}", ports[0]);
    let mut servers = ports.map(|port| replica(&cluster, &volume).port(port).arg(&url).spawn());
    servers.iter().for_each(|server| drop(eventually("it runs", || server.metrics().probe("/livez"))));
    cluster.api_server().signal("CONT");
    servers.iter_mut().for_each(|server| server.wait_until_ready());

    let agreed_ca = |loads: f64| {
        servers.iter().for_each(|server| server.wait_for_metric("certificate_loads_total", loads));
        let stored = cluster.admin().get(SECRET).success()["data"]["ca.crt"].take();
        eventually("it is registered", || {
            let bundle = cluster.admin().get(WEBHOOKS).success()["webhooks"][0]["clientConfig"]["caBundle"].take();
            (bundle == stored).then_some(()).ok_or(bundle)
        });
        let (pem, review) = (decoded(&stored), config_map_review(&config_map("default", "probe", json!({}))));
        assert_eq!(pem.matches("BEGIN CERTIFICATE").count(), 1);
        for server in &servers {
            Client::tls(&server.url(""), &pem, None).post("/mutate", &review).success();
        }
        pem
    };
    let first = agreed_ca(1.0);
    // The manual's way to replace a leaked key.
    cluster.admin().patch(SECRET, &json!({"data": null})).success();
    assert_ne!(agreed_ca(2.0), first);
}

#[test]
#[ignore = "needs KUBEBUILDER_ASSETS"]
fn with_no_other_webhook_an_if_needed_policy_runs_twice() {
    let counting =
        |name: &str| Policy::labelling(name, &format!("object.metadata.?labels[?'{name}'].orValue('') + 'x'"));
    let volume = Volume::of(&[counting("again").with("reinvocationPolicy", json!("IfNeeded")), counting("once")]);
    let cluster = ControlPlane::start();
    let (mut server, admin, probe) =
        (sole_replica(&cluster, &volume).start(), cluster.admin(), config_map("default", "probe", json!({})));
    assert_eq!(
        eventually("it is registered", || labels(&admin, &probe).ok().filter(Value::is_object).ok_or("not yet")),
        json!({"again": "xx", "once": "x"})
    );

    // As version 0.1.0 registers it. Its replicas would answer 404 on the newer route, so a new one waits.
    server.process.kill();
    let older = admin.get(WEBHOOKS).success().to_string().replace("/first-pass", "");
    admin.put(WEBHOOKS, &serde_json::from_str(&older).unwrap()).success();
    server.restart();
    wait_for_labels(&admin, &probe, &json!({"again": "xxx", "once": "x"}));
    assert!(!admin.get(WEBHOOKS).success()["webhooks"].to_string().contains("/first-pass"));
}
