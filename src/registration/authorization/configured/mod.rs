//! The AuthorizationConfiguration that an API server really has, held to the policies.
//!
//! The file may have been generated for other policies, or edited since, so its conditions are run and not compared.
//! What they mean follows `staging/src/k8s.io/apiserver/plugin/pkg/authorizer/webhook/webhook.go` in Kubernetes v1.34.

mod samples;
#[cfg(test)]
mod tests;
mod webhook;

use std::time::Duration;

use super::{Routing, conditions, enforced_by_name};
use crate::document::diagnostic::{Diagnostic, Location};
use crate::document::input::Object;
use crate::document::value::Arena;
use crate::engine::authorization::{Enforcement, Mode, PolicySet};
use samples::Sample;
use webhook::Webhook;

pub struct Configured {
    /// Those that call celadon, in order.
    webhooks: Vec<Webhook>,
    /// An authorizer of the API server's own that is asked before one of them.
    earlier: Option<(String, Location)>,
}

impl Configured {
    /// celadon's webhooks are those with `celadon` in their name or their kubeconfig's path, or else the only one.
    pub fn read(file: &str, documents: impl Iterator<Item = Result<Object, Diagnostic>>) -> Result<Self, Diagnostic> {
        let documents: Vec<_> = documents.collect::<Result<_, _>>()?;
        let document = documents.iter().find(|document| document.kind() == "AuthorizationConfiguration");
        let document =
            document.ok_or_else(|| Diagnostic::error(format!("{file} holds no AuthorizationConfiguration")))?;
        let arena = Arena::new();
        let authorizers = document.node.to_value(&arena).at(&["authorizers"]).items();
        let is_webhook = |index: &usize| authorizers[*index].text_at(&["type"]) == "Webhook";
        let mut own: Vec<_> = (0..authorizers.len()).filter(is_webhook).collect();
        if own.len() > 1 {
            let marks: [&[&str]; 2] = [&["name"], &["webhook", "connectionInfo", "kubeConfigFile"]];
            own.retain(|index| marks.iter().any(|path| authorizers[*index].text_at(path).contains("celadon")));
        }
        let locate = |index: usize| document.locate(&format!("authorizers[{index}]"));
        let earlier = (0..own.last().copied().unwrap_or(0)).find(|index| !is_webhook(index));
        Ok(Self {
            earlier: earlier.map(|index| (authorizers[index].text_at(&["type"]).to_owned(), locate(index))),
            webhooks: own
                .iter()
                .map(|&index| Webhook::read(authorizers[index], locate(index)))
                .collect::<Result<_, _>>()?,
        })
    }

    /// An error for each way in which the policies do not hold. Warnings are for what is merely out of date.
    pub fn compare(&self, policies: &PolicySet, cache_ttl: Duration) -> Vec<Diagnostic> {
        let mut findings = if self.is_generated_for(policies) { Vec::new() } else { self.gaps(policies) };
        findings.extend(self.overruled(policies));
        findings.extend(self.long_cache(policies, cache_ttl));
        let help = "generate the file again with `celadon manifests authorization`";
        findings.into_iter().map(|finding| finding.with_help(help)).collect()
    }

    fn is_generated_for(&self, policies: &PolicySet) -> bool {
        let Some(own_user) = self.webhooks.first().and_then(|webhook| webhook.own_user.as_deref()) else {
            return false;
        };
        let wanted = conditions::by_webhook(policies, &Routing::of(policies), own_user);
        let wanted = wanted.iter().map(|(enforcement, sources)| (*enforcement == Enforcement::Enforce, sources));
        wanted.eq(self.webhooks.iter().map(|webhook| (webhook.fails_closed, &webhook.sources)))
    }

    fn gaps(&self, policies: &PolicySet) -> Vec<Diagnostic> {
        let mut exceptions: Vec<_> =
            self.webhooks.iter().flat_map(|webhook| &webhook.exceptions).map(String::as_str).collect();
        exceptions.sort_unstable();
        exceptions.dedup();
        let mut gaps = Vec::new();
        for policy in policies.selector_policies() {
            let problem = samples::of_policy(policy, &exceptions).find_map(|it| self.problem(&it, policy.enforcement));
            let message =
                problem.map(|problem| format!("SelectorPolicy {:?} does not hold: {problem}", policy.name.as_str()));
            gaps.extend(message.map(|message| Diagnostic::error(message).at(policy.name.location.clone())));
        }
        for enforcement in [Enforcement::Enforce, Enforcement::Shadow] {
            let lists = policies.allow_lists_with(enforcement);
            let Some(first) = lists.first() else { continue };
            let problem = samples::not_listed(lists, &exceptions).find_map(|it| self.problem(&it, enforcement));
            let message = problem.map(|problem| format!("the allow-list {:?} does not hold: {problem}", first.label()));
            gaps.extend(message.map(|message| Diagnostic::error(message).at(first.location.clone())));
        }
        if let (Some(first), true) = (self.webhooks.first(), gaps.is_empty()) {
            let warning =
                Diagnostic::warning("these matchConditions reach every policy, but were not generated for them");
            gaps.push(
                warning
                    .at(first.location.clone())
                    .with_note("they may send more than is needed, which then fails while celadon is down"),
            );
        }
        gaps
    }

    fn problem(&self, sample: &Sample<'_>, enforcement: Enforcement) -> Option<String> {
        let is_own = |webhook: &Webhook| webhook.own_user.as_deref() == Some(sample.user);
        let mut asked = self.webhooks.iter().filter(|webhook| webhook.is_asked(sample)).peekable();
        if self.webhooks.iter().any(is_own) {
            None
        } else if asked.peek().is_none() {
            Some(format!("the API server does not ask celadon about {sample}"))
        } else if enforcement == Enforcement::Enforce && !asked.any(|webhook| webhook.fails_closed) {
            Some(format!("while celadon is down, the API server goes on without it for {sample}"))
        } else {
            None
        }
    }

    fn overruled(&self, policies: &PolicySet) -> Option<Diagnostic> {
        let (kind, location) = self.earlier.as_ref()?;
        let can_deny = policies.selector_policies().iter().any(|policy| policy.mode == Mode::Restrict)
            || !policies.allow_lists().is_empty();
        let message = format!("{kind} is asked before celadon, so no policy can deny what it allows");
        can_deny.then(|| Diagnostic::error(message).at(location.clone()))
    }

    fn long_cache(&self, policies: &PolicySet, wanted: Duration) -> Option<Diagnostic> {
        let policy = enforced_by_name(policies)?.name.as_str();
        let webhook = self.webhooks.iter().find(|webhook| webhook.fails_closed && webhook.cache_ttl > wanted)?;
        let message = format!(
            "the API server remembers answers for {:?}, so an object stays reachable that long after it stops meeting {policy:?}",
            webhook.cache_ttl
        );
        // Someone may have chosen this with --cache-ttl.
        Some(Diagnostic::warning(message).at(webhook.location.clone()))
    }
}
