//! Defaults of the apps, batch and autoscaling groups.
//!
//! Follows `pkg/apis/apps/v1/defaults.go` and `pkg/apis/batch/v1/defaults.go`, and the like for other kinds, in
//! Kubernetes v1.34.

use super::DefaultRule::{self, Bool, Code, Int, Json, Text};
use super::{Fields, apply, core};
use crate::document::value::Value;

const CPU_AT_80_PERCENT: &str = r#"[{"type": "Resource", "resource": {"name": "cpu", "target": {"type": "Utilization", "averageUtilization": 80}}}]"#;
const SCALE_UP_POLICIES: &str =
    r#"[{"type": "Pods", "value": 4, "periodSeconds": 15}, {"type": "Percent", "value": 100, "periodSeconds": 15}]"#;
const SCALE_DOWN_POLICIES: &str = r#"[{"type": "Percent", "value": 100, "periodSeconds": 15}]"#;

pub fn rules(version: &str, name: &str) -> &'static [DefaultRule] {
    match name {
        "DeploymentSpec" => &[Int("progressDeadlineSeconds", 600), Int("replicas", 1), Int("revisionHistoryLimit", 10)],
        "DeploymentStrategy" => {
            &[Code(|strategy| rolling_update(strategy, &[Text("maxSurge", "25%"), Text("maxUnavailable", "25%")]))]
        }
        "DaemonSetSpec" => &[Int("revisionHistoryLimit", 10)],
        "DaemonSetUpdateStrategy" => {
            &[Code(|strategy| rolling_update(strategy, &[Int("maxSurge", 0), Int("maxUnavailable", 1)]))]
        }
        "ReplicaSetSpec" => &[Int("replicas", 1)],
        "StatefulSetSpec" => &[
            Json("persistentVolumeClaimRetentionPolicy", r#"{"whenDeleted": "Retain", "whenScaled": "Retain"}"#),
            Text("podManagementPolicy", "OrderedReady"),
            Int("replicas", 1),
            Int("revisionHistoryLimit", 10),
        ],
        "StatefulSetPersistentVolumeClaimRetentionPolicy" => {
            &[Text("whenDeleted", "Retain"), Text("whenScaled", "Retain")]
        }
        "StatefulSetUpdateStrategy" => &[Code(stateful_set_strategy)],
        "Job" => &[Code(job)],
        "CronJobSpec" => &[
            Text("concurrencyPolicy", "Allow"),
            Int("failedJobsHistoryLimit", 1),
            Int("successfulJobsHistoryLimit", 3),
            Bool("suspend", false),
        ],
        "HorizontalPodAutoscalerSpec" if version == "v1" => &[Int("minReplicas", 1)],
        "HorizontalPodAutoscalerSpec" => &[Json("metrics", CPU_AT_80_PERCENT), Int("minReplicas", 1)],
        "HorizontalPodAutoscalerBehavior" => &[Code(scaling_behavior)],
        _ => &[],
    }
}

fn rolling_update(strategy: &mut Fields<'_>, limits: &[DefaultRule]) {
    strategy.fill("type", "RollingUpdate");
    if strategy.text("type") == "RollingUpdate" {
        strategy.edit_or_add("rollingUpdate", |update| apply(limits, update));
    }
}

/// Naming the type without `rollingUpdate` leaves that absent.
fn stateful_set_strategy(strategy: &mut Fields<'_>) {
    if !strategy.has("type") {
        strategy.set("type", "RollingUpdate");
        strategy.fill("rollingUpdate", Value::EMPTY_MAP);
    }
    if strategy.text("type") == "RollingUpdate" {
        strategy.edit(&["rollingUpdate"], |update| update.fill("partition", 0));
    }
}

/// A CronJob's template gets none of these.
fn job(job: &mut Fields<'_>) {
    core::labels_from_template(job);
    job.edit(&["spec"], |spec| {
        if !spec.has("parallelism") {
            spec.set("parallelism", 1);
            spec.fill("completions", 1);
        }
        spec.fill("backoffLimit", if spec.has("backoffLimitPerIndex") { i32::MAX.into() } else { 6_i64 });
        spec.fill("completionMode", "NonIndexed");
        spec.fill("manualSelector", false);
        spec.fill("podReplacementPolicy", if spec.has("podFailurePolicy") { "Failed" } else { "TerminatingOrFailed" });
        spec.fill("suspend", false);
    });
}

pub fn scaling_behavior(behavior: &mut Fields<'_>) {
    for (direction, policies) in [("scaleUp", SCALE_UP_POLICIES), ("scaleDown", SCALE_DOWN_POLICIES)] {
        let has_policies = !behavior.given.at(&[direction, "policies"]).is_null();
        behavior.edit_or_add(direction, |rules| {
            rules.fill("selectPolicy", "Max");
            if !has_policies {
                apply(&[Json("policies", policies)], rules);
            }
        });
    }
    behavior.edit(&["scaleUp"], |rules| rules.fill("stabilizationWindowSeconds", 0));
}
