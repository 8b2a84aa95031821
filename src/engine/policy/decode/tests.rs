//! Each verdict here is kube-apiserver 1.34's for the same document.

use serde_json::{Value as Json, json};

use crate::document::input;
use crate::engine::load::load;

fn errors_of(text: &str) -> Vec<String> {
    let rejections = load(input::stream_bytes("p.yaml", text.into()), Default::default()).rejections;
    rejections.iter().flat_map(|rejection| &rejection.errors).map(ToString::to_string).collect()
}

fn rule(changes: Json) -> Json {
    let mut rule = json!({"apiGroups": [""], "apiVersions": ["v1"], "operations": ["CREATE"], "resources": ["pods"]});
    json_patch::merge(&mut rule, &changes);
    json!({"resourceRules": [rule]})
}

/// A sound document of the kind, with `changes` merged into its spec.
fn document(kind: &str, changes: &Json) -> Json {
    let mutation = json!({"patchType": "ApplyConfiguration", "applyConfiguration": {"expression": "Object{}"}});
    let mut spec = match kind {
        MUTATING => {
            json!({"matchConstraints": rule(json!({})), "reinvocationPolicy": "Never", "mutations": [mutation]})
        }
        VALIDATING => json!({"matchConstraints": rule(json!({})), "validations": [{"expression": "true"}]}),
        _ => json!({"policyName": "p"}),
    };
    json_patch::merge(&mut spec, changes);
    json!({"apiVersion": "admissionregistration.k8s.io/v1", "kind": kind, "metadata": {"name": "p"}, "spec": spec})
}

const MUTATING: &str = "MutatingAdmissionPolicy";
const VALIDATING: &str = "ValidatingAdmissionPolicy";
const BINDING: &str = "MutatingAdmissionPolicyBinding";

#[test]
fn accepts_what_the_api_server_accepts() {
    let deletes = &rule(json!({"operations": ["DELETE"]}))["resourceRules"];
    for (kind, changes) in [
        (MUTATING, json!({"matchConstraints": {"excludeResourceRules": deletes}})),
        (MUTATING, json!({"matchConstraints": rule(json!({"resources": ["pods", "*"]}))})),
        (MUTATING, json!({"matchConstraints": rule(json!({"resources": ["pods/log", "pods/*", "pods"]}))})),
        (MUTATING, json!({"matchConstraints": rule(json!({"apiGroups": [null], "operations": ["CREATE", "CREATE"]}))})),
        (MUTATING, json!({"variables": [{"name": "_a", "expression": "1"}, {"name": "_a", "expression": "2"}]})),
        (VALIDATING, json!({"validations": [{"expression": "true", "message": "a\n", "messageExpression": ""}]})),
        (VALIDATING, json!({"paramKind": {"apiVersion": "/v1", "kind": "a"}})),
        (BINDING, json!({"paramRef": {"name": "", "selector": {}, "parameterNotFoundAction": "Deny"}})),
    ] {
        assert_eq!(errors_of(&document(kind, &changes).to_string()), [""; 0], "{changes}");
    }
}

#[test]
fn refuses_what_the_api_server_refuses() {
    let selector =
        |requirement: Json| json!({"matchResources": {"objectSelector": {"matchExpressions": [requirement]}}});
    let annotations: Json = (0..21).map(|n| json!({"key": format!("k{n}"), "valueExpression": "'a'"})).collect();
    for (kind, changes, want) in [
        (MUTATING, json!({"mutations": []}), "spec.mutations: Required value"),
        (MUTATING, json!({"failurePolicy": ""}), "spec.failurePolicy: Unsupported value"),
        (MUTATING, json!({"validations": []}), "unknown field \"spec.validations\""),
        (MUTATING, json!({"matchConstraints": rule(json!({"resources": ["*", "pods"]}))}), "if '*' is present"),
        (
            MUTATING,
            json!({"matchConstraints": rule(json!({"resources": ["pods/*", "pods/log"]}))}),
            "if 'pods/*' is present",
        ),
        (MUTATING, json!({"matchConstraints": rule(json!({"resourceNames": [".."]}))}), "may not be '..'"),
        (MUTATING, json!({"variables": [{"name": "namespace", "expression": "1"}]}), "must be a valid CEL identifier"),
        (VALIDATING, json!({"validations": [null]}), "spec.validations[0].expression: Required value"),
        (VALIDATING, json!({"validations": [{"expression": " "}]}), "spec.validations[0].expression: Required value"),
        (VALIDATING, json!({"validations": [{"expression": "true", "message": " "}]}), "must be non-empty"),
        (VALIDATING, json!({"auditAnnotations": annotations}), "at most 20 items"),
        (VALIDATING, json!({"matchConditions": [{"name": "a b", "expression": "true"}]}), "name: Invalid value"),
        (BINDING, json!({"matchResources": rule(json!({"operations": ["DELETE"]}))}), "Unsupported value: \"DELETE\""),
        (BINDING, json!({"paramRef": {"parameterNotFoundAction": "Deny"}}), "one of name or selector"),
        (BINDING, selector(json!({"key": "a", "operator": "In"})), "values: Required value"),
        (BINDING, selector(json!({"key": "a", "operator": "Exists", "values": ["b"]})), "values: Forbidden"),
    ] {
        let errors = errors_of(&document(kind, &changes).to_string());
        assert!(matches!(&errors[..], [error] if error.contains(want)), "{changes}: {errors:?}");
    }
}

#[test]
fn only_alpha_bindings_default_the_not_found_action() {
    let binding = document(BINDING, &json!({"paramRef": {"name": "a"}})).to_string();
    assert_eq!(errors_of(&binding).len(), 1);
    assert_eq!(errors_of(&binding.replace("io/v1", "io/v1alpha1")), [""; 0]);
}

#[test]
fn a_misspelt_type_or_a_repeated_name_is_never_ignored() {
    let policy = document(VALIDATING, &json!({})).to_string();
    assert!(errors_of(&policy.replace("AdmissionPolicy", "AdmisionPolicy"))[0].contains("has no kind"));
    assert!(errors_of(&policy.replace(".k8s.io", ".k8.io"))[0].contains("apiVersion: Unsupported value"));
    assert!(errors_of(&format!("{policy}\n---\n{policy}"))[0].contains("is defined twice"));
}

#[test]
fn reports_every_error_at_its_place_inside_a_block_scalar() {
    let text = "\
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: p}
spec:
  failurePolicy: fail
  variables:
  - {name: broken, expression: '1 +'}
  validations:
  - expression: |
      variables.broken == 1 &&
        objet.a == 2
";
    let places: Vec<_> = errors_of(text).iter().map(|error| error.split(": ").next().unwrap().to_owned()).collect();
    assert_eq!(places, ["p.yaml:4:1", "p.yaml:5:18", "p.yaml:7:36", "p.yaml:11:9"]);
}
