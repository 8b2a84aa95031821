//! Fields that are dropped before storage, because their feature gate is off by default in 1.34.
//!
//! Follows `pkg/api/pod/util.go`, and the like for other kinds, in Kubernetes v1.34.

use std::collections::HashSet;

use crate::document::value::{Arena, Value};
use crate::kubernetes::schema::Kind;
use crate::kubernetes::schema::defaults::Fields;

const CONTAINER_LISTS: [&str; 3] = ["containers", "initContainers", "ephemeralContainers"];

/// A `*` stands for every item or value.
const IN_POD_SPEC: &[&str] = &[
    "hostnameOverride",
    "volumes.*.projected.sources.*.clusterTrustBundle",
    "volumes.*.projected.sources.*.podCertificate",
    "containers.*.restartPolicy",
    "ephemeralContainers.*.restartPolicy",
];
const IN_CONTAINER: &[&str] = &["env.*.valueFrom.fileKeyRef", "lifecycle.stopSignal", "restartPolicyRules"];
const IN_DEVICE_CLAIM: &[&str] = &[
    "constraints.*.distinctAttribute",
    "requests.*.exactly.capacity",
    "requests.*.firstAvailable.*.capacity",
    // v1beta1 has no `exactly`.
    "requests.*.capacity",
];
const IN_DEVICE: &[&str] = &[
    "allNodes",
    "allowMultipleAllocations",
    "bindingConditions",
    "bindingFailureConditions",
    "bindsToNode",
    "capacity.*.requestPolicy",
    "consumesCounters",
    "nodeName",
    "nodeSelector",
    "taints",
];

/// Groups of paths, each below a common prefix.
fn disabled(kind: &str) -> &'static [(&'static str, &'static [&'static str])] {
    match kind {
        "CSIDriver" => &[("spec", &["nodeAllocatableUpdatePeriodSeconds"])],
        "Deployment" | "ReplicaSet" => &[("status", &["terminatingReplicas"])],
        "DeviceClass" => &[("spec", &["extendedResourceName"])],
        "EndpointSlice" => &[("endpoints.*", &["deprecatedTopology"])],
        "HorizontalPodAutoscaler" => &[("spec.behavior.*", &["tolerance"])],
        "Lease" => &[("spec", &["preferredHolder", "strategy"])],
        "Node" => &[("spec", &["configSource"]), ("status", &["config"])],
        "Pod" => &[(
            "status",
            &[
                "extendedResourceClaimStatus",
                "containerStatuses.*.allocatedResourcesStatus",
                "initContainerStatuses.*.allocatedResourcesStatus",
                "ephemeralContainerStatuses.*.allocatedResourcesStatus",
            ],
        )],
        "ResourceClaim" => &[
            ("spec.devices", IN_DEVICE_CLAIM),
            ("status", &["allocation.allocationTimestamp", "devices.*.shareID"]),
            (
                "status.allocation.devices.results.*",
                &["bindingConditions", "bindingFailureConditions", "consumedCapacity", "shareID"],
            ),
        ],
        "ResourceClaimTemplate" => &[("spec.spec.devices", IN_DEVICE_CLAIM)],
        "ResourceSlice" => &[
            ("spec", &["perDeviceNodeSelection", "sharedCounters"]),
            ("spec.devices.*", IN_DEVICE),
            ("spec.devices.*.basic", IN_DEVICE),
        ],
        "StatefulSet" => &[("spec.updateStrategy.rollingUpdate", &["maxUnavailable"])],
        "VolumeAttachment" => &[("status", &["attachError.errorCode", "detachError.errorCode"])],
        _ => &[],
    }
}

