//! Network policies.
//!
//! Follows `pkg/apis/networking/validation/validation.go` of Kubernetes v1.34.

use std::net::IpAddr;

use super::super::Place;
use super::super::forms::{self, cidr, parse_cidr};
use super::super::rule::Rule::{Each, Fields, Holds, OneOf, Required, With};
use super::super::rule::{PORT, Rule, Table};
use super::super::selector::SELECTOR;
use crate::document::value::Value;

const PORTS: &[Rule] = &[Each(&[With(port)])];
const PEERS: &[Rule] = &[Each(&[With(peer)])];

pub const SPEC: Table = &[
    ("podSelector", &[SELECTOR]),
    ("ingress", &[Each(&[Fields(&[("ports", PORTS), ("from", PEERS)])])]),
    ("egress", &[Each(&[Fields(&[("ports", PORTS), ("to", PEERS)])])]),
    (
        "policyTypes",
        &[
            Holds(|types| types.value.items().len() <= 2, "may not specify more than two policyTypes"),
            Each(&[OneOf(&["Ingress", "Egress"])]),
        ],
    ),
];

fn port(port: Place<'_>) {
    port.check(&[("protocol", &[OneOf(&["TCP", "UDP", "SCTP"])]), ("port", &[With(forms::port)])]);
    let Some(end) = port.get("endPort") else { return };
    match port.value.at(&["port"]) {
        Value::Null => end.invalid("may not be specified when `port` is not specified"),
        Value::Int(start) if end.value.as_int() < Some(start) => {
            end.holding(start).invalid("must be greater than or equal to `port`")
        }
        Value::Int(_) => end.follow(&[PORT]),
        _ => end.invalid("may not be specified when `port` is non-numeric"),
    }
}

fn peer(peer: Place<'_>) {
    peer.check(&[("podSelector", &[SELECTOR]), ("namespaceSelector", &[SELECTOR]), ("ipBlock", &[With(block)])]);
    match peer.value.entries().len() {
        0 => peer.required("must specify a peer"),
        2.. if peer.has("ipBlock") => peer.forbidden("may not specify both ipBlock and another peer"),
        _ => {}
    }
}

fn block(block: Place<'_>) {
    block.check(&[("cidr", &[Required, With(cidr)]), ("except", &[Each(&[With(cidr)])])]);
    let Some((network, length)) = parse_cidr(block.text_of("cidr")) else { return };
    for exception in block.each("except") {
        let Some((address, own_length)) = parse_cidr(exception.text()) else { continue };
        let shared_bits = match (network, address) {
            (IpAddr::V4(a), IpAddr::V4(b)) => Some((a.to_bits() ^ b.to_bits()).leading_zeros()),
            (IpAddr::V6(a), IpAddr::V6(b)) => Some((a.to_bits() ^ b.to_bits()).leading_zeros()),
            // Go takes an IPv4 address in IPv6 form for either.
            _ if network.to_canonical().is_ipv4() == address.to_canonical().is_ipv4() => continue,
            _ => None,
        };
        if shared_bits < Some(length) || own_length <= length {
            exception.invalid("must be a strict subset of `cidr`");
        }
    }
}
