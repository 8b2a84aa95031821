//! Each subject that a binding or a policy names for a request, and what the Restricts leave of its access.

use crate::document::value::Arena;
use crate::engine::authorization::{Enforcement, Mode, Needs, PolicySet, SelectorPolicy, SubjectKind};
use crate::kubernetes::rbac::{AccessTarget, Attributes, Rbac, User};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Access {
    Allowed,
    /// A Restrict's own subject. It gets nothing from the policy, and needs the selector wherever its access comes from.
    Restricted,
    Denied,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Entry {
    pub is_shadow: bool,
    pub access: Access,
    /// The kind, and the name.
    pub subject: (&'static str, String),
    /// The binding or the policy.
    pub through: String,
    pub needs: Needs,
    pub restricted_by: Vec<String>,
    /// The policy's `excludeSubjects`.
    pub except: Vec<String>,
}

impl Access {
    pub fn name(self) -> &'static str {
        match self {
            Self::Allowed => "allowed",
            Self::Restricted => "restricted",
            Self::Denied => "denied",
        }
    }
}

type Subject<'s> = (SubjectKind, &'s str);

/// In order. The request's user is ignored.
pub fn entries(policies: &PolicySet, rbac: &Rbac, request: &Attributes<'_>) -> Vec<Entry> {
    let relevant: Vec<_> = policies.selector_policies().iter().filter(|policy| policy.concerns(request)).collect();
    let is_in_force =
        |policy: &&SelectorPolicy| policy.mode == Mode::Restrict && policy.enforcement == Enforcement::Enforce;
    let survey = Survey { policies, request, restricts: relevant.iter().copied().filter(is_in_force).collect() };
    let masters =
        Entry::new((SubjectKind::Group, User::MASTERS), "the API server, which asks no authorizer".to_owned());
    let mut entries = vec![masters];
    for holder in rbac.holders(request) {
        let subject = (if holder.is_group { SubjectKind::Group } else { SubjectKind::User }, holder.name);
        if subject != (SubjectKind::Group, User::MASTERS) {
            entries.push(survey.restricted(subject, Entry::new(subject, holder.binding)));
        }
    }
    for policy in relevant {
        entries.extend(policy.subjects.iter().filter_map(|it| survey.of_policy(policy, (it.kind, &it.name))));
    }
    entries.sort();
    entries.dedup();
    entries
}

struct Survey<'s> {
    policies: &'s PolicySet,
    request: &'s Attributes<'s>,
    restricts: Vec<&'s SelectorPolicy>,
}

impl Survey<'_> {
    fn of_policy(&self, policy: &SelectorPolicy, subject: Subject<'_>) -> Option<Entry> {
        if policy.excludes(&member(&Arena::new(), subject)) {
            return None;
        }
        let needs = self.needs(policy, subject);
        let entry = Entry {
            is_shadow: policy.enforcement == Enforcement::Shadow,
            except: policy
                .exclude_subjects
                .iter()
                .map(|it| shown((it.kind, &it.name)))
                .map(|(kind, name)| format!("{kind} {name}"))
                .collect(),
            ..Entry::new(subject, format!("SelectorPolicy {}", policy.name))
        };
        match (policy.mode, needs) {
            (Mode::Grant, needs) => Some(self.restricted(subject, Entry { needs: needs?, ..entry })),
            (Mode::Restrict, Some(needs)) => Some(Entry { access: Access::Restricted, needs, ..entry }),
            (Mode::Restrict, None) => Some(Entry { access: Access::Denied, ..entry }),
        }
    }

    /// Applies the policies that are known to hold for the subject.
    fn restricted(&self, subject: Subject<'_>, mut entry: Entry) -> Entry {
        let arena = Arena::new();
        let (user, lists) = (member(&arena, subject), self.policies.allow_lists_with(Enforcement::Enforce));
        if user.is_anonymous() && !lists.is_empty() && !lists.iter().any(|list| list.covers(self.request)) {
            entry.access = Access::Denied;
            entry.restricted_by.extend(lists.iter().map(|list| format!("the allow-list {}", list.label())));
        }
        for policy in &self.restricts {
            if policy.subjects.iter().any(|subject| subject.includes(&user)) && !policy.excludes(&user) {
                entry.restricted_by.push(format!("SelectorPolicy {}", policy.name));
                match self.needs(policy, subject) {
                    Some(needs) => entry.needs.add(needs),
                    None => entry.access = Access::Denied,
                }
            }
        }
        if entry.access == Access::Denied { Entry { needs: Needs::default(), ..entry } } else { entry }
    }

    fn needs(&self, policy: &SelectorPolicy, subject: Subject<'_>) -> Option<Needs> {
        let AccessTarget::Resource(target) = &self.request.target else { return None };
        policy.needs(subject, self.request.verb, target)
    }
}

impl Entry {
    fn new(subject: Subject<'_>, through: String) -> Self {
        let (needs, restricted_by, except) = Default::default();
        Self {
            is_shadow: false,
            access: Access::Allowed,
            subject: shown(subject),
            through,
            needs,
            restricted_by,
            except,
        }
    }
}

/// All that is known of anyone who is this subject.
fn member<'a>(arena: &'a Arena, (kind, name): Subject<'a>) -> User<'a> {
    match kind {
        SubjectKind::User => User::impersonated(arena, name, []),
        SubjectKind::Group => {
            let wider = name.starts_with("system:serviceaccounts:").then_some("system:serviceaccounts");
            User::impersonated(arena, "", wider.into_iter().chain([name]))
        }
    }
}

fn shown((kind, name): Subject<'_>) -> (&'static str, String) {
    match (kind, (User { name, ..User::default() }).as_service_account()) {
        (SubjectKind::Group, _) => ("Group", name.to_owned()),
        (SubjectKind::User, Some((namespace, account))) => ("ServiceAccount", format!("{namespace}/{account}")),
        (SubjectKind::User, None) => ("User", name.to_owned()),
    }
}
