//! Which requests the generated webhooks refuse while celadon is down, and that each policy runs once while it is up.

use serde_json::{Value, json};

use super::{labels, namespace, sole_replica, wait_for_labels};
use crate::control_plane::{ControlPlane, Policy, Volume, eventually};

fn object(kind: &str, namespace: Option<&str>, name: &str, labels: Value) -> Value {
    json!({"apiVersion": "v1", "kind": kind, "metadata": {"namespace": namespace, "name": name, "labels": labels}})
}

#[test]
#[ignore = "needs KUBEBUILDER_ASSETS"]
fn only_what_a_fail_closed_policy_matches_is_refused() {
    let counting =
        |name: &str| Policy::labelling(name, &format!("object.metadata.?labels[?'{name}'].orValue('') + 'x'"));
    let selecting = |selector: &str, key: &str| json!({selector: {"matchLabels": {key: "yes"}}});
    let named = json!({"apiGroups": [""], "apiVersions": ["v1"], "operations": ["CREATE"], "resources": ["secrets"], "resourceNames": ["guarded"]});
    let volume = Volume::of(&[
        counting("any").on("*", "*", "*").with("failurePolicy", json!("Ignore")),
        counting("strict").bound("matchResources", selecting("namespaceSelector", "strict")),
        Policy::validating("trial", "false").on("*", "*", "*").bound("validationActions", json!(["Warn"])),
        Policy::validating("by-name", "true").with("matchConstraints", json!({"resourceRules": [named]})),
        Policy::validating("by-label", "true")
            .on("", "v1", "secrets")
            .bound("matchResources", selecting("objectSelector", "guard")),
        Policy::validating("by-namespace", "true")
            .on("", "v1", "*")
            .bound("matchResources", selecting("namespaceSelector", "prod")),
    ]);
    let cluster = ControlPlane::start();
    let admin = cluster.admin();
    for name in ["strict", "prod"] {
        admin.create(&namespace(name, json!({name: "yes"}))).success();
    }
    let mut server = sole_replica(&cluster, &volume).start();
    let cases = [
        (object("ConfigMap", Some("default"), "a", json!({})), false),
        (object("ConfigMap", Some("strict"), "a", json!({})), true),
        (object("Secret", Some("strict"), "a", json!({"guard": "no"})), false),
        (object("Secret", Some("default"), "guarded", json!({})), true),
        (object("Secret", Some("default"), "a", json!({"guard": "yes"})), true),
        (object("Secret", Some("prod"), "a", json!({})), true),
        (object("Namespace", None, "a", json!({})), false),
        (object("Namespace", None, "a", json!({"prod": "yes"})), true),
        (object("Node", None, "a", json!({})), true),
    ];
    wait_for_labels(&admin, &cases[1].0, &json!({"any": "x", "strict": "x"}));
    eventually("validation is registered", || admin.dry_run(&cases[0].0).warnings.pop().ok_or("no warning"));
    let trials = || server.metric(r#"policy_decisions_total{policy="trial",result="warned",route="validate"}"#);
    for (object, _) in &cases {
        let before = trials();
        assert_eq!((&labels(&admin, object).unwrap()["any"], trials() - before), (&json!("x"), 1.0), "{object}");
    }
    server.process.kill();
    for (object, is_refused) in &cases {
        assert_eq!(labels(&admin, object).is_err(), *is_refused, "{object}");
    }
}
