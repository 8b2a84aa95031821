//! `serve` finds its policies through an index, and skips some on the second pass. `test` and `--explain` ask for
//! detail, and so consider every policy. Both must run the same policies, and decide alike.

use std::cell::RefCell;

use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use serde_json::{Value as Json, json};

use super::admission::{Engine, Event, Observer, Outcome, Request};
use super::policy::{Phase, Policy};
use crate::apiserver::Bundle;
use crate::document::input;
use crate::document::value::Arena;
use crate::document::value::testing::{from_serde, seeded, to_serde};

#[derive(Debug, PartialEq)]
struct Run {
    policy: usize,
    binding: Option<String>,
    is_second_pass: bool,
    outcome: Option<Outcome>,
}

struct Recorder {
    wants_detail: bool,
    runs: RefCell<Vec<Run>>,
}

impl Observer for Recorder {
    fn observe(&self, policy: &Policy, event: Event<'_>) {
        let mut runs = self.runs.borrow_mut();
        match event {
            Event::Started { binding, is_second_pass, .. } => {
                let binding = binding.map(|it| it.name.to_string());
                runs.push(Run { policy: policy.index, binding, is_second_pass, outcome: None });
            }
            Event::Finished(outcome) => {
                let run = Run { outcome: Some(outcome), ..runs.pop().unwrap() };
                // The server may leave out a second run that does nothing, or only repeats an ignored error.
                let is_repeat = runs
                    .iter()
                    .any(|it| (it.policy, &it.binding, it.outcome) == (run.policy, &run.binding, run.outcome));
                if !(outcome == Outcome::NotReinvoked || outcome == Outcome::Error && is_repeat) {
                    runs.push(run);
                }
            }
            _ => {}
        }
    }

    fn wants_detail(&self) -> bool {
        self.wants_detail
    }
}

fn any_rule() -> impl Strategy<Value = Json> {
    let resources: [&[&str]; 9] = [
        &["pods"],
        &["pods", "configmaps"],
        &["*"],
        &["*/*"],
        &["pods/*"],
        &["*/status"],
        &["pods/status", "configmaps"],
        &["*", "pods/status"],
        &["horizontalpodautoscalers"],
    ];
    let operations = prop_oneof![Just(vec!["*"]), subsequence(vec!["CREATE", "UPDATE"], 1..=2)];
    (select(&["", "*", "*", "autoscaling"]), select(&["v1", "*", "v2"]), operations, select(resources.to_vec())).prop_map(
        |(group, version, operations, resources)| {
            json!({"apiGroups": [group], "apiVersions": [version], "operations": operations, "resources": resources})
        },
    )
}

/// The mutations set the label that this may select, so the second pass can differ from the first.
fn any_match(rules: std::ops::Range<usize>) -> impl Strategy<Value = Json> {
    let selector =
        select(vec![json!({}), json!({}), json!({"matchLabels": {"x": "a"}}), json!({"matchLabels": {"x": "b"}})]);
    let excluded = prop_oneof![4 => Just(vec![]), 1 => prop::collection::vec(any_rule(), 1)];
    (prop::collection::vec(any_rule(), rules), excluded, selector, select(&["Exact", "Equivalent"])).prop_map(
        |(rules, excluded, selector, policy)| {
            json!({"resourceRules": rules, "excludeResourceRules": excluded, "objectSelector": selector, "matchPolicy": policy})
        },
    )
}

/// A policy's phase and spec, and what each of its bindings matches.
fn any_policy() -> impl Strategy<Value = (Phase, Json, Vec<Json>)> {
    let conditions = select(&["", "", "object.metadata.labels.x == 'a'", "!has(object.metadata.labels)"]);
    let traits =
        (select(&["Fail", "Ignore"]), select(&["Never", "IfNeeded"]), select(&["a", "b"]), prop::bool::weighted(0.15));
    let phase = select(&[Phase::Mutating, Phase::Mutating, Phase::Validating]);
    let bindings = prop::collection::vec(prop_oneof![Just(json!({})), any_match(0..2)], 0..3);
    (phase, any_match(1..3), conditions, traits, bindings).prop_map(
        |(phase, constraints, condition, traits, bindings)| {
            let (failure_policy, reinvocation, label, lacks_params) = traits;
            let mut spec = json!({"matchConstraints": constraints, "failurePolicy": failure_policy});
            if !condition.is_empty() {
                spec["matchConditions"] = json!([{"name": "c", "expression": condition}]);
            }
            if lacks_params {
                spec["paramKind"] = json!({"apiVersion": "example.com/v1", "kind": "Missing"});
            }
            if phase == Phase::Mutating {
                let expression = format!("Object{{metadata: Object.metadata{{labels: {{'x': '{label}'}}}}}}");
                spec["mutations"] =
                    json!([{"patchType": "ApplyConfiguration", "applyConfiguration": {"expression": expression}}]);
                spec["reinvocationPolicy"] = reinvocation.into();
            } else {
                spec["validations"] = json!([{"expression": format!("object.metadata.labels.x == '{label}'")}]);
            }
            (phase, spec, bindings)
        },
    )
}

