//! Metrics, logs, and the server's account of itself.

use serde_json::{Value, json};

use super::{RESTRICT, access_review, labeller, labels, wait_for_log};
use crate::control_plane::{Policy, Serve, Server, Volume, config_map, config_map_review};

fn log_lines(server: &Server) -> Vec<Value> {
    wait_for_log(server, r#""message":"serving""#);
    server.process.log().lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn decisions_errors_and_time_are_counted_by_policy() {
    let policies = [
        Policy::labelling("seen", "1"),
        Policy::labelling("idle", "1").on("apps", "v1", "deployments"),
        Policy::validating("faulty", "object.data[object.data.password] == ''").with("failurePolicy", json!("Ignore")),
        Policy::validating("strict", "false"),
    ];
    let volume = Volume::new(&[("a.yaml", &policies.map(|it| it.text()).concat()), ("b.yaml", RESTRICT)]);
    let server = Serve::policies(volume.path()).start();
    let (client, review) =
        (server.client(None), config_map_review(&config_map("ns-1", "cm-1", json!({"password": "hunter2"}))));
    for path in ["/mutate", "/mutate", "/validate", "/authorize"] {
        client.post(path, &review);
    }
    client.post("/authorize", &access_review("dev"));
    client.post("/authorize", &access_review("someone"));
    for (series, value) in [
        (r#"requests_total{result="mutated",route="mutate"}"#, 2.0),
        (r#"requests_total{result="denied",route="validate"}"#, 1.0),
        (r#"requests_total{result="no_opinion",route="authorize"}"#, 1.0),
        (r#"request_errors_total{reason="malformed",route="authorize"}"#, 1.0),
        (r#"request_duration_seconds_count{route="mutate"}"#, 2.0),
        (r#"policy_decisions_total{policy="seen",result="mutated",route="mutate"}"#, 2.0),
        (r#"policy_decisions_total{policy="faulty",result="error",route="validate"}"#, 1.0),
        (r#"policy_decisions_total{policy="strict",result="denied",route="validate"}"#, 1.0),
        (r#"policy_decisions_total{policy="team-only",result="denied",route="authorize"}"#, 1.0),
        (r#"policies{route="mutate"}"#, 2.0),
    ] {
        assert_eq!(server.metric(series), value, "{series}");
    }
    assert!(server.metric(r#"policy_duration_seconds_count{policy="seen",route="mutate"}"#) >= 1.0);
    let exposed = server.metrics().get("/metrics");
    assert!(["idle", "ns-1", "cm-1", "someone"].iter().all(|word| !exposed.message().contains(word)));

    wait_for_log(&server, r#""user":"dev""#);
    let lines = log_lines(&server);
    assert!(lines.iter().any(|line| line["policy"] == "faulty" && line["level"] == "WARN"));
    assert!(lines.iter().any(|line| line["policy"] == "team-only" && line["user"] == "dev"));
    assert!(!server.process.log().contains("hunter2"));
}

#[test]
fn an_admitted_request_is_not_logged() {
    let (server, _volume) = labeller(&[]);
    let before = log_lines(&server);
    labels(&server);
    assert_eq!(log_lines(&server), before);
}

#[test]
fn it_reports_its_flags_and_its_state() {
    let (server, volume) = labeller(&["--max-body-bytes=1Mi"]);
    let flags = server.metrics().get("/flagz").success();
    assert_eq!([&flags["max-body-bytes"], &flags["read-timeout"], &flags["in-cluster"]], ["1Mi", "10s", "false"]);
    assert_eq!(flags["policies"], volume.path().to_str().unwrap());
    let status = server.metrics().get("/statusz").success();
    assert_eq!(status["policies"], json!({"mutate": 1, "validate": 0, "authorize": 0}));
    assert_eq!(status["version"], env!("CARGO_PKG_VERSION"));
}

#[test]
fn without_a_cluster_it_names_each_policy_that_needs_one() {
    let by_label = json!({"namespaceSelector": {"matchLabels": {"a": "b"}}});
    let volume = Volume::of(&[
        Policy::labelling("a-plain", "'namespaceObject'"),
        Policy::labelling("b-object", "namespaceObject.metadata.name"),
        Policy::labelling("c-selector", "1").bound("matchResources", by_label),
        Policy::labelling("d-params", "1").with("paramKind", json!({"apiVersion": "v1", "kind": "ConfigMap"})),
        Policy::validating("e-access", "authorizer.requestResource.check('get').allowed()"),
    ]);
    let server = Serve::policies(volume.path()).start();
    let warned: Vec<_> =
        log_lines(&server).iter().filter_map(|line| line["policy"].as_str().map(String::from)).collect();
    assert_eq!(warned, ["b-object", "c-selector", "d-params", "e-access"]);
}

/// Each metric that an alert or the manual names is one that the server has.
#[test]
fn the_alerts_and_the_manual_name_real_metrics() {
    let source = include_str!("../../../src/server/metrics.rs");
    for text in [include_str!("../../../deploy/chart/files/alerts.yaml"), include_str!("../../../docs/operations.md")] {
        let words = text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
        let names: Vec<_> = words.filter_map(|word| word.strip_prefix("celadon_")).collect();
        assert!(!names.is_empty());
        for name in names {
            assert!(source.contains(&format!("\"{}\"", name.trim_end_matches("_bucket"))), "{name}");
        }
    }
}
