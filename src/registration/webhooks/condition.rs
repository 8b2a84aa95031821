//! What a webhook's rules and selectors cannot say about a request, as CEL for its `matchConditions`.
//!
//! No expression here can fail, since that would refuse the request or skip the webhook.

use std::collections::{BTreeMap, BTreeSet};

use super::pattern::{ANY, Pattern};
use crate::document::value::selector::{Operator, Requirement};
use crate::engine::policy::{Operation, Scope};

const IS_NAMESPACE: &str = "request.requestResource.group == '' && request.requestResource.resource == 'namespaces'";

/// One thing that must be true of a request.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Clause {
    Within(Vec<Pattern>),
    Named(Vec<String>),
    /// An exclude rule, with its `resourceNames`.
    Outside(Pattern, Vec<String>),
    /// An object selector, which the new object or the old one has to satisfy.
    ObjectLabels(Vec<Requirement>),
    /// A namespace selector, for cluster-scoped requests: of those, it applies only to Namespaces.
    NamespaceLabels(Vec<Requirement>),
}

impl Clause {
    /// Whether a mutation can change its truth.
    pub fn reads_labels(&self) -> bool {
        matches!(self, Self::ObjectLabels(_) | Self::NamespaceLabels(_))
    }

    pub fn to_cel(&self) -> String {
        match self {
            Self::Within(patterns) => any_pattern(patterns),
            Self::Named(names) => one_of("(has(request.name) ? request.name : '')", names),
            Self::Outside(pattern, names) => {
                let named = (!names.is_empty()).then(|| Self::Named(names.clone()).to_cel());
                not(&all([any_pattern([pattern])].into_iter().chain(named)))
            }
            Self::ObjectLabels(selector) => any_selected("object, oldObject", selector),
            Self::NamespaceLabels(selector) => {
                let namespace = "has(request.subResource) || object == null ? oldObject : object";
                any([not(IS_NAMESPACE), any_selected(namespace, selector)])
            }
        }
    }
}

/// True of the requests that a client made in exactly one of these forms.
pub fn any_pattern<'a>(patterns: impl IntoIterator<Item = &'a Pattern>) -> String {
    let mut operations = BTreeMap::<_, BTreeSet<_>>::new();
    for Pattern { resource, subresource, group, version, operation, scope } in patterns {
        let key = (group, version, subresource, *scope, resource);
        operations.entry(key).or_default().insert(operation.map_or(ANY, Operation::name));
    }
    let mut resources = BTreeMap::<_, Vec<_>>::new();
    for ((group, version, subresource, scope, resource), operations) in operations {
        let operations = Vec::from_iter(operations);
        resources.entry((group, version, subresource, scope, operations)).or_default().push(resource.as_str());
    }
    any(resources.into_iter().map(|((group, version, subresource, scope, operations), resources)| {
        let fields = [
            ("request.requestResource.group", vec![group.as_str()]),
            ("request.requestResource.version", vec![version]),
            ("request.requestResource.resource", resources),
            ("(has(request.subResource) ? request.subResource : '')", vec![subresource]),
            ("request.operation", operations),
        ];
        let fields = fields.into_iter().filter(|(_, values)| !values.contains(&ANY));
        let is_namespaced = || format!("has(request.namespace) && {}", not(IS_NAMESPACE));
        let scope = match scope {
            Scope::Any => None,
            Scope::Namespaced => Some(is_namespaced()),
            Scope::Cluster => Some(not(&is_namespaced())),
        };
        all(fields.map(|(field, values)| one_of(field, &values)).chain(scope))
    }))
}

fn any_selected(objects: &str, selector: &[Requirement]) -> String {
    let test = |Requirement { key, operator, values }: &Requirement| {
        let label = format!("o.metadata.?labels[?{}]", quoted(key));
        // No label has the value `-`.
        let is_listed = || one_of(&format!("{label}.orValue('-')"), values);
        match operator {
            Operator::In => is_listed(),
            Operator::NotIn => not(&is_listed()),
            Operator::Exists => format!("{label}.hasValue()"),
            Operator::DoesNotExist => format!("!{label}.hasValue()"),
        }
    };
    format!("[{objects}].exists(o, o != null && has(o.metadata) && {})", all(selector.iter().map(test)))
}

fn one_of(field: &str, values: &[impl AsRef<str>]) -> String {
    match values.iter().map(|value| quoted(value.as_ref())).collect::<Vec<_>>().as_slice() {
        [only] => format!("{field} == {only}"),
        several => format!("{field} in [{}]", several.join(", ")),
    }
}

pub fn all(terms: impl IntoIterator<Item = String>) -> String {
    terms.into_iter().reduce(|all, term| all + " && " + &term).unwrap_or_else(|| "true".to_owned())
}

/// It brings its own brackets, so that it can be a term of [`all`].
pub fn any(terms: impl IntoIterator<Item = String>) -> String {
    match terms.into_iter().collect::<Vec<_>>().as_slice() {
        [] => "false".to_owned(),
        [only] => only.clone(),
        several => format!("({})", several.join(" ||\n")),
    }
}

pub fn not(term: &str) -> String {
    format!("!({term})")
}

/// A JSON string is also a CEL string.
pub fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}
