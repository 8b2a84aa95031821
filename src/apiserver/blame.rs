//! Finds the mutation that made an object invalid, by judging the object as each mutation left it.

use std::cell::RefCell;
use std::collections::HashSet;

use super::Cause;
use crate::document::value::{Arena, Value};
use crate::engine::admission::{Event, Observer};
use crate::engine::policy::Policy;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Blame {
    /// The policy's position in `PolicySet::policies`.
    pub policy: usize,
    pub binding: String,
    /// The position in the policy's `mutations`.
    pub mutation: usize,
}

/// Keeps the object after each mutation that changed it.
pub struct History<'a> {
    arena: &'a Arena,
    binding: RefCell<String>,
    steps: RefCell<Vec<(Blame, Value<'a>)>>,
}

impl Observer for History<'_> {
    fn observe(&self, policy: &Policy, event: Event<'_>) {
        match event {
            Event::Started { binding: Some(binding), .. } => *self.binding.borrow_mut() = binding.name.to_string(),
            Event::Mutated { index, before, after } if before != after => {
                let blame = Blame { policy: policy.index, binding: self.binding.borrow().clone(), mutation: index };
                self.steps.borrow_mut().push((blame, after.copy_into(self.arena)));
            }
            _ => {}
        }
    }
}

impl<'a> History<'a> {
    pub fn new(arena: &'a Arena) -> Self {
        Self { arena, binding: RefCell::default(), steps: RefCell::default() }
    }

    /// Blames each cause on the mutation after which it was always there. `original` are the manifest's own.
    pub fn assign(&self, causes: &mut [Cause], original: &[Cause], judge: impl Fn(Value<'a>) -> Vec<Cause>) {
        let original: HashSet<_> = original.iter().map(identity).collect();
        let mut open: Vec<_> = causes.iter_mut().filter(|cause| !original.contains(&identity(cause))).collect();
        let steps = self.steps.borrow();
        for (position, (blame, _)) in steps.iter().enumerate().rev() {
            if open.is_empty() {
                break;
            }
            let earlier = position.checked_sub(1).map(|earlier| judge(steps[earlier].1)).unwrap_or_default();
            let earlier: HashSet<_> = earlier.iter().map(identity).collect();
            open.retain_mut(|cause| {
                cause.blame = Some(blame.clone());
                earlier.contains(&identity(cause))
            });
        }
    }
}

/// Leaves out list positions, which a later mutation may shift.
fn identity(cause: &Cause) -> (String, String) {
    (cause.field.replace(|c: char| c.is_ascii_digit(), ""), cause.message.clone())
}
