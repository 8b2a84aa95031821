//! Mutations that leave an object which the API server refuses.

use crate::apiserver::validation::ErrorKind;
use crate::document::diagnostic::{Diagnostic, Safety, Severity, nearest};
use crate::engine::policy::Operation;
use crate::lint::flow::{Analysis, Constant, Footprint, Problem};
use crate::lint::trial::{self, Refusal, Tried};
use crate::lint::{Rule, Subject};

pub static RULE: Rule = Rule {
    name: "invalid-result",
    level: Severity::Error,
    what: "A mutation that makes a valid object invalid. Lint runs the policy on small objects that it makes up, \
        and the API server's validation judges the result. It is an error where a constant can never be valid, \
        and a warning where that depends on the object.",
    why: "validation comes after mutation, so the user's request is refused for what they did not write",
    fix: "write a value that is valid, or skip the objects with which it conflicts",
    example: "
mutations:
- patchType: ApplyConfiguration
  applyConfiguration:
    expression: |-
      Object{metadata: Object.metadata{labels: {'owner': 'team@example.com'}}}",
    corrected: "
mutations:
- patchType: ApplyConfiguration
  applyConfiguration:
    expression: |-
      Object{metadata: Object.metadata{annotations: {'owner': 'team@example.com'}}}",
    check,
};

fn check(subject: &Subject<'_>) -> Vec<Diagnostic> {
    let mut findings = Vec::new();
    for (analysis, refusals) in subject.refusals() {
        let repeats = analysis.faults.iter().any(|fault| matches!(fault.problem, Problem::BlindAppend(_)));
        let is_own = |it: &&Refusal| match it.tried {
            Tried::Rare(_) => false,
            Tried::Again => !repeats,
            Tried::Plain | Tried::Ordinary(_) => !it.is_about_update,
        };
        findings.extend(refusals.iter().filter(is_own).map(|refusal| describe(&RULE, analysis, refusal)));
        findings.extend(stale_priority(analysis));
    }
    findings
}

pub fn describe(rule: &Rule, analysis: &Analysis<'_>, refusal: &Refusal) -> Diagnostic {
    let (Refusal { error, tried, .. }, (request, write)) = (refusal, refusal.blamed(analysis));
    let kind = request.kind.map_or("object", |kind| &kind.kind);
    let message = match tried {
        Tried::Plain => format!("the {kind} is then refused: {error}"),
        Tried::Again => format!("if the {kind} has this already, it is then refused: {error}"),
        Tried::Ordinary(what) | Tried::Rare(what) => format!("if {what}, the {kind} is then refused: {error}"),
    };
    let value = write.value.as_ref().filter(|_| trial::is_quoted(write, error));
    let is_malformed =
        error.kind == ErrorKind::Invalid && error.field.ends_with("labels") && error.message.contains("a valid label");
    let is_certain = value.is_some() && *tried == Tried::Plain && trial::is_about_form(error);
    let severity = if is_certain { rule.level } else { Severity::Warning };
    let finding = Diagnostic { severity, ..rule.at(value.unwrap_or(&write.spot).location(), message) };
    let supported =
        error.message.split_once("supported values: ").map(|(_, list)| list.split(", ").map(|it| it.trim_matches('"')));
    match (&write.constant, value, supported) {
        (Some(Constant::Text(text)), Some(value), Some(supported)) => match nearest(text, supported) {
            Some(meant) => finding
                .with_help(format!("did you mean `{meant}`?"))
                .with_fix(Safety::Unsafe, value.respell(text, meant)),
            None => finding,
        },
        _ if is_malformed => finding.with_help("an annotation may hold any text, and a label may not"),
        _ => finding,
    }
}

/// The Priority plugin runs before the policies, and refuses a Pod whose priority is not that of its class.
///
/// Follows `plugin/pkg/admission/priority/admission.go` of Kubernetes v1.34.
fn stale_priority(analysis: &Analysis<'_>) -> Option<Diagnostic> {
    let is_creation =
        |it: &&Footprint<'_>| it.request.is_for("", "pods", "") && it.request.operation == Operation::Create;
    let writes = &analysis.footprints.iter().find(is_creation)?.writes;
    let [class, priority] =
        ["priorityClassName", "priority"].map(|field| writes.iter().find(|it| it.path.is_under(&["spec", field])));
    let (write, message) = match (class, priority) {
        (Some(class), None) => {
            (class, "the Pod's `priority` was computed from its earlier class, so the Priority plugin refuses it")
        }
        (None, Some(priority)) if priority.value.is_some() => {
            (priority, "the Priority plugin refuses a Pod whose `priority` is not that of its class")
        }
        _ => return None,
    };
    let help = "set the class, and remove `/spec/priority` and `/spec/preemptionPolicy` with a JSONPatch; or set it in the workload's template";
    Some(Diagnostic { severity: Severity::Warning, ..RULE.at(write.spot.location(), message).with_help(help) })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lint::testing::{fires, fixed, passes};

    const MOUNT: &str = "apply Object{spec: Object.spec{containers: object.spec.containers.map(c, Object.spec.containers{\
        name: c.name, volumeMounts: [Object.spec.containers.volumeMounts{name: 'ca', mountPath: '/ca'}]})}}";

    #[test]
    fn makes_up_an_object_that_the_guards_let_in() {
        let guarded = "if object.metadata.?labels.dns.orValue('') == 'off' && object.spec.containers.exists(c, c.image.startsWith('a/')) ; \
            apply Object{spec: Object.spec{dnsPolicy: 'default'}}";
        assert_eq!(fires(&RULE, guarded, "'default'").severity, Severity::Error);
        assert!(fixed(guarded, Safety::Unsafe).contains("'Default'"));
        fires(
            &RULE,
            "if object.metadata.name.matches('^x') ; apply Object{spec: Object.spec{hostname: 'a_b'}}",
            "'a_b'",
        );
        fires(
            &RULE,
            "apply Object{metadata: Object.metadata{labels: {'image': object.spec.containers[0].image}}}",
            "'image'",
        );
        passes(
            &RULE,
            "paramKind: {apiVersion: v1, kind: ConfigMap} ; apply Object{spec: Object.spec{dnsPolicy: params.data.dns}}",
        );
    }

    #[test]
    fn a_guard_or_another_policy_may_supply_what_is_needed() {
        assert_eq!(fires(&RULE, MOUNT, "'ca'").severity, Severity::Warning);
        passes(&RULE, &format!("if object.spec.?volumes.orValue([]).exists(v, v.name == 'ca') ; {MOUNT}"));
        passes(
            &RULE,
            &format!("{MOUNT} --- apply Object{{spec: Object.spec{{volumes: [Object.spec.volumes{{name: 'ca'}}]}}}}"),
        );
    }

    #[test]
    fn tries_the_numbers_next_to_a_number() {
        let least = "on CREATE autoscaling:horizontalpodautoscalers ; @apply Object{spec: Object.spec{minReplicas: 3}}";
        assert!(fires(&RULE, &least.replace('@', ""), "").message.contains("maxReplicas` is 1"));
        passes(&RULE, &least.replace('@', "if object.spec.maxReplicas >= 3 ; "));
    }
}
