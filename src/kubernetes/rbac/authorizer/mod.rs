//! Kubernetes RBAC, answered from roles and bindings in files.
//!
//! Follows `plugin/pkg/auth/authorizer/rbac/rbac.go` in Kubernetes v1.34.

mod holders;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use super::{AccessTarget, Attributes, PolicyRule, User};
use crate::document::value::selector::{LabelSelector, Operator, Requirement};
use crate::document::value::{Arena, Value, json};

/// The roles that every cluster has for people, and its bindings for all users. A cluster test keeps them true.
const DEFAULTS: &str = include_str!("../default_rbac.json");

/// The namespace, which is empty for an object of the whole cluster, and the name.
type Key = (String, String);

/// An authorizer's answer, with the API server's reason.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Verdict {
    pub allowed: bool,
    pub reason: String,
}

/// A cluster's default roles and bindings, and those that were added, which replace any of the same name.
#[derive(Debug)]
pub struct Rbac {
    /// The defaults are read on first use, since most runs never ask.
    objects: LazyLock<Objects>,
    has_additions: bool,
}

#[derive(Debug, Default)]
struct Objects {
    roles: BTreeMap<Key, Role>,
    bindings: BTreeMap<Key, Binding>,
}

#[derive(Debug)]
struct Role {
    rules: Vec<PolicyRule>,
    labels: BTreeMap<String, String>,
    aggregates: Vec<LabelSelector>,
}

#[derive(Debug)]
struct Binding {
    role: Key,
    subjects: Vec<Subject>,
}

#[derive(Debug)]
struct Subject {
    is_group: bool,
    name: String,
    /// As the reason spells it.
    description: String,
}

impl Default for Rbac {
    fn default() -> Self {
        Self { objects: LazyLock::new(Objects::of_every_cluster), has_additions: false }
    }
}

impl Objects {
    fn of_every_cluster() -> Self {
        let (mut objects, arena) = (Self::default(), Arena::new());
        for object in json::parse(&arena, DEFAULTS.as_bytes()).unwrap_or_default().items() {
            objects.insert(*object);
        }
        objects
    }

    /// False if it is neither a role nor a binding.
    fn insert(&mut self, object: Value<'_>) -> bool {
        let kind = object.text_at(&["kind"]);
        let namespace = match object.text_at(&["metadata", "namespace"]) {
            _ if kind.starts_with("Cluster") => "",
            "" => "default",
            namespace => namespace,
        };
        let key = (namespace.to_owned(), object.text_at(&["metadata", "name"]).to_owned());
        match kind {
            "Role" | "ClusterRole" => drop(self.roles.insert(key, Role::from_value(object))),
            "RoleBinding" | "ClusterRoleBinding" => {
                drop(self.bindings.insert(key, Binding::from_value(object, namespace)))
            }
            _ => return false,
        }
        true
    }
}

impl Rbac {
    /// For a cluster's own objects, which may lack some of the defaults.
    pub fn without_defaults() -> Self {
        Self { objects: LazyLock::new(Objects::default), has_additions: false }
    }

    /// Adds a role or a binding. It ignores any other object, and returns false for it.
    pub fn add(&mut self, object: Value<'_>) -> bool {
        let is_added =
            object.text_at(&["apiVersion"]).starts_with("rbac.authorization.k8s.io/") && self.objects.insert(object);
        self.has_additions |= is_added;
        is_added
    }

    /// Whether nothing was added to the defaults.
    pub fn is_empty(&self) -> bool {
        !self.has_additions
    }

    pub fn authorize(&self, request: &Attributes<'_>) -> Verdict {
        if request.user.is_in(User::MASTERS) {
            return Verdict { allowed: true, reason: String::new() };
        }
        let mut missing = Vec::new();
        for (key, binding) in self.bindings_for(request) {
            let Some(subject) = binding.subjects.iter().find(|subject| subject.is(&request.user)) else { continue };
            let (role_kind, role_name) = (binding.role_kind(), &binding.role.1);
            match self.objects.roles.get(&binding.role) {
                Some(role) if self.allows(role, request) => {
                    let by = match key {
                        (namespace, name) if namespace.is_empty() => format!("ClusterRoleBinding {name:?}"),
                        (namespace, name) => format!("RoleBinding {:?}", format!("{name}/{namespace}")),
                    };
                    let reason =
                        format!("RBAC: allowed by {by} of {role_kind} {role_name:?} to {}", subject.description);
                    return Verdict { allowed: true, reason };
                }
                Some(_) => {}
                None => {
                    let error =
                        format!("{}.rbac.authorization.k8s.io {role_name:?} not found", role_kind.to_lowercase());
                    if !missing.contains(&error) {
                        missing.push(error);
                    }
                }
            }
        }
        let reason = match missing.as_slice() {
            [] => String::new(),
            [error] => format!("RBAC: {error}"),
            errors => format!("RBAC: [{}]", errors.join(", ")),
        };
        Verdict { allowed: false, reason }
    }

