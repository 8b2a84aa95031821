//! What the admission plugins of a default cluster add to a new Pod before any policy sees it:
//! ServiceAccount, Priority and DefaultTolerationSeconds.

use super::NAME_SUFFIX;
use crate::schema::DecodeError;
use crate::schema::defaults::{Fields, literal};
use crate::value::{Arena, Value};

const TOKEN_PATH: &str = "/var/run/secrets/kubernetes.io/serviceaccount";
const TOKEN_VOLUME_PREFIX: &str = "kube-api-access-";
const TOKEN_VOLUME: &str = r#"{"projected": {"defaultMode": 420, "sources": [
    {"serviceAccountToken": {"expirationSeconds": 3607, "path": "token"}},
    {"configMap": {"name": "kube-root-ca.crt", "items": [{"key": "ca.crt", "path": "ca.crt"}]}},
    {"downwardAPI": {"items": [
        {"path": "namespace", "fieldRef": {"apiVersion": "v1", "fieldPath": "metadata.namespace"}}]}}]}}"#;
const TOLERATION: &str = r#"{"operator": "Exists", "effect": "NoExecute", "tolerationSeconds": 300}"#;

/// The cluster's objects that the plugins read. A service account that is not listed exists and is bare.
#[derive(Clone, Copy, Default)]
pub struct ClusterDefaults<'c, 'a> {
    /// Those of the Pod's namespace.
    pub service_accounts: &'c [Value<'a>],
    pub priority_classes: &'c [Value<'a>],
}

impl<'a> ClusterDefaults<'_, 'a> {
    /// The API server runs the plugins before each pass of policies, so a container that a policy adds gets
    /// the token too. A second run on the same Pod changes nothing.
    pub fn add_to_pod(&self, arena: &'a Arena, pod: Value<'a>) -> Result<Value<'a>, DecodeError> {
        let (class, priority, preemption) = self.priority(pod.at(&["spec"]))?;
        let is_mirror = pod.at(&["metadata", "annotations"]).get("kubernetes.io/config.mirror").is_some();
        let spec = Fields::edited(arena, pod.at(&["spec"]), |spec| {
            if !is_mirror {
                self.service_account(spec);
            }
            if !class.is_empty() {
                spec.fill("priorityClassName", class);
            }
            spec.fill("priority", priority);
            spec.fill("preemptionPolicy", preemption);
            tolerations(spec);
        });
        Ok(pod.with(arena, &["spec"], spec))
    }

    fn service_account(&self, spec: &mut Fields<'a>) {
        spec.fill("serviceAccountName", "default");
        spec.fill("serviceAccount", "default");
        let account = named(self.service_accounts, spec.text("serviceAccountName")).unwrap_or_default();
        if !spec.has("imagePullSecrets") {
            spec.copy_from(account, &["imagePullSecrets"]);
        }
        let automount = "automountServiceAccountToken";
        if spec.get(automount).as_bool().or(account.at(&[automount]).as_bool()) != Some(false) {
            mount_token(spec);
        }
    }

    /// The class's name, value and preemption policy.
    fn priority(&self, spec: Value<'a>) -> Result<(&'a str, i64, &'a str), DecodeError> {
        const PREEMPT: &str = "PreemptLowerPriority";
        let value = |class: &Value<'_>| class.at(&["value"]).as_int().unwrap_or_default();
        let describe = |class: Value<'a>| {
            let preemption = class.at(&["preemptionPolicy"]).as_str().unwrap_or(PREEMPT);
            (class.text_at(&["metadata", "name"]), value(&class), preemption)
        };
        let defaults =
            self.priority_classes.iter().filter(|class| class.at(&["globalDefault"]).as_bool() == Some(true));
        match spec.text_at(&["priorityClassName"]) {
            "" => Ok(defaults.copied().min_by_key(value).map_or(("", 0, PREEMPT), describe)),
            name @ "system-cluster-critical" => Ok((name, 2_000_000_000, PREEMPT)),
            name @ "system-node-critical" => Ok((name, 2_000_001_000, PREEMPT)),
            name => named(self.priority_classes, name).map(describe).ok_or_else(|| {
                DecodeError::new("spec.priorityClassName", format_args!("no PriorityClass with name {name} was found"))
            }),
        }
    }
}

fn named<'a>(objects: &[Value<'a>], name: &str) -> Option<Value<'a>> {
    objects.iter().copied().find(|object| object.text_at(&["metadata", "name"]) == name)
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

fn tolerations(spec: &mut Fields<'_>) {
    for taint in ["node.kubernetes.io/not-ready", "node.kubernetes.io/unreachable"] {
        let covers = |own: &Value<'_>| {
            ["", taint].contains(&own.text_at(&["key"])) && matches!(own.text_at(&["effect"]), "" | "NoExecute")
        };
        if !spec.get("tolerations").items().iter().any(covers) {
            spec.extend("tolerations", [literal(spec.arena, TOLERATION).with(spec.arena, &["key"], taint.into())]);
        }
    }
}
