//! The annotations that mean something on a Pod. Most are old spellings of what are now fields.

use super::super::Place;
use super::super::forms::{descending_path, is_digits};
use super::containers;
use crate::document::value::Value;

pub const APP_ARMOR: &str = "container.apparmor.security.beta.kubernetes.io/";
pub const POD_SECCOMP: &str = "seccomp.security.alpha.kubernetes.io/pod";
pub const CONTAINER_SECCOMP: &str = "container.seccomp.security.alpha.kubernetes.io/";
pub const MIRROR: &str = "kubernetes.io/config.mirror";
const DELETION_COST: &str = "controller.kubernetes.io/pod-deletion-cost";

pub fn check(annotations: Place<'_>, spec: Place<'_>) {
    let mut names = None;
    for (key, value) in annotations.entries() {
        let text = value.text();
        if key == MIRROR && !spec.has("nodeName") {
            value.invalid("must set spec.nodeName if mirror pod annotation is set");
        } else if key == DELETION_COST && !is_deletion_cost(text) {
            value.invalid("must be a 32bit integer");
        } else if key == POD_SECCOMP || key.starts_with(CONTAINER_SECCOMP) {
            let value = annotations.field(key);
            match profile(text) {
                Some(("Localhost", file)) => value.holding(file).must_be(descending_path),
                Some(_) => {}
                None => value.invalid("must be a valid seccomp profile"),
            }
        } else if let Some(name) = key.strip_prefix(APP_ARMOR) {
            let all = || containers(spec).map(|container| container.value.text_at(&["name"])).collect();
            let names: &mut foldhash::HashSet<_> = names.get_or_insert_with(all);
            if !names.contains(name) {
                value.holding(name).invalid("container not found");
            }
            if !text.is_empty() && (profile(text).is_none() || text == "docker/default") {
                value.invalid(&format!("invalid AppArmor profile name: {}", value.value));
            }
        }
    }
}

/// Neither a plus nor a leading zero is allowed.
fn is_deletion_cost(text: &str) -> bool {
    text.parse::<i32>().is_ok() && (text == "0" || text.starts_with('-') || is_digits(text) && !text.starts_with('0'))
}

/// The `type` and the `localhostProfile` that an annotation stands for.
pub fn profile(annotation: &str) -> Option<(&'static str, &str)> {
    match annotation {
        "runtime/default" | "docker/default" => Some(("RuntimeDefault", "")),
        "unconfined" => Some(("Unconfined", "")),
        _ => Some(("Localhost", annotation.strip_prefix("localhost/")?)),
    }
}

/// Where both name a profile, the annotation and the field must agree.
pub fn match_fields(annotations: Value<'_>, spec: Place<'_>) {
    if annotations.entries().is_empty() {
        return;
    }
    let agree = |noun: &str, key: &str, field: Place<'_>, inherited: Value<'_>| {
        let set = if field.value.is_null() { inherited } else { field.value };
        let Some(annotation) = annotations.get(key).and_then(Value::as_str).filter(|_| !set.is_null()) else { return };
        match profile(annotation).filter(|(kind, _)| *kind == set.text_at(&["type"])) {
            None => field.field("type").forbidden(&format!("{noun} type in annotation and field must match")),
            Some((_, name)) if name != set.text_at(&["localhostProfile"]) => {
                field
                    .field("localhostProfile")
                    .forbidden(&format!("{noun} profile in annotation and field must match"));
            }
            Some(_) => {}
        }
    };
    agree("seccomp", POD_SECCOMP, spec.at(&["securityContext", "seccompProfile"]), Value::Null);
    for container in containers(spec) {
        let (name, context) = (container.text_of("name"), container.field("securityContext"));
        agree("seccomp", &format!("{CONTAINER_SECCOMP}{name}"), context.field("seccompProfile"), Value::Null);
        if spec.value.text_at(&["os", "name"]) != "windows" {
            let of_pod = spec.value.at(&["securityContext", "appArmorProfile"]);
            agree("apparmor", &format!("{APP_ARMOR}{name}"), context.field("appArmorProfile"), of_pod);
        }
    }
}
