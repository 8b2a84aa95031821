//! Loading the policy files, and swapping in each good change as a whole.

mod announce;
mod files;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use arc_swap::ArcSwap;

use super::authorization::AuthorizationChecks;
use super::health::Component;
use super::inventory::Inventory;
use super::loaded::Loaded;
use super::logging::listed;
use super::metrics::Metrics;
use crate::document::diagnostic::Diagnostic;
pub use announce::Announcer;
use files::Files;

/// Polling follows a ConfigMap's link swap, and works on network file systems, where a file watch does neither.
const POLL_INTERVAL: Duration = Duration::from_millis(400);
/// A change has to hold still this long, so that a file is not read between its truncation and its last write.
const SETTLING_TIME: Duration = Duration::from_millis(200);

pub struct Reloader {
    pub loaded: Arc<ArcSwap<Loaded>>,
    pub announcer: Announcer,
    paths: Vec<PathBuf>,
    /// The files of the set that is serving.
    accepted: Files,
    metrics: Arc<Metrics>,
}

impl Reloader {
    /// Loads the first set, which has to be good.
    pub fn new(paths: Vec<PathBuf>, metrics: Arc<Metrics>) -> Result<Self, Vec<Diagnostic>> {
        let (accepted, loaded) = (Files::at(&paths), Loaded::from_files(&paths)?);
        let announcer = Announcer::new(Arc::clone(&metrics));
        Ok(Self { loaded: Arc::new(ArcSwap::new(loaded)), announcer, paths, accepted, metrics })
    }

    pub fn announce_first(&self) {
        self.announcer.announce(&self.loaded.load(), &Inventory::default());
    }

    /// Watches the files for as long as `is_wanted` says. It blocks, since compiling a large set takes a while.
    pub fn watch(mut self, mut checks: AuthorizationChecks, is_wanted: impl Fn() -> bool) {
        let mut tried = self.accepted.clone();
        while is_wanted() {
            std::thread::sleep(POLL_INTERVAL);
            checks.update(&self.loaded.load());
            let seen = Files::at(&self.paths);
            if seen == tried {
                continue;
            }
            std::thread::sleep(SETTLING_TIME);
            let result = self.load(&seen);
            // Otherwise some files may be old and some new.
            if Files::at(&self.paths) == seen {
                tried = seen.clone();
                self.swap(result, seen, &mut checks);
            }
        }
    }

    fn load(&self, files: &Files) -> Result<Arc<Loaded>, String> {
        if let Some(file) = files.emptied_since(&self.accepted) {
            return Err(format!(
                "{} is suddenly empty; if that is meant, delete it or put a comment in it",
                file.display()
            ));
        }
        let failed = |errors: Vec<Diagnostic>| format!("{} error(s): {}", errors.len(), listed(errors.iter()));
        let loaded = Loaded::from_files(&self.paths).map_err(failed)?;
        if loaded.bundle.is_empty() && !self.loaded.load().bundle.is_empty() {
            return Err("the files suddenly hold no policy; restart celadon if that is meant".to_owned());
        }
        Ok(loaded)
    }

    fn swap(&mut self, result: Result<Arc<Loaded>, String>, files: Files, checks: &mut AuthorizationChecks) {
        let outcome = match result {
            Ok(loaded) => {
                self.accepted = files;
                let before = self.loaded.swap(Arc::clone(&loaded));
                self.announcer.announce(&loaded, &before.inventory);
                checks.update(&loaded);
                "success"
            }
            Err(problem) => {
                let problem = format_args!("the reload failed, so the last good policies go on serving: {problem}");
                self.metrics.health.failing(Component::Policies, problem);
                "failure"
            }
        };
        self.metrics.reloads.with_label_values(&[outcome]).inc();
    }
}
