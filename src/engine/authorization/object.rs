//! The stored object behind a request by name, and whether it meets a policy's requirements.
//!
//! What a field selector sees of an object follows `GetAttrs` in each kind's `strategy.go` below `pkg/registry`, and
//! `staging/src/k8s.io/apiextensions-apiserver/pkg/registry/customresource/strategy.go`, in Kubernetes v1.34.

use crate::document::value::selector::Operator;
use crate::document::value::{Arena, Value};
use crate::engine::cluster_state::{Lookup, LookupError};
use crate::kubernetes::rbac::Requirement;
use crate::kubernetes::schema::Catalog;

/// The selectable fields that a built-in object may lack, by resource, and what a selector then sees. An entry that
/// ends in a dot stands for all the fields below it.
const WHEN_ABSENT: [(&str, &[&str], &str); 9] = [
    ("pods", &["spec.nodeName", "spec.serviceAccountName", "status.podIP", "status.nominatedNodeName"], ""),
    ("pods", &["spec.hostNetwork"], "false"),
    ("nodes", &["spec.unschedulable"], "false"),
    ("services", &["spec.clusterIP"], ""),
    ("events", &["involvedObject.", "regarding.", "reason", "type"], ""),
    ("replicasets", &["status.replicas"], "0"),
    ("replicationcontrollers", &["status.replicas"], "0"),
    ("resourceslices", &["spec.nodeName"], ""),
    ("clustertrustbundles", &["spec.signerName"], ""),
];

#[derive(Clone, Copy, Debug)]
pub struct ObjectQuery<'q> {
    pub group: &'q str,
    /// Empty or `*` in a question about access, which leaves it open.
    pub version: &'q str,
    pub resource: &'q str,
    /// Empty for a cluster-scoped object.
    pub namespace: &'q str,
    pub name: &'q str,
    /// The paths that will be read beside the labels, such as `spec.nodeName`.
    pub fields: &'q [&'q str],
    /// Whether only shadow policies want it, so that it is not worth a long wait.
    pub is_for_shadow: bool,
}

/// Where `byName` policies find objects: in files, or in a cluster.
pub trait Objects {
    fn get<'a>(&'a self, arena: &'a Arena, query: &ObjectQuery<'_>) -> Lookup<Option<Value<'a>>>;

    /// Whether lookups are made as this user, whose `get` must then not wait for another lookup.
    fn are_read_by(&self, _user: &str) -> bool {
        false
    }
}

/// Every lookup fails.
pub struct NoObjects;

impl Objects for NoObjects {
    fn get<'a>(&'a self, _: &'a Arena, _: &ObjectQuery<'_>) -> Lookup<Option<Value<'a>>> {
        Err(LookupError::Failed("there is no connection to a cluster".to_owned()))
    }
}

/// How a lookup ended. The requester must never learn this.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LookupOutcome {
    Found,
    Missing,
    Failed,
}

pub fn has_labels(object: Value<'_>, requirements: &[Requirement<'_>]) -> bool {
    let labels = object.at(&["metadata", "labels"]);
    requirements.iter().all(|requirement| admits(requirement, labels.get(requirement.key).and_then(Value::as_str)))
}

/// A field whose value cannot be told meets no requirement, not even a `NotIn`.
pub fn has_fields(object: Value<'_>, group: &str, resource: &str, requirements: &[Requirement<'_>]) -> bool {
    requirements.iter().all(|requirement| {
        let is_admitted = |value: &str| admits(requirement, Some(value));
        match requirement.key.split('.').try_fold(object, Value::get).unwrap_or_default() {
            Value::String(text) => is_admitted(text),
            Value::Bool(flag) => is_admitted(&flag.to_string()),
            Value::Int(number) => is_admitted(&number.to_string()),
            Value::Null => when_absent(group, resource, requirement.key).is_some_and(is_admitted),
            _ => false,
        }
    })
}

/// None for any other field of a built-in kind: its selector, like a Job's `status.successful`, may not be its path.
fn when_absent(group: &str, resource: &str, path: &str) -> Option<&'static str> {
    if path == "metadata.namespace" || Catalog::default().versions(group, resource).next().is_none() {
        return Some("");
    }
    let is_it = |listed: &&str| if listed.ends_with('.') { path.starts_with(listed) } else { path == *listed };
    WHEN_ABSENT.into_iter().find(|entry| entry.0 == resource && entry.1.iter().any(is_it)).map(|entry| entry.2)
}

fn admits(requirement: &Requirement<'_>, value: Option<&str>) -> bool {
    let is_listed = value.is_some_and(|value| requirement.values.contains(&value));
    match requirement.operator {
        Operator::In => is_listed,
        Operator::NotIn => !is_listed,
        Operator::Exists => value.is_some(),
        Operator::DoesNotExist => value.is_none(),
    }
}
