//! The promise: a cluster that calls celadon stores what one with native policies would.

use serde_json::{Value, json};

use crate::control_plane::{ControlPlane, Serve, celadon, eventually, run, workload, workload_json};

fn admitted_pod(cluster: &ControlPlane) -> Value {
    let (admin, expected) = (cluster.admin(), workload_json("expected.json"));
    let mut pod =
        eventually("the policies are in force", || match admin.dry_run(&workload_json("pod.json")).result() {
            Ok(pod) if pod["spec"] == expected["spec"] => Ok(pod),
            other => Err(other),
        });
    for field in ["uid", "name", "creationTimestamp"] {
        pod["metadata"][field] = json!(null);
    }
    pod["metadata"]["managedFields"][0]["time"] = json!(null);
    pod
}

#[test]
#[ignore = "needs KUBEBUILDER_ASSETS"]
fn a_native_api_server_and_one_that_calls_celadon_return_the_same_pod() {
    let (policies, native) = (workload("policies.yaml"), ControlPlane::options().native_mutation(true).start());
    let text = std::fs::read_to_string(&policies).unwrap();
    native.apply(&text.replace("k8s.io/v1beta1", &format!("k8s.io/{}", native.mutating_policy_version())));
    let expected = admitted_pod(&native);
    drop(native);

    let cluster = ControlPlane::start();
    // With a connection, the schemas are the cluster's and not the embedded ones.
    let connected = Serve::policies(&policies).arg("--kubeconfig").arg(cluster.kubeconfig("admin"));
    for serve in [Serve::policies(&policies), connected] {
        let server = serve.start();
        let mut manifests = celadon();
        manifests.args(["manifests", "webhooks", "--url", &server.url(""), "-p"]).arg(&policies);
        cluster.apply(&run(manifests.arg("--tls-ca").arg(server.ca_file())).success());
        assert_eq!(admitted_pod(&cluster), expected);
        assert!(server.metric(r#"requests_total{result="mutated",route="mutate"}"#) >= 1.0);
    }
}
