//! Turns the account of a request into one entry for each thing that a policy decided, or would have in shadow.

use std::cell::RefCell;

use super::{Event, MISCONFIGURED, Observer, Outcome, Step};
use crate::document::value::Value;
use crate::engine::policy::{Action, ExceptionAction, FailurePolicy, Phase, Policy};

const MOST_PATHS: usize = 32;
const PATH_BYTES: usize = 256;

/// What a run came to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ruling {
    Denied,
    Warned,
    Audited,
    Mutated,
    /// An exception skipped it.
    Excepted,
    /// It failed, and its failure policy ignores that.
    Error,
    /// In shadow, it had no time or memory left, or no answer from the cluster.
    Unfinished,
}

impl Ruling {
    pub fn name(self) -> &'static str {
        match self {
            Self::Denied => "denied",
            Self::Warned => "warned",
            Self::Audited => "audited",
            Self::Mutated => "mutated",
            Self::Excepted => "excepted",
            Self::Error => "error",
            Self::Unfinished => "unfinished",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    pub ruling: Ruling,
    pub policy: String,
    /// Empty if the policy failed before one was chosen.
    pub binding: String,
    pub is_shadow: bool,
    /// Whether it is audited, beside a denial or a warning too.
    pub is_audited: bool,
    pub has_failed: bool,
    pub exception: Option<String>,
    /// JSON pointers to what it changed.
    pub paths: Vec<String>,
    /// The positions of the validations that do not hold.
    pub validations: Vec<usize>,
    /// These may quote the object, so they are for its sender alone.
    pub messages: Vec<String>,
}

impl Entry {
    /// A sentence for the sender, such as `would deny this: no hostNetwork`.
    pub fn in_shadow(&self) -> String {
        let what = match self.ruling {
            Ruling::Denied => "would deny this",
            Ruling::Warned => "would warn of this",
            Ruling::Audited => "would audit this",
            Ruling::Mutated => return format!("would change {}", self.paths.join(", ")),
            Ruling::Excepted => "would be skipped",
            Ruling::Error => "would fail, and be ignored",
            Ruling::Unfinished => "was not evaluated to its end",
        };
        if self.messages.is_empty() { what.to_owned() } else { format!("{what}: {}", self.messages.join("; ")) }
    }
}

/// An observer that gathers entries. A run that found nothing has none.
#[derive(Default)]
pub struct Journal(RefCell<(Run, Vec<Entry>)>);

#[derive(Default)]
struct Run {
    binding: String,
    is_shadow: bool,
    actions: Vec<Action>,
    has_failed: bool,
    exception: Option<(String, ExceptionAction)>,
    paths: Vec<String>,
    validations: Vec<usize>,
    messages: Vec<String>,
}

impl Journal {
    pub fn take(&self) -> Vec<Entry> {
        self.0.take().1
    }
}

impl Observer for Journal {
    fn wants_shadow(&self) -> bool {
        true
    }

