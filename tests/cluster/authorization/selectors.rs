//! Lists, watches and anonymous requests, and what an outage refuses.

use std::fs;

use serde_json::{Value, json};

use super::{POLICIES, assert_has, create_pod, with_pods};
use crate::control_plane::{Client, ControlPlane, Governed, Options, Process, celadon, eventually, run};

const ALL_VERBS_ON_PODS: &str = "
apiVersion: celadon.dev/v1alpha1
kind: SelectorPolicy
metadata: {name: team-b-only}
spec:
  mode: Restrict
  subjects: [{kind: Group, name: team-b}]
  rules: [{apiGroups: [''], resources: [pods], verbs: ['*']}]
  labelSelector: [{key: team, values: [b]}]
";

fn start(policies: &str) -> Governed {
    let it = with_pods(policies, Options::default());
    let stranger = Client::tls(&it.server.url(""), &fs::read_to_string(it.file("ca.crt")).unwrap(), None);
    assert!(stranger.send("POST", "/authorize", b"{}").is_err(), "served without a certificate");
    it
}

fn logged(it: &Governed, decision: &str) -> Value {
    eventually("the decision is logged", || {
        let log = it.server.process.log();
        let mut lines = log.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
        lines.find(|line| line["decision"] == decision).ok_or_else(|| log.clone())
    })
}

#[test]
#[ignore = "needs KUBEBUILDER_ASSETS"]
fn a_team_lists_and_watches_its_own_pods_and_no_others() {
    let it = start(POLICIES);
    assert_eq!(it.kubectl("dev", "get pods -l team=a -o name").success(), "pod/a1\n");
    for arguments in ["get pods", "get pods -l team=b", "get pods -l team!=b", "get pods --watch"] {
        let hint = r#"SelectorPolicy "team-pods" allows this only with a selector: add -l team=a"#;
        assert_has(&it.kubectl("dev", arguments).failure(), hint);
    }
    for arguments in
        ["get pod b1", "get pods -A -l team=a", "get --raw /api/v1/watch/namespaces/default/pods?labelSelector=team=a"]
    {
        assert_has(&it.kubectl("dev", arguments).failure(), "Forbidden");
    }

    let watch =
        Process::spawn(it.cluster.command("kubectl", "dev").args(["get", "pods", "-l=team=a", "-o=name", "--watch"]));
    let sees = |pod| {
        eventually("the watch sees a pod", || Some(watch.log()).filter(|log| log.contains(pod)).ok_or(watch.log()))
    };
    sees("pod/a1");
    create_pod(&it.cluster, "b2", "b", "node2");
    create_pod(&it.cluster, "a2", "a", "node1");
    assert_eq!(sees("pod/a2"), "pod/a1\npod/a2\n");

    let line = logged(&it, "allow");
    let fields = ["user", "verb", "resource", "namespace", "label_selector", "policy"].map(|key| line[key].as_str());
    assert_eq!(fields, ["dev", "list", "pods", "default", "team=a", "team-pods"].map(Some), "{line}");
}

#[test]
#[ignore = "needs KUBEBUILDER_ASSETS"]
fn a_pod_bound_token_lists_only_the_pods_of_its_node() {
    let it = start(POLICIES);
    it.kubectl("admin", "create serviceaccount agent").success();
    let token = it.kubectl("admin", "create token agent --bound-object-kind=Pod --bound-object-name=a1").success();
    let own_node = "get pods -A -o name --field-selector spec.nodeName=node1";
    assert_eq!(eventually("the token is accepted", || it.kubectl(token.trim(), own_node).result()), "pod/a1\n");
    for arguments in ["get pods -A", "get pods -A --field-selector spec.nodeName=node2"] {
        assert_has(&it.kubectl(token.trim(), arguments).failure(), "add --field-selector spec.nodeName=node1");
    }
    let unbound = it.cluster.service_account_token("default", "agent");
    assert_has(&it.kubectl(&unbound, own_node).failure(), "no value of spec.nodeName is permitted");
}

