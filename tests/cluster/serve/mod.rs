//! `celadon serve` behind a real API server.

mod balancer;
mod helm;
mod helm_library;
mod live_data;
mod outage;
mod parity;
mod platforms;
mod registration;
mod rollout;
mod steady_load;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use crate::control_plane::{Api, ControlPlane, Serve, Volume, eventually, free_port};

const WEBHOOKS: &str = "/apis/admissionregistration.k8s.io/v1/mutatingwebhookconfigurations/celadon";
const SECRET: &str = "/api/v1/namespaces/celadon/secrets/tls";

fn namespace(name: &str, labels: Value) -> Value {
    json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name, "labels": labels}})
}

/// Creates what the chart would: celadon's namespace, and empty configurations for it to fill in.
fn prepare(cluster: &ControlPlane) {
    cluster.admin().create(&namespace("celadon", json!({}))).success();
    for kind in ["MutatingWebhookConfiguration", "ValidatingWebhookConfiguration"] {
        let empty =
            json!({"apiVersion": "admissionregistration.k8s.io/v1", "kind": kind, "metadata": {"name": "celadon"}});
        cluster.admin().create(&empty).success();
    }
}

/// A server that watches the cluster and registers itself.
fn registering(cluster: &ControlPlane, policies: &Volume) -> Serve {
    let serve = Serve::policies(policies.path()).without_certificate().arg("--register");
    serve.arg("--kubeconfig").arg(cluster.kubeconfig("admin"))
}

/// One that also keeps its certificate in a Secret.
fn replica(cluster: &ControlPlane, policies: &Volume) -> Serve {
    registering(cluster, policies).arg("--tls-secret=tls")
}

/// The only replica, which the API server calls directly.
fn sole_replica(cluster: &ControlPlane, policies: &Volume) -> Serve {
    prepare(cluster);
    let port = free_port();
    replica(cluster, policies).port(port).arg(format!("--url=https://127.0.0.1:{port}"))
}

/// The text in a field of a Secret, or in a `caBundle`.
fn decoded(field: &Value) -> String {
    String::from_utf8(BASE64_STANDARD.decode(field.as_str().unwrap()).unwrap()).unwrap()
}

/// The labels that an object would be stored with.
fn labels(api: &Api, object: &Value) -> Result<Value, String> {
    let admitted = api.dry_run(object).result().map_err(|reply| reply.message().to_owned())?;
    Ok(admitted["metadata"]["labels"].clone())
}

#[track_caller]
fn wait_for_labels(api: &Api, object: &Value, expected: &Value) {
    eventually(&format!("the labels are {expected}"), || match labels(api, object) {
        Ok(found) if found == *expected => Ok(()),
        other => Err(other),
    });
}

/// A namespaced CRD in `example.com` whose `spec.parts` is a list keyed by name.
fn definition(kind: &str) -> Value {
    let plural = format!("{}s", kind.to_lowercase());
    let part = json!({"type": "object", "required": ["name"], "properties": {"name": {"type": "string"}}});
    let parts = json!({"type": "array", "items": part, "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["name"]});
    let spec = json!({"type": "object", "properties": {"colour": {"type": "string"}, "parts": parts}});
    let schema = json!({"openAPIV3Schema": {"type": "object", "properties": {"spec": spec}}});
    json!({
        "apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition",
        "metadata": {"name": format!("{plural}.example.com")},
        "spec": {
            "group": "example.com", "scope": "Namespaced", "names": {"kind": kind, "plural": plural},
            "versions": [{"name": "v1", "served": true, "storage": true, "schema": schema}],
        },
    })
}

fn custom(kind: &str, namespace: &str, name: &str, spec: Value) -> Value {
    json!({"apiVersion": "example.com/v1", "kind": kind, "metadata": {"namespace": namespace, "name": name}, "spec": spec})
}

/// Has the API server find a Service on loopback, since no proxy runs here.
fn point_service_at_loopback(cluster: &ControlPlane) {
    let path = "/api/v1/namespaces/celadon/services/celadon";
    let spec = json!({"type": "ExternalName", "externalName": "localhost"});
    let service = json!({"apiVersion": "v1", "kind": "Service", "metadata": {"name": "celadon", "namespace": "celadon"}, "spec": spec});
    if !cluster.admin().create(&service).succeeded() {
        cluster.admin().patch(path, &service).success();
    }
}
