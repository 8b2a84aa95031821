//! Questions that the cache could not answer, put to the API server for one review.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use http::header::CONTENT_TYPE;
use k8s_openapi::api::core::v1::Namespace;
use kube::api::ApiResource;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::{Instant, timeout_at};

use super::collection::{Collection, parse};
use super::named_object::{NamedObject, ObjectLookups};
use super::param_watch::resource_of;
use super::retry::retry_until;
use super::store::Store;
use super::watch_set::ParamScope;
use super::{ClusterCache, Error, is_path_segment, schemas};
use crate::cel::Decision;
use crate::document::value::{Arena, Document, Value, json};
use crate::engine::policy::ParamChoice;
use crate::kubernetes::rbac::Attributes;
use crate::kubernetes::schema::{Catalog, split_api_version};

/// A new CRD is served a moment before discovery lists it.
const DISCOVERY_TRIES: usize = 4;
const DISCOVERY_PAUSE: Duration = Duration::from_millis(50);
/// The most memory that the params of one lookup may take.
pub const LOOKUP_BYTES: usize = 16 << 20;
/// A reply up to this size is not counted, so that no flood of large ones can make it fail.
pub const SMALL_LOOKUP_BYTES: usize = 64 << 10;

/// Each kind of lookup has turns of its own, so that one which is slow or throttled holds up no other.
pub struct LookupLimits {
    objects: Semaphore,
    large_params: Semaphore,
    access_reviews: Semaphore,
    pub(super) named: ObjectLookups,
    /// For all large replies, while their reviews last.
    bytes: Arc<Semaphore>,
}

impl Default for LookupLimits {
    fn default() -> Self {
        let [objects, large_params, access_reviews, bytes] = [32, 2, 32, 2 * LOOKUP_BYTES].map(Semaphore::new);
        Self { objects, large_params, access_reviews, named: ObjectLookups::default(), bytes: Arc::new(bytes) }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Question {
    Namespace(String),
    Kind {
        api_version: String,
        kind: String,
    },
    Params {
        scope: ParamScope,
        is_large: bool,
    },
    /// The body of a SubjectAccessReview.
    Access(Vec<u8>),
    Object(NamedObject),
}

impl Question {
    pub(super) fn access(attributes: &Attributes<'_>) -> Self {
        let (arena, mut body) = (Arena::new(), Vec::new());
        let (version, kind) = ("authorization.k8s.io/v1".into(), "SubjectAccessReview".into());
        let review = [("apiVersion", version), ("kind", kind), ("spec", attributes.to_spec(&arena))];
        json::write(&mut body, Value::map(&arena, review));
        Self::Access(body)
    }

    /// The `kind` label in metrics.
    pub fn label(&self) -> &'static str {
        match self {
            Self::Namespace(_) => "namespace",
            Self::Kind { .. } => "schema",
            Self::Params { .. } => "params",
            Self::Access(_) => "access",
            Self::Object(_) => "object",
        }
    }
}

/// A reply. Only the field that suits its question is filled.
#[derive(Default)]
pub(super) struct Reply {
    pub objects: Store,
    pub decision: Decision,
    pub object: Option<Document>,
    memory: Vec<OwnedSemaphorePermit>,
}

/// All that one review has asked. Nothing here outlives it, so no stale verdict or absence is ever reused.
#[derive(Default)]
pub struct Replies {
    pub(super) replies: HashMap<Question, Result<Reply, String>, foldhash::fast::FixedState>,
    /// The cache's catalog with the kinds that were fetched, if any were.
    pub(super) catalog: Option<Catalog>,
}

impl ClusterCache {
    /// Adds the API server's reply to `replies`. A failure is recorded there too, for the failure policy to judge.
    pub async fn ask(&self, question: Question, replies: &mut Replies, deadline: Instant) -> Result<(), Error> {
        let deadline = if let Question::Object(object) = &question { object.deadline(deadline) } else { deadline };
        let turns = match &question {
            Question::Object(object) => self.lookups.named.turns(object),
            Question::Access(_) => &self.lookups.access_reviews,
            Question::Params { is_large: true, .. } => &self.lookups.large_params,
            _ => &self.lookups.objects,
        };
        let reply = timeout_at(deadline, async {
            let _turn = turns.acquire().await;
            self.reply(&question, replies, deadline).await
        });
        let (recorded, result) = match reply.await.unwrap_or_else(|_| Err(Error::timed_out())) {
            Ok(reply) => (Ok(reply), Ok(())),
            Err(error) => (Err(format!("{} lookup failed: {error}", question.label())), Err(error)),
        };
        replies.replies.insert(question, recorded);
        result
    }

