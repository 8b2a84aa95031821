//! What converting a built-in object to the API server's internal type, and back, does to it.
//!
//! Follows `pkg/apis/core/v1/conversion.go` and `pkg/apis/autoscaling/v1/conversion.go` in Kubernetes v1.34.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::Kind;
use super::defaults::Fields;
use crate::document::value::{Arena, Value, json};

/// Where `apps/v1` shows a DaemonSet's internal count of its templates.
pub const TEMPLATE_GENERATION: &str = "deprecated.daemonset.template.generation";

/// Forerunners of `spec.initContainers`, which old kubelets would still obey.
const INIT_CONTAINER_ANNOTATIONS: [&str; 4] = [
    "pod.alpha.kubernetes.io/init-container-statuses",
    "pod.alpha.kubernetes.io/init-containers",
    "pod.beta.kubernetes.io/init-container-statuses",
    "pod.beta.kubernetes.io/init-containers",
];

/// The annotations in which `autoscaling/v1` carries the spec of later versions.
pub const AUTOSCALER_SPEC: [&str; 4] = [
    "autoscaling.alpha.kubernetes.io/metrics",
    "autoscaling.alpha.kubernetes.io/behavior",
    "autoscaling.alpha.kubernetes.io/scale-down-tolerance",
    "autoscaling.alpha.kubernetes.io/scale-up-tolerance",
];
/// Likewise for their status.
pub const AUTOSCALER_STATUS: [&str; 2] =
    ["autoscaling.alpha.kubernetes.io/current-metrics", "autoscaling.alpha.kubernetes.io/conditions"];

const TARGET_CPU: &str = "targetCPUUtilizationPercentage";
const CURRENT_CPU: &str = "currentCPUUtilizationPercentage";

impl Kind {
    /// The API server does this to a request's object, and after each pass of mutations, but not between them.
    pub fn round_trip<'a>(&self, arena: &'a Arena, object: Value<'a>) -> Value<'a> {
        if self.is_custom() || object.as_map().is_none() {
            return object;
        }
        Fields::edited(arena, object, |object| {
            if let Some(path) = self.pod_template_path() {
                object.edit(path, pod_template);
            }
            match self.kind.as_str() {
                "Pod" => pod(object),
                "Secret" => string_data(object),
                "Node" => object.edit(&["spec"], |spec| first_and_list(spec, "podCIDR", "podCIDRs", None)),
                "Deployment" => plain_numbers(object, "strategy", &["maxSurge", "maxUnavailable"]),
                "DaemonSet" => {
                    plain_numbers(object, "updateStrategy", &["maxSurge", "maxUnavailable"]);
                    set_template_generation(object, template_generation(object.given));
                }
                "StatefulSet" => {
                    plain_numbers(object, "updateStrategy", &["partition"]);
                    object.edit(&["spec"], claim_templates);
                }
                "HorizontalPodAutoscaler" if self.version == "v1" => first_autoscaler(object),
                "ResourceSlice" if self.flattens_devices() => object.edit(&["spec"], |spec| {
                    spec.edit_items("devices", |device| device.fill("basic", Value::EMPTY_MAP));
                }),
                "HorizontalPodAutoscaler" => {
                    drop_annotations(object, &AUTOSCALER_SPEC);
                    drop_annotations(object, &AUTOSCALER_STATUS);
                }
                "CustomResourceDefinition" => object.edit(&["spec", "conversion"], conversion_webhook),
                _ => {}
            }
        })
    }

    /// From 1.33 the internal type of a device has no `basic`, which the early versions then always get back.
    fn flattens_devices(&self) -> bool {
        matches!(self.version.as_str(), "v1alpha3" | "v1beta1") && self.emulation.is_since(33)
    }

    /// The round trip after a pass of mutations, which converts into the object that the pass began with.
    pub fn round_trip_over<'a>(&self, arena: &'a Arena, before: Value<'a>, mutated: Value<'a>) -> Value<'a> {
        if (self.kind.as_str(), self.api_version.as_str()) != ("HorizontalPodAutoscaler", "autoscaling/v1") {
            return self.round_trip(arena, mutated);
        }
        // This conversion overwrites metrics only if it has some, so a mutation cannot remove them.
        let mutated = Fields::edited(arena, mutated, |autoscaler| {
            if let Some(percent) = before.at(&["spec"]).get(TARGET_CPU) {
                autoscaler.edit(&["spec"], |spec| spec.fill(TARGET_CPU, percent));
            }
            let [current_metrics, _] = AUTOSCALER_STATUS;
            let noted = autoscaler.get("metadata").at(&["annotations", current_metrics]);
            if noted.is_null() && autoscaler.get("status").get(CURRENT_CPU).is_none() {
                copy_annotations(autoscaler, before, &[current_metrics]);
            }
        });
        self.round_trip(arena, mutated)
    }

    /// The path to what has a Pod's `metadata` and `spec`.
    pub fn pod_template_path(&self) -> Option<&'static [&'static str]> {
        match self.kind.as_str() {
            "Pod" => Some(&[]),
            "PodTemplate" => Some(&["template"]),
            "CronJob" => Some(&["spec", "jobTemplate", "spec", "template"]),
            "DaemonSet" | "Deployment" | "Job" | "ReplicaSet" | "ReplicationController" | "StatefulSet" => {
                Some(&["spec", "template"])
            }
            _ => None,
        }
    }
}

