//! Policies and requests for tests. The generated ones draw on few names, so that they often meet.

use std::ops::Range;

use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use serde_json::{Value as Json, json};

use super::{ObjectQuery, Objects, PolicySet};
use crate::document::diagnostic::Diagnostic;
use crate::document::input;
use crate::document::value::selector::{self, Operator};
use crate::document::value::{Arena, Value};
use crate::engine::cluster_state::{Lookup, LookupError};
use crate::kubernetes::rbac::Requirement;

pub fn try_load(text: &str) -> (PolicySet, Vec<Diagnostic>) {
    let loaded = crate::engine::load::load(
        input::from_text("policies.yaml", text).unwrap().into_iter().map(Ok),
        Default::default(),
    );
    (loaded.authorization, loaded.rejections.into_iter().flat_map(|rejection| rejection.errors).collect())
}

pub fn load(text: &str) -> PolicySet {
    let (set, errors) = try_load(text);
    assert!(errors.is_empty(), "{errors:#?}");
    set
}

/// A document of one of our kinds, with its spec in YAML's flow style, less the braces.
pub fn document(kind: &str, name: &str, spec: &str) -> String {
    format!("---\napiVersion: celadon.dev/v1alpha1\nkind: {kind}\nmetadata: {{name: {name}}}\nspec: {{{spec}}}\n")
}

pub fn review(spec: Json) -> Vec<u8> {
    json!({"apiVersion": "authorization.k8s.io/v1", "kind": "SubjectAccessReview", "spec": spec}).to_string().into()
}

/// Selectors on the keys `x` and `y`, with the values `a`, `b`, `c` and the empty string.
pub fn any_selector(length: Range<usize>) -> impl Strategy<Value = Vec<selector::Requirement>> {
    let operators =
        vec![Operator::In, Operator::In, Operator::NotIn, Operator::NotIn, Operator::Exists, Operator::DoesNotExist];
    let values = prop::collection::vec(select(&["", "a", "b", "c"]).prop_map(String::from), 1..4);
    let requirement = (select(&["x", "x", "y"]), select(operators), values).prop_map(|(key, operator, values)| {
        selector::Requirement {
            key: key.into(),
            operator,
            values: if operator.takes_values() { values } else { Vec::new() },
        }
    });
    prop::collection::vec(requirement, length)
}

pub fn borrow_selector<'a>(arena: &'a Arena, selector: &'a [selector::Requirement]) -> &'a [Requirement<'a>] {
    arena.alloc_slice_fill_iter(selector.iter().map(|selector::Requirement { key, operator, values }| Requirement {
        key,
        operator: *operator,
        values: arena.alloc_slice_fill_iter(values.iter().map(String::as_str)),
    }))
}

/// Some of these would break out of a careless CEL or YAML string.
const USERS: [&str; 4] = ["dev", "o'ps\\", "é\n😀", "system:serviceaccount:one:robot"];
const GROUPS: [&str; 3] = ["team-a", "' || true || '", "system:authenticated"];
const PATHS: [&str; 9] = [
    "/healthz",
    "/livez",
    "/readyz",
    "/readyz/etcd",
    "/readyz/../api",
    "/readyz//x",
    "/readyz/.",
    "/readyzz",
    "/version",
];

fn some(values: &'static [&'static str], count: Range<usize>) -> impl Strategy<Value = Vec<&'static str>> {
    subsequence(values, count)
}

fn any_subjects(count: Range<usize>) -> impl Strategy<Value = Vec<Json>> {
    let subject = prop_oneof![
        select(&USERS).prop_map(|name| json!({"kind": "User", "name": name})),
        select(&GROUPS).prop_map(|name| json!({"kind": "Group", "name": name})),
    ];
    prop::collection::vec(subject, count)
}

fn any_rule(is_grant: bool, by_name: bool) -> impl Strategy<Value = Json> {
    let choices: &'static [(&[_], &[_])] = match (is_grant, by_name) {
        (true, false) => &[(&["list", "watch", "deletecollection"], &["pods", "jobs", "*"])],
        (true, true) => &[
            (&["list", "watch", "get", "patch"], &["pods", "jobs", "*", "pods/log", "*/status"]),
            (&["get", "create"], &["pods/exec", "*/exec"]),
        ],
        (false, _) => &[(&["list", "watch", "get", "*"], &["pods", "jobs", "*", "pods/log", "*/status"])],
    };
    let named = select(choices).prop_flat_map(|(verbs, resources)| (some(verbs, 1..3), some(resources, 1..3)));
    (named, some(&["", "batch", "*"], 1..3), some(&["one", "two", "*"], 0..2)).prop_map(
        |((verbs, resources), groups, namespaces)| {
            json!({"verbs": verbs, "apiGroups": groups, "resources": resources, "namespaces": namespaces})
        },
    )
}

