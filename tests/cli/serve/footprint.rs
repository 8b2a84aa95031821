//! The figures in docs/operations.md. They need Linux and a release build:
//!
//! `cargo test --release --test cli footprint -- --ignored --nocapture --test-threads 1`

use std::collections::BTreeMap;
use std::process::Command;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::wire::Connection;
use super::{RESTRICT, access_review, list_of_zeros, review_of_size, review_with_extra};
use crate::control_plane::{
    Policy, Serve, Server, Volume, config_map, config_map_review, run, workload, workload_json,
};

const LARGEST: usize = 32 << 20;
const CLIENTS: usize = 24;
const FLOOD: Duration = Duration::from_secs(4);

/// A number in the chart's values, which follows `key` and ends in `Mi`.
fn chart_mebibytes(key: &str) -> usize {
    let (_, rest) = include_str!("../../../deploy/chart/values.yaml").split_once(key).unwrap();
    rest.split_once("Mi").unwrap().0.parse().unwrap()
}

/// A server with the chart's limits, which cannot have more than the chart's memory.
fn capped_server(volume: &Volume) -> Server {
    let flags = [
        ("max-body-bytes", "maxBodyBytes"),
        ("max-buffered-bytes", "maxBufferedBytes"),
        ("max-review-memory", "maxReviewMemory"),
    ];
    let flags = flags.map(|(flag, key)| format!("--{flag}={}Mi", chart_mebibytes(&format!("{key}: "))));
    // Or else the allocator would map a gigabyte before the cap is set, and never ask for more.
    let server =
        Serve::policies(volume.path()).args(flags).arg("--workers=4").env("MIMALLOC_ARENA_RESERVE", "32MiB").start();
    let cap = format!("--data={}", chart_mebibytes("limits: {memory: ") << 20);
    run(Command::new("prlimit").args([format!("--pid={}", server.process.id()), cap])).success();
    server
}

fn peak_mebibytes(server: &Server) -> usize {
    let status = std::fs::read_to_string(format!("/proc/{}/status", server.process.id())).unwrap();
    status.split_once("VmHWM:").unwrap().1.split_whitespace().next().unwrap().parse::<usize>().unwrap() >> 10
}

fn cpu_time(server: &Server) -> Duration {
    let threads = std::fs::read_dir(format!("/proc/{}/task", server.process.id())).unwrap();
    let statistics = threads.filter_map(|thread| std::fs::read_to_string(thread.ok()?.path().join("schedstat")).ok());
    Duration::from_nanos(statistics.map(|line| line.split(' ').next().unwrap().parse::<u64>().unwrap()).sum())
}

fn hostile_volume() -> Volume {
    let hungry =
        "object.?extra.orValue([]).size() != 1000 || object.extra.map(a, object.extra + object.extra).size() > 0";
    let hungry =
        Policy::validating("hungry", "true").with("validations", vec![json!({"expression": hungry}); 9].into());
    let copy = Policy::applying("copy", "Object{data: {'copy': object.?data.?copied.orValue('')}}");
    let text: String = [hungry, copy].iter().map(Policy::text).collect();
    Volume::new(&[("admission.yaml", &text), ("access.yaml", RESTRICT)])
}

