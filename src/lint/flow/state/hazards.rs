//! The ways in which the expression under way can fail.

use super::{Cond, Logic, Place, Site};

/// Why an expression would fail.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Cause {
    Absent(Place),
    Null(Place),
    Empty,
    /// With the conversion that would mend it.
    Mismatch(String, Option<&'static str>),
}

/// A failure that guards further out may still rule out.
#[derive(Clone)]
pub struct Hazard {
    pub site: Site,
    pub cause: Cause,
    pub when: Cond,
}

/// A stack: an operator takes a mark, evaluates its operand, and then guards what was raised since.
pub struct Hazards<'s> {
    logic: &'s Logic,
    raised: Vec<Hazard>,
}

impl<'s> Hazards<'s> {
    pub fn new(logic: &'s Logic) -> Self {
        Self { logic, raised: Vec::new() }
    }

    pub fn mark(&self) -> usize {
        self.raised.len()
    }

    pub fn raise_again(&mut self, hazards: &[Hazard]) {
        self.logic.spend(hazards.len());
        self.raised.extend_from_slice(hazards);
    }

    /// Takes those that are left when `guard` holds.
    pub fn settle(&mut self, guard: Cond) -> Vec<Hazard> {
        self.guard_since(0, guard);
        std::mem::take(&mut self.raised)
    }

    pub fn raise(&mut self, site: Site, cause: Cause, when: Cond) {
        if when.is_possible() {
            self.raised.push(Hazard { site, cause, when });
        }
    }

    /// When any of the hazards from position `mark` on comes true.
    pub fn fails_since(&self, mark: usize) -> Cond {
        self.logic.spend(self.raised.len() - mark);
        self.logic.any(self.raised[mark..].iter().map(|hazard| hazard.when))
    }

    /// Restricts the hazards from position `mark` on to when `guard` holds.
    pub fn guard_since(&mut self, mark: usize, guard: Cond) {
        self.logic.spend(self.raised.len() - mark);
        for hazard in self.raised.split_off(mark) {
            self.raise(hazard.site, hazard.cause, self.logic.and(hazard.when, guard));
        }
    }

    pub fn distinct_since(&mut self, mark: usize) -> Vec<Hazard> {
        let mut positions = foldhash::HashMap::<(Site, Cause), usize>::default();
        let mut distinct: Vec<Hazard> = Vec::new();
        for hazard in self.raised.split_off(mark) {
            let position = *positions.entry((hazard.site, hazard.cause.clone())).or_insert(distinct.len());
            match distinct.get_mut(position) {
                Some(earlier) => earlier.when = self.logic.or(earlier.when, hazard.when),
                None => distinct.push(hazard),
            }
        }
        distinct
    }
}
