//! What is known of a value without an object to look at.

use foldhash::HashMap;
use std::ops::Range;
use std::rc::Rc;

use super::{Cond, Logic, Place};
use crate::cel::Type;
use crate::lint::flow::footprint::Constant;

/// More alternatives than this are not told apart.
const MAX_CASES: usize = 32;
/// A term that is compared with more constants than this is no longer known to equal only one.
const MAX_CONSTANTS: usize = 64;

/// Some bytes of one of a policy's expressions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Site {
    pub expression: usize,
    pub start: usize,
    pub end: usize,
}

impl Site {
    pub fn range(self) -> Range<usize> {
        self.start..self.end
    }
}

/// Equal terms have one id, so an expression that is written twice stands for the same value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TermId(usize);

#[derive(Debug, PartialEq, Eq, Hash)]
pub enum Term {
    Null,
    Bool(Cond),
    Int(i64),
    Double {
        is_whole: bool,
        bits: u64,
    },
    String(Rc<str>),
    /// Strings joined together, of which some are not constant.
    Joined(Vec<TermId>),
    TypeName(Rc<str>),
    /// Whatever an input holds at a place.
    Data(Place),
    /// The null that an input holds at a place.
    NullData(Place),
    /// The key of a map's entry.
    Key(Place),
    Size(TermId),
    Optional(Option<TermId>),
    List(Vec<Member>),
    /// A map, or with a name an object.
    Record {
        name: Option<(Rc<str>, Site)>,
        entries: Vec<(Case, Member)>,
    },
    Computed {
        function: Rc<str>,
        args: Vec<TermId>,
        of_type: Type,
    },
}

/// One thing that a value may be. The cases of a value exclude each other, and none holds if it fails.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Case {
    pub when: Cond,
    pub term: TermId,
    /// Where it was written.
    pub site: Site,
}

pub type Value = smallvec::SmallVec<[Case; 2]>;

/// An item of a list or a value of a map. One that comes from data is a sample: it stands for any one of many.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Member {
    pub case: Case,
    /// When there are others like it.
    pub more: Cond,
    /// The item of an input that it was made from.
    pub origin: Option<Place>,
    /// Its index, in a literal whose length is fixed. Each case of an item is a member.
    pub index: Option<usize>,
}

impl From<Case> for Member {
    fn from(case: Case) -> Self {
        Self { case, more: Cond::NEVER, origin: None, index: None }
    }
}

impl Term {
    pub fn is_constant(&self) -> bool {
        matches!(self, Self::Null | Self::Int(_) | Self::Double { .. } | Self::String(_) | Self::TypeName(_))
    }

    /// The effort of going through it once.
    pub fn weight(&self) -> usize {
        match self {
            Self::String(text) => text.len() / 16,
            Self::Joined(parts) => parts.len(),
            Self::Computed { function, args, .. } => function.len() / 16 + args.len(),
            Self::List(members) => members.len(),
            Self::Record { entries, .. } => entries.len(),
            _ => 0,
        }
    }
}

/// Whether a list has just these items, whatever the request.
pub fn is_fixed(members: &[Member]) -> bool {
    members.iter().all(|member| member.case.when == Cond::ALWAYS && !member.more.is_possible())
}

/// Every term so far, and the questions that have been asked about them.
pub struct Terms<'s> {
    pub(super) logic: &'s Logic,
    all: Vec<Rc<Term>>,
    ids: HashMap<Rc<Term>, TermId>,
    facts: HashMap<TermId, Cond>,
    /// For a term, when it equals each constant that it was compared with, and when it equals none of them.
    constants: HashMap<TermId, (HashMap<TermId, Cond>, Cond)>,
}

impl<'s> Terms<'s> {
    pub fn new(logic: &'s Logic) -> Self {
        Self {
            logic,
            all: Vec::new(),
            ids: HashMap::default(),
            facts: HashMap::default(),
            constants: HashMap::default(),
        }
    }

    pub fn intern(&mut self, term: Term) -> TermId {
        let term = if self.logic.spend(term.weight()) { term } else { Term::Null };
        let Self { all, ids, .. } = self;
        *ids.entry(Rc::new(term)).or_insert_with_key(|term| {
            all.push(Rc::clone(term));
            TermId(all.len() - 1)
        })
    }

    pub fn get(&self, id: TermId) -> Rc<Term> {
        Rc::clone(&self.all[id.0])
    }

    pub fn string(&mut self, text: &str) -> TermId {
        self.intern(Term::String(text.into()))
    }

    pub fn text_of(&self, id: TermId) -> Option<Rc<str>> {
        if let Term::String(text) = &*self.get(id) { Some(Rc::clone(text)) } else { None }
    }

    pub fn place_of(&self, id: TermId) -> Option<Place> {
        if let Term::Data(place) = *self.get(id) { Some(place) } else { None }
    }

    pub fn computed(&mut self, function: &str, args: &[TermId], of_type: Type) -> TermId {
        self.intern(Term::Computed { function: function.into(), args: args.to_vec(), of_type })
    }

    pub fn only(&mut self, term: Term, site: Site) -> Value {
        smallvec::smallvec![Case { when: Cond::ALWAYS, term: self.intern(term), site }]
    }

