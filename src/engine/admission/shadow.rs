//! Runs the shadow bindings, once the decision is made. Whatever becomes of them, the decision stands.

use super::context::Context;
use super::select::{Invocation, Selected, select_one};
use super::{Bindings, Engine, Event, Interrupted, Outcome, Passes};
use crate::document::value::Value;
use crate::engine::policy::Phase;

impl Engine<'_> {
    #[inline]
    pub(super) fn runs_shadow(&self, phase: Phase) -> bool {
        self.policies.has_shadow(phase)
            && matches!(self.selection.bindings, Bindings::All | Bindings::Shadow)
            && self.selection.passes != Passes::IfNeeded
            && self.observer.wants_shadow()
    }
}

/// Gives each shadow run to `run`, with half of the time that is left. The result says why any was cut short.
#[cold]
pub fn run_all<'a>(
    enforced: &'a Context<'a>,
    phase: Phase,
    run: impl Fn(&'a Context<'a>, &'a Invocation<'a>) -> Result<Outcome, Interrupted>,
) -> Option<Interrupted> {
    let Context { arena, engine, request, .. } = *enforced;
    let context = arena.alloc(Context::new(engine.with_half_the_time(), arena, request));
    context.is_shadow = true;
    let (context, mut unfinished) = (&*context, None);
    for policy in engine.policies.candidates(phase, request.target.resource.plural) {
        let mut cut_short = |interrupted| {
            unfinished = Some(interrupted);
            Outcome::Unfinished
        };
        let selected = select_one(context, policy).unwrap_or_else(|interrupted| {
            for binding in policy.bindings.iter().filter(|binding| binding.is_shadow) {
                context.tell(
                    policy,
                    Event::Started { binding: Some(binding), params: Value::Null, is_second_pass: false },
                );
                context.tell(policy, Event::Finished(cut_short(interrupted)));
            }
            &[]
        });
        for selected in selected {
            if let Selected::Run(ref invocation @ Invocation { binding, params, .. }) = *selected {
                context.tell(policy, Event::Started { binding: Some(binding), params, is_second_pass: false });
                let outcome = context.engine.limits.check(arena).and_then(|()| run(context, invocation));
                context.tell(policy, Event::Finished(outcome.unwrap_or_else(&mut cut_short)));
            }
        }
    }
    unfinished
}
