//! What managed clusters do differently, played on a plain API server.

use serde_json::{Value, json};

use super::helm::{CHART, Release};
use super::{WEBHOOKS, labels, namespace, sole_replica, wait_for_labels};
use crate::control_plane::{ControlPlane, Policy, Volume, config_map, eventually, program, run};

/// The Deployment's Pod template, with these values in a file: `--set` would read numbers in another way.
fn pod_spec(values: &Value) -> Value {
    let folder = Volume::new(&[("values.yaml", &values.to_string())]);
    let mut helm = program("helm");
    helm.args(["template", "celadon", CHART, "-s", "templates/deployment.yaml", "-f"])
        .arg(folder.path().join("values.yaml"));
    serde_saphyr::from_str::<Value>(&run(&mut helm).success()).unwrap()["spec"]["template"]["spec"].take()
}

#[test]
#[ignore = "needs KUBEBUILDER_ASSETS"]
fn numbers_stay_whole_the_user_is_left_to_the_cluster_and_the_ports_can_move() {
    let ports = json!({"webhook": 10260, "metrics": 10261});
    let pod = pod_spec(
        &json!({"image": {"tag": 20261225}, "limits": {"maxBodyBytes": 33554432}, "hostNetwork": true, "ports": ports}),
    );
    let container = &pod["containers"][0];
    assert_eq!(container["image"], "celadon:20261225");
    for flag in ["--max-body-bytes=33554432", "--listen=[::]:10260", "--metrics-listen=[::]:10261"] {
        assert!(container["args"].as_array().unwrap().contains(&flag.into()), "{flag}");
    }
    assert_eq!([&container["ports"][0]["containerPort"], &container["ports"][1]["containerPort"]], [10260, 10261]);
    assert_eq!([&pod["hostNetwork"], &pod["dnsPolicy"]], [&json!(true), &json!("ClusterFirstWithHostNet")]);
    assert_eq!(pod["securityContext"], json!({"runAsNonRoot": true, "seccompProfile": {"type": "RuntimeDefault"}}));

    // With `--reuse-values`, an upgrade has none of the values that were added since.
    let older = json!({"ports": null, "resourceQuota": null, "podSecurityContext": null, "limits": {"maxCachedParamBytes": null}});
    assert_eq!(pod_spec(&older), pod_spec(&json!({})));
}

#[test]
#[ignore = "needs KUBEBUILDER_ASSETS"]
fn the_pod_is_admitted_where_critical_pods_need_a_quota() {
    let scope = json!({"scopeName": "PriorityClass", "operator": "In", "values": ["system-cluster-critical"]});
    let quota = json!({
        "apiVersion": "apiserver.config.k8s.io/v1", "kind": "ResourceQuotaConfiguration",
        "limitedResources": [{"resource": "pods", "matchScopes": [scope]}],
    });
    let plugins = json!([{"name": "ResourceQuota", "configuration": quota}]);
    let config =
        json!({"apiVersion": "apiserver.config.k8s.io/v1", "kind": "AdmissionConfiguration", "plugins": plugins});
    let folder = Volume::new(&[("admission.json", &config.to_string())]);
    let flag = format!("--admission-control-config-file={}/admission.json", folder.path().display());
    let cluster = ControlPlane::options().flag(flag).start();
    let (release, admin) = (Release::install(&cluster, &Policy::labelling("seen", "1").text()), cluster.admin());
    eventually("the Pod is admitted", || admin.dry_run(&release.pod()).result());
    release.upgrade("--set=resourceQuota.enabled=false");
    let refusal = eventually("it is refused", || admin.dry_run(&release.pod()).result().err().ok_or("admitted"));
    assert!(refusal.message().contains("insufficient quota"), "{refusal:?}");
}

#[test]
#[ignore = "needs KUBEBUILDER_ASSETS"]
fn params_can_be_granted_in_some_namespaces_only() {
    let tier = Policy::labelling("tier", "params.data.tier")
        .with("paramKind", json!({"apiVersion": "v1", "kind": "ConfigMap"}))
        .on("", "v1", "secrets")
        .bound("paramRef", json!({"name": "tier", "parameterNotFoundAction": "Allow"}));
    let cluster = ControlPlane::start();
    let (release, admin) = (Release::install(&cluster, &tier.text()), cluster.admin());
    admin.create(&namespace("shop", json!({}))).success();
    admin.create(&config_map("shop", "tier", json!({"tier": "gold"}))).success();
    release.upgrade(
        r#"--set-json=rbac.params=[{"apiGroups": [""], "resources": ["configmaps"], "namespaces": ["shop"]}]"#,
    );
    let (mut server, _volume) = release.run_pod();
    server.wait_until_ready();
    let secret =
        |namespace| json!({"apiVersion": "v1", "kind": "Secret", "metadata": {"namespace": namespace, "name": "s"}});
    wait_for_labels(&admin, &secret("shop"), &json!({"tier": "gold"}));
    assert_eq!(server.metric(r#"cluster_lookups_total{kind="params",result="success"}"#), 0.0, "a watch has them");
    assert!(labels(&admin, &secret("default")).unwrap_err().contains("is forbidden"));
}

#[test]
#[ignore = "needs KUBEBUILDER_ASSETS"]
fn what_the_aks_enforcer_adds_is_left_alone_and_nothing_else_is() {
    let (cluster, volume) = (ControlPlane::start(), Volume::of(&[Policy::labelling("seen", "1")]));
    let (server, admin) = (sole_replica(&cluster, &volume).start(), cluster.admin());
    let spare = |key: &str| {
        let mut configuration = admin.get(WEBHOOKS).success();
        let expressions = configuration["webhooks"][0]["namespaceSelector"]["matchExpressions"].as_array_mut().unwrap();
        expressions.insert(0, json!({"key": key, "operator": "NotIn", "values": ["aks"]}));
        admin.put(WEBHOOKS, &configuration).success()
    };
    let enforced = spare("kubernetes.azure.com/managedby");
    eventually("it has looked", || server.process.log().contains("the platform spares").then_some(()).ok_or("not yet"));
    assert_eq!(admin.get(WEBHOOKS).success(), enforced);
    spare("mine");
    eventually("it is undone", || {
        (!admin.get(WEBHOOKS).success()["webhooks"].to_string().contains("mine")).then_some(()).ok_or("kept")
    });
}
