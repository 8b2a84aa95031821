//! The files that put celadon in the API server's chain of authorizers.

mod conditions;
mod configured;
mod lookups;
mod routing;
mod warnings;

pub use configured::Configured;
pub use routing::Routing;

use std::time::Duration;

use crate::document::diagnostic::Diagnostic;
use crate::document::value::{Arena, Value};
use crate::engine::authorization::{Enforcement, PolicySet, SelectorPolicy};

/// An answer about an object outlives a change of its labels by this long.
const BY_NAME_CACHE_TTL: Duration = Duration::from_secs(1);
/// The longest that a celadon which hangs may hold up a request that only shadow policies concern.
const SHADOW_TIMEOUT: Duration = Duration::from_secs(1);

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
    /// What to apply to the cluster, if a policy looks objects up.
    pub lookups: Vec<Value<'a>>,
    pub warnings: Vec<Diagnostic>,
}

/// How long the API server should remember an answer, unless told otherwise.
pub fn default_cache_ttl(policies: &PolicySet) -> Duration {
    if enforced_by_name(policies).is_some() { BY_NAME_CACHE_TTL } else { Duration::from_secs(10) }
}

fn enforced_by_name(policies: &PolicySet) -> Option<&SelectorPolicy> {
    policies.by_name().find(|policy| policy.enforcement == Enforcement::Enforce)
}

pub fn generate<'a>(arena: &'a Arena, policies: &PolicySet, connection: &Connection<'a>) -> Registration<'a> {
    let (routing, own_user) = (Routing::of(policies), connection.own_user);
    let webhooks = conditions::by_webhook(policies, &routing, own_user).into_iter();
    let webhooks = webhooks.map(|(enforcement, conditions)| webhook(arena, enforcement, &conditions, connection));
    // First, because a Deny after an Allow does nothing. Without Node, the kubelets are locked out.
    let built_in =
        [("Node", "node"), ("RBAC", "rbac")].map(|(kind, name)| strings(arena, [("type", kind), ("name", name)]));
    let authorizers = Value::list(arena, webhooks.chain(built_in));
    let head = strings(arena, [("apiVersion", "apiserver.config.k8s.io/v1"), ("kind", "AuthorizationConfiguration")]);
    let mut warnings = warnings::all(policies, &routing, own_user);
    warnings.extend(warnings::long_cache(policies, connection.cache_ttl));
    Registration {
        configuration: head.with(arena, &["authorizers"], authorizers),
        kubeconfig: kubeconfig(arena, connection),
        lookups: lookups::objects(arena, policies, own_user),
        warnings,
    }
}

fn webhook<'a>(
    arena: &'a Arena,
    enforcement: Enforcement,
    conditions: &[String],
    connection: &Connection<'a>,
) -> Value<'a> {
    let (name, failure_policy, timeout) = match enforcement {
        Enforcement::Enforce => ("celadon", "Deny", connection.timeout),
        Enforcement::Shadow => ("celadon-shadow", "NoOpinion", connection.timeout.min(SHADOW_TIMEOUT)),
    };
    let conditions = conditions.iter().map(|text| Value::map(arena, [("expression", Value::string(arena, text))]));
    let file = strings(arena, [("type", "KubeConfigFile"), ("kubeConfigFile", connection.kubeconfig)]);
    let settings = [
        ("timeout", spelled(arena, timeout)),
        ("authorizedTTL", spelled(arena, connection.cache_ttl)),
        ("unauthorizedTTL", spelled(arena, connection.cache_ttl)),
        ("subjectAccessReviewVersion", "v1"),
        ("matchConditionSubjectAccessReviewVersion", "v1"),
        ("failurePolicy", failure_policy),
    ];
    let webhook = strings(arena, settings).with(arena, &["connectionInfo"], file);
    let webhook = webhook.with(arena, &["matchConditions"], Value::list(arena, conditions));
    strings(arena, [("type", "Webhook"), ("name", name)]).with(arena, &["webhook"], webhook)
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
