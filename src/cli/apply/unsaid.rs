//! Hears what a cluster would not tell its client: failures that are only audited, and errors that are ignored.

use std::cell::{Cell, RefCell};

use crate::apiserver::Explanation;
use crate::engine::admission::{Event, Observer};
use crate::engine::policy::{Action, FailurePolicy, Policy};

pub struct Unsaid {
    explains: bool,
    /// Whether the binding in progress has the action `Audit`.
    is_audited: Cell<bool>,
    heard: RefCell<Heard>,
}

/// Of one request.
#[derive(Default)]
pub struct Heard {
    pub lines: Vec<String>,
    pub explanation: Option<Explanation>,
}

impl Unsaid {
    pub fn new(explains: bool) -> Self {
        let unsaid = Self { explains, is_audited: Cell::new(false), heard: RefCell::default() };
        unsaid.take();
        unsaid
    }

    pub fn take(&self) -> Heard {
        self.heard.replace(Heard { lines: Vec::new(), explanation: self.explains.then(Explanation::default) })
    }
}

impl Observer for Unsaid {
    fn wants_detail(&self) -> bool {
        self.explains
    }

    fn observe(&self, policy: &Policy, event: Event<'_>) {
        let mut heard = self.heard.borrow_mut();
        heard.explanation.iter().for_each(|explanation| explanation.observe(policy, event));
        let (what, message) = match event {
            Event::Started { binding, .. } => {
                return self.is_audited.set(binding.is_some_and(|binding| binding.actions.contains(&Action::Audit)));
            }
            Event::Failed { message, .. } if policy.failure_policy == FailurePolicy::Ignore => {
                ("ignored error", message)
            }
            Event::Failed { message, .. } | Event::Violated { message, .. } if self.is_audited.get() => {
                ("audited", message)
            }
            _ => return,
        };
        let line = format!("{what}: {} '{}': {message}", policy.phase.policy_kind(), policy.name);
        if !heard.lines.contains(&line) {
            heard.lines.push(line);
        }
    }
}
