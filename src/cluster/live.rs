//! The engine's view of a live cluster during one run of a review. It never waits: it notes what it would ask.

use std::cell::Cell;
use std::sync::Arc;

use arc_swap::Guard;

use super::cache::ClusterCache;
use super::lookup::{LOOKUP_BYTES, Question, Replies, Reply, SMALL_LOOKUP_BYTES};
use super::named_object::NamedObject;
use super::snapshot::Snapshot;
use super::store::Evicted;
use super::watch_set::ParamScope;
use crate::cel::Decision;
use crate::document::value::{Arena, ArenaVec, Document, Value};
use crate::engine::authorization::{ObjectQuery, Objects};
use crate::engine::cluster_state::{ClusterState, Lookup, LookupError, ParamQuery, ParamTraits};
use crate::kubernetes::rbac::{Attributes, Verdict};
use crate::kubernetes::schema::{Catalog, Kind, split_api_version};

pub struct LiveCluster<'r> {
    snapshot: Guard<Arc<Snapshot>>,
    replies: &'r Replies,
    unanswered: Cell<Option<Question>>,
}

impl<'r> LiveCluster<'r> {
    pub fn new(cache: &ClusterCache, replies: &'r Replies) -> Self {
        Self { snapshot: cache.snapshot.load(), replies, unanswered: Cell::new(None) }
    }

    /// The question that interrupted the run.
    pub fn take_question(&self) -> Option<Question> {
        self.unanswered.take()
    }

    fn answer(&self, question: Question) -> Lookup<&'r Reply> {
        match self.replies.replies.get(&question) {
            Some(reply) => reply.as_ref().map_err(|problem| LookupError::Failed(problem.clone())),
            None => {
                self.unanswered.set(Some(question));
                Err(LookupError::WouldWait)
            }
        }
    }
}

impl ClusterState for LiveCluster<'_> {
    fn catalog(&self) -> &Catalog {
        self.replies.catalog.as_ref().unwrap_or(&self.snapshot.catalog)
    }

    fn kind(&self, group: &str, version: &str, kind: &str) -> Lookup<Option<&Kind>> {
        let mut catalogs = [self.catalog(), &self.snapshot.catalog].into_iter();
        if let Some(known) = catalogs.find_map(|catalog| catalog.group_version_kind(group, version, kind)) {
            return Ok(Some(known));
        }
        let api_version = if group.is_empty() { version.to_owned() } else { format!("{group}/{version}") };
        self.answer(Question::Kind { api_version, kind: kind.to_owned() }).map(|_| None)
    }

    fn namespace<'a>(&'a self, _: &'a Arena, name: &str) -> Lookup<Option<Value<'a>>> {
        match self.snapshot.namespaces.get("", name) {
            None => Ok(self.answer(Question::Namespace(name.to_owned()))?.objects.get("", name)),
            cached => Ok(cached),
        }
    }

    fn param_traits(&self, api_version: &str, kind: &str) -> Lookup<Option<ParamTraits>> {
        let (group, version) = split_api_version(api_version);
        let served = self.kind(group, version, kind)?.filter(|kind| !kind.plural.is_empty());
        Ok(served.map(|kind| ParamTraits { is_namespaced: kind.namespaced, is_custom: kind.is_custom() }))
    }

    fn params<'a>(&'a self, arena: &'a Arena, query: &ParamQuery<'_>) -> Lookup<&'a [Value<'a>]> {
        let (&ParamQuery { api_version, kind, namespace, choice }, mut found) = (query, ArenaVec::new_in(arena));
        let watched = self.snapshot.params(query).map(|store| store.select(namespace, choice, &mut found));
        if !found.is_empty() {
            return Ok(found.into_bump_slice());
        }
        let Evicted(bytes) = watched.and_then(Result::err).unwrap_or(Evicted(0));
        if bytes > LOOKUP_BYTES {
            return Err(LookupError::Failed(format!(
                "the {kind} params in the namespace {namespace:?} take {} MiB, which does not fit in celadon's cache \
                (--max-cached-param-bytes)",
                bytes >> 20
            )));
        }
        let scope = ParamScope {
            api_version: api_version.to_owned(),
            kind: kind.to_owned(),
            namespace: Some(namespace.to_owned()).filter(|namespace| !namespace.is_empty()),
            choice: choice.clone(),
        };
        match self.answer(Question::Params { scope, is_large: bytes > SMALL_LOOKUP_BYTES }) {
            // Nothing is evicted from a reply.
            Ok(reply) => drop(reply.objects.select(namespace, choice, &mut found)),
            // Absent params may be normal. While the API server is away, the watch's last word stands.
            Err(LookupError::Failed(_)) if watched == Some(Ok(())) => {}
            Err(error) => return Err(error),
        }
        Ok(found.into_bump_slice())
    }

    fn authorize(&self, question: &Attributes<'_>) -> Lookup<Verdict> {
        self.check_access(question).map(|Decision { allowed, reason, .. }| Verdict { allowed, reason })
    }

    fn check_access(&self, question: &Attributes<'_>) -> Lookup<Decision> {
        Ok(self.answer(Question::access(question))?.decision.clone())
    }
}

/// The same for an authorization review, which reads nothing from the cache.
pub struct LiveObjects<'r> {
    cache: &'r ClusterCache,
    replies: &'r Replies,
    unanswered: Cell<Option<Box<Question>>>,
}

impl<'r> LiveObjects<'r> {
    pub fn new(cache: &'r ClusterCache, replies: &'r Replies) -> Self {
        Self { cache, replies, unanswered: Cell::new(None) }
    }

    /// The question that interrupted the run.
    pub fn take_question(&self) -> Option<Box<Question>> {
        self.unanswered.take()
    }
}

impl Objects for LiveObjects<'_> {
    fn get<'a>(&'a self, _: &'a Arena, query: &ObjectQuery<'_>) -> Lookup<Option<Value<'a>>> {
        let (wanted, replies) = (NamedObject::new(query), || self.replies.replies.iter());
        let answers = |question: &Question| matches!(question, Question::Object(asked) if asked.includes(&wanted));
        // After one failure, a shadow policy does not make the request wait again.
        let failure = || replies().find(|(_, reply)| reply.is_err());
        match replies().find(|(question, reply)| answers(question) && reply.is_ok()).or_else(failure) {
            Some((_, Ok(reply))) => Ok(reply.object.as_ref().map(Document::value)),
            Some((_, Err(problem))) => Err(LookupError::Failed(problem.clone())),
            None => {
                self.unanswered.set(Some(Box::new(Question::Object(wanted))));
                Err(LookupError::WouldWait)
            }
        }
    }

    fn are_read_by(&self, user: &str) -> bool {
        self.cache.lookups.named.own_user.get().is_some_and(|own| own == user)
    }
}
