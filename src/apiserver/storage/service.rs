//! The addresses and ports that a Service is given, as in a cluster with one IPv4 range.
//!
//! Follows `pkg/registry/core/service/storage/alloc.go` and `pkg/registry/core/service/strategy.go` in Kubernetes
//! v1.34.

use std::collections::{BTreeMap, BTreeSet};

use crate::document::value::Value;
use crate::kubernetes::schema::defaults::{Fields, is_externally_accessible};

const CLUSTER_IP: &str = "10.96.0.100";
const FIRST_NODE_PORT: i64 = 30_000;

/// Says of a spec whether some of its fields have a meaning.
type Condition = fn(Value<'_>) -> bool;

/// `old` is the stored spec, or null.
pub fn prepare<'a>(spec: &mut Fields<'a>, old: Value<'a>) {
    let new = spec.given;
    let dependents: [(Condition, &[&str]); 4] = [
        (has_cluster_ip, &["clusterIP", "clusterIPs", "ipFamilies", "ipFamilyPolicy"]),
        (has_health_check, &["healthCheckNodePort"]),
        (is_load_balancer, &["allocateLoadBalancerNodePorts", "loadBalancerClass"]),
        (has_external_traffic, &["externalTrafficPolicy"]),
    ];
    for (applies, keys) in dependents.into_iter().filter(|(applies, _)| !old.is_null() && applies(old)) {
        for &key in keys {
            let is_allocated = key.starts_with("clusterIP") || key.starts_with("ip") || key == "healthCheckNodePort";
            if !applies(new) && spec.get(key) == old.at(&[key]) {
                spec.remove(key);
            } else if applies(new) && is_allocated && !spec.has(key) {
                spec.copy_from(old, &[key]);
            }
        }
    }
    if has_cluster_ip(new) {
        addresses(spec);
    }
    node_ports(spec, old);
}

fn has_cluster_ip(spec: Value<'_>) -> bool {
    spec.text_at(&["type"]) != "ExternalName"
}

fn has_node_ports(spec: Value<'_>) -> bool {
    spec.text_at(&["type"]) == "NodePort" || is_load_balancer(spec)
}

fn is_load_balancer(spec: Value<'_>) -> bool {
    spec.text_at(&["type"]) == "LoadBalancer"
}

fn has_health_check(spec: Value<'_>) -> bool {
    is_load_balancer(spec) && spec.text_at(&["externalTrafficPolicy"]) == "Local"
}

fn has_external_traffic(spec: Value<'_>) -> bool {
    is_externally_accessible(spec.text_at(&["type"]), spec.at(&["externalIPs"]))
}

fn addresses(spec: &mut Fields<'_>) {
    let arena = spec.arena;
    spec.fill("clusterIP", CLUSTER_IP);
    spec.fill("clusterIPs", Value::list(arena, [spec.get("clusterIP")]));
    // With no address and no selector, nothing ties a Service to the cluster's families.
    let is_unbound = spec.text("clusterIP") == "None" && !spec.has("selector");
    spec.fill("ipFamilyPolicy", if is_unbound { "RequireDualStack" } else { "SingleStack" });
    let family = |address: &str| Value::from(if address.contains(':') { "IPv6" } else { "IPv4" });
    spec.fill("ipFamilies", Value::list(arena, spec.get("clusterIPs").strings().map(family)));
    if is_unbound
        && spec.text("ipFamilyPolicy") != "SingleStack"
        && let [only] = spec.get("ipFamilies").items()
    {
        spec.extend("ipFamilies", [if only.as_str() == Some("IPv4") { "IPv6" } else { "IPv4" }.into()]);
    }
}

fn node_ports<'a>(spec: &mut Fields<'a>, old: Value<'a>) {
    let new = spec.given;
    let assigned = |spec: Value<'a>| {
        let ports = spec.at(&["ports"]).items().iter();
        ports.filter_map(|port| Some((port.text_at(&["name"]), port.get("nodePort")?.as_int()?)))
    };
    let before: BTreeMap<_, _> = assigned(old).collect();
    let (held, asked): (BTreeSet<_>, BTreeSet<_>) =
        (before.values().copied().collect(), assigned(new).map(|(_, number)| number).collect());
    if !has_node_ports(new) {
        if asked.is_subset(&held) {
            spec.edit_items("ports", |port| port.remove("nodePort"));
        }
        return;
    }
    let mut free = (FIRST_NODE_PORT..).filter(|number| !held.contains(number) && !asked.contains(number));
    let allocates = new.at(&["allocateLoadBalancerNodePorts"]).as_bool() != Some(false);
    // Ports that differ only in protocol share a node port.
    let mut by_port = BTreeMap::new();
    spec.edit_items("ports", |port| {
        let kept = before.get(port.text("name")).copied().filter(|number| !asked.contains(number));
        let number = port.get("nodePort").as_int().or(kept);
        let shared = by_port.entry(port.get("port").as_int()).or_insert_with(|| number.or_else(|| free.next()));
        if let Some(number) = number.or(shared.filter(|_| allocates)) {
            port.set("nodePort", number);
        }
    });
    if has_health_check(new) {
        spec.fill("healthCheckNodePort", free.next().unwrap_or_default());
    }
}
