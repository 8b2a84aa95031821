//! Checks the objects that a cluster stores. It needs read access alone, unless reports are to be written.

mod context;
mod owners;
mod plan;
mod publish;

use std::collections::BTreeSet;
use std::io::Cursor;
use std::sync::{Mutex, PoisonError};

use crate::cluster::reader::{Query, Reader, resource};
use plan::{Listing, Served};

use super::finding::ObjectReference;
use super::judge::{Settings, Stored, Subject};
use super::panel::{Panel, Worker};
use super::tally::{Skip, Tally};
use super::{Checked, fatal};
use crate::apiserver::controllers::Controller;
use crate::cluster::{Connection, Error};
use crate::document::diagnostic::Diagnostic;
use crate::document::input::{self, Object};
use crate::document::value::{Arena, Value};
use crate::document::yaml;
use crate::engine::policy::Phase;
use crate::kubernetes::release::Release;

const POLICY_VERSIONS: [&str; 3] = ["v1", "v1beta1", "v1alpha1"];

pub struct Live {
    reader: Reader,
    /// The resources of the API groups that matter.
    served: Vec<Served>,
    pub forbidden: BTreeSet<String>,
    pub assumptions: Vec<String>,
    pub errors: Vec<Diagnostic>,
}

impl Live {
    pub fn connect(connection: Connection) -> Result<Self, Error> {
        let (served, forbidden, assumptions, errors) = Default::default();
        Ok(Self { reader: Reader::connect(connection)?, served, forbidden, assumptions, errors })
    }

    /// The release that the cluster behaves as, if it says.
    pub fn release(&mut self) -> Result<Option<Release>, Error> {
        let release = match self.reader.get("/version") {
            Ok(version) => release_in(version.value()),
            Err(Error::Refused { code: 403 | 404, .. }) => None,
            Err(error) => return Err(error),
        };
        self.assumptions.extend(release.is_none().then(|| "the cluster does not say its release".to_owned()));
        Ok(release)
    }

    /// The cluster's own admission policies and bindings, in the newest version that it serves.
    pub fn native_policies(&mut self) -> Checked<Vec<Object>> {
        let mut objects = Vec::new();
        for kind in
            [Phase::Validating, Phase::Mutating].into_iter().flat_map(|it| [it.policy_kind(), it.binding_kind()])
        {
            let lower = kind.to_lowercase();
            let plural = lower.strip_suffix('y').map_or_else(|| format!("{lower}s"), |stem| format!("{stem}ies"));
            for version in POLICY_VERSIONS {
                let query =
                    Query::new(resource(&format!("admissionregistration.k8s.io/{version}"), kind, &plural), None);
                let name = query.name();
                match self.reader.each(query, |policy| objects.extend(as_file(policy))) {
                    Err(Error::Refused { code: 404, .. }) => continue,
                    // RBAC answers before the API server finds that it serves no such resource.
                    Err(Error::Refused { code: 403, .. }) if kind.starts_with("Mutating") => {
                        self.forbidden.extend([name])
                    }
                    listed => listed.map_err(|error| fatal(format_args!("cannot list {name}: {error}")))?,
                }
                break;
            }
        }
        objects.into_iter().collect::<Result<_, _>>().map_err(|error| vec![error])
    }

    pub fn judge(&mut self, panel: &Panel<'_>, settings: &Settings) -> [Tally; 2] {
        let namespace = settings.namespace.as_deref();
        let listings = plan::listings(&self.served, panel.policies(), &settings.template_paths);
        let (listings, left_out): (Vec<_>, Vec<_>) =
            listings.iter().partition(|it| namespace.is_none() || it.served.is_namespaced);
        let query = |listing: &Listing<'_>| Query::new(listing.served.resource.clone(), namespace);
        if !left_out.is_empty() {
            let names: BTreeSet<_> = left_out.into_iter().map(|listing| query(listing).name()).collect();
            self.assumptions
                .push(format!("-n leaves out what is in no namespace: {}", Vec::from_iter(names).join(", ")));
        }
        let pages =
            listings.iter().flat_map(|&listing| self.reader.pages(query(listing)).map(move |page| (listing, page)));
        let forbidden = Mutex::new(BTreeSet::new());
        let [mut tally, old] = panel.share(pages, |worker, (listing, page)| match page {
            Ok(page) => page.value().items().iter().for_each(|&object| judge_stored(worker, listing, object)),
            Err(Error::Refused { code: 403, .. }) => {
                forbidden.lock().unwrap_or_else(PoisonError::into_inner).insert(query(listing).name());
            }
            // Its CRD was deleted a moment ago.
            Err(Error::Refused { code: 404, .. }) => {}
            Err(error) => {
                worker.tally.fail(Diagnostic::error(format!("cannot list {}: {error}", query(listing).name())))
            }
        });
        let forbidden = forbidden.into_inner().unwrap_or_else(PoisonError::into_inner);
        if !forbidden.is_empty() && listings.iter().all(|listing| forbidden.contains(&query(listing).name())) {
            let error = Diagnostic::error("every kind that the policies match is forbidden to this user");
            tally.fail(error.with_help("grant `list` on them, or name a namespace with -n"));
        }
        self.forbidden.extend(forbidden);
        [tally, old]
    }
}

/// An API server may emulate an earlier release than its own. Managed ones add a `+` to the minor version.
fn release_in(version: Value<'_>) -> Option<Release> {
    ["emulationMinor", "minor"].iter().find_map(|key| format!("1.{}", version.text_at(&[key])).parse().ok())
}

fn judge_stored(worker: &mut Worker<'_>, listing: &Listing<'_>, object: Value<'_>) {
    let owner = ObjectReference::owner_of(object);
    let is_idle = |part| object.at(&[part, "replicas"]).as_int().unwrap_or(0) == 0;
    if owner.is_some() && listing.served.resource.plural == "replicasets" && is_idle("spec") && is_idle("status") {
        return worker.tally.skip(Skip::OldReplicaSet, object.text_at(&["metadata", "namespace"]));
    }
    if publish::is_own_report(object) {
        return;
    }
    let is_made = owner.is_some_and(|owner| Controller::of(&owner.api_version, &owner.kind).is_some());
    let stored =
        Stored { muted: &listing.muted, is_repeat: listing.is_repeat, is_maker: listing.is_maker && !is_made, is_made };
    worker.judge(Subject::Stored(stored), &object, |_, object| *object);
}

/// A stored policy, read as the file that `kubectl get -o yaml` would give, so that errors can point into it.
///
/// The API server enforces a binding whatever its annotations and labels say, so those are left out.
fn as_file(policy: Value<'_>) -> Vec<Result<Object, Diagnostic>> {
    let arena = Arena::new();
    let policy = ["annotations", "labels"].into_iter().fold(policy, |it, key| it.without(&arena, &["metadata", key]));
    let text = yaml::to_string(policy.without(&arena, &["status"]).without(&arena, &["metadata", "managedFields"]));
    let name = format!("<cluster: {} {}>", policy.text_at(&["kind"]), policy.text_at(&["metadata", "name"]));
    let pieces = input::pieces_from(&name, Cursor::new(text));
    pieces.flat_map(|piece| piece.map_or_else(|error| vec![Err(error)], |piece| piece.objects())).collect()
}
