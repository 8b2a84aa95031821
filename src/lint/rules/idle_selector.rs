//! Selectors that have nothing to look at.

use crate::cel::Input;
use crate::document::diagnostic::{Diagnostic, Location, Severity};
use crate::document::value::selector::LabelSelector;
use crate::engine::policy::{MatchResources, Operation};
use crate::lint::flow::{Analysis, Footprint};
use crate::lint::requests::Request;
use crate::lint::{Rule, Subject};

pub static RULE: Rule = Rule {
    name: "idle-selector",
    level: Severity::Warning,
    what: "An objectSelector on a subresource that has no labels, or a namespaceSelector on cluster-scoped kinds. \
        Requests such as `exec`, `scale` and `eviction` do not carry the labels of their Pod or workload. A \
        namespaceSelector that only leaves some namespaces out is reported for wildcards alone.",
    why: "the policy then runs on none of those requests, or on all of them",
    fix: "select by the namespace, or give the rule `scope: Namespaced`",
    example: "
matchConstraints:
  resourceRules:
  - {apiGroups: [''], apiVersions: [v1], operations: [CONNECT], resources: [pods/exec]}
  objectSelector:
    matchLabels: {tier: db}
validations:
- expression: 'false'",
    corrected: "
matchConstraints:
  resourceRules:
  - {apiGroups: [''], apiVersions: [v1], operations: [CONNECT], resources: [pods/exec]}
  namespaceSelector:
    matchLabels: {tier: db}
validations:
- expression: 'false'",
    check,
};

fn check(subject: &Subject<'_>) -> Vec<Diagnostic> {
    let of_policy = |analysis: &Analysis<'_>| {
        let policy = analysis.policy;
        let all = || [&policy.constraints].into_iter().chain(policy.bindings.iter().map(|it| &it.resources));
        let at = |resources: &MatchResources, key| subject.locate_key(&resources.location, key);
        [
            all().find_map(|it| objects(analysis, it, || at(it, "objectSelector"))).or_else(|| labels(analysis)),
            all().find_map(|it| namespaces(analysis, it, || at(it, "namespaceSelector"))),
        ]
    };
    subject.analyses.iter().flat_map(of_policy).flatten().collect()
}

fn needs_a_label(selector: &LabelSelector) -> bool {
    !selector.requirements.iter().all(|it| it.admits(None))
}

fn has_no_labels(request: &Request<'_>) -> bool {
    request.operation == Operation::Connect && request.subresource != "*"
        || matches!(request.subresource, "binding" | "eviction" | "scale" | "token")
}

fn objects(analysis: &Analysis<'_>, resources: &MatchResources, at: impl Fn() -> Location) -> Option<Diagnostic> {
    let selector = Some(&resources.object_selector).filter(|it| !it.is_empty())?;
    let mut patterns = analysis.policy.constraints.rules.iter().flat_map(|rule| rule.resource_patterns());
    let request = patterns.find_map(|(_, named)| {
        analysis.requests.iter().find(|it| it.subresource == named && has_no_labels(it) && it.is_selected_by(resources))
    })?;
    let result = if needs_a_label(selector) { "never matches it" } else { "exempts nothing there" };
    let finding = RULE.at(at(), format!("a request for {request} has no labels, so this objectSelector {result}"));
    Some(finding.with_help("select by the namespace's labels, or by `request.name`"))
}

/// The same mistake, made in an expression.
fn labels(analysis: &Analysis<'_>) -> Option<Diagnostic> {
    let mut unlabelled =
        analysis.footprints.iter().filter(|it| it.request.subresource == "scale" && it.request.kind.is_some());
    unlabelled.find_map(|footprint| {
        let is_label = |input| footprint.reads.iter().find(|it| it.path.starts_with(input, &["metadata", "labels"]));
        let read = is_label(Input::Object).filter(|_| footprint.reads_under(Input::Object, &["spec"]))?;
        let is_named =
            analysis.policy.constraints.rules.iter().flat_map(|it| it.resource_patterns()).any(|it| it.1 == "scale");
        let finding = RULE.at(read.spot.location(), format!("a request for {} has no labels", footprint.request));
        is_named.then(|| finding.with_help("go by the namespace's labels, or by `request.name`"))
    })
}

fn namespaces(analysis: &Analysis<'_>, resources: &MatchResources, at: impl Fn() -> Location) -> Option<Diagnostic> {
    let selector = Some(&resources.namespace_selector).filter(|it| !it.is_empty())?;
    let is_exposed = |it: &&Footprint<'_>| {
        let (request, mut rules) = (it.request, analysis.policy.constraints.rules.iter());
        let is_wildcard = rules.any(|rule| request.falls_under(rule) && rule.resource_patterns().any(|it| it.0 == "*"));
        request.is_namespaced == Some(false)
            && !request.resource.is_namespaces()
            && request.is_selected_by(resources)
            && (is_wildcard || needs_a_label(selector))
            && !(it.refusing.is_empty() && it.writes.is_empty())
    };
    let request = analysis.footprints.iter().find(is_exposed)?.request;
    let message = format!("a namespaceSelector does not limit cluster-scoped kinds, so this matches all {request}");
    Some(
        RULE.at(at(), message)
            .with_help("give the rule `scope: Namespaced`, and match cluster-scoped kinds in a binding of their own"),
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lint::testing::{fires, passes, policy};

    #[test]
    fn knows_which_requests_have_labels_and_namespaces() {
        let bound = |clauses, selector: &str| {
            policy(clauses).replace(r#"{"policyName""#, &format!("{{matchResources: {{{selector}}}, \"policyName\""))
        };
        let (objects, tenants) = ("objectSelector: {matchLabels: {a: b}}", "namespaceSelector: {matchLabels: {a: b}}");
        fires(
            &RULE,
            &bound("on UPDATE apps:deployments apps:deployments/scale ; check false", objects),
            "objectSelector",
        );
        passes(&RULE, &bound("on UPDATE pods pods/status ; check false", objects));
        fires(&RULE, &bound("on CREATE persistentvolumes ; check false", tenants), "namespaceSelector");
        passes(&RULE, &bound("on CREATE namespaces pods ; check false", tenants));
        passes(&RULE, &bound("on CREATE * ; if has(request.namespace) ; check false", tenants));
    }
}
