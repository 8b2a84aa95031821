//! Tests whose result is the same for every request.

mod constants;
mod identities;

use crate::cel::{Input, Purpose};
use crate::document::diagnostic::{Diagnostic, Severity};
use crate::document::yaml::Text;
use crate::lint::flow::{Analysis, Footprint, Path, Premise, Spot, Write};
use crate::lint::requests::Request;
use crate::lint::trial::default_of;
use crate::lint::{Rule, Subject};

pub static RULE: Rule = Rule {
    name: "decided-test",
    level: Severity::Warning,
    what: "A test whose result is already decided. That is a constant that its field never holds (outside an \
        enum, a misspelt kind or operation, a user name that the API server never issues, a wildcard), a test for \
        a field that defaulting always fills, a read of `stringData`, or a validation that nothing can fail. A \
        needless `has` that changes nothing is not reported.",
    why: "what depends on the test never happens, and nothing says so",
    fix: "compare with what the API server really gives the policy",
    example: "
matchConstraints:
  resourceRules:
  - {apiGroups: [''], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [services]}
validations:
- expression: object.spec.type != 'Nodeport'",
    corrected: "
matchConstraints:
  resourceRules:
  - {apiGroups: [''], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [services]}
validations:
- expression: object.spec.type != 'NodePort'",
    check,
};

fn check(subject: &Subject<'_>) -> Vec<Diagnostic> {
    let of_policy = |analysis| {
        let mut findings = constants::check(subject, analysis);
        findings.extend(string_data(analysis));
        findings.extend(defaults(subject, analysis));
        // These have many causes, and a finding that names one says more.
        if findings.is_empty() && analysis.faults.is_empty() {
            findings.extend(idle_validation(analysis, subject.is_pedantic));
        }
        findings
    };
    subject.analyses.iter().filter(|it| it.is_complete).flat_map(of_policy).collect()
}

fn string_data(analysis: &Analysis<'_>) -> Option<Diagnostic> {
    let secrets = analysis.footprints.iter().filter(|it| it.request.is_for("", "secrets", ""));
    let reads = secrets.filter(|it| !it.reads_under(Input::Object, &["data"])).flat_map(|it| &it.reads);
    let read = reads.into_iter().find(|read| read.path.is_under(&["stringData"]))?;
    let finding =
        RULE.at(read.spot.location(), "`stringData` is never there: it is merged into `data` before any policy runs");
    Some(finding.with_help("look in `data`, whose values are in base64"))
}

/// Something that a policy can do.
#[derive(PartialEq)]
enum Effect<'f> {
    Passes(usize),
    Refuses(usize),
    Sets(Vec<&'f str>),
}

fn effects<'f>(footprint: &'f Footprint<'_>) -> impl Iterator<Item = Effect<'f>> {
    let sets =
        footprint.writes.iter().filter(|write| write.value.is_some()).map(|it| Effect::Sets(it.path.keys().collect()));
    let refuses = footprint.refusing.iter().copied().map(Effect::Refuses);
    sets.chain(refuses).chain(footprint.passing.iter().copied().map(Effect::Passes))
}

/// Finds what the policy could do if defaults were not filled in, and cannot do as they are.
fn defaults<'s>(subject: &Subject<'s>, analysis: &Analysis<'s>) -> Vec<Diagnostic> {
    let own = |request: &Request<'_>| analysis.footprints.iter().find(|it| it.request.is_same(request));
    let (tested, others): (Vec<Request<'_>>, Vec<_>) =
        analysis.requests.iter().partition(|request| own(request).is_none_or(|it| !it.defaulted.is_empty()));
    let suppose =
        |premise| tested.iter().filter_map(|it| subject.analyser.suppose(analysis, *it, premise)).collect::<Vec<_>>();
    let (imagined, filled) = (suppose(Premise::Undefaulted), suppose(Premise::DefaultPlugins));
    let real: Vec<_> = filled.iter().chain(others.iter().filter_map(own)).flat_map(effects).collect();
    let (mut findings, mut told) = (Vec::new(), Vec::new());
    for footprint in &imagined {
        for effect in effects(footprint).filter(|effect| !real.contains(effect)) {
            let is_near = |(path, spot): &&(Path, Spot<'_>)| match &effect {
                Effect::Sets(keys) => keys.starts_with(&path.keys().collect::<Vec<_>>()),
                Effect::Passes(at) | Effect::Refuses(at) => std::ptr::eq(spot.text, analysis.expressions[*at].text),
            };
            let tests = &footprint.defaulted;
            let Some((path, spot)) = tests.iter().rfind(is_near).or(tests.last()) else { continue };
            let default = footprint.request.kind.and_then(|kind| default_of(kind, path));
            let is_restated = |write: &Write<'_>| {
                write.path.keys().eq(path.keys()) && write.constant.is_some() && write.constant == default
            };
            let consequence = match &effect {
                _ if told.contains(&path.last_key()) || footprint.writes.iter().any(is_restated) => continue,
                _ if !filled.iter().any(|it| it.request.is_same(&footprint.request)) => {
                    "the policy never matches".to_owned()
                }
                Effect::Sets(keys) => format!("the policy never sets `{}`", keys.join(".")),
                Effect::Refuses(_) => "the validation never refuses anything".to_owned(),
                Effect::Passes(_) => "the validation refuses everything".to_owned(),
            };
            told.push(path.last_key());
            let message = format!("`{path}` is filled in before any policy runs, so {consequence}");
            let help = match default {
                Some(default) => format!("test its value; where it was left out, that is {default}"),
                None => "test its value, or what is inside it, and not whether it is there".to_owned(),
            };
            findings.push(RULE.at(spot.location(), message).with_help(help));
        }
    }
    findings
}

