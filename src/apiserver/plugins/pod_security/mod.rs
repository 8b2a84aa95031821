//! Pod Security: holds Pods to the level that their namespace's labels name. A default cluster exempts nobody.
//!
//! Follows `staging/src/k8s.io/pod-security-admission/admission/admission.go` of Kubernetes v1.34.

mod baseline;
mod pod;
mod restricted;

use super::{Notes, PODS, Plugins};
use crate::apiserver::validation::{ErrorKind, FieldError};
use crate::apiserver::{Cause, Stage};
use crate::document::value::Value;
use crate::engine::cluster_state::ClusterState;
use pod::{Pod, Violation};

const PREFIX: &str = "pod-security.kubernetes.io/";
const LEVELS: [&str; 3] = ["privileged", "baseline", "restricted"];
const RESTRICTED: usize = 2;

/// A level, at the version of Kubernetes that it is pinned to.
#[derive(Clone, Copy)]
struct Standard {
    /// A position in [`LEVELS`].
    level: usize,
    /// The minor version; absent for `latest`.
    pinned: Option<u64>,
}

pub fn validate<'a>(plugins: &Plugins<'a>, object: Value<'a>, notes: &mut Notes) {
    let (old, subresource) = (plugins.write.old, plugins.write.subresource);
    if plugins.resource == ("", "namespaces") {
        return validate_labels(object, old, notes);
    }
    let kind = plugins.cluster.catalog().kind(object.text_at(&["apiVersion"]), object.text_at(&["kind"]));
    let Some(path) = kind.filter(|kind| !kind.is_custom()).and_then(|kind| kind.pod_template_path()) else { return };
    let is_pod = plugins.resource == PODS;
    let is_judged = if is_pod { old.is_null() || images(object) != images(old) } else { subresource.is_empty() };
    if !is_judged || subresource == "status" {
        return;
    }
    let namespace = plugins.cluster.namespace(plugins.arena, plugins.write.namespace).ok().flatten();
    let labels = namespace.unwrap_or_default().at(&["metadata", "labels"]);
    let (enforced, warned) = standards(labels);
    let release = plugins.cluster.catalog().emulation().release().0.into();
    // A workload is never refused: its Pods will be.
    if is_pod && let Some((field, violations)) = enforced.violations(object, release) {
        notes.forbid(Stage::ValidatingPlugins, &field, format!("violates {violations}"));
    } else if let Some((_, violations)) = warned.violations(object.at(path), release) {
        notes.warnings.push(format!("would violate {violations}"));
    }
}

/// An update of a Pod is judged only if it changes these.
fn images(pod: Value<'_>) -> Vec<&str> {
    let containers = pod::CONTAINER_LISTS.into_iter().flat_map(|list| pod.at(&["spec", list]).items());
    containers.map(|container| container.text_at(&["image"])).collect()
}

/// What is enforced, and what is warned of. Without a label of its own, the second follows the first.
fn standards(labels: Value<'_>) -> (Standard, Standard) {
    let label =
        |name: &str| labels.entries().iter().find(|(key, _)| key.strip_prefix(PREFIX) == Some(name))?.1.as_str();
    let pinned = |name| label(name).map(|text| version(text).flatten());
    // A level that cannot be read fails closed, but is not warned of.
    let enforce = label("enforce").map(level);
    let enforced = Standard {
        level: enforce.map_or(0, |level| level.unwrap_or(RESTRICTED)),
        pinned: pinned("enforce-version").flatten(),
    };
    let warned = match label("warn") {
        Some(text) => Standard { level: level(text).unwrap_or_default(), pinned: pinned("warn-version").flatten() },
        None => Standard {
            level: enforce.flatten().unwrap_or_default(),
            pinned: pinned("warn-version").unwrap_or(enforced.pinned),
        },
    };
    (enforced, warned)
}

fn level(text: &str) -> Option<usize> {
    LEVELS.iter().position(|name| *name == text)
}

fn version(text: &str) -> Option<Option<u64>> {
    let minor = text.strip_prefix("v1.").and_then(|minor| minor.parse().ok());
    if text == "latest" { Some(None) } else { minor.filter(|minor| text == format!("v1.{minor}")).map(Some) }
}

impl Standard {
    /// The first field at fault, and the standard's name with all that violates it.
    fn violations(self, pod: Value<'_>, release: u64) -> Option<(String, String)> {
        if self.level == 0 {
            return None;
        }
        let (pod, is_restricted) = (Pod::new(pod, self.pinned, release), self.level == RESTRICTED);
        let mut found = baseline::violations(&pod, is_restricted);
        if is_restricted {
            found.extend(restricted::violations(&pod));
        }
        let texts: Vec<_> =
            found.iter().map(|Violation { reason, detail, .. }| format!("{reason} ({detail})")).collect();
        let version = self.pinned.map_or("latest".to_owned(), |minor| format!("v1.{minor}"));
        let all = format!("PodSecurity \"{}:{version}\": {}", LEVELS[self.level], texts.join(", "));
        Some((found.into_iter().next()?.field, all))
    }
}

fn validate_labels(namespace: Value<'_>, old: Value<'_>, notes: &mut Notes) {
    let errors = |namespace: Value<'_>| -> Vec<_> {
        let errors = namespace.at(&["metadata", "labels"]).entries().iter().filter_map(|&(key, value)| {
            let detail = match (key.strip_prefix(PREFIX)?, value.as_str()?) {
                ("enforce" | "audit" | "warn", text) if level(text).is_none() => {
                    "must be one of privileged, baseline, restricted"
                }
                ("enforce-version" | "audit-version" | "warn-version", text) if version(text).is_none() => {
                    "must be \"latest\" or \"v1.x\""
                }
                _ => return None,
            };
            Some(FieldError::new(format!("metadata.labels[{key}]"), ErrorKind::Invalid, value, detail))
        });
        errors.collect()
    };
    let found = errors(namespace);
    if found != errors(old) {
        notes.causes.extend(found.into_iter().map(|error| Cause::invalid(Stage::ValidatingPlugins, error)));
    }
}
