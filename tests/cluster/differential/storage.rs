//! Preparation for storage, for a sample of each kind and random variants of it: created, updated, and sent to its
//! subresources.
//!
//! Both sides run one validating policy that denies every dry run, and spells out the object as its reason.

use std::path::PathBuf;
use std::sync::LazyLock;

use fastrand::Rng;
use regex::Regex;
use serde_json::{Value, json};

use super::objects::Generator;
use super::sentinel::{Sentinel, VALIDATING};
use super::universe::{Kind, Universe};
use super::{DEFAULT_CASES, bare_cluster, entries, release, setting, text};
use crate::control_plane::{ControlPlane, Reply, celadon, run_with_input};

const SAMPLES: &str = include_str!("../../../testdata/storage/samples.yaml");
const POLICY: &str = include_str!("../../../testdata/storage/show-object.yaml");
const CHANGES_PER_VARIANT: usize = 8;
const TRIES_PER_VARIANT: usize = 12;
const TRIES_PER_UPDATE: usize = 20;

/// Uids, times, allocated addresses and ports, and generated names.
static MADE_UP: LazyLock<Regex> = LazyLock::new(|| {
    let time = r"20\d\d-\d\d-\d\dT\d\d:\d\d:\d\dZ";
    Regex::new(&format!(
        r"[0-9a-f]{{8}}-[0-9a-f-]{{27}}|{time}|\b10\.(0|96)\.0\.\d+|\b3[0-2]\d\d\d\b|generated-\w{{5}}"
    ))
    .unwrap()
});

static WHOLE_BOUND: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#""(minimum|maximum|multipleOf)":-?\d+[,}]"#).unwrap());

#[test]
#[ignore = "needs KUBEBUILDER_ASSETS"]
fn validating_policies_see_each_kind_as_the_api_server_prepares_it() {
    let (seed, cases) = (setting("DIFFERENTIAL_SEED", 1), setting("DIFFERENTIAL_CASES", DEFAULT_CASES));
    let mut random = Rng::with_seed(seed as u64);
    // No further feature gate is set, since they decide which fields are dropped.
    let cluster = bare_cluster().flag("--runtime-config=api/all=true").start();
    let admin = cluster.admin();
    let universe = Universe::discover(&admin, Vec::new());
    let mut samples: Vec<Value> = serde_saphyr::from_str(SAMPLES).unwrap();
    let is_served =
        |sample: &Value| universe.kind_of(sample).is_some() || text(&sample["apiVersion"]).starts_with("example.com/");
    samples.retain(|sample| release::takes_every_sample() || is_served(&sample["create"]));
    let mut comparison = Comparison::new(&cluster, &samples);
    let size = |sample: &Value| universe.kind_of(&sample["create"]).map_or(0, |kind| kind.places.len());
    let total_size: usize = samples.iter().map(|sample| size(sample) * (1 + updates(sample).count())).sum();

    for sample in &samples {
        let manifest = &sample["create"];
        let mut generator = Generator { universe: &universe, random: &mut random, is_custom: false };
        let count = (cases * size(sample)).div_ceil(total_size);
        let mut variants = |object: &Value, send: &dyn Fn(&Value) -> Reply| {
            universe
                .kind_of(object)
                .map_or(Vec::new(), |kind| valid_variants(&mut generator, kind, object, count, send))
        };
        let create = |object: &Value| admin.dry_run(object);
        let mut sent = variants(manifest, &create);
        sent.push((manifest.clone(), create(manifest)));
        comparison.compare(&sent, None);
        let Ok(created) = admin.create(manifest).result() else { continue };
        for subresource in updates(sample) {
            let path = format!("{}/{subresource}?dryRun=All", admin.object_path(&created));
            let send = |object: &Value| admin.put(&path, object);
            // The API server's own controllers write the status of a few kinds, and then the old object is another.
            let undisturbed = (0..TRIES_PER_UPDATE).find_map(|_| {
                let old = admin.read(&created).success();
                let new = updated(&old, sample);
                let mut sent = variants(&new, &send);
                sent.push((new.clone(), send(&new)));
                (admin.read(&created).success() == old).then_some((old, sent))
            });
            let (old, sent) = undisturbed.expect("a controller keeps writing the object");
            comparison.compare(&sent, Some((&old, subresource)));
        }
    }
    let Comparison { compared, differences, .. } = comparison;
    eprintln!("seed {seed}: {compared} valid objects compared");
    assert!(differences.is_empty(), "{} differences:\n{}", differences.len(), differences.join("\n"));
    assert!(2 * compared > cases, "too few variants are valid");
}

/// The subresources that a sample is sent to; the resource itself is the empty one.
fn updates(sample: &Value) -> impl Iterator<Item = &str> {
    entries(&sample["subresources"]).map(|(name, _)| name.as_str()).chain(sample.get("update").map(|_| ""))
}

