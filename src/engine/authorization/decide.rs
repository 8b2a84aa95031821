//! The decision table, and the reasons that go with it.

use std::cell::OnceCell;
use std::fmt::Write;

use bumpalo::collections::String as ArenaString;

use super::policy::Demand;
use super::selection::Selection;
use super::values::Allowance;
use super::{Mode, PolicySet, SELECTOR_VERBS, SelectorPolicy, hint};
use crate::cel::Limits;
use crate::document::value::{Arena, ArenaVec, Value};
use crate::kubernetes::rbac::{AccessTarget, Attributes, Requirement, ResourceAttributes};

/// How many policies a reason names.
const NAMED: usize = 3;

/// What an authorizer says of a request.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// No later authorizer is asked.
    Allow,
    /// No later authorizer is asked, so RBAC cannot allow it.
    Deny,
    /// The next authorizer decides.
    NoOpinion,
}

impl Effect {
    /// `allow`, `deny` or `no-opinion`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Allow => "allow",
            Self::Deny => "deny",
            Self::NoOpinion => "no-opinion",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Decision<'a> {
    pub effect: Effect,
    /// The policy that decided. With no opinion, the Grant that gave a hint, or the allow-list that let it pass.
    pub policy: Option<&'a str>,
    /// What the user reads in the 403. It may be empty when there is no opinion.
    pub reason: &'a str,
}

impl Decision<'_> {
    const SILENT: Self = Self { effect: Effect::NoOpinion, policy: None, reason: "" };
}

impl PolicySet {
    pub fn decide<'a>(&'a self, arena: &'a Arena, request: &Attributes<'a>) -> Decision<'a> {
        self.decide_within(arena, request, &Allowance::new(Limits::NONE))
    }

    pub(super) fn decide_within<'a>(
        &'a self,
        arena: &'a Arena,
        request: &Attributes<'a>,
        allowance: &Allowance,
    ) -> Decision<'a> {
        let is_anonymous = request.user.is_anonymous();
        let listed_in = if is_anonymous { self.allow_lists().iter().find(|list| list.covers(request)) } else { None };
        if is_anonymous && listed_in.is_none() && !self.allow_lists().is_empty() {
            return self.deny_anonymous(arena);
        }
        let relevant = self.governing(arena, &request.user).filter(|policy| policy.concerns(request));
        let relevant = ArenaVec::from_iter_in(relevant, arena);
        let silent = Decision { policy: listed_in.map(|list| list.label()), ..Decision::SILENT };
        let (AccessTarget::Resource(resource), false) = (&request.target, relevant.is_empty()) else { return silent };

        let question = Question::new(arena, allowance, request, resource);
        let checks =
            |mode| relevant.iter().filter(move |policy| policy.mode == mode).map(|policy| question.check(policy));
        let restricts = ArenaVec::from_iter_in(checks(Mode::Restrict), arena);
        if restricts.iter().any(|check| !check.is_satisfied) {
            return question.deny(&restricts);
        }
        if is_anonymous {
            return silent;
        }
        let mut missed = ArenaVec::new_in(arena);
        for grant in checks(Mode::Grant) {
            if grant.is_satisfied {
                return question.allow(grant.policy);
            }
            missed.push(grant);
        }
        question.advise(&mut missed, &restricts)
    }

    fn deny_anonymous<'a>(&'a self, arena: &'a Arena) -> Decision<'a> {
        let mut reason = ArenaString::from_str_in("not on the anonymous allow-list of ", arena);
        for (index, list) in self.allow_lists().iter().take(NAMED).enumerate() {
            reason.push_str(if index == 0 { "" } else { " or " });
            match &list.name {
                Some(name) => reason.extend(["AnonymousPolicy \"", name, "\""]),
                None => reason.push_str("the AuthenticationConfiguration"),
            }
        }
        let policy = self.allow_lists().first().map(|list| list.label());
        Decision { effect: Effect::Deny, policy, reason: reason.into_bump_str() }
    }
}

/// One request, with what its policies have in common worked out once.
struct Question<'a, 'l> {
    arena: &'a Arena,
    allowance: &'l Allowance,
    request: Attributes<'a>,
    labels: Selection<'a>,
    fields: Selection<'a>,
    /// CEL's `request`.
    spec: OnceCell<Value<'a>>,
}

/// How the request fared with one policy.
struct Check<'a> {
    policy: &'a SelectorPolicy,
    wanted: Result<Wanted<'a>, Uncomputed<'a>>,
    is_satisfied: bool,
}

/// A policy's requirements, with their values for this user.
#[derive(Clone, Copy)]
struct Wanted<'a> {
    labels: &'a [Requirement<'a>],
    fields: &'a [Requirement<'a>],
}

/// A `valuesExpression` that gave nothing usable.
#[derive(Clone, Copy)]
struct Uncomputed<'a> {
    key: &'a str,
    cause: &'a str,
}

