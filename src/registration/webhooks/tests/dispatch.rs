//! A model of the API server's dispatch, which holds random plans against the engine.
//!
//! A webhook matches as a policy does, so each rendered webhook is loaded as a policy to see which requests it gets.

use std::cell::RefCell;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use serde_json::{Value, json};

use super::super::{Plan, Route};
use super::{bundle_with, endpoint};
use crate::apiserver::Bundle;
use crate::document::value::Arena;
use crate::document::value::testing::{parse, seeded};
use crate::engine::admission::{Engine, Event, Observer, Outcome, Request, Selection};
use crate::engine::policy::{FailurePolicy, Phase, Policy};

type GroupVersion = (&'static str, &'static str);

/// Resources, each with its kind, whether it is namespaced, and the group versions that serve it.
const SERVED: [(&str, &str, bool, &[GroupVersion]); 5] = [
    ("pods", "Pod", true, &[("", "v1")]),
    ("nodes", "Node", false, &[("", "v1")]),
    ("namespaces", "Namespace", false, &[("", "v1")]),
    ("events", "Event", true, &[("", "v1"), ("events.k8s.io", "v1")]),
    ("horizontalpodautoscalers", "HorizontalPodAutoscaler", true, &[("autoscaling", "v1"), ("autoscaling", "v2")]),
];

/// Of objects, and of the namespaces `n0` to `n3`.
fn label_sets() -> [Value; 4] {
    [json!({}), json!({"a": "1"}), json!({"a": "2", "b": "1"}), json!({"b": "2"})]
}

#[derive(Clone, Debug)]
struct Case {
    resource: (&'static str, &'static str, bool, &'static [GroupVersion]),
    requested: GroupVersion,
    name: &'static str,
    namespace: usize,
    labels: usize,
    /// Present in an update.
    old_labels: Option<usize>,
}

impl Case {
    fn request(&self, sent: GroupVersion) -> Value {
        let (resource, kind, is_namespaced, _) = self.resource;
        let name = |(group, version)| json!({"group": group, "version": version, "resource": resource, "kind": kind});
        let object = |labels: usize| json!({"metadata": {"name": self.name, "labels": label_sets()[labels]}});
        let mut request = json!({
            "operation": if self.old_labels.is_some() { "UPDATE" } else { "CREATE" }, "name": self.name,
            "kind": name(sent), "resource": name(sent), "requestResource": name(self.requested),
            "object": object(self.labels), "oldObject": self.old_labels.map(object),
        });
        if is_namespaced || resource == "namespaces" {
            request["namespace"] = format!("n{}", self.namespace).into();
        }
        request
    }
}

fn any_case() -> impl Strategy<Value = Case> {
    let parts = (
        select(&SERVED[..]),
        0..2_usize,
        select(&["x", "y"][..]),
        0..4_usize,
        0..4_usize,
        proptest::option::of(0..4_usize),
    );
    parts.prop_map(|(resource, version, name, namespace, labels, old_labels)| Case {
        resource,
        requested: resource.3[version % resource.3.len()],
        name,
        namespace,
        labels,
        old_labels,
    })
}

fn any_selector(weight: f64) -> impl Strategy<Value = Value> {
    let operators = [
        ("In", json!(["1"])),
        ("In", json!(["2"])),
        ("NotIn", json!(["1"])),
        ("Exists", json!([])),
        ("DoesNotExist", json!([])),
    ];
    let requirement = (select(&["a", "b"][..]), select(operators.to_vec()))
        .prop_map(|(key, (operator, values))| json!({"key": key, "operator": operator, "values": values}));
    proptest::option::weighted(weight, vec(requirement, 1..3)).prop_map(|it| json!({"matchExpressions": it}))
}

/// With `has_versions`, rules name groups and versions. Otherwise they are about every version of a resource.
fn any_criteria(has_versions: bool) -> impl Strategy<Value = Value> {
    let some = |all: &'static [&'static str]| prop_oneof![2 => subsequence(all, 1..=2), 1 => Just(vec!["*"])];
    let resources = some(&["pods", "nodes", "namespaces", "events", "horizontalpodautoscalers"]);
    let versions = (some(&["", "autoscaling", "events.k8s.io"]), some(&["v1", "v2"]))
        .prop_map(move |it| if has_versions { it } else { (vec!["*"], vec!["*"]) });
    let (scope, names) =
        (select(&["*", "*", "*", "*", "Namespaced", "Cluster"][..]), proptest::option::weighted(0.1, Just(["x"])));
    let rule = (versions, some(&["CREATE", "UPDATE"]), resources, scope, names).prop_map(
        |(versions, operations, resources, scope, names)| {
            json!({
                "apiGroups": versions.0, "apiVersions": versions.1, "operations": operations, "resources": resources,
                "scope": scope, "resourceNames": names,
            })
        },
    );
    let (rules, policy) = (|count| vec(rule.clone(), count), select(&["Equivalent", "Equivalent", "Exact"][..]));
    (rules(1..3), rules(0..2), policy, any_selector(0.4), any_selector(0.25)).prop_map(
        |(rules, excluded, policy, namespaces, objects)| {
            json!({
                "resourceRules": rules, "excludeResourceRules": excluded, "matchPolicy": policy,
                "namespaceSelector": namespaces, "objectSelector": objects,
            })
        },
    )
}

