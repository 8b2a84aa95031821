//! Listens to one request's admission, and turns all that each policy says into findings.

use std::cell::RefCell;
use std::hash::{BuildHasher, Hash};

use foldhash::fast::FixedState;

use super::field::Origin;
use super::needs::{Context, Needs};
use super::secrets;
use crate::check::finding::{Finding, FindingResult};
use crate::check::tally::{Gap, Standing};
use crate::document::value::Value;
use crate::engine::admission::{Check, Event, Mismatch, Observer, Outcome, Step, Unexcepted};
use crate::engine::policy::{Action, ExceptionAction, FailurePolicy, Policy};
use crate::kubernetes::patch;

/// Longer values are cut in the account of a mutation.
const MAX_SHOWN_CHARACTERS: usize = 80;

pub struct Recorder<'r> {
    /// By the policy's index.
    pub needs: &'r [Needs],
    pub muted: &'r [String],
    /// What the request lacks. A result that rests on it is no result.
    pub missing: Context,
    /// What the request only assumes. A violation that rests on it stands, but a pass does not.
    pub assumed: Context,
    pub origin: &'r Origin<'r>,
    pub is_stored: bool,
    pub is_secret: bool,
    pub lists_mutations: bool,
    pub state: RefCell<Recorded>,
}

#[derive(Default)]
pub struct Recorded {
    pub findings: Vec<Finding>,
    /// By the policy's index, with repeats.
    pub standings: Vec<(usize, Standing)>,
    run: Run,
}

#[derive(Default)]
struct Run {
    binding: Option<String>,
    /// The strongest of the binding's actions.
    result: Option<FindingResult>,
    params: u64,
    /// Whether a condition that needs nothing was false, so that the others do not matter.
    is_ruled_out: bool,
    is_shadow: bool,
    exception: Option<(String, ExceptionAction)>,
    /// Of an exception that would have held.
    lapse: Option<String>,
    findings: Vec<Finding>,
}

pub fn hash(value: impl Hash) -> u64 {
    FixedState::default().hash_one(value)
}

impl Observer for Recorder<'_> {
    fn wants_fields(&self) -> bool {
        true
    }

    fn wants_shadow(&self) -> bool {
        true
    }

    fn wants_excepted(&self) -> bool {
        true
    }

    fn observe(&self, policy: &Policy, event: Event<'_>) {
        let Some(needs) = self.needs.get(policy.index) else { return };
        if needs.obstacle.is_some() || self.muted.iter().any(|name| name == policy.name.as_str()) {
            return;
        }
        let state = &mut *self.state.borrow_mut();
        let run = &mut state.run;
        match event {
            Event::Skipped { why: Mismatch::NoParams, .. } => {
                state.standings.push((policy.index, Standing::Unjudged(Gap::Params)));
            }
            Event::Started { binding, params, .. } => {
                let actions = binding.iter().flat_map(|binding| &binding.actions);
                *run = Run {
                    binding: binding.map(|binding| binding.name.to_string()),
                    result: actions.map(result_of).max(),
                    is_shadow: binding.is_some_and(|binding| binding.is_shadow),
                    params: hash(["namespace", "name"].map(|key| params.text_at(&["metadata", key]))),
                    ..Run::default()
                };
            }
            Event::Excepted(exception) => run.exception = Some((exception.name.to_string(), exception.action)),
            Event::Unexcepted { exception, why } => {
                // A condition's error may quote the object.
                let why = if matches!(why, Unexcepted::Lapsed) { "has expired" } else { "has a condition that fails" };
                run.lapse = Some(format!("the exception {} {why}", exception.name));
            }
            Event::Checked { check: Check::Condition(index), holds: false } => {
                run.is_ruled_out |= self.gap(needs.conditions.get(index).copied().unwrap_or_default()).is_none();
            }
            Event::Violated { index, message, field } if self.counts(needs, Some(index), false) => {
                let (Some(validation), Some(result)) = (policy.validations.get(index), run.result) else { return };
                let safe = secrets::safe_message(policy, validation, secrets::inputs(policy, self.is_secret));
                let (path, is_written) = self.origin.trace(field);
                run.findings.push(Finding {
                    field: Some(path).filter(|path| !path.is_empty()),
                    note: (!is_written).then(|| "this comes from a default, a controller or a mutation".into()),
                    cause: hash((run.params, validation.expression.text.as_str())),
                    ..Finding::new(result, safe.unwrap_or_else(|| message.to_owned()))
                });
            }
            Event::Failed { step, message } => {
                let index = step.and_then(|step| match step {
                    Step::Mutation(index) | Step::Validation(index) => Some(index),
                    _ => None,
                });
                if self.counts(needs, index, true) {
                    run.findings.push(Finding { cause: hash((run.params, message)), ..self.error(policy, message) });
                }
            }
            Event::Mutated { index, before, after }
                if (self.lists_mutations || run.is_shadow || run.exception.is_some())
                    && self.counts(needs, Some(index), false) =>
            {
                run.findings.extend(mutation(before, after, !secrets::inputs(policy, self.is_secret).is_empty()));
            }
            Event::Finished(outcome) => self.finish(policy, needs, outcome, state),
            _ => {}
        }
    }
}