impl<'a, 'l> Question<'a, 'l> {
    fn new(
        arena: &'a Arena,
        allowance: &'l Allowance,
        request: &Attributes<'a>,
        resource: &ResourceAttributes<'a>,
    ) -> Self {
        let (labels, fields) =
            (Selection::new(arena, resource.label_selector), Selection::new(arena, resource.field_selector));
        Self { arena, allowance, request: *request, labels, fields, spec: OnceCell::new() }
    }

    /// A review can attach a selector to any verb, but the API server enforces it for these alone.
    fn takes_selector(&self) -> bool {
        SELECTOR_VERBS.contains(&self.request.verb)
    }

    fn check(&self, policy: &'a SelectorPolicy) -> Check<'a> {
        let wanted = self.resolve(&policy.label_selector);
        let wanted = wanted.and_then(|labels| Ok(Wanted { labels, fields: self.resolve(&policy.field_selector)? }));
        let is_implied = |Wanted { labels, fields }| {
            self.labels.implies(Selection::new(self.arena, labels))
                && self.fields.implies(Selection::new(self.arena, fields))
        };
        Check { policy, wanted, is_satisfied: self.takes_selector() && wanted.is_ok_and(is_implied) }
    }

    fn resolve(&self, demands: &'a [Demand]) -> Result<&'a [Requirement<'a>], Uncomputed<'a>> {
        let mut requirements = ArenaVec::with_capacity_in(demands.len(), self.arena);
        let spec = || *self.spec.get_or_init(|| self.request.to_spec(self.arena));
        for Demand { key, operator, values } in demands {
            let values = values.resolve(self.arena, self.allowance, spec).map_err(|cause| Uncomputed { key, cause })?;
            requirements.push(Requirement { key, operator: *operator, values });
        }
        Ok(requirements.into_bump_slice())
    }

    fn allow(&self, grant: &'a SelectorPolicy) -> Decision<'a> {
        let mut reason = self.reason();
        reason.extend(["allowed by SelectorPolicy \"", &grant.name, "\""]);
        Decision { effect: Effect::Allow, policy: Some(&grant.name), reason: reason.into_bump_str() }
    }

    /// The hint meets every Restrict at once, the satisfied ones too, since a second `-l` replaces the first.
    fn deny(&self, restricts: &[Check<'a>]) -> Decision<'a> {
        let unsatisfied = || restricts.iter().filter(|check| !check.is_satisfied);
        let mut reason = self.reason();
        reason.push_str("denied by SelectorPolicy ");
        for (index, check) in unsatisfied().take(NAMED).enumerate() {
            reason.extend([if index == 0 { "\"" } else { " and \"" }, &check.policy.name, "\""]);
        }
        reason.push_str(": ");
        self.write_remedy(&mut reason, restricts.iter());
        let policy = unsatisfied().next().map(|check| check.policy.name.as_str());
        Decision { effect: Effect::Deny, policy, reason: reason.into_bump_str() }
    }

    /// No opinion, but how to satisfy the Grants that cover the request.
    fn advise(&self, grants: &mut [Check<'a>], restricts: &[Check<'a>]) -> Decision<'a> {
        grants.sort_by_key(|grant| grant.wanted.is_err());
        let mut reason = self.reason();
        for (index, grant) in grants.iter().take(NAMED).enumerate() {
            let separator = if index == 0 { "" } else { "; " };
            reason.extend([
                separator,
                "SelectorPolicy \"",
                &grant.policy.name,
                "\" allows this only with a selector: ",
            ]);
            self.write_remedy(&mut reason, restricts.iter().chain([grant]));
        }
        let policy = grants.first().map(|grant| grant.policy.name.as_str());
        Decision { effect: Effect::NoOpinion, policy, reason: reason.into_bump_str() }
    }

    fn write_remedy<'c>(&self, reason: &mut ArenaString<'a>, checks: impl Iterator<Item = &'c Check<'a>>)
    where
        'a: 'c,
    {
        let (mut labels, mut fields) = (ArenaVec::new_in(self.arena), ArenaVec::new_in(self.arena));
        for check in checks {
            match check.wanted {
                Ok(wanted) => {
                    labels.extend_from_slice_copy(wanted.labels);
                    fields.extend_from_slice_copy(wanted.fields);
                }
                Err(Uncomputed { key, cause }) => {
                    return reason.extend(["no value of ", key, " is permitted for this user (", cause, ")"]);
                }
            }
        }
        let Some(flags) = hint::flags(Selection::new(self.arena, &labels), Selection::new(self.arena, &fields)) else {
            return reason.push_str("no selector can meet the requirements for this user");
        };
        if !self.takes_selector() {
            // Writing to an arena cannot fail.
            let _ = write!(
                reason,
                "the verb {:?} takes no selector, so use list, watch or deletecollection and ",
                self.request.verb
            );
        }
        reason.extend(["add ", &flags]);
    }

    fn reason(&self) -> ArenaString<'a> {
        ArenaString::with_capacity_in(160, self.arena)
    }
}
