//! The API server whose answers to give: its release, and the feature gates that it was started with.

use super::{FeatureGates, Gate, Release};

/// The newest release whose CEL functions compile when no release is stated.
const ASSUMED_FUNCTIONS: Release = Release(35);

/// The default states nothing. It has the fields and gates of [`Release::BASE`], the kinds of every release, and the
/// fixes that later releases made to mutation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Emulation {
    stated: Option<Release>,
    /// CEL of this release compiles too, though the stated one lacks it.
    tolerated: Option<Release>,
    gates: FeatureGates,
}

impl Emulation {
    /// Refuses the gates that would keep that release's API server from starting.
    pub fn new(stated: Option<Release>, gates: FeatureGates) -> Result<Self, String> {
        let emulation = Self { stated, tolerated: None, gates };
        gates.check(emulation.release()).map(|()| emulation)
    }

    /// The same gates in another release.
    pub fn at(self, release: Release) -> Self {
        Self { stated: Some(release), ..self }
    }

    /// Compiles the CEL of a later release too.
    pub fn tolerating(self, release: Release) -> Self {
        Self { tolerated: self.tolerated.max(Some(release)), ..self }
    }

    /// Refuses no CEL that compiles by default, for expressions that celadon may be the one to run.
    pub fn tolerating_default_cel(self) -> Self {
        self.tolerating(ASSUMED_FUNCTIONS)
    }

    /// As it was given, so it may be one that we do not know.
    pub fn stated(self) -> Option<Release> {
        self.stated
    }

    pub fn gates(self) -> FeatureGates {
        self.gates
    }

    /// The known release whose data apply.
    #[inline]
    pub fn release(self) -> Release {
        self.stated.map_or(Release::BASE, Release::nearest_known)
    }

    /// Whether the release is this minor version or a later one.
    #[inline]
    pub fn is_since(self, minor: u8) -> bool {
        self.release() >= Release(minor)
    }

    /// Whether to fail as the API server did before a fix.
    #[inline]
    pub fn lacks_fix(self, fixed_in: Release) -> bool {
        self.stated.is_some_and(|stated| stated < fixed_in)
    }

    /// Whether CEL that came with a release compiles.
    pub fn compiles(self, since: Release) -> bool {
        Some(since) <= self.tolerated || since <= self.stated.map_or(ASSUMED_FUNCTIONS, Release::nearest_known)
    }

    #[inline]
    pub fn is_on(self, gate: Gate) -> bool {
        self.gates.setting(gate).unwrap_or_else(|| gate.is_on_by_default(self.release()))
    }

    /// Whether the release has the gate, and so its fields, but it is off.
    #[inline]
    pub fn is_off(self, gate: Gate) -> bool {
        gate.first_release() <= self.release() && !self.is_on(gate)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn emulation(minor: Option<u8>, gates: &str) -> Result<Emulation, String> {
        Emulation::new(minor.map(Release), gates.parse()?)
    }

    #[test]
    fn a_gate_follows_the_release_unless_it_is_set() {
        let has_images = |minor, gates| emulation(minor, gates).unwrap().is_on(Gate::ImageVolume);
        assert_eq!([None, Some(34), Some(35), Some(99)].map(|minor| has_images(minor, "")), [false, false, true, true]);
        assert!(has_images(None, "ImageVolume=true") && !has_images(Some(35), "ImageVolume=false"));
        assert!(has_images(Some(33), "ImageVolume=false, ImageVolume=True"));
    }

    #[test]
    fn gates_that_the_api_server_would_not_start_with_are_refused() {
        for (minor, gates, cause) in [
            (Some(33), "HostnameOverride=true", "came with Kubernetes 1.34"),
            (Some(37), "ImageVolume=false", "always on since Kubernetes 1.36"),
            (None, "ImageVolumes=true", "did you mean ImageVolume?"),
            (None, "ImageVolume", "ImageVolume=true"),
        ] {
            let error = emulation(minor, gates).unwrap_err();
            assert!(error.contains(cause), "{error}");
        }
    }
}
