//! What the controllers of Deployments, StatefulSets and DaemonSets make.
//!
//! Follows `deployment/sync.go`, `statefulset/stateful_set_utils.go` and `daemon/util/daemonset_util.go` in
//! `pkg/controller` of kubernetes/kubernetes v1.34.

use super::{Dependent, decimal, mark, own_pod, owned_by, suffixed};
use crate::document::value::{Arena, Value};
use crate::kubernetes::schema::defaults::Fields;

/// Stands for the hash of a Pod template, and is as long as the longest.
const HASH: &str = "5d8f7c6b94";
const NODE: &str = "node-1";
const REVISION_LABEL: &str = "controller-revision-hash";

/// A Deployment's annotations that its ReplicaSets do not inherit.
const OWN_ANNOTATIONS: [&str; 3] = [
    "kubectl.kubernetes.io/last-applied-configuration",
    "deployment.kubernetes.io/revision-history",
    "deprecated.deployment.rollback.to",
];

pub fn replica_set<'a>(arena: &'a Arena, deployment: Value<'a>) -> Vec<Dependent<'a>> {
    let given = deployment.at(&["spec"]);
    let hashed = |value: Value<'a>, path: &[&'a str]| {
        value.with(arena, path, value.at(path).with(arena, &["pod-template-hash"], HASH.into()))
    };
    let template = hashed(given.at(&["template"]), &["metadata", "labels"]);
    let spec = Fields::edited(arena, Value::EMPTY_MAP, |spec| {
        spec.copy_from(given, &["replicas", "minReadySeconds"]);
        spec.set("selector", hashed(given.at(&["selector"]), &["matchLabels"]));
        spec.set("template", template);
    });
    let replicas = given.at(&["replicas"]).as_int().unwrap_or(1);
    let most = if replicas == 0 { 0 } else { replicas.saturating_add(max_surge(given, replicas)) };
    let set = owned_by(arena, deployment, ("apps/v1", "ReplicaSet"), spec, |metadata| {
        metadata.set("name", suffixed(arena, deployment, HASH));
        metadata.copy_from(template.at(&["metadata"]), &["labels"]);
        metadata.copy_from(deployment.at(&["metadata"]), &["annotations"]);
        metadata.edit_or_add("annotations", |annotations| {
            OWN_ANNOTATIONS.iter().for_each(|key| annotations.remove(key));
            annotations.fill("deployment.kubernetes.io/revision", "1");
            annotations.set("deployment.kubernetes.io/desired-replicas", decimal(arena, replicas));
            annotations.set("deployment.kubernetes.io/max-replicas", decimal(arena, most));
        });
    });
    vec![Dependent::new(set, "")]
}

/// A percentage rounds up.
fn max_surge(spec: Value<'_>, replicas: i64) -> i64 {
    let surge = spec.at(&["strategy", "rollingUpdate", "maxSurge"]);
    let percent = || surge.as_str()?.strip_suffix('%')?.parse::<i64>().ok();
    let share = |percent: i64| percent.saturating_mul(replicas).saturating_add(99) / 100;
    surge.as_int().or_else(|| percent().map(share)).unwrap_or(0)
}

