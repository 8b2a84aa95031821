//! Rules and bindings that no request can meet.

use crate::document::diagnostic::{Diagnostic, Safety, Severity};
use crate::engine::policy::{self, Binding, MatchResources, Policy};
use crate::kubernetes::schema::{Catalog, Kind};
use crate::lint::requests::{self, contradict};
use crate::lint::{Rule, Subject};

pub static RULE: Rule = Rule {
    name: "matches-nothing",
    level: Severity::Error,
    what: "A rule or binding that no request can meet. That is a kind in place of a plural, an unknown \
        resource, subresource or version in a known group, an operation or scope that the resource never \
        has, a wildcard in `resourceNames`, selectors that contradict each other, \
        or a binding that is disjoint from its policy.",
    why: "a cluster accepts it, and the policy silently never runs there",
    fix: "name the resource as `kubectl api-resources` does; if only a newer cluster has it, give lint the \
        output of `celadon schemas`",
    example: "
matchConstraints:
  resourceRules:
  - {apiGroups: [apps], apiVersions: [v1], operations: [CREATE], resources: [Deployment]}
validations:
- expression: has(object.metadata.labels)",
    corrected: "
matchConstraints:
  resourceRules:
  - {apiGroups: [apps], apiVersions: [v1], operations: [CREATE], resources: [deployments]}
validations:
- expression: has(object.metadata.labels)",
    check,
};

fn check(subject: &Subject<'_>) -> Vec<Diagnostic> {
    let catalog = subject.catalog();
    let mut findings = Vec::new();
    for policy in subject.policies().iter().filter(|policy| policy.is_valid) {
        let own = resources(subject, &policy.constraints);
        for binding in &policy.bindings {
            let found = resources(subject, &binding.resources);
            findings.extend((own.is_empty() && found.is_empty()).then(|| disjoint(catalog, policy, binding)).flatten());
            findings.extend(found);
        }
        findings.extend(own);
    }
    findings
}

fn resources(subject: &Subject<'_>, resources: &MatchResources) -> Vec<Diagnostic> {
    let mut findings = Vec::new();
    for rule in &resources.rules {
        findings.extend(rule.resources.iter().filter_map(|pattern| {
            let finding = resource(subject.catalog(), rule, pattern)?.with_rule(RULE.name);
            let (at, name) = (subject.locate_item(&rule.location, "resources", pattern), pattern.split('/').next()?);
            let meant = served(subject.catalog()).find(|kind| rule.covers_group(&kind.group) && kind.goes_by(name));
            let edits = meant.filter(|kind| kind.plural != name).and_then(|kind| at.respell(name, &kind.plural));
            Some(finding.with_fix(Safety::Unsafe, edits).at(at))
        }));
    }
    for rule in resources.rules.iter().chain(&resources.excluded) {
        findings.extend(rule.names.iter().filter(|name| name.contains(['*', '?', '^', '$'])).map(|name| {
            let at = subject.locate_item(&rule.location, "resourceNames", name);
            // Hardly anything has such a name, but RBAC's objects may.
            let severity = if rule.covers_group("rbac.authorization.k8s.io") { Severity::Warning } else { RULE.level };
            let finding = RULE.at(at, format!("`resourceNames` has no wildcards, so {name:?} matches no other name"));
            Diagnostic {
                severity,
                ..finding.with_help("leave `resourceNames` out, and test `metadata.name` in a matchCondition")
            }
        }));
    }
    if contradict(&[&resources.namespace_selector]) || contradict(&[&resources.object_selector]) {
        let finding = RULE.at(resources.location.clone(), "no labels can satisfy this selector");
        findings
            .push(finding.with_help("all of a selector's requirements must hold: use one `In` with several values"));
    }
    findings
}

fn resource(catalog: &Catalog, rule: &policy::ResourceRule, pattern: &str) -> Option<Diagnostic> {
    let (plural, subresource) = pattern.split_once('/').unwrap_or((pattern, ""));
    let named: Vec<_> =
        served(catalog).filter(|kind| kind.plural == plural && rule.covers_group(&kind.group)).collect();
    let Some(kind) = named.first() else { return unknown_resource(catalog, rule, plural) };
    if !named.iter().any(|kind| rule.covers_version(&kind.group, &kind.version)) {
        let versions: Vec<_> = named.iter().map(|kind| &*kind.version).collect();
        let finding = Diagnostic::error(format!("`{plural}` have no version {}", rule.versions.join(" or ")));
        return Some(finding.with_help(format!("name {}", versions.join(" or "))));
    }
    let all = named.iter().flat_map(|kind| requests::of_kind(catalog, kind));
    let possible: Vec<_> = all.filter(|it| subresource == "*" || it.subresource == subresource).collect();
    let Some(first) = possible.first() else {
        let others = kind.subresources.iter().map(|it| &*it.name).filter(|name| *name != subresource);
        return Some(
            Diagnostic::error(format!("admission never sees a request for `{pattern}`"))
                .suggesting(subresource, others),
        );
    };
    if possible.iter().any(|request| request.falls_under(rule)) {
        return None;
    }
    let (message, help) = match possible.iter().any(|request| rule.operations.contains(&request.operation)) {
        true => (format!("`{pattern}` are not in the scope {}", rule.scope.name()), "remove `scope`".to_owned()),
        false => (
            format!("no request for `{pattern}` has one of these operations"),
            format!("match {}", first.operation.name()),
        ),
    };
    // A rule pairs each operation with each resource, and its author may know that some pairs never occur.
    let is_all_idle = requests::of_rule(catalog, rule, &|_| true).is_empty();
    Some(if is_all_idle { Diagnostic::error(message) } else { Diagnostic::warning(message) }.with_help(help))
}

