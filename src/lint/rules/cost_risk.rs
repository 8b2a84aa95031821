//! Expressions that may run out of their cost budget.

use crate::cel::ast::{Expr, ExprKind};
use crate::cel::{self, Purpose};
use crate::document::diagnostic::{Diagnostic, Severity};
use crate::lint::flow::{Analysis, Problem};
use crate::lint::{Rule, Subject};

pub static RULE: Rule = Rule {
    name: "cost-risk",
    level: Severity::Warning,
    what: "Nested loops over lists of the object, and too many authorizer checks. A loop over a part of the \
        outer loop's item does not count, since together they visit each item once. Loops over two \
        different lists need `--pedantic`.",
    why: "an expression may cost 1,000,000, and one authorizer check takes 350,000 of that; past the limit the \
        policy fails",
    fix: "compute the inner list once in a variable, and test it with `in` or `sets`",
    example: "
matchConstraints:
  resourceRules:
  - {apiGroups: [apps], apiVersions: [v1], operations: [CREATE], resources: [deployments]}
variables:
- {name: pod, expression: object.spec.template.spec}
validations:
- expression: variables.pod.?initContainers.orValue([]).all(i, variables.pod.containers.exists(c, c.image == i.image))",
    corrected: "
matchConstraints:
  resourceRules:
  - {apiGroups: [apps], apiVersions: [v1], operations: [CREATE], resources: [deployments]}
variables:
- {name: pod, expression: object.spec.template.spec}
- {name: images, expression: 'variables.pod.containers.map(c, c.image)'}
validations:
- expression: variables.pod.?initContainers.orValue([]).all(i, i.image in variables.images)",
    check,
};

const CHECK_COST: u64 = 350_000;
const EXPRESSION_LIMIT: u64 = 1_000_000;
const UNBOUNDED: u64 = u64::MAX;

fn check(subject: &Subject<'_>) -> Vec<Diagnostic> {
    let mut findings = subject.describe_faults(|fault| {
        let Problem::NestedLoops { outer, inner } = &fault.problem else { return None };
        let finding = RULE.of_fault(fault, format!("this loop over `{inner}` runs once for each item of `{outer}`"));
        // Two different lists are seldom both long.
        (subject.is_pedantic || outer == inner).then_some(finding)
    });
    findings.extend(subject.analyses.iter().filter(|it| it.policy.reads_authorizer).flat_map(authorizer_checks));
    findings
}

fn authorizer_checks(analysis: &Analysis<'_>) -> Vec<Diagnostic> {
    let mut findings = Vec::new();
    let (mut conditions, mut validations) = (cel::CONDITIONS_BUDGET / CHECK_COST, cel::POLICY_BUDGET / CHECK_COST);
    for expression in &analysis.expressions {
        let Some(ast) = &expression.ast else { continue };
        let Some(last) = ast.root.descendants().filter(|it| is_check(it)).max_by_key(|it| it.range.end) else {
            continue;
        };
        let count = most_checks(&ast.root);
        let left = match expression.purpose {
            Purpose::MatchCondition => Some(&mut conditions),
            Purpose::Validation => Some(&mut validations),
            _ => None,
        };
        let message = match left {
            _ if count == UNBOUNDED => {
                "this authorizer check is in a loop, and an expression can afford only 2".to_owned()
            }
            _ if count > EXPRESSION_LIMIT / CHECK_COST => {
                format!("this may make {count} authorizer checks, and an expression can afford only 2")
            }
            Some(left) if count > *left => {
                "with the authorizer checks before it, this one is past the policy's budget".to_owned()
            }
            left => {
                left.into_iter().for_each(|left| *left -= count);
                continue;
            }
        };
        let finding = RULE.at(expression.text.locate(last.range.clone()), message);
        findings.push(finding.with_help("make fewer checks, or spread them over several validations or policies"));
    }
    findings
}

fn is_check(expr: &Expr) -> bool {
    matches!(&expr.kind, ExprKind::Call { target: Some(_), function, .. } if function.text == "check")
}

/// How many checks one evaluation can make.
fn most_checks(expr: &Expr) -> u64 {
    let count = |inner| cel::with_stack(|| most_checks(inner));
    match &expr.kind {
        ExprKind::Conditional { condition, then, otherwise } => {
            count(condition).saturating_add(count(then).max(count(otherwise)))
        }
        ExprKind::Macro(call) => {
            let turns = match &call.target.kind {
                ExprKind::List(items) => items.len() as u64,
                _ if call.name.text.starts_with("opt") => 1,
                _ => UNBOUNDED,
            };
            let each = call.filter.as_ref().map_or(0, count).saturating_add(count(&call.body));
            each.saturating_mul(turns).saturating_add(count(&call.target))
        }
        _ => expr.children().into_iter().map(count).fold(is_check(expr).into(), u64::saturating_add),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lint::testing::{fires, passes};

    #[test]
    fn tells_a_product_from_a_walk() {
        fires(
            &RULE,
            "let all = object.spec.containers.map(c, c.name) ; check variables.all.all(n, object.spec.?volumes.orValue([]).exists(v, v.name == n))",
            "exists",
        );
        passes(&RULE, "check object.spec.containers.all(c, c.?env.orValue([]).all(e, ['A', 'B'].all(n, e.name != n)))");
    }

    #[test]
    fn counts_authorizer_checks() {
        let allowed = "authorizer.requestResource.check(v).allowed()";
        passes(&RULE, &format!("check ['get', 'list'].all(v, {allowed})"));
        fires(&RULE, &format!("check ['get', 'list', 'watch'].all(v, {allowed})"), "authorizer");
        fires(&RULE, &format!("check request.userInfo.groups.all(v, {allowed})"), "authorizer");
        let conditions = |count| format!("if ['get'].all(v, {allowed}) ; ").repeat(count) + "check true";
        passes(&RULE, &conditions(7));
        fires(&RULE, &conditions(8), "authorizer");
    }
}