#[test]
#[ignore = "needs KUBEBUILDER_ASSETS"]
fn a_restrict_on_pods_holds_for_their_subresources() {
    let it = start(ALL_VERBS_ON_PODS);
    it.make_cluster_admin("team-b");
    assert_eq!(eventually("RBAC allows it", || it.kubectl("ops", "get pods -l team=b -o name").result()), "pod/b1\n");
    for arguments in [
        "get pods",
        "get pod a1",
        "get pod a1 --subresource=status",
        "get --raw /api/v1/namespaces/default/pods/a1/log",
    ] {
        assert_has(&it.kubectl("ops", arguments).failure(), r#"denied by SelectorPolicy "team-b-only""#);
    }
    assert_eq!(it.cluster.user("ops").patch("/api/v1/namespaces/default/pods/a1/status", &json!({})).status, 403);
    it.kubectl("ops", "get configmaps").success();
    assert_eq!(logged(&it, "deny")["policy"], "team-b-only");
}

#[test]
#[ignore = "needs KUBEBUILDER_ASSETS"]
fn an_anonymous_cluster_admin_reaches_only_the_allow_list() {
    let it = start(POLICIES);
    it.make_cluster_admin("system:unauthenticated");
    it.kubectl("admin", "create configmap cluster-info -n kube-public").success();
    let anonymous = it.cluster.anonymous();
    let info = "/api/v1/namespaces/kube-public/configmaps/cluster-info";
    for path in ["/healthz", "/livez", "/readyz", "/readyz/etcd", info] {
        eventually("the path is open", || anonymous.probe(path));
        it.kubectl("admin", &format!("--as=system:anonymous get --raw {path}")).success();
    }
    for path in
        ["/version", "/metrics", "/api/v1/secrets", "/api/v1/namespaces/kube-public/configmaps", "/readyz/../metrics"]
    {
        let reply = anonymous.get(path);
        assert_eq!(reply.status, 403, "{path}");
        assert_has(reply.message(), "not on the anonymous allow-list");
    }
    assert_eq!(anonymous.delete(info).status, 403);
    assert_has(&it.kubectl("admin", "--as=system:anonymous get --raw /api/v1/secrets").failure(), "allow-list");
}

#[test]
#[ignore = "needs KUBEBUILDER_ASSETS"]
fn an_outage_refuses_only_the_governed() {
    let mut it = start(&format!("{POLICIES}---{ALL_VERBS_ON_PODS}"));
    for group in ["team-b", "team-c", "system:unauthenticated"] {
        it.make_cluster_admin(group);
    }
    let (governed, other) = ("get pods -l team=b -o name", "--as=other --as-group=team-c get pods -o name");
    eventually("RBAC allows it", || it.kubectl("admin", other).result());
    it.kubectl("ops", governed).success();

    it.server.process.kill();
    it.kubectl("ops", governed).failure();
    it.kubectl("dev", "get pods -l team=a").failure();
    assert!(!it.cluster.anonymous().get("/api/v1/secrets").succeeded());
    for path in ["/healthz", "/livez", "/readyz", "/readyz/etcd"] {
        it.cluster.anonymous().get(path).success();
    }
    assert_eq!(it.kubectl("admin", other).success(), "pod/a1\npod/b1\n");
    it.kubectl("ops", "get configmaps").success();

    it.server.restart();
    eventually("celadon is back", || it.kubectl("ops", governed).result());
}

/// Starts from Grants that each have a group, a service account and a namespace of their own.
fn check_many_policies(count: usize) {
    let grant = |n| {
        let spec = json!({
            "mode": "Grant",
            "subjects": [
                {"kind": "Group", "name": format!("oidc:team-{n}")},
                {"kind": "ServiceAccount", "namespace": format!("team-{n}"), "name": "deployer"},
            ],
            "rules": [{"apiGroups": [""], "resources": ["pods"], "verbs": ["list"], "namespaces": [format!("team-{n}")]}],
            "labelSelector": [{"key": "team", "values": ["a"]}],
        });
        let metadata = json!({"name": format!("team-{n}")});
        json!({"apiVersion": "celadon.dev/v1alpha1", "kind": "SelectorPolicy", "metadata": metadata, "spec": spec})
            .to_string()
    };
    let mut it = start(&(0..count).map(grant).collect::<String>());
    // The API server limits the cost of a condition, which must hold for a user with very many groups.
    let mut groups: Vec<_> = (0..2_000).map(|n| format!("unrelated-{n}")).collect();
    let admin = it.cluster.admin();
    let status = |user: &str, groups: &[String]| {
        let attributes = json!({"verb": "list", "resource": "pods", "namespace": "team-999", "labelSelector": {"rawSelector": "team=a"}});
        let spec = json!({"user": user, "groups": groups, "resourceAttributes": attributes});
        admin.post("/apis/authorization.k8s.io/v1/subjectaccessreviews", &json!({"spec": spec})).success()["status"]
            .take()
    };
    assert_eq!(status("system:serviceaccount:team-999:deployer", &[])["allowed"], true);
    groups.push("oidc:team-999".into());
    assert_eq!(status("member", &groups)["allowed"], true);
    groups.pop();
    it.server.process.kill();
    assert_eq!(status("outsider", &groups), json!({"allowed": false}), "it should not be routed");
}

#[test]
#[ignore = "needs KUBEBUILDER_ASSETS"]
fn the_conditions_for_a_thousand_policies_are_accepted() {
    check_many_policies(1_000);
}

#[test]
#[ignore = "needs KUBEBUILDER_ASSETS"]
fn the_conditions_for_too_many_subjects_to_list_are_accepted() {
    check_many_policies(4_000);
}

#[test]
#[ignore = "needs KUBEBUILDER_ASSETS"]
fn the_native_allow_list_holds_without_celadon() {
    let files = tempfile::tempdir().unwrap();
    let path = files.path().join("authentication.yaml");
    let generated = run(celadon().args(["manifests", "authentication", "-p", "testdata/authorization/policies.yaml"]));
    fs::write(&path, generated.success()).unwrap();
    let cluster = ControlPlane::options().flag(format!("--authentication-config={}", path.display())).start();
    cluster
        .kubectl(&["create", "clusterrolebinding", "open", "--clusterrole=cluster-admin", "--user=system:anonymous"])
        .success();
    cluster.kubectl(&["create", "configmap", "cluster-info", "-n", "kube-public"]).success();
    let anonymous = cluster.anonymous();
    for path in ["/livez", "/api/v1/namespaces/kube-public/configmaps/cluster-info"] {
        eventually("the path is open", || anonymous.probe(path));
    }
    for path in ["/version", "/readyz/etcd", "/api/v1/secrets"] {
        assert_eq!(anonymous.get(path).status, 401, "{path}");
    }
}
