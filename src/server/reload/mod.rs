//! Loading the policy files and ConfigMaps, and swapping in each good change as a whole.

mod announce;
mod events;
mod files;
mod units;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use arc_swap::ArcSwap;
use kube::Client;
use tokio::sync::watch;

use super::authorization::AuthorizationChecks;
use super::health::Component;
use super::inventory::Inventory;
use super::loaded::Loaded;
use super::logging::listed;
use super::metrics::Metrics;
use crate::cluster::{ConfigMaps, follow_config_maps};
use crate::document::diagnostic::Diagnostic;
use crate::document::input::{self, Object};
use crate::document::value::selector::LabelSelector;
use crate::kubernetes::release::Emulation;
pub use announce::Announcer;
use events::Events;
use files::Files;
use units::Units;

/// Polling follows a ConfigMap's link swap, and works on network file systems, where a file watch does neither.
const POLL_INTERVAL: Duration = Duration::from_millis(400);
/// A change has to hold still this long, so that a file is not read between its truncation and its last write.
const SETTLING_TIME: Duration = Duration::from_millis(200);

pub struct Reloader {
    pub loaded: Arc<ArcSwap<Loaded>>,
    pub announcer: Announcer,
    paths: Vec<PathBuf>,
    emulation: Emulation,
    /// The files of the set that is serving.
    accepted: Files,
    files_hold_policies: bool,
    /// Their objects, if there are ConfigMaps to join them with.
    file_objects: Option<Vec<Object>>,
    config_maps: Option<FromCluster>,
    metrics: Arc<Metrics>,
}

struct FromCluster {
    seen: watch::Receiver<ConfigMaps>,
    units: Units,
    events: Events,
}

/// The files alone, and their objects if those were asked for.
type Read = (Arc<Loaded>, Option<Vec<Object>>);

fn read(paths: &[PathBuf], emulation: Emulation, keeps_objects: bool) -> Result<Read, Vec<Diagnostic>> {
    let mut kept = keeps_objects.then(Vec::new);
    let objects =
        input::stream(paths).inspect(|object| kept.iter_mut().for_each(|kept| kept.extend(object.iter().cloned())));
    let (loaded, errors) = Loaded::with_errors(objects, emulation);
    if errors.is_empty() { Ok((loaded, kept)) } else { Err(errors) }
}

impl Reloader {
    /// Loads the first set, which has to be good.
    pub fn new(
        paths: Vec<PathBuf>,
        emulation: Emulation,
        has_config_maps: bool,
        metrics: Arc<Metrics>,
    ) -> Result<Self, Vec<Diagnostic>> {
        let (accepted, (loaded, file_objects)) = (Files::at(&paths), read(&paths, emulation, has_config_maps)?);
        let (announcer, files_hold_policies) = (Announcer::new(Arc::clone(&metrics)), !loaded.bundle.is_empty());
        let loaded = Arc::new(ArcSwap::new(loaded));
        Ok(Self {
            loaded,
            announcer,
            paths,
            emulation,
            accepted,
            files_hold_policies,
            file_objects,
            config_maps: None,
            metrics,
        })
    }

    /// Readiness waits until they have been listed and loaded.
    pub fn follow(&mut self, client: Client, namespace: String, selector: LabelSelector) {
        self.metrics.health.wait_for(Component::PolicyConfigMaps);
        let (sender, seen) = watch::channel(ConfigMaps::default());
        let events = Events::new(client.clone(), &namespace);
        tokio::spawn(follow_config_maps(client, namespace, selector, sender));
        self.config_maps = Some(FromCluster { seen, units: Units::new(self.emulation), events });
    }

    pub fn announce_first(&self) {
        self.announcer.announce(&self.loaded.load(), &Inventory::default());
        self.metrics.health.working(Component::Policies);
    }

    /// Watches for as long as `is_wanted` says. It blocks, since compiling a large set takes a while.
    pub fn watch(mut self, mut checks: AuthorizationChecks, is_wanted: impl Fn() -> bool) {
        let mut tried = self.accepted.clone();
        while is_wanted() {
            std::thread::sleep(POLL_INTERVAL);
            checks.update(&self.loaded.load());
            if self.config_maps.as_ref().is_some_and(|it| it.seen.has_changed().unwrap_or(false)) {
                self.join(false);
            }
            let seen = Files::at(&self.paths);
            if seen == tried {
                continue;
            }
            std::thread::sleep(SETTLING_TIME);
            let result = self.load(&seen);
            // Otherwise some files may be old and some new.
            if Files::at(&self.paths) == seen {
                tried = seen.clone();
                self.accept(result, seen, &mut checks);
            }
        }
    }

    fn load(&self, files: &Files) -> Result<Read, String> {
        if let Some(file) = files.emptied_since(&self.accepted) {
            return Err(format!(
                "{} is suddenly empty; if that is meant, delete it or put a comment in it",
                file.display()
            ));
        }
        let failed = |errors: Vec<Diagnostic>| format!("{} error(s): {}", errors.len(), listed(errors.iter()));
        let (loaded, objects) = read(&self.paths, self.emulation, self.file_objects.is_some()).map_err(failed)?;
        if loaded.bundle.is_empty() && self.files_hold_policies {
            return Err("the files suddenly hold no policy; restart celadon if that is meant".to_owned());
        }
        Ok((loaded, objects))
    }

    fn accept(&mut self, result: Result<Read, String>, files: Files, checks: &mut AuthorizationChecks) {
        let outcome = match result {
            Ok((loaded, objects)) => {
                (self.accepted, self.files_hold_policies, self.file_objects) =
                    (files, !loaded.bundle.is_empty(), objects);
                if self.config_maps.is_some() {
                    self.join(true)
                } else {
                    self.swap(loaded)
                }
                self.metrics.health.working(Component::Policies);
                checks.update(&self.loaded.load());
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

    /// Serves the last good files together with what the ConfigMaps hold now.
    fn join(&mut self, have_files_changed: bool) {
        let (Some(FromCluster { seen, units, events }), Some(files)) = (&mut self.config_maps, &self.file_objects)
        else {
            return;
        };
        let ConfigMaps { listed: config_maps, problem } = seen.borrow_and_update().clone();
        let has_changed = units.update(files, config_maps.iter().flat_map(|it| it.values()).map(|it| it.value()));
        let objects = files.iter().chain(units.objects()).cloned().map(Ok);
        let joined = (has_changed || have_files_changed).then(|| Loaded::with_errors(objects, self.emulation));
        self.metrics.config_maps.reset();
        for unit in units.iter() {
            self.metrics.config_maps.with_label_values(&[unit.name.as_str(), unit.state()]).set(1);
        }
        events.report(units);
        let mut problems: Vec<_> = problem.into_iter().chain(units.iter().filter_map(|unit| unit.problem())).collect();
        if let Some((loaded, errors)) = joined {
            // Each part loads by itself, so these only say what a file's exception cannot do to a ConfigMap's policy.
            problems.extend(errors.iter().map(ToString::to_string));
            self.swap(loaded);
        }
        let (health, component) = (&self.metrics.health, Component::PolicyConfigMaps);
        match (config_maps.is_some(), problems.is_empty()) {
            (true, true) => health.working(component),
            (true, false) => health.limping(component, listed(problems.iter())),
            (false, true) => {}
            (false, false) => health.failing(component, listed(problems.iter())),
        }
    }

    fn swap(&self, loaded: Arc<Loaded>) {
        let before = self.loaded.swap(Arc::clone(&loaded));
        self.announcer.announce(&loaded, &before.inventory);
    }
}
