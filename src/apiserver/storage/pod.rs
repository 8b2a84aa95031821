//! Preparing Pods for storage.
//!
//! Follows `pkg/registry/core/pod/strategy.go` in Kubernetes v1.34.

use super::NOW;
use crate::document::value::{Arena, Value};
use crate::kubernetes::quantity::Quantity;
use crate::kubernetes::release::{Emulation, Gate};
use crate::kubernetes::schema::defaults::{self, Fields};

const GATED: &str = r#"{"type": "PodScheduled", "status": "False", "reason": "SchedulingGated", "lastProbeTime": null,
    "message": "Scheduling is blocked due to non-empty scheduling gates"}"#;

pub fn create(pod: &mut Fields<'_>, emulation: Emulation) {
    if defaults_late(emulation) {
        pod.edit(&["spec"], defaults::default_late);
    }
    let (arena, spec) = (pod.arena, pod.get("spec"));
    // Of the status that was sent, only this survives, and only before 1.37.
    let given_class = pod.given.at(&["status"]).get("qosClass").filter(|_| !emulation.is_since(37));
    pod.edit(&["status"], |status| {
        status.set("phase", "Pending");
        status.set("qosClass", given_class.unwrap_or_else(|| qos_class(spec, emulation).into()));
        if spec.get("schedulingGates").is_some() {
            status.extend(
                "conditions",
                [defaults::literal(arena, GATED).with(arena, &["lastTransitionTime"], NOW.into())],
            );
        }
    });
    derive_spec(pod, emulation);
}

fn defaults_late(emulation: Emulation) -> bool {
    emulation.is_on(Gate::PodLevelResources) && emulation.is_on(Gate::PodLevelResourcesFixDefaulting)
}

/// An update that leaves out the Pod's own resources keeps them.
pub fn keep_resources<'a>(spec: &mut Fields<'a>, old: Value<'a>) {
    if !spec.has("resources") {
        spec.copy_from(old.at(&["spec"]), &["resources"]);
    }
}

/// What the spec takes from the labels and the annotations.
pub fn derive_spec(pod: &mut Fields<'_>, emulation: Emulation) {
    let metadata = pod.get("metadata");
    pod.edit(&["spec"], |spec| {
        let labels = metadata.at(&["labels"]);
        for affinity in ["podAffinity", "podAntiAffinity"] {
            spec.edit(&["affinity", affinity], |terms| {
                terms.edit_items("requiredDuringSchedulingIgnoredDuringExecution", |term| {
                    expand_label_keys(term, labels)
                });
                terms.edit_items("preferredDuringSchedulingIgnoredDuringExecution", |weighted| {
                    weighted.edit(&["podAffinityTerm"], |term| expand_label_keys(term, labels));
                });
            });
        }
        if emulation.is_on(Gate::MatchLabelKeysInPodTopologySpreadSelectorMerge) {
            spec.edit_items("topologySpreadConstraints", |constraint| expand_label_keys(constraint, labels));
        }
        if spec.get("os").text_at(&["name"]) != "windows" {
            app_armor(spec, metadata.at(&["annotations"]));
        }
    });
}

/// Guaranteed if every container limits CPU and memory to what it requests.
fn qos_class(spec: Value<'_>, emulation: Emulation) -> &'static str {
    let containers = ["containers", "initContainers"].into_iter().flat_map(|list| spec.at(&[list]).items());
    let has_own = spec.get("resources").is_some_and(|own| !(emulation.is_since(37) && own.entries().is_empty()));
    let holders: Vec<_> = if has_own { vec![&spec] } else { containers.collect() };
    let (mut any, mut guaranteed) = (false, true);
    for holder in holders {
        for resource in ["cpu", "memory"] {
            let amount = |side| Quantity::parse(holder.text_at(&["resources", side, resource])).ok();
            let [request, limit] = ["requests", "limits"].map(|side| amount(side).filter(|amount| amount.sign() > 0));
            any |= request.is_some() || limit.is_some();
            guaranteed &= limit.is_some() && request == limit;
        }
    }
    match (any, guaranteed) {
        (false, _) => "BestEffort",
        (true, true) => "Guaranteed",
        (true, false) => "Burstable",
    }
}

/// Turns `matchLabelKeys` and `mismatchLabelKeys` into requirements on the Pod's own label values.
fn expand_label_keys<'a>(term: &mut Fields<'a>, labels: Value<'a>) {
    let arena = term.arena;
    for (list, operator) in [("matchLabelKeys", "In"), ("mismatchLabelKeys", "NotIn")] {
        let requirements = term.get(list).strings().filter_map(|key| {
            let values = Value::list(arena, [labels.get(key)?]);
            Some(Value::map(arena, [("key", key.into()), ("operator", operator.into()), ("values", values)]))
        });
        term.edit(&["labelSelector"], |selector| selector.extend("matchExpressions", requirements));
    }
}

/// Copies the profiles of the old annotations to the fields that replaced them.
fn app_armor<'a>(spec: &mut Fields<'a>, annotations: Value<'a>) {
    let pod_profile = spec.get("securityContext").at(&["appArmorProfile"]);
    for list in ["containers", "initContainers"] {
        spec.edit_items(list, |container| {
            let key = format!("container.apparmor.security.beta.kubernetes.io/{}", container.text("name"));
            let profile = app_armor_profile(container.arena, annotations.text_at(&[&key]));
            if let Some(profile) = profile.filter(|profile| *profile != pod_profile) {
                container.edit_or_add("securityContext", |context| context.fill("appArmorProfile", profile));
            }
        });
    }
}

fn app_armor_profile<'a>(arena: &'a Arena, annotation: &'a str) -> Option<Value<'a>> {
    let of_type = |name: &'a str| Value::map(arena, [("type", name.into())]);
    Some(match annotation {
        "runtime/default" => of_type("RuntimeDefault"),
        "unconfined" => of_type("Unconfined"),
        _ => {
            let name = annotation.strip_prefix("localhost/").filter(|name| !name.is_empty())?;
            of_type("Localhost").with(arena, &["localhostProfile"], name.into())
        }
    })
}

pub fn update_status<'a>(pod: &mut Fields<'a>, old: Value<'a>) {
    pod.edit(&["metadata"], |metadata| {
        metadata.copy_from(old.at(&["metadata"]), &["deletionTimestamp", "ownerReferences"])
    });
    pod.edit(&["status"], |status| {
        for key in ["observedGeneration", "qosClass"] {
            if !status.has(key) {
                status.copy_from(old.at(&["status"]), &[key]);
            }
        }
    });
}

/// `ephemeralcontainers` changes only that list, and `resize` only resources.
pub fn update_part<'a>(pod: &mut Fields<'a>, old: Value<'a>, subresource: &str, emulation: Emulation) {
    let given = pod.get("spec");
    pod.copy_from(old, &["spec", "status"]);
    pod.edit(&["spec"], |spec| {
        if subresource == "ephemeralcontainers" {
            return spec.copy_from(given, &["ephemeralContainers"]);
        }
        for list in ["containers", "initContainers"] {
            let mut resized = given.at(&[list]).items().iter();
            spec.edit_items(list, |container| {
                if let Some(resized) = resized.next() {
                    container.copy_from(*resized, &["resizePolicy", "resources"]);
                }
            });
        }
        if emulation.is_on(Gate::InPlacePodLevelResourcesVerticalScaling) {
            spec.copy_from(given, &["resources"]);
        }
        if defaults_late(emulation) {
            keep_resources(spec, old);
            defaults::default_late(spec);
        }
    });
}
