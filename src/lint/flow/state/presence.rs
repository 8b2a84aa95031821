//! When each place is there, given that its parent is. Mutations change this.

use std::collections::BTreeMap;

use foldhash::HashMap;

use super::{Cond, Logic, Place};

pub struct Presence<'s> {
    logic: &'s Logic,
    /// As the request came.
    at_first: BTreeMap<Place, Cond>,
    now: HashMap<Place, Cond>,
    /// The maps and lists that a patch has set afresh, and when.
    cleared: HashMap<Place, Cond>,
}

impl<'s> Presence<'s> {
    pub fn new(logic: &'s Logic) -> Self {
        let (at_first, now, cleared) = Default::default();
        Self { logic, at_first, now, cleared }
    }

    /// None if nothing has asked about the place yet.
    pub fn now(&self, place: Place) -> Option<Cond> {
        self.now.get(&place).copied()
    }

    /// Records when the request has a place, and gives when it is there now.
    pub fn introduce(&mut self, place: Place, parent: Option<Place>, at_first: Cond) -> Cond {
        let is_cleared = parent.filter(|_| at_first != Cond::ALWAYS).map_or(Cond::NEVER, |it| self.is_cleared(it));
        let now = self.logic.unless(at_first, is_cleared);
        self.at_first.insert(place, at_first);
        self.set(place, now);
        now
    }

    /// Every place that was asked about, with when the request has it.
    pub fn at_first(&self) -> &BTreeMap<Place, Cond> {
        &self.at_first
    }

    pub fn set(&mut self, place: Place, when: Cond) {
        self.now.insert(place, when);
    }

    pub fn is_cleared(&self, place: Place) -> Cond {
        self.cleared.get(&place).copied().unwrap_or(Cond::NEVER)
    }

    /// A patch's value takes the place of all that was below, apart from what is always there.
    pub fn clear(&mut self, place: Place, children: &[Place], when: Cond) {
        self.logic.spend(children.len());
        for child in children {
            if let Some(is_there) = self.now.get_mut(child).filter(|is_there| **is_there != Cond::ALWAYS) {
                *is_there = self.logic.unless(*is_there, when);
            }
        }
        self.cleared.insert(place, self.logic.or(self.is_cleared(place), when));
    }
}
