//! Server CPU for one access review among 1,000 policies, against a constant answer from the same server.

use serde_json::Value;

use crate::control_plane::Serve;
use crate::load::Load;
use crate::teams::{policy, review};
use crate::{best_of, workload};

pub fn run() {
    let folder = tempfile::tempdir().expect("creating a folder");
    let policies: Vec<_> = (0..1000).map(policy).collect();
    let server = Serve::policies(workload::save(folder.path(), "policies.json", &policies)).start();
    let contenders = [
        ("Constant answer (an unknown route)", "/unknown", review("team-500", "team-500"), None),
        ("Allow, logged", "/authorize", review("team-500", "team-500"), Some((true, false))),
        ("Deny, logged", "/authorize", review("team-501", "other"), Some((false, true))),
        ("No opinion", "/authorize", review("others", "other"), Some((false, false))),
    ];
    let measure = |(_, route, review, decision): &(&str, &str, Value, Option<(bool, bool)>)| {
        if let Some(decision) = decision {
            let status = &server.client(None).post(route, review).success()["status"];
            assert_eq!((status["allowed"] == true, status["denied"] == true), *decision, "{status}");
        }
        let body = workload::save(folder.path(), "review.json", std::slice::from_ref(review));
        let status = if decision.is_some() { 200 } else { 404 };
        Load { url: server.url(route), body: &body, connections: 4, token: None, status }.measure(server.process.id())
    };
    let best = best_of(&contenders, measure, |figures| figures.cpu_us);
    println!("| Answer | CPU per review, µs | Times the constant answer |\n|---|--:|--:|");
    for ((name, ..), figures) in contenders.iter().zip(&best) {
        println!("| {name} | {:.1} | {:.2} |", figures.cpu_us, figures.cpu_us / best[0].cpu_us);
    }
}
