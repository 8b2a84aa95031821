//! Gives new storage objects the finalizer that keeps them while they are in use.
//!
//! Follows `plugin/pkg/admission/storage/storageobjectinuseprotection/admission.go` of Kubernetes v1.34.

use crate::document::value::{Arena, Value};
use crate::kubernetes::schema::defaults::Fields;

/// `resource` is the group and the plural.
pub fn mutate<'a>(arena: &'a Arena, resource: (&str, &str), object: Value<'a>) -> Value<'a> {
    let finalizer = match resource {
        super::CLAIMS => "kubernetes.io/pvc-protection",
        ("", "persistentvolumes") => "kubernetes.io/pv-protection",
        ("storage.k8s.io", "volumeattributesclasses") => "kubernetes.io/vac-protection",
        _ => return object,
    };
    if object.at(&["metadata", "finalizers"]).strings().any(|own| own == finalizer) {
        return object;
    }
    Fields::edited(arena, object, |object| {
        object.edit_or_add("metadata", |it| it.extend("finalizers", [finalizer.into()]))
    })
}
