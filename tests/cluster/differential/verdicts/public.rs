//! Compares verdicts on manifests that others wrote.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::super::{items, release, text};
use super::compare;
use super::tally::Tally;
use crate::control_plane::Api;

/// These hold for the manifests after them in `apply`, but not in a series of dry runs.
const SETTINGS: [&str; 5] = ["IngressClass", "LimitRange", "PriorityClass", "RuntimeClass", "StorageClass"];

/// `DIFFERENTIAL_MANIFESTS` names a folder of YAML, with CRDs among it. By default, the project's own is read.
#[test]
#[ignore = "needs KUBEBUILDER_ASSETS"]
fn a_folder_of_manifests_meets_no_false_refusal() {
    let own = || Path::new(env!("CARGO_MANIFEST_DIR")).join("policies");
    let mut objects = BTreeSet::new();
    collect(&std::env::var_os("DIFFERENTIAL_MANIFESTS").map_or_else(own, PathBuf::from), &mut objects);
    let objects = objects.iter().map(|text| serde_json::from_str::<Value>(text).unwrap());
    let (definitions, objects): (Vec<_>, Vec<_>) = objects.partition(|it| it["kind"] == "CustomResourceDefinition");

    let cluster = release::control_plane().start();
    let admin = cluster.admin();
    let mut by_type = BTreeMap::<_, Vec<_>>::new();
    for object in objects {
        by_type.entry([&object["apiVersion"], &object["kind"]].map(|it| text(it).to_owned())).or_default().push(object);
    }
    let (mut tally, mut installed) = (Tally::new("manifests"), BTreeMap::new());
    for ([api_version, kind], objects) in &by_type {
        let defines = |it: &&Value| it["spec"]["names"]["kind"] == **kind && serves(it, api_version);
        if let Some(definition) = definitions.iter().filter(defines).find(|it| admin.create(it).succeeded()) {
            installed.insert(text(&definition["metadata"]["name"]), definition);
        }
        let resources: Vec<_> = installed.values().copied().filter(defines).cloned().collect();
        if !resources.is_empty() || is_built_in(&admin, api_version, kind) {
            let batch = if SETTINGS.contains(&kind.as_str()) { 1 } else { objects.len() };
            objects.chunks(batch).for_each(|objects| compare(&admin, &resources, None, objects, &mut tally));
        }
    }
    eprintln!("{} CRDs were used", installed.len());
    tally.assert_no_false_refusal();
}

/// Each distinct object, moved to the default namespace. Templates and other YAML are passed over.
fn collect(path: &Path, objects: &mut BTreeSet<String>) {
    if path.is_dir() {
        return path.read_dir().unwrap().for_each(|entry| collect(&entry.unwrap().path(), objects));
    }
    let file = std::fs::read_to_string(path).unwrap_or_default();
    for mut object in file.split("\n---").filter_map(|document| serde_saphyr::from_str::<Value>(document).ok()) {
        let is_object = object["apiVersion"].is_string() && object["kind"].is_string();
        if let Some(metadata) = object.get_mut("metadata").and_then(Value::as_object_mut).filter(|_| is_object) {
            metadata.retain(|key, _| !matches!(key.as_str(), "namespace" | "resourceVersion"));
            objects.insert(object.to_string());
        }
    }
}

fn serves(definition: &Value, api_version: &str) -> bool {
    let name = |version: &Value| format!("{}/{}", text(&definition["spec"]["group"]), text(&version["name"]));
    items(&definition["spec"]["versions"])
        .iter()
        .any(|version| version["served"] == true && name(version) == api_version)
}

fn is_built_in(admin: &Api, api_version: &str, kind: &str) -> bool {
    let list = admin.probe(&format!("/{}/{api_version}", if api_version == "v1" { "api" } else { "apis" }));
    let is_kind = |it: &Value| it["kind"] == kind && !text(&it["name"]).contains('/');
    list.is_ok_and(|list| items(&list["resources"]).iter().any(is_kind))
}
