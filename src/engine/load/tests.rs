use super::*;
use crate::document::input;

const POLICY: &str = "---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: p}
spec:
  matchConstraints: {resourceRules: [{apiGroups: [''], apiVersions: [v1], operations: [CREATE], resources: [pods]}]}
  validations: [{expression: 'true'}]
";
const BINDING: &str = "---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: b}
spec: {policyName: p, validationActions: [Deny]}
";

fn loaded(text: &str) -> Loaded {
    load(input::stream_bytes("f", text.into()), Default::default())
}

fn object(api_version: &str, kind: &str) -> String {
    format!("---\n{{apiVersion: {api_version}, kind: {kind}, metadata: {{name: x}}}}\n")
}

fn notices(text: &str) -> Vec<String> {
    let loaded = loaded(text);
    assert!(loaded.rejections.is_empty());
    loaded.notices.into_iter().map(|notice| notice.message).collect()
}

#[test]
fn names_whatever_will_not_run() {
    for (api_version, kind, cause) in [
        ("kyverno.io/v1", "ClusterPolicy", "Kyverno"),
        ("kyverno.io/v1", "Policy", "Kyverno"),
        ("policies.kyverno.io/v1alpha1", "ValidatingPolicy", "Kyverno"),
        ("templates.gatekeeper.sh/v1", "ConstraintTemplate", "Gatekeeper"),
        ("constraints.gatekeeper.sh/v1beta1", "K8sRequiredLabels", "Gatekeeper"),
        ("mutations.gatekeeper.sh/v1", "Assign", "Gatekeeper"),
        ("policies.kubewarden.io/v1", "ClusterAdmissionPolicy", "Kubewarden"),
        ("admissionregistration.k8s.io/v1", "MutatingWebhookConfiguration", "not applied"),
    ] {
        let found = notices(&[POLICY, BINDING, &object(api_version, kind)].concat());
        assert!(
            matches!(&found[..], [it] if it.starts_with(&format!("{kind} \"x\"")) && it.contains(cause)),
            "{found:?}"
        );
    }
    assert_eq!(notices(POLICY), [r#"ValidatingAdmissionPolicy "p" will not run: it has no binding"#]);
    assert_eq!(
        notices(BINDING),
        [r#"ValidatingAdmissionPolicyBinding "b" has no effect: its policy "p" was not given"#]
    );
}

#[test]
fn data_gets_no_notice_even_if_it_is_a_constraint() {
    let policy = format!("{POLICY}  paramKind: {{apiVersion: constraints.gatekeeper.sh/v1beta1, kind: Labels}}\n");
    let data = [
        object("constraints.gatekeeper.sh/v1beta1", "Labels"),
        object("networking.k8s.io/v1", "NetworkPolicy"),
        object("celadon.dev/v1alpha1", "PolicyTest"),
    ];
    assert_eq!(notices(&[policy, BINDING.into(), data.concat()].concat()), [""; 0]);
}

#[test]
fn each_policy_keeps_its_own_errors() {
    let broken = POLICY.replace("name: p", "name: q").replace("'true'", "nothing").replace("CREATE", "MAKE");
    let loaded = loaded(&[&broken, "---\n[\n", &object("celadon.dev/v1alpha1", "PolicyTests"), POLICY].concat());
    let summary: Vec<_> = (loaded.rejections.iter())
        .map(|it| (it.policy.as_ref().map(|(_, name)| name.as_str()), it.errors.len()))
        .collect();
    assert_eq!(summary, [(Some("q"), 2), (None, 1), (Some("x"), 1)]);
    assert_eq!(loaded.rejections[2].errors[0].help.as_deref(), Some("did you mean `PolicyTest`?"));
    assert!(loaded.admission.policies().iter().any(|policy| policy.is_valid));
}
