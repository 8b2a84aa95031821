//! celadon beside OPA and beside the API server's own evaluation, in one run. `scripts/compare` runs it.
//!
//! Nothing is timed until its answer has been checked. Identical runs differ widely on a busy machine, so
//! the contenders take turns and each keeps its best round. Arguments choose sections by name.
#![expect(clippy::expect_used, reason = "a benchmark fails by panicking")]

#[path = "../../tests/control_plane/mod.rs"]
mod control_plane;

mod audit;
mod authorize;
mod chart;
mod check;
mod end_to_end;
mod load;
mod mutate;
mod offline;
mod teams;
mod workload;

const ROUNDS: usize = 5;

fn main() {
    let sections: [(&str, fn()); 6] = [
        ("mutate", mutate::run),
        ("authorize", authorize::run),
        ("end-to-end", end_to_end::run),
        ("offline", offline::run),
        ("check", check::run),
        ("audit", audit::run),
    ];
    let chosen: Vec<_> = std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    for (name, run) in sections.into_iter().filter(|(name, _)| chosen.is_empty() || chosen.iter().any(|it| it == name))
    {
        println!("\n## {name}\n");
        run();
    }
}

/// Each contender's best figures over the rounds, by `cost`.
fn best_of<C, F>(contenders: &[C], measure: impl Fn(&C) -> F, cost: impl Fn(&F) -> f64) -> Vec<F> {
    let mut best: Vec<_> = contenders.iter().map(&measure).collect();
    for _ in 1..ROUNDS {
        for (contender, best) in contenders.iter().zip(&mut best) {
            let figures = measure(contender);
            if cost(&figures) < cost(best) {
                *best = figures;
            }
        }
    }
    best
}
