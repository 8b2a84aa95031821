//! The checks of the `baseline` level.
//!
//! Follows the `check_….go` files in `staging/src/k8s.io/pod-security-admission/policy` of Kubernetes v1.34.

use super::pod::{CONTAINER_LISTS, Pod, Violation, fails_by, fails_if, listed, plural, quoted, unconfined, uses};
use crate::apiserver::validation::pod::annotations::{APP_ARMOR, CONTAINER_SECCOMP, POD_SECCOMP, profile};
use crate::document::value::Value;

const CAPABILITIES: [&str; 13] = [
    "AUDIT_WRITE",
    "CHOWN",
    "DAC_OVERRIDE",
    "FOWNER",
    "FSETID",
    "KILL",
    "MKNOD",
    "NET_BIND_SERVICE",
    "SETFCAP",
    "SETGID",
    "SETPCAP",
    "SETUID",
    "SYS_CHROOT",
];

/// Each with the minor version from which it is allowed.
const SYSCTLS: [(&str, u64); 14] = [
    ("kernel.shm_rmid_forced", 0),
    ("net.ipv4.ip_local_port_range", 0),
    ("net.ipv4.ip_unprivileged_port_start", 0),
    ("net.ipv4.ping_group_range", 0),
    ("net.ipv4.tcp_syncookies", 0),
    ("net.ipv4.ip_local_reserved_ports", 27),
    ("net.ipv4.tcp_fin_timeout", 29),
    ("net.ipv4.tcp_keepalive_intvl", 29),
    ("net.ipv4.tcp_keepalive_probes", 29),
    ("net.ipv4.tcp_keepalive_time", 29),
    ("net.ipv4.tcp_rmem", 32),
    ("net.ipv4.tcp_wmem", 32),
    ("net.ipv4.tcp_notsent_lowat", 37),
    ("net.ipv4.tcp_slow_start_after_idle", 37),
];
const SELINUX_TYPES: [(&str, u64); 5] =
    [("", 0), ("container_t", 0), ("container_init_t", 0), ("container_kvm_t", 0), ("container_engine_t", 31)];