fn served(catalog: &Catalog) -> impl Iterator<Item = &Kind> {
    catalog.kinds().iter().map(|kind| &**kind).filter(|kind| !kind.plural.is_empty())
}

/// None if it may be a custom resource whose CRD was not given.
fn unknown_resource(catalog: &Catalog, rule: &policy::ResourceRule, plural: &str) -> Option<Diagnostic> {
    let in_groups = || served(catalog).filter(|kind| rule.covers_group(&kind.group));
    let is_alias = |kind: &&Kind| kind.goes_by(plural);
    // A custom group has a dot in its name.
    let is_closed = |group: &String| requests::is_built_in(catalog, group) || (group != "*" && !group.contains('.'));
    let finding = Diagnostic::error(format!("there is no resource `{plural}` in the API groups {:?}", rule.groups));
    Some(match (in_groups().find(is_alias), served(catalog).find(is_alias)) {
        (Some(kind), _) => finding.with_help(format!("write the plural, `{}`", kind.plural)),
        _ if plural == "*" || !(rule.groups.iter().all(is_closed) || plural.contains(char::is_uppercase)) => {
            return None;
        }
        (_, Some(kind)) => finding.with_help(format!("`{}` are in the API group {:?}", kind.plural, kind.group)),
        _ => finding.suggesting(plural, in_groups().map(|kind| &*kind.plural)),
    })
}

fn disjoint(catalog: &Catalog, policy: &Policy, binding: &Binding) -> Option<Diagnostic> {
    let (own, bound) = (&policy.constraints, &binding.resources);
    let share_a_name = |a: &policy::ResourceRule, b: &policy::ResourceRule| {
        a.names.is_empty() || b.names.is_empty() || a.names.iter().any(|it| b.names.contains(it))
    };
    let meets = |rule: &policy::ResourceRule| {
        (bound.rules.is_empty() || bound.rules.iter().any(|other| share_a_name(rule, other)))
            && requests::of_rule(catalog, rule, &|_| true)
                .iter()
                .any(|it| it.is_selected_by(own) && it.is_selected_by(bound))
    };
    let is_apart = !own.rules.iter().any(meets)
        || contradict(&[&own.namespace_selector, &bound.namespace_selector])
        || contradict(&[&own.object_selector, &bound.object_selector]);
    is_apart.then(|| {
        let message = format!("no request matches both this binding and the policy {:?}", policy.name.as_str());
        RULE.at(binding.name.location.clone(), message)
            .with_help("a binding's matchResources and any exclusions can only narrow what the policy matches")
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lint::testing::{WIDGETS, fires, passes, policy};

    #[test]
    fn knows_the_resources() {
        assert!(fires(&RULE, "on CREATE pod ; check true", "\"pod").help.unwrap().contains("`pods`"));
        assert!(fires(&RULE, "on CREATE deployments ; check true", "\"deployments").help.unwrap().contains("apps"));
        assert!(
            fires(&RULE, "on CREATE apps:deploymnets ; check true", "\"deploymnets")
                .help
                .unwrap()
                .contains("`deployments`")
        );
        fires(&RULE, "on CREATE example.com:Widget ; check true", "\"Widget");
        fires(&RULE, "on UPDATE pods/scale ; check true", "\"pods/scale");
        assert!(fires(&RULE, "on CREATE pods/exec ; check true", "\"pods/exec").help.unwrap().contains("CONNECT"));
        let mixed = policy("on CREATE pods ; check true").replace(r#"["pods"]"#, "[pods, pods/status]");
        assert_eq!(fires(&RULE, &mixed, "pods/status").severity, Severity::Warning);
        passes(&RULE, "on CONNECT pods/exec pods/* ; check true");
        passes(&RULE, &(policy("on CREATE example.com:gadgets *:pods ; check true") + WIDGETS));
    }

    #[test]
    fn a_binding_must_overlap_its_policy() {
        let bound = |resources: &str| {
            let rule = "{apiGroups: [''], apiVersions: [v1], operations: [CREATE], resources: [pods]}";
            let yaml = policy(&format!(
                "matchConstraints: {{resourceRules: [{rule}], objectSelector: {{matchLabels: {{a: b}}}}}} ; check true"
            ));
            yaml.replace(r#"{"policyName""#, &format!("{{matchResources: {resources}, \"policyName\""))
        };
        let rules = |resource| {
            format!(
                "{{resourceRules: [{{apiGroups: ['*'], apiVersions: ['*'], operations: ['*'], resources: [{resource}]}}]}}"
            )
        };
        fires(&RULE, &bound(&rules("secrets")), "p0");
        fires(&RULE, &bound("{objectSelector: {matchLabels: {a: c}}}"), "p0");
        passes(&RULE, &bound(&rules("secrets, pods")));
        passes(&RULE, &bound("{objectSelector: {matchLabels: {c: d}}}"));
    }
}
