//! Keeps one set of OpenReports in the cluster in step with a run's findings, with as few writes as can be.

use std::collections::BTreeMap;

use kube::api::{Api, DeleteParams, DynamicObject, ListParams, PostParams};
use serde_json::{Value as Json, json};

use super::Live;
use crate::check::Report;
use crate::check::output::openreports::{self, API_VERSION, DIGEST_ANNOTATION, KIND_ANNOTATION, SET_LABEL};
use crate::cluster::reader::{Query, resource};
use crate::cluster::{self, Error};
use crate::document::diagnostic::Diagnostic;
use crate::document::value::Value;

/// A policy on every resource would otherwise report on the reports, and then on those.
pub fn is_own_report(object: Value<'_>) -> bool {
    object.text_at(&["apiVersion"]) == API_VERSION && object.at(&["metadata", "labels"]).get(SET_LABEL).is_some()
}

/// What is known of a report that is in the cluster.
struct Existing {
    digest: String,
    resource_version: String,
    /// Of the object that it is about.
    group_kind: String,
}

impl Live {
    /// Gives the errors. A report that cannot be written does not keep the others back.
    pub fn publish(&self, set: &str, report: &Report, namespace: Option<&str>) -> Vec<Diagnostic> {
        if !report.errors.is_empty() {
            return vec![Diagnostic::error("no report was written or removed, since the run is incomplete")];
        }
        let wanted = openreports::reports(&report.findings, set);
        let kinds = [("Report", "reports"), ("ClusterReport", "clusterreports")];
        let mut errors = Vec::new();
        for (kind, plural) in kinds.into_iter().filter(|&(kind, _)| kind == "Report" || namespace.is_none()) {
            let query = Query::new(resource(API_VERSION, kind, plural), namespace);
            match self.existing(query.clone(), set) {
                Ok(existing) => {
                    self.reconcile(&query, wanted.iter().filter(|it| it["kind"] == kind), existing, &mut errors)
                }
                Err(error) => {
                    let error = Diagnostic::error(format!("cannot list {}: {error}", query.name()));
                    errors.push(
                        error.with_help("the cluster needs the CRDs of OpenReports, and this user access to them"),
                    );
                }
            }
        }
        errors
    }

    /// By namespace and name.
    fn existing(&self, query: Query, set: &str) -> Result<BTreeMap<[String; 2], Existing>, Error> {
        let (selectors, mut existing) = (ListParams::default().labels(&format!("{SET_LABEL}={set}")), BTreeMap::new());
        self.reader.each(Query { selectors, only_metadata: true, ..query }, |report| {
            let text = |path: &[&str]| report.at(&["metadata"]).text_at(path).to_owned();
            let [digest, group_kind] = [DIGEST_ANNOTATION, KIND_ANNOTATION].map(|key| text(&["annotations", key]));
            let found = Existing { digest, resource_version: text(&["resourceVersion"]), group_kind };
            existing.insert([text(&["namespace"]), text(&["name"])], found);
        })?;
        Ok(existing)
    }

    fn reconcile<'r>(
        &self,
        query: &Query,
        wanted: impl Iterator<Item = &'r Json>,
        mut existing: BTreeMap<[String; 2], Existing>,
        errors: &mut Vec<Diagnostic>,
    ) {
        let api = |namespace: &str| match namespace {
            "" => Api::<DynamicObject>::all_with(self.reader.client.clone(), &query.resource),
            _ => Api::namespaced_with(self.reader.client.clone(), namespace, &query.resource),
        };
        let mut note = |verb: &str, [namespace, name]: &[String; 2], result: Result<(), Error>| match result {
            // The object or its namespace went away during the run.
            Ok(()) | Err(Error::Refused { code: 404, .. }) => {}
            Err(Error::Refused { code: 403, message }) if message.contains("is being terminated") => {}
            Err(error) => {
                errors.push(Diagnostic::error(format!("cannot {verb} the report {namespace}/{name}: {error}")))
            }
        };
        for report in wanted {
            let key = ["namespace", "name"].map(|key| report["metadata"][key].as_str().unwrap_or_default().to_owned());
            let old = existing.remove(&key);
            if old.as_ref().is_none_or(|old| report["metadata"]["annotations"][DIGEST_ANNOTATION] != json!(old.digest))
            {
                note("write", &key, self.write(&api(&key[0]), &key[1], report, old));
            }
        }
        // That a kind could not be listed does not make its reports stale.
        let is_unseen = |old: &Existing| {
            self.served.iter().any(|it| {
                let query = Query::new(it.resource.clone(), None);
                self.forbidden.contains(&query.name()) && old.group_kind.split('.').next() == Some(&it.resource.kind)
            })
        };
        for (key, _) in existing.iter().filter(|(_, old)| !is_unseen(old)) {
            let (api, options) = (api(&key[0]), DeleteParams::default());
            note("remove", key, self.reader.wait(cluster::retry(|| api.delete(&key[1], &options))).map(drop));
        }
    }

    fn write(&self, api: &Api<DynamicObject>, name: &str, report: &Json, old: Option<Existing>) -> Result<(), Error> {
        let mut report: DynamicObject =
            serde_json::from_value(report.clone()).map_err(|it| Error::Unusable(it.to_string()))?;
        report.metadata.resource_version = old.map(|old| old.resource_version);
        let options = PostParams { field_manager: Some("celadon".into()), ..PostParams::default() };
        let written = match report.metadata.resource_version {
            Some(_) => self.reader.wait(cluster::retry(|| api.replace(name, &options, &report))),
            None => self.reader.wait(cluster::retry(|| api.create(&options, &report))),
        };
        written.map(drop)
    }
}
