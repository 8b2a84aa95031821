//! The files that `--exclude` names.

use std::path::{Path, PathBuf};

use globset::{Glob, GlobSet};

#[derive(Default)]
pub struct Exclusions {
    /// For a path as it is printed.
    anchored: GlobSet,
    /// For a path below a folder that was named, so that a folder above that one excludes nothing.
    floating: GlobSet,
    /// Such as the baseline.
    own_files: Vec<PathBuf>,
}

impl Exclusions {
    /// A pattern matches a file, or a folder with all in it, at any depth.
    pub fn new<'p>(patterns: &[String], own_files: impl Iterator<Item = &'p PathBuf>) -> Result<Self, globset::Error> {
        let set = |prefix: &str| {
            let bare = patterns.iter().map(|pattern| pattern.trim_start_matches("./").trim_end_matches('/'));
            let globs = bare.flat_map(|bare| ["", "/**"].map(|suffix| Glob::new(&[prefix, bare, suffix].concat())));
            GlobSet::new(globs.collect::<Result<Vec<_>, _>>()?)
        };
        let own_files = own_files.filter_map(|file| file.canonicalize().ok()).collect();
        Ok(Self { anchored: set("")?, floating: set("**/")?, own_files })
    }

    pub fn covers(&self, file: &Path, roots: &[PathBuf]) -> bool {
        let is_own =
            |own: &PathBuf| own.file_name() == file.file_name() && file.canonicalize().is_ok_and(|it| it == *own);
        let mut below =
            roots.iter().filter_map(|root| file.strip_prefix(if root == file { root.parent()? } else { root }).ok());
        self.anchored.is_match(file.strip_prefix(".").unwrap_or(file))
            || (!self.floating.is_empty() && below.any(|path| self.floating.is_match(path)))
            || self.own_files.iter().any(is_own)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn excludes(pattern: &str, root: &str, file: &str) -> bool {
        Exclusions::new(&[pattern.into()], [].iter()).unwrap().covers(Path::new(file), &[root.into()])
    }

    #[test]
    fn a_pattern_names_a_file_or_a_folder_at_any_depth() {
        for pattern in
            ["tests", "tests/", "./apps/tests", "apps/tests/**", "**/tests/**", "*/tests/*", "pod.*", "*.yaml"]
        {
            assert!(excludes(pattern, "./apps", "./apps/tests/pod.yaml"), "{pattern}");
        }
        assert!(excludes("pod.yaml", "apps/pod.yaml", "apps/pod.yaml"));
        assert!(!excludes("test", "apps", "apps/tests/pod.yaml"));
        assert!(!excludes("tests", "/home/tests/repo", "/home/tests/repo/pod.yaml"));
    }
}
