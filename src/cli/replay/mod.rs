//! `celadon replay`: an audit log, run through the authorization policies.

mod draft;
mod event;
mod log;
mod summary;

use std::io::{self, Write};
use std::path::PathBuf;

use clap::Args;

use super::can_i::Format;
use super::manifests::OwnUser;
use super::outcome::{Failure, Outcome, load_bundle, report};
use super::release_flags::ReleaseFlags;
use crate::apiserver::{self, StoredObjects};
use crate::document::diagnostic::Diagnostic;
use crate::document::value::{Arena, Value};
use crate::engine::authorization::{Decision, ObjectQuery, Objects};
use crate::engine::cluster_state::{Lookup, LookupError};
use draft::Draft;
use summary::Summary;

const EXAMPLES: &str = "\
Examples:
  celadon replay audit.log -p policies/
  zcat audit-*.log.gz | celadon replay - -p policies/ -o json
  celadon replay audit.log --draft-anonymous-policy > anonymous.yaml

The exit status is 1 if an enforced policy denies any request.";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Replay {
    /// The API server's audit log in JSON, at the level Metadata or above; `-` is standard input
    #[arg(value_name = "AUDIT_LOG", required = true)]
    logs: Vec<PathBuf>,
    /// Files or folders of policies, with the objects that byName reads
    #[arg(short, long, value_name = "PATH", required_unless_present = "draft_anonymous_policy")]
    policies: Vec<PathBuf>,
    #[arg(short, long, value_enum, default_value_t = Format::Text)]
    output: Format,
    /// In place of the report, print an AnonymousPolicy that lists the anonymous requests which succeeded
    #[arg(long, conflicts_with = "output")]
    draft_anonymous_policy: bool,
    #[command(flatten)]
    own_user: OwnUser,
    #[command(flatten)]
    release: ReleaseFlags,
}

/// The log does not say what an object was like, so one that the files lack is unknown, and not missing.
struct KnownObjects<'o>(&'o StoredObjects);

impl Objects for KnownObjects<'_> {
    fn get<'a>(&'a self, arena: &'a Arena, query: &ObjectQuery<'_>) -> Lookup<Option<Value<'a>>> {
        self.0.get(arena, query)?.map(Some).ok_or(LookupError::Failed(String::new()))
    }
}

impl Replay {
    pub fn run(self) -> Result<Outcome, Failure> {
        if self.draft_anonymous_policy { self.draft() } else { self.report() }
    }

    fn report(&self) -> Result<Outcome, Failure> {
        let bundle = load_bundle(&self.policies, &self.release)?;
        if bundle.authorization.is_empty() {
            return Err(Failure::message("the files hold no SelectorPolicy and no anonymous allow-list"));
        }
        let (objects, mut summary) = (KnownObjects(&bundle.objects), Summary::default());
        let lines = log::read(&self.logs, |arena, request, succeeded| {
            let decision = match request.user.name == self.own_user.name() {
                true => Decision::SILENT,
                false => apiserver::authorize(&bundle.authorization, &objects, arena, request),
            };
            summary.add(request, &decision, succeeded);
        })?;
        report(&[lines.warnings(), summary.warnings()].concat());
        let mut out = io::stdout().lock();
        match self.output {
            Format::Text => summary.write_text(&mut out)?,
            Format::Json => writeln!(out, "{}", summary.to_json(&lines))?,
        }
        Ok(Outcome::passed_if(!summary.has_denials()))
    }

    fn draft(&self) -> Result<Outcome, Failure> {
        let mut draft = Draft::default();
        let lines = log::read(&self.logs, |_, request, succeeded| {
            if succeeded && request.user.is_anonymous() {
                draft.add(request);
            }
        })?;
        let warnings: Vec<Diagnostic> = [lines.warnings(), draft.warnings()].concat();
        report(&warnings);
        write!(io::stdout().lock(), "{}", draft.to_yaml())?;
        Ok(Outcome::Success)
    }
}
