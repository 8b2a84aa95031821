//! Auditing the objects that a cluster stores.

use serde_json::{Value, json};

use super::{check, listed};
use crate::control_plane::{ControlPlane, Policy, eventually, minor_version};

const OBJECTS: &str = "
{apiVersion: v1, kind: Namespace, metadata: {name: shop, labels: {env: prod}}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: limits, namespace: shop}, data: {image: good}}
---
{apiVersion: v1, kind: Secret, metadata: {name: db, namespace: shop}, stringData: {key: hunter2}}
---
{apiVersion: v1, kind: Pod, metadata: {name: bare, namespace: shop}, spec: {containers: [{name: a, image: bad}]}}
---
{apiVersion: v1, kind: Pod, metadata: {name: elsewhere}, spec: {containers: [{name: a, image: bad}]}}
---
apiVersion: v1
kind: Pod
metadata:
  name: forged
  namespace: shop
  ownerReferences: [{apiVersion: apps/v1, kind: Deployment, name: web, uid: no-such-uid, controller: true}]
spec: {containers: [{name: a, image: bad}]}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: shop}
spec:
  replicas: 3
  selector: {matchLabels: {app: web}}
  template: {metadata: {labels: {app: web}}, spec: {containers: [{name: a, image: bad}]}}
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: yearly, namespace: shop}
spec:
  schedule: '0 0 1 1 *'
  suspend: true
  jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: bad}]}}}}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: web, namespace: shop}
spec: {maxReplicas: 9, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}}
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: r, namespace: shop}, rules: [{apiGroups: [''], resources: [pods], verbs: [list]}]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: r, namespace: shop}
roleRef: {kind: Role, name: r}
subjects: [{kind: User, name: dev}]
";

fn for_pods(name: &str, expression: &str) -> Policy {
    Policy::validating(name, expression).on("", "v1", "pods")
}

fn image_policy() -> Policy {
    for_pods("image", "object.spec.containers.all(c, c.image == params.data.image)")
        .with("paramKind", json!({"apiVersion": "v1", "kind": "ConfigMap"}))
        .bound("paramRef", json!({"name": "limits", "parameterNotFoundAction": "Deny"}))
        .bound("matchResources", json!({"namespaceSelector": {"matchLabels": {"env": "prod"}}}))
}

fn unjudged(report: &Value) -> Vec<&str> {
    report["summary"]["unjudged"].as_array().unwrap().iter().map(|it| it["policy"].as_str().unwrap()).collect()
}

#[test]
#[ignore = "needs KUBEBUILDER_ASSETS"]
fn an_audit_finds_each_fault_once_and_names_what_it_cannot_judge() {
    let cluster = ControlPlane::start();
    cluster.apply(OBJECTS);
    let _manager = cluster.controller_manager();
    eventually("the Deployment has Pods", || {
        let pods = cluster.admin().probe("/api/v1/namespaces/shop/pods?labelSelector=app")?;
        (pods["items"].as_array().unwrap().len() == 3).then_some(()).ok_or_else(String::new)
    });
    let audit = |policies: &str, arguments: &[&str]| check(&cluster, "admin", policies, arguments);

    let all = ["image CronJob yearly Pod", "image Deployment web Pod", "image Pod bare -", "image Pod forged -"];
    let (status, report) = audit(&image_policy().text(), &[]);
    assert_eq!((status, listed(&report)), (1, all.map(String::from).into()), "{report}");

    // A mutation repairs the next Pod, but not those that are stored.
    let repair = "Object{spec: Object.spec{containers: [Object.spec.containers{name: 'a', image: 'good'}]}}";
    let repaired = image_policy().text() + &Policy::applying("repair", repair).on("", "v1", "pods").text();
    assert_eq!(listed(&audit(&repaired, &["-n", "shop"]).1), all[1..]);

    let by_user = Policy::validating("user", "request.userInfo.username == 'dev'").text();
    let (status, report) = audit(&by_user, &["-n", "shop"]);
    assert_eq!((status, unjudged(&report), &report["summary"]["policies"][0]["passed"]), (0, vec!["user"], &json!(0)));
    assert_eq!(listed(&audit(&by_user, &["-n", "shop", "--as", "ops"]).1), ["user ConfigMap limits -"]);

    // Each policy sees the version that it names.
    let scaler = |name, version, expression| {
        Policy::validating(name, expression).on("autoscaling", version, "horizontalpodautoscalers").text()
    };
    let (_, report) = audit(
        &(scaler("one", "v1", "has(object.spec.metrics)") + &scaler("two", "v2", "has(object.spec.metrics)")),
        &[],
    );
    assert_eq!(
        (listed(&report), &report["summary"]["objects"]),
        (vec!["one HorizontalPodAutoscaler web -".into()], &json!(1))
    );

    let leak = json!([{"expression": "false", "messageExpression": "string(object.data.key)"}]);
    let (_, report) =
        audit(&Policy::validating("leak", "").on("*", "*", "*").with("validations", leak).text(), &["-n", "shop"]);
    assert!(
        listed(&report).contains(&"leak Secret db -".into()) && !report.to_string().contains("aHVudGVy"),
        "{report}"
    );

    let (status, report) =
        check(&cluster, "dev", &(image_policy().text() + &for_pods("any", "false").text()), &["-n", "shop"]);
    assert_eq!((status, unjudged(&report)), (1, vec!["image"]), "{report}");
    assert!(
        ["configmaps", "deployments.apps"]
            .iter()
            .all(|it| report["summary"]["forbidden"].as_array().unwrap().contains(&json!(it)))
    );

    // Manifests get the cluster's namespaces and params, and without -p its policies.
    cluster.apply(&image_policy().text());
    assert_eq!(listed(&audit("", &[]).1), all);
    assert_eq!(listed(&audit("", &["examples/shop/web.yaml"]).1), ["image Deployment web Pod"]);
}

#[test]
#[ignore = "needs KUBEBUILDER_ASSETS"]
fn the_release_is_the_clusters_unless_one_is_stated() {
    let cluster = ControlPlane::options().flag(format!("--emulated-version=1.{}", minor_version() - 1)).start();
    let manifest = cluster.folder().join("pod.json");
    let spec = json!({"containers": [{"name": "a", "image": "a"}], "resources": {"limits": {"cpu": "1"}}});
    let pod = json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "a"}, "spec": spec});
    std::fs::write(&manifest, pod.to_string()).unwrap();
    let is_kept = cluster.admin().dry_run(&pod).success()["spec"].get("resources").is_some();
    let status = |flags: &[&str]| {
        let policy = for_pods("none", "!has(object.spec.resources)").text();
        check(&cluster, "admin", &policy, &[flags, &[manifest.to_str().unwrap()]].concat()).0
    };
    assert_eq!(
        [status(&[]), status(&["--kube-version=1.33"]), status(&["--kube-version=1.34"])],
        [is_kept.into(), 0, 1]
    );
}
