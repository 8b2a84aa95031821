//! Protection by name, which a collection delete does not have.

use crate::cel::Input;
use crate::document::diagnostic::{Diagnostic, Safety, Severity};
use crate::engine::policy::{Operation, Phase};
use crate::lint::flow::Analysis;
use crate::lint::requests::Request;
use crate::lint::{Rule, Subject};

pub static RULE: Rule = Rule {
    name: "collection-delete",
    level: Severity::Warning,
    what: "`resourceNames` or `request.name` on DELETE. Namespaces are spared, since they can only be deleted one \
        at a time.",
    why: "a request that deletes a whole collection has no name, so it gets past the rule or fails the expression",
    fix: "test `oldObject.metadata.name`, which each deleted object has",
    example: "
matchConstraints:
  resourceRules:
  - {apiGroups: [''], apiVersions: [v1], operations: [DELETE], resources: [configmaps], resourceNames: [root-ca]}
validations:
- expression: \"'system:serviceaccounts:kube-system' in request.userInfo.groups\"",
    corrected: "
matchConstraints:
  resourceRules:
  - {apiGroups: [''], apiVersions: [v1], operations: [DELETE], resources: [configmaps]}
matchConditions:
- {name: root-ca, expression: oldObject.metadata.name == 'root-ca'}
validations:
- expression: \"'system:serviceaccounts:kube-system' in request.userInfo.groups\"",
    check,
};

fn check(subject: &Subject<'_>) -> Vec<Diagnostic> {
    let validating = subject.analyses.iter().filter(|it| it.policy.phase == Phase::Validating);
    validating.flat_map(|analysis| by_rule(subject, analysis).into_iter().chain(by_expression(analysis))).collect()
}

fn has_collections(request: &Request<'_>) -> bool {
    request.operation == Operation::Delete && request.subresource.is_empty() && !request.resource.is_namespaces()
}

fn by_rule(subject: &Subject<'_>, analysis: &Analysis<'_>) -> Option<Diagnostic> {
    let policy = analysis.policy;
    let mut all = [&policy.constraints].into_iter().chain(policy.bindings.iter().map(|it| &it.resources));
    let (rule, request) = all.find_map(|resources| {
        analysis.requests.iter().filter(|it| has_collections(it)).find_map(|request| {
            let mut rules = resources.rules.iter().filter(|rule| request.falls_under(rule));
            rules.clone().all(|rule| !rule.names.is_empty()).then_some((rules.next()?, request))
        })
    })?;
    let at = subject.locate_item(&rule.location, "resourceNames", rule.names.first()?);
    Some(RULE.at(at, format!("deleting all the {request} at once gets past `resourceNames`")))
}

fn by_expression(analysis: &Analysis<'_>) -> Option<Diagnostic> {
    let deletes = analysis.footprints.iter().filter(|it| has_collections(&it.request));
    let mut deletes = deletes.filter(|it| !it.reads_under(Input::OldObject, &["metadata", "name"]));
    let is_tested = analysis.calls.iter().any(|call| {
        has_collections(&call.request) && call.operand.as_ref().is_some_and(|it| it.path.is(Input::Request, &["name"]))
    });
    let read =
        deletes.find_map(|it| it.reads.iter().find(|read| is_tested && read.path.is(Input::Request, &["name"])))?;
    let (text, end) = (read.spot.text, read.spot.range.end);
    let always_has_old =
        analysis.requests.iter().all(|it| matches!(it.operation, Operation::Delete | Operation::Update));
    let start = text[..end].strip_suffix("request.name").filter(|_| always_has_old).map(str::len);
    let edits = start.and_then(|start| text.edit(&[(start..end, "oldObject.metadata.name")]));
    Some(
        RULE.at(read.spot.location(), "`request.name` is absent when a whole collection is deleted")
            .with_fix(Safety::Unsafe, edits),
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lint::testing::{fires, fixed, passes};

    #[test]
    fn a_guard_does_not_close_the_gap() {
        fires(&RULE, "on DELETE secrets ; check request.?name.orValue('') != 'a'", "name");
        assert!(
            fixed("on DELETE secrets ; if request.name in ['a'] ; check false", Safety::Unsafe)
                .contains("oldObject.metadata.name in")
        );
        passes(&RULE, "on DELETE namespaces ; check request.name != 'a'");
        passes(&RULE, "on UPDATE secrets ; check request.name != 'a'");
    }
}
