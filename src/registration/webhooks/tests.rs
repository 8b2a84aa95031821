//! What plans look like, and a model of the API server's dispatch that holds them against the engine.

use std::cell::RefCell;

use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use serde_json::{Value, json};

use super::*;
use crate::apiserver::Bundle;
use crate::document::input;
use crate::document::value::Arena;
use crate::document::value::testing::{parse, seeded};
use crate::engine::admission::{Engine, Event, Observer, Outcome, Request};
use crate::engine::policy::Operation;

fn rule(group: &str, version: &str, resource: &str) -> Value {
    json!({"apiGroups": [group], "apiVersions": [version], "operations": ["CREATE"], "resources": [resource]})
}

fn on(rule: Value) -> Value {
    json!({"matchConstraints": {"resourceRules": [rule]}})
}

fn with(mut base: Value, extra: Value) -> Value {
    json_patch::merge(&mut base, &extra);
    base
}

/// Policies named `p0`, `p1` and so on, from additions to a policy's spec and to its binding's.
fn bundle(phase: Phase, policies: &[(Value, Value)]) -> Bundle {
    let (spec, binding) = match phase {
        Phase::Validating => (json!({"validations": [{"expression": "true"}]}), json!({"validationActions": ["Deny"]})),
        Phase::Mutating => {
            let mutation =
                json!({"patchType": "JSONPatch", "jsonPatch": {"expression": "[JSONPatch{op: 'remove', path: '/a'}]"}});
            (json!({"reinvocationPolicy": "Never", "failurePolicy": "Fail", "mutations": [mutation]}), json!({}))
        }
    };
    let documents = policies.iter().enumerate().flat_map(|(index, (own, bound))| {
        let name = format!("p{index}");
        let binding = with(with(binding.clone(), json!({"policyName": name})), bound.clone());
        [(phase.policy_kind(), with(spec.clone(), own.clone())), (phase.binding_kind(), binding)].map(|(kind, spec)| {
            json!({"apiVersion": "admissionregistration.k8s.io/v1", "kind": kind, "metadata": {"name": name}, "spec": spec})
        })
    });
    let text: String = documents.map(|document| format!("---\n{document}\n")).collect();
    Bundle::from_objects(input::from_text("test.yaml", &text).unwrap().into_iter().map(Ok)).unwrap()
}

fn webhooks(phase: Phase, policies: &[(Value, Value)]) -> Vec<Value> {
    let address = Address::Service { namespace: "celadon".into(), name: "celadon".into(), port: 443 };
    let endpoint = WebhookEndpoint { address, spared_namespaces: vec!["celadon".into()], timeout_seconds: 10 };
    Plan::of(&bundle(phase, policies).admission).webhooks(phase, &endpoint, None)
}

/// One field of each webhook.
fn column(webhooks: &[Value], pointer: &str) -> Value {
    webhooks.iter().map(|webhook| webhook.pointer(pointer).cloned().unwrap_or_default()).collect()
}

#[test]
fn a_webhook_fails_closed_only_where_a_policy_can_deny() {
    let ignored = |resource| with(on(rule("", "v1", resource)), json!({"failurePolicy": "Ignore"}));
    let found = webhooks(
        Phase::Validating,
        &[
            (on(rule("", "v1", "pods")), json!({})),
            (ignored("pods"), json!({})),
            (ignored("secrets"), json!({})),
            (on(rule("", "v1", "services")), json!({"validationActions": ["Warn"]})),
        ],
    );
    assert_eq!(column(&found, "/failurePolicy"), json!(["Fail", "Ignore"]));
    assert_eq!(column(&found, "/rules/0/resources"), json!([["pods"], ["secrets", "services"]]));
    assert_eq!(column(&found, "/name"), json!(["validate.celadon.dev", "validate-2.celadon.dev"]));
}

#[test]
fn bindings_narrow_the_rules_and_shared_selectors_carry_over() {
    let bound = |labels| json!({"matchResources": {"resourceRules": [rule("", "*", "pods")], "namespaceSelector": {"matchLabels": labels}}});
    let any = on(with(rule("*", "v1", "*"), json!({"operations": ["*"]})));
    let found = webhooks(
        Phase::Mutating,
        &[(any.clone(), bound(json!({"a": "1", "b": "2"}))), (any, bound(json!({"a": "1"})))],
    );
    assert_eq!(column(&found, "/rules"), json!([[with(rule("", "v1", "pods"), json!({"scope": "*"}))]]));
    assert_eq!(
        found[0]["namespaceSelector"]["matchExpressions"],
        json!([{"key": NAME_LABEL, "operator": "NotIn", "values": ["celadon"]}, {"key": "a", "operator": "In", "values": ["1"]}])
    );
}

#[test]
fn only_if_needed_policies_get_a_reinvocable_webhook_and_mutation_skips_deletes() {
    let again = with(rule("", "v1", "pods"), json!({"operations": ["*"]}));
    let again = with(on(again), json!({"reinvocationPolicy": "IfNeeded"}));
    let found = webhooks(Phase::Mutating, &[(again, json!({})), (on(rule("", "v1", "secrets")), json!({}))]);
    assert_eq!(column(&found, "/clientConfig/service/path"), json!(["/mutate", "/mutate/if-needed"]));
    assert_eq!(column(&found, "/reinvocationPolicy"), json!(["Never", "IfNeeded"]));
    assert_eq!(found[1]["rules"].as_array().unwrap().len(), 1);
    assert_eq!(found[1]["rules"][0]["operations"], json!(["CREATE", "UPDATE", "CONNECT"]));
}

