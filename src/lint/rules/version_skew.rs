//! What the targeted release of Kubernetes lacks.

use crate::cel::NESTED_LITERALS_SINCE;
use crate::document::diagnostic::{Diagnostic, Safety, Severity};
use crate::document::yaml::Text;
use crate::engine::policy::{Phase, STATIC_SUFFIX};
use crate::kubernetes::release::{Gate, Release};
use crate::lint::flow::Problem;
use crate::lint::{Rule, Subject};

pub static RULE: Rule = Rule {
    name: "version-skew",
    level: Severity::Error,
    what: "An API version, function or behaviour that `--kube-version` lacks, has removed or has deprecated. \
        Without that flag, only what no release since 1.32 has.",
    why: "celadon runs this, but that API server would refuse the policy or fail on it",
    fix: "use what the release has, or raise `--kube-version`",
    example: "
apiVersion: admissionregistration.k8s.io/v1alpha1
kind: ValidatingAdmissionPolicy
metadata: {name: no-exec}
spec:
  matchConstraints:
    resourceRules:
    - {apiGroups: [''], apiVersions: [v1], operations: [CONNECT], resources: [pods/exec]}
  validations:
  - expression: 'false'
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: no-exec}
spec:
  policyName: no-exec
  validationActions: [Deny]",
    corrected: "
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: no-exec}
spec:
  matchConstraints:
    resourceRules:
    - {apiGroups: [''], apiVersions: [v1], operations: [CONNECT], resources: [pods/exec]}
  validations:
  - expression: 'false'
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: no-exec}
spec:
  policyName: no-exec
  validationActions: [Deny]",
    check,
};

/// Each API version, with the first release that serves it and the first that no longer does, or is planned not to.
const SERVED: [(Phase, &str, u8, Option<u8>); 6] = [
    (Phase::Validating, "v1", 30, None),
    (Phase::Validating, "v1beta1", 28, Some(34)),
    (Phase::Validating, "v1alpha1", 26, Some(32)),
    (Phase::Mutating, "v1", 36, None),
    (Phase::Mutating, "v1beta1", 34, Some(40)),
    (Phase::Mutating, "v1alpha1", 32, Some(38)),
];

fn check(subject: &Subject<'_>) -> Vec<Diagnostic> {
    let policies = subject.policies().iter().map(|it| (it.phase, it.phase.policy_kind(), &it.api_version));
    let bindings = subject.bindings().map(|it| (it.phase, it.phase.binding_kind(), &it.api_version));
    let mut findings: Vec<_> = policies
        .chain(bindings)
        .filter_map(|(phase, kind, version)| api_version(phase, kind, version, subject.release))
        .collect();
    let Some(release) = subject.release else { return findings };
    for (text, program) in subject.policies().iter().flat_map(|policy| policy.expressions()) {
        findings.extend(program.uses().additions.iter().filter_map(|used| {
            let severity = if release < used.earliest() { RULE.level } else { Severity::Warning };
            Some(Diagnostic { severity, ..RULE.at(text.locate(used.range.clone()), used.objection(release)?) })
        }));
    }
    let static_since = Gate::ManifestBasedAdmissionControlConfig.first_release();
    for policy in subject.policies().iter().filter(|it| it.name.ends_with(STATIC_SUFFIX) && release < static_since) {
        let message = format!("a static policy needs Kubernetes {static_since}, not {release}");
        findings.push(RULE.at(policy.name.location.clone(), message));
    }
    findings.extend(subject.describe_faults(|fault| {
        let Problem::NestedLiteral { what, instead } = fault.problem else { return None };
        let message = format!("{what} needs Kubernetes {NESTED_LITERALS_SINCE}, not {release}");
        (release < NESTED_LITERALS_SINCE).then(|| RULE.of_fault(fault, message).with_help(instead))
    }));
    findings
}

