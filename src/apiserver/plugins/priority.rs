//! Gives a new Pod the priority of its class, and refuses one that says otherwise.
//!
//! The plugin runs again after mutation, so a policy that sets only the class makes the Pod disagree with itself.
//!
//! Follows `plugin/pkg/admission/priority/admission.go` of Kubernetes v1.34.

use super::{ClusterDefaults, MissingClasses, Notes, Plugins};
use crate::apiserver::Stage;
use crate::document::value::Value;
use crate::kubernetes::schema::defaults::Fields;

const PREEMPT: &str = "PreemptLowerPriority";

pub fn mutate<'a>(plugins: &Plugins<'a>, spec: &mut Fields<'a>, notes: &mut Notes) {
    let (cluster, name) = (plugins.objects(), spec.text("priorityClassName"));
    let describe = |class: Value<'a>| (value(&class), class.at(&["preemptionPolicy"]).as_str().unwrap_or(PREEMPT));
    let found = match name {
        "" => Some(default_class(cluster).map_or((0, PREEMPT), |class| {
            spec.set("priorityClassName", class.at(&["metadata", "name"]));
            describe(class)
        })),
        "system-cluster-critical" => Some((2_000_000_000, PREEMPT)),
        "system-node-critical" => Some((2_000_001_000, PREEMPT)),
        _ => cluster.named("PriorityClass", name).map(describe),
    };
    let (priority, preemption) = found.unwrap_or((0, PREEMPT));
    spec.fill("priority", priority);
    spec.fill("preemptionPolicy", preemption);
    let (own_priority, own_preemption) = (spec.get("priority"), spec.text("preemptionPolicy"));
    let (field, given, computed) = match found {
        None if plugins.missing_classes == MissingClasses::Assumed => {
            return notes.assume(format!("the PriorityClass {name:?} exists, and has the value {own_priority}"));
        }
        None => {
            let message = format!("no PriorityClass with name {name} was found");
            notes.input_error = (plugins.missing_classes == MissingClasses::Error).then(|| message.clone());
            return notes.forbid(Stage::MutatingPlugins, "spec.priorityClassName", message);
        }
        _ if own_priority != Value::Int(priority) => {
            ("spec.priority", format!("integer value of priority ({own_priority})"), priority.to_string())
        }
        _ if own_preemption != preemption => {
            ("spec.preemptionPolicy", format!("string value of PreemptionPolicy ({own_preemption})"), preemption.into())
        }
        _ => return,
    };
    let message = format!(
        "the {given} must not be provided in pod spec; \
         priority admission controller computed {computed} from the given PriorityClass name"
    );
    notes.forbid(Stage::MutatingPlugins, field, message);
}

/// An update that leaves these out keeps them.
pub fn keep<'a>(spec: &mut Fields<'a>, old: Value<'a>) {
    for field in ["priority", "preemptionPolicy"] {
        if !spec.has(field) {
            spec.copy_from(old, &[field]);
        }
    }
}

pub fn validate_class(cluster: ClusterDefaults<'_>, class: Value<'_>, notes: &mut Notes) {
    let name = |class: Value<'_>| class.text_at(&["metadata", "name"]).to_owned();
    if is_default(&class)
        && let Some(other) = default_class(cluster).map(name).filter(|other| *other != name(class))
    {
        let message = format!("PriorityClass {other} is already marked as default. Only one default can exist");
        notes.forbid(Stage::ValidatingPlugins, "globalDefault", message);
    }
}

fn default_class(cluster: ClusterDefaults<'_>) -> Option<Value<'_>> {
    cluster.all("PriorityClass").filter(is_default).min_by_key(value)
}

fn is_default(class: &Value<'_>) -> bool {
    class.at(&["globalDefault"]) == Value::Bool(true)
}

fn value(class: &Value<'_>) -> i64 {
    class.at(&["value"]).as_int().unwrap_or_default()
}
