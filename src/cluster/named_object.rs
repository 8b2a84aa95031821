//! Reads the one object that an authorization policy with `byName` asks about.
//!
//! Nothing is cached, so no answer is older than its request, and memory does not grow with the cluster.

use std::sync::OnceLock;
use std::time::Duration;

use bytes::Bytes;
use http::header::{ACCEPT, CONTENT_TYPE};
use http_body_util::{BodyExt, Limited};
use kube::client::Body;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use tokio::sync::Semaphore;
use tokio::time::Instant;

use super::collection::parse;
use super::retry::{refusal, retry, retry_until};
use super::{ClusterCache, Error, is_path_segment};
use crate::document::value::{Arena, Document, Value};
use crate::engine::authorization::ObjectQuery;

/// etcd stores at most 1.5 MiB by default, which is more as JSON.
const OBJECT_BYTES: usize = 4 << 20;
const SHADOW_WAIT: Duration = Duration::from_millis(200);
const WHOLE: &str = "application/json";
/// An aggregated API may know only the second form.
const METADATA: &str = "application/json;as=PartialObjectMetadata;g=meta.k8s.io;v=v1,application/json";
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_');

pub struct ObjectLookups {
    metadata: Semaphore,
    whole: Semaphore,
    /// Apart, so that a shadow policy takes no turn from an enforced one.
    shadow: Semaphore,
    /// The user as whom celadon calls the API server.
    pub own_user: OnceLock<String>,
}

impl Default for ObjectLookups {
    fn default() -> Self {
        let [metadata, whole, shadow] = [32, 8, 4].map(Semaphore::new);
        Self { metadata, whole, shadow, own_user: OnceLock::new() }
    }
}

impl ObjectLookups {
    pub fn turns(&self, object: &NamedObject) -> &Semaphore {
        match (object.is_for_shadow, object.is_metadata_enough()) {
            (true, _) => &self.shadow,
            (false, true) => &self.metadata,
            (false, false) => &self.whole,
        }
    }
}

/// An [`ObjectQuery`] that outlives one attempt at its review.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct NamedObject {
    /// The group, version, resource, namespace and name.
    address: [String; 5],
    fields: Vec<String>,
    is_for_shadow: bool,
}

impl NamedObject {
    pub(super) fn new(query: &ObjectQuery<'_>) -> Self {
        Self {
            address: [query.group, query.version, query.resource, query.namespace, query.name].map(str::to_owned),
            fields: query.fields.iter().map(|field| (*field).to_owned()).collect(),
            is_for_shadow: query.is_for_shadow,
        }
    }

    /// Whether the reply to this holds all that `other` needs.
    pub(super) fn includes(&self, other: &Self) -> bool {
        self.address == other.address && other.fields.iter().all(|field| self.fields.contains(field))
    }

    pub(super) fn deadline(&self, latest: Instant) -> Instant {
        let now = Instant::now();
        if self.is_for_shadow { now + SHADOW_WAIT.min(latest.saturating_duration_since(now) / 2) } else { latest }
    }

    fn is_metadata_enough(&self) -> bool {
        self.fields.iter().all(|field| field.starts_with("metadata."))
    }

    /// None if no object can have this address. Anyone may ask about any address, and it must not lead elsewhere.
    fn path(&self, version: &str) -> Option<String> {
        let [group, _, resource, namespace, name] = &self.address;
        let is_sound = [version, resource].into_iter().all(is_path_segment)
            && [group, namespace].into_iter().all(|part| part.is_empty() || is_path_segment(part))
            && !matches!(resource.as_str(), "watch" | "proxy")
            && !matches!(name.as_str(), "." | "..")
            && !name.contains(['/', '%']);
        let root = if group.is_empty() { "/api".to_owned() } else { format!("/apis/{group}") };
        let scope = if namespace.is_empty() { String::new() } else { format!("/namespaces/{namespace}") };
        is_sound.then(|| format!("{root}/{version}{scope}/{resource}/{}", utf8_percent_encode(name, ESCAPED)))
    }

    /// Only the labels and the wanted fields are kept.
    fn trimmed(&self, body: &[u8]) -> Result<Document, Error> {
        let arena = Arena::new();
        let object = parse(&arena, body)?;
        if object.text_at(&["metadata", "name"]) != self.address[4] {
            return Err(Error::unusable("it is not the object that was asked for"));
        }
        let paths = self.fields.iter().map(String::as_str).chain(["metadata.labels"]);
        let kept = paths.map(|path| path.split('.').collect::<Vec<_>>()).filter(|path| !object.at(path).is_null());
        Ok(Document::copy_of(kept.fold(Value::EMPTY_MAP, |kept, path| kept.with(&arena, &path, object.at(&path)))))
    }
}

