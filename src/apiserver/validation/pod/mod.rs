//! Pods, and the templates that they are made from.
//!
//! This folder follows `pkg/apis/core/validation/validation.go` of Kubernetes v1.34.
//! Where a rule depends on the release, it follows that file in v1.32 to v1.37.

pub mod annotations;
mod container;
mod env;
mod mounts;
pub mod resources;
mod restart;
pub mod scheduling;
mod security;
pub mod update;
mod volume;

use super::forms::{dns_label, dns_subdomain, ip, qualified_name, trimmed};
use super::rule::Rule::{
    Between, Each, Fields, Forbidden, Form, Gated, Holds, MaxBytes, OneOf, Required, RequiredBecause, Unique, With,
};
use super::rule::{Rule, Table};
use super::{Place, metadata};
use crate::kubernetes::release::Gate;

pub const INT32: i64 = i32::MAX as i64;
pub const PREEMPTION_POLICY: Rule = OneOf(&["PreemptLowerPriority", "Never"]);

const SPEC: Table = &[
    ("volumes", &[Each(&[With(volume::check)]), Unique("name")]),
    ("resourceClaims", &[Each(&[With(resource_claim)]), Unique("name")]),
    ("containers", &[Required]),
    ("restartPolicy", &[OneOf(&["Always", "OnFailure", "Never"])]),
    ("dnsPolicy", &[OneOf(&["ClusterFirstWithHostNet", "ClusterFirst", "Default", "None"])]),
    ("nodeSelector", &[With(metadata::labels)]),
    ("securityContext", &[Fields(security::POD)]),
    ("affinity", &[Fields(scheduling::AFFINITY)]),
    ("dnsConfig", &[Fields(DNS)]),
    ("readinessGates", &[Each(&[Fields(&[("conditionType", &[Form(qualified_name)])])])]),
    ("schedulingGates", &[With(scheduling::gates)]),
    ("topologySpreadConstraints", &[With(scheduling::spread)]),
    ("serviceAccountName", &[Form(dns_subdomain)]),
    ("nodeName", &[Form(dns_subdomain)]),
    ("activeDeadlineSeconds", &[Between(1, INT32)]),
    ("hostname", &[Form(dns_label)]),
    ("hostnameOverride", &[MaxBytes(64), Form(dns_subdomain)]),
    ("subdomain", &[Form(dns_label)]),
    ("tolerations", &[Each(&[With(scheduling::toleration)])]),
    ("hostAliases", &[Each(&[Fields(&[("ip", &[With(ip)]), ("hostnames", &[Each(&[Form(dns_subdomain)])])])])]),
    ("priorityClassName", &[Form(dns_subdomain)]),
    ("runtimeClassName", &[Form(dns_subdomain)]),
    ("preemptionPolicy", &[PREEMPTION_POLICY]),
    ("overhead", &[With(resources::overhead)]),
];

const DNS: Table = &[
    (
        "nameservers",
        &[Holds(|list| list.value.items().len() <= 3, "must not have more than 3 nameservers"), Each(&[With(ip)])],
    ),
    (
        "searches",
        &[
            Holds(|list| list.value.items().len() <= 32, "must not have more than 32 search paths"),
            Holds(
                |list| list.value.strings().map(|domain| domain.len() + 1).sum::<usize>() <= 2049,
                "must not have more than 2048 characters (including spaces) in the search list",
            ),
            Each(&[Gated(Gate::RelaxedDNSSearchValidation, &[Form(search_domain)], &[Form(plain_search_domain)])]),
        ],
    ),
    ("options", &[Each(&[With(|option| option.holding(option.text_of("name")).follow(NAMED))])]),
];
const NAMED: &[Rule] = &[RequiredBecause("must not be empty")];

/// What holds of a Pod, but not of a template.
const IN_POD: Table = &[
    ("volumes", &[Each(&[Fields(&[("image", &[Fields(&[("reference", &[Required])])])])])]),
    ("containers", &[Each(&[Fields(&[("image", &[Form(trimmed)])])])]),
    ("initContainers", &[Each(&[Fields(&[("image", &[Form(trimmed)])])])]),
];

