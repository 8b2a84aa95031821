//! Each stage of a review, without the network: `cargo bench --features unstable --bench stages`.

use std::error::Error;

use celadon::unstable::stages;
use criterion::Criterion;

#[path = "compare/teams.rs"]
mod teams;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> Result<(), Box<dyn Error>> {
    let mut criterion = Criterion::default().configure_from_args();
    let mut measure = |name: &str, run: &mut dyn FnMut()| {
        criterion.bench_function(name, |bencher| bencher.iter(&mut *run));
    };
    stages::admission(include_str!("workload/policies.yaml"), include_bytes!("workload/review.json"), &mut measure)?;
    let policies: String = (0..1000).map(|number| format!("{}\n", teams::policy(number))).collect();
    stages::authorization(&policies, teams::review("team-500", "team-500").to_string().as_bytes(), &mut measure)?;
    criterion.final_summary();
    Ok(())
}
