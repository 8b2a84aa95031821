//! Reads what policies need of a cluster beside the objects that they judge: schemas, Namespaces, params and RBAC.
//!
//! A policy that needs something forbidden is not judged at all, since any answer would be a guess.

use std::collections::BTreeSet;

use kube::api::ListParams;

use super::Live;
use super::plan::{self, Served};
use crate::apiserver::ClusterDefaults;
use crate::check::judge::Settings;
use crate::check::judge::needs::reads_namespaces;
use crate::check::panel::Panel;
use crate::check::surroundings::{RBAC, RBAC_KINDS, Surroundings};
use crate::cluster::reader::{Query, resource};
use crate::cluster::{self, Api, Error};
use crate::document::diagnostic::Diagnostic;
use crate::document::value::{Arena, Document, Value};
use crate::engine::policy::{ParamChoice, Policy};
use crate::kubernetes::release::Emulation;
use crate::kubernetes::schema::{Catalog, Kind, split_api_version};

/// Whether the objects could be read.
type Allowed = Result<bool, Error>;

impl Live {
    /// `groups` are those of the manifests; without any, the cluster's own objects are to be judged.
    pub fn surroundings(
        &mut self,
        panel: &mut Panel<'_>,
        emulation: Emulation,
        settings: &Settings,
        groups: Option<&BTreeSet<String>>,
    ) -> Result<Surroundings, Error> {
        let made = plan::made_and_matched(panel.policies());
        let is_wanted = |group: &str| {
            let mut param_groups =
                panel.policies().flat_map(|it| &it.param_kind).map(|it| split_api_version(&it.api_version).0);
            let is_checked = match groups {
                Some(groups) => groups.contains(group) || matches!(group, "" | "apps" | "batch"),
                None => {
                    panel.policies().flat_map(|it| &it.constraints.rules).any(|rule| rule.covers_group(group))
                        || plan::makers(&made).any(|maker| maker.group == group)
                        || settings.template_paths.iter().any(|path| path.may_be_in(group))
                }
            };
            is_checked || param_groups.any(|own| own == group)
        };
        let mut found = Surroundings { catalog: self.catalog(emulation, is_wanted)?, ..Surroundings::default() };
        // Manifests may name any namespace, whatever -n says.
        let namespace = settings.namespace.as_deref().filter(|_| groups.is_none());
        let sees_namespaces = self.namespaces(namespace, &mut found)?;
        let knows_classes = (groups.is_some() || !made.is_empty()) && self.plugin_inputs(namespace, &mut found)?;
        let sees_rbac = !panel.policies().any(|policy| policy.reads_authorizer) || self.rbac(&mut found)?;
        let mut seen_params = Vec::new();
        for judge in &mut panel.judges {
            judge.knows_classes = knows_classes;
            let policies = judge.bundle.admission.policies().iter().zip(&mut judge.needs);
            for (policy, needs) in policies.filter(|(_, needs)| needs.obstacle.is_none()) {
                let lacks = [
                    (!sees_namespaces && reads_namespaces(policy), "namespaces"),
                    (!sees_rbac && policy.reads_authorizer, "RBAC's roles and bindings"),
                    (!self.params(policy, namespace, &mut seen_params, &mut found)?, "its params"),
                ];
                let lacking = lacks.into_iter().find(|(is_lacking, _)| *is_lacking);
                needs.obstacle = lacking.map(|(_, what)| format!("it needs {what}, which this user may not list"));
            }
        }
        Ok(found)
    }

    fn catalog(&mut self, emulation: Emulation, is_wanted: impl Fn(&str) -> bool) -> Result<Catalog, Error> {
        let (mut catalog, client) = (Catalog::of(emulation).without_borrowed(), &self.reader.client);
        let mut versions: Vec<_> = self.reader.wait(cluster::api_paths(client))?.into_keys().collect();
        versions.retain(|api_version| is_wanted(split_api_version(api_version).0));
        if versions.iter().any(|it| catalog.resources(split_api_version(it).0).next().is_none()) {
            let definitions =
                resource("apiextensions.k8s.io/v1", "CustomResourceDefinition", "customresourcedefinitions");
            // For one that cannot be used, OpenAPI stands in below.
            let add = |crd: Value<'_>| drop(is_wanted(crd.text_at(&["spec", "group"])).then(|| catalog.add_crd(crd)));
            if !allowed(self.reader.each(Query::new(definitions, None), add))? {
                self.assumptions.push(
                    "CustomResourceDefinitions may not be listed, so custom kinds come from OpenAPI alone".into(),
                );
            }
        }
        for api_version in versions {
            let added = self.reader.wait(Api::fetch(client, &api_version)).and_then(|api| {
                let (Some(api), arena) = (api, Arena::new()) else { return Ok(()) };
                let (resources, openapi) = api.parse(&arena)?;
                self.served
                    .extend(resources.at(&["resources"]).items().iter().filter_map(|&it| served(&api_version, it)));
                catalog.add_api(resources, openapi).map_err(|error| Error::Unusable(error.to_string()))
            });
            match added {
                Ok(()) => {}
                // An aggregated API that is down, as metrics often are, must not stop every audit.
                Err(Error::Refused { code: 503, .. }) => {
                    self.assumptions.push(format!("{api_version} is unavailable, and was left out"))
                }
                Err(error) => {
                    self.errors.push(Diagnostic::error(format!("cannot read the schemas of {api_version}: {error}")))
                }
            }
        }
        Ok(catalog)
    }

