//! Validations that can be got around.

use crate::cel::Input;
use crate::document::diagnostic::{Diagnostic, Severity};
use crate::engine::policy::{Operation, Phase};
use crate::lint::flow::{Analysis, Footprint, Read};
use crate::lint::{Rule, Subject};

pub static RULE: Rule = Rule {
    name: "subresource-gap",
    level: Severity::Warning,
    what: "A validation of replicas that leaves out `/scale`, or of containers that leaves out init or \
        ephemeral ones.",
    why: "users can get what the policy forbids by another way",
    fix: "match the subresource too, and check every list of containers",
    example: "
matchConstraints:
  resourceRules:
  - {apiGroups: [apps], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [deployments]}
validations:
- expression: object.spec.replicas <= 10",
    corrected: "
matchConstraints:
  resourceRules:
  - {apiGroups: [apps], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [deployments, deployments/scale]}
validations:
- expression: object.spec.?replicas.orValue(0) <= 10",
    check,
};

/// What matters in a container of any sort. Probes, ports and resources mean little or nothing in the others.
const SHARED_FIELDS: [&str; 7] = ["args", "command", "env", "envFrom", "image", "securityContext", "volumeMounts"];

fn check(subject: &Subject<'_>) -> Vec<Diagnostic> {
    let validating = || subject.analyses.iter().filter(|analysis| analysis.policy.phase == Phase::Validating);
    // Another policy may cover the subresource.
    let scaled = validating()
        .flat_map(|it| &it.footprints)
        .filter(|it| it.request.subresource == "scale" && replicas(it).is_some());
    let scaled: foldhash::HashSet<_> =
        scaled.map(|it| (it.request.resource.group, it.request.resource.plural)).collect();
    let gaps = validating().flat_map(|analysis| {
        let unscaled = analysis
            .footprints
            .iter()
            .filter(|it| !scaled.contains(&(it.request.resource.group, it.request.resource.plural)));
        let mut footprints = analysis.footprints.iter().filter(|it| it.request.operation != Operation::Delete);
        [
            unscaled.filter(|it| it.request.operation != Operation::Delete).find_map(scale_gap),
            footprints.find_map(|it| container_gap(analysis, it)),
        ]
    });
    gaps.flatten().collect()
}

fn replicas<'f, 's>(footprint: &'f Footprint<'s>) -> Option<&'f Read<'s>> {
    footprint.reads.iter().find(|read| read.is_used && read.path.is_under(&["spec", "replicas"]))
}

fn scale_gap(footprint: &Footprint<'_>) -> Option<Diagnostic> {
    let request = footprint.request;
    request.kind?.subresource("scale").filter(|_| request.subresource.is_empty())?;
    let message =
        format!("this checks the replicas of {request}, but `kubectl scale` and autoscalers use {request}/scale");
    let help = format!("match UPDATE of `{request}/scale` too; a Scale leaves `spec.replicas` out when it is 0");
    Some(RULE.at(replicas(footprint)?.spot.location(), message).with_help(help))
}

fn container_gap(analysis: &Analysis<'_>, footprint: &Footprint<'_>) -> Option<Diagnostic> {
    let is_checked = |read: &&Read<'_>| {
        let mut below = read.path.keys().skip_while(|key| *key != "containers").skip(1);
        read.is_used
            && read.path.input == Input::Object
            && below.next().is_some_and(|field| SHARED_FIELDS.contains(&field))
    };
    let read = footprint.reads.iter().find(is_checked).filter(|_| footprint.request.subresource.is_empty())?;
    let looks_at =
        |footprint: &Footprint<'_>, list| footprint.reads.iter().any(|read| read.path.keys().any(|key| key == list));
    let mut debugging = analysis.footprints.iter().filter(|it| it.request.is_for("", "pods", "ephemeralcontainers"));
    let (left_out, help) = if !looks_at(footprint, "initContainers") {
        ("`initContainers`", "add `.?initContainers.orValue([])` of the same spec to the list")
    } else if footprint.request.is_for("", "pods", "") && !debugging.any(|it| looks_at(it, "ephemeralContainers")) {
        (
            "those that `kubectl debug` adds",
            "match UPDATE of `pods/ephemeralcontainers` too, and check `ephemeralContainers`",
        )
    } else {
        return None;
    };
    Some(RULE.at(read.spot.location(), format!("this checks `containers`, but not {left_out}")).with_help(help))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lint::testing::{fires, passes};

    #[test]
    fn replicas_need_the_scale_subresource() {
        fires(&RULE, "on UPDATE apps:statefulsets ; check object.spec.replicas < 5", "replicas");
        passes(&RULE, "on UPDATE apps:statefulsets/* ; check object.spec.?replicas.orValue(0) < 5");
        passes(
            &RULE,
            "on UPDATE apps:statefulsets ; check object.spec.replicas < 5 --- on UPDATE apps:statefulsets/scale ; check has(object.spec.replicas)",
        );
    }

    #[test]
    fn containers_come_in_three_lists() {
        let all = "(object.spec.containers + object.spec.?initContainers.orValue([]) + object.spec.?ephemeralContainers.orValue([]))";
        assert!(
            fires(&RULE, "check object.spec.containers.all(c, c.image != '')", "image")
                .message
                .contains("initContainers")
        );
        assert!(fires(&RULE, &format!("check {all}.all(c, c.image != '')"), "image").message.contains("debug"));
        passes(&RULE, &format!("on CREATE,UPDATE pods pods/ephemeralcontainers ; check {all}.all(c, c.image != '')"));
        passes(&RULE, "check object.spec.containers.all(c, has(c.readinessProbe))");
    }
}
