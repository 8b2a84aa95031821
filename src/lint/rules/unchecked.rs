//! What lint could not look at.

use crate::document::diagnostic::{Diagnostic, Severity};
use crate::lint::{Rule, Subject, requests};

pub static RULE: Rule = Rule {
    name: "unchecked",
    level: Severity::Warning,
    what: "A kind whose schema was not given, reported once, and a policy too intricate to follow.",
    why: "mistakes in its fields will show only when a request comes",
    fix: "give lint the CustomResourceDefinition, or the output of `celadon schemas`",
    example: "
matchConstraints:
  resourceRules:
  - {apiGroups: [example.com], apiVersions: [v1], operations: [CREATE], resources: [widgets]}
validations:
- expression: object.spec.size <= 10",
    corrected: "
matchConstraints:
  resourceRules:
  - {apiGroups: [example.com], apiVersions: [v1], operations: [CREATE], resources: [widgets]}
validations:
- expression: object.spec.size <= 10
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Widget, plural: widgets}
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec: {type: object, required: [size], properties: {size: {type: integer}}}",
    check,
};

fn check(subject: &Subject<'_>) -> Vec<Diagnostic> {
    let catalog = subject.catalog();
    let mut findings = Vec::new();
    for analysis in &subject.analyses {
        let policy = analysis.policy;
        for rule in &policy.constraints.rules {
            let unknown = requests::unknown_resources(catalog, rule).map(|(resource, _)| resource);
            for resource in unknown
                .filter(|it| it.plural != "*" || (it.group != "*" && catalog.resources(it.group).next().is_none()))
            {
                let message = format!("{}.{} are unchecked: their schema is unknown", resource.plural, resource.group);
                findings.push(RULE.at(rule.location.clone(), message));
            }
        }
        if let Some(params) = policy.param_kind.as_ref().filter(|it| catalog.kind(&it.api_version, &it.kind).is_none())
        {
            let message =
                format!("params of kind {} {} are unchecked: their schema is unknown", params.api_version, params.kind);
            findings.push(RULE.at(params.location.clone(), message));
        }
        if !analysis.is_complete {
            let message =
                format!("{:?} is unchecked: its expressions are too intricate to follow", policy.name.as_str());
            findings.push(RULE.at(policy.name.location.clone(), message).with_help("split it into smaller policies"));
        }
    }
    let mut seen = foldhash::HashSet::default();
    findings.retain(|finding| seen.insert(finding.message.clone()));
    findings
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lint::testing::{fires, passes};

    #[test]
    fn reports_each_kind_once() {
        fires(&RULE, "on CREATE a.io:things ; check true --- on UPDATE a.io:things ; check true", "{");
        fires(&RULE, "paramKind: {apiVersion: a.io/v1, kind: Limits} ; check params.max > 1", "paramKind");
        passes(&RULE, "on CREATE *:* ; check true");
    }
}
