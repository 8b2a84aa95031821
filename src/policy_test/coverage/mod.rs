//! Which parts of the policies the cases reached.

mod lcov;
mod table;

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};

use crate::apiserver::Bundle;
use crate::cel::BranchKind;
use crate::document::diagnostic::Location;
use crate::engine::admission::{Check, Event, Outcome};
use crate::engine::authorization::{self, Effect, Mode};
use crate::engine::policy::{self, Policy};

/// Something that a case can make a policy do. Numbers are positions in the policy's lists.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Point {
    Applied,
    Condition(usize, bool),
    Mutation(usize),
    Validation(usize, bool),
    Branch { expression: usize, branch: usize },
}

struct Probe {
    location: Location,
    /// What to say if no case gets here.
    gap: String,
    /// The number of cases that did.
    hits: usize,
}

struct Covered {
    name: String,
    probes: BTreeMap<Point, Probe>,
}

/// The file, line and column of a policy's name. Tests that load the same file share its counts.
type Place = (String, (usize, usize));

fn place(name: &Location) -> Place {
    (name.file().to_owned(), name.start())
}

#[derive(Default)]
pub struct Coverage(BTreeMap<Place, Covered>);

/// What one request reached.
#[derive(Default)]
pub struct Reached {
    /// With the policy's position in its set.
    points: RefCell<BTreeSet<(usize, Point)>>,
    /// The second pass evaluates the conditions of a policy that it will not run. Their results decide nothing.
    is_moot: Cell<bool>,
}

impl Reached {
    pub fn observe(&self, policy: &Policy, event: Event<'_>) {
        let point = match event {
            Event::Started { is_second_pass, .. } => return self.is_moot.set(is_second_pass && !policy.is_reinvocable),
            _ if self.is_moot.get() => return,
            Event::Checked { check: Check::Condition(index), holds } => Point::Condition(index, holds),
            Event::Checked { check: Check::Validation(index), holds } => Point::Validation(index, holds),
            Event::Mutated { index, before, after } if before != after => Point::Mutation(index),
            Event::Branch { text, branch } => {
                let Some(expression) = policy.expressions().position(|(own, _)| std::ptr::eq(own, text)) else {
                    return;
                };
                Point::Branch { expression, branch }
            }
            Event::Finished(Outcome::NotMatched | Outcome::NotReinvoked | Outcome::Excepted | Outcome::Error) => return,
            Event::Finished(_) => Point::Applied,
            _ => return,
        };
        self.points.borrow_mut().insert((policy.index, point));
    }
}

impl Coverage {
    /// Counts a bundle's policies among those to be covered.
    pub fn include(&mut self, bundle: &Bundle) {
        for policy in bundle.admission.policies() {
            let covered = self.entry(&policy.name, &policy.name.location, "no case matches this policy");
            for (point, location, gap) in probes(policy) {
                covered.probes.entry(point).or_insert(Probe { location, gap, hits: 0 });
            }
        }
        for policy in bundle.authorization.selector_policies() {
            let gap = if policy.mode == Mode::Grant {
                "no case is allowed by this policy"
            } else {
                "no case is denied by this policy"
            };
            self.entry(&policy.name, &policy.name.location, gap);
        }
        for list in bundle.authorization.allow_lists() {
            self.entry(list.label(), &list.location, "no case is decided by this allow-list");
        }
    }

    fn entry(&mut self, name: &str, location: &Location, gap: &str) -> &mut Covered {
        self.0.entry(place(location)).or_insert_with(|| {
            let applied = Probe { location: location.clone(), gap: gap.to_owned(), hits: 0 };
            Covered { name: name.to_owned(), probes: BTreeMap::from([(Point::Applied, applied)]) }
        })
    }

    pub(super) fn record_admission(&mut self, policies: &policy::PolicySet, reached: &Reached) {
        for &(index, point) in reached.points.borrow().iter() {
            policies.policies().get(index).into_iter().for_each(|policy| self.hit(&policy.name.location, point));
        }
    }

    pub(super) fn record_access(
        &mut self,
        policies: &authorization::PolicySet,
        decision: &authorization::Decision<'_>,
    ) {
        let shadow = decision.shadow.iter().filter_map(|shadowed| Some((shadowed.policy, shadowed.effect?)));
        for (name, effect) in decision.policy.map(|name| (name, decision.effect)).into_iter().chain(shadow) {
            let selector = policies.selector_policies().iter().find(|policy| policy.name.as_str() == name);
            let selector = selector.filter(|_| effect != Effect::NoOpinion).map(|policy| &policy.name.location);
            let list = || policies.allow_lists().iter().find(|list| list.label() == name).map(|list| &list.location);
            selector.or_else(list).into_iter().for_each(|location| self.hit(location, Point::Applied));
        }
    }

    fn hit(&mut self, name: &Location, point: Point) {
        if let Some(probe) = self.0.get_mut(&place(name)).and_then(|covered| covered.probes.get_mut(&point)) {
            probe.hits += 1;
        }
    }

    fn probes(&self) -> impl Iterator<Item = (&Point, &Probe)> + Clone {
        self.0.values().flat_map(|covered| &covered.probes)
    }

    /// Rounded down to a tenth, so that only full coverage reads as 100.
    pub fn percent(&self) -> f64 {
        Tally::of(self.probes().map(|(_, probe)| probe)).percent()
    }
}

fn probes(policy: &Policy) -> Vec<(Point, Location, String)> {
    let mut probes = Vec::new();
    let start = |expression: &policy::Expression| expression.text.locate(0..1);
    for holds in [true, false] {
        for (index, condition) in policy.conditions.iter().enumerate() {
            let gap = format!("the condition {} is never {holds}", condition.name);
            probes.push((Point::Condition(index, holds), start(&condition.expression), gap));
        }
        for (index, validation) in policy.validations.iter().enumerate() {
            let gap = format!("validations[{index}] is never {holds}");
            probes.push((Point::Validation(index, holds), start(&validation.expression), gap));
        }
    }
    for (index, mutation) in policy.mutations.iter().enumerate() {
        probes.push((
            Point::Mutation(index),
            start(&mutation.expression),
            format!("mutations[{index}] never changes anything"),
        ));
    }
    for (expression, (text, program)) in policy.expressions().enumerate() {
        for (branch, taken) in program.branches().iter().enumerate() {
            let gap = match taken.kind {
                BranchKind::Then | BranchKind::Otherwise => "this arm of `? :` is never taken",
                BranchKind::And => "this operand of `&&` is never evaluated",
                BranchKind::Or => "this operand of `||` is never evaluated",
            };
            probes.push((Point::Branch { expression, branch }, text.locate(taken.range.clone()), gap.to_owned()));
        }
    }
    probes
}

#[derive(Clone, Copy)]
struct Tally {
    hit: usize,
    all: usize,
}

impl Tally {
    fn of<'a>(probes: impl Iterator<Item = &'a Probe>) -> Self {
        probes.fold(Self { hit: 0, all: 0 }, |sum, probe| Self {
            hit: sum.hit + usize::from(probe.hits > 0),
            all: sum.all + 1,
        })
    }

    fn percent(self) -> f64 {
        (self.hit * 1000).checked_div(self.all).unwrap_or(0) as f64 / 10.0
    }
}
