//! Validations that can be got around.

use crate::cel::Input;
use crate::document::diagnostic::{Diagnostic, Location, Severity};
use crate::engine::policy::{Operation, Phase};
use crate::kubernetes::schema::Scalar;
use crate::lint::flow::{Analysis, Footprint, Path, Read};
use crate::lint::requests::Request;
use crate::lint::{Rule, Subject};

pub static RULE: Rule = Rule {
    name: "subresource-gap",
    level: Severity::Warning,
    what: "A policy that leaves out the subresource, or the list of containers, through which its field also \
        changes. That is `/scale` for replicas, `/resize` for a Pod's CPU and memory, `/status` for a status and \
        for a Node's labels, and init and ephemeral containers. Another policy among the files may close the gap.",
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

/// What all the validating policies look at, by resource and subresource.
pub struct Coverage<'a, 's> {
    subject: &'a Subject<'s>,
    footprints: foldhash::HashMap<[&'a str; 3], Vec<&'a Footprint<'s>>>,
}

impl<'a, 's> Coverage<'a, 's> {
    pub fn new(subject: &'a Subject<'s>) -> Self {
        let mut coverage = Self { subject, footprints: Default::default() };
        for footprint in coverage.validating().flat_map(|it| &it.footprints) {
            let Request { resource, subresource, .. } = footprint.request;
            coverage.footprints.entry([resource.group, resource.plural, subresource]).or_default().push(footprint);
        }
        coverage
    }

    pub fn validating(&self) -> impl Iterator<Item = &'a Analysis<'s>> + use<'a, 's> {
        self.subject.analyses.iter().filter(|analysis| analysis.policy.phase == Phase::Validating)
    }

    /// Those for a subresource of the request's resource.
    pub fn of<'c>(&'c self, request: Request<'c>, subresource: &'c str) -> impl Iterator<Item = &'c Footprint<'c>> {
        let all: &foldhash::HashMap<[&str; 3], Vec<&Footprint<'_>>> = &self.footprints;
        all.get(&[request.resource.group, request.resource.plural, subresource]).into_iter().flatten().copied()
    }

    fn reads(&self, request: Request<'_>, subresource: &str, is_wanted: impl Fn(&Path) -> bool) -> bool {
        self.of(request, subresource).flat_map(|it| &it.reads).any(|read| is_wanted(&read.path))
    }
}

fn check(subject: &Subject<'_>) -> Vec<Diagnostic> {
    let coverage = &Coverage::new(subject);
    let mut findings = Vec::new();
    for analysis in &subject.analyses {
        let is_whole_write =
            |it: &&Footprint<'_>| it.request.operation != Operation::Delete && it.request.subresource.is_empty();
        let mut first = |gap: &dyn Fn(&Footprint<'_>) -> Option<Diagnostic>| {
            findings.extend(analysis.footprints.iter().filter(is_whole_write).find_map(gap));
        };
        if analysis.policy.phase == Phase::Mutating {
            first(&|it| lost_write(analysis, it));
            continue;
        }
        first(&|it| scale_gap(coverage, it));
        first(&|it| container_gap(coverage, it));
        first(&|it| resize_gap(coverage, analysis, it));
        first(&|it| status_gap(coverage, it));
    }
    findings
}

fn used<'f, 's>(footprint: &'f Footprint<'s>, keys: &[&str]) -> Option<&'f Read<'s>> {
    footprint.reads.iter().find(|read| read.is_used && read.path.is_under(keys))
}

fn scale_gap(coverage: &Coverage<'_, '_>, footprint: &Footprint<'_>) -> Option<Diagnostic> {
    let (request, read) = (footprint.request, used(footprint, &["spec", "replicas"])?);
    request
        .kind?
        .subresource("scale")
        .filter(|_| !coverage.reads(request, "scale", |it| it.is_under(&["spec", "replicas"])))?;
    let message =
        format!("this checks the replicas of {request}, but `kubectl scale` and autoscalers use {request}/scale");
    let help = format!("match UPDATE of `{request}/scale` too; a Scale leaves `spec.replicas` out when it is 0");
    Some(RULE.at(read.spot.location(), message).with_help(help))
}

/// The field of a container in this list that a path is in.
fn field_in<'p>(path: &'p Path, list: &str) -> Option<&'p str> {
    path.keys().skip_while(|key| *key != list).nth(1).filter(|_| path.input == Input::Object)
}

fn container_gap(coverage: &Coverage<'_, '_>, footprint: &Footprint<'_>) -> Option<Diagnostic> {
    let request = footprint.request;
    let (read, field) = footprint.reads.iter().filter(|read| read.is_used).find_map(|read| {
        Some((read, field_in(&read.path, "containers").filter(|field| SHARED_FIELDS.contains(field))?))
    })?;
    // Forbidding such containers altogether closes the gap too.
    let covers = |path: &Path, list| path.last_key() == list || field_in(path, list) == Some(field);
    let mut debugging = coverage.of(request, "ephemeralcontainers");
    let (left_out, help) = if !coverage.reads(request, "", |it| covers(it, "initContainers")) {
        ("`initContainers`", "add `.?initContainers.orValue([])` of the same spec to the list")
    } else if request.is_for("", "pods", "")
        && !coverage.reads(request, "ephemeralcontainers", |it| covers(it, "ephemeralContainers"))
        && !debugging.any(|it| it.reads.iter().all(|read| read.path.input != Input::Object))
    {
        (
            "those that `kubectl debug` adds",
            "match UPDATE of `pods/ephemeralcontainers` too, and check `ephemeralContainers`",
        )
    } else {
        return None;
    };
    Some(RULE.at(read.spot.location(), format!("this checks `containers`, but not {left_out}")).with_help(help))
}

