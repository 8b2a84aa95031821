//! Every verb and subresource that discovery lists, tried on another team's objects.

use serde_json::{Value, json};

use super::policy;
use crate::control_plane::{Api, Governed, Options, Reply, UNCACHED, eventually};

/// Only team b's objects hold this.
const MARK: &str = "belongs-to-b";
/// Each kind's version, its path there, and its name.
const KINDS: [(&str, &str, &str); 3] =
    [("/api/v1", "pods", "Pod"), ("/api/v1", "secrets", "Secret"), ("/apis/example.com/v1", "widgets", "Widget")];

const WIDGETS: &str = "
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Widget, plural: widgets}
  versions:
  - name: v1
    served: true
    storage: true
    schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
    subresources: {status: {}, scale: {specReplicasPath: .spec.replicas, statusReplicasPath: .status.replicas}}
";

/// All that a Grant can name.
const GRANT: &str = "mode: Grant, rules: [\
    {apiGroups: ['', example.com], resources: ['*'], verbs: [get, list, watch, update, patch, delete, deletecollection]}, \
    {apiGroups: [''], resources: [pods/exec, pods/attach, pods/portforward, pods/eviction], verbs: [create]}]";
const RESTRICT: &str =
    "mode: Restrict, rules: [{apiGroups: ['', example.com], resources: [pods, secrets, widgets], verbs: ['*']}]";

#[test]
#[ignore = "needs KUBEBUILDER_ASSETS"]
fn no_answer_under_a_grant_holds_another_teams_object() {
    walk(&start(GRANT));
}

#[test]
#[ignore = "needs KUBEBUILDER_ASSETS"]
fn no_answer_to_a_restricted_cluster_admin_holds_another_teams_object() {
    let it = start(RESTRICT);
    it.make_cluster_admin("team-a");
    walk(&it);
}

fn start(rules: &str) -> Governed {
    let spec = format!("{rules}, byName: true, labelSelector: [{{key: team, values: [a]}}]");
    let it = Governed::start(&policy("own", "team-a", &spec), Options::default(), &UNCACHED);
    it.cluster.apply(WIDGETS);
    it
}

fn object(version: &str, kind: &str, name: &str, note: &str) -> Value {
    let metadata = json!({"name": name, "labels": {"team": &name[..1]}, "annotations": {"note": note}});
    let api_version = version.trim_start_matches("/apis/").trim_start_matches("/api/");
    let mut object = json!({"apiVersion": api_version, "kind": kind, "metadata": metadata});
    if kind != "Secret" {
        object["spec"] = json!({"containers": [{"name": "app", "image": "app"}]});
    }
    object
}

fn walk(it: &Governed) {
    let (admin, dev, mut requests) = (it.cluster.admin(), it.cluster.user("dev"), 0);
    for (version, plural, kind) in KINDS {
        let collection = format!("{version}/namespaces/default/{plural}");
        let create = |name, note| admin.post(&collection, &object(version, kind, name, note)).result();
        let theirs = eventually("the kind is served", || create("b1", MARK));
        create("a1", "").unwrap();
        eventually("the team's own object is open to it", || dev.probe(&format!("{collection}/a1")));
        let mut send = |method: &str, path: &str, name: &str| {
            requests += 1;
            let reply = send(&dev, method, path, &object(version, kind, name, ""));
            assert!(!format!("{reply:?}").contains(MARK), "{method} {path}: {reply:?}");
            reply
        };
        let discovered = eventually("discovery lists the kind", || admin.probe(version));
        for resource in discovered["resources"].as_array().unwrap() {
            let Some(suffix) = resource["name"].as_str().unwrap().strip_prefix(plural) else { continue };
            for verb in resource["verbs"].as_array().unwrap().iter().map(|verb| verb.as_str().unwrap()) {
                let method = match verb {
                    "get" | "list" | "watch" => "GET",
                    "create" => "POST",
                    "update" => "PUT",
                    "patch" => "PATCH",
                    _ => "DELETE",
                };
                if suffix.is_empty() && matches!(verb, "list" | "watch" | "deletecollection" | "create") {
                    for query in collection_queries(verb) {
                        send(method, &format!("{collection}?{query}"), "b1");
                    }
                    continue;
                }
                for query in ["", "dryRun=All", "labelSelector=team%3Da"] {
                    let [other, absent] = ["b1", "b2"].map(|name| {
                        let reply = send(method, &format!("{collection}/{name}{suffix}?{query}"), name);
                        (reply.status, reply.message().replace(name, ""))
                    });
                    assert!(other.0 == 403 && other == absent, "{verb} {plural}{suffix}: {other:?} {absent:?}");
                }
                // A Grant cannot name `create` on these.
                if !(verb == "create" && matches!(suffix, "/binding" | "/proxy")) {
                    let own = send(method, &format!("{collection}/a1{suffix}?dryRun=All"), "a1");
                    assert_ne!(own.status, 403, "{verb} {plural}{suffix}: {own:?}");
                }
            }
        }
        for path in [format!("{plural}/b1"), format!("{plural}/a1"), format!("{plural}?labelSelector=team%3Da")] {
            assert_eq!(send("GET", &format!("{version}/watch/namespaces/default/{path}"), "b1").status, 403);
        }
        send("DELETE", &format!("{collection}?labelSelector=team%3Da"), "b1").success();
        assert_eq!(admin.get(&format!("{collection}/b1")).success(), theirs);
    }
    println!("{requests} requests");
    assert!(requests > 250, "only {requests} requests were made");
}

fn collection_queries(verb: &str) -> Vec<String> {
    let selectors = [
        "",
        "labelSelector=team%3Db",
        "labelSelector=team%3Da",
        "labelSelector=team%3Da&labelSelector=team%3Db",
        "fieldSelector=metadata.name%3Db1",
        "fieldSelector=metadata.name%3Db1&labelSelector=team%3Da",
    ];
    let mode = match verb {
        "watch" => "watch=true&timeoutSeconds=1",
        "list" => "",
        _ => "dryRun=All",
    };
    let for_real = selectors.iter().filter(|it| mode == "dryRun=All" && !it.starts_with("labelSelector=team%3Da"));
    selectors.iter().map(|selector| format!("{mode}&{selector}")).chain(for_real.map(ToString::to_string)).collect()
}

fn send(client: &Api, method: &str, path: &str, object: &Value) -> Reply {
    match method {
        "PATCH" => client.patch(path, &json!({})),
        "PUT" | "POST" => client.request(method, path, Some(object)),
        _ => client.request(method, path, None),
    }
}
