//! A policy's way into production, and policies from ConfigMaps.

use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

use super::{labels, namespace, sole_replica, wait_for_labels};
use crate::control_plane::{ControlPlane, Policy, Server, Volume, config_map, eventually, exception};

fn deployment(namespace: &str) -> Value {
    let spec = json!({"hostNetwork": true, "containers": [{"name": "a", "image": "a"}]});
    json!({"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"namespace": namespace, "name": "agent"}, "spec": {
        "selector": {"matchLabels": {"app": "agent"}}, "template": {"metadata": {"labels": {"app": "agent"}}, "spec": spec}}})
}

fn pod(namespace: &str, is_on_host: bool) -> Value {
    let spec = json!({"hostNetwork": is_on_host, "containers": [{"name": "a", "image": "a"}]});
    json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"namespace": namespace, "name": "p", "labels": {"app": "agent"}}, "spec": spec})
}

fn pod_policies() -> [Policy; 2] {
    [Policy::labelling("seen", "'yes'"), Policy::validating("host", "!object.spec.?hostNetwork.orValue(false)")]
        .map(|policy| policy.on("", "v1", "pods"))
}

#[track_caller]
fn wait_for_webhooks(cluster: &ControlPlane, names: &str) {
    let kinds = "mutatingwebhookconfigurations,validatingwebhookconfigurations";
    eventually(&format!("the webhooks are {names}"), || {
        let found =
            cluster.kubectl(&["get", kinds, "-o=jsonpath={..webhooks[*].name}"]).success().replace(".celadon.dev", "");
        if found == names { Ok(()) } else { Err(found) }
    });
}