fn idle_validation(analysis: &Analysis<'_>, is_pedantic: bool) -> Option<Diagnostic> {
    // A binding may use only a part of its policy.
    let is_whole = analysis.policy.bindings.iter().all(|it| it.resources.rules.is_empty());
    let is_idle = |at: &usize| {
        let mut footprints = analysis.footprints.iter();
        footprints.clone().any(|it| it.passing.contains(at)) && !footprints.any(|it| it.refusing.contains(at))
    };
    // One that compares nothing may be a placeholder.
    let is_meant = |text: &Text| {
        text.trim() != "true" && (is_pedantic || analysis.calls.iter().any(|it| std::ptr::eq(it.spot.text, text)))
    };
    let validations = analysis.expressions.iter().enumerate().filter(|(_, it)| it.purpose == Purpose::Validation);
    let (_, idle) = validations.filter(|(_, it)| is_whole && is_meant(it.text)).find(|(at, _)| is_idle(at))?;
    let finding =
        RULE.at(idle.text.locate(0..idle.text.len()), "this is true for every request that the policy matches");
    Some(finding.with_help("check its logic, and that the rules match the kinds and operations that it is about"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lint::testing::{fires, passes};

    #[test]
    fn a_default_counts_only_where_it_changes_the_result() {
        fires(&RULE, "check object.spec.containers.all(c, has(c.resources))", "resources");
        fires(&RULE, "check has(object.spec.serviceAccountName)", "serviceAccountName");
        fires(&RULE, "on CREATE apps:deployments ; if !has(object.spec.replicas) ; check false", "replicas");
        let containers =
            "apply Object{spec: Object.spec{containers: object.spec.containers.map(c, Object.spec.containers";
        fires(
            &RULE,
            &format!("{containers}{{name: c.name, imagePullPolicy: c.?imagePullPolicy.orValue('Always')}})}}}}"),
            "imagePullPolicy",
        );
        let whole = "[JSONPatch{op: 'add', path: '/spec/securityContext', value: {'runAsUser': 1}}]";
        fires(&RULE, &format!("patch has(object.spec.securityContext) ? [] : {whole}"), "securityContext");
        let part = "[JSONPatch{op: 'add', path: '/spec/securityContext/runAsUser', value: 1}]";
        passes(&RULE, &format!("patch has(object.spec.securityContext) ? {part} : {whole}"));
        passes(&RULE, "check object.spec.containers.all(c, has(c.resources) && has(c.resources.limits))");
        fires(&RULE, "if !has(object.spec.tolerations) ; check false", "tolerations");
        passes(&RULE, "apply Object{spec: Object.spec{dnsPolicy: object.spec.?dnsPolicy.orValue('ClusterFirst')}}");
        passes(&RULE, "check !has(object.spec.dnsPolicy) || object.spec.dnsPolicy != 'None'");
    }

    #[test]
    fn finds_what_is_never_there_and_what_is_never_false() {
        fires(&RULE, "on CREATE secrets ; check !object.?stringData.password.hasValue()", "password");
        fires(&RULE, "check object.spec.dnsPolicy != 'None' || object.spec.dnsPolicy != 'Default'", "object");
        fires(&RULE, "check request.operation != 'DELETE'", "request");
        passes(&RULE, "on CREATE pods secrets ; check object.kind != 'Secret' || has(object.data)");
    }
}
