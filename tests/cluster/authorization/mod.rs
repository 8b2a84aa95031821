//! celadon as the authorizer of a real API server, which is started from the generated files.

mod by_name;
mod commands;
mod selectors;
mod walk;

use serde_json::json;

use crate::control_plane::{ControlPlane, Governed, Options, UNCACHED};

const POLICIES: &str = include_str!("../../../testdata/authorization/policies.yaml");

/// The cluster has the pods `a1` and `b1`, of teams a and b, on nodes 1 and 2.
fn with_pods(policies: &str, options: Options) -> Governed {
    let it = Governed::start(policies, options, &UNCACHED);
    create_pod(&it.cluster, "a1", "a", "node1");
    create_pod(&it.cluster, "b1", "b", "node2");
    it
}

fn create_pod(cluster: &ControlPlane, name: &str, team: &str, node: &str) {
    let spec =
        json!({"nodeName": node, "serviceAccountName": "agent", "containers": [{"name": "app", "image": "app"}]});
    let metadata = json!({"name": name, "labels": {"team": team}});
    cluster.admin().create(&json!({"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": spec})).success();
}

/// A SelectorPolicy for one group, with the rest of its spec in YAML's flow style.
fn policy(name: &str, group: &str, rest: &str) -> String {
    let head = format!("---\napiVersion: celadon.dev/v1alpha1\nkind: SelectorPolicy\nmetadata: {{name: {name}}}");
    format!("{head}\nspec: {{subjects: [{{kind: Group, name: '{group}'}}], {rest}}}\n")
}

#[track_caller]
fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "{part:?} is not in {text:?}");
}