impl ClusterCache {
    /// None if it does not exist.
    pub(super) async fn read_object(&self, object: &NamedObject, deadline: Instant) -> Result<Option<Document>, Error> {
        let accept = if object.is_metadata_enough() { METADATA } else { WHOLE };
        for path in self.versions(object, deadline).await?.iter().filter_map(|version| object.path(version)) {
            if let Some(body) = self.read(&path, accept, deadline).await? {
                return object.trimmed(&body).map(Some);
            }
        }
        Ok(None)
    }

    /// A request has a version, but `kubectl auth can-i` sends none.
    async fn versions(&self, object: &NamedObject, deadline: Instant) -> Result<Vec<String>, Error> {
        let [group, version, ..] = &object.address;
        if !matches!(version.as_str(), "" | "*") {
            return Ok(vec![version.clone()]);
        } else if !is_path_segment(group) {
            return Ok(vec!["v1".to_owned()]);
        }
        let Some(body) = self.read(&format!("/apis/{group}"), WHOLE, deadline).await? else { return Ok(Vec::new()) };
        let arena = Arena::new();
        let versions = parse(&arena, &body)?.at(&["versions"]).items();
        Ok(versions.iter().map(|version| version.text_at(&["version"]).to_owned()).collect())
    }

    async fn read(&self, path: &str, accept: &str, deadline: Instant) -> Result<Option<Bytes>, Error> {
        let request = http::Request::get(path).header(ACCEPT, accept).body(Vec::new()).map_err(Error::unusable)?;
        let attempt = || async {
            let (head, body) = self.client.send(request.clone().map(Body::from)).await?.into_parts();
            let body = Limited::new(body, OBJECT_BYTES).collect().await.map_err(kube::Error::Service)?.to_bytes();
            if head.status.is_success() { Ok(body) } else { Err(refusal(head.status, &body, None)) }
        };
        match retry_until(deadline, attempt).await {
            Err(Error::Refused { code: 404, .. }) => Ok(None),
            reply => reply.map(Some),
        }
    }

    /// Asks the API server who celadon is, unless that is known. Its lookups may be routed back to it as that user.
    pub async fn learn_own_user(&self) -> Result<(), Error> {
        let own_user = &self.lookups.named.own_user;
        if own_user.get().is_none() {
            let review = br#"{"apiVersion":"authentication.k8s.io/v1","kind":"SelfSubjectReview"}"#;
            let request = http::Request::post("/apis/authentication.k8s.io/v1/selfsubjectreviews");
            let request = request.header(CONTENT_TYPE, WHOLE).body(review.to_vec()).map_err(Error::unusable)?;
            let (answer, arena) = (retry(|| self.client.request_text(request.clone())).await?, Arena::new());
            let name = parse(&arena, answer.as_bytes())?.at(&["status", "userInfo", "username"]).as_str();
            let name = name.filter(|name| !name.is_empty()).ok_or_else(|| Error::unusable("it names no user"))?;
            own_user.get_or_init(|| name.to_owned());
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn named(resource: &str, namespace: &str, name: &str, fields: &[&str]) -> NamedObject {
        NamedObject::new(&ObjectQuery {
            group: "",
            version: "v1",
            resource,
            namespace,
            name,
            fields,
            is_for_shadow: false,
        })
    }

    #[test]
    fn an_address_leads_to_its_object_or_nowhere() {
        let path = |resource, namespace, name| named(resource, namespace, name, &[]).path("v1");
        assert_eq!(path("pods", "a", "web-1.x").unwrap(), "/api/v1/namespaces/a/pods/web-1.x");
        assert_eq!(path("nodes", "", "a b?watch").unwrap(), "/api/v1/nodes/a%20b%3Fwatch");
        for (resource, namespace, name) in
            [("pods", "a", ".."), ("pods", "a", "x/log"), ("pods", "a/b", "x"), ("watch", "", "pods"), ("", "a", "x")]
        {
            assert_eq!(path(resource, namespace, name), None, "{resource} {namespace} {name}");
        }
    }

    #[test]
    fn only_what_the_policies_read_is_kept() {
        let body = br#"{"metadata":{"name":"key","labels":{"team":"a"}},"type":"Opaque","data":{"k":"dg=="}}"#;
        let kept = named("secrets", "a", "key", &["spec.absent", "type"]).trimmed(body).unwrap();
        let (arena, wanted) = (Arena::new(), br#"{"metadata":{"labels":{"team":"a"}},"type":"Opaque"}"#);
        assert!(kept.value() == parse(&arena, wanted).unwrap());
        assert!(named("secrets", "a", "other", &[]).trimmed(body).is_err());
    }
}
