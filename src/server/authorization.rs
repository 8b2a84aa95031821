//! Whether the authorization policies can do their work: the API server must send their requests, and `byName` needs a
//! cluster. No problem here holds back readiness, since the other policies still hold.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Weak};
use std::time::Duration;

use arc_swap::ArcSwap;

use super::health::Component;
use super::loaded::Loaded;
use super::logging::listed;
use super::metrics::Metrics;
use crate::cluster::{ClusterCache, backoff};
use crate::document::diagnostic::{Diagnostic, Severity};
use crate::document::input;
use crate::engine::authorization::PolicySet;
use crate::registration::Routing;
use crate::registration::authorization::{Configured, default_cache_ttl};

const POLL_INTERVAL: Duration = Duration::from_millis(400);

pub struct AuthorizationChecks {
    /// The API server's own AuthorizationConfiguration.
    file: Option<PathBuf>,
    /// Without the file, the best guess is that it was generated for the first policies.
    assumed: Routing,
    has_cluster: bool,
    /// The policies and the file's text, as they were last checked.
    seen: (Weak<Loaded>, Option<Result<Vec<u8>, String>>),
    metrics: Arc<Metrics>,
}

impl AuthorizationChecks {
    /// Makes the first check.
    pub fn start(
        loaded: &Arc<ArcSwap<Loaded>>,
        file: Option<PathBuf>,
        cache: Option<&Arc<ClusterCache>>,
        metrics: &Arc<Metrics>,
    ) -> Self {
        let first = loaded.load_full();
        if file.is_none() && !first.bundle.authorization.is_empty() {
            tracing::info!("without --authorization-config, the API server's matchConditions are taken to be current");
        }
        if let Some(cache) = cache {
            tokio::spawn(learn_own_user(Arc::clone(cache), Arc::clone(loaded), Arc::clone(metrics)));
        }
        let (assumed, has_cluster) = (Routing::of(&first.bundle.authorization), cache.is_some());
        let mut checks = Self { file, assumed, has_cluster, seen: Default::default(), metrics: Arc::clone(metrics) };
        checks.update(&first);
        checks
    }

    /// Checks again if the policies or the file have changed.
    pub fn update(&mut self, loaded: &Arc<Loaded>) {
        let read = |file: &PathBuf| std::fs::read(file).map_err(|it| format!("cannot read {}: {it}", file.display()));
        let now = (Arc::downgrade(loaded), self.file.as_ref().map(read));
        if !now.0.ptr_eq(&self.seen.0) || now.1 != self.seen.1 {
            self.seen = now;
            self.check(&loaded.bundle.authorization);
        }
    }

    fn check(&self, policies: &PolicySet) {
        let problem = match self.file.as_deref().zip(self.seen.1.as_ref()) {
            Some((file, Ok(text))) => compare(file, text, policies),
            Some((_, Err(problem))) => Some(problem.clone()),
            None => (!self.assumed.reaches(policies)).then(|| {
                "the policies need new authorization matchConditions, and until the API server has them it skips celadon \
                for some requests that they govern: run `celadon manifests authorization`, install its output, and then \
                restart celadon to clear this, or give it that file with --authorization-config"
                    .to_owned()
            }),
        };
        self.report(Component::AuthorizationConditions, problem);
        if !self.has_cluster {
            let names: Vec<_> = policies.by_name().map(|policy| policy.name.as_str()).collect();
            let problem = format!(
                "byName needs --kubeconfig or --in-cluster, so no request by name can satisfy these policies: {}",
                listed(names.iter())
            );
            self.report(Component::ObjectLookups, (!names.is_empty()).then_some(problem));
        }
    }

    fn report(&self, component: Component, problem: Option<String>) {
        match problem {
            Some(problem) => self.metrics.health.limping(component, problem),
            None => self.metrics.health.working(component),
        }
    }
}

/// Logs the warnings, and returns the errors.
fn compare(file: &Path, text: &[u8], policies: &PolicySet) -> Option<String> {
    let name = file.display().to_string();
    let documents = input::pieces_from(&name, io::Cursor::new(text.to_vec()))
        .flat_map(|piece| piece.map_or_else(|error| vec![Err(error)], |piece| piece.documents()));
    let findings = Configured::read(&name, documents)
        .map_or_else(|error| vec![error], |configured| configured.compare(policies, default_cache_ttl(policies)));
    let (errors, warnings): (Vec<Diagnostic>, _) = findings.into_iter().partition(|it| it.severity == Severity::Error);
    warnings.iter().for_each(|warning| tracing::warn!("{warning}"));
    let remedy = "run `celadon manifests authorization`, and install its output";
    (!errors.is_empty())
        .then(|| format!("{name} needs new matchConditions or settings ({remedy}): {}", listed(errors.iter())))
}

/// Done ahead of any lookup, and only once a policy makes them. It also shows that the connection works.
async fn learn_own_user(cache: Arc<ClusterCache>, loaded: Arc<ArcSwap<Loaded>>, metrics: Arc<Metrics>) {
    while loaded.load().bundle.authorization.by_name().next().is_none() {
        tokio::time::sleep(POLL_INTERVAL).await;
    }
    for pause in backoff(POLL_INTERVAL, Duration::from_secs(5)) {
        match cache.learn_own_user().await {
            Ok(()) => return metrics.health.working(Component::ObjectLookups),
            Err(error) => {
                metrics.health.limping(Component::ObjectLookups, format_args!("byName needs the cluster: {error}"))
            }
        }
        tokio::time::sleep(pause).await;
    }
}
