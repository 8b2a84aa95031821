//! Kubernetes' own demands on a custom resource's structure: list types, and embedded resources.
//!
//! Follows `listtype/validation.go` and `objectmeta/validation.go` in
//! `staging/src/k8s.io/apiextensions-apiserver/pkg/apiserver/schema` of Kubernetes v1.34.

use foldhash::HashMap;

use super::super::Place;
use super::super::forms::dns_1035_label;
use super::super::metadata::{self, Name};
use super::node::{ListKind, Node};
use super::ratchet::identity;
use crate::document::value::{Value, json};

/// Visits each list and object below `place` that has a schema.
fn descend<'a>(node: &'a Node, place: Place<'a>, visit: fn(&Node, Place<'_>)) {
    let enter = |node: &'a Node, child: Place<'a>| {
        visit(node, child);
        crate::cel::with_stack(|| descend(node, child, visit));
    };
    for &(key, value) in place.value.entries() {
        match (value, node.property(key), &node.values) {
            (Value::List(_) | Value::Map(_), Some(property), _) => enter(property, place.field(key)),
            (Value::List(_) | Value::Map(_), None, Some(values)) => enter(values, place.key(key)),
            _ => {}
        }
    }
    if let Some(items) = &node.items {
        place.items().for_each(|item| enter(items, item));
    }
}

pub fn lists<'a>(node: &'a Node, root: Place<'a>) {
    descend(node, root, |node, list| {
        if node.list == ListKind::Atomic || list.value.items().len() < 2 {
            return;
        }
        let mut counts = HashMap::<String, usize>::default();
        for item in list.items() {
            let text =
                if let ListKind::Map(keys) = &node.list { identity(keys, item.value) } else { item.value.to_string() };
            let count = counts.entry(text.clone()).or_default();
            *count += 1;
            if *count == 2 {
                let arena = list.walk.arena;
                item.holding(json::parse(arena, arena.alloc_str(&text).as_bytes()).unwrap_or_default()).duplicate();
            }
        }
    });
}

pub fn embedded_resources<'a>(node: &'a Node, root: Place<'a>) {
    descend(node, root, |node, place| {
        if node.is_resource && place.value.as_map().is_some() {
            embedded_resource(place);
        }
    });
}

fn embedded_resource(resource: Place<'_>) {
    let (api_version, kind) = (resource.field("apiVersion"), resource.field("kind"));
    for field in [api_version, kind] {
        match field.value {
            Value::Null => field.required(""),
            Value::String("") => field.invalid("must not be empty"),
            Value::String(_) => {}
            _ => field.invalid("must be a string"),
        }
    }
    if api_version.text().matches('/').count() > 1 {
        api_version.invalid(&format!("unexpected GroupVersion string: {}", api_version.text()));
    }
    let complaints = dns_1035_label(&kind.text().to_lowercase());
    if !kind.text().is_empty() && !complaints.is_empty() {
        kind.invalid(&format!("may have mixed case, but should otherwise match: {}", complaints.join(",")));
    }
    if let Some(own) = resource.get("metadata") {
        // It needs no name.
        let name = own.value.at(&["name"]).as_str().unwrap_or("unnamed");
        metadata::check_form(own.holding(own.value.with(own.walk.arena, &["name"], name.into())), Name::PathSegment);
    }
}
