//! RBAC from files against a real API server's.

use serde_json::{Value, json};

use crate::control_plane::{ControlPlane, celadon, eventually, run};

const DEFAULTS: &str = "src/kubernetes/rbac/default_rbac.json";
const OBJECTS: &str = "testdata/authorization/rbac.yaml";

/// With `CELADON_UPDATE` set, this rewrites the file from the API server.
#[test]
#[ignore = "needs KUBEBUILDER_ASSETS"]
fn the_built_in_roles_and_bindings_are_those_of_a_new_cluster() {
    let cluster = ControlPlane::start();
    let (admin, ours) = (cluster.admin(), std::fs::read_to_string(DEFAULTS).unwrap());
    let ours: Vec<Value> = serde_json::from_str(&ours).unwrap();
    let stored = ours.iter().map(|object| {
        let mut stored = admin.read(object).success();
        stored["metadata"] = json!({"name": stored["metadata"]["name"], "labels": stored["metadata"]["labels"]});
        stored
    });
    let stored: Vec<_> = stored.collect();
    if std::env::var_os("CELADON_UPDATE").is_some() {
        let lines: Vec<_> = stored.iter().map(Value::to_string).collect();
        return std::fs::write(DEFAULTS, format!("[\n{}\n]\n", lines.join(",\n"))).unwrap();
    }
    assert_eq!(ours, stored);
}

#[test]
#[ignore = "needs KUBEBUILDER_ASSETS"]
fn can_i_gives_the_answers_and_reasons_of_the_api_server() {
    let cluster = ControlPlane::start();
    cluster.kubectl(&["apply", "-f", OBJECTS]).success();
    for user in ["dev", "ops", "system:serviceaccount:default:robot"] {
        let client = cluster.admin().impersonating(user, &[]);
        for (verb, resource, subresource, name, namespace) in [
            ("list", "pods", "", "", "default"),
            ("list", "pods", "", "", "other"),
            ("get", "pods", "log", "one", "default"),
            ("get", "services", "status", "one", "default"),
            ("get", "secrets", "", "token", "default"),
            ("get", "secrets", "", "other", "default"),
            ("*", "*", "", "", "default"),
        ] {
            let mut can_i = celadon();
            can_i.args([
                "can-i",
                "-p",
                OBJECTS,
                "-o=json",
                "--as",
                user,
                "-n",
                namespace,
                "--subresource",
                subresource,
            ]);
            let ours: Value = serde_json::from_str(&run(can_i.args([verb, resource, name])).stdout).unwrap();
            let attributes = json!({"verb": verb, "resource": resource, "subresource": subresource, "name": name, "namespace": namespace});
            let review = json!({"spec": {"resourceAttributes": attributes}});
            eventually("the two agree", || {
                let answer = client.post("/apis/authorization.k8s.io/v1/selfsubjectaccessreviews", &review).success();
                let status = &answer["status"];
                let theirs =
                    json!({"allowed": status["allowed"], "reason": status["reason"].as_str().unwrap_or_default()});
                if ours["rbac"] == theirs { Ok(()) } else { Err(format!("{user} {attributes}: {ours} and {theirs}")) }
            });
        }
    }
}
