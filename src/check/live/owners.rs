//! Folds the findings of owned objects into their top owners, so that a hundred Pods are one Deployment to fix.
//!
//! Only the owners of objects with findings are looked up, so memory grows with those and not with the cluster.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::Live;
use super::context::served;
use crate::check::finding::{Finding, ObjectReference};
use crate::cluster::Error;
use crate::cluster::reader::Query;
use crate::document::value::names::is_dns_subdomain;
use crate::kubernetes::schema::split_api_version;

/// Owner references can form a cycle.
const MOST_GENERATIONS: usize = 8;

/// By uid: an owner that exists, and its own owner.
type Owners = HashMap<String, (ObjectReference, Option<ObjectReference>)>;

impl Live {
    /// Sorts the findings by object. Those of manifests have no owners, and keep their order.
    pub fn fold(&mut self, sets: &mut [Vec<Finding>; 2]) {
        if sets.iter().flatten().any(|finding| finding.location.is_some()) {
            return;
        }
        let owners =
            self.owners(sets.iter().flatten().filter_map(|finding| finding.owner.as_deref().cloned()).collect());
        for findings in sets {
            findings.iter_mut().for_each(|finding| lift(finding, &owners));
            // What was said of the owner itself, or of its next Pod, comes first and stays.
            findings.sort_by_cached_key(|it| {
                (
                    [&it.object.namespace, &it.object.kind, &it.object.name, &it.object.uid]
                        .map(String::as_str)
                        .join("\0"),
                    it.owner.is_some(),
                )
            });
            let (mut current, mut seen) = (String::new(), HashSet::new());
            findings.retain(|it| {
                if current != it.object.uid {
                    (current, seen) = (it.object.uid.clone(), HashSet::new());
                }
                seen.insert((it.result, it.policy.clone(), it.binding.clone(), it.cause)) || it.owner.is_none()
            });
        }
    }

    fn owners(&mut self, mut wanted: HashSet<ObjectReference>) -> Owners {
        let mut owners = Owners::new();
        for _ in 0..MOST_GENERATIONS {
            let mut by_kind = BTreeMap::<_, HashMap<_, _>>::new();
            for owner in wanted.drain().filter(|owner| !owners.contains_key(&owner.uid)) {
                by_kind
                    .entry((owner.api_version.clone(), owner.kind.clone()))
                    .or_default()
                    .insert(owner.uid.clone(), owner);
            }
            for ((api_version, kind), references) in by_kind {
                let listed = self.query(&api_version, &kind, &references).and_then(|query| {
                    self.reader.each(query, |object| {
                        if references.contains_key(object.text_at(&["metadata", "uid"])) {
                            let (own, parent) = (ObjectReference::of(object), ObjectReference::owner_of(object));
                            wanted.extend(parent.clone());
                            owners.insert(own.uid.clone(), (own, parent));
                        }
                    })
                });
                // A reference to what does not exist is left alone: anyone who can create an object can write one.
                if let Err(error) =
                    listed.map_err(|it| Some(it).filter(|it| !matches!(it, Error::Refused { code: 404, .. })))
                    && let Some(error) = error
                {
                    self.assumptions
                        .push(format!("each {kind} that owns something is taken to have no owner: {error}"));
                    owners.extend(references.into_iter().map(|(uid, reference)| (uid, (reference, None))));
                }
            }
        }
        owners
    }

    /// For the metadata of a kind's objects, in one namespace if all the references are.
    fn query(
        &self,
        api_version: &str,
        kind: &str,
        references: &HashMap<String, ObjectReference>,
    ) -> Result<Query, Error> {
        let missing = || Error::Refused { code: 404, message: String::new() };
        let (group, version) = split_api_version(api_version);
        if !is_dns_subdomain(version) || !(group.is_empty() || is_dns_subdomain(group)) {
            return Err(missing());
        }
        let resources =
            self.reader.get(&format!("/{}/{api_version}", if group.is_empty() { "api" } else { "apis" }))?;
        let mut all =
            resources.value().at(&["resources"]).items().iter().filter_map(|&entry| served(api_version, entry));
        let served = all.find(|served| served.resource.kind == kind).ok_or_else(missing)?;
        let mut namespaces = references.values().map(|reference| reference.namespace.as_str());
        let only = namespaces
            .next()
            .filter(|&first| served.is_namespaced && !first.is_empty() && namespaces.all(|it| it == first));
        Ok(Query { only_metadata: true, ..Query::new(served.resource, only) })
    }
}

/// Afterwards the finding has an `owner` only if it was lifted.
fn lift(finding: &mut Finding, owners: &Owners) {
    let found = |reference: Option<&ObjectReference>| {
        let reference = reference?;
        owners
            .get(&reference.uid)
            .filter(|(owner, _)| owner.namespace.is_empty() || owner.namespace == reference.namespace)
    };
    let chain = std::iter::successors(found(finding.owner.as_deref()), |(_, parent)| found(parent.as_ref()));
    let Some((top, _)) = chain.take(MOST_GENERATIONS).last() else { return finding.owner = None };
    let owned = std::mem::replace(&mut finding.object, top.clone());
    finding.note =
        Some(finding.note.take().into_iter().chain([format!("found in {owned}")]).collect::<Vec<_>>().join("; "));
    finding.via.get_or_insert(owned.kind);
}
