//! What an update may not change.
//!
//! Follows the `Validate…Update` functions in `pkg/apis/*/validation/validation.go` of Kubernetes v1.34.

use super::{ErrorKind, Place};
use crate::apiserver::storage::is_from_cluster;
use crate::document::value::Value;
use crate::kubernetes::quantity::Quantity;
use crate::kubernetes::release::Gate;
use crate::kubernetes::schema::{Kind, Scalar, Schema, Shape};

/// A field that an update may not change. Paths have dots, and `*` stands for each item of a list.
#[derive(Clone, Copy)]
pub struct Immutable {
    pub path: &'static str,
    /// The parts below `path` that this rule does not cover. Another rule may.
    pub except: &'static [&'static str],
    /// If present, the rule holds only for some updates: this is given the new object and the old one.
    pub only_if: Option<fn(Value<'_>, Value<'_>) -> bool>,
    /// The field that the API server names, if it is not `path`.
    named: Option<&'static str>,
    kind: ErrorKind,
    detail: &'static str,
}

const fn fixed(path: &'static str) -> Immutable {
    Immutable { path, except: &[], only_if: None, named: None, kind: ErrorKind::Invalid, detail: "field is immutable" }
}

const fn forbidden(path: &'static str, detail: &'static str) -> Immutable {
    Immutable { kind: ErrorKind::Forbidden, detail, ..fixed(path) }
}

impl Immutable {
    const fn except(self, except: &'static [&'static str]) -> Self {
        Self { except, ..self }
    }

    const fn only_if(self, condition: fn(Value<'_>, Value<'_>) -> bool) -> Self {
        Self { only_if: Some(condition), ..self }
    }

    const fn named(self, field: &'static str) -> Self {
        Self { named: Some(field), ..self }
    }

    const fn saying(self, detail: &'static str) -> Self {
        Self { detail, ..self }
    }
}

const POD_RULE: &str = "pod updates may not change fields other than `spec.containers[*].image`,\
    `spec.initContainers[*].image`,`spec.activeDeadlineSeconds`,`spec.tolerations` (only additions to existing \
    tolerations),`spec.terminationGracePeriodSeconds` (allow it to be set to 1 if it was previously negative)";
const POD: &[Immutable] = &[
    forbidden("spec", POD_RULE).except(&[
        "activeDeadlineSeconds",
        "affinity.nodeAffinity",
        "containers.*.image",
        "initContainers.*.image",
        "nodeSelector",
        "schedulingGates",
        "tolerations",
    ]),
    forbidden("spec.nodeSelector", POD_RULE).named("spec").only_if(is_not_gated),
    forbidden("spec.affinity.nodeAffinity", POD_RULE).named("spec").only_if(is_not_gated),
];

/// The first two may change only from 1.36. All may change only while the Job is suspended.
const OF_SUSPENDED_JOB: &[&str] = &[
    "spec.containers.*.resources",
    "spec.initContainers.*.resources",
    "metadata.annotations",
    "metadata.labels",
    "spec.affinity.nodeAffinity",
    "spec.nodeSelector",
    "spec.schedulingGates",
    "spec.tolerations",
];

const fn job(may_resize: bool, may_have_run: bool) -> [Immutable; 9] {
    [
        fixed("spec.completions").only_if(|job, _| job.text_at(&["spec", "completionMode"]) != "Indexed"),
        fixed("spec.selector"),
        fixed("spec.template").except(OF_SUSPENDED_JOB.split_at(if may_resize { 0 } else { 2 }).1),
        fixed("spec.template").only_if(if may_have_run {
            |_, old| !is_at_rest(old)
        } else {
            |_, old| !is_unstarted(old)
        }),
        fixed("spec.completionMode"),
        fixed("spec.podFailurePolicy"),
        fixed("spec.backoffLimitPerIndex"),
        fixed("spec.managedBy"),
        fixed("spec.successPolicy"),
    ]
}

fn is_unstarted(job: Value<'_>) -> bool {
    job.at(&["spec", "suspend"]) == Value::Bool(true) && job.at(&["status", "startTime"]).is_null()
}

fn is_at_rest(job: Value<'_>) -> bool {
    let says_so = |it: &Value<'_>| (it.text_at(&["type"]), it.text_at(&["status"])) == ("Suspended", "True");
    let has_stopped = job.at(&["spec", "suspend"]) == Value::Bool(true)
        && job.at(&["status", "conditions"]).items().iter().any(says_so);
    (is_unstarted(job) || has_stopped) && job.at(&["status", "active"]).is_null()
}

