//! What celadon makes of workloads, beside what kube-controller-manager sends to the API server.

use std::collections::BTreeMap;

use regex::Regex;
use serde_json::{Value, json};

use crate::control_plane::{ControlPlane, Policy, Webhook, celadon, eventually, run};

const WORKLOADS: &str = "testdata/workloads/workloads.yaml";

/// Keyed by kind and name, without what is made up afresh: uids, times, hashes and random suffixes.
fn normalised(user: &str, object: &Value) -> (String, Value) {
    let mut object = object.clone();
    object["metadata"].as_object_mut().unwrap().remove("managedFields");
    let fresh = [
        r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}",
        r"\d{4}-\d\d-\d\dT[\d:]{8}Z",
        r"kube-api-access-\w{5}",
        r"\b[0-9bcdf]{6,10}\b",
    ];
    let text = Regex::new(&fresh.join("|")).unwrap().replace_all(&json!([user, object]).to_string(), "X").into_owned();
    let pair: Value = serde_json::from_str(&text).unwrap();
    let metadata = &pair[1]["metadata"];
    (format!("{} {}", pair[1]["kind"], metadata.get("name").unwrap_or(&metadata["generateName"])), pair)
}

fn offline(cluster: &ControlPlane) -> BTreeMap<String, Value> {
    let rule = json!({"apiGroups": ["*"], "apiVersions": ["*"], "operations": ["CREATE"], "resources": ["*"]});
    let user = json!([{"key": "user", "valueExpression": "request.userInfo.username + ' ' + request.userInfo.groups.join(' ')"}]);
    let policy = Policy::validating("p", "true").with("matchConstraints", json!({"resourceRules": [rule]}));
    let file = cluster.folder().join("policy.yaml");
    std::fs::write(&file, policy.with("auditAnnotations", user).text()).unwrap();
    let reports = run(celadon().args(["apply", "--workloads", "-o", "report", WORKLOADS, "-p"]).arg(file)).success();
    let reports = reports.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let made = reports.flat_map(|report| report["made"].as_array().unwrap().clone());
    made.map(|it| normalised(it["auditAnnotations"]["p/user"].as_str().unwrap(), &it["object"])).collect()
}

#[test]
#[ignore = "needs KUBEBUILDER_ASSETS"]
fn controllers_make_the_objects_that_celadon_does() {
    let (cluster, webhook) = (ControlPlane::options().service_account_admission().start(), Webhook::capturing());
    let (admin, _manager) = (cluster.admin(), cluster.controller_manager());
    let rule = json!({"apiGroups": ["*"], "apiVersions": ["v1"], "operations": ["CREATE"],
        "resources": ["pods", "replicasets", "jobs", "persistentvolumeclaims"]});
    let hook = json!({"name": "capture.example.com", "clientConfig": webhook.client_config(), "rules": [rule],
        "sideEffects": "None", "admissionReviewVersions": ["v1"]});
    admin
        .create(&json!({"apiVersion": "admissionregistration.k8s.io/v1", "kind": "MutatingWebhookConfiguration",
        "metadata": {"name": "capture"}, "webhooks": [hook]}))
        .success();
    admin.create(&json!({"apiVersion": "v1", "kind": "Node", "metadata": {"name": "node-1"}})).success();
    let probe = json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "probe"}, "spec": {"containers": [{"name": "a", "image": "a"}]}});
    eventually("Pods reach the webhook", || {
        admin.dry_run(&probe).result().map_err(drop).and_then(|_| webhook.take().pop().ok_or(()))
    });
    cluster.kubectl(&["create", "-f", WORKLOADS]).success();
    // With a run overdue, the controller need not wait for the schedule.
    let overdue = json!({"status": {"lastScheduleTime": (jiff::Zoned::now() - jiff::Span::new().days(400)).timestamp().to_string()}});
    admin.patch("/apis/batch/v1/namespaces/default/cronjobs/cronjob/status", &overdue).success();

    let (want, mut sent) = (offline(&cluster), BTreeMap::new());
    assert_eq!(want.len(), 10);
    eventually("the controllers have made everything", || {
        for request in
            webhook.take().iter().map(|review| &review["request"]).filter(|it| it["userInfo"]["username"] != "admin")
        {
            let names =
                [&request["userInfo"]["username"]].into_iter().chain(request["userInfo"]["groups"].as_array().unwrap());
            let user: Vec<_> = names.map(|name| name.as_str().unwrap()).collect();
            sent.extend([normalised(&user.join(" "), &request["object"])]);
        }
        if sent.len() >= want.len() { Ok(()) } else { Err(sent.keys().cloned().collect::<Vec<_>>()) }
    });
    assert!(sent.keys().eq(want.keys()), "{:?} and {:?}", sent.keys(), want.keys());
    let differences: Vec<_> = want
        .iter()
        .filter(|(key, ours)| sent[*key] != **ours)
        .map(|(key, ours)| format!("ours: {ours}\nreal: {}", sent[key]))
        .collect();
    assert!(differences.is_empty(), "{}", differences.join("\n\n"));
}
