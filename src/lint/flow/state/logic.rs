//! Conditions, as binary decision diagrams: equal conditions are one value, so an impossible one is [`Cond::NEVER`].

use std::cell::{Cell, RefCell};

use foldhash::{HashMap, HashSet};

/// The effort that one request may take. Diagrams, strings and lists can all double with each step of an expression.
const MAX_EFFORT: usize = 1_000_000;
/// This also bounds the depth of [`Logic::choose`].
const MAX_ATOMS: u32 = 2_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Cond(u32);

impl Cond {
    pub const NEVER: Self = Self(0);
    pub const ALWAYS: Self = Self(1);

    pub fn is_possible(self) -> bool {
        self != Self::NEVER
    }
}

impl From<bool> for Cond {
    fn from(value: bool) -> Self {
        Self(value.into())
    }
}

/// A diagram node: an atom, and the condition for each of its values. Newer atoms come first; constants have atom 0.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Node {
    atom: u32,
    then: Cond,
    otherwise: Cond,
}

/// The atoms that are true.
pub struct Assignment(HashSet<u32>);

#[derive(Default)]
struct Tables {
    nodes: Vec<Node>,
    known: HashMap<Node, Cond>,
    choices: HashMap<[Cond; 3], Cond>,
}

#[derive(Default)]
pub struct Logic {
    tables: RefCell<Tables>,
    atoms: Cell<u32>,
    effort: Cell<usize>,
}

impl Logic {
    /// Spends from the budget, and says whether any is left. Once none is, all further results are meaningless.
    pub fn spend(&self, effort: usize) -> bool {
        self.effort.set(self.effort.get().saturating_add(effort));
        !self.is_exhausted()
    }

    pub fn effort(&self) -> usize {
        self.effort.get()
    }

    pub fn is_exhausted(&self) -> bool {
        self.effort.get() > MAX_EFFORT || self.atoms.get() > MAX_ATOMS
    }

    /// A fact that is independent of all others.
    pub fn atom(&self) -> Cond {
        self.atoms.set(self.atoms.get() + 1);
        self.intern(Node { atom: self.atoms.get(), then: Cond::ALWAYS, otherwise: Cond::NEVER })
    }

    pub fn not(&self, a: Cond) -> Cond {
        self.choose(a, Cond::NEVER, Cond::ALWAYS)
    }

    pub fn and(&self, a: Cond, b: Cond) -> Cond {
        self.choose(a, b, Cond::NEVER)
    }

    /// `a`, but not `b`.
    pub fn unless(&self, a: Cond, b: Cond) -> Cond {
        self.choose(b, Cond::NEVER, a)
    }

    pub fn or(&self, a: Cond, b: Cond) -> Cond {
        self.choose(a, Cond::ALWAYS, b)
    }

    pub fn any(&self, all: impl IntoIterator<Item = Cond>) -> Cond {
        all.into_iter().fold(Cond::NEVER, |sum, next| self.or(sum, next))
    }

    pub fn choose(&self, test: Cond, then: Cond, otherwise: Cond) -> Cond {
        match (test, then, otherwise) {
            (Cond::ALWAYS, ..) => return then,
            (Cond::NEVER, ..) => return otherwise,
            (_, Cond::ALWAYS, Cond::NEVER) => return test,
            _ if then == otherwise => return then,
            _ if !self.spend(1) => return Cond::NEVER,
            _ => {}
        }
        let operands = [test, then, otherwise];
        if let Some(&known) = self.tables.borrow().choices.get(&operands) {
            return known;
        }
        let nodes = operands.map(|cond| (cond, self.node(cond)));
        let atom = nodes.iter().map(|(_, node)| node.atom).max().unwrap_or_default();
        let given = |answer: fn(Node) -> Cond| {
            let [test, then, otherwise] = nodes.map(|(cond, node)| if node.atom == atom { answer(node) } else { cond });
            crate::cel::with_stack(|| self.choose(test, then, otherwise))
        };
        let (then, otherwise) = (given(|node| node.then), given(|node| node.otherwise));
        let result = if then == otherwise { then } else { self.intern(Node { atom, then, otherwise }) };
        self.tables.borrow_mut().choices.insert(operands, result);
        result
    }

