//! What celadon needs in the cluster to look objects up for `byName`: the right to `get` them, and a way past the queue.
//!
//! A request holds its seat in priority and fairness while it is authorized. Were lookups to queue in the same
//! priority level, enough requests would each wait for a lookup that waits for their seat. The order of those steps is in
//! `staging/src/k8s.io/apiserver/pkg/server/config.go` in Kubernetes v1.34.

use std::collections::{BTreeMap, BTreeSet};

use super::strings;
use crate::document::value::{Arena, Value};
use crate::engine::authorization::{PolicySet, SELECTOR_VERBS};
use crate::kubernetes::rbac::{User, has_or_wildcard};

const NAME: &str = "celadon-lookups";
const RBAC: &str = "rbac.authorization.k8s.io";
/// After the API server's own exempt requests and probes, and before every schema that queues.
const PRECEDENCE: i64 = 50;

/// Resources, by API group.
type Resources<'p> = BTreeMap<&'p str, BTreeSet<&'p str>>;

/// Roles, their bindings and a FlowSchema; nothing if no policy looks anything up.
pub fn objects<'a>(arena: &'a Arena, policies: &PolicySet, own_user: &'a str) -> Vec<Value<'a>> {
    let (mut by_namespace, mut all) = (BTreeMap::<&str, Resources<'_>>::new(), Resources::new());
    let rules = policies.by_name().flat_map(|policy| &policy.rules);
    for rule in rules.filter(|rule| rule.verbs.iter().any(|verb| !SELECTOR_VERBS.contains(&verb.as_str()))) {
        let is_everywhere = rule.namespaces.is_empty() || has_or_wildcard(&rule.namespaces, "*");
        let namespaces = if is_everywhere { vec![""] } else { rule.namespaces.iter().map(String::as_str).collect() };
        let resources = || rule.resources.iter().filter_map(|pattern| pattern.split('/').next());
        for group in &rule.api_groups {
            all.entry(group).or_default().extend(resources());
            for namespace in &namespaces {
                by_namespace.entry(namespace).or_default().entry(group).or_default().extend(resources());
            }
        }
    }
    let rbac =
        by_namespace.iter().flat_map(|(namespace, resources)| role_and_binding(arena, namespace, resources, own_user));
    rbac.chain((!all.is_empty()).then(|| flow_schema(arena, &all, own_user))).collect()
}

fn role_and_binding<'a>(arena: &'a Arena, namespace: &str, resources: &Resources<'_>, user: &'a str) -> [Value<'a>; 2] {
    let (role, binding) =
        if namespace.is_empty() { ("ClusterRole", "ClusterRoleBinding") } else { ("Role", "RoleBinding") };
    let head = |kind| {
        let head = head(arena, "rbac.authorization.k8s.io/v1", kind);
        if namespace.is_empty() {
            head
        } else {
            head.with(arena, &["metadata", "namespace"], Value::string(arena, namespace))
        }
    };
    let subject = match service_account(user) {
        Some((namespace, name)) => {
            strings(arena, [("kind", "ServiceAccount"), ("namespace", namespace), ("name", name)])
        }
        None => strings(arena, [("apiGroup", RBAC), ("kind", "User"), ("name", user)]),
    };
    let reference = strings(arena, [("apiGroup", RBAC), ("kind", role), ("name", NAME)]);
    [
        head(role).with(arena, &["rules"], Value::list(arena, rules(arena, resources))),
        head(binding).with(arena, &["roleRef"], reference).with(arena, &["subjects"], Value::list(arena, [subject])),
    ]
}

/// Exempt is safe, since celadon bounds the lookups that it has under way.
fn flow_schema<'a>(arena: &'a Arena, resources: &Resources<'_>, user: &'a str) -> Value<'a> {
    let subject = match service_account(user) {
        Some((namespace, name)) => strings(arena, [("kind", "ServiceAccount")]).with(
            arena,
            &["serviceAccount"],
            strings(arena, [("namespace", namespace), ("name", name)]),
        ),
        None => strings(arena, [("kind", "User")]).with(arena, &["user", "name"], user.into()),
    };
    let anywhere = |rule: Value<'a>| {
        rule.with(arena, &["clusterScope"], true.into()).with(arena, &["namespaces"], list(arena, ["*"]))
    };
    let resource_rules = Value::list(arena, rules(arena, resources).into_iter().map(anywhere));
    let rule = Value::map(arena, [("subjects", Value::list(arena, [subject])), ("resourceRules", resource_rules)]);
    head(arena, "flowcontrol.apiserver.k8s.io/v1", "FlowSchema")
        .with(arena, &["spec", "matchingPrecedence"], Value::Int(PRECEDENCE))
        .with(arena, &["spec", "priorityLevelConfiguration", "name"], "exempt".into())
        .with(arena, &["spec", "rules"], Value::list(arena, [rule]))
}

fn rules<'a>(arena: &'a Arena, resources: &Resources<'_>) -> Vec<Value<'a>> {
    let rule = |(group, resources): (&&str, &BTreeSet<&str>)| {
        // A FlowSchema refuses other names beside `*`.
        let resources = resources.iter().copied().filter(|resource| *resource == "*" || !resources.contains("*"));
        let entries = [
            ("apiGroups", list(arena, [*group])),
            ("resources", list(arena, resources)),
            ("verbs", list(arena, ["get"])),
        ];
        Value::map(arena, entries)
    };
    resources.iter().map(rule).collect()
}

fn head<'a>(arena: &'a Arena, api_version: &'a str, kind: &'a str) -> Value<'a> {
    strings(arena, [("apiVersion", api_version), ("kind", kind)]).with(arena, &["metadata", "name"], NAME.into())
}

fn service_account(user: &str) -> Option<(&str, &str)> {
    User { name: user, ..User::default() }.as_service_account()
}

fn list<'a, 't>(arena: &'a Arena, texts: impl IntoIterator<Item = &'t str>) -> Value<'a> {
    Value::list(arena, texts.into_iter().map(|text| Value::string(arena, text)))
}
