//! Holds `celadon apply` against a real API server, on inputs that nobody picked.
//!
//! `DIFFERENTIAL_SEED` and `DIFFERENTIAL_CASES` choose the run. With `DIFFERENTIAL_EXACT` set, the wording of
//! errors must agree too. Each difference is saved as an admission case, ready to be recorded.
//! [`release`] says which API server is asked.

mod custom;
mod judges;
mod mutations;
mod objects;
mod plugins;
mod release;
mod scalars;
#[path = "../../../tools/record_case/sentinel.rs"]
#[expect(dead_code, reason = "the recorder uses the rest")]
mod sentinel;
mod storage;
mod universe;
mod verdicts;

use std::collections::BTreeMap;
use std::path::Path;

use fastrand::Rng;
use serde_json::{Value, json};

use crate::control_plane::Options;
use judges::{ApiServer, Verdict};
use objects::Generator;
use universe::Universe;

/// Compiling a policy costs the API server far more than a request does.
const MANIFESTS_PER_POLICY: usize = 4;
const POLICIES_PER_BATCH: usize = 100;
const DEFAULT_CASES: usize = 400;
/// No webhook sees these groups. `storage` covers the webhook configurations, which policies do see.
const UNSEEN: [&str; 3] = ["admissionregistration.k8s.io", "authentication.k8s.io", "authorization.k8s.io"];

/// A policy, its binding, the CRD of its kind if there is one, and the manifests that it matches.
struct Group {
    resources: Vec<Value>,
    manifests: Vec<Value>,
}

/// No plugin but policies and webhooks changes an object.
fn bare_cluster() -> Options {
    let plugins = "DefaultIngressClass,DefaultStorageClass,DefaultTolerationSeconds,LimitRanger,Priority,RuntimeClass,\
        StorageObjectInUseProtection,TaintNodesByCondition";
    release::control_plane().native_mutation(true).flag(format!("--disable-admission-plugins={plugins}"))
}

fn setting(name: &str, default: usize) -> usize {
    std::env::var(name).map_or(default, |text| text.parse().unwrap_or_else(|_| panic!("{name} must be a number")))
}

#[test]
#[ignore = "needs KUBEBUILDER_ASSETS"]
fn generated_manifests_and_mutations_give_what_the_api_server_gives() {
    let (seed, cases) = (setting("DIFFERENTIAL_SEED", 1), setting("DIFFERENTIAL_CASES", DEFAULT_CASES));
    let is_exact = std::env::var_os("DIFFERENTIAL_EXACT").is_some();
    let mut random = Rng::with_seed(seed as u64);
    let cluster = bare_cluster().every_api().start();
    let mut universe = Universe::discover(&cluster.admin(), custom::definitions(&mut random, 4 + cases / 500));
    universe.kinds.retain(|kind| !UNSEEN.contains(&kind.group.as_str()));
    let mut server = ApiServer::new(&cluster);
    let (mut tally, mut differences) = (BTreeMap::<_, usize>::new(), Vec::new());

    let api_version = format!("admissionregistration.k8s.io/{}", cluster.mutating_policy_version());
    let numbers: Vec<_> = (0..cases.div_ceil(MANIFESTS_PER_POLICY)).collect();
    for batch in numbers.chunks(POLICIES_PER_BATCH) {
        let groups: Vec<_> = batch.iter().map(|number| group(&universe, &mut random, &api_version, *number)).collect();
        let cases: Vec<_> =
            groups.iter().flat_map(|group| group.manifests.iter().map(move |one| (group, one))).collect();
        let wanted = server.judge(&groups);
        let got = judges::celadon(cluster.folder(), &cases, &wanted);
        for (((group, manifest), wanted), got) in cases.into_iter().zip(&wanted).zip(&got) {
            *tally.entry(wanted.name()).or_default() += 1;
            if let Some(difference) = wanted.difference(got, is_exact) {
                differences.push(save(seed, group, manifest, &difference));
            } else if *wanted == Verdict::Unanswered {
                eprintln!("{}", save(seed, group, manifest, "the API server gives no answer"));
            } else if matches!(wanted, Verdict::Denied(..)) && wanted == got {
                *tally.entry("denied in the same words").or_default() += 1;
            }
        }
    }
    eprintln!("seed {seed}, {} kinds: {tally:?}", universe.kinds.len());
    assert!(differences.is_empty(), "{} differences:\n{}", differences.len(), differences.join("\n"));
    assert!(3 * tally["admitted"] > cases, "too few cases get through their mutations");
}

