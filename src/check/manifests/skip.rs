//! Tells manifests from the other YAML of a real repository.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use crate::check::tally::Skip;
use crate::document::diagnostic::nearest;
use crate::document::input::{self, Object};
use crate::document::yaml::Node;
use crate::kubernetes::schema::{Catalog, split_api_version};

const KUSTOMIZATIONS: [&str; 3] = ["kustomization.yaml", "kustomization.yml", "Kustomization"];
/// A kustomization's lists of files that change its resources. An entry is a path, or has one under `path`.
const PATCH_LISTS: [&str; 6] =
    ["patches", "patchesStrategicMerge", "patchesJson6902", "replacements", "transformers", "configurations"];
/// Groups that Kubernetes once served. An object of theirs is out of date, and not of another tool.
const REMOVED_GROUPS: [&str; 1] = ["extensions"];

/// What the folders around some files say about them.
#[derive(Default)]
pub struct Repository {
    /// The `templates` folders of Helm charts.
    templates: HashSet<PathBuf>,
    /// The folders with a kustomization.
    kustomized: HashSet<PathBuf>,
    /// These two hold canonical paths.
    patches: HashSet<PathBuf>,
    resources: HashSet<PathBuf>,
}

impl Repository {
    pub fn around(files: &[PathBuf]) -> Self {
        let (mut repository, mut seen) = (Self::default(), HashSet::new());
        for file in files.iter().filter(|file| file.as_os_str() != "-") {
            for folder in file.ancestors().skip(1).take_while(|&folder| seen.insert(folder)) {
                if folder.ends_with("templates") && folder.with_file_name("Chart.yaml").is_file() {
                    repository.templates.insert(folder.to_owned());
                }
                let kustomizations = KUSTOMIZATIONS.map(|name| folder.join(name)).into_iter().filter(|it| it.is_file());
                for kustomization in kustomizations.flat_map(|file| input::documents(&file)).flatten() {
                    repository.patches.extend(listed(&kustomization.node, &PATCH_LISTS, folder));
                    repository.resources.extend(listed(&kustomization.node, &["resources"], folder));
                    repository.kustomized.insert(folder.to_owned());
                }
            }
        }
        repository
    }

    /// A chart's template without actions is a manifest as it stands.
    pub fn skips(&self, file: &Path) -> Option<Skip> {
        let has_actions = || input::pieces(file).flatten().any(|piece| holds(piece.bytes(), "{{"));
        if file.ancestors().any(|folder| self.templates.contains(folder)) && has_actions() {
            return Some(Skip::UnrenderedChart);
        }
        if self.kustomized.is_empty() {
            return None;
        }
        let kustomized = file.ancestors().find(|&folder| self.kustomized.contains(folder));
        // Kubebuilder, for one, ships patches that the kustomization names only in comments.
        let below = kustomized.and_then(|folder| file.strip_prefix(folder).ok()?.to_str()).unwrap_or_default();
        let sounds_like_one = below.split(|c: char| !c.is_alphabetic()).any(|word| matches!(word, "patch" | "patches"));
        let file = file.canonicalize().ok()?;
        (self.patches.contains(&file) || (sounds_like_one && !self.resources.contains(&file)))
            .then_some(Skip::KustomizePatch)
    }
}

/// The canonical paths in some of a kustomization's lists.
fn listed<'n>(kustomization: &'n Node, keys: &'n [&str], folder: &'n Path) -> impl Iterator<Item = PathBuf> {
    let entries = keys.iter().filter_map(|key| kustomization.get(key)).flat_map(Node::items);
    let paths = entries.map(|entry| entry.as_str().unwrap_or_else(|| entry.text_at(&["path"])));
    paths.filter_map(|path| folder.join(path).canonicalize().ok())
}

fn holds(text: &[u8], part: &str) -> bool {
    memchr::memmem::find(text, part.as_bytes()).is_some()
}

/// For text that does not parse: whether that is because it is a Helm template.
pub fn is_template(text: &[u8]) -> bool {
    holds(text, "{{") && [".Values", ".Release.", ".Chart.", "include \""].iter().any(|part| holds(text, part))
}

/// Why a document is no manifest. One that only looks mistyped is kept, so that its fault is reported.
pub fn document(document: &Object) -> Option<Skip> {
    let (node, api_version, kind) = (&document.node, document.api_version(), document.kind());
    if node.get("$patch").is_some() {
        return Some(Skip::KustomizePatch);
    }
    let has =
        |key| node.get(key).is_some() || nearest(key, node.pairs().iter().map(|pair| pair.key.as_str())).is_some();
    let (group, _) = split_api_version(api_version);
    let is_manifest = if api_version.is_empty() || kind.is_empty() {
        (has("apiVersion") || has("kind")) && has("metadata")
    } else if kind.ends_with("List") || Catalog::default().kind(api_version, kind).is_some() {
        true
    } else {
        let could_be_served = group.contains('.')
            || REMOVED_GROUPS.contains(&group)
            || Catalog::default().kinds().iter().any(|known| known.group == group || known.kind == kind);
        could_be_served && has("metadata") && !matches!(group, "celadon.dev" | "kustomize.config.k8s.io")
    };
    let is_local = node.text_at(&["metadata", "annotations", "config.kubernetes.io/local-config"]) == "true";
    (!is_manifest || is_local).then_some(Skip::NotKubernetes)
}
