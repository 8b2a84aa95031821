//! `celadon who-can`: the subjects that RBAC and the policies let make a request.

mod entries;

use std::io::{self, Write};
use std::path::PathBuf;

use clap::Args;
use serde_json::json;

use super::can_i::{Action, Format};
use super::cluster_flags::ClusterFlags;
use super::outcome::{Failure, Outcome, load_bundle, report};
use super::release_flags::ReleaseFlags;
use super::table::write_table;
use crate::apiserver::is_known_resource;
use crate::cluster::reader::{Query, Reader, resource};
use crate::cluster::{self, Connection};
use crate::document::diagnostic::Diagnostic;
use crate::document::value::Arena;
use crate::engine::cluster_state::ClusterState;
use crate::kubernetes::rbac::{Rbac, User};
use crate::kubernetes::schema::Catalog;
use entries::{Entry, entries};

const EXAMPLES: &str = "\
Examples:
  celadon who-can list pods -n shop -p policies/ -p rbac/
  celadon who-can get secrets -n shop -p policies/ --cluster
  celadon who-can create pods --subresource exec -p policies/ --context prod -o json

A Restrict on a group also holds for its members among the other subjects, which no cluster can list.";

const RBAC_KINDS: [(&str, &str); 4] = [
    ("ClusterRole", "clusterroles"),
    ("ClusterRoleBinding", "clusterrolebindings"),
    ("Role", "roles"),
    ("RoleBinding", "rolebindings"),
];

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct WhoCan {
    #[command(flatten)]
    action: Action,
    /// Files or folders of policies, and of roles and bindings unless those come from a cluster
    #[arg(short, long, value_name = "PATH", required_unless_present = "live")]
    policies: Vec<PathBuf>,
    #[arg(short, long, value_enum, default_value_t = Format::Text)]
    output: Format,
    #[command(flatten)]
    cluster: ClusterFlags,
    #[command(flatten)]
    release: ReleaseFlags,
}

impl WhoCan {
    pub fn run(self) -> Result<Outcome, Failure> {
        let bundle = load_bundle(&self.policies, &self.release)?;
        let mut catalog = bundle.cluster.catalog().clone();
        let live = self.cluster.connection().map(|connection| read_cluster(connection, &self.action, &mut catalog));
        let live = live.transpose().map_err(Failure::message)?;
        let caveat = match (live.is_some(), bundle.cluster.rbac().is_empty()) {
            (true, false) => Some("the files' roles and bindings are left out, since the cluster's are read"),
            (false, true) => {
                Some("the files hold no roles or bindings, so RBAC is that of a new cluster; try --cluster")
            }
            _ => None,
        };
        let no_policy = "no authorization policy was given with -p, so this is RBAC alone";
        let caveats = caveat.into_iter().chain(bundle.authorization.is_empty().then_some(no_policy));
        report(&caveats.map(Diagnostic::warning).collect::<Vec<_>>());

        let (arena, rbac) = (Arena::new(), live.as_ref().unwrap_or(bundle.cluster.rbac()));
        let request = self.action.attributes(&arena, &catalog, User::default(), [&[], &[]])?;
        for role in rbac.missing_roles(&request) {
            report(&[Diagnostic::warning(format!("{role} is bound but was not found, so its subjects are left out"))]);
        }
        let (entries, mut out) = (entries(&bundle.authorization, rbac, &request), io::stdout().lock());
        match self.output {
            Format::Text => {
                let header = ["SUBJECT", "ACCESS", "LABELS", "FIELDS", "THROUGH"];
                write_table(&mut out, header, entries.iter().map(row))?;
            }
            Format::Json => writeln!(out, "{}", json!({"subjects": entries.iter().map(to_json).collect::<Vec<_>>()}))?,
        }
        Ok(Outcome::Success)
    }
}

/// The roles and bindings that bear on the action. If its resource is unknown, the CRDs go into `catalog`.
fn read_cluster(connection: Connection, action: &Action, catalog: &mut Catalog) -> Result<Rbac, cluster::Error> {
    let (reader, mut rbac) = (Reader::connect(connection)?, Rbac::without_defaults());
    if action.type_name().is_some_and(|name| !is_known_resource(catalog, name)) {
        let crds = resource("apiextensions.k8s.io/v1", "CustomResourceDefinition", "customresourcedefinitions");
        // A resource that stays unknown gets a warning of its own.
        if let Err(error) = reader.each(Query::new(crds, None), |crd| drop(catalog.add_crd(crd))) {
            report(&[Diagnostic::warning(format!("cannot list the CRDs: {error}"))]);
        }
    }
    for (kind, plural) in RBAC_KINDS {
        let namespace = action.namespace().filter(|_| !kind.starts_with("Cluster"));
        if kind.starts_with("Cluster") || namespace.is_some() {
            let query = Query::new(resource("rbac.authorization.k8s.io/v1", kind, plural), namespace);
            reader.each(query, |object| _ = rbac.add(object))?;
        }
    }
    Ok(rbac)
}

fn row(entry: &Entry) -> [String; 5] {
    let mut through = entry.through.clone();
    for (lead, names) in [(", restricted by ", &entry.restricted_by), (", except for ", &entry.except)] {
        through.extend((!names.is_empty()).then(|| format!("{lead}{}", names.join(" and "))));
    }
    let access = format!("{}{}", entry.access.name(), if entry.is_shadow { " (shadow)" } else { "" });
    let (kind, name) = &entry.subject;
    [format!("{kind} {name}"), access, entry.needs.labels.join(","), entry.needs.fields.join(","), through]
}

fn to_json(entry: &Entry) -> serde_json::Value {
    json!({
        "kind": entry.subject.0, "name": entry.subject.1, "access": entry.access.name(), "shadow": entry.is_shadow,
        "labelSelector": entry.needs.labels.join(","), "fieldSelector": entry.needs.fields.join(","),
        "through": entry.through, "restrictedBy": entry.restricted_by, "except": entry.except,
    })
}
