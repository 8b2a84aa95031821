//! Preparing an update for storage: each resource and subresource may change only its own part.
//!
//! Follows `staging/src/k8s.io/apiserver/pkg/registry/rest/update.go` and `pkg/registry/apps/deployment/strategy.go`,
//! and the like for other kinds, in Kubernetes v1.34.

use super::{Disabled, NOW, Write, counts_generations, create, gates, pod, service, takes_any_status};
use crate::document::value::Value;
use crate::kubernetes::release::Gate;
use crate::kubernetes::schema::Kind;
use crate::kubernetes::schema::conversion::{
    AUTOSCALER_SPEC, copy_annotations, set_template_generation, template_generation,
};
use crate::kubernetes::schema::defaults::Fields;

pub fn prepare<'a>(kind: &Kind, object: &mut Fields<'a>, write: &Write<'a>) -> Vec<Disabled> {
    let old = write.old;
    match (write.subresource, kind.is_custom()) {
        ("", true) => keep_status(kind, object, old),
        (_, true) => {
            let others = object.keys().chain(old.entries().iter().map(|(key, _)| *key));
            let others: Vec<_> = others.filter(|key| *key != "status").collect();
            object.copy_from(old, &others);
        }
        ("", false) => whole(kind, object, old),
        ("status", false) => status(kind, object, old),
        ("approval", false) => approval(object, old),
        ("ephemeralcontainers" | "resize", false) => {
            pod::update_part(object, old, write.subresource, kind.emulation);
            keep_metadata(object, old);
            if !kind.emulation.is_since(33) {
                // 1.32 starts from a copy of the old Pod.
                let rest = ["deletionGracePeriodSeconds", "generateName"];
                object.edit(&["metadata"], |metadata| metadata.copy_from(old.at(&["metadata"]), &rest));
            }
        }
        (_, false) => keep_status(kind, object, old),
    }
    let takes_any_field =
        kind.is_custom() || (kind.kind == "Pod" && write.subresource == "status" && !kind.emulation.is_since(33));
    let dropped = if takes_any_field { Vec::new() } else { gates::drop_disabled(kind, object, old) };
    let old_metadata = old.at(&["metadata"]);
    let generation = old_metadata.at(&["generation"]).as_int().unwrap_or_default();
    let is_new_generation = write.subresource != "status" && starts_generation(kind, object, old);
    object.edit(&["metadata"], |metadata| {
        metadata.copy_from(old_metadata, &["generation"]);
        if is_new_generation {
            metadata.set("generation", generation.saturating_add(1));
        }
        for &(key, value) in old_metadata.entries() {
            match key {
                "creationTimestamp" | "deletionTimestamp" => metadata.set(key, value),
                "deletionGracePeriodSeconds" | "resourceVersion" | "uid" => metadata.fill(key, value),
                _ => {}
            }
        }
    });
    dropped
}

fn keep_status<'a>(kind: &Kind, object: &mut Fields<'a>, old: Value<'a>) {
    if kind.subresource("status").is_some() {
        object.copy_from(old, &["status"]);
    }
}

fn keep_metadata<'a>(object: &mut Fields<'a>, old: Value<'a>) {
    let kept = ["annotations", "deletionTimestamp", "finalizers", "labels", "ownerReferences", "selfLink"];
    object.edit(&["metadata"], |metadata| metadata.copy_from(old.at(&["metadata"]), &kept));
}

fn whole<'a>(kind: &Kind, object: &mut Fields<'a>, old: Value<'a>) {
    if !takes_any_status(kind) {
        keep_status(kind, object, old);
    }
    match kind.kind.as_str() {
        "CertificateSigningRequest" | "Namespace" => object.copy_from(old, &["spec"]),
        "DaemonSet" => {
            let changed = object.get("spec").get("template") != old.at(&["spec"]).get("template");
            set_template_generation(object, template_generation(old).saturating_add(changed.into()));
        }
        "Pod" if kind.emulation.is_on(Gate::PodLevelResourcesFixDefaulting) => {
            object.edit(&["spec"], |spec| pod::keep_resources(spec, old));
        }
        "Service" => {
            object.edit(&["spec"], |spec| service::prepare(spec, old.at(&["spec"])));
            if object.get("spec").text_at(&["type"]) != "LoadBalancer" {
                object.edit(&["status"], |status| status.set("loadBalancer", Value::EMPTY_MAP));
            }
        }
        _ => create::on_every_write(kind, object, old),
    }
}

