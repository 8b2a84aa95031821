//! Whatever valid Pod they are given, the library's mutations must leave a valid one.

use std::path::Path;

use fastrand::Rng;
use serde_json::{Value, json};

use super::super::objects::Generator;
use super::super::universe::Universe;
use super::super::{release, setting};
use super::breaking::Breaker;
use super::seeds;
use crate::answers::Answer;
use crate::control_plane::{celadon, run_with_input};

#[test]
#[ignore = "needs KUBEBUILDER_ASSETS"]
fn the_library_leaves_valid_pods_valid() {
    let (seed, cases) = (setting("DIFFERENTIAL_SEED", 1), setting("DIFFERENTIAL_CASES", 400));
    let cluster = release::control_plane().start();
    let admin = cluster.admin();
    // These labels turn on the policies that a namespace or a Pod has to ask for.
    let labels = json!({"team": "a", "capacity.example.com/spot": "allowed"});
    let namespace = json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "shop", "labels": labels}});
    let asking =
        json!({"namespace": "shop", "labels": {"app.kubernetes.io/name": "web", "sidecar.example.com/inject": "true"}});
    seeds("cluster.yaml").iter().chain([&namespace]).for_each(|resource| drop(admin.create(resource).success()));
    let mut seeds = ["pods.yaml", "gated.yaml"].map(seeds).concat();
    seeds.retain(|seed| seed["kind"] == "Pod");
    seeds.iter_mut().for_each(|pod| json_patch::merge(&mut pod["metadata"], &asking));

    let (universe, mut random) = (Universe::discover(&admin, Vec::new()), Rng::with_seed(seed as u64));
    let mut breaker = Breaker::new(Generator { universe: &universe, random: &mut random, is_custom: false }, &seeds);
    let variants = seeds.iter().cycle().take(cases).map(|pod| breaker.variant(pod));
    let pods: Vec<_> =
        seeds.iter().cloned().chain(variants).filter(|it| Answer::online(&admin, it, false).accepted).collect();
    assert!(4 * pods.len() > cases, "too few of the Pods are valid");

    let settings = cluster.folder().join("namespace.json");
    std::fs::write(&settings, namespace.to_string()).unwrap();
    let mut apply = celadon();
    apply.args(["apply", "-", "--output=json", "--validate=ignore", "-p"]).arg(settings);
    // As the webhook runs them, whatever the cluster's release.
    for folder in Path::new(env!("CARGO_MANIFEST_DIR")).join("policies").read_dir().unwrap() {
        let folder = folder.unwrap().path();
        if std::fs::read_to_string(folder.join("policy.yaml"))
            .is_ok_and(|it| it.contains("kind: MutatingAdmissionPolicy"))
        {
            apply.arg("-p").arg(folder);
        }
    }
    let output = run_with_input(&mut apply, &pods.iter().map(|pod| format!("{pod}\n")).collect::<String>());
    let mutated = serde_json::Deserializer::from_str(&output.stdout).into_iter::<Value>().map(Result::unwrap);
    let answers: Vec<_> = mutated.map(|pod| Answer::online(&admin, &pod, false)).collect();
    let broken: Vec<_> = answers.iter().filter(|answer| !answer.accepted).map(|answer| &*answer.message).collect();
    eprintln!("seed {seed}: {} valid Pods, {} broken", pods.len(), broken.len());
    assert!(broken.is_empty(), "{}", broken.join("\n"));
    assert_eq!(answers.len(), pods.len(), "a mutation failed:\n{}", output.stderr);
}