fn api_version(phase: Phase, kind: &str, written: &Text, release: Option<Release>) -> Option<Diagnostic> {
    let versions = || SERVED.into_iter().filter(|entry| entry.0 == phase);
    let (_, version, first, removed) = versions().find(|entry| written.rsplit('/').next() == Some(entry.1))?;
    let target = release.unwrap_or(Release::OLDEST);
    let (first, mut severity) = (Release(first), RULE.level);
    let message = match removed.map(Release) {
        Some(removed) if removed <= target.min(Release::NEWEST) => {
            format!("{kind} {version} was removed in Kubernetes {removed}")
        }
        _ if release? < first => format!("{kind} {version} needs Kubernetes {first}, not {target}"),
        // Kubernetes deprecates a version three releases before it removes it.
        Some(removed) if removed > Release::NEWEST && removed.0 - 3 <= target.0 => {
            severity = if removed <= target { severity } else { Severity::Warning };
            format!("{kind} {version} is deprecated, and its removal is planned for Kubernetes {removed}")
        }
        _ => return None,
    };
    let served = versions().find(|entry| Release(entry.2) <= target && entry.3.is_none_or(|end| target < Release(end)));
    let help = served.map(|entry| format!("Kubernetes {target} has {}", entry.1).into());
    let edits = served.and_then(|entry| written.location.respell(version, entry.1));
    Some(Diagnostic { help, severity, ..RULE.at(written.location.clone(), message).with_fix(Safety::Safe, edits) })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::kubernetes::release::Emulation;
    use crate::lint::Options;
    use crate::lint::testing::{findings_with, marked, policy};

    fn skewed(yaml: &str, release: Option<u8>) -> Vec<String> {
        let emulation = Emulation::new(release.map(Release), Default::default()).unwrap();
        let all = findings_with(yaml, &Options { emulation, ..Options::default() });
        all.iter().filter(|finding| finding.rule == Some(RULE.name)).map(|finding| marked(finding).to_owned()).collect()
    }

    #[test]
    fn api_versions_come_and_go() {
        let beta = policy("check true").replace("k8s.io/v1\n", "k8s.io/v1beta1\n");
        assert_eq!([None, Some(33), Some(34)].map(|release| skewed(&beta, release).len()), [0, 0, 2]);
        let mutating = policy("apply Object{}");
        assert_eq!([None, Some(35), Some(36)].map(|release| skewed(&mutating, release).len()), [0, 2, 0]);
    }

    #[test]
    fn a_planned_removal_is_a_warning_until_its_release() {
        let said = |version: &str, minor| {
            let yaml = policy("apply Object{}").replace("k8s.io/v1\n", &format!("k8s.io/{version}\n"));
            let options = Options { emulation: Emulation::default().at(Release(minor)), ..Options::default() };
            findings_with(&yaml, &options).iter().find(|it| it.rule == Some(RULE.name)).map(|it| it.severity)
        };
        let expected = [None, Some(Severity::Warning), Some(Severity::Error)];
        assert_eq!([34, 35, 38].map(|minor| said("v1alpha1", minor)), expected);
        assert_eq!([36, 37, 40].map(|minor| said("v1beta1", minor)), expected);
    }

    #[test]
    fn older_releases_cannot_convert_some_nested_literals() {
        let adding = |value| format!("patch [JSONPatch{{op: 'add', path: '/spec/dnsConfig', value: {value}}}]");
        for (clauses, fails) in [
            ("apply Object{spec: Object.spec{containers: [{'name': 'a'}]}}".to_owned(), true),
            ("apply Object{metadata: {'finalizers': ['a/b']}}".to_owned(), true),
            ("apply Object{metadata: Object.metadata{labels: {'a': 'b'}}}".to_owned(), false),
            (adding("{'options': [Object.a{name: 'a'}]}"), true),
            (adding("Object.a{options: [{'name': 'a'}]}"), true),
            (adding("Object.a{options: [Object.a.options{name: 'a'}]}"), false),
            (adding("{'options': [{'name': 'a'}]}"), false),
        ] {
            let counts = [Some(36), Some(37), None].map(|release| skewed(&policy(&clauses), release).len());
            assert_eq!(counts, [fails.into(), 0, 0], "{clauses}");
        }
    }

    #[test]
    fn functions_need_their_release() {
        let yaml = policy("check [1].all(i, x, isSemver('1.0.0')) && [2, 1].sort() == [1, 2]");
        assert_eq!([Some(32), Some(33), Some(35), None].map(|release| skewed(&yaml, release).len()), [3, 2, 0, 0]);
        assert_eq!(skewed(&yaml, Some(34)), ["[2, 1].sort()"]);
        let yaml = policy("check [1].includes(1) && {'a-b': true}.`a-b`");
        assert_eq!(skewed(&yaml, Some(36)), ["[1].includes(1)", "`a-b`"]);
        assert_eq!([Some(37), Some(38)].map(|release| skewed(&yaml, release).len()), [1, 0]);
    }
}
