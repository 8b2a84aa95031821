//! What each route answers, and how a start fails.

use serde_json::json;

use super::wire::{Connection, post_over_http2};
use super::{RESTRICT, access_review, labeller, review_with_extra, small_review};
use crate::control_plane::{Policy, Serve, Volume, patched, workload, workload_json};

#[test]
fn the_workload_gets_the_recorded_pod_over_both_protocols() {
    let (server, review) = (Serve::policies(workload("policies.yaml")).start(), workload_json("review.json"));
    let mut answers = post_over_http2(&server, "/mutate?timeout=30s", vec![review.to_string().into_bytes(); 3]);
    answers.push((200, server.client(None).post("/mutate?timeout=30s", &review).success()));
    for (status, answer) in answers {
        let mut pods = [patched(&review, &answer), workload_json("expected.json")];
        pods.iter_mut().for_each(|pod| pod["metadata"]["managedFields"] = json!(null));
        assert_eq!((status, &pods[0]), (200, &pods[1]));
        assert_eq!(answer["response"]["uid"], review["request"]["uid"]);
    }
}

#[test]
fn each_route_runs_its_own_policies() {
    let again = Policy::labelling("again", "1").with("reinvocationPolicy", json!("IfNeeded"));
    let admission = [Policy::labelling("once", "1"), again, Policy::validating("never", "false")].map(|it| it.text());
    let volume = Volume::new(&[("admission.yaml", &admission.concat()), ("access.yaml", RESTRICT)]);
    let (server, review) = (Serve::policies(volume.path()).start(), small_review());
    let post = |path, body| server.client(None).post(path, body).success();
    let labels = |path| patched(&review, &post(path, &review))["metadata"]["labels"].take();
    assert_eq!(labels("/mutate"), json!({"again": "1", "once": "1"}));
    assert_eq!(labels("/mutate/if-needed"), json!({"again": "1"}));
    assert_eq!(labels("/mutate/converted"), json!(null));
    assert_eq!(post("/validate", &review)["response"]["allowed"], false);
    let access = access_review("dev");
    assert_eq!(post("/authorize", &access)["status"]["denied"], true);
    assert_eq!(server.client(None).get("/mutate").status, 405);
    assert_eq!(server.client(None).get("/metrics").status, 404);
    assert_eq!(server.metrics().post("/mutate", &review).status, 404);
}

#[test]
fn a_malformed_review_gets_400_and_leaves_the_connection_usable() {
    let (server, _volume) = labeller(&[]);
    let mut connection = Connection::open(&server);
    for path in ["/mutate", "/validate", "/authorize"] {
        for body in [&b""[..], b"{", b"{}", b"[]", b"\xff\xfe", br#"{"kind": "AdmissionReview", "request": 1}"#] {
            connection.post(path, body).assert_refused(400, "malformed");
        }
    }
    assert_eq!(connection.post("/mutate", small_review().to_string().as_bytes()).status, 200);
}

#[test]
fn the_deepest_document_meets_the_deepest_expression() {
    let expression = format!("{}object.extra == object.extra{}", "true && (".repeat(120), ")".repeat(120));
    let volume = Volume::of(&[Policy::labelling("deep", &expression)]);
    let server = Serve::policies(volume.path()).start();
    // The review, the request and the object are three levels.
    let nested = |levels: usize| review_with_extra(&(r#"{"a":"#.repeat(levels - 3) + "0" + &"}".repeat(levels - 3)));
    let mut connection = Connection::open(&server);
    assert_eq!(connection.post("/mutate", &nested(512)).body["response"]["patchType"], "JSONPatch");
    connection.post("/mutate", &nested(513)).assert_refused(400, "512 levels");
    connection.post("/mutate", &nested(100_000)).assert_refused(400, "512 levels");
}

#[test]
fn a_start_that_cannot_work_ends_with_status_2_and_the_cause() {
    let (running, good) = labeller(&[]);
    let broken = Volume::of(&[Policy::labelling("broken", "1 +")]);
    let (taken, missing) = (format!("--listen=127.0.0.1:{}", running.port), good.path().join("missing"));
    let cases = [
        (Serve::policies(broken.path()), "policies.yaml:2"),
        (Serve::policies(&missing), "missing"),
        (Serve::policies(good.path()).arg(taken), "cannot listen on"),
        (Serve::policies(good.path()).arg("--client-ca").arg(&missing), "cannot read"),
        (Serve::policies(good.path()).arg("--client-ca").arg(good.path().join("policies.yaml")), "no certificate"),
        (Serve::policies(good.path()).arg("--tls-key").arg(running.folder.path().join("tls.key")), "used together"),
        (Serve::policies(good.path()).arg("--kubeconfig").arg(&missing), "cannot configure the connection"),
        (Serve::policies(good.path()).arg("--register"), "--kubeconfig"),
        (Serve::policies(good.path()).arg("--max-body-bytes=lots"), "such as 1048576 or 32Mi"),
    ];
    for (serve, cause) in cases {
        let mut server = serve.spawn();
        assert_eq!(server.process.wait().code(), Some(2));
        assert!(server.process.log().contains(cause), "no {cause:?} in {}", server.process.log());
    }
}

#[test]
fn a_policy_that_looks_at_managed_fields_finds_them() {
    let owner = Policy::labelling("owner", "object.metadata.managedFields[0].manager").on("", "v1", "pods");
    let (volume, review) = (Volume::of(&[owner]), workload_json("review.json"));
    let server = Serve::policies(volume.path()).start();
    let pod = patched(&review, &server.client(None).post("/mutate", &review).success());
    let sent = &review["request"]["object"]["metadata"]["managedFields"];
    assert_eq!((&pod["metadata"]["labels"]["owner"], &pod["metadata"]["managedFields"]), (&sent[0]["manager"], sent));
}

#[test]
fn a_custom_kind_named_namespace_has_a_namespace() {
    let volume = Volume::of(&[Policy::validating("placed", "namespaceObject.metadata.name == 'default'").on(
        "example.com",
        "v1",
        "namespaces",
    )]);
    let (server, mut review) = (Serve::policies(volume.path()).start(), small_review());
    review["request"]["kind"] = json!({"group": "example.com", "version": "v1", "kind": "Namespace"});
    review["request"]["resource"] = json!({"group": "example.com", "version": "v1", "resource": "namespaces"});
    assert_eq!(server.client(None).post("/validate", &review).success()["response"]["allowed"], true);
    assert_eq!(server.metric(r#"policy_decisions_total{policy="placed",result="allowed",route="validate"}"#), 1.0);
}
