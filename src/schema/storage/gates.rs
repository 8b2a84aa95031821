//! Fields that are dropped before storage, because their feature gate is off by default in 1.34.

use crate::schema::Kind;
use crate::schema::defaults::Fields;
use crate::value::{Arena, Value};

/// A `*` stands for every item or value.
const IN_POD_SPEC: &[&str] = &[
    "hostnameOverride",
    "volumes.*.image",
    "volumes.*.projected.sources.*.clusterTrustBundle",
    "volumes.*.projected.sources.*.podCertificate",
    "containers.*.restartPolicy",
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
        for path in paths {
            let path: Vec<_> = prefix.iter().chain([path]).flat_map(|part| part.split('.')).collect();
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
        drop(&[template, &["spec"]].concat(), IN_POD_SPEC);
        for list in ["containers", "initContainers", "ephemeralContainers"] {
            drop(&[template, &["spec", list, "*"]].concat(), IN_CONTAINER);
        }
        let spec = [template, &["spec"]].concat();
        if !old.at(&spec).at(&["initContainers"]).items().iter().any(|it| is_gated_policy(it.at(&["restartPolicy"]))) {
            object.edit(&spec, |spec| {
                spec.edit_items("initContainers", |container| {
                    if is_gated_policy(container.get("restartPolicy")) {
                        container.remove("restartPolicy");
                    }
                });
            });
        }
    }
    let foreign_source = ["spec", "dataSourceRef", "namespace"];
    if kind.kind == "PersistentVolumeClaim"
        && !object.given.text_at(&foreign_source).is_empty()
        && !has(old, &foreign_source)
    {
        object.edit(&["spec"], |spec| spec.remove("dataSourceRef"));
    }
}

/// An init container may have only the restart policy that makes it a sidecar.
fn is_gated_policy(policy: Value<'_>) -> bool {
    policy.as_str().is_some_and(|policy| policy != "Always")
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
