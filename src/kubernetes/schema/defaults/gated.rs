//! The defaults that depend on the release or a feature gate. They run after the other rules of their type.
//!
//! Follows `pkg/apis/core/v1/defaults.go`, and the like for other groups, in Kubernetes v1.37.

use super::DefaultRule::{self, Bool, Code, Int, Text};
use super::{Fields, cluster, image, pod_resources};
use crate::kubernetes::release::{Emulation, Gate};

pub fn rules(name: &str, emulation: Emulation) -> impl Iterator<Item = DefaultRule> {
    let is_on = |gate| emulation.is_on(gate);
    let rules = match name {
        "Pod" => vec![
            (
                is_on(Gate::PodLevelResources) && !is_on(Gate::PodLevelResourcesFixDefaulting),
                Code(|pod| pod.edit(&["spec"], pod_resources::default_early)),
            ),
            (is_on(Gate::H2CContainerProbe), Code(|pod| pod.edit(&["spec"], http_protocols))),
        ],
        // Later releases declare it in OpenAPI.
        "ReplicationControllerSpec" => vec![(!emulation.is_since(34), Int("replicas", 1))],
        // Later releases first ask for a class, since a request may have alternatives instead.
        "DeviceRequest" => vec![(!emulation.is_since(33), Code(cluster::device_count))],
        // Earlier releases pass over the template of a CronJob.
        "PodFailurePolicyOnPodConditionsPattern" => {
            vec![(true, Text("status", if emulation.is_since(34) { "True" } else { "" }))]
        }
        "Job" => vec![(!emulation.is_since(34), Code(failure_conditions))],
        "ImageVolumeSource" => vec![(is_on(Gate::ImageVolume), Code(image_pull_policy))],
        "StatefulSetUpdateStrategy" => vec![(is_on(Gate::MaxUnavailableStatefulSet), Code(max_unavailable))],
        "CSIDriverSpec" => vec![(is_on(Gate::VolumeLimitScaling), Bool("preventPodSchedulingIfMissing", false))],
        "PodGroupSpec" | "CompositePodGroupSpec" => {
            vec![(is_on(Gate::PodGroupPreemptionPolicy), Text("preemptionPolicy", "PreemptLowerPriority"))]
        }
        _ => Vec::new(),
    };
    rules.into_iter().filter_map(|(applies, rule)| applies.then_some(rule))
}

fn failure_conditions(job: &mut Fields<'_>) {
    job.edit(&["spec", "podFailurePolicy"], |policy| {
        policy.edit_items("rules", |rule| {
            rule.edit_items("onPodConditions", |pattern| {
                if pattern.text("status").is_empty() {
                    pattern.set("status", "True");
                }
            });
        });
    });
}

fn image_pull_policy(volume: &mut Fields<'_>) {
    if !volume.has("pullPolicy") {
        volume.set("pullPolicy", image::pull_policy(volume.text("reference")));
    }
}

fn max_unavailable(strategy: &mut Fields<'_>) {
    if strategy.text("type") == "RollingUpdate" {
        strategy.edit(&["rollingUpdate"], |update| update.fill("maxUnavailable", 1));
    }
}

fn http_protocols(spec: &mut Fields<'_>) {
    const ACTIONS: [&[&str]; 5] = [
        &["livenessProbe", "httpGet"],
        &["readinessProbe", "httpGet"],
        &["startupProbe", "httpGet"],
        &["lifecycle", "postStart", "httpGet"],
        &["lifecycle", "preStop", "httpGet"],
    ];
    for list in ["containers", "initContainers", "ephemeralContainers"] {
        spec.edit_items(list, |container| {
            ACTIONS.iter().for_each(|path| container.edit(path, |action| action.fill("protocol", "HTTP1")));
        });
    }
}
