//! Tells the log, the metrics, the watches and the registration about each set that begins to serve.

use std::collections::HashSet;
use std::sync::Arc;

use tokio::sync::watch;

use crate::apiserver::Bundle;
use crate::cel::Input;
use crate::cluster::WatchSet;
use crate::document::diagnostic::Diagnostic;
use crate::engine::policy::Policy;
use crate::registration::webhooks::Plan;
use crate::server::inventory::{Changes, Inventory, Name};
use crate::server::loaded::Loaded;
use crate::server::logging::listed;
use crate::server::metrics::Metrics;
use crate::server::params;
use crate::server::tally::route_name;

pub struct Announcer {
    /// Present with a cluster connection.
    watch_sets: Option<watch::Sender<WatchSet>>,
    /// Present with `--register`: the plan, and the namespaces that it spares.
    registration: Option<(watch::Sender<Arc<Plan>>, Vec<String>)>,
    pub warns_of_workloads: bool,
    metrics: Arc<Metrics>,
}

impl Announcer {
    pub fn new(metrics: Arc<Metrics>) -> Self {
        Self { watch_sets: None, registration: None, warns_of_workloads: false, metrics }
    }

    pub fn watch_sets(&mut self) -> watch::Receiver<WatchSet> {
        self.watch_sets.get_or_insert_default().subscribe()
    }

    pub fn plans(&mut self, spared_namespaces: Vec<String>) -> watch::Receiver<Arc<Plan>> {
        self.registration.insert((watch::Sender::default(), spared_namespaces)).0.subscribe()
    }

    pub fn announce(&self, loaded: &Loaded, before: &Inventory) {
        let (Bundle { admission, .. }, health) = (&loaded.bundle, &self.metrics.health);
        log_set(loaded, before);
        self.set_metrics(loaded);
        if let Some(watch_sets) = &self.watch_sets {
            if loaded.inventory.data().next().is_some() {
                let unused = listed(loaded.inventory.data());
                tracing::warn!(
                    "params and other data come from the cluster, so those in the files are not used: {unused}"
                );
            }
            watch_sets.send_replace(WatchSet::of(admission));
        } else {
            admission.policies().iter().for_each(warn_without_cluster);
            params::check(&loaded.param_uses, None, health);
        }
        if let Some((plans, spared)) = &self.registration {
            let mut plan = Plan::of(admission);
            if self.warns_of_workloads {
                plan.warn_of_workloads();
            }
            plan.warnings(admission, spared).iter().for_each(log_warning);
            plans.send_replace(Arc::new(plan));
        }
    }

    fn set_metrics(&self, loaded: &Loaded) {
        let Bundle { admission, authorization, .. } = &loaded.bundle;
        for (route, count) in loaded.counts() {
            self.metrics.policies.with_label_values(&[route]).set(count.try_into().unwrap_or(i64::MAX));
        }
        self.metrics.unbound_policies.reset();
        for policy in admission.policies().iter().filter(|policy| policy.bindings.is_empty()) {
            self.metrics.unbound_policies.with_label_values(&[route_name(policy.phase), policy.name.as_str()]).set(1);
        }
        let names = admission.policies().iter().map(|policy| policy.name.as_str());
        let names = names.chain(authorization.selector_policies().iter().map(|policy| policy.name.as_str()));
        let names: HashSet<_> = names.chain(authorization.allow_lists().iter().map(|list| list.label())).collect();
        self.metrics.keep_only_policies(&names);
        self.metrics.keep_only_exceptions(&admission.exceptions().map(|exception| exception.name.as_str()).collect());
        self.metrics.exception_expiry.reset();
        for exception in admission.exceptions() {
            if let Some((expires, _)) = exception.expires {
                self.metrics.exception_expiry.with_label_values(&[exception.name.as_str()]).set(expires.as_second());
            }
        }
    }
}

fn log_set(loaded: &Loaded, before: &Inventory) {
    let Changes { added, changed, removed, lost_bindings } = loaded.inventory.changes_since(before);
    let names = |names: &[&Name]| names.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ");
    let [(_, mutating), (_, validating), (_, authorizing)] = loaded.counts();
    tracing::info!(
        mutating,
        validating,
        authorizing,
        hash = loaded.inventory.hash(),
        added = names(&added),
        changed = names(&changed),
        removed = names(&removed),
        "policies loaded"
    );
    for policy in removed {
        tracing::warn!(policy = policy.name, "{policy} was removed, and is no longer in force");
    }
    for (policy, binding) in lost_bindings {
        tracing::warn!(policy = policy.name, binding, "{policy} has lost its binding {binding}");
    }
    loaded.bundle.notices.iter().for_each(log_warning);
    if loaded.bundle.is_empty() {
        tracing::warn!("there are no policies, so every request is admitted");
    }
}

fn log_warning(warning: &Diagnostic) {
    tracing::warn!(rule = warning.rule, note = warning.note.as_deref(), "{warning}");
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
