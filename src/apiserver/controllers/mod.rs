//! The objects that controllers make of a workload, each with the user who sends it.
//!
//! Follows `pkg/controller/controller_utils.go` of kubernetes/kubernetes v1.34. What a controller would make up
//! afresh, such as a hash or a node's name, is a constant here, so that offline results repeat.

mod apps;
mod batch;
mod chain;
mod forecast;
mod template_path;

pub use chain::{Step, follow};
pub use forecast::forecast;
pub use template_path::TemplatePath;

use super::Submission;
use crate::document::value::{Arena, Value};
use crate::kubernetes::rbac::User;
use crate::kubernetes::schema::defaults::Fields;
use crate::kubernetes::schema::split_api_version;

/// A built-in kind of workload.
pub struct Controller {
    pub group: &'static str,
    pub kind: &'static str,
    pub plural: &'static str,
    /// The plurals of all that comes of it, at any remove.
    pub leads_to: &'static [&'static str],
    /// Its service account in `kube-system`.
    account: &'static str,
    make: for<'a> fn(&'a Arena, Value<'a>) -> Vec<Dependent<'a>>,
}

const PODS: &[&str] = &["pods"];

#[rustfmt::skip]
pub const CONTROLLERS: [Controller; 7] = [
    Controller { group: "", kind: "ReplicationController", plural: "replicationcontrollers", leads_to: PODS,
        account: "replication-controller", make: replica },
    Controller { group: "apps", kind: "DaemonSet", plural: "daemonsets", leads_to: PODS,
        account: "daemon-set-controller", make: apps::daemon_pod },
    Controller { group: "apps", kind: "Deployment", plural: "deployments", leads_to: &["replicasets", "pods"],
        account: "deployment-controller", make: apps::replica_set },
    Controller { group: "apps", kind: "ReplicaSet", plural: "replicasets", leads_to: PODS,
        account: "replicaset-controller", make: replica },
    Controller { group: "apps", kind: "StatefulSet", plural: "statefulsets", leads_to: &["persistentvolumeclaims", "pods"],
        account: "statefulset-controller", make: apps::claims_and_pod },
    Controller { group: "batch", kind: "CronJob", plural: "cronjobs", leads_to: &["jobs", "pods"],
        account: "cronjob-controller", make: batch::job },
    Controller { group: "batch", kind: "Job", plural: "jobs", leads_to: PODS,
        account: "job-controller", make: batch::job_pod },
];

impl Controller {
    pub fn of(api_version: &str, kind: &str) -> Option<&'static Self> {
        CONTROLLERS.iter().find(|it| it.kind == kind && it.group == split_api_version(api_version).0)
    }
}

/// An object that a controller creates for its owner.
#[derive(Clone, Copy)]
pub struct Dependent<'a> {
    pub manifest: Value<'a>,
    /// Where in the owner its `metadata` and `spec` come from, such as `spec.template`; empty if from the owner's own.
    pub template: &'a str,
    /// Absent for a custom kind, whose controller we do not know.
    pub user: Option<User<'a>>,
}

impl<'a> Dependent<'a> {
    fn new(manifest: Value<'a>, template: &'a str) -> Self {
        Self { manifest, template, user: None }
    }

    /// How it is sent, given how its owner was.
    pub fn submission(&self, owner: &Submission<'a>) -> Submission<'a> {
        Submission {
            user: self.user.unwrap_or(owner.user),
            operation: None,
            old: Value::Null,
            subresource: "",
            dry_run: false,
            default_plugins: true,
            is_stored: false,
            ..*owner
        }
    }
}

/// What is made of a stored object, in order. One Pod stands for all the replicas, even if there are none yet.
pub fn dependents<'a>(arena: &'a Arena, owner: Value<'a>, custom: &'a [TemplatePath]) -> Vec<Dependent<'a>> {
    let (api_version, kind) = (owner.text_at(&["apiVersion"]), owner.text_at(&["kind"]));
    let Some(controller) = Controller::of(api_version, kind) else {
        let paths = custom.iter().filter(|path| path.is_for(split_api_version(api_version).0, kind));
        let templates = paths.flat_map(|path| path.templates(arena, owner));
        return templates.map(|(at, template)| Dependent::new(pod(arena, owner, template, |_| {}), at)).collect();
    };
    let name = arena.alloc_str(&["system:serviceaccount:kube-system:", controller.account].concat());
    let user = Some(User::impersonated(arena, name, []));
    (controller.make)(arena, owner).into_iter().map(|dependent| Dependent { user, ..dependent }).collect()
}

