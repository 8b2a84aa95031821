//! Trims OpenAPI schemas to what celadon reads, and gives each property its `presence`.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::api::{Api, entries, items, reference};
use super::probe::{Finding, zero};

const KEYWORDS: [&str; 8] = [
    "default",
    "enum",
    "format",
    "required",
    "type",
    "x-kubernetes-list-map-keys",
    "x-kubernetes-list-type",
    "x-kubernetes-map-type",
];

pub fn types(api: &Api, findings: &BTreeMap<String, Finding>) -> BTreeMap<String, Value> {
    let rows = api.types.iter().map(|(name, schema)| {
        let mut kept = trim(schema);
        for (field, property) in entries(&schema["properties"]) {
            let mut trimmed = trim(property);
            let is_required = items(&schema["required"]).any(|required| required == field);
            let presence = match findings.get(name) {
                Some(finding) => observed(finding, field, property, is_required),
                None => guessed(name, property, is_required),
            };
            if let Some(presence) = presence {
                trimmed["presence"] = presence.into();
            }
            kept["properties"][field] = trimmed;
        }
        (name.clone(), kept)
    });
    rows.collect()
}

fn trim(schema: &Value) -> Value {
    // A struct's `default: {}` says no more than its presence does.
    let is_kept = |(keyword, value): &(&String, &Value)| KEYWORDS.contains(&keyword.as_str()) && !value.is_object();
    let mut kept: Value = entries(schema).filter(is_kept).map(|(keyword, value)| (keyword, value.clone())).collect();
    if let Some(name) = reference(schema) {
        kept["$ref"] = name.into();
    }
    for keyword in ["items", "additionalProperties"] {
        if let Some(inner) = schema.get(keyword) {
            kept[keyword] = trim(inner);
        }
    }
    kept
}

/// `None` is a pointer, which stays as it is.
fn observed(finding: &Finding, field: &str, property: &Value, is_required: bool) -> Option<&'static str> {
    let zero = zero(property);
    // A default of zero, such as a Job's `suspend`, also makes a pointer appear. OpenAPI marks none of those.
    let is_value = is_required || property.get("default").is_some();
    match (finding.from_empty.get(field), finding.from_zeros.get(field)) {
        _ if property["default"].is_object() => Some("always"),
        (Some(Value::Null), _) => Some("nullable"),
        (Some(seen), _) if seen == "0" || (is_value && (seen == 0 || Some(seen) == zero.as_ref())) => Some("always"),
        (_, Some(seen)) if seen.is_null() || Some(seen) == zero.as_ref() => None,
        _ => zero.map(|_| "omit-zero"),
    }
}

/// The API's conventions, for the few types that no request can carry.
fn guessed(owner: &str, property: &Value, is_required: bool) -> Option<&'static str> {
    match zero(property) {
        _ if property.get("default").is_some() => Some("always"),
        Some(zero) if zero == json!([]) && is_required => Some("nullable"),
        // Query parameters are never pointers.
        Some(zero) if !(zero.is_number() || zero.is_boolean()) || owner.ends_with("Options") => Some("omit-zero"),
        _ => None,
    }
}
