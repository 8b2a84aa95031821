//! Security contexts, and what the operating system and the host's namespaces rule out.

use super::super::Place;
use super::super::forms::{descending_path, dns_subdomain};
use super::super::rule::Rule::{Between, Each, Enum, Fields, Form, Gated, Holds, OneOf, Required, Unique, With};
use super::super::rule::{Rule, Table};
use super::{INT32, containers};
use crate::document::value::Value;
use crate::kubernetes::release::Gate;

const ID: &[Rule] = &[Between(0, INT32)];

pub const POD: Table = &[
    ("fsGroup", ID),
    ("supplementalGroups", &[Each(ID)]),
    ("sysctls", &[Each(&[Fields(&[("name", &[Required, With(sysctl)])])]), Unique("name")]),
    ("fsGroupChangePolicy", &[Enum]),
    ("supplementalGroupsPolicy", &[Enum]),
    (
        "seLinuxChangePolicy",
        &[Gated(Gate::SELinuxMount, &[OneOf(&["MountOption", "Recursive"])], &[OneOf(&["Recursive"])])],
    ),
];

/// What a Pod's and a container's contexts have in common.
const SHARED: Table = &[
    ("runAsUser", ID),
    ("runAsGroup", ID),
    ("seccompProfile", &[With(seccomp)]),
    ("windowsOptions", &[Fields(WINDOWS)]),
    ("appArmorProfile", &[With(app_armor)]),
];

const WINDOWS: Table = &[
    ("gmsaCredentialSpecName", &[Form(dns_subdomain)]),
    ("gmsaCredentialSpec", &[Holds(|text| !text.is_empty(), "gmsaCredentialSpec cannot be an empty string")]),
    (
        "runAsUserName",
        &[
            Holds(|name| !name.is_empty(), "runAsUserName cannot be an empty string"),
            Holds(|name| name.text().matches('\\').count() < 2, "runAsUserName cannot contain more than one backslash"),
            Holds(
                |name| !name.text().rsplit('\\').take(1).any(|user| user.contains(|c| "\"/:;|=,+*?<>@[]".contains(c))),
                "runAsUserName's User cannot contain the following characters: \"/\\:;|=,+*?<>@[]",
            ),
        ],
    ),
];

const LINUX_ONLY: [&str; 16] = [
    "allowPrivilegeEscalation",
    "appArmorProfile",
    "capabilities",
    "fsGroup",
    "fsGroupChangePolicy",
    "privileged",
    "procMount",
    "readOnlyRootFilesystem",
    "runAsGroup",
    "runAsUser",
    "seLinuxChangePolicy",
    "seLinuxOptions",
    "seccompProfile",
    "supplementalGroups",
    "supplementalGroupsPolicy",
    "sysctls",
];
const IPC_SYSCTLS: [&str; 9] = [
    "kernel.sem",
    "kernel.shm",
    "kernel.shmall",
    "kernel.shmmax",
    "kernel.shmmni",
    "kernel.shm_rmid_forced",
    "kernel.msgmax",
    "kernel.msgmnb",
    "kernel.msgmni",
];

pub fn container(context: Place<'_>) {
    context.check(SHARED);
    context.check(&[("procMount", &[Enum])]);
    if context.value.at(&["allowPrivilegeEscalation"]) == Value::Bool(false) {
        if context.is_true("privileged") {
            context.invalid("cannot set `allowPrivilegeEscalation` to false and `privileged` to true");
        }
        if context.value.at(&["capabilities", "add"]).strings().any(|name| name == "CAP_SYS_ADMIN") {
            context.invalid("cannot set `allowPrivilegeEscalation` to false and `capabilities.Add` CAP_SYS_ADMIN");
        }
    }
}

fn sysctl(name: Place<'_>) {
    let is_letter = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit();
    let is_word = |word: &str| {
        word.starts_with(is_letter)
            && word.ends_with(is_letter)
            && word.chars().all(|c| is_letter(c) || "-_".contains(c))
    };
    if name.text().len() > 253 || !name.text().split(['.', '/']).all(is_word) {
        let word = "[a-z0-9]([-_a-z0-9]*[a-z0-9])?";
        name.invalid(&format!("must have at most 253 characters and match regex ^({word}[\\./])*{word}$"));
    }
}

fn seccomp(profile: Place<'_>) {
    let (kind, file) = (profile.field("type"), profile.field("localhostProfile"));
    kind.follow(&[Rule::RequiredBecause("type is required when seccompProfile is set"), Enum]);
    match (kind.text(), file.value.is_null()) {
        ("Localhost", true) => file.required("must be set when seccomp type is Localhost"),
        ("Localhost", false) => file.must_be(descending_path),
        (_, false) => file.invalid("can only be set when seccomp type is Localhost"),
        (_, true) => {}
    }
}

