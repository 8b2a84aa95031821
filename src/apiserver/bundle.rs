//! What `--policies` names: policies of every kind, and the objects that stand in for a cluster.

use std::path::Path;

use super::{StaticCluster, StoredObjects};
use crate::document::diagnostic::Diagnostic;
use crate::document::input::{self, Object};
use crate::engine::cluster_state::ClusterState;
use crate::engine::load::{Loaded, Rejection, load};
use crate::engine::{authorization, policy};
use crate::kubernetes::release::Emulation;

pub struct Bundle {
    pub admission: policy::PolicySet,
    pub authorization: authorization::PolicySet,
    pub cluster: StaticCluster,
    /// What authorization policies with `byName` read.
    pub objects: StoredObjects,
    /// A warning for each thing that was given and will not run. Every command shows them.
    pub notices: Vec<Diagnostic>,
}

impl Bundle {
    /// The whole bundle, or all its errors.
    pub fn load(paths: &[impl AsRef<Path>], emulation: Emulation) -> Result<Self, Vec<Diagnostic>> {
        Self::from_objects(input::stream(paths), emulation)
    }

    pub fn from_objects(
        objects: impl IntoIterator<Item = Result<Object, Diagnostic>>,
        emulation: Emulation,
    ) -> Result<Self, Vec<Diagnostic>> {
        let (bundle, errors) = Self::with_errors(objects, emulation);
        if errors.is_empty() { Ok(bundle) } else { Err(errors) }
    }

    /// Whatever could be loaded, beside the errors. Such a bundle is for lint, and must not be run.
    pub fn with_errors(
        objects: impl IntoIterator<Item = Result<Object, Diagnostic>>,
        emulation: Emulation,
    ) -> (Self, Vec<Diagnostic>) {
        let (bundle, rejections) = Self::with_rejections(objects, emulation);
        (bundle, rejections.into_iter().flat_map(|rejection| rejection.errors).collect())
    }

    /// Like [`with_errors`](Self::with_errors), with each policy's errors kept apart.
    pub fn with_rejections(
        objects: impl IntoIterator<Item = Result<Object, Diagnostic>>,
        emulation: Emulation,
    ) -> (Self, Vec<Rejection>) {
        let Loaded { admission, authorization, others, notices, mut rejections } = load(objects, emulation);
        let (cluster, errors) = StaticCluster::load(&others, &admission, emulation);
        rejections.extend(errors.into_iter().map(|error| Rejection { policy: None, errors: vec![error] }));
        let objects = StoredObjects::load(&authorization, cluster.catalog(), &others);
        (Self { admission, authorization, cluster, objects, notices }, rejections)
    }

    /// Whether it holds no policy of any kind.
    pub fn is_empty(&self) -> bool {
        self.admission.policies().is_empty() && self.authorization.is_empty()
    }
}
