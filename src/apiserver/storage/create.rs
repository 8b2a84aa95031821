//! Preparing a new object for storage.
//!
//! Follows `staging/src/k8s.io/apiserver/pkg/registry/rest/create.go` and `pkg/registry/batch/job/strategy.go`, and the
//! like for other kinds, in Kubernetes v1.34.

use super::{Disabled, NOW, Write, counts_generations, gates, pod, service, takes_any_status};
use crate::document::value::Value;
use crate::kubernetes::schema::Kind;
use crate::kubernetes::schema::conversion::{
    AUTOSCALER_STATUS, copy_annotations, set_template_generation, template_generation,
};
use crate::kubernetes::schema::defaults::{self, Fields};

const LOCAL_API_SERVICE: &str = r#"{"type": "Available", "status": "True", "reason": "Local",
    "message": "Local APIServices are always available"}"#;

pub fn prepare<'a>(kind: &Kind, object: &mut Fields<'a>, write: &Write<'a>) -> Vec<Disabled> {
    let arena = object.arena;
    if counts_generations(kind) {
        object.edit(&["metadata"], |metadata| metadata.set("generation", 1));
    }
    // A kubelet registers its Node with a status.
    if kind.subresource("status").is_some() && (kind.is_custom() || kind.kind != "Node") && !takes_any_status(kind) {
        reset_status(kind, object);
    }
    if kind.is_custom() {
        return Vec::new();
    }
    let dropped = gates::drop_disabled(kind, object, Value::Null);
    match kind.kind.as_str() {
        "Pod" => pod::create(object, kind.emulation),
        "Service" => object.edit(&["spec"], |spec| service::prepare(spec, Value::Null)),
        "Job" => job_selector(object),
        "DaemonSet" => set_template_generation(object, template_generation(object.given).max(1)),
        "Namespace" => namespace(object),
        "PersistentVolume" => object.edit(&["status"], |status| {
            status.set("phase", "Pending");
            status.set("lastPhaseTransitionTime", NOW);
        }),
        "CertificateSigningRequest" => {
            object.edit(&["spec"], |spec| spec.copy_from(write.user, &["extra", "groups", "uid", "username"]));
        }
        "APIService" if object.get("spec").get("service").is_none() => {
            let condition =
                defaults::literal(arena, LOCAL_API_SERVICE).with(arena, &["lastTransitionTime"], NOW.into());
            object.edit(&["status"], |status| status.extend("conditions", [condition]));
        }
        _ => on_every_write(kind, object, Value::Null),
    }
    dropped
}

/// What a create and an update of the object itself have in common.
pub fn on_every_write<'a>(kind: &Kind, object: &mut Fields<'a>, old: Value<'a>) {
    match kind.kind.as_str() {
        "CustomResourceDefinition" => {
            let version = defaults::storage_version(object.get("spec"));
            object.edit(&["status"], |status| {
                let stored = status.get("storedVersions").items();
                status.extend("storedVersions", version.filter(|version| !stored.contains(version)));
            });
        }
        "HorizontalPodAutoscaler" => copy_annotations(object, old, &AUTOSCALER_STATUS),
        "PersistentVolumeClaim" => object.edit(&["spec"], |spec| data_sources(spec, old.at(&["spec"]))),
        "ServiceAccount" => object.edit_items("secrets", |reference| {
            let others: Vec<_> = reference.keys().filter(|key| *key != "name").collect();
            reference.copy_from(Value::Null, &others);
        }),
        _ => {}
    }
}

fn reset_status(kind: &Kind, object: &mut Fields<'_>) {
    let empty = kind.decode(object.arena, Value::EMPTY_MAP).ok().filter(|_| !kind.is_custom());
    // Go's zero status, which is not defaulted again.
    let empty = empty.map(|empty| empty.object.without(object.arena, &["status", "phase"]));
    object.copy_from(empty.unwrap_or_default(), &["status"]);
}

fn namespace(namespace: &mut Fields<'_>) {
    namespace.edit(&["status"], |status| status.set("phase", "Active"));
    namespace.edit(&["spec"], |spec| {
        if spec.get("finalizers").strings().all(|finalizer| finalizer != "kubernetes") {
            spec.extend("finalizers", ["kubernetes".into()]);
        }
    });
    defaults::name_label(namespace);
}

pub fn job_selector(job: &mut Fields<'_>) {
    const UID_LABEL: &str = "batch.kubernetes.io/controller-uid";
    if job.get("spec").at(&["manualSelector"]).as_bool() == Some(true) {
        return;
    }
    let metadata = job.get("metadata");
    let (name, uid) = (metadata.at(&["name"]), metadata.at(&["uid"]));

    let shares_labels = metadata
        .get("labels")
        .is_some_and(|labels| labels.same(job.get("spec").at(&["template", "metadata", "labels"])));
    let added = [(UID_LABEL, uid), ("controller-uid", uid), ("batch.kubernetes.io/job-name", name), ("job-name", name)];
    let added = Value::map(job.arena, added);
    job.edit(&["spec", "template", "metadata"], |template| template.fill_entries("labels", added));
    job.edit(&["spec"], |spec| {
        spec.edit_or_add("selector", |selector| {
            selector.edit_or_add("matchLabels", |labels| labels.fill(UID_LABEL, uid))
        });
    });
    if shares_labels {
        job.edit(&["metadata"], |metadata| metadata.fill_entries("labels", added));
    }
}

/// `dataSource` and `dataSourceRef` mirror each other. Alone, the first is kept only for the two kinds it began with.
fn data_sources<'a>(spec: &mut Fields<'a>, old: Value<'a>) {
    let (source, reference) = (spec.get("dataSource"), spec.get("dataSourceRef"));
    let is_original = matches!(
        (source.text_at(&["apiGroup"]), source.text_at(&["kind"])),
        ("", "PersistentVolumeClaim") | ("snapshot.storage.k8s.io", "VolumeSnapshot")
    );
    let was_used = old.get("dataSource").or(old.get("dataSourceRef")).is_some();
    match (source.is_null(), reference.is_null()) {
        (false, true) if is_original || was_used => spec.set("dataSourceRef", source),
        (false, true) => spec.remove("dataSource"),
        (true, false) if reference.text_at(&["namespace"]).is_empty() => {
            spec.set("dataSource", reference.without(spec.arena, &["namespace"]));
        }
        _ => {}
    }
}
