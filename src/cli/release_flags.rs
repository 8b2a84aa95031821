//! The flags that say which API server to answer as.

use super::outcome::{Failure, report};
use crate::kubernetes::release::{Emulation, FeatureGates, Release};

#[derive(clap::Args)]
#[command(next_help_heading = "Kubernetes")]
pub struct ReleaseFlags {
    /// The cluster's release, from 1.32 to 1.37 [default: 1.34, with the kinds of all and the fixes of later ones]
    #[arg(long, env = "CELADON_KUBE_VERSION", value_name = "VERSION", value_parser = release)]
    kube_version: Option<StatedRelease>,

    /// The feature gates that its API server sets, such as ImageVolume=true,EnvFiles=true; repeatable
    #[arg(long, env = "CELADON_FEATURE_GATES", value_name = "GATES")]
    feature_gates: Vec<FeatureGates>,
}

/// CI systems set a variable that has no value to the empty string, which states none.
type StatedRelease = Option<Release>;

fn release(text: &str) -> Result<StatedRelease, &'static str> {
    (!text.is_empty()).then(|| text.parse()).transpose()
}

impl ReleaseFlags {
    pub fn release(&self) -> Option<Release> {
        self.kube_version.flatten()
    }

    pub fn gates(&self) -> FeatureGates {
        self.feature_gates.iter().copied().fold(FeatureGates::default(), FeatureGates::then)
    }

    /// Warns if another release has to stand in.
    pub fn emulation(&self) -> Result<Emulation, Failure> {
        report(self.release().and_then(Release::if_unknown).as_slice());
        Emulation::new(self.release(), self.gates()).map_err(Failure::message)
    }
}
