//! Hears what a cluster would not tell its client: failures that are only audited, errors that are ignored,
//! what shadow bindings would do, and what exceptions let pass.

use std::cell::{Cell, RefCell};

use crate::apiserver::Explanation;
use crate::engine::admission::{Entry, Event, Journal, Observer};
use crate::engine::policy::{Action, ExceptionAction, FailurePolicy, Policy};

pub struct Unsaid {
    explains: bool,
    /// Whether the run in progress has the action `Audit`.
    is_audited: Cell<bool>,
    /// Whether it is in shadow or skipped, so that only the journal tells of it.
    is_moot: Cell<bool>,
    journal: Journal,
    heard: RefCell<Heard>,
}

/// Of one request.
#[derive(Default)]
pub struct Heard {
    pub lines: Vec<String>,
    /// Those of shadow bindings and of exceptions.
    pub entries: Vec<Entry>,
    pub explanation: Option<Explanation>,
}

impl Unsaid {
    pub fn new(explains: bool) -> Self {
        let (is_audited, is_moot, journal, heard) = Default::default();
        let unsaid = Self { explains, is_audited, is_moot, journal, heard };
        unsaid.take();
        unsaid
    }

    pub fn take(&self) -> Heard {
        let mut heard =
            self.heard.replace(Heard { explanation: self.explains.then(Explanation::default), ..Heard::default() });
        heard.entries = self.journal.take();
        heard.entries.retain(|entry| entry.is_shadow || entry.exception.is_some());
        for entry @ Entry { policy, binding, .. } in &heard.entries {
            let subject = format!("policy '{policy}' with binding '{binding}'");
            heard
                .lines
                .extend(entry.exception.as_ref().map(|name| format!("excepted: {subject}, by the exception '{name}'")));
            heard.lines.extend(entry.is_shadow.then(|| format!("shadow: {subject} {}", entry.in_shadow())));
        }
        heard
    }
}

impl Observer for Unsaid {
    fn wants_detail(&self) -> bool {
        self.explains
    }

    fn wants_shadow(&self) -> bool {
        true
    }

    fn observe(&self, policy: &Policy, event: Event<'_>) {
        let mut heard = self.heard.borrow_mut();
        heard.explanation.iter().for_each(|explanation| explanation.observe(policy, event));
        self.journal.observe(policy, event);
        let said = |what, message| format!("{what}: {} '{}': {message}", policy.phase.policy_kind(), policy.name);
        let line = match event {
            Event::Started { binding, .. } => {
                self.is_moot.set(binding.is_some_and(|binding| binding.is_shadow));
                return self.is_audited.set(binding.is_some_and(|binding| binding.actions.contains(&Action::Audit)));
            }
            Event::Excepted(exception) => {
                self.is_moot.set(self.is_moot.get() || exception.action == ExceptionAction::Skip);
                return self.is_audited.set(self.is_audited.get() || exception.action == ExceptionAction::Audit);
            }
            Event::Unexcepted { exception, why } => format!("not excepted: the exception '{}' {why}", exception.name),
            _ if self.is_moot.get() => return,
            Event::Failed { message, .. } if policy.failure_policy == FailurePolicy::Ignore => {
                said("ignored error", message)
            }
            Event::Failed { message, .. } | Event::Violated { message, .. } if self.is_audited.get() => {
                said("audited", message)
            }
            _ => return,
        };
        if !heard.lines.contains(&line) {
            heard.lines.push(line);
        }
    }
}
