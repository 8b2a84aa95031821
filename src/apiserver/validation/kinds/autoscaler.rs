//! Horizontal autoscalers.
//!
//! Follows `pkg/apis/autoscaling/validation/validation.go` of Kubernetes v1.34. The API server checks `v1` as `v2`.

use super::super::Place;
use super::super::forms::{dns_label, non_negative_quantity, path_segment};
use super::super::pod::resources::container_resource;
use super::super::rule::Rule::{AtLeast, Each, Fields, Form, Gated, Holds, OneOf, Required, RequiredBecause, With};
use super::super::rule::{Rule, Table};
use crate::document::value::Value;
use crate::kubernetes::release::Gate;

const ABOVE_ZERO: &[Rule] = &[Holds(|count| count.value.as_int() > Some(0), "must be greater than 0")];
const SEGMENT: &[Rule] = &[Required, Form(path_segment)];
const REFERENCE: Table = &[("kind", SEGMENT), ("name", SEGMENT)];

const SPEC: Table = &[
    ("minReplicas", &[Gated(Gate::HPAScaleToZero, &[AtLeast(0)], &[AtLeast(1)])]),
    ("maxReplicas", ABOVE_ZERO),
    ("scaleTargetRef", &[Fields(REFERENCE), With(scale_target)]),
    ("metrics", &[Each(&[With(metric)])]),
    ("targetCPUUtilizationPercentage", &[With(cpu_percentage)]),
    ("behavior", &[Fields(&[("scaleUp", &[Fields(SCALING)]), ("scaleDown", &[Fields(SCALING)])])]),
];

const SCALING: Table = &[
    (
        "stabilizationWindowSeconds",
        &[
            Holds(|seconds| seconds.value.as_int() >= Some(0), "must be greater than or equal to zero"),
            Holds(|seconds| seconds.value.as_int() <= Some(3600), "must be less than or equal to 3600"),
        ],
    ),
    ("tolerance", &[With(non_negative_quantity)]),
    ("selectPolicy", &[OneOf(&["Disabled", "Max", "Min"])]),
    ("policies", &[RequiredBecause("must specify at least one Policy"), Each(&[Fields(POLICY)])]),
];
const POLICY: Table = &[
    ("type", &[OneOf(&["Percent", "Pods"])]),
    ("value", &[Rule::Positive]),
    (
        "periodSeconds",
        &[Rule::Positive, Holds(|seconds| seconds.value.as_int() <= Some(1800), "must be less than or equal to 1800")],
    ),
];

const POSITIVE: &[Rule] = &[Holds(|it| it.quantity().is_none_or(|amount| amount.sign() > 0), "must be positive")];
const TARGET: Table = &[
    (
        "type",
        &[
            RequiredBecause("must specify a metric target type"),
            Holds(
                |kind| matches!(kind.text(), "Utilization" | "Value" | "AverageValue"),
                "must be either Utilization, Value, or AverageValue",
            ),
        ],
    ),
    ("value", POSITIVE),
    ("averageValue", POSITIVE),
    ("averageUtilization", ABOVE_ZERO),
];
const METRIC: &[Rule] = &[Fields(&[("name", &[RequiredBecause("must specify a metric name"), Form(path_segment)])])];
const RESOURCE_NAME: Rule = RequiredBecause("must specify a resource name");
const RESOURCE_TARGET: &[Rule] = &[Fields(TARGET), With(resource_target)];

/// Each is named after its `type`.
const SOURCES: Table = &[
    ("object", &[Fields(&[("describedObject", &[Fields(REFERENCE)]), ("metric", METRIC), ("target", OBJECT_TARGET)])]),
    ("external", &[Fields(&[("metric", METRIC), ("target", &[Fields(TARGET), With(external_target)])])]),
    ("pods", &[Fields(&[("metric", METRIC), ("target", PODS_TARGET)])]),
    ("resource", &[Fields(&[("name", &[RESOURCE_NAME]), ("target", RESOURCE_TARGET)])]),
    (
        "containerResource",
        &[Fields(&[
            ("name", &[RESOURCE_NAME, With(container_resource)]),
            ("container", &[RequiredBecause("must specify a container"), Form(dns_label)]),
            ("target", RESOURCE_TARGET),
        ])],
    ),
];
const TYPES: [&str; 5] = ["ContainerResource", "External", "Object", "Pods", "Resource"];
const OBJECT_TARGET: &[Rule] = &[Fields(TARGET), With(object_target)];
const PODS_TARGET: &[Rule] =
    &[Fields(TARGET), Fields(&[("averageValue", &[RequiredBecause("must specify a positive target averageValue")])])];

pub fn spec(spec: Place<'_>) {
    spec.check(SPEC);
    // `v1` may have such a metric in an annotation.
    let is_outside = |metric: Place<'_>| matches!(metric.text_of("type"), "Object" | "External");
    if spec.int_of("minReplicas") == Some(0) && spec.has("metrics") && !spec.each("metrics").any(is_outside) {
        spec.field("metrics")
            .forbidden("must specify at least one Object or External metric to support scaling to zero replicas");
    }
    if spec.int_of("maxReplicas") < spec.int_of("minReplicas") {
        spec.field("maxReplicas").invalid("must be greater than or equal to `minReplicas`");
    }
}

/// Of the kinds that can be scaled, only a ReplicationController is in the core group.
fn scale_target(target: Place<'_>) {
    let version = target.field("apiVersion").holding(target.text_of("apiVersion"));
    match version.text().matches('/').count() {
        _ if !target.is_create() || !target.is_since(34) => {}
        0 if target.text_of("kind") != "ReplicationController" => version.invalid("apiVersion must specify API group"),
        0 | 1 => {}
        _ => version.invalid(&format!("unexpected GroupVersion string: {}", version.text())),
    }
}

fn cpu_percentage(percentage: Place<'_>) {
    let in_v2 = percentage.renamed("metrics").index(0).at(&["resource", "target", "averageUtilization"]);
    percentage.spelled_as(in_v2).follow(ABOVE_ZERO);
}

fn metric(metric: Place<'_>) {
    metric.check(SOURCES);
    let kind = metric.field("type");
    kind.follow(&[RequiredBecause("must specify a metric source type"), OneOf(&TYPES)]);
    for &(name, _) in SOURCES {
        match (name.eq_ignore_ascii_case(kind.text()), metric.value.at(&[name])) {
            (true, Value::Null) => metric.field(name).required("must populate information for the given metric source"),
            (false, Value::Map(_)) => metric.field(name).forbidden("must populate the given metric source only"),
            _ => {}
        }
    }
}

fn object_target(target: Place<'_>) {
    if target.count(&["value", "averageValue"]) == 0 {
        target.field("averageValue").required("must set either a target value or averageValue");
    }
}

fn external_target(target: Place<'_>) {
    match target.count(&["value", "averageValue"]) {
        0 => target.field("averageValue").required("must set either a target value for metric or a per-pod target"),
        1 => {}
        _ => target.field("value").forbidden("may not set both a target value for metric and a per-pod target"),
    }
}

fn resource_target(target: Place<'_>) {
    match target.count(&["averageUtilization", "averageValue"]) {
        0 => target.field("averageUtilization").required("must set either a target raw value or a target utilization"),
        1 => {}
        _ => target.field("averageValue").forbidden("may not set both a target raw value and a target utilization"),
    }
}
