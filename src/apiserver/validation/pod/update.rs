//! The few parts of a running Pod that may change, and how. The table of immutable fields has the rest.

use foldhash::{HashMap, HashSet};

use super::super::Place;
use super::super::immutable::is_unchanged;
use super::annotations::{APP_ARMOR, MIRROR};
use crate::document::value::Value;

pub fn check(pod: Place<'_>) {
    let (spec, old) = (pod.field("spec"), pod.walk.old.at(&["spec"]));
    annotations(pod.at(&["metadata", "annotations"]), pod.walk.old.at(&["metadata", "annotations"]));
    for list in ["containers", "initContainers"].map(|name| (spec.field(name), old.at(&[name]))) {
        if list.0.value.items().len() != list.1.items().len() {
            return list.0.forbidden("pod updates may not add or remove containers");
        }
    }
    let deadline = spec.field("activeDeadlineSeconds");
    match (deadline.value.as_int(), old.at(&["activeDeadlineSeconds"]).as_int()) {
        (Some(new), Some(old)) if new > old => deadline.invalid("must be less than or equal to previous value"),
        (None, Some(_)) => deadline.invalid("must not update from a positive integer to nil value"),
        _ => {}
    }
    let identity = |toleration: &Value<'_>| toleration.without(pod.walk.arena, &["tolerationSeconds"]).to_string();
    let kept: HashSet<_> = spec.value.at(&["tolerations"]).items().iter().map(identity).collect();
    if !old.at(&["tolerations"]).items().iter().all(|toleration| kept.contains(&identity(toleration))) {
        spec.field("tolerations").forbidden("existing toleration can not be modified except its tolerationSeconds");
    }
    let gates = spec.holding(old).texts_in("schedulingGates", "name");
    for name in spec.each("schedulingGates").map(|gate| gate.field("name")).filter(|name| !gates.contains(name.text()))
    {
        name.forbidden(&format!("only deletion is allowed, but found new scheduling gate '{}'", name.text()));
    }
    if !gates.is_empty() {
        only_narrows(spec, old);
    }
}

fn annotations(annotations: Place<'_>, old: Value<'_>) {
    let noun = |key: &str| match key {
        MIRROR => Some("mirror pod annotation"),
        _ => key.starts_with(APP_ARMOR).then_some("AppArmor annotations"),
    };
    let both = annotations.value.as_map().unwrap_or_default().zip(old.as_map().unwrap_or_default());
    for (key, _, before) in both.filter(|(_, now, before)| now != before) {
        if let Some(noun) = noun(key) {
            let verb = if before.is_some() { "remove or update" } else { "add" };
            annotations.key(key).forbidden(&format!("may not {verb} {noun}"));
        }
    }
}

/// While a gate holds it back, a Pod may be given more constraints on its node.
fn only_narrows(spec: Place<'_>, old: Value<'_>) {
    const TERMS: &[&str] =
        &["affinity", "nodeAffinity", "requiredDuringSchedulingIgnoredDuringExecution", "nodeSelectorTerms"];
    let selector = spec.field("nodeSelector");
    if !super::super::selector::includes(selector.value, old.at(&["nodeSelector"])) {
        selector.invalid("only additions to spec.nodeSelector are allowed (no mutations or deletions)");
    }
    let (terms, before) = (spec.at(TERMS), old.at(TERMS).items());
    if !before.is_empty() && terms.value.items().len() != before.len() {
        return terms.invalid("no additions/deletions to non-empty NodeSelectorTerms list are allowed");
    }
    for (term, before) in terms.items().zip(before) {
        let extends = |list| term.value.at(&[list]).items().starts_with(before.at(&[list]).items());
        let was_empty = before.entries().is_empty();
        if !extends("matchExpressions") || !extends("matchFields") || was_empty && term.value != *before {
            term.invalid("only additions are allowed (no mutations or deletions)");
        }
    }
}

/// A write to the `ephemeralcontainers` subresource can only add.
pub fn ephemeral_containers(pod: Place<'_>) {
    let spec = pod.field("spec");
    super::check_spec(spec);
    let list = spec.field("ephemeralContainers");
    let now: HashMap<_, _> = list.items().map(|container| (container.text_of("name"), container)).collect();
    for &old in pod.walk.old.at(&["spec", "ephemeralContainers"]).items() {
        let name = old.text_at(&["name"]);
        let verb = match now.get(name) {
            Some(container) if is_unchanged(container.schema, container.value, old, &[]) => continue,
            Some(_) => "changed",
            None => "removed",
        };
        list.forbidden(&format!("existing ephemeral containers {name:?} may not be {verb}"));
    }
}

/// A write to the `resize` subresource.
pub fn resize(pod: Place<'_>) {
    super::check_spec(pod.field("spec"));
}
