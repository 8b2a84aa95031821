//! What loads, and what each mistake is told.

use crate::engine::authorization::testing::{document, load, try_load};

const GRANT: &str = "\
apiVersion: celadon.dev/v1alpha1
kind: SelectorPolicy
metadata: {name: team, labels: {app.kubernetes.io/managed-by: Helm}}
spec:
  mode: Grant
  subjects: [{kind: Group, name: team-a, apiGroup: rbac.authorization.k8s.io}]
  excludeSubjects: [{kind: ServiceAccount, namespace: ci, name: robot}]
  rules: [{apiGroups: [''], resources: [pods], verbs: [list], namespaces: [prod]}]
  labelSelector: [{key: team, values: [a]}]
";

/// The one error in a document, which must not load.
fn error(text: &str) -> String {
    let (set, errors) = try_load(text);
    assert!(set.is_empty() && errors.len() == 1, "{text}{errors:#?}");
    errors[0].to_string()
}

#[test]
fn each_mistake_in_a_selector_policy_is_refused_at_its_line() {
    assert_eq!(load(GRANT).len(), 1);
    let label = "labelSelector: [{key: team, values: [a]}]";
    for (right, wrong, line, message) in [
        ("celadon.dev/v1alpha1", "celadon.io/v1alpha1", 1, "apiVersion: Unsupported value"),
        ("SelectorPolicy", "SelectorPolicies", 2, "kind: Unsupported value"),
        ("name: team,", "", 3, "metadata.name: Required value"),
        ("  mode: Grant\n", "", 4, "spec.mode: Required value"),
        ("Grant", "grant", 5, "spec.mode: Unsupported value"),
        ("Grant", "Grant\n  enforcement: shadow", 6, "spec.enforcement: Unsupported value"),
        ("Grant", "Grant\n  byName: 'true'", 6, "spec.byName"),
        (
            "[{kind: Group, name: team-a, apiGroup: rbac.authorization.k8s.io}]",
            "[]",
            6,
            "spec.subjects: Required value",
        ),
        ("kind: Group", "kind: Team", 6, "kind: Unsupported value"),
        ("name: team-a", "name: team-a, namespace: prod", 6, "only a ServiceAccount has one"),
        ("team-a", "'system:unauthenticated'", 6, "never applies to anonymous"),
        ("Group, name: team-a", "User, name: 'system:anonymous'", 6, "never applies to anonymous"),
        ("excludeSubjects", "excludedSubjects", 7, r#"unknown field "spec.excludedSubjects""#),
        ("namespace: ci, ", "", 7, "namespace: Required value"),
        ("name: robot", "name: 'ci:robot'", 7, "the name of a service account"),
        ("namespaces", "namespace", 8, r#"unknown field "spec.rules[0].namespace""#),
        ("[prod]", "[prod-*]", 8, "the name of a namespace"),
        ("[prod]", "prod", 8, "expected a list"),
        ("apiGroups: [''], ", "", 8, "apiGroups: Required value"),
        ("[pods]", "[]", 8, "resources: Required value"),
        ("[pods]", "[pods/log]", 8, "cannot name a subresource"),
        ("[list]", "[]", 8, "verbs: Required value"),
        ("[list]", "[list, get]", 8, "a Grant takes only"),
        ("[list]", "['*']", 8, "a Grant takes only"),
        ("[list]", "[list], resourceNames: [one]", 8, "only an AnonymousPolicy"),
        ("[list]", "[list], nonResourceURLs: [/metrics]", 8, "cannot narrow a path"),
        (label, "labelSelector: []", 4, "a requirement in labelSelector or fieldSelector"),
        ("key: team", "key: 'te am'", 9, "must be a label key"),
        (", values: [a]", "", 9, "values: Required value"),
        ("[a]", "[a b]", 9, "must be a label value"),
        ("[a]", "[yes]", 9, "expected a string"),
        ("[a]", "[a], operator: Exists", 9, "take no values"),
        ("values: [a]", "operator: DoesNotExist, valuesExpression: request.user", 9, "take no values"),
        ("[a]", "[a], valuesExpression: request.user", 9, "exclude each other"),
        (label, "fieldSelector: [{key: spec.nodeName, operator: Exists}]", 9, "operator: Unsupported value"),
        (label, "fieldSelector: [{key: .spec.nodeName, values: [a]}]", 9, "the name of a field"),
        ("values: [a]", "valuesExpression: request.usr", 9, "undefined field 'usr'"),
        ("values: [a]", "valuesExpression: 'request.user +'", 9, "Syntax error"),
        ("values: [a]", "valuesExpression: size(request.user)", 9, "a string or a list of strings"),
        ("values: [a]", "valuesExpression: object.metadata.name", 9, "undeclared reference"),
    ] {
        let found = error(&GRANT.replacen(right, wrong, 1));
        assert!(found.starts_with(&format!("policies.yaml:{line}:")) && found.contains(message), "{wrong}: {found}");
    }
}

#[test]
fn a_grant_by_name_may_name_all_but_creation() {
    let grant = |resources, verbs| {
        GRANT.replace("Grant", "Grant\n  byName: true").replace("[pods]", resources).replace("[list]", verbs)
    };
    assert_eq!(load(&grant("[pods, pods/log, '*/scale']", "[get, list, update, patch, delete]")).len(), 1);
    assert_eq!(load(&grant("[pods/exec, pods/attach, pods/portforward, pods/eviction]", "[get, create]")).len(), 1);
    for (resources, verbs, message) in [
        ("[pods]", "[create]", "never granted"),
        ("[pods/exec, pods]", "[create]", "never granted"),
        ("['*']", "[create]", "never granted"),
        ("[serviceaccounts/token]", "[create]", "never granted"),
        ("[pods]", "['*']", "a Grant takes only"),
        ("[roles]", "[escalate]", "a Grant takes only"),
        ("['pods/*']", "[get]", "name each subresource"),
    ] {
        let found = error(&grant(resources, verbs));
        assert!(found.contains(message), "{resources} {verbs}: {found}");
    }
}

#[test]
fn a_restrict_may_name_any_verb_subresource_or_subject() {
    let restrict = GRANT.replace("Grant", "Restrict").replace("[list]", "['*']").replace("[pods]", "['*/status']");
    assert_eq!(load(&restrict.replace("team-a", "'system:unauthenticated'")).len(), 1);
}

#[test]
fn each_mistake_in_an_allow_list_is_refused() {
    for (spec, message) in [
        ("enforcement: Shaddow", "spec.enforcement: Unsupported value"),
        ("rule: []", r#"unknown field "spec.rule""#),
        ("rules: [{nonResourceURLs: [/livez]}]", "verbs: Required value"),
        ("rules: [{verbs: [get], apiGroups: ['']}]", "resources: Required value"),
        ("rules: [{verbs: [get], nonResourceURLs: [livez]}]", "must start with `/`"),
        ("rules: [{verbs: [get], nonResourceURLs: [/livez], namespaces: [a]}]", "both resources and nonResourceURLs"),
        ("rules: [{verbs: [get], apiGroups: [''], resources: [pods], resourceNames: ['']}]", "must not be empty"),
    ] {
        let found = error(&document("AnonymousPolicy", "a", spec));
        assert!(found.contains(message), "{spec}: {found}");
    }
    for (rest, message) in [
        ("anonymus: {enabled: false}", r#"unknown field "anonymus""#),
        ("anonymous: {enabled: true, condition: [{path: /livez}]}", r#"unknown field "anonymous.condition""#),
        ("anonymous: {conditions: [{path: /livez}]}", "enabled should be set to true"),
        ("anonymous: {enabled: true, conditions: [{}]}", "path: Required value"),
    ] {
        let found =
            error(&format!("apiVersion: apiserver.config.k8s.io/v1beta1\nkind: AuthenticationConfiguration\n{rest}"));
        assert!(found.contains(message), "{rest}: {found}");
    }
}

#[test]
fn all_errors_are_reported_and_sound_policies_kept() {
    let broken = GRANT.replace("[list]", "[get]").replace("values: [a]", "valuesExpression: nothing");
    let (set, errors) = try_load(&format!("{GRANT}---\n{broken}"));
    let rules: Vec<_> = errors.iter().map(|error| error.rule.unwrap()).collect();
    assert_eq!((set.len(), rules), (1, vec!["invalid-policy", "invalid-policy", "cel-compile"]));
    assert!(errors[0].message.contains("Duplicate value"), "{errors:#?}");
}

#[test]
fn other_objects_are_left_alone() {
    assert!(load(&format!("apiVersion: v1\nkind: ConfigMap\n{}", document("PolicyTest", "a", ""))).is_empty());
}