fn bundle(policies: Vec<(Phase, Json, Vec<Json>)>) -> Bundle {
    let document = |kind: &str, name: String, spec: Json| json!({"apiVersion": "admissionregistration.k8s.io/v1", "kind": kind, "metadata": {"name": name}, "spec": spec});
    let mut text = String::new();
    for (index, (phase, spec, bindings)) in policies.into_iter().enumerate() {
        text += &format!("{}\n", document(phase.policy_kind(), format!("p{index}"), spec));
        for (number, resources) in bindings.into_iter().enumerate() {
            let mut spec = json!({"policyName": format!("p{index}"), "matchResources": resources});
            if phase == Phase::Validating {
                spec["validationActions"] = json!([if number == 0 { "Deny" } else { "Warn" }]);
            }
            text += &format!("{}\n", document(phase.binding_kind(), format!("p{index}-{number}"), spec));
        }
    }
    Bundle::from_objects(input::stream_bytes("policies", text.into()), Default::default()).unwrap()
}

fn any_request() -> impl Strategy<Value = Json> {
    let kinds = [
        ("", "v1", "Pod", "pods", ""),
        ("", "v1", "Pod", "pods", "status"),
        ("", "v1", "ConfigMap", "configmaps", ""),
        ("", "v1", "Secret", "secrets", ""),
        ("autoscaling", "v1", "HorizontalPodAutoscaler", "horizontalpodautoscalers", ""),
    ];
    let labels = select(vec![json!({"name": "n"}), json!({"name": "n", "labels": {"x": "a"}})]);
    (select(kinds.to_vec()), select(&["CREATE", "UPDATE", "DELETE"]), labels).prop_map(|(kind, operation, metadata)| {
        let (group, version, kind, resource, subresource) = kind;
        let api_version = format!("{group}/{version}");
        let object = json!({"apiVersion": api_version.trim_start_matches('/'), "kind": kind, "metadata": metadata});
        json!({
            "operation": operation, "name": "n", "namespace": "default", "subResource": subresource,
            "kind": {"group": group, "version": version, "kind": kind},
            "resource": {"group": group, "version": version, "resource": resource},
            "object": (operation != "DELETE").then_some(&object),
            "oldObject": (operation != "CREATE").then_some(&object),
        })
    })
}

/// The runs of both phases, and their decisions.
fn account(bundle: &Bundle, request: &Json, wants_detail: bool) -> (Vec<Run>, Vec<String>) {
    let (arena, recorder) = (Arena::new(), Recorder { wants_detail, runs: RefCell::default() });
    let engine = Engine { observer: &recorder, ..Engine::new(&bundle.admission, &bundle.cluster) };
    let request = Request::from_value(from_serde(&arena, request)).unwrap();
    let decisions = [engine.mutate(&arena, &request).unwrap(), engine.validate(&arena, &request).unwrap()];
    let decisions = decisions.map(|it| format!("{} {:?} {:?}", to_serde(it.object), it.denial, it.warnings));
    (recorder.runs.take(), decisions.into())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, ..seeded() })]

    #[test]
    fn detail_changes_neither_the_runs_nor_the_decision(
        policies in prop::collection::vec(any_policy(), 1..6),
        requests in prop::collection::vec(any_request(), 8),
    ) {
        let bundle = bundle(policies);
        for request in &requests {
            prop_assert_eq!(account(&bundle, request, true), account(&bundle, request, false), "{}", request);
        }
    }
}
