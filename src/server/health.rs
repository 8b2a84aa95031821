//! The state of each background job, kept once for logs, metrics, `/readyz` and `/statusz`.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::sync::{Mutex, MutexGuard, PoisonError};

use prometheus::IntGaugeVec;
use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Component {
    Policies,
    PolicyConfigMaps,
    Certificate,
    Cluster,
    Params,
    Registration,
    AuthorizationConditions,
    ObjectLookups,
}

impl Component {
    fn name(self) -> &'static str {
        match self {
            Self::Policies => "policies",
            Self::PolicyConfigMaps => "policy-config-maps",
            Self::Certificate => "certificate",
            Self::Cluster => "cluster",
            Self::Params => "params",
            Self::Registration => "registration",
            Self::AuthorizationConditions => "authorization-conditions",
            Self::ObjectLookups => "object-lookups",
        }
    }
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct State {
    /// Whether it has ever worked. Readiness asks no more, because the last good result goes on serving.
    pub started: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub problem: Option<String>,
}

#[derive(Debug)]
pub struct Health {
    states: Mutex<BTreeMap<&'static str, State>>,
    healthy: IntGaugeVec,
}

impl Health {
    pub fn new(healthy: IntGaugeVec) -> Self {
        Self { states: Mutex::default(), healthy }
    }

    /// Holds back readiness until `component` has worked once.
    pub fn wait_for(&self, component: Component) {
        self.lock().entry(component.name()).or_default();
        self.healthy.with_label_values(&[component.name()]).set(0);
    }

    pub fn working(&self, component: Component) {
        let component = component.name();
        let before = self.lock().insert(component, State { started: true, problem: None });
        self.healthy.with_label_values(&[component]).set(1);
        if before.is_some_and(|state| state.problem.is_some()) {
            tracing::info!(component, "recovered");
        }
    }

    /// Records a problem, and logs it unless it is the same as last time.
    pub fn failing(&self, component: Component, problem: impl Display) {
        let (component, problem) = (component.name(), problem.to_string());
        let before = self.lock().entry(component).or_default().problem.replace(problem.clone());
        self.healthy.with_label_values(&[component]).set(0);
        if before.as_ref() != Some(&problem) {
            tracing::error!(component, "{problem}");
        }
    }

    /// Records a problem that does not hold back readiness.
    pub fn limping(&self, component: Component, problem: impl Display) {
        self.lock().entry(component.name()).or_default().started = true;
        self.failing(component, problem);
    }

    pub fn is_failing(&self, component: Component) -> bool {
        self.lock().get(component.name()).is_some_and(|state| state.problem.is_some())
    }

    pub fn has_started(&self, component: Component) -> bool {
        self.lock().get(component.name()).is_none_or(|state| state.started)
    }

    pub fn states(&self) -> BTreeMap<&'static str, State> {
        self.lock().clone()
    }

    fn lock(&self) -> MutexGuard<'_, BTreeMap<&'static str, State>> {
        self.states.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