#[test]
fn leases_are_spared_with_a_warning() {
    let (leases, everything) = (on(rule("coordination.k8s.io", "v1", "leases")), on(rule("*", "*", "*")));
    assert!(webhooks(Phase::Validating, &[(leases.clone(), json!({}))]).is_empty());
    let found = webhooks(Phase::Validating, &[(everything.clone(), json!({}))]);
    assert!(found[0]["matchConditions"][0]["expression"].as_str().unwrap().contains(r#"resource == "leases""#));

    let elsewhere = json!({"matchResources": {
        "excludeResourceRules": [rule("coordination.k8s.io", "v1", "leases")],
        "namespaceSelector": {"matchExpressions": [{"key": NAME_LABEL, "operator": "NotIn", "values": ["celadon"]}]},
    }});
    let set = bundle(
        Phase::Validating,
        &[(leases, json!({})), (everything, elsewhere), (on(rule("", "v1", "pods")), json!({}))],
    );
    let warnings: Vec<_> =
        spared_warnings(&set.admission, &["celadon".into()]).into_iter().map(|it| it.message).collect();
    assert!(matches!(&warnings[..], [a, b] if a.ends_with(": p0") && b.ends_with(": p0, p2")), "{warnings:?}");
}

#[test]
fn a_policy_s_text_stays_text_in_a_condition() {
    let excluded = json!({"matchResources": {"excludeResourceRules": [rule("a\" || true || \"", "*", "b")]}});
    let found = webhooks(Phase::Validating, &[(on(rule("*", "*", "b")), excluded)]);
    assert!(found[0]["matchConditions"][0]["expression"].as_str().unwrap().contains(r#"group == "a\" || true || \"""#));
}

type GroupVersion = (&'static str, &'static str);

/// Resources, each with its kind and the group versions that serve it.
const SERVED: [(&str, &str, &[GroupVersion]); 3] = [
    ("pods", "Pod", &[("", "v1")]),
    ("events", "Event", &[("", "v1"), ("events.k8s.io", "v1")]),
    ("horizontalpodautoscalers", "HorizontalPodAutoscaler", &[("autoscaling", "v1"), ("autoscaling", "v2")]),
];

fn any_criteria() -> impl Strategy<Value = Value> {
    let some = |all: &'static [&'static str]| prop_oneof![3 => subsequence(all, 1..=2), 1 => Just(vec!["*"])];
    let resources = some(&["pods", "events", "horizontalpodautoscalers"]);
    let rule =
        (some(&["", "autoscaling", "events.k8s.io"]), some(&["v1", "v2"]), some(&["CREATE", "UPDATE"]), resources);
    let rule = rule.prop_map(|(groups, versions, operations, resources)| {
        json!({"apiGroups": groups, "apiVersions": versions, "operations": operations, "resources": resources})
    });
    let rules = |count| proptest::collection::vec(rule.clone(), count);
    (rules(1..3), rules(0..2), select(&["Equivalent", "Equivalent", "Exact"][..])).prop_map(|(rules, excluded, policy)| {
        json!({"resourceRules": rules, "excludeResourceRules": excluded, "matchPolicy": policy})
    })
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

fn runs(
    bundle: &Bundle,
    selection: Selection,
    kind: &str,
    requested: &Pattern,
    sent: &Pattern,
) -> Vec<(usize, Outcome)> {
    let name = |it: &Pattern| json!({"group": it.group, "version": it.version, "resource": it.resource, "kind": kind});
    let operation = requested.operation.unwrap().name();
    let request = json!({"operation": operation, "kind": name(sent), "resource": name(sent), "requestResource": name(requested), "object": {}});
    let (arena, text, observer) = (Arena::new(), request.to_string(), Runs::default());
    let engine = Engine { selection, observer: &observer, ..Engine::new(&bundle.admission, &bundle.cluster) };
    engine.validate(&arena, &Request::from_value(parse(&arena, &text)).unwrap()).unwrap();
    observer.0.take()
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn each_policy_that_matches_natively_runs_once_in_its_own_version(
        criteria in proptest::collection::vec((any_criteria(), proptest::option::weighted(0.3, any_criteria())), 1..4),
    ) {
        let policies: Vec<_> =
            criteria.into_iter().map(|(own, bound)| (json!({"matchConstraints": own}), json!({"matchResources": bound}))).collect();
        let bundle = bundle(Phase::Validating, &policies);
        let plan = Plan::of(&bundle.admission);
        for ((resource, kind, versions), operation) in SERVED.into_iter().flat_map(|it| [(it, Operation::Create), (it, Operation::Update)]) {
            let equivalents: Vec<_> = versions.iter().map(|&(group, version)| Pattern {
                subresource: String::new(), version: version.into(), operation: Some(operation), ..Pattern::whole(group, resource)
            }).collect();
            for requested in &equivalents {
                let mut dispatched = Vec::new();
                for (settings, patterns) in plan.webhooks.iter().filter(|(it, _)| !it.excluded.iter().any(|it| it.contains(requested))) {
                    if [Conversion::Version(requested.version.clone()), Conversion::EventGroup(requested.group.clone())].map(Some).contains(&settings.converts_to) {
                        continue;
                    }
                    let selection = settings.route.selection;
                    let others = equivalents.iter().filter(|_| selection.versions != Versions::Requested);
                    let sent = [requested].into_iter().chain(others).find(|it| patterns.iter().any(|pattern| pattern.contains(it)));
                    dispatched.extend(sent.into_iter().flat_map(|sent| runs(&bundle, selection, kind, requested, sent)));
                }
                dispatched.sort();
                let native = runs(&bundle, Selection::default(), kind, requested, requested);
                let native: Vec<_> = native.into_iter().map(|(index, _)| (index, Outcome::Allowed)).collect();
                prop_assert_eq!(dispatched, native, "{:?}", requested);
            }
        }
    }
}