fn status<'a>(kind: &Kind, object: &mut Fields<'a>, old: Value<'a>) {
    object.copy_from(old, &["spec"]);
    let (old_metadata, old_status) = (old.at(&["metadata"]), old.at(&["status"]));
    match kind.kind.as_str() {
        "Deployment" => object.edit(&["metadata"], |metadata| metadata.copy_from(old_metadata, &["labels"])),
        "DaemonSet" => set_template_generation(object, template_generation(old)),
        "HorizontalPodAutoscaler" => copy_annotations(object, old, &AUTOSCALER_SPEC),
        "Pod" => pod::update_status(object, old),
        "CertificateSigningRequest" => object.edit(&["status"], |status| {
            // Only the approval subresource may approve or deny.
            let is_verdict = |condition: &&Value<'_>| matches!(condition.text_at(&["type"]), "Approved" | "Denied");
            let verdicts = old_status.at(&["conditions"]).items().iter().filter(is_verdict);
            let others = status.get("conditions").items().iter().filter(|condition| !is_verdict(condition));
            status.set_or_omit("conditions", Value::list(status.arena, verdicts.chain(others).copied()));
            stamp_conditions(status);
        }),
        "PersistentVolume" => object.edit(&["status"], |status| {
            let key = "lastPhaseTransitionTime";
            if status.get("phase") == old_status.at(&["phase"]) {
                status.set_or_omit(key, status.get(key).as_str().map_or(old_status.at(&[key]), Value::from));
            } else if !status.has(key) || status.get(key) == old_status.at(&[key]) {
                status.set(key, NOW);
            }
        }),
        "FlowSchema" | "PriorityLevelConfiguration" => {
            let managed_fields = object.get("metadata").at(&["managedFields"]);
            object.set("metadata", old_metadata);
            object.edit(&["metadata"], |metadata| metadata.set_or_omit("managedFields", managed_fields));
        }
        "APIService"
        | "CSINode"
        | "CompositePodGroup"
        | "DeviceTaintRule"
        | "Eviction"
        | "EvictionRequest"
        | "PodCertificateRequest"
        | "PodGroup"
        | "ResourceClaim"
        | "ResourcePoolStatusRequest"
        | "ServiceCIDR"
        | "StorageVersion"
        | "StorageVersionMigration"
        | "ValidatingAdmissionPolicy"
        | "VolumeAttachment" => keep_metadata(object, old),
        _ => {}
    }
}

fn approval<'a>(request: &mut Fields<'a>, old: Value<'a>) {
    let given = request.get("status");
    request.copy_from(old, &["spec", "status"]);
    request.edit(&["status"], |status| {
        status.copy_from(given, &["conditions"]);
        stamp_conditions(status);
    });
}

fn stamp_conditions(status: &mut Fields<'_>) {
    status.edit_items("conditions", |condition| {
        condition.fill("lastUpdateTime", NOW);
        condition.fill("lastTransitionTime", NOW);
    });
}

/// Whether the update changes what the object asks for.
fn starts_generation(kind: &Kind, object: &Fields<'_>, old: Value<'_>) -> bool {
    let differs = |key: &str| key != "metadata" && object.get(key) != old.at(&[key]);
    let metadata_differs = |key| object.get("metadata").at(&[key]) != old.at(&["metadata", key]);
    let mut keys = object.keys().chain(old.entries().iter().map(|(key, _)| *key));
    match kind.kind.as_str() {
        _ if kind.is_custom() => keys.any(differs),
        "CSIDriver" => differs("spec"),
        "Deployment" => differs("spec") || metadata_differs("annotations"),
        // Even a field that is then dropped counts.
        "ResourceSlice" => object.given.get("spec") != old.get("spec"),
        // So it does here, and an empty list equals a null one.
        "EndpointSlice" => {
            let list_differs = |key| object.given.at(&[key]).items() != old.at(&[key]).items();
            differs("addressType") || ["endpoints", "ports"].into_iter().any(list_differs) || metadata_differs("labels")
        }
        _ => counts_generations(kind) && ["spec", "template", "webhooks"].into_iter().any(differs),
    }
}
