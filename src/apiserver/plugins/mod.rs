//! What the admission plugins of a default cluster add to a new Pod before any policy sees it:
//! LimitRanger, ServiceAccount, Priority, DefaultTolerationSeconds and RuntimeClass.

use super::storage::NAME_SUFFIX;
use super::{Cause, Stage, StaticCluster, Write};
use crate::document::value::{Arena, Value};
use crate::kubernetes::schema::DecodeError;
use crate::kubernetes::schema::defaults::{Fields, literal};

const TOKEN_PATH: &str = "/var/run/secrets/kubernetes.io/serviceaccount";
const TOKEN_VOLUME_PREFIX: &str = "kube-api-access-";
const TOKEN_VOLUME: &str = r#"{"projected": {"defaultMode": 420, "sources": [
    {"serviceAccountToken": {"expirationSeconds": 3607, "path": "token"}},
    {"configMap": {"name": "kube-root-ca.crt", "items": [{"key": "ca.crt", "path": "ca.crt"}]}},
    {"downwardAPI": {"items": [
        {"path": "namespace", "fieldRef": {"apiVersion": "v1", "fieldPath": "metadata.namespace"}}]}}]}}"#;
const TOLERATION: &str = r#"{"operator": "Exists", "effect": "NoExecute", "tolerationSeconds": 300}"#;

/// What to make of a PriorityClass or a RuntimeClass that a Pod names and the files lack.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum MissingClasses {
    /// A manifest cannot be submitted without its PriorityClass. A RuntimeClass is assumed.
    #[default]
    Error,
    /// The files are the whole cluster, so the Pod is refused.
    Refused,
    /// It lives in the cluster.
    Assumed,
}

/// What the plugins have to say.
#[derive(Clone, Default)]
pub struct Notes {
    pub causes: Vec<Cause>,
    pub warnings: Vec<String>,
    pub assumptions: Vec<String>,
    /// Set under [`MissingClasses::Error`].
    pub input_error: Option<String>,
}

impl Notes {
    pub fn merge(&mut self, later: Self) {
        self.causes.extend(later.causes);
    }
}

#[derive(Clone, Copy)]
pub struct Plugins<'a> {
    pub arena: &'a Arena,
    pub cluster: &'a StaticCluster,
    pub missing_classes: MissingClasses,
    /// The group and the plural.
    pub resource: (&'a str, &'a str),
    pub write: Write<'a>,
}

impl<'a> Plugins<'a> {
    pub fn mutate(&self, object: Value<'a>, notes: &mut Notes) -> Value<'a> {
        if self.resource != ("", "pods") || !self.write.old.is_null() || !self.write.subresource.is_empty() {
            return object;
        }
        self.cluster.cluster_defaults(self.arena, self.write.namespace).add_to_pod(self.arena, object).unwrap_or_else(
            |error| {
                match self.missing_classes {
                    MissingClasses::Error => notes.input_error = Some(error.message),
                    MissingClasses::Refused => {
                        notes.causes.push(Cause::forbidden(Stage::MutatingPlugins, &error.path, error.message))
                    }
                    MissingClasses::Assumed => notes.assumptions.push(error.message),
                }
                object
            },
        )
    }

    pub fn validate(&self, _: Value<'a>, _: &mut Notes) {}
}

/// The cluster's objects that the plugins read. A service account or runtime class that is not listed exists and is bare.
#[derive(Clone, Copy, Default)]
pub struct ClusterDefaults<'a> {
    /// The cluster-scoped ones, and those of the Pod's namespace.
    pub objects: &'a [Value<'a>],
}

impl<'a> ClusterDefaults<'a> {
    /// Whether the plugins read objects of a kind, and if so whether it is namespaced.
    pub fn reads(api_version: &str, kind: &str) -> Option<bool> {
        match (api_version, kind) {
            ("v1", "LimitRange" | "ServiceAccount") => Some(true),
            ("node.k8s.io/v1", "RuntimeClass") | ("scheduling.k8s.io/v1", "PriorityClass") => Some(false),
            _ => None,
        }
    }

