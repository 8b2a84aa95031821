//! Gives a new Pod its service account, with the pull secrets and the token. An account that is not listed is bare.
//!
//! Follows `plugin/pkg/admission/serviceaccount/admission.go` of Kubernetes v1.34.

use super::ClusterDefaults;
use crate::apiserver::storage::NAME_SUFFIX;
use crate::document::value::Value;
use crate::kubernetes::schema::defaults::{Fields, literal};

const TOKEN_PATH: &str = "/var/run/secrets/kubernetes.io/serviceaccount";
const TOKEN_VOLUME_PREFIX: &str = "kube-api-access-";
const TOKEN_VOLUME: &str = r#"{"projected": {"defaultMode": 420, "sources": [
    {"serviceAccountToken": {"expirationSeconds": 3607, "path": "token"}},
    {"configMap": {"name": "kube-root-ca.crt", "items": [{"key": "ca.crt", "path": "ca.crt"}]}},
    {"downwardAPI": {"items": [
        {"path": "namespace", "fieldRef": {"apiVersion": "v1", "fieldPath": "metadata.namespace"}}]}}]}}"#;

pub fn mutate<'a>(cluster: ClusterDefaults<'a>, spec: &mut Fields<'a>) {
    spec.fill("serviceAccountName", "default");
    spec.fill("serviceAccount", "default");
    let account = cluster.named("ServiceAccount", spec.text("serviceAccountName")).unwrap_or_default();
    if !spec.has("imagePullSecrets") {
        spec.copy_from(account, &["imagePullSecrets"]);
    }
    let automount = "automountServiceAccountToken";
    if spec.get(automount).as_bool().or(account.at(&[automount]).as_bool()) != Some(false) {
        mount_token(spec);
    }
}

fn mount_token(spec: &mut Fields<'_>) {
    let arena = spec.arena;
    let mut names = spec.get("volumes").items().iter().map(|volume| volume.text_at(&["name"]));
    let existing = names.find(|name| name.starts_with(TOKEN_VOLUME_PREFIX)).map(Value::from);
    let name = existing.unwrap_or_else(|| Value::string(arena, &format!("{TOKEN_VOLUME_PREFIX}{NAME_SUFFIX}")));
    let mount = Value::map(arena, [("mountPath", TOKEN_PATH.into()), ("name", name), ("readOnly", true.into())]);
    let mut is_used = false;
    for list in ["initContainers", "containers"] {
        spec.edit_items(list, |container| {
            if container.get("volumeMounts").items().iter().all(|own| own.text_at(&["mountPath"]) != TOKEN_PATH) {
                container.extend("volumeMounts", [mount]);
                is_used = true;
            }
        });
    }
    if is_used && existing.is_none() {
        spec.extend("volumes", [literal(arena, TOKEN_VOLUME).with(arena, &["name"], name)]);
    }
}
