//! `replay`, `who-can` and shadow policies, beside a real API server.

use std::collections::BTreeMap;
use std::fs;

use serde_json::{Value, json};

use super::{POLICIES, assert_has, policy, with_pods};
use crate::control_plane::{ControlPlane, Options, celadon, eventually, run};

const OWN_PODS: &str =
    "rules: [{apiGroups: [''], resources: [pods], verbs: ['*']}], labelSelector: [{key: team, values: [b]}]";

#[test]
#[ignore = "needs KUBEBUILDER_ASSETS"]
fn replay_agrees_with_the_live_webhook() {
    let folder = tempfile::tempdir().unwrap();
    let [rules, log, pods] = ["audit.yaml", "audit.log", "pods.yaml"].map(|name| folder.path().join(name));
    fs::write(&rules, "apiVersion: audit.k8s.io/v1\nkind: Policy\nrules: [{level: Request}]").unwrap();
    let options = ControlPlane::options().flag(format!("--audit-policy-file={}", rules.display()));
    let by_name = policy("b-only", "team-b", &format!("mode: Restrict, byName: true, {OWN_PODS}"));
    let it = with_pods(&format!("{POLICIES}{by_name}"), options.flag(format!("--audit-log-path={}", log.display())));
    fs::write(&pods, it.kubectl("admin", "get pods -o yaml").success()).unwrap();
    for group in ["team-b", "system:unauthenticated"] {
        it.make_cluster_admin(group);
    }
    let impersonated = it.cluster.admin().impersonating("guest", &["team-a"]);
    let clients = ["dev", "ops", "node1", "no-such-token"].map(|token| it.cluster.user(token));
    let pods_path = "/api/v1/namespaces/default/pods";
    for client in clients.iter().chain([&impersonated, &it.cluster.anonymous()]) {
        for rest in [
            "",
            "?labelSelector=team%3Da",
            "?labelSelector=team+in+(a,b),team!%3Db",
            "?labelSelector=team%3Db&labelSelector=team%3Da",
            "?labelSelector=team%3Da,(",
            "?fieldSelector=spec.nodeName%3Dnode1",
            "?watch=1&timeoutSeconds=1&labelSelector=team%3Da",
            "/a1",
            "/b1",
            "/b1/status?labelSelector=team%3Da",
            // Apart from the other selector that does not parse: their reviews are equal, and one could be cached.
            "?labelSelector=team%3Da;x",
        ] {
            client.get(&format!("{pods_path}{rest}"));
        }
        for path in [
            "/version",
            "/readyz/etcd",
            "/api/v1/watch/namespaces/default/pods?labelSelector=team%3Da&timeoutSeconds=1",
        ] {
            client.get(path);
        }
        client.get("/api/v1/namespaces/kube-public/configmaps?fieldSelector=metadata.name%3Dcluster-info");
        client.get("/api/v1/namespaces/kube-public/configmaps/cluster%2Dinfo");
        client.delete(&format!("{pods_path}?dryRun=All&labelSelector=team!%3Db"));
        client.delete(&format!("{pods_path}/b1?dryRun=All"));
        client.post(pods_path, &json!({"metadata": {"name": "b1"}}));
    }

    let replay = |flags: &[&str]| {
        run(celadon().arg("replay").arg(&log).arg("-p").arg(it.file("policies.yaml")).arg("-p").arg(&pods).args(flags))
    };
    let key = |it: &Value| [&it["user"], &it["verb"], &it["policy"]].map(ToString::to_string).join(" ");
    eventually("replay counts what the webhook logged", || {
        let report: Value = serde_json::from_str(&replay(&["-o", "json"]).stdout).unwrap();
        let (mut live, mut replayed, mut allowed) = (BTreeMap::new(), BTreeMap::new(), 0);
        for line in it.server.process.log().lines().filter_map(|line| serde_json::from_str::<Value>(line).ok()) {
            allowed += u64::from(line["decision"] == "allow");
            if line["decision"] == "deny" {
                *live.entry(key(&line)).or_insert(0) += 1;
            }
        }
        for row in report["rows"].as_array().unwrap().iter().filter(|row| row["outcome"] == "denied") {
            assert_eq!(row["succeeded"], 0, "{row}");
            *replayed.entry(key(row)).or_insert(0) += row["count"].as_u64().unwrap();
        }
        println!("{} denied and {allowed} allowed, in {} lines", report["denied"], report["lines"]);
        let agrees = live == replayed && report["allowed"] == allowed && allowed > 5 && live.len() > 8;
        agrees.then_some(()).ok_or(format!("live: {allowed} allowed, {live:#?}\nreplayed: {replayed:#?}\n{report}"))
    });
    assert_has(&replay(&["--draft-anonymous-policy"]).success(), "- /readyz/etcd");
}

#[test]
#[ignore = "needs KUBEBUILDER_ASSETS"]
fn who_can_reads_a_clusters_bindings() {
    let cluster = ControlPlane::start();
    cluster.kubectl(&["create", "role", "reader", "--verb=list", "--resource=pods"]).success();
    cluster.kubectl(&["create", "rolebinding", "readers", "--role=reader", "--group=system:nodes"]).success();
    let mut who_can = celadon();
    who_can.args(["who-can", "list", "po", "-p", "testdata/authorization/policies.yaml", "--kubeconfig"]);
    let table = run(who_can.arg(cluster.kubeconfig("admin"))).success();
    let has_row = |parts: &[&str]| table.lines().any(|line| parts.iter().all(|part| line.contains(part)));
    assert!(has_row(&["User system:kube-scheduler", "allowed", "ClusterRoleBinding system:kube-scheduler"]), "{table}");
    assert!(
        has_row(&["Group system:nodes", "spec.nodeName=<", "RoleBinding default/readers", "own-node-only"]),
        "{table}"
    );
    assert!(has_row(&["Group team-a", "team=a", "SelectorPolicy team-pods"]), "{table}");
}

#[test]
#[ignore = "needs KUBEBUILDER_ASSETS"]
fn shadow_policies_refuse_nothing_even_while_celadon_is_down() {
    let trial = policy("trial", "team-b", &format!("mode: Restrict, enforcement: Shadow, byName: true, {OWN_PODS}"));
    let closed = "---\n{apiVersion: celadon.dev/v1alpha1, kind: AnonymousPolicy, metadata: {name: closed}, spec: {enforcement: Shadow}}\n";
    let enforced = policy("enforced", "team-a", &format!("mode: Restrict, {OWN_PODS}"));
    let mut it = with_pods(&format!("{trial}{closed}{enforced}"), Options::default());
    it.make_cluster_admin("system:authenticated");
    eventually("RBAC allows it", || it.kubectl("ops", "get pods").result());
    for _ in ["up", "down"] {
        assert_eq!(it.kubectl("ops", "get pods -o name").success(), "pod/a1\npod/b1\n");
        it.kubectl("ops", "get pod a1").success();
        it.cluster.anonymous().get("/version").success();
        it.kubectl("dev", "get pods").failure();
        if it.server.process.exited().is_none() {
            assert!(
                it.server.metric(r#"cluster_lookups_total{kind="object",result="success"}"#) > 0.0,
                "it was not asked"
            );
            it.server.process.kill();
        }
    }
}