const STATEFUL_SET_RULE: &str = "updates to statefulset spec for fields other than 'replicas', 'ordinals', 'template', \
    'updateStrategy', 'revisionHistoryLimit', 'persistentVolumeClaimRetentionPolicy' and 'minReadySeconds' are forbidden";
const STATEFUL_SET_RULE_OF_1_32: &str = "updates to statefulset spec for fields other than 'replicas', 'ordinals', \
    'template', 'updateStrategy', 'persistentVolumeClaimRetentionPolicy' and 'minReadySeconds' are forbidden";
/// The first may change only from 1.33.
const OF_STATEFUL_SET: &[&str] = &[
    "revisionHistoryLimit",
    "minReadySeconds",
    "ordinals",
    "persistentVolumeClaimRetentionPolicy",
    "replicas",
    "template",
    "updateStrategy",
];
const STATEFUL_SET: &[Immutable] = &[forbidden("spec", STATEFUL_SET_RULE).except(OF_STATEFUL_SET)];
const STATEFUL_SET_OF_1_32: &[Immutable] =
    &[forbidden("spec", STATEFUL_SET_RULE_OF_1_32).except(OF_STATEFUL_SET.split_at(1).1)];

const CLAIM_RULE: &str =
    "spec is immutable after creation except resources.requests and volumeAttributesClassName for bound claims";
const CLAIM: &[Immutable] = &[
    forbidden("spec", CLAIM_RULE).except(&[
        "resources.requests.storage",
        "storageClassName",
        "volumeAttributesClassName",
        "volumeName",
    ]),
    forbidden("spec.volumeName", CLAIM_RULE).named("spec").only_if(|_, old| has(old, "volumeName")),
    forbidden("spec.storageClassName", CLAIM_RULE).named("spec").only_if(|_, old| has(old, "storageClassName")),
    forbidden("spec.resources.requests.storage", CLAIM_RULE).named("spec").only_if(is_known_unbound),
    forbidden("spec.volumeAttributesClassName", CLAIM_RULE).named("spec").only_if(is_known_unbound),
];

const VOLUME: &[Immutable] = &[
    // All the other fields are sources.
    forbidden("spec", "spec.persistentvolumesource is immutable after creation")
        .named("spec.persistentvolumesource")
        .except(&[
            "accessModes",
            "capacity",
            "claimRef",
            "csi.controllerExpandSecretRef",
            "mountOptions",
            "nodeAffinity",
            "persistentVolumeReclaimPolicy",
            "storageClassName",
            "volumeAttributesClassName",
            "volumeMode",
        ]),
    fixed("spec.volumeMode").named("volumeMode"),
];

const NODE: &[Immutable] = &[
    forbidden("spec.podCIDRs", "node updates may not change podCIDR except from \"\" to valid")
        .only_if(|_, old| has(old, "podCIDRs")),
    forbidden("spec.providerID", "node updates may not change providerID except from \"\" to valid")
        .only_if(|_, old| has(old, "providerID")),
];

const SEALED_RULE: &str = "field is immutable when `immutable` is set";
const fn sealed(path: &'static str) -> Immutable {
    forbidden(path, SEALED_RULE).only_if(|_, old| old.at(&["immutable"]) == Value::Bool(true))
}

const SERVICE: &[Immutable] = &[
    fixed("spec.clusterIP").saying("may not change once set").named("spec.clusterIPs[0]").only_if(|new, old| {
        has(new, "clusterIP") && has(old, "clusterIP") && new.text_at(&["spec", "type"]) != "ExternalName"
    }),
    fixed("spec.loadBalancerClass")
        .saying("may not change once set")
        .only_if(|new, old| [new, old].iter().all(|service| service.text_at(&["spec", "type"]) == "LoadBalancer")),
    forbidden("spec.healthCheckNodePort", "field is immutable")
        .only_if(|new, old| has(new, "healthCheckNodePort") && has(old, "healthCheckNodePort")),
];

const STORAGE_CLASS: &[Immutable] = &[
    forbidden("parameters", "updates to parameters are forbidden."),
    forbidden("provisioner", "updates to provisioner are forbidden."),
    forbidden("reclaimPolicy", "updates to reclaimPolicy are forbidden."),
    fixed("volumeBindingMode"),
];

const PRIORITY_CLASS: &[Immutable] =
    &[forbidden("value", "may not be changed in an update."), fixed("preemptionPolicy")];

