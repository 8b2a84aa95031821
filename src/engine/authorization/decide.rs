//! The decision table.

use super::object::{LookupOutcome, Objects};
use super::question::{Check, Context, Question};
use super::values::Allowance;
use super::{Enforcement, Mode, PolicySet, SelectorPolicy, Shadowed, reason};
use crate::cel::{Interrupted, Limits};
use crate::document::value::{Arena, ArenaVec};
use crate::kubernetes::rbac::{AccessTarget, Attributes};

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
    /// Present if the decision rests on the stored object.
    pub lookup: Option<LookupOutcome>,
    /// What shadow policies would have done. Nothing else in the decision depends on them.
    pub shadow: &'a [Shadowed<'a>],
}

impl Decision<'_> {
    pub const SILENT: Self = Self { effect: Effect::NoOpinion, policy: None, reason: "", lookup: None, shadow: &[] };
}

impl PolicySet {
    /// Decides with no limit on time or memory, and with `objects` that never have to wait.
    pub fn decide_with<'a>(
        &'a self,
        arena: &'a Arena,
        request: &Attributes<'a>,
        objects: &dyn Objects,
    ) -> Decision<'a> {
        let allowance = Allowance::new(Limits::NONE);
        self.decide_in(Context { arena, objects, allowance: &allowance }, request)
    }

    #[cfg(feature = "unstable")]
    pub fn decide<'a>(&'a self, arena: &'a Arena, request: &Attributes<'a>) -> Decision<'a> {
        self.decide_with(arena, request, &super::NoObjects)
    }

    pub(super) fn decide_within<'a>(
        &'a self,
        arena: &'a Arena,
        request: &Attributes<'a>,
        objects: &dyn Objects,
        limits: Limits,
    ) -> Result<Decision<'a>, Interrupted> {
        let allowance = Allowance::new(limits);
        let decision = self.decide_in(Context { arena, objects, allowance: &allowance }, request);
        allowance.interruption().map_or(Ok(decision), Err)
    }

    fn decide_in<'a>(&'a self, context: Context<'a, '_>, request: &Attributes<'a>) -> Decision<'a> {
        let mut decision = self.enforce(context, request);
        if self.has_shadow_policies() && context.allowance.interruption().is_none() {
            decision.shadow = self.shadow(context, request, &decision);
        }
        decision
    }

    fn enforce<'a>(&'a self, context: Context<'a, '_>, request: &Attributes<'a>) -> Decision<'a> {
        let lists = self.allow_lists_with(Enforcement::Enforce);
        let mut listed_in = None;
        if let Some(first) = lists.first().filter(|_| request.user.is_anonymous()) {
            listed_in = lists.iter().find(|list| list.covers(request)).map(|list| list.label());
            if listed_in.is_none() {
                let reason = reason::not_listed(context.arena, lists);
                return Decision { effect: Effect::Deny, policy: Some(first.label()), reason, ..Decision::SILENT };
            }
        }
        let decision = judge(context, request, &self.relevant(context, request, Enforcement::Enforce));
        Decision { policy: decision.policy.or(listed_in), ..decision }
    }

    /// The policies that have a say in a request, by name.
    pub(super) fn relevant<'a>(
        &'a self,
        context: Context<'a, '_>,
        request: &Attributes<'a>,
        enforcement: Enforcement,
    ) -> ArenaVec<'a, &'a SelectorPolicy> {
        let user = &request.user;
        let has_a_say = |policy: &&SelectorPolicy| {
            policy.concerns(request)
                && (policy.mode == Mode::Restrict || !user.is_anonymous())
                // Otherwise each lookup would wait for another.
                && !(policy.by_name && request.verb == "get" && context.objects.are_read_by(user.name))
        };
        ArenaVec::from_iter_in(self.governing(context.arena, user, enforcement).filter(has_a_say), context.arena)
    }
}

/// What the relevant selector policies make of a request.
pub(super) fn judge<'a>(
    context: Context<'a, '_>,
    request: &Attributes<'a>,
    policies: &[&'a SelectorPolicy],
) -> Decision<'a> {
    let (AccessTarget::Resource(target), false) = (&request.target, policies.is_empty()) else {
        return Decision::SILENT;
    };
    let (arena, question) = (context.arena, Question::new(context, request, target, policies));
    let decided = |effect, check: Option<&Check<'a>>, reason| {
        let policy = check.map(|check| check.policy.name.as_str());
        Decision { effect, policy, reason, lookup: question.lookup, shadow: &[] }
    };
    let checks = |mode| policies.iter().filter(move |policy| policy.mode == mode).map(|policy| question.check(policy));
    let restricts = ArenaVec::from_iter_in(checks(Mode::Restrict), arena);
    let denier = restricts.iter().find(|check| !check.is_satisfied);
    if denier.is_some() && question.lookup.is_none() {
        return decided(Effect::Deny, denier, reason::denied(&question, &restricts));
    }
    let mut grants = ArenaVec::new_in(arena);
    for grant in checks(Mode::Grant) {
        if grant.is_satisfied && denier.is_none() {
            return decided(Effect::Allow, Some(&grant), reason::allowed(arena, grant.policy));
        }
        grants.push(grant);
    }
    grants.sort_by_key(|grant| grant.wanted.is_err());
    let reason = match question.lookup {
        Some(_) => reason::by_name(arena, &grants, &restricts),
        None => reason::not_granted(&question, &grants, &restricts),
    };
    decided(if denier.is_some() { Effect::Deny } else { Effect::NoOpinion }, denier.or(grants.first()), reason)
}
