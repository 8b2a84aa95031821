//! Gives a new Pod its RuntimeClass's overhead, node selector and tolerations.
//!
//! Follows `plugin/pkg/admission/runtimeclass/admission.go` of Kubernetes v1.34.

use super::{MissingClasses, Notes, Plugins};
use crate::apiserver::Stage;
use crate::apiserver::validation::pod::resources::amounts;
use crate::document::value::Value;
use crate::kubernetes::schema::defaults::Fields;

const OTHER_OVERHEAD: &str = "pod rejected: Pod's Overhead doesn't match RuntimeClass's defined Overhead";

pub fn mutate<'a>(plugins: &Plugins<'a>, spec: &mut Fields<'a>, notes: &mut Notes) {
    let Some(name) = spec.get("runtimeClassName").as_str() else { return };
    let Some(class) = plugins.objects().named("RuntimeClass", name) else {
        return match plugins.missing_classes {
            MissingClasses::Refused => {
                let message = format!("pod rejected: RuntimeClass {name:?} not found");
                notes.forbid(Stage::MutatingPlugins, "spec.runtimeClassName", message);
            }
            _ => notes.assume(format!("the RuntimeClass {name:?} exists, and adds nothing to a Pod")),
        };
    };
    let overhead = class.at(&["overhead", "podFixed"]);
    if !spec.has("overhead") {
        spec.set_or_omit("overhead", overhead);
    } else if class.get("overhead").is_some() && amounts(spec.get("overhead")) != amounts(overhead) {
        notes.forbid(Stage::MutatingPlugins, "spec.overhead", OTHER_OVERHEAD.into());
    }
    let Some(scheduling) = class.get("scheduling") else { return };
    for &(key, wanted) in scheduling.at(&["nodeSelector"]).entries() {
        if let Some(own) = spec.get("nodeSelector").get(key).filter(|own| *own != wanted) {
            let [wanted, own] = [wanted, own].map(|value| value.as_str().unwrap_or_default());
            let message = format!(
                "conflict: runtimeClass.scheduling.nodeSelector[{key}] = {wanted}; pod.spec.nodeSelector[{key}] = {own}"
            );
            notes.forbid(Stage::MutatingPlugins, &format!("spec.nodeSelector[{key}]"), message);
        }
    }
    spec.fill_entries("nodeSelector", scheduling.at(&["nodeSelector"]));
    let all = [spec.get("tolerations").items(), scheduling.at(&["tolerations"]).items()].concat();
    let mut kept: Vec<Value<'a>> = Vec::new();
    for (index, &own) in all.iter().enumerate() {
        let later = all.iter().skip(index).filter(|&&other| other != own);
        if !kept.iter().chain(later).any(|&other| includes(other, own)) {
            kept.push(own);
        }
    }
    spec.set_or_omit("tolerations", Value::list(spec.arena, kept));
}

pub fn validate(plugins: &Plugins<'_>, spec: Value<'_>, notes: &mut Notes) {
    let name = spec.text_at(&["runtimeClassName"]);
    let class = plugins.objects().named("RuntimeClass", name);
    let is_known = name.is_empty() || class.is_some();
    if is_known && spec.get("overhead").is_some() && class.and_then(|class| class.get("overhead")).is_none() {
        let message = "pod rejected: Pod Overhead set without corresponding RuntimeClass defined Overhead";
        notes.forbid(Stage::ValidatingPlugins, "spec.overhead", message.into());
    }
}

/// Whether the toleration `wide` makes `narrow` redundant.
fn includes(wide: Value<'_>, narrow: Value<'_>) -> bool {
    let agree = |key| wide.text_at(&[key]) == narrow.text_at(&[key]);
    let seconds = |toleration: Value<'_>| toleration.at(&["tolerationSeconds"]).as_int().unwrap_or(i64::MAX);
    let (effect, takes_any_value) = (wide.text_at(&["effect"]), wide.text_at(&["operator"]) == "Exists");
    let taints = if takes_any_value {
        agree("key") || wide.text_at(&["key"]).is_empty()
    } else {
        agree("key") && agree("value") && narrow.text_at(&["operator"]) == "Equal"
    };
    let effects = effect.is_empty() || agree("effect") && (effect != "NoExecute" || seconds(narrow) <= seconds(wide));
    wide == narrow || taints && effects
}