/// The fields of a built-in kind that an update may not change, apart from those of `metadata`.
pub fn immutable_fields(kind: &Kind) -> &'static [Immutable] {
    match kind.kind.as_str() {
        _ if kind.is_custom() => &[],
        "Pod" => POD,
        "Job" if kind.emulation.is_on(Gate::MutablePodResourcesForSuspendedJobs) => const { &job(true, true) },
        "Job" if kind.emulation.is_on(Gate::MutableSchedulingDirectivesForSuspendedJobs) => const { &job(false, true) },
        "Job" => const { &job(false, false) },
        "StatefulSet" if kind.emulation.is_since(33) => STATEFUL_SET,
        "StatefulSet" => STATEFUL_SET_OF_1_32,
        "DaemonSet" | "Deployment" | "ReplicaSet" => const { &[fixed("spec.selector")] },
        "ControllerRevision" => const { &[fixed("data")] },
        "ConfigMap" => const { &[sealed("immutable"), sealed("data"), sealed("binaryData")] },
        "Secret" => const { &[fixed("type"), sealed("immutable"), sealed("data")] },
        "Service" => SERVICE,
        "PersistentVolumeClaim" => CLAIM,
        "PersistentVolume" => VOLUME,
        "Node" => NODE,
        "CSIDriver" => const { &[fixed("spec.attachRequired"), fixed("spec.volumeLifecycleModes")] },
        "VolumeAttachment" => const { &[fixed("spec")] },
        "StorageClass" => STORAGE_CLASS,
        "PriorityClass" => PRIORITY_CLASS,
        "ClusterRoleBinding" | "RoleBinding" => const { &[fixed("roleRef").saying("cannot change roleRef")] },
        "IngressClass" => const { &[fixed("spec.controller")] },
        "RuntimeClass" => const { &[fixed("handler")] },
        "EndpointSlice" => const { &[fixed("addressType")] },
        "ResourceQuota" => {
            const { &[fixed("spec.scopes").only_if(|new, old| has(new, "scopes") != has(old, "scopes"))] }
        }
        "CustomResourceDefinition" => const { &[fixed("spec.group"), fixed("spec.names.plural")] },
        _ => &[],
    }
}

fn has(object: Value<'_>, field: &str) -> bool {
    !object.at(&["spec", field]).is_null()
}

fn is_not_gated(_: Value<'_>, old: Value<'_>) -> bool {
    !has(old, "schedulingGates")
}

/// A claim that comes from a file has not been bound, but the one in the cluster may be.
fn is_known_unbound(_: Value<'_>, old: Value<'_>) -> bool {
    is_from_cluster(old) && old.text_at(&["status", "phase"]) != "Bound"
}

pub fn check(rules: &[Immutable], root: Place<'_>) {
    let old = root.walk.old;
    let mut reported = Vec::new();
    for rule in rules.iter().filter(|rule| rule.only_if.is_none_or(|holds| holds(root.value, old))) {
        let path: Vec<_> = rule.path.split('.').collect();
        let (place, named) = (root.at(&path), rule.named.unwrap_or(rule.path));
        if !reported.contains(&named) && !is_unchanged(place.schema, place.value, old.at(&path), rule.except) {
            place.spelled_as(root.field(named)).report(rule.kind, rule.detail);
            reported.push(named);
        }
    }
}

/// Equal in meaning: quantities by amount, and an empty list as an absent one.
pub fn is_unchanged(schema: Option<Schema<'_>>, new: Value<'_>, old: Value<'_>, except: &[&str]) -> bool {
    if new == old || except.contains(&"") {
        return true;
    }
    let below = |step: &str| -> Vec<&str> {
        let split = except.iter().map(|path| path.split_once('.').unwrap_or((path, "")));
        split.filter(|(first, _)| *first == step).map(|(_, rest)| rest).collect()
    };
    match schema.map(Schema::shape) {
        Some(Shape::Scalar(Scalar::Quantity)) => {
            let [new, old] = [new, old].map(|amount| Quantity::parse(amount.as_str()?).ok());
            new.is_some() && new == old
        }
        Some(Shape::List(list)) => {
            let (new, old, except) = (new.items(), old.items(), below("*"));
            let mut pairs = new.iter().zip(old);
            new.len() == old.len() && pairs.all(|(new, old)| is_unchanged(Some(list.items()), *new, *old, &except))
        }
        // An empty struct differs from an absent one, unless it only holds what may change.
        Some(Shape::Object(object)) if new.is_null() == old.is_null() || !except.is_empty() => {
            new.as_map().unwrap_or_default().zip(old.as_map().unwrap_or_default()).all(|(key, new, old)| {
                let [new, old] = [new, old].map(|value| value.copied().unwrap_or_default());
                is_unchanged(object.child(key), new, old, &below(key))
            })
        }
        _ => false,
    }
}
