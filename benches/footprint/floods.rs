//! The server's peak memory under a flood of each worst shape, and how ordinary requests fare meanwhile.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use crate::chart;
use crate::control_plane::{Client, Server};
use crate::reviews::{access_review, in_namespace, small_review};
use crate::shapes::{self, Shape};
use crate::usage::peak_bytes;
use crate::wire::{Connection, post_over_http2};

const CLIENTS: usize = 16;
const STREAMS: usize = 2;
const TURNS: usize = 3;
/// With the flood's own, nearly all that the server allows.
const STALLED_CONNECTIONS: usize = 900;

pub fn run() {
    let (policies, shapes) = (shapes::policies(), shapes::all());
    // On a busy machine the clients are slow, and must not be dropped for that.
    let start = || chart::serve(&policies).arg("--read-timeout=10m").start();
    println!("| Flood | Answers by status | Peak memory | Ordinary requests: median, slowest |\n|---|---|---|---|");
    let alone = |shape: &Shape| flood(shape.name, &start(), std::slice::from_ref(shape));
    let highest = shapes.iter().map(alone).max().unwrap();
    let server = start();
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
        let turns = shapes.iter().cycle().skip(number).take(if shapes.len() > 1 { 2 * TURNS } else { TURNS });
        let post = |Shape { route, body, .. }: &Shape| {
            // One namespace gets only a share of the limits. Its name is as long as the one that it replaces.
            let body = in_namespace(body, &format!("flood{number:02}"));
            match number % 4 {
                0 => post_over_http2(server, route, vec![body; STREAMS]).into_iter().map(|it| it.0).collect(),
                _ => vec![Connection::open(server).post(route, &body).status],
            }
        };
        turns.flat_map(post).collect::<Vec<_>>()
    };
    let ordinary = Ordinary::connect(server);
    let mut statuses = BTreeMap::<u16, usize>::new();
    let times = std::thread::scope(|scope| {
        let clients: Vec<_> = (0..CLIENTS).map(|number| scope.spawn(move || client(number))).collect();
        let times = ordinary.times(|| clients.iter().any(|client| !client.is_finished()));
        for status in clients.into_iter().flat_map(|client| client.join().unwrap()) {
            *statuses.entry(status).or_default() += 1;
        }
        times
    });
    let (peak, median, slowest) = (peak_bytes(server), times[times.len() / 2], times[times.len() - 1]);
    println!("| {name} | {statuses:?} | {} MiB | {median:.1?}, {slowest:.0?} |", peak >> 20);
    peak
}

/// Small admission reviews, access reviews and probes, on open connections. All of them must succeed.
struct Ordinary {
    webhooks: Client,
    probes: Client,
}

impl Ordinary {
    const KINDS: usize = 3;

    fn connect(server: &Server) -> Self {
        let ordinary = Self { webhooks: server.client(None), probes: server.metrics() };
        (0..Self::KINDS).for_each(|turn| ordinary.send(turn));
        ordinary
    }

    fn send(&self, turn: usize) {
        let reply = match turn % Self::KINDS {
            0 => self.webhooks.post("/mutate", &small_review()),
            1 => self.webhooks.post("/authorize", &access_review("someone")),
            _ => self.probes.get("/livez"),
        };
        reply.success();
    }

    /// In ascending order.
    fn times(&self, is_flooded: impl Fn() -> bool) -> Vec<Duration> {
        let time = |turn| {
            std::thread::sleep(Duration::from_millis(10));
            let started = Instant::now();
            self.send(turn);
            started.elapsed()
        };
        let mut times: Vec<_> = (0..).take_while(|_| is_flooded()).map(time).collect();
        times.sort();
        times
    }
}
