//! `celadon apply` against `opa eval`, start-up included, and its memory on a long stream.

use std::process::{Command, Stdio};
use std::time::Instant;

use crate::control_plane::{celadon, program, run as output_of};
use crate::{best_of, load, workload};

const RUNS: u32 = 20;

fn apply(input: &std::path::Path) -> Command {
    let mut command = celadon();
    command.arg("apply").arg("-p").arg(workload::path("policies.yaml")).arg(input);
    command
}

fn apply_one() -> Command {
    apply(&workload::path("pod.json"))
}

fn opa_eval() -> Command {
    let mut command = program("opa");
    command
        .arg("eval")
        .arg("-d")
        .arg(workload::path("opa.rego"))
        .arg("-i")
        .arg(workload::path("review.json"))
        .arg("data.system.main");
    command
}

pub fn run() {
    assert!(output_of(&mut apply_one()).success().contains("mesh-proxy"));
    assert!(output_of(&mut opa_eval()).success().contains("JSONPatch"));
    let milliseconds = |command: &fn() -> Command| {
        let start = Instant::now();
        for _ in 0..RUNS {
            assert!(command().stdout(Stdio::null()).status().expect("starting a program").success());
        }
        (start.elapsed() / RUNS).as_secs_f64() * 1e3
    };
    let best = best_of(&[apply_one, opa_eval], milliseconds, |&time| time);
    println!("celadon apply: {:.1} ms; opa eval: {:.1} ms; ratio: {:.2}\n", best[0], best[1], best[0] / best[1]);

    println!("| Manifests in one file | Seconds | Peak memory, MiB |\n|--:|--:|--:|");
    let (folder, manifest) = (tempfile::tempdir().expect("creating a folder"), output_of(&mut apply_one()).success());
    for count in [1_000, 10_000] {
        let file = folder.path().join("pods.yaml");
        std::fs::write(&file, format!("---\n{manifest}").repeat(count)).expect("writing a scratch file");
        let (seconds, peak) = load::timed(&mut apply(&file));
        println!("| {count} | {seconds:.2} | {peak:.0} |");
    }
}
