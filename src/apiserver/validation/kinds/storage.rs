//! Claims, volumes and storage classes.
//!
//! Follows `pkg/apis/core/validation/validation.go` and `pkg/apis/storage/validation/validation.go` of Kubernetes v1.34.

use super::super::Place;
use super::super::forms::{dns_label, dns_subdomain, qualified_name};
use super::super::pod::scheduling::NODE_SELECTOR;
use super::super::rule::Rule::{Each, Enum, Fields, Form, MaxBytes, OneOf, Required, RequiredBecause, With};
use super::super::rule::{Rule, Table};
use super::super::selector::SELECTOR;

pub const CLAIM_SPEC: Rule = With(claim_spec);

/// An empty name asks for no class.
const CLASS_NAME: &[Rule] = &[Form(|name| if name.is_empty() { Vec::new() } else { dns_subdomain(name) })];
const CLAIM: Table = &[
    ("accessModes", &[RequiredBecause("at least 1 access mode is required"), With(access_modes)]),
    ("selector", &[SELECTOR]),
    ("storageClassName", CLASS_NAME),
    ("volumeMode", &[Enum]),
    ("dataSource", &[With(data_source)]),
    ("dataSourceRef", &[With(data_source), Fields(&[("namespace", &[Form(dns_label)])])]),
    ("volumeAttributesClassName", CLASS_NAME),
];

pub const VOLUME_SPEC: Table = &[
    ("accessModes", &[Required, With(access_modes)]),
    ("capacity", &[Required]),
    ("persistentVolumeReclaimPolicy", &[Enum]),
    ("storageClassName", CLASS_NAME),
    ("volumeMode", &[Enum]),
    (
        "nodeAffinity",
        &[Fields(&[("required", &[RequiredBecause("must specify required node constraints"), NODE_SELECTOR])])],
    ),
];

pub const CLASS: Table = &[
    ("provisioner", &[Required, Form(|name| qualified_name(&name.to_lowercase()))]),
    (
        "reclaimPolicy",
        &[With(|policy| policy.follow(if policy.is_empty() { &[] } else { &[OneOf(&["Delete", "Retain"])] }))],
    ),
    ("volumeBindingMode", &[Enum]),
    ("allowedTopologies", &[Each(&[Fields(&[("matchLabelExpressions", &[Each(&[Fields(TOPOLOGY)])])])])]),
];
const TOPOLOGY: Table = &[("key", &[Form(qualified_name)]), ("values", &[Required])];

pub fn claim(claim: Place<'_>) {
    claim.field("spec").follow(&[CLAIM_SPEC]);
    if claim.is_create() {
        return;
    }
    // A claim may shrink back after a failed expansion, but never to what it has already.
    let request = claim.at(&["spec", "resources", "requests", "storage"]);
    let old = |path| request.holding(claim.walk.old.at(path)).quantity();
    if !request.is_empty()
        && request.quantity() < old(&["spec", "resources", "requests", "storage"])
        && request.quantity() <= old(&["status", "capacity", "storage"])
    {
        request.forbidden("field can not be less than status.capacity");
    }
}

fn claim_spec(spec: Place<'_>) {
    spec.check(CLAIM);
    let resources = spec.field("resources");
    let storage = resources.at(&["requests", "storage"]).spelled_as(resources.key("storage"));
    match storage.quantity() {
        None => storage.required(""),
        Some(amount) if amount.sign() <= 0 => storage.invalid("must be greater than zero"),
        Some(_) => {}
    }
    if let (Some(source), Some(reference)) = (spec.get("dataSource"), spec.get("dataSourceRef"))
        && ["apiGroup", "kind", "name"].iter().any(|field| source.text_of(field) != reference.text_of(field))
    {
        spec.holding(source.value).invalid("must match dataSourceRef");
    }
}

fn access_modes(modes: Place<'_>) {
    modes.items().for_each(|mode| mode.spelled_as_parent().follow(&[Enum]));
    let is_exclusive = |mode: &str| mode == "ReadWriteOncePod";
    if modes.value.strings().any(is_exclusive) && !modes.value.strings().all(is_exclusive) {
        modes.forbidden("may not use ReadWriteOncePod with other access modes");
    }
}

fn data_source(source: Place<'_>) {
    source.check(&[("name", &[Required]), ("kind", &[Required]), ("apiGroup", CLASS_NAME)]);
    let kind = source.text_of("kind");
    if source.text_of("apiGroup").is_empty() && kind != "PersistentVolumeClaim" {
        source.holding(kind).invalid("must be 'PersistentVolumeClaim' when referencing the default apiGroup");
    }
}

pub fn csi_driver(name: Place<'_>) {
    name.follow(&[MaxBytes(63), Form(|name| dns_subdomain(&name.to_lowercase()))]);
}
