//! Questions that the cache could not answer, put to the API server for one review.

use std::collections::HashMap;
use std::time::Duration;

use k8s_openapi::api::authorization::v1::SubjectAccessReview;
use k8s_openapi::api::core::v1::Namespace;
use kube::Client;
use kube::api::{Api, ApiResource, DynamicObject, ListParams, PostParams};

use super::snapshot::{Store, resource_of};
use super::watch_set::ParamScope;
use super::{ClusterCache, Error, call, is_path_segment, schemas};
use crate::engine::policy::ParamChoice;
use crate::kubernetes::rbac::Verdict;
use crate::kubernetes::schema::{Catalog, split_api_version};

/// A new CRD is served a moment before discovery lists it.
const DISCOVERY_TRIES: usize = 4;
const DISCOVERY_PAUSE: Duration = Duration::from_millis(50);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Question {
    Namespace(String),
    Kind {
        api_version: String,
        kind: String,
    },
    Params(ParamScope),
    /// A SubjectAccessReview's spec, as JSON.
    Access(String),
}

impl Question {
    /// The `kind` label in metrics.
    pub fn label(&self) -> &'static str {
        match self {
            Self::Namespace(_) => "namespace",
            Self::Kind { .. } => "schema",
            Self::Params(_) => "params",
            Self::Access(_) => "access",
        }
    }
}

/// A reply. Only the field that suits its question is filled.
#[derive(Default)]
pub(super) struct Reply {
    pub objects: Store,
    pub verdict: Option<Verdict>,
}

/// All that one review has asked. Nothing here outlives it, so no stale verdict or absence is ever reused.
#[derive(Default)]
pub struct Replies {
    pub(super) replies: HashMap<Question, Result<Reply, String>, foldhash::fast::FixedState>,
    /// The cache's catalog with the kinds that were fetched, if any were.
    pub(super) catalog: Option<Catalog>,
}

impl ClusterCache {
    /// Adds the API server's reply to `answers`. A failure is recorded there too, for the failure policy to judge.
    pub async fn ask(&self, question: Question, answers: &mut Replies) -> Result<(), Error> {
        let _turn = self.lookups.acquire().await;
        let reply = self.reply(&question, answers).await;
        let (recorded, result) = match reply {
            Ok(answer) => (Ok(answer), Ok(())),
            Err(error) => (Err(format!("{} lookup failed: {error}", question.label())), Err(error)),
        };
        answers.replies.insert(question, recorded);
        result
    }

    async fn reply(&self, question: &Question, answers: &mut Replies) -> Result<Reply, Error> {
        let (client, mut answer) = (&self.client, Reply::default());
        let mut catalog = answers.catalog.clone().unwrap_or_else(|| self.snapshot.load().catalog.clone());
        match question {
            Question::Namespace(name) => {
                let (resource, choice) = (ApiResource::erase::<Namespace>(&()), ParamChoice::Name(name.clone()));
                answer.objects = fetch(client, &resource, None, &choice).await?;
            }
            Question::Params(scope) => {
                if let Some(kind) = catalog.kind(&scope.api_version, &scope.kind) {
                    answer.objects =
                        fetch(client, &resource_of(kind), scope.namespace.as_deref(), &scope.choice).await?;
                }
            }
            Question::Kind { api_version, kind } => {
                let is_built_in = Catalog::default().resources(split_api_version(api_version).0).next().is_some();
                for _ in 0..DISCOVERY_TRIES {
                    if schemas::fetch_kind(client, &mut catalog, api_version, kind).await? || is_built_in {
                        break;
                    }
                    tokio::time::sleep(DISCOVERY_PAUSE).await;
                }
                answers.catalog = Some(catalog);
            }
            Question::Access(spec) => {
                let review = SubjectAccessReview {
                    spec: serde_json::from_str(spec).map_err(Error::unusable)?,
                    ..SubjectAccessReview::default()
                };
                let reviewed = call(Api::all(client.clone()).create(&PostParams::default(), &review)).await?;
                let status = reviewed.status.unwrap_or_default();
                answer.verdict = Some(Verdict { allowed: status.allowed, reason: status.reason.unwrap_or_default() });
            }
        }
        Ok(answer)
    }
}

/// Reads the objects that `choice` picks, as they are now.
async fn fetch(
    client: &Client,
    resource: &ApiResource,
    namespace: Option<&str>,
    choice: &ParamChoice,
) -> Result<Store, Error> {
    let mut store = Store::default();
    if namespace.is_some_and(|namespace| !is_path_segment(namespace)) {
        return Ok(store);
    }
    let (label_selector, field_selector) = selectors(choice);
    let selected = ListParams { label_selector, field_selector, ..ListParams::default() };
    for object in call(api(client, resource, namespace).list(&selected)).await? {
        store.insert(resource, object)?;
    }
    Ok(store)
}

pub(super) fn api(client: &Client, resource: &ApiResource, namespace: Option<&str>) -> Api<DynamicObject> {
    match namespace {
        Some(namespace) => Api::namespaced_with(client.clone(), namespace, resource),
        None => Api::all_with(client.clone(), resource),
    }
}

/// A label selector or a field selector, so that the API server sends nothing else.
pub(super) fn selectors(choice: &ParamChoice) -> (Option<String>, Option<String>) {
    match choice {
        ParamChoice::Selector(selector) => (Some(selector.to_string()), None),
        ParamChoice::Name(name) => {
            (None, Some(format!("metadata.name={}", crate::kubernetes::rbac::escape_field_value(name))))
        }
    }
}