fn any_policies(has_versions: bool) -> impl Strategy<Value = Vec<(Value, Value)>> {
    let bound = proptest::option::weighted(0.25, any_criteria(has_versions));
    let policy =
        (any_criteria(has_versions), bound, select(&["Fail", "Ignore"][..])).prop_map(|(own, bound, failure)| {
            (json!({"matchConstraints": own, "failurePolicy": failure}), json!({"matchResources": bound}))
        });
    vec(policy, 1..5)
}

#[derive(Default)]
struct Runs(RefCell<Vec<(usize, Outcome)>>);

impl Observer for Runs {
    fn observe(&self, policy: &Policy, event: Event<'_>) {
        if let Event::Finished(outcome) = event {
            self.0.borrow_mut().push((policy.index, outcome));
        }
    }
}

fn runs(bundle: &Bundle, selection: Selection, request: &Value) -> Vec<(usize, Outcome)> {
    let (arena, text, observer) = (Arena::new(), request.to_string(), Runs::default());
    let engine = Engine { selection, observer: &observer, ..Engine::new(&bundle.admission, &bundle.cluster) };
    engine.validate(&arena, &Request::from_value(parse(&arena, &text)).unwrap()).unwrap();
    observer.0.take()
}

fn load(phase: Phase, policies: &[(Value, Value)]) -> Bundle {
    let namespace = |(index, labels)| json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": format!("n{index}"), "labels": labels}});
    bundle_with(phase, policies, label_sets().into_iter().enumerate().map(namespace))
}

struct Webhook {
    rendered: Value,
    route: Route,
    /// A policy with its selectors and conditions, for every resource.
    filter: Bundle,
}

impl Webhook {
    fn new(rendered: Value) -> Self {
        let route = Route::all().find(|route| rendered["clientConfig"]["service"]["path"] == route.path()).unwrap();
        let every = json!([{"apiGroups": ["*"], "apiVersions": ["*"], "operations": ["*"], "resources": ["*"]}]);
        let constraints = json!({
            "resourceRules": every, "namespaceSelector": rendered["namespaceSelector"], "objectSelector": rendered["objectSelector"],
        });
        let policy = json!({"matchConstraints": constraints, "matchConditions": rendered["matchConditions"]});
        Self { filter: load(Phase::Validating, &[(policy, json!({}))]), route, rendered }
    }