/// Each review is as bad as its kind can be within the limits, or just beyond them.
fn hostile_reviews() -> Vec<(&'static str, &'static str, Vec<u8>)> {
    let most_nodes = (chart_mebibytes("maxReviewMemory: ") << 20) / 96 - 1000;
    let padded = |extra: String| {
        let padding = "x".repeat(LARGEST - extra.len() - 1000);
        review_with_extra(&format!(r#"{{"a":{extra},"b":"{padding}"}}"#))
    };
    let keys: Vec<_> = (0..most_nodes / 2).map(|key| format!(r#""{}":0"#, key * 7919 % 1_000_003)).collect();
    let copied = config_map_review(&config_map("default", "big", json!({"copied": "x".repeat(LARGEST - 1000)})));
    vec![
        ("32 MiB, one string", "/mutate", review_of_size(LARGEST)),
        (
            "32 MiB, one string of escapes",
            "/mutate",
            review_with_extra(&format!(r#""{}""#, r"xxxxxx\n".repeat(LARGEST / 8 - 200))),
        ),
        ("32 MiB, copied into the patch", "/mutate", copied.to_string().into_bytes()),
        ("32 MiB of zeros", "/mutate", review_with_extra(&list_of_zeros(LARGEST / 2 - 1000))),
        ("32 MiB with the most zeros allowed", "/mutate", padded(list_of_zeros(most_nodes))),
        ("32 MiB with the most keys allowed", "/mutate", padded(format!("{{{}}}", keys.join(",")))),
        ("2 KB that a policy expands", "/validate", review_with_extra(&list_of_zeros(1000))),
        ("33 MiB", "/mutate", review_of_size(LARGEST + (1 << 20))),
    ]
}

#[test]
#[ignore = "measures a release build"]
fn the_chart_s_memory_limit_holds_against_floods() {
    let volume = hostile_volume();
    for (name, route, body) in hostile_reviews() {
        let mut server = capped_server(&volume);
        let (mut alone, started) = (Connection::open(&server), Instant::now());
        let (status, alone) = (alone.post(route, &body).status, started.elapsed());
        let is_flooding = || started.elapsed() < FLOOD;
        let (statuses, slowest_authorization) = std::thread::scope(|scope| {
            let flood = || {
                let posts =
                    std::iter::from_fn(|| is_flooding().then(|| Connection::open(&server).post(route, &body).status));
                posts.collect::<Vec<_>>()
            };
            let clients = [(); CLIENTS].map(|()| scope.spawn(flood));
            let (client, mut slowest) = (server.client(None), Duration::ZERO);
            while is_flooding() {
                let asked = Instant::now();
                client.post("/authorize", &access_review("someone")).success();
                slowest = slowest.max(asked.elapsed());
                std::thread::sleep(Duration::from_millis(20));
            }
            let mut statuses = BTreeMap::<u16, usize>::new();
            clients
                .into_iter()
                .flat_map(|client| client.join().unwrap())
                .for_each(|it| *statuses.entry(it).or_default() += 1);
            (statuses, slowest)
        });
        server.process.assert_running();
        let peak = peak_mebibytes(&server);
        println!(
            "{name}: alone {status} in {alone:.0?}; flood {statuses:?}, peak {peak} MiB, slowest /authorize {slowest_authorization:.0?}"
        );
        assert!(peak < chart_mebibytes("limits: {memory: "));
    }
}

/// The server's CPU time for one review, at its best over several rounds.
fn cost(policies: &str, review: &Value) -> Duration {
    let volume = Volume::new(&[("policies.yaml", policies)]);
    let (server, body) = (Serve::policies(volume.path()).start(), review.to_string());
    let mut connection = Connection::open(&server);
    let round = |_| {
        let before = cpu_time(&server);
        for _ in 0..100 {
            assert_eq!(connection.post("/mutate", body.as_bytes()).body["response"]["patchType"], "JSONPatch");
        }
        (cpu_time(&server) - before) / 100
    };
    (0..7).map(round).min().unwrap()
}

/// The workload's review, with `times` as many annotations and containers as asked.
fn grown_review(annotations: usize, containers: usize) -> Value {
    let mut review = workload_json("review.json");
    let pod = &mut review["request"]["object"];
    let originals = pod["spec"]["containers"].as_array().unwrap().clone();
    for (round, mut container) in (1..containers).flat_map(|round| originals.iter().map(move |it| (round, it.clone())))
    {
        container["name"] = format!("{}-{round}", container["name"].as_str().unwrap()).into();
        pod["spec"]["containers"].as_array_mut().unwrap().push(container);
    }
    for key in 0..(annotations - 1) * 120 {
        pod["metadata"]["annotations"][format!("example.com/note-{key:05}")] =
            "a value of about the usual length".into();
    }
    review
}

#[test]
#[ignore = "measures a release build"]
fn ten_times_the_input_costs_at_most_about_ten_times_as_much() {
    let policies = std::fs::read_to_string(workload("policies.yaml")).unwrap();
    let renamed = |round| {
        policies
            .replace("\n  name: ", &format!("\n  name: r{round}-"))
            .replace("policyName: ", &format!("policyName: r{round}-"))
    };
    let measure = |what, times| match what {
        "object size" => cost(&policies, &grown_review(times, 1)),
        "list length" => cost(&policies, &grown_review(1, times)),
        _ => cost(&(0..times).map(renamed).collect::<String>(), &grown_review(1, 1)),
    };
    for what in ["object size", "list length", "matching policies"] {
        let costs = [1, 10, 100].map(|times| measure(what, times));
        println!("{what} times 1, 10 and 100: {costs:.1?}");
        assert!(costs.windows(2).all(|pair| pair[1] < pair[0] * 15), "{what}");
    }
}
