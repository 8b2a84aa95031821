//! Preparation for storage, for a valid object of each kind: created, updated, and sent to its subresources.
//!
//! Both sides run one validating policy that denies every dry run, and spells out the object as its reason.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::{Value, json};

use super::sentinel::{Sentinel, VALIDATING};
use super::{bare_cluster, entries, text};
use crate::control_plane::{Api, Reply, celadon, run_with_input};

const SAMPLES: &str = include_str!("../../../testdata/storage/samples.yaml");
const POLICY: &str = include_str!("../../../testdata/storage/show-object.yaml");

/// Uids, times, allocated addresses and ports, and generated names.
static MADE_UP: LazyLock<Regex> = LazyLock::new(|| {
    let time = r"20\d\d-\d\d-\d\dT\d\d:\d\d:\d\dZ";
    Regex::new(&format!(
        r"[0-9a-f]{{8}}-[0-9a-f-]{{27}}|{time}|\b10\.(0|96)\.0\.\d+|\b3[0-2]\d\d\d\b|generated-\w{{5}}"
    ))
    .unwrap()
});

#[test]
#[ignore = "needs KUBEBUILDER_ASSETS"]
fn validating_policies_see_each_kind_as_the_api_server_prepares_it() {
    let cluster = bare_cluster();
    let admin = cluster.admin();
    let samples: Vec<Value> = serde_saphyr::from_str(SAMPLES).unwrap();
    let objects = samples.iter().map(|sample| &sample["create"]);
    let definitions = objects.filter(|object| object["kind"] == "CustomResourceDefinition");
    let resources = definitions.fold(POLICY.to_owned(), |text, definition| format!("{text}---\n{definition}\n"));
    let (policies, old_file) = (cluster.folder().join("policies.yaml"), cluster.folder().join("old.json"));
    std::fs::write(&policies, resources).unwrap();
    let mut sentinel = Sentinel::new(&cluster);
    cluster.apply(POLICY);
    sentinel.settle(VALIDATING);

    let mut differences = Vec::new();
    let mut compare = |object: &Value, reply: Reply, flags: &[&str]| {
        let mut command = celadon();
        command.args(["apply", "--dry-run", "--output=report", "-", "-p"]).arg(&policies).args(flags);
        command.args(["--as=admin", "--as-uid=admin-uid", "--as-group=system:masters"]);
        let outcome = run_with_input(&mut command, &object.to_string());
        let report: Value =
            serde_json::from_str(&outcome.stdout).unwrap_or_else(|_| json!({"message": outcome.stderr}));
        let wanted =
            reply.body.pointer("/details/causes/0/message").filter(|cause| text(cause).starts_with(VALIDATING));
        let [wanted, got] =
            [wanted.unwrap_or(&reply.body["message"]), &report["message"]].map(|it| MADE_UP.replace_all(text(it), "_"));
        if wanted != got {
            differences.push(format!(
                "{} {:?}\n  API server: {wanted}\n  celadon:    {got}",
                object["kind"],
                flags.last()
            ));
        }
    };
    for sample in &samples {
        let manifest = &sample["create"];
        compare(manifest, admin.dry_run(manifest), &[]);
        let Ok(created) = admin.create(manifest).result() else { continue };
        let subresources = entries(&sample["subresources"]).map(|(name, _)| name.as_str());
        for subresource in subresources.chain(sample.get("update").map(|_| "")) {
            let (old, new, reply) = update(&admin, &created, sample, subresource);
            std::fs::write(&old_file, old.to_string()).unwrap();
            compare(&new, reply, &["--old", old_file.to_str().unwrap(), &format!("--subresource={subresource}")]);
        }
    }
    assert!(differences.is_empty(), "{} differences:\n{}", differences.len(), differences.join("\n"));
}

/// Sends every change that the sample lists, so that the reply shows which of them this subresource lets through.
fn update(admin: &Api, created: &Value, sample: &Value, subresource: &str) -> (Value, Value, Reply) {
    loop {
        let old = admin.read(created).success();
        let mut new = old.clone();
        let marks = json!({"metadata": {"labels": {"updated": "yes"}, "annotations": {"updated": "yes"}}});
        for patch in
            entries(&sample["subresources"]).map(|(_, patch)| patch).chain(sample.get("update")).chain([&marks])
        {
            json_patch::merge(&mut new, patch);
        }
        let reply = admin.put(&format!("{}/{subresource}?dryRun=All", admin.object_path(created)), &new);
        // The API server's own controllers write the status of a few kinds.
        if reply.status != 409 {
            return (old, new, reply);
        }
    }
}
