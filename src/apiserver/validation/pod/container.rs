//! Containers of all three sorts, with their ports, probes and hooks.

use foldhash::HashSet;

use super::super::Place;
use super::super::forms::{dns_label, port, port_name, trimmed, unless};
use super::super::rule::Rule::{Each, Enum, Fields, Form, Holds, OneOf, Required, Unique, With};
use super::super::rule::{NON_NEGATIVE, PORT, Rule, Table, unique};
use super::{env, mounts, resources, restart, security};
use crate::document::value::Value;
use crate::kubernetes::release::Gate;

const PROBES: [&str; 3] = ["livenessProbe", "readinessProbe", "startupProbe"];

const CONTAINER: Table = &[
    ("name", &[Required, Form(dns_label)]),
    ("image", &[Required]),
    ("terminationMessagePolicy", &[OneOf(&["File", "FallbackToLogsOnError"])]),
    ("ports", &[Each(&[Fields(CONTAINER_PORT)]), Unique("name")]),
    ("env", &[Each(&[With(env::variable)])]),
    ("envFrom", &[Each(&[With(env::source)])]),
    ("imagePullPolicy", &[Enum]),
    ("resources", &[With(resources::container)]),
    ("securityContext", &[With(security::container)]),
];

const CONTAINER_PORT: Table =
    &[("name", &[Form(port_name)]), ("containerPort", &[Required, PORT]), ("hostPort", &[PORT]), ("protocol", &[Enum])];

const PROBE: Table = &[
    ("initialDelaySeconds", NON_NEGATIVE),
    ("timeoutSeconds", NON_NEGATIVE),
    ("periodSeconds", NON_NEGATIVE),
    ("successThreshold", NON_NEGATIVE),
    ("failureThreshold", NON_NEGATIVE),
    ("terminationGracePeriodSeconds", &[Holds(|seconds| seconds.value.as_int() > Some(0), "must be greater than 0")]),
];
const ONE_SUCCESS: &[Rule] =
    &[With(probe), Fields(&[("successThreshold", &[Holds(|count| count.value == Value::Int(1), "must be 1")])])];
const NO_GRACE: Table =
    &[("terminationGracePeriodSeconds", &[Holds(|_| false, "must not be set for readinessProbes")])];
const LONG_RUNNING: Table = &[
    ("livenessProbe", ONE_SUCCESS),
    ("readinessProbe", &[With(probe), Fields(NO_GRACE)]),
    ("startupProbe", ONE_SUCCESS),
];

const HANDLERS: Table = &[
    ("exec", &[Fields(&[("command", &[Required])])]),
    ("httpGet", &[Fields(&[("port", &[With(port)]), ("scheme", &[Enum]), ("httpHeaders", &[Each(&[With(header)])])])]),
    ("tcpSocket", &[Fields(&[("port", &[With(port)])])]),
    ("grpc", &[Fields(&[("port", &[PORT])])]),
    ("sleep", &[]),
];

const RESIZE_POLICY: Table = &[
    ("resourceName", &[Required, OneOf(&["cpu", "memory"])]),
    ("restartPolicy", &[Required, OneOf(&["NotRequired", "RestartContainer"])]),
];

pub fn check_all(spec: Place<'_>) {
    let (volumes, claims) = (mounts::volumes(spec), spec.texts_in("resourceClaims", "name"));
    let common = |container: Place<'_>| {
        container.check(CONTAINER);
        mounts::check(container, &volumes);
        env::files(container, &volumes);
        resources::claims(container, &claims);
        container.get("resizePolicy").into_iter().for_each(|policies| resize_policies(policies, spec));
    };
    for container in spec.each("containers") {
        common(container);
        restart::check(container, false);
        long_running(container, spec);
    }
    host_ports(spec.each("containers"));
    for container in spec.each("initContainers") {
        common(container);
        host_ports([container].into_iter());
        restart::check(container, true);
        init_resize_policies(container);
        if container.text_of("restartPolicy") == "Always" {
            long_running(container, spec);
        } else {
            let fields = ["lifecycle"].into_iter().chain(PROBES).filter_map(|field| container.get(field));
            fields.for_each(|field| field.forbidden("may not be set for init containers without restartPolicy=Always"));
        }
    }
    if let Some(list) = spec.get("ephemeralContainers") {
        let mut targets = spec.texts_in("containers", "name");
        targets.extend(spec.texts_in("initContainers", "name"));
        for container in list.items() {
            common(container);
            ephemeral(container, &targets);
        }
    }
    let all = ["containers", "initContainers", "ephemeralContainers"].into_iter().flat_map(|list| spec.each(list));
    unique(all.map(|container| container.field("name")));
    if spec.is_true("hostNetwork") {
        let ports = spec.each("containers").flat_map(|container| container.each("ports"));
        for port in ports.filter(|port| port.has("hostPort") && port.int_of("hostPort") != port.int_of("containerPort"))
        {
            port.field("hostPort").invalid("must match `containerPort` when `hostNetwork` is true");
        }
    }
}