fn app_armor(profile: Place<'_>) {
    let (kind, name) = (profile.field("type"), profile.field("localhostProfile"));
    kind.follow(&[Rule::RequiredBecause("type is required when appArmorProfile is set"), Enum]);
    match kind.text() {
        "Localhost" if name.is_empty() => name.required("must be set when AppArmor type is Localhost"),
        "Localhost" if name.text().trim() != name.text() => name.invalid("must not be padded with whitespace"),
        "Localhost" if name.text().len() > 4095 => name.too_long(4095),
        "RuntimeDefault" | "Unconfined" if !name.value.is_null() => {
            name.invalid("can only be set when AppArmor type is Localhost");
        }
        _ => {}
    }
}

pub fn across_containers(spec: Place<'_>) {
    let context = spec.field("securityContext");
    context.check(SHARED);
    if spec.is_true("shareProcessNamespace") && spec.is_true("hostPID") {
        let share = context.field("shareProcessNamespace").holding(true);
        share.invalid("ShareProcessNamespace and HostPID cannot both be enabled");
    }
    for name in context.each("sysctls").map(|sysctl| sysctl.field("name")) {
        let dotted = name.text().replace('/', ".");
        let is_ipc = IPC_SYSCTLS.contains(&&*dotted) || dotted.starts_with("fs.mqueue.");
        for (host, applies) in [("hostNetwork", dotted.starts_with("net.")), ("hostIPC", is_ipc)] {
            if applies && spec.is_true(host) {
                name.invalid(&format!("may not be specified when '{host}' is true"));
            }
        }
    }
    user_namespace(spec);
    host_process(spec);
    spec.get("os").into_iter().for_each(|os| operating_system(os, spec));
}

fn user_namespace(spec: Place<'_>) {
    if spec.value.at(&["hostUsers"]) != Value::Bool(false) {
        let is_unmasked = |it: &Place<'_>| it.value.text_at(&["securityContext", "procMount"]) == "Unmasked";
        for container in containers(spec).filter(is_unmasked) {
            container.at(&["securityContext", "procMount"]).invalid("`hostUsers` must be false to use `Unmasked`");
        }
        return;
    }
    for (field, spelled) in [("hostNetwork", "hostNetwork"), ("hostPID", "HostPID"), ("hostIPC", "HostIPC")] {
        let host =
            spec.get(field).filter(|_| field != "hostNetwork" || !spec.is_on(Gate::UserNamespacesHostNetworkSupport));
        host.into_iter().for_each(|host| host.renamed(spelled).forbidden("when `hostUsers` is false"));
    }
    let devices = containers(spec).filter_map(|it| it.get("volumeDevices")).filter(|it| it.is_since(34));
    devices.for_each(|it| it.forbidden("when `hostUsers` is false"));
}

fn host_process(spec: Place<'_>) {
    const PATH: &[&str] = &["securityContext", "windowsOptions", "hostProcess"];
    let of_pod = spec.value.at(PATH).as_bool();
    let (mut some, mut all) = (false, true);
    for container in containers(spec) {
        let own = container.value.at(PATH).as_bool();
        if let Some(of_pod) = of_pod.filter(|&of_pod| own == Some(!of_pod)) {
            let rule = "pod hostProcess value must be identical if both are specified";
            container.at(PATH).invalid(&format!("{rule}, was {of_pod}"));
        }
        let is_host_process = own.or(of_pod) == Some(true);
        (some, all) = (some || is_host_process, all && is_host_process);
    }
    if some && !all {
        spec.holding("")
            .invalid("If pod contains any hostProcess containers then all containers must be HostProcess containers");
    }
    if some && !spec.is_true("hostNetwork") {
        spec.field("hostNetwork")
            .holding(false)
            .invalid("hostNetwork must be true if pod contains any hostProcess containers");
    }
}

fn operating_system(os: Place<'_>, spec: Place<'_>) {
    let contexts = [spec].into_iter().chain(containers(spec)).filter_map(|owner| owner.get("securityContext"));
    match os.text_of("name") {
        "" => os.field("name").required(""),
        "linux" => {
            let options = contexts.filter_map(|context| context.get("windowsOptions"));
            options.for_each(|options| options.forbidden("windows options cannot be set for a linux pod"));
        }
        "windows" => {
            let of_pod = ["hostUsers", "hostPID", "hostIPC", "shareProcessNamespace"].map(|field| spec.get(field));
            let set = contexts.flat_map(|context| LINUX_ONLY.map(|field| context.get(field))).chain(of_pod);
            set.flatten().for_each(|field| field.forbidden("cannot be set for a windows pod"));
        }
        name => os.holding(name).unsupported(["linux", "windows"]),
    }
}