    fn keep(&self, query: Query, found: &mut Surroundings) -> Allowed {
        let trimmed = |it: Value<'_>| Document::copy_of(it.without(&Arena::new(), &["metadata", "managedFields"]));
        allowed(self.reader.each(query, |object| found.from_cluster.push(trimmed(object))))
    }

    fn namespaces(&mut self, only: Option<&str>, found: &mut Surroundings) -> Allowed {
        let namespaces = resource("v1", "Namespace", "namespaces");
        let is_allowed = match only.map(|name| self.reader.get(&format!("/api/v1/namespaces/{name}"))) {
            None => self.keep(Query::new(namespaces, None), found)?,
            // A misspelt name must not pass for a clean namespace.
            Some(Err(error @ Error::Refused { code: 404, .. })) => return Err(error),
            Some(read) => allowed(read.map(|namespace| found.from_cluster.push(namespace)))?,
        };
        self.forbidden.extend((!is_allowed).then(|| "namespaces".into()));
        Ok(is_allowed)
    }

    fn plugin_inputs(&mut self, namespace: Option<&str>, found: &mut Surroundings) -> Allowed {
        let mut refused = Vec::new();
        for kind in
            Catalog::default().kinds().iter().filter(|it| ClusterDefaults::reads(&it.api_version, &it.kind).is_some())
        {
            let query = query(kind, namespace);
            let name = query.name();
            refused.extend((!self.keep(query, found)?).then_some(name));
        }
        if !refused.is_empty() {
            self.assumptions
                .push(format!("{} may not be listed, so the default plugins do without them", refused.join(", ")));
        }
        Ok(refused.is_empty())
    }

    fn rbac(&mut self, found: &mut Surroundings) -> Allowed {
        let mut is_allowed = true;
        for kind in RBAC_KINDS {
            is_allowed &=
                self.keep_needed(Query::new(resource(RBAC, kind, &format!("{}s", kind.to_lowercase())), None), found)?;
        }
        Ok(is_allowed)
    }

    /// `seen` holds the queries that were made for other policies, with their results.
    fn params(
        &mut self,
        policy: &Policy,
        namespace: Option<&str>,
        seen: &mut Vec<(String, bool)>,
        found: &mut Surroundings,
    ) -> Allowed {
        let kind = policy.param_kind.as_ref().and_then(|it| found.catalog.kind(&it.api_version, &it.kind)).cloned();
        let Some(kind) = kind else { return Ok(true) };
        let mut is_allowed = true;
        for reference in policy.bindings.iter().flat_map(|binding| &binding.param_ref) {
            let selectors = match &reference.choice {
                ParamChoice::Name(name) => ListParams::default().fields(&format!("metadata.name={name}")),
                ParamChoice::Selector(selector) => ListParams::default().labels(&selector.to_string()),
            };
            let query = Query { selectors, ..query(&kind, reference.namespace.as_deref().or(namespace)) };
            let key = format!("{kind} {:?} {:?}", query.namespace, reference.choice);
            let known = seen.iter().find(|(own, _)| *own == key).map(|&(_, result)| Ok(result));
            let result = known.unwrap_or_else(|| self.keep_needed(query, found))?;
            seen.push((key, result));
            is_allowed &= result;
        }
        Ok(is_allowed)
    }

    fn keep_needed(&mut self, query: Query, found: &mut Surroundings) -> Allowed {
        let name = query.name();
        let is_allowed = self.keep(query, found)?;
        self.forbidden.extend((!is_allowed).then_some(name));
        Ok(is_allowed)
    }
}

/// A resource that the cluster does not serve has no objects, which is an answer.
fn allowed(listed: Result<(), Error>) -> Allowed {
    match listed {
        Ok(()) | Err(Error::Refused { code: 404, .. }) => Ok(true),
        Err(Error::Refused { code: 403, .. }) => Ok(false),
        Err(error) => Err(error),
    }
}

fn query(kind: &Kind, namespace: Option<&str>) -> Query {
    Query::new(resource(&kind.api_version, &kind.kind, &kind.plural), namespace.filter(|_| kind.namespaced))
}

/// An entry of an `APIResourceList`, unless it is a subresource's.
pub(super) fn served(api_version: &str, entry: Value<'_>) -> Option<Served> {
    let plural = Some(entry.text_at(&["name"])).filter(|name| !name.contains('/'))?;
    Some(Served {
        resource: resource(api_version, entry.text_at(&["kind"]), plural),
        is_namespaced: entry.at(&["namespaced"]).as_bool() == Some(true),
        is_stored: ["create", "list"].iter().all(|verb| entry.at(&["verbs"]).strings().any(|own| own == *verb)),
    })
}
