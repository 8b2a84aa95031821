//! What plans look like.

mod dispatch;

use serde_json::{Value, json};

use super::*;
use crate::apiserver::Bundle;
use crate::document::input;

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
    bundle_with(phase, policies, [])
}

fn bundle_with(phase: Phase, policies: &[(Value, Value)], data: impl IntoIterator<Item = Value>) -> Bundle {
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
    let text: String = documents.chain(data).map(|document| format!("---\n{document}\n")).collect();
    Bundle::from_objects(input::from_text("test.yaml", &text).unwrap().into_iter().map(Ok), Default::default()).unwrap()
}

fn endpoint() -> WebhookEndpoint {
    let address = Address::Service { namespace: "celadon".into(), name: "celadon".into(), port: 443 };
    WebhookEndpoint { address, spared_namespaces: vec!["celadon".into()], timeout_seconds: 10 }
}

fn warnings(phase: Phase, policies: &[(Value, Value)], spared: &[String]) -> Vec<String> {
    let set = bundle(phase, policies).admission;
    Plan::of(&set).warnings(&set, spared).into_iter().map(|it| it.message).collect()
}

fn webhooks(phase: Phase, policies: &[(Value, Value)]) -> Vec<Value> {
    Plan::of(&bundle(phase, policies).admission).webhooks(phase, &endpoint(), None)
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
    assert_eq!(
        column(&found, "/clientConfig/service/path"),
        json!(["/mutate/first-pass", "/mutate", "/mutate/if-needed"])
    );
    assert_eq!(column(&found, "/reinvocationPolicy"), json!(["Never", "Never", "IfNeeded"]));
    assert_eq!(found[2]["rules"].as_array().unwrap().len(), 1);
    assert_eq!(found[2]["rules"][0]["operations"], json!(["CREATE", "UPDATE", "CONNECT"]));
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
    let policies = [(leases, json!({})), (everything, elsewhere), (on(rule("", "v1", "pods")), json!({}))];
    let warnings = warnings(Phase::Validating, &policies, &["celadon".into()]);
    assert!(matches!(&warnings[..], [a, b] if a.ends_with(": p0") && b.ends_with(": p0, p2")), "{warnings:?}");
}

#[test]
fn a_policy_s_text_stays_text_in_a_condition() {
    let excluded = json!({"matchResources": {"excludeResourceRules": [rule("a\" || true || \"", "*", "b")]}});
    let found = webhooks(Phase::Validating, &[(on(rule("*", "*", "b")), excluded)]);
    assert!(found[0]["matchConditions"][0]["expression"].as_str().unwrap().contains(r#"group == "a\" || true || \"""#));
}

fn selecting(selector: &str, key: &str, value: &str) -> Value {
    json!({"matchResources": {selector: {"matchLabels": {key: value}}}})
}

#[test]
fn an_audit_of_everything_leaves_only_pods_failing_closed() {
    let audit = (on(rule("*", "*", "*")), json!({"validationActions": ["Audit"]}));
    let found = webhooks(Phase::Validating, &[audit, (on(rule("", "v1", "pods")), json!({}))]);
    assert_eq!(column(&found, "/failurePolicy"), json!(["Fail", "Ignore"]));
    assert_eq!(column(&found, "/rules/0/resources"), json!([["pods"], ["*"]]));
}

#[test]
fn conditions_that_a_closed_webhook_cannot_see_get_a_warning() {
    let conditional =
        with(on(rule("", "v1", "pods")), json!({"matchConditions": [{"name": "a", "expression": "true"}]}));
    let open = with(conditional.clone(), json!({"failurePolicy": "Ignore"}));
    let found = warnings(Phase::Mutating, &[(conditional, json!({})), (open, json!({}))], &[]);
    assert!(matches!(&found[..], [it] if it.contains("matchConditions") && it.ends_with(": p0")), "{found:?}");
}

#[test]
fn only_mutation_by_object_labels_is_widened_and_it_says_so() {
    let pods = || on(rule("", "v1", "pods"));
    let beside_open = |selector| {
        [(pods(), selecting(selector, "a", "1")), (with(pods(), json!({"failurePolicy": "Ignore"})), json!({}))]
    };
    let widened = warnings(Phase::Mutating, &beside_open("objectSelector"), &[]);
    assert!(matches!(&widened[..], [it] if it.contains("fail closed for more") && it.ends_with(": p0")), "{widened:?}");
    assert_eq!(warnings(Phase::Mutating, &beside_open("namespaceSelector"), &[]), [""; 0]);
    assert_eq!(warnings(Phase::Validating, &beside_open("objectSelector"), &[]), [""; 0]);
}

#[test]
fn many_selectors_take_a_bounded_number_of_webhooks() {
    let each = |count, selector, key: fn(usize) -> String| -> Vec<_> {
        (0..count).map(|n| (on(rule("", "v1", "pods")), selecting(selector, &key(n), &format!("v{n}")))).collect()
    };
    let [one_key, own_key]: [fn(usize) -> String; 2] = [|_| "team".into(), |n| format!("k{n}")];
    for (phase, policies, count, warned) in [
        (Phase::Mutating, each(300, "namespaceSelector", one_key), 1, 0),
        (Phase::Validating, each(70, "namespaceSelector", own_key), 70, 0),
        (Phase::Mutating, each(70, "namespaceSelector", own_key), 1, 1),
        (Phase::Validating, each(400, "objectSelector", own_key), 1, 1),
    ] {
        let set = bundle(phase, &policies).admission;
        let plan = Plan::of(&set);
        assert_eq!((plan.webhooks.len(), plan.warnings(&set, &[]).len()), (count, warned));
    }
}
