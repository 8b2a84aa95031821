//! Bindings that do not supply the params that their policy declares.

use crate::cel::Input;
use crate::document::diagnostic::{Diagnostic, Severity};
use crate::engine::policy::Binding;
use crate::lint::flow::{Analysis, Path, Problem};
use crate::lint::{Rule, Subject};

pub static RULE: Rule = Rule {
    name: "param-mismatch",
    level: Severity::Warning,
    what: "A policy's `paramKind` and a binding's `paramRef` that disagree. One is there without the other, or \
        the namespace does not suit the kind. A policy that tests `params` for null may do without a \
        `paramRef`. Where the policy never reads `params` no harm is done, and this needs `--pedantic`.",
    why: "the policy then runs with null params, ignores the ones named, or fails on every request",
    fix: "give both or neither",
    example: "
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: no-exec}
spec:
  paramKind: {apiVersion: v1, kind: ConfigMap}
  matchConstraints:
    resourceRules:
    - {apiGroups: [''], apiVersions: [v1], operations: [CONNECT], resources: [pods/exec]}
  validations:
  - expression: params.metadata.name == request.namespace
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
  paramKind: {apiVersion: v1, kind: ConfigMap}
  matchConstraints:
    resourceRules:
    - {apiGroups: [''], apiVersions: [v1], operations: [CONNECT], resources: [pods/exec]}
  validations:
  - expression: params.metadata.name == request.namespace
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: no-exec}
spec:
  policyName: no-exec
  validationActions: [Deny]
  paramRef: {name: settings, namespace: policy, parameterNotFoundAction: Deny}",
    check,
};

fn check(subject: &Subject<'_>) -> Vec<Diagnostic> {
    let valid = subject.analyses.iter().filter(|analysis| analysis.policy.is_valid);
    valid.flat_map(|it| it.policy.bindings.iter().filter_map(|binding| compare(subject, it, binding))).collect()
}

fn compare(subject: &Subject<'_>, analysis: &Analysis<'_>, binding: &Binding) -> Option<Diagnostic> {
    let name = analysis.policy.name.as_str();
    let reads_params = analysis.policy.expressions().any(|(_, program)| program.reads(Input::Params));
    let (declared, reference) = match (&analysis.policy.param_kind, &binding.param_ref) {
        (Some(declared), Some(reference)) => (declared, reference),
        _ if !reads_params && !subject.is_pedantic => return None,
        (Some(declared), None) if !reads_params || reads_null(analysis) => {
            let message = format!("{name:?} takes a {} as params, and this binding has no paramRef", declared.kind);
            return Some(RULE.at(binding.name.location.clone(), message));
        }
        (None, Some(reference)) => {
            return Some(
                RULE.at(reference.location.clone(), format!("{name:?} has no paramKind, so this paramRef is ignored")),
            );
        }
        _ => return None,
    };
    let kind = subject.catalog().kind(&declared.api_version, &declared.kind)?;
    let mut requests = analysis.footprints.iter().map(|footprint| footprint.request);
    let (message, help) = match (kind.namespaced, &reference.namespace) {
        (false, Some(_)) => {
            (format!("{} is cluster-scoped, so a paramRef may not have a namespace", kind.kind), "remove `namespace`")
        }
        (true, None) => {
            let request = requests.find(|it| {
                it.is_namespaced == Some(false) && !it.resource.is_namespaces() && it.is_selected_by(&binding.resources)
            })?;
            (
                format!("{request} have no namespace in which to look for the {}", kind.kind),
                "give the paramRef a `namespace`",
            )
        }
        _ => return None,
    };
    Some(RULE.at(reference.location.clone(), message).with_help(help))
}

fn reads_null(analysis: &Analysis<'_>) -> bool {
    analysis.faults.iter().any(|fault| matches!(fault.problem, Problem::Null(Path { input: Input::Params, .. })))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lint::testing::{fires, passes, policy};

    const REFERENCE: &str = r#""paramRef":{"name":"settings","parameterNotFoundAction":"Deny"},"#;
    const CONFIG_MAP: &str = "paramKind: {apiVersion: v1, kind: ConfigMap}";

    #[test]
    fn one_needs_the_other() {
        let unreferenced = |check| policy(&format!("{CONFIG_MAP} ; check {check}")).replace(REFERENCE, "");
        fires(&RULE, &unreferenced("has(params.data.a)"), "p0");
        passes(&RULE, &unreferenced("params == null || has(params.data.a)"));
        fires(&RULE, &policy(&format!("{CONFIG_MAP} ; check true")).replace(CONFIG_MAP, ""), "");
    }

    #[test]
    fn the_namespace_suits_the_kind() {
        fires(&RULE, &format!("on CREATE nodes ; {CONFIG_MAP} ; check true"), "");
        let cluster_scoped = policy("paramKind: {apiVersion: v1, kind: Node} ; check true");
        passes(&RULE, &cluster_scoped);
        fires(&RULE, &cluster_scoped.replace(r#""settings""#, r#""settings","namespace":"a""#), "");
    }
}
