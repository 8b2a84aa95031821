//! What happens after SIGTERM.

use super::wire::{Connection, is_closed_by_server};
use super::{labeller, small_review};
use crate::control_plane::eventually;

#[test]
fn a_request_under_way_is_answered_before_the_exit() {
    let (mut server, _volume) = labeller(&["--read-timeout=60s"]);
    let (body, mut busy, mut idle) = (small_review().to_string(), Connection::open(&server), Connection::open(&server));
    assert_eq!(idle.post("/mutate", body.as_bytes()).status, 200);
    busy.announce("/mutate?timeout=30s", body.len()).write(b"{");
    server.wait_for_metric(r#"limit_in_use{limit="buffered_bytes"}"#, body.len() as f64);
    server.process.terminate();
    assert!(is_closed_by_server(idle));
    assert_eq!(busy.write(&body.as_bytes()[1..]).response().body["response"]["allowed"], true);
    assert_eq!(server.process.wait().code(), Some(0));
}

#[test]
fn during_the_delay_it_is_unready_but_serves_and_sends_clients_away() {
    let (mut server, _volume) = labeller(&["--shutdown-delay=1h"]);
    server.process.terminate();
    eventually("it is unready", || server.metrics().probe("/readyz").err().ok_or("still ready"));
    server.metrics().get("/livez").success();
    let response = Connection::open(&server).post("/mutate", small_review().to_string().as_bytes());
    assert!(response.status == 200 && response.head.contains("connection: close"), "{}", response.head);
    server.process.terminate();
    assert_eq!(server.process.wait().code(), Some(0), "a second signal ends the wait");
}