#[test]
#[ignore = "needs KUBEBUILDER_ASSETS"]
fn from_shadow_through_an_exception_to_enforced_and_on_record() {
    let rules = "{apiVersion: audit.k8s.io/v1, kind: Policy, rules: [{level: Metadata, verbs: [create], resources: [{resources: [pods]}]}]}";
    let audit = Volume::new(&[("policy.yaml", &format!("---\n{rules}"))]);
    let cluster = ControlPlane::options().flag(format!("--audit-policy-file={}/policy.yaml", audit.path().display()));
    let cluster = cluster.flag("--audit-log-path=audit.log").start();
    let (admin, _controllers) = (cluster.admin(), cluster.controller_manager());
    ["trial", "monitoring", "shop"].iter().for_each(|name| drop(admin.create(&namespace(name, json!({}))).success()));
    let pods = |namespace: &str, count: usize| {
        eventually(&format!("{namespace} has {count} Pods"), || {
            let items = admin.get(&format!("/api/v1/namespaces/{namespace}/pods")).success()["items"].take();
            if items.as_array().unwrap().len() == count { Ok(items) } else { Err(items) }
        })
    };
    // The first entry under `key` for a Pod that a controller made.
    let audited = |namespace: &str, key: &str| -> Value {
        eventually(&format!("the audit log has {key} in {namespace}"), || {
            let log = std::fs::read_to_string(cluster.folder().join("audit.log")).unwrap();
            let events = log.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
            let mut events =
                events.filter(|it| it["objectRef"]["namespace"] == namespace && it["user"]["username"] != "admin");
            let value = events.find_map(|event| event["annotations"][key].as_str().map(str::to_owned));
            value.map(|value| serde_json::from_str::<Value>(&value).unwrap()[0].take()).ok_or("not yet")
        })
    };
    let refused = |namespace: &str| {
        eventually(&format!("the controller's Pods are refused in {namespace}"), || {
            let status = admin.read(&deployment(namespace)).success()["status"].to_string();
            status.contains("'host' denied request").then_some(()).ok_or(status)
        })
    };

    let volume = Volume::of(&pod_policies().map(Policy::in_shadow));
    let server = sole_replica(&cluster, &volume).args(["--decision-log=all", "--warn-workloads"]).start();
    eventually("both are in shadow", || {
        admin.dry_run(&pod("default", true)).success();
        let would = |labels| server.metric(&format!("shadow_decisions_total{{{labels}}}")) > 0.0;
        (would(r#"policy="seen",result="mutated",route="mutate""#)
            && would(r#"policy="host",result="denied",route="validate""#))
        .then_some(())
        .ok_or("not yet")
    });
    assert_eq!(admin.create(&deployment("trial")).warnings, [""; 0]);
    assert_eq!(pods("trial", 1)[0]["metadata"]["labels"]["seen"], json!(null));
    assert_eq!(audited("trial", "mutate-shadow.celadon.dev/celadon.shadow")["policy"], "seen");
    assert_eq!(audited("trial", "validate-shadow.celadon.dev/celadon.shadow")["decision"], "denied");

    let enforce_until = |expires: Timestamp| {
        let criteria = json!({"namespaces": ["monitoring"], "objectSelector": {"matchLabels": {"app": "agent"}}});
        let waiver = exception("host", json!({"match": criteria, "expires": expires.to_string()}));
        volume.update(&[("policies.yaml", &(pod_policies().map(|it| it.text()).concat() + &waiver))]);
        server.wait_for_metric(r#"exception_expiry_timestamp_seconds{exception="waiver"}"#, expires.as_second() as f64);
    };
    enforce_until(Timestamp::now() + SignedDuration::from_hours(1));
    wait_for_labels(&admin, &pod("shop", false), &json!({"app": "agent", "seen": "yes"}));
    eventually("the validation is enforced", || labels(&admin, &pod("shop", true)).err().ok_or("admitted"));
    eventually("a workload's author is warned", || {
        let warnings = admin.dry_run(&deployment("shop")).warnings;
        warnings
            .iter()
            .any(|text| text.contains("Pods of this Deployment would be denied"))
            .then_some(())
            .ok_or(warnings)
    });
    ["shop", "monitoring"].iter().for_each(|name| drop(admin.create(&deployment(name)).success()));
    refused("shop");
    assert_eq!(pods("monitoring", 1)[0]["metadata"]["labels"]["seen"], "yes");
    let changed = audited("monitoring", "mutate.celadon.dev/celadon.mutated");
    assert_eq!([&changed["policy"], &changed["paths"][0]], ["seen", "/metadata/labels/seen"]);
    assert_eq!(audited("monitoring", "validate.celadon.dev/celadon.excepted")["exception"], "waiver");

    enforce_until(Timestamp::now() + SignedDuration::from_secs(5));
    eventually("the exception lapses", || labels(&admin, &pod("monitoring", true)).err().ok_or("admitted"));
    admin.patch(&admin.object_path(&deployment("monitoring")), &json!({"spec": {"replicas": 2}})).success();
    refused("monitoring");
    pods("monitoring", 1);
    assert_eq!(server.metric(r#"policy_reloads_total{result="success"}"#), 2.0);
}

#[test]
#[ignore = "needs KUBEBUILDER_ASSETS"]
fn with_celadon_stopped_shadow_and_workload_warnings_refuse_nothing_more() {
    let by_label = json!({"objectSelector": {"matchLabels": {"guard": "yes"}}});
    let guard = Policy::labelling("guard", "'yes'").bound("matchResources", by_label);
    let everything =
        [Policy::labelling("a", "1"), Policy::validating("b", "false")].map(|it| it.on("*", "*", "*").in_shadow());
    let (cluster, volume) = (ControlPlane::start(), Volume::of(&[&[guard], &everything[..]].concat()));
    let (admin, mut server) = (cluster.admin(), sole_replica(&cluster, &volume).arg("--warn-workloads").start());
    let names =
        cluster.kubectl(&["get", "validatingwebhookconfiguration", "celadon", "-o=jsonpath={..name}"]).success();
    assert!(names.contains("validate-shadow") && names.contains("validate-workloads"), "{names}");
    server.process.kill();

    let (plain, mut guarded) = (config_map("default", "a", json!({})), config_map("default", "b", json!({})));
    guarded["metadata"]["labels"] = json!({"guard": "yes"});
    eventually("what is enforced fails closed", || labels(&admin, &guarded).err().ok_or("admitted"));
    for object in [plain, pod("default", true), deployment("default"), namespace("new", json!({}))] {
        admin.create(&object).success();
    }
}

#[test]
#[ignore = "needs KUBEBUILDER_ASSETS"]
fn each_config_map_of_policies_stands_alone() {
    let (cluster, volume) = (ControlPlane::start(), Volume::of(&[Policy::labelling("file", "'own'")]));
    let (admin, serve) = (cluster.admin(), sole_replica(&cluster, &volume).arg("--policy-selector=policies=yes"));
    let apply = |name: &str, text: &str| {
        let mut unit = config_map("celadon", name, json!({"policy.yaml": text}));
        unit["metadata"]["labels"] = json!({"policies": "yes"});
        cluster.apply(&unit.to_string());
    };
    let wait_for = |wanted: Value| wait_for_labels(&admin, &config_map("default", "probe", json!({})), &wanted);
    let wait_for_event = |name: &str, part: &str| {
        eventually(&format!("{name} has an Event with {part:?}"), || {
            let path = format!("/api/v1/namespaces/celadon/events?fieldSelector=involvedObject.name={name}");
            let events = admin.get(&path).success()["items"].to_string();
            events.contains(part).then_some(()).ok_or(events)
        })
    };
    let state = |server: &Server, name: &str, state: &str| {
        server.wait_for_metric(&format!(r#"policy_config_maps{{config_map="{name}",state="{state}"}}"#), 1.0)
    };

    apply("a", &Policy::labelling("a", "1").text());
    admin.create(&config_map("celadon", "unlabelled", json!({"p": Policy::labelling("no", "1").text()}))).success();
    let mut server = serve.start();
    wait_for(json!({"file": "own", "a": "1"}));

    apply("a", &Policy::labelling("a", "1 +").text());
    apply("b", &(Policy::labelling("b", "1").text() + &Policy::validating("v", "true").text()));
    apply("c", &Policy::labelling("file", "'other'").text());
    wait_for(json!({"file": "own", "a": "1", "b": "1"}));
    wait_for_webhooks(&cluster, "mutate validate");
    wait_for_event("a", "a/policy.yaml:2:");
    wait_for_event("c", "is defined by the files");
    state(&server, "a", "stale");

    server.restart();
    wait_for(json!({"file": "own", "b": "1"}));
    wait_for_event("a", "NONE of its policies is enforced");
    state(&server, "a", "not_enforced");

    apply("a", &Policy::labelling("a", "2").text());
    cluster.kubectl(&["delete", "configmap", "-n", "celadon", "b", "c"]).success();
    wait_for(json!({"file": "own", "a": "2"}));
    server.wait_for_metric(r#"component_healthy{component="policy-config-maps"}"#, 1.0);
}