    async fn reply(&self, question: &Question, replies: &mut Replies, deadline: Instant) -> Result<Reply, Error> {
        let client = &self.client;
        let mut catalog = replies.catalog.clone().unwrap_or_else(|| self.snapshot.load().catalog.clone());
        match question {
            Question::Namespace(name) => {
                let (resource, choice) = (&ApiResource::erase::<Namespace>(&()), &ParamChoice::Name(name.clone()));
                self.fetch(Collection { client, resource, namespace: None, choice: Some(choice) }, deadline).await
            }
            Question::Params { scope, .. } => {
                let (namespace, choice) = (scope.namespace.as_deref(), Some(&scope.choice));
                match catalog.kind(&scope.api_version, &scope.kind).map(|kind| resource_of(kind)) {
                    Some(ref resource) if namespace.is_none_or(is_path_segment) => {
                        self.fetch(Collection { client, resource, namespace, choice }, deadline).await
                    }
                    _ => Ok(Reply::default()),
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
                replies.catalog = Some(catalog);
                Ok(Reply::default())
            }
            Question::Object(object) => {
                Ok(Reply { object: self.read_object(object, deadline).await?, ..Reply::default() })
            }
            Question::Access(review) => {
                Ok(Reply { decision: self.review_access(review, deadline).await?, ..Reply::default() })
            }
        }
    }

    /// Reads the objects as they are now.
    async fn fetch(&self, collection: Collection<'_>, deadline: Instant) -> Result<Reply, Error> {
        let (mut reply, mut total) = (Reply::default(), 0);
        let listed = collection.list(Some(deadline), |objects| {
            let bytes: usize = objects.iter().map(|object| object.bytes).sum();
            total += bytes;
            if total > LOOKUP_BYTES {
                return Err(Error::unusable(format_args!("the params take more than {} MiB", LOOKUP_BYTES >> 20)));
            } else if total > SMALL_LOOKUP_BYTES {
                let memory = Arc::clone(&self.lookups.bytes).try_acquire_many_owned(bytes as u32);
                reply.memory.push(memory.map_err(|_| Error::unusable("too many large params are being looked up"))?);
            }
            objects.into_iter().for_each(|object| reply.objects.insert(object));
            Ok(())
        });
        listed.await?;
        Ok(reply)
    }

    async fn review_access(&self, review: &[u8], deadline: Instant) -> Result<Decision, Error> {
        let request = http::Request::post("/apis/authorization.k8s.io/v1/subjectaccessreviews");
        let request =
            request.header(CONTENT_TYPE, "application/json").body(review.to_vec()).map_err(Error::unusable)?;
        let answer = retry_until(deadline, || self.client.request_text(request.clone())).await?;
        let arena = Arena::new();
        let status = parse(&arena, answer.as_bytes())?.at(&["status"]);
        Ok(Decision {
            allowed: status.at(&["allowed"]).as_bool().ok_or_else(|| Error::unusable("it has no verdict"))?,
            reason: status.text_at(&["reason"]).to_owned(),
            error: Some(status.text_at(&["evaluationError"]).to_owned()).filter(|error| !error.is_empty()),
            ..Decision::default()
        })
    }
}