fn pod_template(template: &mut Fields<'_>) {
    drop_annotations(template, &INIT_CONTAINER_ANNOTATIONS);
    template.edit(&["spec"], |spec| {
        let (name, alias) = (spec.get("serviceAccountName"), spec.get("serviceAccount"));
        if name.is_null() && !alias.is_null() {
            spec.set("serviceAccountName", alias);
        } else if name != alias {
            spec.set("serviceAccount", name);
        }
    });
}

fn drop_annotations(object: &mut Fields<'_>, keys: &[&'static str]) {
    copy_annotations(object, Value::Null, keys);
}

/// Gives some annotations the values that they have, or lack, in the object `source`.
pub fn copy_annotations<'a>(object: &mut Fields<'a>, source: Value<'a>, keys: &[&'static str]) {
    let (own, source) = (object.get("metadata").at(&["annotations"]), source.at(&["metadata", "annotations"]));
    if own.entries().iter().chain(source.entries()).any(|(key, _)| keys.contains(key)) {
        let copied = Fields::edited(object.arena, own, |own| own.copy_from(source, keys));
        object.edit(&["metadata"], |metadata| metadata.set_or_omit("annotations", copied));
    }
}

fn pod(pod: &mut Fields<'_>) {
    let key = "terminationGracePeriodSeconds";
    if pod.get("spec").at(&[key]).as_int().is_some_and(i64::is_negative) {
        pod.edit(&["spec"], |spec| spec.set(key, 1));
    }
    pod.edit(&["status"], |status| first_and_list(status, "podIP", "podIPs", Some("ip")));
}

/// A field that repeats the first item of a list, and wins where they disagree.
/// `item_key` names the field that holds the value, if items are structs.
fn first_and_list(fields: &mut Fields<'_>, single: &'static str, list: &'static str, item_key: Option<&'static str>) {
    let path = item_key.as_slice();
    let first = fields.get(list).items().first().map_or("", |item| item.text_at(path));
    match fields.text(single) {
        "" if !first.is_empty() => fields.set(single, first),
        text if text != first => {
            fields.set(list, Value::list(fields.arena, [Value::Null.with(fields.arena, path, text.into())]));
        }
        _ => {}
    }
}

fn string_data(secret: &mut Fields<'_>) {
    let arena = secret.arena;
    let plain = secret.get("stringData").entries();
    if !plain.is_empty() {
        let encoded = |text: Value<'_>| Value::string(arena, &STANDARD.encode(text.as_str().unwrap_or_default()));
        let data = secret.get("data").entries().iter().copied();
        secret.set("data", Value::map(arena, data.chain(plain.iter().map(|&(key, text)| (key, encoded(text))))));
        secret.remove("stringData");
    }
}

pub fn template_generation(daemon_set: Value<'_>) -> i64 {
    daemon_set.text_at(&["metadata", "annotations", TEMPLATE_GENERATION]).parse().unwrap_or_default()
}

pub fn set_template_generation(daemon_set: &mut Fields<'_>, generation: i64) {
    let text = Value::string(daemon_set.arena, itoa::Buffer::new().format(generation));
    daemon_set.edit(&["metadata"], |metadata| {
        metadata.edit_or_add("annotations", |annotations| annotations.set(TEMPLATE_GENERATION, text));
    });
}

/// `autoscaling/v1` is a view of the later version, whose metrics show in annotations.
fn first_autoscaler(autoscaler: &mut Fields<'_>) {
    let ([other_metrics, ..], [current_metrics, _]) = (AUTOSCALER_SPEC, AUTOSCALER_STATUS);
    if matches!(autoscaler.get("metadata").text_at(&["annotations", other_metrics]), "" | "[]") {
        autoscaler.edit(&["spec"], |spec| spec.fill(TARGET_CPU, 80));
    }
    let arena = autoscaler.arena;
    let noted = json::parse(arena, autoscaler.get("metadata").text_at(&["annotations", current_metrics]).as_bytes());
    if let Ok(Value::List(metrics)) = noted {
        // The annotation wins, even one that an earlier conversion made.
        let resources = metrics.iter().map(|metric| metric.at(&["resource"]));
        let mut cpu = resources.filter(|resource| resource.text_at(&["name"]) == "cpu").rev();
        let utilization = cpu.find_map(|resource| resource.get("currentAverageUtilization"));
        autoscaler.edit(&["status"], |status| status.set_or_omit(CURRENT_CPU, utilization.unwrap_or_default()));
    } else if let Some(percent) = autoscaler.get("status").get(CURRENT_CPU) {
        let resource = format!(r#"{{"name":"cpu","currentAverageUtilization":{percent},"currentAverageValue":"0"}}"#);
        let metrics = Value::string(arena, &format!(r#"[{{"type":"Resource","resource":{resource}}}]"#));
        autoscaler.edit(&["metadata"], |metadata| {
            metadata.edit_or_add("annotations", |annotations| annotations.set(current_metrics, metrics));
        });
    }
}

/// The internal type of a rolling update cannot tell an absent number from zero.
fn plain_numbers(workload: &mut Fields<'_>, strategy: &'static str, keys: &[&'static str]) {
    workload.edit(&["spec", strategy, "rollingUpdate"], |update| keys.iter().for_each(|key| update.fill(key, 0)));
}

fn claim_templates(spec: &mut Fields<'_>) {
    spec.edit_items("volumeClaimTemplates", |claim| {
        claim.set("apiVersion", "v1");
        claim.set("kind", "PersistentVolumeClaim");
    });
}

fn conversion_webhook(conversion: &mut Fields<'_>) {
    if conversion.get("webhook").entries().iter().all(|(_, value)| value.is_null()) {
        conversion.remove("webhook");
    }
}
