//! The time that a client waits for a dry-run Pod create, through a real API server.

use std::time::Duration;

use serde_json::{Value, json};

use crate::control_plane::{ControlPlane, Serve, Server, eventually};
use crate::load::{Figures, Load};
use crate::{best_of, workload};

pub fn run() {
    let folder = tempfile::tempdir().expect("creating a folder");
    let native = ControlPlane::options().native_mutation(true).start();
    let hooked = ControlPlane::options().native_mutation(false).start();
    let serve = |name, policies: &[[Value; 2]]| {
        Serve::policies(workload::save(folder.path(), name, policies.as_flattened())).start()
    };
    let idle = serve("idle.json", &workload::policies_among_others(0, 1));
    // The webhook of each namespace is the server of that name, so the contenders can take turns.
    for name in ["idle", "celadon"] {
        hooked.admin().create(&json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name}})).success();
    }
    register(&hooked, "idle", &idle);
    // An API server goes on loading schemas after it is ready.
    std::thread::sleep(Duration::from_secs(6));

    println!(
        "| Policies | No admission, ms | Webhook that changes nothing, ms | celadon, ms | Native, ms | celadon / native |"
    );
    println!("|--:|--:|--:|--:|--:|--:|");
    let mut installed = 0;
    for count in [1, 10, 100] {
        let policies = workload::policies(count);
        for document in policies[installed..].as_flattened() {
            native.admin().create(document).success();
        }
        installed = count;
        let celadon = serve("policies.json", &policies);
        let configuration = register(&hooked, "celadon", &celadon);
        // The later policies repeat the first ten, so no result shows that they are in force.
        std::thread::sleep(Duration::from_secs(3));
        eventually("both API servers give the same mutated Pod", || {
            let [ours, theirs] =
                [(&hooked, "celadon"), (&native, "default")].map(|(cluster, namespace)| create(cluster, namespace));
            let (ours, theirs) = (ours?, theirs?);
            // One policy puts the namespace in the Pod.
            let ours: Value =
                serde_json::from_str(&ours.to_string().replace("\"celadon\"", "\"default\"")).expect("JSON");
            let is_mutated = theirs["metadata"]["labels"] != workload::json("pod.json")["metadata"]["labels"];
            (is_mutated && workload::mutated_parts(&ours) == workload::mutated_parts(&theirs))
                .then_some(())
                .ok_or(ours.to_string())
        });

        let contenders = [(&hooked, "default"), (&hooked, "idle"), (&hooked, "celadon"), (&native, "default")];
        let best =
            best_of(&contenders, |&(cluster, namespace)| measure(cluster, namespace), |figures| figures.median_us);
        let cells: String = best.iter().map(|figures| format!(" {:.1} |", figures.median_us / 1e3)).collect();
        println!("| {count} |{cells} {:.2} |", best[2].median_us / best[3].median_us);
        hooked.admin().remove(&configuration).success();
    }
}

fn path(namespace: &str) -> String {
    format!("/api/v1/namespaces/{namespace}/pods?dryRun=All")
}

fn pod() -> Value {
    let mut pod = workload::json("pod.json");
    pod["metadata"]["namespace"] = "".into();
    pod
}

fn create(cluster: &ControlPlane, namespace: &str) -> Result<Value, String> {
    cluster.admin().post(&path(namespace), &pod()).result().map_err(|reply| reply.message().to_owned())
}

fn measure(cluster: &ControlPlane, namespace: &str) -> Figures {
    let (url, body) = (cluster.url() + &path(namespace), workload::save(cluster.folder(), "pod.json", &[pod()]));
    Load { url, body: &body, connections: 1, token: Some("admin"), status: 201 }.measure(cluster.api_server().id())
}

fn register(cluster: &ControlPlane, namespace: &str, server: &Server) -> Value {
    let configuration = json!({
        "apiVersion": "admissionregistration.k8s.io/v1",
        "kind": "MutatingWebhookConfiguration",
        "metadata": {"name": namespace},
        "webhooks": [{
            "name": "mutate.celadon.dev",
            "admissionReviewVersions": ["v1"],
            "sideEffects": "None",
            "clientConfig": server.client_config("/mutate"),
            "namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": namespace}},
            "rules": [{"apiGroups": [""], "apiVersions": ["v1"], "operations": ["CREATE"], "resources": ["pods"]}],
        }],
    });
    cluster.admin().create(&configuration).success();
    configuration
}
