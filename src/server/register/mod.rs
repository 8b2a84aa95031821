//! Keeping a pair of existing webhook configurations in step with the policies and the certificate.
//!
//! They are updated and never created, so that whatever made them also removes them for good.

mod platform;

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::{Duration, Instant};

use k8s_openapi::api::admissionregistration::v1::{MutatingWebhookConfiguration, ValidatingWebhookConfiguration};
use kube::api::{Api, ApiResource, DynamicObject, PostParams};
use kube::{Client, ResourceExt};
use serde_json::Value;
use tokio::sync::watch;

use super::digest::sha256;
use super::health::Component;
use super::metrics::Metrics;
use super::tls::Tls;
use crate::cluster;
use crate::engine::policy::Phase;
use crate::registration::webhooks::{FIRST_PASS, IF_NEEDED, Plan, WebhookEndpoint};

/// Identifies what the last writer wanted, which tells another replica's update from an outside edit.
const REVISION: &str = "celadon.dev/revision";
const CHECK_INTERVAL: Duration = Duration::from_secs(5);
const FIRST_RETRY: Duration = Duration::from_millis(500);
/// A ConfigMap reaches each replica in its own time. One that is behind must not undo the others' work meanwhile.
const STALE_REPLICA_GRACE: Duration = Duration::from_secs(180);

#[derive(Debug, thiserror::Error)]
enum Error {
    #[error(transparent)]
    Cluster(#[from] cluster::Error),
    #[error("some requests would be refused until the problem with the cluster is fixed")]
    Premature,
}

pub struct Registrar {
    pub client: Client,
    pub name: String,
    pub endpoint: WebhookEndpoint,
    pub plans: watch::Receiver<Arc<Plan>>,
    pub tls: Arc<Tls>,
    pub metrics: Arc<Metrics>,
}

/// What this replica remembers of one configuration.
#[derive(Default)]
struct Memory {
    /// The revision that it last wanted and saw in place.
    achieved: Option<String>,
    overruled_since: Option<Instant>,
    /// The webhooks as the API server stored them at the last write. Its own admission may have changed them.
    stored: Option<Vec<Value>>,
    /// The labels of the namespaces that the platform is known to spare.
    spared_by: BTreeSet<String>,
}

impl Memory {
    fn should_write(&mut self, wanted: &str, found: Option<&str>, now: Instant) -> bool {
        let overruled = self.achieved.as_deref() == Some(wanted) && found.is_some_and(|found| found != wanted);
        !overruled || now.duration_since(*self.overruled_since.get_or_insert(now)) >= STALE_REPLICA_GRACE
    }
}

impl Registrar {
    pub async fn run(mut self) {
        let health = &self.metrics.health;
        // Sending requests here any sooner would fail them.
        while ![Component::Certificate, Component::Cluster, Component::PolicyConfigMaps]
            .into_iter()
            .all(|it| health.has_started(it))
        {
            tokio::time::sleep(Duration::from_millis(20)).await;
        }
        let mut authorities = self.tls.authorities.subscribe();
        let (mut mutating, mut validating) = (Memory::default(), Memory::default());
        let (started, new_pauses) = (Instant::now(), || cluster::backoff(FIRST_RETRY, CHECK_INTERVAL));
        let mut pauses = new_pauses();
        loop {
            let may_be_upgrading = started.elapsed() < STALE_REPLICA_GRACE;
            let plan = Arc::clone(&self.plans.borrow_and_update());
            let bundle = authorities.borrow_and_update().clone();
            let first = self.reconcile(Phase::Mutating, &plan, &bundle, may_be_upgrading, &mut mutating).await;
            let second = self.reconcile(Phase::Validating, &plan, &bundle, may_be_upgrading, &mut validating).await;
            let pause = match first.and_then(|first| Ok(second? && first)) {
                Ok(in_place) => {
                    self.tls.registered_authorities.store(in_place.then(|| Arc::new(bundle)));
                    health.working(Component::Registration);
                    pauses = new_pauses();
                    CHECK_INTERVAL
                }
                Err(Error::Cluster(error)) if error.is_conflict() => Duration::from_millis(50),
                Err(error) => {
                    health.failing(Component::Registration, format_args!("cannot register the webhooks: {error}"));
                    pauses.next().unwrap_or(CHECK_INTERVAL)
                }
            };
            tokio::select! {
                () = tokio::time::sleep(pause) => {}
                Ok(()) = self.plans.changed() => {}
                Ok(()) = authorities.changed() => {}
            }
        }
    }

