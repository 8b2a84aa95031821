//! What the API server does to an object around admission: before mutation, and between that and validation.
//!
//! A webhook never needs this, since the API server has done it. What the server would make up
//! afresh, such as a uid, is a constant here, so that offline results repeat.
//!
//! Follows `staging/src/k8s.io/apiserver/pkg/registry/rest/create.go` in Kubernetes v1.34.

mod create;
mod gated_fields;
mod gates;
mod pod;
mod service;
#[cfg(test)]
mod tests;
mod update;

use std::collections::HashSet;

pub use gates::Disabled;

use crate::document::value::{Arena, Value};
use crate::kubernetes::release::Gate;
use crate::kubernetes::schema::defaults::Fields;
pub use crate::kubernetes::schema::defaults::clock::NOW;
use crate::kubernetes::schema::{DecodeError, Kind};

pub const UID: &str = "00000000-0000-0000-0000-000000000001";
/// Stands for the five random characters at the end of a generated name.
pub const NAME_SUFFIX: &str = "x7k2p";
const MAX_GENERATED_NAME: usize = 63;

/// A create or an update.
#[derive(Clone, Copy, Default)]
pub struct Write<'a> {
    /// Ignored for a cluster-scoped kind.
    pub namespace: &'a str,
    pub subresource: &'a str,
    /// The stored object, in the request's kind; null for a create.
    pub old: Value<'a>,
    /// The request's `userInfo`.
    pub user: Value<'a>,
}

impl Kind {
    /// A decoded object as mutating admission first sees it.
    pub fn receive<'a>(
        &self,
        arena: &'a Arena,
        object: Value<'a>,
        write: &Write<'a>,
    ) -> Result<Value<'a>, DecodeError> {
        let given = object.text_at(&["metadata", "namespace"]);
        if self.namespaced && !given.is_empty() && given != write.namespace {
            let message = "the namespace of the provided object does not match the namespace sent on the request";
            return Err(DecodeError::new("metadata.namespace", message));
        }
        if self.schema().as_object().is_none_or(|root| root.field("metadata").is_none()) {
            return Ok(object);
        }
        let metadata = Fields::edited(arena, object.at(&["metadata"]), |metadata| {
            metadata.set_or_omit("namespace", if self.namespaced { write.namespace.into() } else { Value::Null });
            if let Some(version) = write.old.at(&["metadata"]).get("resourceVersion") {
                // kubectl sends the version that it read.
                metadata.fill("resourceVersion", version);
            }
            // On these two subresources the uid is a precondition.
            if write.old.is_null() && !matches!(write.subresource, "binding" | "token") {
                let system =
                    ["creationTimestamp", "deletionGracePeriodSeconds", "deletionTimestamp", "selfLink", "uid"];
                metadata.copy_from(Value::Null, &system);
                // Before 1.34 an unset time is encoded as null.
                if !self.is_custom() && !self.emulation.is_since(34) {
                    metadata.set("creationTimestamp", Value::Null);
                }
            }
            drop_repeated_owners(metadata);
        });
        Ok(object.with(arena, &["metadata"], metadata))
    }

    /// A mutated object as validating admission sees it, ready to be stored.
    pub fn prepare<'a>(&self, arena: &'a Arena, object: Value<'a>, write: &Write<'a>) -> Value<'a> {
        self.prepare_noting(arena, object, write).0
    }

    /// Likewise, with the fields that were dropped because their feature gate is off.
    pub fn prepare_noting<'a>(
        &self,
        arena: &'a Arena,
        object: Value<'a>,
        write: &Write<'a>,
    ) -> (Value<'a>, Vec<Disabled>) {
        let mut dropped = Vec::new();
        let is_stored = !self.plural.is_empty() && (self.is_custom() || !self.is_only_a_message());
        if !is_stored {
            // The Scale that is validated is made afresh from the scaled object.
            let is_scale = self.kind == "Scale" && !write.old.is_null();
            return (if is_scale { write.old.with(arena, &["spec"], object.at(&["spec"])) } else { object }, dropped);
        }
        let prepared = Fields::edited(arena, object, |object| {
            object.edit_or_add("metadata", |metadata| {
                if self.namespaced {
                    metadata.fill("namespace", write.namespace);
                } else {
                    metadata.remove("namespace");
                }
                drop_repeated_owners(metadata);
            });
            dropped = if write.old.is_null() {
                object.edit(&["metadata"], identify);
                create::prepare(self, object, write)
            } else {
                update::prepare(self, object, write)
            };
        });
        (self.round_trip(arena, prepared), dropped)
    }

    /// A decoded manifest as the cluster would return it once created, in `default` if it names no namespace.
    /// One that has a uid came from a cluster, and stays as it is.
    pub fn as_stored<'a>(&self, arena: &'a Arena, object: Value<'a>) -> Result<Value<'a>, DecodeError> {
        if !object.text_at(&["metadata", "uid"]).is_empty() {
            return Ok(object);
        }
        let namespace = object.at(&["metadata", "namespace"]).as_str().unwrap_or("default");
        let write = Write { namespace, ..Write::default() };
        let prepared = self.prepare(arena, self.receive(arena, object, &write)?, &write);
        // Reading from storage applies defaults once more.
        Ok(self.decode(arena, prepared.with(arena, &["metadata", "resourceVersion"], "1".into()))?.object)
    }

    /// With the parts of its spec that are derived when it is created, and never again.
    pub(super) fn with_derived_fields<'a>(&self, arena: &'a Arena, object: Value<'a>) -> Value<'a> {
        match self.kind.as_str() {
            "Job" => Fields::edited(arena, object, create::job_selector),
            "Pod" => Fields::edited(arena, object, |pod| pod::derive_spec(pod, self.emulation)),
            _ => object,
        }
    }

    /// Whether the API server answers it without storing it.
    pub(super) fn is_only_a_message(&self) -> bool {
        self.kind == "Binding" || self.kind.ends_with("Review")
    }
}