fn resize_gap(coverage: &Coverage<'_, '_>, analysis: &Analysis<'_>, footprint: &Footprint<'_>) -> Option<Diagnostic> {
    let request = Some(footprint.request)
        .filter(|it| it.is_for("", "pods", "") && coverage.of(*it, "resize").next().is_none())?;
    // A resize cannot remove an amount, so only a test of its size is got round.
    let call =
        analysis.calls.iter().filter(|call| call.request.is_same(&request) && !call.is_equality()).find(|call| {
            call.plain().is_some_and(|it| {
                it.scalar == Some(Scalar::Quantity)
                    && it.path.is_under(&["spec", "containers", "resources"])
                    && !it.path.last_key().contains(['/', '-'])
            })
        })?;
    let finding = RULE
        .at(call.spot.location(), "this checks a container's resources, but a resize changes them in a running Pod");
    Some(finding.with_help("match UPDATE of `pods/resize` too"))
}

fn status_gap(coverage: &Coverage<'_, '_>, footprint: &Footprint<'_>) -> Option<Diagnostic> {
    let request = footprint.request;
    let of_node = metadata_gap(coverage, footprint).filter(|_| request.is_for("", "nodes", ""));
    let (at, message) = of_node.or_else(|| {
        request.kind?.subresource("status").filter(|_| coverage.of(request, "status").next().is_none())?;
        // A status is often read to decide what else may change, or whether anything may.
        let checked = footprint.reads.iter().filter(|it| it.path.input == Input::Object);
        let read = used(footprint, &["status"]).filter(|_| checked.clone().all(|it| it.path.is_under(&["status"])))?;
        Some((
            read.spot.location(),
            format!("this checks the status of {request}, which only {request}/status can change"),
        ))
    })?;
    Some(RULE.at(at, message).with_help(format!("match UPDATE of `{request}/status` too")))
}

/// A write to the status of a built-in kind may change its labels and annotations too.
pub fn metadata_gap(coverage: &Coverage<'_, '_>, footprint: &Footprint<'_>) -> Option<(Location, String)> {
    let request =
        Some(footprint.request).filter(|it| it.operation == Operation::Update && it.subresource.is_empty())?;
    let kind = request.kind.filter(|kind| !kind.is_custom() && kind.subresource("status").is_some())?;
    let maps = ["labels", "annotations"].into_iter().filter(|map| (*map, &*kind.kind) != ("labels", "Deployment"));
    let mut frozen = maps.filter(|map| footprint.reads_under(Input::OldObject, &["metadata", map]));
    let (map, read) = frozen.find_map(|map| Some((map, used(footprint, &["metadata", map])?)))?;
    let message =
        format!("this checks changes to the {map} of {request}, but a write to {request}/status can change them too");
    coverage.of(request, "status").next().is_none().then(|| (read.spot.location(), message))
}

/// A write that has no effect except through a subresource.
fn lost_write(analysis: &Analysis<'_>, footprint: &Footprint<'_>) -> Option<Diagnostic> {
    let request = footprint.request;
    let parts = [(&["spec", "ephemeralContainers"][..], "ephemeralcontainers"), (&["status"], "status")];
    parts.into_iter().find_map(|(keys, subresource)| {
        let is_matched =
            analysis.requests.iter().any(|it| it.is_for(request.resource.group, request.resource.plural, subresource));
        // A kubelet registers its Node together with the status.
        request.kind?.subresource(subresource).filter(|_| !is_matched && !request.is_for("", "nodes", ""))?;
        let write = footprint.writes.iter().find(|write| write.path.is_under(keys))?;
        let message =
            format!("`{}` is only ever set through {request}/{subresource}, which is not matched", keys.join("."));
        Some(RULE.at(write.spot.location(), message).with_help(format!("match UPDATE of `{request}/{subresource}`")))
    })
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
    fn a_second_policy_must_check_the_same_field() {
        let second = |test| {
            format!(
                "on CREATE podtemplates ; check object.template.spec.containers.all(c, c.image != '') --- on CREATE podtemplates ; check object.template.spec.?initContainers.orValue([]).all(c, {test})"
            )
        };
        passes(&RULE, &second("c.image != ''"));
        fires(&RULE, &second("has(c.args)"), "image");
    }

    #[test]
    fn amounts_and_statuses_have_subresources_too() {
        let capped = "check object.spec.containers.all(c, quantity(c.resources.?limits.cpu.orValue('0')).isInteger())";
        fires(&RULE, capped, "quantity");
        passes(&RULE, &format!("on CREATE,UPDATE pods pods/resize ; {capped}"));
        passes(&RULE, "check object.spec.containers.all(c, c.resources.?limits.cpu.hasValue())");
        fires(&RULE, "on UPDATE pods ; check object.status.?phase.orValue('') != 'Failed'", "phase");
        fires(&RULE, "patch [JSONPatch{op: 'add', path: '/status/reason', value: 'a'}]", "'/status");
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