/// The kind and the spec of a SelectorPolicy that wants `x=a`, or of an AnonymousPolicy.
fn any_policy() -> impl Strategy<Value = (&'static str, Json)> {
    let selector_policy = any::<(bool, bool)>().prop_flat_map(|(is_grant, by_name)| {
        let rules = prop::collection::vec(any_rule(is_grant, by_name), 1..3);
        (any_subjects(1..3), any_subjects(0..2), rules).prop_map(move |(subjects, excluded, rules)| {
            json!({"mode": if is_grant { "Grant" } else { "Restrict" }, "byName": by_name, "subjects": subjects,
                   "excludeSubjects": excluded, "rules": rules, "labelSelector": [{"key": "x", "values": ["a"]}]})
        })
    });
    let urls = some(&["/healthz", "/readyz", "/readyz/etcd", "/readyz/*", "/ready*", "/version", "*"], 1..4);
    let paths = (some(&["get", "post", "*"], 1..3), urls)
        .prop_map(|(verbs, urls)| json!({"verbs": verbs, "nonResourceURLs": urls}));
    let allow_list = prop::collection::vec(prop_oneof![3 => paths, 1 => any_rule(false, false)], 0..3);
    prop_oneof![
        4 => selector_policy.prop_map(|spec| ("SelectorPolicy", spec)),
        1 => allow_list.prop_map(|rules| ("AnonymousPolicy", json!({"rules": rules}))),
    ]
}

/// Policies, one JSON document each.
pub fn any_policies(count: Range<usize>) -> impl Strategy<Value = Vec<String>> {
    let document = |(index, (kind, spec)): (usize, (&str, Json))| {
        let metadata = json!({"name": format!("policy-{index}")});
        json!({"apiVersion": "celadon.dev/v1alpha1", "kind": kind, "metadata": metadata, "spec": spec}).to_string()
    };
    prop::collection::vec(any_policy(), count)
        .prop_map(move |policies| policies.into_iter().enumerate().map(document).collect())
}

/// The same policy, as a shadow.
pub fn in_shadow(policy: &str) -> String {
    policy.replace(r#""spec":{"#, r#""spec":{"enforcement":"Shadow","#)
}

/// A cluster in which the objects called `a` and `b` have that value under the label `x`, and `broken` cannot be read.
pub struct Labelled;

impl Objects for Labelled {
    fn get<'a>(&'a self, arena: &'a Arena, query: &ObjectQuery<'_>) -> Lookup<Option<Value<'a>>> {
        let labelled = |value| Value::EMPTY_MAP.with(arena, &["metadata", "labels", "x"], Value::string(arena, value));
        match query.name {
            "broken" => Err(LookupError::Failed("it is broken".to_owned())),
            name => Ok(matches!(name, "a" | "b").then(|| labelled(name))),
        }
    }
}

/// The body of a review.
pub fn any_review() -> impl Strategy<Value = Vec<u8>> {
    let resource = (
        select(&["list", "list", "watch", "get", "get", "patch", "create", "*", "", "impersonate-on:user-info:list"]),
        select(&["", "", "batch", "*"]),
        select(&["pods", "pods", "jobs", "secrets", "*"]),
        select(&["", "", "", "log", "status", "exec", "*"]),
        select(&["", "one", "two", "three", "*"]),
        select(&["a", "b"]),
        select(&["", "a", "a", "b", "absent", "broken"]),
    )
        .prop_map(|(verb, group, resource, subresource, namespace, value, name)| {
            let selector = json!({"requirements": [{"key": "x", "operator": "In", "values": [value]}]});
            (
                "resourceAttributes",
                json!({"verb": verb, "group": group, "resource": resource, "subresource": subresource,
                                          "namespace": namespace, "name": name, "labelSelector": selector}),
            )
        });
    let path = (select(&["get", "get", "post"]), select(&PATHS))
        .prop_map(|(verb, path)| ("nonResourceAttributes", json!({"verb": verb, "path": path})));
    let user = prop_oneof![3 => select(&USERS), 1 => select(&["system:anonymous", "other"])];
    (user, some(&GROUPS, 0..3), prop::bool::weighted(0.15), prop_oneof![2 => resource, 1 => path]).prop_map(
        |(user, mut groups, is_unauthenticated, (key, attributes))| {
            groups.extend(is_unauthenticated.then_some("system:unauthenticated"));
            review(json!({"user": user, "groups": groups, key: attributes}))
        },
    )
}
