//! Stands in for `metadata.managedFields`, which the API server fills in before admission.
//!
//! Without it, a policy that copies or compares a whole `metadata` would pass offline and fail in a cluster.
//! The entry names no fields, and is taken out again before anyone sees the result.

use super::NOW;
use crate::document::value::{Arena, Value};
use crate::engine::admission::Request;

const PATH: &[&str] = &["metadata", "managedFields"];
/// No manager owns these, nor what the API server sets itself.
const UNTRACKED_METADATA: [&str; 6] =
    ["name", "namespace", "uid", "resourceVersion", "generation", "creationTimestamp"];

/// The request with an entry in each of its objects. `None` if they bring their own, or would get none.
pub fn add<'a>(arena: &'a Arena, mut request: Request<'a>) -> Option<Request<'a>> {
    let objects = [request.object, request.old_object];
    let is_stored_kind = matches!(request.target.subresource, "" | "status" | "resize" | "ephemeralcontainers");
    if !is_stored_kind || objects.iter().any(|object| !object.at(PATH).is_null()) {
        return None;
    }
    let tracked = objects.into_iter().find(|&object| has_tracked_field(object))?;
    let entry = [
        ("apiVersion", tracked.at(&["apiVersion"])),
        ("fieldsType", "FieldsV1".into()),
        ("fieldsV1", Value::EMPTY_MAP),
        ("manager", "kubectl".into()),
        ("operation", "Update".into()),
        ("time", NOW.into()),
    ];
    let entries = Value::list(arena, [Value::map(arena, entry)]);
    [request.object, request.old_object] =
        objects.map(|object| if object.is_null() { object } else { object.with(arena, PATH, entries) });
    Some(request)
}

pub fn remove<'a>(arena: &'a Arena, object: Value<'a>) -> Value<'a> {
    object.without(arena, PATH)
}

fn has_tracked_field(object: Value<'_>) -> bool {
    object.entries().iter().any(|&(key, value)| match key {
        "apiVersion" | "kind" => false,
        "metadata" => value.entries().iter().any(|(key, _)| !UNTRACKED_METADATA.contains(key)),
        _ => true,
    })
}
