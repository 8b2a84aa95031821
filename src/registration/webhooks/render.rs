//! A plan as API objects. Every default is spelt out, so that what is stored equals what was sent.

use std::collections::{BTreeMap, BTreeSet};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::{Value, json};

use super::condition::{Clause, all};
use super::pattern::Pattern;
use super::{Conversion, ENFORCED, FIRST_PASS, NAME_LABEL, Plan, Webhook};
use crate::document::value::selector::{Operator, Requirement};
use crate::engine::admission::{Bindings, Passes, Versions};
use crate::engine::policy::{Operation, Phase};

/// The longest that a celadon which hangs holds up a request for shadow bindings, or for warnings of workloads.
const OPTIONAL_TIMEOUT_SECONDS: u8 = 2;

/// Where and how the API server calls celadon.
#[derive(Clone, Debug)]
pub struct WebhookEndpoint {
    pub address: Address,
    pub spared_namespaces: Vec<String>,
    pub timeout_seconds: u8,
}

#[derive(Clone, Debug)]
pub enum Address {
    Service {
        namespace: String,
        name: String,
        port: u16,
    },
    /// With no path of its own beyond a prefix, and no slash at its end.
    Url {
        base: String,
        host: String,
    },
}

impl Address {
    /// The name that the API server looks for in the certificate.
    pub fn host(&self) -> String {
        match self {
            Self::Service { namespace, name, .. } => format!("{name}.{namespace}.svc"),
            Self::Url { host, .. } => host.clone(),
        }
    }

    fn client_config(&self, path: &str, authorities: Option<&str>) -> Value {
        let mut config = match self {
            Self::Service { namespace, name, port } => {
                json!({"service": {"namespace": namespace, "name": name, "port": port, "path": path}})
            }
            Self::Url { base, .. } => json!({"url": format!("{base}{path}")}),
        };
        if let Some(pem) = authorities {
            config["caBundle"] = BASE64_STANDARD.encode(pem).into();
        }
        config
    }
}

impl Plan {
    /// The `webhooks` of one phase's configuration. `authorities` is PEM.
    pub fn webhooks(&self, phase: Phase, endpoint: &WebhookEndpoint, authorities: Option<&str>) -> Vec<Value> {
        let mut counts = BTreeMap::<String, usize>::new();
        let in_phase = self.webhooks.iter().filter(|webhook| webhook.route.phase == phase);
        let webhook = |planned @ Webhook { route, filter, .. }: &Webhook| {
            let path = route.path();
            // The name is part of audit annotations' keys and of the API server's metrics, so it leaves out the pass.
            let stem = path.replace(FIRST_PASS, "").replace(ENFORCED, "").trim_start_matches('/').replace('/', "-");
            let name = match *counts.entry(stem.clone()).and_modify(|count| *count += 1).or_insert(1) {
                1 => format!("{stem}.celadon.dev"),
                count => format!("{stem}-{count}.celadon.dev"),
            };
            let spared = endpoint.spared_namespaces.clone();
            let spared = Requirement { key: NAME_LABEL.into(), operator: Operator::NotIn, values: spared };
            let selection = route.selection;
            let is_optional = matches!(selection.bindings, Bindings::Shadow | Bindings::Neither);
            let timeout = endpoint.timeout_seconds.min(if is_optional { OPTIONAL_TIMEOUT_SECONDS } else { u8::MAX });
            let mut webhook = json!({
                "name": name,
                "admissionReviewVersions": ["v1"],
                "clientConfig": endpoint.address.client_config(&path, authorities),
                "rules": rules(&filter.patterns),
                "matchPolicy": if selection.versions == Versions::Requested { "Exact" } else { "Equivalent" },
                "namespaceSelector": selector([&spared].into_iter().chain(&filter.namespace_selector)),
                "objectSelector": selector(filter.object_selector.iter()),
                "failurePolicy": if filter.fails_closed { "Fail" } else { "Ignore" },
                "sideEffects": "None",
                "timeoutSeconds": timeout,
            });
            if phase == Phase::Mutating {
                webhook["reinvocationPolicy"] =
                    if selection.passes == Passes::IfNeeded { "IfNeeded" } else { "Never" }.into();
            }
            let conditions = conditions(planned);
            if !conditions.is_empty() {
                webhook["matchConditions"] = conditions.into();
            }
            webhook
        };
        in_phase.map(webhook).collect()
    }
}

fn conditions(Webhook { filter, converts_to, .. }: &Webhook) -> Vec<Value> {
    let own_name = if filter.fails_closed { "fails-closed" } else { "fails-open" };
    let conditions = [
        ("not-spared", (!filter.exclusions.is_empty()).then(|| all(filter.exclusions.iter().map(Clause::to_cel)))),
        ("needs-conversion", converts_to.as_ref().map(Conversion::is_needed)),
        (own_name, (!filter.conditions.is_empty()).then(|| all(filter.conditions.iter().cloned()))),
    ];
    conditions
        .into_iter()
        .filter_map(|(name, expression)| Some(json!({"name": name, "expression": expression?})))
        .collect()
}

/// Joins patterns into as few rules as read well: operations first, then resources.
fn rules(patterns: &BTreeSet<Pattern>) -> Vec<Value> {
    let mut operations = BTreeMap::<_, Vec<_>>::new();
    for pattern in patterns {
        let key = (&pattern.group, &pattern.version, pattern.scope, pattern.path());
        operations.entry(key).or_default().push(pattern.operation.map_or("*", Operation::name));
    }
    let mut resources = BTreeMap::<_, Vec<_>>::new();
    for ((group, version, scope, path), operations) in operations {
        // The API server refuses a wildcard in one list with a resource that it covers.
        let alone = path.contains('*').then(|| path.clone());
        resources.entry((group, version, scope, operations, alone)).or_default().push(path);
    }
    let rules = resources.into_iter().map(|((group, version, scope, operations, _), resources)| {
        json!({
            "apiGroups": [group],
            "apiVersions": [version],
            "operations": operations,
            "resources": resources,
            "scope": scope.name(),
        })
    });
    rules.collect()
}

fn selector<'a>(requirements: impl Iterator<Item = &'a Requirement>) -> Value {
    let expression = |Requirement { key, operator, values }: &Requirement| {
        let name = Operator::NAMES.iter().find(|entry| entry.1 == *operator).map(|entry| entry.0);
        let mut expression = json!({"key": key, "operator": name});
        if !values.is_empty() {
            expression["values"] = values.as_slice().into();
        }
        expression
    };
    let expressions: Vec<_> = requirements.map(expression).collect();
    if expressions.is_empty() { json!({}) } else { json!({"matchExpressions": expressions}) }
}
