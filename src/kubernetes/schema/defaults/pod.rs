//! Defaults of Pods and pod templates.
//!
//! Follows `pkg/apis/core/v1/defaults.go` in Kubernetes v1.34.

use std::collections::BTreeMap;

use super::DefaultRule::{self, Code, Int, Json, Text};
use super::{Fields, core, image};
use crate::document::value::{Arena, Entry, Value};
use crate::kubernetes::quantity::Quantity;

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
    if spec.has("resources") {
        pod_level_resources(spec);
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

fn pod_level_resources(spec: &mut Fields<'_>) {
    let is_huge_pages = |name: &str| name.starts_with("hugepages-");
    let is_shared = |name: &str| matches!(name, "cpu" | "memory");
    let requested = spec.get("resources").at(&["requests"]);
    let huge_pages = total(spec, "limits", |name| is_huge_pages(name) && requested.get(name).is_none());
    let requests = total(spec, "requests", is_shared);
    spec.edit(&["resources"], |resources| {
        if resources.has("limits") || resources.has("requests") {
            resources.fill_entries("limits", huge_pages);
        }
        if resources.has("limits") {
            resources.fill_entries("requests", requests);
            let limits = resources.get("limits").entries().iter().copied();
            let limits = Value::map(resources.arena, limits.filter(|(name, _)| is_shared(name) || is_huge_pages(name)));
            resources.fill_entries("requests", limits);
        }
    });
}

/// A quantity, with its spelling for as long as nothing is added to it.
#[derive(Clone, Copy)]
struct Amount<'a> {
    quantity: Quantity,
    written: Option<&'a str>,
}

impl<'a> Amount<'a> {
    fn read(text: &'a str) -> Option<Self> {
        Some(Self { quantity: Quantity::parse(text).ok()?, written: Some(text) })
    }

    fn added_to(self, sum: Option<&Self>) -> Self {
        let quantity = sum.and_then(|sum| sum.quantity.checked_add(&self.quantity).ok());
        quantity.map_or(self, |quantity| Self { quantity, written: None })
    }

    fn to_value(self, arena: &'a Arena) -> Value<'a> {
        self.written.map_or_else(|| Value::string(arena, &self.quantity.to_string()), Value::String)
    }
}

/// The most that the containers ask for at any one time. Sidecars run beside all that start after them.
fn total<'a>(spec: &Fields<'a>, side: &str, wanted: impl Fn(&str) -> bool) -> Value<'a> {
    let amounts = |container: Value<'a>| {
        let entries = container.at(&["resources", side]).entries().iter().filter(|(name, _)| wanted(name));
        entries.filter_map(|(name, amount)| Some((*name, Amount::read(amount.as_str()?)?)))
    };
    let (mut running, mut sidecars, mut starting) = (BTreeMap::new(), BTreeMap::new(), BTreeMap::new());
    for (name, amount) in spec.get("containers").items().iter().flat_map(|container| amounts(*container)) {
        running.insert(name, amount.added_to(running.get(name)));
    }
    for &container in spec.get("initContainers").items() {
        for (name, amount) in amounts(container) {
            if container.text_at(&["restartPolicy"]) == "Always" {
                running.insert(name, amount.added_to(running.get(name)));
                sidecars.insert(name, amount.added_to(sidecars.get(name)));
            } else {
                let needed = sidecars.get(name).map_or(amount, |sidecars| sidecars.added_to(Some(&amount)));
                raise(&mut starting, name, needed);
            }
        }
    }
    starting.into_iter().for_each(|(name, needed)| raise(&mut running, name, needed));
    Value::map(spec.arena, running.into_iter().map(|(name, amount)| (name, amount.to_value(spec.arena))))
}

fn raise<'a>(amounts: &mut BTreeMap<&'a str, Amount<'a>>, name: &'a str, floor: Amount<'a>) {
    if amounts.get(name).is_none_or(|amount| amount.quantity < floor.quantity) {
        amounts.insert(name, floor);
    }
}
