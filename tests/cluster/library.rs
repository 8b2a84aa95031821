//! The policy library, held to a real API server.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::control_plane::{ControlPlane, celadon, eventually, run_with_input};

const NAMESPACE: &str =
    "{apiVersion: v1, kind: Namespace, metadata: {name: shop, labels: {team: a, capacity.example.com/spot: allowed}}}";

fn library() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("policies")
}

/// The text of each folder's file of this name.
fn files_called(name: &str) -> Vec<String> {
    let files = library().read_dir().unwrap().map(|folder| folder.unwrap().path().join(name));
    files.filter(|file| file.exists()).map(|file| std::fs::read_to_string(file).unwrap()).collect()
}

/// A cluster that runs every admission policy of the library natively.
fn cluster_with_library() -> ControlPlane {
    let cluster = ControlPlane::options().native_mutation(true);
    let cluster = cluster.flag("--disable-admission-plugins=Priority,DefaultTolerationSeconds").start();
    cluster.kubectl(&["create", "namespace", "policy-settings"]).success();
    cluster.apply(NAMESPACE);
    cluster.apply(&files_called("params.yaml").join("---\n"));

    let mut policies = files_called("policy.yaml");
    policies.retain(|text| text.contains("admissionregistration.k8s.io"));
    let served = format!("admissionregistration.k8s.io/{}", cluster.mutating_policy_version());
    cluster.apply(&policies.join("---\n").replace("admissionregistration.k8s.io/v1beta1", &served));
    let stored = cluster.kubectl(&["get", "mutatingadmissionpolicies,validatingadmissionpolicies", "-o", "name"]);
    assert_eq!(stored.success().lines().count(), policies.len());
    assert!(policies.len() >= 15);
    cluster
}

/// What `celadon apply` makes of a Pod.
fn offline(cluster: &ControlPlane, pod: &Value, old: Option<&Value>, flags: &[&str]) -> Value {
    let file = |name: &str, text: String| {
        let path = cluster.folder().join(name);
        std::fs::write(&path, text).unwrap();
        path
    };
    let mut apply = celadon();
    apply.args(["apply", "-", "-o", "json"]).args(flags).arg("-p").arg(library());
    apply.arg("-p").arg(file("namespace.yaml", NAMESPACE.to_owned()));
    if let Some(old) = old {
        apply.arg("--old").arg(file("old.json", old.to_string()));
    }
    serde_json::from_str(&run_with_input(&mut apply, &pod.to_string()).success()).unwrap()
}

/// The API server's own validation judges each result, so this also shows that no policy touches what is immutable.
#[test]
#[ignore = "needs KUBEBUILDER_ASSETS"]
fn the_api_server_accepts_every_admission_policy_and_what_they_make_of_a_pod() {
    let cluster = cluster_with_library();
    let api = cluster.admin();
    let pod = json!({
        "apiVersion": "v1", "kind": "Pod",
        "metadata": {"name": "web", "namespace": "shop", "labels": {"sidecar.example.com/inject": "true"}},
        "spec": {
            "initContainers": [{"name": "migrate", "image": "quay.io/acme/migrate:2"}],
            "containers": [{"name": "app", "image": "nginx:1.27"}],
        },
    });
    let want = offline(&cluster, &pod, None, &[]);
    assert_eq!(want["spec"]["imagePullSecrets"], json!([{"name": "registry-credentials"}]));
    eventually("the policies to give what celadon gives", || {
        let got = api.dry_run(&pod).result().map_err(|reply| reply.message().to_owned())?;
        let agrees = got["spec"] == want["spec"] && got["metadata"]["labels"] == want["metadata"]["labels"];
        agrees.then_some(()).ok_or(format!("got {got}, want {want}"))
    });

    let mut stored = api.create(&pod).success();
    let debug = |name| json!({"name": name, "image": "busybox:1.37"});
    for (subresource, op, path, value) in [
        ("", "replace", "/metadata/labels/team", json!("b")),
        ("", "replace", "/spec/containers/0/image", json!("nginx:1.29")),
        ("ephemeralcontainers", "add", "/spec/ephemeralContainers", json!([debug("first")])),
        ("ephemeralcontainers", "add", "/spec/ephemeralContainers/-", debug("second")),
    ] {
        let mut edited = stored.clone();
        let edit = serde_json::from_value(json!({"op": op, "path": path, "value": value})).unwrap();
        json_patch::patch(&mut edited, &[edit]).unwrap();
        let want = offline(&cluster, &edited, Some(&stored), &["--subresource", subresource]);
        stored = api.put(format!("{}/{subresource}", api.object_path(&pod)).trim_end_matches('/'), &edited).success();
        assert_eq!(stored["spec"], want["spec"], "{path}");
    }
    let debugger = &stored["spec"]["ephemeralContainers"][1];
    assert_eq!(debugger["image"], "registry.example.com/docker/library/busybox:1.37");
    assert_eq!(debugger["securityContext"], json!({"allowPrivilegeEscalation": false}));
}
