//! The harness itself: what the other tests take for granted.

use serde_json::json;

use crate::control_plane::{ControlPlane, Webhook, eventually};

#[test]
#[ignore = "needs KUBEBUILDER_ASSETS"]
fn a_control_plane_calls_webhooks_and_keeps_its_data_across_a_restart() {
    let mut cluster = ControlPlane::options().native_mutation(true).start();
    let admin = cluster.admin();
    let version = cluster.mutating_policy_version();
    admin.get(&format!("/apis/admissionregistration.k8s.io/{version}/mutatingadmissionpolicies")).success();

    let webhook =
        Webhook::admission(|request| json!({"allowed": true, "warnings": [format!("saw {}", request["name"])]}));
    let registration = json!({
        "apiVersion": "admissionregistration.k8s.io/v1", "kind": "MutatingWebhookConfiguration",
        "metadata": {"name": "test"},
        "webhooks": [{
            "name": "test.celadon.dev", "clientConfig": webhook.client_config(),
            "admissionReviewVersions": ["v1"], "sideEffects": "None",
            "rules": [{"apiGroups": [""], "apiVersions": ["v1"], "operations": ["CREATE"], "resources": ["secrets"]}],
        }],
    });
    admin.create(&registration).success();
    let secret = json!({"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "one"}});
    let warning = eventually("the webhook is called", || admin.dry_run(&secret).warnings.pop().ok_or("no warning"));
    assert_eq!(warning, r#"saw "one""#);
    assert_eq!(webhook.take()[0]["request"]["namespace"], "default");
    assert_eq!(cluster.user("dev").create(&secret).status, 403);

    cluster.apply("apiVersion: v1\nkind: ServiceAccount\nmetadata: {name: robot}");
    let token = cluster.service_account_token("default", "robot");
    cluster.restart_api_server();
    let identity = cluster.kubectl_as(&token, &["auth", "whoami"]).success();
    assert!(identity.contains("system:serviceaccount:default:robot"), "{identity}");
    assert_eq!(cluster.helm(&["list", "--output=json"]).success().trim(), "[]");
}