type Check = fn(&Pod<'_>) -> Option<Violation>;

/// In the order of the API server's message. With some goes the version from which `restricted` has a stricter check.
const CHECKS: [(Check, Option<u64>); 12] = [
    (app_armor, None),
    (capabilities, Some(22)),
    (host_namespaces, None),
    (|pod| pod.volumes("hostPath volumes", |volume| volume.get("hostPath").is_some(), |names, _| names), Some(0)),
    (host_ports, None),
    (probe_hosts, None),
    (privileged, None),
    (|pod| proc_mount(pod).filter(|_| !pod.is_in_user_namespace()), Some(35)),
    (se_linux, None),
    (seccomp, Some(19)),
    (sysctls, None),
    (host_process, None),
];

pub fn violations(pod: &Pod<'_>, is_restricted: bool) -> Vec<Violation> {
    let is_replaced = |since: Option<u64>| is_restricted && since.is_some_and(|since| pod.version >= since);
    CHECKS.iter().filter(|(_, since)| !is_replaced(*since)).filter_map(|(check, _)| check(pod)).collect()
}

fn is_allowed(pod: &Pod<'_>, allowed: &[(&str, u64)], name: &str) -> bool {
    allowed.iter().any(|&(allowed, since)| allowed == name && pod.version >= since)
}

/// The annotations that `is_chosen` picks and that confine nothing, as `key="value"`.
fn unconfining_annotations(pod: &Pod<'_>, is_chosen: impl Fn(&str, &str) -> bool) -> Vec<String> {
    let chosen = pod.annotations.entries().iter().filter_map(|&(key, value)| {
        let text = value.as_str().filter(|text| is_chosen(key, text))?;
        profile(text).is_none_or(|(kind, _)| kind == "Unconfined").then(|| format!("{key}={value}"))
    });
    chosen.collect()
}

fn app_armor(pod: &Pod<'_>) -> Option<Violation> {
    let found = pod.pod_and_containers(&["securityContext", "appArmorProfile", "type"], &unconfined);
    let annotations = unconfining_annotations(pod, |key, value| key.starts_with(APP_ARMOR) && !value.is_empty());
    let setters = [
        (!found.is_empty()).then(|| found.subject()),
        (!annotations.is_empty()).then(|| plural("annotation", annotations.len())),
    ];
    let setters = setters.into_iter().flatten().reduce(|first, second| format!("{first} and {second}"))?;
    let values = quoted(found.values.iter().chain(&annotations));
    Some(Violation {
        reason: plural("forbidden AppArmor profile", found.values.len() + annotations.len()),
        detail: format!("{setters} must not set AppArmor profile type to {values}"),
        field: found.violation("", "").map_or("metadata.annotations".into(), |violation| violation.field),
    })
}

fn capabilities(pod: &Pod<'_>) -> Option<Violation> {
    let test = |added: Value<'_>| fails_by(added.strings().filter(|name| !CAPABILITIES.contains(name)));
    pod.containers(&["securityContext", "capabilities", "add"], &test)
        .violation("non-default capabilities", "must not include {} in securityContext.capabilities.add")
}

fn host_namespaces(pod: &Pod<'_>) -> Option<Violation> {
    let shared = ["hostNetwork", "hostPID", "hostIPC"].into_iter().filter(|it| pod.spec.at(&[it]) == Value::Bool(true));
    let field = format!("spec.{}", shared.clone().next()?);
    let detail = shared.map(|name| format!("{name}=true")).collect::<Vec<_>>().join(", ");
    Some(Violation { reason: "host namespaces".into(), detail, field })
}

fn host_ports(pod: &Pod<'_>) -> Option<Violation> {
    let found = pod.containers(&["ports"], &|ports| fails_by(ports.items().iter().filter_map(|it| it.get("hostPort"))));
    let numbers = found.values.iter().map(String::as_str).collect::<Vec<_>>().join(", ");
    found.violation("hostPort", &format!("{} {numbers}", uses(found.containers.len(), "hostPort", found.values.len())))
}

fn probe_hosts(pod: &Pod<'_>) -> Option<Violation> {
    const NOUN: &str = "probe or lifecycle host";
    const HANDLERS: [&[&str]; 5] = [
        &["livenessProbe"],
        &["readinessProbe"],
        &["startupProbe"],
        &["lifecycle", "postStart"],
        &["lifecycle", "preStop"],
    ];
    let mut found = pod.containers(&[], &|container| {
        let hosts =
            HANDLERS.iter().flat_map(|path| ["httpGet", "tcpSocket"].map(|it| container.at(path).at(&[it, "host"])));
        fails_by(hosts.filter_map(Value::as_str).filter(|_| pod.version >= 34))
    });
    found.containers.sort_unstable();
    found.violation(NOUN, &format!("{} {{}}", uses(found.containers.len(), NOUN, found.values.len())))
}

fn privileged(pod: &Pod<'_>) -> Option<Violation> {
    pod.containers(&["securityContext", "privileged"], &|flag| fails_if(flag == Value::Bool(true)))
        .violation("privileged", "must not set securityContext.privileged=true")
}

pub fn proc_mount(pod: &Pod<'_>) -> Option<Violation> {
    pod.containers(&["securityContext", "procMount"], &|mount| fails_by(mount.as_str().filter(|it| *it != "Default")))
        .violation("procMount", "must not set securityContext.procMount to {}")
}

fn se_linux(pod: &Pod<'_>) -> Option<Violation> {
    const PATH: &[&str] = &["securityContext", "seLinuxOptions"];
    let found = pod.pod_and_containers(PATH, &|options| {
        let kind = Some(options.text_at(&["type"])).filter(|kind| !is_allowed(pod, &SELINUX_TYPES, kind));
        fails_by(kind).or(fails_if(options.get("user").or(options.get("role")).is_some()))
    });
    found.violation("", "")?;
    let types = (!found.values.is_empty()).then(|| listed("type", found.values.iter()));
    let is_set =
        |name: &&str| !pod.pod_and_containers(PATH, &|options| fails_if(options.get(name).is_some())).is_empty();
    let others = ["user", "role"].into_iter().filter(is_set).map(|name| format!("{name} may not be set"));
    let problems = types.into_iter().chain(others).collect::<Vec<_>>().join("; ");
    found.violation("seLinuxOptions", &format!("set forbidden securityContext.seLinuxOptions: {problems}"))
}

pub fn seccomp(pod: &Pod<'_>) -> Option<Violation> {
    if pod.version >= 19 {
        return pod
            .pod_and_containers(&["securityContext", "seccompProfile", "type"], &unconfined)
            .violation("seccompProfile", "must not set securityContext.seccompProfile.type to {}");
    }
    let containers = || CONTAINER_LISTS.into_iter().flat_map(|list| pod.spec.at(&[list]).items());
    let found = unconfining_annotations(pod, |key, _| {
        let name = key.strip_prefix(CONTAINER_SECCOMP);
        key == POD_SECCOMP || name.is_some_and(|name| containers().any(|it| it.text_at(&["name"]) == name))
    });
    (!found.is_empty()).then(|| Violation {
        reason: "seccompProfile".into(),
        detail: format!("forbidden {} {}", plural("annotation", found.len()), found.join(", ")),
        field: "metadata.annotations".into(),
    })
}

fn sysctls(pod: &Pod<'_>) -> Option<Violation> {
    let names = pod.spec.at(&["securityContext", "sysctls"]).items().iter().map(|sysctl| sysctl.text_at(&["name"]));
    let detail = fails_by(names.filter(|name| !is_allowed(pod, &SYSCTLS, name)))?.join(", ");
    Some(Violation { reason: "forbidden sysctls".into(), detail, field: "spec.securityContext.sysctls".into() })
}

fn host_process(pod: &Pod<'_>) -> Option<Violation> {
    pod.pod_and_containers(&["securityContext", "windowsOptions", "hostProcess"], &|it| {
        fails_if(it == Value::Bool(true))
    })
    .violation("hostProcess", "must not set securityContext.windowsOptions.hostProcess=true")
}
