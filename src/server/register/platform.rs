//! Edits that a managed cluster makes to every webhook, and would make again if they were undone.

use std::collections::BTreeSet;

use kube::ResourceExt;
use kube::api::DynamicObject;
use serde_json::Value;

/// The AKS admissions enforcer keeps webhooks away from the namespaces that have these labels.
const AKS_LABELS: [&str; 2] = ["control-plane", "kubernetes.azure.com/managedby"];
const AKS_MANAGER: &str = "admissionsenforcer";
const AKS_OPT_OUT: &str = "admissions.enforcer/disabled";
const EXPRESSIONS: &str = "/namespaceSelector/matchExpressions";

/// If `live` differs from `wanted` only in what the enforcer adds, the labels that those additions select by.
pub fn enforcer_additions(live: &DynamicObject, found: &[Value], wanted: &[Value]) -> Option<BTreeSet<String>> {
    let has_opted_out =
        [live.annotations(), live.labels()].iter().any(|it| it.get(AKS_OPT_OUT).is_some_and(|it| it == "true"));
    let has_written = live.managed_fields().iter().any(|entry| entry.manager.as_deref() == Some(AKS_MANAGER));
    let mut labels = BTreeSet::new();
    let mut matches = |(found, wanted): (&Value, &Value)| {
        let (mut found, own) = (found.clone(), wanted.pointer(EXPRESSIONS)?.as_array()?);
        let expressions = found.pointer_mut(EXPRESSIONS)?.as_array_mut()?;
        for added in expressions.iter().filter(|it| !own.contains(it)) {
            let excludes = added["operator"] == "NotIn" || added["operator"] == "DoesNotExist";
            let label = added["key"].as_str().filter(|key| excludes && (has_written || AKS_LABELS.contains(key)))?;
            labels.insert(label.to_owned());
        }
        let keeps_own = own.iter().all(|it| expressions.contains(it));
        expressions.clone_from(own);
        Some(keeps_own && found == *wanted)
    };
    let is_alike = found.len() == wanted.len() && found.iter().zip(wanted).all(|pair| matches(pair) == Some(true));
    (is_alike && !has_opted_out).then_some(labels)
}
