//! The engine's view of a live cluster during one run of a review. It never waits: it notes what it would ask.

use std::cell::Cell;
use std::sync::Arc;

use arc_swap::Guard;

use super::cache::ClusterCache;
use super::lookup::{Question, Replies, Reply};
use super::snapshot::Snapshot;
use super::watch_set::ParamScope;
use crate::document::value::{Arena, ArenaVec, Value, json};
use crate::engine::cluster_state::{ClusterState, Lookup, LookupError, ParamQuery, ParamTraits};
use crate::engine::policy::ParamChoice;
use crate::kubernetes::rbac::{Attributes, Verdict};
use crate::kubernetes::schema::{Catalog, Kind, split_api_version};

pub struct LiveCluster<'r> {
    snapshot: Guard<Arc<Snapshot>>,
    answers: &'r Replies,
    unanswered: Cell<Option<Question>>,
}

impl<'r> LiveCluster<'r> {
    pub fn new(cache: &ClusterCache, answers: &'r Replies) -> Self {
        Self { snapshot: cache.snapshot.load(), answers, unanswered: Cell::new(None) }
    }

    /// The question that interrupted the run.
    pub fn take_question(&self) -> Option<Question> {
        self.unanswered.take()
    }

    fn answer(&self, question: Question) -> Lookup<&'r Reply> {
        match self.answers.replies.get(&question) {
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
        self.answers.catalog.as_ref().unwrap_or(&self.snapshot.catalog)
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
        let (watched, mut found) = (self.snapshot.params(query), ArenaVec::new_in(arena));
        found.extend(watched.into_iter().flat_map(|store| store.all_in(query.namespace)));
        if found.is_empty() {
            let scope = ParamScope {
                api_version: query.api_version.to_owned(),
                kind: query.kind.to_owned(),
                namespace: Some(query.namespace.to_owned()).filter(|namespace| !namespace.is_empty()),
                choice: ParamChoice::clone(query.choice),
            };
            match self.answer(Question::Params(scope)) {
                Ok(answer) => found.extend(answer.objects.all_in(query.namespace)),
                // Absent params may be normal. While the API server is away, the watch's last word stands.
                Err(LookupError::Failed(_)) if watched.is_some() => {}
                Err(error) => return Err(error),
            }
        }
        Ok(found.into_bump_slice())
    }

    fn authorize(&self, question: &Attributes<'_>) -> Lookup<Verdict> {
        let spec = json::to_string(question.to_spec(&Arena::new()));
        let verdict = self.answer(Question::Access(spec))?.verdict.clone();
        verdict.ok_or_else(|| LookupError::Failed("the access review has no verdict".into()))
    }
}
