//! `byName` without a cluster.

use serde_json::json;

use super::{DEV, command_on};
use crate::control_plane::{Serve, Volume};

const RECIPE: &str = include_str!("../../../policies/shared-namespace/policy.yaml");
const PODS: &str = "---
{apiVersion: v1, kind: Pod, metadata: {name: ours, namespace: shared, labels: {team: a}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: theirs, namespace: shared, labels: {team: b}}}
";

#[test]
fn can_i_takes_the_object_from_the_files() {
    let can_i = |name| {
        command_on(&format!("{RECIPE}{PODS}"), &format!("can-i {DEV} -n shared get pod {name} --subresource log"))
    };
    assert!(can_i("ours").success().starts_with("yes\n"));
    let (theirs, absent) = (can_i("theirs"), can_i("absent"));
    assert!(
        theirs.stdout.contains("only if the object matches -l team=a") && theirs.stdout == absent.stdout,
        "{theirs:?}"
    );
    assert!(theirs.stderr.is_empty() && absent.stderr.contains(r#"the files hold no pods "absent""#), "{absent:?}");
}

#[test]
fn the_manifests_shorten_the_cache_and_allow_only_the_lookups() {
    let printed = command_on(RECIPE, "manifests authorization").success();
    for part in [" authorizedTTL: 1s", " unauthorizedTTL: 1s", "kind: FlowSchema", "kind: RoleBinding"] {
        assert!(printed.contains(part), "{part} is not in {printed}");
    }
    let lookups = &printed[printed.find("# lookups.yaml").unwrap()..];
    let may = |question| {
        command_on(lookups, &format!("can-i --as system:serviceaccount:celadon:celadon {question}")).succeeded()
    };
    assert!(["get secrets/x -n shared", "get deployments/x -n shared"].into_iter().all(may));
    assert!(
        !["get secrets/x -n other", "list secrets -n shared", "get pods/x --subresource exec -n shared"]
            .into_iter()
            .any(may)
    );
    assert!(command_on(RECIPE, "manifests authorization --cache-ttl 1m").stderr.contains("stays reachable for 60s"));
}

#[test]
fn a_server_without_a_cluster_says_so_and_grants_nothing_by_name() {
    let files = Volume::new(&[("policies.yaml", &format!("{RECIPE}{PODS}"))]);
    let server = Serve::policies(files.path()).start();
    let status = server.metrics().get("/statusz");
    assert!(format!("{status:?}").contains("byName needs --kubeconfig or --in-cluster"), "{status:?}");
    let attributes = json!({"verb": "get", "version": "v1", "resource": "pods", "namespace": "shared", "name": "ours"});
    let spec = json!({"user": "dev", "groups": ["team-a"], "resourceAttributes": attributes});
    let review = json!({"apiVersion": "authorization.k8s.io/v1", "kind": "SubjectAccessReview", "spec": spec});
    assert_eq!(server.client(None).post("/authorize", &review).success()["status"]["allowed"], false);
}
