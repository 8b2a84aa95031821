//! What admission needs to know about the cluster around a request.

use crate::cel::Decision;
use crate::document::value::{Arena, Value};
use crate::engine::policy::ParamChoice;
use crate::kubernetes::rbac::{Attributes, Verdict};
use crate::kubernetes::schema::{Catalog, Kind};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum LookupError {
    /// The answer is not at hand. The caller may fetch it and run the review again.
    WouldWait,
    /// The answer cannot be had; the policy's failure policy decides.
    Failed(String),
}

pub type Lookup<T> = Result<T, LookupError>;

/// What there is to know about a kind of params before listing them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ParamTraits {
    pub is_namespaced: bool,
    pub is_custom: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct ParamQuery<'a> {
    pub api_version: &'a str,
    pub kind: &'a str,
    /// Empty for a cluster-scoped kind.
    pub namespace: &'a str,
    pub choice: &'a ParamChoice,
}

/// Files implement this, and so does a live cluster. Each lookup is made only when a policy needs it.
pub trait ClusterState {
    fn catalog(&self) -> &Catalog;

    /// The kind of a request's object; `None` if its schema is unknown.
    fn kind(&self, group: &str, version: &str, kind: &str) -> Lookup<Option<&Kind>> {
        Ok(self.catalog().group_version_kind(group, version, kind).map(|kind| &**kind))
    }

    fn namespace<'a>(&'a self, arena: &'a Arena, name: &str) -> Lookup<Option<Value<'a>>>;

    /// `None` if the cluster has no such kind.
    fn param_traits(&self, api_version: &str, kind: &str) -> Lookup<Option<ParamTraits>>;

    /// In order of name.
    fn params<'a>(&'a self, arena: &'a Arena, query: &ParamQuery<'_>) -> Lookup<&'a [Value<'a>]>;

    fn authorize(&self, question: &Attributes<'_>) -> Lookup<Verdict>;

    /// What CEL's `authorizer` sees: the verdict, and the error of an authorizer that could not reach one.
    fn check_access(&self, question: &Attributes<'_>) -> Lookup<Decision> {
        self.authorize(question).map(Decision::from)
    }
}