pub fn pod(pod: Place<'_>) {
    let spec = pod.field("spec");
    annotations::check(pod.at(&["metadata", "annotations"]), spec);
    check_spec(spec);
    spec.check(IN_POD);
    volume::claim_names(spec, pod.value.text_at(&["metadata", "name"]));
    if !pod.is_create() {
        return update::check(pod);
    }
    spec.check(&[("ephemeralContainers", &[Forbidden("cannot be set on create")])]);
    if spec.has("nodeName") && spec.has("schedulingGates") {
        spec.field("nodeName").forbidden("cannot be set until all schedulingGates have been cleared");
    }
    annotations::match_fields(pod.value.at(&["metadata", "annotations"]), spec);
}

pub fn template(template: Place<'_>) {
    template_metadata(template);
    let spec = template.field("spec");
    check_spec(spec);
    annotations::match_fields(template.value.at(&["metadata", "annotations"]), spec);
    spec.check(&[("ephemeralContainers", &[Forbidden("ephemeral containers not allowed in pod template")])]);
}

pub fn template_metadata(template: Place<'_>) {
    // The API server leaves `metadata` out of these paths.
    let (own, spec) = (template.field("metadata").spelled_as_parent(), template.field("spec"));
    own.check(&[("labels", &[With(metadata::labels)]), ("annotations", &[With(metadata::annotations)])]);
    annotations::check(own.field("annotations"), spec);
}

fn check_spec(spec: Place<'_>) {
    spec.check(SPEC);
    container::check_all(spec);
    resources::pod_level(spec);
    security::across_containers(spec);
    if let Some(name) = spec.get("hostnameOverride") {
        let conflicts = ["setHostnameAsFQDN", "hostNetwork"].into_iter().filter(|flag| spec.is_true(flag));
        conflicts.for_each(|flag| name.forbidden(&format!("may not be specified when {flag} is true")));
    }
    if spec.text_of("dnsPolicy") == "None" {
        match spec.field("dnsConfig") {
            config if config.is_empty() => config.required("must provide `dnsConfig` when `dnsPolicy` is None"),
            config => config.check(&[(
                "nameservers",
                &[RequiredBecause("must provide at least one DNS nameserver when `dnsPolicy` is None")],
            )]),
        }
    }
}

/// Init containers first, as they run.
pub fn containers(spec: Place<'_>) -> impl Iterator<Item = Place<'_>> {
    ["initContainers", "containers", "ephemeralContainers"].into_iter().flat_map(move |list| spec.each(list))
}

fn resource_claim(claim: Place<'_>) {
    const SOURCES: [&str; 2] = ["resourceClaimName", "resourceClaimTemplateName"];
    claim.check(&[
        ("name", &[Required, Form(dns_label)]),
        (SOURCES[0], &[Form(dns_subdomain)]),
        (SOURCES[1], &[Form(dns_subdomain)]),
    ]);
    match claim.count(&SOURCES) {
        0 => claim.invalid("must specify one of: `resourceClaimName`, `resourceClaimTemplateName`"),
        1 => {}
        _ => claim.invalid("at most one of `resourceClaimName` or `resourceClaimTemplateName` may be specified"),
    }
}

fn plain_search_domain(text: &str) -> Vec<String> {
    dns_subdomain(text.strip_suffix('.').unwrap_or(text))
}

/// A subdomain that may have underscores, and a dot at its end.
fn search_domain(text: &str) -> Vec<String> {
    if text == "." {
        return Vec::new();
    }
    let labels = text.strip_suffix('.').unwrap_or(text).split('.');
    let plain: Vec<_> = labels.map(|label| label.strip_prefix('_').unwrap_or(label).replace('_', "-")).collect();
    dns_subdomain(&plain.join("."))
}