    /// The whole cluster's, and then those of the request's namespace.
    fn bindings_for<'r>(&'r self, request: &Attributes<'r>) -> impl Iterator<Item = (&'r Key, &'r Binding)> + use<'r> {
        let namespace = match request.target {
            AccessTarget::Resource(resource) => Some(resource.namespace).filter(|namespace| !namespace.is_empty()),
            AccessTarget::Path(_) => None,
        };
        std::iter::once("").chain(namespace).flat_map(|scope| within(&self.objects.bindings, scope))
    }

    /// Looks through the role, and all that it aggregates, at any depth.
    fn allows(&self, role: &Role, request: &Attributes<'_>) -> bool {
        let (mut pending, mut seen) = (vec![role], BTreeSet::new());
        while let Some(role) = pending.pop() {
            if role.rules.iter().any(|rule| rule.allows(request)) {
                return true;
            }
            for selector in &role.aggregates {
                let selected =
                    within(&self.objects.roles, "").filter(|(key, other)| other.has(selector) && seen.insert(*key));
                pending.extend(selected.map(|(_, other)| other));
            }
        }
        false
    }
}

fn within<'m, T>(objects: &'m BTreeMap<Key, T>, namespace: &'m str) -> impl Iterator<Item = (&'m Key, &'m T)> {
    objects.range((namespace.to_owned(), String::new())..).take_while(move |(key, _)| key.0 == namespace)
}

impl Role {
    fn from_value(role: Value<'_>) -> Self {
        let labels = role.at(&["metadata", "labels"]).entries().iter();
        let selectors = role.at(&["aggregationRule", "clusterRoleSelectors"]).items().iter();
        Self {
            rules: role.at(&["rules"]).items().iter().copied().map(PolicyRule::from_value).collect(),
            labels: labels.map(|(key, value)| ((*key).to_owned(), value.text_at(&[]).to_owned())).collect(),
            aggregates: selectors.copied().filter_map(label_selector).collect(),
        }
    }

    fn has(&self, selector: &LabelSelector) -> bool {
        selector.requirements.iter().all(|wanted| wanted.admits(self.labels.get(&wanted.key).map(String::as_str)))
    }
}

/// None if an operator is unknown, since such a selector selects nothing.
fn label_selector(selector: Value<'_>) -> Option<LabelSelector> {
    let labels = selector.at(&["matchLabels"]).entries().iter().map(|(key, value)| {
        Some(Requirement { key: (*key).to_owned(), operator: Operator::In, values: vec![value.as_str()?.to_owned()] })
    });
    let expressions = selector.at(&["matchExpressions"]).items().iter().map(|expression| {
        Some(Requirement {
            key: expression.text_at(&["key"]).to_owned(),
            operator: Operator::named(expression.text_at(&["operator"]))?,
            values: expression.at(&["values"]).strings().map(str::to_owned).collect(),
        })
    });
    Some(LabelSelector { requirements: labels.chain(expressions).collect::<Option<_>>()? })
}

impl Binding {
    fn from_value(binding: Value<'_>, namespace: &str) -> Self {
        let role_namespace = if binding.text_at(&["roleRef", "kind"]) == "Role" { namespace } else { "" };
        let subjects = binding.at(&["subjects"]).items().iter();
        Self {
            role: (role_namespace.to_owned(), binding.text_at(&["roleRef", "name"]).to_owned()),
            subjects: subjects.filter_map(|subject| Subject::from_value(*subject, namespace)).collect(),
        }
    }

    fn role_kind(&self) -> &'static str {
        if self.role.0.is_empty() { "ClusterRole" } else { "Role" }
    }
}

impl Subject {
    fn from_value(subject: Value<'_>, binding_namespace: &str) -> Option<Self> {
        let (kind, name) = (subject.text_at(&["kind"]), subject.text_at(&["name"]));
        let (name, shown) = match kind {
            "User" | "Group" => (name.to_owned(), name.to_owned()),
            "ServiceAccount" => {
                let namespace =
                    [subject.text_at(&["namespace"]), binding_namespace].into_iter().find(|n| !n.is_empty())?;
                (User::service_account_name(namespace, name), format!("{name}/{namespace}"))
            }
            _ => return None,
        };
        Some(Self { is_group: kind == "Group", name, description: format!("{kind} {shown:?}") })
    }

    fn is(&self, user: &User<'_>) -> bool {
        if self.is_group { user.is_in(&self.name) } else { user.name == self.name }
    }
}

#[cfg(test)]
mod tests;
