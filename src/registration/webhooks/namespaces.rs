//! Divides namespaces into classes, such that each need that fails closed applies to all of a class or to none of it.
//!
//! A webhook's conditions cannot see a namespace's labels, and its selector has no "or", so each class takes a webhook.

use super::need::Need;
use super::selector::{allows, both, implies, negated};
use crate::document::value::selector::Requirement;

const MOST_CLASSES: usize = 64;

pub struct Class {
    pub selector: Vec<Requirement>,
    /// The needs that fail closed, and apply throughout.
    pub closed: Vec<Need>,
    /// The others that may apply.
    pub open: Vec<Need>,
}

/// No namespace is in two of them. `None` if that takes too many.
pub fn disjoint_classes(closed: &[Need], open: &[Need]) -> Option<Vec<Class>> {
    let mut classes = Vec::new();
    let mut undivided = vec![Class { selector: Vec::new(), closed: closed.to_vec(), open: open.to_vec() }];
    while let Some(class) = undivided.pop() {
        match class.dividing_requirement() {
            Some(requirement) => undivided.extend([&negated(requirement), requirement].map(|it| class.narrowed(it))),
            None if class.closed.is_empty() && class.open.is_empty() => {}
            None if classes.len() == MOST_CLASSES => return None,
            None => classes.push(class),
        }
    }
    Some(classes)
}

/// One for each selector, and one for the needs that fail open. A request in several is evaluated for each.
pub fn overlapping_classes(closed: &[Need], open: &[Need]) -> Option<Vec<Class>> {
    let mut classes = vec![Class { selector: Vec::new(), closed: Vec::new(), open: open.to_vec() }];
    for need in closed {
        match classes.iter().position(|class| class.selector == need.namespace_selector) {
            Some(position) => classes[position].closed.push(need.clone()),
            None if classes.len() > 2 * MOST_CLASSES => return None,
            None => classes.push(Class {
                selector: need.namespace_selector.clone(),
                closed: vec![need.clone()],
                open: Vec::new(),
            }),
        }
    }
    Some(classes)
}

impl Class {
    /// From the need that is nearest to applying, since it may then cover the others.
    fn dividing_requirement(&self) -> Option<&Requirement> {
        let selectors = self.closed.iter().map(|need| &need.namespace_selector).filter(|it| !it.is_empty());
        selectors.min_by_key(|selector| selector.len())?.first()
    }

    /// Its needs keep only the requirements that the selector leaves open.
    fn narrowed(&self, requirement: &Requirement) -> Self {
        if !allows(&self.selector, requirement) {
            return Self { selector: Vec::new(), closed: Vec::new(), open: Vec::new() };
        }
        let selector = both(&self.selector, std::slice::from_ref(requirement));
        let narrow = |needs: &[Need]| {
            let possible = needs.iter().filter(|need| need.namespace_selector.iter().all(|it| allows(&selector, it)));
            let mut needs: Vec<_> = possible.cloned().collect();
            needs.iter_mut().for_each(|need| need.namespace_selector.retain(|it| !implies(&selector, it)));
            needs
        };
        let (mut closed, undecided): (Vec<_>, _) =
            narrow(&self.closed).into_iter().partition(|need| need.namespace_selector.is_empty());
        let uncovered = |needs: Vec<Need>| -> Vec<_> {
            needs.into_iter().filter(|need| !closed.iter().any(|decided| decided.covers(need))).collect()
        };
        let (undecided, open) = (uncovered(undecided), uncovered(narrow(&self.open)));
        closed.extend(undecided);
        Self { selector, closed, open }
    }
}
