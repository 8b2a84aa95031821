//! Listing and then watching the objects of one resource, as `staging/src/k8s.io/client-go/tools/cache/reflector.go`
//! does in Kubernetes v1.34.
//!
//! kube's watcher holds each page in memory three times over, and waits for a list without end.

use std::time::Duration;

use bytes::Bytes;
use futures_util::{Stream, StreamExt};
use http_body_util::BodyExt;
use kube::api::{ApiResource, DynamicObject, ListParams, WatchParams};
use kube::client::Body;
use kube::{Client, Resource};
use tokio::time::{Instant, timeout_at};

use super::Error;
use super::retry::{CALL_TIMEOUT, refusal, retry_until};
use super::splitter::Splitter;
use super::store::Object;
use crate::document::value::{Arena, Value, json};
use crate::engine::policy::ParamChoice;
use crate::kubernetes::rbac::escape_field_value;

const OBJECTS_PER_PAGE: u32 = 500;
/// The API server gives up on a request after as long.
const PAGE_TIMEOUT: Duration = Duration::from_secs(60);
const BATCH_BYTES: usize = 1 << 20;
const CHUNKS_PER_BATCH: usize = 64;
/// The API server is asked to end each watch after this long, so one that goes on for longer is known to be stuck.
const WATCH_SECONDS: std::ops::Range<u32> = 45..75;
const WATCH_GRACE: Duration = Duration::from_secs(10);
const SHORTEST_WATCH: Duration = Duration::from_secs(1);

pub enum Change {
    Applied(Object),
    Deleted(Object),
    /// The list is complete: whatever it did not hold is gone.
    Listed,
}

pub struct Collection<'a> {
    pub client: &'a Client,
    pub resource: &'a ApiResource,
    /// If absent, every namespace.
    pub namespace: Option<&'a str>,
    /// If absent, every object.
    pub choice: Option<&'a ParamChoice>,
}

impl<'a> Collection<'a> {
    pub fn whole(client: &'a Client, resource: &'a ApiResource) -> Self {
        Self { client, resource, namespace: None, choice: None }
    }

    /// Gives `take` every object, and then every change, until something fails.
    pub async fn follow(&self, mut take: impl FnMut(Vec<Change>)) -> Result<(), Error> {
        let listed = self.list(None, |objects| {
            take(objects.into_iter().map(Change::Applied).collect());
            Ok(())
        });
        let mut version = listed.await?;
        take(vec![Change::Listed]);
        loop {
            let earliest_next = Instant::now() + SHORTEST_WATCH;
            self.watch(&mut version, &mut take).await?;
            tokio::time::sleep_until(earliest_next).await;
        }
    }

    /// Gives `take` the objects, about a megabyte at a time. The result is the list's resource version.
    pub async fn list(
        &self,
        deadline: Option<Instant>,
        mut take: impl FnMut(Vec<Object>) -> Result<(), Error>,
    ) -> Result<String, Error> {
        let (label_selector, field_selector) = self.selectors();
        let mut options =
            ListParams { label_selector, field_selector, ..ListParams::default() }.limit(OBJECTS_PER_PAGE);
        loop {
            let deadline = deadline.unwrap_or_else(|| Instant::now() + PAGE_TIMEOUT);
            let mut chunks = self.send(self.requests().list(&options).map_err(Error::unusable)?, deadline).await?;
            let (mut splitter, mut batch, mut bytes) = (Splitter::of_list(), Vec::new(), 0);
            while let Some(chunk) = next(&mut chunks, deadline.min(Instant::now() + CALL_TIMEOUT)).await? {
                splitter.push(&chunk?, |text| {
                    let arena = Arena::new();
                    let object = Object::new(&arena, self.resource, parse(&arena, text)?);
                    bytes += object.bytes;
                    batch.push(object);
                    Ok(())
                })?;
                if bytes >= BATCH_BYTES {
                    take(std::mem::take(&mut batch))?;
                    bytes = 0;
                }
            }
            let (arena, rest) = (Arena::new(), splitter.finish());
            let metadata = parse(&arena, &rest)?.at(&["metadata"]);
            take(batch)?;
            match metadata.text_at(&["continue"]) {
                "" => return Ok(metadata.text_at(&["resourceVersion"]).to_owned()),
                token => options.continue_token = Some(token.to_owned()),
            }
        }
    }