    fn observe(&self, policy: &Policy, event: Event<'_>) {
        let (run, entries) = &mut *self.0.borrow_mut();
        match event {
            Event::Started { binding, .. } => {
                *run = Run::default();
                if let Some(binding) = binding {
                    (run.binding, run.is_shadow) = (binding.name.to_string(), binding.is_shadow);
                    run.actions.clone_from(&binding.actions);
                }
            }
            Event::Excepted(exception) => run.exception = Some((exception.name.to_string(), exception.action)),
            Event::Violated { index, message, .. } => {
                run.validations.push(index);
                run.messages.push(message.to_owned());
            }
            Event::Mutated { before, after, .. } => add_changes(&mut run.paths, &mut String::new(), before, after),
            Event::Failed { step, message } => {
                // These deny whatever the binding's actions are.
                let denies = policy.phase == Phase::Mutating
                    || matches!(step, Some(Step::AuditAnnotation(_)))
                    || (step.is_none() && message.starts_with(MISCONFIGURED));
                run.actions.extend((denies && policy.failure_policy == FailurePolicy::Fail).then_some(Action::Deny));
                run.has_failed = true;
                run.messages.push(message.to_owned());
            }
            Event::Finished(outcome) => {
                // Several params, or the second pass, can say the same again.
                entries
                    .extend(std::mem::take(run).entry(policy, outcome).filter(|entry| entries.last() != Some(entry)));
            }
            _ => {}
        }
    }
}

impl Run {
    fn entry(self, policy: &Policy, outcome: Outcome) -> Option<Entry> {
        let objects = !self.validations.is_empty() || (self.has_failed && policy.failure_policy == FailurePolicy::Fail);
        let soften = |&action: &Action| self.exception.as_ref().map_or(Some(action), |(_, to)| to.soften(action));
        let actions = self.actions.iter().filter(|_| objects).filter_map(soften);
        let ruling = match (outcome, actions.clone().min()) {
            (Outcome::NotMatched | Outcome::NotReinvoked, _) => return None,
            (Outcome::Excepted, _) => Ruling::Excepted,
            (Outcome::Unfinished, _) => Ruling::Unfinished,
            (_, Some(Action::Deny)) => Ruling::Denied,
            (_, Some(Action::Warn)) => Ruling::Warned,
            (_, Some(Action::Audit)) => Ruling::Audited,
            _ if !self.paths.is_empty() => Ruling::Mutated,
            _ => self.has_failed.then_some(Ruling::Error)?,
        };
        let is_audited = actions.clone().any(|action| action == Action::Audit);
        let Self { binding, is_shadow, has_failed, exception, paths, validations, messages, .. } = self;
        let (policy, exception) = (policy.name.to_string(), exception.map(|(name, _)| name));
        Some(Entry {
            ruling,
            policy,
            binding,
            is_shadow,
            is_audited,
            has_failed,
            exception,
            paths,
            validations,
            messages,
        })
    }
}

/// Adds the pointers at which two values differ. Null stands for a value that is absent.
fn add_changes(paths: &mut Vec<String>, path: &mut String, before: Value<'_>, after: Value<'_>) {
    if paths.len() >= MOST_PATHS || before.same(after) || before == after {
        return;
    }
    let length = path.len();
    let mut below = |key: &str, before, after| {
        let key = &key[..key.floor_char_boundary(PATH_BYTES)];
        path.extend(["/", &key.replace('~', "~0").replace('/', "~1")]);
        add_changes(paths, path, before, after);
        path.truncate(length);
    };
    let (old, new) = (before.items(), after.items());
    if length < PATH_BYTES && !after.entries().is_empty() {
        after.entries().iter().for_each(|&(key, value)| below(key, before.at(&[key]), value));
        let removed = before.entries().iter().filter(|(key, _)| after.get(key).is_none());
        removed.for_each(|&(key, value)| below(key, value, Value::Null));
    } else if length < PATH_BYTES && !new.is_empty() && old.len() == new.len() {
        for (index, (&old, &new)) in old.iter().zip(new).enumerate() {
            below(itoa::Buffer::new().format(index), old, new);
        }
    } else if !paths.contains(path) {
        paths.push(path.clone());
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::document::value::Arena;
    use crate::document::value::testing::parse;

    #[test]
    fn paths_lead_to_what_was_added_changed_or_removed() {
        let (arena, mut paths) = (Arena::new(), Vec::new());
        let before = parse(&arena, r#"{"gone": 1, "grown": [1], "kept": 1, "list": [{"a": 1}, {"a": 1}]}"#);
        let after = parse(&arena, r#"{"grown": [1, 2], "kept": 1, "list": [{"a": 1}, {"a": 2}], "new": {"a/b": 1}}"#);
        add_changes(&mut paths, &mut String::new(), before, after);
        assert_eq!(paths, ["/grown", "/list/1/a", "/new/a~1b", "/gone"]);
    }
}
