//! The checks that the `restricted` level adds.
//!
//! Follows the `check_….go` files in `staging/src/k8s.io/pod-security-admission/policy` of Kubernetes v1.34.

use std::collections::BTreeSet;

use super::baseline;
use super::pod::{Pod, Violation, fails_by, fails_if, quoted, uses};
use crate::document::value::Value;

const VOLUME_TYPES: [&str; 9] = [
    "configMap",
    "csi",
    "downwardAPI",
    "emptyDir",
    "ephemeral",
    "image",
    "persistentVolumeClaim",
    "projected",
    "secret",
];

type Check = fn(&Pod<'_>) -> Option<Violation>;

/// In the order of the API server's message: each with the minor version that brought it, and whether it is for Linux.
const CHECKS: [(Check, u64, bool); 7] = [
    (escalation, 8, true),
    (capabilities, 22, true),
    (baseline::proc_mount, 35, false),
    (volume_types, 0, false),
    (|pod| non_root(pod).filter(|_| !pod.is_in_user_namespace()), 0, false),
    (|pod| root_user(pod).filter(|_| !pod.is_in_user_namespace()), 23, false),
    (seccomp, 19, true),
];

pub fn violations(pod: &Pod<'_>) -> Vec<Violation> {
    let is_windows = pod.version >= 25 && pod.spec.text_at(&["os", "name"]) == "windows";
    let due = CHECKS.iter().filter(|&&(_, since, is_for_linux)| pod.version >= since && !(is_for_linux && is_windows));
    due.filter_map(|(check, ..)| check(pod)).collect()
}

fn escalation(pod: &Pod<'_>) -> Option<Violation> {
    pod.containers(&["securityContext", "allowPrivilegeEscalation"], &|flag| fails_if(flag != Value::Bool(false)))
        .violation("allowPrivilegeEscalation != false", "must set securityContext.allowPrivilegeEscalation=false")
}

fn capabilities(pod: &Pod<'_>) -> Option<Violation> {
    const REASON: &str = "unrestricted capabilities";
    let kept = pod
        .containers(&["securityContext", "capabilities", "drop"], &|all| fails_if(all.strings().all(|it| it != "ALL")))
        .violation(REASON, "must set securityContext.capabilities.drop=[\"ALL\"]");
    let test = |added: Value<'_>| fails_by(added.strings().filter(|name| *name != "NET_BIND_SERVICE"));
    let added = pod
        .containers(&["securityContext", "capabilities", "add"], &test)
        .violation(REASON, "must not include {} in securityContext.capabilities.add");
    kept.into_iter().chain(added).reduce(|kept, added| Violation { detail: kept.detail + "; " + &added.detail, ..kept })
}

fn volume_types(pod: &Pod<'_>) -> Option<Violation> {
    let is_forbidden = |volume: Value<'_>| {
        VOLUME_TYPES.iter().all(|&name| volume.get(name).is_none() || name == "image" && pod.release < 33)
    };
    pod.volumes("restricted volume types", is_forbidden, |names, volumes| {
        let fields = volumes.iter().flat_map(|volume| volume.entries()).map(|(field, _)| *field);
        let types: BTreeSet<_> = fields.filter(|field| *field != "name").collect();
        format!("{names} {} {}", uses(volumes.len(), "restricted volume type", types.len()), quoted(types.iter()))
    })
}

/// A setting that either the Pod or each of its containers must have.
fn unset(pod: &Pod<'_>, path: &[&str], reason: &str, demand: &str) -> Option<Violation> {
    let found = pod.containers(path, &|own| fails_if(own.is_null() && pod.spec.at(path).is_null()));
    found.violation(reason, demand).map(|it| Violation { detail: format!("pod or {}", it.detail), ..it })
}

fn non_root(pod: &Pod<'_>) -> Option<Violation> {
    let (path, reason) = (&["securityContext", "runAsNonRoot"], "runAsNonRoot != true");
    pod.pod_and_containers(path, &|flag| fails_if(flag == Value::Bool(false)))
        .violation(reason, "must not set securityContext.runAsNonRoot=false")
        .or_else(|| unset(pod, path, reason, "must set securityContext.runAsNonRoot=true"))
}

fn root_user(pod: &Pod<'_>) -> Option<Violation> {
    pod.pod_and_containers(&["securityContext", "runAsUser"], &|user| fails_if(user == Value::Int(0)))
        .violation("runAsUser=0", "must not set runAsUser=0")
}

fn seccomp(pod: &Pod<'_>) -> Option<Violation> {
    let demand = "must set securityContext.seccompProfile.type to \"RuntimeDefault\" or \"Localhost\"";
    baseline::seccomp(pod).or_else(|| unset(pod, &["securityContext", "seccompProfile"], "seccompProfile", demand))
}
