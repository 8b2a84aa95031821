//! The policy set that is serving, with what is worked out from it once.

use std::sync::Arc;

use jiff::Timestamp;

use super::inventory::Inventory;
use super::params::{ParamUse, param_uses};
use super::tally::{PolicySeries, route_name};
use crate::apiserver::Bundle;
use crate::document::diagnostic::Diagnostic;
use crate::document::input::Object;
use crate::engine::policy::Phase;
use crate::kubernetes::release::Emulation;

pub struct Loaded {
    pub bundle: Bundle,
    pub inventory: Inventory,
    pub param_uses: Vec<ParamUse>,
    pub series: PolicySeries,
    pub at: Timestamp,
}

impl Loaded {
    /// A set with errors must not serve, unless each of its parts loads by itself.
    pub fn with_errors(
        objects: impl Iterator<Item = Result<Object, Diagnostic>>,
        emulation: Emulation,
    ) -> (Arc<Self>, Vec<Diagnostic>) {
        let mut inventory = Inventory::default();
        let objects = objects.inspect(|object| object.iter().for_each(|object| inventory.add(object)));
        let (bundle, errors) = Bundle::with_errors(objects, emulation);
        let (param_uses, series) = (param_uses(&bundle, &inventory), PolicySeries::new(&bundle.admission));
        (Arc::new(Self { bundle, inventory, param_uses, series, at: Timestamp::now() }), errors)
    }

    /// How many policies each route has.
    pub fn counts(&self) -> [(&'static str, usize); 3] {
        let policies = self.bundle.admission.policies();
        let count = |phase| (route_name(phase), policies.iter().filter(|policy| policy.phase == phase).count());
        [count(Phase::Mutating), count(Phase::Validating), ("authorize", self.bundle.authorization.len())]
    }
}
