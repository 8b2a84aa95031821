//! Breaks valid objects at random, and asks both celadon and a real API server whether they are stored.
//!
//! celadon may miss a refusal, though not often. It may never refuse what the API server accepts.

mod breaking;
mod definitions;
mod library;
mod public;
mod tally;

use fastrand::Rng;
use serde_json::{Value, json};

use super::objects::Generator;
use super::universe::Universe;
use super::{items, release, setting};
use crate::answers::{Answer, testdata};
use crate::control_plane::{Api, eventually};
use breaking::Breaker;
use definitions::Definition;
use tally::Tally;

const DEFAULT_CASES: usize = 1500;
const CASES_PER_DEFINITION: usize = 100;

fn seeds(file: &str) -> Vec<Value> {
    let text = std::fs::read_to_string(testdata("seeds").join(file)).unwrap();
    serde_saphyr::from_str(&text).unwrap()
}

/// Stores an object, and returns it as kubectl would show it.
fn store(admin: &Api, object: &Value) -> Value {
    // The plugins' caches may not have the object's class yet.
    without_managed_fields(eventually("a seed is stored", || match admin.create(object) {
        reply if reply.status == 403 => Err(reply),
        reply => Ok(reply.success()),
    }))
}

fn without_managed_fields(mut object: Value) -> Value {
    object["metadata"].as_object_mut().unwrap().remove("managedFields");
    object
}

#[test]
#[ignore = "needs KUBEBUILDER_ASSETS"]
fn broken_objects_get_the_verdict_that_the_api_server_gives() {
    let (seed, cases) = (setting("DIFFERENTIAL_SEED", 1), setting("DIFFERENTIAL_CASES", DEFAULT_CASES));
    let mut random = Rng::with_seed(seed as u64);
    let cluster = release::control_plane().start();
    let admin = cluster.admin();
    let mut tally = Tally::new(seed);
    built_in_kinds(&admin, &mut random, cases - cases / 4, &mut tally);
    for number in 0..(cases / 4).div_ceil(CASES_PER_DEFINITION) {
        let definition = Definition::random(&mut random, number);
        custom_kind(&admin, &mut random, &definition, &mut tally);
    }
    tally.finish();
}

fn built_in_kinds(admin: &Api, random: &mut Rng, cases: usize, tally: &mut Tally) {
    let universe = Universe::discover(admin, Vec::new());
    let resources = seeds("cluster.yaml");
    resources.iter().for_each(|resource| drop(admin.create(resource).success()));
    let gated = seeds("gated.yaml");
    let seeds = ["pods.yaml", "workloads.yaml", "others.yaml", "gated.yaml"].map(seeds).concat();
    // A seed with more in it can be broken in more ways.
    let weight = |seed: &Value| 300 + seed.to_string().len();
    let total: usize = seeds.iter().map(weight).sum();
    let mut breaker = Breaker::new(Generator { universe: &universe, random, is_custom: false }, &seeds);
    for seed in &seeds {
        let share = (cases * weight(seed)).div_ceil(total);
        let created: Vec<_> = (0..share - share / 4).map(|_| breaker.variant(seed)).collect();
        compare(admin, &resources, None, &created, tally);
        let may_be_refused = gated.contains(seed) || !release::takes_every_sample();
        if may_be_refused && matches!(Answer::online(admin, seed, false).code, 400 | 422) {
            continue;
        }
        let old = store(admin, seed);
        let mut updated: Vec<_> = (0..share / 4).map(|_| breaker.variant(&old)).collect();
        updated.iter_mut().for_each(|object| keep_address(object, &old));
        compare(admin, &resources, Some(&old), &updated, tally);
    }
}

/// Objects are stored before the CRD has its schema, so that some have faults for ratcheting to forgive.
fn custom_kind(admin: &Api, random: &mut Rng, definition: &Definition, tally: &mut Tally) {
    let lax = admin.create(&definition.manifest(false)).success();
    let stored: Vec<_> = (0..4).map(|number| store(admin, &definition.object(random, number, number % 2))).collect();
    let manifest = definition.manifest(true);
    admin.patch(&admin.object_path(&lax), &json!({"spec": manifest["spec"]})).success();
    let mut probe = definition.object(random, 9, 0);
    probe["unknown"] = true.into();
    eventually("the schema is in force", || {
        Some(Answer::online(admin, &probe, false)).filter(|it| it.code == 400).ok_or("")
    });

    let resources = [manifest];
    let created: Vec<_> = (0..CASES_PER_DEFINITION * 3 / 5).map(|_| definition.object(random, 9, 1)).collect();
    compare(admin, &resources, None, &created, tally);
    for old in stored.iter().map(|object| without_managed_fields(admin.read(object).success())) {
        let updated: Vec<_> = (0..CASES_PER_DEFINITION / 10).map(|_| definition.varied(random, &old)).collect();
        compare(admin, &resources, Some(&old), &updated, tally);
    }
}

/// These say which stored object an update is for.
fn keep_address(object: &mut Value, old: &Value) {
    for key in ["name", "namespace", "uid", "resourceVersion"] {
        object["metadata"][key] = old["metadata"][key].clone();
    }
}

fn compare(admin: &Api, resources: &[Value], old: Option<&Value>, objects: &[Value], tally: &mut Tally) {
    if objects.is_empty() {
        return;
    }
    for (object, got) in objects.iter().zip(Answer::offline(&release::flags(), resources, old, objects)) {
        let case = || json!({"resources": resources, "oldObject": old, "object": object});
        tally.add(&Answer::online(admin, object, old.is_some()), &got, case);
    }
}

fn choose(random: &mut Rng, values: &Value) -> Value {
    random.choice(items(values)).unwrap().clone()
}