    /// Whether `cond` can hold with the atom `fact` and fail without it, all else being equal.
    pub fn is_helped_by(&self, cond: Cond, fact: Cond) -> bool {
        let atom = self.node(fact).atom;
        let [with, without] = [true, false].map(|value| self.restrict(cond, atom, value, &mut HashMap::default()));
        self.unless(with, without).is_possible()
    }

    fn restrict(&self, cond: Cond, atom: u32, value: bool, done: &mut HashMap<Cond, Cond>) -> Cond {
        let node = self.node(cond);
        if node.atom <= atom {
            return if node.atom < atom {
                cond
            } else if value {
                node.then
            } else {
                node.otherwise
            };
        }
        if let Some(&known) = done.get(&cond) {
            return known;
        }
        let [then, otherwise] =
            [node.then, node.otherwise].map(|next| crate::cel::with_stack(|| self.restrict(next, atom, value, done)));
        let result = if then == otherwise { then } else { self.intern(Node { then, otherwise, ..node }) };
        done.insert(cond, result);
        result
    }

    /// One way for a possible condition to hold, which leaves atoms false where it can.
    pub fn satisfy(&self, cond: Cond) -> Assignment {
        let (mut atoms, mut node) = (HashSet::default(), self.node(cond));
        while node.atom != 0 {
            let is_needed = !node.otherwise.is_possible();
            atoms.extend(is_needed.then_some(node.atom));
            node = self.node(if is_needed { node.then } else { node.otherwise });
        }
        Assignment(atoms)
    }

    pub fn holds(&self, cond: Cond, assignment: &Assignment) -> bool {
        let mut node = self.node(cond);
        while node.atom != 0 {
            node = self.node(if assignment.0.contains(&node.atom) { node.then } else { node.otherwise });
        }
        node.then.is_possible()
    }

    fn node(&self, cond: Cond) -> Node {
        let stored = cond.0.checked_sub(2).and_then(|index| self.tables.borrow().nodes.get(index as usize).copied());
        stored.unwrap_or(Node { atom: 0, then: cond, otherwise: cond })
    }

    fn intern(&self, node: Node) -> Cond {
        let Tables { nodes, known, .. } = &mut *self.tables.borrow_mut();
        *known.entry(node).or_insert_with(|| {
            nodes.push(node);
            Cond(nodes.len() as u32 + 1)
        })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::document::value::testing::seeded;

    proptest! {
        #![proptest_config(seeded())]

        /// Each condition is kept beside its truth table over four atoms.
        #[test]
        fn conditions_are_equal_exactly_when_their_truth_tables_are(steps in prop::collection::vec(any::<[usize; 3]>(), 1..30)) {
            let logic = Logic::default();
            let mut all = vec![(Cond::NEVER, 0_u16), (Cond::ALWAYS, 0xFFFF)];
            all.extend([0xAAAA, 0xCCCC, 0xF0F0, 0xFF00].map(|table| (logic.atom(), table)));
            for step in steps {
                let [a, b, c] = step.map(|index| all[index % all.len()]);
                let (cond, table) = (logic.choose(a.0, b.0, c.0), a.1 & b.1 | !a.1 & c.1);
                prop_assert!(all.iter().all(|other| (other.0 == cond) == (other.1 == table)));
                prop_assert_eq!(logic.holds(cond, &logic.satisfy(cond)), table != 0);
                prop_assert_eq!(logic.is_helped_by(cond, all[2].0), (table >> 1) & !table & 0x5555 != 0);
                all.push((cond, table));
            }
        }
    }
}
