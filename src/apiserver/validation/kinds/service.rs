//! Services. What depends on the cluster is accepted: its address ranges, its node ports, and what is in use.
//!
//! Follows `pkg/apis/core/validation/validation.go` of Kubernetes v1.34.

use std::net::IpAddr;

use foldhash::HashSet;

use super::super::forms::{cidr, dns_label, dns_subdomain, ip, parse_ip, port, qualified_name};
use super::super::rule::Rule::{Each, Enum, Fields, Form, Gated, Holds, OneOf, Unique, With};
use super::super::rule::{PORT, Table, unique};
use super::super::{Place, metadata};
use crate::document::value::Value;
use crate::kubernetes::release::Gate;
use crate::kubernetes::schema::defaults::is_externally_accessible;

const SOURCE_RANGES: &str = "service.beta.kubernetes.io/load-balancer-source-ranges";
const ONLY_BALANCED: &str = "may only be used when `type` is 'LoadBalancer'";

const SPEC: Table = &[
    ("ports", &[Each(&[Fields(SERVICE_PORT)]), Unique("name")]),
    ("selector", &[With(metadata::labels)]),
    ("sessionAffinity", &[Enum]),
    ("sessionAffinityConfig", &[Fields(&[("clientIP", &[Fields(AFFINITY)])])]),
    ("externalIPs", &[Each(&[With(ip), With(external_ip)])]),
    ("type", &[Enum]),
    ("ipFamilies", &[Each(&[OneOf(&["IPv4", "IPv6"])]), With(|families| unique(families.items()))]),
    ("ipFamilyPolicy", &[Enum]),
    ("internalTrafficPolicy", &[Enum]),
    (
        "trafficDistribution",
        &[Gated(
            Gate::PreferSameTrafficDistribution,
            &[OneOf(&["PreferClose", "PreferSameZone", "PreferSameNode"])],
            &[OneOf(&["PreferClose"])],
        )],
    ),
    ("loadBalancerClass", &[Form(qualified_name)]),
];
const AFFINITY: Table = &[(
    "timeoutSeconds",
    &[Holds(|seconds| matches!(seconds.value, Value::Int(1..=86400)), "must be greater than 0 and less than 86400")],
)];
const SERVICE_PORT: Table = &[
    ("name", &[Form(dns_label)]),
    ("port", &[PORT]),
    ("protocol", &[Enum]),
    ("targetPort", &[With(port)]),
    ("appProtocol", &[Form(qualified_name)]),
];

pub fn spec(spec: Place<'_>) {
    let (kind, is_headless) = (spec.text_of("type"), spec.text_of("clusterIP") == "None");
    if !spec.has("ports") && !is_headless && kind != "ExternalName" {
        spec.field("ports").required("");
    }
    if is_headless && matches!(kind, "LoadBalancer" | "NodePort") {
        spec.field("clusterIPs").index(0).invalid(&format!("may not be set to 'None' for {kind} services"));
    }
    if kind == "ExternalName" {
        external_name(spec)
    } else {
        cluster_ips(spec)
    }
    spec.check(SPEC);
    ports(spec);
    load_balancer(spec);
    traffic_policy(spec);
}

fn external_name(spec: Place<'_>) {
    let addresses = spec.get("clusterIPs").or(spec.get("clusterIP").map(|address| address.renamed("clusterIPs")));
    for field in [addresses, spec.get("ipFamilies"), spec.get("ipFamilyPolicy")].into_iter().flatten() {
        field.forbidden("may not be set for ExternalName services");
    }
    let name = spec.field("externalName");
    match name.text().strip_suffix('.').unwrap_or(name.text()) {
        "" => name.required(""),
        text => name.holding(text).must_be(dns_subdomain),
    }
}

