//! How soon each limit refuses, in a server that cannot have more than the chart's memory.

use std::time::{Duration, Instant};

use crate::control_plane::{Serve, Server, Volume, eventually};
use crate::reviews::{review_of_size, review_with_extra, small_review};
use crate::usage::cpu_time;
use crate::wire::{Connection, Response, connect, is_closed_by_server};
use crate::{chart, shapes};

const ROUNDS: usize = 5;
const CONNECTIONS: usize = 10;
/// How many reviews may wait for a turn.
const QUEUE: f64 = 256.0;

/// The cap counts address space, so the allocator must return what is freed, and not keep it mapped.
fn capped(policies: &Volume) -> Serve {
    chart::serve(policies).memory_cap(chart::memory_limit()).env("MIMALLOC_DISALLOW_ARENA_ALLOC", "1")
}

pub fn run() {
    let policies = shapes::policies();
    let mut server = capped(&policies).start();
    println!("| Request | Status | Time | Server's CPU time |\n|---|---|---|---|");
    let post = |route, body: &[u8]| Connection::open(&server).post(route, body);
    let (too_deep, tiny_values) = (review_with_extra(&"[".repeat(100_000)), shapes::tiny_values());
    time(&server, "A body that is too large", 413, "--max-body-bytes", || {
        Connection::open(&server).announce("/mutate", chart::body_bytes() + 1).response()
    });
    time(&server, "100,000 levels", 400, "512 levels", || post("/mutate", &too_deep));
    time(&server, "The largest body, of tiny values", 413, "--max-review-memory", || post("/mutate", &tiny_values));
    time(&server, "CEL that allocates", 413, "--max-review-memory", || post("/validate", &shapes::hungry()));
    time(&server, "CEL that loops, with timeout=1s", 504, "timeout", || post("/validate?timeout=1s", &shapes::slow()));
    time(&server, "A body that stalls, with timeout=1s", 408, "--read-timeout", || {
        Connection::open(&server).announce("/mutate?timeout=1s", 100).write(b"{").response()
    });
    full_buffers(&server);
    full_queue(&server);
    too_many_connections(&policies);
    assert_eq!(post("/mutate", small_review().to_string().as_bytes()).status, 200);
    server.process.assert_running();
}

/// Each time includes the connection's handshake, and the sending of the body.
fn time(server: &Server, name: &str, status: u16, cause: &str, request: impl Fn() -> Response) {
    let rounds = [(); ROUNDS].map(|()| measure(server, || request().assert_refused(status, cause)).0);
    report(name, &status.to_string(), rounds);
}

/// The time that passes, and the server's CPU time.
fn measure<T>(server: &Server, attempt: impl FnOnce() -> T) -> ([Duration; 2], T) {
    let (before, started) = (cpu_time(server), Instant::now());
    let result = attempt();
    ([started.elapsed(), cpu_time(server).saturating_sub(before)], result)
}

fn report(name: &str, outcome: &str, rounds: [[Duration; 2]; ROUNDS]) {
    let [time, cpu] = [0, 1].map(|column| {
        let mut times = rounds.map(|round| round[column]);
        times.sort();
        times[ROUNDS / 2]
    });
    println!("| {name} | {outcome} | {time:.1?} | {cpu:.1?} |");
}

/// Connections whose requests stay open until they are dropped.
fn hold(server: &Server, count: usize, route: &str, length: usize, sent: &[u8]) -> Vec<Connection> {
    let open = |_| {
        let mut connection = Connection::open(server);
        connection.announce(route, length).write(sent);
        connection
    };
    (0..count).map(open).collect()
}

fn full_buffers(server: &Server) {
    let _held = hold(server, chart::buffered_bytes() / chart::body_bytes(), "/mutate", chart::body_bytes(), b"{");
    server.wait_for_metric(r#"limit_in_use{limit="buffered_bytes"}"#, chart::buffered_bytes() as f64);
    let body = review_of_size(100_000);
    time(server, "Full buffers", 503, "--max-buffered-bytes", || Connection::open(server).post("/mutate", &body));
}

fn too_many_connections(policies: &Volume) {
    let server = capped(policies).arg(format!("--max-connections={CONNECTIONS}")).start();
    let _held = hold(&server, CONNECTIONS, "/mutate", 100, b"{");
    let rounds = [(); ROUNDS].map(|()| measure(&server, || assert!(is_closed_by_server(connect(server.port)))).0);
    report("One connection too many", "closed", rounds);
}

/// The queue moves, so it is topped up before each try, and a review that still finds a place does not count.
fn full_queue(server: &Server) {
    let (slow, mut held) = (shapes::slow(), Vec::new());
    let mut attempt = || {
        let room = QUEUE + 10.0 - server.metric(r#"limit_in_use{limit="queued_reviews"}"#);
        held.extend(hold(server, room as usize, "/validate?timeout=30s", slow.len(), &slow));
        let (times, response) = measure(server, || Connection::open(server).post("/validate?timeout=1s", &slow));
        response.body["message"].to_string().contains("--max-expensive-reviews").then_some(times).ok_or(response.body)
    };
    report("A full queue", "503", [(); ROUNDS].map(|()| eventually("the queue is full", &mut attempt)));
}