impl Recorder<'_> {
    /// Whether a result of the validation or mutation at `index` is one. A stored object is no real create, so an
    /// error for want of its old object is none.
    fn counts(&self, needs: &Needs, index: Option<usize>, is_error: bool) -> bool {
        let lacking = if is_error && self.is_stored { self.missing.with(self.assumed) } else { self.missing };
        let own = index.and_then(|index| needs.validations.get(index));
        needs.conditions.iter().chain(own).all(|needed| needed.shared_with(lacking) == Context::NONE)
    }

    fn gap(&self, needed: Context) -> Option<Gap> {
        let (missing, assumed) = (needed.shared_with(self.missing), needed.shared_with(self.assumed));
        let gaps = [
            (missing.requester, Gap::Requester),
            (assumed.requester, Gap::AssumedRequester),
            (assumed.old_object, Gap::OldObject),
        ];
        gaps.into_iter().find_map(|(is_open, gap)| is_open.then_some(gap))
    }

    fn error(&self, policy: &Policy, message: &str) -> Finding {
        let is_safe = secrets::inputs(policy, self.is_secret).is_empty() || message.starts_with("failed to configure");
        let message = if is_safe { message.to_owned() } else { secrets::safe_error(policy, message) };
        let is_ignored = policy.failure_policy == FailurePolicy::Ignore;
        let note =
            is_ignored.then(|| "under failurePolicy: Ignore, a cluster skips what failed, without a word".into());
        Finding { note, ..Finding::new(FindingResult::Error, message) }
    }

    fn finish(&self, policy: &Policy, needs: &Needs, outcome: Outcome, state: &mut Recorded) {
        let run = std::mem::take(&mut state.run);
        if run.is_ruled_out || outcome == Outcome::NotReinvoked {
            return;
        }
        let steps = needs.validations.iter().filter(|_| outcome != Outcome::NotMatched);
        let gap = self.gap(needs.conditions.iter().chain(steps).fold(Context::NONE, |all, &one| all.with(one)));
        let has_failed = run.findings.iter().any(|finding| finding.result != FindingResult::Mutated);
        let standings = [
            gap.map(Standing::Unjudged),
            has_failed.then_some(Standing::Failed),
            (outcome == Outcome::Mutated && !run.is_shadow && gap != Some(Gap::Requester)).then_some(Standing::Mutated),
            Some(Standing::Matched),
        ];
        state.standings.extend(standings.into_iter().flatten().map(|standing| (policy.index, standing)));
        for finding in &run.findings {
            let finding = Finding {
                policy: Some(policy.name.to_string()),
                binding: run.binding.clone(),
                ..run.softened(finding)
            };
            // The second pass of mutation can say the same again.
            let is_same = |it: &Finding| {
                (it.cause, &it.binding, &it.message) == (finding.cause, &finding.binding, &finding.message)
            };
            if !state.findings.iter().any(is_same) {
                state.findings.push(finding);
            }
        }
    }
}

impl Run {
    /// A finding as shadow and exceptions leave it.
    fn softened(&self, finding: &Finding) -> Finding {
        let result = match (self.exception.as_ref().map(|(_, action)| action), finding.result) {
            (Some(ExceptionAction::Skip), _) => FindingResult::Excepted,
            _ if self.is_shadow => FindingResult::Shadow,
            (Some(ExceptionAction::Audit), FindingResult::Denied | FindingResult::Warned) => FindingResult::Audited,
            (Some(ExceptionAction::Warn), FindingResult::Denied) => FindingResult::Warned,
            (_, result) => result,
        };
        Finding {
            result,
            would_be: Some(finding.result).filter(|&unsoftened| unsoftened != result),
            exception: self.exception.as_ref().map(|(name, _)| name.clone()),
            note: self.lapse.clone().filter(|_| self.exception.is_none()).or_else(|| finding.note.clone()),
            ..finding.clone()
        }
    }
}

fn result_of(action: &Action) -> FindingResult {
    match action {
        Action::Deny => FindingResult::Denied,
        Action::Warn => FindingResult::Warned,
        Action::Audit => FindingResult::Audited,
    }
}

fn mutation<'a>(before: Value<'a>, after: Value<'a>, hides_values: bool) -> Option<Finding> {
    use json_patch::PatchOperation::{Add, Replace};
    let operations = patch::diff(before, after).ok().filter(|operations| !operations.is_empty())?;
    let shown = |value: &serde_json::Value| {
        let text = value.to_string();
        match text.char_indices().nth(MAX_SHOWN_CHARACTERS) {
            _ if hides_values => String::new(),
            Some((end, _)) => format!(": {}…", &text[..end]),
            None => format!(": {text}"),
        }
    };
    let describe = |operation: &json_patch::PatchOperation| match operation {
        Add(add) => format!("adds {}{}", add.path, shown(&add.value)),
        Replace(set) => format!("sets {}{}", set.path, shown(&set.value)),
        other => format!("removes {}", other.path()),
    };
    let message = operations.iter().map(describe).collect::<Vec<_>>().join("; ");
    Some(Finding { cause: hash(operations.to_string()), ..Finding::new(FindingResult::Mutated, message) })
}