fn cluster_ips(spec: Place<'_>) {
    let addresses = spec.field("clusterIPs");
    if spec.is_create() && addresses.index(0).text() != spec.text_of("clusterIP") {
        addresses.invalid("first value must match `clusterIP`");
    }
    let is_ipv4 = |address: &Value<'_>| Some(parse_ip(address.as_str()?)?.is_ipv4());
    match addresses.value.items() {
        [Value::String("None")] => {}
        [Value::String("None"), ..] => addresses.invalid("'None' must be the first and only value"),
        [_, _, _, ..] => addresses.invalid("may only hold up to 2 values"),
        [first, second] if is_ipv4(first).is_some() && is_ipv4(first) == is_ipv4(second) => {
            addresses.invalid("may specify no more than one IP for each IP family");
        }
        _ => addresses.follow(&[Each(&[With(ip)])]),
    }
    if spec.is_create() && spec.text_of("ipFamilyPolicy") == "SingleStack" {
        for (list, noun) in [("clusterIPs", "cluster IPs"), ("ipFamilies", "IP families")] {
            if spec.value.at(&[list]).items().len() == 2 {
                let detail =
                    format!("must be 'RequireDualStack' or 'PreferDualStack' when multiple {noun} are specified");
                spec.field("ipFamilyPolicy").invalid(&detail);
            }
        }
    }
}

fn external_ip(address: Place<'_>) {
    let Some(parsed) = parse_ip(address.text()).map(|parsed| parsed.to_canonical()) else { return };
    let (is_link_local, is_local_multicast) = match parsed {
        IpAddr::V4(v4) => (v4.is_link_local(), v4.octets().starts_with(&[224, 0, 0])),
        IpAddr::V6(v6) => (v6.is_unicast_link_local(), v6.segments()[0] & 0xff0f == 0xff02),
    };
    if parsed.is_unspecified() {
        address.invalid(&format!("may not be unspecified ({})", address.text()));
    } else if parsed.is_loopback() {
        address.invalid("may not be in the loopback range (127.0.0.0/8, ::1/128)");
    } else if is_link_local {
        address.invalid("may not be in the link-local range (169.254.0.0/16, fe80::/10)");
    } else if is_local_multicast {
        address.invalid("may not be in the link-local multicast range (224.0.0.0/24, ff02::/10)");
    }
}

fn ports(spec: Place<'_>) {
    let (mut ports, mut node_ports) = (HashSet::default(), HashSet::default());
    let are_several = spec.value.at(&["ports"]).items().len() > 1;
    for port in spec.each("ports") {
        if are_several && !port.has("name") {
            port.field("name").required("");
        }
        if !spec.is_since(33) && spec.text_of("type") == "LoadBalancer" && port.int_of("port") == Some(10_250) {
            port.holding(10_250).invalid("may not expose port 10250 externally since it is used by kubelet");
        }
        let protocol = port.text_of("protocol");
        if let Some(node_port) = port.get("nodePort") {
            if spec.text_of("type") == "ClusterIP" {
                node_port.forbidden("may not be used when `type` is 'ClusterIP'");
            }
            if !node_ports.insert((protocol, node_port.value.as_int())) {
                node_port.duplicate();
            }
        }
        if !ports.insert((protocol, port.int_of("port"))) {
            port.duplicate();
        }
    }
}

fn load_balancer(spec: Place<'_>) {
    let annotation = spec.root().at(&["metadata", "annotations"]).key(SOURCE_RANGES);
    let ranges = spec.field("loadBalancerSourceRanges").renamed("LoadBalancerSourceRanges");
    if spec.text_of("type") != "LoadBalancer" {
        let fields = [if ranges.is_empty() { annotation } else { ranges }].into_iter();
        let fields = fields.chain(["allocateLoadBalancerNodePorts", "loadBalancerClass"].map(|name| spec.field(name)));
        fields.filter(|field| !field.value.is_null()).for_each(|field| field.forbidden(ONLY_BALANCED));
    } else if !ranges.is_empty() {
        ranges.items().for_each(|range| cidr(range.holding(range.text().trim())));
    } else if !annotation.text().trim().is_empty() {
        annotation.text().split(',').for_each(|range| cidr(annotation.holding(range.trim())));
    }
}

fn traffic_policy(spec: Place<'_>) {
    let (kind, policy) = (spec.text_of("type"), spec.field("externalTrafficPolicy"));
    if is_externally_accessible(kind, spec.value.at(&["externalIPs"])) {
        policy.follow(&[Enum]);
    } else if !policy.is_empty() {
        policy.invalid("may only be set for externally-accessible services");
    }
    match spec.get("healthCheckNodePort") {
        Some(port) if kind == "LoadBalancer" && policy.text() == "Local" => port.follow(&[PORT]),
        Some(port) => {
            port.invalid("may only be set when `type` is 'LoadBalancer' and `externalTrafficPolicy` is 'Local'")
        }
        None => {}
    }
}
