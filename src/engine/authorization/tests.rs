//! Decisions, from a review's bytes to the response's.

use proptest::prelude::*;
use serde_json::{Value as Json, json};

use super::testing::{any_policies, any_review, document, load, review};
use super::{Effect, NoObjects, PolicySet, Unanswered};
use crate::cel::{Interrupted, Limits};
use crate::document::value::Arena;
use crate::document::value::testing::seeded;

const POLICIES: &str = include_str!("../../../testdata/authorization/policies.yaml");
const REVIEWS: &str = include_str!("../../../testdata/authorization/reviews.jsonl");

fn decide(set: &PolicySet, spec: Json) -> (Effect, String) {
    let (arena, body) = (Arena::new(), review(spec));
    let decision = set.review(&arena, &body).unwrap().decision;
    (decision.effect, decision.reason.to_owned())
}

/// A request by `dev` of `team-a`: by default, to list the pods of `default` with no selector.
fn dev(changes: Json) -> Json {
    let mut attributes = json!({"verb": "list", "resource": "pods", "namespace": "default", "version": "v1"});
    json_patch::merge(&mut attributes, &changes);
    json!({"user": "dev", "groups": ["team-a", "system:authenticated"], "resourceAttributes": attributes})
}

fn anonymous(changes: Json) -> Json {
    json!({"user": "system:anonymous", "resourceAttributes": dev(changes)["resourceAttributes"]})
}

fn labelled(key: &str, values: &[&str]) -> Json {
    json!({"labelSelector": {"requirements": [{"key": key, "operator": "In", "values": values}]}})
}

fn policy(name: &str, mode: &str, rule: &str, requirement: &str) -> String {
    let rest =
        format!("subjects: [{{kind: User, name: dev}}], rules: [{{{rule}}}], labelSelector: [{{{requirement}}}]");
    document("SelectorPolicy", name, &format!("mode: {mode}, {rest}"))
}

const LIST_PODS: &str = "verbs: [list], apiGroups: [''], resources: [pods]";

#[test]
fn captured_reviews_get_their_decisions() {
    let set = load(POLICIES);
    assert_eq!(REVIEWS.lines().count(), 100);
    for line in REVIEWS.lines() {
        let case: Json = serde_json::from_str(line).unwrap();
        let (arena, body) = (Arena::new(), case["review"].to_string());
        let response: Json = serde_json::from_slice(&set.review(&arena, body.as_bytes()).unwrap().to_json()).unwrap();
        let status = &response["status"];
        let decision = match (status["allowed"] == true, status["denied"] == true) {
            (true, false) => "allow",
            (false, true) if status["reason"].is_string() => "deny",
            (false, false) => "no-opinion",
            _ => "invalid",
        };
        assert_eq!(decision, case["decision"], "{}", case["name"]);
        assert_eq!(response["apiVersion"], case["review"]["apiVersion"]);
    }
}

