//! Roles and their bindings. Whether the requester may grant a role is a matter of authorization, and not checked.
//!
//! Follows `pkg/apis/rbac/validation/validation.go` of Kubernetes v1.34.

use super::super::Place;
use super::super::forms::{dns_subdomain, path_segment};
use super::super::rule::Rule::{Always, Each, Fields, Form, OneOf, Required, RequiredBecause, With};
use super::super::rule::{Rule, Table};
use super::super::selector::SELECTOR;

const IN_RBAC: &[Rule] = &[Always(|group| group.one_of(&["rbac.authorization.k8s.io"]))];

pub const ROLE: Table = &[("rules", &[Each(&[With(rule), With(namespaced_rule)])])];
pub const CLUSTER_ROLE: Table = &[
    ("rules", &[Each(&[With(rule)])]),
    (
        "aggregationRule",
        &[Fields(&[(
            "clusterRoleSelectors",
            &[
                RequiredBecause("at least one clusterRoleSelector required if aggregationRule is non-nil"),
                Each(&[SELECTOR]),
            ],
        )])],
    ),
];

fn rule(rule: Place<'_>) {
    rule.check(&[("verbs", &[RequiredBecause("verbs must contain at least one value")])]);
    match rule.get("nonResourceURLs") {
        Some(urls) if rule.count(&["apiGroups", "resources", "resourceNames"]) > 0 => {
            urls.invalid("rules cannot apply to both regular resources and non-resource URLs");
        }
        Some(_) => {}
        None => rule.check(&[
            ("apiGroups", &[RequiredBecause("resource rules must supply at least one api group")]),
            ("resources", &[RequiredBecause("resource rules must supply at least one resource")]),
        ]),
    }
}

fn namespaced_rule(rule: Place<'_>) {
    if let Some(urls) = rule.get("nonResourceURLs") {
        urls.invalid("namespaced rules cannot apply to non-resource URLs");
    }
}

pub fn binding(binding: Place<'_>) {
    let (role, is_namespaced) = (binding.field("roleRef"), binding.text_of("kind") == "RoleBinding");
    role.check(&[("apiGroup", IN_RBAC)]);
    role.field("kind").one_of(if is_namespaced { &["Role", "ClusterRole"][..] } else { &["ClusterRole"] });
    role.check(&[("name", &[Required, Form(path_segment)])]);
    for subject in binding.each("subjects") {
        subject.check(&[("name", &[Required]), ("kind", &[OneOf(&["ServiceAccount", "User", "Group"])])]);
        match subject.text_of("kind") {
            "ServiceAccount" => {
                subject.check(&[("name", &[Form(dns_subdomain)]), ("apiGroup", &[OneOf(&[""])])]);
                if !is_namespaced {
                    subject.check(&[("namespace", &[Required])]);
                }
            }
            "User" | "Group" => subject.check(&[("apiGroup", IN_RBAC)]),
            _ => {}
        }
    }
}