    /// The version in which it gets the request, if it does.
    fn gets(&self, case: &Case) -> Option<GroupVersion> {
        let (request, (resource, _, is_namespaced, versions)) = (case.request(case.requested), case.resource);
        let has_rule = |&&(group, version): &&GroupVersion| {
            self.rendered["rules"].as_array().unwrap().iter().any(|rule| {
                let lists = |field: &str, value: &str| {
                    rule[field].as_array().unwrap().iter().any(|it| it == "*" || it == value)
                };
                (lists("apiGroups", group) && lists("apiVersions", version) && lists("resources", resource))
                    && lists("operations", request["operation"].as_str().unwrap())
                    && rule["scope"] != if is_namespaced { "Cluster" } else { "Namespaced" }
            })
        };
        let others = versions.iter().filter(|_| self.rendered["matchPolicy"] == "Equivalent");
        let sent = *[&case.requested].into_iter().chain(others).find(has_rule)?;
        let outcome = runs(&self.filter, Selection::default(), &request).pop()?.1;
        assert_ne!(outcome, Outcome::Error, "{}", self.rendered);
        (outcome == Outcome::Allowed).then_some(sent)
    }
}

/// Mutating policies match as validating ones do, so their runs are counted on validating twins.
fn check(phase: Phase, policies: &[(Value, Value)], cases: &[Case], is_exact: bool) {
    let (plan, twins) = (Plan::of(&load(phase, policies).admission), load(Phase::Validating, policies));
    let webhooks: Vec<_> = plan.webhooks(phase, &endpoint(), None).into_iter().map(Webhook::new).collect();
    for case in cases {
        let native: Vec<_> = runs(&twins, Selection::default(), &case.request(case.requested));
        let native: Vec<_> = native.into_iter().map(|(index, _)| (index, Outcome::Allowed)).collect();
        let called: Vec<_> = webhooks.iter().filter_map(|it| Some((it, it.gets(case)?))).collect();
        let dispatched = called.iter().flat_map(|(it, sent)| runs(&twins, it.route.selection, &case.request(*sent)));
        let mut dispatched: Vec<_> = dispatched.collect();
        dispatched.sort();
        assert_eq!(dispatched, native, "each policy runs once, in its own version: {case:?}");

        let is_closed =
            |(index, _): &(usize, _)| twins.admission.policies()[*index].failure_policy == FailurePolicy::Fail;
        let fails_closed = called.iter().any(|(it, _)| it.rendered["failurePolicy"] == "Fail");
        if native.iter().any(is_closed) {
            assert!(fails_closed, "it must fail closed: {case:?}");
        } else if is_exact && fails_closed {
            let is_excused = phase == Phase::Mutating && !plan.widened.is_empty() && !native.is_empty();
            assert!(is_excused, "it must fail open: {case:?}");
        }

        for labels in (0..label_sets().len()).filter(|_| phase == Phase::Mutating && is_exact) {
            let Some(first) = webhooks.iter().position(|it| it.gets(case).is_some()) else { break };
            let mutated = Case { labels, ..case.clone() };
            assert!(
                webhooks[first + 1..].iter().all(|it| it.gets(&mutated).is_none()),
                "it is mutated twice: {case:?}"
            );
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 60, ..seeded() })]

    #[test]
    fn a_request_fails_closed_just_if_a_policy_that_fails_closed_matches(
        phase in select(&[Phase::Mutating, Phase::Validating][..]),
        policies in any_policies(false),
        cases in vec(any_case(), 60),
    ) {
        check(phase, &policies, &cases, true);
    }

    /// A plan does not know which versions a cluster serves, so here it may fail closed for more.
    #[test]
    fn each_policy_that_matches_natively_runs_once_in_its_own_version(
        phase in select(&[Phase::Mutating, Phase::Validating][..]),
        policies in any_policies(true),
        cases in vec(any_case(), 60),
    ) {
        check(phase, &policies, &cases, false);
    }
}
