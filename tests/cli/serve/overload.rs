//! No stalled reader, idle client, tenant or policy can take the server from the others.

use std::fs::File;
use std::io::{Read, Write};
use std::process::Command;

use serde_json::json;

use super::reviews::{copying_policies, in_namespace, noisy_bits, review_with_data};
use super::wire::{Connection, connect};
use super::{RESTRICT, access_review, expensive_policies, labeller, list_of_zeros, review_of_size, review_with_extra};
use crate::control_plane::{Policy, Serve, Volume, eventually, run};

#[test]
fn a_log_that_nobody_reads_loses_lines_and_holds_up_nothing() {
    let (volume, folder) = (Volume::new(&[("access.yaml", RESTRICT)]), tempfile::tempdir().unwrap());
    let pipe = folder.path().join("log");
    run(Command::new("mkfifo").arg(&pipe)).success();
    let _unread = File::options().read(true).write(true).open(&pipe).unwrap();
    let mut server = Serve::policies(volume.path()).output_to(&pipe).start();
    let (mut connection, review) = (Connection::open(&server), access_review("dev").to_string());
    for _ in 0..3000 {
        assert_eq!(connection.post("/authorize", review.as_bytes()).body["status"]["denied"], true);
    }
    assert!(server.metric("log_lines_dropped_total") > 0.0);
    drop(connection);
    server.process.terminate();
    assert!(server.process.wait().success());
}

#[test]
fn idle_clients_make_way_for_a_probe() {
    let (server, _volume) = labeller(&[]);
    let probe = |_| {
        let (mut socket, mut answer) = (connect(server.metrics_port), [0; 12]);
        socket
            .write_all(b"GET /livez HTTP/1.1\r\nHost: a\r\n\r\n")
            .and_then(|()| socket.read_exact(&mut answer))
            .unwrap();
        assert_eq!(&answer, b"HTTP/1.1 200");
        socket
    };
    let _idle: Vec<_> = (0..300).map(probe).collect();
    assert!(server.metric(r#"refused_connections_total{reason="idle"}"#) >= 44.0);
}

#[test]
fn all_mutations_together_may_add_16_mebibytes_as_written() {
    for (policies, copies, text) in [(2, 10, "x".repeat(1_000_000)), (1, 13, "\u{1}".repeat(230_000))] {
        let volume = Volume::of(&copying_policies(policies, copies));
        let server = Serve::policies(volume.path()).start();
        let answer = Connection::open(&server).post("/mutate?timeout=30s", &review_with_data(json!({"source": text})));
        let message = answer.body["response"]["status"]["message"].as_str().unwrap_or_default();
        assert!(message.ends_with("the mutations add more than 16 MiB to the object"), "{message}");
    }
}

#[test]
fn a_patch_that_repeats_a_long_path_is_bounded_too() {
    let shift = "[JSONPatch{op: 'move', from: '/extra/0', path: '/extra/1'}]";
    let mutations = json!([{"patchType": "JSONPatch", "jsonPatch": {"expression": shift}}]);
    let volume =
        Volume::of(&[Policy::labelling("swap", "1").on("example.com", "v1", "widgets").with("mutations", mutations)]);
    let server = Serve::policies(volume.path()).arg("--max-review-memory=4Mi").start();
    let item = |value| json!({"k".repeat(10_000): vec![value; 1000]});
    let review = String::from_utf8(review_with_extra(&json!([item(0), item(1)]).to_string())).unwrap();
    let review = review.replace(r#""group":"""#, r#""group":"example.com""#).replace("configmaps", "widgets");
    Connection::open(&server).post("/mutate?timeout=30s", review.as_bytes()).assert_refused(413, "--max-review-memory");
}

#[test]
fn a_regular_expression_stops_at_the_deadline() {
    let volume = Volume::of(&[Policy::validating("bits", "!object.data.bits.matches('1[01]{999}a')")]);
    let server = Serve::policies(volume.path()).arg("--max-expensive-reviews=1").start();
    let post = |path, bits: String| Connection::open(&server).post(path, &review_with_data(json!({"bits": bits})));
    post("/validate?timeout=1s", noisy_bits(1_000_000)).assert_refused(504, "timeout");
    let answer = post("/validate?timeout=8s", "0".repeat(100_000) + &"1".repeat(1000) + "a");
    assert_eq!(answer.body["response"]["allowed"], false, "the pools are free again: {}", answer.body);
}

#[test]
fn one_namespace_s_flood_leaves_room_for_another() {
    let volume = Volume::of(&expensive_policies(100));
    for (buffers, padding, reason) in [("96Mi", 0, "queue_full"), ("8Mi", 100_000, "buffers_full")] {
        let limits = ["--max-body-bytes=1Mi".to_owned(), format!("--max-buffered-bytes={buffers}")];
        let server = Serve::policies(volume.path()).args(limits).start();
        let mut slow = in_namespace(&review_with_extra(&list_of_zeros(250)), "hog");
        slow.resize(slow.len() + padding, b' ');
        let send = |_| {
            let mut connection = Connection::open(&server);
            connection.announce("/validate?timeout=30s", slow.len()).write(&slow);
            connection
        };
        let _flood: Vec<_> = (0..330).map(send).collect();
        let refusals = format!(r#"request_errors_total{{reason="{reason}",route="validate"}}"#);
        eventually("the flood is refused", || (server.metric(&refusals) > 0.0).then_some(()).ok_or(reason));
        for _ in 0..3 {
            assert_eq!(Connection::open(&server).post("/validate", &review_of_size(100_000)).status, 200);
        }
    }
}
