//! What is known of a value without an object to look at.

use std::ops::Range;
use std::rc::Rc;

use super::logic::Cond;
use super::machine::Machine;
use super::place::Place;
use crate::cel::Type;

/// More alternatives than this are not told apart.
const MAX_CASES: usize = 32;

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
}

impl From<Case> for Member {
    fn from(case: Case) -> Self {
        Self { case, more: Cond::NEVER, origin: None }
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

#[derive(Default)]
pub struct Terms {
    all: Vec<Rc<Term>>,
    ids: foldhash::HashMap<Rc<Term>, TermId>,
}

impl Machine<'_> {
    pub fn intern(&mut self, term: Term) -> TermId {
        let term = if self.logic.spend(term.weight()) { term } else { Term::Null };
        let Terms { all, ids } = &mut self.terms;
        *ids.entry(Rc::new(term)).or_insert_with_key(|term| {
            all.push(Rc::clone(term));
            TermId(all.len() - 1)
        })
    }

    pub fn term(&self, id: TermId) -> Rc<Term> {
        Rc::clone(&self.terms.all[id.0])
    }

    pub fn string(&mut self, text: &str) -> TermId {
        self.intern(Term::String(text.into()))
    }

    pub fn text_of(&self, id: TermId) -> Option<Rc<str>> {
        if let Term::String(text) = &*self.term(id) { Some(Rc::clone(text)) } else { None }
    }

    pub fn place_of(&self, id: TermId) -> Option<Place> {
        if let Term::Data(place) = *self.term(id) { Some(place) } else { None }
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

    /// The type at run time, where lists and maps may hold anything and an object of an input is a map.
    pub fn type_of(&self, id: TermId) -> Type {
        match &*self.term(id) {
            Term::Null | Term::NullData(_) => Type::Null,
            Term::Bool(_) => Type::Bool,
            Term::Int(_) | Term::Size(_) => Type::Int,
            Term::Double { .. } => Type::Double,
            Term::String(_) | Term::Joined(_) | Term::Key(_) => Type::String,
            Term::Data(place) => self.layout(*place).cel_type(),
            Term::List(_) => Type::list(Type::Dyn),
            Term::Record { name: None, .. } => Type::map(Type::Dyn, Type::Dyn),
            Term::Record { name: Some(_), .. } | Term::TypeName(_) => Type::Dyn,
            Term::Optional(_) => Type::optional(Type::Dyn),
            Term::Computed { of_type, .. } => of_type.clone(),
        }
    }

    /// Whether a term is made from what is at a place or below it.
    pub fn draws_on(&self, id: TermId, place: Place) -> bool {
        let mut pending = vec![id];
        while let Some(next) = pending.pop().filter(|_| self.logic.spend(1)) {
            match &*self.term(next) {
                Term::Data(read) | Term::Key(read) if self.is_within(*read, place) => return true,
                Term::Joined(parts) | Term::Computed { args: parts, .. } => pending.extend(parts),
                Term::Optional(inner) => pending.extend(inner),
                Term::List(members) => pending.extend(members.iter().map(|member| member.case.term)),
                Term::Record { entries, .. } => {
                    pending.extend(entries.iter().flat_map(|(key, member)| [key.term, member.case.term]));
                }
                _ => {}
            }
        }
        false
    }
}
