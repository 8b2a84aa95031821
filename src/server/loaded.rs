//! The policy set that is serving, with what is worked out from it once.

use std::path::PathBuf;
use std::sync::Arc;

use jiff::Timestamp;

use super::inventory::Inventory;
use super::params::{ParamUse, param_uses};
use super::tally::{PolicySeries, route_name};
use crate::apiserver::Bundle;
use crate::document::diagnostic::Diagnostic;
use crate::document::input;
use crate::engine::policy::Phase;

pub struct Loaded {
    pub bundle: Bundle,
    pub inventory: Inventory,
    pub param_uses: Vec<ParamUse>,
    pub series: PolicySeries,
    pub at: Timestamp,
}

impl Loaded {
    pub fn from_files(paths: &[PathBuf]) -> Result<Arc<Self>, Vec<Diagnostic>> {
        let mut inventory = Inventory::default();
        let objects = input::stream(paths).inspect(|object| object.iter().for_each(|object| inventory.add(object)));
        let bundle = Bundle::from_objects(objects)?;
        let (param_uses, series) = (param_uses(&bundle, &inventory), PolicySeries::new(&bundle.admission));
        Ok(Arc::new(Self { bundle, inventory, param_uses, series, at: Timestamp::now() }))
    }

    /// How many policies each route has.
    pub fn counts(&self) -> [(&'static str, usize); 3] {
        let policies = self.bundle.admission.policies();
        let count = |phase| (route_name(phase), policies.iter().filter(|policy| policy.phase == phase).count());
        [count(Phase::Mutating), count(Phase::Validating), ("authorize", self.bundle.authorization.len())]
    }
}