/// A stored object that was made from a file has the uid that stands in for a real one.
pub fn is_from_cluster(stored: Value<'_>) -> bool {
    !matches!(stored.text_at(&["metadata", "uid"]), "" | UID)
}

fn drop_repeated_owners(metadata: &mut Fields<'_>) {
    let owners = metadata.get("ownerReferences").items();
    if owners.len() > 1 {
        let mut seen = HashSet::new();
        let distinct = owners.iter().copied().filter(|owner| seen.insert(owner.to_string()));
        metadata.set("ownerReferences", Value::list(metadata.arena, distinct));
    }
}

fn identify(metadata: &mut Fields<'_>) {
    metadata.set("uid", UID);
    metadata.set("creationTimestamp", NOW);
    let prefix = metadata.text("generateName");
    if metadata.text("name").is_empty() && !prefix.is_empty() {
        let prefix = prefix.get(..MAX_GENERATED_NAME - NAME_SUFFIX.len()).unwrap_or(prefix);
        metadata.set("name", Value::string(metadata.arena, &format!("{prefix}{NAME_SUFFIX}")));
    }
}

/// Whether a write to the object itself can set its status, though it has a subresource for that.
fn takes_any_status(kind: &Kind) -> bool {
    !kind.is_custom() && kind.kind == "ServiceCIDR" && !kind.emulation.is_on(Gate::ServiceCIDRStatusFieldWiping)
}

/// Whether `metadata.generation` starts at 1.
fn counts_generations(kind: &Kind) -> bool {
    kind.is_custom()
        || matches!(
            kind.group.as_str(),
            "admissionregistration.k8s.io" | "batch" | "flowcontrol.apiserver.k8s.io" | "lifecycle.k8s.io"
        )
        || (kind.kind == "Pod" && kind.emulation.is_since(33))
        || (kind.kind == "HorizontalPodAutoscaler" && kind.emulation.is_on(Gate::HPAGeneration))
        || matches!(
            kind.kind.as_str(),
            "CustomResourceDefinition"
                | "DaemonSet"
                | "Deployment"
                | "DeviceClass"
                | "DeviceTaintRule"
                | "EndpointSlice"
                | "Ingress"
                | "IngressClass"
                | "NetworkPolicy"
                | "PodDisruptionBudget"
                | "PodTemplate"
                | "PriorityClass"
                | "ReplicaSet"
                | "ReplicationController"
                | "ResourceSlice"
                | "StatefulSet"
        )
}