#[test]
fn a_refusal_names_the_policy_and_the_flag() {
    let set = load(POLICIES);
    let reason = |spec| decide(&set, spec).1;
    assert_eq!(reason(dev(json!({}))), r#"SelectorPolicy "team-pods" allows this only with a selector: add -l team=a"#);
    assert_eq!(
        reason(dev(json!({"verb": "deletecollection"}))),
        r#"denied by SelectorPolicy "spare-team-b": add -l team!=b"#
    );
    assert!(reason(dev(json!({"verb": "delete"}))).contains(r#"the verb "delete" takes no selector"#));
    assert_eq!(reason(dev(json!({"resource": "secrets"}))), "");
    assert_eq!(reason(anonymous(json!({}))), r#"not on the anonymous allow-list of AnonymousPolicy "default""#);
    let attributes = json!({"verb": "watch", "resource": "pods"});
    let node = json!({"user": "system:node:one", "groups": ["system:nodes"], "resourceAttributes": attributes});
    assert_eq!(reason(node), r#"denied by SelectorPolicy "own-node-only": add --field-selector spec.nodeName=one"#);
    let unbound = reason(json!({"user": "system:serviceaccount:default:agent", "resourceAttributes": attributes}));
    assert!(unbound.contains("no value of spec.nodeName is permitted for this user (no such key"), "{unbound}");
}

#[test]
fn a_hint_satisfies_every_restrict_at_once() {
    let set = load(
        &[
            policy("grant", "Grant", LIST_PODS, "key: team, values: [a, b]"),
            policy("not-b", "Restrict", LIST_PODS, "key: team, operator: NotIn, values: [b]"),
            policy("tiered", "Restrict", LIST_PODS, "key: tier, operator: Exists"),
        ]
        .concat(),
    );
    let denial = (Effect::Deny, r#"denied by SelectorPolicy "tiered": add -l team!=b,tier"#.to_owned());
    assert_eq!(decide(&set, dev(labelled("team", &["a"]))), denial);
    let requirements = json!([{"key": "team", "operator": "DoesNotExist"}, {"key": "tier", "operator": "Exists"}]);
    let (effect, reason) = decide(&set, dev(json!({"labelSelector": {"requirements": requirements}})));
    assert!(effect == Effect::NoOpinion && reason.ends_with("add -l team=a,tier"), "{reason}");
}

#[test]
fn two_grants_do_not_add_up() {
    let grant = |team| policy(team, "Grant", LIST_PODS, &format!("key: team, values: [{team}]"));
    let set = load(&[grant("a"), grant("b")].concat());
    assert_eq!(decide(&set, dev(labelled("team", &["b"]))), (Effect::Allow, r#"allowed by SelectorPolicy "b""#.into()));
    assert_eq!(decide(&set, dev(labelled("team", &["a", "b"]))).0, Effect::NoOpinion);
}

#[test]
fn a_restrict_overlaps_whatever_could_touch_it() {
    for (resources, request, overlaps) in [
        ("pods", json!({"subresource": "status"}), true),
        ("pods", json!({"namespace": null}), true),
        ("pods", json!({"namespace": "other"}), false),
        ("pods", json!({"verb": "*", "group": "*", "resource": "*"}), true),
        ("pods", json!({"group": "metrics.k8s.io"}), false),
        ("pods", json!({"verb": "watch"}), false),
        ("pods/log", json!({}), false),
        ("pods/log", json!({"subresource": "*"}), true),
        ("pods/log", json!({"resource": "*"}), true),
        ("pods/log", json!({"resource": "*", "subresource": "status"}), false),
        ("*/status", json!({"resource": "*"}), true),
        ("*/status", json!({"resource": "services", "subresource": "status"}), true),
        ("*/status", json!({"subresource": "log"}), false),
    ] {
        let rule = format!("verbs: [list], apiGroups: [''], resources: ['{resources}'], namespaces: [default]");
        let set = load(&policy("p", "Restrict", &rule, "key: team, values: [a]"));
        assert_eq!(decide(&set, dev(request.clone())).0 == Effect::Deny, overlaps, "{resources} {request}");
    }
}

#[test]
fn constrained_impersonation_carries_the_selector_of_its_verb() {
    let set = load(&policy("p", "Restrict", &LIST_PODS.replace("list", "'*'"), "key: team, values: [a]"));
    for (verb, team, effect) in [
        ("impersonate-on:user-info:list", "a", Effect::NoOpinion),
        ("impersonate-on:serviceaccount:watch", "a", Effect::NoOpinion),
        ("impersonate-on:arbitrary-node:deletecollection", "a", Effect::NoOpinion),
        ("impersonate-on:associated-node:list", "a", Effect::NoOpinion),
        ("impersonate-on:user-info:list", "b", Effect::Deny),
        ("impersonate-on:user-info:get", "a", Effect::Deny),
        ("impersonate-on:unheard-of:list", "a", Effect::Deny),
        ("impersonate:list", "a", Effect::Deny),
    ] {
        let mut request = labelled("team", &[team]);
        request["verb"] = verb.into();
        assert_eq!(decide(&set, dev(request)).0, effect, "{verb} {team}");
    }
}

#[test]
fn a_grant_covers_only_what_is_wholly_inside_it() {
    let set = load(&policy("p", "Grant", &format!("{LIST_PODS}, namespaces: ['*']"), "key: team, values: [a]"));
    let effect = |mut changes: Json| {
        json_patch::merge(&mut changes, &labelled("team", &["a"]));
        decide(&set, dev(changes)).0
    };
    assert_eq!(effect(json!({})), Effect::Allow);
    for key in ["verb", "group", "resource", "subresource"] {
        assert_eq!(effect(json!({key: "*"})), Effect::NoOpinion, "{key}");
    }
    assert_eq!(effect(json!({"namespace": null})), Effect::NoOpinion);
    let mut unauthenticated = dev(labelled("team", &["a"]));
    unauthenticated["groups"] = json!(["system:unauthenticated"]);
    assert_eq!(decide(&set, unauthenticated).0, Effect::NoOpinion);
}

#[test]
fn an_expression_without_usable_values_satisfies_nothing() {
    for expression in [
        "request.extra['absent']",
        "''",
        "['b', '']",
        "request.groups.filter(g, false)",
        "dyn(1)",
        "dyn(['b', 'c']) + dyn([1])",
    ] {
        let requirement = format!("key: team, operator: NotIn, valuesExpression: \"{expression}\"");
        let effect = |mode| decide(&load(&policy("p", mode, LIST_PODS, &requirement)), dev(labelled("team", &["a"]))).0;
        assert_eq!([effect("Grant"), effect("Restrict")], [Effect::NoOpinion, Effect::Deny], "{expression}");
    }
}

#[test]
fn an_expression_sees_absent_attributes_as_empty() {
    let expression = "request.uid + request.resourceAttributes.name + request.resourceAttributes.namespace + string(size(request.extra))";
    let set = load(&policy("p", "Grant", LIST_PODS, &format!("key: team, valuesExpression: {expression}")));
    assert_eq!(decide(&set, dev(labelled("team", &["default0"]))).0, Effect::Allow);
}

#[test]
fn allow_lists_add_up_and_a_prefix_needs_a_clean_path() {
    let list = |name, url| {
        document("AnonymousPolicy", name, &format!("rules: [{{verbs: [get], nonResourceURLs: ['{url}']}}]"))
    };
    let set =
        load(&[list("a", "/readyz/*"), list("b", "/version"), document("AnonymousPolicy", "c", "rules: []")].concat());
    let is_denied = |path| {
        let attributes = json!({"verb": "get", "path": path});
        decide(&set, json!({"groups": ["system:unauthenticated"], "nonResourceAttributes": attributes})).0
            == Effect::Deny
    };
    assert!(!["/readyz/etcd", "/readyz/a..b", "/version"].into_iter().any(is_denied));
    assert!(["/readyz", "/readyz/..", "/readyz/./x", "/readyz//x", "/version/", ""].into_iter().all(is_denied));
}

#[test]
fn an_authentication_configuration_allows_its_exact_paths() {
    let head = "apiVersion: apiserver.config.k8s.io/v1\nkind: AuthenticationConfiguration\njwt: []";
    let object = json!({"verb": "delete", "name": "one"});
    for (path, request, is_covered) in [
        ("/api/v1/namespaces/default/pods/one", object.clone(), true),
        ("/api/v1/namespaces/default/pods/one", json!({"verb": "get", "name": "one", "subresource": "log"}), false),
        ("/api/v1/namespaces/default/pods/one", json!({"name": "one"}), false),
        ("/api/v2/namespaces/default/pods/one", object.clone(), false),
        ("/api/v1/namespaces/default/pods", json!({"name": "one"}), true),
        ("/api/v1/namespaces/default/pods", json!({"verb": "create"}), true),
        ("/api/v1/namespaces/default/pods", object, false),
        ("/api/v1/pods", json!({}), false),
        ("/api/v1/watch/pods", json!({"verb": "watch", "namespace": null}), true),
        ("/api/v1/namespaces/default", json!({"verb": "get", "resource": "namespaces", "name": "default"}), true),
        ("/apis/apps/v1/namespaces/default/deployments", json!({"group": "apps", "resource": "deployments"}), true),
        (
            "/api/v1/namespaces/default/pods/one/proxy/x",
            json!({"verb": "get", "name": "one", "subresource": "proxy"}),
            false,
        ),
    ] {
        let set = load(&format!("{head}\nanonymous: {{enabled: true, conditions: [{{path: {path}}}]}}"));
        assert_eq!(decide(&set, anonymous(request.clone())).0 != Effect::Deny, is_covered, "{path} {request}");
    }
    let set = load(&format!("{head}\nanonymous: {{enabled: true, conditions: [{{path: /a*}}]}}"));
    let post = |path| {
        decide(&set, json!({"user": "system:anonymous", "nonResourceAttributes": {"verb": "post", "path": path}})).0
    };
    assert_eq!([post("/a*"), post("/ab")], [Effect::NoOpinion, Effect::Deny]);
    let effect = |rest| decide(&load(&format!("{head}\n{rest}")), anonymous(json!({}))).0;
    let effects = ["", "anonymous: {enabled: true}", "anonymous: {enabled: false}"].map(effect);
    assert_eq!(effects, [Effect::NoOpinion, Effect::NoOpinion, Effect::Deny]);
}

#[test]
fn requirements_that_make_no_sense_are_ignored() {
    let set = load(&policy("p", "Grant", LIST_PODS, "key: team, values: [a]"));
    for selector in [
        json!({"rawSelector": "team=a"}),
        json!({"requirements": [{"key": "team", "operator": "In"}]}),
        json!({"requirements": [{"key": "team", "operator": "Equals", "values": ["a"]}]}),
    ] {
        assert_eq!(decide(&set, dev(json!({"labelSelector": selector}))).0, Effect::NoOpinion, "{selector}");
    }
}

#[test]
fn a_malformed_review_gets_no_decision() {
    let set = load(POLICIES);
    let changed = |changes: Json| {
        let mut spec = dev(json!({}));
        json_patch::merge(&mut spec, &changes);
        review(spec)
    };
    for (body, error) in [
        (b"{".to_vec(), "not JSON"),
        (
            br#"{"apiVersion": "authorization.k8s.io/v2", "kind": "SubjectAccessReview"}"#.to_vec(),
            "not a SubjectAccessReview",
        ),
        (review(json!([])), "`spec` must be an object"),
        (changed(json!({"groups": "system:nodes"})), "`groups` must be an array"),
        (changed(json!({"groups": [["system:nodes"]]})), "`groups` must be an array of strings"),
        (changed(json!({"extra": {"key": "value"}})), "`extra.*` must be an array"),
        (changed(json!({"resourceAttributes": {"verb": 1}})), "`verb` must be a string"),
        (changed(json!({"resourceAttributes": null})), "exactly one of"),
        (changed(json!({"nonResourceAttributes": {"path": "/livez"}})), "exactly one of"),
        (changed(json!({"user": null, "groups": null})), "a user or a group"),
    ] {
        let found = set.review(&Arena::new(), &body).unwrap_err().to_string();
        assert!(found.contains(error), "{found}");
    }
}

#[test]
fn a_huge_selector_is_decided_without_comparing_all_pairs() {
    let values: Vec<_> = (0..50_000).map(|n| format!("v{n}")).collect();
    let all = [&values[..], &["a".into()]].concat();
    let mut requirements = vec![json!({"key": "team", "operator": "In", "values": all})];
    requirements.extend(values.iter().map(|value| json!({"key": "team", "operator": "NotIn", "values": [value]})));
    let request = dev(json!({"labelSelector": {"requirements": requirements}}));
    assert_eq!(decide(&load(POLICIES), request).0, Effect::Allow);
}

#[test]
fn an_expression_that_passes_the_callers_limits_gets_no_answer() {
    let (set, arena) = (load(POLICIES), Arena::new());
    let (computed, listed) = (review(dev(json!({}))), review(dev(json!({"verb": "deletecollection"}))));
    let answer = |body| set.review_with(&arena, body, &NoObjects, Limits { arena_bytes: 0, ..Limits::NONE });
    assert!(matches!(answer(&computed), Err(Unanswered::Interrupted(Interrupted::OutOfMemory))));
    assert_eq!(answer(&listed).unwrap().decision.effect, Effect::Deny);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, ..seeded() })]

    #[test]
    fn the_order_of_policies_never_matters(mut policies in any_policies(2..7), reviews in prop::collection::vec(any_review(), 30)) {
        let forward = load(&policies.concat());
        policies.reverse();
        let (backward, arena) = (load(&policies.concat()), Arena::new());
        for body in &reviews {
            prop_assert_eq!(forward.review(&arena, body).unwrap().decision, backward.review(&arena, body).unwrap().decision);
        }
    }
}