    /// The API server runs the plugins before each pass of policies, so a container that a policy adds gets
    /// the token too. A second run on the same Pod changes nothing.
    pub fn add_to_pod(&self, arena: &'a Arena, pod: Value<'a>) -> Result<Value<'a>, DecodeError> {
        let (class, priority, preemption) = self.priority(pod.at(&["spec"]))?;
        let pod = self.all("LimitRange").fold(pod, |pod, range| Fields::edited(arena, pod, |pod| limit(pod, range)));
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
            if let Some(class) = self.named("RuntimeClass", spec.text("runtimeClassName")) {
                runtime_class(spec, class);
            }
        });
        Ok(pod.with(arena, &["spec"], spec))
    }

    fn all(&self, kind: &str) -> impl Iterator<Item = Value<'a>> {
        self.objects.iter().copied().filter(move |object| object.text_at(&["kind"]) == kind)
    }

    fn named(&self, kind: &str, name: &str) -> Option<Value<'a>> {
        self.all(kind).find(|object| object.text_at(&["metadata", "name"]) == name)
    }

    fn service_account(&self, spec: &mut Fields<'a>) {
        spec.fill("serviceAccountName", "default");
        spec.fill("serviceAccount", "default");
        let account = self.named("ServiceAccount", spec.text("serviceAccountName")).unwrap_or_default();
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
        let defaults = self.all("PriorityClass").filter(|class| class.at(&["globalDefault"]).as_bool() == Some(true));
        match spec.text_at(&["priorityClassName"]) {
            "" => Ok(defaults.min_by_key(value).map_or(("", 0, PREEMPT), describe)),
            name @ "system-cluster-critical" => Ok((name, 2_000_000_000, PREEMPT)),
            name @ "system-node-critical" => Ok((name, 2_000_001_000, PREEMPT)),
            name => self.named("PriorityClass", name).map(describe).ok_or_else(|| {
                DecodeError::new("spec.priorityClassName", format_args!("no PriorityClass with name {name} was found"))
            }),
        }
    }
}

/// Gives containers a LimitRange's default amounts, and tells of it in an annotation.
fn limit<'a>(pod: &mut Fields<'a>, range: Value<'a>) {
    let arena = pod.arena;
    let items = range.at(&["spec", "limits"]).items().iter().filter(|item| item.text_at(&["type"]) == "Container");
    let amounts = |key| Value::map(arena, items.clone().flat_map(|item| item.at(&[key]).entries()).copied());
    let sides = [("requests", "request", amounts("defaultRequest")), ("limits", "limit", amounts("default"))];
    let mut notes = Vec::new();
    pod.edit(&["spec"], |spec| {
        for (list, role) in [("containers", "container"), ("initContainers", "init container")] {
            spec.edit_items(list, |container| {
                for (side, noun, amounts) in sides {
                    let own = container.get("resources").at(&[side]);
                    let names = amounts.entries().iter().map(|(name, _)| *name);
                    let mut missing: Vec<_> = names.filter(|name| own.get(name).is_none()).collect();
                    if !missing.is_empty() {
                        missing.sort_unstable();
                        notes.push(format!("{} {noun} for {role} {}", missing.join(", "), container.text("name")));
                        container.edit_or_add("resources", |resources| resources.fill_entries(side, amounts));
                    }
                }
            });
        }
    });
    if !notes.is_empty() {
        let note = Value::string(arena, &format!("LimitRanger plugin set: {}", notes.join("; ")));
        pod.edit_or_add("metadata", |metadata| {
            metadata.edit_or_add("annotations", |annotations| annotations.set("kubernetes.io/limit-ranger", note));
        });
    }
}

fn runtime_class<'a>(spec: &mut Fields<'a>, class: Value<'a>) {
    spec.fill_entries("overhead", class.at(&["overhead", "podFixed"]));
    let Some(scheduling) = class.get("scheduling") else { return };
    spec.fill_entries("nodeSelector", scheduling.at(&["nodeSelector"]));
    let all = [spec.get("tolerations").items(), scheduling.at(&["tolerations"]).items()].concat();
    let mut kept: Vec<Value<'a>> = Vec::new();
    for (index, &own) in all.iter().enumerate() {
        let later = all.iter().skip(index).filter(|&&other| other != own);
        if !kept.iter().chain(later).any(|&other| includes(other, own)) {
            kept.push(own);
        }
    }
    spec.set_or_omit("tolerations", Value::list(spec.arena, kept));
}

/// Whether the toleration `wide` makes `narrow` redundant.
fn includes(wide: Value<'_>, narrow: Value<'_>) -> bool {
    let agree = |key| wide.text_at(&[key]) == narrow.text_at(&[key]);
    let seconds = |toleration: Value<'_>| toleration.at(&["tolerationSeconds"]).as_int().unwrap_or(i64::MAX);
    let (effect, takes_any_value) = (wide.text_at(&["effect"]), wide.text_at(&["operator"]) == "Exists");
    let taints = if takes_any_value {
        agree("key") || wide.text_at(&["key"]).is_empty()
    } else {
        agree("key") && agree("value") && narrow.text_at(&["operator"]) == "Equal"
    };
    let effects = effect.is_empty() || agree("effect") && (effect != "NoExecute" || seconds(narrow) <= seconds(wide));
    wide == narrow || taints && effects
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
