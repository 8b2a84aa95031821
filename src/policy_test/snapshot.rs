//! Whole objects that a case's result must equal, and their rewriting by `--update`.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::Findings;
use super::fixtures::{Fixtures, tidy};
use crate::document::diagnostic::{Diagnostic, Location};
use crate::document::file::write_atomically;
use crate::document::input::{self, Object};
use crate::document::value::{Arena, Value};
use crate::document::yaml::{self, Field};

pub struct Snapshot {
    stored: Stored,
    location: Location,
}

enum Stored {
    File(PathBuf),
    Inline(Object),
}

impl Snapshot {
    pub fn read(field: &Field<'_>, files: &Fixtures<'_>) -> Option<Self> {
        let stored = match field.node()?.as_str() {
            Some(path) => Stored::File(files.path(path)),
            None => Stored::Inline(files.object(field)?),
        };
        Some(Self { stored, location: field.location() })
    }
}

pub struct Snapshots {
    update: bool,
    /// Files that `--update` must leave alone: tests' inputs, and snapshots that an earlier case agrees with.
    kept: HashSet<PathBuf>,
    checked: HashSet<PathBuf>,
}

impl Snapshots {
    pub fn new(update: bool) -> Self {
        Self { update, kept: HashSet::new(), checked: HashSet::new() }
    }

    pub fn protect(&mut self, inputs: &[PathBuf]) {
        self.kept.extend(inputs.iter().cloned());
    }

    pub fn was_checked(&self, file: &Path) -> bool {
        self.checked.contains(file)
    }

    /// A case that has failed in another way never updates its snapshot.
    pub fn check(&mut self, snapshot: &Snapshot, actual: Value<'_>, findings: &mut Findings) {
        let fault = |message: &str| Diagnostic::error(message).at(snapshot.location.clone());
        let (path, objects) = match &snapshot.stored {
            Stored::Inline(object) => (None, Ok(vec![object.clone()])),
            Stored::File(path) => (Some(path), if path.exists() { input::read(&[tidy(path)]) } else { Ok(Vec::new()) }),
        };
        self.checked.extend(path.map(|path| tidy(path)));
        let arena = Arena::new();
        let actual = without_unset_times(&arena, actual);
        let (want, problem) = match objects.as_deref() {
            Ok([]) => (None, fault("the snapshot is missing or empty")),
            Ok([object]) => {
                let want = without_unset_times(&arena, object.node.to_value(&arena));
                (Some(want), fault("the object differs from its snapshot"))
            }
            Ok(_) => return findings.faults.push(fault("a snapshot holds one object")),
            // Such as one with a merge conflict.
            Err(errors) if path.is_some_and(|path| path.is_file() && input::has_manifest_name(path)) => {
                (None, errors.first().cloned().unwrap_or_else(|| fault("the snapshot cannot be read")))
            }
            Err(errors) => return findings.faults.extend(errors.iter().cloned()),
        };
        if want == Some(actual) {
            return self.kept.extend(path.map(|path| tidy(path)));
        }
        let is_another_kind = want.is_some_and(|want| want.at(&["kind"]) != actual.at(&["kind"]));
        let help = match path {
            None => "edit it here, or move it to a file that --update can write",
            Some(path) if is_another_kind || self.kept.contains(&tidy(path)) => {
                "--update will not overwrite this file, which has another use; give the snapshot its own"
            }
            Some(path) if self.update && findings.faults.is_empty() => {
                if let Err(error) = write(path, actual) {
                    return findings.faults.push(fault(&format!("cannot write {}: {error}", path.display())));
                }
                findings.updated = Some(tidy(path).display().to_string());
                return self.kept.extend([tidy(path)]);
            }
            Some(_) => "if the object is right, and the rest of the case passes, --update saves it",
        };
        findings.faults.push(if problem.help.is_some() { problem.with_note(help) } else { problem.with_help(help) });
        findings.details.extend(want.map(|want| yaml::diff(("snapshot", want), ("result", actual))));
    }
}

/// Before 1.34 every `metadata` has `creationTimestamp: null`. Without it, one snapshot holds for every release.
fn without_unset_times<'a>(arena: &'a Arena, value: Value<'a>) -> Value<'a> {
    match value {
        Value::List(items) => Value::list(arena, items.iter().map(|&item| without_unset_times(arena, item))),
        Value::Map(map) => {
            let kept = map.iter().filter(|&(key, child)| key != "creationTimestamp" || !child.is_null());
            Value::map(arena, kept.map(|(key, child)| (key, without_unset_times(arena, child))))
        }
        scalar => scalar,
    }
}

fn write(path: &Path, object: Value<'_>) -> std::io::Result<()> {
    let is_json = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"));
    write_atomically(
        path,
        if is_json { serde_json::to_string_pretty(&object)? + "\n" } else { yaml::to_string(object) },
    )
}