/// The first replica, after its claims.
pub fn claims_and_pod<'a>(arena: &'a Arena, set: Value<'a>) -> Vec<Dependent<'a>> {
    let given = set.at(&["spec"]);
    let ordinal = decimal(arena, given.at(&["ordinals", "start"]).as_int().unwrap_or(0));
    let name = suffixed(arena, set, ordinal);
    let (mut made, mut volumes) = (Vec::new(), Vec::new());
    for (index, &template) in given.at(&["volumeClaimTemplates"]).items().iter().enumerate() {
        let volume = template.text_at(&["metadata", "name"]);
        let claim_name = Value::string(arena, &format!("{volume}-{name}"));
        let claim = Fields::edited(arena, template, |claim| {
            claim.set("apiVersion", "v1");
            claim.set("kind", "PersistentVolumeClaim");
            claim.edit_or_add("metadata", |metadata| {
                metadata.set("name", claim_name);
                metadata.copy_from(set.at(&["metadata"]), &["namespace"]);
                for &(key, value) in given.at(&["selector", "matchLabels"]).entries() {
                    metadata.edit_or_add("labels", |labels| labels.set(key, value));
                }
            });
        });
        made.push(Dependent::new(claim, arena.alloc_str(&format!("spec.volumeClaimTemplates[{index}]"))));
        let source = Value::map(arena, [("claimName", claim_name)]);
        volumes.push(Value::map(arena, [("name", volume.into()), ("persistentVolumeClaim", source)]));
    }
    made.extend(own_pod(arena, set, |pod| {
        pod.edit(&["metadata"], |metadata| metadata.set("name", name));
        let identity = [
            ("statefulset.kubernetes.io/pod-name", name),
            ("apps.kubernetes.io/pod-index", ordinal),
            (REVISION_LABEL, suffixed(arena, set, HASH)),
        ];
        mark(pod, "labels", &identity);
        pod.edit(&["spec"], |spec| {
            spec.set("hostname", name);
            spec.set_or_omit("subdomain", given.at(&["serviceName"]));
            let is_replaced = |own: &Value<'a>| volumes.iter().any(|claim| claim.at(&["name"]) == own.at(&["name"]));
            let others = spec.get("volumes").items().iter().copied().filter(|own| !is_replaced(own));
            spec.set_or_omit("volumes", Value::list(arena, volumes.iter().copied().chain(others)));
        });
    }));
    made
}

pub fn daemon_pod<'a>(arena: &'a Arena, set: Value<'a>) -> Vec<Dependent<'a>> {
    let generation = set.at(&["metadata", "annotations", "deprecated.daemonset.template.generation"]);
    let pod = own_pod(arena, set, |pod| {
        let labels = [(REVISION_LABEL, HASH), ("pod-template-generation", generation.as_str().unwrap_or("1"))];
        mark(pod, "labels", &labels);
        pod.edit(&["spec"], |spec| {
            tolerate_node_conditions(spec);
            // This replaces the template's own required terms, which the controller has already used.
            let names = Value::list(arena, [NODE.into()]);
            let field =
                Value::map(arena, [("key", "metadata.name".into()), ("operator", "In".into()), ("values", names)]);
            let terms = Value::list(arena, [Value::map(arena, [("matchFields", Value::list(arena, [field]))])]);
            let path = ["nodeAffinity", "requiredDuringSchedulingIgnoredDuringExecution", "nodeSelectorTerms"];
            spec.set("affinity", spec.get("affinity").with(arena, &path, terms));
        });
    });
    pod.into_iter().collect()
}

fn tolerate_node_conditions(spec: &mut Fields<'_>) {
    let taints = [
        ("node.kubernetes.io/not-ready", "NoExecute"),
        ("node.kubernetes.io/unreachable", "NoExecute"),
        ("node.kubernetes.io/disk-pressure", "NoSchedule"),
        ("node.kubernetes.io/memory-pressure", "NoSchedule"),
        ("node.kubernetes.io/pid-pressure", "NoSchedule"),
        ("node.kubernetes.io/unschedulable", "NoSchedule"),
    ];
    let network = spec.is_true("hostNetwork").then_some(("node.kubernetes.io/network-unavailable", "NoSchedule"));
    let mut tolerations = spec.get("tolerations").items().to_vec();
    for (key, effect) in taints.into_iter().chain(network) {
        let wanted = [("key", key), ("operator", "Exists"), ("effect", effect)];
        let toleration = Value::map(spec.arena, wanted.map(|(key, text)| (key, text.into())));
        match tolerations.iter_mut().find(|own| wanted.iter().all(|&(key, text)| own.text_at(&[key]) == text)) {
            Some(own) => *own = toleration,
            None => tolerations.push(toleration),
        }
    }
    spec.set("tolerations", Value::list(spec.arena, tolerations));
}
