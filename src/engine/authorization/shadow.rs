//! What shadow policies would do to a request. They never change its answer, or make it late.

use std::fmt;
use std::time::Instant;

use super::decide::judge;
use super::question::Context;
use super::values::Allowance;
use super::{Decision, Effect, Enforcement, LookupOutcome, Mode, PolicySet, SelectorPolicy, reason};
use crate::cel::{Interrupted, Limits};
use crate::document::value::ArenaVec;
use crate::kubernetes::rbac::Attributes;

/// What one shadow policy would do if it were enforced. One that would stay silent has no such record.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shadowed<'a> {
    pub policy: &'a str,
    /// No opinion, if an allow-list would let a denied request pass. None, if there was no telling.
    pub effect: Option<Effect>,
    pub reason: &'a str,
}

impl Shadowed<'_> {
    /// `allow`, `deny`, `no-opinion` or `unknown`.
    pub fn outcome(&self) -> &'static str {
        self.effect.map_or("unknown", Effect::name)
    }
}

impl fmt::Display for Shadowed<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let what = match self.effect {
            Some(Effect::Allow) => "would allow this",
            Some(Effect::Deny) => "would deny this",
            Some(Effect::NoOpinion) => "would leave this to RBAC",
            None => "was not evaluated",
        };
        write!(f, "{:?} {what}", self.policy)?;
        if self.effect == Some(Effect::Allow) || self.reason.is_empty() {
            Ok(())
        } else {
            write!(f, ": {}", self.reason)
        }
    }
}

impl Decision<'_> {
    /// The effect, if all the shadow policies were enforced too.
    pub fn effect_once_enforced(&self) -> Effect {
        let would = |effect| self.shadow.iter().any(|shadowed| shadowed.effect == Some(effect));
        [Effect::Deny, Effect::Allow, Effect::NoOpinion]
            .into_iter()
            .find(|effect| would(*effect))
            .unwrap_or(self.effect)
    }
}

impl PolicySet {
    #[cold]
    pub(super) fn shadow<'a>(
        &'a self,
        context: Context<'a, '_>,
        request: &Attributes<'a>,
        enforced: &Decision<'a>,
    ) -> &'a [Shadowed<'a>] {
        // They get half of the time that is left, and running out of it interrupts only them.
        let (limits, now) = (context.allowance.limits(), Instant::now());
        let deadline = limits.deadline.map(|deadline| now + deadline.saturating_duration_since(now) / 2);
        let limits = Limits { deadline, ..limits };
        let mut records = ArenaVec::from_iter_in(self.shadow_allow_list(context, limits, request), context.arena);
        for policy in self.relevant(context, request, Enforcement::Shadow) {
            let (effect, reason) = try_out(context, limits, request, &[policy]);
            let is_overruled = policy.mode == Mode::Grant && enforced.effect == Effect::Deny;
            if effect != Some(Effect::NoOpinion) && !is_overruled {
                records.push(Shadowed { policy: &policy.name, effect, reason });
            }
        }
        records.into_bump_slice()
    }

    /// Allow-lists add up. So the first ones close the cluster, and those beside an enforced one can only open it.
    fn shadow_allow_list<'a>(
        &'a self,
        context: Context<'a, '_>,
        limits: Limits,
        request: &Attributes<'a>,
    ) -> Option<Shadowed<'a>> {
        let [enforced, shadow] = [Enforcement::Enforce, Enforcement::Shadow].map(|it| self.allow_lists_with(it));
        let first = shadow.first().filter(|_| request.user.is_anonymous())?;
        match shadow.iter().find(|list| list.covers(request)) {
            None if enforced.is_empty() => {
                let reason = reason::not_listed(context.arena, shadow);
                Some(Shadowed { policy: first.label(), effect: Some(Effect::Deny), reason })
            }
            Some(list) if !enforced.is_empty() && !enforced.iter().any(|list| list.covers(request)) => {
                let restricts = self.relevant(context, request, Enforcement::Enforce);
                let (effect, _) = try_out(context, limits, request, &restricts);
                (effect != Some(Effect::Deny)).then_some(Shadowed { policy: list.label(), effect, reason: "" })
            }
            _ => None,
        }
    }
}

/// The effect and the reason that some policies would give alone.
fn try_out<'a>(
    context: Context<'a, '_>,
    limits: Limits,
    request: &Attributes<'a>,
    policies: &[&'a SelectorPolicy],
) -> (Option<Effect>, &'a str) {
    const CUT_SHORT: (Option<Effect>, &str) = (None, "the request had no time or memory left for it");
    if limits.check(context.arena).is_err() {
        return CUT_SHORT;
    }
    let allowance = Allowance::new(limits);
    let decision = judge(Context { allowance: &allowance, ..context }, request, policies);
    match (allowance.interruption(), decision.lookup) {
        (Some(Interrupted::WouldWait), _) => {
            context.allowance.interrupt(Interrupted::WouldWait);
            CUT_SHORT
        }
        (Some(_), _) => CUT_SHORT,
        (None, Some(LookupOutcome::Failed)) => (None, "the object could not be read"),
        (None, _) => (Some(decision.effect), decision.reason),
    }
}
