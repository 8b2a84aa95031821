//! What policies and bindings share: the head of the document, names and label selectors.

use std::collections::HashSet;
use std::fmt::Display;

use crate::document::value::names;
use crate::document::value::selector::{LabelSelector, Operator, Requirement};
use crate::document::yaml::{Field, Fields, Text};

const MAX_ANNOTATION_BYTES: usize = 256 << 10;

const METADATA: [&str; 15] = [
    "name",
    "generateName",
    "namespace",
    "selfLink",
    "uid",
    "resourceVersion",
    "generation",
    "creationTimestamp",
    "deletionTimestamp",
    "deletionGracePeriodSeconds",
    "labels",
    "annotations",
    "ownerReferences",
    "finalizers",
    "managedFields",
];

pub fn invalid(field: &Field<'_>, value: &str, why: impl Display) {
    field.error(format_args!("Invalid value: {value:?}: {why}"));
}

/// A string in a list or a map, where the API server reads null as empty.
pub fn string<'d>(field: &Field<'d>) -> &'d str {
    field.str().unwrap_or_default()
}

/// An optional string, for which empty means absent.
pub fn non_empty(field: &Field<'_>) -> Option<Text> {
    field.text().filter(|text| !text.is_empty())
}

/// Checks `metadata` and gives the name, or else the prefix that stands in for it.
pub fn name(root: &Fields<'_>) -> Option<Text> {
    let metadata = root.get("metadata").fields(&METADATA);
    for (key, value) in metadata.get("labels").entries() {
        qualified_name(&value, key);
        label_value(&value);
    }
    let mut bytes = 0;
    for (key, value) in metadata.get("annotations").entries() {
        qualified_name(&value, &key.to_lowercase());
        bytes += key.len() + string(&value).len();
    }
    if bytes > MAX_ANNOTATION_BYTES {
        metadata.get("annotations").error(format_args!("Too long: may not be more than {MAX_ANNOTATION_BYTES} bytes"));
    }
    let (field, prefix) = (metadata.get("name"), metadata.get("generateName"));
    if let Some(prefix_text) = non_empty(&prefix).filter(|_| field.node().is_none_or(|node| node.as_str() == Some("")))
    {
        subdomain(&prefix, &format!("{prefix_text}x"));
        return Some(prefix_text);
    }
    field.clone().required().text().inspect(|name| subdomain(&field, name))
}

pub fn subdomain(field: &Field<'_>, name: &str) {
    if !names::is_dns_subdomain(name) {
        let why =
            "must be at most 253 lower case letters, digits, '-' or '.', and start and end with a letter or digit";
        invalid(field, name, why);
    }
}

pub fn qualified_name(field: &Field<'_>, name: &str) {
    if !names::is_qualified_name(name) {
        let why = "must be 1 to 63 letters, digits, '-', '_' or '.' that start and end with a letter or digit, \
                   after an optional DNS subdomain and '/'";
        invalid(field, name, why);
    }
}

/// A name that can be part of a URL's path.
pub fn path_segment(field: &Field<'_>, name: &str) {
    if matches!(name, "." | "..") {
        invalid(field, name, format_args!("may not be '{name}'"));
    }
    for forbidden in ['/', '%'].into_iter().filter(|&forbidden| name.contains(forbidden)) {
        invalid(field, name, format_args!("may not contain '{forbidden}'"));
    }
}

/// Reports a name that `seen` already holds.
pub fn unique(seen: &mut HashSet<String>, field: &Field<'_>, name: &str) {
    if !seen.insert(name.to_owned()) {
        field.error(format_args!("Duplicate value: {name:?}"));
    }
}

fn label_value(field: &Field<'_>) -> String {
    let value = string(field);
    if !names::is_label_value(value) {
        invalid(
            field,
            value,
            "must be at most 63 letters, digits, '-', '_' or '.' that start and end with a letter or digit",
        );
    }
    value.to_owned()
}

pub fn label_selector(field: &Field<'_>) -> LabelSelector {
    let selector = field.fields(&["matchLabels", "matchExpressions"]);
    let labels = selector.get("matchLabels").entries().into_iter().map(|(key, value)| {
        qualified_name(&value, key);
        Requirement { key: key.to_owned(), operator: Operator::In, values: vec![label_value(&value)] }
    });
    let expressions = selector.get("matchExpressions").items();
    LabelSelector { requirements: labels.chain(expressions.iter().filter_map(requirement)).collect() }
}

fn requirement(field: &Field<'_>) -> Option<Requirement> {
    let fields = field.fields(&["key", "operator", "values"]);
    let key = fields.get("key").required().str().inspect(|key| qualified_name(&fields.get("key"), key));
    let values: Vec<_> = fields.get("values").items().iter().map(label_value).collect();
    let operator = fields.get("operator").required_choice(&Operator::NAMES)?;
    match (operator.takes_values(), values.is_empty()) {
        (true, true) => {
            fields.get("values").error("Required value: must be specified when `operator` is 'In' or 'NotIn'")
        }
        (false, false) => {
            fields.get("values").error("Forbidden: may not be specified when `operator` is 'Exists' or 'DoesNotExist'");
        }
        _ => {}
    }
    Some(Requirement { key: key?.to_owned(), operator, values })
}
