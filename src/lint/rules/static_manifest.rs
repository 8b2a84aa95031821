//! What keeps the API server from loading a folder of static policies.
//!
//! Follows `pkg/admission/plugin/manifest` and `pkg/admission/plugin/policy/manifest/loader` of kubernetes/apiserver
//! v1.37.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use crate::document::diagnostic::{Diagnostic, Safety, Severity, Source};
use crate::document::input::{self, Object};
use crate::engine::policy::{GROUP, Phase, STATIC_SUFFIX};
use crate::lint::{Rule, Subject};

pub static RULE: Rule = Rule {
    name: "static-manifest",
    level: Severity::Error,
    what: "Something that the API server refuses in a folder of static policies. That is a folder with a policy or a \
        binding whose name ends in `.static.k8s.io`. It may hold only `v1` policies and bindings of one sort, all \
        named so, with no params, no repeated key and no document of comments alone.",
    why: "one bad file in its `staticManifestsDir` keeps the API server from starting",
    fix: "correct it, or move it out of the folder",
    example: "
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: no-exec.static.k8s.io}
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
  policyName: no-exec.static.k8s.io
  validationActions: [Deny]",
    corrected: "
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: no-exec.static.k8s.io}
spec:
  matchConstraints:
    resourceRules:
    - {apiGroups: [''], apiVersions: [v1], operations: [CONNECT], resources: [pods/exec]}
  validations:
  - expression: 'false'
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: no-exec.static.k8s.io}
spec:
  policyName: no-exec.static.k8s.io
  validationActions: [Deny]",
    check,
};

fn check(subject: &Subject<'_>) -> Vec<Diagnostic> {
    let mut folders = BTreeMap::<_, Vec<&Object>>::new();
    for &object in subject.objects {
        folders.entry(Path::new(object.source.name()).parent()).or_default().push(object);
    }
    let mut findings = Vec::new();
    for (folder, objects) in folders {
        let mut marked = objects.iter().filter(|object| object.name().ends_with(STATIC_SUFFIX));
        let Some(phase) = marked.find_map(|object| phase_of(object)) else { continue };
        let policies = objects.iter().filter(|object| object.kind() == phase.policy_kind());
        let policies: HashSet<_> = policies.map(|policy| policy.name()).collect();
        for object in &objects {
            findings.extend(faults(object, phase, |name| policies.contains(name) || !subject.is_whole));
        }
        let files = input::files(subject.paths).unwrap_or_default();
        let own = files.iter().filter(|file| file.parent() == folder && file.is_file());
        findings.extend(own.flat_map(|file| documents_of_comments(file)));
    }
    findings
}

fn phase_of(object: &Object) -> Option<Phase> {
    [Phase::Mutating, Phase::Validating]
        .into_iter()
        .find(|it| [it.policy_kind(), it.binding_kind()].contains(&object.kind()))
}

fn faults(object: &Object, phase: Phase, has_policy: impl Fn(&str) -> bool) -> Vec<Diagnostic> {
    let (kind, name) = (object.kind(), object.name());
    if phase_of(object) != Some(phase) {
        let message = format!("a folder of static {} objects cannot hold a {kind}", phase.policy_kind());
        return vec![RULE.at(object.location(), message)];
    }
    let mut findings = Vec::new();
    if let Some(version) = object.api_version().strip_prefix(GROUP).filter(|&version| version != "/v1")
        && let Some(written) = object.node.get("apiVersion")
    {
        let location = object.source.at(written.span);
        let edits = location.respell(version, "/v1");
        findings.push(RULE.at(location, format!("a static {kind} must be v1")).with_fix(Safety::Safe, edits));
    }
    let mut report = |path, message| findings.push(RULE.at(object.locate(path), message));
    if !name.ends_with(STATIC_SUFFIX) {
        report("metadata.name", format!("in a folder of static policies, {name:?} must end with {STATIC_SUFFIX:?}"));
    }
    let is_set = |key| object.node.get("spec").and_then(|spec| spec.get(key)).is_some_and(|it| !it.is_null());
    for path in ["spec.paramKind", "spec.paramRef"].into_iter().filter(|path| is_set(&path["spec.".len()..])) {
        report(path, format!("{path} is not supported for static manifests"));
    }
    let policy = object.node.text_at(&["spec", "policyName"]);
    if !policy.is_empty() && !has_policy(policy) {
        report("spec.policyName", format!("the policy {policy:?} of a static binding must be in the same folder"));
    }
    // The decoder is strict.
    let repeated = object.notes.iter().filter(|note| note.drops_a_value());
    findings.extend(repeated.filter_map(|note| {
        let Diagnostic { location, message, .. } = note.diagnostic(&object.source);
        Some(RULE.at(location?, message))
    }));
    findings
}

/// The loader passes over a blank document, but takes one of comments for an object without a kind.
fn documents_of_comments(file: &Path) -> Vec<Diagnostic> {
    let source = Source::new(file.to_string_lossy(), std::fs::read_to_string(file).unwrap_or_default());
    let (mut findings, mut offset) = (Vec::new(), 0);
    let (mut comment, mut has_content) = (None, false);
    for line in source.text().split_inclusive('\n').chain(["---"]) {
        match line.trim_start_matches('\u{feff}').trim() {
            _ if line.starts_with("---") => findings.extend(comment.take().filter(|_| !has_content)),
            "" => {}
            text if text.starts_with('#') => comment = comment.or(Some(offset..offset + line.trim_end().len())),
            _ => has_content = true,
        }
        has_content &= !line.starts_with("---");
        offset += line.len();
    }
    let finding = |range: std::ops::Range<usize>| {
        RULE.at(source.at(range.into()), "a static manifest cannot have a document of comments alone")
            .with_help("remove the `---` that sets them apart, or the comments")
    };
    findings.into_iter().map(finding).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lint::testing::{fires, passes};

    #[test]
    fn each_rule_of_the_loader_is_held() {
        let sound = RULE.corrected;
        passes(&RULE, sound);
        let with_params =
            sound.replace("  validations:", "  paramKind: {apiVersion: v1, kind: ConfigMap}\n  validations:");
        fires(&RULE, &with_params, "paramKind");
        let beta = sound.replacen("k8s.io/v1", "k8s.io/v1beta1", 1);
        fires(&RULE, &beta, "admissionregistration.k8s.io/v1beta1");
        fires(&RULE, &sound.replace("policyName: no-exec", "policyName: other"), "policyName");
        fires(&RULE, &format!("{sound}\n---\n{{apiVersion: v1, kind: Namespace, metadata: {{name: a}}}}"), "Namespace");
    }

    #[test]
    fn comments_need_an_object_in_their_document() {
        let file = tempfile::NamedTempFile::new().unwrap();
        for (text, lines) in [
            ("# licence\n---\na: 1\n", vec![1]),
            ("---\n# about a\na: 1\n---\n\n", vec![]),
            ("a: 1\r\n---\r\n# b: 2\r\n# c: 3", vec![3]),
            ("# a: 1\n", vec![1]),
        ] {
            std::fs::write(&file, text).unwrap();
            let found = documents_of_comments(file.path()).into_iter().map(|it| it.location.unwrap().start().0);
            assert_eq!(found.collect::<Vec<_>>(), lines, "{text}");
        }
    }
}