/// A notice, if an object of which nothing was made looks as if it should have Pods.
pub fn unseen_template(owner: Value<'_>, custom: &[TemplatePath]) -> Option<String> {
    let (group, kind) = (split_api_version(owner.text_at(&["apiVersion"])).0, owner.text_at(&["kind"]));
    if custom.iter().any(|path| path.is_for(group, kind)) {
        return Some(format!("a {kind} has no Pod template where --pod-template says, so its Pods were not judged"));
    }
    let has_template = owner.at(&["spec", "template", "spec", "containers"]).as_list().is_some();
    has_template
        .then(|| format!("the Pods of a {kind} were not judged; add --pod-template {kind}.{group}=spec.template"))
}

fn replica<'a>(arena: &'a Arena, owner: Value<'a>) -> Vec<Dependent<'a>> {
    own_pod(arena, owner, |_| {}).into_iter().collect()
}

/// The Pod of `spec.template`, which a ReplicationController may lack.
fn own_pod<'a>(arena: &'a Arena, owner: Value<'a>, edit: impl FnOnce(&mut Fields<'a>)) -> Option<Dependent<'a>> {
    let template = owner.at(&["spec"]).get("template")?;
    Some(Dependent::new(pod(arena, owner, template, edit), "spec.template"))
}

/// Of a template's metadata, a Pod gets only the labels, annotations and finalizers.
fn pod<'a>(arena: &'a Arena, owner: Value<'a>, template: Value<'a>, edit: impl FnOnce(&mut Fields<'a>)) -> Value<'a> {
    let pod = owned_by(arena, owner, ("v1", "Pod"), template.at(&["spec"]), |metadata| {
        metadata.copy_from(template.at(&["metadata"]), &["labels", "annotations", "finalizers"]);
        metadata.set("generateName", suffixed(arena, owner, ""));
    });
    Fields::edited(arena, pod, edit)
}

fn owned_by<'a>(
    arena: &'a Arena,
    owner: Value<'a>,
    (api_version, kind): (&'a str, &'a str),
    spec: Value<'a>,
    edit_metadata: impl FnOnce(&mut Fields<'a>),
) -> Value<'a> {
    let reference = Fields::edited(arena, Value::EMPTY_MAP, |reference| {
        reference.copy_from(owner, &["apiVersion", "kind"]);
        reference.copy_from(owner.at(&["metadata"]), &["name", "uid"]);
        // Without its CRD, an owner is not prepared for storage.
        reference.fill("uid", super::storage::UID);
        reference.set("controller", true);
        reference.set("blockOwnerDeletion", true);
    });
    let metadata = Fields::edited(arena, Value::EMPTY_MAP, |metadata| {
        metadata.copy_from(owner.at(&["metadata"]), &["namespace"]);
        metadata.extend("ownerReferences", [reference]);
        edit_metadata(metadata);
    });
    let fields = [("apiVersion", api_version.into()), ("kind", kind.into()), ("metadata", metadata), ("spec", spec)];
    Value::map(arena, fields)
}

/// The owner's name, a hyphen, and `suffix`.
fn suffixed<'a>(arena: &'a Arena, owner: Value<'a>, suffix: &str) -> &'a str {
    arena.alloc_str(&[owner.text_at(&["metadata", "name"]), suffix].join("-"))
}

/// Sets labels or annotations.
fn mark<'a>(object: &mut Fields<'a>, field: &'a str, entries: &[(&'a str, &'a str)]) {
    object.edit_or_add("metadata", |metadata| {
        metadata.edit_or_add(field, |marks| entries.iter().for_each(|&(key, value)| marks.set(key, value)));
    });
}

fn decimal(arena: &Arena, number: i64) -> &str {
    arena.alloc_str(itoa::Buffer::new().format(number))
}
