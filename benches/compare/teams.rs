//! A SelectorPolicy for each of many teams, and their access reviews.

use serde_json::{Value, json};

/// Even teams have a Grant, and odd ones a Restrict.
pub fn policy(number: usize) -> Value {
    let team = format!("team-{number}");
    json!({
        "apiVersion": "celadon.dev/v1alpha1",
        "kind": "SelectorPolicy",
        "metadata": {"name": team},
        "spec": {
            "mode": if number.is_multiple_of(2) { "Grant" } else { "Restrict" },
            "subjects": [{"kind": "Group", "name": team}],
            "rules": [{"apiGroups": [""], "resources": ["pods"], "verbs": ["list", "watch"]}],
            "labelSelector": [{"key": "team", "values": [team]}],
        },
    })
}

/// A member of `group` lists the Pods whose `team` label is `label`.
pub fn review(group: &str, label: &str) -> Value {
    let selector = json!({"requirements": [{"key": "team", "operator": "In", "values": [label]}]});
    json!({
        "apiVersion": "authorization.k8s.io/v1",
        "kind": "SubjectAccessReview",
        "metadata": {},
        "spec": {
            "user": "dev",
            "uid": "dev-uid",
            "groups": [group, "system:authenticated"],
            "resourceAttributes": {"namespace": "default", "verb": "list", "version": "v1", "resource": "pods", "labelSelector": selector},
        },
        "status": {"allowed": false},
    })
}
