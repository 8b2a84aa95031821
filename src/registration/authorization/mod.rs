//! The two files that put celadon in the API server's chain of authorizers.

mod conditions;
mod routing;
mod warnings;

pub use routing::Routing;

use std::time::Duration;

use crate::document::diagnostic::Diagnostic;
use crate::document::value::{Arena, Value};
use crate::engine::authorization::PolicySet;

/// How the API server reaches celadon. Paths are as the API server sees them.
pub struct Connection<'a> {
    pub url: &'a str,
    pub kubeconfig: &'a str,
    /// What vouches for celadon's certificate.
    pub ca: &'a str,
    pub client_certificate: &'a str,
    pub client_key: &'a str,
    /// The user name under which celadon itself calls the API server.
    pub own_user: &'a str,
    pub timeout: Duration,
    pub cache_ttl: Duration,
}

pub struct Registration<'a> {
    pub configuration: Value<'a>,
    pub kubeconfig: Value<'a>,
    pub warnings: Vec<Diagnostic>,
}

pub fn generate<'a>(arena: &'a Arena, policies: &PolicySet, connection: &Connection<'a>) -> Registration<'a> {
    let routing = Routing::of(policies);
    Registration {
        configuration: configuration(arena, &routing, connection),
        kubeconfig: kubeconfig(arena, connection),
        warnings: warnings::all(policies, &routing, connection.own_user),
    }
}

fn configuration<'a>(arena: &'a Arena, routing: &Routing, connection: &Connection<'a>) -> Value<'a> {
    let conditions = conditions::all(routing, connection.own_user);
    let conditions = conditions.iter().map(|text| Value::map(arena, [("expression", Value::string(arena, text))]));
    let file = strings(arena, [("type", "KubeConfigFile"), ("kubeConfigFile", connection.kubeconfig)]);
    let settings = [
        ("timeout", spelled(arena, connection.timeout)),
        ("authorizedTTL", spelled(arena, connection.cache_ttl)),
        ("unauthorizedTTL", spelled(arena, connection.cache_ttl)),
        ("subjectAccessReviewVersion", "v1"),
        ("matchConditionSubjectAccessReviewVersion", "v1"),
        ("failurePolicy", "Deny"),
    ];
    let webhook = strings(arena, settings).with(arena, &["connectionInfo"], file);
    let webhook = webhook.with(arena, &["matchConditions"], Value::list(arena, conditions));
    // First, because a Deny after an Allow does nothing. Without Node, the kubelets are locked out.
    let authorizers = [
        strings(arena, [("type", "Webhook"), ("name", "celadon")]).with(arena, &["webhook"], webhook),
        strings(arena, [("type", "Node"), ("name", "node")]),
        strings(arena, [("type", "RBAC"), ("name", "rbac")]),
    ];
    let head = strings(arena, [("apiVersion", "apiserver.config.k8s.io/v1"), ("kind", "AuthorizationConfiguration")]);
    head.with(arena, &["authorizers"], Value::list(arena, authorizers))
}

fn kubeconfig<'a>(arena: &'a Arena, connection: &Connection<'a>) -> Value<'a> {
    let only = |key, value| Value::list(arena, [Value::map(arena, [("name", "celadon".into()), (key, value)])]);
    let cluster = [("server", connection.url), ("certificate-authority", connection.ca)];
    let user = [("client-certificate", connection.client_certificate), ("client-key", connection.client_key)];
    strings(arena, [("apiVersion", "v1"), ("kind", "Config"), ("current-context", "celadon")])
        .with(arena, &["clusters"], only("cluster", strings(arena, cluster)))
        .with(arena, &["users"], only("user", strings(arena, user)))
        .with(arena, &["contexts"], only("context", strings(arena, [("cluster", "celadon"), ("user", "celadon")])))
}

/// As Go reads a duration.
fn spelled(arena: &Arena, duration: Duration) -> &str {
    let (count, unit) =
        if duration.subsec_millis() == 0 { (duration.as_secs().into(), "s") } else { (duration.as_millis(), "ms") };
    arena.alloc_str(&format!("{count}{unit}"))
}

fn strings<'a>(arena: &'a Arena, entries: impl IntoIterator<Item = (&'a str, &'a str)>) -> Value<'a> {
    Value::map(arena, entries.into_iter().map(|(key, text)| (key, text.into())))
}

#[cfg(test)]
mod tests;
