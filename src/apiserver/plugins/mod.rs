//! The admission plugins of a default cluster that change or refuse an object.
//!
//! They run in the order of `pkg/kubeapiserver/options/plugins.go` of Kubernetes v1.34: those that change an object
//! before each pass of the mutating policies, and the others after validation.

mod default_class;
mod limit_ranger;
mod pod_security;
mod priority;
mod protection;
mod runtime_class;
mod service_account;
mod tolerations;

use super::storage::is_from_cluster;
use super::validation::pod::annotations::MIRROR;
use super::{Cause, Stage, StaticCluster, Write};
use crate::document::value::{Arena, Value};
use crate::kubernetes::schema::defaults::Fields;

/// What to make of a PriorityClass or a RuntimeClass that a Pod names and the files lack.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum MissingClasses {
    /// A manifest cannot be submitted without its PriorityClass. A RuntimeClass is assumed.
    #[default]
    Error,
    /// The files are the whole cluster, so the Pod is refused.
    Refused,
    /// It lives in the cluster.
    Assumed,
}

/// What the plugins have to say.
#[derive(Clone, Default)]
pub struct Notes {
    pub causes: Vec<Cause>,
    pub warnings: Vec<String>,
    pub assumptions: Vec<String>,
    /// Set under [`MissingClasses::Error`].
    pub input_error: Option<String>,
}

impl Notes {
    /// Adds what a later run said, without repeats.
    pub fn merge(&mut self, later: Self) {
        let fresh: Vec<_> = later.causes.into_iter().filter(|cause| !self.causes.contains(cause)).collect();
        self.causes.extend(fresh);
        later.assumptions.into_iter().for_each(|assumption| self.assume(assumption));
    }

    fn forbid(&mut self, stage: Stage, field: &str, message: String) {
        self.causes.push(Cause::forbidden(stage, field, message));
    }

    pub fn assume(&mut self, assumption: String) {
        if !self.assumptions.contains(&assumption) {
            self.assumptions.push(assumption);
        }
    }
}

/// The plugins, set up for one create or update.
#[derive(Clone, Copy)]
pub struct Plugins<'a> {
    pub arena: &'a Arena,
    pub cluster: &'a StaticCluster,
    pub missing_classes: MissingClasses,
    /// The group and the plural.
    pub resource: (&'a str, &'a str),
    pub write: Write<'a>,
}

impl<'a> Plugins<'a> {
    /// A second run on the same object changes nothing.
    pub fn mutate(&self, object: Value<'a>, notes: &mut Notes) -> Value<'a> {
        let (arena, old) = (self.arena, self.write.old);
        match (self.resource, old.is_null()) {
            _ if !self.write.subresource.is_empty() => object,
            (PODS, true) => Fields::edited(arena, object, |pod| self.mutate_new_pod(pod, notes)),
            // An old Pod from a file never met the plugins, so its update does not either.
            (PODS, false) if is_from_cluster(old) => Fields::edited(arena, object, |pod| {
                pod.edit(&["spec"], |spec| {
                    priority::keep(spec, old.at(&["spec"]));
                    tolerations::mutate(spec);
                });
            }),
            (CLAIMS, true) => {
                protection::mutate(arena, CLAIMS, default_class::STORAGE.mutate(arena, self.objects(), object))
            }
            (("networking.k8s.io", "ingresses"), true) => default_class::INGRESS.mutate(arena, self.objects(), object),
            (resource, true) => protection::mutate(arena, resource, object),
            _ => object,
        }
    }

    fn mutate_new_pod(&self, pod: &mut Fields<'a>, notes: &mut Notes) {
        let cluster = self.objects();
        cluster.all("LimitRange").for_each(|range| limit_ranger::mutate(pod, range));
        let is_mirror = pod.get("metadata").at(&["annotations"]).get(MIRROR).is_some();
        pod.edit_or_add("spec", |spec| {
            if !is_mirror {
                service_account::mutate(cluster, spec);
            }
            priority::mutate(self, spec, notes);
            tolerations::mutate(spec);
            runtime_class::mutate(self, spec, notes);
        });
    }

    /// `object` is ready to be stored.
    pub fn validate(&self, object: Value<'a>, notes: &mut Notes) {
        let Write { old, subresource, .. } = self.write;
        let creates_pod = self.resource == PODS && old.is_null() && subresource.is_empty();
        let is_bounded = creates_pod || matches!((self.resource, subresource), (PODS, "resize") | (CLAIMS, ""));
        if is_bounded && old.at(&["metadata", "deletionTimestamp"]).is_null() {
            limit_ranger::validate(self.objects(), object, notes);
        }
        pod_security::validate(self, object, notes);
        if self.resource == ("scheduling.k8s.io", "priorityclasses") {
            priority::validate_class(self.objects(), object, notes);
        }
        if creates_pod {
            runtime_class::validate(self, object.at(&["spec"]), notes);
        }
    }

    fn objects(&self) -> ClusterDefaults<'a> {
        self.cluster.cluster_defaults(self.arena, self.write.namespace)
    }
}

const PODS: (&str, &str) = ("", "pods");
const CLAIMS: (&str, &str) = ("", "persistentvolumeclaims");

/// The cluster's objects that the plugins read.
#[derive(Clone, Copy, Default)]
pub struct ClusterDefaults<'a> {
    /// The cluster-scoped ones, and those of the request's namespace.
    pub objects: &'a [Value<'a>],
}

impl<'a> ClusterDefaults<'a> {
    /// Whether the plugins read objects of a kind, and if so whether it is namespaced.
    pub fn reads(api_version: &str, kind: &str) -> Option<bool> {
        match (api_version, kind) {
            ("v1", "LimitRange" | "ServiceAccount") => Some(true),
            ("node.k8s.io/v1", "RuntimeClass") | ("scheduling.k8s.io/v1", "PriorityClass") => Some(false),
            ("networking.k8s.io/v1", "IngressClass") | ("storage.k8s.io/v1", "StorageClass") => Some(false),
            _ => None,
        }
    }

    fn all(self, kind: &str) -> impl Iterator<Item = Value<'a>> {
        self.objects.iter().copied().filter(move |object| object.text_at(&["kind"]) == kind)
    }

    fn named(self, kind: &str, name: &str) -> Option<Value<'a>> {
        self.all(kind).find(|object| object.text_at(&["metadata", "name"]) == name)
    }
}