    /// A free variable for a question that cannot be decided. Asking it again gives the same variable.
    pub fn unknown_fact(&mut self, question: &str, about: &[TermId]) -> Cond {
        let key = self.computed(question, about, Type::Bool);
        *self.facts.entry(key).or_insert_with(|| self.logic.atom())
    }

    /// The condition under which some item that the sample stands for passes a test, given that the sample does when
    /// `holds`.
    pub fn for_another(&mut self, member: &Member, holds: Cond) -> Cond {
        if !member.more.is_possible() || [Cond::NEVER, Cond::ALWAYS].contains(&holds) {
            return self.logic.and(member.more, holds);
        }
        let about = [holds, member.more].map(|cond| self.intern(Term::Bool(cond)));
        let fact = self.unknown_fact("another", &about);
        self.logic.and(member.more, fact)
    }

    /// The cases that are still possible when `cond` holds.
    pub fn given(&self, cond: Cond, value: &[Case]) -> Value {
        let cases = value.iter().map(|case| Case { when: self.logic.and(cond, case.when), ..*case });
        cases.filter(|case| case.when.is_possible()).collect()
    }

    /// Joins the cases that have one term, and drops those that cannot be.
    pub fn tidy(&mut self, value: Value) -> Value {
        let mut joined = Value::new();
        for case in value.into_iter().filter(|case| case.when.is_possible()) {
            if !self.logic.spend(joined.len()) {
                break;
            }
            match joined.iter_mut().find(|earlier| earlier.term == case.term) {
                Some(earlier) => earlier.when = self.logic.or(earlier.when, case.when),
                None => joined.push(case),
            }
        }
        if joined.len() > MAX_CASES { self.blur(&joined) } else { joined }
    }

    /// An unknown value with an identity, so that two uses of it are known to be equal.
    pub fn blur(&mut self, value: &[Case]) -> Value {
        let parts: Vec<_> = value.iter().flat_map(|case| [self.intern(Term::Bool(case.when)), case.term]).collect();
        let (term, when) = (self.computed("one of", &parts, Type::Dyn), self.logic.any(value.iter().map(|it| it.when)));
        value.first().map(|first| Case { when, term, site: first.site }).into_iter().collect()
    }

    /// An optional that holds the value when one of its cases does, and is empty otherwise.
    pub fn optional(&mut self, value: &[Case], site: Site) -> Value {
        let is_empty = self.logic.not(self.logic.any(value.iter().map(|case| case.when)));
        let none = Case { when: is_empty, term: self.intern(Term::Optional(None)), site };
        value
            .iter()
            .map(|case| Case { term: self.intern(Term::Optional(Some(case.term))), ..*case })
            .chain([none])
            .collect()
    }

    /// What the optionals among the cases hold, and when they hold nothing. Other values pass as they are.
    pub fn unwrap_optional(&self, value: &[Case]) -> (Value, Cond) {
        let (mut held, mut is_empty) = (Value::new(), Cond::NEVER);
        for case in value {
            match *self.get(case.term) {
                Term::Optional(None) => is_empty = self.logic.or(is_empty, case.when),
                Term::Optional(Some(term)) => held.push(Case { term, ..*case }),
                _ => held.push(*case),
            }
        }
        (held, is_empty)
    }

    /// A literal stays where it was written, which is where it would be corrected.
    pub fn seen_at(&self, site: Site, value: &[Case]) -> Value {
        let is_data = |case: &Case| matches!(*self.get(case.term), Term::Data(_) | Term::NullData(_) | Term::Key(_));
        value.iter().map(|case| if is_data(case) { Case { site, ..*case } } else { *case }).collect()
    }

    pub fn equals_constant(&mut self, term: TermId, constant: TermId) -> Option<Cond> {
        let (known, is_other) = self.constants.entry(term).or_insert_with(|| (Default::default(), Cond::ALWAYS));
        if known.len() < MAX_CONSTANTS && !known.contains_key(&constant) {
            let atom = self.logic.atom();
            known.insert(constant, self.logic.and(*is_other, atom));
            *is_other = self.logic.unless(*is_other, atom);
        }
        known.get(&constant).copied()
    }

    pub fn constant(&self, term: TermId) -> Option<Constant> {
        Some(match &*self.get(term) {
            Term::Bool(cond @ (Cond::ALWAYS | Cond::NEVER)) => Constant::Bool(cond.is_possible()),
            Term::Int(number) => Constant::Int(*number),
            Term::String(text) => Constant::Text(Rc::clone(text)),
            _ => return None,
        })
    }

    /// The constants that a term was compared with, and when it equals each.
    pub fn constants_of(&self, term: TermId) -> impl Iterator<Item = (TermId, Cond)> {
        self.constants.get(&term).into_iter().flat_map(|(known, _)| known).map(|(constant, when)| (*constant, *when))
    }

    /// The questions that were left open, in the order in which they were asked.
    pub fn facts(&self) -> impl Iterator<Item = (&Term, Cond)> {
        self.all.iter().enumerate().filter_map(|(id, term)| Some((&**term, *self.facts.get(&TermId(id))?)))
    }

    /// The id of a term, if it has come up.
    pub fn find(&self, term: &Term) -> Option<TermId> {
        self.ids.get(term).copied()
    }
}
