//! RBAC, on roles and bindings made here.

use serde_json::json;

use super::*;
use crate::document::value::testing::from_serde;
use crate::kubernetes::rbac::ResourceAttributes;

fn rbac(objects: serde_json::Value) -> Rbac {
    let (arena, mut rbac) = (Arena::new(), Rbac::default());
    for object in from_serde(&arena, &objects).items() {
        assert!(rbac.add(object.with(&arena, &["apiVersion"], "rbac.authorization.k8s.io/v1".into())));
    }
    rbac
}

fn binding(kind: &str, role_kind: &str, role: &str, subject: serde_json::Value) -> serde_json::Value {
    json!({"kind": kind, "metadata": {"name": format!("to-{role}"), "namespace": "ci"},
               "roleRef": {"kind": role_kind, "name": role}, "subjects": [subject]})
}

/// `resource` is `namespace/resource[/subresource]` in the core group, or a path.
fn ask(rbac: &Rbac, user: &str, verb: &str, resource: &str) -> Verdict {
    let arena = Arena::new();
    let mut parts = resource.splitn(3, '/');
    let [namespace, plural, subresource] = [(); 3].map(|()| parts.next().unwrap_or_default());
    let target = match namespace {
        "" => AccessTarget::Path(resource),
        _ => AccessTarget::Resource(ResourceAttributes {
            namespace,
            resource: plural,
            subresource,
            ..ResourceAttributes::default()
        }),
    };
    rbac.authorize(&Attributes { user: User::impersonated(&arena, user, []), verb, target })
}

#[test]
fn a_role_binding_holds_in_its_namespace_alone() {
    let rule = json!({"verbs": ["get"], "apiGroups": [""], "resources": ["pods", "*/status"]});
    let rbac = rbac(json!([
        {"kind": "Role", "metadata": {"name": "reader", "namespace": "ci"}, "rules": [rule]},
        binding("RoleBinding", "Role", "reader", json!({"kind": "ServiceAccount", "name": "robot"})),
    ]));
    let ask = |verb, resource| ask(&rbac, "system:serviceaccount:ci:robot", verb, resource);
    let reason = r#"RBAC: allowed by RoleBinding "to-reader/ci" of Role "reader" to ServiceAccount "robot/ci""#;
    assert_eq!(ask("get", "ci/pods"), Verdict { allowed: true, reason: reason.into() });
    assert!(ask("get", "ci/services/status").allowed);
    for (verb, resource) in [("get", "prod/pods"), ("list", "ci/pods"), ("get", "ci/pods/log"), ("get", "ci/*")] {
        assert_eq!(ask(verb, resource), Verdict { allowed: false, reason: String::new() }, "{verb} {resource}");
    }
}

#[test]
fn default_roles_aggregate_added_ones_even_in_a_cycle() {
    let rbac = rbac(json!([
        {"kind": "ClusterRole",
         "metadata": {"name": "more", "labels": {"rbac.authorization.k8s.io/aggregate-to-view": "true"}},
         "aggregationRule": {"clusterRoleSelectors": [{"matchExpressions": [
             {"key": "rbac.authorization.k8s.io/aggregate-to-edit", "operator": "Exists"}]}]},
         "rules": [{"verbs": ["spin"], "apiGroups": ["*"], "resources": ["widgets"]}]},
        binding("ClusterRoleBinding", "ClusterRole", "admin", json!({"kind": "User", "name": "dev"})),
    ]));
    assert!(ask(&rbac, "dev", "spin", "ci/widgets").allowed && ask(&rbac, "dev", "list", "ci/pods").allowed);
    assert!(!ask(&rbac, "dev", "spin", "ci/pods").allowed && !ask(&rbac, "ops", "list", "ci/pods").allowed);
}

#[test]
fn a_missing_role_is_the_reason_for_a_refusal() {
    let rbac = rbac(json!([binding("RoleBinding", "ClusterRole", "gone", json!({"kind": "User", "name": "dev"}))]));
    let reason = r#"RBAC: clusterrole.rbac.authorization.k8s.io "gone" not found"#;
    assert_eq!(ask(&rbac, "dev", "get", "ci/pods"), Verdict { allowed: false, reason: reason.into() });
}

#[test]
fn an_empty_cluster_has_public_paths_and_masters() {
    let rbac = Rbac::default();
    assert!(rbac.is_empty() && ask(&rbac, "system:anonymous", "get", "/healthz").allowed);
    assert!(ask(&rbac, "dev", "get", "/apis/apps").allowed && !ask(&rbac, "system:anonymous", "get", "/apis").allowed);
    let user = User { groups: &[User::MASTERS], ..User::default() };
    assert!(rbac.authorize(&Attributes { user, verb: "post", target: AccessTarget::Path("/anything") }).allowed);
}
