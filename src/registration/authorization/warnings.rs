//! What an administrator should know before the API server depends on celadon.

use std::time::Duration;

use super::routing::Routing;
use super::{BY_NAME_CACHE_TTL, enforced_by_name};
use crate::document::diagnostic::Diagnostic;
use crate::document::value::Arena;
use crate::engine::authorization::{
    AllowList, Enforcement, HEALTH_PATHS, PolicySet, SelectorPolicy, Subject, SubjectKind,
};
use crate::kubernetes::rbac::User;

pub fn all(policies: &PolicySet, routing: &Routing, own_user: &str) -> Vec<Diagnostic> {
    let mut warnings = Vec::new();
    for policy in policies.selector_policies().iter().filter(|policy| policy.enforcement == Enforcement::Enforce) {
        warnings.extend(policy.subjects.iter().flat_map(|subject| about_subject(policy, subject, own_user)));
    }
    warnings.extend(closed_health_paths(policies, routing));
    warnings.extend(policies.allow_lists_with(Enforcement::Enforce).iter().flat_map(ambiguous_paths));
    if let Some(stem) = routing.stem {
        let message =
            format!("there are too many subjects to list, so names are matched by their first {stem} characters");
        let warning =
            Diagnostic::warning(message).with_note("an outage of celadon also reaches others with similar names");
        warnings.push(warning.with_help("name groups in place of their members"));
    }
    warnings
}

pub fn long_cache(policies: &PolicySet, cache_ttl: Duration) -> Option<Diagnostic> {
    let policy = enforced_by_name(policies).filter(|_| cache_ttl > BY_NAME_CACHE_TTL)?;
    let message =
        format!("an object stays reachable for {cache_ttl:?} after it stops meeting {:?}", policy.name.as_str());
    let warning = Diagnostic::warning(message).at(policy.name.location.clone());
    Some(warning.with_note("the API server remembers each answer for that long").with_help("leave out --cache-ttl"))
}

fn about_subject(policy: &SelectorPolicy, subject: &Subject, own_user: &str) -> Vec<Diagnostic> {
    let warning = |what: &str, note: &str| {
        let message = format!("SelectorPolicy {:?} {what}", policy.name.as_str());
        Diagnostic::warning(message).at(subject.location.clone()).with_note(note)
    };
    let mut warnings = Vec::new();
    let components = policy.control_plane_in(subject);
    if !components.is_empty() {
        let what = format!("governs the control plane: {}", components.join(", "));
        let note = "while celadon is down, their requests that match its rules are refused";
        warnings.push(warning(&what, note).with_help("narrow the subject, or add them to excludeSubjects"));
    }
    let arena = Arena::new();
    let celadon = User::impersonated(&arena, own_user, []);
    if subject.includes(&celadon) && !policy.excludes(&celadon) {
        let note =
            "that user is never routed to celadon, which could not start otherwise, so the policy does not hold for it";
        warnings.push(warning(&format!("governs celadon itself, as {own_user}"), note));
    }
    if subject.kind == SubjectKind::Group && subject.name == User::MASTERS {
        warnings.push(warning("names system:masters", "the API server allows that group everything, and never asks"));
    }
    warnings
}

fn closed_health_paths(policies: &PolicySet, routing: &Routing) -> Option<Diagnostic> {
    let (list, probes) = (policies.allow_lists().first()?, routing.probes.as_ref()?);
    let closed: Vec<_> = HEALTH_PATHS.into_iter().filter(|path| !probes.paths.contains(*path)).collect();
    let warning = Diagnostic::warning(format!("the anonymous allow-list leaves out {}", closed.join(", ")));
    let note = "kubelets and load balancers probe the API server anonymously, and restart or drop it when refused";
    (!closed.is_empty()).then(|| warning.at(list.location.clone()).with_note(note))
}

fn ambiguous_paths(list: &AllowList) -> impl Iterator<Item = Diagnostic> {
    list.endpoints.iter().filter(|endpoint| endpoint.is_ambiguous()).map(|endpoint| {
        Diagnostic::warning(format!("anonymous requests for {:?} will be denied", endpoint.path.as_str()))
            .at(endpoint.path.location.clone())
            .with_note("the API server tells an authorizer too little to tell this path from others")
            .with_help("allow the whole subresource in an AnonymousPolicy")
    })
}
