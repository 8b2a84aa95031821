//! Gives a new claim or Ingress that names no class the cluster's default one.
//!
//! Follows `storage/storageclass/setdefault/admission.go` and `network/defaultingressclass/admission.go` in
//! `plugin/pkg/admission` of Kubernetes v1.34.

use std::cmp::Reverse;

use super::ClusterDefaults;
use crate::document::value::{Arena, Value};

pub struct DefaultClass {
    kind: &'static str,
    /// The annotations that make a class the default.
    marks: &'static [&'static str],
    field: &'static str,
    /// The older way to name a class.
    annotation: &'static str,
}

pub const STORAGE: DefaultClass = DefaultClass {
    kind: "StorageClass",
    marks: &["storageclass.kubernetes.io/is-default-class", "storageclass.beta.kubernetes.io/is-default-class"],
    field: "storageClassName",
    annotation: "volume.beta.kubernetes.io/storage-class",
};

pub const INGRESS: DefaultClass = DefaultClass {
    kind: "IngressClass",
    marks: &["ingressclass.kubernetes.io/is-default-class"],
    field: "ingressClassName",
    annotation: "kubernetes.io/ingress.class",
};

impl DefaultClass {
    /// Of several defaults the newest wins, and then the first by name.
    pub fn mutate<'a>(&self, arena: &'a Arena, cluster: ClusterDefaults<'a>, object: Value<'a>) -> Value<'a> {
        let names_class = [object.at(&["spec", self.field]), object.at(&["metadata", "annotations", self.annotation])];
        let all = cluster.all(self.kind).map(|class| class.at(&["metadata"]));
        let marked = all.filter(|class| self.marks.iter().any(|mark| class.text_at(&["annotations", mark]) == "true"));
        match marked.min_by_key(|class| (Reverse(class.text_at(&["creationTimestamp"])), class.text_at(&["name"]))) {
            Some(class) if names_class == [Value::Null; 2] => {
                object.with(arena, &["spec", self.field], class.at(&["name"]))
            }
            _ => object,
        }
    }
}
