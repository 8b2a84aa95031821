//! Runs a policy's expressions in the API server's order, each under what the ones before it have established.

use super::expression::Evaluator;
use super::fault::Problem;
use super::mutation::{Mutator, Written};
use super::state::{Cause, Cond, Hazard, Verdict};
use crate::cel::Purpose;
use crate::engine::policy::{Operation, Phase};
use crate::kubernetes::schema::{Field, Presence, Scalar, Shape};

/// What a policy can do to one sort of request.
#[derive(Default)]
pub struct Outcome {
    pub writes: Vec<Written>,
    /// The validations that can be true, and those that can be false, by their position among the expressions.
    pub passing: Vec<usize>,
    pub refusing: Vec<usize>,
    /// When some validation is false.
    pub is_refused: Option<Cond>,
}

/// None if the match conditions never hold.
pub fn run(eval: &mut Evaluator<'_>) -> Option<Outcome> {
    let matches = Some(match_conditions(eval, Cond::ALWAYS)).filter(|it| it.is_possible())?;
    Some(match eval.context.policy.phase {
        Phase::Validating => validate(eval, matches),
        Phase::Mutating if eval.context.request.operation == Operation::Delete => Outcome::default(),
        Phase::Mutating => mutate(eval, matches),
    })
}

/// The positions of the expressions that have one of these purposes, each with its own.
fn expressions(eval: &Evaluator<'_>, purposes: &[Purpose]) -> Vec<(usize, Purpose)> {
    eval.context.expressions.iter().map(|it| it.purpose).enumerate().filter(|(_, it)| purposes.contains(it)).collect()
}

/// As in `&&`, one condition that is false outweighs any that fail.
fn match_conditions(eval: &mut Evaluator<'_>, when: Cond) -> Cond {
    let (logic, mut all_hold, mut is_open) = (eval.logic, when, when);
    for (position, _) in expressions(eval, &[Purpose::MatchCondition]) {
        let mark = eval.hazards.mark();
        let value = eval.start(position);
        let (is_true, is_false) = eval.outcomes(&value, mark);
        (all_hold, is_open) = (logic.and(all_hold, is_true), logic.unless(is_open, is_false));
        if !is_open.is_possible() {
            break;
        }
    }
    settle(eval, is_open);
    all_hold
}

fn validate(eval: &mut Evaluator<'_>, matches: Cond) -> Outcome {
    // Once a validation refuses the request, it no longer matters that a later one fails.
    let (logic, mut is_undecided, mut is_refused) = (eval.logic, matches, Cond::NEVER);
    let mut outcome = Outcome::default();
    let purposes = [Purpose::Validation, Purpose::MessageExpression, Purpose::AuditAnnotation];
    for (position, purpose) in expressions(eval, &purposes) {
        let value = eval.start(position);
        match purpose {
            Purpose::Validation => {
                let (is_true, is_false) = eval.outcomes(&value, 0);
                settle(eval, is_undecided);
                outcome.passing.extend(logic.and(matches, is_true).is_possible().then_some(position));
                outcome.refusing.extend(logic.and(matches, is_false).is_possible().then_some(position));
                is_refused = logic.and(is_undecided, is_false);
                if is_true.is_possible() {
                    is_undecided = logic.unless(is_undecided, is_false);
                }
            }
            Purpose::MessageExpression => settle_message(eval, is_refused, position),
            _ => settle(eval, matches),
        }
    }
    // A validation that is never true refuses whatever matches.
    let is_absolute = outcome.refusing.iter().any(|position| !outcome.passing.contains(position));
    Outcome { is_refused: Some(if is_absolute { matches } else { logic.unless(matches, is_undecided) }), ..outcome }
}

fn mutate(eval: &mut Evaluator<'_>, matches: Cond) -> Outcome {
    let mutations = expressions(eval, &[Purpose::ApplyConfiguration, Purpose::JsonPatch]);
    let mut mutator = Mutator::new(eval);
    for (position, purpose) in mutations {
        // Each mutation sees what the one before it left, in the variables too.
        mutator.eval.forget_variables();
        let value = mutator.eval.start(position);
        let runs = mutator.eval.logic.unless(matches, mutator.eval.hazards.fails_since(0));
        settle(mutator.eval, matches);
        for case in mutator.eval.terms.given(runs, &value) {
            if purpose == Purpose::JsonPatch {
                mutator.patch(case, case.when);
            } else {
                mutator.apply_configuration(case);
            }
        }
        mutator.judge_emptied();
        mutator.normalize();
    }
    mutator.judge_appends();
    let writes = mutator.writes;
    if writes.iter().any(|written| written.value.is_none()) {
        // After a change, the conditions are evaluated once more.
        match_conditions(eval, matches);
    }
    Outcome { writes, ..Outcome::default() }
}

/// Reports the hazards that are left when `guard` holds.
fn settle(eval: &mut Evaluator<'_>, guard: Cond) {
    for hazard in eval.hazards.settle(guard) {
        let (problem, verdict) = explain(eval, &hazard);
        eval.notes.observe(hazard.site, problem, verdict);
    }
}

/// A messageExpression that fails denies nothing: the API server falls back on the message.
fn settle_message(eval: &mut Evaluator<'_>, guard: Cond, expression: usize) {
    for (position, hazard) in eval.hazards.settle(guard).iter().enumerate() {
        let (problem, verdict) = explain(eval, hazard);
        if matches!(problem, Problem::Mismatch { .. }) {
            eval.notes.observe(hazard.site, problem, verdict);
        } else if position == 0 && !eval.context.expressions[expression].has_fallback {
            eval.notes.observe(hazard.site, Problem::NoMessage(Box::new(problem)), Verdict::Possible);
        }
    }
}

fn explain(eval: &mut Evaluator<'_>, hazard: &Hazard) -> (Problem, Verdict) {
    match &hazard.cause {
        Cause::Absent(place) => {
            let verdict = if eval.is_present(*place).is_possible() { Verdict::Possible } else { Verdict::Certain };
            (
                Problem::Absent {
                    path: eval.places.path(*place),
                    zero: eval.places.declaration(*place).and_then(zero),
                },
                verdict,
            )
        }
        Cause::Null(place) => (Problem::Null(eval.places.path(*place)), Verdict::Certain),
        Cause::Empty => (Problem::Empty, Verdict::Possible),
        Cause::Mismatch(message, help) => {
            (Problem::mismatch(message.clone(), help.map(str::to_owned)), Verdict::CertainIfNowhereSound)
        }
    }
}

/// The value, in CEL, for which Go leaves a field out.
fn zero(field: Field<'_>) -> Option<&'static str> {
    match field.schema().shape() {
        _ if field.presence() != Presence::OmitZero => None,
        Shape::Scalar(Scalar::Bool) => Some("false"),
        Shape::Scalar(Scalar::Int32 | Scalar::Int64) => Some("0"),
        Shape::Scalar(Scalar::String) => Some("''"),
        Shape::List(_) => Some("[]"),
        _ => None,
    }
}