/// Every kind has its turn first. After that, a kind with many types is picked more often.
fn group(universe: &Universe, random: &mut Rng, api_version: &str, number: usize) -> Group {
    let kind = universe.kinds.get(number).unwrap_or_else(|| universe.weighted_kind(random));
    let focus = &kind.places[random.usize(..kind.places.len())];
    let mut generator = Generator { universe, random, is_custom: kind.definition.is_some() };
    let names: Vec<_> = (0..MANIFESTS_PER_POLICY).map(|index| format!("case-{number}-{index}")).collect();
    // The last manifest meets no policy, so that no failing mutation can hide its decoding.
    let rule = json!({"apiGroups": [kind.group], "apiVersions": [kind.version], "resources": [kind.plural],
        "operations": ["CREATE"], "resourceNames": names[..names.len() - 1]});
    let mutations: Vec<_> = (0..generator.random.usize(1..=2)).map(|_| generator.mutation(kind, focus)).collect();
    let has_test = mutations.iter().any(|mutation| mutation.to_string().contains("op: 'test'"));
    let name = format!("policy-{number}");
    let resource =
        |kind: &str, spec| json!({"apiVersion": api_version, "kind": kind, "metadata": {"name": name}, "spec": spec});
    let policy = json!({"matchConstraints": {"matchPolicy": "Exact", "resourceRules": [rule]},
        "reinvocationPolicy": "Never", "mutations": mutations});
    let mut resources = vec![
        resource("MutatingAdmissionPolicy", policy),
        resource("MutatingAdmissionPolicyBinding", json!({"policyName": name})),
    ];
    resources.extend(kind.definition.clone());
    let mut manifests: Vec<_> = names.iter().map(|name| generator.manifest(kind, focus, name)).collect();
    if has_test {
        manifests.iter_mut().for_each(drop_empty_scaling_policies);
    }
    Group { resources, manifests }
}

/// A known difference: after a `test` that fails, the API server still tells that empty list from an absent one.
fn drop_empty_scaling_policies(manifest: &mut Value) {
    for direction in ["/spec/behavior/scaleUp", "/spec/behavior/scaleDown"] {
        if let Some(rules) = manifest.pointer_mut(direction).and_then(Value::as_object_mut) {
            rules.retain(|key, value| key != "policies" || *value != json!([]));
        }
    }
}

fn save(seed: usize, group: &Group, manifest: &Value, difference: &str) -> String {
    let name = format!("{seed}-{}.yaml", text(&manifest["metadata"]["name"]));
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    let case = json!({"about": difference, "resources": group.resources, "request": {"object": manifest}});
    std::fs::write(&path, format!("{case:#}\n")).unwrap();
    format!("{}: {}: {difference}", path.display(), manifest["kind"])
}

/// The first place where two documents differ.
fn first_difference(wanted: &Value, got: &Value) -> Option<String> {
    let patch = json_patch::diff(wanted, got);
    let mut paths = patch.iter().map(|operation| operation.path().as_str());
    // Go writes the float 2.0 as 2.
    let number = |side: &Value, path| side.pointer(path).and_then(Value::as_f64);
    let path = paths.find(|path| number(wanted, path).is_none() || number(wanted, path) != number(got, path))?;
    let [wanted, got] = [wanted, got].map(|side| side.pointer(path).map_or("nothing".to_owned(), Value::to_string));
    Some(format!("at {path} the API server has {wanted:.300}, celadon has {got:.300}"))
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn entries(value: &Value) -> impl Iterator<Item = (&String, &Value)> {
    value.as_object().into_iter().flatten()
}
