//! `celadon can-i`: one authorization decision, offline.

mod action;
mod question;

use std::io::{self, Write};
use std::path::PathBuf;

use clap::{Args, ValueEnum};
use serde_json::json;

use super::outcome::{Failure, Outcome, load_bundle, report};
use super::release_flags::ReleaseFlags;
use crate::apiserver;
use crate::apiserver::Bundle;
use crate::document::diagnostic::{Diagnostic, OneLine};
use crate::document::value::Arena;
use crate::engine::authorization::{Decision, Effect, LookupOutcome, Shadowed};
use crate::engine::cluster_state::ClusterState;
use crate::kubernetes::rbac::{Attributes, User, Verdict};
pub use action::Action;
use question::Question;

const EXAMPLES: &str = "\
Examples:
  celadon can-i -p policies/ --as dev --as-group team-a list pods -l team=a
  celadon can-i -p policies/ --as dev get pods/web --subresource log -n prod
  celadon can-i -p policies/ --as system:anonymous get /healthz

The exit status is 0 for `yes`, and 1 for `no` and `no opinion`.";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct CanI {
    #[command(flatten)]
    question: Question,
    /// Files or folders of policies, with the objects that byName reads; RBAC objects decide what celadon leaves open
    #[arg(short, long, value_name = "PATH", required = true)]
    policies: Vec<PathBuf>,
    #[arg(short, long, value_enum, default_value_t = Format::Text)]
    output: Format,
    /// Print nothing, and only set the exit status
    #[arg(short, long)]
    quiet: bool,
    #[command(flatten)]
    release: ReleaseFlags,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Format {
    Text,
    Json,
}

/// What each authorizer said, in the API server's order.
struct Verdicts<'a> {
    celadon: Decision<'a>,
    /// Only if celadon has no opinion and the files hold RBAC objects.
    rbac: Option<Verdict>,
    /// None if it is up to an RBAC that the files do not describe.
    allowed: Option<bool>,
}

impl CanI {
    pub fn run(self) -> Result<Outcome, Failure> {
        let bundle = load_bundle(&self.policies, &self.release)?;
        if bundle.authorization.is_empty() && bundle.cluster.rbac().is_empty() {
            report(&[Diagnostic::warning("no authorization policy, role or binding was given")]);
        }
        let arena = Arena::new();
        let request = self.question.attributes(&arena, bundle.cluster.catalog())?;
        let answer = Verdicts::to(&arena, &request, &bundle);
        report(apiserver::missing_object(&request, &answer.celadon).as_slice());
        let mut out = io::stdout().lock();
        match self.output {
            _ if self.quiet => {}
            Format::Text => answer.write_text(&mut out)?,
            Format::Json => writeln!(out, "{}", answer.to_json())?,
        }
        Ok(Outcome::passed_if(answer.allowed == Some(true)))
    }
}

impl<'a> Verdicts<'a> {
    fn to(arena: &'a Arena, request: &Attributes<'a>, bundle: &'a Bundle) -> Self {
        let (celadon, rbac) =
            (apiserver::authorize(&bundle.authorization, &bundle.objects, arena, request), bundle.cluster.rbac());
        if request.user.is_in(User::MASTERS) {
            return Self { celadon, rbac: None, allowed: Some(true) };
        }
        if celadon.effect != Effect::NoOpinion {
            return Self { celadon, rbac: None, allowed: Some(celadon.effect == Effect::Allow) };
        }
        let rbac = (!rbac.is_empty()).then(|| rbac.authorize(request));
        Self { celadon, allowed: rbac.as_ref().map(|verdict| verdict.allowed), rbac }
    }

    fn write_text(&self, out: &mut impl Write) -> io::Result<()> {
        writeln!(out, "{}", self.allowed.map_or("no opinion", |allowed| if allowed { "yes" } else { "no" }))?;
        match self.celadon {
            Decision { reason: "", policy: Some(list), .. } => {
                writeln!(out, "celadon: on the anonymous allow-list {list:?}")?
            }
            Decision { reason: "", .. } => writeln!(out, "celadon: no policy allows or denies this")?,
            // The webhook's reason hides this, which is no secret from whoever holds the files.
            Decision { effect: Effect::NoOpinion, policy: None, lookup: Some(LookupOutcome::Found), .. } => {
                writeln!(out, "celadon: the object meets every Restrict")?
            }
            Decision { reason, .. } => writeln!(out, "celadon: {}", OneLine(reason))?,
        }
        for shadowed in self.celadon.shadow {
            writeln!(out, "shadow: {}", OneLine(&shadowed.to_string()))?;
        }
        match &self.rbac {
            Some(Verdict { reason, .. }) if reason.is_empty() => writeln!(out, "RBAC: no binding allows this"),
            Some(Verdict { reason, .. }) => writeln!(out, "{}", OneLine(reason)),
            None if self.allowed.is_none() => {
                writeln!(out, "RBAC: decides this, but the files hold no roles or bindings")
            }
            None => Ok(()),
        }
    }

    fn to_json(&self) -> serde_json::Value {
        let Decision { effect, policy, reason, shadow, .. } = self.celadon;
        let record = |it: &Shadowed<'_>| json!({"decision": it.outcome(), "policy": it.policy, "reason": it.reason});
        let shadow: Vec<_> = shadow.iter().map(record).collect();
        let rbac = self.rbac.as_ref().map(|verdict| json!({"allowed": verdict.allowed, "reason": verdict.reason}));
        json!({"allowed": self.allowed, "decision": effect.name(), "policy": policy, "reason": reason, "rbac": rbac,
               "shadow": shadow})
    }
}
