//! The server's peak memory under a flood of each worst shape, and how ordinary requests fare meanwhile.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use crate::chart;
use crate::control_plane::Server;
use crate::reviews::{access_review, small_review};
use crate::shapes::{self, Shape};
use crate::usage::peak_bytes;
use crate::wire::{Connection, post_over_http2};

const CLIENTS: usize = 24;
const STREAMS: usize = 2;
const TURNS: usize = 4;
/// With the flood's own, nearly all that the server allows.
const STALLED_CONNECTIONS: usize = 900;

pub fn run() {
    let (policies, shapes) = (shapes::policies(), shapes::all());
    println!("| Flood | Answers by status | Peak memory | Ordinary requests: median, slowest |\n|---|---|---|---|");
    let alone = |shape: &Shape| flood(shape.name, &chart::serve(&policies).start(), std::slice::from_ref(shape));
    let highest = shapes.iter().map(alone).max().unwrap();
    let server = chart::serve(&policies).arg("--read-timeout=10m").start();
    let stall = |_| {
        let mut connection = Connection::open(&server);
        connection.write(format!("POST /mutate HTTP/1.1\r\nPadding: {}", "x".repeat(60_000)).as_bytes());
        connection
    };
    let _stalled: Vec<_> = (0..STALLED_CONNECTIONS).map(stall).collect();
    let together = flood("All at once, beside 900 stalled connections", &server, &shapes);
    assert!(highest.max(together) < chart::memory_limit());
}

/// Gives the server's peak memory.
fn flood(name: &str, server: &Server, shapes: &[Shape]) -> usize {
    let client = |number: usize| {
        let turns = shapes.iter().cycle().skip(number).take(TURNS.max(shapes.len()));
        let post = |Shape { route, body, .. }: &Shape| match number % 4 {
            0 => post_over_http2(server, route, vec![body.clone(); STREAMS]).into_iter().map(|it| it.0).collect(),
            _ => vec![Connection::open(server).post(route, body).status],
        };
        turns.flat_map(post).collect::<Vec<_>>()
    };
    let mut statuses = BTreeMap::<u16, usize>::new();
    let times = std::thread::scope(|scope| {
        let clients: Vec<_> = (0..CLIENTS).map(|number| scope.spawn(move || client(number))).collect();
        let times = ordinary_requests(server, || clients.iter().any(|client| !client.is_finished()));
        for status in clients.into_iter().flat_map(|client| client.join().unwrap()) {
            *statuses.entry(status).or_default() += 1;
        }
        times
    });
    let (peak, median, slowest) = (peak_bytes(server), times[times.len() / 2], times[times.len() - 1]);
    println!("| {name} | {statuses:?} | {} MiB | {median:.1?}, {slowest:.0?} |", peak >> 20);
    peak
}

/// The sorted times of small admission reviews, access reviews and probes, all of which must succeed.
fn ordinary_requests(server: &Server, is_flooded: impl Fn() -> bool) -> Vec<Duration> {
    let (webhooks, probes, mut times) = (server.client(None), server.metrics(), Vec::new());
    let requests: [&dyn Fn() -> _; 3] = [
        &|| webhooks.post("/mutate", &small_review()),
        &|| webhooks.post("/authorize", &access_review("someone")),
        &|| probes.get("/livez"),
    ];
    for request in requests.iter().cycle().take_while(|_| is_flooded()) {
        let started = Instant::now();
        request().success();
        times.push(started.elapsed());
        std::thread::sleep(Duration::from_millis(10));
    }
    times.sort();
    times
}
