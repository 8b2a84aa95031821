//! The server's peak memory when small reviews make large patches, and its time when a pattern is slow.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use serde_json::json;

use crate::chart;
use crate::control_plane::{Policy, Volume};
use crate::reviews::{copying_policies, in_namespace, noisy_bits, review_with_data};
use crate::usage::{cpu_time, peak_bytes};
use crate::wire::Connection;

const CLIENTS: usize = 8;
const TURNS: usize = 3;
const MOST_BYTES: usize = 350 << 20;

pub fn run() {
    println!("| Policies | Answers | Peak memory |\n|---|---|---|");
    let shapes = [
        ("Twenty that each copy 1 MB 15 times", 20, 15, "x".repeat(1_000_000)),
        ("One that copies 230,000 control characters 70 times", 1, 70, "\u{1}".repeat(230_000)),
        ("One that copies 10,000 control characters 270 times", 1, 270, "\u{1}".repeat(10_000)),
    ];
    let peaks = shapes.map(|(name, policies, copies, text)| {
        let copying = copying_policies(policies, copies).into_iter();
        // Those that fit are then written out, which takes more than a denial does.
        let volume = Volume::of(&copying.map(|it| it.with("failurePolicy", json!("Ignore"))).collect::<Vec<_>>());
        let (server, review) = (chart::serve(&volume).start(), review_with_data(json!({"source": text})));
        let mut answers = BTreeMap::<_, usize>::new();
        std::thread::scope(|scope| {
            let (server, review) = (&server, &review);
            let client = move |number| {
                let review = in_namespace(review, &format!("tenant-{number}"));
                [(); TURNS].map(|()| Connection::open(server).post("/mutate?timeout=30s", &review).status)
            };
            let clients: Vec<_> = (0..CLIENTS).map(|number| scope.spawn(move || client(number))).collect();
            clients
                .into_iter()
                .flat_map(|it| it.join().unwrap())
                .for_each(|status| *answers.entry(status).or_default() += 1);
        });
        println!("| {name} | {answers:?} | {} MiB |", peak_bytes(&server) >> 20);
        peak_bytes(&server)
    });
    assert!(peaks.iter().all(|peak| *peak < MOST_BYTES));
    slow_pattern();
}

fn slow_pattern() {
    let volume = Volume::of(&[Policy::validating("bits", "!object.data.bits.matches('1[01]{999}a')")]);
    let (server, review) = (chart::serve(&volume).start(), review_with_data(json!({"bits": noisy_bits(1_000_000)})));
    let (before, started) = (cpu_time(&server), Instant::now());
    Connection::open(&server).post("/validate?timeout=1s", &review).assert_refused(504, "timeout");
    let time = started.elapsed();
    // A search that was not stopped would go on through this.
    std::thread::sleep(Duration::from_secs(3));
    let cpu = cpu_time(&server).saturating_sub(before);
    println!("\n`matches('1[01]{{999}}a')` on 1 MB with timeout=1s: 504 after {time:.0?}, and {cpu:.0?} of CPU in all");
    assert!(cpu < Duration::from_millis(1200));
}
