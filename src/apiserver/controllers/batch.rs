//! What the controllers of CronJobs and Jobs make.
//!
//! Follows `cronjob/utils.go`, `job/job_controller.go` and `job/indexed_job_utils.go` in `pkg/controller` of
//! kubernetes/kubernetes v1.34.

use super::{Dependent, mark, own_pod, owned_by, suffixed};
use crate::apiserver::NOW;
use crate::document::value::{Arena, Value};
use crate::kubernetes::schema::defaults::{Fields, literal};

/// [`NOW`], in minutes since 1970.
const SCHEDULED_MINUTE: &str = "28928160";
const TRACKING_FINALIZER: &str = "batch.kubernetes.io/job-tracking";
const FIRST_INDEX: [(&str, &str); 1] = [("batch.kubernetes.io/job-completion-index", "0")];
const INDEX_VARIABLE: &str = r#"{"name": "JOB_COMPLETION_INDEX",
    "valueFrom": {"fieldRef": {"fieldPath": "metadata.labels['batch.kubernetes.io/job-completion-index']"}}}"#;

pub fn job<'a>(arena: &'a Arena, cron_job: Value<'a>) -> Vec<Dependent<'a>> {
    let template = cron_job.at(&["spec", "jobTemplate"]);
    let job = owned_by(arena, cron_job, ("batch/v1", "Job"), template.at(&["spec"]), |metadata| {
        metadata.set("name", suffixed(arena, cron_job, SCHEDULED_MINUTE));
        metadata.copy_from(template.at(&["metadata"]), &["labels", "annotations"]);
        metadata.edit_or_add("annotations", |it| it.set("batch.kubernetes.io/cronjob-scheduled-timestamp", NOW));
    });
    vec![Dependent::new(job, "spec.jobTemplate")]
}

/// The API server has already put the Job's name and uid among the template's labels.
pub fn job_pod<'a>(arena: &'a Arena, job: Value<'a>) -> Vec<Dependent<'a>> {
    let pod = own_pod(arena, job, |pod| {
        pod.edit(&["metadata"], |metadata| {
            if !metadata.get("finalizers").strings().any(|own| own == TRACKING_FINALIZER) {
                metadata.extend("finalizers", [TRACKING_FINALIZER.into()]);
            }
        });
        if job.text_at(&["spec", "completionMode"]) == "Indexed" {
            give_first_index(pod, job);
        }
    });
    pod.into_iter().collect()
}

fn give_first_index<'a>(pod: &mut Fields<'a>, job: Value<'a>) {
    let arena = pod.arena;
    mark(pod, "labels", &FIRST_INDEX);
    mark(pod, "annotations", &FIRST_INDEX);
    if !job.at(&["spec", "backoffLimitPerIndex"]).is_null() {
        mark(pod, "annotations", &[("batch.kubernetes.io/job-index-failure-count", "0")]);
    }
    pod.edit(&["metadata"], |metadata| metadata.set("generateName", suffixed(arena, job, "0-")));
    pod.edit(&["spec"], |spec| {
        spec.set("hostname", suffixed(arena, job, "0"));
        let variable = literal(arena, INDEX_VARIABLE);
        for list in ["initContainers", "containers"] {
            spec.edit_items(list, |container| {
                if container.get("env").items().iter().all(|own| own.at(&["name"]) != variable.at(&["name"])) {
                    container.extend("env", [variable]);
                }
            });
        }
    });
}
