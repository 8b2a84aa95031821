//! Loading the policy files, and swapping in each good change as a whole.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use arc_swap::ArcSwap;
use jiff::Timestamp;
use tokio::sync::watch;

use super::health::Component;
use super::metrics::Metrics;
use super::tally::{PolicySeries, route_name};
use crate::apiserver::Bundle;
use crate::cel::Input;
use crate::cluster::WatchSet;
use crate::document::diagnostic::Diagnostic;
use crate::document::input;
use crate::engine::policy::{Phase, Policy};
use crate::registration::Routing;
use crate::registration::webhooks::{Plan, spared_warnings};

/// Polling follows a ConfigMap's link swap, and works on network file systems, where a file watch does neither.
const POLL_INTERVAL: Duration = Duration::from_millis(400);
/// A change has to hold still this long, so that a file is not read between its truncation and its last write.
const SETTLING_TIME: Duration = Duration::from_millis(200);
const ERRORS_SHOWN: usize = 5;

/// The set that is serving.
pub struct Loaded {
    pub bundle: Bundle,
    pub series: PolicySeries,
    pub at: Timestamp,
}

impl Loaded {
    fn new(bundle: Bundle) -> Arc<Self> {
        Arc::new(Self { series: PolicySeries::new(&bundle.admission), bundle, at: Timestamp::now() })
    }

    /// How many policies each route has.
    pub fn counts(&self) -> [(&'static str, usize); 3] {
        let policies = self.bundle.admission.policies();
        let count = |phase| (route_name(phase), policies.iter().filter(|policy| policy.phase == phase).count());
        [count(Phase::Mutating), count(Phase::Validating), ("authorize", self.bundle.authorization.len())]
    }
}

pub struct Reloader {
    pub loaded: Arc<ArcSwap<Loaded>>,
    paths: Vec<PathBuf>,
    fingerprint: u64,
    /// What the API server's matchConditions are taken to be.
    routing: Routing,
    /// Present with a cluster connection.
    wants: Option<watch::Sender<WatchSet>>,
    /// Present with `--register`: the plan, and the namespaces that it spares.
    registration: Option<(watch::Sender<Arc<Plan>>, Vec<String>)>,
    metrics: Arc<Metrics>,
}

impl Reloader {
    /// Loads the first set, which has to be good.
    pub fn new(paths: Vec<PathBuf>, metrics: Arc<Metrics>) -> Result<Self, Vec<Diagnostic>> {
        let fingerprint = fingerprint(&paths);
        let loaded = Loaded::new(Bundle::load(&paths)?);
        let routing = Routing::of(&loaded.bundle.authorization);
        let loaded = Arc::new(ArcSwap::new(loaded));
        Ok(Self { loaded, paths, fingerprint, routing, wants: None, registration: None, metrics })
    }

    pub fn wants(&mut self) -> watch::Receiver<WatchSet> {
        self.wants.get_or_insert_default().subscribe()
    }

    pub fn plans(&mut self, spared_namespaces: Vec<String>) -> watch::Receiver<Arc<Plan>> {
        self.registration.insert((watch::Sender::default(), spared_namespaces)).0.subscribe()
    }

    /// Tells the logs, the metrics and the subscribers about the set that is serving.
    pub fn announce(&self) {
        let (loaded, health) = (self.loaded.load(), &self.metrics.health);
        let Bundle { admission, authorization, .. } = &loaded.bundle;
        let counts @ [(_, mutating), (_, validating), (_, authorizing)] = loaded.counts();
        for (route, count) in counts {
            self.metrics.policies.with_label_values(&[route]).set(count.try_into().unwrap_or(i64::MAX));
        }
        tracing::info!(mutating, validating, authorizing, "policies loaded");
        health.working(Component::Policies);
        if loaded.bundle.is_empty() {
            tracing::warn!("there are no policies, so every request is admitted");
        }
        match &self.wants {
            Some(wants) => drop(wants.send_replace(WatchSet::of(admission))),
            None => admission.policies().iter().for_each(warn_without_cluster),
        }
        if let Some((plans, spared)) = &self.registration {
            spared_warnings(admission, spared).iter().for_each(|warning| tracing::warn!("{}", warning.message));
            plans.send_replace(Arc::new(Plan::of(admission)));
        }
        if self.routing.reaches(authorization) {
            health.working(Component::AuthorizationConditions);
        } else {
            let problem = "the policies need new authorization matchConditions, and until the API server has them it \
                skips celadon for some requests that they govern: run `celadon manifests authorization`, install its \
                output, and then restart celadon to clear this";
            health.failing(Component::AuthorizationConditions, problem);
        }
        let names = admission.policies().iter().map(|policy| policy.name.as_str());
        let names = names.chain(authorization.selector_policies().iter().map(|policy| policy.name.as_str()));
        let names: HashSet<_> = names.chain(authorization.allow_lists().iter().map(|list| list.label())).collect();
        self.metrics.keep_only_policies(&names);
    }

