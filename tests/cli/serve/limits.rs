//! Each limit refuses clearly, names its flag, and leaves the server serving.

use std::io::Read;

use serde_json::json;

use super::wire::{Connection, connect, is_closed_by_server, post_over_http2};
use super::{
    RESTRICT, access_review, expensive_policies, labeller, labels, list_of_zeros, review_of_size, review_with_extra,
};
use crate::control_plane::{Policy, Serve, Volume};

#[test]
fn a_body_over_the_limit_gets_413_however_it_is_sent() {
    let (server, _volume) = labeller(&["--max-body-bytes=1Mi"]);
    let (largest, too_large) = (review_of_size(1 << 20), review_of_size((1 << 20) + 1));
    assert_eq!(Connection::open(&server).post("/mutate", &largest).status, 200);
    Connection::open(&server)
        .announce("/authorize", too_large.len())
        .response()
        .assert_refused(413, "--max-body-bytes");
    Connection::open(&server).post("/mutate", &review_of_size(8 << 20)).assert_refused(413, "--max-body-bytes");
    let chunked = |body: &[u8]| {
        let head =
            format!("POST /mutate HTTP/1.1\r\nHost: a\r\nTransfer-Encoding: chunked\r\n\r\n{:x}\r\n", body.len());
        Connection::open(&server).write(head.as_bytes()).write(body).write(b"\r\n0\r\n\r\n").response().status
    };
    assert_eq!((chunked(&largest), chunked(&too_large)), (200, 413));
    let over_http2 = post_over_http2(&server, "/mutate", vec![largest, too_large]);
    assert_eq!((over_http2[0].0, over_http2[1].0), (200, 413));
    server.wait_for_metric(r#"limit_in_use{limit="buffered_bytes"}"#, 0.0);
}

#[test]
fn the_default_limit_is_32_mebibytes() {
    let (server, _volume) = labeller(&[]);
    Connection::open(&server).announce("/mutate", (32 << 20) + 1).response().assert_refused(413, "33554432 bytes");
}

#[test]
fn memory_is_limited_in_parsing_and_in_evaluation() {
    let hungry = Policy::validating("hungry", "object.extra.map(a, object.extra.map(b, [a, b])).size() > 0");
    let volume = Volume::of(&[hungry]);
    let server = Serve::policies(volume.path()).arg("--max-review-memory=256Ki").start();
    let post = |path, zeros| Connection::open(&server).post(path, &review_with_extra(&list_of_zeros(zeros)));
    assert_eq!(post("/validate", 5).body["response"]["allowed"], true);
    post("/validate", 120).assert_refused(413, "--max-review-memory");
    post("/mutate", 100_000).assert_refused(413, "--max-review-memory");
    assert_eq!(Connection::open(&server).post("/mutate", &review_of_size(1 << 20)).status, 200, "text is free");
}

#[test]
fn full_buffers_refuse_large_reviews_and_spare_small_ones() {
    let (server, _volume) = labeller(&["--max-body-bytes=1Mi", "--max-buffered-bytes=1Mi", "--read-timeout=60s"]);
    let body = review_of_size(1 << 20);
    let mut hog = Connection::open(&server);
    hog.announce("/mutate?timeout=30s", body.len()).write(&body[..100]);
    server.wait_for_metric(r#"limit_in_use{limit="buffered_bytes"}"#, body.len() as f64);
    Connection::open(&server).post("/mutate", &body).assert_refused(503, "--max-buffered-bytes");
    assert_eq!(labels(&server), json!({"seen": "yes"}));
    assert_eq!(hog.write(&body[100..]).response().status, 200);
    assert_eq!(Connection::open(&server).post("/mutate", &body).status, 200);
}

#[test]
fn slow_clients_are_dropped_at_every_step() {
    let (server, _volume) = labeller(&["--read-timeout=1s"]);
    let (no_handshake, no_probe) = (connect(server.port), connect(server.metrics_port));
    let (mut no_headers, mut no_body) = (Connection::open(&server), Connection::open(&server));
    no_headers.write(b"POST /mutate HTTP/1.1\r\n");
    no_body.announce("/mutate", 100).write(b"{").response().assert_refused(408, "--read-timeout");
    assert!(is_closed_by_server(no_handshake) && is_closed_by_server(no_probe));
    assert!(is_closed_by_server(no_headers) && is_closed_by_server(no_body));
}

#[test]
fn connections_are_limited_and_probes_are_not_among_them() {
    let (server, _volume) = labeller(&["--max-connections=2", "--read-timeout=600s"]);
    let held = [connect(server.port), connect(server.port)];
    assert_eq!(connect(server.port).read(&mut [0]).unwrap(), 0);
    assert_eq!(server.metric(r#"refused_connections_total{reason="limit"}"#), 1.0);
    drop(held);
    server.wait_for_metric(r#"limit_in_use{limit="connections"}"#, 0.0);
    assert_eq!(labels(&server), json!({"seen": "yes"}));
}

#[test]
fn a_review_stops_at_the_timeout_of_its_request() {
    let volume = Volume::of(&expensive_policies(100));
    let server = Serve::policies(volume.path()).arg("--max-expensive-reviews=1").start();
    let post = |path, body: &[u8]| Connection::open(&server).post(path, body);
    post("/validate?timeout=1s", &review_with_extra(&list_of_zeros(250))).assert_refused(504, "timeout");
    assert_eq!(
        post("/validate?timeout=30s", &review_of_size(100_000)).status,
        200,
        "its turn in the pool is free again"
    );
}

#[test]
fn expensive_reviews_stall_neither_probes_nor_authorization_nor_sizeable_reviews() {
    let slow: String = expensive_policies(300).iter().map(Policy::text).collect();
    let volume = Volume::new(&[("slow.yaml", &slow), ("access.yaml", RESTRICT)]);
    let server = Serve::policies(volume.path()).args(["--workers=1", "--max-expensive-reviews=1"]).start();
    let body = review_with_extra(&list_of_zeros(250));
    let _waiting = [(); 3].map(|()| {
        let mut connection = Connection::open(&server);
        connection.announce("/validate?timeout=30s", body.len()).write(&body);
        connection
    });
    server.wait_for_metric(r#"limit_in_use{limit="queued_reviews"}"#, 2.0);
    assert_eq!(server.client(None).post("/authorize", &access_review("dev")).success()["status"]["denied"], true);
    assert_eq!(labels(&server), json!(null));
    assert_eq!(Connection::open(&server).post("/mutate", &review_of_size(100_000)).status, 200);
    let mut in_many_groups = access_review("dev");
    in_many_groups["spec"]["groups"] = (0..10_000).map(|n| format!("group-{n}")).collect();
    assert_eq!(server.client(None).post("/authorize", &in_many_groups).success()["status"]["denied"], true);
    server.metrics().get("/readyz").success();
    assert_eq!(server.metric(r#"request_duration_seconds_count{route="validate"}"#), 0.0, "all three are still at it");
}

#[test]
fn an_access_review_is_held_to_the_limits_too() {
    let hungry = "valuesExpression: 'request.groups.map(a, request.groups.map(b, [a, b])[0][0])'";
    let volume = Volume::new(&[("access.yaml", &RESTRICT.replace("values: [a]", hungry))]);
    let server = Serve::policies(volume.path()).arg("--max-review-memory=256Ki").start();
    let mut review = access_review("dev");
    review["spec"]["groups"] = (0..150).map(|n| format!("group-{n}")).collect();
    let response = Connection::open(&server).post("/authorize", review.to_string().as_bytes());
    response.assert_refused(413, "--max-review-memory");
}

#[test]
fn an_error_quotes_only_the_beginning_of_a_large_value() {
    let removal = json!({"expression": "[JSONPatch{op: 'remove', path: '/data/' + object.data.text}]"});
    let volume = Volume::of(&[
        Policy::validating("look-up", "object.data[object.data.text] == ''"),
        Policy::labelling("remove", "1").with("mutations", json!([{"patchType": "JSONPatch", "jsonPatch": removal}])),
    ]);
    let server = Serve::policies(volume.path()).start();
    for route in ["/mutate", "/validate"] {
        let answer = Connection::open(&server).post(route, &review_of_size(1 << 20)).body;
        let message = answer["response"]["status"]["message"].as_str().unwrap();
        assert!(message.len() < 5000 && message.ends_with("xxx…"), "{message:.300}");
    }
}
