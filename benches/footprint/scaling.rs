//! What a review costs as the object, its lists and the policy set grow tenfold, twice.

use std::time::Duration;

use serde_json::Value;

use crate::control_plane::{Serve, Volume, workload, workload_json};
use crate::usage::cpu_time;
use crate::wire::Connection;

const ROUNDS: usize = 15;
/// At the usual size. Larger ones go in smaller batches, so that the answers fit in the socket's buffers.
const BATCH: usize = 100;
/// Ten times, and room for noise.
const MOST_GROWTH: u32 = 15;

pub fn run() {
    let (policies, review) = (std::fs::read_to_string(workload("policies.yaml")).unwrap(), grown_review(1, 1));
    let renamed = |copy| {
        policies
            .replace("\n  name: ", &format!("\n  name: copy{copy}-"))
            .replace("policyName: ", &format!("policyName: copy{copy}-"))
    };
    let dimensions: [(&str, &dyn Fn(usize) -> Duration); 3] = [
        ("Object size", &|times| cost(&policies, &grown_review(times, 1), times)),
        ("Containers", &|times| cost(&policies, &grown_review(1, times), times)),
        ("Matching policies", &|times| cost(&(0..times).map(renamed).collect::<String>(), &review, times)),
    ];
    println!("| Grown | 1× | 10× | 100× |\n|---|---|---|---|");
    let rows = dimensions.map(|(name, cost)| {
        let costs = [1, 10, 100].map(cost);
        println!("| {name} | {:.1?} | {:.1?} | {:.1?} |", costs[0], costs[1], costs[2]);
        costs
    });
    assert!(rows.iter().all(|[usual, tenfold, _]| *tenfold < *usual * MOST_GROWTH));
}

/// The server's CPU time for one review, in the median round. Each round is sent in one piece: waking up for each
/// review would add a fixed cost, which flatters the ratios.
fn cost(policies: &str, review: &Value, times: usize) -> Duration {
    let volume = Volume::new(&[("policies.yaml", policies)]);
    let (server, body, count) = (Serve::policies(volume.path()).start(), review.to_string(), BATCH / times);
    let batch =
        format!("POST /mutate HTTP/1.1\r\nHost: a\r\nContent-Length: {}\r\n\r\n{body}", body.len()).repeat(count);
    let mut connection = Connection::open(&server);
    let mut rounds = [(); ROUNDS].map(|()| {
        let before = cpu_time(&server);
        connection.write(batch.as_bytes());
        for _ in 0..count {
            let answer = connection.response().body;
            assert_eq!(answer["response"]["patchType"], "JSONPatch", "{answer}");
        }
        cpu_time(&server).saturating_sub(before) / count as u32
    });
    rounds.sort();
    rounds[ROUNDS / 2]
}

/// The workload's review, at `size` times its length by added annotations, and with its containers repeated.
fn grown_review(size: usize, containers: usize) -> Value {
    let mut review = workload_json("review.json");
    let pod = &mut review["request"]["object"];
    let originals = pod["spec"]["containers"].as_array().unwrap().clone();
    for (round, mut container) in (1..containers).flat_map(|round| originals.iter().map(move |it| (round, it.clone())))
    {
        container["name"] = format!("{}-{round}", container["name"].as_str().unwrap()).into();
        pod["spec"]["containers"].as_array_mut().unwrap().push(container);
    }
    for key in 0..(size - 1) * 120 {
        pod["metadata"]["annotations"][format!("example.com/note-{key:05}")] =
            "a value of about the usual length".into();
    }
    review
}
