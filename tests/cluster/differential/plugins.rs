//! `--default-plugins` beside a cluster that runs its default admission plugins.

use regex::Regex;
use serde_json::{Value, json};

use super::sentinel::{MUTATING, Sentinel};
use super::{first_difference, release};
use crate::control_plane::{celadon, eventually, run_with_input};

const RESOURCES: &str = r#"
{apiVersion: v1, kind: ServiceAccount, metadata: {name: default}}
---
{apiVersion: v1, kind: ServiceAccount, metadata: {name: bot}, automountServiceAccountToken: false,
  imagePullSecrets: [{name: registry}]}
---
{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: low}, value: 7, preemptionPolicy: Never}
---
{apiVersion: v1, kind: Namespace, metadata: {name: limited}}
---
{apiVersion: v1, kind: ServiceAccount, metadata: {name: default, namespace: limited}}
---
apiVersion: v1
kind: LimitRange
metadata: {name: amounts, namespace: limited}
spec: {limits: [{type: Container, max: {memory: 1Gi}, default: {cpu: 2}, defaultRequest: {cpu: 100m, ephemeral-storage: 1Gi}}]}
---
apiVersion: node.k8s.io/v1
kind: RuntimeClass
metadata: {name: sandbox}
handler: sandbox
overhead: {podFixed: {cpu: 250m}}
scheduling:
  nodeSelector: {runtime: sandbox}
  tolerations:
  - {key: sandbox, operator: Exists}
  - {key: spot, value: "yes", effect: NoSchedule}
  - {key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute, tolerationSeconds: 600}
---
apiVersion: admissionregistration.k8s.io/v1beta1
kind: MutatingAdmissionPolicy
metadata: {name: sidecar}
spec:
  matchConstraints:
    resourceRules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}]
  matchConditions: [{name: asked, expression: "object.spec.?hostname.orValue('') == 'meshed'"}]
  reinvocationPolicy: Never
  mutations:
  - patchType: JSONPatch
    jsonPatch: {expression: "[JSONPatch{op: 'add', path: '/spec/containers/-', value: {'name': 'proxy', 'image': 'p'}}]"}
---
apiVersion: admissionregistration.k8s.io/v1beta1
kind: MutatingAdmissionPolicyBinding
metadata: {name: sidecar}
spec: {policyName: sidecar}
"#;

#[test]
#[ignore = "needs KUBEBUILDER_ASSETS"]
fn the_default_plugins_add_what_a_cluster_adds() {
    let cluster = release::control_plane().native_mutation(true).service_account_admission().start();
    let (admin, mut sentinel) = (cluster.admin(), Sentinel::new(&cluster));
    // kubectl takes text that starts with a brace for JSON.
    let resources = format!("---{RESOURCES}").replace("v1beta1", cluster.mutating_policy_version());
    cluster.apply(&resources);
    sentinel.settle(MUTATING);
    let policies = cluster.folder().join("policies.yaml");
    std::fs::write(&policies, resources).unwrap();
    let suffix = Regex::new(r"kube-api-access-\w{5}").unwrap();
    let added = |pod: &Value| -> Value {
        let parts = json!({"annotations": pod["metadata"]["annotations"], "spec": pod["spec"]});
        serde_json::from_str(&suffix.replace_all(&parts.to_string(), "token")).unwrap()
    };

    let own_mount = json!([{"name": "own", "mountPath": "/var/run/secrets/kubernetes.io/serviceaccount"}]);
    let extras = [
        json!({}),
        json!({"hostname": "meshed"}),
        json!({"initContainers": [{"name": "init", "image": "i"}], "volumes": [{"name": "scratch"}]}),
        json!({"containers": [{"name": "app", "image": "a", "volumeMounts": own_mount}], "volumes": [{"name": "own"}]}),
        json!({"automountServiceAccountToken": false, "priorityClassName": "system-node-critical"}),
        json!({"serviceAccountName": "bot", "priorityClassName": "low"}),
        json!({"serviceAccountName": "bot", "automountServiceAccountToken": true, "imagePullSecrets": [{"name": "own"}]}),
        json!({"tolerations": [{"operator": "Exists"}]}),
        json!({"tolerations": [{"key": "node.kubernetes.io/not-ready", "operator": "Exists", "effect": "NoExecute"}]}),
        json!({"containers": [{"name": "app", "image": "a", "resources": {"limits": {"cpu": 1}}}]}),
        json!({"runtimeClassName": "sandbox", "nodeSelector": {"zone": "a"}}),
        json!({"runtimeClassName": "sandbox", "hostname": "meshed", "tolerations": [{"key": "sandbox", "value": "a"},
            {"key": "spot", "operator": "Equal", "value": "yes"}, {"key": "spot", "value": "yes", "effect": "NoSchedule"}]}),
    ];
    for (namespace, extra) in extras.iter().flat_map(|extra| [("default", extra), ("limited", extra)]) {
        // Only `default` has that service account.
        let namespace = if extra.get("serviceAccountName").is_some() { "default" } else { namespace };
        let mut pod = json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "web", "namespace": namespace},
            "spec": {"containers": [{"name": "app", "image": "a"}]}});
        json_patch::merge(&mut pod["spec"], extra);
        let wanted = eventually("the Pod is admitted", || admin.dry_run(&pod).result());
        let mut command = celadon();
        command.args(["apply", "--default-plugins", "--output=json", "-", "-p"]).arg(&policies).args(release::flags());
        let got = serde_json::from_str(&run_with_input(&mut command, &pod.to_string()).success()).unwrap();
        assert_eq!(first_difference(&added(&wanted), &added(&got)), None, "in {namespace}: {extra}");
    }
}