/// Changes an object one field at a time, and builds on the changes that the API's own validation lets through.
fn valid_variants(
    generator: &mut Generator<'_>,
    kind: &Kind,
    sample: &Value,
    count: usize,
    send: &dyn Fn(&Value) -> Reply,
) -> Vec<(Value, Reply)> {
    let mut found: Vec<(Value, Reply)> = Vec::new();
    for _ in 0..count * TRIES_PER_VARIANT {
        let base = found.last().filter(|_| !found.len().is_multiple_of(CHANGES_PER_VARIANT)).map_or(sample, |it| &it.0);
        let variant = generator.variant(kind, base);
        if variant != *base && !is_known_difference(&variant) {
            let reply = send(&variant);
            // A message that is too long is replaced by one that shows nothing.
            if said(&reply).contains("denied request: {") {
                found.push((variant, reply));
            }
        }
        if found.len() == count {
            break;
        }
    }
    found
}

/// Go tells an empty list or map from an absent one until it encodes them, and in two places that shows: a Job shares
/// its template's empty labels, and an empty value starts a new generation of a NetworkPolicy. And Go keeps
/// the bounds in a CRD's schema as doubles, even when they are whole.
fn is_known_difference(object: &Value) -> bool {
    match text(&object["kind"]) {
        "Job" => object.pointer("/spec/template/metadata/labels") == Some(&json!({})),
        "NetworkPolicy" if object["metadata"].get("uid").is_some() => {
            ["[]", r#""matchLabels":{}"#].iter().any(|empty| object["spec"].to_string().contains(empty))
        }
        "CustomResourceDefinition" => WHOLE_BOUND.is_match(&object["spec"].to_string()),
        _ => false,
    }
}

/// The policy shows the fields in the order of a Go map.
fn steady(message: &str) -> String {
    let message = MADE_UP.replace_all(message, "_");
    let (head, shown) = message.split_once("denied request: ").unwrap_or_default();
    let mut fields: Vec<_> = shown.split(" ¦ ").collect();
    fields.sort_unstable();
    if head.is_empty() { message.to_string() } else { format!("{head}{}", fields.join(" ")) }
}

fn said(reply: &Reply) -> &str {
    let cause = reply.body.pointer("/details/causes/0/message").map(text);
    cause.filter(|cause| cause.starts_with(VALIDATING)).unwrap_or(text(&reply.body["message"]))
}

struct Comparison {
    policies: PathBuf,
    old: PathBuf,
    compared: usize,
    differences: Vec<String>,
}

impl Comparison {
    /// Gives the policy to both sides.
    fn new(cluster: &ControlPlane, samples: &[Value]) -> Self {
        let objects = samples.iter().map(|sample| &sample["create"]);
        let definitions = objects.filter(|object| object["kind"] == "CustomResourceDefinition");
        let resources = definitions.fold(POLICY.to_owned(), |text, definition| format!("{text}---\n{definition}\n"));
        let policies = cluster.folder().join("policies.yaml");
        std::fs::write(&policies, resources).unwrap();
        let mut sentinel = Sentinel::new(cluster);
        cluster.apply(POLICY);
        sentinel.settle(VALIDATING);
        Self { policies, old: cluster.folder().join("old.json"), compared: 0, differences: Vec::new() }
    }

    /// `update` is the stored object and the subresource.
    fn compare(&mut self, sent: &[(Value, Reply)], update: Option<(&Value, &str)>) {
        let is_shown = |(_, reply): &&(Value, Reply)| said(reply).contains("denied request: {");
        let sent: Vec<_> = sent.iter().filter(|it| release::takes_every_sample() || is_shown(it)).collect();
        let mut command = celadon();
        command.args(["apply", "--dry-run", "--output=report", "-", "-p"]).arg(&self.policies).args(release::flags());
        command.args(["--as=admin", "--as-uid=admin-uid", "--as-group=system:masters"]);
        if let Some((old, subresource)) = update {
            std::fs::write(&self.old, old.to_string()).unwrap();
            command.arg("--old").arg(&self.old).arg(format!("--subresource={subresource}"));
        }
        let outcome = run_with_input(&mut command, &sent.iter().map(|it| format!("{}\n", it.0)).collect::<String>());
        let reports: Vec<Value> = outcome.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
        let operation = update.map_or("created".to_owned(), |(_, subresource)| format!("updated /{subresource}"));
        if reports.len() != sent.len() {
            return self.differences.push(format!("{} {operation}: {}", sent[0].0["kind"], outcome.stderr));
        }
        self.compared += sent.len();
        for ((object, reply), report) in sent.into_iter().zip(reports) {
            let [wanted, got] = [said(reply), text(&report["message"])].map(steady);
            if wanted != got {
                let shared = wanted.chars().zip(got.chars()).take_while(|(a, b)| a == b).count();
                let [wanted, got] =
                    [wanted, got].map(|it| it.chars().skip(shared.saturating_sub(40)).collect::<String>());
                let sides = format!("  API server: {wanted:.160}\n  celadon:    {got:.160}");
                self.differences.push(format!("{} {operation}\n{sides}\n  sent: {object}", object["kind"]));
            }
        }
    }
}

/// Makes every change that the sample lists, so that the reply shows which of them a subresource lets through.
fn updated(old: &Value, sample: &Value) -> Value {
    let mut new = old.clone();
    let marks = json!({"metadata": {"labels": {"updated": "yes"}, "annotations": {"updated": "yes"}}});
    for patch in entries(&sample["subresources"]).map(|(_, patch)| patch).chain(sample.get("update")).chain([&marks]) {
        json_patch::merge(&mut new, patch);
    }
    new
}