    /// One watch from `version`, which it advances.
    async fn watch(&self, version: &mut String, take: &mut impl FnMut(Vec<Change>)) -> Result<(), Error> {
        let ((label_selector, field_selector), seconds) = (self.selectors(), fastrand::u32(WATCH_SECONDS));
        let options = WatchParams { label_selector, field_selector, ..WatchParams::default() }.timeout(seconds);
        let request = self.requests().watch(&options, version).map_err(Error::unusable)?;
        let mut batches = self.send(request, Instant::now() + CALL_TIMEOUT).await?.ready_chunks(CHUNKS_PER_BATCH);
        let (mut splitter, deadline) =
            (Splitter::of_stream(), Instant::now() + Duration::from_secs(seconds.into()) + WATCH_GRACE);
        while let Some(chunks) = next(&mut batches, deadline).await? {
            let mut changes = Vec::new();
            let mut add = |text: &[u8]| self.change(text, version).map(|change| changes.extend(change));
            let read = chunks.into_iter().try_for_each(|chunk| splitter.push(&chunk?, &mut add));
            if !changes.is_empty() {
                take(changes);
            }
            read?;
        }
        Ok(())
    }

    fn change(&self, text: &[u8], version: &mut String) -> Result<Option<Change>, Error> {
        let arena = Arena::new();
        let event = parse(&arena, text)?;
        let object = event.at(&["object"]);
        let change = match event.text_at(&["type"]) {
            "ADDED" | "MODIFIED" => Some(Change::Applied(Object::new(&arena, self.resource, object))),
            "DELETED" => Some(Change::Deleted(Object::new(&arena, self.resource, object))),
            "BOOKMARK" => None,
            _ => {
                let code = object.at(&["code"]).as_int().and_then(|code| code.try_into().ok()).unwrap_or(500);
                return Err(Error::Refused { code, message: object.text_at(&["message"]).to_owned() });
            }
        };
        object.text_at(&["metadata", "resourceVersion"]).clone_into(version);
        Ok(change)
    }

    async fn send(
        &self,
        request: http::Request<Vec<u8>>,
        deadline: Instant,
    ) -> Result<impl Stream<Item = Result<Bytes, Error>> + Unpin + use<>, Error> {
        let attempt = || async {
            let (head, body) = self.client.send(request.clone().map(Body::from)).await?.into_parts();
            if head.status.is_success() {
                return Ok(body);
            }
            Err(refusal(head.status, &body.collect_bytes().await?, None))
        };
        Ok(retry_until(deadline, attempt).await?.into_data_stream().map(|chunk| Ok(chunk?)))
    }

    fn requests(&self) -> kube::core::Request {
        kube::core::Request::new(DynamicObject::url_path(self.resource, self.namespace))
    }

    /// A label selector or a field selector, so that the API server sends nothing else.
    fn selectors(&self) -> (Option<String>, Option<String>) {
        match self.choice {
            None => (None, None),
            Some(ParamChoice::Selector(selector)) => (Some(selector.to_string()), None),
            Some(ParamChoice::Name(name)) => (None, Some(format!("metadata.name={}", escape_field_value(name)))),
        }
    }
}

async fn next<S: Stream + Unpin>(stream: &mut S, deadline: Instant) -> Result<Option<S::Item>, Error> {
    // A long list would otherwise keep the probes, which share this thread, waiting.
    tokio::task::yield_now().await;
    timeout_at(deadline, stream.next()).await.map_err(|_| Error::timed_out())
}

pub fn parse<'a>(arena: &'a Arena, text: &'a [u8]) -> Result<Value<'a>, Error> {
    json::parse(arena, text).map_err(Error::unusable)
}
