//! Finds the files that paths name.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::errors::{all_or_errors, unreadable};
use crate::document::diagnostic::Diagnostic;

/// The files that the paths name, each once, in the order in which they are read.
///
/// A folder gives its `.yaml`, `.yml` and `.json` files by name, recursively and following links. It skips `tests`
/// folders, kustomize's own file, and hidden entries, among them the `..data` copy in a mounted ConfigMap. A path that
/// is named is never skipped.
pub fn files(paths: &[impl AsRef<Path>]) -> Result<Vec<PathBuf>, Vec<Diagnostic>> {
    all_or_errors(walk(paths, Tests::Skip))
}

/// Like [`files`], but it enters `tests` folders too.
pub fn files_with_tests(paths: &[impl AsRef<Path>]) -> Result<Vec<PathBuf>, Vec<Diagnostic>> {
    all_or_errors(walk(paths, Tests::Enter))
}

#[derive(Clone, Copy, PartialEq)]
pub enum Tests {
    Skip,
    Enter,
}

pub fn walk(paths: &[impl AsRef<Path>], tests: Tests) -> Vec<Result<PathBuf, Diagnostic>> {
    let mut todo: Vec<PathBuf> = paths.iter().rev().map(|path| path.as_ref().to_owned()).collect();
    let (mut seen, mut found) = (HashSet::new(), Vec::new());
    while let Some(path) = todo.pop() {
        let is_stdin = path == Path::new("-");
        // A pipe, such as the shell's `<(…)`, has no canonical path.
        if !seen.insert(fs::canonicalize(&path).ok().filter(|_| !is_stdin).unwrap_or_else(|| path.clone())) {
            continue;
        }
        let children = || fs::metadata(&path)?.is_dir().then(|| children(&path, tests)).transpose();
        match if is_stdin { Ok(None) } else { children() } {
            Ok(Some(children)) => todo.extend(children.into_iter().rev()),
            Ok(None) => found.push(Ok(path)),
            Err(error) => found.push(Err(unreadable(path.display(), &error))),
        }
    }
    found
}

pub fn has_manifest_name(path: &Path) -> bool {
    path.extension().is_some_and(|own| ["yaml", "yml", "json"].iter().any(|known| own.eq_ignore_ascii_case(known)))
}

fn children(folder: &Path, tests: Tests) -> io::Result<Vec<PathBuf>> {
    let mut children = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let (name, path) = (entry.file_name(), entry.path());
        let is_manifest = has_manifest_name(&path) && path.file_stem().is_some_and(|stem| stem != "kustomization");
        let wanted = !name.as_encoded_bytes().starts_with(b".")
            && match fs::metadata(&path) {
                Ok(target) if target.is_dir() => tests == Tests::Enter || name != "tests",
                Ok(target) => is_manifest && target.is_file(),
                // A dangling link to a manifest is reported, since a policy would silently be missing.
                Err(error) => is_manifest || error.kind() == io::ErrorKind::PermissionDenied,
            };
        children.extend(wanted.then_some(path));
    }
    children.sort();
    Ok(children)
}

#[cfg(test)]
#[cfg(unix)]
mod tests {
    use std::os::unix::fs::symlink;

    use super::*;

    fn tree(files: &[&str], links: &[(&str, &str)]) -> tempfile::TempDir {
        let root = tempfile::tempdir().unwrap();
        for path in files.iter().map(|file| root.path().join(file)) {
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, "").unwrap();
        }
        for (link, target) in links {
            symlink(target, root.path().join(link)).unwrap();
        }
        root
    }

    fn listed(root: &Path, paths: &[&str]) -> Vec<String> {
        let found = files(&paths.iter().map(|path| root.join(path)).collect::<Vec<_>>()).unwrap();
        found.iter().map(|file| file.strip_prefix(root).unwrap().display().to_string()).collect()
    }

    #[test]
    fn lists_each_manifest_once_in_order() {
        let names = ["b.yml", "a/c.JSON", "a/tests/t.yaml", ".git/x.yaml", "README.md", "kustomization.yaml"];
        let root = tree(&names, &[("a/cycle", ".."), ("copy.yaml", "b.yml"), ("loop", "loop")]);
        assert_eq!(listed(root.path(), &["", "b.yml"]), ["a/c.JSON", "b.yml"]);
        assert_eq!(listed(root.path(), &["README.md", "a/tests"]), ["README.md", "a/tests/t.yaml"]);
        assert_eq!(files_with_tests(&[root.path()]).unwrap().len(), 3);
    }

    #[test]
    fn reads_a_mounted_config_map_through_its_stable_names() {
        let root = tree(&["..2025_01/p.yaml"], &[("..data", "..2025_01"), ("p.yaml", "..data/p.yaml")]);
        assert_eq!(listed(root.path(), &[""]), ["p.yaml"]);
    }

    #[test]
    fn reports_missing_paths_and_dangling_links() {
        let root = tree(&[], &[("gone.yaml", "nowhere")]);
        let errors = files(&[root.path().to_owned(), root.path().join("absent")]).unwrap_err();
        assert!(errors[0].message.contains("gone.yaml") && errors[1].message.contains("absent"), "{errors:?}");
    }
}
