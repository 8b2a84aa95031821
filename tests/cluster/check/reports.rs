//! The chart's audit, run on its CronJob's arguments and service account.

use serde_json::{Value, json};

use crate::control_plane::{ControlPlane, Policy, celadon, config_map, eventually, run};

const REPORTS: &str = "/apis/openreports.io/v1alpha1/reports";

fn definition(kind: &str, scope: &str) -> Value {
    let (plural, schema) =
        (format!("{}s", kind.to_lowercase()), json!({"type": "object", "x-kubernetes-preserve-unknown-fields": true}));
    json!({"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition", "metadata": {"name": format!("{plural}.openreports.io")},
        "spec": {"group": "openreports.io", "scope": scope, "names": {"kind": kind, "plural": plural},
            "versions": [{"name": "v1alpha1", "served": true, "storage": true, "schema": {"openAPIV3Schema": schema}}]}})
}

#[test]
#[ignore = "needs KUBEBUILDER_ASSETS"]
fn reports_are_written_only_on_change_and_removed_when_stale() {
    let cluster = ControlPlane::start();
    let (admin, policies) = (cluster.admin(), cluster.folder().join("policy.yaml"));
    admin.create(&definition("Report", "Namespaced")).success();
    admin.create(&definition("ClusterReport", "Cluster")).success();
    let validation = json!([{"expression": "!has(object.data.bad)", "messageExpression": "'is ' + object.data.bad"}]);
    std::fs::write(&policies, Policy::validating("p", "").with("validations", validation).text()).unwrap();
    let values = ["--set=audit.enabled=true", &format!("--set-file=policies.p={}", policies.display())];
    cluster
        .helm(
            &[
                &["install", "celadon", "deploy/chart", "-n", "celadon", "--create-namespace", "--no-hooks"][..],
                &values,
            ]
            .concat(),
        )
        .success();
    let job = admin.get("/apis/batch/v1/namespaces/celadon/cronjobs/celadon-audit").success();
    let pod = &job["spec"]["jobTemplate"]["spec"]["template"]["spec"];
    let kubeconfig =
        cluster.kubeconfig(&cluster.service_account_token("celadon", pod["serviceAccountName"].as_str().unwrap()));
    let arguments =
        pod["containers"][0]["args"].as_array().unwrap().iter().map(|argument| match argument.as_str().unwrap() {
            "--in-cluster" => format!("--kubeconfig={}", kubeconfig.display()),
            other => other.replace("/etc/celadon/policies", policies.to_str().unwrap()),
        });
    let arguments: Vec<_> = arguments.collect();
    // The name of each report's object, with the report's version.
    let audit = || {
        eventually("the audit succeeds", || run(celadon().args(&arguments)).result());
        let reports = admin.get(REPORTS).success()["items"].as_array().unwrap().clone();
        let pair = |it: &Value| {
            [&it["scope"]["name"], &it["metadata"]["resourceVersion"]].map(|it| it.as_str().unwrap().to_owned())
        };
        reports.iter().map(pair).collect::<Vec<_>>()
    };
    for (name, data) in [
        ("a", json!({"bad": "1"})),
        ("b", json!({"bad": "1"})),
        ("c", json!({"bad": "1"})),
        ("fine", json!({"good": "1"})),
    ] {
        admin.create(&config_map("default", name, data)).success();
    }
    let first = audit();
    assert_eq!(first.iter().map(|[name, _]| name).collect::<Vec<_>>(), ["a", "b", "c"]);
    assert_eq!(audit(), first);

    admin.replace(&config_map("default", "b", json!({"bad": "2"}))).success();
    admin.replace(&config_map("default", "c", json!({"good": "1"}))).success();
    let second = audit();
    assert!(second.len() == 2 && second[0] == first[0] && second[1] != first[1], "{first:?} and then {second:?}");
}
