//! The figures in docs/footprint.md: what the server takes when it is pushed to its limits.
//!
//! It needs Linux, `prlimit` and `KUBEBUILDER_ASSETS`, and fails if a bound does not hold. Arguments choose sections by name.
#![cfg(test)]

#[path = "../../tests/control_plane/mod.rs"]
mod control_plane;
#[path = "../../tests/cli/serve/reviews.rs"]
mod reviews;
#[expect(dead_code, reason = "the tests use the rest")]
#[path = "../../tests/cli/serve/wire.rs"]
mod wire;

mod chart;
mod floods;
mod mutations;
mod params;
mod refusals;
mod scaling;
mod shapes;
mod usage;

fn main() {
    let sections: [(&str, fn()); 5] = [
        ("refusals", refusals::run),
        ("floods", floods::run),
        ("mutations", mutations::run),
        ("params", params::run),
        ("scaling", scaling::run),
    ];
    let chosen: Vec<_> = std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    for (name, run) in sections.into_iter().filter(|(name, _)| chosen.is_empty() || chosen.iter().any(|it| it == name))
    {
        println!("\n## {name}\n");
        run();
    }
}
