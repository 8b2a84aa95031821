//! Finds what OpenAPI does not say: which zero values survive, and which absent fields appear.
//!
//! Each struct is sent twice inside some kind: empty, and with every field at zero. The audit log shows
//! what was decoded, before validation refuses it. A webhook would too, but not for every kind.

use std::collections::{BTreeMap, VecDeque};
use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use super::api::{Api, element_type, entries, reference, text};
use crate::control_plane::{Client, eventually};

/// A struct as the API server decoded it.
pub struct Finding {
    pub from_empty: Value,
    pub from_zeros: Value,
}

/// Where a type sits in a kind that can be sent.
#[derive(Clone)]
struct Route<'a> {
    endpoint: &'a (&'static str, String),
    steps: Vec<&'a str>,
}

pub fn audit_policy() -> Value {
    json!({"apiVersion": "audit.k8s.io/v1", "kind": "Policy", "omitStages": ["RequestReceived"],
        "rules": [{"level": "Request", "users": ["admin"], "verbs": ["create", "update"]}]})
}

/// Findings by type name. A type is missing if no request can carry it.
pub fn run(admin: &Client, api: &Api, audit_log: &Path) -> BTreeMap<String, Finding> {
    let routes = routes(api);
    for (name, route) in &routes {
        let zeros = entries(&api.types[*name]["properties"]).filter_map(|(field, schema)| Some((field, zero(schema)?)));
        for (variant, fields) in [("empty", json!({})), ("zeros", zeros.collect())] {
            let body = route.steps.iter().rev().fold(fields, |inner, step| match *step {
                "0" => json!([inner]),
                key => json!({key: inner}),
            });
            let (method, path) = route.endpoint;
            // Nearly all are refused, and some make a handler panic. Either way they are logged.
            let client = admin.with_header("Audit-ID", &format!("{variant}:{name}"));
            let _ = client.send(method, path, body.to_string().as_bytes());
        }
    }
    let decoded = eventually("every probe is logged", || {
        let log = fs::read_to_string(audit_log).unwrap_or_default();
        let events = log.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
        let decoded: BTreeMap<_, _> = events.map(|event| (text(&event["auditID"]).to_owned(), event)).collect();
        if decoded.len() >= 2 * routes.len() { Ok(decoded) } else { Err(decoded.len()) }
    });
    let findings = routes.iter().filter_map(|(name, route)| {
        let pointer: String = route.steps.iter().flat_map(|step| ["/", step]).collect();
        let seen = |variant: &str| decoded.get(&format!("{variant}:{name}"))?.get("requestObject")?.pointer(&pointer);
        Some((name.to_string(), Finding { from_empty: seen("empty")?.clone(), from_zeros: seen("zeros")?.clone() }))
    });
    findings.collect()
}

/// The shortest route to each struct.
fn routes(api: &Api) -> BTreeMap<&str, Route<'_>> {
    let starts = api
        .endpoints
        .iter()
        .map(|(name, endpoint)| (api.kinds[name].root_type.as_str(), Route { endpoint, steps: Vec::new() }));
    let (mut queue, mut routes): (VecDeque<_>, BTreeMap<_, _>) = (starts.collect(), BTreeMap::new());
    while let Some((name, route)) = queue.pop_front() {
        let properties = &api.types[name]["properties"];
        if properties.is_null() || routes.contains_key(name) {
            continue;
        }
        for (field, property) in entries(properties) {
            if let (Some(inner), step) = element_type(property) {
                let steps = route.steps.iter().copied().chain([field.as_str()]).chain(step).collect();
                queue.push_back((inner, Route { steps, ..route }));
            }
        }
        routes.insert(name, route);
    }
    routes
}

/// The zero of a field that could vanish when it is zero. A struct never does.
pub fn zero(property: &Value) -> Option<Value> {
    Some(match text(&property["type"]) {
        "array" => json!([]),
        "boolean" => json!(false),
        "integer" | "number" => json!(0),
        "object" => json!({}),
        "string" => json!(""),
        _ if reference(property)?.ends_with(".Time") => json!("0001-01-01T00:00:00Z"),
        _ => return None,
    })
}
