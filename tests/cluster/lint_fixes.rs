//! Every fix that the reference of lint's rules shows, on a real API server.

use serde_json::{Value, json};

use crate::control_plane::{ControlPlane, eventually};

const GROUP: &str = "admissionregistration.k8s.io";

/// Each rule's name, with the documents of its corrected example.
fn fixes() -> impl Iterator<Item = (&'static str, Vec<Value>)> {
    include_str!("../../docs/lint-rules.md").split("\n## ").skip(1).map(|entry| {
        let yaml = entry.rsplit("```yaml\n").next().unwrap().split("```").next().unwrap();
        (entry.lines().next().unwrap(), yaml.split("\n---\n").map(|it| serde_saphyr::from_str(it).unwrap()).collect())
    })
}

/// Part of a `spec` is a bound policy, by default on CREATE of Pods.
fn bound(cluster: &ControlPlane, name: &str, mut spec: Value) -> [Value; 2] {
    let (phase, version, mut binding) = match spec.get("mutations") {
        Some(_) => ("Mutating", cluster.mutating_policy_version(), json!({})),
        None => ("Validating", "v1", json!({"validationActions": ["Deny"]})),
    };
    binding["policyName"] = name.into();
    let fields = spec.as_object_mut().unwrap();
    fields.entry("matchConstraints").or_insert(creation_of("pods"));
    fields.entry("failurePolicy").or_insert("Fail".into());
    if phase == "Mutating" {
        fields.entry("reinvocationPolicy").or_insert("Never".into());
    }
    [("Policy", spec), ("PolicyBinding", binding)].map(|(kind, spec)| {
        json!({"apiVersion": format!("{GROUP}/{version}"), "kind": format!("{phase}Admission{kind}"), "metadata": {"name": name}, "spec": spec})
    })
}

fn creation_of(resource: &str) -> Value {
    json!({"resourceRules": [{"apiGroups": [""], "apiVersions": ["v1"], "operations": ["CREATE"], "resources": [resource]}]})
}

/// What users create, and what the cluster itself must always be able to.
fn probes() -> [Vec<Value>; 2] {
    let users = "
- {apiVersion: v1, kind: Pod, metadata: {name: a}, spec: &pod {containers: [{name: a, image: a}]}}
- apiVersion: v1
  kind: Pod
  metadata: {name: a, labels: {tier: web}}
  spec:
    containers: [{name: a, image: a}]
    initContainers: [{name: proxy, image: b}]
    nodeSelector: {a: b}
    tolerations: [{operator: Exists}, {key: a, operator: Exists}, {operator: Exists, effect: NoSchedule}]
    hostPID: true
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: a}
  spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: *pod}}
- {apiVersion: batch/v1, kind: Job, metadata: {name: a}, spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}}
- {apiVersion: v1, kind: Service, metadata: {name: a}, spec: {ports: [{port: 80}]}}
- {apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: a}, spec: {rules: [{host: a.example.com}]}}
- {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: a}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}";
    let own = "
- {apiVersion: v1, kind: Node, metadata: {name: a}}
- {apiVersion: storage.k8s.io/v1, kind: CSINode, metadata: {name: a}, spec: {drivers: []}}
- {apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: a, namespace: kube-system}}";
    [users, own].map(|yaml| serde_saphyr::from_str(yaml).unwrap())
}

#[test]
#[ignore = "needs KUBEBUILDER_ASSETS"]
fn the_api_server_stores_each_fix_and_runs_it_without_an_error() {
    let cluster = ControlPlane::options().native_mutation(true).start();
    let (api, [of_users, of_cluster], mut count) = (cluster.admin(), probes(), 0);
    for (rule, documents) in fixes() {
        let objects =
            documents.into_iter().enumerate().flat_map(|(number, document)| match document["apiVersion"].as_str() {
                None => bound(&cluster, &format!("p{number}"), document).to_vec(),
                Some(version) => version.starts_with(GROUP).then_some(document.clone()).into_iter().collect(),
            });
        let mut objects: Vec<_> = objects.collect();
        if objects.is_empty() {
            continue;
        }
        // These two are created last. Once they act, so do the policies before them.
        let mark = format!("Object{{metadata: Object.metadata{{labels: {{'rule': '{rule}'}}}}}}");
        let mutations = json!([{"patchType": "ApplyConfiguration", "applyConfiguration": {"expression": mark}}]);
        let validations =
            json!([{"expression": "false", "messageExpression": format!("'{rule} ' + object.metadata.labels.rule")}]);
        for (key, list) in [("mutations", mutations), ("validations", validations)] {
            objects.extend(bound(
                &cluster,
                "canary",
                json!({"matchConstraints": creation_of("podtemplates"), key: list}),
            ));
        }
        for object in &objects {
            let reply = api.create(object);
            assert!(reply.succeeded(), "{rule}: {}", reply.message());
        }
        let canary = json!({"apiVersion": "v1", "kind": "PodTemplate", "metadata": {"name": "a"}, "template": {"spec": of_users[0]["spec"]}});
        eventually(rule, || {
            let reply = api.dry_run(&canary);
            reply.message().ends_with(&format!("{rule} {rule}")).then_some(()).ok_or(reply.message().to_owned())
        });

        for probe in &of_users {
            let reply = api.dry_run(probe);
            let is_denied = reply.message().contains("ValidatingAdmissionPolicy") && !reply.message().contains("error");
            assert!(reply.succeeded() || is_denied, "{rule}: {}", reply.message());
        }
        for probe in &of_cluster {
            let reply = api.dry_run(probe);
            assert!(reply.succeeded(), "{rule}: {}", reply.message());
        }
        objects.iter().for_each(|object| drop(api.remove(object).success()));
        count += 1;
    }
    assert!(count >= 35, "{count}");
}
