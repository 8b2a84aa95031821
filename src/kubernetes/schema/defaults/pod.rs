//! Defaults of Pods and pod templates.
//!
//! Follows `pkg/apis/core/v1/defaults.go` in Kubernetes v1.34.

use super::DefaultRule::{self, Code, Int, Json, Text};
use super::{Fields, core, image};
use crate::document::value::{Entry, Value};

/// An ephemeral container gets all but the first.
const CONTAINER: &[DefaultRule] = &[
    Code(requests_from_limits),
    Code(pull_policy),
    Text("terminationMessagePath", "/dev/termination-log"),
    Text("terminationMessagePolicy", "File"),
];

pub fn rules(name: &str) -> Option<&'static [DefaultRule]> {
    Some(match name {
        "Pod" => &[Code(|pod| pod.edit(&["spec"], only_in_pods))],
        "PodSpec" => &[
            Text("dnsPolicy", "ClusterFirst"),
            Text("restartPolicy", "Always"),
            Text("schedulerName", "default-scheduler"),
            Json("securityContext", "{}"),
            Int("terminationGracePeriodSeconds", 30),
            Code(|spec| core::round_resources(spec, &["overhead"])),
        ],
        "Container" => CONTAINER,
        "EphemeralContainer" => &CONTAINER[1..],
        "Probe" => &[
            Int("failureThreshold", 3),
            Int("periodSeconds", 10),
            Int("successThreshold", 1),
            Int("timeoutSeconds", 1),
        ],
        "HTTPGetAction" => &[Text("path", "/"), Text("scheme", "HTTP")],
        "ObjectFieldSelector" => &[Text("apiVersion", "v1")],
        "Volume" => &[Code(empty_dir)],
        "ConfigMapVolumeSource" | "DownwardAPIVolumeSource" | "ProjectedVolumeSource" | "SecretVolumeSource" => {
            &[Int("defaultMode", 0o644)]
        }
        "HostPathVolumeSource" => &[Text("type", "")],
        "ServiceAccountTokenProjection" => &[Int("expirationSeconds", 3600)],
        _ => return None,
    })
}

fn pull_policy(container: &mut Fields<'_>) {
    if !container.has("imagePullPolicy") {
        container.set("imagePullPolicy", image::pull_policy(container.text("image")));
    }
}

fn empty_dir(volume: &mut Fields<'_>) {
    if volume.keys().all(|key| key == "name") {
        volume.set("emptyDir", Value::EMPTY_MAP);
    }
}

/// A template gets none of these, so that a new default does not restart every workload.
fn only_in_pods(spec: &mut Fields<'_>) {
    spec.fill("enableServiceLinks", true);
    if spec.is_true("hostNetwork") {
        for list in ["containers", "initContainers"] {
            spec.edit_items(list, |container| container.edit_items("ports", host_port));
        }
    }
}

/// This too is only for Pods. As a rule of the container, it runs only for those that a mutation changed.
fn requests_from_limits(container: &mut Fields<'_>) {
    let resources = container.get("resources");
    let lacks_request = |(name, _): &Entry<'_>| resources.at(&["requests", name]).is_null();
    if container.is_in_pod && resources.at(&["limits"]).entries().iter().any(lacks_request) {
        container.edit(&["resources"], |resources| resources.fill_entries("requests", resources.get("limits")));
    }
}

fn host_port(port: &mut Fields<'_>) {
    if let Some(number) = port.get("containerPort").as_int().filter(|number| *number != 0) {
        port.fill("hostPort", number);
    }
}