/// A field that the old object already uses is kept.
pub fn drop_disabled<'a>(kind: &Kind, object: &mut Fields<'a>, old: Value<'a>) {
    let mut drop = |prefix: &[&'static str], paths: &[&'static str]| {
        let mut path: Vec<_> = prefix.iter().flat_map(|part| part.split('.')).collect();
        let shared = path.len();
        for own in paths {
            path.truncate(shared);
            path.extend(own.split('.'));
            if let [first, rest @ ..] = path.as_slice()
                && has(object.get(first), rest)
                && !has(old, &path)
            {
                object.set(first, without(object.arena, object.get(first), rest));
            }
        }
    };
    for (prefix, paths) in disabled(&kind.kind) {
        drop(&[prefix], paths);
    }
    if let Some(template) = kind.pod_template_path() {
        let spec = [template, &["spec"]].concat();
        drop(&spec, IN_POD_SPEC);
        for list in CONTAINER_LISTS {
            drop(&[template, &["spec", list, "*"]].concat(), IN_CONTAINER);
        }
        object.edit(&spec, |own| {
            drop_restart_policies(own, old.at(&spec));
            drop_image_volumes(own, old.at(&spec));
        });
    }
    let is_foreign = |spec: Value<'_>| !spec.text_at(&["dataSourceRef", "namespace"]).is_empty();
    if kind.kind == "PersistentVolumeClaim" && is_foreign(object.get("spec")) && !is_foreign(old.at(&["spec"])) {
        object.edit(&["spec"], |spec| spec.remove("dataSourceRef"));
    }
}

/// An init container may have only the restart policy that makes it a sidecar.
fn drop_restart_policies(spec: &mut Fields<'_>, old: Value<'_>) {
    let is_gated = |policy: &str| !matches!(policy, "" | "Always");
    if !old.at(&["initContainers"]).items().iter().any(|container| is_gated(container.text_at(&["restartPolicy"]))) {
        spec.edit_items("initContainers", |container| {
            if is_gated(container.text("restartPolicy")) {
                container.remove("restartPolicy");
            }
        });
    }
}

/// The whole volume goes, and its mounts with it.
fn drop_image_volumes(spec: &mut Fields<'_>, old: Value<'_>) {
    let (images, others): (Vec<_>, Vec<_>) =
        spec.get("volumes").items().iter().copied().partition(|volume| volume.get("image").is_some());
    if images.is_empty() || has(old, &["volumes", "*", "image"]) {
        return;
    }
    let names: HashSet<_> = images.iter().map(|volume| volume.text_at(&["name"])).collect();
    spec.set_or_omit("volumes", Value::list(spec.arena, others));
    for list in CONTAINER_LISTS {
        spec.edit_items(list, |container| {
            let mounts = container.get("volumeMounts").items().iter().copied();
            let kept = mounts.filter(|mount| !names.contains(mount.text_at(&["name"])));
            container.set_or_omit("volumeMounts", Value::list(container.arena, kept));
        });
    }
}

fn has(value: Value<'_>, path: &[&str]) -> bool {
    match path {
        [] => !value.is_null(),
        ["*", rest @ ..] => {
            value.items().iter().chain(value.entries().iter().map(|(_, child)| child)).any(|child| has(*child, rest))
        }
        [key, rest @ ..] => has(value.at(&[key]), rest),
    }
}

fn without<'a>(arena: &'a Arena, value: Value<'a>, path: &[&'static str]) -> Value<'a> {
    match (path, value) {
        (["*", rest @ ..], Value::List(items)) => {
            Value::list(arena, items.iter().map(|item| without(arena, *item, rest)))
        }
        (["*", rest @ ..], Value::Map(map)) => {
            Value::map(arena, map.iter().map(|(key, child)| (key, without(arena, child, rest))))
        }
        ([_], _) => value.without(arena, path),
        ([key, rest @ ..], _) if has(value, path) => match without(arena, value.at(&[key]), rest) {
            // A lifecycle goes with its last field.
            emptied if *key == "lifecycle" && emptied.entries().is_empty() => value.without(arena, &[key]),
            child => value.with(arena, &[key], child),
        },
        _ => value,
    }
}