fn long_running(container: Place<'_>, spec: Place<'_>) {
    let hooks = container.get("lifecycle").into_iter().flat_map(|all| [all.get("postStart"), all.get("preStop")]);
    for hook in hooks.flatten() {
        handler(hook);
        let grace = spec.int_of("terminationGracePeriodSeconds").unwrap_or(i64::MAX);
        let (least, bound) = if hook.is_on(Gate::PodLifecycleSleepActionAllowZero) {
            (0, "non-negative")
        } else {
            (1, "greater than 0")
        };
        if let Some(seconds) = hook.value.at(&["sleep", "seconds"]).as_int().filter(|it| !(least..=grace).contains(it))
        {
            let detail = format!("must be {bound} and less than terminationGracePeriodSeconds ({grace})");
            hook.field("sleep").holding(seconds).invalid(&detail);
        }
    }
    container.check(LONG_RUNNING);
}

fn probe(probe: Place<'_>) {
    handler(probe);
    probe.check(PROBE);
}

fn handler(handler: Place<'_>) {
    if !handler.union(HANDLERS, "handler type") {
        handler.required("must specify a handler type");
    }
}

fn header(header: Place<'_>) {
    const FORM: &str = "a valid HTTP header must consist of alphanumeric characters or '-' (e.g. 'X-Header-Name', \
        regex used for validation is '[-A-Za-z0-9]+')";
    let is_name =
        |name: &str| !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-');
    header.spelled_as_parent().holding(header.text_of("name")).must_be(|name| unless(is_name(name), FORM));
}

fn host_ports<'a>(containers: impl Iterator<Item = Place<'a>>) {
    let mut seen = HashSet::default();
    for port in containers.flat_map(|container| container.each("ports")) {
        let Some(number) = port.int_of("hostPort") else { continue };
        let (protocol, address) = (port.text_of("protocol"), port.text_of("hostIP"));
        if !seen.insert((protocol, address, number)) {
            port.field("hostPort").saying(&format!("{protocol}/{address}/{number}")).duplicate();
        }
    }
}

fn resize_policies(policies: Place<'_>, spec: Place<'_>) {
    unique(policies.items().map(|policy| policy.holding(policy.text_of("resourceName"))));
    for policy in policies.items() {
        for &(name, rules) in RESIZE_POLICY {
            policy.field(name).spelled_as(policies).follow(rules);
        }
        if spec.text_of("restartPolicy") == "Never" && policy.text_of("restartPolicy") != "NotRequired" {
            policies
                .holding(policy.text_of("restartPolicy"))
                .invalid("must be 'NotRequired' when `restartPolicy` is 'Never'");
        }
    }
}

fn init_resize_policies(container: Place<'_>) {
    let Some(policies) = container.get("resizePolicy") else { return };
    if !container.is_since(33) {
        policies.invalid("must not be set for init containers");
    } else if container.is_since(36) && container.is_create() && container.text_of("restartPolicy") != "Always" {
        let restarts =
            policies.items().map(|it| it.field("restartPolicy")).filter(|it| it.text() == "RestartContainer");
        restarts.for_each(|it| it.invalid("must not be set to 'RestartContainer' for non-sidecar initContainers"));
    }
}

fn ephemeral(container: Place<'_>, targets: &HashSet<&str>) {
    const REASON: &str = "cannot be set for an Ephemeral Container";
    container.field("image").must_be(trimmed);
    if let Some(target) = container.get("targetContainerName").filter(|target| !targets.contains(target.text())) {
        target.not_found();
    }
    let fields = ["ports", "resources", "resizePolicy", "restartPolicy", "restartPolicyRules", "lifecycle"]
        .into_iter()
        .chain(PROBES);
    let set = fields.filter_map(|field| container.get(field)).filter(|field| field.value != Value::EMPTY_MAP);
    set.for_each(|field| field.forbidden(REASON));
    for mount in container.each("volumeMounts") {
        ["subPath", "subPathExpr"].into_iter().filter_map(|field| mount.get(field)).for_each(|it| it.forbidden(REASON));
    }
}
