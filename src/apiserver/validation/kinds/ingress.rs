//! Ingresses and their classes.
//!
//! Follows `pkg/apis/networking/validation/validation.go` of Kubernetes v1.34.

use super::super::Place;
use super::super::forms::{
    dns_1035_label, dns_label, dns_subdomain, domain_prefixed_path, parse_ip, path_segment, port_name, unless,
};
use super::super::rule::Rule::{
    Always, Each, Enum, Fields, Forbidden, Form, Gated, MaxBytes, OneOf, Required, RequiredBecause, With,
};
use super::super::rule::{PORT, Table};
use crate::kubernetes::release::Gate;

const CLASS_ANNOTATION: &str = "kubernetes.io/ingress.class";

const SPEC: Table = &[
    ("defaultBackend", &[With(backend)]),
    ("rules", &[Each(&[Fields(RULE)])]),
    ("tls", &[Each(&[Fields(&[("hosts", &[Each(&[Form(host)])]), ("secretName", &[Form(dns_subdomain)])])])]),
    ("ingressClassName", &[Form(dns_subdomain)]),
];
const RULE: Table = &[
    ("host", &[Form(|text| unless(parse_ip(text).is_none(), "must be a DNS name, not an IP address")), Form(host)]),
    ("http", &[Fields(&[("paths", &[Required, Each(&[With(path)])])])]),
];
const REFERENCE: Table = &[
    ("apiGroup", &[Form(dns_subdomain)]),
    ("kind", &[Required, Form(path_segment)]),
    ("name", &[Required, Form(path_segment)]),
];

pub const CLASS: Table = &[
    ("controller", &[Always(domain_prefixed_path), MaxBytes(250)]),
    ("parameters", &[Fields(REFERENCE), With(parameter_scope)]),
];

pub fn ingress(ingress: Place<'_>) {
    let spec = ingress.field("spec");
    if spec.count(&["rules", "defaultBackend"]) == 0 {
        spec.invalid("either `defaultBackend` or `rules` must be specified");
    }
    spec.check(SPEC);
    let annotation = ingress.field("metadata").spelled_as_parent().at(&["annotations", CLASS_ANNOTATION]);
    let class = spec.value.at(&["ingressClassName"]);
    if ingress.is_create() && !annotation.value.is_null() && !class.is_null() && annotation.value != class {
        annotation.invalid("must match `ingressClassName` when both are specified");
    }
}

fn parameter_scope(parameters: Place<'_>) {
    parameters.check(match parameters.text_of("scope") {
        "Cluster" => &[("namespace", &[Forbidden("`parameters.scope` is set to 'Cluster'")])],
        "Namespace" => {
            &[("namespace", &[RequiredBecause("`parameters.scope` is set to 'Namespace'"), Form(dns_label)])]
        }
        _ => &[("scope", &[OneOf(&["Cluster", "Namespace"])])],
    });
}

fn host(text: &str) -> Vec<String> {
    const WILDCARD: &str = "a wildcard DNS-1123 subdomain must start with '*.', followed by a valid DNS subdomain, \
        which must consist of lower case alphanumeric characters, '-' or '.' and end with an alphanumeric character \
        (e.g. '*.example.com', regex used for validation is \
        '\\*\\.[a-z0-9]([-a-z0-9]*[a-z0-9])?(\\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*')";
    if !text.contains('*') {
        return dns_subdomain(text);
    }
    unless(text.len() <= 253 && text.strip_prefix("*.").is_some_and(|rest| dns_subdomain(rest).is_empty()), WILDCARD)
}

fn path(rule: Place<'_>) {
    rule.check(&[("pathType", &[RequiredBecause("pathType must be specified"), Enum]), ("backend", &[With(backend)])]);
    let (path, is_literal) = (rule.field("path"), matches!(rule.text_of("pathType"), "Exact" | "Prefix"));
    let text = path.text();
    if !text.starts_with('/') && (is_literal || !text.is_empty()) {
        path.holding(text).invalid("must be an absolute path");
    }
    if is_literal {
        for part in ["//", "/./", "/../", "%2f", "%2F"].iter().filter(|part| text.contains(*part)) {
            path.invalid(&format!("must not contain '{part}'"));
        }
        for end in ["/..", "/."].iter().filter(|end| text.ends_with(*end)) {
            path.invalid(&format!("cannot end with '{end}'"));
        }
    }
}

fn backend(backend: Place<'_>) {
    let service = match (backend.get("service"), backend.get("resource")) {
        (Some(_), Some(_)) => return backend.holding("").invalid("cannot set both resource and service backends"),
        (None, None) => return backend.holding("").invalid("resource or service backend is required"),
        (None, Some(resource)) => return resource.check(REFERENCE),
        (Some(service), None) => service,
    };
    service.check(&[(
        "name",
        &[Required, Gated(Gate::RelaxedServiceNameValidation, &[Form(dns_label)], &[Form(dns_1035_label)])],
    )]);
    let port = service.field("port");
    match port.count(&["name", "number"]) {
        0 => backend.required("port name or number is required"),
        1 => port.check(&[("name", &[Form(port_name)]), ("number", &[PORT])]),
        _ => backend.holding("").invalid("cannot set both port name & port number"),
    }
}