    /// Watches the files for as long as `is_wanted` says. It blocks, since compiling a large set takes a while.
    pub fn watch(mut self, is_wanted: impl Fn() -> bool) {
        while is_wanted() {
            std::thread::sleep(POLL_INTERVAL);
            let seen = fingerprint(&self.paths);
            if seen == self.fingerprint {
                continue;
            }
            std::thread::sleep(SETTLING_TIME);
            let result = Bundle::load(&self.paths);
            // Otherwise some files may be old and some new.
            if fingerprint(&self.paths) == seen {
                self.fingerprint = seen;
                self.swap(result);
            }
        }
    }

    fn swap(&self, result: Result<Bundle, Vec<Diagnostic>>) {
        let problem = match result.map(Loaded::new) {
            Ok(loaded) if loaded.bundle.is_empty() && !self.loaded.load().bundle.is_empty() => {
                "the files suddenly hold no policy; restart celadon if that is meant".to_owned()
            }
            Ok(loaded) => {
                self.loaded.store(loaded);
                self.announce();
                return self.metrics.reloads.with_label_values(&["success"]).inc();
            }
            Err(errors) => {
                let shown: Vec<_> = errors.iter().take(ERRORS_SHOWN).map(ToString::to_string).collect();
                format!("{} error(s): {}", errors.len(), shown.join("; "))
            }
        };
        let problem = format_args!("the reload failed, so the last good policies go on serving: {problem}");
        self.metrics.health.failing(Component::Policies, problem);
        self.metrics.reloads.with_label_values(&["failure"]).inc();
    }
}

fn warn_without_cluster(policy: &Policy) {
    let uses = |variable| policy.expressions().any(|(_, program)| program.reads(variable));
    let criteria = policy.bindings.iter().map(|binding| &binding.resources).chain([&policy.constraints]);
    let needs = [
        (
            "namespaces",
            criteria.into_iter().any(|it| !it.namespace_selector.is_empty()) || uses(Input::NamespaceObject),
        ),
        ("params", policy.param_kind.is_some()),
        ("the authorizer", uses(Input::Authorizer) || uses(Input::RequestResource)),
    ];
    let needs: Vec<_> = needs.into_iter().filter_map(|(what, is_needed)| is_needed.then_some(what)).collect();
    if !needs.is_empty() {
        let needs = needs.join(" and ");
        tracing::warn!(
            policy = policy.name.as_str(),
            "this policy needs {needs}, but without --kubeconfig or --in-cluster it sees only the policy files"
        );
    }
}

/// Changes when any file is added, removed, replaced or written.
fn fingerprint(paths: &[PathBuf]) -> u64 {
    let mut hasher = DefaultHasher::new();
    match input::files(paths) {
        Err(errors) => errors.iter().for_each(|error| error.message.hash(&mut hasher)),
        Ok(files) => {
            for file in files {
                file.hash(&mut hasher);
                let Ok(facts) = file.metadata() else { continue };
                (facts.len(), facts.modified().ok()).hash(&mut hasher);
                #[cfg(unix)]
                {
                    use std::os::unix::fs::MetadataExt;
                    // A copy can keep the time of modification, but not these.
                    (facts.ino(), facts.ctime(), facts.ctime_nsec()).hash(&mut hasher);
                }
            }
        }
    }
    hasher.finish()
}
