//! What `--policies` names: policies of every kind, and the objects that stand in for a cluster.

use std::path::Path;

use super::StaticCluster;
use crate::document::diagnostic::Diagnostic;
use crate::document::input::{self, Object};
use crate::engine::{authorization, policy};

pub struct Bundle {
    pub admission: policy::PolicySet,
    pub authorization: authorization::PolicySet,
    pub cluster: StaticCluster,
}

impl Bundle {
    /// The whole bundle, or all its errors.
    pub fn load(paths: &[impl AsRef<Path>]) -> Result<Self, Vec<Diagnostic>> {
        Self::from_objects(input::stream(paths))
    }

    pub fn from_objects(
        objects: impl IntoIterator<Item = Result<Object, Diagnostic>>,
    ) -> Result<Self, Vec<Diagnostic>> {
        let (bundle, errors) = Self::with_errors(objects);
        if errors.is_empty() { Ok(bundle) } else { Err(errors) }
    }

    /// Whatever could be loaded, beside the errors. Such a bundle is for lint, and must not be run.
    pub fn with_errors(objects: impl IntoIterator<Item = Result<Object, Diagnostic>>) -> (Self, Vec<Diagnostic>) {
        let mut loader = policy::Loader::default();
        let (mut access_policies, mut others, mut errors) = (Vec::new(), Vec::new(), Vec::new());
        for object in objects {
            match object {
                Ok(object) if policy::claims(&object) => loader.add(&object),
                Ok(object) if authorization::claims(&object.node) => access_policies.push(object),
                Ok(object) => others.push(object),
                Err(error) => errors.push(error),
            }
        }
        let (admission, admission_errors) = loader.finish();
        let documents = access_policies.iter().map(|object| (&object.source, &object.node));
        let (authorization, authorization_errors) = authorization::PolicySet::load(documents);
        let param_kinds = admission.policies().iter().filter_map(|policy| policy.param_kind.as_ref());
        let (cluster, file_errors) = StaticCluster::load(&others, param_kinds);
        errors.extend([admission_errors, authorization_errors, file_errors].into_iter().flatten());
        (Self { admission, authorization, cluster }, errors)
    }

    /// Whether it holds no policy of any kind.
    pub fn is_empty(&self) -> bool {
        self.admission.policies().is_empty() && self.authorization.is_empty()
    }
}
