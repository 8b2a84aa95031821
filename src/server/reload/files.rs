//! What the policy files look like from outside, without reading them.

use std::collections::BTreeMap;
use std::fs::Metadata;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::document::input;

/// It differs once any file is added, removed, replaced or written. If they cannot be listed, it holds the errors.
#[derive(Clone, PartialEq, Eq)]
pub struct Files(Result<BTreeMap<PathBuf, Option<Stamp>>, Vec<String>>);

#[derive(Clone, Copy, PartialEq, Eq)]
struct Stamp {
    bytes: u64,
    modified: Option<SystemTime>,
    /// The inode and the time of its last change. A copy can keep the time of modification, but not these.
    #[cfg(unix)]
    inode: (u64, i64, i64),
}

impl Stamp {
    fn of(facts: &Metadata) -> Self {
        #[cfg(unix)]
        use std::os::unix::fs::MetadataExt;
        Self {
            bytes: facts.len(),
            modified: facts.modified().ok(),
            #[cfg(unix)]
            inode: (facts.ino(), facts.ctime(), facts.ctime_nsec()),
        }
    }
}

impl Files {
    pub fn at(paths: &[PathBuf]) -> Self {
        let stamped = |file: PathBuf| {
            let stamp = file.metadata().ok().map(|facts| Stamp::of(&facts));
            (file, stamp)
        };
        let files = input::files(paths).map_err(|errors| errors.into_iter().map(|error| error.message).collect());
        Self(files.map(|files| files.into_iter().map(stamped).collect()))
    }

    /// A file that had content, and now has no bytes: that is how a full disk or an interrupted copy leaves one.
    pub fn emptied_since(&self, before: &Self) -> Option<&Path> {
        let (now, before) = (self.0.as_ref().ok()?, before.0.as_ref().ok()?);
        let bytes = |stamp: &Option<Stamp>| stamp.map(|stamp| stamp.bytes);
        let emptied =
            now.iter().find(|(file, stamp)| bytes(stamp) == Some(0) && before.get(*file).and_then(bytes) > Some(0));
        emptied.map(|(file, _)| file.as_path())
    }
}