    /// Says whether the configuration now holds what this replica wants.
    async fn reconcile(
        &self,
        phase: Phase,
        plan: &Plan,
        bundle: &str,
        may_be_upgrading: bool,
        memory: &mut Memory,
    ) -> Result<bool, Error> {
        let resource = match phase {
            Phase::Mutating => ApiResource::erase::<MutatingWebhookConfiguration>(&()),
            Phase::Validating => ApiResource::erase::<ValidatingWebhookConfiguration>(&()),
        };
        let api = Api::<DynamicObject>::all_with(self.client.clone(), &resource);
        let mut live = cluster::call(api.get(&self.name)).await?;
        let (found, mut wanted) = (webhooks(&live), plan.webhooks(phase, &self.endpoint, Some(bundle)));
        if may_be_upgrading {
            avoid_unknown_route(&found, &mut wanted);
        }
        let revision = sha256(Value::from(wanted.as_slice()).to_string());
        let found_revision = live.annotations().get(REVISION).map(String::as_str);
        // Better to fail an install than to put a policy in force that cannot read its params.
        if found_revision.is_none() && memory.achieved.is_none() && self.metrics.health.is_failing(Component::Cluster) {
            return Err(Error::Premature);
        }
        let additions = platform::enforcer_additions(&live, &found, &wanted);
        let is_in_place = found == wanted || additions.is_some() || memory.stored.as_ref() == Some(&found);
        let (kind, name) = (&resource.kind, &self.name);
        if !is_in_place || found_revision != Some(&revision) {
            if !memory.should_write(&revision, found_revision, Instant::now()) {
                return Ok(false);
            }
            live.annotations_mut().insert(REVISION.into(), revision.clone());
            live.data = serde_json::json!({"webhooks": wanted});
            let options = PostParams { field_manager: Some("celadon".into()), ..PostParams::default() };
            let stored = webhooks(&cluster::call(api.replace(name, &options, &live)).await?);
            tracing::info!(kind, name, webhooks = wanted.len(), "registered");
            if stored != wanted {
                tracing::warn!(kind, name, "the cluster changed the webhooks as it stored them, so they may get less");
            }
            memory.stored = Some(stored);
        } else if let Some(labels) = additions.filter(|labels| !labels.is_subset(&memory.spared_by)) {
            let shown = Vec::from_iter(labels.iter().map(String::as_str)).join(", ");
            tracing::warn!(
                kind,
                name,
                "the platform spares some namespaces, by their labels {shown}, so no policy applies there"
            );
            memory.spared_by = labels;
        }
        (memory.achieved, memory.overruled_since) = (Some(revision), None);
        Ok(true)
    }
}

fn webhooks(configuration: &DynamicObject) -> Vec<Value> {
    configuration.data["webhooks"].as_array().cloned().unwrap_or_default()
}

/// Version 0.1.0 has no route for the first pass. While its replicas may still get calls, `/mutate` stands in for it.
fn avoid_unknown_route(found: &[Value], wanted: &mut [Value]) {
    let calls =
        |part| found.iter().any(|webhook| webhook["clientConfig"].to_string().contains(&format!("/mutate{part}")));
    if calls(IF_NEEDED) && !calls(FIRST_PASS) {
        for config in wanted.iter_mut().map(|webhook| &mut webhook["clientConfig"]) {
            let pointer = if config["url"].is_string() { "/url" } else { "/service/path" };
            if let Some(Value::String(path)) = config.pointer_mut(pointer) {
                *path = path.replace(FIRST_PASS, "");
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_replica_that_is_behind_defers_for_a_while() {
        let (now, mut memory) = (Instant::now(), Memory { achieved: Some("old".into()), ..Memory::default() });
        assert!(memory.should_write("old", Some("old"), now), "an outside edit is undone at once");
        assert!(memory.should_write("old", None, now), "so is a reset by the installer");
        assert!(memory.should_write("newer", Some("new"), now), "its own news goes out at once");
        assert!(!memory.should_write("old", Some("new"), now));
        assert!(memory.should_write("old", Some("new"), now + STALE_REPLICA_GRACE));
    }
}
