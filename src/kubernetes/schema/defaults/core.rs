//! Defaults of the core group, Pods aside.
//!
//! Follows `pkg/apis/core/v1/defaults.go` in Kubernetes v1.34.

use super::DefaultRule::{self, Code, Text};
use super::Fields;
use crate::document::value::Value;
use crate::kubernetes::quantity::Quantity;

pub fn rules(name: &str) -> &'static [DefaultRule] {
    match name {
        "ResourceRequirements" | "VolumeResourceRequirements" => {
            &[Code(|resources| round_resources(resources, &["limits", "requests"]))]
        }
        "ContainerStatus" => &[Code(|status| round_resources(status, &["allocatedResources"]))],
        "ResourceQuotaSpec" | "ResourceQuotaStatus" => &[Code(|quota| round_resources(quota, &["hard", "used"]))],
        "LimitRangeItem" => &[Code(limit_range_item)],
        "EndpointPort" => &[Text("protocol", "TCP")],
        "Namespace" => &[Code(name_label)],
        "NamespaceStatus" => &[Text("phase", "Active")],
        "NodeStatus" => &[Code(|status| round_resources(status, &["allocatable", "capacity"])), Code(allocatable)],
        "PersistentVolume" => &[Code(persistent_volume)],
        "PersistentVolumeStatus" => &[Text("phase", "Pending")],
        "PersistentVolumeSpec" => &[Code(|spec| round_resources(spec, &["capacity"]))],
        "PersistentVolumeClaimSpec" => &[Text("volumeMode", "Filesystem")],
        "PersistentVolumeClaimStatus" => {
            &[Text("phase", "Pending"), Code(|status| round_resources(status, &["allocatedResources", "capacity"]))]
        }
        "ReplicationController" => &[Code(replication_controller)],
        "Secret" => &[Text("type", "Opaque")],
        "Service" => &[Code(load_balancer_status)],
        "ServiceSpec" => &[Text("sessionAffinity", "None"), Text("type", "ClusterIP"), Code(service_spec)],
        "ServicePort" => &[Code(target_port)],
        _ => &[],
    }
}

/// Rounds the amounts in lists of resources up to thousandths.
#[inline(always)]
pub fn round_resources(fields: &mut Fields<'_>, lists: &[&'static str]) {
    for &list in lists {
        let amounts = fields.get(list).entries();
        if !amounts.iter().all(|(_, amount)| amount.as_str().is_some_and(Quantity::is_canonical)) {
            fields.edit(&[list], round_amounts);
        }
    }
}

fn round_amounts(list: &mut Fields<'_>) {
    for &(name, amount) in list.given.entries() {
        let text = amount.as_str().filter(|text| !Quantity::is_canonical(text));
        if let Some(rounded) = text.and_then(|text| Quantity::parse(text).ok()?.rounded_to_milli()) {
            list.set(name, Value::string(list.arena, &rounded.to_string()));
        }
    }
}

fn limit_range_item(item: &mut Fields<'_>) {
    round_resources(item, &["default", "defaultRequest", "max", "maxLimitRequestRatio", "min"]);
    if item.text("type") == "Container" {
        for (target, source) in [("default", "max"), ("defaultRequest", "default"), ("defaultRequest", "min")] {
            item.fill_entries(target, item.get(source));
        }
    }
}

pub fn name_label(namespace: &mut Fields<'_>) {
    namespace.edit(&["metadata"], |metadata| {
        let (name, label) = (metadata.get("name"), "kubernetes.io/metadata.name");
        if !name.is_null() && metadata.get("labels").at(&[label]) != name {
            metadata.edit_or_add("labels", |labels| labels.set(label, name));
        }
    });
}

pub fn allocatable(status: &mut Fields<'_>) {
    if status.given.at(&["allocatable"]).is_null() {
        status.fill_entries("allocatable", status.get("capacity"));
    }
}

/// The spec inside a VolumeAttachment does not get these.
fn persistent_volume(volume: &mut Fields<'_>) {
    volume.edit(&["spec"], |spec| {
        spec.fill("persistentVolumeReclaimPolicy", "Retain");
        spec.fill("volumeMode", "Filesystem");
    });
}

fn replication_controller(controller: &mut Fields<'_>) {
    let labels = labels_from_template(controller);
    if !labels.is_null() {
        controller.edit(&["spec"], |spec| spec.fill("selector", labels));
    }
}

/// Gives an object without labels those of its pod template, and returns them.
pub fn labels_from_template<'a>(object: &mut Fields<'a>) -> Value<'a> {
    let labels = object.get("spec").at(&["template", "metadata", "labels"]);
    if !labels.is_null() {
        object.edit(&["metadata"], |metadata| metadata.fill("labels", labels));
    }
    labels
}

fn service_spec(spec: &mut Fields<'_>) {
    match spec.text("sessionAffinity") {
        "None" => spec.remove("sessionAffinityConfig"),
        "ClientIP" => spec.edit_or_add("sessionAffinityConfig", |config| {
            config.edit_or_add("clientIP", |client| client.fill("timeoutSeconds", 10_800));
        }),
        _ => {}
    }
    let kind = spec.text("type");
    if is_externally_accessible(kind, spec.get("externalIPs")) {
        spec.fill("externalTrafficPolicy", "Cluster");
    }
    if matches!(kind, "ClusterIP" | "NodePort" | "LoadBalancer") {
        spec.fill("internalTrafficPolicy", "Cluster");
    }
    if kind == "LoadBalancer" {
        spec.fill("allocateLoadBalancerNodePorts", true);
    }
}

pub fn is_externally_accessible(service_type: &str, external_ips: Value<'_>) -> bool {
    matches!(service_type, "NodePort" | "LoadBalancer") || (service_type == "ClusterIP" && !external_ips.is_null())
}

fn target_port(port: &mut Fields<'_>) {
    if matches!(port.get("targetPort"), Value::Null | Value::Int(0) | Value::String("")) {
        port.set("targetPort", port.get("port"));
    }
}

fn load_balancer_status(service: &mut Fields<'_>) {
    if service.get("spec").text_at(&["type"]) == "LoadBalancer" {
        service.edit(&["status", "loadBalancer"], |balancer| {
            balancer.edit_items("ingress", |ingress| {
                if ingress.has("ip") {
                    ingress.fill("ipMode", "VIP");
                }
            });
        });
    }
}
